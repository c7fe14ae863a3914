//! One trial: the central cross, a wait, the target, and the press.

use std::{collections::BTreeMap, sync::Arc};

use bevy_math::{Rect, Vec2, Vec3};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sightline_tick::{
    Align, Body, Button, Command, InputFrame, Outcome, Panel, Pose, Ray, Sample, Setup, Signal, Stage, TICK_HZ, Thing,
    Tone, Trial, Widget, WidgetKind, seconds,
};
use sightline_trial_gaze::{Eyes, Mode, Mount, pointing};

use crate::{layout::Screen, task::Rules};

const TV: &str = "tv";
const MARKERS: &str = "markers";
const PHONE: &str = "phone";
const CROSSES: [&str; 3] = ["cross", "cross-selected", "cross-captured"];
pub(crate) const MODELS: [&str; 6] = [TV, MARKERS, PHONE, CROSSES[0], CROSSES[1], CROSSES[2]];

/// How long the cross is yellow, and then green.
const SELECTED_TICKS: u64 = TICK_HZ / 3;
pub(crate) const CAPTURED_TICKS: u64 = TICK_HZ * 4 / 5;
/// Until a head has been tracked.
const USUAL_EYE_M: f32 = 1.62;
/// The TV is moved again only for a change of height that is more than a change of posture.
const NEW_HEIGHT_M: f32 = 0.1;
/// A phone this far below the eyes is at the side.
const LOWERED_M: f32 = 0.45;
/// After this many refusals a press starts the trial anyway, so that a tracker that has slipped traps nobody.
const MOST_REFUSALS: u8 = 2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    /// With the presses that were refused because the participant had not returned.
    Ready(u8),
    Waiting,
    /// With the time at which the target was displayed, once that is known.
    Target(Option<u64>),
    Selected,
    Captured,
    Over,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "format")]
enum Memory {
    #[serde(rename = "selection-memory/1")]
    One { eye_m: f32 },
}

/// What a task that shows something else on the TV needs to know of a selection trial.
#[derive(Debug, Clone, Copy)]
pub struct Tv {
    /// The middle of the screen, which faces `+z`.
    pub screen: Pose,
    /// Its width and height.
    pub size_m: Vec2,
    /// From the participant's spot.
    pub distance_m: f32,
    /// To the right of the middle and above it, from when it appears.
    pub target_m: Option<Vec2>,
    /// The ray of the press, once there has been one.
    pub selected: Option<Ray>,
}

impl Tv {
    /// `None` for a trial of another task.
    pub fn of(trial: &dyn Trial) -> Option<Self> {
        let trial: &Pointing = (trial as &dyn std::any::Any).downcast_ref()?;
        let has_target = matches!(trial.phase, Phase::Target(_) | Phase::Selected | Phase::Captured);
        Some(Self {
            screen: trial.screen().0,
            size_m: trial.rules.layout.size_m(),
            distance_m: trial.rules.layout.distance_m,
            target_m: has_target.then(|| trial.cross_place()),
            selected: trial.selected,
        })
    }
}

pub(crate) struct Pointing {
    pub rules: Rules,
    pub phase: Phase,
    /// Spent in this phase.
    pub ticks: u64,
    /// The height of the TV's middle, and whether it has been set to this participant's eyes.
    eye_m: f32,
    is_fitted: bool,
    wait_s: f64,
    body: Body,
    /// Where the head was last tracked.
    eye: Vec3,
    eyes: Eyes,
    mount: Option<Mount>,
    phone_side: Option<usize>,
    selected: Option<Ray>,
    measures: BTreeMap<&'static str, f64>,
}

impl Pointing {
    pub fn new(rules: Rules, setup: &Setup) -> Result<Self, String> {
        let memory: Option<Memory> = serde_json::from_value(setup.memory.clone()).map_err(|error| {
            format!("the TV's stored height cannot be read, and may be a newer Sightline's: {error}")
        })?;
        let wait_s = rules.waits_s.choose(&mut ChaCha8Rng::seed_from_u64(setup.seed)).copied().unwrap_or_default();
        let Vec2 { x, y } = rules.target_deg;
        let known = [("target_x_deg", rounded(x)), ("target_y_deg", rounded(y)), ("wait_s", wait_s)];
        let counts = ["early_presses", "lost_presses", "restarts"].map(|name| (name, 0.0));
        let eye_m = memory.as_ref().map_or(USUAL_EYE_M, |&Memory::One { eye_m }| eye_m);
        Ok(Self {
            phase: Phase::Ready(0),
            ticks: 0,
            eye_m,
            is_fitted: memory.is_some(),
            wait_s,
            body: Body::default(),
            eye: rules.layout.spot.point(Vec3::Y * eye_m),
            eyes: Eyes::default(),
            mount: None,
            phone_side: None,
            selected: None,
            measures: known.into_iter().chain(counts).collect(),
            rules,
        })
    }

    pub fn screen(&self) -> Screen {
        self.rules.layout.screen(self.eye_m)
    }

