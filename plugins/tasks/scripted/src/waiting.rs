//! The wait that the script is in, and the response that ends it.

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
use serde::Serialize;
use serde_json::json;
use sightline_gaze::Choice;
use sightline_tick::{Command, Lane, Mark, Ray, Script, Side, Spoken, TICK_HZ};
use sightline_trial::{Clock, Frame, Signals};
use sightline_trial_gaze::Selected;
use sightline_trial_grasp::Grasp;
use sightline_trial_models::Answered;

use crate::{
    cards::Card,
    commands::{Condition, Hand, Pointer, Wait},
    handling::Released,
    pointing::{Moment, Pointing, Press},
    things::{Met, Things},
    trial::{Planned, rounded},
};

/// A wait for time alone wakes the script this much early, and its next commands are held until the time is up.
const EARLY_TICKS: u64 = 4;
/// If the display has not told of an onset by then, responses count all the same.
const UNDISPLAYED_US: u64 = 1_000_000;
/// A dwell goes on after a flick aside that is this short, and after a blink that is that short.
const FLICK_US: u64 = 100_000;
const BLINK_US: u64 = 400_000;

#[derive(Resource, Default)]
pub struct Waiting {
    /// The last that the script gave. It is kept after its end, since the next may only carry it on.
    pub wait: Option<Wait>,
    /// Rises with each wait that does not carry on one which timed out.
    pub number: u64,
    is_over: bool,
    has_timed_out: bool,
    /// The tick at which its time is up.
    pub due: Option<u64>,
    onset: Onset,
    /// For each of its conditions.
    dwells: Vec<Option<Dwell>>,
    /// What has come since the wait was last looked at, which is longer ago if the script was thinking.
    presses: Vec<Press>,
    dwelt: Option<Response>,
    choice: Option<Choice>,
    is_speaking: bool,
}

#[derive(Default)]
struct Onset {
    staged_us: u64,
    displayed_us: Option<u64>,
    /// Responses count only once it has been displayed.
    is_gate: bool,
    is_picture: bool,
    was_paused: bool,
}

#[derive(Clone, Copy)]
struct Dwell {
    target: usize,
    dwelt_us: u64,
    /// When the ray was last on the target, when it was last anywhere, and whether those are the same.
    on_us: u64,
    seen_us: u64,
    is_on: bool,
}

/// As `Response` in `python/sightline/waiting.py`, with places in place of the condition and the target.
#[derive(Default, Serialize)]
struct Response {
    kind: &'static str,
    time: f64,
    rt: f64,
    condition: usize,
    target: Option<usize>,
    thing: Option<u32>,
    name: Option<String>,
    point: Option<Vec3>,
    onto: Option<String>,
    hand: Option<Hand>,
    origin: Option<Vec3>,
    direction: Option<Vec3>,
    was_paused: bool,
    /// A model's answer.
    text: Option<String>,
}

impl Response {
    fn new(kind: &'static str, condition: usize, time_us: u64) -> Self {
        Self { kind, condition, time: time_us as f64 / 1e6, ..Self::default() }
    }

    fn pointing(self, ray: Option<Ray>, met: Option<Met>, target: Option<usize>) -> Self {
        let ((origin, direction), (point, name)) =
            (ray.map(|ray| (ray.origin, ray.direction)).unzip(), met.map(|met| (met.point, met.name)).unzip());
        Self { origin, direction, point, name, target, ..self }
    }
}

/// What a batch of commands begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Begun {
    Nothing,
    Sound,
    Picture,
}

