//! Checks and resolves what tasks are written in: things, actions, mistakes, step types and modalities.

use std::collections::BTreeMap;

use sightline_files::{Problems, Source, Spanned, suggest};
use sightline_language::{Blank, Language};

use super::{
    Activity, Goal, Kind, Limit, StepType, Usage, World, confirmed,
    file::{self, Merged, Name, Placed},
    mistakes,
};
use crate::Modalities;

/// The user model's size grows with the square of this.
const MAX_STEP_TYPES: usize = 100;

/// A day, in seconds; also the largest amount.
pub const MAX_NUMBER: f32 = 86_400.0;

/// An activity with no steps yet.
pub fn compile(merged: &Merged, language: Language, world: Option<&dyn World>, problems: &mut Problems) -> Activity {
    check_modalities(merged, world, problems);
    check_mistakes(merged, &language, problems);
    for (index, (name, step_type)) in merged.step_types.iter().enumerate() {
        if index == MAX_STEP_TYPES {
            let message = format!("there are more than {MAX_STEP_TYPES} step types");
            problems.push(step_type.problem(message, "Share types, and give steps their own `text`."));
        }
        check_step_type(name, step_type, merged, problems);
    }
    let mut properties: Vec<String> = merged.actions.values().flat_map(|action| action.value.sets.clone()).collect();
    properties.sort();
    properties.dedup();
    let kinds = merged.things.iter().map(|(id, thing)| Kind {
        id: id.clone(),
        name: thing.value.name.clone().unwrap_or_else(|| id.clone()),
        from: thing.value.from.clone(),
        spot: world.and_then(|world| world.spot(id)),
        usage: if thing.value.usage == Usage::Made { Usage::Supplied } else { thing.value.usage },
        is_made: thing.value.usage == Usage::Made,
        limits: properties.iter().map(|property| stray_limit(merged, property, thing.value.usage)).collect(),
    });
    let step_types = merged.step_types.iter().map(|(name, Placed { value, .. })| StepType {
        name: name.clone(),
        family: value.family.clone().unwrap_or_else(|| name.clone()),
        goal: value.goal,
        needs_words: value.needs_words || value.wait.is_some(),
    });
    let spoilers = merged.actions.iter().filter_map(|(name, action)| {
        action.value.spoils.as_ref().map(|mistake| (name.clone(), mistake.get_ref().clone()))
    });
    let placing = merged.step_types.values().filter(|placed| matches!(placed.value.goal, Goal::Is | Goal::IsNot));
    let placing = Vec::from_iter(placing.filter_map(|placed| Some(placed.value.property.as_ref()?.get_ref())));
    Activity {
        places: (0..properties.len()).filter(|&property| placing.contains(&&properties[property])).collect(),
        title: String::new(),
        language,
        correction: None,
        resources: confirmed::resources(merged, problems),
        modalities: merged.modalities.as_ref().map(|list| list.value.clone()).unwrap_or_default(),
        template: merged.template.as_ref().map(|template| template.value.clone()).unwrap_or_default(),
        kinds: kinds.collect(),
        spoilers: spoilers.collect(),
        mistakes: sentences(merged),
        step_types: step_types.collect(),
        properties,
        tasks: Vec::new(),
        roles: Vec::new(),
        steps: Vec::new(),
        sorted: Vec::new(),
    }
}

/// Looks up a name, or reports it as an unknown `noun`.
pub fn find<'a, T>(
    known: &'a BTreeMap<String, T>,
    name: &Name,
    noun: &str,
    source: &Source,
    problems: &mut Problems,
) -> Option<(usize, &'a T)> {
    let found = known.iter().enumerate().find(|(_, (key, _))| *key == name.get_ref());
    if found.is_none() {
        let remedy = suggest(name.get_ref(), known.keys().map(String::as_str));
        problems.push(source.problem(name.span(), format!("unknown {noun} `{}`", name.get_ref()), remedy));
    }
    found.map(|(index, (_, value))| (index, value))
}

/// The message and remedy for each named number that is not between its least value and [`MAX_NUMBER`].
pub fn out_of_range(numbers: &[(&str, Option<f32>, f32)]) -> Vec<(String, String)> {
    let wrong = numbers.iter().filter_map(|&(key, value, least)| Some((key, value?, least)));
    wrong
        .filter(|(_, value, least)| !(*least..=MAX_NUMBER).contains(value))
        .map(|(key, value, least)| {
            (format!("`{key}` is {value}"), format!("Give a number from {least} to {MAX_NUMBER}."))
        })
        .collect()
}

fn sentences(merged: &Merged) -> BTreeMap<String, String> {
    let defaults = [
        (mistakes::WRONG_ITEM, "That is not needed."),
        (mistakes::WRONG_AMOUNT, "That is not the right amount."),
        (mistakes::WRONG_ORDER, "A step was left out."),
        (mistakes::WRONG_CONTROL, "That should be off."),
    ];
    let declared = merged.mistakes.iter().map(|(name, text)| (name.as_str(), text.value.as_str()));
    defaults.into_iter().chain(declared).map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
}

fn stray_limit(merged: &Merged, property: &str, usage: Usage) -> Option<Limit> {
    let setters = merged.actions.values().filter(|action| action.value.sets.iter().any(|set| set == property));
    let stray = setters.filter_map(|action| action.value.stray.as_ref()).next()?;
    matches!(usage, Usage::Supplied | Usage::Made).then(|| Limit {
        good: stray.tolerance,
        allowed: stray.tolerance,
        ruins: stray.ruins.unwrap_or(f32::INFINITY),
        mistake: stray.mistake.get_ref().clone(),
    })
}

