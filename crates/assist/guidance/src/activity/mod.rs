//! An activity, checked and with every name resolved.

mod cast;
mod confirmed;
mod file;
mod graph;
mod shape;
mod steps;
mod undoing;
mod vocabulary;
mod wording;

use std::{collections::BTreeMap, fmt, ops::Range, sync::Arc};

pub use confirmed::{Confirmed, PERSON, Resource, Sign, WrittenId};
pub(crate) use file::{Goal, Keeps, Modality, Template, Usage};
use sightline_files::{Library, Problem, Problems, Source};
use sightline_language::Language;

use crate::{Modalities, user_model::Correction};

/// The mistakes that the tracker knows without being told. An activity words them, and may add others.
pub(crate) mod mistakes {
    pub const WRONG_ITEM: &str = "wrong_item";
    pub const WRONG_AMOUNT: &str = "wrong_amount";
    pub const WRONG_ORDER: &str = "wrong_order";
    pub const WRONG_CONTROL: &str = "wrong_control";
}

/// A point on the floor, in metres.
pub type Spot = [f32; 2];

/// What can be done and sensed where an activity takes place, so that impossible steps are found when it is read.
pub trait World {
    /// How many things of a kind there are, or `None` if there are none.
    fn count(&self, kind: &str) -> Option<usize>;

    /// Why a step cannot be done here once the steps that it `needs` are done, and the remedy.
    fn objection(&self, step: &Step, needs: &[&Step]) -> Option<(String, String)>;

    /// Where things of a kind are at the start, if that is known. Plans then allow for the walks between steps.
    fn spot(&self, _kind: &str) -> Option<Spot> {
        None
    }

    /// The names of the modalities that it can present.
    fn modalities(&self) -> &[&str];
}

/// Makes an activity file of a file in another format, and leaves an activity file as it is.
pub type Translate = fn(&Source) -> Result<Source, Problems>;

/// Tasks made of steps, and the vocabulary that they are written in.
#[derive(Debug, Clone)]
pub struct Activity {
    title: String,
    language: Language,
    resources: Vec<Resource>,
    pub(crate) modalities: Vec<Modality>,
    pub(crate) template: Template,
    /// Once it has [started from](Activity::start_from) earlier people's times.
    pub(crate) correction: Option<Arc<Correction>>,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) properties: Vec<String>,
    /// Those of them that say where a thing is.
    pub(crate) places: Vec<usize>,
    /// The mistake that each action makes whenever it is done.
    pub(crate) spoilers: BTreeMap<String, String>,
    pub(crate) mistakes: BTreeMap<String, String>,
    pub(crate) step_types: Vec<StepType>,
    pub(crate) tasks: Vec<Task>,
    pub(crate) roles: Vec<Role>,
    /// The tracker's own steps of throwing away, then the tasks' in written order, and then those of undoing.
    pub(crate) steps: Vec<Step>,
    /// Steps after those that they need.
    pub(crate) sorted: Vec<usize>,
}

/// One step of a task. Things are named by their kinds.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Step {
    /// `task.step`, unique in the activity.
    pub id: String,
    /// As its file gives it, unique in its task.
    pub written_id: WrittenId,
    /// The sentence that cues it.
    pub text: String,
    /// The action type that does it.
    pub action: String,
    /// The property of `item` that it changes.
    pub property: String,
    /// What it changes.
    pub item: String,
    /// Where that goes, or what it leaves.
    pub to: Option<String>,
    /// The tool or substance.
    pub with: Option<String>,
    /// Whether `item` is something that the person makes, such as a batter.
    pub is_made: bool,
    /// The value that it aims for.
    pub amount: f32,
    /// How long it takes someone of whom nothing is known.
    pub seconds: f32,
    /// Present if it goes on by itself.
    pub wait: Option<Wait>,
    /// Places in [`Activity::resources`], each with the amount that it occupies from its start to its end.
    pub uses: Vec<(usize, u32)>,
    /// Present if nothing senses it. Its `item` and `property` are then empty.
    pub confirmed: Option<Confirmed>,
    /// The sentence for when its item need not be fetched.
    pub(crate) text_at_hand: Option<String>,
    /// The file's `seconds`, if those have been corrected.
    pub(crate) typed_s: Option<f32>,
    pub(crate) undoing: Option<Undoing>,
    pub(crate) rule: Rule,
    pub(crate) origin: Origin,
}