impl Waiting {
    /// Takes in what a batch of commands has begun, and the wait that it ends in.
    pub fn begin(&mut self, wait: Wait, begun: Begun, clock: &Clock) {
        let goes_on = self.has_timed_out && self.wait.as_ref().is_some_and(|last| last.conditions == wait.conditions);
        if begun != Begun::Nothing {
            let (staged_us, is_gate) = (clock.now_us(), !goes_on);
            let displayed_us = (begun == Begun::Sound).then_some(staged_us);
            self.onset =
                Onset { staged_us, displayed_us, is_gate, is_picture: begun == Begun::Picture, was_paused: false };
        }
        if !goes_on {
            (self.number, self.dwells) = (self.number + 1, vec![None; wait.conditions.len()]);
            self.presses.retain(|_| begun == Begun::Nothing);
            (self.dwelt, self.choice) = (None, None);
        }
        let ticks = |seconds: f64| ((seconds * TICK_HZ as f64).round() as u64).max(wait.conditions.is_empty().into());
        self.due = wait.timeout_s.map(|seconds| clock.ticks() + ticks(seconds));
        (self.wait, self.is_over, self.has_timed_out) = (Some(wait), false, false);
    }

    pub fn speak(&mut self) {
        self.is_speaking = true;
    }

    /// The tick before which the script's next commands are held back.
    pub fn held_until(&self) -> Option<u64> {
        self.due.filter(|_| self.wait.as_ref().is_some_and(|wait| wait.conditions.is_empty()))
    }

    pub fn is_over(&self) -> bool {
        self.is_over && !self.has_timed_out
    }

    /// What the last wait points with.
    pub fn pointer(&self) -> Option<Pointer> {
        self.wait.as_ref()?.conditions.iter().find_map(Condition::pointer)
    }

    fn onset_us(&self) -> u64 {
        self.onset.displayed_us.unwrap_or(self.onset.staged_us)
    }

    /// What is done before a stimulus can be seen is no response to it.
    fn counts(&self, time_us: u64) -> bool {
        let from_us = self.onset.displayed_us.unwrap_or(self.onset.staged_us + UNDISPLAYED_US);
        !self.onset.is_gate || time_us >= from_us
    }

    fn conditions(&self) -> &[Condition] {
        self.wait.as_ref().map_or(&[], |wait| &wait.conditions)
    }

    fn by_press(&self, press: &Press, things: &Things) -> Option<Response> {
        self.conditions().iter().enumerate().filter(|_| self.counts(press.time_us)).find_map(|(at, condition)| {
            let pointing = |kind, by| {
                let met = press.ray(by).and_then(|ray| things.meet(&ray, None));
                (Response { hand: Some(press.hand), ..Response::new(kind, at, press.time_us) }, press.ray(by), met)
            };
            match condition {
                Condition::Press { hand } if hand.is_none_or(|hand| hand == press.hand) => {
                    let (response, ray, met) = pointing("press", Pointer::Gaze);
                    Some(response.pointing(ray, met, None))
                }
                Condition::Select { targets, by, misses } => {
                    let (response, ray, met) = pointing("select", *by);
                    let target = targets.iter().position(|target| met.as_ref().is_some_and(|met| met.is(target)));
                    (target.is_some() || *misses).then(|| response.pointing(ray, met, target))
                }
                _ => None,
            }
        })
    }

    /// Moves each dwell on to a sample.
    fn by_dwell(&mut self, pointing: &Pointing, time_us: u64, things: &Things) -> Option<Response> {
        let conditions = &self.wait.as_ref().filter(|_| self.counts(time_us))?.conditions;
        let mut found = None;
        for (at, (condition, dwell)) in conditions.iter().zip(&mut self.dwells).enumerate() {
            let Condition::Dwell { targets, by, seconds } = condition else { continue };
            let Some(ray) = pointing.ray(*by) else {
                dwell.iter_mut().for_each(|dwell| dwell.is_on = false);
                continue;
            };
            let met = things.meet(&ray, None);
            let target = targets.iter().position(|target| met.as_ref().is_some_and(|met| met.is(target)));
            dwell.take_if(|it| {
                let is_away = target != Some(it.target) && time_us > it.on_us + FLICK_US;
                is_away
                    || time_us > it.seen_us + BLINK_US
                    || target.is_some_and(|own| own != it.target && it.dwelt_us < FLICK_US)
            });
            *dwell = dwell.or(target.map(|target| Dwell {
                target,
                dwelt_us: 0,
                on_us: time_us,
                seen_us: time_us,
                is_on: true,
            }));
            let Some(dwell) = dwell else { continue };
            let was_on = std::mem::replace(&mut dwell.is_on, target == Some(dwell.target));
            dwell.seen_us = time_us;
            if dwell.is_on {
                let passed_us = time_us.saturating_sub(std::mem::replace(&mut dwell.on_us, time_us));
                dwell.dwelt_us += if was_on { passed_us } else { 0 };
                // Sample times are whole microseconds, and their rounding must not cost a sample.
                if dwell.dwelt_us as f64 + 2.0 >= seconds * 1e6 {
                    found = found.or(Some(Response::new("dwell", at, time_us).pointing(Some(ray), met, target)));
                }
            }
        }
        found
    }
}

