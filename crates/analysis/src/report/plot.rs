//! One measure: each participant's mean in each condition, and beside them the mean of all with its interval.

use sightline_stats::{Sample, Summary, digits_for, fixed};

use super::svg::{Axis, GRID, INK, LINE, Svg, colour, escape, fitted, width, wrapped};

const TOP: f64 = 24.0;
const HEIGHT: f64 = 240.0;
const WIDEST: f64 = 640.0;

struct Plot<'a> {
    sample: &'a Sample,
    svg: Svg,
    axis: Axis,
    left: f64,
    /// The width of each cell.
    slot: f64,
    /// The levels of the last factor, which stand side by side.
    run: usize,
}

/// `label` names the measure and its unit.
pub(super) fn draw(sample: &Sample, label: &str, simulated: bool) -> String {
    let summaries = sample.summaries();
    let values = Vec::from_iter(sample.people.iter().flat_map(|person| person.values.iter().flatten().copied()));
    let ends = || values.iter().copied().chain(summaries.iter().flatten().flat_map(|it| it.ci).flatten());
    let (low, high) = (ends().reduce(f64::min).unwrap_or(0.0), ends().reduce(f64::max).unwrap_or(0.0));
    let axis = Axis::covering(low, high, 6.0, ends().all(|value| value.fract() == 0.0));
    let titles = Vec::from_iter(wrapped(label, HEIGHT).iter().take(3).map(|line| fitted(line, HEIGHT + 30.0)));
    let numbers = axis.ticks().iter().map(|(_, text)| width(text)).fold(0.0, f64::max);
    let left = 22.0 + LINE * titles.len() as f64 + numbers;
    let slot = (WIDEST / summaries.len() as f64).min(200.0);
    let run = sample.factors.last().map_or(1, |factor| factor.levels.len());
    let mut plot = Plot { sample, svg: Svg::new(), axis, left, slot, run };

    let right = left + slot * summaries.len() as f64;
    for (share, text) in plot.axis.ticks() {
        let y = TOP + HEIGHT * (1.0 - share);
        plot.svg.line([left, y], [right, y], if share == 0.0 { INK } else { GRID }, 1.0);
        plot.svg.text([left - 7.0, y], "end", &text);
    }
    for (at, line) in titles.iter().enumerate() {
        plot.svg.turned([12.0 + LINE * at as f64, TOP + HEIGHT / 2.0], 90, "middle", line);
    }
    plot.people(digits_for(values.iter().copied()));
    summaries.iter().enumerate().for_each(|(cell, summary)| plot.mean(cell, summary.as_ref()));
    let bottom = plot.levels();
    plot.svg.finish([right + 12.0, bottom + 4.0], label, simulated)
}

