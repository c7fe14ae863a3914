//! A trial in progress, on a clock of its own that starts at 0 and stands still in a pause.

use std::collections::BTreeSet;

use sightline_recording::{Status, TrialEnd};
use sightline_tick::{Body, Command, Heard, InputFrame, Report, Signal, TICK_HZ, Trial};

use crate::exchange::Exchange;

/// The time of a tick.
pub(crate) fn time_us(tick: u64) -> u64 {
    tick * 1_000_000 / TICK_HZ
}

/// Moves all of a frame's times.
pub(crate) fn shift(frame: &mut InputFrame, change: impl Fn(u64) -> u64) {
    let samples = frame.samples.iter_mut().map(|sample| &mut sample.time_us);
    let edges = frame.edges.iter_mut().map(|edge| &mut edge.time_us);
    let taps = frame.phone.iter_mut().map(|input| &mut input.time_us);
    let readings = frame.readings.iter_mut().map(|reading| &mut reading.time_us);
    samples
        .chain(edges)
        .chain(taps)
        .chain(readings)
        .chain(&mut frame.displayed_us)
        .for_each(|time| *time = change(*time));
    frame.heard.iter_mut().filter_map(Heard::times_us).flatten().for_each(|time| *time = change(*time));
}

pub(crate) fn gaze_source(body: &Body) -> Option<&'static str> {
    body.gaze.map(|gaze| gaze.source.name())
}

/// What ends a trial.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    /// It came to its end, or to the end of its time.
    Itself,
    /// It is to be done again.
    Interrupted,
    Skipped,
}

pub(crate) struct Running {
    pub trial: Box<dyn Trial>,
    pub ticks: u64,
    pub paused_ticks: u64,
    pub dropped_frames: Option<u64>,
    gaze_sources: BTreeSet<&'static str>,
}

impl Running {
    pub fn new(trial: Box<dyn Trial>) -> Self {
        Self { trial, ticks: 0, paused_ticks: 0, dropped_frames: None, gaze_sources: BTreeSet::new() }
    }

    /// Advances the trial with the frame of the recording's tick `tick`.
    pub fn tick(
        &mut self,
        tick: u64,
        frame: &InputFrame,
        body: &Body,
        exchange: &mut Exchange,
        signals: &mut Vec<Signal>,
    ) {
        let behind_us = time_us(tick) - time_us(self.ticks);
        let mut own = InputFrame { reports: Vec::new(), ..frame.clone() };
        own.commands.retain(|command| *command == Command::Resume);
        shift(&mut own, |time| time.saturating_sub(behind_us));
        self.gaze_sources.extend(frame.samples.iter().filter_map(|sample| gaze_source(&sample.body)));
        for report in &frame.reports {
            if let Report::DroppedFrames(count) = report {
                *self.dropped_frames.get_or_insert(0) += u64::from(*count);
            }
        }
        exchange.deliver(tick, &mut own, signals);
        let first = signals.len();
        self.trial.tick(&own, body, signals);
        exchange.send(signals, first);
        self.ticks += 1;
    }

    pub fn end(&self, trial: u32, cause: Cause) -> TrialEnd {
        let mut outcome = self.trial.outcome();
        // JSON has no number for these, and a table should show them as missing. A trial that never ran has none.
        outcome.measures.retain(|_, value| value.is_finite() && self.ticks > 0);
        TrialEnd {
            trial,
            status: match cause {
                Cause::Itself if outcome.completed => Status::Completed,
                Cause::Skipped => Status::Skipped,
                _ => Status::Aborted,
            },
            interrupted: cause == Cause::Interrupted,
            ticks: self.ticks,
            paused_ticks: self.paused_ticks,
            dropped_frames: self.dropped_frames,
            gaze_lost_ticks: None,
            gaze_source: Vec::from_iter(self.gaze_sources.iter().copied()).join("+"),
            measures: outcome.measures,
            memory: outcome.memory,
        }
    }
}
