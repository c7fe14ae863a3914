//! The invariants over whole recipes, alone and as one meal.

use std::path::PathBuf;

use sightline_files::{Library, Source};

use crate::{
    invariants::{Planned, signs},
    load, open, samples, shared,
};

fn public() -> Vec<PathBuf> {
    ["recipes/cooklang", "recipes/jsonld", "recipes/more"].into_iter().flat_map(shared).collect()
}

/// Gives how many steps are sensed and how many there are, of all and of those done by hand.
fn check(paths: &[PathBuf]) -> [(usize, usize); 2] {
    let mut steps = Vec::new();
    for path in paths {
        let planned = Planned::of(open(path));
        assert_eq!(planned.complaints(), [""; 0], "{}", path.display());
        let imported = load("a.toml", &sightline_recipes::import(&Source::open(path).unwrap()).unwrap()).unwrap();
        assert_eq!(format!("{:?}", imported.steps()), format!("{:?}", planned.activity.steps()));
        steps.extend(planned.plan.steps);
    }
    [false, true].map(|by_hand| {
        let counted = steps.iter().filter(|step| !by_hand || !step.hands_free);
        (counted.clone().filter(|step| step.sensed).count(), counted.count())
    })
}

#[test]
fn the_samples_keep_the_invariants() {
    check(&samples());
}

#[sightline_public_data::test]
fn the_public_recipes_keep_the_invariants_and_most_of_their_steps_are_sensed() {
    let shares = check(&public());
    println!("sensed, of all steps and of those done by hand: {shares:?}");
    assert!(shares.iter().all(|(sensed, all)| sensed * 100 >= all * 85), "{shares:?}");
}

#[test]
fn each_invariant_notices_a_plan_that_breaks_it() {
    let text = "Chop the @leek{}. Put it in a #pot with @stock{}. Simmer for ~{20%minutes}. Pour into a #dish. \
        Bake until brown. Serve.";
    let sound = sightline_recipes::import(&Source::new("a.cook", text)).unwrap();
    assert_eq!(Planned::of(load("a.toml", &sound).unwrap()).complaints(), [""; 0]);
    for (right, wrong, complaint) in [
        ("after = [4]", "after = [3]", "the pot is used too early"),
        (r#""heat", item = "pot""#, r#""stir", item = "pot""#, "cooked off the heat"),
        (r#""bake", item = "dish""#, r#""stir", item = "dish""#, "cooked off the heat"),
        ("{ burner = 1 }", "{}", "cooked off the heat"),
        ("seconds = 600", "seconds = 1800", "a long wait is guessed"),
        (r#""pour", item = "pot""#, r#""pour", item = "bowl""#, "cannot pour the bowl"),
        (r#"to = "dish""#, r#"to = "dish#2""#, "cannot pour the pot"),
        (r#"item = "stock""#, r#"item = "wine""#, "cannot add the wine"),
        (r#"{ do = "off", item = "pot" }, "#, "", "the pot is left on the heat"),
    ] {
        let found = Planned::of(load("a.toml", &sound.replace(right, wrong)).unwrap()).complaints();
        assert!(found.iter().any(|it| it.contains(complaint)), "{wrong}: {found:?}\n{sound}");
    }
}

/// The steps that put something in the oven while another recipe has something in it.
fn oven_clashes(sources: &[Source]) -> Vec<String> {
    let planned = Planned::of(sightline_recipes::load(sources, &Library::default(), None).unwrap());
    let (mut inside, mut clashes) = (Vec::<(&String, &String)>::new(), Vec::new());
    for (timed, step) in planned.steps() {
        for sign in signs(step) {
            inside.retain(|it| sign.action != "off" || *it != (&timed.task, &sign.item));
            if sign.action == "bake" {
                clashes.extend(inside.iter().any(|it| *it.0 != timed.task).then(|| step.id.clone()));
                inside.push((&timed.task, &sign.item));
            }
        }
    }
    clashes
}

fn check_meals(paths: &[PathBuf]) {
    let mut baked: Vec<Source> = paths.iter().map(|path| Source::open(path).unwrap()).collect();
    baked.retain(|source| sightline_recipes::import(source).unwrap().contains(r#"do = "bake""#));
    assert!(baked.len() > 4);
    let pairs = (0..baked.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let clashes: Vec<_> = pairs.flat_map(|(a, b)| oven_clashes(&[baked[a].clone(), baked[b].clone()])).collect();
    assert_eq!(clashes, [""; 0]);
}

#[test]
fn a_timer_starts_as_soon_as_its_food_is_on_the_heat() {
    for path in samples() {
        assert_eq!(Planned::of(open(&path)).put_off(), [""; 0], "{}", path.display());
    }
}

#[test]
fn two_recipes_of_one_meal_are_never_in_the_oven_together() {
    check_meals(&samples());
}

#[test]
fn two_bakes_overlap_only_if_a_second_oven_is_declared() {
    let meal = |ovens: &str| {
        ["beans", "leeks"].map(|food| {
            let recipe = Source::new(&format!("{food}.cook"), &format!("Bake the @{food} for ~{{1%hour}}."));
            let text = sightline_recipes::import(&recipe).unwrap().replace("\noven = 1", ovens);
            Source::new(&format!("{food}.toml"), &text)
        })
    };
    assert_eq!(oven_clashes(&meal("\noven = 1")), [""; 0]);
    assert_eq!(oven_clashes(&meal("\noven = 2")).len(), 1);
}

#[sightline_public_data::test]
fn two_public_recipes_are_never_in_the_oven_together() {
    check_meals(&public());
}

#[test]
fn five_recipes_take_turns_at_four_burners() {
    let soup = |at: usize| Source::new(&format!("{at}.cook"), &format!("Boil @beans{{{at}}} for ~{{1%hour}}. Drain."));
    let makespan_s = |count: usize| {
        let meal = sightline_recipes::load(&Vec::from_iter((0..count).map(soup)), &Library::default(), None);
        Planned::of(meal.unwrap()).plan.makespan_s
    };
    assert!(makespan_s(4) < 4000.0 && makespan_s(5) > 7200.0);
}