/// What the step that undoes another has of its own.
#[derive(Debug, Clone)]
pub(crate) struct Undoing {
    pub step_type: usize,
    pub action: String,
    pub text: String,
    pub seconds: f32,
}

/// Where a step is written.
#[derive(Clone)]
pub(crate) struct Origin(Source, Range<usize>);

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("..")
    }
}

impl Step {
    /// Numbers that tell its `item` and its `to` from other things of their kinds.
    pub fn things(&self) -> (Option<usize>, Option<usize>) {
        (self.rule.item, self.rule.to)
    }

    /// The name of its task, unless it is to throw something away or to undo another.
    pub fn task(&self) -> Option<&str> {
        self.rule.task.and(self.id.get(..self.rule.task_name_length))
    }

    /// A problem at the line where it is written.
    pub fn problem(&self, message: impl Into<String>, remedy: impl Into<String>) -> Problem {
        self.origin.0.problem(self.origin.1.clone(), message, remedy)
    }

    /// Whether it takes `seconds` whoever does it: it is a wait, or its time is stated.
    pub fn has_fixed_time(&self) -> bool {
        self.wait.is_some() || self.confirmed.as_ref().is_some_and(|confirmed| confirmed.timer.is_some())
    }
}

/// How a step goes on by itself.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Wait {
    /// What its timer is called.
    pub timer: String,
    /// How long it may run over before its item is spoiled.
    pub grace_s: Option<f32>,
    pub(crate) early: Option<String>,
}

/// A step in the tracker's terms: indices into the activity.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rule {
    pub step_type: usize,
    /// Absent for a step of throwing away or undoing, as is `item`.
    pub task: Option<usize>,
    /// Its id begins with that.
    pub task_name_length: usize,
    /// The step that it undoes.
    pub undoes: Option<usize>,
    /// No kind's, for a confirmed step.
    pub item_kind: usize,
    pub item: Option<usize>,
    pub to_kind: Option<usize>,
    pub to: Option<usize>,
    pub with: Option<usize>,
    /// Whether `with` goes into the item, and is then gone.
    pub uses_up: bool,
    pub property: usize,
    pub keeps: Keeps,
    /// It ends the wait that it follows, and so goes first.
    pub urgent: bool,
    /// Steps that come first. Those also in `strict` are a mistake to leave out.
    pub needs: Vec<usize>,
    pub strict: Vec<usize>,
    pub needed_by: Vec<usize>,
    /// Earlier steps that undo this one if they are done again.
    pub undone_by: Vec<usize>,
    /// Steps that must not be left when it starts: its needs, and earlier ones whose set-up it would undo.
    pub waits_for: Vec<usize>,
    /// Held and kept roles that it occupies.
    pub uses: Vec<usize>,
}

#[derive(Debug, Clone)]
pub(crate) struct Kind {
    pub id: String,
    pub name: String,
    pub from: String,
    pub spot: Option<Spot>,
    /// What is made counts as supplied.
    pub usage: Usage,
    pub is_made: bool,
    /// By property.
    pub limits: Vec<Option<Limit>>,
}

/// How far a property may rise.
#[derive(Debug, Clone)]
pub(crate) struct Limit {
    /// Quality falls from here.
    pub good: f32,
    /// Past this it is a mistake.
    pub allowed: f32,
    /// From here the thing is spoiled.
    pub ruins: f32,
    pub mistake: String,
}

