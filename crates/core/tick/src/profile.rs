//! What a participant's buttons mean in a task. The headset and the desktop both go by this.

use crate::{AskButton, Button, Task};

/// The task's controls that are in force now.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct InputProfile {
    /// Whether a trial runs or is paused.
    pub in_trial: bool,
    /// As [`Task::uses_clicker`]. It holds between trials too, so that the participant stays on the spot.
    pub clicker: bool,
    /// As [`Task::uses_ring`], in a trial.
    pub ring: bool,
    /// As [`Task::ask_button`], in a trial.
    pub ask_button: Option<AskButton>,
}

impl InputProfile {
    /// While a trial of the task runs or is paused, or else between its trials.
    pub fn of(task: &dyn Task, in_trial: bool) -> Self {
        let (ring, ask_button) = (in_trial && task.uses_ring(), task.ask_button().filter(|_| in_trial));
        Self { in_trial, clicker: task.uses_clicker(), ring, ask_button }
    }

    /// Whether a press in a trial is [`Button::Select`] wherever it points.
    pub fn selects_anywhere(&self) -> bool {
        self.clicker || self.ring
    }

    /// Whether a press that is on no panel's button holds [`Button::Ask`].
    pub fn asks(&self, is_at_face: bool) -> bool {
        self.ask_button.is_some_and(|button| button != AskButton::AtFace || is_at_face)
    }
}

/// The buttons that are held and not clicked, as the trial was last told of them.
#[derive(Debug, Clone, Copy, Default)]
pub struct HeldButtons([bool; 2]);

impl HeldButtons {
    /// Takes in whether the thumb rests on the ring and whether the participant holds the button for asking. Gives each
    /// of the profile's buttons that has gone down or up.
    pub fn update(&mut self, profile: &InputProfile, touches: bool, asks: bool) -> Vec<(Button, bool)> {
        let now = [touches && profile.ring, asks && profile.ask_button.is_some()];
        let before = std::mem::replace(&mut self.0, now);
        (0..2).filter(|&at| now[at] != before[at]).map(|at| ([Button::Touch, Button::Ask][at], now[at])).collect()
    }
}
