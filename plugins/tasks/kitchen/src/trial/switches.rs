//! The switches on the wall that turn modalities on and off, and the presses of these and of the Done button.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2};
use sightline_gaze::Target;
use sightline_guidance::{Activity, Policy};
use sightline_tick::{Align, Body, Button, Panel, Pose, Side, Signal, Tone, Widget, WidgetKind};
use sightline_trial::{Frame, Participant};
use sightline_trial_gaze::{GazeTargets, Selections};
use sightline_trial_guidance::{Guidance, Observed};

use super::{
    Meal, SPEECH,
    confirming::{BUTTON, DoneButton},
    display::{span, text},
};
use crate::{abilities::MODALITIES, layout::Layout, simulation::SIDES};

pub const WALL_PANEL: &str = "switches";

/// The em of their text, in degrees from where it is read.
const SWITCH_DEG: f32 = 1.25;
/// The switches on the wall are read from the aisle, up to this far away.
const SWITCHES_READ_FROM: f32 = 1.65;

#[derive(Component, Debug)]
pub struct Switches {
    /// In the order of [`MODALITIES`]: the place of each among the activity's, if it can be had.
    pub modalities: [Option<usize>; 3],
    pose: Pose,
    buttons: Vec<Target>,
}

impl Switches {
    /// Also tells the policy if there is no speech.
    pub fn new(activity: &Activity, layout: &Layout, has_speech: bool, policy: &mut Policy) -> Self {
        let mut modalities = MODALITIES.map(|name| activity.modalities().position(|declared| declared == name));
        if let Some(lost) = modalities[SPEECH].take_if(|_| !has_speech) {
            policy.unavailable = policy.unavailable.with(lost, true);
        }
        let switches = Self { modalities, pose: layout.switches, buttons: Vec::new() };
        Self { buttons: Target::buttons(&switches.panel([false; 3], None)).collect(), ..switches }
    }

    /// Which of [`MODALITIES`] are on.
    pub fn on(&self, guidance: &Guidance) -> [bool; 3] {
        let set = guidance.cued().map(|(_, modalities)| modalities).unwrap_or_default();
        self.modalities.map(|modality| modality.is_some_and(|modality| set.has(modality)))
    }

    pub fn panel(&self, on: [bool; 3], hovered: Option<u32>) -> Panel {
        let em = span(SWITCH_DEG, SWITCHES_READ_FROM);
        let in_ems =
            |left: f32, top: f32, right: f32, bottom: f32| Rect::new(left * em, top * em, right * em, bottom * em);
        let mut widgets = Vec::with_capacity(1 + on.len());
        widgets.push(text(in_ems(0.6, 0.4, 20.4, 2.1), Tone::Normal, "Guidance", 1.1 * em, Align::Left, true));
        for ((name, selected), id) in ["Display", "Highlights", "Speech"].into_iter().zip(on).zip(0..) {
            let left = 0.6 + id as f32 * 6.7;
            let (tone, state) = match (self.modalities[id as usize], selected) {
                (None, _) => (Tone::Quiet, "unavailable"),
                (_, true) => (Tone::Normal, "on"),
                (_, false) => (Tone::Normal, "off"),
            };
            let (label, hovered) = ([name, "\n", state].concat(), hovered == Some(id));
            let kind = WidgetKind::Button { id, label, em, selected, hovered };
            widgets.push(Widget { rect: in_ems(left, 2.4, left + 6.4, 6.0), tone, kind });
        }
        Panel { id: WALL_PANEL.into(), pose: self.pose, size: Vec2::new(21.0, 6.6) * em, overlay: false, widgets }
    }
}

/// The hand whose ray points at panels, if a hand's does.
fn pointing_side(body: &Body) -> Option<Side> {
    let off = |side: Side| Some((side, body.hands[side as usize]?.pose.position.distance(body.pointer?.origin)));
    SIDES.into_iter().filter_map(off).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(side, _)| side)
}

pub fn offer_buttons(meal: Meal, participant: Res<Participant>, mut targets: Single<&mut GazeTargets, With<Switches>>) {
    targets.clear();
    // A pinch both takes and selects, and a hand on a pan often points at the wall behind it.
    if pointing_side(&participant).is_none_or(|side| !meal.kitchen.is_busy(side)) {
        targets.set_buttons(&meal.dodged_button());
        targets.extend_from_slice(&meal.switches.buttons);
    }
}

/// Takes in what was selected on the panels, and the switches' own keys.
pub fn press_buttons(
    frame: Res<Frame>,
    participant: Res<Participant>,
    mut selected: Selections<Switches>,
    switches: Single<&Switches>,
    mut done: DoneButton,
) {
    let chosen = selected.read().map(|choice| (choice.id as usize, pointing_side(&participant)));
    let pressed = frame.presses().filter_map(|button| match button {
        Button::Switch(number) => Some((usize::from(number), None)),
        _ => None,
    });
    for (switch, side) in pressed.chain(chosen) {
        if switch == BUTTON as usize && done.press() {
            done.signals.extend(side.map(Signal::Haptic));
        } else if let Some(&Some(modality)) = switches.modalities.get(switch) {
            done.observed.write(Observed::Switched(modality));
            done.signals.extend(side.map(Signal::Haptic));
        }
    }
}
