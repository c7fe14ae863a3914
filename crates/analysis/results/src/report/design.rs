//! What was varied, who had which order, and who took part.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use sightline_recording::When;
use sightline_stats::{Summary, fixed};

use super::{
    Member, Part, counted, distinct,
    page::{Block, Entry},
    part::counterbalanced,
};
use crate::participant::Attempt;

/// An order is spelled out up to this many turns, and a question's answers up to this many different ones.
const SHOWN: usize = 12;

pub(super) fn entries(part: &Part) -> Vec<Entry> {
    if part.outcomes().next().is_none() {
        return Vec::new();
    }
    let mut entries = Vec::new();
    let factors = Vec::from_iter(factors(part).into_iter().map(Vec::from));
    if !factors.is_empty() {
        entries.push(Entry::new("", [Block::table(["Factor", "Varied", "Levels"], factors, 3)]));
    }
    entries.push(Entry::new("Orders", [Block::text(balance(part)), orders(part)]));
    entries.extend(part.blocks().into_iter().filter_map(|block| places(part, block)));
    entries.extend(people(part));
    entries
}

/// The name, kind and levels of each.
pub(super) fn factors(part: &Part) -> Vec<[String; 3]> {
    let factors = part.design.factors.iter().map(|it| {
        let kind = if it.between { "between participants" } else { "within participants" };
        [it.name.clone(), kind.into(), it.levels.join(", ")]
    });
    let blocks = part.blocks();
    let listed = blocks.iter().filter_map(|&block| {
        let own =
            part.outcomes().filter(|it| it.start.block == block).filter_map(|it| it.start.levels.get("condition"));
        let levels = Vec::from_iter(BTreeSet::from_iter(own).into_iter().cloned()).join(", ");
        let name = if blocks.len() > 1 { format!("condition in {block}") } else { "condition".into() };
        (!levels.is_empty()).then(|| [name, "within participants".into(), levels])
    });
    factors.chain(listed).collect()
}

fn balance(part: &Part) -> String {
    let groups = part.design.groups.max(1) as usize;
    let mut counts = BTreeMap::<u32, usize>::new();
    for member in part.members.iter().filter(|member| member.is_complete()) {
        *counts.entry(member.participant.header().group).or_default() += 1;
    }
    let (most, total) = (counts.values().copied().max().unwrap_or(0), counts.values().sum::<usize>());
    match (most * groups.max(counts.len())).saturating_sub(total) {
        _ if groups == 1 => "The study has one group, so nothing is counterbalanced.".into(),
        _ if total == 0 => format!("The study has {groups} groups, and no participant is complete yet."),
        0 => format!("Balanced: each of the {groups} groups has {}.", counted(most, "complete participant")),
        lacking => format!(
            "Not balanced: it takes {} for each of the {groups} groups to have {most}.",
            counted(lacking, "more complete participant")
        ),
    }
}

fn orders(part: &Part) -> Block {
    let blocks = part.blocks();
    let mut rows = BTreeMap::<(u32, String), Vec<&Member>>::new();
    for member in &part.members {
        let turn = |&(_, attempt): &(usize, &Attempt)| {
            let is_plain = blocks.len() == 1 && !attempt.start.condition.is_empty();
            let place = if is_plain { attempt.start.condition.clone() } else { attempt.place() };
            let material = counterbalanced(attempt).into_iter().map(|(name, value)| format!("/{name}={value}"));
            place + &String::from_iter(material)
        };
        let mut turns = Vec::from_iter(member.outcomes.iter().map(turn));
        turns.dedup();
        let more = (turns.len() > SHOWN).then(|| "…".into());
        let order = Vec::from_iter(turns.into_iter().take(SHOWN).chain(more)).join(" → ");
        let order = if order.is_empty() { "No trial outside practice".into() } else { order };
        rows.entry((member.participant.header().group, order)).or_default().push(member);
    }
    let rows = rows.into_iter().map(|((group, order), members)| {
        let complete = members.iter().filter(|member| member.is_complete()).count();
        let ids = Vec::from_iter(members.iter().map(|member| member.id())).join(", ");
        vec![group.to_string(), order, ids, format!("{complete} of {}", members.len())]
    });
    Block::table(["Group", "Order, as it happened", "Participants", "Complete"], rows.collect(), 3)
}

