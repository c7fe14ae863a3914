//! A task that listens, and shows the last sentence with its keywords. See `docs/reference/listening.md`.
//!
//!     cargo run --example captions -- run examples/captions/captions.toml --participant P1
//!
//! With `refine = true` among its settings, a language model chooses the keywords again.

use std::{process::ExitCode, sync::Arc};

use serde_json::json;
use sightline::math::{Rect, Vec2, Vec3};
use sightline::source::{Library, Problems, Shelf, Source, Spanned};
use sightline::tick::*;
use sightline::{jobs::Prompt, listening::Refinement};

/// Of the panel: the row of keywords.
const KEYWORDS: Rect = Rect { min: Vec2::new(0.05, 0.42), max: Vec2::new(1.35, 0.54) };

fn main() -> ExitCode {
    sightline::main([Arc::new(Captions::default()) as _])
}

#[derive(Clone, Default)]
struct Captions {
    prompt: Option<Prompt>,
    partial: String,
    last: Option<(String, Refinement)>,
    sentences: u32,
    over: bool,
}

impl Task for Captions {
    fn name(&self) -> &'static str {
        "captions"
    }

    fn measures(&self) -> Vec<Measure> {
        vec![Measure { name: "sentences", unit: "", meaning: "How many were heard." }]
    }

    fn plan(&self, settings: &Settings, _: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        settings.only(&["refine"])?;
        let mut prompt = None;
        if settings.values.get("refine").is_some_and(|value| *value.get_ref() == true) {
            let name = Spanned::new(settings.span.clone(), "keywords".into());
            let source = library.follow(Shelf::Prompts, &name, &settings.source)?;
            prompt = Some(Prompt::read_for(&source, &json!({ "sentence": "Hello.", "words": ["Hello"] }))?);
        }
        Ok(Arc::new(Self { prompt, ..Self::default() }))
    }

    fn actor(&self, _: u64, _: u64) -> Box<dyn Actor> {
        Box::new(Talker)
    }
}

impl Plan for Captions {
    fn needs(&self) -> Needs {
        Needs { listening: true, chat: self.prompt.is_some(), ..Needs::default() }
    }

    fn start(&self, _: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(self.clone()))
    }
}

impl Captions {
    fn panel(&self) -> Panel {
        let text = |text: &str, bold, rect| {
            let kind = WidgetKind::Text { text: text.into(), em: 0.04, align: Align::Left, bold };
            Widget { rect, tone: Tone::Normal, kind }
        };
        let mut widgets = vec![text(&self.partial, false, Rect::new(0.05, 0.58, 1.35, 0.96))];
        if let Some((sentence, keywords)) = &self.last {
            widgets.push(text(sentence, false, Rect::new(0.05, 0.04, 1.35, 0.4)));
            widgets.extend(keywords.shown().iter().zip(0..).map(|(word, place): (_, u8)| {
                let left = KEYWORDS.min.x + f32::from(place) * KEYWORDS.width() / 4.0;
                text(word, true, Rect::new(left, KEYWORDS.min.y, left + KEYWORDS.width() / 4.0, KEYWORDS.max.y))
            }));
        }
        let pose = Pose::upright(Vec3::new(0.0, 1.5, -1.5), 0.0);
        Panel { id: "captions".into(), pose, size: Vec2::new(1.4, 1.0), overlay: false, widgets }
    }
}

impl Trial for Captions {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        let gazed = body.gaze.and_then(|gaze| self.panel().hit(&gaze.ray));
        if let Some((_, keywords)) = &mut self.last {
            for reply in &frame.replies {
                if let Reply::Done(number, Answer { result: Ok(text), .. }) = reply
                    && *number == u64::from(self.sentences)
                {
                    keywords.answer(text);
                }
            }
            keywords.advance(gazed.is_some_and(|(at, _)| KEYWORDS.contains(at)));
        }
        for heard in &frame.heard {
            match heard {
                Heard::Partial(words) => self.partial.clone_from(words),
                Heard::Sentence(sentence) => {
                    signals.push(Signal::Cancel(self.sentences.into()));
                    self.sentences += 1;
                    let keywords = Refinement::new(sentence, "en");
                    let request =
                        self.prompt.as_ref().zip(keywords.values()).and_then(|(it, values)| it.request(&values).ok());
                    signals.extend(request.map(|request| Signal::Ask(self.sentences.into(), Box::new(request))));
                    self.last = Some((sentence.text.clone(), keywords));
                }
                _ => {}
            }
        }
        self.over = frame.presses().any(|button| button == Button::Select);
    }

    fn stage(&self, stage: &mut Stage) {
        stage.panels.push(self.panel());
    }

    fn is_finished(&self) -> bool {
        self.over
    }

    fn outcome(&self) -> Outcome {
        let measures = [("sentences".into(), self.sentences.into())].into();
        Outcome { completed: self.over, measures, ..Outcome::default() }
    }
}

/// No microphone is opened for a simulated participant: they put their own sentence into the frame.
struct Talker;

impl Actor for Talker {
    fn act(&mut self, _: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        let head = Some(Pose::upright(Vec3::Y * 1.6, 0.0));
        frame.samples.push(Sample { time_us, body: Body { head, ..Body::default() } });
        if time_us == 3_000_000 {
            let text = "Yesterday the council postponed the tax on fuel and bread.";
            let keywords = sightline::listening::keywords(text, "en");
            frame.heard.push(Heard::Sentence(Sentence { text: text.into(), start_us: 0, end_us: 2_500_000, keywords }));
        } else if time_us == 8_000_000 {
            frame.click(time_us, Button::Select);
        }
    }
}
