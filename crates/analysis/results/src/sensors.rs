//! A sitting's streams and transcript, each sample and sentence in its trial.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::json;
use sightline_recording::{Reader, Samples, StreamInfo, Transcript};
use sightline_tick::TICK_HZ;

use crate::{
    Remarks,
    folder::Recording,
    participant::{Attempt, Event, Participant},
    samples::micros,
};

/// The kind of event that a sentence of the transcript becomes.
pub(crate) const THOUGHT_ALOUD: &str = "thought_aloud";

/// Where a time of a sitting falls.
pub(crate) struct Place {
    /// Among the participant's.
    pub attempt: Option<usize>,
    pub is_paused: bool,
    /// On the trial's own clock; `None` outside a trial and in a pause.
    pub trial_us: Option<i64>,
}

/// The last tick that began at or before a time.
fn tick_at(time_us: i64) -> u64 {
    ((time_us.max(0) as u128 + 1) * u128::from(TICK_HZ)).saturating_sub(1).div_euclid(1_000_000) as u64
}

impl Place {
    pub fn of(attempts: &[Attempt], sitting: u32, time_us: i64) -> Self {
        let tick = tick_at(time_us);
        let last = attempts.partition_point(|it| (it.header.sitting, it.span.start) <= (sitting, tick)).checked_sub(1);
        let attempt = last.filter(|&at| attempts[at].header.sitting == sitting && attempts[at].span.contains(&tick));
        let is_paused = attempt.is_some_and(|at| attempts[at].is_paused(tick));
        let trial_us = attempt.filter(|_| !is_paused).map(|at| time_us - micros(tick - attempts[at].clock(tick)));
        Self { attempt, is_paused, trial_us }
    }
}

/// A recording that cannot be read has been named as such already.
pub(crate) fn blocks(sitting: &Recording) -> impl Iterator<Item = (Arc<StreamInfo>, Samples)> {
    let reader = (!sitting.header.streams.is_empty()).then(|| Reader::open(&sitting.path).ok());
    reader.flatten().into_iter().flat_map(Reader::samples)
}

#[derive(Default)]
struct Tally {
    sum: f64,
    count: u64,
    /// On the trial's clock.
    last_us: i64,
    longest_gap_us: i64,
}

/// Gives the attempts of a sitting the measures that the study makes of its streams.
pub(crate) fn measure(attempts: &mut [Attempt], sitting: &Recording) {
    let (measures, number) = (&sitting.header.stream_measures, sitting.header.sitting);
    if measures.is_empty() {
        return;
    }
    let mut tallies = BTreeMap::<(usize, usize), Tally>::new();
    for (info, samples) in blocks(sitting).filter(|(info, _)| !info.is_text) {
        let own = measures.iter().enumerate().filter(|(_, measure)| measure.stream == info.stream);
        let own =
            Vec::from_iter(own.map(|(which, it)| (which, it.channel.as_ref().and_then(|label| info.channel(label)))));
        for (&time_us, values) in samples.times_us.iter().zip(samples.numbers.chunks(info.channels.len())) {
            let Place { attempt: Some(at), trial_us: Some(now_us), .. } = Place::of(attempts, number, time_us) else {
                continue;
            };
            for &(which, channel) in &own {
                let tally = tallies.entry((at, which)).or_default();
                if let Some(value) = channel.map(|channel| values[channel]).filter(|value| value.is_finite()) {
                    (tally.sum, tally.count) = (tally.sum + value, tally.count + 1);
                }
                tally.longest_gap_us = tally.longest_gap_us.max(now_us - tally.last_us);
                tally.last_us = tally.last_us.max(now_us);
            }
        }
    }
    for (at, attempt) in attempts.iter_mut().enumerate().filter(|(_, it)| it.header.sitting == number && it.ticks > 0) {
        for (which, measure) in measures.iter().enumerate() {
            let Tally { sum, count, last_us, longest_gap_us } = tallies.remove(&(at, which)).unwrap_or_default();
            let value = match measure.channel {
                Some(_) => (count > 0).then(|| sum / count as f64),
                None => Some((longest_gap_us.max(micros(attempt.ticks) - last_us) as f64 / 1e3).round() / 1e3),
            };
            attempt.measures.extend(value.map(|value| (measure.name.clone(), value)));
        }
    }
}

/// Puts the sentences of a sitting's transcript among the events. Answers whether its voice has yet to be transcribed.
pub(crate) fn add_transcript(own: &mut Participant, sitting: &Recording, remarks: &mut Remarks) -> bool {
    let transcript = match sitting.header.think_aloud.then(|| Transcript::of(&sitting.path)) {
        Some(Ok(Some(transcript))) => transcript,
        Some(Ok(None)) => return true,
        Some(Err(fault)) => {
            remarks.faults.push(fault.to_string());
            return false;
        }
        None => return false,
    };
    let sitting = sitting.header.sitting;
    for it in transcript.sentences {
        let [start_us, middle_us] = [it.start_s, it.start_s.midpoint(it.end_s)].map(|time_s| (time_s * 1e6) as i64);
        // The model may place a sentence a little before the trial in which alone it can have been recorded.
        let attempt =
            [start_us, middle_us].into_iter().find_map(|time_us| Place::of(&own.attempts, sitting, time_us).attempt);
        let tick = tick_at(start_us).max(attempt.map_or(0, |at| own.attempts[at].span.start));
        let data = json!({ "text": it.text, "end_s": it.end_s, "model": transcript.model });
        let place = own.events.partition_point(|event| (event.sitting, event.tick) <= (sitting, tick));
        own.events.insert(place, Event { sitting, tick, attempt, kind: THOUGHT_ALOUD.into(), data });
    }
    false
}
