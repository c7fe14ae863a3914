//! A study with every part: consent, questions before and after, practice, repeats and breaks.

use std::fs;

use sightline_design::LedgerError;
use sightline_recording::When;
use sightline_session::{Roster, State};

use crate::{
    panels::{press, words},
    *,
};

pub const WHOLE: &str = r#"format = "study/1"
title = "Whole"
task = "toy"
scene = "room"
consent = "You may stop at any time."
instructions = "Hello."
before = ["mood"]
after = ["mood"]

[[blocks]]
name = "main"
instructions = "Press."
within = { presses = [1, 2] }
practice_trials = 1
repeats = 3
auto_start_s = 0.5
break_s = 3
questionnaires = ["mood"]"#;

pub fn roster(lab: &Lab) -> Roster {
    Roster::open(lab.0.clone(), lab.1.path()).unwrap()
}

#[test]
fn the_parts_come_in_order_and_each_condition_is_asked_about_once() {
    let lab = Lab::new(WHOLE);
    let (mut session, mut seen) = (lab.start(0), Vec::<(Phase, String, u64)>::new());
    play(&mut session, &mut Driver::default(), &[], |session| {
        let now = (session.progress().phase, words(session).get(1).cloned().unwrap_or_default());
        match seen.last_mut() {
            Some((phase, text, ticks)) if *phase == now.0 && (*text == now.1 || now.0 != Phase::Instructions) => {
                *ticks += 1
            }
            _ => seen.push((now.0, now.1, 1)),
        }
        session.is_finished()
    });
    let turn = "Press.\n\nYou begin with some practice, which does not count. trial The practice is over. From here on, \
        the trials count. trial instructions trial instructions trial questionnaire";
    let told = seen.iter().map(|(phase, text, _)| {
        if *phase == Phase::Instructions && !text.is_empty() { text.clone() } else { phase.to_string() }
    });
    assert_eq!(Vec::from_iter(told).join(" "), format!("consent questionnaire Hello. {turn} break {turn} finished"));
    let lengths = |wanted: Phase| {
        seen.iter().filter(move |it| it.0 == wanted && (wanted == Phase::Break || it.1.is_empty())).map(|it| it.2)
    };
    assert!(lengths(Phase::Instructions).eq([45; 4]) && lengths(Phase::Break).all(|ticks| ticks >= 270), "{seen:?}");

    let records = close(session);
    let starts = starts(&records).into_iter().map(|it| (it.levels["presses"].as_str(), it.repeat, it.practice));
    assert!(starts.eq(["1", "2"].into_iter().flat_map(|level| (0..4).map(move |repeat| (level, repeat, repeat == 0)))));
    let asked = Vec::from_iter(responses(&records).iter().map(|given| (given.when, given.trial)));
    assert_eq!(asked, [(When::Before, 0), (When::Condition, 4), (When::Condition, 8), (When::After, 0)]);
}

#[test]
fn someone_who_comes_back_is_not_asked_twice_and_reads_the_instructions_again() {
    let lab = Lab::new(
        &WHOLE
            .replace("repeats", "order = 'shuffle'\ntrial_order = 'shuffle'\ntrials = [{ x = 1 }, { x = 2 }]\nrepeats"),
    );
    let mut session = lab.start(5);
    reach(&mut session, at(3, Phase::Trial, 0.1));
    let mut records = close(session);
    let mut session = lab.start(6);
    reach(&mut session, |_| true);
    assert!(at(3, Phase::Instructions, 0.0)(&session) && words(&session)[1] == "Press.");
    records.extend(play_out(session));
    assert_eq!(events(&records, "consent"), [json!({ "given": true })]);
    assert_eq!(results(records), results(play_out(Lab(lab.0, tempfile::tempdir().unwrap()).start(5))));
}

#[test]
fn declining_ends_the_sitting_keeps_no_recording_and_frees_the_order() {
    let lab = Lab::new(WHOLE);
    let mut session = lab.open("P1", false, 0).unwrap().start(equipment()).unwrap();
    play(&mut session, &mut Driver::default(), &[Command::Skip], |_| true);
    assert!(session.progress().phase == Phase::Consent && !session.progress().can_skip);
    for label in ["Next", "I do not agree", "Back", "I do not agree", "End the session"] {
        assert!(!session.is_finished());
        press(&mut session, label, 40);
    }
    assert!(session.is_finished() && session.progress().phase == Phase::Declined);
    session.finish().unwrap();
    assert!(sightline_recording::recordings_in(&lab.1.path().join("toy/P1")).unwrap().is_empty());
    assert!(matches!(lab.open("P1", false, 0), Err(SessionError::Ledger(LedgerError::Withdrawn(_)))));
    let roster = roster(&lab);
    assert_eq!(roster.standing(&roster.members()[0]).state, State::Withdrawn("Declined to take part.".into()));
    assert_eq!(roster.next_group(false), 0);
}

#[test]
fn a_change_is_told_and_recorded_once_and_leaves_the_balance_alone() {
    let header = |lab: &Lab, id| {
        let mut session = lab.open(id, false, 0).unwrap().start(equipment()).unwrap();
        reach(&mut session, |session| session.progress().is_recorded);
        let path = session.progress().recording.to_owned();
        close(session);
        Reader::open(&path).unwrap().header().clone()
    };
    let lab = Lab::new(WHOLE);
    let first = header(&lab, "P1");
    let lab = Lab(Arc::new(load(&WHOLE.replace("repeats = 3", "repeats = 4")).unwrap()), lab.1);
    let words = "The study has changed since the last participant: toy.toml was edited.";
    for _ in 0..2 {
        assert!(lab.open("P2", false, 0).unwrap().notices()[0].starts_with(words), "until someone is run with it");
    }
    assert!(lab.open("S1", true, 0).unwrap().notices().iter().all(|notice| !notice.contains("changed")));
    let (second, third) = (header(&lab, "P2"), header(&lab, "P3"));
    assert_eq!((first.changes.len(), &second.changes[..], third.changes.len()), (0, &[words.to_owned()][..], 0));
    assert!(first.design.digest != second.design.digest && second.design.digest == third.design.digest);
    assert_eq!([first.group, second.group, third.group], [1, 2, 1]);
}

#[test]
fn a_lost_ledger_is_made_again_and_a_running_participant_is_not_erased() {
    let lab = Lab::new(STUDY);
    drop(lab.start(0));
    fs::remove_file(lab.1.path().join("toy/ledger.json")).unwrap();
    assert_eq!(roster(&lab).next_group(true), 1);
    let session = lab.start(0);
    let id = roster(&lab).find("P1").unwrap();
    assert!(matches!(roster(&lab).erase(&id), Err(SessionError::Busy(_))));
    drop(session);
    let id = roster(&lab).find("P1").unwrap();
    assert_eq!(roster(&lab).erase(&id).unwrap().deleted, [lab.1.path().join("toy/P1")]);
    assert_eq!(roster(&lab).members().len(), 0);
}
