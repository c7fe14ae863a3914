//! From a press to the question's words and its crops.

use bevy_ecs::prelude::*;
use serde_json::json;
use sightline_tick::{Button, Command, Edge, Lane, Mark, Pose, Ray, Sample, Shot, Sight, Signal, Subject};
use sightline_trial::{Clock, Frame, Participant, Signals, TakesKeys, situation};

use super::{
    Aim, Asker, Tally,
    caption::Caption,
    ending::{Dropped, Ended},
    turn::{Crops, Miss, Phase, Question, Situation, Turn},
};
use crate::{
    alone::Screen,
    rules::{MODES, Rules},
};

/// A button or a key moved, as things stood at that moment.
#[derive(Event, Clone, Copy)]
pub(super) struct Moved {
    edge: Edge,
    head: Pose,
    ray: Option<Ray>,
}

/// That press is to begin a turn, now that the last one is gone.
#[derive(Event)]
pub(super) struct Pressed {
    moment: Moved,
    is_typed: bool,
    interrupts: bool,
}

/// No more words will come for the question.
#[derive(Event)]
pub(super) struct Worded;

/// What was said in a pause is gone, and no delay can be measured across one.
pub(super) fn start_afresh(
    frame: Res<Frame>,
    turn: Option<Single<&Turn>>,
    mut aim: Single<&mut Aim>,
    mut commands: Commands,
) {
    if frame.commands.contains(&Command::Resume) {
        aim.restand();
        if turn.is_some_and(|turn| turn.phase != Phase::Typing) {
            commands.trigger(Dropped);
        }
    }
}

pub(super) fn receive_crops(
    turn: Single<(&mut Turn, &mut Crops)>,
    frame: Res<Frame>,
    clock: Res<Clock>,
    rules: Res<Rules>,
    mut signals: ResMut<Signals>,
) {
    let (mut turn, mut crops) = turn.into_inner();
    for sight in &frame.sights {
        if let Sight::Crops(shot, taken) = sight
            && *shot == turn.number
            && !turn.is_over()
        {
            (crops.0, turn.times.captured_us) = (Some(taken.clone()), taken.is_ok().then_some(clock.now_us()));
            signals.extend(sightline_camera::captured(taken, &rules.fields_deg));
        }
    }
}

pub(super) fn hear_question(turn: Single<(&Turn, &mut Question)>, frame: Res<Frame>, mut commands: Commands) {
    let (turn, mut question) = turn.into_inner();
    let is_listening = turn.is_open() && !question.is_typed;
    if is_listening && frame.heard.iter().filter(|heard| question.hear(heard, turn.number)).count() > 0 {
        commands.trigger(Worded);
    }
}

/// Takes samples and buttons in the order of their times, so that a press has the ray of its own moment.
pub(super) fn point_and_press(
    frame: Res<Frame>,
    participant: Res<Participant>,
    clock: Res<Clock>,
    mut aim: Single<&mut Aim>,
    mut commands: Commands,
) {
    if clock.ticks() == 0 {
        aim.see(&Sample { time_us: 0, body: frame.samples.first().map_or(**participant, |first| first.body) });
    }
    let mut samples = frame.samples.iter().peekable();
    for &edge in &frame.edges {
        while let Some(sample) = samples.next_if(|sample| sample.time_us <= edge.time_us) {
            aim.see(sample);
        }
        commands.trigger(Moved { edge, head: aim.head, ray: aim.ray(Some(edge.time_us)) });
    }
    samples.for_each(|sample| aim.see(sample));
}