#[derive(Debug, Clone)]
pub(crate) struct StepType {
    pub name: String,
    pub family: String,
    pub goal: Goal,
    pub needs_words: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Task {
    pub name: String,
    pub title: String,
    pub steps: Range<usize>,
    pub roles: Range<usize>,
}

/// A task's need of one thing of a kind.
#[derive(Debug, Clone)]
pub(crate) struct Role {
    pub task: usize,
    pub kind: usize,
    /// Tells it from the task's others of that kind.
    pub label: String,
    /// The last step that mixes it into something made, if one does.
    pub used_up_by: Option<usize>,
    /// Whether it is an ingredient that only prepares for other steps, as the butter in a pan does.
    pub is_passing: bool,
    /// One more than that of what goes into it. Contents are bound before their containers.
    pub depth: usize,
}

/// The part of a wait's grace that costs no quality.
pub(crate) const FREE_GRACE: f32 = 0.4;

/// The quality lost on the brink of ruin.
pub(crate) const WORST_LOSS: f32 = 0.6;

impl Activity {
    /// Reads files as one activity and reports all that is wrong with them. With a `world`, that includes steps
    /// which cannot be done in it. An activity of vocabulary alone has no tasks.
    pub fn load(sources: &[Source], library: &Library, world: Option<&dyn World>) -> Result<Self, Problems> {
        Self::load_translated(sources, library, world, |source| Ok(source.clone()))
    }

    /// As [`Activity::load`], with every file, included ones too, passed through `translate` first.
    pub fn load_translated(
        sources: &[Source],
        library: &Library,
        world: Option<&dyn World>,
        translate: Translate,
    ) -> Result<Self, Problems> {
        let merged = file::Merged::read(sources, library, translate)?;
        let mut problems = Problems::default();
        let mut activity = vocabulary::compile(&merged, Language::of(library), world, &mut problems);
        if let (Some(first), None) = (sources.first(), &merged.modalities) {
            let remedy = "Add `modalities = [{ name = \"text\", words = true }]`, or include a file that has them.";
            problems.push(Problem {
                line: Some(1),
                ..Problem::of_file(first.name(), "no modalities are declared", remedy)
            });
        }
        steps::compile(&mut activity, &merged, world, &mut problems);
        activity.title = merged.titles.join(", ");
        problems.or(activity)
    }

    /// Whether files, with all that they include, have an action of that name. They need not be free of other faults.
    pub fn declares_action(sources: &[Source], library: &Library, action: &str) -> bool {
        file::Merged::read(sources, library, |source| Ok(source.clone()))
            .is_ok_and(|it| it.actions.contains_key(action))
    }

    /// What to call it.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// That of its sentences.
    pub fn language(&self) -> &Language {
        &self.language
    }

    /// The tasks' steps, in written order.
    pub fn steps(&self) -> &[Step] {
        self.tasks
            .first()
            .zip(self.tasks.last())
            .map_or(&[], |(first, last)| &self.steps[first.steps.start..last.steps.end])
    }

    /// What steps occupy. The first is the [`PERSON`].
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The steps that come directly before one of this activity's.
    pub fn needs<'a>(&'a self, step: &'a Step) -> impl Iterator<Item = &'a Step> {
        step.rule.needs.iter().filter_map(|&need| self.steps.get(need))
    }

    /// Whether one of this activity's steps comes `after` another, directly or not.
    pub fn comes_after(&self, step: &Step, earlier: &Step) -> bool {
        let (mut open, mut seen) = (step.rule.strict.clone(), vec![false; self.steps.len()]);
        while let Some(need) = open.pop() {
            if !std::mem::replace(&mut seen[need], true) {
                open.extend(&self.steps[need].rule.strict);
            }
        }
        self.steps.iter().zip(seen).any(|(other, is_before)| is_before && other.id == earlier.id)
    }

    /// Whether a step's `to` is the place that its item is to leave.
    pub fn is_taking_out(&self, step: &Step) -> bool {
        self.step_types[step.rule.step_type].goal == Goal::IsNot
    }

    /// Whether the application notices that a step is done: by its type, by its signs or, for a confirmed wait,
    /// because it notices the steps that set the clock going.
    pub fn is_sensed(&self, step: &Step) -> bool {
        match &step.confirmed {
            None => true,
            Some(_) if step.wait.is_some() => {
                let mut by_hand = self.needs(step).filter(|need| need.wait.is_none()).peekable();
                match by_hand.peek() {
                    Some(_) => by_hand.all(|need| self.is_sensed(need)),
                    None => self.needs(step).last().is_some_and(|wait| self.is_sensed(wait)),
                }
            }
            Some(confirmed) => !confirmed.signs.is_empty(),
        }
    }

