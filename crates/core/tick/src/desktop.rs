//! Hands for a participant who has only a mouse and keys.

use crate::{Body, Hand, Trial};

/// What mouse and keys ask of the hands in one tick. A press is in exactly one tick, however slow the frames are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Controls {
    /// The left button went down, and not on a panel's button.
    pub click: bool,
    /// `F` went down.
    pub use_pressed: bool,
    /// `F` is down.
    pub use_held: bool,
    /// `G` went down.
    pub drop: bool,
    /// Notches of the wheel; away from the user is positive.
    pub wheel: i32,
}

/// A control and what it would do now, to show on screen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hint {
    /// Such as `Click` or `Hold F`.
    pub control: &'static str,
    /// Such as `pick up the pan`.
    pub effect: String,
}

/// Makes the motions that tracked hands would. It stands outside the tick: only the hands it returns enter.
pub trait Puppet: Send + Sync {
    /// Lets the mouse, which arrives as the gaze, turn the head or the chest instead. It comes before the hands.
    fn steer(&mut self, _trial: &dyn Trial, _body: &mut Body) {}

    /// Whether the mouse's arrow would tell the participant something that they must not see.
    fn hides_cursor(&self, _trial: &dyn Trial) -> bool {
        false
    }

    /// The hands for the next tick, given the head and gaze in `body`.
    fn hands(&mut self, _trial: &dyn Trial, _body: &Body, _controls: Controls) -> [Option<Hand>; 2] {
        [None; 2]
    }

    /// What the controls would do to what is looked at, to show beside the pointer.
    fn hints(&self, _trial: &dyn Trial, _body: &Body) -> Vec<Hint> {
        Vec::new()
    }

    /// All of the task's controls, to show at the edge of the window.
    fn legend(&self) -> Vec<Hint>;
}

pub(crate) struct NoHands;

impl Puppet for NoHands {
    fn legend(&self) -> Vec<Hint> {
        vec![Hint { control: "Click", effect: "choose".into() }]
    }
}
