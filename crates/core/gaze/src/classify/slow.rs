//! The slower movements: the eyelid's beside a loss of tracking, and smooth pursuit.

use std::ops::Range;

use bevy_math::Vec3;

use super::{Label, Multiples, trace::Trace};

/// The lid has cleared the pupil once the gaze has been still for this long. It takes at most the second.
const STILL_S: f64 = 0.03;
const LONGEST_LID_S: f64 = 0.25;
/// Pursuit is judged between the gaze's mean places over this long before and after a sample.
const PURSUIT_REACH_S: f64 = 0.125;
/// A fixation drifts more slowly than this, or less far.
const PURSUIT_DEG_S: f32 = 3.0;
const PURSUIT_DEG: f32 = 2.0;

/// `gaps` says whether tracking was lost just before the trace, and just after it.
pub(super) fn mark_blinks(trace: &Trace, gaps: [bool; 2], multiples: Multiples, labels: &mut [Label]) {
    let count = labels.len();
    if gaps[0] {
        labels[..unsettled(trace, multiples, |inwards| inwards)].fill(Label::Blink);
    }
    if gaps[1] {
        labels[count - unsettled(trace, multiples, |inwards| count - 1 - inwards)..].fill(Label::Blink);
    }
}

/// How many samples from one end pass before the gaze is still. `sample` counts inwards from that end.
fn unsettled(trace: &Trace, multiples: Multiples, sample: impl Fn(usize) -> usize) -> usize {
    let (count, mut moving) = (trace.times_s.len(), 0);
    let apart_s = |a: usize, b: usize| (trace.times_s[sample(a)] - trace.times_s[sample(b)]).abs();
    for inwards in 1..count {
        let step = sample(inwards).min(sample(inwards - 1));
        if trace.speeds[step] > multiples.edge * trace.noise[step] {
            moving = inwards;
        }
        if apart_s(moving, inwards) >= STILL_S || apart_s(0, inwards) > LONGEST_LID_S {
            return moving;
        }
    }
    count
}

/// Relabels the parts of fixations that travel.
pub(super) fn mark_pursuit(trace: &Trace, labels: &mut [Label]) {
    let fixations = Vec::from_iter(crate::runs(labels).filter(|(label, _)| *label == Label::Fixation));
    for (_, fixation) in fixations {
        let (start, places) = (fixation.start, &trace.places[fixation.clone()]);
        let moves = moving(&trace.times_s[fixation], places);
        for (_, part) in crate::runs(&moves).filter(|(moves, _)| *moves) {
            let mean = |near: &[Vec3]| near.iter().sum::<Vec3>() / near.len() as f32;
            let (own, few) = (&places[part.clone()], part.len().div_ceil(8));
            let from = mean(&own[..few]);
            if own.chunks(few).any(|near| near.len() == few && mean(near).distance(from) > PURSUIT_DEG) {
                let part = start + part.start..start + part.end;
                // The lid's last stretch is slow.
                let lid = if part.start > 0 && labels[part.start - 1] == Label::Blink {
                    trace.between(trace.times_s[0], trace.times_s[part.start] + LONGEST_LID_S).end
                } else {
                    0
                };
                part.for_each(|at| labels[at] = if at < lid { Label::Blink } else { Label::Pursuit });
            }
        }
    }
}

/// Whether the gaze moves faster than a fixation drifts, at each sample.
fn moving(times_s: &[f64], places: &[Vec3]) -> Vec<bool> {
    let mut sums = vec![[0.0; 4]];
    for (at, (time_s, place)) in times_s.iter().zip(places).enumerate() {
        let [x, y, z] = place.to_array().map(f64::from);
        let own = [x, y, z, time_s - times_s[0]];
        sums.push(std::array::from_fn(|part| sums[at][part] + own[part]));
    }
    let mean = |of: Range<usize>, part: usize| (sums[of.end][part] - sums[of.start][part]) / of.len() as f64;
    let (mut first, mut end) = (0, 0);
    let moves = (0..times_s.len()).map(|at| {
        first += times_s[first..].iter().take_while(|&&time_s| time_s < times_s[at] - PURSUIT_REACH_S).count();
        end += times_s[end..].iter().take_while(|&&time_s| time_s <= times_s[at] + PURSUIT_REACH_S).count();
        let [x, y, z, passed_s] = [0, 1, 2, 3].map(|part| (mean(at..end, part) - mean(first..at + 1, part)) as f32);
        Vec3::new(x, y, z).length() > PURSUIT_DEG_S * passed_s
    });
    moves.collect()
}
