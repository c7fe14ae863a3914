//! Drawing: a figure is one SVG that stands alone, in the page and as a file.

/// Okabe and Ito's, which people with any colour vision tell apart, and a grey.
const COLOURS: [&str; 8] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442", "#999999"];
/// Of text.
pub const INK: &str = "#1c2329";
/// Of faint lines.
pub const GRID: &str = "#e1e5e9";
/// The height of a line of text.
pub const LINE: f64 = 15.0;

/// A figure that is being drawn. What is drawn later lies on top.
#[derive(Debug, Default)]
pub struct Svg {
    body: String,
}

/// The colour of a series. They repeat after eight.
pub fn colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
}

/// Text as XML holds it, which has no place for most control characters.
pub fn escape(text: &str) -> String {
    let kept = text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
    kept.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

/// About how wide a text is set.
pub fn width(text: &str) -> f64 {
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
pub fn fitted(text: &str, room: f64) -> String {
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
pub fn wrapped(text: &str, room: f64) -> Vec<String> {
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
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// `markup` has nothing of the data in it that is not escaped.
    pub fn add(&mut self, markup: String) {
        self.body += &markup;
    }

    /// A straight one.
    pub fn line(&mut self, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2], colour: &str, thickness: f64) {
        self.add(format!("<path d='M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}' stroke='{colour}' stroke-width='{thickness}'/>"));
    }

    /// `anchor` is `start`, `middle` or `end`; `y` is the middle of the letters.
    pub fn text(&mut self, [x, y]: [f64; 2], anchor: &str, text: &str) {
        self.styled([x, y + 4.0], &format!("text-anchor='{anchor}'"), text);
    }

    /// `style` is attributes; `y` is the baseline.
    pub fn styled(&mut self, [x, y]: [f64; 2], style: &str, text: &str) {
        self.add(format!("<text x='{x:.1}' y='{y:.1}' {style}>{}</text>", escape(text)));
    }

    /// From its top left corner. `style` is attributes.
    pub fn rect(&mut self, [x, y]: [f64; 2], [width, height]: [f64; 2], style: &str) {
        self.add(format!("<rect x='{x:.1}' y='{y:.1}' width='{width:.1}' height='{height:.1}' {style}/>"));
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
