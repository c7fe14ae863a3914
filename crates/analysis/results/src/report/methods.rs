//! A draft of a paper's methods, with nothing in it that the recordings do not show.

use std::collections::{BTreeMap, BTreeSet};

use sightline_recording::When;
use sightline_stats::{Summary, fixed};

use super::{
    Member, Part, counted, design, distinct, listed,
    measures::Outcome,
    page::{Block, Entry},
    part::counterbalanced,
    plan::{self, Role},
};
use crate::{participant::Attempt, rules};

const ADVICE: &str = "Written from the recordings. Check it, and add what they cannot tell: recruitment, payment, \
    ethical approval, the room, and why the sample has this size.";

pub(super) fn entries(part: &Part, outcomes: &[Outcome]) -> Vec<Entry> {
    if part.outcomes().next().is_none() {
        return Vec::new();
    }
    let paragraphs = [people(part), procedure(part), equipment(part), exclusions(part), analysis(part, outcomes)];
    let paragraphs = paragraphs.into_iter().map(|sentences| Block::text(sentences.join(" ")));
    vec![Entry::new("", [Block::aside(ADVICE)].into_iter().chain(paragraphs))]
}

fn were(count: usize) -> &'static str {
    if count == 1 { "was" } else { "were" }
}

fn people(part: &Part) -> Vec<String> {
    let (first, last) = (plan::date(part.first), plan::date(part.header));
    let when = if first == last { format!("on {first}") } else { format!("from {first} to {last}") };
    let noun = if part.header.simulated { "simulated participant" } else { "participant" };
    let mut told = vec![format!("We recorded {} {when}.", counted(part.members.len(), noun))];
    if let count @ 1.. = part.withdrawn.len() {
        told.push(format!("Another {count} withdrew or declined, and none of their data are used."));
    }
    let analysed = Vec::from_iter(part.members.iter().filter(|member| member.analysed().next().is_some()));
    if analysed.len() < part.members.len() {
        told.push(format!("Of those recorded, {} had trials that could be analysed.", analysed.len()));
    }
    let asked = design::asked_before(&analysed).into_iter().filter(|(.., count)| *count > 0);
    let asked = Vec::from_iter(asked.map(|(name, answers, count)| {
        let of = if count < analysed.len() { format!(", from {}", counted(count, "answer")) } else { String::new() };
        format!("{}: {answers}{of}", name.split_once('/').map_or(&*name, |it| it.1).replace('_', " "))
    }));
    told.extend((!asked.is_empty()).then(|| {
        format!("Those analysed described themselves as follows. {}.", sightline_files::capitalised(&asked.join("; ")))
    }));
    told
}

fn procedure(part: &Part) -> Vec<String> {
    let factors = design::factors(part).into_iter();
    let factors = Vec::from_iter(factors.map(|[name, kind, levels]| format!("{name} ({levels}) {kind}")));
    let mut told = vec![match factors.is_empty() {
        true => format!("Everyone did the {} task in the same way.", part.header.task),
        false => format!("In the {} task, we varied {}.", part.header.task, listed(&factors)),
    }];
    let blocks = part.blocks();
    for &block in &blocks {
        let place = if blocks.len() > 1 { format!(" in the block “{block}”") } else { String::new() };
        told.extend(order(part, block).map(|how| format!("The order of the conditions{place} {how}.")));
        let own = part.outcomes().filter(|attempt| attempt.start.block == block).flat_map(counterbalanced);
        let mut material = BTreeMap::<&str, BTreeSet<String>>::new();
        own.for_each(|(name, value)| material.entry(name).or_default().extend([value]));
        told.extend(material.into_iter().map(|(name, values)| {
            format!("The {name} ({}) was counterbalanced independently.", Vec::from_iter(values).join(", "))
        }));
    }
    if let Some(member) = part.members.iter().find(|member| member.is_complete()) {
        let (all, measured) = (member.participant.header().order.len(), member.outcomes.len());
        let practice = (all > measured).then(|| format!(", besides {}", counted(all - measured, "practice trial")));
        told.push(format!("A participant did {}{}.", counted(measured, "trial"), practice.unwrap_or_default()));
    }
    let forms = || part.members.iter().flat_map(|member| &member.forms).map(|form| &form.responses);
    let times = [
        (When::Before, "before the first trial"),
        (When::Condition, "after each condition"),
        (When::After, "at the end"),
    ];
    let asked = Vec::from_iter(times.into_iter().filter_map(|(when, time)| {
        let names = distinct(forms().filter(|it| it.when == when).map(|it| it.questionnaire.as_str()));
        (!names.is_empty()).then(|| format!("{} {time}", listed(&names)))
    }));
    told.extend((!asked.is_empty()).then(|| format!("The questionnaires were {}.", asked.join("; "))));
    let translated = part.headers().filter(|header| !header.translation.is_empty());
    told.extend(distinct(translated.map(|it| {
        format!("The language was `{}`, in which Sightline’s own words were {}.", it.language, it.translation)
    })));
    let streams = distinct(part.headers().flat_map(|header| &header.streams));
    told.extend(
        (!streams.is_empty()).then(|| format!("We recorded {} through the Lab Streaming Layer.", listed(&streams))),
    );
    told.extend(
        part.headers().any(|it| it.think_aloud).then(|| "Participants’ voices were recorded during the trials.".into()),
    );
    told
}

