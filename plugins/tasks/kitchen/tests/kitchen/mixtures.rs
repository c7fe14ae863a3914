//! Dishes made of mixtures, by mouse and by simulated cooks.

use bevy_math::Vec3;
use sightline_tick::Controls;

use crate::{
    bench::Bench,
    mouse::{CLICK, Mouse, USE},
};

const DISHES: [&str; 5] =
    ["scrambled-eggs", "pancakes", "pasta-with-tomato-sauce", "stir-fry", "bread-and-cheese-bake"];

const HOLD: Controls = Controls { use_pressed: false, use_held: true, ..USE };
const WORKTOP: Vec3 = Vec3::new(-0.65, 0.9, -1.5);

impl Mouse {
    /// Holds F until the tag shows an amount.
    fn pour(&mut self, amount: f32) -> &mut Self {
        self.hold(USE, 0.015);
        for _ in 0..400 {
            if self.read("tag").split(' ').next().and_then(|it| it.parse().ok()).is_some_and(|it: f32| it >= amount) {
                break;
            }
            self.hold(HOLD, 0.05);
        }
        self.wait(1.0)
    }

    fn add(&mut self, packet: &str, vessel: &str, amount: f32) -> &mut Self {
        self.using(packet, vessel, |it| it.pour(amount))
    }

    fn crack(&mut self) -> &mut Self {
        self.to("egg-supply").press(CLICK).to("mixing-bowl").press(USE)
    }

    fn chop(&mut self, food: &str, strokes: u32) -> &mut Self {
        self.carry(&format!("{food}-supply"), "board").using("knife", food, |it| it.tap(USE, strokes))
    }

    /// Tips a vessel out over something, and puts it down.
    fn tip(&mut self, vessel: &str, over: &str) -> &mut Self {
        let handle = match vessel {
            "pan" => [0.0, 0.05, 0.22],
            "pot" => [0.0, 0.1, 0.18],
            _ => [0.0, 0.03, 0.0],
        };
        self.on(vessel, handle).press(CLICK).on(over, [0.0, 0.01, 0.0]).press(USE).at(WORKTOP).press(CLICK)
    }

    fn melt_butter(&mut self) -> &mut Self {
        self.carry("pan", "burner").sees("butter").carry("butter-supply", "pan").sees("medium").turn("knob", 2)
    }

    /// Gives the mistakes and the quality.
    fn serve(&mut self) -> (Vec<&str>, f64) {
        self.sees("Serve").on("plate", [0.0, 0.02, 0.11]).press(CLICK).on("mat", [0.0; 3]).press(CLICK);
        let outcome = self.bench.trial.outcome();
        assert!(outcome.completed, "{}", self.bench.story(20));
        (self.bench.texts("mistake", "kind"), outcome.measures["dish_quality"])
    }

    fn shows(&self, model: &str) -> bool {
        !self.things(model).is_empty()
    }
}

fn cooking(dish: &str) -> Mouse {
    Mouse::new(Bench::of(dish, "static"))
}

fn beat_eggs(mouse: &mut Mouse) -> &mut Mouse {
    mouse.sees("three eggs").crack().crack().crack();
    assert_eq!(mouse.things("egg-cracked").len(), 3);
    mouse.sees("50 millilitres of milk").add("milk", "mixing-bowl", 50.0);
    assert!(mouse.shows("milk-pool") && !mouse.shows("egg-pool"));
    mouse.sees("Whisk").using("whisk", "mixing-bowl", |it| it.tap(USE, 8));
    assert!(mouse.shows("egg-pool") && !mouse.shows("egg-cracked") && !mouse.shows("milk-pool"));
    mouse
}

#[test]
fn eggs_are_cracked_whisked_and_scrambled_in_melted_butter() {
    let mouse = &mut cooking("scrambled-eggs");
    beat_eggs(mouse).melt_butter().waits_for("Pour the egg mixture");
    assert!(mouse.shows("butter-pool"));
    mouse.tip("mixing-bowl", "pan").waits_for("Scramble the").using("spoon", "pan", |it| it.tap(USE, 2));
    assert!(mouse.shows("scrambled") && !mouse.shows("butter"));
    mouse.waits_for("Turn off").turn("knob", -2).tip("pan", "plate").using("salt", "plate", |it| it.press(USE));
    assert_eq!(mouse.serve(), (vec![], 1.0));
    // Neither the eggs nor the butter that went into it were wasted.
    let measures = mouse.bench.trial.outcome().measures;
    assert_eq!([measures["items_wasted"], measures["first_attempt_quality"]], [0.0, 1.0]);
}

