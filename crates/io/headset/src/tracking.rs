//! What a headset knows at one picture, in its own space: the real floor is `y = 0`.

use bevy_math::Vec2;
use sightline_tick::Pose;

use crate::EyeSample;

/// One reading of everything. `None` is lost tracking.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tracking {
    /// Seconds since the reading before.
    pub passed_s: f32,
    /// When this was read, and when its picture will be lit, in nanoseconds on the runtime's clock. Head, hands and chest
    /// are predicted for the latter.
    pub read_ns: i64,
    /// See [`Tracking::read_ns`].
    pub display_ns: i64,
    /// The display's rate; 0 until it is known.
    pub refresh_hz: f32,
    /// The display's refreshes since the reading before that had no new picture.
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
    /// Those announced since the reading before.
    pub space_changes: Vec<SpaceChange>,
}

/// The joints of `XR_EXT_hand_tracking`: the palm, and then as [`sightline_tick::Fingers`].
pub type Joints = [Pose; 26];

/// The runtime's notice that one of its spaces will change.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SpaceChange {
    /// Poses for this time and later are in the new space.
    pub from_ns: i64,
    /// It is the floor's space, in which all poses here are. Otherwise it is the one that the system's recentring moves.
    pub is_floor: bool,
    /// The new space's origin in the old one, if the runtime knows it. A mere change of the boundary moves nothing.
    pub in_previous: Option<Pose>,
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
    /// From 0 to 1. Of an Index controller, the force of the grip.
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
    /// The kind with a pad in place of the stick, and one button.
    pub const VIVE: &str = "Vive";
    /// The kind that is strapped to the hand, and senses how hard it is gripped.
    pub const INDEX: &str = "Index";
}

impl Tracking {
    /// Far longer than any tracker's delay: it is repeating its last sample.
    const STALE_NS: i64 = 200_000_000;

    /// The gaze, unless it is too old to use.
    pub fn fresh_eye(&self) -> Option<EyeSample> {
        self.eye.filter(|eye| self.read_ns - eye.measured_ns < Self::STALE_NS)
    }
}
