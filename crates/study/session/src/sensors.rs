//! What a session records besides its ticks: the streams of sensors, and the participant's voice. No trial depends on them.

use std::sync::Arc;

use sightline_design::Study;
use sightline_recording::{Aloud, Record, Samples, StreamInfo, StreamMeasure};
use sightline_tick::Measure;

use crate::Session;

impl Session {
    /// Records samples whose times are on the clock of [`Session::time_us`]. None from before the consent is kept.
    pub fn record_samples(&self, info: &Arc<StreamInfo>, mut samples: Samples) {
        samples.times_us.iter_mut().for_each(|time_us| *time_us = time_us.saturating_sub(self.origin_us as i64));
        samples.drop_before(0);
        if let Some(recorder) = self.recorder.as_ref().filter(|_| !samples.times_us.is_empty()) {
            recorder.samples(self.flow.tick, info.clone(), samples);
        }
    }

    /// Whether the participant's voice is wanted now, and a sign tells them so.
    pub fn records_voice(&self) -> bool {
        self.flow.records_voice() && self.trial().is_some() && self.flow.paused.is_none()
    }

    /// Records those of some Opus packets that were spoken while the sign was in view. They begin at `start_us`, on the
    /// clock of [`Session::time_us`], and must be over by now.
    pub fn record_voice(&self, start_us: u64, packets: &[Vec<u8>]) {
        let time_us = |at: usize| (start_us + at as u64 * Aloud::PACKET_US).checked_sub(self.origin_us);
        let is_kept =
            |at: usize| time_us(at).is_some_and(|from| self.flow.sign.was_shown(from..from + Aloud::PACKET_US));
        let kept = Vec::from_iter((0..packets.len()).filter(|&at| is_kept(at)));
        for (run, recorder) in kept.chunk_by(|a, b| a + 1 == *b).zip(self.recorder.iter().cycle()) {
            let aloud = Aloud::pack(time_us(run[0]).unwrap_or(0), &packets[run[0]..][..run.len()]);
            recorder.record(self.flow.tick, Record::Aloud(aloud));
        }
    }

    /// The markers of the last tick, if the study publishes any, each with its time on the clock of [`Session::time_us`].
    pub fn markers(&self) -> &[(u64, String)] {
        &self.markers
    }
}

/// Those that a study makes of its streams, each as the tables describe it.
pub(crate) fn measures(study: &Study) -> Vec<(StreamMeasure, Measure)> {
    let mut all = Vec::new();
    for wanted in study.lsl.streams.iter().filter(|wanted| !wanted.measures.is_empty()) {
        let stream = &wanted.name;
        let mean = |channel: &String| {
            let meaning = format!("The mean of the channel {channel} of the stream {stream}, outside pauses.");
            (wanted.measure(channel), Some(channel.clone()), "", meaning)
        };
        let gap = format!("The longest time in the trial without a sample of the stream {stream}.");
        for (name, channel, unit, meaning) in
            wanted.measures.iter().map(mean).chain([(wanted.measure("longest gap s"), None, "s", gap)])
        {
            // A study is loaded only a few times in a process.
            let described = Measure { name: name.clone().leak(), unit, meaning: meaning.leak() };
            all.push((StreamMeasure { name, stream: stream.clone(), channel }, described));
        }
    }
    all
}
