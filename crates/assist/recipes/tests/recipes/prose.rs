//! What is derived from a recipe's words, judged as a cook would.

use std::path::Path;

use serde_json::json;
use sightline_files::Source;
use sightline_guidance::{Activity, Step};

use crate::{load, shared};

fn open(path: &Path) -> Activity {
    load(&path.to_string_lossy(), &std::fs::read_to_string(path).unwrap()).unwrap()
}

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
            "Bake for | Whisk the lemon",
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
        let ingredients = ["1 kg beef", "2 eggs", "sugar", "rice"];
        let json = json!({ "@type": "Recipe", "recipeIngredient": ingredients, "recipeInstructions": instructions });
        check_order(&load("a.json", &json.to_string()).unwrap(), &[order]);
    }
}

#[test]
fn everything_is_done_before_serving_and_nothing_is_left_on_the_heat() {
    let samples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recipes/samples")).unwrap();
    check_endings(samples.map(|entry| entry.unwrap().path()));
}

#[sightline_public_data::test]
fn in_the_public_recipes_too_everything_is_done_before_serving() {
    check_endings(shared("recipes/cooklang").into_iter().chain(shared("recipes/jsonld")));
}

fn check_endings(paths: impl Iterator<Item = std::path::PathBuf>) {
    for path in paths {
        let activity = open(&path);
        let (last, others) = activity.steps().split_last().unwrap();
        for step in others {
            assert!(is_before(&activity, step, last), "{} may come after the end", step.id);
        }
        assert!(last.wait.as_ref().is_none_or(|wait| wait.grace_s.is_none()), "{} never ends", last.id);
        for wait in activity.steps().iter().filter(|step| step.wait.is_some()) {
            let needs: Vec<_> = activity.needs(wait).collect();
            assert!(matches!(needs[..], [need] if need.wait.is_none()), "nobody starts {}", wait.id);
        }
        let imported = load("a.toml", &sightline_recipes::import(&Source::open(&path).unwrap()).unwrap()).unwrap();
        assert_eq!(format!("{:?}", imported.steps()), format!("{:?}", activity.steps()));
    }
}

#[test]
fn a_wait_with_no_time_takes_the_cooking_time_of_the_whole() {
    let json = json!({ "@type": "Recipe", "cookTime": "P0DT0H50M", "recipeInstructions": "Fry for 5 minutes. Bake until set." });
    assert_eq!(saying(&load("a.json", &json.to_string()).unwrap(), "until set").seconds, 2700.0);
}

/// Seeded, with words and marks that the rules look for in any order.
#[test]
fn any_jumble_of_kitchen_words_is_imported() {
    let words: Vec<&str> = "Bake boil chop stir let serve drain add bring preheat meanwhile While after the a in to for until and then \
        oven pan bowl sauce dough water @rice @égg{1}(diced) #pot ~{5%min} 10 minutes 1½ overnight , . ; : ( ) & - ’ Tip İ 。 \n\n"
        .split(' ')
        .collect();
    let mut state = 1_u64;
    let mut draw = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % count
    };
    for _ in 0..600 {
        let text: String =
            (0..=draw(50)).flat_map(|_| [words[draw(words.len())], [" ", " ", " ", ""][draw(4)]]).collect();
        if let Err(problems) = load("a.cook", &format!("{text}\n\nServe.")) {
            // Cooklang itself may refuse it. The steps that are derived must be sound.
            assert!(!problems.to_string().contains("step"), "{text}\n{problems}");
        }
    }
}
