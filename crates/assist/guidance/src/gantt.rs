//! Draws a plan as a Gantt chart, in characters or as SVG.

use sightline_svg::{Svg, escape};

use crate::{Plan, PlannedStep};

/// Characters of a terminal's bars, and of the sentences beside them.
const BAR_COLUMNS: usize = 36;
const TEXT_COLUMNS: usize = 46;

/// In pixels: the SVG's margin, and the widths of its sentences and its bars.
const MARGIN: f64 = 20.0;
const TEXT_WIDTH: f64 = 440.0;
const BAR_WIDTH: f64 = 600.0;
/// Room to the right of the last bar, for its length.
const LABEL_WIDTH: f64 = 60.0;
const LINE_HEIGHT: f64 = 16.0;
/// Characters that fit into [`TEXT_WIDTH`].
const SVG_COLUMNS: usize = 62;
/// The later colours are too pale for a thin bar.
const COLOURS: usize = 6;
/// The seconds that may lie between an axis's ticks, below a day.
const TICKS_S: [f64; 16] =
    [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0, 3600.0, 7200.0, 21_600.0, 43_200.0];

impl Plan {
    /// A chart for a terminal of 100 columns.
    pub fn to_text(&self) -> String {
        let width = clock(self.makespan_s).len().max("length".len());
        let column = |time_s: f64| (self.share(time_s) * BAR_COLUMNS as f64).round() as usize;
        let mut axis = String::new();
        for tick_s in self.ticks(BAR_COLUMNS / (clock(self.makespan_s).len() + 2)) {
            axis = format!("{axis:0$}{1}", column(tick_s), clock(tick_s));
        }
        let mut lines = wrap(&self.title, 2 * width + BAR_COLUMNS + TEXT_COLUMNS);
        lines.extend([self.summary(), String::new(), format!("{:>width$} {:>width$}  {axis}", "start", "length")]);
        for step in &self.steps {
            let from = column(step.start_s).min(BAR_COLUMNS - 1);
            let bar = if step.hands_free { "░" } else { "█" }.repeat((column(step.end_s) - from).max(1));
            let mut cells = [clock(step.start_s), clock(step.end_s - step.start_s), " ".repeat(from) + &bar];
            for text in wrap(&step.text, TEXT_COLUMNS) {
                let [start, length, bar] = std::mem::take(&mut cells);
                lines.push(format!("{start:>width$} {length:>width$} │{bar:BAR_COLUMNS$}│ {text}"));
            }
        }
        lines.push(format!("{:1$}█ by hand   ░ hands free", "", 2 * width + 3));
        lines.join("\n")
    }

