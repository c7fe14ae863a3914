//! The switches on the wall that turn modalities on and off, and the presses of these and of the Done button.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2, Vec3};
use sightline_gaze::Target;
use sightline_guidance::{Activity, Modalities, Policy};
use sightline_language::Language;
use sightline_tick::{Align, Body, Button, Panel, Pose, Side, Signal, Tone, Widget, WidgetKind};
use sightline_trial::{Frame, Participant};
use sightline_trial_gaze::{GazeTargets, Selections};
use sightline_trial_grasp::{Grasp, SIDES};
use sightline_trial_guidance::{Guidance, Observed};

use crate::{
    BUILT_IN, Confirming, HAPTICS, SPEECH,
    confirming::{BUTTON, DoneButton},
    words::{span, text},
};

pub const WALL_PANEL: &str = "switches";

/// The label and the number of each of [`BUILT_IN`], so that a key does the same in every study. [`BUTTON`] is between.
const BUILT_IN_SWITCHES: [(&str, u8); BUILT_IN.len()] =
    [("Display", 0), ("Highlights", 1), ("Speech", 2), ("Haptics", 4), ("Ghost", 5)];
const FIRST_ADDED: u8 = 6;
const IN_A_ROW: usize = 3;

/// The em of their text, in degrees from where it is read.
const SWITCH_DEG: f32 = 1.25;
/// The switches on the wall are read from up to this far away.
const SWITCHES_READ_FROM: f32 = 1.65;

#[derive(Debug)]
pub struct Switch {
    /// Its modality's, among the activity's.
    pub place: usize,
    /// Also its button's id.
    pub number: u8,
    pub is_available: bool,
    label: String,
}

#[derive(Component, Debug)]
pub struct Switches {
    /// The activity's modalities.
    names: Vec<String>,
    /// For those that something presents, by number.
    switches: Vec<Switch>,
    has_speech: bool,
    language: Language,
    pose: Pose,
    buttons: Vec<Target>,
}

impl Switches {
    pub fn new(activity: &Activity, pose: Pose, has_speech: bool) -> Self {
        let names = activity.modalities().map(String::from).collect();
        let language = activity.language().clone();
        let mut switches = Self { names, switches: Vec::new(), has_speech, language, pose, buttons: Vec::new() };
        for (name, (label, number)) in BUILT_IN.into_iter().zip(BUILT_IN_SWITCHES) {
            switches.insert(name, label, number);
        }
        switches
    }

    /// For a plugin's modality.
    pub fn add(&mut self, name: &str, label: &str) {
        self.insert(name, label, self.switches.last().map_or(0, |last| last.number + 1).max(FIRST_ADDED));
    }

    fn insert(&mut self, name: &str, label: &str, number: u8) {
        if let (Some(place), None) = (self.names.iter().position(|it| it.eq_ignore_ascii_case(name)), self.find(name)) {
            self.switches.push(Switch { place, number, is_available: true, label: self.language.words(label).into() });
            self.buttons = Target::buttons(&self.panel(Modalities::default(), None)).collect();
        }
    }

    pub fn find(&self, modality: &str) -> Option<&Switch> {
        self.switches.iter().find(|switch| self.names[switch.place].eq_ignore_ascii_case(modality))
    }

    pub fn is_on(&self, modality: &str, guidance: &Guidance) -> bool {
        self.find(modality).zip(guidance.cued()).is_some_and(|(switch, (_, on))| on.has(switch.place))
    }

    /// Tells the policy when a modality is lost or is back.
    pub fn make_available(&mut self, has_haptics: bool, policy: &mut Policy) {
        for switch in &mut self.switches {
            let is_available = match self.names[switch.place].as_str() {
                SPEECH => self.has_speech,
                HAPTICS => has_haptics,
                _ => true,
            };
            if std::mem::replace(&mut switch.is_available, is_available) != is_available {
                policy.unavailable = policy.unavailable.with(switch.place, !is_available);
            }
        }
    }

    /// Further rows go upwards, clear of a worktop.
    pub fn panel(&self, on: Modalities, hovered: Option<u32>) -> Panel {
        let em = span(SWITCH_DEG, SWITCHES_READ_FROM);
        let in_ems =
            |left: f32, top: f32, right: f32, bottom: f32| Rect::new(left * em, top * em, right * em, bottom * em);
        let mut widgets = Vec::with_capacity(1 + self.switches.len());
        widgets.push(text(
            in_ems(0.6, 0.4, 20.4, 2.1),
            Tone::Normal,
            self.language.words("Guidance"),
            1.1 * em,
            Align::Left,
            true,
        ));
        for (index, switch) in self.switches.iter().enumerate() {
            let (left, down) = (0.6 + (index % IN_A_ROW) as f32 * 6.7, (index / IN_A_ROW) as f32 * 3.9);
            let (id, selected) = (switch.number.into(), on.has(switch.place));
            let (tone, state) = match (switch.is_available, selected) {
                (false, _) => (Tone::Quiet, "unavailable"),
                (_, true) => (Tone::Normal, "on"),
                (_, false) => (Tone::Normal, "off"),
            };
            let (label, hovered) = ([&switch.label, "\n", self.language.words(state)].concat(), hovered == Some(id));
            let kind = WidgetKind::Button { id, label, em, selected, hovered };
            widgets.push(Widget { rect: in_ems(left, 2.4 + down, left + 6.4, 6.0 + down), tone, kind });
        }
        let more = (self.switches.len().saturating_sub(1) / IN_A_ROW) as f32 * 3.9;
        let pose = Pose { position: self.pose.position + Vec3::Y * more * em / 2.0, ..self.pose };
        Panel { id: WALL_PANEL.into(), pose, size: Vec2::new(21.0, 6.6 + more) * em, overlay: false, widgets }
    }
}

/// The hand whose ray points at panels, if a hand's does.
fn pointing_side(body: &Body) -> Option<Side> {
    let off = |side: Side| Some((side, body.hands[side as usize]?.pose.position.distance(body.pointer?.origin)));
    SIDES.into_iter().filter_map(off).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(side, _)| side)
}

pub fn offer_buttons(
    participant: Res<Participant>,
    grasps: Query<&Grasp>,
    display: Single<(&Switches, &Confirming, &mut GazeTargets)>,
) {
    let ((switches, confirming, mut targets), side) = (display.into_inner(), pointing_side(&participant));
    targets.clear();
    // A pinch both takes and selects, and a hand at its work often points at the wall behind it.
    if !grasps.iter().any(|grasp| Some(grasp.side()) == side && grasp.is_busy()) {
        targets.set_buttons(&confirming.shown);
        targets.extend_from_slice(&switches.buttons);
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
    let chosen = selected.read().map(|choice| (choice.id, pointing_side(&participant)));
    let pressed = frame.presses().filter_map(|button| match button {
        Button::Switch(number) => Some((number.into(), None)),
        _ => None,
    });
    for (number, side) in pressed.chain(chosen) {
        if number == BUTTON && done.press() {
            done.signals.extend(side.map(Signal::Haptic));
        } else if let Some(switch) =
            switches.switches.iter().find(|it| it.is_available && number == u32::from(it.number))
        {
            done.observed.write(Observed::Switched(switch.place));
            done.signals.extend(side.map(Signal::Haptic));
        }
    }
}
