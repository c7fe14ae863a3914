//! Steps that the kitchen cannot sense: the button that ends one, the clock that keeps a stated time, and the labels
//! on the containers.

use std::{collections::BTreeMap, f32::consts::PI};

use bevy_math::{Rect, Vec2, Vec3};
use serde_json::json;
use sightline_files::capitalised;
use sightline_guidance::{Confirmed, Step};
use sightline_tick::{Align, Panel, Pose, Signal, TICK_HZ, Tone, Widget, WidgetKind, seconds};

use super::{
    CookingTrial,
    display::{LETTER_WIDTH, NOTE_DEG, clock, shortened, span, text},
};
use crate::{
    stock,
    world::{Part, ticks},
};

/// The button's id, and the switch that does the same.
pub const BUTTON: u32 = 3;

/// A double click must not confirm the next step too.
const DEAF: u64 = ticks(0.6);
const BUTTON_EMS: Vec2 = Vec2::new(9.0, 2.4);
/// A label's letters, in metres: the largest of these at which its name fits.
const LABEL_EMS: [f32; 3] = [0.024, 0.02, 0.016];
const LONGEST_LABEL: usize = 44;

#[derive(Debug, Clone, Default)]
pub struct Confirming {
    /// A wait with more than this left may be skipped.
    skips_over_s: f64,
    /// How far the kitchen's clock is ahead of the trial's.
    pub skipped_ticks: u64,
    /// By step with a stated time: for how long it has been cued.
    worked_ticks: BTreeMap<String, u64>,
    deaf_until: u64,
}

/// What the button does now.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Offer {
    Done,
    /// Puts the clock on by so many seconds.
    Skip(f64),
    /// Nothing, until a stated time has passed.
    NotYet,
}

impl Confirming {
    pub fn new(skips_over_s: f64) -> Self {
        Self { skips_over_s, ..Self::default() }
    }
}

impl CookingTrial {
    /// The time in the kitchen, in ticks.
    pub(super) fn clock(&self) -> u64 {
        self.tick + self.confirming.skipped_ticks
    }

    fn confirmed_cue(&self) -> Option<(&Step, &Confirmed)> {
        let step = self.assistant.cue()?.step;
        Some((step, step.confirmed.as_ref()?))
    }

    /// The waits that confirming the cued step sets going. They may never be cued, so they are told with it.
    pub(super) fn set_going(&self) -> impl Iterator<Item = &Step> {
        let cued = self.confirmed_cue().map(|(step, _)| step).filter(|step| step.wait.is_none());
        let waits = self.activity.steps().iter().filter(|step| step.wait.is_some() && step.confirmed.is_some());
        waits
            .filter(move |wait| cued.is_some_and(|cued| self.activity.needs(wait).map(|it| &it.id).eq([&cued.id])))
            .take(2)
    }

    /// Of a cued step that is done by hand for a stated time: its label, the seconds left and the part that is over.
    pub(super) fn stated_time(&self) -> Option<(&str, f32, f32)> {
        let (step, confirmed) = self.confirmed_cue().filter(|(step, _)| step.wait.is_none())?;
        let worked_s = seconds(self.confirming.worked_ticks.get(&step.id).copied().unwrap_or(0)) as f32;
        Some((confirmed.timer.as_deref()?, step.seconds - worked_s, (worked_s / step.seconds.max(0.1)).min(1.0)))
    }

    pub(super) fn offer(&self) -> Option<Offer> {
        let ((step, _), tracker) = (self.confirmed_cue()?, self.assistant.tracker());
        let own_s = self.stated_time().map(|(_, left_s, _)| f64::from(left_s)).filter(|left_s| *left_s > 0.0);
        if step.wait.is_none() && own_s.is_none() {
            return Some(Offer::Done);
        }
        let next_s = own_s.into_iter().chain(tracker.next_alarm_s()).reduce(f64::min);
        // Food that really cooks would not keep up with the clock.
        let is_all_confirmed = || tracker.next().all(|(step, _)| step.confirmed.is_some() || step.wait.is_none());
        let skip = next_s.filter(|next_s| *next_s > self.confirming.skips_over_s && is_all_confirmed());
        skip.map(Offer::Skip).or(own_s.map(|_| Offer::NotYet))
    }

    pub(super) fn press_button(&mut self, signals: &mut Vec<Signal>) -> bool {
        let (Some((step, _)), Some(offer)) = (self.confirmed_cue(), self.offer()) else { return false };
        let step = step.id.clone();
        match offer {
            _ if self.tick < self.confirming.deaf_until => return false,
            Offer::NotYet => return false,
            Offer::Done => {
                self.assistant.confirm(&step);
                signals.push(Signal::Event { kind: "action", data: json!({ "action": "confirm", "step": step }) });
            }
            Offer::Skip(by_s) => {
                let by = (by_s * TICK_HZ as f64).ceil() as u64;
                self.confirming.skipped_ticks += by;
                self.work(by);
                signals.push(Signal::Event {
                    kind: "time_skipped",
                    data: json!({ "step": step, "skipped_s": seconds(by) }),
                });
            }
        }
        self.confirming.deaf_until = self.tick + DEAF;
        true
    }

