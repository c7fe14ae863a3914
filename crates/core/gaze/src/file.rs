//! Gaze from elsewhere: a table of times and angles, or a Pupil Labs Neon export.

use std::{
    f32::consts::{FRAC_PI_2, TAU},
    io::{self, Write},
    path::Path,
};

use bevy_math::Vec2;
use sightline_files::{Cells, LongTable, Problem, flag};

use crate::{
    Label, Point, classify,
    classify::median,
    direction,
    logging::{self, Kind},
    runs,
};

/// Time, and the two columns of the gaze.
const LAYOUTS: [&[&str]; 3] = [
    &["t_s", "x_deg", "y_deg"],
    &["timestamp [ns]", "azimuth [deg]", "elevation [deg]"],
    &["timestamp [ns]", "gaze x [px]", "gaze y [px]"],
];
const PLAIN: usize = 0;
const NEON_PIXELS: usize = 2;
/// Neon's scene camera, as sold.
const NEON_PICTURE_PX: Vec2 = Vec2::new(1600.0, 1200.0);
const NEON_VIEW_DEG: Vec2 = Vec2::new(103.0, 77.0);

/// How trackers and their tools spell a missing value, besides what every table may.
const NO_VALUE: [&str; 6] = [".", "none", "-nan", "inf", "-inf", "infinity"];
/// A clock that goes back further has started again. Rows that are less out of order are put in order.
const RESTART_S: f64 = 1.0;
/// Saccades cannot be seen at a lower rate, so the times are probably not seconds.
const LOWEST_RATE_HZ: f32 = 10.0;
/// So many rows are enough to tell that the units are wrong.
const TELLING_ROWS: usize = 20;
/// The usual step from one sample to the next is smaller with any working tracker.
const MOST_NOISE_RAD: f32 = 0.03;

/// A message and its remedy.
type Refusal = (String, &'static str);

/// What the numbers in a file's `x_deg` and `y_deg` really are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum AngleUnit {
    /// As the names say.
    Degrees,
    /// As many engines log them.
    Radians,
}

/// The samples of a file, in its order.
#[derive(Debug, Clone)]
pub struct GazeFile {
    rows: Vec<Row>,
    /// The rows that have a time, in the order of their times, for each run of the clock.
    stretches: Vec<Vec<usize>>,
    /// Each row's time as it is to be printed, a line each.
    times: String,
    notes: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
struct Row {
    /// NaN if it has none.
    time_s: f64,
    /// As it is written, until the file's unit is settled. Then in degrees.
    gaze: Option<Vec2>,
    /// Whether it only repeats the measurement of the row before.
    is_held: bool,
}

impl GazeFile {
    /// Reads a file of at most 256 MiB. A row without a time or a possible gaze is a lost sample. A file whose angles
    /// look like radians is refused.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        Self::open_as(path, None)
    }

    /// As [`Self::open`], but takes the caller's word for the `unit`, if there is one. A Neon export has its own.
    pub fn open_as(path: &Path, unit: Option<AngleUnit>) -> Result<Self, Problem> {
        let (mut file, layout) = Self::read(path)?;
        let refused = |(message, remedy): Refusal| Problem::of_file(path.display(), message, remedy);
        file.order().map_err(refused)?;
        file.set_aside_unmeasured();
        match (layout, unit) {
            (PLAIN, Some(AngleUnit::Radians)) => file.convert(|angles| angles.map(f32::to_degrees)),
            (PLAIN, None) => file.refuse_radians().map_err(refused)?,
            (NEON_PIXELS, _) => {
                file.convert(|pixel| (pixel / NEON_PICTURE_PX - 0.5) * NEON_VIEW_DEG * Vec2::new(1.0, -1.0));
                file.notes
                    .push("has no azimuth and elevation, so its pixels are read as those of Neon's camera".into());
            }
            _ => {}
        }
        file.keep_directions().map_err(refused)?;
        Ok(file)
    }

    /// What was imperfect about it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A label for each row.
    pub fn labels(&self) -> Vec<Label> {
        self.labels_scaled(1.0)
    }

    /// Writes the CSV table `t_s,label`.
    pub fn write_labels(&self, out: impl Write) -> io::Result<()> {
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        out.write_all(b"t_s,label\n")?;
        for (time, label) in self.times.lines().zip(self.labels()) {
            [time, ",", label.name(), "\n"].iter().try_for_each(|part| out.write_all(part.as_bytes()))?;
        }
        out.flush()
    }

    fn labels_scaled(&self, to_degrees: f32) -> Vec<Label> {
        let mut labels = vec![Label::Lost; self.rows.len()];
        for stretch in &self.stretches {
            let measurements = || stretch.chunk_by(|_, &next| self.rows[next].is_held);
            let point = |rows: &[usize]| {
                let Row { time_s, gaze, .. } = self.rows[rows[0]];
                Point { time_s, direction: gaze.map(|gaze| direction(gaze * to_degrees)) }
            };
            for (rows, label) in measurements().zip(classify(&Vec::from_iter(measurements().map(point)))) {
                rows.iter().for_each(|&row| labels[row] = label);
            }
        }
        labels
    }

