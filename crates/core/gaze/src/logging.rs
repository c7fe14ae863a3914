//! What a logger writes in rows for which the tracker measured nothing: the last value again, or a stand-in such as 0,0.
//!
//! A measured gaze always trembles, so both show as runs of rows with exactly the same value.

use bevy_math::Vec2;

use crate::classify::median;

/// What loggers write for a lost gaze.
const STAND_INS: [Vec2; 2] = [Vec2::ZERO, Vec2::NEG_ONE];
/// No tracker that can show saccades measures less often.
const LONGEST_HOLD_S: f64 = 0.11;
/// A longer run says nothing about the tracker's rate, if it also outlasts the longest hold.
const LONGEST_HOLD_ROWS: usize = 8;
/// A trembling gaze never keeps one value for so long, and for so many measurements.
const FROZEN_S: f64 = 0.1;
const FROZEN_MEASUREMENTS: usize = 5;
/// A step of so many usual steps is a jump.
const JUMP: f32 = 5.0;

/// What a row holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A measurement, or plainly none.
    Measured,
    /// The measurement of the row before, because the logger is faster than the tracker.
    Held,
    /// A stand-in for a lost gaze.
    StandIn,
    /// What may be a stand-in, in a file whose other values stand just as still.
    Doubtful,
    /// The last measurement, kept while the gaze was lost.
    Frozen,
}

/// Rows with one value.
struct Run {
    gaze: Option<Vec2>,
    rows: usize,
    length_s: f64,
}

impl Run {
    fn may_stand_in(&self) -> bool {
        self.gaze.is_some_and(|gaze| STAND_INS.contains(&gaze))
    }
}

/// The kind of each row, from its time and its gaze in any unit. The rows are in the order of their times.
pub(crate) fn kinds(rows: &[(f64, Option<Vec2>)]) -> Vec<Kind> {
    let run = |rows: &[(f64, Option<Vec2>)]| Run {
        gaze: rows[0].1,
        rows: rows.len(),
        length_s: rows[rows.len() - 1].0 - rows[0].0,
    };
    let runs = Vec::from_iter(rows.chunk_by(|a, b| a.1 == b.1).map(run));
    let measured = Vec::from_iter(runs.iter().filter(|run| run.gaze.is_some() && !run.may_stand_in()));
    let hold = rows_per_measurement(&measured);
    // The logger's pace is uneven, so a value may be held for a row more.
    let usual_rows = hold + usize::from(hold > 1);
    let steps = Vec::from_iter(measured.windows(2).filter_map(|pair| Some(pair[1].gaze? - pair[0].gaze?)));
    let jump = JUMP * median(steps.iter().map(|step| step.length()));

    let (brief, long): (Vec<&Run>, Vec<&Run>) = measured.iter().partition(|run| run.rows <= usual_rows);
    let count = |runs: &[&Run]| runs.iter().map(|run| run.rows).sum::<usize>();
    let keeps_changing = count(&brief) > count(&long);
    let reversals = steps.windows(2).filter(|pair| pair[0].dot(pair[1]) < 0.0).count();
    let trembles = keeps_changing && 10 * long.len() < brief.len() && 10 * reversals > steps.len();

    let mut kinds = Vec::with_capacity(rows.len());
    for (at, run) in runs.iter().enumerate() {
        let mut beside =
            [at.wrapping_sub(1), at + 1].into_iter().filter_map(|other| runs.get(other)?.gaze.zip(run.gaze));
        if run.may_stand_in() {
            let is_apart = beside.any(|(other, own)| other.distance(own) > jump);
            if keeps_changing && is_apart || trembles && run.rows > usual_rows {
                kinds.resize(kinds.len() + run.rows, Kind::StandIn);
                continue;
            }
        }
        let is_doubtful = !keeps_changing && run.may_stand_in() && at > 0 && run.rows > 1;
        let is_frozen = trembles && run.length_s >= FROZEN_S && run.rows >= FROZEN_MEASUREMENTS * hold;
        kinds.extend((0..run.rows).map(|row| match run.gaze {
            None => Kind::Measured,
            Some(_) if is_frozen && row >= hold => Kind::Frozen,
            // A long run is several measurements that happen to agree.
            Some(_) if row > 0 && (row % hold > 0 || row + hold > run.rows) => Kind::Held,
            Some(_) if is_doubtful => Kind::Doubtful,
            Some(_) => Kind::Measured,
        }));
    }
    kinds
}

/// Rounded up; 1 unless values are held. Held values make runs of nearly one length, whereas the runs of coarsely
/// rounded values vary as a geometric distribution does, or more.
fn rows_per_measurement(measured: &[&Run]) -> usize {
    let is_short = |run: &&&Run| run.rows <= LONGEST_HOLD_ROWS || run.length_s <= LONGEST_HOLD_S;
    let short = Vec::from_iter(measured.iter().filter(is_short));
    let mean = |of: &dyn Fn(&Run) -> f64| short.iter().map(|run| of(run)).sum::<f64>() / short.len() as f64;
    let rows = mean(&|run| run.rows as f64);
    let variance = mean(&|run| (run.rows as f64 - rows) * (run.rows as f64 - rows));
    let is_regular = short.len() >= 5 && rows >= 1.05 && variance < 0.9 * rows * (rows - 1.0);
    if is_regular && mean(&|run| run.length_s) <= LONGEST_HOLD_S { (rows - 0.04).ceil() as usize } else { 1 }
}
