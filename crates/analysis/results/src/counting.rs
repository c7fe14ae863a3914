//! Which trials and answers count. Tables, the report and the list of participants all go by this, and by nothing else.

use std::collections::BTreeSet;

use sightline_recording::{Exclusion, Responses, Status, USUAL_MAX_UNDELIVERED, When, undelivered};

use crate::participant::{Attempt, Participant};

/// Starts the reason for an exclusion by the researcher, whose own words follow.
pub(crate) const BY_RESEARCHER: &str = "excluded by the researcher";

/// Gives every attempt its place in the order and its verdict, and every questionnaire its verdict and its trials.
pub(crate) fn decide(participant: &mut Participant) {
    place(&mut participant.attempts);
    let exclusions = participant.recordings.exclusions.clone();
    for attempt in &mut participant.attempts {
        attempt.excluded_because = fault(attempt).or_else(|| by_researcher(attempt, &exclusions));
    }
    keep_one_attempt(&mut participant.attempts);
    let is_ruled_out = crate::rules::apply(participant);
    for attempt in &mut participant.attempts {
        attempt.analysed = attempt.excluded_because.is_none();
    }
    decide_answers(participant, is_ruled_out || exclusions.iter().any(Exclusion::is_whole));
}

/// A trial that is done again at once keeps its place. Trials whose recording is missing keep theirs too.
fn place(attempts: &mut [Attempt]) {
    let (mut trial, mut position, mut furthest) = (0, 0_u32, 0);
    for attempt in attempts {
        let next = attempt.start.trial;
        position = position.saturating_add(next.checked_sub(trial).unwrap_or(1));
        (attempt.position, attempt.repeated) = (position, attempt.start.attempt > 1 || next <= furthest);
        (trial, furthest) = (next, furthest.max(next));
    }
}

/// What rules an attempt out, whatever the others are like.
fn fault(attempt: &Attempt) -> Option<String> {
    let limit = attempt.header.max_undelivered.unwrap_or(USUAL_MAX_UNDELIVERED);
    // A pilot that was run with no model tests everything else, and its report says so.
    let requests = if attempt.header.lacks.is_empty() { attempt.requests } else { (0, 0) };
    let undelivered = undelivered(requests, (attempt.gaze_lost_ticks.unwrap_or(0), attempt.ticks), limit);
    Some(match attempt.status {
        _ if attempt.start.practice => "practice".into(),
        Status::Skipped => "skipped by the operator".into(),
        _ if undelivered.is_some() => return undelivered,
        _ if attempt.is_end_lost => "its end was lost to damage in the recording".into(),
        _ if attempt.interrupted => "interrupted".into(),
        _ => return None,
    })
}

fn by_researcher(attempt: &Attempt, exclusions: &[Exclusion]) -> Option<String> {
    let found = exclusions.iter().find(|it| attempt.is_meant_by(it))?;
    Some(format!("{BY_RESEARCHER}: {}", found.reason))
}

/// Of the attempts at one trial, the last that was completed counts, or else the last that ran out of time.
fn keep_one_attempt(attempts: &mut [Attempt]) {
    let mut candidates = Vec::from_iter(attempts.iter_mut().filter(|it| it.excluded_because.is_none()));
    candidates.sort_by_key(|it| (it.start.trial, it.status == Status::Completed));
    for same in candidates.chunk_by_mut(|a, b| a.start.trial == b.start.trial) {
        let Some((kept, others)) = same.split_last_mut() else { continue };
        for other in others {
            other.excluded_because = Some(format!("attempt {} counts instead", kept.start.attempt));
        }
    }
}

/// Answers count if they are the last given, and if any of the trials that they are about counts.
fn decide_answers(Participant { attempts, forms, .. }: &mut Participant, is_excluded: bool) {
    let turns = Vec::from_iter(forms.iter().map(|form| {
        let followed = &attempts[form.attempt?];
        let (place, last, practice) = (followed.place(), followed.start.trial, followed.start.practice);
        let others = attempts.iter().filter(|it| it.place() != place || it.start.practice != practice);
        let earlier =
            forms.iter().map(|it| &it.responses).filter(|it| it.questionnaire == form.responses.questionnaire);
        let bounds = others.map(|it| it.start.trial).chain(earlier.map(|it| it.trial));
        Some(bounds.filter(|&trial| trial < last).max().map_or(0, |trial| trial + 1)..=last)
    }));
    let mut answered = BTreeSet::new();
    for (form, turn) in forms.iter_mut().zip(&turns).rev().filter(|(form, _)| !form.responses.answers.is_empty()) {
        let Responses { when, trial, questionnaire, .. } = &form.responses;
        let counts = |it: &Attempt| it.analysed && turn.as_ref().is_some_and(|turn| turn.contains(&it.start.trial));
        let has_ground = if *when == When::Condition { attempts.iter().any(counts) } else { !is_excluded };
        form.analysed = answered.insert((*when, *trial, questionnaire.clone())) && has_ground;
    }
    // A score stands on all trials of its turn. A later answer replaces an earlier one where it counts.
    for (form, turn) in forms.iter().zip(turns) {
        for (at, attempt) in attempts.iter_mut().enumerate() {
            if Some(at) == form.attempt
                || attempt.analysed && turn.as_ref().is_some_and(|it| it.contains(&attempt.start.trial))
            {
                attempt.scores.extend(form.responses.scores.iter().map(|score| (score.name.clone(), score.value)));
            }
        }
    }
}
