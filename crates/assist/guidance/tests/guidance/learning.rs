//! The user model, and the modalities chosen with it.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::json;
use sightline_files::Source;
use sightline_guidance::{
    Activity, Estimate, Estimator, Event, Modalities, Policy, Presentation, Sequence, Timing, UserModel,
};

use crate::{
    planning::{Cook, adaptive, written},
    world::{activity, library},
};

const HUD: usize = 0;
const HIGHLIGHT: usize = 1;
const SPEECH: usize = 2;
const ALL: [&str; 3] = ["hud", "highlight", "speech"];

/// A model that has seen fetches, nominally of 12 s, take so long with those modalities.
fn after_fetches(fetches: &[(&[&str], f32)]) -> UserModel {
    let timing = |(modalities, seconds): &(&[&str], f32)| json!({ "step": "steak.fetch", "step_type": "fetch", "family": "fetch", "modalities": modalities, "nominal_s": 12, "seconds": seconds });
    serde_json::from_value(
        json!({ "format": "user-model/1", "timings": fetches.iter().map(timing).collect::<Vec<_>>(), "switches": [] }),
    )
    .unwrap()
}

fn estimate(model: &UserModel, id: &str) -> Estimate {
    let activity = activity("menu-fish");
    let all =
        [HUD, HIGHLIGHT, SPEECH].into_iter().fold(Modalities::default(), |set, modality| set.with(modality, true));
    Estimator::new(&activity, model.clone()).estimate(activity.steps().iter().find(|step| step.id == id).unwrap(), all)
}

fn modalities_for(cook: &Cook, id: &str) -> Vec<String> {
    cook.decisions().find(|decision| decision.step == id).unwrap().modalities.clone()
}

#[test]
fn evidence_moves_the_estimate_narrows_it_and_carries_over_by_likeness() {
    let (stranger, known) = (UserModel::default(), after_fetches(&[(&ALL[..], 24.0); 12]));
    let factor = |id| estimate(&known, id).median_s / estimate(&stranger, id).median_s;
    assert_eq!(estimate(&stranger, "fish-fillet.fetch").median_s, 12.0);
    let (same, similar, other) =
        (factor("fish-fillet.fetch"), factor("boiled-potatoes.fetch"), factor("fish-fillet.salt"));
    assert!((1.9..2.0).contains(&same) && same > similar && similar > other && other > 1.2, "{same} {similar} {other}");
    assert!(estimate(&known, "fish-fillet.fetch").spread < estimate(&known, "fish-fillet.salt").spread);
    assert!(estimate(&known, "fish-fillet.salt").spread < estimate(&stranger, "fish-fillet.salt").spread);
}

#[test]
fn one_daydream_hardly_moves_the_estimate_but_an_uneven_cook_gets_more_margin() {
    let steady = [(&ALL[..], 12.0); 8];
    let dreamy = after_fetches(&[&steady[..], &[(&ALL[..], 300.0)]].concat());
    assert!(estimate(&dreamy, "fish-fillet.fetch").median_s < 13.0);
    let uneven = after_fetches(&[(&ALL[..], 6.0), (&ALL[..], 24.0)].repeat(4));
    let margin = |model| estimate(model, "fish-fillet.fetch").slow_s() / estimate(model, "fish-fillet.fetch").median_s;
    assert!(margin(&uneven) > 1.25 * margin(&after_fetches(&steady)));
}

#[test]
fn a_slow_day_is_picked_up_within_a_few_steps_and_mostly_forgotten_the_next_day() {
    let activity = activity("menu-fish");
    let mut cook = Cook::new("menu-fish", written(), UserModel::default(), 1.0).finished();
    let timed = cook.events.drain(..).filter_map(|(_, event)| match event {
        Event::Timed(timing) => Some(timing),
        _ => None,
    });
    let meal: Vec<Timing> = timed.collect();
    let perform = |model: &UserModel, steps: &[Timing], factor: f32| {
        let mut estimator = Estimator::new(&activity, model.clone());
        for mut timing in steps.iter().cloned() {
            timing.seconds = timing.nominal_s * factor;
            estimator.learn(timing);
        }
        estimator
    };
    let last = meal.last().unwrap();
    let pace = |estimator: &Estimator| estimator.predict(last).median_s / last.nominal_s;
    let usual = (0..4).fold(UserModel::default(), |model, _| perform(&model, &meal, 1.0).model().clone());
    let soon = pace(&perform(&usual, &meal[..4], 1.5));
    let evening = perform(&usual, &meal, 1.5);
    let next_day = pace(&Estimator::new(&activity, evening.model().clone()));
    assert!(soon > 1.3 && pace(&evening) > 1.45 && (1.01..1.12).contains(&next_day), "{soon} {next_day}");
}

