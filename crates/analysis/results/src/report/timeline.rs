//! What happened when: a lane for each trial, with coloured bars and marks above them.
use sightline_svg::{GRID, INK, Svg, colour, escape, fitted, width};

use super::{axis::Axis, distinct};

const WIDTH: f64 = 720.0;
const LANE: f64 = 22.0;
const BAR: f64 = 11.0;
/// Each about 7 units across, around the origin.
const MARKS: [&str; 5] = [
    "M-3.5 -3h7L0 3.5z",
    "M0 -4L4 0L0 4L-4 0z",
    "M0 -1.5l2.6 -2.6l1.5 1.5L1.5 0l2.6 2.6l-1.5 1.5L0 1.5l-2.6 2.6l-1.5 -1.5L-1.5 0l-2.6 -2.6l1.5 -1.5z",
    "M-3 -3h6v6h-6z",
    "M-3.5 3h7L0 -3.5z",
];
const MARK_COLOURS: [&str; 3] = [INK, "#6b4fa0", "#b3261e"];

pub(super) struct Lane<'a> {
    pub participant: &'a str,
    pub trial: String,
    pub length_s: f64,
    /// Each starts then, and lasts until the next.
    pub spans: Vec<(f64, &'a str)>,
    pub marks: Vec<(f64, &'a str)>,
}

/// What all timelines of a study share, so that they can be compared.
pub(super) struct Scheme<'a> {
    spans: Vec<&'a str>,
    marks: Vec<&'a str>,
    axis: Axis,
    /// Where the trials' names start, and where the bars do.
    columns: [f64; 2],
}

impl<'a> Scheme<'a> {
    pub fn of(lanes: &[Lane<'a>]) -> Self {
        let labels = |of: for<'b> fn(&'b Lane<'a>) -> &'b [(f64, &'a str)]| {
            let mut labels = distinct(lanes.iter().flat_map(of).map(|&(_, label)| label).filter(|it| !it.is_empty()));
            labels.sort_unstable();
            labels
        };
        let widest = |of: &dyn Fn(&Lane) -> f64| lanes.iter().map(of).fold(0.0, f64::max);
        let second = 14.0 + widest(&|lane| width(lane.participant)).min(100.0);
        Self {
            spans: labels(|lane| &lane.spans),
            marks: labels(|lane| &lane.marks),
            axis: Axis::covering(0.0, widest(&|lane| lane.length_s), 10.0, false),
            columns: [second, second + 10.0 + widest(&|lane| width(&lane.trial)).min(160.0)],
        }
    }

    pub fn draw(&self, lanes: &[Lane], simulated: bool) -> String {
        let (mut svg, [second, left]) = (Svg::new(), self.columns);
        let top = self.legend(&mut svg, if simulated { 30.0 } else { 12.0 });
        let bottom = top + LANE * lanes.len() as f64 + 4.0;
        let x = |share: f64| left + (WIDTH - 20.0 - left) * share;
        for (share, text) in self.axis.ticks() {
            svg.line([x(share), top], [x(share), bottom], GRID, 1.0);
            svg.text([x(share), bottom + 10.0], "middle", &text);
        }
        svg.text([x(0.5), bottom + 27.0], "middle", "Time in the trial (s)");
        for (at, lane) in lanes.iter().enumerate() {
            let (y, x) = (top + LANE * (at + 1) as f64 - BAR, |time_s| x(self.axis.share(time_s)));
            if at == 0 || lanes[at - 1].participant != lane.participant {
                svg.text([4.0, y + BAR / 2.0], "start", &fitted(lane.participant, 100.0));
            }
            svg.text([second, y + BAR / 2.0], "start", &fitted(&lane.trial, 160.0));
            svg.line([x(0.0), y + BAR / 2.0], [x(lane.length_s), y + BAR / 2.0], "#78838e", 1.0);
            let ends = || lane.spans.iter().skip(1).map(|&(start_s, _)| start_s).chain([lane.length_s]);
            for (kind, label) in self.spans.iter().enumerate() {
                let own = lane.spans.iter().zip(ends()).filter(|((_, own), _)| own == label);
                let bar =
                    |((from, _), to): (&(f64, _), f64)| format!("M{:.1} {y}H{:.1}v{BAR}H{0:.1}z", x(*from), x(to));
                let path = String::from_iter(own.map(bar));
                if !path.is_empty() {
                    svg.add(format!(
                        "<path d='{path}' fill='{}'><title>{}</title></path>",
                        colour(kind),
                        escape(label)
                    ));
                }
            }
            for (time_s, label) in &lane.marks {
                let kind = self.marks.iter().position(|known| known == label);
                kind.inspect(|&kind| svg.add(mark(kind, [x(*time_s), y - 4.5])));
            }
        }
        svg.finish([WIDTH, bottom + 38.0], "Timeline of each trial", simulated)
    }

    /// Answers where it ends.
    fn legend(&self, svg: &mut Svg, mut y: f64) -> f64 {
        for (labels, are_marks) in [(&self.spans, false), (&self.marks, true)] {
            let mut x = 4.0;
            for (kind, label) in labels.iter().enumerate().take(24) {
                let label = fitted(label, 200.0);
                if x + 16.0 + width(&label) > WIDTH {
                    (x, y) = (4.0, y + 18.0);
                }
                svg.add(match are_marks {
                    true => mark(kind, [x + 5.5, y]),
                    false => format!("<path d='M{x:.1} {:.1}h11v11h-11z' fill='{}'/>", y - 5.5, colour(kind)),
                });
                svg.text([x + 16.0, y], "start", &label);
                x += 26.0 + width(&label);
            }
            y += if labels.is_empty() { 0.0 } else { 18.0 };
        }
        y - 4.0
    }
}

fn mark(kind: usize, [x, y]: [f64; 2]) -> String {
    let (shape, colour) = (MARKS[kind % MARKS.len()], MARK_COLOURS[kind % MARK_COLOURS.len()]);
    format!("<path transform='translate({x:.1} {y:.1})' d='{shape}' fill='{colour}'/>")
}