impl Plot<'_> {
    fn y(&self, value: f64) -> f64 {
        TOP + HEIGHT * (1.0 - self.axis.share(value))
    }

    fn middle(&self, cell: usize) -> f64 {
        self.left + self.slot * (cell as f64 + 0.5)
    }

    /// Which side of the participants the mean is on. Of two conditions, the first has it outside, clear of the lines.
    fn side(&self, cell: usize) -> f64 {
        if self.run == 2 && self.slot > 100.0 && cell.is_multiple_of(2) { -1.0 } else { 1.0 }
    }

    fn people(&mut self, digits: usize) {
        let people = &self.sample.people;
        let is_joined = self.sample.factors.last().is_some_and(|factor| !factor.between);
        let is_crowded = people.len() > 40 || self.slot < 40.0;
        let (radius, faint) = if is_crowded { (2.2, 0.2) } else { (3.6, 0.45) };
        let mut dots = String::new();
        for (at, person) in people.iter().enumerate() {
            // Steps of the golden ratio spread any number of participants evenly, each the same way in every cell.
            let aside = ((at as f64 * 0.618_034 + 0.5).fract() - 0.5) * (self.slot * 0.3).min(44.0);
            let mut last = None;
            for (cell, value) in person.values.iter().enumerate() {
                let place = value.map(|value| [self.middle(cell) + aside, self.y(value)]);
                let from = std::mem::replace(&mut last, place).filter(|_| is_joined && !cell.is_multiple_of(self.run));
                let Some(([x, y], value)) = place.zip(*value) else { continue };
                if let Some([from_x, from_y]) = from {
                    let path = format!("M{from_x:.1} {from_y:.1}L{x:.1} {y:.1}");
                    self.svg.add(format!("<path d='{path}' stroke='#78838e' stroke-opacity='{faint}'/>"));
                }
                let colour = colour(cell % self.run);
                let paint = match person.missing.is_empty() {
                    true => format!("fill='{colour}' fill-opacity='0.75'"),
                    false => format!("fill='#fff' stroke='{colour}'"),
                };
                let tip = escape(&format!("{}: {}", person.id, fixed(value, digits)));
                dots += &format!("<circle cx='{x:.1}' cy='{y:.1}' r='{radius}' {paint}><title>{tip}</title></circle>");
            }
        }
        self.svg.add(dots);
    }

    fn mean(&mut self, cell: usize, summary: Option<&Summary>) {
        let Some(summary) = summary else { return };
        let x = self.middle(cell) + self.side(cell) * (self.slot * 0.3).min(42.0);
        let (y, half) = (self.y(summary.mean), (self.slot / 8.0).min(5.0));
        if let Some([low, high]) = summary.ci.map(|ends| ends.map(|end| self.y(end))) {
            self.svg.line([x, low], [x, high], INK, 1.6);
            [low, high].into_iter().for_each(|end| self.svg.line([x - half, end], [x + half, end], INK, 1.6));
        }
        let diamond =
            format!("M{x:.1} {:.1}l{half:.1} {half:.1}l-{half:.1} {half:.1}l-{half:.1} -{half:.1}z", y - half);
        self.svg.add(format!("<path d='{diamond}' fill='{INK}'/>"));
    }

    /// A row of names for each factor, the last one nearest. Answers where they end.
    fn levels(&mut self) -> f64 {
        let (cells, mut y, mut span) = (self.sample.cells().len(), TOP + HEIGHT + 14.0, 1);
        for factor in self.sample.factors.iter().rev() {
            let room = self.slot * span as f64 - 6.0;
            let lines = Vec::from_iter(factor.levels.iter().map(|level| wrapped(level, room)));
            let is_level =
                room > 90.0 || lines.iter().all(|it| it.len() < 4 && it.iter().all(|line| width(line) <= room));
            let mut depth = 0.0_f64;
            for (at, first) in (0..cells).step_by(span).enumerate() {
                let (level, x) = (at % factor.levels.len(), self.middle(first) + self.slot * (span - 1) as f64 / 2.0);
                if span > 1 {
                    self.svg.line([x - room / 2.0, y - 10.0], [x + room / 2.0, y - 10.0], "#78838e", 1.0);
                }
                if is_level {
                    for (row, line) in lines[level].iter().take(4).enumerate() {
                        self.svg.text([x, y + LINE * row as f64], "middle", &fitted(line, room));
                        depth = depth.max(LINE * (row + 1) as f64);
                    }
                } else {
                    let name = fitted(&factor.levels[level], 160.0);
                    self.svg.turned([x, y - 6.0], 90, "end", &name);
                    depth = depth.max(width(&name) + 6.0);
                }
            }
            (y, span) = (y + depth + 6.0, span * factor.levels.len());
        }
        let names = Vec::from_iter(self.sample.factors.iter().map(|factor| factor.name.as_str())).join(" × ");
        let whole = self.slot * cells as f64;
        self.svg.add("<g fill='#525c66'>".into());
        self.svg.text([self.left + whole / 2.0, y], "middle", &fitted(&names, whole));
        self.svg.add("</g>".into());
        y + 8.0
    }
}
