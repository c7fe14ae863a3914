//! One measure: each participant's mean in each condition, and beside them the mean of all with its interval.
//!
//! A dot is named where there is room, and those furthest from their condition's mean come first.

use sightline_stats::{Sample, Summary, digits_for, fixed};
use sightline_svg::{GRID, INK, LINE, Svg, colour, escape, fitted, width, wrapped};

use super::axis::Axis;

const TOP: f64 = 24.0;
const HEIGHT: f64 = 200.0;
const WIDEST: f64 = 640.0;
const NAME_SIZE: f64 = 9.0;
/// In a crowd, only so many dots of each condition try for a name.
const MOST_NAMES: usize = 16;

struct Plot<'a> {
    sample: &'a Sample,
    svg: Svg,
    axis: Axis,
    left: f64,
    /// The width of each cell.
    slot: f64,
    /// The levels of the last factor, which stand side by side.
    run: usize,
    /// The left, top, right and bottom of all that a name must not cover.
    taken: Vec<[f64; 4]>,
}

struct Dot {
    person: usize,
    cell: usize,
    place: [f64; 2],
}

/// `label` names the measure and its unit.
pub(super) fn draw(sample: &Sample, summaries: &[Option<Summary>], label: &str, simulated: bool) -> String {
    let values = Vec::from_iter(sample.people.iter().flat_map(|person| person.values.iter().flatten().copied()));
    let ends = || values.iter().copied().chain(summaries.iter().flatten().flat_map(|it| it.ci).flatten());
    let (low, high) = (ends().reduce(f64::min).unwrap_or(0.0), ends().reduce(f64::max).unwrap_or(0.0));
    let axis = Axis::covering(low, high, 6.0, ends().all(|value| value.fract() == 0.0));
    let titles = Vec::from_iter(wrapped(label, HEIGHT).iter().take(3).map(|line| fitted(line, HEIGHT + 30.0)));
    let numbers = axis.ticks().iter().map(|(_, text)| width(text)).fold(0.0, f64::max);
    let left = 22.0 + LINE * titles.len() as f64 + numbers;
    let slot = (WIDEST / summaries.len() as f64).min(if summaries.len() > 2 { 112.0 } else { 160.0 });
    let run = sample.factors.last().map_or(1, |factor| factor.levels.len());
    let mut plot = Plot { sample, svg: Svg::new(), axis, left, slot, run, taken: Vec::new() };

    let right = left + slot * summaries.len() as f64;
    for (share, text) in plot.axis.ticks() {
        let y = TOP + HEIGHT * (1.0 - share);
        plot.svg.line([left, y], [right, y], if share == 0.0 { INK } else { GRID }, 1.0);
        plot.svg.text([left - 7.0, y], "end", &text);
    }
    for (at, line) in titles.iter().enumerate() {
        plot.svg.turned([12.0 + LINE * at as f64, TOP + HEIGHT / 2.0], 90, "middle", line);
    }
    let dots = plot.people(digits_for(values.iter().copied()));
    summaries.iter().enumerate().for_each(|(cell, summary)| plot.mean(cell, summary.as_ref()));
    plot.names(dots, summaries);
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

    fn people(&mut self, digits: usize) -> Vec<Dot> {
        let people = &self.sample.people;
        let is_joined = self.sample.factors.last().is_some_and(|factor| !factor.between);
        let is_crowded = people.len() > 40 || self.slot < 40.0;
        let (radius, faint) = if is_crowded { (2.2, 0.15) } else { (3.2, 0.3) };
        let mut dots = Vec::new();
        for (at, person) in people.iter().enumerate() {
            // Steps of the golden ratio spread any number of participants evenly, each the same way in every cell.
            let aside = ((at as f64 * 0.618_034 + 0.5).fract() - 0.5) * (self.slot * 0.3).min(44.0);
            let (mut last, mut lines, mut circles) = (None, String::new(), String::new());
            for (cell, value) in person.values.iter().enumerate() {
                let place = value.map(|value| [self.middle(cell) + aside, self.y(value)]);
                let from = std::mem::replace(&mut last, place).filter(|_| is_joined && !cell.is_multiple_of(self.run));
                let Some(([x, y], value)) = place.zip(*value) else { continue };
                if let Some([from_x, from_y]) = from {
                    lines += &format!("M{from_x:.1} {from_y:.1}L{x:.1} {y:.1}");
                }
                let colour = colour(cell % self.run);
                let paint = match person.missing.is_empty() {
                    true => format!("fill='{colour}' fill-opacity='0.75'"),
                    false => format!("fill='#fff' stroke='{colour}'"),
                };
                let tip = escape(&format!("{}: {}", person.id, fixed(value, digits)));
                circles +=
                    &format!("<circle cx='{x:.1}' cy='{y:.1}' r='{radius}' {paint}><title>{tip}</title></circle>");
                self.taken.push([x - radius, y - radius, x + radius, y + radius]);
                dots.push(Dot { person: at, cell, place: [x, y] });
            }
            if !lines.is_empty() {
                lines = format!("<path d='{lines}' fill='none' stroke='#78838e' stroke-opacity='{faint}'/>");
            }
            // The page's style shows this name, and darkens the lines, under the pointer.
            let name =
                format!("<text class='hover' display='none' x='{:.1}' y='13'>{}</text>", self.left, escape(&person.id));
            self.svg.add(format!("<g class='person'>{lines}{circles}{name}</g>"));
        }
        dots
    }

    fn names(&mut self, mut dots: Vec<Dot>, summaries: &[Option<Summary>]) {
        let from_mean = |dot: &Dot| summaries[dot.cell].map_or(0.0, |it| (dot.place[1] - self.y(it.mean)).abs());
        dots.sort_by(|a, b| from_mean(b).total_cmp(&from_mean(a)));
        let (mut tries, right) = (vec![0; summaries.len()], self.left + self.slot * summaries.len() as f64 + 10.0);
        self.svg.add(format!("<g font-size='{NAME_SIZE}' fill='#3c4650'>"));
        for Dot { person, cell, place: [x, y] } in dots {
            tries[cell] += 1;
            let name = fitted(&self.sample.people[person].id, 90.0);
            let (long, half) = (width(&name) * NAME_SIZE / 12.0 * 0.9, NAME_SIZE / 2.0 - 0.5);
            let sides = [(x - 5.0 - long, x - 5.0, "end"), (x + 5.0, x + 5.0 + long, "start")];
            let is_free = |&(from, to, _): &(f64, f64, &str)| {
                // A name must not seem to belong to a dot at its other end.
                let covers =
                    |it: &[f64; 4]| it[0] < to + 1.5 && it[2] > from - 1.5 && it[1] < y + half && it[3] > y - half;
                tries[cell] <= MOST_NAMES && from > self.left && to < right && !self.taken.iter().any(covers)
            };
            if let Some((from, to, anchor)) = sides.into_iter().find(is_free) {
                self.taken.push([from, y - half, to, y + half]);
                self.svg.text([if anchor == "end" { to } else { from }, y - 1.0], anchor, &name);
            }
        }
        self.svg.add("</g>".into());
    }

    fn mean(&mut self, cell: usize, summary: Option<&Summary>) {
        let Some(summary) = summary else { return };
        let x = self.middle(cell) + self.side(cell) * (self.slot * 0.3).min(42.0);
        let (y, half) = (self.y(summary.mean), (self.slot / 8.0).min(5.0));
        if let Some([low, high]) = summary.ci.map(|ends| ends.map(|end| self.y(end))) {
            self.svg.line([x, low], [x, high], INK, 1.6);
            self.taken.push([x - half, high, x + half, low]);
            [low, high].into_iter().for_each(|end| self.svg.line([x - half, end], [x + half, end], INK, 1.6));
        }
        self.taken.push([x - half, y - half, x + half, y + half]);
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