    /// Where on the screen the cross is now.
    fn cross_place(&self) -> Vec2 {
        let is_target = !matches!(self.phase, Phase::Ready(_) | Phase::Waiting);
        self.rules.layout.place(if is_target { self.rules.target_deg } else { Vec2::ZERO })
    }

    pub fn cross(&self) -> Vec3 {
        self.screen().pose_at(self.cross_place()).position
    }

    fn phone(&self) -> Option<Pose> {
        let side = self.phone_side.filter(|_| self.rules.mode == Mode::Phone)?;
        Some(self.body.hands[side]?.pose * pointing::phone_in_hand(side))
    }

    fn ray(&self) -> Option<Ray> {
        match self.rules.mode {
            Mode::Gaze => self.eyes.ray,
            Mode::Head => self.body.head.map(pointing::ahead),
            Mode::Body => self.mount?.ray(&self.body),
            Mode::Phone => self.phone().map(pointing::ahead),
        }
    }

    fn ray_at(&self, displayed_us: u64, press_us: u64) -> Option<Ray> {
        if self.rules.mode == Mode::Gaze { self.eyes.at_press(displayed_us, press_us) } else { self.ray() }
    }

    /// The chest has no direction of its own until it is zeroed, so the head speaks for it.
    fn off_centre_deg(&self) -> Option<f32> {
        let ray = match self.rules.mode {
            Mode::Phone => None,
            Mode::Body => self.body.head.map(pointing::ahead),
            Mode::Gaze | Mode::Head => self.ray(),
        };
        Some(self.screen().miss(self.eye, &ray?, self.screen().centre()).deg)
    }

    fn has_returned(&self) -> bool {
        match self.rules.mode {
            // A hand at the side is often out of the headset's sight.
            Mode::Phone => self.phone().is_none_or(|phone| self.eye.y - phone.position.y > LOWERED_M),
            _ => self.off_centre_deg().is_some_and(|deg| deg <= self.rules.return_deg),
        }
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.ticks) = (phase, 0);
    }

    fn count(&mut self, name: &'static str) {
        *self.measures.entry(name).or_default() += 1.0;
    }

    fn height_m(&self) -> f32 {
        self.eye.y - self.rules.layout.spot.position.y
    }

    fn see(&mut self, sample @ Sample { body, .. }: &Sample) {
        self.eyes.see(sample);
        self.body = *body;
        self.eye = body.head.map_or(self.eye, |head| head.position);
        if !self.is_fitted {
            self.eye_m = self.height_m();
        }
        // Once a trial has started, the phone stays in its hand.
        if matches!(self.phase, Phase::Ready(_)) || self.phone_side.is_none() {
            self.phone_side = pointing::phone_side(body).or(self.phone_side);
        }
    }

    fn press(&mut self, time_us: u64, signals: &mut Vec<Signal>) {
        match self.phase {
            Phase::Ready(refusals) if refusals < MOST_REFUSALS && !self.has_returned() => {
                self.phase = Phase::Ready(refusals + 1);
            }
            Phase::Ready(_) => {
                if !std::mem::replace(&mut self.is_fitted, true) || (self.height_m() - self.eye_m).abs() > NEW_HEIGHT_M
                {
                    self.eye_m = self.height_m();
                    signals.push(Signal::Event { kind: "tv_fitted", data: json!({ "height_m": rounded(self.eye_m) }) });
                }
                signals.push(Signal::Event { kind: "started", data: json!({ "returned": self.has_returned() }) });
                self.enter(Phase::Waiting);
            }
            Phase::Target(Some(displayed_us)) if time_us >= displayed_us => match self.ray_at(displayed_us, time_us) {
                Some(ray) => self.select(&ray, time_us - displayed_us, signals),
                None => {
                    self.count("lost_presses");
                    signals.push(Signal::Event { kind: "lost_press", data: json!({}) });
                }
            },
            Phase::Waiting | Phase::Target(_) => {
                self.count("early_presses");
                signals.push(Signal::Event { kind: "early_press", data: json!({}) });
            }
            Phase::Selected | Phase::Captured | Phase::Over => {}
        }
    }

    fn show_target(&mut self, signals: &mut Vec<Signal>) {
        self.measures.remove("start_offset_deg");
        self.measures.extend(self.off_centre_deg().map(|deg| ("start_offset_deg", rounded(deg))));
        self.enter(Phase::Target(None));
        signals.push(Signal::Onset);
    }

    fn select(&mut self, ray: &Ray, time_us: u64, signals: &mut Vec<Signal>) {
        let miss = self.screen().miss(self.eye, ray, self.cross());
        let chest = self.mount.map(|mount| mount.source(&self.body));
        self.measures.extend([
            ("error_deg", rounded(miss.deg)),
            ("error_x_deg", rounded(miss.towards_deg.x)),
            ("error_y_deg", rounded(miss.towards_deg.y)),
            ("selection_time_s", time_us as f64 / 1e6),
            ("eye_distance_m", rounded(self.screen().distance_m(self.eye))),
        ]);
        self.measures.extend(chest.map(|source| ("chest_tracked", f64::from(source == "tracker"))));
        let data = json!({ "eye": self.eye, "ray": ray, "target": self.cross(), "chest_from": chest });
        signals.push(Signal::Event { kind: "selected", data });
        self.selected = Some(*ray);
        self.enter(Phase::Selected);
    }

    fn prompt(&self) -> Option<Panel> {
        let words = match (self.phase, self.rules.mode) {
            (Phase::Ready(0), _) => "Press to start",
            (Phase::Ready(_), Mode::Gaze) => "Look at the cross, then press",
            (Phase::Ready(_), Mode::Head | Mode::Body) => "Face the cross, then press",
            (Phase::Ready(_), Mode::Phone) => "Lower the phone, then press",
            _ => return None,
        };
        // It looks the same at any distance, and near enough to the cross to be read from there.
        let (layout, scale) = (&self.rules.layout, self.rules.layout.distance_m);
        let size = Vec2::new(if self.phase == Phase::Ready(0) { 0.3 } else { 0.52 }, 0.07) * scale;
        let above = Vec3::new(0.0, layout.cross_size_m(Vec2::ZERO).y + size.y, 0.004);
        let kind = WidgetKind::Text { text: words.into(), em: 0.034 * scale, align: Align::Center, bold: false };
        let widgets = vec![Widget { rect: Rect::from_corners(Vec2::ZERO, size), tone: Tone::Normal, kind }];
        Some(Panel {
            id: "prompt".into(),
            pose: self.screen().0 * Pose::upright(above, 0.0),
            size,
            overlay: false,
            widgets,
        })
    }
}