    /// Also answers which of the layouts it has.
    fn read(path: &Path) -> Result<(Self, usize), Problem> {
        let (table, layout) = LongTable::open(path, &LAYOUTS)?;
        let [time, x, y] = [0, 1, 2].map(|at| table.column(LAYOUTS[layout][at]).unwrap_or_default());
        let [worn, blink] = ["worn", "blink id"].map(|name| table.column(name).filter(|_| layout != PLAIN));
        let mut file = Self { rows: Vec::new(), stretches: Vec::new(), times: String::new(), notes: Vec::new() };
        let mut first_ns = None;
        table.rows(|cells| {
            let time_s =
                if layout == PLAIN { number(cells, time)? } else { since_first_s(cells, time, &mut first_ns)? };
            match time_s {
                Some(_) if layout == PLAIN => file.times.extend(cells.text(time).chars().map(plain_letter)),
                Some(time_s) => file.times += &time_s.to_string(),
                None => {}
            }
            file.times.push('\n');
            let given = number(cells, x)?.zip(number(cells, y)?).map(|(x, y)| Vec2::new(x as f32, y as f32));
            let is_off = worn.is_some_and(|worn| flag(cells.text(worn)) == Some(false));
            let is_blink = blink.map(|blink| number(cells, blink)).transpose()?.flatten().is_some();
            let gaze = given.filter(|_| !is_off && !is_blink && time_s.is_some());
            file.rows.push(Row { time_s: time_s.unwrap_or(f64::NAN), gaze, is_held: false });
            Ok(())
        })?;
        Ok((file, layout))
    }

    /// Finds the stretches. Refuses times that can only be of another unit, and notes the rest.
    fn order(&mut self) -> Result<(), Refusal> {
        let (rows, time_s) = (&self.rows, |row: usize| self.rows[row].time_s);
        let timed = Vec::from_iter((0..rows.len()).filter(|&row| time_s(row).is_finite()));
        if timed.is_empty() {
            return Err(("has no samples with a time".into(), "Put a row for each sample below the header."));
        }
        let untimed = rows.len() - timed.len();
        let mut stretches =
            Vec::from_iter(timed.chunk_by(|&a, &b| time_s(b) > time_s(a) - RESTART_S).map(<[usize]>::to_vec));
        // No clock starts so often: the rows were sorted by something else.
        if stretches.len() > timed.len() / TELLING_ROWS {
            stretches = vec![timed];
        }
        let (mut intervals, mut disordered, mut rivals) = (Vec::new(), 0, 0);
        for stretch in &mut stretches {
            disordered += stretch.windows(2).filter(|pair| time_s(pair[1]) < time_s(pair[0])).count();
            stretch.sort_by(|&a, &b| time_s(a).total_cmp(&time_s(b)));
            intervals.extend(stretch.windows(2).map(|pair| (time_s(pair[1]) - time_s(pair[0])) as f32));
            let are_rivals = |a: usize, b: usize| time_s(a) == time_s(b) && rows[a].gaze != rows[b].gaze;
            rivals += stretch.windows(2).filter(|pair| are_rivals(pair[0], pair[1])).count();
        }
        let repeated = intervals.extract_if(.., |interval| *interval == 0.0).count();
        let interval_s = median(intervals.iter().copied());
        if rows.len() >= TELLING_ROWS && (rivals > 3 * intervals.len() || intervals.is_empty() && repeated > 0) {
            return Err(("most of its rows have the time of another".into(), "Save the times with all their digits."));
        }
        if rows.len() >= TELLING_ROWS && interval_s > 1.01 / LOWEST_RATE_HZ {
            let message =
                format!("its samples are {interval_s} s apart, and at least {LOWEST_RATE_HZ} a second are needed");
            return Err((message, "Give `t_s` in seconds, not in milliseconds."));
        }
        self.note("rows with no time, labelled lost", untimed);
        self.note("rows that repeat a time, labelled as the first", repeated);
        self.note("rows out of order, labelled in the order of their times", disordered);
        self.note("restarts of the clock, each taken as a new recording", stretches.len() - 1);
        self.stretches = stretches;
        Ok(())
    }

    fn set_aside_unmeasured(&mut self) {
        let mut all = Vec::new();
        for stretch in &self.stretches {
            let samples = stretch.iter().map(|&row| (self.rows[row].time_s, self.rows[row].gaze));
            let kinds = logging::kinds(&Vec::from_iter(samples));
            for (&row, &kind) in stretch.iter().zip(&kinds) {
                self.rows[row].is_held = kind == Kind::Held;
                self.rows[row].gaze.take_if(|_| matches!(kind, Kind::StandIn | Kind::Frozen));
            }
            all.extend(kinds);
        }
        for (kind, what) in [
            (
                Kind::Held,
                "rows that repeat the last value, as when a tracker is slower than its logger, labelled as it",
            ),
            (Kind::StandIn, "rows at exactly 0,0 or -1,-1, which stands for no gaze here, labelled lost"),
            (Kind::Doubtful, "rows at exactly 0,0 or -1,-1, taken as gaze (empty their cells if it was lost)"),
            (Kind::Frozen, "rows in which the gaze is frozen at its last value, labelled lost"),
        ] {
            self.note(what, all.iter().filter(|it| **it == kind).count());
        }
    }

