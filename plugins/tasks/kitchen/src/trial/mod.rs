//! One meal: the kitchen, the assistant that guides in it, and what is measured.

mod confirming;
mod display;
mod following;
mod highlights;
mod measures;
mod timeline;

use std::{any::Any, sync::Arc};

use bevy_math::Vec3;
pub use measures::{MEASURES, Memory};
use serde_json::json;
use sightline_gaze::Target;
use sightline_guidance::{Action, Activity, Assistant, Change, Event, Mistake, Policy, Step, Targets, Tracker};
use sightline_tick::{Body, Button, InputFrame, Outcome, Side, Signal, Sound, Stage, TICK_HZ, Trial, seconds};

use crate::{
    abilities::MODALITIES,
    world::{Kitchen, Part, SIDES, Sensed},
};

/// The places of the modalities in [`MODALITIES`].
pub const HUD: usize = 0;
pub const HIGHLIGHT: usize = 1;
pub const SPEECH: usize = 2;

/// How long a mistake is shown.
const NOTICE_TICKS: u64 = 8 * TICK_HZ;

/// A shorter wait is not announced.
const SHORTEST_SAID_S: f64 = 1.0;

/// How long a meal may go on.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub ticks: u64,
    /// A confirmed wait with more than this left may be skipped.
    pub skips_over_s: f64,
}

pub struct CookingTrial {
    activity: Arc<Activity>,
    kitchen: Kitchen,
    assistant: Assistant,
    /// In the order of [`MODALITIES`]: the place of each among the activity's, if it can be had.
    modalities: [Option<usize>; 3],
    tally: measures::Tally,
    display: display::Display,
    confirming: confirming::Confirming,
    /// The last mistake, and its tick.
    notice: Option<(Mistake, u64)>,
    cues_given: usize,
    /// Whether the present cue has been spoken.
    was_said: bool,
    tick: u64,
    limit_ticks: u64,
}

/// All that the guidance conveys at one moment.
pub struct Shown<'a> {
    /// Changes with each new cue.
    pub number: usize,
    /// What the sentence means, if it is on the display or was said.
    pub words: Option<(&'a Step, Targets)>,
    pub highlighted: Vec<Part>,
    /// In the order of [`MODALITIES`].
    pub on: [bool; 3],
    pub available: [bool; 3],
}

impl CookingTrial {
    pub fn new(
        activity: Arc<Activity>,
        kitchen: Kitchen,
        mut policy: Policy,
        memory: Memory,
        speech: bool,
        limits: Limits,
    ) -> Self {
        let mut modalities = MODALITIES.map(|name| activity.modalities().position(|declared| declared == name));
        if let Some(lost) = modalities[SPEECH].take_if(|_| !speech) {
            policy.unavailable = policy.unavailable.with(lost, true);
        }
        let tracker = Tracker::new(activity.clone(), kitchen.things());
        Self {
            assistant: Assistant::new(tracker, memory.model.clone(), policy),
            tally: measures::Tally::new(&activity, memory, &policy),
            display: display::Display::default(),
            confirming: confirming::Confirming::new(limits.skips_over_s),
            notice: None,
            cues_given: 0,
            was_said: false,
            tick: 0,
            activity,
            kitchen,
            modalities,
            limit_ticks: limits.ticks,
        }
    }

    pub fn of(trial: &dyn Trial) -> Option<&Self> {
        (trial as &dyn Any).downcast_ref()
    }

    pub fn kitchen(&self) -> &Kitchen {
        &self.kitchen
    }

