//! A trial whose assistant or eye tracker is gone pauses, and does not count.

use sightline_tick::{Answer, Body, Cost, Failure, Fault, GazeSource, Reply, Signal};

use crate::{people::trials, *};

/// Two trials of nine presses, each of which asks the model.
const ASKING: &str = r#"format = "study/1"
title = "Toy"
task = "toy"
scene = "room"
blocks = [{ name = "b", repeats = 2, settings = { presses = 9, asks = true } }]"#;

/// Plays until it pauses or ends. `answer` is given each request's number, and `eyes` each sample of a trial.
fn play_with(
    session: &mut Session,
    answer: impl Fn(u64) -> Option<Fault>,
    eyes: impl Fn(f64, &mut Body),
) -> Option<String> {
    let mut driver = Driver::default();
    let mut commands = Vec::from_iter(session.progress().paused.map(|_| Command::Resume));
    loop {
        let mut frame = driver.frame(session);
        frame.commands.append(&mut commands);
        for signal in session.signals() {
            let Signal::Ask(number, _) = signal else { continue };
            let failure =
                answer(*number).map(|fault| Failure { fault, message: "it failed".into(), text: String::new() });
            frame.replies.push(Reply::Done(
                *number,
                Answer { result: failure.map_or(Ok("Go on.".into()), Err), cost: Cost::default() },
            ));
        }
        let samples = frame.samples.iter_mut().filter(|_| session.progress().phase == Phase::Trial);
        samples.for_each(|sample| eyes(session.progress().elapsed_s, &mut sample.body));
        session.tick(frame);
        if session.is_finished() || session.progress().paused.is_some() {
            return session.progress().paused.map(Into::into);
        }
    }
}

fn start(lab: &Lab, simulated: bool, equipment: Equipment) -> Session {
    lab.open("P1", simulated, 0).unwrap().start(equipment).unwrap()
}

#[test]
fn a_trial_pauses_at_once_when_the_server_is_gone_and_after_three_other_failures() {
    for (fault, failures) in [(Fault::Unreachable, 1), (Fault::Malformed, 3), (Fault::Deadline, 3)] {
        let lab = Lab::new(ASKING);
        let mut session = start(&lab, false, equipment());
        let pause = play_with(&mut session, |_| Some(fault), |_, _| {}).unwrap();
        assert!(
            pause.starts_with("The assistant is gone: it failed") && session.progress().phase == Phase::Trial,
            "{pause}"
        );
        let path = session.progress().recording.to_owned();
        assert_eq!(events(&close(session), "model_failed").len(), failures);
        assert_eq!(
            trials(&lab, "excluded_because").0,
            [format!("the model left {failures} of {failures} requests unanswered")]
        );
        assert_eq!(sightline_session::verify(&path, &[Arc::new(toy::Toy)]).unwrap().difference, None);
    }
}

#[test]
fn over_a_fifth_unanswered_stops_the_operator_and_does_not_count_unless_the_study_allows_it() {
    // The last request of each trial is still open at its end, and is too young to count.
    let answer = |number| [2, 5, 11].contains(&number).then_some(Fault::Server);
    let lab = Lab::new(ASKING);
    let mut session = start(&lab, false, equipment());
    let pause = play_with(&mut session, answer, |_, _| {}).unwrap();
    assert!(pause.starts_with("Trial 1 does not count: the model left 2 of") && session.progress().can_redo, "{pause}");
    assert_eq!(play_with(&mut session, answer, |_, _| {}), None);
    close(session);
    assert_eq!(trials(&lab, "analysed model_unanswered").0, ["false 2", "true 1"]);

    let lenient = Lab::new(&ASKING.replace("blocks", "max_undelivered = 0.4\nblocks"));
    let mut session = start(&lenient, false, equipment());
    assert_eq!(play_with(&mut session, answer, |_, _| {}), None);
    close(session);
    assert_eq!(trials(&lenient, "analysed").0, ["true", "true"]);
}

#[test]
fn a_pilot_is_never_paused_and_counts_its_trials_only_if_it_says_that_it_had_no_model() {
    for (model, analysed) in [(Ok("small".into()), "false"), (Err("none is set".into()), "true")] {
        let (lab, models) = (Lab::new(ASKING), [("chat".to_owned(), model.clone())].into());
        let mut session = start(&lab, true, Equipment { models, is_unattended: true, ..equipment() });
        assert_eq!(play_with(&mut session, |_| Some(Fault::Unreachable), |_, _| {}), None);
        let path = session.progress().recording.to_owned();
        close(session);
        let header = Reader::open(&path).unwrap().header().clone();
        assert_eq!((header.models.get("chat"), header.lacks.len()), (model.as_ref().ok(), usize::from(model.is_err())));
        assert_eq!(trials(&lab, "analysed").0, [analysed; 2]);
    }
}

#[test]
fn a_tracker_that_falls_silent_or_freezes_pauses_a_gaze_condition_and_no_other() {
    // Its trials run out of time after 4.4 s.
    let study = ASKING.replace(
        "repeats = 2, settings = { presses = 9, asks = true }",
        "settings = { presses = 99 }, order = 'fixed', within.mode = ['hand', 'eyes'], validate_gaze = ['eyes']",
    );
    let silent = |since_s: f64, body: &mut Body| body.gaze = body.gaze.filter(|_| since_s <= 0.5);
    let frozen = |_, body: &mut Body| {
        body.gaze.iter_mut().for_each(|gaze| (gaze.source, gaze.ray.direction) = (GazeSource::Eye, bevy_math::Vec3::X));
    };
    let blinking = |since_s: f64, body: &mut Body| body.gaze = body.gaze.filter(|_| since_s.fract() >= 0.4);
    let cases: [(&dyn Fn(f64, &mut Body), bool); 3] = [(&silent, true), (&frozen, true), (&blinking, false)];
    for (eyes, is_lost) in cases {
        let lab = Lab::new(&study);
        let mut session = start(&lab, false, equipment());
        let pause = play_with(&mut session, |_| None, eyes);
        assert_eq!(
            pause.is_some_and(|it| it.contains("silent or frozen") && at(2, Phase::Trial, 2.9)(&session)),
            is_lost
        );
        while !session.is_finished() {
            play_with(&mut session, |_| None, eyes);
        }
        let path = session.progress().recording.to_owned();
        close(session);
        let (rows, _) = trials(&lab, "analysed gaze_lost_s excluded_because");
        assert_eq!(rows[0], "true  ");
        assert!(
            if is_lost { rows[1].contains("the eye tracker was silent or frozen for") } else { rows[1] == "true 0 " },
            "{rows:?}"
        );
        assert_eq!(sightline_session::verify(&path, &[Arc::new(toy::Toy)]).unwrap().difference, None);
    }
}
