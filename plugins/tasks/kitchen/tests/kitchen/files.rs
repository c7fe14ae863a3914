//! A researcher's own dishes, kitchens and settings.

use serde_json::{Value, json};
use sightline_files::{Problems, Shelf, Source};
use sightline_kitchen::{check_activity, check_scene};

use crate::bench::{Bench, library, plan_in, try_plan};

fn built_in(shelf: Shelf, name: &str) -> String {
    library().open(shelf, name).unwrap().text().to_owned()
}

#[track_caller]
fn assert_found<T>(result: Result<T, Problems>, expected: &[(usize, &str)]) {
    let problems = result.err().unwrap();
    assert_eq!(problems.iter().count(), expected.len(), "{problems}");
    for (problem, (line, words)) in problems.iter().zip(expected) {
        assert!(problem.line == Some(*line) && problem.to_string().contains(words), "{problems}");
    }
}

/// The dish in the manual, so that the manual stays true.
#[test]
fn a_new_dish_needs_no_rust_and_its_timers_are_true() {
    let manual = include_str!("../../../../../docs/guides/dish.md");
    let dish = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my dish.toml"), dish).unwrap();
    std::fs::write(folder.path().join("study.toml"), "").unwrap();
    let study = Source::open(&folder.path().join("study.toml")).unwrap();
    let plan = try_plan(study, json!({ "menu": "my dish", "guidance": "static" })).unwrap();
    let mut bench = Bench::new(&*plan, Value::Null, true);
    assert_eq!(bench.finish(2)["dishes_served"], 1.0);
    let done_s =
        |step: &str| bench.events.iter().rfind(|event| event.1 == "step_done" && event.2["step"] == step).unwrap().0;
    let fried_s = done_s("seared-courgette.fry") - done_s("seared-courgette.in");
    assert!((fried_s - 35.0).abs() < 0.6, "{fried_s}");
}

#[test]
fn the_manual_s_new_ingredient_takes_a_dozen_lines_and_is_cooked() {
    let block = |manual: &'static str, words| {
        manual.split("```").find(|it| it.contains(words)).unwrap().trim_start_matches("toml\n")
    };
    let scene = block(include_str!("../../../../../docs/reference/kitchen.md"), "leek-cut");
    let dish = block(include_str!("../../../../../docs/reference/activities.md"), "Leek soup");
    assert!(scene.lines().count() <= 12);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("soup.toml"), dish).unwrap();
    let (scene, settings) = (Source::new("leeks.toml", scene), json!({ "menu": "soup", "guidance": "adaptive" }));
    assert_found(check_activity(&Source::new("soup.toml", dish), &library()), &[(12, "the scene has no `leek`")]);
    let plan = plan_in(Some(scene), Source::in_folder("study", "", folder.path()), settings).unwrap();
    assert_eq!(Bench::new(&*plan, Value::Null, true).finish(2)["dish_quality"], 1.0);
}

#[test]
fn an_included_table_is_merged_and_a_fault_is_named_in_its_own_file() {
    let scene = "format = 'scene/1'\ninclude = ['kitchen']\n[task]\nplaces.tray = []\n\
        foods.rice = { at = [-2.83, 1.27, 0.25], model = 'potato', radius = 0.05, height = 0.06 }";
    let start = |scene: &str, menu| {
        plan_in(
            Some(Source::new("mine.toml", scene)),
            Source::new("study", ""),
            json!({ "menu": menu, "guidance": "static" }),
        )
    };
    assert!(start(scene, "roast-squash").err().unwrap().to_string().contains("the scene has no `tray`"));
    let stage = Bench::new(&*start(scene, "pancakes").unwrap(), Value::Null, true).stage();
    let count = |model: &str| stage.things.iter().filter(|thing| &*thing.model == model).count();
    assert_eq!(["burner", "flour", "rice", "potato"].map(count), [4, 1, 0, 1]);
    let problems = start(&scene.replace("'potato'", "'potatoe'"), "steak").err().unwrap();
    assert!(problems.to_string().starts_with("mine.toml:5"), "{problems}");
}

#[test]
fn steps_that_this_kitchen_cannot_do_are_named_with_their_lines() {
    let dish = built_in(Shelf::Activities, "fish-fillet")
        .replace(r#""pan", to = "burner""#, r#""plate", to = "burner""#)
        .replace("amount = 2, follows = [\"hob\"", "amount = 7, follows = [\"hob\"")
        .replace(r#"with = "spatula""#, r#"with = "knife""#);
    let expected = [
        (11, "`hob` is impossible"),
        (13, "0, 1, 2 or 3"),
        (15, "`fry` is impossible"),
        (16, "spatula"),
        (17, "`fry-other`"),
    ];
    assert_found(check_activity(&Source::new("dish.toml", &dish), &library()), &expected);

    let feast = "format = 'activity/1'\ninclude = ['menu-fish', 'menu-chicken']";
    let problems = check_activity(&Source::new("feast.toml", feast), &library()).unwrap_err().to_string();
    assert!(problems.contains("5 tasks each keep a `plate`, but the scene has 4"), "{problems}");
}

#[test]
fn a_dish_is_cooked_in_a_kitchen_of_version_1() {
    let scene = Source::new("kitchen-1.toml", include_str!("fixtures/kitchen-1.toml"));
    let settings = json!({ "menu": "fish-fillet", "guidance": "static" });
    let plan = plan_in(Some(scene), Source::new("study.toml", ""), settings).unwrap();
    assert_eq!(Bench::new(&*plan, Value::Null, true).finish(2)["dishes_served"], 1.0);
}

#[test]
fn a_whole_table_takes_nothing_from_an_included_one() {
    let old = include_str!("fixtures/kitchen-1.toml");
    let scene = format!("format = 'scene/1'\ninclude = ['kitchen']\n{}", &old[old.find("\n[task]").unwrap()..]);
    let settings = json!({ "menu": "pancakes", "guidance": "static" });
    let problems = plan_in(Some(Source::new("mine.toml", &scene)), Source::new("study", ""), settings).err().unwrap();
    assert!(problems.to_string().contains("the scene has no `flour`"), "{problems}");
}

#[test]
fn a_kitchen_s_faults_are_reported_at_once() {
    let scene = built_in(Shelf::Scenes, "kitchen");
    let line = |words: &str| 1 + scene.lines().position(|line| line.contains(words)).unwrap();
    let faulty = scene
        .replace("knife = [{", "knif = [{")
        .replace("fish-supply", "fish-suply")
        .replace("[-2.72, 0.9, 0.25]", "[-27.2, 0.9, 0.25]");
    let expected = [
        (line("knife = [{"), "Did you mean `knife`?"),
        (line("fish-supply"), "Did you mean `fish-supply`?"),
        (line("carrot-supply"), "outside the room"),
    ];
    assert_found(check_scene(&Source::new("room.toml", &faulty), &library()), &expected);
}

#[test]
fn wrong_settings_are_reported_at_once() {
    let settings = json!({ "menu": ["steak", "stake"], "guidance": "adaptiv", "quality_weight": 2, "time_limit": 60 });
    let expected = [
        (1, "`quality_weight` is 2"),
        (1, "Did you mean `steak`?"),
        (1, "Did you mean `adaptive`?"),
        (1, "Did you mean `time_limit_s`?"),
    ];
    assert_found(try_plan(Source::new("study.toml", ""), settings), &expected);
    let settings = json!({ "menu": "cooking-basics" });
    assert_found(try_plan(Source::new("study.toml", ""), settings), &[(1, "`guidance` is not set"), (1, "no dishes")]);
}