    /// The simulated cook learns of the guidance through this alone.
    pub fn shown(&self) -> Shown<'_> {
        let on = self.on();
        let cue = self.assistant.cue().filter(|_| on[HUD] || self.was_said);
        Shown {
            number: self.cues_given,
            words: cue.map(|cue| (cue.step, cue.targets)),
            highlighted: self.highlighted(),
            on,
            available: self.modalities.map(|modality| modality.is_some()),
        }
    }

    /// The middle of the button that ends or skips a confirmed step, while pressing it does something.
    pub fn button(&self) -> Option<Vec3> {
        self.offer().filter(|offer| *offer != confirming::Offer::NotYet)?;
        self.button_panel().map(|panel| panel.pose.position)
    }

    /// What the guidance calls a part.
    pub fn name_of(&self, part: Part) -> String {
        let layout = &self.kitchen.layout;
        let kind = match part {
            Part::Item(id) => self.kitchen.item(id).map_or("", |item| {
                item.utensil().and_then(|utensil| utensil.spec.label.as_ref()).unwrap_or(&item.kind)
            }),
            Part::Supply(index) => &layout.foods[index].name,
            Part::Fixture(index) => layout.fixtures[index].kind.name(),
            Part::Knob(index) if layout.fixtures[index].spout.is_some() => "tap",
            Part::Knob(index) => return format!("{}'s knob", layout.fixtures[index].kind.name()),
            Part::Door(index) => &layout.doors[index].name,
        };
        self.activity.name_of(kind).unwrap_or(kind).to_owned()
    }

    /// Which of [`MODALITIES`] are on.
    fn on(&self) -> [bool; 3] {
        let set = self.assistant.cue().map(|cue| cue.modalities).unwrap_or_default();
        self.modalities.map(|modality| modality.is_some_and(|modality| set.has(modality)))
    }

    /// Takes in what was pointed at and pressed on the panels, and the switches' own buttons.
    fn use_switches(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        let off = |side: Side| Some((side, body.hands[side as usize]?.pose.position.distance(body.pointer?.origin)));
        let side = SIDES.into_iter().filter_map(off).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(side, _)| side);
        // A pinch both takes and selects, and a hand on a pan often points at the wall behind it.
        let is_free = side.is_none_or(|side| !self.kitchen.is_busy(side));
        let panels = [is_free.then(|| self.switch_panel()), self.button_panel().filter(|_| is_free)];
        let buttons = Vec::from_iter(panels.iter().flatten().flat_map(Target::buttons));
        let chosen = self.display.selector.tick(frame, &buttons).map(|choice| (choice.id as usize, side));
        let pressed = frame.presses().filter_map(|button| match button {
            Button::Switch(number) => Some((usize::from(number), None)),
            _ => None,
        });
        for (switch, side) in pressed.chain(chosen) {
            if switch == confirming::BUTTON as usize && self.press_button(signals) {
                signals.extend(side.map(Signal::Haptic));
            } else if let Some(&Some(modality)) = self.modalities.get(switch) {
                self.assistant.switch(modality);
                signals.extend(side.map(Signal::Haptic));
            }
        }
    }

    fn pass_on(&mut self, sensed: Sensed, signals: &mut Vec<Signal>) {
        match sensed {
            Sensed::Felt(signal) => signals.push(signal),
            Sensed::Gone(thing) => {
                self.assistant.remove(thing);
                signals.push(Signal::Event { kind: "action", data: json!({ "action": "discard", "thing": thing }) });
            }
            Sensed::Did { action, thing, kind, sets } => {
                let sets = sets.as_ref().map(|(property, value)| (&**property, *value));
                self.assistant.observe(&Action { name: action, thing, kind: &kind, sets });
                // Heat is not an act of the participant's, and is reported four times a second.
                if !matches!(action, "cook" | "heat") {
                    self.tally.touch(thing, self.clock());
                    let (property, value) = sets.unzip();
                    let value = value.map(|value| match value {
                        sightline_guidance::Value::Amount(amount) => json!(measures::rounded(amount.into())),
                        sightline_guidance::Value::Thing(place) => json!({ "thing": place }),
                    });
                    let data = json!({ "action": action, "thing": thing, "item": &*kind, "property": property, "value": value });
                    signals.push(Signal::Event { kind: "action", data });
                }
            }
        }
    }

    /// Lets the assistant decide, and says and records what it did.
    fn assist(&mut self, signals: &mut Vec<Signal>) {
        let events = self.assistant.advance(seconds(self.clock()));
        let (mut notice, mut say_cue, mut hush) = (None, false, false);
        for event in &events {
            match event {
                Event::Changed(Change::Mistake(mistake)) => {
                    (notice, self.notice) = (Some(mistake.text.clone()), Some((mistake.clone(), self.tick)));
                }
                Event::Changed(Change::StepDone { step }) if self.display.was_cued(step) => {
                    signals.push(Signal::Play(Sound::Chime, self.display.follower.ahead()));
                }
                Event::Changed(Change::TaskDone { .. }) => {
                    self.kitchen.lock(|id| self.assistant.tracker().is_retired(id))
                }
                Event::Decided(decision) if decision.is_new => {
                    self.display.cued(&decision.step);
                    self.note_new_cue();
                    // A wait that is all but over would be cut off in its first word.
                    say_cue =
                        decision.plan.iter().any(|slot| slot.step == decision.step && slot.end_s > SHORTEST_SAID_S)
                            || self.assistant.cue().is_some_and(|cue| cue.step.wait.is_none());
                    (self.cues_given, self.was_said, hush) = (self.cues_given + 1, false, true);
                }
                Event::Switched(modality, _) if Some(*modality) == self.modalities[SPEECH] => {
                    (say_cue, hush) = (true, true)
                }
                _ => {}
            }
            let record = self.tally.count(event, &self.activity, self.clock());
            let drawn = timeline::entry(event, self.assistant.cue().map(|cue| cue.step), record.as_ref());
            signals.extend(record.into_iter().chain(measures::losses(event, self.assistant.tracker())).chain(drawn));
        }
        self.notice.take_if(|(_, since)| self.tick > *since + NOTICE_TICKS);
        if self.on()[SPEECH] && (say_cue || notice.is_some()) {
            // A mistake cuts into the cue, so the cue is said again after it.
            let cue = self.assistant.cue().map(|cue| cue.text.to_owned());
            let then = self.set_going().map(|wait| wait.text.clone());
            signals.push(Signal::Say(notice.into_iter().chain(cue).chain(then).collect()));
            self.was_said = true;
        } else if hush && self.modalities[SPEECH].is_some() {
            signals.push(Signal::Say(Vec::new()));
        }
    }
}

