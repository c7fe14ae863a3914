//! What asking costs besides the vision model: the crops of an 8 MP picture, and from the release to the first sound.

#![expect(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use bevy_math::{Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use sightline_asking::Asking;
use sightline_bench::{Target::*, figure, quantile};
use sightline_camera::{Camera, DEFAULT_CAMERA_DEG, DEFAULT_FIELDS_DEG, Photo};
use sightline_files::{Library, Shelf, Source, Spanned};
use sightline_llm::{Speaker, Voicing};
use sightline_model_store::Store;
use sightline_speech_to_text::{Feed, Input, Listener, SpeechModel};
use sightline_text_to_speech::speak;
use sightline_tick::*;

const QUESTIONS: [&str; 10] = [
    "What is this?",
    "What kind of plant is that?",
    "How long should I cook this for?",
    "Can you tell me who painted this picture?",
    "Is it safe to put this in the dishwasher?",
    "What does this sign say?",
    "What breed is this dog, and how large do they get?",
    "What colour is it?",
    "Which of these two would you choose for a salad?",
    "How do I turn this on?",
];
/// It comes whole and at once, in place of the model's.
const ANSWER: &str = "That is a red ceramic mug with a handle.";
/// From the start of one question to the next, and from the last word to the release.
const EVERY_S: f64 = 9.0;
const LETS_GO_S: f64 = 0.1;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let photo = photo();
    let mut luck = ChaCha8Rng::seed_from_u64(1);
    let time = |_| {
        let (at, began) = (Vec2::new(luck.random(), luck.random()) * photo.size().as_vec2(), Instant::now());
        photo.crops(at, DEFAULT_CAMERA_DEG, &DEFAULT_FIELDS_DEG).iter().for_each(|crop| drop(crop.still().unwrap()));
        began.elapsed().as_secs_f64() * 1e3
    };
    figure("Three crops of 8 MP, encoded, slowest of 100", quantile((0..100).map(time), 1.0), "ms", Under(50.0));

    photo.save(&folder.path().join("photo.png")).unwrap();
    let answers = converse(folder.path(), &record_questions(&folder.path().join("questions.wav")));
    answers.iter().for_each(|answer| println!("  heard: {}", answer["question"]));
    for (work, field, share, target) in [
        ("From the release to the question's text, median", "transcription_s", 0.5, Untargeted),
        ("From the release to the first sound, median", "answer_delay_s", 0.5, Under(1.2)),
        ("From the release to the first sound, slowest of 10", "answer_delay_s", 1.0, Under(1.2)),
    ] {
        figure(work, quantile(answers.iter().map(|answer| answer[field].as_f64().unwrap()), share), "s", target);
    }
}

/// Slopes under noise, which is harder to encode than a real photo.
fn photo() -> Photo {
    let mut luck = ChaCha8Rng::seed_from_u64(0);
    let pixel = |at: u32| {
        [at % 3264 / 20, at / 3264 / 15, 100, 255].map(|part| (part as u8).saturating_add(luck.random_range(0..60)))
    };
    Photo::from_rgba([3264, 2448].into(), (0..3264 * 2448).flat_map(pixel).collect()).unwrap()
}

/// Writes the questions in the local voice, and gives the times of each press and release.
fn record_questions(path: &Path) -> Vec<(f64, bool)> {
    let clips = speak(&Store::locate(None).unwrap(), None, &QUESTIONS.map(String::from), |_| {}).unwrap();
    let (rate_hz, mut samples, mut edges) = (clips[QUESTIONS[0]].rate_hz, Vec::new(), Vec::new());
    for (question, number) in QUESTIONS.into_iter().zip(1..) {
        samples.resize((EVERY_S * f64::from(number * rate_hz)) as usize, 0);
        edges.push((samples.len() as f64 / f64::from(rate_hz) - 0.2, true));
        samples.extend(&clips[question].samples);
        edges.push((
            samples.iter().rposition(|it: &i16| it.abs() > 500).unwrap() as f64 / f64::from(rate_hz) + LETS_GO_S,
            false,
        ));
    }
    samples.resize(samples.len() + (EVERY_S as u32 * rate_hz) as usize, 0);
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: rate_hz,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(path, spec).unwrap();
    samples.into_iter().for_each(|sample| wav.write_sample(sample).unwrap());
    wav.finalize().unwrap();
    edges
}

/// Runs a trial by the clock with the real transcription, camera and voice. Gives its events `answer`.
fn converse(folder: &Path, edges: &[(f64, bool)]) -> Vec<Value> {
    let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).unwrap();
    let values = [("photo".into(), Spanned::new(0..0, json!("photo.png")))].into();
    let settings = Settings { source: Source::in_folder("study", "", folder), span: 0..0, values };
    let plan = Asking.plan(&settings, &library.open(Shelf::Scenes, "tv-room").unwrap(), &library).unwrap();
    let mut trial = plan.start(&Setup { seed: 0, memory: Value::Null, speech: true }).unwrap();
    let machine = sightline_llm::Settings::load().unwrap();
    let model = SpeechModel::choose(&machine).unwrap();
    model.fetch(|_, _| {}).unwrap();
    let (mut speaker, mut camera) = (Speaker::new(&machine, Voicing::Aloud), Camera::new(folder));
    let mut feed = Feed::new(Listener::start(Input::Playing(folder.join("questions.wav")), model));
    let head = Pose::upright(Vec3::Y * 1.6, 0.0);
    let gaze = Gaze { ray: Ray { origin: head.position, direction: head.forward() }, source: GazeSource::Mouse };
    let body = Body { head: Some(head), gaze: Some(gaze), ..Body::default() };

    let (began, mut edges, mut replies, mut answers) =
        (Instant::now(), edges.iter().peekable(), Vec::new(), Vec::new());
    for tick in 0..(EVERY_S as u64 * (QUESTIONS.len() as u64 + 1)) * TICK_HZ {
        thread::sleep(Duration::from_secs_f64(seconds(tick)).saturating_sub(began.elapsed()));
        let (time_us, mut signals) = (tick * 1_000_000 / TICK_HZ, Vec::new());
        let mut frame = InputFrame {
            samples: vec![Sample { time_us, body }],
            replies: std::mem::take(&mut replies),
            ..InputFrame::default()
        };
        let due = edges.next_if(|(time_s, _)| *time_s <= seconds(tick));
        frame.edges.extend(due.map(|&(_, pressed)| Edge { time_us, button: Button::Ask, pressed }));
        frame.spoken.extend(speaker.tick().map(|(spoken, _)| spoken));
        feed.add_to(&mut frame, time_us);
        camera.add_to(&mut frame);
        trial.tick(&frame, &body, &mut signals);
        camera.show(&mut Stage::default());
        for signal in signals {
            camera.obey(&signal);
            match signal {
                Signal::Settle(number) => feed.listener().settle(number),
                Signal::Speak(order) => speaker.obey(&order),
                Signal::Ask(number, _) => {
                    replies.push(Reply::Done(number, Answer { result: Ok(ANSWER.into()), cost: Cost::default() }))
                }
                Signal::Event { kind: "answer", data } => answers.push(data),
                _ => {}
            }
        }
    }
    answers
}