    /// A chart that stands alone, with a colour for each task.
    pub fn to_svg(&self) -> String {
        let left = MARGIN + TEXT_WIDTH;
        let (width, x) = (left + BAR_WIDTH + LABEL_WIDTH + MARGIN, |time_s: f64| left + BAR_WIDTH * self.share(time_s));
        let mut tasks: Vec<&str> = Vec::new();
        for step in &self.steps {
            tasks.extend((!tasks.contains(&step.task.as_str())).then_some(step.task.as_str()));
        }
        let colour = |task: &str| sightline_svg::colour(tasks.iter().position(|it| *it == task).unwrap_or(0) % COLOURS);
        let (mut svg, mut y, title) = (Svg::new(), MARGIN - 8.0, wrap(&self.title, usize::MAX).concat());
        svg.add(format!("<title>{}</title><g font-size='13' fill='#1a1a1a'>", escape(&title)));
        for line in wrap(&self.title, 100) {
            y += 22.0;
            svg.styled([MARGIN, y], "font-size='18' font-weight='bold'", &line);
        }
        svg.styled([MARGIN, y + 22.0], "fill='#555'", &self.summary());
        y += 34.0;
        let keys = [("by hand", "#555", false), ("hands free", "#555", true)].into_iter();
        let mut at = MARGIN;
        for (name, colour, hands_free) in
            keys.chain(tasks.iter().filter(|_| tasks.len() > 1).map(|task| (*task, colour(task), false)))
        {
            let name = wrap(name, 100).swap_remove(0);
            let room = 44.0 + 7.0 * name.chars().count() as f64;
            if at + room > width {
                (at, y) = (MARGIN, y + 20.0);
            }
            bar(&mut svg, [at, y], 18.0, colour, hands_free);
            svg.styled([at + 24.0, y + 11.0], "", &name);
            at += room;
        }
        let top = y + 44.0;
        let (mut rows, mut bottom) = (Vec::new(), top);
        for (index, step) in self.steps.iter().enumerate() {
            let lines = wrap(&step.text, SVG_COLUMNS);
            let height = LINE_HEIGHT * lines.len() as f64 + 6.0;
            if index % 2 == 0 {
                svg.rect([MARGIN - 6.0, bottom], [width - 2.0 * MARGIN + 12.0, height], "fill='#f3f3f3'");
            }
            rows.push((bottom, lines, step));
            bottom += height;
        }
        for tick_s in self.ticks(9) {
            svg.line([x(tick_s), top - 4.0], [x(tick_s), bottom + 4.0], "#d5d5d5", 1.0);
            for y in [top - 8.0, bottom + 18.0] {
                svg.styled([x(tick_s), y], "text-anchor='middle' fill='#555'", &clock(tick_s));
            }
        }
        for (y, lines, step @ PlannedStep { start_s, end_s, .. }) in rows {
            for (at, line) in lines.iter().enumerate() {
                svg.styled([MARGIN, y + 15.0 + LINE_HEIGHT * at as f64], "", line);
            }
            let length = (x(*end_s) - x(*start_s)).max(2.0);
            bar(&mut svg, [x(*start_s), y + 5.0], length, colour(&step.task), step.hands_free);
            svg.styled([x(*start_s) + length + 5.0, y + 15.0], "font-size='11' fill='#555'", &clock(end_s - start_s));
        }
        svg.add("</g>".into());
        svg.finish([width, bottom + 18.0 + MARGIN], &title, false) + "\n"
    }

    fn summary(&self) -> String {
        let [makespan, written, bound] = [self.makespan_s, self.written_order_s, self.lower_bound_s].map(clock);
        let limit = if self.makespan_s > self.lower_bound_s { format!("under {bound}") } else { "shorter".into() };
        format!("Takes {makespan}, against {written} in written order. No plan can be {limit}.")
    }

    fn share(&self, time_s: f64) -> f64 {
        if self.makespan_s > 0.0 { time_s / self.makespan_s } else { 0.0 }
    }

    /// Round times from 0, with at most so many gaps between them.
    fn ticks(&self, most: usize) -> impl Iterator<Item = f64> {
        let least_s = self.makespan_s / most.max(1) as f64;
        let apart_s = TICKS_S.into_iter().find(|&it| it >= least_s).unwrap_or((least_s / 86_400.0).ceil() * 86_400.0);
        (0..=(self.makespan_s / apart_s) as usize).map(move |index| index as f64 * apart_s)
    }
}

/// `m:ss`, or `h:mm:ss` from an hour up.
fn clock(time_s: f64) -> String {
    let whole = time_s.round() as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// At least one line, each of at most so many characters and with none that controls a terminal or that XML forbids.
fn wrap(text: &str, columns: usize) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    for word in text.split(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}')) {
        for part in word.chars().collect::<Vec<_>>().chunks(columns) {
            if !line.is_empty() && line.len() + part.len() >= columns {
                lines.push(line.drain(..).collect());
            }
            line.extend((!line.is_empty()).then_some(' '));
            line.extend(part);
        }
    }
    lines.push(line.into_iter().collect());
    lines
}

fn bar(svg: &mut Svg, corner: [f64; 2], width: f64, colour: &str, hands_free: bool) {
    let opacity = if hands_free { 0.2 } else { 1.0 };
    svg.rect(corner, [width, 12.0], &format!("rx='2' fill='{colour}' fill-opacity='{opacity}' stroke='{colour}'"));
}
