//! Coming back after an interruption, and what must never be continued.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use sightline_design::LedgerError;
use sightline_recording::{Exclusion, Status};

use crate::*;

#[test]
fn interrupted_sittings_add_up_to_the_same_results() {
    let lab = Lab::new(STUDY);
    let mut all = Vec::new();
    let stops =
        [(2, Phase::Trial, 0.6), (2, Phase::Trial, 0.6), (3, Phase::Questionnaire, 0.0), (4, Phase::Trial, 0.1)];
    for (sitting, (trial, phase, elapsed_s)) in stops.into_iter().enumerate() {
        // Only the first seed counts, and only the recordings are needed.
        let mut session = lab.start(7 + sitting as u64);
        fs::remove_file(lab.1.path().join("toy/ledger.json")).unwrap();
        play(&mut session, &mut Driver::default(), &[], at(trial, phase, elapsed_s));
        all.extend(close(session));
    }
    assert_eq!(lab.open("P1", true, 0).unwrap().resumes_at(), Some(4));
    all.extend(play_out(lab.start(0)));
    let attempts =
        all.iter().filter_map(|it| if let Record::TrialStart(it) = it { Some((it.trial, it.attempt)) } else { None });
    assert_eq!(Vec::from_iter(attempts), [(1, 1), (2, 1), (2, 2), (2, 3), (3, 1), (4, 1), (4, 2)]);
    assert_eq!(ends(&all).iter().filter(|end| end.interrupted && end.status == Status::Aborted).count(), 3);
    assert_eq!(results(all), results(play_out(Lab::new(STUDY).start(7))));

    assert!(matches!(lab.open("P1", true, 0), Err(SessionError::Finished(_))));
    assert_eq!(sightline_recording::recordings_in(&lab.1.path().join("toy/P1")).unwrap().len(), 5);
}

#[test]
fn a_participant_is_open_once_and_stays_real_or_simulated() {
    let lab = Lab::new(STUDY);
    let session = lab.start(0);
    assert!(matches!(lab.open("P1", true, 0), Err(SessionError::Busy(_))));
    drop(session);
    assert!(matches!(lab.open("p1", true, 0), Err(SessionError::Ledger(LedgerError::Case { .. }))));
    fs::remove_file(lab.1.path().join("toy/ledger.json")).unwrap();
    assert!(matches!(lab.open("P1", false, 0), Err(SessionError::Ledger(LedgerError::Kind { .. }))));
}

#[test]
fn nobody_is_continued_in_another_design_or_after_a_recording_that_cannot_be_read() {
    let lab = Lab::new(STUDY);
    let path = lab.start(0).progress().recording.to_owned();
    let changed = Lab(Arc::new(load(&STUDY.replace("[4, 5]", "[4, 6]")).unwrap()), lab.1);
    assert!(matches!(changed.open("P1", true, 0), Err(SessionError::Ledger(LedgerError::Changed(_)))));
    fs::write(&path, "some other kind of file").unwrap();
    assert!(matches!(changed.open("P1", true, 0), Err(SessionError::Recording { .. })));
}

#[test]
fn real_and_simulated_participants_are_balanced_apart_and_whoever_leaves_frees_their_order() {
    let lab = Lab::new(STUDY);
    let group = |(id, simulated)| {
        let session = lab.open(id, simulated, 0).unwrap().start(equipment()).unwrap();
        Reader::open(session.progress().recording).unwrap().header().group
    };
    let people =
        [("P1", false), ("s1", true), ("s2", true), ("P2", false), ("P1", false), ("P3", false), ("P4", false)];
    let [first, s1, s2, second, again, third, fourth] = people.map(group);
    assert!((s1, s2, again) == (first, second, first) && BTreeSet::from([first, second, third, fourth]).len() == 4);
    let roster = whole::roster(&lab);
    roster.withdraw(&roster.find("P3").unwrap(), "Felt ill.").unwrap();
    roster.exclude(&roster.find("P4").unwrap(), Exclusion::default()).unwrap();
    roster.exclude(&roster.find("P2").unwrap(), Exclusion { trial: Some(3), ..Exclusion::default() }).unwrap();
    drop(roster);
    assert_eq!([("P5", false), ("P6", false), ("P7", false)].map(group), [third, fourth, first]);
}

