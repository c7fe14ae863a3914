//! From the press to the answer.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::{schedule::IntoScheduleConfigs, system::ResMut};
use sightline_trial::{Signals, Tick, TickSystems, TrialApp, WorldTrial};

use super::*;

fn bench(settings: Value) -> Bench {
    Bench::new(&*plan(&Asking, &settings, "".as_ref()).unwrap(), &setup(7, Value::Null))
}

fn crops() -> Vec<Still> {
    [b"narrow", b"middle", b"widest"].map(|file| Still::new(&file[..])).into()
}

fn sentence(text: &str) -> Heard {
    Heard::Sentence(Sentence { text: text.into(), ..Sentence::default() })
}

impl Bench {
    fn hear(&mut self, heard: &[Heard]) {
        self.tick(InputFrame { heard: heard.into(), ..InputFrame::default() });
    }

    fn see(&mut self, sight: Sight) {
        self.tick(InputFrame { sights: vec![sight], ..InputFrame::default() });
    }

    fn reply(&mut self, reply: Reply) {
        self.tick(InputFrame { replies: vec![reply], ..InputFrame::default() });
    }

    fn voice(&mut self, spoken: Spoken) {
        self.tick(InputFrame { spoken: vec![spoken], ..InputFrame::default() });
    }

    /// Gives the number of its request.
    fn type_question(&mut self, words: &str) -> u64 {
        format!("\n{words}\n").chars().for_each(|key| self.edge(Button::Key(key), true));
        let (number, _) = self.shot();
        self.see(Sight::Crops(number, Ok(crops())));
        self.asked()
    }

    /// The number of the last request.
    fn asked(&self) -> u64 {
        let number = |signal: &Signal| if let Signal::Ask(number, _) = signal { Some(*number) } else { None };
        self.signals.iter().rev().find_map(number).unwrap()
    }

    fn answer(&mut self, number: u64, text: &str) {
        self.reply(Reply::Done(number, Answer { result: Ok(text.into()), cost: Cost::default() }));
    }

    fn requests(&self) -> Vec<&Request> {
        self.signals
            .iter()
            .filter_map(|it| if let Signal::Ask(_, request) = it { Some(&**request) } else { None })
            .collect()
    }

    fn shows(&self, words: &str) -> bool {
        self.widgets()
            .iter()
            .any(|widget| matches!(&widget.kind, WidgetKind::Text { text, .. } if text.contains(words)))
    }
}

#[test]
fn the_press_captures_and_the_release_asks_only_what_was_said_between_them() {
    let (mut bench, mug) = (bench(json!({ "show_crops": true })), Vec3::new(0.3, 1.2, -1.0));
    bench.look_at(mug);
    bench.edge(Button::Ask, true);
    let (number, Shot { subject: Subject::Scene(camera), fields_deg }) = bench.shot() else { panic!() };
    assert!(camera.forward().distance(Ray::through(EYE, mug).direction) < 1e-4 && fields_deg == DEFAULT_FIELDS_DEG);
    bench.look_at(EYE + Vec3::NEG_X);
    bench.see(Sight::Crops(number, Ok(crops())));
    bench.hear(&[sentence("Said before."), Heard::Settled(number), sentence("Look here.")]);
    bench.wait(1.0);
    bench.edge(Button::Ask, false);
    bench.wait(0.5);
    assert!(bench.signals.contains(&Signal::Settle(number + 1)) && bench.requests().is_empty());
    bench.hear(&[sentence("What is {{ this }}?"), Heard::Settled(number + 1), sentence("Said after.")]);
    let asked = bench.requests()[0].messages.last().unwrap();
    assert_eq!((asked.text.as_str(), asked.pictures.len()), ("Look here. What is {{ this }}?", 3));

    let number = bench.asked();
    bench.wait(2.0);
    bench.reply(Reply::Text(number, "A mug. It is".into()));
    assert!(bench.signals.contains(&Signal::Speak(Speak::Text("A mug. It is".into()))) && bench.shows("A mug."));
    bench.wait(0.3);
    bench.voice(Spoken::Began("A mug.".into()));
    bench.answer(number, "A mug. It is red.");
    assert!(bench.signals.contains(&Signal::Speak(Speak::Text(" red.".into()))));
    assert_eq!(bench.widgets().iter().filter(|it| matches!(it.kind, WidgetKind::Picture { .. })).count(), 3);
    for (name, wanted_s) in [
        ("capture_s", 0.02),
        ("transcription_s", 0.5),
        ("first_text_s", 2.0),
        ("voice_s", 0.3),
        ("answer_delay_s", 2.83),
    ] {
        let told_s = bench.events("answer")[0][name].as_f64().unwrap();
        assert!((told_s - wanted_s).abs() < 0.015 && (bench.measure(name) - told_s).abs() < 1e-3, "{name} {told_s}");
    }
    bench.voice(Spoken::Finished);
    bench.wait(5.1);
    assert!(!bench.shows("A mug.") && bench.events("answer").len() == 1);
    assert_eq!(["questions", "answers", "interruptions"].map(|name| bench.measure(name)), [1.0, 1.0, 0.0]);
}

