//! A task that asks a model, and shows and speaks the answer as it streams in. See `docs/reference/models.md`.
//!
//!     scripts/local-llm run cargo run --example assistant -- run examples/assistant --participant P01

use std::{collections::BTreeMap, process::ExitCode, sync::Arc};

use serde_json::json;
use sightline::jobs::Prompt;
use sightline::math::{Rect, Vec2, Vec3};
use sightline::source::{Library, Problems, Shelf, Source, Spanned};
use sightline::tick::*;

fn main() -> ExitCode {
    sightline::main([Arc::new(Assistant) as _])
}

struct Assistant;

impl Task for Assistant {
    fn name(&self) -> &'static str {
        "assistant"
    }

    fn measures(&self) -> Vec<Measure> {
        vec![Measure { name: "first_sound_s", unit: "s", meaning: "From the question to the answer's first sound." }]
    }

    fn plan(&self, settings: &Settings, _: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        settings.only(&["question"])?;
        let question = settings.values.get("question").and_then(|value| value.get_ref().as_str());
        let missing = || settings.source.problem(settings.span.clone(), "there is no `question`", "Give one, as text.");
        let question = question.ok_or_else(missing)?.to_owned();
        // An answer.toml beside the study takes the place of the built-in prompt.
        let name = Spanned::new(settings.span.clone(), "answer".into());
        let values = json!({ "question": question });
        let prompt = Prompt::read_for(&library.follow(Shelf::Prompts, &name, &settings.source)?, &values)?;
        let request = Some(prompt.request(&values)?);
        Ok(Arc::new(Talk { question, request, ..Talk::default() }))
    }

    fn actor(&self, _: u64, _: u64) -> Box<dyn Actor> {
        Box::new(Hearer)
    }
}

#[derive(Clone, Default)]
struct Talk {
    question: String,
    /// Until it is asked.
    request: Option<Request>,
    caption: String,
    ticks: u64,
    first_sound_s: Option<f64>,
    over: bool,
}

impl Talk {
    fn panel(&self) -> Panel {
        let widget =
            |kind, left, top, bottom| Widget { rect: Rect::new(left, top, 1.35, bottom), tone: Tone::Normal, kind };
        let text = |text: &str, bold| WidgetKind::Text { text: text.into(), em: 0.04, align: Align::Left, bold };
        let stop = WidgetKind::Button { id: 0, label: "Stop".into(), em: 0.04, selected: false, hovered: false };
        let widgets = vec![
            widget(text(&self.question, true), 0.05, 0.04, 0.12),
            widget(text(&self.caption, false), 0.05, 0.14, 0.76),
            widget(stop, 1.1, 0.78, 0.87),
        ];
        let pose = Pose::upright(Vec3::new(0.0, 1.5, -1.5), 0.0);
        Panel { id: "answer".into(), pose, size: Vec2::new(1.4, 0.92), overlay: false, widgets }
    }
}

impl Plan for Talk {
    fn needs(&self) -> Needs {
        Needs { chat: true, voice: true, ..Needs::default() }
    }

    fn start(&self, _: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(self.clone()))
    }
}

impl Trial for Talk {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        signals.extend(self.request.take().map(|request| Signal::Ask(1, Box::new(request))));
        for reply in &frame.replies {
            signals.push(Signal::Speak(match reply {
                Reply::Text(_, piece) => {
                    self.caption += piece;
                    Speak::Text(piece.clone())
                }
                // After a failure too: the operator is told of it, and the measure stays empty.
                Reply::Done(..) => Speak::End,
                _ => continue,
            }));
        }
        if frame.spoken.iter().any(|spoken| matches!(spoken, Spoken::Began(_))) {
            self.first_sound_s.get_or_insert(seconds(self.ticks));
        }
        let ray = body.pointing().filter(|_| frame.presses().any(|button| button == Button::Select));
        let interrupts = ray.is_some_and(|ray| self.panel().button_at(&ray).is_some());
        signals.extend(interrupts.then_some(Signal::Speak(Speak::Stop)));
        self.over = interrupts || frame.spoken.contains(&Spoken::Finished);
        self.ticks += 1;
    }

    fn stage(&self, stage: &mut Stage) {
        stage.panels.push(self.panel());
    }

    fn is_finished(&self) -> bool {
        self.over
    }

    fn outcome(&self) -> Outcome {
        let measures = BTreeMap::from_iter(self.first_sound_s.map(|time_s| ("first_sound_s".into(), time_s)));
        Outcome { completed: self.over, measures, ..Outcome::default() }
    }
}

/// The simulated participant stands and listens to the end.
struct Hearer;

impl Actor for Hearer {
    fn act(&mut self, _: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        let head = Some(Pose::upright(Vec3::Y * 1.6, 0.0));
        frame.samples.push(Sample { time_us, body: Body { head, ..Body::default() } });
    }
}
