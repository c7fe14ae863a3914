//! One stream of the network, as the tick sees it.

use std::{
    sync::{Arc, atomic::Ordering},
    thread,
    time::Instant,
};

use serde_json::Value;
use sightline_design::WantedStream;
use sightline_recording::{Samples, StreamInfo};
use sightline_session::Session;
use sightline_tick::{InputFrame, Reading};

use crate::{
    State,
    clock::{Clock, lsl_us},
    receiver::{Receiver, Shared},
};

pub(crate) struct Inflow {
    wanted: WantedStream,
    shared: Arc<Shared>,
    blocks: crossbeam_channel::Receiver<(Arc<StreamInfo>, Samples)>,
    /// Of the last sample that the task was given.
    read_us: i64,
}

/// A sample of numbers, timed on the session's clock.
pub(crate) struct Latest {
    pub info: Arc<StreamInfo>,
    pub time_us: i64,
    pub numbers: Vec<f64>,
}

pub(crate) fn reading(info: &StreamInfo, time_us: i64, values: impl IntoIterator<Item: Into<Value>>) -> Reading {
    let values = info.channels.iter().zip(values).map(|(channel, value)| (channel.label.clone(), value.into()));
    Reading { stream: info.stream.clone(), time_us: time_us.max(0) as u64, values: values.collect() }
}

impl Inflow {
    pub fn start(wanted: WantedStream) -> Self {
        let (shared, (send, blocks)) = (Arc::<Shared>::default(), crossbeam_channel::unbounded());
        let receiver = Receiver { wanted: wanted.clone(), shared: shared.clone(), blocks: send };
        thread::spawn(|| receiver.run());
        Self { wanted, shared, blocks, read_us: i64::MIN }
    }

    pub fn state(&self) -> State {
        let (status, name) = (self.shared.status(), &self.wanted.name);
        let (found, is_awaited) = match &status.found {
            None => (Err(format!("Looking for the stream `{name}`.")), true),
            Some(Err(fault)) => (Err(fault.clone()), false),
            Some(Ok(info)) => {
                // One with no fixed rate may rightly have nothing to say.
                let silent_s = self.wanted.silent_s.or((info.rate_hz > 0.0).then(|| (5.0 / info.rate_hz).max(2.0)));
                let quiet_s = status.arrived.or(status.since).map_or(0.0, |last| last.elapsed().as_secs_f64());
                match silent_s {
                    Some(most) if quiet_s > most => {
                        let remedy = "Check the sensor, its battery and its program.";
                        (Err(format!("The stream `{name}` has been silent for over {most:.1} s.\n    {remedy}")), false)
                    }
                    Some(_) if status.arrived.is_none() && info.rate_hz > 0.0 => {
                        (Err(format!("Waiting for the first sample of `{name}`.")), true)
                    }
                    _ if info.is_timed_by_arrival => (Ok(format!("{info}, timed by its arrival")), false),
                    _ => (Ok(info.to_string()), false),
                }
            }
        };
        State { what: format!("stream_{name}"), is_required: self.wanted.is_required, found, is_awaited }
    }

    pub fn blocks(&self) -> impl Iterator<Item = (Arc<StreamInfo>, Samples)> {
        self.blocks.try_iter()
    }

    pub fn latest(&self, clock: &Clock) -> Option<Latest> {
        let status = self.shared.status();
        let info = status.found.as_ref()?.as_ref().ok().filter(|info| !info.is_text)?.clone();
        let (time_us, numbers) = status.latest.clone()?;
        Some(Latest { info, time_us: clock.session_us(time_us), numbers })
    }

    /// Records what has come, and gives the task what it reads.
    pub fn pass_on(&mut self, clock: &Clock, frame: &mut InputFrame, session: &Session) {
        let is_read = self.wanted.is_read && session.trial().is_some() && session.progress().paused.is_none();
        for (info, samples) in self.blocks.try_iter() {
            let texts =
                samples.times_us.iter().zip(samples.texts.chunks(info.channels.len().max(1))).filter(|_| is_read);
            frame
                .readings
                .extend(texts.map(|(&time_us, texts)| reading(&info, clock.session_us(time_us), texts.to_vec())));
            record(clock, session, (info, samples));
        }
        // Each trial begins with the latest, however long ago that came.
        let is_new = |latest: &Latest| latest.time_us != self.read_us || session.progress().trial_begins;
        if let Some(Latest { info, time_us, numbers }) = is_read.then(|| self.latest(clock)).flatten().filter(is_new) {
            self.read_us = time_us;
            frame.readings.push(reading(&info, time_us, numbers));
        }
    }

    /// Whether samples from before an instant are likely to be on their way.
    pub fn is_behind(&self, instant: Instant) -> bool {
        let status = self.shared.status();
        let is_regular = status.found.iter().flatten().any(|info| info.rate_hz > 0.0);
        is_regular && status.latest.as_ref().is_some_and(|(time_us, _)| *time_us < lsl_us(instant))
    }

    pub fn finish(&mut self, clock: &Clock, session: &Session) {
        let mut status = self.shared.status();
        self.blocks.try_iter().chain(status.take_block()).for_each(|block| record(clock, session, block));
        self.shared.is_stopped.store(true, Ordering::Relaxed);
    }
}

fn record(clock: &Clock, session: &Session, (info, mut samples): (Arc<StreamInfo>, Samples)) {
    samples.times_us.iter_mut().for_each(|time_us| *time_us = clock.session_us(*time_us));
    session.record_samples(&info, samples);
}

impl Drop for Inflow {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, Ordering::Relaxed);
    }
}
