//! Other people's recipes in the kitchen: containers, the button, and the clock.

use std::{path::Path, sync::Arc};

use bevy_math::Vec3;
use serde_json::{Value, json};
use sightline_files::Source;
use sightline_tick::{Body, Button, Gaze, GazeSource, InputFrame, Panel, Plan, Pose, Ray, Sample, TICK_HZ, WidgetKind};

use crate::{
    bench::{Bench, library, try_plan},
    mouse::{Mouse, USE},
};

const SOUP: &str = "Mix @red lentils{200%g}, @carrots{2} and @salt in a #pot.\n\n\
    Stir for ~{2%minutes}.\n\nLeave to stand for ~{8%hours}.\n\nServe with @sweet potato{}.";

fn plan_in(folder: &Path, settings: Value) -> Arc<dyn Plan> {
    try_plan(Source::in_folder("study", "", folder), settings).unwrap_or_else(|problems| panic!("{problems}"))
}

fn soup(menu: &[&str], skips_over_s: f64) -> Arc<dyn Plan> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("soup.cook"), SOUP).unwrap();
    std::fs::write(folder.path().join("menu.toml"), "format = 'activity/1'\ninclude = ['soup.cook', 'steak']").unwrap();
    plan_in(folder.path(), json!({ "menu": menu, "guidance": "adaptive", "skip_waits_over_s": skips_over_s }))
}

fn words(panel: &Panel) -> String {
    let words = panel.widgets.iter().filter_map(|widget| match &widget.kind {
        WidgetKind::Text { text: words, .. } | WidgetKind::Button { label: words, .. } => Some(words.as_str()),
        _ => None,
    });
    words.collect::<Vec<_>>().join("|")
}

/// Someone who stands still, and chooses by gaze.
struct Cook(Bench, GazeSource);

impl Cook {
    fn panel(&self, id: &str) -> Option<Panel> {
        self.0.stage().panels.into_iter().find(|panel| panel.id == id)
    }

    fn step(&mut self, towards: Vec3, press: Option<Button>) {
        let head = Pose::upright(Vec3::new(-0.3, 1.6, -0.6), 0.0);
        let gaze = Some(Gaze { ray: Ray::through(head.position, towards), source: self.1 });
        let sample = Sample { time_us: self.0.time_us(), body: Body { head: Some(head), gaze, ..Body::default() } };
        let mut frame = InputFrame { samples: vec![sample], ..InputFrame::default() };
        press.into_iter().for_each(|button| frame.click(sample.time_us, button));
        self.0.step(&frame);
    }

    fn wait(&mut self, seconds: u64) -> &mut Self {
        (0..seconds * TICK_HZ).for_each(|_| self.step(Vec3::ZERO, None));
        self
    }

    /// Gives what the button said.
    fn press(&mut self) -> String {
        let button = self.panel("confirm").unwrap();
        self.step(button.pose.position, Some(Button::Select));
        words(&button)
    }
}

#[test]
fn only_ingredients_without_a_model_get_a_container_and_those_of_the_next_sign_are_highlighted() {
    let mut cook = Cook(Bench::new(&*soup(&["soup.cook"], 0.0), Value::Null, true), GazeSource::Mouse);
    let stage = cook.wait(1).0.stage();
    let labels: Vec<String> = stage.panels.iter().filter(|it| it.id.starts_with("label-")).map(words).collect();
    assert_eq!(labels, ["Red lentils", "Sweet potato"]);
    let mut cards = stage.panels.iter().filter(|it| it.id.starts_with("label-"));
    assert!(
        cards.all(|card| card.hit(&Ray::through(cook.0.body.head.unwrap().position, card.pose.position)).is_some())
    );
    assert_eq!(stage.things.iter().filter(|thing| &*thing.model == "container").count(), 2);
    let mut lit: Vec<&str> = stage.things.iter().filter(|thing| thing.highlighted).map(|thing| &*thing.model).collect();
    lit.sort_unstable();
    assert_eq!(lit, ["container", "pot"]);
    assert!(
        words(&cook.panel("heads-up").unwrap())
            .contains("Red lentils (200 g) · carrots (2) · salt|Now: pour the red lentils into the pot (1 of 4)")
    );
    assert!(Bench::of("steak", "static").stage().things.iter().all(|thing| &*thing.model != "container"));
}

