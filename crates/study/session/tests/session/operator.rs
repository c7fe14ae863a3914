//! Skipping, doing again and taking notes.

use sightline_recording::Status::{Aborted, Completed, Skipped};

use crate::*;

fn outcomes(records: &[Record]) -> Vec<(u32, sightline_recording::Status)> {
    ends(records).iter().map(|end| (end.trial, end.status)).collect()
}

fn order(session: &mut Session, command: Command) {
    play(session, &mut Driver::default(), &[command], |_| true);
}

#[test]
fn a_skipped_trial_is_marked_teaches_nothing_and_is_not_asked_about() {
    let lab = Lab::new(STUDY);
    let mut session = lab.start(0);
    reach(&mut session, at(2, Phase::Trial, 0.6));
    order(&mut session, Command::Skip);
    order(&mut session, Command::Skip);
    assert!(at(4, Phase::Instructions, 0.0)(&session));
    let mut records = close(session);
    records.extend(play_out(lab.start(0)));
    assert_eq!(outcomes(&records), [(1, Completed), (2, Skipped), (3, Skipped), (4, Completed)]);
    let ends = ends(&records);
    assert_eq!((ends[1].ticks, ends[2].ticks, ends[2].measures.len(), ends[3].measures["known"]), (54, 0, 0, 0.0));
    assert_eq!(Vec::from_iter(responses(&records).iter().map(|given| given.trial)), [4]);
    assert_eq!(events(&records, "skip"), [2, 3].map(|trial| json!({ "what": "trial", "trial": trial })));
}

#[test]
fn a_redo_keeps_the_first_attempt_asks_again_and_outlasts_the_sitting() {
    let lab = Lab::new(STUDY);
    let mut session = lab.start(0);
    assert!(!session.progress().can_redo);
    reach(&mut session, at(2, Phase::Trial, 0.6));
    order(&mut session, Command::Redo);
    reach(&mut session, at(4, Phase::Instructions, 0.0));
    assert_eq!(session.progress().redo_trial, Some(3));
    order(&mut session, Command::Redo);
    order(&mut session, Command::Redo);
    assert!(at(3, Phase::Instructions, 0.0)(&session), "a second press reaches no further back");
    let mut records = close(session);
    records.extend(play_out(lab.start(0)));
    let expected = [(1, Completed), (2, Aborted), (2, Completed), (3, Completed), (3, Completed), (4, Completed)];
    assert_eq!(outcomes(&records), expected);
    assert_eq!(Vec::from_iter(starts(&records).iter().map(|start| start.attempt)), [1, 1, 2, 1, 2, 1]);
    assert_eq!(ends(&records)[2].measures["known"], 0.0, "nothing is learned from the attempt that was cut");
    assert_eq!(Vec::from_iter(responses(&records).iter().map(|given| given.trial)), [3, 3, 4]);
    assert_eq!(events(&records, "redo").len(), 2);
}

#[test]
fn a_questionnaire_can_be_skipped_in_a_pause_and_notes_carry_their_time() {
    let lab = Lab::new(STUDY);
    let mut session = lab.start(0);
    reach(&mut session, at(3, Phase::Questionnaire, 0.0));
    order(&mut session, Command::Pause("unwell".into()));
    order(&mut session, Command::Skip);
    assert_eq!((session.progress().trial, session.progress().paused), (4, Some("unwell")));
    let noted_us = session.time_us();
    order(&mut session, Command::Note("Sneezed, \"twice\"".into()));
    let path = session.progress().recording.to_owned();
    let records = close(session);
    assert!(responses(&records)[0].answers.is_empty() && responses(&records)[0].scores.is_empty());
    assert_eq!(events(&records, "note"), [json!({ "text": "Sneezed, \"twice\"", "trial": 4 })]);
    assert_eq!(events(&records, "abort"), [json!({ "trial": 4 })]);
    let note = Reader::open(&path).unwrap().find(|(_, it)| matches!(it, Record::Event(it) if it.kind == "note"));
    assert_eq!(note.unwrap().0 * 1_000_000 / 90, noted_us);
}

#[test]
fn whatever_the_operator_does_every_trial_ends_once_for_each_start_and_in_order_of_time() {
    for seed in 0..8_u64 {
        let (lab, mut driver) = (Lab::new(crate::whole::WHOLE), Driver::default());
        let (mut session, mut luck) = (lab.start(seed), seed);
        for _ in 0..60 {
            luck = luck.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let all = [Command::Skip, Command::Redo, Command::Pause("p".into()), Command::Resume, Command::Resume];
            let commands = [20, 30].map(|shift| all[(luck >> shift) as usize % 5].clone());
            let until_us = session.time_us() + [0, 20_000, 500_000, 2_000_000][(luck >> 40) as usize % 4];
            play(&mut session, &mut driver, &commands, |session| session.time_us() > until_us);
        }
        let path = session.progress().recording.to_owned();
        play(&mut session, &mut driver, &[Command::Resume], Session::is_finished);
        let records = close(session);
        let (starts, ends) = (starts(&records), ends(&records));
        assert!(starts.iter().map(|start| start.trial).eq(ends.iter().map(|end| end.trial)));
        assert!((1..=8).all(|trial| ends.iter().any(|end| end.trial == trial && !end.interrupted)));
        let timed = Reader::open(&path)
            .unwrap()
            .filter(|(_, it)| matches!(it, Record::TrialStart(_) | Record::TrialEnd(_) | Record::Event(_)));
        assert!(timed.map(|(tick, _)| tick).is_sorted());
        assert_eq!(sightline_session::verify(&path, &[Arc::new(toy::Toy)]).unwrap().difference, None);
        assert!(matches!(lab.open("P1", true, 0), Err(SessionError::Finished(_))), "the recording agrees");
    }
}
