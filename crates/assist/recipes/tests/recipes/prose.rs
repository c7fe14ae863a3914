//! What is derived from a recipe's words, judged as a cook would.

use std::path::Path;

use serde_json::json;
use sightline_guidance::{Activity, Step};

use crate::{
    invariants::{Planned, impossible_signs},
    load, open, recipe,
};

fn sample(name: &str) -> Activity {
    open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recipes/samples").join(name))
}

/// The last step that says so.
fn saying<'a>(activity: &'a Activity, words: &str) -> &'a Step {
    activity.steps().iter().rfind(|step| step.text.contains(words)).unwrap_or_else(|| panic!("no step says {words}"))
}

fn is_before(activity: &Activity, earlier: &Step, later: &Step) -> bool {
    activity.needs(later).any(|need| need.id == earlier.id || is_before(activity, earlier, need))
}

/// Each line is `a < b` if b must come after a, or `a | b` if they may overlap.
fn check_order(activity: &Activity, lines: &[&str]) {
    for line in lines {
        let (a, b) = line.split_once(" < ").or(line.split_once(" | ")).unwrap();
        let (a, b) = (saying(activity, a), saying(activity, b));
        assert_eq!((is_before(activity, a, b), is_before(activity, b, a)), (line.contains(" < "), false), "{line}");
    }
}

#[test]
fn times_are_read_in_the_ways_that_cooks_write_them() {
    for (sentence, seconds, waits) in [
        ("Bake for 1 hour 15 minutes.", 4500.0, true),
        ("Bake for 1 hr. and 5 mins", 3900.0, true),
        ("Roast 1h30 at 180C.", 5400.0, true),
        ("Simmer for an hour and a half.", 5400.0, true),
        ("Simmer for 1:30 hours.", 5400.0, true),
        ("Simmer for 12:15 min.", 735.0, true),
        ("Simmer for 0:20:30 h.", 1230.0, true),
        ("Simmer 1½ hours, stirring every 10 minutes.", 5400.0, true),
        ("Simmer 1 1/2 to 2 hours.", 7200.0, true),
        ("Braise for 2.5 hours.", 9000.0, true),
        ("Chill for twenty-five minutes before slicing.", 1500.0, true),
        ("Leave overnight.", 28_800.0, true),
        ("Steam for 10/15 minutes.", 900.0, true),
        ("Marinate for 2 days.", 172_800.0, true),
        ("Bake at 350 for 45 minutes to 1 hour.", 3600.0, true),
        ("Put it in the fridge for half an hour.", 1800.0, true),
        ("Simmer for 10 minutes, stirring constantly.", 600.0, false),
        ("Grill 4–5 min per side.", 600.0, false),
        ("Fry 3 minutes on one side and 2 minutes on the other.", 300.0, false),
        ("Fry for 2 minutes (about 4 minutes if frozen).", 120.0, false),
        ("Take it out of the fridge 2 hours before baking.", 7200.0, true),
        ("Chill for 2 hours, and it will keep for 3 days.", 7200.0, true),
        ("Store in the fridge for 8 hours.", 28_800.0, true),
        ("Refrigerate for at least 3 days.", 259_200.0, true),
        ("The dough needs to rest for 20 minutes.", 1200.0, true),
        ("Knead for ten minutes.", 600.0, false),
        ("Whisk for 30 secs.", 30.0, false),
        ("Tip in the rice and toast for another minute.", 60.0, false),
    ] {
        let activity = load("a.cook", &format!("Get ready.\n\n{sentence}")).unwrap();
        let timed: Vec<_> = activity.steps().iter().filter(|step| step.has_fixed_time()).collect();
        let found: Vec<_> = timed.iter().map(|step| (step.seconds, step.wait.is_some())).collect();
        assert_eq!(found, [(seconds, waits)], "{sentence}");
    }
}

