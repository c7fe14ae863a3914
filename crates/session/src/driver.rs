//! Plays a simulated participant, through the same input frames as a person.

use bevy_math::Vec3;
use sightline_tick::{
    Actor, Body, Button, Gaze, GazeSource, InputFrame, Panel, Pose, Ray, Sample, TICK_HZ, WidgetKind,
};

use crate::{
    Session, digest,
    flow::Step,
    pages::{NEXT, PANEL_ID},
    trial::{shift, time_us},
};

/// How long the gaze takes to find a button and press it.
const CHOICE_TICKS: u64 = TICK_HZ;

/// Makes each tick's frame: the task's actor in trials, and gaze and presses of its own on the session's panels.
#[derive(Default)]
pub struct Driver {
    /// With the number of its trial.
    actor: Option<(u32, Box<dyn Actor>)>,
    looking_ticks: u64,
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
            Step::Trial(running) => {
                self.actor.take_if(|(trial, _)| *trial != flow.trial);
                let (_, actor) = self.actor.get_or_insert_with(|| (flow.trial, new_actor()));
                // The actor lives on the trial's clock, so that neither pauses nor resuming change what it does.
                actor.act(&*running.trial, time_us(running.ticks), &mut frame);
                shift(&mut frame, |time| time + session.time_us() - time_us(running.ticks));
            }
            // Only the task knows where its participants stand.
            Step::Instructions { coming, .. } if flow.tick == 0 => {
                new_actor().act(&**coming, 0, &mut frame);
                frame.edges.clear();
            }
            _ => self.use_panel(session, &mut frame),
        }
        frame
    }

    fn use_panel(&mut self, session: &Session, frame: &mut InputFrame) {
        let head = session.body().head.unwrap_or(Pose::upright(Vec3::Y * 1.65, 0.0));
        let panel = session.stage().panels.iter().find(|panel| panel.id == PANEL_ID);
        let target = panel.and_then(|panel| choose(panel, session.flow.course.seed, session.trial_number()));
        let wanted = target.map_or(head.forward(), |target| Ray::through(head.position, target).direction);
        let before = session.body().gaze.map_or(wanted, |gaze| gaze.ray.direction);
        let ray = Ray { origin: head.position, direction: before.lerp(wanted, 0.15).normalize_or(wanted) };
        let gaze = Some(Gaze { ray, source: GazeSource::Simulated });
        frame
            .samples
            .push(Sample { time_us: session.time_us(), body: Body { head: Some(head), gaze, ..Body::default() } });
        self.looking_ticks = if target.is_some() { self.looking_ticks + 1 } else { 0 };
        if self.looking_ticks == CHOICE_TICKS {
            frame.click(session.time_us(), Button::Select);
            self.looking_ticks = 0;
        }
    }
}

/// Where to press: a point of an unanswered scale, or else onwards. An answer depends on who is asked, the words of
/// the question and the trial's place in the order, and so carries no effect of any condition.
fn choose(panel: &Panel, seed: u64, trial: u32) -> Option<Vec3> {
    let (mut words, mut points, mut next, mut answered) = (String::new(), Vec::new(), None, false);
    for widget in &panel.widgets {
        match &widget.kind {
            WidgetKind::Text { text, .. } => words.push_str(text),
            WidgetKind::Button { id: NEXT, .. } => next = Some(widget.rect),
            WidgetKind::Button { id: ..NEXT, selected, .. } => {
                points.push(widget.rect);
                answered |= selected;
            }
            _ => {}
        }
    }
    let draw = |purpose: &str| digest::derive(seed, purpose) as f64 / u64::MAX as f64;
    let leaning = || 0.4 * draw("leaning") + 0.3 * draw(&words) + 0.3 * draw(&format!("{trial} {words}"));
    let rect = match points.len() {
        count if count > 0 && !answered => points[((leaning() * count as f64) as usize).min(count - 1)],
        _ => next?,
    };
    Some(panel.point(rect.center()))
}
