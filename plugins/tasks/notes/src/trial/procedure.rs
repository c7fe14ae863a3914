//! The talk as it is heard, and the phases that follow it.

use bevy_ecs::prelude::*;
use serde_json::json;
use sightline_tick::{Heard, Priority, Sentence, Signal};
use sightline_trial::{Clock, Finished, Frame, emit};

use super::{
    NoteDraft, Notepad, Screen,
    composing::clear_draft,
    notepad::turn_screen,
    offers::{Circle, Refining},
    presses::PressFilter,
};
use crate::{
    asking::{Purpose, ask},
    automatic::{Writing, unnoted},
    measures::Tally,
    note::{Note, in_order},
    ring::Ring,
    task::{Method, Rules},
    transcript::Transcript,
};

#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Waits for the participant to have the phone in their hand.
    Ready,
    Talk,
    /// Until this time, unless the trial is open-ended.
    Review(u64),
    /// Waits for a press. On a phone, all that was done in time has then arrived.
    TimeUp,
    /// Waits for the automatic notes or the summary.
    Writing,
    Rating(usize),
    Over,
}

#[derive(Component)]
pub(super) struct TalkProgress {
    pub title: String,
    /// Without a voice it has captions.
    pub has_speech: bool,
    pub began_us: u64,
    pub ended_us: Option<u64>,
    /// How many of its cues have been said.
    cued: usize,
}

impl Phase {
    pub(super) fn first(rules: &Rules) -> Self {
        match rules.method {
            Method::Gaze => Self::Talk,
            Method::Phone | Method::Typing => Self::Ready,
            Method::Automatic => Self::Writing,
        }
    }

    pub(super) fn takes_notes(self) -> bool {
        matches!(self, Self::Talk | Self::Review(_))
    }
}

impl TalkProgress {
    pub fn new(title: &str, has_speech: bool) -> Self {
        Self { title: title.into(), has_speech, began_us: 0, ended_us: None, cued: 0 }
    }
}

/// Plays the talk, and takes in what has been said.
pub(super) fn listen(
    (rules, phase, clock, frame): (Res<Rules>, Res<Phase>, Res<Clock>, Res<Frame>),
    talk: Single<(&mut TalkProgress, &mut Transcript)>,
    mut commands: Commands,
) {
    let (mut talk, mut transcript) = talk.into_inner();
    let (talk_us, mut said) = (clock.now_us() - talk.began_us, Vec::new());
    match rules.script() {
        Some(script) if *phase == Phase::Talk => {
            if let Some((_, line)) = script.cues.get(talk.cued).filter(|(at_us, _)| *at_us <= talk_us) {
                commands.queue(emit(Signal::Say(vec![line.clone()])));
                talk.cued += 1;
            }
            for sentence in &script.sentences[transcript.sentences.len()..script.heard(talk_us)] {
                let (start_us, end_us) = (sentence.start_us + talk.began_us, sentence.end_us + talk.began_us);
                commands.queue(emit(said.push_mut(Sentence { start_us, end_us, ..sentence.clone() }).event()));
            }
        }
        Some(_) => {}
        None => said.extend(frame.heard.iter().filter_map(|heard| match heard {
            Heard::Sentence(sentence) => Some(sentence.clone()),
            _ => None,
        })),
    }
    for sentence in said {
        let (at, values) = (transcript.sentences.len(), transcript.add(&sentence, clock.now_us()).values());
        if let Some(values) = values.filter(|_| rules.prompts.contains_key(&Purpose::Keywords)) {
            commands.spawn(Refining(at)).queue(ask(Purpose::Keywords, values, Priority::Normal));
        }
    }
}

/// Moves on from a phase whose time has come.
pub(super) fn keep_time(
    (rules, phase, clock): (Res<Rules>, Res<Phase>, Res<Clock>),
    talk: Single<&TalkProgress>,
    input: Single<(&Ring, &mut PressFilter)>,
    writing: Query<&Writing>,
    mut commands: Commands,
) {
    let (ring, mut filter) = input.into_inner();
    let (now_us, length_us) = (clock.now_us(), rules.script().map_or(rules.time_limit_us, |it| it.end_us));
    match *phase {
        Phase::Talk if now_us - talk.began_us >= length_us => commands.run_system_cached(end_talk),
        // A click that may yet be a double one was made in time.
        Phase::Review(until_us) if now_us >= until_us && !rules.open_ended && ring.waiting.is_none() => {
            filter.closed_us = Some(now_us);
            commands.run_system_cached_with(turn_phase, Phase::TimeUp);
        }
        Phase::Writing if writing.is_empty() => commands.run_system_cached_with(turn_phase, Phase::Rating(0)),
        _ => {}
    }
}

pub(super) fn count_time(
    phase: Res<Phase>,
    notepad: Single<&Notepad>,
    circle: Option<Circle>,
    mut draft: Single<&mut NoteDraft>,
    mut tally: ResMut<Tally>,
) {
    if *phase == Phase::Talk {
        tally.talk_ticks += 1;
        tally.display_ticks += u64::from(notepad.is_showing(*phase));
    }
    draft.deriving_ticks += u64::from(circle.is_some() && notepad.is_showing(*phase) && !notepad.is_page(*phase));
}

pub(super) fn end_talk(
    (rules, clock, mut phase): (Res<Rules>, Res<Clock>, ResMut<Phase>),
    talk: Single<(&mut TalkProgress, &Transcript)>,
    draft: Single<&NoteDraft>,
    notes: Query<&Note>,
    mut notepad: Single<&mut Notepad>,
    mut commands: Commands,
) {
    let ((mut talk, transcript), now_us) = (talk.into_inner(), clock.now_us());
    (*phase, talk.ended_us) = (Phase::Review(now_us + rules.review_us), Some(now_us));
    commands.queue(emit(Signal::Event { kind: "talk_ended", data: json!({}) }));
    if rules.script().is_some() {
        commands.queue(emit(Signal::Say(Vec::new())));
    }
    let (rest, count) = unnoted(&transcript.sentences, &in_order(notes));
    if rules.summary && count > 0 {
        Writing::start(rest, count, &mut commands);
    }
    let is_busy = draft.started_us.is_some() || now_us < transcript.held_until_us;
    if notepad.screen == Screen::Composing && !is_busy {
        notepad.stays_open = true;
        commands.run_system_cached_with(turn_screen, (Screen::List(0), now_us));
    }
}

/// Ends the taking of notes. One that was not confirmed is put on the record, and does not count.
pub(super) fn end_review(clock: Res<Clock>, draft: Single<&NoteDraft>, mut commands: Commands) {
    if draft.started_us.is_some() {
        let data = json!({ "keywords": draft.selection, "typed": draft.typed });
        commands.queue(emit(Signal::Event { kind: "note_unfinished", data }));
    }
    commands.run_system_cached(clear_draft);
    commands.run_system_cached_with(turn_screen, (Screen::Composing, clock.now_us()));
    commands.run_system_cached_with(turn_phase, Phase::Writing);
}

/// The trial is over when there is no such note to rate.
pub(super) fn turn_phase(
    In(next): In<Phase>,
    (rules, clock, mut phase, mut finished): (Res<Rules>, Res<Clock>, ResMut<Phase>, ResMut<Finished>),
    notes: Query<&Note>,
    mut filter: Single<&mut PressFilter>,
) {
    finished.0 |= matches!(next, Phase::Rating(at) if !rules.rate_notes || at >= notes.count());
    *phase = if finished.0 { Phase::Over } else { next };
    filter.deafen(clock.now_us());
}