    /// Leaves to the person's word the confirmed steps whose signs the application cannot see.
    pub fn keep_signs(&mut self, can_see: impl Fn(&str) -> bool) {
        let unseen = self.steps.iter_mut().filter(|step| !can_see(&step.id));
        unseen.filter_map(|step| step.confirmed.as_mut()).for_each(|confirmed| confirmed.signs.clear());
    }

    /// The modalities' names, in the order by which [`Modalities`] knows them.
    pub fn modalities(&self) -> impl Iterator<Item = &str> {
        self.modalities.iter().map(|modality| modality.name.as_str())
    }

    /// Guides with these modalities alone, each a name and whether it carries words. One that was not declared is not
    /// expected to make a step quicker.
    pub fn choose_modalities<'a>(&mut self, chosen: impl IntoIterator<Item = (&'a str, bool)>) {
        let modality = |(name, words): (&str, bool)| {
            let declared = self.modalities.iter().find(|modality| modality.name == name).cloned();
            declared.unwrap_or(Modality { name: name.into(), words, without: 1.0 })
        };
        self.modalities = chosen.into_iter().take(Modalities::MAX).map(modality).collect();
    }

    /// The names of those in a set.
    pub(crate) fn names_of(&self, set: Modalities) -> Vec<String> {
        self.modalities().enumerate().filter(|(index, _)| set.has(*index)).map(|(_, name)| name.to_owned()).collect()
    }

    /// What a kind of thing is called, before any translation.
    pub fn name_of(&self, kind: &str) -> Option<&str> {
        Some(&self.kinds[self.kind(kind)?].name)
    }

    /// Every sentence that an assistant may give for this activity, once each.
    pub fn lines(&self) -> Vec<String> {
        let notices = (0..self.kinds.len()).flat_map(|kind| self.mistakes.keys().map(move |name| (name, kind)));
        let notices = notices.filter(|&(_, kind)| self.is_used(kind) || self.kinds[kind].usage == Usage::Supplied);
        let mut lines: Vec<String> = notices.map(|(name, kind)| self.notice(name, kind)).collect();
        lines.extend(self.steps.iter().flat_map(|step| step.text_at_hand.iter().chain([&step.text]).cloned()));
        lines.sort();
        lines.dedup();
        lines
    }

    pub(crate) fn kind(&self, id: &str) -> Option<usize> {
        self.kinds.binary_search_by(|kind| kind.id.as_str().cmp(id)).ok()
    }

    pub(crate) fn property(&self, name: &str) -> Option<usize> {
        self.properties.binary_search_by(|property| property.as_str().cmp(name)).ok()
    }

    pub(crate) fn is_used(&self, kind: usize) -> bool {
        let mut named = self.steps.iter().filter_map(|step| step.confirmed.as_ref()).flat_map(|step| &step.items);
        self.roles.iter().any(|role| role.kind == kind) || named.any(|item| item.contains(&self.kinds[kind].id))
    }

    pub(crate) fn type_of(&self, step: usize) -> &StepType {
        &self.step_types[self.steps[step].rule.step_type]
    }

    pub(crate) fn is_urgent(&self, step: usize) -> bool {
        self.steps[step].rule.urgent
    }

    pub(crate) fn usage_of(&self, role: usize) -> Usage {
        self.kinds[self.roles[role].kind].usage
    }

    /// The sentence for a mistake with a kind of thing. A task's own things are named, and others are not, which
    /// keeps the number of sentences to synthesise small.
    pub(crate) fn notice(&self, mistake: &str, kind: usize) -> String {
        let named = self.is_used(kind) && self.kinds[kind].usage == Usage::Supplied;
        match self.mistakes.get(mistake).filter(|_| named) {
            Some(text) => wording::notice(&self.language, text, Some(&self.kinds[kind].name)),
            None => self.notice_of_no_item(mistake),
        }
    }

    pub(crate) fn notice_of_no_item(&self, mistake: &str) -> String {
        wording::notice(&self.language, self.mistakes.get(mistake).map_or("", String::as_str), None)
    }
}