/// To a ten-thousandth, which is finer than poses are recorded.
fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4 + 0.0
}

impl Trial for Pointing {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        self.ticks += 1;
        // No time can be measured across a pause.
        if frame.commands.contains(&Command::Resume) && matches!(self.phase, Phase::Waiting | Phase::Target(_)) {
            if self.phase != Phase::Waiting {
                self.count("restarts");
            }
            self.mount = None;
            self.enter(Phase::Ready(0));
        }
        if self.phase == Phase::Target(None) {
            self.phase = Phase::Target(frame.displayed_us);
        }
        let mut samples = frame.samples.iter().peekable();
        if self.ticks == 1 && samples.peek().is_none() {
            self.see(&Sample { time_us: 0, body: *body });
        }
        for edge in frame.edges.iter().filter(|edge| edge.pressed && edge.button == Button::Select) {
            while let Some(sample) = samples.next_if(|sample| sample.time_us <= edge.time_us) {
                self.see(sample);
            }
            self.press(edge.time_us, signals);
        }
        samples.for_each(|sample| self.see(sample));

        match self.phase {
            Phase::Waiting => {
                if self.rules.mode == Mode::Body {
                    self.mount = Mount::towards(&self.body, self.screen().centre()).or(self.mount);
                }
                if seconds(self.ticks) >= self.wait_s {
                    self.show_target(signals);
                }
            }
            Phase::Target(_) if seconds(self.ticks) >= self.rules.time_limit_s => self.enter(Phase::Over),
            Phase::Selected if self.ticks >= SELECTED_TICKS => self.enter(Phase::Captured),
            Phase::Captured if self.ticks >= CAPTURED_TICKS => self.enter(Phase::Over),
            _ => {}
        }
    }

    fn stage(&self, stage: &mut Stage) {
        let (screen, layout, place) = (self.screen(), &self.rules.layout, self.cross_place());
        let thing = |id, model: &str, pose, scale| Thing { scale, ..Thing::new(id, Arc::from(model), pose) };
        stage.things.push(thing(0, TV, screen.0, layout.tv_scale()));
        let (cross, has_markers) = match self.phase {
            Phase::Ready(_) | Phase::Waiting => (CROSSES[0], false),
            Phase::Target(_) => (CROSSES[0], true),
            Phase::Selected => (CROSSES[1], true),
            Phase::Captured => (CROSSES[2], true),
            Phase::Over => return,
        };
        let (pose, scale) = (screen.pose_at(place), layout.cross_scale(place));
        stage.things.push(thing(1, cross, pose, scale));
        stage.things.extend(has_markers.then(|| thing(2, MARKERS, pose, scale)));
        stage.things.extend(self.phone().map(|pose| thing(3, PHONE, pose, Vec3::ONE)));
        stage.panels.extend(self.prompt());
        stage.aim = self.ray();
    }

    fn is_finished(&self) -> bool {
        self.phase == Phase::Over
    }

    fn outcome(&self) -> Outcome {
        Outcome {
            completed: self.measures.contains_key("error_deg"),
            measures: self.measures.iter().map(|(&name, &value)| (name.into(), value)).collect(),
            memory: json!(self.is_fitted.then_some(Memory::One { eye_m: self.eye_m })),
        }
    }
}
