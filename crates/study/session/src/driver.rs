//! Plays a simulated participant, through the same input frames as a person.

use bevy_math::{Vec2, Vec3};
use sightline_design::Kind;
use sightline_gaze::{FlawedTracker, Flaws};
use sightline_tick::{
    Actor, Body, Button, Command, Gaze, GazeSource, InputFrame, Panel, Pose, Ray, Sample, Signal, TICK_HZ, WidgetKind,
};

use crate::{
    Session, digest,
    flow::{Flow, Screen},
    form::{Form, key_button},
    form_pages::keyboard,
    pages::{AGREE, NEXT, PANEL_ID},
    trial::{shift, time_us},
    validation::Check,
};

/// How long the gaze takes to find a button and press it.
const CHOICE_TICKS: u64 = TICK_HZ;
/// A dwell is held for this much longer than it must be.
const SPARE_TICKS: u64 = 5;
/// How long the eyes take to jump to a validation's dot, and the tracker that then sees them.
const REACTION_TICKS: u64 = TICK_HZ / 5;
const TRACKER: Flaws = Flaws { offset_deg: 0.7, jitter_deg: 0.08, delay_ms: 0.0, dropouts_percent: 0.0 };

/// Makes each tick's frame: the task's actor in trials, and gaze and presses of its own on the session's panels.
#[derive(Default)]
pub struct Driver {
    actor: Option<Box<dyn Actor>>,
    looking_ticks: u64,
    /// In a validation: the tracker, and the place that is looked at.
    eyes: Option<(FlawedTracker, Vec3)>,
}

impl Driver {
    /// The frame for the session's next tick. The operator's commands may be added to it.
    pub fn frame(&mut self, session: &Session) -> InputFrame {
        let (flow, mut frame) = (&session.flow, InputFrame::default());
        let new_actor = || {
            let seed = flow.course.seed;
            session.protocol().task().actor(seed, digest::derive(seed, &format!("luck {}", flow.trial)))
        };
        match &flow.step {
            _ if flow.paused.is_some() => {}
            Screen::Trial(running) => {
                self.actor.take_if(|_| running.ticks == 0);
                let actor = self.actor.get_or_insert_with(new_actor);
                // The actor lives on the trial's clock, so that neither pauses nor resuming change what it does.
                actor.act(&*running.trial, time_us(running.ticks), &mut frame);
                shift(&mut frame, |time| time + session.time_us() - time_us(running.ticks));
                frame.displayed_us = flow.signals.contains(&Signal::Onset).then(|| session.time_us());
            }
            // Only the task knows where its participants stand.
            _ if flow.tick == 0 => {
                flow.coming.iter().for_each(|coming| new_actor().act(&**coming, 0, &mut frame));
                frame.edges.clear();
            }
            Screen::Validation(Check::Measuring(validation)) => {
                self.follow_dot(session, validation.shown_ticks(), &mut frame)
            }
            // Nobody watches a pilot, and so the simulated participant is their own operator.
            Screen::Validation(Check::Failed) => frame.commands.push(Command::Override("simulated participant".into())),
            _ => self.use_panel(session, &mut frame),
        }
        frame
    }

    fn follow_dot(&mut self, session: &Session, shown_ticks: u64, frame: &mut InputFrame) {
        let dot = session.stage().panels.first().and_then(|it| Some(it.point(it.widgets.first()?.rect.center())));
        let (Some(head), Some(dot)) = (session.body().head, dot) else { return };
        let new = || (FlawedTracker::new(TRACKER, digest::derive(session.flow.course.seed, "tracker")), dot);
        let (tracker, place) = self.eyes.get_or_insert_with(new);
        *place = if shown_ticks >= REACTION_TICKS { dot } else { *place };
        let measured = tracker.measure(session.time_us(), head, Some(Ray::through(head.position, *place)));
        let gaze = measured.map(|(ray, _)| Gaze { ray, source: GazeSource::Simulated });
        frame
            .samples
            .push(Sample { time_us: session.time_us(), body: Body { head: Some(head), gaze, ..Body::default() } });
    }

