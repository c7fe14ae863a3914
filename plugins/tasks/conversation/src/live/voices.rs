//! Words that are known beforehand: a recorded talk, or a simulated partner's lines.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use sightline_tick::{Sentence, Signal};

use super::{
    listening::Ears,
    partner::{Partner, PartnerScript},
    transcript::Transcriber,
    trial::{Phase, Wishes},
};
use crate::Party;

/// The silence before a recording or a simulated partner begins.
pub(super) const LEAD_US: u64 = 2_000_000;
/// A recording's sentence is known this long after its end, about as it is from a microphone.
const LAG_US: u64 = 1_000_000;
/// A simulated partner goes on when the wearer has been quiet for so long after speaking, or has said nothing for so long.
const ANSWERED_US: u64 = 2_000_000;
const UNANSWERED_US: u64 = 45_000_000;

/// A sound file of both parties, and how far it has been played.
#[derive(Component, Debug)]
pub(super) struct RecordedTalk {
    sentences: Arc<[Sentence]>,
    length_us: u64,
    /// The line that plays it, until it has begun.
    unplayed: Option<String>,
    /// How many of its sentences are over.
    told: usize,
}

/// How far a simulated partner has come in their script.
#[derive(Component, Debug)]
pub(super) struct Dialogue {
    script: Arc<PartnerScript>,
    /// How many lines are over.
    told: usize,
    /// When the line that is being said began.
    pub since_us: Option<u64>,
    line_ended_us: u64,
    /// When the wearer was last heard since that.
    pub answered_us: Option<u64>,
}

impl RecordedTalk {
    pub fn new(sentences: Arc<[Sentence]>, length_us: u64, line: String) -> Self {
        Self { sentences, length_us, unplayed: Some(line), told: 0 }
    }

    pub fn is_over(&self, now_us: u64) -> bool {
        self.unplayed.is_none() && now_us > LEAD_US + self.length_us + LAG_US
    }
}

impl Dialogue {
    pub fn new(script: Arc<PartnerScript>) -> Self {
        Self { script, told: 0, since_us: None, line_ended_us: 0, answered_us: None }
    }

    pub fn awaits_answer(&self) -> bool {
        self.told > 0 && self.since_us.is_none()
    }

    /// Of a sentence that ended then. A loudspeaker brings the partner's own line back, which is none.
    pub fn is_answer(&self, end_us: u64) -> bool {
        self.awaits_answer() && end_us > self.line_ended_us + LAG_US / 2
    }

    /// Whether the wearer has been quiet for long enough to go on.
    pub fn has_waited(&self, now_us: u64) -> bool {
        let until_us = self.answered_us.map_or(self.line_ended_us + UNANSWERED_US, |then_us| then_us + ANSWERED_US);
        self.awaits_answer() && now_us >= until_us
    }
}

pub(super) fn play_recording(mut talk: Single<&mut RecordedTalk>, ears: Single<&Ears>, mut transcriber: Transcriber) {
    let now_us = transcriber.clock.now_us();
    if now_us < LEAD_US {
        return;
    }
    transcriber.signals.extend(talk.unplayed.take().map(|line| Signal::Say(vec![line])));
    let Some(Sentence { text, start_us, end_us, .. }) = talk.sentences.get(talk.told) else { return };
    let [start_us, end_us] = [LEAD_US + start_us, LEAD_US + end_us];
    let speaker = ears.who(start_us, end_us.min(now_us));
    if now_us >= end_us + LAG_US {
        transcriber.take_sentence(speaker, text);
        talk.told += 1;
    } else if now_us >= start_us + LAG_US {
        transcriber.overhear(text, [start_us + LAG_US, end_us + LAG_US], speaker.0);
    }
}

pub(super) fn say_lines(
    partner: Single<(&mut Dialogue, &mut Partner)>,
    wishes: Single<&Wishes>,
    mut phase: Single<&mut Phase>,
    mut transcriber: Transcriber,
) {
    let ((mut dialogue, mut partner), now_us) = (partner.into_inner(), transcriber.clock.now_us());
    let Dialogue { script, told, since_us, line_ended_us, answered_us } = &mut *dialogue;
    match (script.lines.get_ref().get(*told), *since_us) {
        _ if now_us < LEAD_US => {}
        (Some(line), Some(start_us)) if now_us < start_us + line.length_us() => {
            transcriber.overhear(line.text.get_ref(), [start_us, start_us + line.length_us()], Party::Partner);
        }
        (Some(line), Some(_)) => {
            (*told, *since_us, *answered_us, *line_ended_us) = (*told + 1, None, None, now_us);
            transcriber.take_sentence((Party::Partner, "script"), line.text.get_ref());
        }
        _ if *told > 0 && wishes.granted.is_none() => {}
        (Some(line), None) => {
            *since_us = Some(now_us);
            // The new cues come before the new words, and say nothing of the old ones.
            transcriber.pacer.end_turn();
            partner.show(line.cues(), &mut transcriber.pacer, &mut transcriber.signals);
            transcriber.signals.push(Signal::Say(vec![line.text.get_ref().clone()]));
        }
        (None, _) => phase.end(&transcriber.rules, &mut transcriber.signals),
    }
}