#[test]
fn a_wrong_ingredient_spoils_a_batter_which_is_binned_and_made_again() {
    let mouse = &mut cooking("pancakes");
    mouse.add("flour", "mixing-bowl", 100.0).add("rice", "mixing-bowl", 20.0);
    mouse.sees("wrong ingredient").sees("unwanted batter").tip("mixing-bowl", "bin");
    assert!(!mouse.shows("flour-heap"));
    mouse.sees("100 grams of flour").add("flour", "mixing-bowl", 100.0).sees("a spoonful of sugar");
    mouse.using("spoon", "sugar", |it| it.press(USE).to("mixing-bowl").press(USE));
    mouse.sees("an egg").crack().add("milk", "mixing-bowl", 150.0).using("whisk", "mixing-bowl", |it| it.tap(USE, 8));
    mouse.melt_butter().waits_for("Pour the batter").tip("mixing-bowl", "pan");
    assert!(mouse.shows("batter-pool") && mouse.waits_for("Flip").shows("pancakes"));
    mouse.using("spatula", "pan", |it| it.press(USE)).waits_for("Turn off").turn("knob", -2).tip("pan", "plate");
    assert_eq!(mouse.serve(), (vec!["wrong_item"], 1.0));
}

#[test]
fn burnt_eggs_and_spilled_eggs_are_each_one_mistake_and_all_is_asked_for_again() {
    let mouse = &mut cooking("scrambled-eggs");
    beat_eggs(mouse).melt_butter().waits_for("Pour the egg mixture").tip("mixing-bowl", "pan");
    mouse.waits_for("is burnt").sees("in the bin").turn("knob", -2).tip("pan", "bin");
    beat_eggs(mouse).tip("mixing-bowl", "board").sees("was spilled").sees("three eggs");
    assert_eq!(mouse.bench.texts("mistake", "kind"), ["burnt", "spilled"]);
    assert_eq!(mouse.bench.trial.outcome().measures["items_wasted"], 2.0);
    assert_eq!(mouse.bench.finish(1)["dishes_served"], 1.0);
}

#[test]
fn an_egg_from_the_floor_spoils_the_mixture_that_it_is_cracked_into() {
    let mouse = &mut cooking("scrambled-eggs");
    mouse.crack().to("egg-supply").press(CLICK).at(Vec3::new(1.0, 0.0, -0.9));
    mouse.press(sightline_tick::Controls { drop: true, ..Default::default() });
    mouse.to("egg").press(CLICK).to("mixing-bowl").press(USE).sees("in the bin");
    assert_eq!(mouse.bench.texts("mistake", "kind"), ["dropped", "tainted"]);
    assert_eq!(mouse.bench.finish(1)["first_attempt_quality"], 0.0);
}

#[test]
fn of_several_heaps_on_the_board_a_click_takes_the_one_that_is_pointed_at() {
    let mouse = &mut cooking("pasta-with-tomato-sauce");
    mouse.chop("onion", 5).chop("garlic", 3).chop("carrot", 5);
    for heap in ["onion", "garlic", "carrot"] {
        assert_eq!(mouse.to(&format!("{heap}-cut")).hints(), [format!("Click: take the {heap}")]);
    }
}

#[test]
fn pasta_is_boiled_while_its_sauce_simmers_and_both_meet_on_one_plate() {
    let mouse = &mut cooking("pasta-with-tomato-sauce");
    mouse.chop("onion", 5).chop("garlic", 3).carry("pan", "burner").add("oil", "pan", 15.0);
    mouse.carry("onion-cut", "pan").sees("garlic").carry("garlic-cut", "pan").turn("knob", 2);
    mouse.waits_for("200 millilitres").add("passata", "pan", 200.0).sees("to low").turn("knob", -1).sees("simmer");
    assert!(mouse.shows("passata-pool") && mouse.shows("onion-cut") && mouse.shows("bubbles"));
    mouse.waits_for("Turn off").turn("knob", -1);
    boil(mouse, "pasta", 120.0).sees("sauce over the pasta").tip("pan", "plate");
    mouse.using("herbs", "plate", |it| it.tap(USE, 2));
    assert_eq!(mouse.serve(), (vec![], 1.0));
}

