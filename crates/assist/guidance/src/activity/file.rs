//! Activity files as they are written, and their includes. docs/reference/activities.md explains each key.

use std::{collections::BTreeMap, ops::Range};

use serde::{Deserialize, de::IgnoredAny};
use sightline_files::{Library, Problem, Problems, Shelf, Source, Spanned};

use super::{Sign, Translate, WrittenId};

const VERSION: u32 = 1;
const MAX_INCLUDE_DEPTH: usize = 8;

pub type Name = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    title: Option<String>,
    #[serde(default)]
    include: Vec<Name>,
    modalities: Option<Spanned<Vec<Modality>>>,
    user_model: Option<Spanned<Template>>,
    #[serde(default)]
    resources: BTreeMap<String, Spanned<u32>>,
    #[serde(default)]
    things: BTreeMap<String, Spanned<Thing>>,
    #[serde(default)]
    actions: BTreeMap<String, Spanned<Action>>,
    #[serde(default)]
    mistakes: BTreeMap<String, Name>,
    #[serde(default)]
    step_types: BTreeMap<String, Spanned<StepType>>,
    #[serde(default)]
    tasks: Vec<Spanned<Task>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modality {
    pub name: String,
    /// Whether it carries the step's sentence.
    #[serde(default)]
    pub words: bool,
    /// How much longer a step is expected to take when this one is off.
    #[serde(default = "one")]
    pub without: f32,
}

/// What is believed of a new person. Spreads are standard deviations of the natural log of a duration.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Template {
    pub person: f32,
    /// The share of `person`'s variance that holds for one performance only, from 0 to 1.
    pub today_share: f32,
    pub family: f32,
    pub step_type: f32,
    pub modality: f32,
    pub interaction: f32,
    pub noise: f32,
    /// How much a switch counts for another type of the same family, and for any other type.
    pub same_family: f32,
    pub other_family: f32,
    /// The log of the factor by which a sure preference may slow a step and still be followed.
    pub preference: f32,
}

