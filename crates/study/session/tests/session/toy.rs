//! The smallest task that has all the parts: press a switch some number of times.

use std::sync::Arc;

use bevy_math::Vec3;
use serde_json::json;
use sightline_files::{Library, Problems, Source};
use sightline_tick::*;

pub struct Toy;

impl Task for Toy {
    fn name(&self) -> &'static str {
        "toy"
    }

    fn measures(&self) -> Vec<Measure> {
        ["presses", "known", "last_s"].map(|name| Measure { name, unit: "", meaning: "A toy's measure." }).into()
    }

    fn plan(&self, settings: &Settings, _: &Source, _: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let value = &settings.values["presses"];
        let wrong = || settings.source.problem(value.span(), "`presses` is no number", "Give one.");
        Ok(Arc::new(Presses {
            wanted: value.get_ref().as_u64().ok_or_else(wrong)?,
            asks: settings.switch("asks")? == Some(true),
            ..Presses::default()
        }))
    }

    fn actor(&self, _: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(Presser { every_us: 300_000 + trial_seed % 200_000, last_us: 0 })
    }
}

/// Runs out of time after this.
pub const LIMIT_TICKS: u64 = 400;

#[derive(Clone, Default)]
struct Presses {
    wanted: u64,
    /// Each press asks a model.
    asks: bool,
    known: u64,
    presses: u64,
    ticks: u64,
    last_us: u64,
    ball: Pose,
}

impl Plan for Presses {
    fn lines(&self) -> Vec<String> {
        vec!["Press.".into()]
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(Self { known: setup.memory.as_u64().unwrap_or(0), ..self.clone() }))
    }
}

impl Trial for Presses {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        self.ticks += 1;
        self.ball = body.hands[1].map_or(self.ball, |hand| hand.pose);
        for edge in frame.edges.iter().filter(|edge| edge.pressed && edge.button == Button::Switch(0)) {
            (self.presses, self.last_us) = (self.presses + 1, edge.time_us);
            signals.extend([
                Signal::Event { kind: "pressed", data: json!({ "count": self.presses }) },
                Signal::Mark(Mark::Label { lane: Lane::Step, text: "Pressed".into() }),
                Signal::Say(self.lines()),
                Signal::Play(Sound::Click, Vec3::Y),
                Signal::Haptic(Side::Right),
            ]);
            let request = Request::new("toy", vec![Message::new(Role::User, "And now?")]);
            signals.extend(self.asks.then(|| Signal::Ask(self.presses, request.into())));
        }
    }

    fn stage(&self, stage: &mut Stage) {
        stage.things.push(Thing { highlighted: true, ..Thing::new(1, "ball".into(), self.ball) });
        stage.hums.push(Hum { id: 1, sound: Sound::Boil, position: Vec3::ONE, gain: 0.5 });
        stage.beacon = Some(self.ball.position);
    }

    fn is_finished(&self) -> bool {
        self.presses >= self.wanted || self.ticks >= LIMIT_TICKS
    }

    fn outcome(&self) -> Outcome {
        let measures =
            [("presses", self.presses as f64), ("known", self.known as f64), ("last_s", self.last_us as f64 / 1e6)];
        Outcome {
            completed: self.presses >= self.wanted,
            measures: measures.map(|(name, value)| (name.into(), value)).into(),
            memory: json!(self.known + self.presses),
        }
    }
}

struct Presser {
    every_us: u64,
    last_us: u64,
}

impl Actor for Presser {
    fn act(&mut self, _: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        let (head, time_s) = (Pose::upright(Vec3::new(1.0, 1.6, 2.0), 0.5), time_us as f32 / 1e6);
        let hand = Hand { pose: Pose::upright(Vec3::splat(time_s / 7.0), time_s), grip: true };
        let gaze = Gaze { ray: Ray::through(head.position, hand.pose.position), source: GazeSource::Simulated };
        frame.samples.push(Sample {
            time_us,
            body: Body { head: Some(head), gaze: Some(gaze), hands: [None, Some(hand)], ..Body::default() },
        });
        if time_us - self.last_us >= self.every_us {
            self.last_us = time_us;
            frame.click(time_us, Button::Switch(0));
        }
    }
}
