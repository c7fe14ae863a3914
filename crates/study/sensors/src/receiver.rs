//! The thread that keeps one stream connected, and times its samples.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use crossbeam_channel::Sender;
use labstream::{Buffer, Inlet};
use sightline_design::WantedStream;
use sightline_recording::{Samples, StreamInfo};

use crate::{
    Drift,
    clock::lsl_us,
    finding::{PATIENCE, find, unreachable},
};

/// Samples are recorded in blocks of this length.
const BLOCK: Duration = Duration::from_millis(100);
/// `labstream` closes a connection that has been idle for 15 s, and a marker may come just then.
const RENEWAL: Duration = Duration::from_secs(10);
const MAX_TEXT_CHARS: usize = 10_000;

/// What the thread and the tick both see.
#[derive(Default)]
pub(crate) struct Shared {
    pub is_stopped: AtomicBool,
    status: Mutex<Status>,
}

#[derive(Default)]
pub(crate) struct Status {
    /// The stream, or else the cause and the remedy. `None` until it has been looked for.
    pub found: Option<Result<Arc<StreamInfo>, String>>,
    /// When it was found, and when a sample last came since then.
    pub since: Option<Instant>,
    pub arrived: Option<Instant>,
    /// The last sample of numbers, with its time on the LSL clock.
    pub latest: Option<(i64, Vec<f64>)>,
    /// Those that are in no block yet.
    pub waiting: Samples,
}

impl Shared {
    pub fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Receiver {
    pub wanted: WantedStream,
    pub shared: Arc<Shared>,
    /// Their times are on this computer's LSL clock.
    pub blocks: Sender<(Arc<StreamInfo>, Samples)>,
}

/// One spell of being connected.
struct Link {
    inlet: Inlet,
    info: Arc<StreamInfo>,
    drift: Drift,
    /// Of the last sample, as its sender gave it.
    stamp: f64,
    /// A renewed connection may bring again those up to this timestamp.
    repeats_until: Option<f64>,
}

fn now_s() -> f64 {
    lsl_us(Instant::now()) as f64 / 1e6
}

impl Receiver {
    pub fn run(self) {
        while !self.is_stopped() {
            if let Err(fault) = self.receive() {
                let mut status = self.shared.status();
                self.send(&mut status);
                *status = Status { found: Some(Err(fault)), ..Status::default() };
                drop(status);
                thread::sleep(Duration::from_millis(200));
            }
        }
    }

    fn is_stopped(&self) -> bool {
        self.shared.is_stopped.load(Ordering::Relaxed)
    }

    fn receive(&self) -> Result<(), String> {
        let (name, (found, info)) = (&self.wanted.name, find(&self.wanted)?);
        let buffer = Buffer::Samples((info.rate_hz * 30.0).max(10_000.0) as usize);
        let open = || Inlet::builder(&found).buffer(buffer).recover(false).open(PATIENCE);
        let (inlet, drift) = (open().map_err(|error| unreachable(name, &error))?, Drift::new(info.rate_hz > 0.0));
        inlet.wait_for_time_correction(PATIENCE);
        let mut link = Link { inlet, info: Arc::new(info), drift, stamp: f64::MIN, repeats_until: None };
        *self.shared.status() =
            Status { found: Some(Ok(link.info.clone())), since: Some(Instant::now()), ..Status::default() };

        let gone = || format!("The stream `{name}` has gone.\n    Start its program again, and it will be found.");
        let (mut sent, mut used) = (Instant::now(), Instant::now());
        while !self.is_stopped() {
            link.inlet.time_correction().into_iter().for_each(|offset| link.drift.measure(now_s(), offset));
            if self.take(&mut link, Duration::from_millis(20)) {
                used = Instant::now();
            } else if link.inlet.is_finished() {
                return Err(gone());
            } else if used.elapsed() > RENEWAL {
                let next = open().map_err(|_| gone())?;
                while self.take(&mut link, Duration::from_millis(50)) {}
                (link.inlet, link.repeats_until, used) = (next, Some(link.stamp), Instant::now());
            }
            // A task may be waiting for a text.
            if sent.elapsed() > BLOCK || link.info.is_text {
                self.send(&mut self.shared.status());
                sent = Instant::now();
            }
        }
        Ok(())
    }

    /// Answers whether a sample came.
    fn take(&self, link: &mut Link, wait: Duration) -> bool {
        let pulled = match link.info.is_text {
            true => link.inlet.pull_text(wait).map(|it| it.map(|(stamp, texts)| (stamp, Vec::new(), texts))),
            false => link.inlet.pull(wait).map(|it| it.map(|(stamp, numbers)| (stamp, numbers, Vec::new()))),
        };
        let Ok(Some((stamp, numbers, texts))) = pulled else { return false };
        link.repeats_until.take_if(|until| stamp > *until || link.info.is_timed_by_arrival);
        if link.repeats_until.is_some_and(|until| until - stamp < 1.0) {
            return true;
        }
        link.stamp = stamp;
        let time_us = (link.drift.time(stamp, now_s()) * 1e6).round() as i64;
        let mut status = self.shared.status();
        if link.drift.is_timed_by_arrival() != link.info.is_timed_by_arrival {
            link.info = Arc::new(StreamInfo { is_timed_by_arrival: true, ..(*link.info).clone() });
            status.found = Some(Ok(link.info.clone()));
        }
        status.waiting.times_us.push(time_us);
        status.waiting.numbers.extend(&numbers);
        status.waiting.texts.extend(texts.iter().map(|text| text.chars().take(MAX_TEXT_CHARS).collect()));
        (status.latest, status.arrived) = (Some((time_us, numbers)), Some(Instant::now()));
        true
    }

    fn send(&self, status: &mut Status) {
        drop(status.take_block().map(|block| self.blocks.send(block)));
    }
}

impl Status {
    pub fn take_block(&mut self) -> Option<(Arc<StreamInfo>, Samples)> {
        let info = self.found.as_ref()?.as_ref().ok().filter(|_| !self.waiting.times_us.is_empty())?;
        Some((info.clone(), std::mem::take(&mut self.waiting)))
    }
}