#[test]
fn a_new_press_interrupts_and_a_follow_up_carries_the_last_turns() {
    let mut bench = bench(json!({ "context_turns": 2 }));
    for (question, answer) in [("Who?", "Nobody."), ("Whatt\u{8}?", "A mug.")] {
        let number = bench.type_question(question);
        bench.answer(number, answer);
        bench.voice(Spoken::Finished);
    }
    let cut = bench.type_question("Why?");
    bench.reply(Reply::Text(cut, "Because".into()));
    bench.signals.clear();
    let last = bench.type_question("How?");
    assert!(bench.signals.contains(&Signal::Cancel(cut)) && bench.signals.contains(&Signal::Speak(Speak::Stop)));
    assert_eq!(bench.events("answer")[0]["outcome"], "interrupted");
    let turns =
        Vec::from_iter(bench.requests()[0].messages[1..].iter().map(|it| (it.text.as_str(), it.pictures.len())));
    assert_eq!(turns, [("What?", 1), ("A mug.", 0), ("Why?", 1), ("Because", 0), ("How?", 3)]);
    bench.reply(Reply::Text(cut, "late".into()));
    bench.answer(last, "So.");
    assert!(bench.shows("So.") && !bench.shows("late"));
    assert_eq!(["questions", "answers", "interruptions"].map(|name| bench.measure(name)), [4.0, 3.0, 1.0]);
}

#[test]
fn all_that_one_frame_brings_is_taken_in_turn() {
    let mut bench = bench(json!({}));
    let mut frame = InputFrame::default();
    "\nOne?\n\nTwo?\n".chars().for_each(|key| frame.click(bench.time_us(), Button::Key(key)));
    bench.tick(frame);
    let kinds =
        bench.signals.iter().filter_map(|it| if let Signal::Event { kind, .. } = it { Some(*kind) } else { None });
    assert_eq!(Vec::from_iter(kinds), ["ask_pressed", "question", "answer", "ask_pressed", "question"]);
    bench.see(Sight::Crops(bench.shot().0, Ok(crops())));
    let number = bench.asked();
    bench.signals.clear();
    bench.tick(InputFrame {
        replies: ["A", "B"].map(|it| Reply::Text(number, it.into())).into(),
        ..InputFrame::default()
    });
    bench.edge(Button::Ask, true);
    let [a, b] = ["A", "B"].map(|piece| Signal::Speak(Speak::Text(piece.into())));
    assert_eq!(bench.signals[..4], [a, b, Signal::Cancel(number), Signal::Speak(Speak::Stop)]);
    assert_eq!(bench.events("answer")[0]["text"], "AB");
}

