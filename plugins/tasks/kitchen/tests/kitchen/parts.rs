//! Dishes of several parts, and the rehearsal that finds one which cannot be guided.

use serde_json::{Value, json};
use sightline_files::Source;
use sightline_kitchen::check_activity;

use crate::bench::{Bench, library, try_plan};

fn dish(parts: &[String], served_after: &str) -> String {
    format!(
        "format = 'activity/1'\ninclude = ['cooking-basics']\n[[tasks]]\nname = 'dish'\ntitle = 'Dish'\nsteps = [\n{}\
         {{ id = 'serve', type = 'serve', item = 'plate', to = 'mat', follows = [{served_after}] }},\n]",
        parts.concat()
    )
}

fn fried(food: &str, pan: &str, burner: &str) -> String {
    let steps = "{ id = 'F-hob', type = 'to_hob', item = 'PAN', to = 'HOB' },
        { id = 'F-heat', type = 'heat', item = 'HOB', amount = 2, follows = ['F-hob'] },
        { id = 'F-in', type = 'put_in', item = 'F', to = 'PAN', follows = ['F-heat'] },
        { id = 'F-fry', type = 'fry', item = 'F', after = ['F-in', 'F-hob', 'F-heat'] },
        { id = 'F-off', type = 'off_heat', item = 'HOB', follows = ['F-fry'] },
        { id = 'F-plate', type = 'plate', item = 'F', to = 'plate', with = 'PAN', after = ['F-fry'], follows = ['F-off'] },\n";
    steps.replace('F', food).replace("PAN", pan).replace("HOB", burner)
}

fn boiled(food: &str) -> String {
    let steps = "{ id = 'fill', type = 'fill', item = 'pot', with = 'sink' },
        { id = 'hob', type = 'to_hob', item = 'pot', to = 'burner', follows = ['fill'] },
        { id = 'heat', type = 'heat', item = 'burner', amount = 3, follows = ['hob'] },
        { id = 'in', type = 'put_in', item = 'F', to = 'pot', follows = ['heat'] },
        { id = 'boil', type = 'boil', item = 'F', after = ['in', 'fill', 'hob', 'heat'] },
        { id = 'off', type = 'off_heat', item = 'burner', follows = ['boil'] },
        { id = 'F-plate', type = 'plate', item = 'F', to = 'plate', after = ['boil'], follows = ['off'] },\n";
    steps.replace('F', food)
}

fn start(dish: &str, guidance: &str) -> Result<Bench, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("dish.toml"), dish).unwrap();
    let plan = try_plan(Source::in_folder("study", "", folder.path()), json!({ "menu": "dish", "guidance": guidance }));
    Ok(Bench::new(&*plan.map_err(|problems| problems.to_string())?, Value::Null, true))
}

#[test]
fn each_vessel_of_a_dish_gets_its_own_burner_once_and_the_parts_share_a_plate() {
    let parts = [boiled("potato"), fried("steak", "pan#meat", "burner"), fried("tomato", "pan#side", "burner")];
    let dish = dish(&parts, "'potato-plate', 'steak-plate', 'tomato-plate'");
    check_activity(&Source::new("dish.toml", &dish), &library()).unwrap();
    let mut flawless = 0;
    for (guidance, cook) in ["adaptive", "overlapping", "static", "adaptive"].into_iter().zip(0..) {
        let mut bench = start(&dish, guidance).unwrap();
        if bench.finish(cook)["mistakes"] > 0.0 {
            continue;
        }
        flawless += 1;
        let to_hob = |it: &&Value| it["is_new"] == true && it["step"].as_str().unwrap().ends_with("hob");
        assert!(bench.all("decision").filter(to_hob).count() <= 3, "{}", bench.story(200));
        let cues = bench.texts("decision", "text");
        for cue in ["Turn the burner for the tomato to medium.", "Put the steak on the plate with the potato."] {
            assert!(cues.contains(&cue), "{cues:?}");
        }
    }
    assert!(flawless >= 2);
}

#[test]
fn a_dish_that_goes_round_in_circles_is_refused_with_the_step_and_the_guidance() {
    // Each pan must be on the one burner while the other's food fries.
    let second = fried("tomato", "pan#side", "burner#only")
        .replace("after = ['tomato-in',", "after = ['steak-hob', 'tomato-in',");
    let dish = dish(&[fried("steak", "pan#meat", "burner#only"), second], "'steak-plate', 'tomato-plate'");
    let problems = check_activity(&Source::new("dish.toml", &dish), &library()).unwrap_err();
    let problem = problems.iter().next().unwrap();
    assert!(problem.to_string().contains("`adaptive` guidance this goes round in circles"), "{problem}");
    assert!(dish.lines().nth(problem.line.unwrap() - 1).unwrap().contains("-hob', type = 'to_hob'"), "{problem}");
    assert!(start(&dish, "static").err().unwrap().contains("`static` guidance this goes round in circles"));
}

#[test]
fn food_is_not_fried_by_the_burner_of_another_pan() {
    let second =
        fried("tomato", "pan#side", "burner").replace("'tomato-hob', 'tomato-heat']", "'tomato-hob', 'steak-heat']");
    let dish = dish(&[fried("steak", "pan#meat", "burner"), second], "'steak-plate', 'tomato-plate'");
    let problems = check_activity(&Source::new("dish.toml", &dish), &library()).unwrap_err().to_string();
    assert!(problems.contains("`tomato-fry` is impossible"), "{problems}");
}

#[test]
fn every_built_in_activity_passes_its_rehearsals() {
    let library = library();
    for name in library
        .names(sightline_files::Shelf::Activities)
        .filter(|name| sightline_kitchen::free_play::is_cooked(name, &library))
    {
        let source = library.open(sightline_files::Shelf::Activities, name).unwrap();
        check_activity(&source, &library).unwrap_or_else(|problems| panic!("{problems}"));
    }
}
