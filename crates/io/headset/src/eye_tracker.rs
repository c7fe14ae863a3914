//! Reads an eye tracker, and tells when each gaze was measured and how the head was then held.
//!
//! Runtimes differ. Some give the time of the tracker's sample. Others give 0, or the time that was asked for, and
//! join their last eye pose to the head as it is at that time. So the gaze is asked for now, and never for the time of
//! the coming picture, which would turn it with a head that is yet to move.

use std::{
    sync::{Arc, Mutex, PoisonError, Weak},
    thread,
    time::Duration,
};

use sightline_tick::Pose;

/// A query that takes this long, so many times in a row, would cost frames. It is then made on a thread.
const SLOW_NS: i64 = 3_000_000;
const SLOW_QUERIES: u8 = 3;
const POLL_EVERY: Duration = Duration::from_millis(2);
/// A sample time further than this from now is on some other clock.
const PLAUSIBLE_NS: i64 = 3_600_000_000_000;
/// Eyes that are this close to where they were, in the head, are the same measurement: 0.003 degrees.
const SAME_DIRECTION: f32 = 5e-5;
/// No tracker is slower. One that repeats itself for longer is frozen, which the session looks out for.
const LONGEST_REPEAT_NS: i64 = 100_000_000;

/// What an OpenXR runtime answers. Times are nanoseconds on its own clock, and poses are in the headset's space.
pub trait GazeRuntime: Send + Sync {
    /// The present time.
    fn now_ns(&self) -> i64;

    /// A valid gaze for that time, with the sample time that the runtime gives for it.
    fn gaze(&self, at_ns: i64) -> Option<(Pose, i64)>;

    /// The head at that time, which may be in the recent past.
    fn head(&self, at_ns: i64) -> Option<Pose>;
}

/// A gaze that the tracker calls valid.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct EyeSample {
    /// It looks along the gaze.
    pub pose: Pose,
    /// When it was measured, on the runtime's clock. A measurement that is read again keeps its time.
    pub measured_ns: i64,
    /// Whether that time is the tracker's. If not, it is when the measurement was first read.
    pub is_timed: bool,
    /// The head at that time.
    pub head: Option<Pose>,
}

/// Gives the latest gaze, and never holds up more than a few frames.
pub struct EyeTracker {
    runtime: Arc<dyn GazeRuntime>,
    /// A thread keeps it up to date once the runtime has proved slow.
    latest: Arc<Mutex<Option<EyeSample>>>,
    slow_queries: u8,
}

impl EyeTracker {
    /// Asks nothing yet.
    pub fn new(runtime: Arc<dyn GazeRuntime>) -> Self {
        Self { runtime, latest: Arc::default(), slow_queries: 0 }
    }

    /// Call it once a frame.
    pub fn read(&mut self) -> Option<EyeSample> {
        if !self.is_slow() {
            let began_ns = self.runtime.now_ns();
            update(&*self.runtime, &self.latest);
            self.slow_queries = if self.runtime.now_ns() - began_ns > SLOW_NS { self.slow_queries + 1 } else { 0 };
            if self.is_slow() {
                let (runtime, latest) = (self.runtime.clone(), Arc::downgrade(&self.latest));
                thread::spawn(move || poll(&*runtime, &latest));
            }
        }
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the runtime blocks, and is asked on a thread.
    pub fn is_slow(&self) -> bool {
        self.slow_queries >= SLOW_QUERIES
    }
}

/// Until the tracker is dropped.
fn poll(runtime: &dyn GazeRuntime, latest: &Weak<Mutex<Option<EyeSample>>>) {
    while latest.upgrade().map(|latest| update(runtime, &latest)).is_some() {
        thread::sleep(POLL_EVERY);
    }
}

fn update(runtime: &dyn GazeRuntime, latest: &Mutex<Option<EyeSample>>) {
    let latest = || latest.lock().unwrap_or_else(PoisonError::into_inner);
    let before = *latest();
    let now = next(runtime, before);
    *latest() = now;
}

fn next(runtime: &dyn GazeRuntime, before: Option<EyeSample>) -> Option<EyeSample> {
    let asked_ns = runtime.now_ns();
    let (pose, told_ns) = runtime.gaze(asked_ns)?;
    let is_timed = told_ns != 0 && told_ns != asked_ns && told_ns.abs_diff(asked_ns) < PLAUSIBLE_NS as u64;
    if is_timed && before.is_some_and(|before| before.measured_ns == told_ns) {
        return before;
    }
    let measured_ns = if is_timed { told_ns } else { asked_ns };
    let now = EyeSample { pose, measured_ns, is_timed, head: runtime.head(measured_ns) };
    let in_head = |eye: &EyeSample| Some(eye.head?.rotation.inverse() * eye.pose.forward());
    let is_repeat = |before: &EyeSample| {
        let is_same = in_head(before).zip(in_head(&now)).is_some_and(|(a, b)| a.distance(b) < SAME_DIRECTION);
        !is_timed && is_same && asked_ns - before.measured_ns < LONGEST_REPEAT_NS
    };
    before.filter(is_repeat).or(Some(now))
}

/// One gaze from those of two eyes, for a runtime that gives them apart. With one eye shut, that eye's direction is
/// not to be trusted, and the other's is turned inwards, so there is none.
pub fn between_eyes([left, right]: [Option<Pose>; 2]) -> Option<Pose> {
    Some(left?.towards(&right?, 0.5))
}
