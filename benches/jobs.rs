//! A tick's time on the frame thread, idle and then beside Whisper, a language model and the voice; and embeddings.
//!
//! A simulated participant cooks at 90 Hz, recorded. In the busy run a talk plays too, the model is asked about each
//! of its sentences while it is free, and the answers are synthesised. Run it under `scripts/local-llm run`.

use std::{
    any::Any,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow, ensure};
use serde_json::json;
use sightline_bench::{Target::Untargeted, figure, quantile};
use sightline_dispatch::Dispatcher;
use sightline_files::{Library, Problems, Shelf, Source};
use sightline_kitchen::Cooking;
use sightline_llm::{Embedder, Prompt, Settings as Machine, Voicing};
use sightline_model_store::Store;
use sightline_session::{Driver, Equipment, PendingSession, Protocol};
use sightline_speech_to_text::{Feed, Input, Listener, SpeechModel};
use sightline_tick::*;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICK_HZ);
const TICKS: usize = 60 * TICK_HZ as usize;
const TALK: &str = "../shared/data/speech/talk_ljspeech_printing.flac";
const STUDY: &str = "format = 'study/1'\ntitle = 'Jobs'\ntask = 'talking'\nscene = 'kitchen'\n\
    blocks = [{ name = 'cook', settings = { menu = 'menu-fish', guidance = 'adaptive' } }]";
const NEEDS: Needs = Needs { listening: true, chat: true, vision: false, voice: true, phone: false };

fn main() -> Result<()> {
    let settings = Machine::load().map_err(|problem| anyhow!("{problem}"))?;
    embeddings(&settings)?;
    sightline_llm::check_model(&settings, false)?;
    sightline_llm::check_voice(&settings, drop)?;
    let model = SpeechModel::choose(&settings)?;
    model.fetch(|_, _| {})?;
    let talk = std::env::var_os("SIGHTLINE_TALK").map_or(Path::new(env!("CARGO_MANIFEST_DIR")).join(TALK), Into::into);
    let talk = Input::Playing(talk);
    talk.check()?;
    run("idle", &settings, None)?;
    run("busy", &settings, Some((talk, model)))
}

fn run(name: &str, settings: &Machine, talk: Option<(Input, SpeechModel)>) -> Result<()> {
    let (data, library) = (tempfile::tempdir()?, Library::from_checkout(env!("CARGO_MANIFEST_DIR"))?);
    let prompt = Prompt::read(&library.open(Shelf::Prompts, "answer").map_err(Problems::from)?)?;
    let protocol = Protocol::load(&Source::new("jobs", STUDY), library, &[Arc::new(Talking::new(Cooking, &prompt))])?;
    let mut session = PendingSession::free(Arc::new(protocol), data.path(), true, 1)?.start(Equipment::default())?;
    let mut driver = Driver::default();
    while session.trial().is_none() {
        session.tick(driver.frame(&session));
    }
    let needs = if talk.is_some() { NEEDS } else { Needs::default() };
    let mut dispatcher = Dispatcher::new(settings.clone(), needs, Voicing::Aloud);
    let mut feed = talk.map(|(talk, model)| Feed::new(Listener::start(talk, model)));

    let (mut times, mut lateness, mut due, [mut heard, mut spoken]) = (Vec::new(), Vec::new(), Instant::now(), [0; 2]);
    while times.len() < TICKS {
        due += TICK;
        let mut frame = driver.frame(&session);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        let started = Instant::now();
        feed.iter_mut().for_each(|feed| feed.add_to(&mut frame, session.time_us()));
        heard += frame.heard.iter().filter(|news| matches!(news, Heard::Sentence(_))).count();
        spoken += usize::from(dispatcher.tick(&mut session, frame).is_some());
        times.push(started.elapsed());
        lateness.push(started - due);
    }
    for (what, spans) in [("time", times), ("lateness", lateness)] {
        let p99_ms = quantile(spans.iter().map(|span| span.as_secs_f64() * 1e3), 0.99);
        figure(&format!("A tick's {what} when {name}, 99th percentile"), p99_ms, "ms", Untargeted);
    }
    let tally = dispatcher.tally();
    println!(
        "{name:<24}{heard} sentences heard, {} answered, {} failed, {spoken} spoken",
        tally.answered, tally.failed
    );
    ensure!(feed.is_none() || heard > 0 && tally.answered > 0 && spoken > 0, "it was not busy: {:?}", tally.failure);
    Ok(())
}

fn embeddings(settings: &Machine) -> Result<()> {
    let mut embedder = Embedder::open(&Store::of(settings)?, drop)?;
    let sentence = |number| format!("On day {number} we talked about the weather, the harvest and the price of bread.");
    let texts = Vec::from_iter((0..600).map(sentence));
    for (what, texts, batch) in
        [("alone", &texts[..100], 1), ("batched", &texts[100..], 500), ("cached", &texts[..], 1)]
    {
        let started = Instant::now();
        texts.chunks(batch).try_for_each(|texts| embedder.embed(texts, |_, _| {}).map(drop))?;
        let each_ms = started.elapsed().as_secs_f64() * 1e3 / texts.len() as f64;
        figure(&format!("Embedding a sentence, {what}"), each_ms, "ms", Untargeted);
    }
    Ok(())
}

/// The kitchen's task, plan or trial, with an assistant who remarks on what is heard.
struct Talking<T> {
    inner: T,
    prompt: Prompt,
    is_asking: bool,
}

impl<T> Talking<T> {
    fn new(inner: T, prompt: &Prompt) -> Self {
        Self { inner, prompt: prompt.clone(), is_asking: false }
    }
}

impl Task for Talking<Cooking> {
    fn name(&self) -> &'static str {
        "talking"
    }

    fn measures(&self) -> Vec<Measure> {
        self.inner.measures()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        Ok(Arc::new(Talking::new(self.inner.plan(settings, scene, library)?, &self.prompt)))
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(Cook(self.inner.actor(seed, trial_seed)))
    }
}

impl Plan for Talking<Arc<dyn Plan>> {
    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(Talking::new(self.inner.start(setup)?, &self.prompt)))
    }
}

impl Trial for Talking<Box<dyn Trial>> {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        let mut own = Vec::new();
        self.inner.tick(frame, body, &mut own);
        // The kitchen's cues would interrupt the voice.
        signals.extend(own.into_iter().filter(|signal| !matches!(signal, Signal::Say(_))));
        for reply in &frame.replies {
            self.is_asking = matches!(reply, Reply::Text(..));
            let order = if let Reply::Text(_, piece) = reply { Speak::Text(piece.clone()) } else { Speak::End };
            signals.push(Signal::Speak(order));
        }
        for heard in &frame.heard {
            if let (Heard::Sentence(sentence), false) = (heard, self.is_asking) {
                let request = self.prompt.request(&json!({ "question": format!("Explain: {}", sentence.text) }));
                signals.extend(request.map(|request| Signal::Ask(1, Box::new(request))));
                self.is_asking = true;
            }
        }
    }

    fn stage(&self, stage: &mut Stage) {
        self.inner.stage(stage);
    }

    fn is_finished(&self) -> bool {
        self.inner.is_finished()
    }

    fn outcome(&self) -> Outcome {
        self.inner.outcome()
    }
}

struct Cook(Box<dyn Actor>);

impl Actor for Cook {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        if let Some(talking) = (trial as &dyn Any).downcast_ref::<Talking<Box<dyn Trial>>>() {
            self.0.act(&*talking.inner, time_us, frame);
        }
    }
}
