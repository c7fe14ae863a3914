//! The least world that can carry out the built-in dishes' steps.

use std::sync::Arc;

use sightline_files::{Library, Shelf, Source};
use sightline_guidance::{Action, Activity, Plan, PlannedStep, Step, Target, Targets, Tracker, Value};

/// Their ids are their places here.
pub const THINGS: [&str; 37] = [
    "pan",
    "pan",
    "pot",
    "pot",
    "tray",
    "burner",
    "burner",
    "burner",
    "burner",
    "oven",
    "plate",
    "plate",
    "plate",
    "plate",
    "board",
    "sink",
    "mat",
    "knife",
    "spatula",
    "spoon",
    "oil",
    "salt",
    "pepper",
    "paprika",
    "herbs",
    "bowl",
    "bowl",
    "bowl",
    "jug",
    "baking-dish",
    "whisk",
    "flour",
    "sugar",
    "milk",
    "pasta",
    "rice",
    "passata",
];

pub fn library() -> Library {
    Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).unwrap()
}

/// Names are separated by spaces.
pub fn activity(names: &str) -> Arc<Activity> {
    let library = library();
    let sources: Vec<_> = names.split(' ').map(|name| library.open(Shelf::Activities, name).unwrap()).collect();
    Arc::new(Activity::load(&sources, &library, None).unwrap_or_else(|problems| panic!("{problems}")))
}

pub fn tracker(activity: &Arc<Activity>) -> Tracker {
    Tracker::new(activity.clone(), (0..).zip(THINGS))
}

/// The thing that a step acts on: a new one takes `fresh` as its id.
pub fn item(targets: &Targets, fresh: u32) -> u32 {
    if let Some(Target::Thing(id)) = targets.item { id } else { fresh }
}

/// The action that does a step, unless that is to throw something away.
pub fn doing<'a>(step: &'a Step, targets: &Targets, fresh: u32) -> Option<Action<'a>> {
    let value = match targets.to {
        Some(Target::Thing(_)) if step.text.contains(" out of ") => Value::Amount(0.0),
        Some(Target::Thing(place)) if step.action != "add" => Value::Thing(place),
        _ => Value::Amount(step.amount),
    };
    let action = Action {
        name: &step.action,
        thing: item(targets, fresh),
        kind: &step.item,
        sets: Some((&step.property, value)),
    };
    (step.action != "discard").then_some(action)
}

/// How many of a kind are among [`THINGS`].
pub fn count(kind: &str) -> Option<usize> {
    Some(THINGS.iter().filter(|thing| **thing == kind).count())
}

/// A task graph as an activity.
pub fn graph(graph: &serde_json::Value) -> Arc<Activity> {
    let loaded = sightline_recipes::load(&[Source::new("graph.json", &graph.to_string())], &Library::default(), None);
    Arc::new(loaded.unwrap_or_else(|problems| panic!("{problems}")))
}

/// A step's place in a plan.
pub fn slot<'a>(plan: &'a Plan, step: &Step) -> &'a PlannedStep {
    plan.steps.iter().find(|planned| planned.id == step.written_id || planned.id.to_string() == step.id).unwrap()
}
