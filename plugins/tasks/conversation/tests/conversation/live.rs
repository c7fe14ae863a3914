//! The task `conversation`, with its aide's news made by the test or by its real sensors.

use std::{collections::BTreeMap, f64::consts::TAU, fs, path::Path, process, time::Duration};

use bevy_math::Vec3;
use sightline_conversation::{Advice, Basis, Conversation, PartnerScript, Suggestion};
use sightline_files::{Problems, Shelf, Spanned};
use sightline_tick::*;

use super::*;

fn plan(settings: &Value, folder: &Path) -> Result<Arc<dyn Plan>, Problems> {
    let values =
        settings.as_object().unwrap().iter().map(|(key, value)| (key.clone(), Spanned::new(0..0, value.clone())));
    let (library, source) = (library(), Source::in_folder("study.toml", "", folder));
    let scene = library.open(Shelf::Scenes, "practice-room").unwrap();
    Conversation.plan(&sightline_tick::Settings { source, span: 0..0, values: values.collect() }, &scene, &library)
}

struct Bench {
    trial: Box<dyn Trial>,
    eye: Vec3,
    ticks: u64,
    signals: Vec<Signal>,
}

impl Bench {
    fn new(plan: &dyn Plan, eye_m: f32) -> Self {
        let trial = plan.start(&Setup { seed: 0, memory: Value::Null, speech: true }).unwrap();
        let mut bench = Self { trial, eye: Vec3::new(0.0, eye_m, -0.55), ticks: 0, signals: Vec::new() };
        bench.tick(InputFrame::default());
        bench
    }

    fn of(settings: Value) -> Self {
        Self::new(&*plan(&settings, "".as_ref()).unwrap(), 1.6)
    }

    fn time_us(&self) -> u64 {
        self.ticks * 1_000_000 / TICK_HZ
    }

    fn tick(&mut self, frame: InputFrame) {
        let body = Body { head: Some(Pose::upright(self.eye, std::f32::consts::PI)), ..Body::default() };
        self.trial.tick(&frame, &body, &mut self.signals);
        self.ticks += 1;
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds * 90.0) as u32).for_each(|_| self.tick(InputFrame::default()));
    }

    fn hold(&mut self, pressed: bool) {
        self.tick(InputFrame {
            edges: vec![Edge { time_us: self.time_us(), button: Button::Ask, pressed }],
            ..InputFrame::default()
        });
    }

    /// A sentence of the last second.
    fn hear(&mut self, text: &str) {
        let sentence = Sentence {
            text: text.into(),
            start_us: self.time_us() - 1_000_000,
            end_us: self.time_us(),
            keywords: Vec::new(),
        };
        self.tick(InputFrame { heard: vec![Heard::Sentence(sentence)], ..InputFrame::default() });
    }

    fn news(&mut self, news: Value) {
        self.tick(InputFrame { news: vec![news], ..InputFrame::default() });
    }

    fn queries(&self) -> Vec<Query> {
        let query = |signal: &Signal| {
            if let Signal::Tell(order) = signal { serde_json::from_value(order["ask"].clone()).ok() } else { None }
        };
        self.signals.iter().filter_map(query).collect()
    }

    fn advise(&mut self, query: &Query, example: &str) {
        let suggestion = Suggestion::new(&["Ask about it and then listen to what they say"; 1], example);
        let basis = Basis {
            utterance: query.utterance.clone(),
            is_partial: query.is_partial,
            cues: query.cues.clone(),
            suggestion,
        };
        self.news(json!({ "advice": Advice { number: query.number, turn: query.turn, source: Origin::Model, basis } }));
    }

    fn events(&self, wanted: &str) -> Vec<Value> {
        let data = |signal: &Signal| match signal {
            Signal::Event { kind, data } if *kind == wanted => Some(data.clone()),
            _ => None,
        };
        self.signals.iter().filter_map(data).collect()
    }

    /// Each sentence's speaker and source.
    fn speakers(&self) -> Vec<String> {
        Vec::from_iter(
            self.events("utterance").iter().map(|it| format!("{} {}", it["speaker"], it["source"]).replace('"', "")),
        )
    }

    fn stage(&self) -> Stage {
        let mut stage = Stage::default();
        self.trial.stage(&mut stage);
        stage
    }

    fn measures(&self) -> BTreeMap<String, f64> {
        self.trial.outcome().measures
    }
}