fn boil<'a>(mouse: &'a mut Mouse, packet: &str, grams: f32) -> &'a mut Mouse {
    mouse.sees("Fill a pot").on("pot", [0.0, 0.1, 0.18]).press(CLICK).on("basin", [0.0, 0.0, -0.1]).press(CLICK);
    mouse.turn("tap-handle", 1).wait(1.5).turn("tap-handle", -1);
    mouse.on("pot", [0.0, 0.1, 0.18]).press(CLICK).on("burner", [0.0; 3]).press(CLICK).sees("to high").turn("knob", 3);
    mouse.waits_for("grams of").add(packet, "pot", grams).waits_for("Turn off").turn("knob", -3);
    mouse.on("pot", [0.0, 0.1, 0.18]).press(CLICK).on("basin", [0.0; 3]).press(USE).wait(2.0);
    mouse.on("plate", [0.0; 3]).press(USE).at(Vec3::new(1.95, 0.9, -1.5)).press(CLICK)
}

#[test]
fn a_glaze_of_water_soy_and_sugar_is_poured_into_a_stir_fry() {
    let mouse = &mut cooking("stir-fry");
    boil(mouse, "rice", 100.0).sees("into the jug").on("jug", [0.0, 0.1, 0.0]).press(CLICK);
    mouse.on("basin", [0.0, 0.0, -0.1]).press(CLICK).turn("tap-handle", 1).turn("tap-handle", -1);
    mouse.sees("50 millilitres of water").on("jug", [0.0, 0.13, 0.0]).press(CLICK).to("mixing-bowl").pour(50.0);
    mouse.at(Vec3::new(2.2, 0.9, -1.5)).press(CLICK).sees("soy").add("soy", "mixing-bowl", 30.0);
    mouse.using("spoon", "sugar", |it| it.press(USE).to("mixing-bowl").press(USE).sees("Mix").tap(USE, 4));
    mouse.chop("carrot", 5).on("fridge-door", [0.35, 0.5, 0.06]).press(CLICK).chop("broccoli", 5);
    mouse.carry("pan", "burner").add("oil", "pan", 15.0).carry("carrot-cut", "pan").carry("broccoli-cut", "pan");
    mouse.turn("knob", 3).waits_for("Stir the").using("spoon", "pan", |it| it.tap(USE, 2));
    mouse.waits_for("Turn off").turn("knob", -3).tip("mixing-bowl", "pan").sees("onto the rice").tip("pan", "plate");
    assert_eq!(mouse.serve(), (vec![], 1.0));
}

/// `SIGHTLINE_COOKS` says how many; `--nocapture` shows the figures.
#[test]
fn simulated_cooks_make_each_dish_well_and_several_at_once() {
    let cooks = std::env::var("SIGHTLINE_COOKS").map_or(4, |cooks| cooks.parse().unwrap());
    let together = [
        "scrambled-eggs pancakes pasta-with-tomato-sauce",
        "stir-fry boiled-carrots bread-and-cheese-bake roast-squash",
    ];
    let mut poor = Vec::new();
    for menu in DISHES.into_iter().chain(together) {
        let (mut flawless, mut mistakes, mut dishes) = (Vec::new(), 0.0, 0.0);
        for cook in 0..cooks {
            let measures = Bench::of(menu, ["adaptive", "static"][cook as usize % 2]).finish(cook);
            flawless.extend((measures["mistakes"] == 0.0).then_some(measures["dish_quality"]));
            (mistakes, dishes) = (mistakes + measures["mistakes"], dishes + measures["dishes_served"]);
        }
        println!("{menu}: {mistakes} mistakes in {dishes} dishes; the quality of meals with none: {flawless:?}");
        poor.extend((!flawless.iter().any(|&quality| quality > 0.95) || mistakes > dishes).then_some(menu));
    }
    assert_eq!(poor, [""; 0]);
}

#[test]
fn the_study_s_menus_have_the_kitchen_without_what_only_mixtures_need() {
    let has_bowl = |menu| Mouse::new(Bench::of(menu, "static")).shows("mixing-bowl");
    assert_eq!(["lesson menu-training", "menu-fish", "pancakes"].map(has_bowl), [false, false, true]);
}