/// How a block's conditions were ordered, judged by those who met all of them.
fn order(part: &Part, block: &str) -> Option<String> {
    let own = |member: &Member| {
        let trials = member.outcomes.iter().filter(|(_, attempt)| attempt.start.block == block);
        let order = distinct(trials.filter_map(|(_, attempt)| attempt.own_condition().map(str::to_owned)));
        (member.participant.header().group, order)
    };
    let mut orders = Vec::from_iter(part.members.iter().map(own));
    let longest = orders.iter().map(|(_, order)| order.len()).max().filter(|&longest| longest > 1)?;
    orders.retain(|(_, order)| order.len() == longest);
    let mut counts = BTreeMap::<_, usize>::new();
    orders.iter().for_each(|(_, order)| *counts.entry(order).or_default() += 1);
    let (fewest, most) = (counts.values().min()?, counts.values().max()?);
    let each = if fewest == most { counted(*most, "participant") } else { format!("{fewest} to {most} participants") };
    let groups = BTreeSet::from_iter(orders.iter().map(|(group, _)| group)).len();
    let follows_group = BTreeSet::from_iter(&orders).len() == groups && part.design.groups > 1;
    Some(match counts.len() {
        1 => format!("was the same for everyone ({})", orders[0].1.join(", ")),
        count if follows_group => format!("was counterbalanced, with {count} orders and {each} in each"),
        count => format!("differed between participants, with {count} orders and {each} in each"),
    })
}

fn equipment(part: &Part) -> Vec<String> {
    let builds = Vec::from_iter(BTreeSet::from_iter(part.headers().map(|header| header.build.as_str())));
    let places = Vec::from_iter(part.devices.iter().map(|&device| match device {
        "headset" => "in a headset",
        "desktop" => "at a desktop, with mouse and keyboard",
        "simulated" => "in simulation",
        other => other,
    }));
    let devices = BTreeSet::from_iter(part.headers().flat_map(|header| &header.devices));
    let devices = Vec::from_iter(devices.into_iter().map(|(what, name)| format!("{what}: {name}"))).join("; ");
    let devices = if devices.is_empty() { devices } else { format!(" ({devices})") };
    let mut told = vec![format!("The study ran in Sightline {} {}{devices}.", listed(&builds), listed(&places))];
    let sources = part.members.iter().flat_map(Member::analysed).flat_map(|it| it.gaze_source.split('+'));
    let sources =
        Vec::from_iter(distinct(sources.filter(|it| !it.is_empty())).into_iter().map(|source| match source {
            "eye" => "an eye tracker",
            "head" => "the direction of the head",
            "mouse" => "the mouse",
            "simulated" => "a simulation",
            other => other,
        }));
    told.extend((!sources.is_empty()).then(|| format!("Gaze came from {}.", listed(&sources))));
    let accuracy = |member: &Member| {
        let checks = member.analysed().filter_map(|it| member.participant.validation_of(it)?.found.accuracy_deg);
        Some(Summary::of(&Vec::from_iter(checks))?.mean)
    };
    if let Some(Summary { mean, sd, .. }) = Summary::of(&Vec::from_iter(part.members.iter().filter_map(accuracy))) {
        let spread = sd.map(|sd| format!(" (SD {}°)", fixed(sd, 2))).unwrap_or_default();
        told.push(format!(
            "Its mean accuracy in the checks before the analysed trials was {}°{spread}.",
            fixed(mean, 2)
        ));
    }
    for role in BTreeSet::from_iter(part.headers().flat_map(|header| header.models.keys())) {
        let names = distinct(part.headers().filter_map(|header| header.models.get(role)));
        let users = |name: &String| {
            let own = part.members.iter().filter(|it| it.headers.iter().any(|it| it.models.get(role) == Some(name)));
            match own.count() {
                count if count == part.members.len() => name.clone(),
                count => format!("{name} for {}", counted(count, "participant")),
            }
        };
        told.push(format!("The {role} model was {}.", listed(&Vec::from_iter(names.into_iter().map(users)))));
    }
    let sittings = part.members.iter().flat_map(|member| &member.participant.recordings.sittings);
    let scorers = distinct(sittings.filter_map(|sitting| sitting.scores.scorer()));
    told.extend((!scorers.is_empty()).then(|| format!("Trials were scored afterwards by {}.", listed(&scorers))));
    told.extend(super::warnings::alert(part));
    told
}

