//! What is said, and by whom.

use bevy_ecs::{prelude::*, system::SystemParam};
use serde_json::json;
use sightline_tick::{Caption, Heard, Lane, Mark, Sentence};
use sightline_trial::{Clock, Frame, Signals};

use super::{
    advice::Pacing,
    listening::Ears,
    task::Rules,
    trial::{Wish, Wishes},
    voices::Dialogue,
    wire::Order,
};
use crate::{Party, Turn};

/// Whose unfinished speech is, is judged over so much of it.
const RECENT_US: u64 = 2_000_000;

#[derive(Component, Debug, Default)]
pub(super) struct Transcript {
    /// The last sentence of either party.
    pub last: Option<Turn>,
    pub wearer_words: usize,
    pub partner_words: usize,
}

/// Takes words to the transcript, the pacer and the record.
#[derive(SystemParam)]
pub(super) struct Transcriber<'w, 's> {
    pub clock: Res<'w, Clock>,
    pub rules: Res<'w, Rules>,
    pub pacer: Single<'w, 's, &'static mut Pacing>,
    pub signals: ResMut<'w, Signals>,
    transcript: Single<'w, 's, &'static mut Transcript>,
}

impl Transcriber<'_, '_> {
    /// Takes a finished sentence, with how its speaker is known.
    pub fn take_sentence(&mut self, (speaker, source): (Party, &str), text: &str) {
        self.pacer.hear(self.clock.now_us(), speaker, text);
        let words = text.split_whitespace().count();
        match speaker {
            Party::Wearer => self.transcript.wearer_words += words,
            Party::Partner => self.transcript.partner_words += words,
        }
        self.signals.event("utterance", json!({ "speaker": speaker, "source": source, "text": text }));
        self.signals.mark(Mark::Label { lane: Lane::Step, text: format!("{speaker}: {text}") });
        if !text.is_empty() {
            self.signals.mark(Mark::Caption(Caption::Question(format!("{speaker} ({source}): {text}"))));
        }
        let turn = self.transcript.last.insert(Turn { speaker, text: text.into() }).clone();
        if self.rules.learn {
            Order::Said(turn).send(&mut self.signals);
        }
    }

    /// Takes what has been said so far of words that are known beforehand.
    pub fn overhear(&mut self, text: &str, [start_us, end_us]: [u64; 2], speaker: Party) {
        let (now_us, words) = (self.clock.now_us(), Vec::from_iter(text.split_whitespace()));
        let said = words.len() as u64 * now_us.saturating_sub(start_us) / (end_us - start_us).max(1);
        self.pacer.hear_partial(now_us, speaker, &words[..words.len().min(said as usize)].join(" "));
    }
}

/// Beside a simulated partner the microphone gives only the wearer's answers. Otherwise it gives both parties.
pub(super) fn hear(
    frame: Res<Frame>,
    wearer: Single<(&Ears, &mut Wishes)>,
    mut dialogue: Option<Single<&mut Dialogue>>,
    mut transcriber: Transcriber,
) {
    let ((ears, mut wishes), now_us) = (wearer.into_inner(), transcriber.clock.now_us());
    for heard in &frame.heard {
        match (heard, &mut dialogue) {
            (Heard::Sentence(sentence), _) if sentence.end_us < ears.calibrated_us => {}
            (Heard::Sentence(Sentence { text, end_us, .. }), Some(dialogue)) if dialogue.is_answer(*end_us) => {
                dialogue.answered_us = Some(now_us);
                wishes.waiting.take_if(|(wish, _)| *wish == Wish::Quiet);
                transcriber.take_sentence((Party::Wearer, "script"), text);
            }
            (Heard::Partial(words), Some(dialogue)) if !words.is_empty() => {
                dialogue.answered_us = dialogue.answered_us.and(Some(now_us));
            }
            (Heard::Sentence(Sentence { text, start_us, end_us, .. }), None) => {
                transcriber.take_sentence(ears.who(*start_us, *end_us), text);
            }
            (Heard::Partial(words), None) => {
                transcriber.pacer.hear_partial(now_us, ears.who(now_us.saturating_sub(RECENT_US), now_us).0, words);
            }
            _ => {}
        }
    }
}