#[test]
fn the_button_confirms_one_step_a_press_and_keeps_a_stated_time() {
    for source in [GazeSource::Mouse, GazeSource::Eye] {
        let mut cook = Cook(Bench::new(&*soup(&["soup.cook"], 3600.0), Value::Null, true), source);
        assert_eq!(cook.wait(1).press(), "Done");
        assert!(words(&cook.panel("heads-up").unwrap()).contains("Then: Leave to stand for 8 hours."));
        assert_eq!(cook.wait(60).press(), "Done in 1:00");
        assert_eq!(cook.0.texts("step_done", "step"), ["soup.1"]);
        assert_eq!(cook.wait(60).press(), "Done");
        // The second click of a double click is not heard.
        assert_eq!([cook.press(), cook.wait(1).press()], ["Skip 8.0 h"; 2]);
        assert_eq!(cook.0.all("time_skipped").count(), 1);
        // The button stays while the display is off, and has a key.
        cook.step(Vec3::ZERO, Some(Button::Switch(0)));
        assert!(cook.wait(1).panel("heads-up").is_none() && cook.panel("confirm").is_some());
        cook.step(Vec3::ZERO, Some(Button::Switch(3)));
        let outcome = cook.0.trial.outcome();
        assert!(outcome.completed && !outcome.measures.contains_key("dish_quality"));
        assert!((outcome.measures["completion_time_s"] - (122.0 + 8.0 * 3600.0)).abs() < 1.0, "{outcome:?}");
    }
}

#[test]
fn a_menu_may_mix_a_recipe_with_sensed_dishes_whose_cooking_is_never_skipped() {
    let mut bench = Bench::new(&*soup(&["menu"], 0.0), Value::Null, true);
    let measures = bench.finish(1);
    assert!(measures["dishes_served"] == 2.0 && measures["dish_quality"] > 0.5, "{measures:?}");
    let ended = |step: &str| bench.events.iter().rfind(|it| it.1 == "step_done" && it.2["step"] == step).unwrap().0;
    let frying = ended("steak.in")..ended("steak.fry");
    assert!(frying.end - frying.start > 10.0 && measures["completion_time_s"] > 8.0 * 3600.0);
    assert!(bench.events.iter().all(|it| it.1 != "time_skipped" || !frying.contains(&it.0)));
}

#[test]
fn recipes_and_a_tracked_dish_share_the_oven_the_hob_and_their_ingredients_with_no_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let recipes = [
        (
            "gratin.cook",
            "Slice the @potatoes{4}.\n\nPut them in a #baking dish{} with the @milk{200%ml}.\n\nBake for ~{3%minutes}.\n\nServe.",
        ),
        ("hash.cook", "Chop the @squash{1}.\n\nFry the squash in a #pan with @oil for ~{1%minute}.\n\nServe."),
    ];
    recipes.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let mut mistakes = Vec::new();
    for (cook, guidance) in (0..4).zip(["adaptive", "static"].into_iter().cycle()) {
        let menu = ["gratin.cook", "roast-squash", "hash.cook", "steak"];
        let mut bench =
            Bench::new(&*plan_in(folder.path(), json!({ "menu": menu, "guidance": guidance })), Value::Null, true);
        let measures = bench.finish(cook);
        assert_eq!(measures["dishes_served"], 4.0);
        assert!(bench.all("action").all(|it| it["action"] != "confirm"), "{}", bench.story(900));
        mistakes.push(bench.texts("mistake", "text").join(" "));
    }
    // The cooks have slips of their own.
    assert!(mistakes.iter().filter(|told| told.is_empty()).count() >= 2, "{mistakes:?}");
}

#[test]
fn a_step_is_not_ended_by_another_ingredient_or_another_vessel_but_by_its_signs() {
    let mouse = &mut Mouse::new(Bench::new(&*soup(&["soup.cook"], 0.0), Value::Null, true));
    let pour = |mouse: &mut Mouse, vessel| _ = mouse.using("container", vessel, |it| it.press(USE));
    pour(mouse, "pan");
    mouse
        .using("milk", "pot", |it| it.press(USE))
        .sees("(1 of 4)")
        .using("salt", "pot", |it| it.press(USE))
        .sees("(2 of 4)");
    pour(mouse, "pot");
    mouse.sees("put the carrot into the pot").carry("carrot-supply", "pot").sees("stir the pot");
    assert_eq!(mouse.bench.all("step_done").count(), 0);
    mouse.using("spoon", "pot", |it| it.tap(USE, 3));
    assert_eq!(mouse.bench.texts("step_done", "step"), ["soup.1"]);
}