impl Trial for CookingTrial {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        if self.is_finished() {
            return;
        }
        frame.samples.iter().for_each(|sample| self.kitchen.sense(&sample.body));
        self.use_switches(frame, body, signals);
        for sensed in self.kitchen.advance() {
            self.pass_on(sensed, signals);
        }
        self.assist(signals);
        self.work(1);
        self.display.follower.follow(body, &self.kitchen);
        self.tick += 1;
    }

    fn stage(&self, stage: &mut Stage) {
        self.kitchen.show(stage);
        stage.panels.extend(self.labels());
        if self.tick == 0 || self.is_finished() {
            return;
        }
        // At a desk the hands go by themselves, and the hints say what a click would take.
        if self.display.follower.in_headset {
            self.kitchen.show_reach(stage);
        }
        let highlighted: Vec<u32> = self.highlighted().into_iter().map(Part::id).collect();
        stage.things.iter_mut().for_each(|thing| thing.highlighted = highlighted.contains(&thing.id));
        stage.beacon = self.beacon();
        stage.panels.push(self.switch_panel());
        stage.panels.extend(self.tags());
        stage.panels.extend(self.notice_in_place());
        stage.panels.extend(self.heads_up());
        stage.panels.extend(self.button_panel());
    }

    fn situation(&self) -> Option<String> {
        let cue = self.assistant.cue()?;
        Some(format!(
            "They are cooking{}. The current step is: {}",
            cue.task.map(|dish| format!(" {dish}")).unwrap_or_default(),
            cue.text
        ))
    }

    fn is_finished(&self) -> bool {
        self.assistant.tracker().is_finished() || self.tick >= self.limit_ticks
    }

    fn outcome(&self) -> Outcome {
        self.tally.outcome(&self.assistant, self.clock())
    }
}