/// What ends a wait besides pointing and pressing.
#[derive(SystemParam)]
pub struct Others<'w, 's> {
    hands: Query<'w, 's, &'static Grasp>,
    cards: Query<'w, 's, &'static Card>,
    answers: Query<'w, 's, (Entity, &'static Answered)>,
    released: ResMut<'w, Released>,
    commands: Commands<'w, 's>,
}

impl Others<'_, '_> {
    fn response(&mut self, waiting: &Waiting, things: &Things, now_us: u64) -> Option<Response> {
        let choice = waiting.choice.filter(|it| waiting.counts(it.time_us));
        let name = |id| things.items.get(&id).map(|item| item.name().to_owned());
        waiting.conditions().iter().enumerate().find_map(|(at, condition)| match condition {
            Condition::Grab { targets } => [Side::Left, Side::Right].into_iter().find_map(|side| {
                let item = things.items.get(&self.hands.iter().find(|hand| hand.side() == side)?.item()?.0)?;
                let (target, id) = (targets.iter().position(|target| item.is(target)), item.thing.id);
                let (hand, point) = (Some([Hand::Left, Hand::Right][side as usize]), Some(item.thing.pose.position));
                let response = Response {
                    target,
                    thing: Some(id),
                    name: name(id),
                    hand,
                    point,
                    ..Response::new("grab", at, now_us)
                };
                (target.is_some() || targets.is_empty()).then_some(response)
            }),
            Condition::Release => self.released.0.take().map(|it| {
                let (thing, name, point) = (Some(it.thing), name(it.thing), Some(it.point));
                Response { thing, name, point, onto: it.onto, ..Response::new("release", at, it.time_us) }
            }),
            Condition::Click { panel } => {
                let (card, choice) = (self.cards.iter().find(|card| card.id == *panel)?, choice?);
                let place = card.place_of(choice.id)?;
                let name = Some(card.labels[place].clone());
                Some(Response { target: Some(place), name, ..Response::new("click", at, choice.time_us) })
            }
            Condition::Spoken => (!waiting.is_speaking).then(|| Response::new("", at, now_us)),
            Condition::Answer => self.answers.iter().next().map(|(entity, Answered(answer))| {
                self.commands.entity(entity).despawn();
                Response { text: answer.result.clone().ok(), ..Response::new("", at, now_us) }
            }),
            _ => None,
        })
    }
}

/// Takes in the frame. It comes before the script's commands, since it was made before they could be seen.
pub fn follow(
    (frame, clock, things): (Res<Frame>, Res<Clock>, Res<Things>),
    mut selected: MessageReader<Selected>,
    mut waiting: ResMut<Waiting>,
    mut pointing: ResMut<Pointing>,
    mut signals: ResMut<Signals>,
) {
    let waiting = &mut *waiting;
    waiting.onset.was_paused |= frame.commands.contains(&Command::Resume);
    waiting.is_speaking &= !frame.spoken.contains(&Spoken::Finished);
    // Of two onsets in quick succession, the first time that comes may be the earlier one's.
    if let Some(displayed_us) = frame.displayed_us.filter(|_| waiting.onset.is_picture) {
        waiting.onset.displayed_us = Some(displayed_us.max(waiting.onset.staged_us));
        signals.event("stimulus_displayed", json!({ "time_s": rounded(waiting.onset_us() as f64 / 1e6) }));
    }
    pointing.follow(&frame, waiting.onset_us(), |pointing, moment| match moment {
        Moment::Pressed(press) => waiting.presses.push(press),
        Moment::Sampled(time_us) => {
            waiting.dwelt = waiting.dwelt.take().or(waiting.by_dwell(pointing, time_us, &things))
        }
    });
    waiting.choice = waiting.choice.or(selected.read().last().map(|it| it.choice));
    if waiting.wait.is_none() || waiting.held_until().is_some_and(|until| clock.ticks() <= until) {
        waiting.presses.clear();
    }
}

/// Wakes the script if its wait is over. A wait for no time is over in the tick in which it began.
pub fn wake(
    (clock, things, planned, pointing): (Res<Clock>, Res<Things>, Res<Planned>, Res<Pointing>),
    readings: Res<sightline_trial::Readings>,
    mut waiting: ResMut<Waiting>,
    mut others: Others,
    mut signals: ResMut<Signals>,
) {
    let waiting = &mut *waiting;
    if waiting.wait.is_none() || waiting.is_over {
        return;
    }
    let other = others.response(waiting, &things, clock.now_us());
    waiting.choice = None;
    let presses = std::mem::take(&mut waiting.presses);
    let pressed = presses.iter().find_map(|press| waiting.by_press(press, &things));
    let response =
        [pressed, waiting.dwelt.take(), other].into_iter().flatten().min_by(|a, b| a.time.total_cmp(&b.time));
    let early = if waiting.conditions().is_empty() { EARLY_TICKS } else { 0 };
    let timeout = waiting.due.filter(|due| clock.ticks() + early >= *due);
    let timeout = timeout.map(|due| Response::new("timeout", 0, due * 1_000_000 / TICK_HZ));
    let Some(mut response) = response.or(timeout) else { return };

    (waiting.is_over, waiting.has_timed_out) = (true, response.kind == "timeout");
    (response.rt, response.time) = (rounded(response.time - waiting.onset_us() as f64 / 1e6), rounded(response.time));
    response.was_paused = waiting.onset.was_paused;
    // A loop that only looks whether anything has happened would fill the record with timeouts.
    let is_glance = waiting.has_timed_out && waiting.wait.as_ref().is_some_and(|wait| wait.timeout_s == Some(0.0));
    if !response.kind.is_empty() && early == 0 && !is_glance {
        record(&response, &mut signals);
    }
    let looking_at = pointing.ray(Pointer::Gaze).and_then(|ray| things.meet(&ray, None)).map(|met| met.name);
    let place = |item: &crate::things::Item| {
        item.fall.map_or(item.thing.pose.position, |it| item.thing.pose.position.with_y(it.0))
    };
    let mut wake = json!({
        "time": response.time,
        "head": pointing.head.position,
        "facing": pointing.head.forward(),
        "looking_at": looking_at,
        "moved": Vec::from_iter(things.graspable().map(|item| (item.thing.id, place(item)))),
        "response": response,
    });
    readings.add_to(&mut wake);
    signals.push(Script::order(&planned.plan.script.name, json!({ "tick": clock.ticks(), "wake": wake })));
}

fn record(response: &Response, signals: &mut Signals) {
    let Response { kind, time, rt, name, target, point, hand, .. } = response;
    let point = point.map(|point| point.to_array().map(|part| rounded(part.into())));
    let on_target = ["select", "dwell"].contains(kind).then_some(target.is_some());
    signals.event(
        "responded",
        json!({ "response": kind, "time_s": time, "rt_s": rt, "object": name, "on_target": on_target, "point": point, "hand": hand }),
    );
    let lane = if *kind == "timeout" { Lane::Event } else { Lane::Step };
    signals.mark(Mark::Label { lane, text: format!("{kind} {} after {rt:.2} s", name.as_deref().unwrap_or("")) });
}