#[test]
fn the_time_limit_ends_the_turn_in_progress() {
    let mut bench = bench(json!({ "time_limit_s": 1 }));
    bench.edge(Button::Key('\n'), true);
    bench.wait(87.0 / 90.0);
    assert!(bench.trial.takes_keys() && !bench.trial.is_finished());
    bench.tick(InputFrame::default());
    assert!(bench.trial.is_finished() && !bench.trial.outcome().completed && !bench.trial.takes_keys());
    assert!(bench.events("answer")[0]["outcome"] == "interrupted" && !bench.shows("Type your question"));
}

#[test]
fn each_way_of_getting_no_answer_is_told_and_counted_and_traps_nobody() {
    let mut bench = bench(json!({ "least_questions": 2 }));
    let number = bench.type_question("What?");
    let failure = Failure { fault: Fault::Server, message: "down".into(), text: String::new() };
    bench.reply(Reply::Done(number, Answer { result: Err(failure), cost: Cost::default() }));
    assert!(bench.shows("no answer"));
    bench.click("Done");
    assert!(!bench.trial.is_finished());

    bench.edge(Button::Ask, true);
    bench.edge(Button::Ask, false);
    bench.wait(31.0);
    assert!(bench.shows("No question was heard"));
    bench.edge(Button::Ask, true);
    bench.tick(InputFrame { commands: vec![Command::Resume], ..InputFrame::default() });
    bench.body.gaze = None;
    (0..4).for_each(|_| bench.edge(Button::Ask, true));
    let outcomes = Vec::from_iter(bench.events("answer").iter().map(|it| it["outcome"].clone()));
    assert_eq!(outcomes[..4], ["model_failed", "no_question", "interrupted", "not_tracked"]);
    assert_eq!(["questions", "failed_questions", "empty_presses"].map(|name| bench.measure(name)), [1.0, 1.0, 6.0]);
    bench.click("Done");
    assert!(bench.trial.is_finished() && bench.trial.outcome().completed && bench.requests().len() == 1);
}

#[test]
fn the_chosen_mode_points_and_the_others_do_not() {
    let mut bench = bench(json!({ "mode": "any" }));
    let mut yaw_deg = |mode: &str| {
        bench.body.head = Some(Pose::upright(EYE, 0.0));
        bench.click(mode);
        bench.body.head = Some(Pose::upright(EYE, 0.2));
        bench.body.chest = Some(Pose::upright(EYE - Vec3::Y * 0.3, 0.1));
        bench.look_at(EYE + Vec3::new(-1.0, 0.0, -1.0));
        bench.edge(Button::Ask, true);
        let Subject::Scene(camera) = bench.shot().1.subject else { panic!() };
        camera.yaw_rad().to_degrees().round()
    };
    assert_eq!(["eyes", "head", "body"].map(&mut yaw_deg), [45.0, 11.0, 6.0]);
}

#[test]
fn a_step_taken_in_a_pause_is_no_lean_of_the_body() {
    let mut bench = bench(json!({ "mode": "body" }));
    bench.body.head = Some(Pose::upright(EYE + Vec3::NEG_Z * 0.3, 0.0));
    bench.tick(InputFrame { commands: vec![Command::Resume], ..InputFrame::default() });
    bench.edge(Button::Ask, true);
    let Subject::Scene(camera) = bench.shot().1.subject else { panic!() };
    assert!(camera.forward().y > 0.0, "it points from the chest up to the eyes' level: {}", camera.forward());
}

#[test]
fn a_press_on_footage_names_its_place_there_and_one_beside_it_is_refused() {
    let mut bench = bench(json!({ "webcam": "" }));
    assert_eq!(bench.signals[0], Signal::Watch(Footage::Webcam(String::new())));
    bench.see(Sight::Frame(Photo::from_rgba([40, 20].into(), vec![255; 3200]).unwrap().still().unwrap()));
    let screen = bench.stage().panels.into_iter().find(|panel| panel.id == "footage").unwrap();
    assert_eq!(screen.size.x, 2.0 * screen.size.y);
    bench.look_at(screen.point(screen.size * bevy_math::Vec2::new(0.9, 0.25)));
    bench.edge(Button::Ask, true);
    assert!(matches!(bench.shot().1.subject, Subject::Footage { at, .. } if at.distance([0.9, 0.25].into()) < 1e-3));
    bench.look_at(screen.point(screen.size * 1.1));
    bench.edge(Button::Ask, true);
    assert!(bench.shows("outside the picture"));
}

