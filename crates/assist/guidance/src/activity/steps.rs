//! Checks and resolves tasks and their steps, and adds the steps of throwing away.

use std::collections::BTreeMap;

use sightline_files::{Problems, Source, Spanned, suggest};
use sightline_language::{Blank, Language};

use super::{
    Activity, FREE_GRACE, Goal, Keeps, Limit, Origin, PERSON, Role, Rule, Step, Task, Undoing, Usage, Wait, World,
    WrittenId,
    cast::{Cast, Named},
    confirmed,
    file::{self, Merged, Name, Placed},
    graph, mistakes, shape, undoing,
    vocabulary::{find, out_of_range},
};

const MAX_STEPS: usize = 1000;

pub fn compile(activity: &mut Activity, merged: &Merged, world: Option<&dyn World>, problems: &mut Problems) {
    let mut count = 0;
    for task in &merged.tasks {
        count += task.value.steps.len();
        if count > MAX_STEPS {
            return problems
                .push(task.problem(format!("there are more than {MAX_STEPS} steps"), "Split the activity."));
        }
    }
    let mut compiler = Compiler { activity, merged, world, problems, limits: BTreeMap::new() };
    compiler.add_discards();
    merged.tasks.iter().for_each(|task| compiler.add_task(task));
    for ((kind, property), limit) in std::mem::take(&mut compiler.limits) {
        compiler.activity.kinds[kind].limits[property] = Some(limit);
    }
    if problems.is_empty() {
        graph::link(activity);
        undoing::add(activity);
    }
}

struct Compiler<'a> {
    activity: &'a mut Activity,
    merged: &'a Merged,
    world: Option<&'a dyn World>,
    problems: &'a mut Problems,
    /// By kind and property: the most lenient that any step asks.
    limits: BTreeMap<(usize, usize), Limit>,
}

