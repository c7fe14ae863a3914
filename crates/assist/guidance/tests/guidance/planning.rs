//! Which step is cued, and when.

use std::{collections::BTreeMap, sync::Arc};

use sightline_files::Shelf;
use sightline_guidance::{
    Action, Activity, Assistant, Change, Decision, Event, Policy, Presentation, Sequence, Spot, Step, UserModel, Value,
    World,
};

use crate::world::{activity, count, doing, item, library, tracker};

const TICK_S: f32 = 0.25;

/// Someone who takes `pace` times the nominal time over each step, in a world where waits run by themselves.
pub struct Cook {
    pub assistant: Assistant,
    pub pace: f32,
    pub now_s: f32,
    pub events: Vec<(f32, Event)>,
    cued_at_s: f32,
    /// By id: each wait's progress, and its action while it runs.
    waits: BTreeMap<String, (f32, Option<(Step, u32)>)>,
}

impl Cook {
    pub fn new(menu: &str, policy: Policy, model: UserModel, pace: f32) -> Self {
        Self::of(&activity(menu), policy, model, pace)
    }

    pub fn of(activity: &Arc<Activity>, policy: Policy, model: UserModel, pace: f32) -> Self {
        let assistant = Assistant::new(tracker(activity), model, policy);
        let mut cook = Self { assistant, pace, now_s: 0.0, events: Vec::new(), cued_at_s: 0.0, waits: BTreeMap::new() };
        cook.advance();
        cook
    }

    fn advance(&mut self) {
        for event in self.assistant.advance(self.now_s.into()) {
            if matches!(&event, Event::Decided(decision) if decision.is_new) {
                self.cued_at_s = self.now_s;
            }
            self.events.push((self.now_s, event));
        }
    }

    pub fn tick(&mut self) {
        self.now_s += TICK_S;
        for (step, targets) in self.assistant.tracker().next().filter(|(step, _)| step.wait.is_some()) {
            self.waits.entry(step.id.clone()).or_default().1 = Some((step.clone(), item(&targets, 0)));
        }
        for (progress, running) in self.waits.values_mut() {
            if let Some((step, thing)) = running {
                *progress += TICK_S / step.seconds;
                let sets = Some((step.property.as_str(), Value::Amount(*progress)));
                self.assistant.observe(&Action { name: &step.action, thing: *thing, kind: &step.item, sets });
            }
        }
        let cue = self.assistant.cue().unwrap();
        let (step, targets) = (cue.step.clone(), cue.targets);
        if step.wait.is_none() && self.now_s - self.cued_at_s >= step.seconds * self.pace {
            if cue.urgent {
                let task = step.id.split('.').next().unwrap();
                self.waits.iter_mut().filter(|(id, _)| id.starts_with(task)).for_each(|(_, wait)| wait.1 = None);
            }
            self.assistant
                .observe(&doing(&step, &targets, 100 + (self.now_s / TICK_S) as u32).expect("nothing spoils"));
        }
        self.advance();
    }

    pub fn until(mut self, stop: impl Fn(&Self) -> bool) -> Self {
        while !stop(&self) {
            self.tick();
            assert!(self.now_s < 3000.0);
        }
        self
    }

    pub fn finished(self) -> Self {
        self.until(|cook| cook.assistant.tracker().is_finished())
    }

    pub fn cued(&self) -> &str {
        &self.assistant.cue().unwrap().step.id
    }

    pub fn decisions(&self) -> impl Iterator<Item = &Decision> {
        self.events
            .iter()
            .filter_map(|(_, event)| if let Event::Decided(decision) = event { Some(decision) } else { None })
    }

    fn quality(&self) -> f32 {
        let served = self.events.iter().map(|(_, event)| event);
        served
            .map(|event| if let Event::Changed(Change::TaskDone { quality, .. }) = event { *quality } else { 0.0 })
            .sum()
    }
}

pub fn adaptive() -> Policy {
    Policy::new(Sequence::Planned, Presentation::Learned)
}

pub fn written() -> Policy {
    Policy::new(Sequence::Written, Presentation::Manual)
}

fn meal(menu: &str, policy: Policy, pace: f32) -> Cook {
    Cook::new(menu, policy, UserModel::default(), pace).finished()
}