/// It gives a cue at every tick.
struct Talker;

impl Task for Talker {
    fn name(&self) -> &'static str {
        "talker"
    }

    fn measures(&self) -> Vec<Measure> {
        Vec::new()
    }

    fn plan(&self, settings: &Settings, _: &Source, _: &Library) -> Result<Arc<dyn Plan>, Problems> {
        settings.only(&[]).map(|()| Arc::new(Self) as _)
    }

    fn actor(&self, _: u64, _: u64) -> Box<dyn Actor> {
        Box::new(Self)
    }
}

impl Actor for Talker {
    fn act(&mut self, _: &dyn Trial, _: u64, _: &mut InputFrame) {}
}

impl Plan for Talker {
    fn start(&self, _: &Setup) -> Result<Box<dyn Trial>, String> {
        let talk = |mut signals: ResMut<Signals>| signals.push(Signal::Say(vec!["Stir.".into()]));
        Ok(Box::new(WorldTrial::new(move |app: &mut App| {
            app.add_systems(Tick, talk.in_set(TickSystems::Assist)).set_situation(|| Some("They stir.".into()));
        })?))
    }
}

#[test]
fn beside_another_task_the_model_is_told_its_step_and_its_cues_wait_for_the_answer() {
    let plan = plan(&WithAsking("both", Talker), &json!({ "fields_deg": 20 }), "".as_ref()).unwrap();
    let (mut bench, cue) = (Bench::new(&*plan, &setup(1, Value::Null)), Signal::Say(vec!["Stir.".into()]));
    assert_eq!(std::mem::take(&mut bench.signals), std::slice::from_ref(&cue));
    let number = bench.type_question("With what?");
    bench.answer(number, "A spoon.");
    assert_eq!(bench.requests()[0].messages.last().unwrap().text, "They stir.\nWith what?");
    assert!(bench.shot().1.fields_deg == [20.0] && !bench.signals.contains(&cue));
    bench.voice(Spoken::Finished);
    assert_eq!(bench.signals.iter().filter(|signal| **signal == cue).count(), 1);
}

#[test]
fn wrong_settings_are_named() {
    for (settings, words) in [
        (json!({ "mode": "phone" }), "unknown mode `phone`"),
        (json!({ "fields_deg": [10, 170] }), "1 to 6 angles"),
        (json!({ "photo": "absent.jpg" }), "no file `absent.jpg`"),
        (json!({ "photo": "a.jpg", "webcam": "" }), "both `photo` and `webcam`"),
    ] {
        assert!(plan(&Asking, &settings, "".as_ref()).err().unwrap().to_string().contains(words), "{settings}");
    }
}

#[test]
#[ignore = "needs scripts/local-llm"]
fn the_local_vision_model_tells_the_colour_that_is_looked_at() {
    let halves = image::RgbaImage::from_fn(800, 400, |x, _| {
        image::Rgba(if x < 400 { [20, 40, 230, 255] } else { [230, 20, 20, 255] })
    });
    let crops =
        Photo::from_rgba([800, 400].into(), halves.into_raw()).unwrap().crops([600.0, 200.0].into(), 78.0, &[12.0]);
    let mut request = question_about("What colour is this?", &[crops[0].still().unwrap()], &library()).unwrap();
    (request.deadline, request.temperature, request.max_tokens) = (Duration::from_secs(600), Some(0.0), 30);
    let mut jobs = sightline_llm::Jobs::new(&sightline_llm::Settings::load().unwrap());
    jobs.ask(0, request);
    let Some(Reply::Done(_, answer)) = std::iter::from_fn(|| jobs.wait()).last() else { panic!() };
    let text = answer.result.unwrap_or_else(|failure| failure.text);
    assert!(text.to_lowercase().contains("red"), "{text}");
}
