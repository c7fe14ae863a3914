//! Each kind of adaptation, switched off by itself.

use sightline_guidance::{Policy, Presentation, Sequence, UserModel};

use crate::planning::{Cook, adaptive, written};

fn by_hand(ids: impl Iterator<Item = String>) -> Vec<String> {
    let activity = crate::world::activity("menu-fish");
    let is_unhurried = |id: &String| {
        let step = activity.steps().iter().find(|step| step.id == *id).unwrap();
        step.wait.is_none() && !step.text.ends_with("now.")
    };
    ids.filter(is_unhurried).collect()
}

#[test]
fn without_progress_the_first_plans_order_is_kept_at_any_pace() {
    let keeps_order = |sequence, pace| {
        let cook =
            Cook::new("menu-fish", Policy::new(sequence, Presentation::Learned), UserModel::default(), pace).finished();
        let planned = by_hand(cook.decisions().next().unwrap().plan.iter().map(|slot| slot.step.clone()));
        planned == by_hand(cook.decisions().filter(|it| it.is_new).map(|it| it.step.clone()))
    };
    assert!([0.4, 1.0, 1.6].into_iter().all(|pace| keeps_order(Sequence::Fixed, pace)));
    assert!(!keeps_order(Sequence::Planned, 0.4));
}

#[test]
fn without_capability_a_slow_cook_is_planned_for_as_a_stranger_and_still_timed() {
    let slow =
        Cook::new("menu-personalisation", written(), UserModel::default(), 2.0).finished().assistant.model().clone();
    let cook = |personal_times, model: &UserModel| {
        let mut policy = Policy::new(Sequence::Planned, Presentation::Manual);
        policy.personal_times = personal_times;
        Cook::new("menu-fish", policy, model.clone(), 2.0)
    };
    let (known, stranger) = (cook(false, &slow).finished(), cook(false, &UserModel::default()).finished());
    assert!(known.decisions().eq(stranger.decisions()) && *known.assistant.model() != slow);
    let end_s = |cook: &Cook| cook.decisions().next().unwrap().plan.last().unwrap().end_s;
    assert!(end_s(&cook(true, &slow)) > 1.4 * end_s(&known));
    assert!(adaptive().personal_times);
}