fn exclusions(part: &Part) -> Vec<String> {
    let planned = Vec::from_iter(part.first.design.exclusions.iter().map(rules::words));
    let mut told = Vec::from_iter((!planned.is_empty()).then(|| format!("The plan left out {}.", listed(&planned))));
    let (all, out) = (part.outcomes().count(), part.outcomes().filter(|attempt| !attempt.analysed).count());
    told.push(match out {
        0 => format!("Of {} outside practice, none was excluded.", counted(all, "trial")),
        _ => format!(
            "Of {} outside practice, {out} ({}%) {} excluded: {}.",
            counted(all, "trial"),
            fixed(100.0 * out as f64 / all as f64, 1),
            were(out),
            reasons(part)
        ),
    });
    let count = |is_meant: fn(&Attempt) -> bool| part.outcomes().filter(|it| it.analysed && is_meant(it)).count();
    if let late @ 1.. = count(Attempt::timed_out) {
        told.push(format!("{} ran out of time and {} kept.", counted(late, "trial"), were(late)));
    }
    if let again @ 1.. = count(|attempt| attempt.repeated) {
        told.push(format!("{} {} repeated, and the last attempt counts.", counted(again, "trial"), were(again)));
    }
    if let unfinished @ 1.. = part.members.iter().filter(|member| member.participant.trials_left() > 0).count() {
        told.push(format!("{} did not finish; the trials that they did are kept.", counted(unfinished, "participant")));
    }
    told
}

/// The most common reasons, each with its number of trials.
fn reasons(part: &Part) -> String {
    const TOLD: usize = 5;
    let mut counts = BTreeMap::<&str, usize>::new();
    part.outcomes().filter_map(|it| it.excluded_because.as_deref()).for_each(|it| *counts.entry(it).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let rest: usize = counts.iter().skip(TOLD).map(|(_, count)| count).sum();
    let first = counts.iter().take(TOLD).map(|(reason, count)| format!("“{}” ({count})", reason.trim_end_matches('.')));
    Vec::from_iter(first.chain((rest > 0).then(|| format!("other reasons ({rest})")))).join("; ")
}

fn analysis(part: &Part, outcomes: &[Outcome]) -> Vec<String> {
    let titles = |role: Role| {
        Vec::from_iter(outcomes.iter().filter(|it| it.role == role).map(|it| format!("“{}”", it.entry.title)))
    };
    let (primary, secondary) = (titles(Role::Primary), titles(Role::Secondary));
    let mut told = vec![match primary.is_empty() {
        true => "No primary outcome was named.".into(),
        false => format!("The primary outcome was {}.", listed(&primary)),
    }];
    told.extend((!secondary.is_empty()).then(|| format!("Secondary tests were planned for {}.", listed(&secondary))));
    told.extend(part.plan.analyses.iter().filter_map(|it| {
        Some(format!(
            "For “{}”, equivalence was tested within ±{}, by two one-sided tests.",
            plan::title(it),
            it.equivalence?
        ))
    }));
    if outcomes.iter().any(|outcome| outcome.role == Role::Exploratory) {
        let others = if primary.is_empty() && secondary.is_empty() { "" } else { " other" };
        told.push(format!("All{others} analyses are exploratory."));
    }
    if let Some(first) = outcomes.iter().find(|outcome| !outcome.description.is_empty()) {
        told.push(format!("For “{}”, the analysis was as follows. {}", first.entry.title, first.description));
    }
    let correction = if part.plan.correction == "bonferroni" { "Bonferroni" } else { "Holm" };
    told.push(format!(
        "Tests were two-sided, at α = .05. Where a measure had several comparisons, their p values were corrected by \
         {correction}’s method; no correction was made across measures."
    ));
    told.push(match plan::changes(part).last() {
        None => "The plan of analysis was stored with the first recording, and no later one changed it.".into(),
        Some(plan::Change { header: None, .. }) => {
            "This plan of analysis was written after recording had begun.".into()
        }
        Some(_) => {
            "We follow the plan of analysis that was stored with the first recording; it was edited later.".into()
        }
    });
    told
}