    /// Small angles may be radians, a share of a screen, or the degrees of a steady gaze. Only the user knows, so they
    /// are asked wherever reading them as degrees would hide the eye's movements.
    fn refuse_radians(&self) -> Result<(), Refusal> {
        let ordered = self.stretches.iter().flatten().map(|&row| self.rows[row]).filter(|row| !row.is_held);
        let angles =
            Vec::from_iter(ordered.filter_map(|row| row.gaze).filter(|gaze| gaze.abs().max_element() <= 360.0));
        let fits =
            |at: &Vec2| at.abs().max_element() < TAU + 0.01 && (at.y.abs() <= FRAC_PI_2 || at.y >= TAU - FRAC_PI_2);
        let steps = || angles.windows(2).map(|pair| pair[0].distance(pair[1]));
        if angles.len() < TELLING_ROWS
            || 20 * angles.iter().filter(|at| !fits(at)).count() > angles.len()
            || median(steps()) > MOST_NOISE_RAD
        {
            return Ok(());
        }
        let count = |labels: &[Label], wanted| runs(labels).filter(|(label, _)| *label == wanted).count();
        let [as_degrees, as_radians] = [1.0, 1_f32.to_degrees()]
            .map(|scale| self.labels_scaled(scale))
            .map(|labels| [Label::Saccade, Label::Pursuit].map(|movement| count(&labels, movement)));
        let hides_movements = 4 * as_degrees[0] < as_radians[0] || as_degrees == [0, 0] && as_radians[1] > 0;
        let wraps = steps().any(|step| (step - TAU).abs() < 0.1) && angles.iter().all(|at| at.x >= 0.0 || at.y >= 0.0);
        if !hides_movements && !wraps {
            return Ok(());
        }
        let remedy =
            "Say which they are: add `--angles radians` or `--angles degrees`. Convert anything else to degrees.";
        Err(("its angles are so small that they look like radians, not degrees".into(), remedy))
    }

    /// Brings angles that run from 0° to 360° to either side of 0°, and loses those that are no direction.
    fn keep_directions(&mut self) -> Result<(), Refusal> {
        let count = |rows: &[Row], is: &dyn Fn(Vec2) -> bool| {
            rows.iter().filter_map(|row| row.gaze).filter(|&at| is(at)).count()
        };
        let is_past_half = |angle: f32| angle > 180.0 && angle <= 360.0;
        for axis in [0, 1] {
            if count(&self.rows, &|at| is_past_half(at[axis])) > count(&self.rows, &|at| at[axis] < 0.0) {
                self.convert(|at| at - Vec2::AXES[axis] * if is_past_half(at[axis]) { 360.0 } else { 0.0 });
            }
        }
        let is_impossible = |at: &mut Vec2| !(at.x.abs() <= 180.0 && at.y.abs() <= 90.0);
        let impossible = self.rows.iter_mut().filter_map(|row| row.gaze.take_if(is_impossible)).count();
        let possible = count(&self.rows, &|_| true);
        if self.rows.len() >= TELLING_ROWS && impossible > possible {
            return Err(("most of its angles are beyond 180° across or 90° up".into(), "Give degrees, not pixels."));
        }
        if self.rows.len() >= TELLING_ROWS && possible == 0 {
            self.notes.push("no row has both of the gaze's angles, so all are labelled lost".into());
        }
        self.note("rows with impossible angles, labelled lost", impossible);
        Ok(())
    }

    fn convert(&mut self, converted: impl Fn(Vec2) -> Vec2) {
        self.rows.iter_mut().for_each(|row| row.gaze = row.gaze.map(&converted));
    }

    fn note(&mut self, what: &str, count: usize) {
        self.notes.extend((count > 0).then(|| format!("{what}: {count}")));
    }
}

fn number(cells: &mut Cells, column: usize) -> Result<Option<f64>, Problem> {
    let text = cells.text(column);
    let is_word = !text.ends_with(|last: char| last.is_ascii_digit());
    if is_word && NO_VALUE.iter().any(|word| word.eq_ignore_ascii_case(text)) { Ok(None) } else { cells.number(column) }
}

/// Nanoseconds since 1970 have more digits than a float holds, so the first row's are taken off as whole numbers.
fn since_first_s(cells: &mut Cells, column: usize, first_ns: &mut Option<i64>) -> Result<Option<f64>, Problem> {
    let time_ns = match cells.text(column).parse::<i64>() {
        Ok(time_ns) => Some(time_ns),
        Err(_) => number(cells, column)?.map(|time_ns| time_ns as i64),
    };
    Ok(time_ns.map(|time_ns| time_ns.saturating_sub(*first_ns.get_or_insert(time_ns)) as f64 / 1e9))
}

/// Times keep their digits, but are printed with a decimal point and a plain minus.
fn plain_letter(letter: char) -> char {
    match letter {
        ',' => '.',
        '\u{2212}' => '-',
        other => other,
    }
}