    /// A new cue takes a moment to read: a press at once was meant for the one before.
    pub(super) fn note_new_cue(&mut self) {
        self.confirming.deaf_until = self.tick + DEAF;
    }

    /// Counts ticks towards the cued step's stated time.
    pub(super) fn work(&mut self, ticks: u64) {
        if let Some((step, _)) = self.confirmed_cue().filter(|_| self.stated_time().is_some()) {
            let step = step.id.clone();
            *self.confirming.worked_ticks.entry(step).or_default() += ticks;
        }
    }

    /// Under the heads-up display, or in its place while that is off: it is a control, and not guidance.
    pub(super) fn button_panel(&self) -> Option<Panel> {
        let offer = self.offer()?;
        let em = span(NOTE_DEG, self.display.follower.distance());
        let (tone, label) = match (offer, self.stated_time()) {
            (Offer::Skip(by_s), _) => (Tone::Normal, format!("Skip {}", clock(by_s as f32))),
            (Offer::NotYet, Some((_, left_s, _))) => (Tone::Quiet, format!("Done in {}", clock(left_s))),
            _ => (Tone::Normal, "Done".into()),
        };
        let (size, hovered) = ((BUTTON_EMS + 0.6) * em, self.display.selector.hovered() == Some(BUTTON));
        let kind = WidgetKind::Button { id: BUTTON, label, em, selected: offer == Offer::Done, hovered };
        let widgets = vec![Widget { rect: Rect::from_center_size(size / 2.0, BUTTON_EMS * em), tone, kind }];
        let pose = match self.heads_up() {
            Some(above) => above.pose * Pose::upright(Vec3::NEG_Y * ((above.size.y + size.y) / 2.0 + 0.3 * em), 0.0),
            None => self.display.follower.place(size.y)?,
        };
        Some(Panel { id: "confirm".into(), pose, size, overlay: true, widgets })
    }

    /// The parts that a confirmed step names: its ingredients, and then one of each tool.
    pub(super) fn named_parts(&self, step: &Confirmed) -> Vec<Part> {
        let (layout, items) = (&self.kitchen.layout, self.kitchen.items());
        let utensils = || items.iter().filter_map(|item| Some((Part::Item(item.id), &item.utensil()?.spec)));
        let ingredients = step.items.iter().filter_map(|item| {
            let label = stock::without_amount(item);
            let labelled = utensils().find(|(_, spec)| spec.label.as_deref() == Some(&label));
            let held = labelled.or_else(|| utensils().find(|(_, spec)| stock::is_ingredient(item, &spec.name)));
            let supply =
                || layout.foods.iter().position(|food| stock::is_ingredient(item, &food.name)).map(Part::Supply);
            held.map(|(part, _)| part).or_else(supply)
        });
        let tools = step.tools.iter().filter_map(|tool| {
            let utensil = utensils().find(|(_, spec)| spec.label.is_none() && stock::is_tool(tool, &spec.name));
            let fixture = || layout.fixtures.iter().position(|fixture| stock::is_tool(tool, fixture.kind.name()));
            utensil.map(|(part, _)| part).or_else(|| fixture().map(Part::Fixture))
        });
        ingredients.chain(tools).collect()
    }

    /// On the front or back of each container, whichever the cook can see.
    pub(super) fn labels(&self) -> impl Iterator<Item = Panel> {
        self.kitchen.items().iter().filter_map(|item| {
            let words = capitalised(&shortened(item.utensil()?.spec.label.as_deref()?, LONGEST_LABEL));
            let size = Vec2::new(2.0 * item.radius, 0.7 * item.height);
            let fits = |em: &f32| {
                let across = (0.94 * size.x / (em * LETTER_WIDTH)) as usize;
                let (mut lines, mut used) = (1, 0);
                for length in words.split(' ').map(|word| word.chars().count()) {
                    (lines, used) =
                        if used + length > across { (lines + 1, length + 1) } else { (lines, used + length + 1) };
                }
                words.split(' ').all(|word| word.chars().count() <= across) && lines as f32 * 1.25 * em <= size.y
            };
            let em = LABEL_EMS.into_iter().find(fits).unwrap_or(LABEL_EMS[2]);
            let widgets =
                vec![text(Rect::from_corners(Vec2::ZERO, size), Tone::Normal, words, em, Align::Center, false)];
            let is_behind = item.pose.inverse().point(self.display.follower.head.position).z < 0.0;
            let side = item.pose * Pose::upright(Vec3::ZERO, if is_behind { PI } else { 0.0 });
            let pose = side * Pose::upright(Vec3::new(0.0, 0.48 * item.height, 0.6 * item.radius), 0.0);
            Some(Panel { id: format!("label-{}", item.id), pose, size, overlay: false, widgets })
        })
    }
}
