//! Everything that enters a tick.

use bevy_math::Vec3;

use crate::{Heard, PhoneInput, Pose, Ray, Reply, Sight, Spoken};

/// What arrived since the tick before. Each sample and edge is in exactly one frame.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct InputFrame {
    /// Zero or more, oldest first: devices run at their own rate.
    pub samples: Vec<Sample>,
    /// Buttons that went down or up, oldest first.
    pub edges: Vec<Edge>,
    /// What the operator did. A trial sees only [`Command::Resume`], which tells it that it was paused.
    pub commands: Vec<Command>,
    /// What only the equipment knows.
    pub reports: Vec<Report>,
    /// When the picture of the last [`crate::Signal::Onset`] reached the display, as [`Sample::time_us`].
    pub displayed_us: Option<u64>,
    /// What the microphone took in, oldest first.
    pub heard: Vec<Heard>,
    /// News of what was asked of a model, oldest first.
    pub replies: Vec<Reply>,
    /// News of what was given to the voice, oldest first.
    pub spoken: Vec<Spoken>,
    /// What was done on the phone, oldest first.
    pub phone: Vec<PhoneInput>,
    /// News from the camera, oldest first.
    pub sights: Vec<Sight>,
    /// News from the task's [aide](crate::Aide), oldest first.
    pub news: Vec<serde_json::Value>,
    /// From each stream that the study lets its task read: the latest sample, or all of them if they are text.
    pub readings: Vec<Reading>,
}

/// One sample of a sensor's stream.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    /// The study's name for the stream.
    pub stream: String,
    /// When it was measured, as [`Sample::time_us`].
    pub time_us: u64,
    /// By channel: a number, text, or null for a number that is missing.
    pub values: serde_json::Map<String, serde_json::Value>,
}

/// The participant's body at one moment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sample {
    /// Microseconds on a monotonic clock: since the recording began, or for a trial, its own unpaused time.
    pub time_us: u64,
    /// What was tracked.
    pub body: Body,
}

/// Head, gaze and hands. `None` is lost tracking, never a stale pose.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Body {
    /// Between the eyes.
    pub head: Option<Pose>,
    /// Where the participant looks.
    pub gaze: Option<Gaze>,
    /// Indexed by [`Side`].
    pub hands: [Option<Hand>; 2],
    /// How long before the sample's time the gaze was measured; 0 if that is not known.
    pub gaze_age_us: i32,
    /// The head when the gaze was measured, if that is known to differ from [`Body::head`].
    pub head_at_gaze: Option<Pose>,
    /// How long after the sample's time its picture is lit. A headset predicts head, hands and chest for that moment.
    pub lead_us: i32,
    /// The ray from a hand that operates panels. Without one, the gaze does.
    pub pointer: Option<Ray>,
    /// The joints of hands that cameras track, indexed by [`Side`].
    pub fingers: [Option<Fingers>; 2],
    /// A tracker on the chest, turned however it was strapped on.
    pub chest: Option<Pose>,
}

/// A hand's joints in the space of its [`Hand::pose`]: the wrist, four of the thumb, and five of each finger from
/// the index to the little one, each from the root to the tip.
pub type Fingers = [Vec3; 25];

/// A gaze ray and what measured it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gaze {
    /// In the world.
    pub ray: Ray,
    /// What stands for the eyes.
    pub source: GazeSource,
}

/// What stands for the eyes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum GazeSource {
    /// An eye tracker.
    Eye,
    /// The head's forward direction.
    Head,
    /// The pointer in the window.
    Mouse,
    /// A simulated participant.
    Simulated,
}

impl GazeSource {
    /// What recordings and tables call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Eye => "eye",
            Self::Head => "head",
            Self::Mouse => "mouse",
            Self::Simulated => "simulated",
        }
    }
}

/// One hand.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hand {
    /// The middle of the grasp. With no rotation the fingers point along `-z` and the palm faces down.
    pub pose: Pose,
    /// Whether it is closed.
    pub grip: bool,
}

/// Which hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// Index 0.
    Left,
    /// Index 1.
    Right,
}

/// A button going down or up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Edge {
    /// As [`Sample::time_us`].
    pub time_us: u64,
    /// Which.
    pub button: Button,
    /// Down, or else up.
    pub pressed: bool,
}

/// A participant's button, by meaning.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Button {
    /// Chooses what [`Body::pointing`] rests on in a panel.
    Select,
    /// The task's switch of that number, from 0: the number keys on a desktop.
    Switch(u8),
    /// A character typed on a keyboard; backspace is `\u{8}`, and Enter `\n`.
    Key(char),
    /// Down while the thumb rests on [the ring](crate::Task::uses_ring). After a pause it is up until told anew.
    Touch,
    /// Down while the participant holds [the button for asking](crate::Task::ask_button).
    Ask,
}

/// An action of the operator.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Stops the trial's clock, for this reason.
    Pause(String),
    /// Starts it again.
    Resume,
    /// Ends the run. A trial in progress is kept and marked aborted.
    Abort,
    /// Passes over the trial that is coming or running, which is marked skipped.
    Skip,
    /// Does again the trial that is running or, between trials, the last one. The earlier attempt is kept.
    Redo,
    /// Puts these words on the record.
    Note(String),
    /// Checks the gaze: again at once if a validation is on show, and otherwise before the next trial.
    Validate,
    /// Goes on without a validation that has passed, for this reason.
    Override(String),
}

/// Something that the equipment tells, for the record. No trial sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Report {
    /// The display went this many refreshes without a new picture.
    DroppedFrames(u32),
    /// Something about the equipment changed, such as the controllers in use or the participant's place.
    Device {
        /// In snake case.
        what: String,
        /// What it is now.
        value: String,
    },
    /// Something that was done on the phone arrived after the attempt at a trial in which it was done had ended.
    LateFromPhone {
        /// That trial, from 1.
        trial: u32,
        /// That attempt, from 1.
        attempt: u32,
        /// What the field held; `None` for a tap.
        text: Option<String>,
        /// Whether Return was pressed on it.
        entered: bool,
    },
}

impl Body {
    /// The direction of the gaze in the head's own space, both as they were at one moment.
    pub fn gaze_in_head(&self) -> Option<Vec3> {
        Some(self.head_at_gaze.or(self.head)?.rotation.inverse() * self.gaze?.ray.direction)
    }

    /// The ray that operates panels.
    pub fn pointing(&self) -> Option<Ray> {
        self.pointer.or(self.gaze.map(|gaze| gaze.ray))
    }
}

impl InputFrame {
    /// The buttons that went down.
    pub fn presses(&self) -> impl Iterator<Item = Button> {
        self.edges.iter().filter(|edge| edge.pressed).map(|edge| edge.button)
    }

    /// Adds a press and its release.
    pub fn click(&mut self, time_us: u64, button: Button) {
        self.edges.extend([true, false].map(|pressed| Edge { time_us, button, pressed }));
    }
}
