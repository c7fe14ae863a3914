//! What a conversation is measured by.

use bevy_ecs::prelude::*;
use sightline_tick::Outcome;

use super::{advice::Queries, transcript::Transcript, trial::Phase};

pub(super) const MEASURES: [(&str, &str, &str); 10] = [
    ("partner_words", "", "Words that were taken for the partner's."),
    ("wearer_words", "", "Words that were taken for the wearer's."),
    ("queries", "", "How often advice was asked for, on unfinished speech too."),
    ("suggestions_shown", "", "How often the display changed."),
    ("cached_suggestions", "", "Those changes that came from the cache."),
    ("dropped_suggestions", "", "Answers that came too late, or that newer ones overtook."),
    ("failed_queries", "", "Queries that the model or the memory failed at."),
    ("unanswered_queries", "", "Queries that the next one or the end overtook before the model had answered."),
    ("troubles", "", "Failures of a sensor, the memory, the weather or the news."),
    ("suggestion_delay_s", "s", "The mean time from a query to its suggestion on the display."),
];

/// How often a sensor, the memory, the weather or the news has failed.
#[derive(Component, Debug, Default)]
pub(super) struct Troubles(pub usize);

pub(super) fn outcome(
    InMut(outcome): InMut<Outcome>,
    conversation: Single<(&Phase, &Transcript)>,
    assistant: Single<(&Queries, &Troubles)>,
) {
    let ((phase, transcript), (queries, troubles)) = (*conversation, *assistant);
    let (asked, shown) = (queries.asked_us.len(), queries.delays_us.len());
    let counts = [
        ("partner_words", transcript.partner_words),
        ("wearer_words", transcript.wearer_words),
        ("queries", asked),
        ("suggestions_shown", shown),
        ("cached_suggestions", queries.cached),
        ("dropped_suggestions", queries.dropped),
        ("failed_queries", queries.failed),
        ("unanswered_queries", asked.saturating_sub(queries.answered + queries.failed)),
        ("troubles", troubles.0),
    ];
    outcome.measures.extend(counts.map(|(name, count)| (name.into(), count as f64)));
    let mean_us = queries.delays_us.iter().sum::<u64>().checked_div(shown as u64);
    outcome.measures.extend(mean_us.map(|mean_us| ("suggestion_delay_s".into(), mean_us as f64 / 1e6)));
    outcome.completed = *phase != Phase::Talking;
}
