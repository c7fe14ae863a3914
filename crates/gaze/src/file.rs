//! Gaze from elsewhere: a table of times and angles, or a Pupil Labs Neon export.

use std::{
    io::{self, Write},
    path::Path,
};

use bevy_math::{Vec2, Vec3};
use sightline_source::{Cells, LongTable, Problem};

use crate::{Label, Point, classify, classify::median, direction};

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

/// The samples of a file, in its order.
#[derive(Debug, Clone)]
pub struct GazeFile {
    /// A row with no time has NaN.
    points: Vec<Point>,
    /// Each row's time as it is to be printed, a line each.
    times: String,
    notes: Vec<String>,
}

impl GazeFile {
    /// Reads a file of at most 256 MiB. A row without a time or a possible gaze is a lost sample.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let (table, layout) = LongTable::open(path, &LAYOUTS)?;
        let [time, x, y] = [0, 1, 2].map(|at| table.column(LAYOUTS[layout][at]).unwrap_or_default());
        let [worn, blink] = ["worn", "blink id"].map(|name| table.column(name).filter(|_| layout != PLAIN));
        let mut file = Self { points: Vec::new(), times: String::new(), notes: Vec::new() };
        let (mut first_ns, mut impossible) = (None, 0);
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
            let angles = given.map(|at| if layout == NEON_PIXELS { neon_angles(at) } else { at });
            let possible = angles.filter(|angles| angles.x.abs() <= 180.0 && angles.y.abs() <= 90.0);
            impossible += usize::from(possible != angles);
            let is_off = worn.is_some_and(|worn| is_no(cells.text(worn)));
            let is_blink = blink.map(|blink| number(cells, blink)).transpose()?.flatten().is_some();
            let direction: Option<Vec3> = possible.filter(|_| !is_off && !is_blink && time_s.is_some()).map(direction);
            file.points.push(Point { time_s: time_s.unwrap_or(f64::NAN), direction });
            Ok(())
        })?;
        file.check(impossible).map_err(|(message, remedy)| Problem::of_file(path.display(), message, remedy))?;
        if layout == NEON_PIXELS {
            file.notes.push("has no azimuth and elevation, so its pixels are read as those of Neon's camera".into());
        }
        Ok(file)
    }

    /// What was imperfect about it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A label for each row.
    pub fn labels(&self) -> Vec<Label> {
        let mut labels = vec![Label::Lost; self.points.len()];
        for mut rows in self.stretches() {
            rows.sort_by(|&a, &b| self.points[a].time_s.total_cmp(&self.points[b].time_s));
            let own = classify(&Vec::from_iter(rows.iter().map(|&row| self.points[row])));
            rows.into_iter().zip(own).for_each(|(row, label)| labels[row] = label);
        }
        labels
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

    /// The rows that have a time, for each run of the clock.
    fn stretches(&self) -> Vec<Vec<usize>> {
        let timed = Vec::from_iter((0..self.points.len()).filter(|&row| self.points[row].time_s.is_finite()));
        let goes_on = |a: &usize, b: &usize| self.points[*b].time_s > self.points[*a].time_s - RESTART_S;
        let stretches = Vec::from_iter(timed.chunk_by(goes_on).map(<[usize]>::to_vec));
        // No clock starts so often: the rows were sorted by something else.
        if stretches.len() > timed.len() / TELLING_ROWS { vec![timed] } else { stretches }
    }

    /// Refuses what can only be another unit, and notes the rest. `impossible` rows had angles beyond any direction.
    fn check(&mut self, impossible: usize) -> Result<(), (String, &'static str)> {
        let (rows, mut stretches) = (self.points.len(), self.stretches());
        if stretches.iter().all(Vec::is_empty) {
            return Err(("has no samples with a time".into(), "Put a row for each sample below the header."));
        }
        if rows >= TELLING_ROWS && impossible == 0 && self.points.iter().all(|point| point.direction.is_none()) {
            self.notes.push("no row has both of the gaze's angles, so all are labelled lost".into());
        }
        if rows >= TELLING_ROWS && impossible > self.points.iter().filter(|point| point.direction.is_some()).count() {
            return Err(("most of its angles are beyond 180° across or 90° up".into(), "Give degrees, not pixels."));
        }
        let (mut intervals, mut disordered, time_s) = (Vec::new(), 0, |row: usize| self.points[row].time_s);
        for rows in &mut stretches {
            disordered += rows.windows(2).filter(|pair| time_s(pair[1]) < time_s(pair[0])).count();
            rows.sort_by(|&a, &b| time_s(a).total_cmp(&time_s(b)));
            intervals.extend(rows.windows(2).map(|pair| (time_s(pair[1]) - time_s(pair[0])) as f32));
        }
        let repeated = intervals.extract_if(.., |interval| *interval == 0.0).count();
        let interval_s = median(intervals.iter().copied());
        if rows >= TELLING_ROWS && repeated > 3 * intervals.len() {
            return Err(("most of its rows have the time of another".into(), "Save the times with all their digits."));
        }
        if rows >= TELLING_ROWS && interval_s > 1.01 / LOWEST_RATE_HZ {
            let message =
                format!("its samples are {interval_s} s apart, and at least {LOWEST_RATE_HZ} a second are needed");
            return Err((message, "Give `t_s` in seconds, not in milliseconds."));
        }
        let counts = [
            (rows - stretches.iter().map(Vec::len).sum::<usize>(), "rows with no time, labelled lost"),
            (impossible, "rows with impossible angles, labelled lost"),
            (repeated, "rows that repeat a time, labelled as the first"),
            (disordered, "rows out of order, labelled in the order of their times"),
            (stretches.len() - 1, "restarts of the clock, each taken as a new recording"),
        ];
        self.notes
            .extend(counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what}: {count}")));
        Ok(())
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

fn neon_angles(pixel: Vec2) -> Vec2 {
    (pixel / NEON_PICTURE_PX - 0.5) * NEON_VIEW_DEG * Vec2::new(1.0, -1.0)
}

fn is_no(cell: &str) -> bool {
    ["0", "0.0", "0,0", "false"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}