#[test]
fn an_activity_says_what_share_of_the_pace_holds_for_one_day_only() {
    let load = |share: f32| {
        let text = include_str!("fixtures/activity-1.toml");
        let text = text.replace("[user_model]", &format!("[user_model]\ntoday_share = {share}"));
        Activity::load(&[Source::new("door.toml", &text)], &library(), None)
    };
    let factor = |share: f32| {
        let activity = load(share).unwrap();
        let [known, stranger] = [after_fetches(&[(&["text", "arrow"][..], 24.0); 12]), UserModel::default()]
            .map(|model| Estimator::new(&activity, model).estimate(&activity.steps()[0], Modalities::default()));
        known.median_s / stranger.median_s
    };
    let factors = [0.0, 0.9, 1.0].map(factor);
    assert!(factors[0] > 1.5 && factors.is_sorted_by(|a, b| a > b) && factors[2] == 1.0, "{factors:?}");
    assert!(load(1.5).unwrap_err().to_string().contains("`today_share` of at most 1"));
}

#[test]
fn the_combination_with_which_someone_was_fastest_is_used_again() {
    let tried: [(&[&str], f32); 4] =
        [(&ALL, 16.0), (&["highlight", "speech"], 7.0), (&["hud"], 18.0), (&["hud", "highlight"], 15.0)];
    let cook = Cook::new(
        "fish-fillet",
        Policy::new(Sequence::Written, Presentation::Learned),
        after_fetches(&tried.repeat(3)),
        1.0,
    );
    assert_eq!(modalities_for(&cook, "fish-fillet.fetch"), ["highlight", "speech"]);
}

#[test]
fn a_switch_is_followed_on_similar_steps_and_in_a_later_meal_until_it_is_reversed() {
    let policy = Policy::new(Sequence::Written, Presentation::Learned);
    let mut cook = Cook::new("steak", policy, UserModel::default(), 1.0).until(|cook| cook.cued() == "steak.salt");
    cook.assistant.switch(HIGHLIGHT);
    let cook = cook.finished();
    assert_eq!(modalities_for(&cook, "steak.pepper"), ["hud", "speech"]);
    assert_eq!(modalities_for(&cook, "steak.oil"), ["hud", "speech"]);
    assert!(!cook.events.iter().any(|(_, event)| matches!(event, Event::Timed(timing) if timing.step == "steak.salt")));

    let stored = serde_json::from_str(&serde_json::to_string(cook.assistant.model()).unwrap()).unwrap();
    let mut later = Cook::new("fish-fillet", policy, stored, 1.0).until(|cook| cook.cued() == "fish-fillet.salt");
    assert_eq!(modalities_for(&later, "fish-fillet.salt"), ["hud", "speech"]);
    later.assistant.switch(HIGHLIGHT);
    assert_eq!(modalities_for(&later.finished(), "fish-fillet.pepper"), ALL);
}

#[test]
fn manual_guidance_starts_with_everything_and_stays_as_it_is_left() {
    let mut cook = Cook::new("steak", written(), after_fetches(&[(&["speech"][..], 2.0); 9]), 1.0);
    assert_eq!(modalities_for(&cook, "steak.fetch"), ALL);
    cook.assistant.switch(SPEECH);
    assert!(cook.finished().decisions().skip(1).all(|decision| decision.modalities == ["hud", "highlight"]));
}

#[test]
fn rotation_tries_every_combination_but_never_tells_an_amount_without_words() {
    let cook = Cook::new(
        "menu-personalisation",
        Policy::new(Sequence::Written, Presentation::Rotating),
        UserModel::default(),
        1.0,
    )
    .finished();
    assert_eq!(cook.decisions().map(|decision| &decision.modalities).collect::<BTreeSet<_>>().len(), 7);
    let amounts =
        cook.decisions().filter(|decision| ["Shake", "Pour"].iter().any(|verb| decision.text.starts_with(verb)));
    assert!(amounts.map(|decision| &decision.modalities).all(|modalities| *modalities != ["highlight"]));
}

#[test]
fn a_modality_that_cannot_be_had_is_never_chosen_or_switched_on() {
    let mut policy = adaptive();
    policy.unavailable = Modalities::default().with(SPEECH, true);
    let mut cook = Cook::new("steak", policy, after_fetches(&[(&["speech"][..], 2.0); 9]), 1.0);
    cook.assistant.switch(SPEECH);
    assert!(cook.finished().decisions().all(|decision| !decision.modalities.contains(&"speech".into())));
}

#[test]
fn a_stored_model_of_version_1_opens_whole_and_a_newer_one_is_refused() {
    let stored = include_str!("fixtures/user-model-1.json");
    let model: UserModel = serde_json::from_str(stored).unwrap();
    assert_eq!(json!(model), serde_json::from_str::<serde_json::Value>(stored).unwrap());
    assert!(estimate(&model, "fish-fillet.fetch").median_s > 12.0);
    let error = serde_json::from_str::<UserModel>(&stored.replace("user-model/1", "user-model/2")).unwrap_err();
    assert!(error.to_string().contains("user-model/2"));
}