/// An observer, since one frame may hold a whole typed question, and each key must find what the last one left.
pub(super) fn obey(
    moved: On<Moved>,
    turn: Option<Single<(&mut Turn, &mut Question)>>,
    rules: Res<Rules>,
    mut commands: Commands,
) {
    let Edge { time_us, button, pressed } = moved.edge;
    let turn = turn.map(Single::into_inner);
    let interrupts = turn.as_ref().is_some_and(|(turn, _)| !turn.is_over() && !turn.is_open());
    match (button, pressed, turn.as_ref().map(|(turn, _)| turn.phase), turn) {
        (Button::Key('\n'), true, Some(Phase::Typing), Some((mut turn, _))) => {
            turn.times.released_us = Some(time_us);
            commands.trigger(Worded);
        }
        (Button::Key(key), true, Some(Phase::Typing), Some((_, mut question))) => question.type_key(key),
        (Button::Key('\n') | Button::Ask, true, ..) => {
            let is_typed = button != Button::Ask || !rules.microphone;
            commands.trigger(Dropped);
            commands.trigger(Pressed { moment: *moved, is_typed, interrupts });
        }
        (Button::Ask, false, Some(Phase::Held), Some((mut turn, _))) => {
            (turn.phase, turn.times.released_us) = (Phase::Released, Some(time_us));
        }
        _ => {}
    }
}

pub(super) fn begin_turn(
    pressed: On<Pressed>,
    asker: Single<(&mut Asker, &mut Tally, &Aim)>,
    screen: Option<Single<&Screen>>,
    rules: Res<Rules>,
    mut signals: ResMut<Signals>,
    mut commands: Commands,
) {
    let Pressed { moment: Moved { edge, head, ray }, is_typed, interrupts } = *pressed;
    let (mut asker, mut tally, aim) = asker.into_inner();
    let number = asker.next_number;
    asker.next_number += 2;
    tally.count("interruptions", interrupts);
    let turn = (Turn::new(number, edge.time_us, is_typed), Question::new(is_typed), Caption::beside(head, ray));
    commands.spawn(turn).queue(|mut turn: EntityWorldMut| {
        turn.insert(Situation(situation(turn.world())));
    });
    let mode = MODES.iter().find(|(_, mode)| *mode == aim.mode).map(|(name, _)| name);
    signals.event("ask_pressed", json!({ "mode": mode, "ray": ray, "typed": is_typed, "interrupts": interrupts }));
    signals.mark(Mark::Caption(sightline_tick::Caption::Clear));
    signals.push(Signal::Say(Vec::new()));
    let subject = |ray: Ray| match screen {
        Some(screen) => screen.subject(&ray).ok_or(Miss::OUTSIDE),
        None => Ok(Subject::Scene(Pose::facing(ray.origin, ray.direction))),
    };
    match ray.ok_or(Miss::NOT_TRACKED).and_then(subject) {
        Ok(subject) => {
            signals.push(Signal::Capture(number, Box::new(Shot { subject, fields_deg: rules.fields_deg.clone() })));
            signals.extend((!is_typed).then_some(Signal::Settle(number)));
        }
        Err(miss) => commands.trigger(Ended(Some(miss))),
    }
}

pub(super) fn take_question(
    _: On<Worded>,
    turn: Single<(&mut Turn, &mut Question)>,
    mut tally: Single<&mut Tally>,
    clock: Res<Clock>,
    mut signals: ResMut<Signals>,
    mut commands: Commands,
) {
    let (mut turn, mut question) = turn.into_inner();
    question.settle();
    turn.times.transcribed_us = Some(clock.now_us());
    if question.text.contains(char::is_alphanumeric) {
        turn.phase = Phase::Cropping;
        tally.count("questions", true);
        signals.event("question", json!({ "text": question.text, "typed": question.is_typed }));
        signals.mark(Mark::Label { lane: Lane::Step, text: format!("Asked: {}", question.text) });
        signals.mark(Mark::Caption(sightline_tick::Caption::Question(question.text.clone())));
    } else {
        commands.trigger(Ended(Some(if question.is_typed { Miss(Miss::NO_WORDS.0, "") } else { Miss::NO_WORDS })));
    }
}

/// Between questions it leaves the keys to the task.
pub(super) fn take_keys(turn: Option<Single<&Turn>>, mut takes_keys: ResMut<TakesKeys>, mut was_typing: Local<bool>) {
    let is_typing = turn.is_some_and(|turn| turn.phase == Phase::Typing);
    if std::mem::replace(&mut *was_typing, is_typing) || is_typing {
        takes_keys.0 = is_typing;
    }
}