#[test]
fn written_order_is_the_order_in_the_files() {
    let cook = meal("menu-fish", written(), 1.0);
    let cued: Vec<&str> =
        cook.decisions().filter(|decision| decision.is_new).map(|decision| decision.step.as_str()).collect();
    let activity = activity("menu-fish");
    assert_eq!(cued, activity.steps().iter().map(|step| step.id.as_str()).collect::<Vec<_>>());
}

#[test]
fn every_menu_takes_six_to_eight_minutes_as_written_and_the_experimental_two_match() {
    for menu in ["menu-training", "menu-personalisation", "menu-fish", "menu-chicken"] {
        let seconds = Cook::new(menu, written(), UserModel::default(), 1.0)
            .decisions()
            .next()
            .unwrap()
            .plan
            .iter()
            .map(|slot| slot.end_s)
            .fold(0.0, f64::max);
        assert!((360.0..=480.0).contains(&seconds), "{menu} takes {seconds} s");
    }
    let shape = |menu| {
        let activity = activity(menu);
        let grace = |step: &Step| step.wait.as_ref().map(|wait| wait.grace_s);
        activity
            .steps()
            .iter()
            .map(|step| (step.action.clone(), step.amount, step.seconds, grace(step), activity.needs(step).count()))
            .collect::<Vec<_>>()
    };
    assert_eq!(shape("menu-fish"), shape("menu-chicken"));
}

#[test]
fn planning_hides_most_of_the_waiting_behind_work() {
    let work_s: f32 =
        activity("menu-fish").steps().iter().filter(|step| step.wait.is_none()).map(|step| step.seconds).sum();
    let (planned_s, written_s) = (meal("menu-fish", adaptive(), 1.0).now_s, meal("menu-fish", written(), 1.0).now_s);
    assert!(
        planned_s - work_s < 0.25 * (written_s - work_s),
        "{planned_s} s against {written_s} s, for {work_s} s of work"
    );
}

#[test]
fn a_slow_cook_is_left_enough_margin_that_nothing_spoils() {
    for pace in [1.5, 2.0, 3.0] {
        let model = meal("menu-personalisation", written(), pace).assistant.model().clone();
        let cook = Cook::new("menu-fish", adaptive(), model, pace).finished();
        assert!(!cook.events.iter().any(|(_, event)| matches!(event, Event::Changed(Change::Mistake(_)))));
        assert!(!cook.decisions().any(|decision| decision.reason.contains("cannot wait")), "at pace {pace}");
    }
}

#[test]
fn a_step_is_seen_through_although_every_event_brings_a_new_plan() {
    let cook = meal("menu-fish", adaptive(), 1.0);
    assert!(cook.decisions().any(|decision| !decision.is_new && decision.reason.contains("under way")));
    let mut cued: Vec<&str> =
        cook.decisions().filter(|decision| decision.is_new).map(|decision| decision.step.as_str()).collect();
    let activity = activity("menu-fish");
    cued.retain(|id| activity.steps().iter().any(|step| step.id == *id && step.wait.is_none()));
    let count = cued.len();
    cued.sort_unstable();
    cued.dedup();
    assert_eq!(cued.len(), count);
}

#[test]
fn an_urgent_cue_breaks_into_a_step_that_drags_and_the_step_then_comes_back() {
    let is_frying = |cook: &Cook| cook.assistant.timers().any(|timer| timer.label.contains("side"));
    let mut cook = Cook::new("menu-fish", adaptive(), UserModel::default(), 1.0).until(|cook| {
        is_frying(cook) && cook.assistant.cue().is_some_and(|cue| cue.step.wait.is_none() && !cue.urgent)
    });
    let dragging = cook.cued().to_owned();
    cook.pace = 1000.0;
    let mut cook = cook.until(|cook| cook.cued() != dragging);
    assert!(cook.assistant.cue().unwrap().urgent);
    assert!(cook.decisions().last().unwrap().reason.contains("cannot wait"));
    cook.pace = 1.0;
    let cook = cook.until(|cook| cook.assistant.cue().is_some_and(|cue| !cue.urgent && cue.step.wait.is_none()));
    assert_eq!(cook.cued(), dragging);
    assert!(cook.finished().quality() > 2.0);
}