impl Default for Template {
    fn default() -> Self {
        Self {
            person: 0.35,
            today_share: 0.25,
            family: 0.15,
            step_type: 0.25,
            modality: 0.12,
            interaction: 0.06,
            noise: 0.3,
            same_family: 0.6,
            other_family: 0.15,
            preference: 1.5,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thing {
    pub name: Option<String>,
    #[serde(rename = "use")]
    pub usage: Usage,
    #[serde(default)]
    pub from: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Usage {
    /// Worked on, can be spoiled, and never runs out.
    Supplied,
    /// As `Supplied`, but it comes into being when something is added to it. What it is shows in what it is made of.
    Made,
    /// Serves one task at a time.
    Held,
    /// Serves one task and leaves with its result.
    Kept,
    /// Serves any number of tasks, and any one of the kind will do.
    Shared,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    #[serde(default)]
    pub sets: Vec<String>,
    pub spoils: Option<Name>,
    pub stray: Option<Stray>,
}

/// What it means when an action sets a property that no step asks of that kind of thing.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stray {
    pub mistake: Name,
    #[serde(default)]
    pub tolerance: f32,
    pub ruins: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepType {
    pub action: Name,
    pub family: Option<String>,
    pub text: Name,
    pub text_at_hand: Option<Name>,
    pub text_joining: Option<Name>,
    pub goal: Goal,
    pub property: Option<Name>,
    #[serde(default)]
    pub keeps: Keeps,
    pub seconds: f32,
    pub amount: Option<f32>,
    #[serde(default)]
    pub amount_words: Vec<String>,
    pub tolerance: Option<f32>,
    pub ruins: Option<f32>,
    #[serde(default)]
    pub needs_words: bool,
    #[serde(default)]
    pub urgent: bool,
    pub wait: Option<Wait>,
    /// The type of the step that undoes it.
    pub undo: Option<Name>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    AtLeast,
    AtMost,
    Exactly,
    Is,
    IsNot,
    /// No spoiled thing of the kind is left. The tracker makes such steps; tasks do not.
    Gone,
    /// Nothing of another step is in the way. The tracker makes these too.
    Undone,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keeps {
    /// Must hold at the end.
    #[default]
    Result,
    /// Must hold while a step that needs it is left.
    Setup,
    /// Must hold once, after the steps that it needs.
    Once,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    pub timer: Name,
    pub grace_s: Option<f32>,
    pub early: Option<Name>,
    pub late: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub name: Name,
    pub title: Name,
    pub steps: Vec<Spanned<WrittenStep>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(expecting = "struct Step")]
pub struct WrittenStep {
    pub id: Spanned<WrittenId>,
    /// Absent for a step that the person confirms.
    #[serde(rename = "type")]
    pub step_type: Option<Name>,
    pub item: Option<Name>,
    pub to: Option<Name>,
    pub with: Option<Name>,
    pub amount: Option<f32>,
    pub seconds: Option<f32>,
    pub grace_s: Option<f32>,
    pub text: Option<Name>,
    #[serde(default)]
    pub after: Vec<Spanned<WrittenId>>,
    #[serde(default)]
    pub follows: Vec<Spanned<WrittenId>>,
    pub uses: Option<BTreeMap<String, u32>>,
    pub timer: Option<Name>,
    #[serde(default)]
    pub items: Vec<String>,
    #[serde(default)]
    pub tools: Vec<String>,
    #[serde(default)]
    pub signs: Vec<Sign>,
    #[serde(default)]
    pub teaches: bool,
    pub urgent: Option<bool>,
}

fn one() -> f32 {
    1.0
}

/// A declaration and where it stands.
pub struct Placed<T> {
    pub value: T,
    pub source: Source,
    pub span: Range<usize>,
}

impl<T> Placed<T> {
    fn new(spanned: Spanned<T>, source: &Source) -> Self {
        Self { span: spanned.span(), value: spanned.into_inner(), source: source.clone() }
    }

    pub fn problem(&self, message: impl Into<String>, remedy: impl Into<String>) -> Problem {
        self.source.problem(self.span.clone(), message, remedy)
    }
}

/// Several files as one. A later declaration replaces an earlier one of the same name.
#[derive(Default)]
pub struct Merged {
    pub titles: Vec<String>,
    pub modalities: Option<Placed<Vec<Modality>>>,
    pub template: Option<Placed<Template>>,
    pub resources: BTreeMap<String, Placed<u32>>,
    pub things: BTreeMap<String, Placed<Thing>>,
    pub actions: BTreeMap<String, Placed<Action>>,
    pub mistakes: BTreeMap<String, Placed<String>>,
    pub step_types: BTreeMap<String, Placed<StepType>>,
    pub tasks: Vec<Placed<Task>>,
    seen: Vec<Source>,
}

impl Merged {
    pub fn read(sources: &[Source], library: &Library, translate: Translate) -> Result<Self, Problems> {
        let (mut merged, mut problems) = (Self::default(), Problems::default());
        for source in sources {
            merged.add(source, (library, translate), &mut Vec::new(), &mut problems);
        }
        merged.spell_out_things();
        problems.or(merged)
    }

    /// An action that sets `*` has a property named after each thing, where no other action has that property.
    fn spell_out_things(&mut self) {
        let is_set = |name: &String| self.actions.values().any(|action| action.value.sets.contains(name));
        let things = Vec::from_iter(self.things.keys().filter(|name| !is_set(name)).cloned());
        for action in self.actions.values_mut() {
            if let Some(at) = action.value.sets.iter().position(|set| set == "*") {
                action.value.sets.splice(at..=at, things.clone());
            }
        }
    }

    fn add(
        &mut self,
        source: &Source,
        (library, translate): (&Library, Translate),
        open: &mut Vec<Source>,
        problems: &mut Problems,
    ) {
        if self.seen.iter().any(|seen| seen.text() == source.text()) {
            return;
        }
        self.seen.push(source.clone());
        let Some(source) = &problems.take(translate(source)) else { return };
        let Some(file) = problems.take(source.parse::<File>("activity", VERSION)) else { return };
        open.push(source.clone());
        for name in &file.include {
            let Some(included) = problems.take(library.follow(Shelf::Activities, name, source)) else { continue };
            if open.iter().any(|outer| outer.text() == included.text()) {
                let message = format!("`{}` includes this file in turn", name.get_ref());
                problems.push(source.problem(name.span(), message, "Remove one of the two includes."));
            } else if open.len() > MAX_INCLUDE_DEPTH {
                let message = format!("includes are nested more than {MAX_INCLUDE_DEPTH} deep");
                problems.push(source.problem(name.span(), message, "Include the files from one place."));
            } else {
                self.add(&included, (library, translate), open, problems);
            }
        }
        open.pop();
        if open.is_empty() {
            self.titles
                .extend(file.title.or_else(|| file.tasks.first().map(|task| task.get_ref().title.get_ref().clone())));
        }
        fn placed<T>(map: BTreeMap<String, Spanned<T>>, source: &Source) -> impl Iterator<Item = (String, Placed<T>)> {
            map.into_iter().map(|(name, value)| (name, Placed::new(value, source)))
        }
        self.modalities = file.modalities.map(|list| Placed::new(list, source)).or(self.modalities.take());
        self.template = file.user_model.map(|template| Placed::new(template, source)).or(self.template.take());
        self.resources.extend(placed(file.resources, source));
        self.things.extend(placed(file.things, source));
        self.actions.extend(placed(file.actions, source));
        self.mistakes.extend(placed(file.mistakes, source));
        self.step_types.extend(placed(file.step_types, source));
        self.tasks.extend(file.tasks.into_iter().map(|task| Placed::new(task, source)));
    }
}