#[test]
fn the_simulated_cook_bakes_bread_and_keeps_every_stated_time() {
    cook_each(&[
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../crates/assist/recipes/tests/recipes/samples/bread.cook")
    ]);
}

#[sightline_public_data::test]
fn the_simulated_cook_finishes_every_public_recipe_by_its_signs_and_keeps_every_stated_time() {
    let folders =
        ["recipes/cooklang", "recipes/jsonld", "recipes/more"].map(|folder| sightline_public_data::path!(folder));
    let entries = folders.iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.sort();
    cook_each(&paths);
}

/// Waits are skipped to keep this quick. The kitchen's clock counts them all the same.
fn cook_each(paths: &[std::path::PathBuf]) {
    let [mut sensed, mut pressed] = [0; 2];
    for (path, cook) in paths.iter().zip(0..) {
        let guidance = ["adaptive", "adaptive", "static"][cook as usize % 3];
        let plan = plan_in(Path::new(""), json!({ "menu": path, "guidance": guidance, "skip_waits_over_s": 0 }));
        let mut bench = Bench::new(&*plan, Value::Null, true);
        assert_eq!(bench.finish(cook)["mistakes"], 0.0, "{}", path.display());
        let lines = plan.lines();
        assert!(bench.said.iter().all(|line| lines.contains(line)));

        let (mut skipped_s, mut ended) = (0.0, std::collections::BTreeMap::new());
        for (second, kind, data) in &bench.events {
            skipped_s += data["skipped_s"].as_f64().unwrap_or(0.0);
            ended.extend((*kind == "step_done").then(|| (data["step"].as_str().unwrap(), second + skipped_s)));
        }
        let activity = sightline_recipes::load(&[Source::open(path).unwrap()], &library(), None).unwrap();
        let confirmed = Vec::from_iter(bench.all("action").filter_map(|it| it["step"].as_str()));
        for step in activity.steps() {
            assert!(activity.is_sensed(step) || step.wait.is_some() || confirmed.contains(&&*step.id), "{}", step.id);
            if activity.is_sensed(step) && step.wait.is_none() {
                sensed += 1;
                pressed += usize::from(confirmed.contains(&&*step.id));
                confirmed
                    .contains(&&*step.id)
                    .then(|| println!("{} needed Done: {:?}", step.id, step.confirmed.as_ref().map(|it| &it.signs)));
            }
            let could_start_s = activity.needs(step).map(|need| ended[&*need.id]).fold(0.0, f64::max);
            let least_s = if step.has_fixed_time() { f64::from(step.seconds) } else { 0.0 };
            assert!(ended[&*step.id] - could_start_s > least_s - 0.1, "{} was cut short", step.id);
        }
    }
    println!("{pressed} of {sensed} steps with signs needed the Done button");
    assert!(sensed > 0 && pressed * 20 <= sensed);
}

#[test]
fn a_pan_that_a_recipe_has_finished_with_serves_another_dish_while_that_recipe_cools() {
    let folder = tempfile::tempdir().unwrap();
    for food in ["onion", "mushroom"] {
        let text = format!(
            "Fry the @{food}{{1}} in a #pan for ~{{20%seconds}}. Put it in a #bowl. Leave to cool for ~{{6%minutes}}. Serve."
        );
        std::fs::write(folder.path().join(format!("{food}.cook")), text).unwrap();
    }
    let settings = json!({ "menu": ["onion.cook", "mushroom.cook", "steak"], "guidance": "overlapping" });
    let mut bench = Bench::new(&*plan_in(folder.path(), settings), Value::Null, true);
    bench.finish(1);
    assert_eq!(bench.texts("dish_served", "dish")[0], "steak", "{}", bench.story(900));
}

#[test]
fn a_step_whose_signs_the_kitchen_cannot_show_is_not_said_to_be_sensed() {
    let steps = ["carrot", "rice"]
        .map(|food| format!("{{ id = '{food}', text = 'Fetch.', signs = [{{ do = 'take', item = '{food}' }}] }}"));
    let text = format!(
        "format = 'activity/1'\ninclude = ['cooking-basics']\n[[tasks]]\nname = 'a'\ntitle = 'A'\nsteps = [{}]",
        steps.join(", ")
    );
    let mut activity = sightline_recipes::load(&[Source::new("a.toml", &text)], &library(), None).unwrap();
    sightline_kitchen::built_in_kitchen(&mut activity, &library()).unwrap();
    assert_eq!(Vec::from_iter(activity.steps().iter().map(|step| activity.is_sensed(step))), [true, false]);
}
