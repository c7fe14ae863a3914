//! From the question to its spoken answer.

use bevy_ecs::prelude::*;
use sightline_tick::{Answer, Fault, Signal, Speak, Spoken};
use sightline_trial::{Clock, Frame, Signals};
use sightline_trial_models::{Answered, Ask, Drafted};

use super::{
    Asker, Tally,
    ending::{Ended, History, Measured},
    questioning::Worded,
    turn::{Crops, Miss, Phase, Question, Response, Situation, Turn},
};
use crate::rules::{self, Rules};

/// A thumb lets go during the last syllable, and a sound card holds some sound back.
const TAIL_US: u64 = 100_000;
/// For the transcription, and for the crops.
const PATIENCE_US: u64 = 30_000_000;

/// Passes the model's text on to the caption and the voice, piece by piece.
pub(super) fn take_answer(
    turn: Single<(Entity, &mut Turn, &mut Response, Option<&Answered>)>,
    asker: Single<(&Asker, &mut Tally)>,
    mut drafted: MessageReader<Drafted>,
    clock: Res<Clock>,
    mut signals: ResMut<Signals>,
    mut commands: Commands,
) {
    let ((entity, mut turn, mut response, answered), (asker, mut tally)) = (turn.into_inner(), asker.into_inner());
    if turn.phase != Phase::Answering || response.is_whole {
        return;
    }
    let mut add = |response: &mut Response, piece: &str| {
        response.text += piece;
        if !piece.is_empty() {
            turn.times.first_text_us.get_or_insert(clock.now_us());
            signals.extend(asker.has_voice.then(|| Signal::Speak(Speak::Text(piece.into()))));
        }
    };
    drafted.read().filter(|drafted| drafted.entity == entity).for_each(|drafted| add(&mut response, &drafted.piece));
    let Some(Answered(Answer { result, cost })) = answered else { return };
    let rest = match result {
        Ok(whole) => whole.strip_prefix(&response.text).unwrap_or_default(),
        // An answer that is longer than the prompt allows is still an answer. One that broke off has no count.
        Err(it) if it.fault == Fault::Cut && cost.reply_tokens.is_some() && !response.text.trim().is_empty() => "",
        Err(_) => return commands.trigger(Ended(Some(Miss::FAILED))),
    };
    add(&mut response, rest);
    response.is_whole = true;
    tally.count("answers", true);
    if asker.has_voice { signals.push(Signal::Speak(Speak::End)) } else { commands.trigger(Ended(None)) }
}

pub(super) fn follow_voice(
    turn: Single<(&mut Turn, &mut Response)>,
    frame: Res<Frame>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let (mut turn, mut response) = turn.into_inner();
    if turn.phase != Phase::Answering {
        return;
    }
    for spoken in &frame.spoken {
        response.is_voiced = true;
        match spoken {
            Spoken::Began(sentence) => {
                turn.times.first_sound_us.get_or_insert(clock.now_us());
                response.saying += response.text[response.saying..].find(sentence).unwrap_or(0);
            }
            Spoken::Finished if response.is_whole => return commands.trigger(Ended(None)),
            _ => {}
        }
    }
}

/// Does what is due by the clock, or now that all its parts are there.
pub(super) fn advance(
    turn: Single<(Entity, &mut Turn, &Response)>,
    asked: Single<(&Question, &Situation, &Crops)>,
    history: Single<&History>,
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut signals: ResMut<Signals>,
    mut commands: Commands,
) {
    let ((entity, mut turn, response), (question, situation, crops)) = (turn.into_inner(), *asked);
    let waited_us = turn.times.released_us.map_or(0, |released_us| clock.now_us().saturating_sub(released_us));
    match (turn.phase, &crops.0) {
        (Phase::Released, _) if waited_us >= TAIL_US => {
            turn.phase = Phase::Transcribing;
            signals.push(Signal::Settle(turn.number + 1));
        }
        (Phase::Transcribing, _) if waited_us >= PATIENCE_US => commands.trigger(Worded),
        (Phase::Cropping, Some(Ok(crops))) => {
            match rules::request(&rules.prompt, &question.text, situation.0.as_deref(), crops, &history.0) {
                Ok(request) => {
                    (turn.phase, turn.times.sent_us) = (Phase::Answering, Some(clock.now_us()));
                    commands.entity(entity).insert(Ask(request));
                }
                Err(_) => commands.trigger(Ended(Some(Miss::FAILED))),
            }
        }
        (Phase::Cropping, crops) if crops.is_some() || waited_us >= 2 * PATIENCE_US => {
            commands.trigger(Ended(Some(Miss::NO_PICTURE)));
        }
        (Phase::Answering, _) if response.is_whole && response.is_voiced && !turn.is_recorded => {
            commands.trigger(Measured);
        }
        (Phase::Over(until_us), _) if clock.now_us() >= until_us => commands.entity(entity).despawn(),
        _ => {}
    }
}