#[test]
fn free_play_takes_a_new_id_each_time_and_no_ledger() {
    let lab = Lab::new(STUDY);
    let id = |simulated| {
        PendingSession::free(lab.0.clone(), lab.1.path(), simulated, 0).unwrap().participant().id.to_string()
    };
    assert_eq!([false, false, true].map(id), ["play-001", "play-002", "sim-001"]);
    assert!(!lab.1.path().join("toy/ledger.json").exists());
}

#[test]
fn orders_are_balanced_among_those_who_give_the_same_answer() {
    let head = "before = ['skill']\nconsent = 'Yes?'\nbalance_by = 'skill/level'\nblocks = [";
    let problems = load(&STUDY.replace("blocks = [", &head.replace("/level", "/levle"))).err().unwrap().to_string();
    assert!(problems.contains("toy.toml:7") && problems.contains("`skill/level`?"), "{problems}");
    let lab = Lab::new(&STUDY.replace("blocks = [", head));
    let mut groups = BTreeMap::<String, [usize; 4]>::new();
    for number in 0..14 {
        let mut session = lab.open(&format!("P{number}"), true, 0).unwrap().start(equipment()).unwrap();
        reach(&mut session, at(1, Phase::Trial, 0.1));
        let second = session.progress().recording.to_owned();
        close(session);
        let (first, header) = (second.with_file_name("001.mcap"), Reader::open(&second).unwrap().header().clone());
        let answer = responses(&records(&first))[0].answers[0].value.as_str().unwrap().to_owned();
        assert_eq!(header.done.stratum.as_ref(), Some(&answer));
        let own = groups.entry(answer).or_default();
        own[header.group as usize - 1] += 1;
        assert!(own.iter().max().unwrap() - own.iter().min().unwrap() <= 1, "{groups:?}");
        for path in [first, second].iter().filter(|_| number == 5) {
            assert_eq!(sightline_session::verify(path, &[Arc::new(toy::Toy)]).unwrap().difference, None);
        }
    }
    assert!(groups.len() == 2 && groups.values().all(|own| own.iter().sum::<usize>() >= 4), "{groups:?}");
    let group = |records: &Path| Reader::open(records).unwrap().header().group;
    let resumed = lab.open("P5", true, 0).unwrap().start(equipment()).unwrap();
    assert_eq!(group(resumed.progress().recording), group(&lab.1.path().join("toy/P5/002.mcap")));
}

#[test]
fn the_quality_that_people_saw_is_frozen_for_each_device() {
    let lab = Lab::new(STUDY);
    let sit = |id, simulated, device: &str, (part, name): (&str, &str)| {
        let equipment =
            Equipment { device: device.into(), devices: [(part.into(), name.into())].into(), ..equipment() };
        let mut session = lab.open(id, simulated, 0).unwrap().start(equipment).unwrap();
        reach(&mut session, at(1, Phase::Trial, 0.0));
        close(session);
        Vec::from_iter(
            sightline_session::frozen(lab.1.path(), "toy", None).qualities.into_iter().map(|(a, b)| a + " " + &b),
        )
    };
    assert_eq!(sit("S1", true, "headset", ("quality", "plain")), [""; 0]);
    assert_eq!(sit("P1", false, "headset", ("quality", "reduced")), ["headset reduced"]);
    assert_eq!(sit("P2", false, "desktop", ("gpu", "Radeon")), ["desktop full", "headset reduced"]);
    assert_eq!(sit("P3", false, "headset", ("quality", "plain")), ["desktop full", "headset reduced"]);
    assert_eq!(sightline_session::frozen(lab.1.path(), "toy", Some("P3")).qualities["headset"], "plain");
}