#[test]
fn no_plan_gives_one_tray_to_two_dishes_or_two_steps_to_one_cook() {
    let cook = Cook::new("roast-squash roast-courgette steak", adaptive(), UserModel::default(), 1.0);
    let plan = &cook.decisions().next().unwrap().plan;
    let slot = |id: &str| plan.iter().find(|slot| slot.step == id).unwrap();
    let hands_on = |from, to| slot(&format!("roast-{from}.plate")).end_s <= slot(&format!("roast-{to}.tray")).start_s;
    assert!(hands_on("squash", "courgette") || hands_on("courgette", "squash"), "{plan:?}");
    let by_hand: Vec<_> =
        plan.iter().filter(|slot| !slot.step.contains(".fry") && !slot.step.ends_with(".roast")).collect();
    assert!(by_hand.windows(2).all(|pair| pair[0].end_s <= pair[1].start_s));
    assert_eq!(cook.finished().assistant.tracker().left().count(), 0);
}

#[test]
fn weighting_quality_trades_time_for_better_food() {
    let totals = [0.0, 1.0].map(|weight| {
        let mut policy = adaptive();
        policy.quality_weight = weight;
        let meals = [0.8, 1.0, 1.2, 1.4].map(|pace| meal("fish-fillet steak boiled-carrots", policy, pace));
        (meals.iter().map(|cook| cook.now_s).sum::<f32>(), meals.iter().map(Cook::quality).sum::<f32>())
    });
    assert!(totals[0].0 < totals[1].0 && totals[0].1 < totals[1].1, "{totals:?}");
}

/// A kitchen with everything within reach, but for an oven so many metres off.
struct FarOven(f32);

impl World for FarOven {
    fn count(&self, kind: &str) -> Option<usize> {
        count(kind).map(|count| count.max(1))
    }

    fn objection(&self, _: &Step, _: &[&Step]) -> Option<(String, String)> {
        None
    }

    fn spot(&self, kind: &str) -> Option<Spot> {
        Some([if kind == "oven" { self.0 } else { 0.0 }, 0.0])
    }

    fn modalities(&self) -> &[&str] {
        &["hud", "highlight", "speech"]
    }
}

fn with_oven_at(metres: f32) -> Cook {
    let menu = library().open(Shelf::Activities, "menu-fish").unwrap();
    let activity = Activity::load(&[menu], &library(), Some(&FarOven(metres))).unwrap();
    Cook::of(&Arc::new(activity), adaptive(), UserModel::default(), 1.0)
}

#[test]
fn a_plan_allows_for_the_walk_from_another_dish_but_not_twice_for_one_within_a_dish() {
    let takes_s = |metres: f32, id: &str| {
        let cook = with_oven_at(metres);
        let slot = cook.decisions().next().unwrap().plan.iter().find(|slot| slot.step == id).unwrap();
        slot.end_s - slot.start_s
    };
    let longer_s = |id| takes_s(4.0, id) - takes_s(0.0, id);
    // The tray is left in the oven, and the cook does other things while it roasts.
    assert!((longer_s("roast-aubergine.out") - 5.0).abs() < 0.2);
    assert!(longer_s("roast-aubergine.fetch").abs() < 0.2);
}

#[test]
fn nobody_is_sent_to_a_far_oven_while_something_fries() {
    let mut cook = with_oven_at(12.0);
    while !cook.assistant.tracker().is_finished() {
        let is_frying = cook.assistant.timers().any(|timer| timer.label.contains("side"));
        let cue = cook.assistant.cue().unwrap();
        assert!(!is_frying || !cue.text.contains("oven"), "{}", cue.text);
        cook.tick();
    }
}

#[test]
fn a_step_that_runs_a_little_over_is_not_broken_off_for_a_rescue_that_will_be_in_time() {
    let is_frying = |cook: &Cook| cook.assistant.timers().any(|timer| timer.label.contains("side"));
    let mut cook = Cook::new("menu-fish", adaptive(), UserModel::default(), 1.0).until(|cook| {
        is_frying(cook) && cook.assistant.cue().is_some_and(|cue| cue.step.wait.is_none() && !cue.urgent)
    });
    let dragging = cook.cued().to_owned();
    cook.pace = 1000.0;
    let cook = cook.until(|cook| cook.cued() != dragging);
    let overdue_s = -cook.assistant.timers().find(|timer| timer.label.contains("side")).unwrap().left_s;
    assert!((1.5..4.0).contains(&overdue_s), "{overdue_s}");
}
