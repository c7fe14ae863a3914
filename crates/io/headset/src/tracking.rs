//! What a headset knows at one picture, in its own space: the real floor is `y = 0`.

use bevy_math::Vec2;
use sightline_tick::Pose;

/// One reading of everything. `None` is lost tracking.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tracking {
    /// Seconds since the reading before.
    pub passed_s: f32,
    /// The display's refreshes since then that had no new picture.
    pub dropped_frames: u32,
    /// It is on a head, and shows Sightline with no menu of the system in front.
    pub worn: bool,
    /// Between the eyes.
    pub head: Option<Pose>,
    /// From a tracker on the chest.
    pub chest: Option<Pose>,
    /// From the eye tracker.
    pub eye: Option<EyeSample>,
    /// Left and right.
    pub controllers: [Controller; 2],
    /// Left and right, where cameras track them.
    pub joints: [Option<Joints>; 2],
    /// The system's own recentring was used.
    pub recentred: bool,
}

/// The joints of `XR_EXT_hand_tracking`: the palm, and then as [`sightline_tick::Fingers`].
pub type Joints = [Pose; 26];

/// A gaze that the tracker calls valid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EyeSample {
    /// It looks along the gaze.
    pub pose: Pose,
    /// How long before the picture's time it was measured; 0 if the runtime does not say.
    pub age_us: i32,
}

/// One controller, at rest if there is none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Controller {
    /// Such as `Index`; empty if there is none.
    pub kind: &'static str,
    /// OpenXR's grip pose: `-z` runs through the fist towards the thumb, and `+x` is to the right.
    pub grip: Option<Pose>,
    /// It looks where the controller points.
    pub aim: Option<Pose>,
    /// From 0 to 1.
    pub trigger: f32,
    /// From 0 to 1.
    pub squeeze: f32,
    /// The stick, or where the pad is pressed; `+y` is away from the hand.
    pub stick: Vec2,
    /// The lower and the upper button.
    pub buttons: [bool; 2],
    /// The thumb rests on the lower button, or on the pad.
    pub touched: bool,
}

impl Controller {
    /// The kind that runtimes also make up from a bare hand.
    pub const SIMPLE: &str = "simple";
}

impl Tracking {
    /// Far longer than any tracker's delay: it is repeating its last sample.
    const STALE_US: i32 = 200_000;

    pub(crate) fn fresh_eye(&self) -> Option<EyeSample> {
        self.eye.filter(|eye| eye.age_us < Self::STALE_US)
    }
}