#[test]
fn what_only_looks_like_a_time_starts_no_timer() {
    for sentence in [
        "Put 2 minced shallots in a second bowl.",
        "Refrigerate leftovers within 2 hours.",
        "Store in a tin for up to 5 days.",
        "Add the overnight oats.",
        "Stir. Will keep in the fridge for 3 days.",
        "Store in a tin for 2 weeks.",
        "Take the butter out 30 minutes ahead.",
        "Serve now, or it can be kept chilled for 2 days.",
        "Serve warm or refrigerate for 2 hours.",
        "Stir. The jam stays good for 3 weeks in a cool place.",
        "Stir. Sealed jars last 10 days.",
        "Stir. Good for 12 hours.",
        "Stir. The flavour improves if it sits for a day.",
        "Cover and refrigerate for up to 4 hours.",
        "Wrap well and freeze for 6 weeks.",
        "Cover and keep in the fridge for 24 hours.",
    ] {
        let activity = load("a.cook", sentence).unwrap();
        assert!(activity.steps().iter().all(|step| !step.has_fixed_time()), "{sentence}");
    }
}

#[test]
fn independent_work_overlaps_and_the_rest_keeps_its_order() {
    check_order(
        &sample("bolognese.json"),
        &[
            "the onion: finely < Heat the oil",
            "for 30 mins | for 10 mins",
            "for 30 mins | Tear the basil",
            "to a boil < Add the pasta",
            "for 30 mins < Toss",
            "Drain < Toss",
        ],
    );
    check_order(
        &sample("lemon-cake.json"),
        &[
            "Preheat oven | cream the butter",
            "Preheat oven < Bake for",
            "sift < Fold",
            "Grease < Pour",
            "Let cool | Whisk the lemon",
            "Let cool < Drizzle",
        ],
    );
    check_order(
        &sample("roast-dinner.json"),
        &[
            "Refrigerate < Heat the oven",
            "Heat the oven < Roast for",
            "Roast for | Simmer 15",
            "Roast for | Slice the cucumber",
            "Roast for < sesame seeds",
        ],
    );
    check_order(
        &sample("bread.cook"),
        &["rise for < preheat", "Prove | preheat", "Prove < Bake until", "Bake until < Cut the flatbread"],
    );
    check_order(
        &sample("steak-and-mash.cook"),
        &["Boil potatoes | Sear", "Boil potatoes < Drain the potatoes", "Heat a skillet < Sear", "Rest on < Slice"],
    );
    check_order(&sample("suppe.cook"), &["andünsten < köcheln", "köcheln < Petersilie"]);
}

#[test]
fn what_is_not_named_is_waited_for() {
    for (instructions, order) in [
        ("Put all the ingredients in a pot. Simmer for 20 minutes. Shred the beef. Serve.", "Simmer for < Shred"),
        ("Roast the joint for 40 minutes. Slice the beef. Serve.", "Roast the < Slice"),
        (
            "Simmer the beef for 30 minutes. Boil the rice for 10 minutes. Top the rice with ragu. Serve.",
            "Simmer the < Top",
        ),
        ("Whisk the eggs in a bowl. Melt the sugar in a pan. Pour into moulds. Bake 9 minutes.", "Whisk < Bake 9"),
    ] {
        check_order(&recipe(instructions), &[order]);
    }
}

fn texts(instructions: &str) -> Vec<String> {
    recipe(instructions).steps().iter().map(|step| step.text.clone()).collect()
}

#[test]
fn a_soak_with_no_time_keeps_its_place_and_is_left_to_the_cook() {
    let activity = sample("bread-pudding.json");
    check_order(&activity, &["blend eggs < Pour liquid", "Pour liquid < soak", "soak < Bake uncovered"]);
    let soak = saying(&activity, "soak");
    assert!(soak.wait.is_none() && !soak.has_fixed_time() && !activity.is_sensed(soak));
}

