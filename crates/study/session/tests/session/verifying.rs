//! Running a recording again, and what it holds so that nothing else is needed.

use std::{collections::BTreeMap, fs, path::PathBuf};

use sightline_recording::{Ending, Header, Recorder};
use sightline_session::Verification;
use sightline_tick::{Button, Clip, InputFrame};

use crate::*;

fn verify(path: &Path) -> Verification {
    sightline_session::verify(path, &[Arc::new(toy::Toy)]).unwrap()
}

/// Three sittings with a pause, a note, a redo and a skip. The later ones start from a remembered trial.
fn sittings(lab: &Lab) -> Vec<PathBuf> {
    let stops = [(3, Phase::Trial, 0.5), (3, Phase::Questionnaire, 0.0), (4, Phase::Finished, 0.0)];
    let sit = |(trial, phase, elapsed_s)| {
        let (mut session, mut driver) = (lab.start(3), Driver::default());
        let is_in_trial = |session: &Session| session.progress().elapsed_s > 0.2;
        play(&mut session, &mut driver, &[], is_in_trial);
        play(&mut session, &mut driver, &[Command::Pause("tea".into()), Command::Note("spilt".into())], |_| true);
        play(&mut session, &mut driver, &[Command::Resume, Command::Redo], is_in_trial);
        let skip = [Command::Skip].into_iter().filter(|_| trial == 4);
        play(&mut session, &mut driver, &Vec::from_iter(skip), at(trial, phase, elapsed_s));
        session.finish().unwrap();
        session.progress().recording.to_owned()
    };
    stops.map(sit).into()
}

#[test]
fn every_sitting_verifies_alone_whole_or_cut() {
    let (lab, elsewhere) = (Lab::new(STUDY), tempfile::tempdir().unwrap());
    let copy = elsewhere.path().join("copy.mcap");
    for path in sittings(&lab) {
        let (bytes, ticks) = (fs::read(&path).unwrap(), Reader::open(&path).unwrap().last().unwrap().0);
        fs::write(&copy, &bytes).unwrap();
        let whole = verify(&copy);
        assert_eq!((whole.difference, whole.ending, whole.ticks), (None, Ending::Complete, ticks));

        // A crash can come between any two messages.
        let mut reader = Reader::open(&path).unwrap();
        let (header, all) = (reader.header().clone(), Vec::from_iter(&mut reader));
        for kept in (10..all.len()).step_by(all.len() / 6) {
            fs::remove_file(&copy).unwrap();
            let recorder = Recorder::create(&copy, header.clone(), Vec::new()).unwrap();
            all[..kept].iter().cloned().for_each(|(tick, record)| recorder.record(tick, record));
            recorder.finish().unwrap();
            assert_eq!(verify(&copy).difference, None, "{kept}");
        }
    }
}

#[test]
fn marks_are_compared_unless_the_header_says_that_there_are_none() {
    let lab = Lab::new(STUDY);
    let (path, copy) = (sittings(&lab).remove(0), lab.1.path().join("copy.mcap"));
    let without_marks = |has_marks| {
        drop(fs::remove_file(&copy));
        let reader = Reader::open(&path).unwrap();
        let recorder = Recorder::create(&copy, Header { has_marks, ..reader.header().clone() }, Vec::new()).unwrap();
        reader.filter(|(_, it)| !matches!(it, Record::Mark(_))).for_each(|(tick, it)| recorder.record(tick, it));
        recorder.finish().unwrap();
        verify(&copy).difference.map(|(tick, _)| tick)
    };
    let (first, _) = Reader::open(&path).unwrap().find(|(_, it)| matches!(it, Record::Mark(_))).unwrap();
    assert_eq!([true, false].map(without_marks), [Some(first), None]);
}

#[test]
fn an_altered_input_is_found_at_its_tick() {
    let lab = Lab::new(STUDY);
    let (path, copy) = (sittings(&lab).remove(1), lab.1.path().join("copy.mcap"));
    // Changes the first frame that it can, and leaves all that came of the original as it was.
    let altered = |alter: fn(&mut InputFrame) -> Option<()>| {
        drop(fs::remove_file(&copy));
        let reader = Reader::open(&path).unwrap();
        let (recorder, mut changed) = (Recorder::create(&copy, reader.header().clone(), Vec::new()).unwrap(), None);
        for (tick, record) in reader {
            let Record::Inputs(inputs) = record else {
                recorder.record(tick, record);
                continue;
            };
            for (tick, mut frame) in inputs.frames() {
                changed = changed.or_else(|| alter(&mut frame).map(|()| tick));
                recorder.input(tick, frame);
            }
        }
        recorder.finish().unwrap();
        let (tick, parts) = verify(&copy).difference.unwrap();
        assert_eq!(Some(tick), changed);
        parts
    };
    let nudge = |frame: &mut InputFrame| {
        let hand = frame.samples.first_mut()?.body.hands[1].as_mut().filter(|hand| hand.pose.position.x > 0.01)?;
        hand.pose.position.x += 0.0001;
        Some(())
    };
    assert_eq!(altered(nudge), ["body", "panels", "things"]);
    let unpress = |frame: &mut InputFrame| {
        frame.edges.pop_if(|edge| edge.button == Button::Switch(0)).map(|_| frame.edges.clear())
    };
    assert_eq!(altered(unpress), ["signals"]);
}

#[test]
fn the_sound_of_a_line_is_stored_once_and_only_if_it_is_said() {
    let clip = Clip { rate_hz: 22_050, samples: vec![i16::MIN, -1, 0, 258, i16::MAX] };
    let voice = BTreeMap::from(["Press.", "Never said."].map(|line| (line.to_owned(), clip.clone())));
    let lab = Lab::new(STUDY);
    let records = play_out(lab.open("P1", true, 0).unwrap().start(Equipment { voice, ..equipment() }).unwrap());
    let stored =
        records.iter().filter_map(|it| if let Record::Voice(it) = it { Some((&*it.line, it.clip())) } else { None });
    assert_eq!(Vec::from_iter(stored), [("Press.", Some(clip))]);
    assert!(records.iter().filter(|it| matches!(it, Record::Said(said) if said.lines == ["Press."])).count() > 10);
    assert_eq!(verify(&lab.1.path().join("toy/P1/001.mcap")).difference, None);
}