#[test]
fn the_button_tells_who_speaks_and_only_the_partner_is_advised_on() {
    for suggestions in [true, false] {
        let mut bench = Bench::of(json!({ "suggestions": suggestions }));
        bench.hold(true);
        bench.wait(1.5);
        bench.hear("How was the trip?");
        bench.hold(false);
        bench.news(json!({ "cues": [null, { "expression": "frowning" }] }));
        bench.wait(1.5);
        bench.hear("Do not ask.");
        assert_eq!(bench.speakers(), ["wearer button", "partner button"]);
        assert_eq!((bench.queries().len(), bench.measures()["wearer_words"]), (suggestions.into(), 4.0));
        let Some(query) = bench.queries().pop() else { continue };
        assert_eq!(
            json!([query.utterance, query.cues.expression, query.history[0].text]),
            json!(["Do not ask.", "frowning", "How was the trip?"])
        );
        bench.wait(1.0);
        bench.advise(&query, "That bad?");
        assert!(
            (bench.measures()["suggestion_delay_s"] - 1.0).abs() < 0.02
                && bench.events("suggestion")[0]["example"] == "That bad?"
        );
    }
}

#[test]
fn a_simulated_partner_waits_for_each_answer_and_the_longest_suggestion_is_clear_of_its_face() {
    for eye_m in [1.4, 1.85] {
        let mut bench = Bench::new(&*plan(&json!({ "simulated_partner": "visitor" }), "".as_ref()).unwrap(), eye_m);
        bench.wait(4.0);
        bench.hear("Excuse me, I am looking");
        bench.wait(10.0);
        let queries = bench.queries();
        assert!(
            queries[0].is_partial
                && queries.last().unwrap().utterance.ends_with("near it?")
                && bench.speakers() == ["partner script"]
        );
        bench.advise(queries.last().unwrap(), &"word ".repeat(90));
        let Stage { things, panels, .. } = bench.stage();
        let face = things.iter().find(|thing| &*thing.model == "face-confusion").unwrap().pose.position;
        let sees = |above_m: f32| {
            panels.iter().all(|panel| panel.hit(&Ray::through(bench.eye, face + Vec3::Y * above_m)).is_none())
        };
        assert!(panels.len() == 2 && [0.0, 0.12, 0.25].into_iter().all(sees) && face.z > 1.4);

        bench.hear("It is next door.");
        bench.wait(2.5);
        // They were still speaking, which shows only once the microphone has settled.
        bench.hear("Up the stairs.");
        bench.wait(2.5);
        let Some(&Signal::Settle(number)) = bench.signals.iter().rfind(|it| matches!(it, Signal::Settle(_))) else {
            panic!()
        };
        assert_eq!(bench.signals.iter().filter(|it| matches!(it, Signal::Say(_))).count(), 1);
        bench.tick(InputFrame { heard: vec![Heard::Settled(number)], ..InputFrame::default() });
        bench.wait(6.0);
        assert!(!bench.trial.is_finished());
        assert_eq!(bench.speakers(), ["partner script", "wearer script", "wearer script", "partner script"]);
        bench.wait(54.0);
        assert!(bench.trial.is_finished() && bench.trial.outcome().completed);
        assert_eq!(bench.measures()["unanswered_queries"], bench.measures()["queries"] - 1.0);
    }
}

#[test]
fn a_line_is_not_asked_about_again_under_the_cues_of_the_next() {
    let mut bench = Bench::of(json!({ "simulated_partner": "colleague", "microphone": false }));
    bench.wait(60.0);
    let finished = bench.queries().into_iter().filter(|query| !query.is_partial);
    let asked = Vec::from_iter(finished.map(|query| (query.turn, query.cues.expression.name())));
    assert_eq!(asked, [(1, "happiness"), (2, "neutral")]);
}

#[test]
fn the_sensors_are_told_what_the_camera_sees() {
    let bench = Bench::of(json!({ "video": "call.mp4", "view_deg": 90 }));
    let Signal::Tell(order) = &bench.signals[0] else { panic!() };
    assert_eq!(order["begin"]["sensors"]["view_deg"], 90.0);
}

