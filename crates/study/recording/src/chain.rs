//! Sorts recordings that have one id into the people who made them.
//!
//! Since version 2 a header names its enrolment. A version 1 header only says what had been done before, so it is joined
//! to an earlier recording only if that one can have led to it. Where in doubt, two people are kept apart.

use sightline_tick::TICK_HZ;

use crate::{Done, Ending, Header, History, Reader, Record, RecordingFile};

/// How far two computers' clocks may be apart.
const CLOCKS_MS: u64 = 120_000;

/// Takes recordings in the order of their numbers. Gives each person's, and the people in the order in which they began.
pub(crate) fn people(files: Vec<RecordingFile>) -> Vec<Vec<RecordingFile>> {
    let mut people = Vec::<Vec<RecordingFile>>::new();
    for file in files {
        let fitting = people.iter_mut().filter(|own| continues(&file, own));
        let nearness = |own: &[RecordingFile]| {
            let last = &own[own.len() - 1];
            let is_beside = last.paths().any(|path| file.paths().any(|other| path.parent() == other.parent()));
            (is_beside, last.header.started_unix_ms)
        };
        match fitting.max_by_key(|own| nearness(own)) {
            Some(own) => own.push(file),
            None => people.push(vec![file]),
        }
    }
    people.sort_by_key(|own| own[0].header.started_unix_ms);
    people
}

fn continues(file: &RecordingFile, own: &[RecordingFile]) -> bool {
    let next = &file.header;
    if !next.enrolment.is_empty() {
        let is_named = |it: &Header| it.enrolment.is_empty() && next.follows.contains(&it.started_unix_ms);
        return own.iter().any(|it| it.identity() == next.enrolment || is_named(&it.header));
    }
    let (last, before) = (&own[own.len() - 1], &own[own.len() - 1].header);
    (before.seed, &before.order) == (next.seed, &next.order)
        && before.enrolment.is_empty()
        && before.sitting < next.sitting
        && before.started_unix_ms <= next.started_unix_ms.saturating_add(if next.simulated { 0 } else { CLOCKS_MS })
        && leads_to(last, next)
}

/// Whether what `next` says had been done agrees with what was done in `file`.
fn leads_to(file: &RecordingFile, next: &Header) -> bool {
    let Ok(reader) = Reader::open(&file.path) else { return false };
    let (mut reader, mut own, mut all) = (reader.results_only(), History::default(), History::before(&file.header));
    for (_, record) in reader.by_ref().filter(|(_, record)| !matches!(record, Record::Lost(_))) {
        own.add(&record);
        all.add(&record);
    }
    let (ending, own, told) = (reader.ending(), own.done, &next.done);
    let ended_ms = file.header.started_unix_ms.saturating_add(reader.ticks().saturating_mul(1000) / TICK_HZ);
    let is_within = |part: &Done, whole: &Done| {
        part.attempts.iter().all(|(trial, count)| whole.attempts.get(trial) >= Some(count))
            && part.ran.is_subset(&whole.ran)
    };
    let remembers_alike = own.memories.iter().all(|(trial, memory)| {
        own.attempts.get(trial) != told.attempts.get(trial) || told.memories.get(trial) == Some(memory)
    });
    // A file that was cut may have held more when the next sitting read it.
    let tells_all = ending == Ending::Complete && file.header.sitting.saturating_add(1) == next.sitting;
    // A simulation outruns the clock.
    (next.simulated || ended_ms <= next.started_unix_ms.saturating_add(CLOCKS_MS))
        && is_within(&own, told)
        && remembers_alike
        && (!tells_all || is_within(told, &all.done))
}