    fn use_panel(&mut self, session: &Session, frame: &mut InputFrame) {
        let head = session.body().head.unwrap_or(Pose::upright(Vec3::Y * 1.65, 0.0));
        let panel = session.stage().panels.iter().find(|panel| panel.id == PANEL_ID);
        let target = panel.and_then(|panel| place_of(panel, wish(&session.flow)));
        // Where a dwell chooses, each turn is a look away and then a look that is long enough.
        let dwell_ticks = session.protocol().study().panel_dwell_s.map(|dwell_s| (dwell_s * TICK_HZ as f64) as u64);
        let away = panel.filter(|_| dwell_ticks.is_some() && self.looking_ticks < CHOICE_TICKS / 2);
        let wanted = away
            .map(|panel| panel.point(Vec2::ZERO))
            .or(target)
            .map_or(head.forward(), |target| Ray::through(head.position, target).direction);
        let before = session.body().gaze.filter(|_| dwell_ticks.is_none()).map_or(wanted, |gaze| gaze.ray.direction);
        let ray = Ray { origin: head.position, direction: before.lerp(wanted, 0.15).normalize_or(wanted) };
        let gaze = Some(Gaze { ray, source: GazeSource::Simulated });
        frame
            .samples
            .push(Sample { time_us: session.time_us(), body: Body { head: Some(head), gaze, ..Body::default() } });
        self.looking_ticks = if target.is_some() { self.looking_ticks + 1 } else { 0 };
        if self.looking_ticks == dwell_ticks.map_or(CHOICE_TICKS, |dwell| CHOICE_TICKS / 2 + dwell + SPARE_TICKS) {
            if dwell_ticks.is_none() {
                frame.click(session.time_us(), Button::Select);
            }
            self.looking_ticks = 0;
        }
    }
}

fn place_of(panel: &Panel, button: u32) -> Option<Vec3> {
    let found =
        panel.widgets.iter().find(|widget| matches!(widget.kind, WidgetKind::Button { id, .. } if id == button));
    found.map(|widget| panel.point(widget.rect.center()))
}

/// The button to press next.
fn wish(flow: &Flow) -> u32 {
    match &flow.step {
        Screen::Consent { pages, page } if *page == pages.len() => AGREE,
        Screen::Questions(form) if form.reading.is_some() => NEXT,
        Screen::Questions(form) if !form.page_is_answered() || form.takes_keys() => {
            answer(form, flow.course.seed, flow.trial, keyboard(flow.language()))
        }
        _ => NEXT,
    }
}

/// An answer depends on who is asked, the words of the question and the trial's place in the order, and so carries
/// no effect of any condition.
fn answer(form: &Form, seed: u64, trial: u32, keys: &str) -> u32 {
    let (asked, reply) = (form.question(), form.reply());
    let draw = |purpose: &str| digest::derive(seed, purpose) as f64 / u64::MAX as f64;
    let luck = draw(&format!("{trial} {} {}", asked.text, reply.picks.len()));
    let among = |count: usize, fraction: f64| ((fraction * count as f64) as usize).min(count - 1);
    let type_out = |text: String| text.chars().nth(reply.typed.chars().count()).map_or(NEXT, key_button);
    match &asked.kind {
        Kind::Scale(scale) => {
            among(scale.points.len(), 0.4 * draw("leaning") + 0.3 * draw(&asked.text) + 0.3 * luck) as u32
        }
        Kind::Pairs(_) => among(2, luck) as u32,
        Kind::Number(range) => {
            type_out(range.clone().take(40).nth(among(40, luck)).unwrap_or(*range.end()).to_string())
        }
        Kind::Text if "simulated".chars().all(|letter| keys.contains(letter)) => type_out("simulated".into()),
        Kind::Text => type_out(keys.chars().filter(|key| key.is_alphanumeric()).take(3).collect()),
        Kind::Choice(options) | Kind::MultipleChoice(options) | Kind::Ranking(options) => {
            let left: Vec<usize> = (0..options.len()).filter(|option| !reply.picks.contains(option)).collect();
            left[among(left.len(), luck)] as u32
        }
    }
}
