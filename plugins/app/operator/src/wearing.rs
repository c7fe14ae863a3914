//! The participant in a headset: reads them once a frame, and shows them what only they need to see.

use std::sync::Arc;

use bevy::prelude::*;
use sightline_headset::{EyeWatch, Eyes, Fit, HeadsetInput, Moment};
use sightline_render::{Scenery, Shown, rod};
use sightline_scene::Scene;
use sightline_tick::{Align, Edge, InputFrame, Panel, Pose, Report, Thing, Tone, Widget, WidgetKind};
use sightline_xr::Headset;

use crate::{checking::Checking, run::Run};

/// Far above the ids of any task's things.
const FIRST_AID_ID: u32 = u32::MAX - 10_000;

/// Exists whenever there is a headset and a scene.
#[derive(Resource)]
pub(crate) struct Wearing {
    pub(crate) input: HeadsetInput,
    /// Of this frame.
    pub(crate) moment: Moment,
    eyes: EyeWatch,
    scene: Arc<Scene>,
}

impl Wearing {
    fn new(scene: Arc<Scene>, fit: Fit) -> Self {
        Self { input: HeadsetInput::new(scene.room().clone(), fit), moment: default(), eyes: default(), scene }
    }

    /// Begins anew, so that a recording is told all about the fit, and the participant stands at the start.
    pub(crate) fn restart(&mut self) {
        *self = Self { eyes: self.eyes.clone(), ..Self::new(self.scene.clone(), self.input.fit) };
    }

    pub(crate) fn eyes(&self) -> Eyes {
        self.eyes.eyes()
    }

    pub(crate) fn has_gaze_times(&self) -> bool {
        self.eyes.is_timed()
    }

    /// Adds this frame's reading to what waits for a tick.
    pub(crate) fn add_to(&mut self, frame: &mut InputFrame, time_us: u64, dropped_frames: u32) {
        frame.samples.push(self.input.sample(&self.moment, time_us));
        frame.edges.extend(self.moment.held.iter().map(|&(button, pressed)| Edge { time_us, button, pressed }));
        self.moment.clicks.iter().for_each(|&button| frame.click(time_us, button));
        frame.reports.extend_from_slice(&self.moment.reports);
        frame.reports.extend((dropped_frames > 0).then_some(Report::DroppedFrames(dropped_frames)));
    }
}

pub(crate) fn read(
    mut headset: If<ResMut<Headset>>,
    scenery: If<Res<Scenery>>,
    wearing: Option<ResMut<Wearing>>,
    (run, checking): (Option<Res<Run>>, Option<Res<Checking>>),
    settings: Res<crate::OperatorPlugin>,
    mut commands: Commands,
) {
    let (fit, scene) = (wearing.as_ref().map_or(settings.fit, |wearing| wearing.input.fit), &scenery.0.0);
    let Some(mut wearing) = wearing.filter(|wearing| Arc::ptr_eq(&wearing.scene, scene)) else {
        return commands.insert_resource(Wearing::new(scene.clone(), fit));
    };
    let run = run.as_deref().filter(|run| run.is_worn());
    let check = checking.as_ref().map(|checking| &checking.check);
    let of_check = Vec::from_iter(check.and_then(|check| check.panel()));
    let panels = run.map_or(&of_check, |run| &run.session.stage().panels);
    let profile = run.map(|run| run.session.input_profile()).or(check.map(|check| check.profile()));
    wearing.input.profile = profile.unwrap_or_default();
    wearing.eyes.watch(&headset.tracking);
    wearing.moment = wearing.input.read(&headset.tracking, panels, run.is_some_and(Run::is_paused));
    headset.origin = wearing.input.origin();
    headset.buzzes.extend_from_slice(&wearing.moment.buzzes);
}

/// Adds the teleport's arc, the pointer's dot and a line about the controls. None of them is a task's, or recorded.
pub(crate) fn show_aids(
    wearing: If<Res<Wearing>>,
    (run, checking): (Option<Res<Run>>, Option<Res<Checking>>),
    mut shown: ResMut<Shown>,
) {
    if run.is_none() && checking.is_none() {
        return;
    }
    let (Moment { body, path, landing, .. }, stage) = (&wearing.moment, &mut shown.stage);
    let arc = path.windows(2).step_by(2).map(|ends| ("pointer-ray", rod(ends[0], ends[1], 0.006)));
    let marks = arc.chain(landing.map(|pose| ("teleport-mark", (pose, Vec3::ONE))));
    stage.things.extend(
        marks
            .zip(FIRST_AID_ID..)
            .map(|((model, (pose, scale)), id)| Thing { scale, ..Thing::new(id, model.into(), pose) }),
    );
    if run.as_ref().is_some_and(|run| !run.is_worn()) {
        return;
    }
    let pointer = body.pointer.or(body.pointing().filter(|_| !wearing.input.fit.eye_gaze));
    for panel in stage.panels.iter_mut().filter(|panel| panel.has_buttons()) {
        if let Some((at, distance)) = pointer.and_then(|ray| panel.hit(&ray)) {
            let rect = Rect::from_center_size(at, Vec2::splat(0.012 * distance.max(0.7)));
            panel.widgets.push(Widget { rect, tone: Tone::Normal, kind: WidgetKind::Bar { fraction: 1.0 } });
        }
    }
    let Some(run) = run else { return };
    let words = match () {
        () if run.waits_for_trigger() => "Pull a trigger or pinch to go on.",
        () if run.is_paused() || run.session.trial().is_some() => return,
        () if wearing.input.profile.clicker => "Point, and pull a trigger or pinch to choose.",
        () if body.fingers.iter().any(Option::is_some) => {
            "Pinch to choose. Pinch or make a fist to grab.\nTo move, point at the floor and pinch."
        }
        () => "Trigger: choose. Trigger or grip: grab.\nStick forward: teleport. Stick sideways: turn.",
    };
    let language = &run.session.protocol().study().language;
    let words = Vec::from_iter(words.lines().map(|line| language.words(line))).join("\n");
    let is_measuring = run.session.progress().validation_point.is_some();
    let strip = stage.panels.first().filter(|_| !is_measuring).map(|panel| strip_under(panel, &words));
    stage.panels.extend(strip);
}

fn strip_under(panel: &Panel, words: &str) -> Panel {
    let size = Vec2::new(0.72, 0.09);
    let text = WidgetKind::Text { text: words.into(), em: 0.025, align: Align::Center, bold: false };
    Panel {
        id: "controls".into(),
        pose: panel.pose * Pose::upright(Vec3::NEG_Y * ((panel.size.y + size.y) / 2.0 + 0.015), 0.0),
        size,
        overlay: true,
        widgets: vec![Widget { rect: Rect::from_corners(Vec2::ZERO, size), tone: Tone::Normal, kind: text }],
    }
}
