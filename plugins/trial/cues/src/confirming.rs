//! Confirmed steps: the button that ends one, and the clock that keeps a stated time.

use std::collections::BTreeMap;

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::{Rect, Vec2, Vec3};
use serde_json::json;
use sightline_guidance::{Confirmed, Event, Step};
use sightline_language::Blank;
use sightline_tick::{Panel, Pose, TICK_HZ, Tone, Widget, WidgetKind, seconds, ticks};
use sightline_trial::{Clock, Signals, Staged};
use sightline_trial_guidance::{Assistance, Guidance, Guided, Observed, Skipped};

use crate::{
    Cues,
    words::{NOTE_DEG, clock, span},
};

/// The [switch](sightline_tick::Button::Switch) that does what the button does.
pub const DONE: u8 = 3;
/// The button's id.
pub const BUTTON: u32 = DONE as u32;
pub const BUTTON_PANEL: &str = "confirm";

/// A double click must not confirm the next step too.
const DEAF: u64 = ticks(0.6);
const BUTTON_EMS: Vec2 = Vec2::new(9.0, 2.4);

/// The state of the button that ends a confirmed step.
#[derive(Component, Debug, Default)]
pub struct Confirming {
    /// By step with a stated time: for how long it has been cued.
    worked_ticks: BTreeMap<String, u64>,
    /// How many of the cued step's signs are left, if the task watches for any. Its stated time begins with the last.
    pub signs_left: Option<usize>,
    deaf_until: u64,
    /// The button, as it was last shown.
    pub(crate) shown: Option<Panel>,
}

/// What the button does now.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Offer {
    Done,
    /// Begins the stated time of a step whose signs have gone unnoticed.
    Start,
    /// Puts the clock on by so many seconds.
    Skip(f64),
    /// Nothing, until a stated time has passed.
    NotYet,
}

/// What a press of the button needs.
#[derive(SystemParam)]
pub struct DoneButton<'w, 's> {
    confirming: Single<'w, 's, &'static mut Confirming>,
    guidance: Guidance<'w, 's>,
    assistance: Res<'w, Assistance>,
    clock: Res<'w, Clock>,
    skipped: ResMut<'w, Skipped>,
    pub observed: MessageWriter<'w, Observed>,
    pub signals: ResMut<'w, Signals>,
}

impl DoneButton<'_, '_> {
    /// Says whether it did anything.
    pub fn press(&mut self) -> bool {
        let offer = self.confirming.offer(&self.guidance, &self.assistance);
        let (Some((step, _)), Some(offer)) = (confirmed_cue(&self.guidance), offer) else { return false };
        match offer {
            _ if self.clock.ticks() < self.confirming.deaf_until => return false,
            Offer::NotYet => return false,
            Offer::Done => {
                self.observed.write(Observed::Confirmed(step.id.clone()));
                self.signals.event("action", json!({ "action": "confirm", "step": step.id }));
            }
            Offer::Start => {
                self.confirming.worked_ticks.insert(step.id.clone(), 0);
                self.signals.event("action", json!({ "action": "start", "step": step.id }));
            }
            Offer::Skip(by_s) => {
                let by = (by_s * TICK_HZ as f64).ceil() as u64;
                self.skipped.0 += by;
                self.confirming.work(&self.guidance, by);
                self.signals.event("time_skipped", json!({ "step": step.id, "skipped_s": seconds(by) }));
            }
        }
        self.confirming.deaf_until = self.clock.ticks() + DEAF;
        true
    }
}

pub fn keep_stated_time(
    mut guided: MessageReader<Guided>,
    guidance: Guidance,
    clock: Res<Clock>,
    mut confirming: Single<&mut Confirming>,
) {
    // A new cue takes a moment to read: a press at once was meant for the one before.
    for _ in guided.read().filter(|event| matches!(&event.0, Event::Decided(decision) if decision.is_new)) {
        confirming.deaf_until = clock.ticks() + DEAF;
    }
    confirming.work(&guidance, 1);
}

pub fn remember_button(stage: Res<Staged>, mut confirming: Single<&mut Confirming>) {
    confirming.shown = stage.panels.iter().find(|panel| panel.id == BUTTON_PANEL).cloned();
}

fn confirmed_cue<'a>(guidance: &'a Guidance) -> Option<(&'a Step, &'a Confirmed)> {
    let step = guidance.cued()?.0;
    Some((step, step.confirmed.as_ref()?))
}

/// The waits that confirming the cued step sets going. They may never be cued, so they are told with it.
pub fn set_going<'a>(
    guidance: &'a Guidance,
    Assistance { activity, .. }: &'a Assistance,
) -> impl Iterator<Item = &'a Step> {
    let cued = confirmed_cue(guidance).map(|(step, _)| step).filter(|step| step.wait.is_none());
    let waits = activity.steps().iter().filter(|step| step.wait.is_some() && step.confirmed.is_some());
    waits.filter(move |wait| cued.is_some_and(|cued| activity.needs(wait).map(|it| &it.id).eq([&cued.id]))).take(2)
}

