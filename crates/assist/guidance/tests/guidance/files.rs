//! Reading activity files, and what is said about bad ones.

use sightline_files::{Problems, Source};
use sightline_guidance::Activity;

use crate::world::{activity, library};

const VERSION_1: &str = include_str!("fixtures/activity-1.toml");

fn load(text: &str) -> Result<Activity, Problems> {
    Activity::load(&[Source::new("dish.toml", text)], &library(), None)
}

fn problems(text: &str) -> Vec<String> {
    let problems = load(text).unwrap_err();
    problems.iter().map(|it| format!("{}:{} {} {}", it.file, it.line.unwrap(), it.message, it.remedy)).collect()
}

/// A dish whose steps start on line 7.
fn dish(steps: &[&str]) -> String {
    let steps: Vec<String> = steps.iter().map(|step| format!("{{ {step} }},\n")).collect();
    format!(
        "format = 'activity/1'\ninclude = ['cooking-basics']\n[[tasks]]\nname = 'dish'\ntitle = 'Dish'\nsteps = [\n{}]",
        steps.concat()
    )
}

#[test]
fn version_1_opens_whole_however_it_was_saved() {
    for text in [VERSION_1.to_owned(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))] {
        let activity = load(&text).unwrap();
        let texts: Vec<&str> = activity.steps().iter().map(|step| step.text.as_str()).collect();
        let expected = [
            "Bring a pine door from the rack to the trestle.",
            "Give the pine door two coats of primer.",
            "Let it dry.",
            "Hang it in the frame.",
        ];
        assert_eq!((activity.title(), &texts[..]), ("Paint a door", &expected[..]));
        assert!(
            ["Scrap the pine door.", "The pine door is still wet."]
                .iter()
                .all(|line| activity.lines().contains(&(*line).into()))
        );
    }
    assert!(
        problems(&VERSION_1.replace("activity/1", "activity/2"))[0]
            .starts_with("dish.toml:2 format `activity/2` is unknown")
    );
}

#[test]
fn unknown_names_cycles_and_impossible_steps_are_reported_at_once() {
    let found = problems(&dish(&[
        "id = 'get', type = 'fetch', item = 'fsh'",
        "id = 'salt', type = 'seasn', item = 'fish', after = ['gte']",
        "id = 'a', type = 'cut', item = 'potato', with = 'knife', after = ['b']",
        "id = 'b', type = 'plate', item = 'potato', to = 'plate', follows = ['a']",
        "id = 'c', type = 'plate', item = 'potato', to = 'pot'",
        "id = 'd', type = 'season', item = 'fish', with = 'oil', amount = 1",
        "id = 'e', type = 'heat', item = 'burner', seconds = -3",
        "id = 'e', type = 'cut', item = 'potato', text = 'Chop the {iten}.'",
    ]));
    let expected = [
        "7 unknown thing `fsh` Did you mean `fish`?",
        "8 unknown step `gte` Did you mean `get`?",
        "8 unknown step type `seasn` Did you mean `season`?",
        "9 these steps wait for each other in a cycle: a needs b needs a",
        "11 steps `b` and `c` cannot both hold at the end",
        "12 step `d`: action `season` does not set `oil`",
        "13 step `e` only prepares for others, but none needs it",
        "13 step `e`: `amount` is missing",
        "13 step `e`: `seconds` is -3",
        "14 step `e`: `{iten}` is not a blank that can be filled Did you mean `item`?",
        "14 two steps of `dish` are called `e`",
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.starts_with(&format!("dish.toml:{expected}")), "{found}");
    }
}

#[test]
fn a_step_whose_needs_undo_each_other_is_impossible() {
    let found = problems(&dish(&[
        "id = 'low', type = 'heat', item = 'burner', amount = 1",
        "id = 'high', type = 'heat', item = 'burner', amount = 3",
        "id = 'fry', type = 'fry', item = 'fish', after = ['low', 'high']",
    ]));
    assert_eq!(
        found,
        ["dish.toml:9 step `fry` needs `low` and `high`, which undo each other Name only the later of the two."]
    );
}

#[test]
fn too_many_steps_and_a_missing_include_are_refused() {
    let found = problems(&dish(&["id = 'get', type = 'fetch', item = 'fish'"; 1001]));
    assert!(found[0].contains("more than 1000 steps"));
    let found = problems(&dish(&[]).replace("cooking-basics", "cooking-basic"));
    assert!(found[0].starts_with("dish.toml:2") && found[0].ends_with("Did you mean `cooking-basics`?"), "{found:?}");
}

#[test]
fn a_dish_named_twice_is_cooked_once() {
    assert_eq!(activity("menu-fish fish-fillet").steps().len(), activity("menu-fish").steps().len());
}

#[test]
fn an_action_that_is_declared_anew_need_only_set_what_the_file_s_own_steps_use() {
    let with = |step_type: &str| {
        let step = format!("id = 'wait', type = '{step_type}', item = 'fish'");
        dish(&[&step]).replace("[[tasks]]", "actions.cook = { sets = ['first_side', 'boiled', 'baked'] }\n[[tasks]]")
    };
    assert!(load(&with("fry")).is_ok());
    assert!(problems(&with("simmer"))[0].contains("action `cook` does not set `simmered`"));
}
