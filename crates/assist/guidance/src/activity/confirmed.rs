//! Steps that nothing senses, which the person confirms or a clock ends, and the resources that steps occupy.

use std::fmt;

use serde::{Deserialize, Serialize};
use sightline_files::{Problems, Source, Spanned, suggest};

use super::{
    Activity, Goal, Origin, Rule, Step, StepType, Wait,
    file::{self, Merged},
};

/// The place of the person among [`Activity::resources`].
pub const PERSON: usize = 0;
const PERSON_NAME: &str = "person";

const DEFAULT_SECONDS: f32 = 30.0;
/// A leap year.
const MAX_SECONDS: f32 = 366.0 * 86_400.0;
const MAX_CAPACITY: u32 = 1_000_000;
const MAX_RESOURCES: usize = 100;

const BY_HAND: &str = "confirmed";
const URGENT: &str = "confirmed_urgent";
const WAIT: &str = "confirmed_wait";

/// Something of which steps occupy a part while they last.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Resource {
    /// As it is declared.
    pub name: String,
    /// How much there is.
    pub capacity: u32,
}

/// A step's id as its file gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a step's id must be a number or text")]
pub enum WrittenId {
    /// Such as `3`.
    Whole(i64),
    /// Such as `3.5`.
    Fraction(f64),
    /// Such as `"chop"`, or `"3"`.
    Text(String),
}

impl fmt::Display for WrittenId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(id) => id.fmt(f),
            Self::Fraction(id) => id.fmt(f),
            Self::Text(id) => id.fmt(f),
        }
    }
}

/// What is known of a step that nothing senses.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Confirmed {
    /// What it works on, by name. These need not be declared.
    pub items: Vec<String>,
    /// What it is done with.
    pub tools: Vec<String>,
    /// What its timer is called, if its time is stated and so is the same for everyone.
    pub timer: Option<String>,
    /// What the person is seen to do in it, in order. Where the application sees it all, that confirms the step.
    pub signs: Vec<Sign>,
    /// Whether it is part of a lesson in the controls: the person is shown how, and must really do it.
    pub teaches: bool,
}

/// One thing that a person does in the course of a confirmed step. What it means is up to the [`World`](super::World).
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sign {
    /// Such as `stir`.
    #[serde(rename = "do")]
    pub action: String,
    /// What it is done to.
    pub item: String,
    /// Where that goes.
    pub to: Option<String>,
}

/// The person, and then the declared resources by name.
pub fn resources(merged: &Merged, problems: &mut Problems) -> Vec<Resource> {
    let mut resources = vec![Resource { name: PERSON_NAME.into(), capacity: 1 }];
    for (index, (name, placed)) in merged.resources.iter().enumerate() {
        if !(1..=MAX_CAPACITY).contains(&placed.value) {
            let message = format!("the capacity of `{name}` is {}", placed.value);
            problems.push(placed.problem(message, format!("Give a whole number from 1 to {MAX_CAPACITY}.")));
        }
        if index == MAX_RESOURCES {
            problems.push(placed.problem(format!("there are more than {MAX_RESOURCES} resources"), "Merge some."));
        }
        if name == PERSON_NAME {
            resources[PERSON].capacity = placed.value;
        } else {
            resources.push(Resource { name: name.clone(), capacity: placed.value });
        }
    }
    resources
}

/// What a step occupies, by its `uses` alone.
pub fn uses(activity: &Activity, step: &file::WrittenStep, faults: &mut Vec<(String, String)>) -> Vec<(usize, u32)> {
    let mut uses = Vec::new();
    for (name, &amount) in step.uses.iter().flatten() {
        match activity.resources.iter().enumerate().find(|(_, resource)| resource.name == *name) {
            None => {
                let remedy = suggest(name, activity.resources.iter().map(|resource| resource.name.as_str()));
                faults.push((format!("`{name}` is not in `resources`"), remedy));
            }
            Some((_, Resource { capacity, .. })) if amount > *capacity => faults.push((
                format!("it uses {amount} of `{name}`, whose capacity is {capacity}"),
                "Use less, or raise the capacity in `resources`.".into(),
            )),
            Some((index, _)) => uses.extend((amount > 0).then_some((index, amount))),
        }
    }
    uses.sort_unstable();
    uses
}