fn check_modalities(merged: &Merged, world: Option<&dyn World>, problems: &mut Problems) {
    if let Some(list) = &merged.modalities {
        if list.value.len() > Modalities::MAX || !list.value.iter().any(|modality| modality.words) {
            let remedy = format!("Declare at most {}, at least one of them with `words = true`.", Modalities::MAX);
            problems.push(list.problem("these modalities cannot be used", remedy));
        }
        for (index, modality) in list.value.iter().enumerate() {
            if list.value[..index].iter().any(|earlier| earlier.name == modality.name) {
                problems.push(list.problem(format!("two modalities are called `{}`", modality.name), "Rename one."));
            }
            if let Some(known) = world.map(World::modalities).filter(|known| !known.contains(&modality.name.as_str())) {
                let remedy = suggest(&modality.name, known.iter().copied());
                problems.push(list.problem(format!("modality `{}` cannot be presented", modality.name), remedy));
            }
            for (message, remedy) in out_of_range(&[("without", Some(modality.without), 0.01)]) {
                problems.push(list.problem(message, remedy));
            }
        }
    }
    if let Some(template) = &merged.template {
        let t = &template.value;
        let numbers =
            [t.person, t.family, t.step_type, t.modality, t.interaction, t.same_family, t.other_family, t.preference];
        if numbers.iter().any(|number| !(0.0..=10.0).contains(number))
            || !(0.01..=10.0).contains(&t.noise)
            || !(0.0..=1.0).contains(&t.today_share)
        {
            let remedy = "Give numbers from 0 to 10, a `noise` of at least 0.01, and a `today_share` of at most 1.";
            problems.push(template.problem("a number of `user_model` is out of range", remedy));
        }
    }
}

fn check_mistakes(merged: &Merged, language: &Language, problems: &mut Problems) {
    for text in merged.mistakes.values() {
        let (written, blanks) =
            (Spanned::new(text.span.clone(), text.value.clone()), [("item", Some(Blank::Name("that")))]);
        if let Err((message, remedy)) = language.sentence(&text.source, &written, &blanks) {
            problems.push(text.problem(message, remedy));
        }
    }
    let known = sentences(merged);
    for action in merged.actions.values() {
        let stray = action.value.stray.as_ref();
        for name in action.value.spoils.iter().chain(stray.map(|stray| &stray.mistake)) {
            find(&known, name, "mistake", &action.source, problems);
        }
        let numbers = [("tolerance", stray.map(|s| s.tolerance), 0.0), ("ruins", stray.and_then(|s| s.ruins), 0.01)];
        for (message, remedy) in out_of_range(&numbers) {
            problems.push(action.problem(message, remedy));
        }
    }
    for step_type in merged.step_types.values() {
        for name in step_type.value.wait.iter().flat_map(|wait| wait.early.iter().chain(&wait.late)) {
            find(&known, name, "mistake", &step_type.source, problems);
        }
    }
}

fn check_step_type(name: &str, placed: &Placed<file::StepType>, merged: &Merged, problems: &mut Problems) {
    let step_type = &placed.value;
    let grace_s = step_type.wait.as_ref().and_then(|wait| wait.grace_s);
    let mut faults = out_of_range(&[
        ("seconds", Some(step_type.seconds), 0.1),
        ("amount", step_type.amount, 0.0),
        ("tolerance", step_type.tolerance, 0.0),
        ("ruins", step_type.ruins, 0.01),
        ("grace_s", grace_s, 1.0),
    ]);
    if step_type.property.is_none() && !matches!(step_type.goal, Goal::Gone | Goal::Undone) {
        faults.push((format!("step type `{name}` has no `property`"), "Name one that its action sets.".into()));
    }
    if confirmed::is_built_in(name) {
        faults.push((format!("the name `{name}` is taken"), "Rename the step type.".into()));
    }
    if step_type.wait.is_some() && step_type.goal != Goal::AtLeast {
        faults.push((format!("step type `{name}` waits, so its value must rise"), "Set `goal = \"at_least\"`.".into()));
    }
    let undo =
        step_type.undo.as_ref().and_then(|undo| find(&merged.step_types, undo, "step type", &placed.source, problems));
    let is_undoable = step_type.wait.is_none() && matches!(step_type.goal, Goal::Is | Goal::AtLeast);
    if undo.is_some_and(|(_, undo)| undo.value.goal != Goal::Undone || !is_undoable) {
        let remedy = "Give `undo` only to a type that is done by hand, with the goal `is` or `at_least`, and name a \
                      type with `goal = \"undone\"`.";
        faults.push((format!("step type `{name}` cannot be undone like this"), remedy.into()));
    }
    for (message, remedy) in faults {
        problems.push(placed.problem(message, remedy));
    }
    let action = find(&merged.actions, &step_type.action, "action", &placed.source, problems);
    // A file that declares an action anew need not keep up with included step types that it does not use.
    let mut steps = merged.tasks.iter().flat_map(|task| &task.value.steps);
    let is_used = steps.any(|step| step.get_ref().step_type.as_ref().is_some_and(|it| it.get_ref() == name));
    if let (Some((_, action)), Some(property)) = (action, &step_type.property)
        && (is_used || action.source.text() == placed.source.text())
        && !property.get_ref().contains('{')
        && !action.value.sets.contains(property.get_ref())
    {
        let message = format!("action `{}` does not set `{}`", step_type.action.get_ref(), property.get_ref());
        let remedy = suggest(property.get_ref(), action.value.sets.iter().map(String::as_str));
        problems.push(placed.source.problem(property.span(), message, remedy));
    }
}