/// Thirty steps of three types, with six modalities.
fn with_six_modalities() -> Arc<Activity> {
    let (head, _) = include_str!("fixtures/activity-1.toml").split_once("[[tasks]]").unwrap();
    let more = ["sound", "buzz", "ghost", "map"].map(|name| format!(", {{ name = \"{name}\", without = 1.05 }}"));
    let head = head.replace(r#"{ name = "arrow" }"#, &format!(r#"{{ name = "arrow" }}{}"#, more.concat()));
    let steps = r#"steps = [
        { id = "lay", type = "lay", item = "door", to = "mat" },
        { id = "prime", type = "coat", item = "door", with = "oil", follows = ["lay"] },
        { id = "hang", type = "hang", item = "door", to = "board", follows = ["prime"] },
    ]"#;
    let things = "[things]\nmat = { use = \"shared\" }\nboard = { use = \"shared\" }\noil = { use = \"shared\" }";
    let head = head.replace("[things]", things).replace("\"gloss\"", "\"oil\"").replace(" urgent = true,", "");
    let tasks = (0..10).map(|door| format!("[[tasks]]\nname = \"door-{door}\"\ntitle = \"Door\"\n{steps}\n"));
    let source = Source::new("doors.toml", &(head + &String::from_iter(tasks)));
    Arc::new(Activity::load(&[source], &library(), None).unwrap_or_else(|problems| panic!("{problems}")))
}

#[test]
fn thirty_steps_tell_which_of_six_modalities_help_and_which_hinder() {
    let activity = with_six_modalities();
    let policy = |presentation| Policy::new(Sequence::Written, presentation);
    let is_on = |cook: &Cook, modality| cook.assistant.cue().unwrap().modalities.has(modality);
    let (helps, hinders) = (1, 5);
    let mut cook = Cook::of(&activity, policy(Presentation::Rotating), UserModel::default(), 1.0);
    while !cook.assistant.tracker().is_finished() {
        cook.pace = if is_on(&cook, helps) { 1.0 } else { 1.4 } * if is_on(&cook, hinders) { 1.4 } else { 1.0 };
        cook.tick();
    }
    let cues = Vec::from_iter(cook.decisions().filter(|it| it.is_new).map(|it| &it.modalities));
    assert_eq!(cues.len(), 30);
    let without_words = || activity.modalities().skip(1);
    for (a, b) in without_words().flat_map(|a| without_words().filter(move |b| a < *b).map(move |b| (a, b))) {
        for on in [[true, true], [true, false], [false, true], [false, false]] {
            let count = cues.iter().filter(|cue| [a, b].map(|name| cue.iter().any(|it| it == name)) == on).count();
            assert!((6..=9).contains(&count), "{a} and {b} were {on:?} in {count} cues");
        }
    }
    let later = Cook::of(&activity, policy(Presentation::Learned), cook.assistant.model().clone(), 1.0);
    assert!(is_on(&later, helps) && !is_on(&later, hinders));
}

#[test]
fn rotation_spends_no_combination_on_a_wait() {
    let policy = Policy::new(Sequence::Written, Presentation::Rotating);
    let cook = Cook::new("menu-personalisation", policy, UserModel::default(), 1.0).finished();
    let waits = Vec::from_iter(cook.decisions().filter(|decision| decision.text.starts_with("Let ")));
    assert!(waits.len() >= 4 && waits.iter().all(|decision| decision.modalities == ALL));
}

#[test]
fn one_switch_does_not_take_the_highlights_from_steps_of_another_family() {
    let policy = Policy::new(Sequence::Written, Presentation::Learned);
    let mut cook = Cook::new("steak", policy, UserModel::default(), 1.0).until(|cook| cook.cued() == "steak.salt");
    cook.assistant.switch(HIGHLIGHT);
    let cook = cook.finished();
    let is_highlighted = |id| modalities_for(&cook, id).contains(&"highlight".into());
    assert!(!is_highlighted("steak.pepper") && is_highlighted("steak.hob") && is_highlighted("steak.flip"));
}

#[test]
fn being_lost_without_words_is_not_blamed_on_either_way_of_giving_them() {
    let activity = activity("menu-fish");
    let model = after_fetches(&[(&ALL[..], 12.0), (&["highlight"][..], 24.0)].repeat(8));
    let estimator = Estimator::new(&activity, model);
    let step = activity.steps().iter().find(|step| step.id == "fish-fillet.flip").unwrap();
    let seconds =
        |on: &[usize]| estimator.estimate(step, on.iter().fold(Modalities::default(), |set, &it| set.with(it, true)));
    let [all, said, wordless] =
        [&[HUD, HIGHLIGHT, SPEECH][..], &[HIGHLIGHT, SPEECH], &[HIGHLIGHT]].map(|on| seconds(on).median_s);
    assert!(said < 1.15 * all && wordless > 1.48 * all, "{all} {said} {wordless}");
}