/// Compiles a step that has no `type`, for the task that is being added.
pub fn step(
    activity: &mut Activity,
    task: &file::Task,
    spanned: &Spanned<file::WrittenStep>,
    source: &Source,
    problems: &mut Problems,
) -> Option<Step> {
    let step = spanned.get_ref();
    let mut faults = Vec::new();
    let [text, timer] =
        [&step.text, &step.timer].map(|text| text.as_ref().map(|it| activity.language.passage(source, it)));
    let text = text.as_deref().unwrap_or_default().trim();
    if step.item.is_some() || step.to.is_some() || step.with.is_some() || step.amount.is_some() {
        let remedy = "Give it a `type`; or, if the person confirms it, leave out `item`, `to`, `with` and `amount`.";
        faults.push(("`type` is missing".into(), remedy.into()));
    } else if text.is_empty() {
        faults.push(("it has neither `type` nor `text`".into(), "Say what to do, as `text = \"…\"`.".into()));
    }
    for (key, value, least) in [("seconds", step.seconds, 0.0), ("grace_s", step.grace_s, 1.0)] {
        if let Some(value) = value.filter(|value| !(least..=MAX_SECONDS).contains(value)) {
            faults.push((format!("`{key}` is {value}"), format!("Give a number from {least} to {MAX_SECONDS}.")));
        }
    }
    let uses = if step.uses.is_some() { uses(activity, step, &mut faults) } else { vec![(PERSON, 1)] };
    let waits = goes_by_itself(step);
    if step.grace_s.is_some() && !waits {
        faults.push(("only a wait has a `grace_s`".into(), "Remove it, or give the step `uses = {}`.".into()));
    }
    if waits && !step.signs.is_empty() {
        faults.push(("a wait has no `signs`".into(), "Give them to the step that sets it going.".into()));
    }
    if step.teaches && step.signs.is_empty() {
        faults.push(("it `teaches`, but has no `signs`".into(), "Say in `signs` what the person must do.".into()));
    }
    let is_sound = faults.is_empty();
    for (message, remedy) in faults {
        problems.push(source.problem(spanned.span(), format!("step `{}`: {message}", step.id.get_ref()), remedy));
    }
    let mut can_spoil = task.steps.iter().map(Spanned::get_ref).filter(|other| other.grace_s.is_some());
    let is_needed = |wait: &file::WrittenStep| {
        step.after.iter().chain(&step.follows).any(|need| need.get_ref().to_string() == wait.id.get_ref().to_string())
    };
    let type_name = match () {
        () if waits => WAIT,
        () if step.urgent.unwrap_or_else(|| can_spoil.any(is_needed)) => URGENT,
        () => BY_HAND,
    };
    is_sound.then(|| Step {
        id: format!("{}.{}", task.name.get_ref(), step.id.get_ref()),
        written_id: step.id.get_ref().clone(),
        text: text.into(),
        action: "confirm".into(),
        property: String::new(),
        item: String::new(),
        to: None,
        with: None,
        is_made: false,
        amount: 1.0,
        seconds: step.seconds.unwrap_or(DEFAULT_SECONDS),
        wait: waits.then(|| Wait {
            timer: timer.clone().unwrap_or_else(|| text.into()),
            grace_s: step.grace_s,
            early: None,
        }),
        uses,
        confirmed: Some(Confirmed {
            items: step.items.clone(),
            tools: step.tools.clone(),
            timer,
            signs: step.signs.clone(),
            teaches: step.teaches,
        }),
        text_at_hand: None,
        typed_s: None,
        undoing: None,
        rule: Rule {
            step_type: step_type(activity, type_name),
            task: Some(activity.tasks.len()),
            item_kind: usize::MAX,
            urgent: type_name == URGENT,
            ..Rule::default()
        },
        origin: Origin(source.clone(), spanned.span()),
    })
}

fn goes_by_itself(step: &file::WrittenStep) -> bool {
    step.uses.as_ref().is_some_and(|uses| uses.get(PERSON_NAME).is_none_or(|&amount| amount == 0))
}

/// One of the built-in types, added when it is first used so that other activities' user models are no larger.
fn step_type(activity: &mut Activity, name: &str) -> usize {
    let types = &mut activity.step_types;
    types.iter().position(|known| known.name == name).unwrap_or_else(|| {
        types.push(StepType { name: name.into(), family: BY_HAND.into(), goal: Goal::AtLeast, needs_words: true });
        types.len() - 1
    })
}

/// Whether a declared step type would be taken for a built-in one.
pub fn is_built_in(step_type: &str) -> bool {
    [BY_HAND, URGENT, WAIT].contains(&step_type)
}
