//! The assistant: what it asks its aide, and which answers it shows.

use std::collections::BTreeMap;

use bevy_derive::{Deref, DerefMut};
use bevy_ecs::prelude::*;
use serde_json::json;
use sightline_tick::{Caption, Lane, Mark};
use sightline_trial::{Clock, Signals};

use super::{task::Rules, wire::Order};
use crate::{Advice, Origin, Pacer, PacerAction, Suggestion};

#[derive(Component, Debug, Default, Deref, DerefMut)]
pub(super) struct Pacing(Pacer);

/// What the wearer is advised to say.
#[derive(Component, Debug, Default)]
pub(super) struct ShownSuggestion(pub Option<Suggestion>);

/// When advice was asked for, and what came of it.
#[derive(Component, Debug, Default)]
pub(super) struct Queries {
    /// By the query's number.
    pub asked_us: BTreeMap<u64, u64>,
    /// Of each suggestion that was shown.
    pub delays_us: Vec<u64>,
    pub answered: usize,
    pub failed: usize,
    pub cached: usize,
    pub dropped: usize,
}

pub(super) fn pace(
    clock: Res<Clock>,
    rules: Res<Rules>,
    assistant: Single<(&mut Pacing, &mut Queries)>,
    mut shown: Single<&mut ShownSuggestion>,
    mut signals: ResMut<Signals>,
) {
    let ((mut pacer, mut queries), now_us) = (assistant.into_inner(), clock.now_us());
    for action in pacer.advance(now_us).into_iter().filter(|_| rules.meeting.is_some()) {
        match action {
            PacerAction::Ask(query) => {
                queries.asked_us.insert(query.number, now_us);
                signals.event(
                    "query",
                    json!({
                        "number": query.number, "turn": query.turn, "utterance": query.utterance,
                        "is_partial": query.is_partial,
                    }),
                );
                Order::Ask(Box::new(query)).send(&mut signals);
            }
            PacerAction::Show(advice) => {
                let delay_us = now_us - queries.asked_us[&advice.number];
                queries.delays_us.push(delay_us);
                queries.cached += usize::from(advice.source == Origin::Cache);
                record_suggestion(&advice, delay_us as f64 / 1e6, &mut signals);
                shown.0 = Some(advice.basis.suggestion);
            }
            PacerAction::Keep(advice) => signals.event("suggestion_kept", json!({ "number": advice.number })),
            PacerAction::Drop(advice) => {
                queries.dropped += 1;
                signals.event("suggestion_dropped", json!({ "number": advice.number }));
            }
        }
    }
}

fn record_suggestion(Advice { number, source, basis, .. }: &Advice, delay_s: f64, signals: &mut Signals) {
    let (bullets, example) = (basis.suggestion.bullets(), basis.suggestion.example());
    signals.event(
        "suggestion",
        json!({ "number": number, "source": source, "bullets": bullets, "example": example, "delay_s": delay_s }),
    );
    signals.mark(Mark::Label { lane: Lane::Cue, text: format!("Suggested: {example}") });
    if !example.is_empty() {
        let (text, delays_s) = (format!("from the {source}: “{example}”"), vec![("shown after".into(), delay_s)]);
        signals.mark(Mark::Caption(Caption::Answer { text, delays_s }));
    }
}
