//! The runtime's side of reading the gaze. Any thread may ask it.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

use openxr::{Instance, Space, SpaceLocationFlags as Flags, Time};
use sightline_headset::{GazeRuntime, between_eyes};
use sightline_tick::Pose;

use crate::{
    input::{locate, pose, pose_of},
    raw,
};

pub(crate) struct Eyes {
    pub instance: Instance,
    pub floor: Space,
    pub head: Space,
    pub source: Source,
    /// Whether the gaze's action was active at the last frame.
    pub is_active: AtomicBool,
    /// The last picture's time. It stands for the present on a runtime that cannot tell that.
    pub display_ns: AtomicI64,
}

pub(crate) enum Source {
    Action(Space),
    EachEye(raw::EachEye),
}

/// The present on the runtime's clock, if it can tell it.
pub(crate) fn now(instance: &Instance) -> Option<Time> {
    let extensions = instance.exts();
    #[cfg(windows)]
    extensions.khr_win32_convert_performance_counter_time.as_ref()?;
    #[cfg(not(windows))]
    extensions.khr_convert_timespec_time.as_ref()?;
    instance.now().ok()
}

impl GazeRuntime for Eyes {
    fn now_ns(&self) -> i64 {
        now(&self.instance).map_or_else(|| self.display_ns.load(Relaxed), Time::as_nanos)
    }

    fn gaze(&self, at_ns: i64) -> Option<(Pose, i64)> {
        let at = Time::from_nanos(at_ns);
        let (gaze, measured) = match &self.source {
            Source::Action(_) if !self.is_active.load(Relaxed) => return None,
            Source::Action(space) => {
                let (flags, found, measured) = raw::locate_gaze(&self.instance, space, &self.floor, at)?;
                // The extension clears this bit for a gaze of less than nominal quality.
                (pose(flags, found, Flags::ORIENTATION_TRACKED)?, measured)
            }
            Source::EachEye(tracker) => {
                let (eyes, measured) = tracker.locate(&self.instance, &self.floor, at)?;
                (between_eyes(eyes.map(|eye| eye.map(pose_of)))?, measured)
            }
        };
        Some((gaze, measured.as_nanos()))
    }

    fn head(&self, at_ns: i64) -> Option<Pose> {
        locate(&self.head, &self.floor, Time::from_nanos(at_ns))
    }
}
