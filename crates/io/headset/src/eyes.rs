//! Whether an eye tracker sends anything. Many runtimes offer the extension with no tracker behind it.

use crate::Tracking;

/// Far longer than a blink.
const PATIENCE_S: f32 = 4.0;

/// What is known of the eye tracker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Eyes {
    /// The headset has not been worn long enough to tell.
    Unknown,
    /// It sent a gaze lately.
    Working,
    /// It has sent none for seconds, although the headset was worn.
    Silent,
}

/// Watches the eye tracker.
#[derive(Debug, Clone, Default)]
pub struct EyeWatch {
    has_sent: bool,
    is_timed: bool,
    silent_s: f32,
}

impl EyeWatch {
    /// Takes in the next reading.
    pub fn watch(&mut self, tracking: &Tracking) {
        if let Some(eye) = tracking.fresh_eye() {
            *self = Self { has_sent: true, is_timed: eye.is_timed, silent_s: 0.0 };
        } else if tracking.worn {
            // One slow picture is one sample, and that may be a blink.
            self.silent_s += tracking.passed_s.min(PATIENCE_S / 8.0);
        }
    }

    /// Whether its last gaze came with the tracker's own time.
    pub fn is_timed(&self) -> bool {
        self.is_timed
    }

    /// The verdict so far.
    pub fn eyes(&self) -> Eyes {
        match (self.silent_s >= PATIENCE_S, self.has_sent) {
            (true, _) => Eyes::Silent,
            (false, true) => Eyes::Working,
            (false, false) => Eyes::Unknown,
        }
    }
}
