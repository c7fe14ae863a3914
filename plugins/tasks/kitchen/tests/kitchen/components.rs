//! The components are the kitchen's state: a plugin that writes to them changes the meal.

use bevy_app::App;
use bevy_ecs::prelude::*;
use serde_json::Value;
use sightline_kitchen::{Cooking, Doneness, Fixture, Food, Heat, Identity, Knob, Place, Water};
use sightline_tick::Task;
use sightline_trial::{Tick, TickSystems, WorldTrial, world_of};

use crate::bench::{Bench, library, plan};

fn with(plugin: fn(&mut App), menu: &str) -> Bench {
    let bench = Bench::new(&*plan(menu, "static"), Value::Null, true);
    Bench { trial: Box::new(WorldTrial::extend(bench.trial, plugin).unwrap()), ..bench }
}

#[test]
fn each_vessel_tool_burner_and_food_is_an_entity() {
    let (mut bench, mut cook) = (Bench::of("steak", "static"), Cooking.actor(1, 1));
    let kinds = |bench: &Bench, has: fn(&EntityRef) -> bool| {
        let entities = world_of(&*bench.trial).unwrap().iter_entities().filter(has);
        Vec::from_iter(entities.filter_map(|entity| Some(entity.get::<Identity>()?.kind.to_string())))
    };
    assert!(kinds(&bench, |it| it.contains::<Heat>() && it.contains::<Water>()).contains(&"pan".into()));
    assert!(kinds(&bench, |it| !it.contains::<Heat>()).contains(&"knife".into()));
    let world = world_of(&*bench.trial).unwrap();
    assert!(world.iter_entities().filter(|it| it.contains::<Fixture>() && it.contains::<Knob>()).count() >= 4);
    assert!(kinds(&bench, |it| it.contains::<Food>()).is_empty());
    while !bench.texts("action", "action").contains(&"fetch") {
        bench.step_by(&mut *cook);
    }
    assert_eq!(kinds(&bench, |it| it.contains::<Food>()), ["steak"]);
}

#[test]
fn food_whose_doneness_is_written_burns_and_the_assistant_has_it_made_again() {
    fn scorch_once(mut foods: Query<(&Place, &mut Doneness)>, mut is_done: Local<bool>) {
        for (_, mut doneness) in foods.iter_mut().filter(|(place, _)| matches!(place, Place::In { .. })) {
            if doneness.sides[0] > 1.0 && !std::mem::replace(&mut *is_done, true) {
                doneness.sides[0] = 1000.0;
            }
        }
    }
    let plugin: fn(&mut App) = |app| _ = app.add_systems(Tick, scorch_once.in_set(TickSystems::Extend));
    let (mut plain, mut scorched) = (with(|_| {}, "steak"), with(plugin, "steak"));
    for bench in [&mut plain, &mut scorched] {
        bench.finish(1);
    }
    let discards = |bench: &Bench| bench.texts("action", "action").iter().filter(|it| **it == "discard").count();
    assert!(discards(&scorched) > discards(&plain), "{}", scorched.story(40));
    assert!(scorched.texts("mistake", "text").iter().any(|text| text.contains("burnt")), "{}", scorched.story(40));
}

#[test]
fn the_launchers_tab_takes_one_menu_or_any_dishes() {
    let mut tab = Cooking.free_play(&library()).unwrap();
    let mut choose = |name: &str| {
        tab.toggle(tab.options.iter().position(|option| option.name == name).unwrap());
        tab.study_in("data".as_ref())
            .map(|study| study.lines().find(|line| line.starts_with("menu")).unwrap().to_owned())
    };
    assert_eq!(choose("menu-fish"), Err("Choose a menu, or at least one dish.".into()));
    assert_eq!(choose("steak").unwrap(), r#"menu = ["steak"]"#);
    assert_eq!(choose("menu-training").unwrap(), r#"menu = ["menu-training"]"#);
}