impl Confirming {
    /// Of a cued step that is done by hand for a stated time: its label, the seconds left and the part that is over.
    pub(crate) fn stated_time<'a>(&self, guidance: &'a Guidance) -> Option<(&'a str, f32, f32)> {
        let (step, confirmed) = confirmed_cue(guidance).filter(|(step, _)| step.wait.is_none())?;
        let worked_s = seconds(self.worked_ticks.get(&step.id).copied().unwrap_or(0)) as f32;
        Some((confirmed.timer.as_deref()?, step.seconds - worked_s, (worked_s / step.seconds.max(0.1)).min(1.0)))
    }

    fn offer(&self, guidance: &Guidance, assistance: &Assistance) -> Option<Offer> {
        let ((step, _), tracker) = (confirmed_cue(guidance)?, guidance.tracker());
        let own_s = self.stated_time(guidance).map(|(_, left_s, _)| f64::from(left_s)).filter(|left_s| *left_s > 0.0);
        if step.wait.is_none() && own_s.is_none() {
            // With all its signs seen, it is about to end by itself.
            return (self.signs_left != Some(0)).then_some(Offer::Done);
        } else if step.wait.is_none() && !self.has_begun(step) {
            return Some(Offer::Start);
        }
        let next_s = own_s.into_iter().chain(tracker.next_alarm_s()).reduce(f64::min);
        // Food that really cooks would not keep up with the clock.
        let is_all_confirmed = || tracker.next().all(|(step, _)| step.confirmed.is_some() || step.wait.is_none());
        let skip = next_s.filter(|next_s| *next_s > assistance.skips_over_s && is_all_confirmed());
        skip.map(Offer::Skip).or(own_s.map(|_| Offer::NotYet))
    }

    /// Whether the cued step has been read, and has had any stated time.
    pub fn may_end(&self, guidance: &Guidance, tick: u64) -> bool {
        tick >= self.deaf_until && self.stated_time(guidance).is_none_or(|(_, left_s, _)| left_s <= 0.0)
    }

    fn has_begun(&self, step: &Step) -> bool {
        self.signs_left.is_none_or(|left| left <= 1) || self.worked_ticks.contains_key(&step.id)
    }

    /// Counts ticks towards the cued step's stated time.
    fn work(&mut self, guidance: &Guidance, ticks: u64) {
        if let Some((step, _)) =
            confirmed_cue(guidance).filter(|(step, _)| self.stated_time(guidance).is_some() && self.has_begun(step))
        {
            *self.worked_ticks.entry(step.id.clone()).or_default() += ticks;
        }
    }
}

impl Cues<'_, '_> {
    /// Whether the cued step is one of a lesson, which the task can see done.
    pub fn is_teaching(&self) -> bool {
        self.confirming().signs_left.is_some() && confirmed_cue(&self.guidance).is_some_and(|(_, it)| it.teaches)
    }

    pub(crate) fn offer(&self) -> Option<Offer> {
        self.confirming().offer(&self.guidance, &self.assistance)
    }

    /// Under the heads-up display, or in its place while that is off: it is a control, and not guidance.
    pub(crate) fn button_panel(&self, heads_up: Option<&Panel>, hovered: Option<u32>) -> Option<Panel> {
        let offer = self.offer().filter(|_| !self.is_teaching())?;
        let em = span(NOTE_DEG, self.display.follower.distance());
        let language = self.language();
        let timed = |text, left_s| language.fill(text, &[("time", Blank::Text(&clock(left_s, language)))]);
        let (tone, label) = match (offer, self.confirming().stated_time(&self.guidance)) {
            (Offer::Skip(by_s), _) => (Tone::Normal, timed("Skip {time}", by_s as f32)),
            (Offer::Start, _) => (Tone::Normal, language.words("Start the timer").into()),
            (Offer::NotYet, Some((_, left_s, _))) => (Tone::Quiet, timed("Done in {time}", left_s)),
            _ => (Tone::Normal, language.words("Done").into()),
        };
        let (size, hovered) = ((BUTTON_EMS + 0.6) * em, hovered == Some(BUTTON));
        let kind = WidgetKind::Button { id: BUTTON, label, em, selected: offer == Offer::Done, hovered };
        let widgets = vec![Widget { rect: Rect::from_center_size(size / 2.0, BUTTON_EMS * em), tone, kind }];
        let pose = match heads_up {
            Some(above) => above.pose * Pose::upright(Vec3::NEG_Y * ((above.size.y + size.y) / 2.0 + 0.3 * em), 0.0),
            None => self.display.follower.place(size.y, self.device().is_headset())?,
        };
        Some(Panel { id: BUTTON_PANEL.into(), pose, size, overlay: true, widgets })
    }
}
