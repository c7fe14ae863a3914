//! The values of each measure that the plan names.

use serde_json::Value;
use sightline_recording::{Analysis, When};

use super::{Member, Part, distinct, plan};
use crate::participant::{Attempt, Form};

const DURATION: &str = "duration_s";
const COMPLETED: &str = "completed";

/// One value of a measure, or the lack of one.
#[derive(Clone)]
pub(crate) struct Datum<'a> {
    pub member: &'a Member<'a>,
    /// None for an answer about the whole study.
    pub attempt: Option<&'a Attempt>,
    pub when: When,
    /// Where a question has an answer for each option, as a ranking has.
    pub option: Option<&'a str>,
    pub value: Value,
    /// Whether the plan compares its condition. The others have no value, and are kept for their place in the order.
    pub is_wanted: bool,
}

/// One measure in the blocks that are taken together.
pub(crate) struct Dataset<'a> {
    pub analysis: Analysis,
    pub title: String,
    pub unit: String,
    pub meaning: String,
    /// Whether trials have it, and not questionnaires.
    pub is_of_trials: bool,
    /// None for the questionnaires before and after the study.
    pub blocks: Vec<&'a str>,
    /// None if nobody has a value.
    pub data: Vec<Datum<'a>>,
}

impl Dataset<'_> {
    pub fn is_in_words(&self) -> bool {
        self.data.iter().any(|datum| datum.value.is_string())
    }
}

/// The primary outcome, the other planned ones, and then the rest in the plan's order.
pub(crate) fn datasets<'a>(part: &'a Part<'a>) -> Vec<Dataset<'a>> {
    let mut analyses = part.plan.analyses.clone();
    if analyses.is_empty() {
        let scores = part.members.iter().flat_map(|it| &it.forms).flat_map(|form| &form.responses.scores);
        let of_task = part.header.measures.iter().map(|it| it.name.as_str());
        let names = distinct(of_task.chain([DURATION]).chain(scores.map(|it| &*it.name)));
        analyses.extend(names.into_iter().map(|name| Analysis { name: name.into(), ..Analysis::default() }));
    }
    analyses.sort_by_key(|analysis| plan::Role::of(analysis).min(plan::Role::Exploratory));
    analyses.iter().flat_map(|analysis| of_measure(part, analysis)).collect()
}

fn of_measure<'a>(part: &'a Part<'a>, analysis: &Analysis) -> Vec<Dataset<'a>> {
    let name = analysis.name.as_str();
    let of_task =
        [part.header].into_iter().chain(part.headers()).flat_map(|it| &it.measures).find(|it| it.name == name);
    let of_trials = of_task.map(|it| (it.unit.as_str(), it.meaning.as_str())).or(match name {
        DURATION => Some(("s", "The trial’s length, without pauses.")),
        COMPLETED => Some(("", "The share of trials that were completed before their time ran out.")),
        _ => None,
    });
    let (mut data, words) = values(part, name, of_trials.is_some());
    for datum in data.iter_mut().filter(|_| !analysis.only.is_empty()) {
        let mut names = datum.attempt.iter().flat_map(|it| it.start.levels.values().chain([&it.start.condition]));
        if !names.any(|name| analysis.only.contains(name)) {
            (datum.value, datum.is_wanted) = (Value::Null, false);
        }
    }
    let blocks = part.blocks();
    let scopes: Vec<Vec<&str>> = match &analysis.blocks[..] {
        [] if analysis.by.iter().any(|name| name == "block") => vec![blocks.clone()],
        [] => blocks.iter().map(|&block| vec![block]).chain([Vec::new()]).collect(),
        named => vec![named.iter().filter_map(|name| blocks.iter().copied().find(|block| block == name)).collect()],
    };
    let (unit, meaning) = of_trials.unwrap_or(("", &words));
    let dataset = |scope: Vec<&'a str>| {
        let is_in = |it: &&Datum| it.attempt.map_or(scope.is_empty(), |it| scope.contains(&&*it.start.block));
        let title = match scope.is_empty() || blocks.len() == 1 || !analysis.blocks.is_empty() {
            true => plan::title(analysis).into(),
            false => format!("{}: {}", plan::title(analysis), scope.join(" and ")),
        };
        let (data, unit, meaning) = (data.iter().filter(is_in).cloned().collect(), unit.into(), meaning.into());
        let (analysis, is_of_trials) = (analysis.clone(), of_trials.is_some());
        Dataset { analysis, title, unit, meaning, is_of_trials, blocks: scope, data }
    };
    let mut all = Vec::from_iter(scopes.into_iter().map(dataset));
    all.retain(|dataset| dataset.data.iter().any(|datum| !datum.value.is_null()));
    if all.is_empty() {
        all.push(Dataset { data: Vec::new(), ..dataset(Vec::new()) });
    }
    all
}

/// With the meaning that questionnaires give it.
fn values<'a>(part: &'a Part<'a>, name: &str, is_of_trials: bool) -> (Vec<Datum<'a>>, String) {
    let (mut data, mut meaning) = (Vec::new(), String::new());
    for member in &part.members {
        let datum = |attempt, when, option, value| Datum { member, attempt, when, option, value, is_wanted: true };
        // Every trial is here with or without a value, so that a condition in which it is missing is known.
        data.extend(member.outcomes.iter().map(|&(_, attempt)| {
            let value = attempt.value(name).filter(|_| attempt.analysed && is_of_trials);
            datum(Some(attempt), When::Condition, None, value.into())
        }));
        for form in member.forms.iter().filter(|_| !is_of_trials) {
            let (attempt, when) = (form.attempt.map(|at| &member.participant.attempts[at]), form.responses.when);
            for (option, value, words) in answers(form, name).filter(|_| attempt.is_some() || when != When::Condition) {
                data.push(datum(attempt, when, option, value));
                if option.is_none() {
                    meaning = format!("{words} {}", form.responses.credit);
                }
            }
        }
    }
    (data, meaning)
}

/// The option, value and meaning of each score or answer that a name stands for.
fn answers<'a>(form: &'a Form, name: &str) -> impl Iterator<Item = (Option<&'a str>, Value, &'a str)> {
    let question = name.strip_prefix(&form.responses.questionnaire).and_then(|rest| rest.strip_prefix('/'));
    let scores = form.responses.scores.iter().filter(move |score| score.name == name);
    let answers = form.responses.answers.iter().filter_map(move |answer| {
        let rest = answer.question.strip_prefix(question?)?;
        let option = if rest.is_empty() { None } else { Some(rest.strip_prefix('.')?) };
        Some((option, answer.value.clone(), answer.meaning.as_str()))
    });
    scores.map(|score| (None, score.value.into(), score.meaning.as_str())).chain(answers)
}
