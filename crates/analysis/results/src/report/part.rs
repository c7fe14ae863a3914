//! Sorts participants into the sets of data that may be analysed together.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use sightline_recording::{Design, Header, When};

use super::{ReportOptions, distinct, gather::Tracking};
use crate::{
    folder::Withdrawn,
    participant::{Attempt, Form, Participant},
    rules,
};

/// The data of one study that is analysed together.
pub(crate) struct Part<'a> {
    /// Of the latest recording.
    pub header: &'a Header,
    /// Of the earliest.
    pub first: &'a Header,
    pub design: &'a Design,
    /// Whose measures and tests are followed.
    pub plan: &'a Design,
    pub devices: BTreeSet<&'a str>,
    pub members: Vec<Member<'a>>,
    pub withdrawn: Vec<&'a str>,
}

/// A participant, with what they did on the part's devices.
pub(crate) struct Member<'a> {
    pub participant: &'a Participant,
    pub(super) tracking: &'a [Tracking],
    pub headers: Vec<&'a Header>,
    /// For each trial outside practice, the attempt that counts or else the last one, with its index. They are in the
    /// order in which they happened.
    pub outcomes: Vec<(usize, &'a Attempt)>,
    /// Those that count.
    pub forms: Vec<&'a Form>,
}

/// The parts that a report with no options has.
pub(crate) fn plain_parts(participants: &[Participant]) -> Vec<Part<'_>> {
    static NOBODY: BTreeSet<Withdrawn> = BTreeSet::new();
    static PLAIN: ReportOptions = ReportOptions { pool_devices: false, study: None, more_data: Vec::new() };
    parts(participants.iter().map(|participant| (participant, &[][..])), &NOBODY, &PLAIN)
}

/// People before simulated participants, and last what is all practice, such as free play.
pub(super) fn parts<'a>(
    participants: impl Iterator<Item = (&'a Participant, &'a [Tracking])>,
    withdrawn: &'a BTreeSet<Withdrawn>,
    options: &'a ReportOptions,
) -> Vec<Part<'a>> {
    let key = |header: &'a Header| (header.simulated, &header.study, (!options.pool_devices).then_some(&header.device));
    let mut groups = BTreeMap::<_, Vec<Member>>::new();
    for (participant, tracking) in participants {
        let headers = || participant.recordings.sittings.iter().map(|sitting| &*sitting.header);
        for own in BTreeSet::from_iter(headers().map(key)) {
            // Answers belong with the trials that they are about, wherever they were given.
            let about = |form: &'a Form| form.attempt.map_or(&form.header, |at| &participant.attempts[at].header);
            let mut outcomes = participant.outcomes();
            outcomes.retain(|(_, attempt)| key(&attempt.header) == own);
            outcomes.sort_by_key(|(_, attempt)| attempt.position);
            groups.entry(own).or_default().push(Member {
                participant,
                tracking,
                headers: headers().filter(|header| key(header) == own).collect(),
                outcomes,
                forms: participant.forms.iter().filter(|form| form.analysed && key(about(form)) == own).collect(),
            });
        }
    }
    let part = |((simulated, study, _), members): ((bool, &String, _), Vec<Member<'a>>)| {
        let headers = || members.iter().flat_map(|member| member.headers.iter().copied());
        let (first, header) = (headers().min_by_key(|it| rules::age(it))?, headers().max_by_key(|it| rules::age(it))?);
        let gone = withdrawn.iter().filter(|it| it.study == *study && it.simulated.unwrap_or(false) == simulated);
        Some(Part {
            header,
            first,
            design: &header.design,
            plan: options.study.as_ref().map_or(&first.design, |(_, design)| design),
            devices: headers().map(|header| header.device.as_str()).collect(),
            withdrawn: gone.map(|it| it.id.as_str()).collect(),
            members,
        })
    };
    let mut parts = Vec::from_iter(groups.into_iter().filter_map(part));
    parts.sort_by_key(|part| part.outcomes().next().is_none());
    parts
}

impl<'a> Part<'a> {
    pub fn kind(&self) -> String {
        let devices = Vec::from_iter(self.devices.iter().copied()).join(" and ");
        if self.header.simulated { "simulated".into() } else { format!("people, {devices}") }
    }

    pub fn headers(&self) -> impl Iterator<Item = &'a Header> {
        self.members.iter().flat_map(|member| member.headers.iter().copied())
    }

    pub fn outcomes(&self) -> impl Iterator<Item = &'a Attempt> {
        self.members.iter().flat_map(|member| &member.outcomes).map(|&(_, attempt)| attempt)
    }

    /// The blocks outside practice, in the order met.
    pub fn blocks(&self) -> Vec<&'a str> {
        distinct(self.outcomes().map(|attempt| attempt.start.block.as_str()))
    }
}

impl<'a> Member<'a> {
    pub fn id(&self) -> &'a str {
        self.participant.id()
    }

    pub fn analysed(&self) -> impl Iterator<Item = &'a Attempt> {
        self.outcomes.iter().map(|&(_, attempt)| attempt).filter(|attempt| attempt.analysed)
    }

    /// Whether they completed the whole study, and all of it within the part.
    pub fn is_complete(&self) -> bool {
        self.participant.is_complete() && self.outcomes.len() == self.participant.outcomes().len()
    }

    /// The score or `questionnaire/question` that they gave before the study or, failing that, after it.
    pub fn answer(&self, name: &str) -> Option<Value> {
        let asked = |when| self.participant.forms.iter().filter(move |it| it.analysed && it.responses.when == when);
        asked(When::Before).chain(asked(When::After)).find_map(|form| rules::answer(form, name))
    }
}

/// A setting's value as the tables spell it.
pub(super) fn spelled(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

/// The settings that were counterbalanced in a trial, each with its value.
pub(super) fn counterbalanced(attempt: &Attempt) -> Vec<(&str, String)> {
    // The header's label of a trial is its block and condition, then `/name=value` for each, then `/#` and its row.
    let label = attempt.header.order.get((attempt.start.trial as usize).wrapping_sub(1));
    let Some(rest) = label.and_then(|label| label.strip_prefix(&attempt.place())) else { return Vec::new() };
    let settings = attempt.start.settings.iter().filter(|(name, _)| rest.contains(&format!("/{name}=")));
    settings.map(|(name, value)| (name.as_str(), spelled(value))).collect()
}