#[test]
fn what_is_done_during_a_stated_time_is_shown_with_it() {
    for during in [
        "After 4 minutes, turn the tray.",
        "Flip after about 4 minutes.",
        "Stir halfway through.",
        "Add the onion for the last 2 minutes.",
    ] {
        let found = texts(&format!("Roast the beef for 8 minutes. {during} Serve."));
        assert_eq!(found[1..], [format!("Roast the beef for 8 minutes. {during}"), "Serve.".into()]);
    }
    assert_eq!(texts("Roast the beef for 8 minutes, and turn it after 4 minutes. Serve.").len(), 3);
    assert_eq!(texts("Roast the beef for 8 minutes. After 8 minutes, turn it.")[2], "After 8 minutes, turn it.");
    assert_eq!(saying(&recipe("Put the beef in the oven. After 40 minutes, turn it."), "Leave it").seconds, 2400.0);
}

#[test]
fn a_step_takes_a_vessel_off_the_heat_only_if_it_is_not_cooked_in_again() {
    let sides = "Simmer the beef in a pan for 5 minutes. Meanwhile, boil the rice for 30 minutes. Drain the rice.";
    let is_added = |text: &String| text.starts_with("Take the pan off");
    let simmered = texts(&format!("{sides} Add the rice to the beef. Simmer for 5 minutes. Serve."));
    assert!(!simmered.iter().any(is_added), "{simmered:?}");
    let served = recipe(&format!("{sides} Serve."));
    check_order(&served, &["for 5 minutes < Take the pan off", "Take the pan off | for 30 minutes"]);
}

#[test]
fn a_dish_comes_out_of_the_oven_when_its_time_is_up() {
    let activity = recipe("Bake the beef for 2 hours. Boil the rice for 15 minutes. Drain. Serve.");
    check_order(&activity, &["for 2 hours < out of the oven", "out of the oven | for 15 minutes"]);
}

#[test]
fn a_pan_is_not_heated_while_its_food_is_waited_for() {
    let activity = recipe("Marinate the beef in sugar for 30 minutes. Heat oil in a skillet. Add the beef.");
    check_order(&activity, &["for 30 minutes < Heat oil"]);
}

#[test]
fn two_things_of_one_recipe_share_the_oven() {
    let both = "Roast the beef for 1 hour. Meanwhile, put the onion in a dish and bake for 20 minutes. Serve.";
    assert!(Planned::of(recipe(both)).plan.makespan_s < 3700.0);
}

#[test]
fn a_wait_with_no_time_takes_the_cooking_time_of_the_whole() {
    let json = json!({ "@type": "Recipe", "cookTime": "P0DT0H50M", "recipeInstructions": "Fry for 5 minutes. Bake until set." });
    assert_eq!(saying(&load("a.json", &json.to_string()).unwrap(), "until set").seconds, 2700.0);
}

/// Seeded, with words and marks that the rules look for in any order.
#[test]
fn any_jumble_of_kitchen_words_is_imported() {
    let words: Vec<&str> = "Bake boil chop stir let serve drain add bring preheat meanwhile While after the \
        a in to for until and then \
        pour remove turn off heat set aside mix with from all ingredients tray oven pan bowl sauce dough \
        water @rice @égg{1}(diced) #pot ~{5%min} 10 minutes 1½ overnight , . ; : ( ) & - ’ Tip İ 。 \n\n"
        .split(' ')
        .collect();
    let mut state = 1_u64;
    let mut draw = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % count
    };
    for _ in 0..2000 {
        let text: String =
            (0..=draw(50)).flat_map(|_| [words[draw(words.len())], [" ", " ", " ", ""][draw(4)]]).collect();
        match load("a.cook", &format!("{text}\n\nServe.")) {
            Ok(activity) => assert_eq!(impossible_signs(&activity), [""; 0], "{text}"),
            // Cooklang itself may refuse it. The steps that are derived must be sound.
            Err(problems) => assert!(!problems.to_string().contains("step"), "{text}\n{problems}"),
        }
    }
}
