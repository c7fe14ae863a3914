//! The rules for exclusion in a study's plan of analysis. The first plan that was recorded holds for everyone.

use std::collections::BTreeMap;

use serde_json::Value;
use sightline_recording::{ExclusionRule, Header, When};
use sightline_stats::Summary;

use crate::{
    folder::Recordings,
    participant::{Attempt, Form, Participant},
};

/// Starts the reason for an exclusion by a rule, whose words follow.
const BY_RULE: &str = "the plan leaves out";

/// Gives everyone the rules of the first recording of their study, on the device on which they began.
pub(crate) fn share(participants: &mut [Recordings]) {
    let key = |header: &Header| (header.study.clone(), header.simulated, header.device.clone());
    let mut headers = Vec::from_iter(participants.iter().flat_map(|it| &it.sittings).map(|it| it.header.clone()));
    headers.sort_by(|a, b| age(b).cmp(&age(a)));
    // The earliest comes last, and so stays.
    let firsts = BTreeMap::from_iter(headers.iter().map(|header| (key(header), &header.design.exclusions)));
    for own in participants {
        own.rules = firsts[&key(&own.sittings[0].header)].clone();
    }
}

/// Gives each attempt that a rule leaves out its reason. Answers whether the whole participant is left out.
pub(crate) fn apply(Participant { recordings, attempts, forms, .. }: &mut Participant) -> bool {
    let mut is_whole = false;
    for rule in &recordings.rules {
        let broken = broken(rule, attempts, forms);
        is_whole |= rule.of_participant && !broken.is_empty();
        broken.into_iter().for_each(|at| attempts[at].excluded_because = Some(format!("{BY_RULE} {}", words(rule))));
    }
    is_whole
}

/// Whether it is a rule that leaves an attempt out.
pub(crate) fn left_out(attempt: &Attempt) -> bool {
    attempt.excluded_because.as_ref().is_some_and(|reason| reason.starts_with(BY_RULE))
}

/// Sorts recordings from the earliest.
pub(crate) fn age(header: &Header) -> (u64, &str, u32) {
    (header.started_unix_ms, &header.participant, header.sitting)
}

/// What a rule leaves out, to follow "leaves out".
pub(crate) fn words(rule: &ExclusionRule) -> String {
    let limits = [
        rule.below.map(|limit| format!("below {limit}")),
        rule.above.map(|limit| format!("above {limit}")),
        rule.beyond_sd.map(|limit| format!("more than {limit} SD from the participant’s mean in that condition")),
    ];
    let limits = Vec::from_iter(limits.into_iter().flatten()).join(" or ");
    let blocks = if rule.blocks.is_empty() { String::new() } else { format!(" in {}", rule.blocks.join(" and ")) };
    match rule.of_participant {
        true => format!("a participant whose {}{blocks} is on average {limits}", rule.measure),
        false => format!("a trial{blocks} whose {} is {limits}", rule.measure),
    }
}

/// The value that a form has for a score or for `questionnaire/question`, unless that was left out.
pub(crate) fn answer(form: &Form, name: &str) -> Option<Value> {
    let question = name.strip_prefix(&form.responses.questionnaire).and_then(|rest| rest.strip_prefix('/'));
    let score = form.responses.scores.iter().find(|score| score.name == name).map(|score| score.value.into());
    let given = || Some(form.responses.answers.iter().find(|it| Some(&*it.question) == question)?.value.clone());
    score.or_else(given).filter(|value| !value.is_null())
}

/// The attempts of one participant that a rule leaves out, of those that count so far.
fn broken(rule: &ExclusionRule, attempts: &[Attempt], forms: &[Form]) -> Vec<usize> {
    let counting = || attempts.iter().enumerate().filter(|(_, attempt)| attempt.excluded_because.is_none());
    let judged = counting().filter(|(_, it)| rule.blocks.is_empty() || rule.blocks.contains(&it.start.block));
    let values = Vec::from_iter(judged.filter_map(|(at, attempt)| Some((at, attempt.value(&rule.measure)?))));
    let is_outside = |value: f64| rule.below.is_some_and(|it| value < it) || rule.above.is_some_and(|it| value > it);
    if rule.of_participant {
        let last =
            |when| forms.iter().filter(|it| it.responses.when == when).rev().find_map(|it| answer(it, &rule.measure));
        let answers = [When::Before, When::After].into_iter().filter_map(|when| last(when)?.as_f64());
        let all = Vec::from_iter(values.iter().map(|&(_, value)| value).chain(answers));
        let is_out = Summary::of(&all).is_some_and(|summary| is_outside(summary.mean));
        return counting().map(|(at, _)| at).filter(|_| is_out).collect();
    }
    // A value beyond the fixed limits must not widen the spread by which the others are judged.
    let mut places = BTreeMap::<String, Vec<f64>>::new();
    for &(at, value) in values.iter().filter(|&&(_, value)| !is_outside(value)) {
        places.entry(attempts[at].place()).or_default().push(value);
    }
    let spreads = BTreeMap::from_iter(places.into_iter().filter_map(|(place, own)| Some((place, Summary::of(&own)?))));
    let is_far = |at: usize, value: f64| {
        let spread = spreads.get(&attempts[at].place()).and_then(|it| Some((it.mean, it.sd.filter(|&sd| sd > 0.0)?)));
        rule.beyond_sd.zip(spread).is_some_and(|(limit, (mean, sd))| (value - mean).abs() > limit * sd)
    };
    values.into_iter().filter(|&(at, value)| is_outside(value) || is_far(at, value)).map(|(at, _)| at).collect()
}