/// How often each condition of a block came first, second and so on.
fn places(part: &Part, block: &str) -> Option<Entry> {
    let mut counts = BTreeMap::<&str, BTreeMap<usize, usize>>::new();
    for member in part.members.iter().filter(|member| member.is_complete()) {
        let starts = member.outcomes.iter().map(|(_, attempt)| &attempt.start).filter(|start| start.block == block);
        for (place, condition) in distinct(starts.map(|start| start.condition.as_str())).into_iter().enumerate() {
            *counts.entry(condition).or_default().entry(place).or_default() += 1;
        }
    }
    let last = counts.values().flat_map(BTreeMap::keys).copied().max().filter(|&last| last > 0)?;
    let head = Vec::from_iter((1..=last + 1).map(|place| format!("Place {place}")));
    let rows = counts.into_iter().map(|(condition, own)| {
        [condition.to_owned()]
            .into_iter()
            .chain((0..=last).map(|place| own.get(&place).unwrap_or(&0).to_string()))
            .collect()
    });
    let table = Block::table(["Condition"].into_iter().chain(head.iter().map(String::as_str)), rows.collect(), 1);
    Some(Entry::new(format!("Complete participants by each condition’s place in {block}"), [table]))
}

/// For each question before the study: its name, its answers in brief, and how many there are.
pub(super) fn asked_before(members: &[&Member]) -> Vec<(String, String, usize)> {
    let forms = members.iter().flat_map(|member| &member.forms).filter(|form| form.responses.when == When::Before);
    let answers = Vec::from_iter(forms.flat_map(|form| {
        form.responses.answers.iter().map(|it| ((&form.responses.questionnaire, &it.question), &it.value))
    }));
    let row = |name: (&String, &String)| {
        let given = answers.iter().filter(|(own, value)| *own == name && !value.is_null() && *value != "");
        let given = Vec::from_iter(given.map(|(_, value)| *value));
        (format!("{}/{}", name.0, name.1), summary(&given), given.len())
    };
    distinct(answers.iter().map(|(name, _)| *name)).into_iter().map(row).collect()
}

fn people(part: &Part) -> Option<Entry> {
    let asked = asked_before(&Vec::from_iter(&part.members));
    let rows = Vec::from_iter(asked.into_iter().map(|(name, answers, count)| vec![name, answers, count.to_string()]));
    (!rows.is_empty()).then(|| Entry::new("Participants", [Block::table(["Question", "Answers", "n"], rows, 2)]))
}

fn summary(answers: &[&Value]) -> String {
    let numbers = Vec::from_iter(answers.iter().filter_map(|value| value.as_f64()));
    if let Some(Summary { mean, sd, .. }) = Summary::of(&numbers) {
        let [low, high] = [f64::min, f64::max].map(|end| numbers.iter().copied().reduce(end).unwrap_or(mean));
        let spread = sd.map(|sd| format!(", SD {}", fixed(sd, 2))).unwrap_or_default();
        return format!("mean {}{spread}, from {low} to {high}", fixed(mean, 2));
    }
    let mut counts = BTreeMap::<&str, usize>::new();
    answers.iter().filter_map(|value| value.as_str()).for_each(|answer| *counts.entry(answer).or_default() += 1);
    if counts.len() > SHOWN {
        return format!("{} different ones, which the table of responses has", counts.len());
    }
    Vec::from_iter(counts.into_iter().map(|(answer, count)| format!("{answer} ({count})"))).join(", ")
}
