//! Saccades, and the oscillations that follow them.

use bevy_math::Vec3;

use super::{
    Label, Multiples,
    trace::{Trace, pooled},
};

/// Smaller ones are microsaccades, and part of a fixation.
const SMALLEST_DEG: f32 = 0.3;
/// A saccade's size is taken between the gaze's places over this long before and after it.
const SETTLED_S: f64 = 0.02;
/// It must exceed what noise covers in this time.
const NOISE_SPAN_S: f32 = 0.03;
/// Once a saccade has slowed to this share of its peak, speeding up again is its oscillation.
const SLOWED: f32 = 0.15;
/// A saccade has ended when it heads this far, as a cosine, from its direction at the peak.
const TURNED: f32 = 0.1;
/// About how hard the eye starts and stops, and how long it is under way before that shows.
const ACCELERATION_DEG_S2: f32 = 20000.0;
const UNSEEN_S: f32 = 0.004;
/// None is shorter.
const SHORTEST_S: f64 = 0.008;
/// No saccade starts so soon after a larger one.
const REFRACTORY_S: f64 = 0.04;
/// An oscillation lasts at most this long, and is over once the eye has rested for the second.
const LONGEST_OSCILLATION_S: f64 = 0.06;
const RESTED_S: f64 = 0.012;

/// Relabels samples that are still fixation. The fastest movements go first, and so claim their own oscillations.
pub(super) fn mark(trace: &Trace, multiples: Multiples, labels: &mut [Label]) {
    let Trace { speeds, noise, times_s, .. } = trace;
    let is_peak = |&step: &usize| {
        let is_top = speeds[step.saturating_sub(1)..speeds.len().min(step + 2)].iter().all(|&it| it <= speeds[step]);
        speeds[step] > multiples.peak * noise[step] && is_top
    };
    let mut peaks = Vec::from_iter((0..speeds.len()).filter(is_peak));
    peaks.sort_by(|&a, &b| speeds[b].total_cmp(&speeds[a]));
    let mut taken = Vec::from_iter(labels.iter().map(|&label| label != Label::Fixation));
    for peak in peaks {
        if taken[peak] || taken[peak + 1] {
            continue;
        }
        let (first, last) = extent(trace, peak, multiples.edge * noise[peak], &taken);
        let size_deg = place(trace, times_s[first], -SETTLED_S).distance(place(trace, times_s[last], SETTLED_S));
        // Stopping dead in the middle of a fast pursuit stands out from the drift too.
        let has_moved = trace.places[first].distance(trace.places[last]) >= SMALLEST_DEG;
        if !has_moved
            || size_deg < SMALLEST_DEG.max(noise[peak] * NOISE_SPAN_S)
            || times_s[last] - times_s[first] < SHORTEST_S
        {
            continue;
        }
        let start = first + usize::from(!is_all_motion(trace, first));
        let end = (last + usize::from(is_all_motion(trace, last - 1))).max(start + 1);
        labels[start..end].fill(Label::Saccade);
        let rested = oscillation_end(trace, last, multiples.rest * noise[peak], &taken);
        labels[end..rested.max(end)].fill(Label::Oscillation);
        let refractory = trace.between(times_s[last], times_s[last] + REFRACTORY_S);
        taken[first..refractory.end.max(rested)].fill(true);
    }
}

/// The samples between which the saccade with this fastest step runs.
fn extent(trace: &Trace, peak: usize, edge: f32, taken: &[bool]) -> (usize, usize) {
    let Trace { velocities, speeds, .. } = trace;
    let heading = velocities[peak] / speeds[peak];
    let goes_on = |step: usize, inner: usize| {
        let has_slowed = speeds[inner] < SLOWED * speeds[peak] && speeds[step] > speeds[inner];
        speeds[step] > edge && velocities[step].dot(heading) > TURNED * speeds[step] && !has_slowed
    };
    let before = (0..peak).rev().take_while(|&step| !taken[step] && goes_on(step, step + 1)).count();
    let after = (peak + 1..speeds.len()).take_while(|&step| !taken[step + 1] && goes_on(step, step - 1)).count();
    (peak - before, peak + after + 1)
}

/// Whether the eye moved for the whole of a saccade's first or last step. If not, the outer sample was taken at rest,
/// as it often is by a slow tracker.
fn is_all_motion(trace: &Trace, step: usize) -> bool {
    let length_s = (trace.times_s[step + 1] - trace.times_s[step]) as f32;
    let moving_s = (2.0 * trace.speeds[step] * length_s / ACCELERATION_DEG_S2).sqrt();
    moving_s + UNSEEN_S >= length_s + trace.smear_s
}

/// The median place from `time_s`, which is a sample's, over `span_s` forwards or back.
fn place(trace: &Trace, time_s: f64, span_s: f64) -> Vec3 {
    let samples = trace.between(time_s + span_s.min(0.0), time_s + span_s.max(0.0));
    [0, 1, 2].map(|axis| pooled(samples.clone(), 16, |at| trace.places[at][axis])).into()
}

/// The first sample at rest, from the one at which a saccade `landed`.
fn oscillation_end(trace: &Trace, landed: usize, rest: f32, taken: &[bool]) -> usize {
    let (times_s, mut end) = (&trace.times_s, landed);
    for step in landed..trace.speeds.len() {
        let is_over =
            times_s[step] - times_s[end] > RESTED_S || times_s[step] - times_s[landed] > LONGEST_OSCILLATION_S;
        if is_over || taken[step + 1] {
            break;
        }
        if trace.speeds[step] > rest {
            end = step + 1;
        }
    }
    end
}
