//! What a tick leaves for views and the recording. Views read this and never a task's own state, so a recording
//! that holds it can be shown without the task.

use std::sync::Arc;

use bevy_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Footage, Mark, Panel, Pose, Ray, Request, Shot, Side, Speak};

/// All that moves, shows or hums in the scene at one tick.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stage {
    /// In no special order.
    pub things: Vec<Thing>,
    /// What the participant can read.
    pub panels: Vec<Panel>,
    /// Sounds that go on.
    pub hums: Vec<Hum>,
    /// Where the participant should look next. Views show an arrow while it is out of sight.
    pub beacon: Option<Vec3>,
    /// The ray that the task measures with. A replay draws it, and the participant never sees it.
    pub aim: Option<Ray>,
}

impl Stage {
    /// Empties it, and keeps its memory for the next tick.
    pub fn clear(&mut self) {
        self.things.clear();
        self.panels.clear();
        self.hums.clear();
        (self.beacon, self.aim) = (None, None);
    }
}

/// One of the scene's models, somewhere.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    /// Stable for the length of a trial.
    pub id: u32,
    /// A model of the scene. It may change, as when a potato is cut.
    pub model: Arc<str>,
    /// Of the model's origin.
    pub pose: Pose,
    /// Along the model's own axes.
    pub scale: Vec3,
    /// For the model's lower and upper half: 0 is a material's first colour, 1 its second and 2 its third.
    pub shade: [f32; 2],
    /// Marked for attention, and visible through what hides it.
    pub highlighted: bool,
}

impl Thing {
    /// A model whose name is this and then another's is that one, seen through.
    pub const GHOST: &str = "ghost:";

    /// The model of a plain grey surround. While it is on the stage, the scene is not seen.
    pub const BLANK: &str = "blank-surround";

    /// At its natural size and colour.
    pub fn new(id: u32, model: Arc<str>, pose: Pose) -> Self {
        Self { id, model, pose, scale: Vec3::ONE, shade: [0.0; 2], highlighted: false }
    }
}

/// A looping sound at a place.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hum {
    /// Stable while it sounds.
    pub id: u32,
    /// Which.
    pub sound: Sound,
    /// Where.
    pub position: Vec3,
    /// Linear amplitude from 0 to 1.
    pub gain: f32,
}

/// The sounds that Sightline synthesises.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sound {
    /// Loops: food in hot oil.
    Sizzle,
    /// Loops: bubbling water.
    Boil,
    /// Loops: a running tap or a poured liquid.
    Pour,
    /// Loops: a gas flame or an oven's fan.
    Flame,
    /// A knife on a board.
    Chop,
    /// A shaker.
    Shake,
    /// Something soft set down.
    Thud,
    /// Metal or china set down.
    Clink,
    /// A knob's detent, or a button.
    Click,
    /// Something was done right.
    Chime,
}

/// Something that happens once, at a tick.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Signal {
    /// A fact for the record, such as a mistake or a decision.
    Event {
        /// In snake case.
        kind: &'static str,
        /// A JSON object.
        data: serde_json::Value,
    },
    /// Puts all that is recorded so far on the disk now, and not within the usual second.
    Save,
    /// Speaks these of [`crate::Plan::lines`] in turn, cutting short what is being said. None is silence.
    Say(Vec<String>),
    /// Plays a sound at a place.
    Play(Sound, Vec3),
    /// Confirms an action to the hand that made it.
    Haptic(Side),
    /// This tick's stage shows something whose time matters. [`crate::InputFrame::displayed_us`] will tell that time.
    Onset,
    /// Asks a model, under a number of the trial's choosing. The [`crate::Reply`]s come at later ticks. An unanswered
    /// request of the same number is cancelled, as are all when the trial ends.
    Ask(u64, Box<Request>),
    /// Gives up the request of that number. No more is heard of it.
    Cancel(u64),
    /// Speaks text that was not known beforehand. [`crate::Spoken`] tells how that goes. [`Signal::Say`] stops it.
    Speak(Speak),
    /// Ends the sentence that is being heard, without waiting for a pause. [`crate::Heard::Settled`] follows it.
    Settle(u64),
    /// Opens footage until the trial ends. [`crate::Sight::Frame`]s follow.
    Watch(Footage),
    /// Takes crops, under a number that no other trial would choose. [`crate::Sight::Crops`] follows.
    Capture(u64, Box<Shot>),
    /// An order for the task's [aide](crate::Aide).
    Tell(serde_json::Value),
    /// Something for the replay to show: on its timeline, as the plan, or in a caption.
    Mark(Mark),
}

/// A spoken line, in mono.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clip {
    /// Samples in a second.
    pub rate_hz: u32,
    /// The sound.
    pub samples: Vec<i16>,
}
