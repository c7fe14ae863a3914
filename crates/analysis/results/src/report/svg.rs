//! Drawing: a figure is one SVG that stands alone, in the page and as a file.

use sightline_stats::fixed;

/// Okabe and Ito's, which people with any colour vision tell apart, and a grey.
const COLOURS: [&str; 8] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442", "#999999"];
pub(super) const INK: &str = "#1c2329";
pub(super) const GRID: &str = "#e1e5e9";
/// The height of a line of text.
pub(super) const LINE: f64 = 15.0;

pub(super) struct Svg {
    body: String,
}

/// Numbers along one side of a figure.
pub(super) struct Axis {
    first: f64,
    step: f64,
    steps: usize,
}

pub(super) fn colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
}

/// Text as XML holds it, which has no place for most control characters.
pub(super) fn escape(text: &str) -> String {
    let kept = text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
    kept.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

/// About how wide a text is set.
pub(super) fn width(text: &str) -> f64 {
    text.chars()
        .map(|letter| {
            if letter > '\u{2e7f}' {
                12.0
            } else if letter.is_uppercase() {
                8.4
            } else {
                6.8
            }
        })
        .sum()
}

/// Cut short to fit, if need be.
pub(super) fn fitted(text: &str, room: f64) -> String {
    if width(text) <= room {
        return text.into();
    }
    let mut left = room - 10.0;
    let fits = |letter: &char| {
        left -= width(letter.encode_utf8(&mut [0; 4]));
        left >= 0.0
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Broken into lines after spaces and joining marks. A line is too long only if one word is.
pub(super) fn wrapped(text: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_inclusive([' ', '_', '-', '+', '/']) {
        match lines.last_mut().filter(|line| width(line) + width(word.trim_end()) <= room) {
            Some(line) => *line += word,
            None => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

impl Svg {
    pub fn new() -> Self {
        Self { body: String::new() }
    }

    /// `markup` has nothing of the data in it that is not escaped.
    pub fn add(&mut self, markup: String) {
        self.body += &markup;
    }

    pub fn line(&mut self, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2], colour: &str, thickness: f64) {
        self.add(format!("<path d='M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}' stroke='{colour}' stroke-width='{thickness}'/>"));
    }

    /// `anchor` is `start`, `middle` or `end`; `y` is the middle of the letters.
    pub fn text(&mut self, [x, y]: [f64; 2], anchor: &str, text: &str) {
        self.add(format!("<text x='{x:.1}' y='{:.1}' text-anchor='{anchor}'>{}</text>", y + 4.0, escape(text)));
    }

    /// Turned anticlockwise about its anchor.
    pub fn turned(&mut self, [x, y]: [f64; 2], degrees: u32, anchor: &str, text: &str) {
        let place = format!("translate({x:.1} {y:.1}) rotate(-{degrees})");
        self.add(format!("<text transform='{place}' y='4' text-anchor='{anchor}'>{}</text>", escape(text)));
    }

    /// A figure of simulated data says so itself, since it may be shown without its page. That takes the top 20 units.
    pub fn finish(self, [width, height]: [f64; 2], title: &str, simulated: bool) -> String {
        let stamp = format!(
            "<text x='{:.0}' y='13' text-anchor='end' font-size='11' font-weight='bold' fill='#8a5a00'>SIMULATED DATA</text>",
            width - 12.0
        );
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width:.0}' height='{height:.0}' \
             viewBox='0 0 {width:.0} {height:.0}' role='img' aria-label='{}' \
             font-family='Helvetica, Arial, sans-serif' font-size='12' fill='{INK}'>\
             <rect width='100%' height='100%' fill='#fff'/>{}{}</svg>",
            escape(title),
            self.body,
            if simulated { &stamp } else { "" },
        )
    }
}

impl Axis {
    /// From a round number to a round number, in about `steps` steps of 1, 2 or 5 times a power of ten.
    pub fn covering(mut low: f64, mut high: f64, steps: f64, whole: bool) -> Self {
        if high - low <= 1e-9 * high.abs().max(low.abs()) {
            let margin = (high.abs() / 10.0).max(1.0);
            (low, high) = (if low >= 0.0 { (low - margin).max(0.0) } else { low - margin }, high + margin);
        }
        let rough = (high - low) / steps;
        let power = 10_f64.powi(rough.log10().floor() as i32);
        let step = [1.0, 2.0, 5.0].into_iter().map(|times| times * power).find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * power).max(if whole { 1.0 } else { 0.0 });
        let first = (low / step + 1e-9).floor();
        Self { first: first * step, step, steps: ((high / step - 1e-9).ceil() - first).clamp(1.0, 40.0) as usize }
    }

    /// From 0 at its start to 1 at its end.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.first) / (self.step * self.steps as f64)
    }

    /// Each tick's share and label.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let digits = (-self.step.log10() - 1e-9).ceil().clamp(0.0, 15.0) as usize;
        let tick = |at: usize| (at as f64 / self.steps as f64, fixed(self.first + at as f64 * self.step, digits));
        (0..=self.steps).map(tick).collect()
    }
}