impl Compiler<'_> {
    /// One step for each supplied kind, so that no task has to say what to do with a spoiled one.
    fn add_discards(&mut self) {
        let mut types = self.merged.step_types.values().enumerate();
        let discard = types.find(|(_, placed)| placed.value.goal == Goal::Gone);
        for (kind, (id, thing)) in self.merged.things.iter().enumerate() {
            let (Usage::Supplied | Usage::Made, Some((step_type, placed))) = (thing.value.usage, discard) else {
                continue;
            };
            let text = &placed.value.text;
            let item = [("item", Some(Blank::Name(&self.activity.kinds[kind].name)))];
            let filled = self.activity.language.sentence(&placed.source, text, &item);
            let filled = filled.map_err(|(message, remedy)| placed.source.problem(text.span(), message, remedy));
            self.activity.steps.push(Step {
                id: format!("discard.{id}"),
                written_id: WrittenId::Text(id.clone()),
                text: self.problems.take(filled).unwrap_or_default(),
                action: placed.value.action.get_ref().clone(),
                property: String::new(),
                item: id.clone(),
                to: None,
                with: None,
                is_made: thing.value.usage == Usage::Made,
                amount: 0.0,
                seconds: placed.value.seconds,
                wait: None,
                uses: vec![(PERSON, 1)],
                confirmed: None,
                text_at_hand: None,
                typed_s: None,
                undoing: None,
                rule: Rule { step_type, item_kind: kind, urgent: placed.value.urgent, ..Rule::default() },
                origin: Origin(placed.source.clone(), placed.span.clone()),
            });
        }
    }

    fn add_task(&mut self, placed: &Placed<file::Task>) {
        let (task, source) = (&placed.value, &placed.source);
        let name = task.name.get_ref();
        if name == "discard"
            || name == "undo" && self.merged.step_types.values().any(|it| it.value.undo.is_some())
            || self.activity.tasks.iter().any(|other| other.name == *name)
        {
            self.problems.push(source.problem(
                task.name.span(),
                format!("the name `{name}` is taken"),
                "Rename the task.",
            ));
        }
        let (first_step, first_role) = (self.activity.steps.len(), self.activity.roles.len());
        let mut ids = BTreeMap::new();
        for (offset, step) in task.steps.iter().enumerate() {
            let id = &step.get_ref().id;
            if *ids.entry(id.get_ref().to_string()).or_insert(offset) != offset {
                let message = format!("two steps of `{name}` are called `{}`", id.get_ref());
                self.problems.push(source.problem(id.span(), message, "Rename one."));
            }
        }
        let (mut needs, mut strict) = (Vec::new(), Vec::new());
        for step in &task.steps {
            let mut resolve = |names: &[Spanned<WrittenId>]| -> Vec<usize> {
                let names = names.iter().map(|name| Name::new(name.span(), name.get_ref().to_string()));
                names.filter_map(|name| Some(*find(&ids, &name, "step", source, self.problems)?.1)).collect()
            };
            let after = resolve(&step.get_ref().after);
            needs.push([after.clone(), resolve(&step.get_ref().follows)].concat());
            strict.push(after);
        }
        let cast = Cast::new(task, &needs, self.merged);
        let mut feeds = vec![false; needs.len()];
        for (offset, needs) in needs.iter_mut().enumerate() {
            needs.extend(cast.feeding(offset).inspect(|&other| feeds[other] = true));
            needs.sort_unstable();
            needs.dedup();
        }
        let step = |offset: usize| {
            let mut step = self.step(task, offset, &cast, source)?;
            let placed = |offsets: &[usize]| offsets.iter().map(|offset| first_step + offset).collect();
            (step.rule.strict, step.rule.needs) = (placed(&strict[offset]), placed(&needs[offset]));
            step.rule.task_name_length = name.len();
            step.rule.keeps = if feeds[offset] { Keeps::Setup } else { step.rule.keeps };
            Some(step)
        };
        let compiled: Vec<Option<Step>> = (0..needs.len()).map(step).collect();
        shape::check(placed, &needs, &cast, self.merged, self.problems);
        if let Some(world) = self.world {
            shape::check_against(world, placed, &compiled, &needs, self.merged, self.problems);
        }
        self.activity.steps.extend(compiled.into_iter().flatten());
        self.activity.tasks.push(Task {
            name: name.clone(),
            title: self.activity.language.passage(source, &task.title),
            steps: first_step..self.activity.steps.len(),
            roles: first_role..self.activity.roles.len(),
        });
    }

    /// The role that a thing plays in the task being compiled.
    fn role(&mut self, Named { kind: name, label }: &Named, source: &Source) -> Option<usize> {
        let (kind, thing) = find(&self.merged.things, name, "thing", source, self.problems)?;
        let (task, roles) = (self.activity.tasks.len(), &mut self.activity.roles);
        if let Some(role) = roles.iter().position(|role| role.task == task && role.kind == kind && role.label == *label)
        {
            return Some(role);
        }
        roles.push(Role { task, kind, label: label.clone(), used_up_by: None, is_passing: false, depth: 0 });
        let wanted = roles.iter().filter(|role| role.kind == kind).count();
        let id = name.get_ref();
        match self.world.map(|world| world.count(id)) {
            // Its amounts and times go by its name.
            _ if thing.value.usage == Usage::Made && wanted > 1 => {
                let message = format!("more than one `{id}` is made");
                self.problems.push(source.problem(
                    name.span(),
                    message,
                    "Declare each in `things`, under a name of its own.",
                ));
            }
            Some(None) if thing.value.usage != Usage::Made => {
                let message = format!("the scene has no `{id}`");
                self.problems.push(source.problem(name.span(), message, "Add it to the scene, or use something else."));
            }
            Some(Some(count)) if thing.value.usage == Usage::Kept && wanted > count => {
                let message = format!("{wanted} tasks each keep a `{id}`, but the scene has {count}");
                self.problems.push(source.problem(name.span(), message, "Add one to the scene, or leave a task out."));
            }
            _ => {}
        }
        Some(roles.len() - 1)
    }

    fn step(&mut self, task: &file::Task, offset: usize, cast: &Cast, source: &Source) -> Option<Step> {
        let (spanned, things) = (&task.steps[offset], &cast.steps[offset]);
        let step = spanned.get_ref();
        let Some(step_type) = &step.step_type else {
            return confirmed::step(self.activity, task, spanned, source, self.problems);
        };
        let step_type = find(&self.merged.step_types, step_type, "step type", source, self.problems);
        let item = things.item.as_ref().and_then(|item| self.role(item, source));
        let [to, with] = [&things.to, &things.with].map(|name| name.as_ref().map(|name| self.role(name, source)));
        let mut faults = out_of_range(&[
            ("seconds", step.seconds, 0.1),
            ("amount", step.amount, 0.0),
            ("grace_s", step.grace_s, 1.0),
        ]);
        if step.item.is_none() {
            faults.push(("`item` is missing".into(), "Name the thing that it changes.".into()));
        }
        if !step.items.is_empty() || !step.tools.is_empty() || !step.signs.is_empty() || step.teaches {
            let message = "only a step without a `type` has `items`, `tools`, `signs` or `teaches`";
            faults.push((message.into(), "Remove them, or the `type`.".into()));
        }
        let known = |role: Option<Option<usize>>| role.map_or(Some(None), |role| role.map(Some));
        let compiled = match (step_type, item, known(to), known(with)) {
            (Some((index, placed)), Some(item), Some(to), Some(with)) => {
                let kind_of = |role: usize| self.activity.roles[role].kind;
                let rule = Rule {
                    step_type: index,
                    task: Some(self.activity.tasks.len()),
                    item_kind: kind_of(item),
                    item: Some(item),
                    to_kind: to.map(kind_of),
                    to,
                    with,
                    uses_up: cast.used_up_by(offset).is_some(),
                    keeps: placed.value.keeps,
                    urgent: step.urgent.unwrap_or(placed.value.urgent),
                    ..Rule::default()
                };
                self.resolve((task, source), offset, cast, placed, rule, &mut faults)
            }
            _ => None,
        };
        let compiled = compiled.filter(|_| faults.is_empty());
        for (message, remedy) in faults {
            self.problems.push(source.problem(
                spanned.span(),
                format!("step `{}`: {message}", step.id.get_ref()),
                remedy,
            ));
        }
        compiled
    }

    /// Gives a step what its type supplies: wording, property, amount and limits.
    fn resolve(
        &mut self,
        (task, source): (&file::Task, &Source),
        offset: usize,
        cast: &Cast,
        Placed { value: step_type, source: type_source, .. }: &Placed<file::StepType>,
        mut rule: Rule,
        faults: &mut Vec<(String, String)>,
    ) -> Option<Step> {
        let step = task.steps[offset].get_ref();
        let amount = step.amount.or(step_type.amount);
        let fault = match step_type.goal {
            Goal::Gone => Some(("throwing away is derived, never written", "Remove the step.")),
            Goal::Undone => Some(("undoing is derived, never written", "Remove the step.")),
            Goal::Is | Goal::IsNot if step.to.is_none() => Some(("`to` is missing", "Say where the item goes.")),
            Goal::Is | Goal::IsNot if rule.to == rule.item => Some(("a thing cannot go to itself", "Correct `to`.")),
            Goal::AtLeast if amount.is_none_or(|amount| amount == 0.0) => {
                Some(("`amount` is missing or 0", "Give the step an `amount` above 0."))
            }
            Goal::AtMost | Goal::Exactly if amount.is_none() => Some(("`amount` is missing", "Give the step one.")),
            _ => None,
        };
        if let Some((message, remedy)) = fault {
            faults.push((message.into(), remedy.into()));
            return None;
        }
        let amount = amount.unwrap_or(0.0);
        let activity = &*self.activity;
        let name = |role: Option<usize>| role.map(|role| activity.kinds[activity.roles[role].kind].name.as_str());
        let id = |role: Option<usize>| role.map(|role| activity.kinds[activity.roles[role].kind].id.clone());
        let main = cast.main(offset).and_then(|main| Some(&activity.kinds[activity.kind(main.kind.get_ref())?]));
        let (language, title) = (&activity.language, activity.language.passage(source, &task.title));
        // The words for amounts are in the language of their type's own sentence.
        let has_word = amount.fract() == 0.0 && !language.translates(step_type.text.get_ref());
        let word = step_type.amount_words.get(amount as usize).filter(|_| has_word);
        let blanks = [
            ("item", name(rule.item).map(Blank::Name)),
            ("to", name(rule.to).map(Blank::Name)),
            ("with", name(rule.with).map(Blank::Name)),
            ("from", Some(Blank::Name(&activity.kinds[rule.item_kind].from))),
            ("main", Some(main.map_or(Blank::Text(&title), |kind| Blank::Name(&kind.name)))),
            ("amount", Some(Blank::Number(amount.to_string(), word.map(String::as_str)))),
        ];
        let (with, joining) = (id(rule.with), step_type.text_joining.as_ref().filter(|_| cast.joins_another(offset)));
        let property = step_type.property.as_ref()?.get_ref();
        let property = Language::default().filled(property, &[("with", with.as_deref().map(Blank::Text))]);
        let property = property.map_err(|fault| faults.push(fault)).ok();
        let mut fill =
            |source: &Source, text: &Name| language.sentence(source, text, &blanks).map_err(|it| faults.push(it)).ok();
        let text = match &step.text {
            Some(own) => fill(source, own),
            None => fill(type_source, joining.unwrap_or(&step_type.text)),
        };
        let (text, property) = (text?, property?);
        let text_at_hand = step_type.text_at_hand.as_ref().and_then(|text| fill(type_source, text));
        let mut types = self.merged.step_types.iter().enumerate();
        let undo = step_type.undo.as_ref().and_then(|undo| types.find(|(_, (name, _))| *name == undo.get_ref()));
        let undoing = undo.and_then(|(step_type, (_, Placed { value, source, .. }))| {
            let (action, text) = (value.action.get_ref().clone(), fill(source, &value.text)?);
            Some(Undoing { step_type, action, text, seconds: value.seconds })
        });
        let wait = match &step_type.wait {
            Some(wait) => Some(Wait {
                timer: step
                    .timer
                    .as_ref()
                    .map(|own| language.passage(source, own))
                    .or_else(|| fill(type_source, &wait.timer))?,
                grace_s: step.grace_s.or(wait.grace_s),
                early: wait.early.as_ref().map(|name| name.get_ref().clone()),
            }),
            None => None,
        };
        if step.timer.is_some() && wait.is_none() {
            faults.push(("only a wait has a `timer`".into(), "Remove it.".into()));
        }
        let action = step_type.action.get_ref();
        let sets = &self.merged.actions.get(action)?.value.sets;
        if !sets.contains(&property) && step_type.property.as_ref()?.get_ref() != &property {
            let remedy = suggest(&property, sets.iter().map(String::as_str));
            faults.push((format!("action `{action}` does not set `{property}`"), remedy));
        }
        rule.property = activity.property(&property)?;
        let mut uses = confirmed::uses(activity, step, faults);
        match (&wait, uses.first()) {
            (Some(_), Some((PERSON, _))) => {
                faults.push(("a wait does not occupy the person".into(), "Take `person` out of `uses`.".into()));
            }
            (Some(_), _) | (None, Some((PERSON, _))) => {}
            (None, _) => uses.insert(0, (PERSON, 1)),
        }
        let compiled = Step {
            id: format!("{}.{}", task.name.get_ref(), step.id.get_ref()),
            written_id: step.id.get_ref().clone(),
            text,
            action: action.clone(),
            property,
            item: id(rule.item)?,
            to: id(rule.to),
            with,
            is_made: activity.kinds[rule.item_kind].is_made,
            amount,
            seconds: step.seconds.unwrap_or(step_type.seconds),
            wait,
            uses,
            confirmed: None,
            text_at_hand,
            typed_s: None,
            undoing,
            rule,
            origin: Origin(source.clone(), task.steps[offset].span()),
        };
        self.add_limit(&compiled, step_type);
        Some(compiled)
    }

    fn add_limit(&mut self, step: &Step, step_type: &file::StepType) {
        let past = |excess: Option<f32>| excess.map_or(f32::INFINITY, |excess| step.amount + excess);
        let limit = match (&step.wait, &step_type.wait) {
            (Some(wait), Some(declared)) => {
                let excess = wait.grace_s.map(|grace_s| step.amount * grace_s / step.seconds);
                let mistake = declared.late.as_ref().map_or(mistakes::WRONG_AMOUNT, |name| name.get_ref());
                let good = past(excess.map(|excess| excess * FREE_GRACE));
                Limit { good, allowed: f32::INFINITY, ruins: past(excess), mistake: mistake.into() }
            }
            _ if step_type.goal == Goal::AtLeast => {
                let allowed = past(step_type.tolerance);
                Limit { good: allowed, allowed, ruins: past(step_type.ruins), mistake: mistakes::WRONG_AMOUNT.into() }
            }
            _ => return,
        };
        let known = self.limits.entry((step.rule.item_kind, step.rule.property)).or_insert_with(|| limit.clone());
        (known.good, known.allowed) = (known.good.max(limit.good), known.allowed.max(limit.allowed));
        known.ruins = known.ruins.max(limit.ruins);
    }
}