#[test]
fn a_live_accelerometer_is_calibrated_first_or_gives_way_to_the_button() {
    for (speaking, source) in [(1.0, "imu"), (0.01, "button")] {
        let mut bench = Bench::of(json!({ "imu": "port" }));
        let feel = |bench: &mut Bench, energy: f64, seconds: u32| {
            for window in 0..seconds * 10 {
                bench.wait(8.0 / 90.0 + 0.001);
                bench.news(
                    json!({ "vibration": { "length_us": 100_000, "energy": energy * f64::from(10 + window % 3) } }),
                );
            }
        };
        feel(&mut bench, speaking, 7);
        bench.hear("One, two, three.");
        feel(&mut bench, 0.01, 21);
        for energy in [speaking, 0.01] {
            feel(&mut bench, energy, 2);
            bench.hear("Hello there.");
        }
        let first = if source == "imu" { "wearer" } else { "partner" };
        assert_eq!(bench.speakers(), [format!("{first} {source}"), format!("partner {source}")]);
        assert_eq!(bench.events("imu_calibrated").last().unwrap()["source"], source);
    }
}

#[test]
fn the_real_sensors_tell_who_speaks_in_a_recording() {
    let folder = tempfile::tempdir().unwrap();
    let lines = ["Did you enjoy the concert yesterday?", "The violins were wonderful."].map(String::from);
    let clips = sightline_text_to_speech::speak(&store(), None, &lines, |_| {}).unwrap();
    let rate_hz = clips[&lines[0]].rate_hz as usize;
    let mut sound = vec![[0_i16; 2]; 10 * rate_hz];
    for (side, line) in lines.iter().enumerate() {
        for (moment, sample) in sound[(1 + 5 * side) * rate_hz..].iter_mut().zip(&clips[line].samples) {
            (moment[side], moment[1 - side]) = (*sample, sample / 4);
        }
    }
    fs::write(folder.path().join("raw"), Vec::from_iter(sound.as_flattened().iter().flat_map(|it| it.to_le_bytes())))
        .unwrap();
    let arguments = format!("-v error -f s16le -ar {rate_hz} -ac 2 -i raw two.flac -ac 1 one.flac");
    assert!(
        process::Command::new("ffmpeg").args(arguments.split(' ')).current_dir(&folder).status().unwrap().success()
    );
    let row = |at: u32| {
        format!(
            "{},0,{},9.8\n",
            f64::from(at) / 100.0,
            if at < 500 { 0.3 } else { 0.003 } * (f64::from(at) * 0.06 * TAU).sin()
        )
    };
    fs::write(folder.path().join("imu.csv"), format!("t_s,ax,ay,az\n{}", String::from_iter((0..1000).map(row))))
        .unwrap();

    let imu = json!({ "imu": "imu.csv", "imu_speaking_s": [1, 4], "imu_silent_s": [6, 9] });
    for (mut settings, source) in [(json!({ "speaker": "channels" }), "channels"), (imu, "imu")] {
        (settings["audio"], settings["suggestions"]) = (json!("two.flac"), json!(false));
        let plan = plan(&settings, folder.path()).unwrap();
        plan.check().unwrap();
        let (mut bench, mut aide) = (Bench::new(&*plan, 1.6), plan.aide(folder.path(), false).unwrap());
        let Signal::Tell(begin) = &bench.signals[0] else { panic!() };
        aide.obey(begin);
        let mut news = Vec::new();
        while aide.is_waiting() {
            std::thread::sleep(Duration::from_millis(10));
            news.extend(aide.poll());
        }
        bench.tick(InputFrame { news, ..InputFrame::default() });
        bench.wait(14.0);
        assert_eq!(bench.speakers(), [format!("wearer {source}"), format!("partner {source}")]);
    }
    let mono =
        plan(&json!({ "audio": "one.flac", "speaker": "channels", "suggestions": false }), folder.path()).unwrap();
    assert!(mono.check().unwrap_err().contains("one channel"));
}

#[test]
fn a_partner_file_of_version_1_is_read_and_wrong_settings_are_named() {
    let read =
        |text: &str| PartnerScript::read(&Source::new("partner.toml", text)).map_err(|problem| problem.to_string());
    let stored = include_str!("fixtures/partner-1.toml");
    read(stored).unwrap();
    assert!(read(&stored.replace("Thumbs up", "waving")).unwrap_err().contains("partner.toml:5"));
    for (settings, words) in [
        (json!({ "simulated_partner": "visitor", "webcam": "" }), "both `simulated_partner` and `webcam`"),
        (json!({ "formality": "stiff" }), "formal, informal"),
        (json!({ "imu": "a.csv", "imu_speaking_s": [0, 6] }), "`imu_silent_s` is not a time range"),
        (json!({ "video": "call.mp4", "view_deg": 200 }), "from 1 to 170"),
        (json!({ "cache": "absent" }), "holds no cache"),
    ] {
        assert!(plan(&settings, "".as_ref()).err().unwrap().to_string().contains(words), "{settings}");
    }
}
