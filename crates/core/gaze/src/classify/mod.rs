//! Tells fixations from saccades, at any rate and with thresholds that follow the tracker's noise.
//!
//! The samples are cut into [`Trace`]s at each loss of tracking. A trace loses its spikes, and gets velocities over a
//! window that widens with its noise. Movement next to a loss is the eyelid's. Each peak of velocity that stands out
//! from the noise around it, and that takes the gaze somewhere, is a saccade, and is followed by its oscillation.
//! What is left is fixation or, if it travels, pursuit.

mod saccades;
mod slow;
mod trace;

use bevy_math::Vec3;
use trace::Trace;

/// Where the gaze pointed at one moment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Point {
    /// Seconds on any clock.
    pub time_s: f64,
    /// A unit vector, or `None` while tracking is lost.
    pub direction: Option<Vec3>,
}

/// What the eyes were doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// Resting.
    Fixation,
    /// Jumping.
    Saccade,
    /// Wobbling after a jump: a post-saccadic oscillation.
    Oscillation,
    /// Following something.
    Pursuit,
    /// The tracker gave a direction, but next to a loss and on the move, as when the lid covers part of the pupil.
    Blink,
    /// The tracker gave none.
    Lost,
}

impl Label {
    /// What tables call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fixation => "fixation",
            Self::Saccade => "saccade",
            Self::Oscillation => "pso",
            Self::Pursuit => "pursuit",
            Self::Blink => "blink",
            Self::Lost => "lost",
        }
    }
}

/// The multiples of the noise that the thresholds are. Only the benchmark varies them, to show how little they matter.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Multiples {
    /// A saccade's velocity reaches this.
    pub peak: f32,
    /// It begins and ends at this.
    pub edge: f32,
    /// The eye is at rest below this.
    pub rest: f32,
}

impl Default for Multiples {
    fn default() -> Self {
        Self { peak: 6.0, edge: 3.0, rest: 2.5 }
    }
}

/// Tracking that is lost for longer than this, and than a few samples, is not bridged.
const LOSS_S: f64 = 0.025;
/// The same where the samples are merely absent, as they are at an uneven rate.
const HOLE_S: f64 = 0.075;
const BRIDGED_SAMPLES: f64 = 3.5;

/// A label for each point. Points come in order of time; one that is no later than the last takes its label.
pub fn classify(points: &[Point]) -> Vec<Label> {
    classify_with(points, Multiples::default())
}

#[doc(hidden)]
pub fn classify_with(points: &[Point], multiples: Multiples) -> Vec<Label> {
    let intervals = points.windows(2).map(|pair| (pair[1].time_s - pair[0].time_s) as f32);
    let interval_s = f64::from(median(intervals.filter(|interval| *interval > 0.0)));
    let mut labels = vec![Label::Lost; points.len()];
    let (mut members, mut was_lost, mut follows_gap) = (Vec::<usize>::new(), false, false);
    let mut close = |members: &mut Vec<usize>, gaps: [bool; 2]| {
        let trace = Trace::new(members.iter().filter_map(|&at| Some((points[at].time_s, points[at].direction?))));
        members.drain(..).zip(label(&trace, gaps, multiples)).for_each(|(at, label)| labels[at] = label);
    };
    let mut repeats = Vec::new();
    for (at, point) in points.iter().enumerate() {
        if !point.direction.is_some_and(Vec3::is_finite) || !point.time_s.is_finite() {
            was_lost = true;
            continue;
        }
        match members.last().map(|&last| (last, point.time_s - points[last].time_s)) {
            Some((last, ..=0.0)) => {
                repeats.push((at, last));
                continue;
            }
            Some((_, passed_s))
                if passed_s > (BRIDGED_SAMPLES * interval_s).max(if was_lost { LOSS_S } else { HOLE_S }) =>
            {
                close(&mut members, [follows_gap, true]);
                follows_gap = true;
            }
            Some(_) => {}
            None => follows_gap = was_lost,
        }
        members.push(at);
        was_lost = false;
    }
    close(&mut members, [follows_gap, was_lost]);
    repeats.into_iter().for_each(|(at, first)| labels[at] = labels[first]);
    labels
}

/// `gaps` says whether tracking was lost just before the trace, and just after it.
fn label(trace: &Trace, gaps: [bool; 2], multiples: Multiples) -> Vec<Label> {
    let mut labels = vec![Label::Fixation; trace.times_s.len()];
    slow::mark_blinks(trace, gaps, multiples, &mut labels);
    saccades::mark(trace, multiples, &mut labels);
    slow::mark_pursuit(trace, &mut labels);
    labels
}

/// 0 of no numbers.
pub(crate) fn median(numbers: impl Iterator<Item = f32>) -> f32 {
    // Whole numbers in the same order are much quicker to select from. The mapping undoes itself.
    let ordered = |bits: i32| bits ^ (bits >> 31 & i32::MAX);
    let mut keys = Vec::from_iter(numbers.map(|number| ordered(number.to_bits().cast_signed())));
    let middle = keys.len() / 2;
    if keys.is_empty() { 0.0 } else { f32::from_bits(ordered(*keys.select_nth_unstable(middle).1).cast_unsigned()) }
}
