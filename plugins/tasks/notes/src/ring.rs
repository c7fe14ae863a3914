//! From the gaze and the ring's button to clicks and double clicks.

use bevy_ecs::prelude::*;
use sightline_tick::{Button, DOUBLE_US, InputFrame, TAKES_DOUBLE};

/// A button that was chosen, by gaze or on the phone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Press {
    pub id: u32,
    /// Of the click itself, or the second of two.
    pub time_us: u64,
    pub is_double: bool,
}

#[derive(Component, Default)]
pub(crate) struct Ring {
    /// A click on a button with a second meaning, until it is known to be single.
    pub waiting: Option<Press>,
}

impl Ring {
    /// The presses that are certain at `now_us`. `chosen` is the button that the gaze selected in this tick.
    pub fn tick(&mut self, frame: &InputFrame, chosen: Option<u32>, now_us: u64) -> Vec<Press> {
        let mut presses = Vec::new();
        for edge in frame.edges.iter().filter(|edge| edge.pressed && edge.button == Button::Select) {
            let time_us = edge.time_us;
            match self.waiting.take() {
                // The eyes may have left already. A click on another button is a choice of its own.
                Some(first) if time_us <= first.time_us + DOUBLE_US && chosen.is_none_or(|id| id == first.id) => {
                    presses.push(Press { time_us, is_double: true, ..first });
                    continue;
                }
                first => presses.extend(first),
            }
            let Some(press) = chosen.map(|id| Press { id, time_us, is_double: false }) else { continue };
            if press.id & TAKES_DOUBLE == 0 { presses.push(press) } else { self.waiting = Some(press) }
        }
        presses.extend(self.waiting.take_if(|first| now_us > first.time_us + DOUBLE_US));
        presses
    }
}
