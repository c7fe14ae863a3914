//! Whatever happens to the data folder, each person gets their own trials, or a gap that is named.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::PathBuf,
};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use sightline_recording::{Exclusion, files_under};
use sightline_results::{ExportOptions, Format, Removal, ReportOptions, Trace};
use sightline_session::Roster;

use crate::{whole::roster, *};

const SIX: &str = r#"format = "study/1"
title = "Six"
task = "toy"
scene = "room"
consent = "You may stop."
blocks = [{ name = "b", within = { presses = [1, 2] }, repeats = 3, auto_start_s = 0 }]"#;

pub type Row = BTreeMap<String, String>;

/// Runs `id` until that trial has begun, or else to the end. The device's name tells who it really is.
pub fn sit(lab: &Lab, id: &str, person: &str, until: u32) -> Result<PathBuf, SessionError> {
    let mut session = lab.open(id, false, 0)?.start(Equipment { device: person.into(), ..equipment() })?;
    reach(&mut session, |it| it.is_finished() || it.progress().phase == Phase::Trial && it.trial_number() >= until);
    session.finish()?;
    Ok(session.progress().recording.into())
}

/// Exports to `out` in the lab, and gives the notes and faults.
pub fn export_as(lab: &Lab, out: &Path, change: impl FnOnce(&mut ExportOptions)) -> String {
    let mut options = ExportOptions::default();
    options.without_samples = true;
    change(&mut options);
    match sightline_results::export(lab.1.path(), out, &options, &mut |_, _| {}) {
        Ok(export) => [export.remarks.notes, export.remarks.faults].concat().join("\n"),
        Err(error) => error.to_string(),
    }
}

pub fn table(path: &Path) -> Vec<Row> {
    let separator = if path.extension().unwrap() == "tsv" { b'\t' } else { b',' };
    let table = csv::ReaderBuilder::new().delimiter(separator).from_path(path);
    table.into_iter().flat_map(csv::Reader::into_deserialize).map(Result::unwrap).collect()
}

/// Those columns of the trials, a row to a line, and what the export had to say.
pub fn trials(lab: &Lab, columns: &str) -> (Vec<String>, String) {
    let out = tempfile::tempdir().unwrap();
    let told = export_as(lab, out.path(), |_| {});
    let line = |row: Row| Vec::from_iter(columns.split(' ').map(|name| row[name].as_str())).join(" ");
    (table(&out.path().join("trials.csv")).into_iter().map(line).collect(), told)
}

/// As `cp -rn` does.
fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match to.join(entry.file_name()) {
            to if entry.path().is_dir() => copy(&entry.path(), &to),
            to if !to.exists() => drop(fs::copy(entry.path(), to).unwrap()),
            _ => {}
        }
    }
}

fn change(path: &Path, edit: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    edit(&mut bytes);
    fs::write(path, bytes).unwrap();
}

fn whose(roster: &Roster, person: &str) -> Option<sightline_session::Member> {
    roster.members().into_iter().find(|it| it.person.as_ref().is_some_and(|it| it.header().device == person))
}

/// One story of two computers, on each of which `A` and `B` are different people.
fn story(seed: u64, protocol: &Arc<Protocol>, met: &mut BTreeMap<&str, usize>) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let labs = [(); 2].map(|()| Lab(protocol.clone(), tempfile::tempdir().unwrap()));
    // By person: the trials that they ended, each with its measure. And those whose data may be gone, or must be.
    let mut truth = BTreeMap::<String, BTreeSet<(u32, String)>>::new();
    let (mut harmed, mut left) = (BTreeSet::new(), BTreeSet::new());
    for step in 0..12 {
        let at = rng.random_range(0..2);
        let (lab, id) = (&labs[at], *["A", "B"].choose(rng).unwrap());
        let (person, study) = (format!("{id}{at}"), lab.1.path().join("toy"));
        let files = files_under(&study, &mut Vec::new()).unwrap_or_default();
        let own =
            Vec::from_iter(files.iter().filter(|it| Reader::open(it).is_ok_and(|it| it.header().device == person)));
        let file = own.choose(rng).copied();
        let action = *["run", "run", "run", "kill", "flip", "zeros", "lose", "copy", "rename", "empty", "withdraw"]
            .choose(rng)
            .unwrap();
        match (action, file) {
            // Someone whose recordings are all gone would rightly be taken for a new person.
            ("run" | "kill", _) | (_, None)
                if !left.contains(&person) && (file.is_some() || !truth.contains_key(&person)) =>
            {
                let path = match sit(lab, id, &person, rng.random_range(2..9)) {
                    Err(SessionError::Finished(_) | SessionError::Recording { .. }) => continue,
                    sat => sat.unwrap(),
                };
                let records = records(&path);
                let ended = ends(&records).into_iter().filter(|end| !end.interrupted);
                truth
                    .entry(person.clone())
                    .or_default()
                    .extend(ended.map(|end| (end.trial, end.measures["last_s"].to_string())));
                if action == "kill" {
                    change(&path, |bytes| bytes.truncate(rng.random_range(bytes.len() / 3..bytes.len())));
                    harmed.insert(person);
                }
            }
            ("flip", Some(path)) => {
                // A second change may hit the spare copy of what the first one hit.
                if Reader::open(path).unwrap().ending() != sightline_recording::Ending::Complete {
                    harmed.insert(person);
                }
                change(path, |bytes| {
                    let at = rng.random_range(0..bytes.len());
                    bytes[at] ^= 1 << rng.random_range(0..8);
                });
            }
            ("zeros", Some(path)) => {
                let spoiled = path.with_file_name(format!("000 ({step}).mcap"));
                fs::copy(path, &spoiled).unwrap();
                change(&spoiled, |bytes| bytes.iter_mut().skip(rng.random_range(0..20_000)).for_each(|byte| *byte = 0));
            }
            ("lose", Some(path)) => {
                fs::remove_file(path).unwrap();
                harmed.insert(person);
            }
            ("copy", Some(path)) => copy(path.parent().unwrap(), &study.join(format!("{id} - Copy {step}"))),
            ("rename", Some(path)) => fs::rename(path.parent().unwrap(), study.join(format!("{id}0{step}"))).unwrap(),
            ("empty", Some(path)) => fs::write(path.with_file_name(format!("{}.mcap", 900 + step)), "").unwrap(),
            ("withdraw", Some(_)) => {
                let roster = roster(lab);
                roster.withdraw(&roster.find(id).unwrap(), "").unwrap();
                left.insert(person);
            }
            _ => continue,
        }
        *met.entry(action).or_default() += 1;
    }
    // Either side by side, or folder into folder, where the second computer's files lose to those of the same name.
    let is_poured = rng.random_bool(0.5);
    copy(labs[1].1.path(), &labs[0].1.path().join(if is_poured { "" } else { "second" }));
    let (lab, out) = (&labs[0], tempfile::tempdir().unwrap());
    if is_poured {
        harmed.extend(["A1".into(), "B1".into()]);
    }
    let erased = whose(&roster(lab), "B0").filter(|_| rng.random_bool(0.3));
    if let Some(member) = erased {
        roster(lab).erase(&member).unwrap();
        left.insert("B0".into());
        assert!(whose(&roster(lab), "B0").is_none(), "{seed}");
    }

    let told = export_as(lab, out.path(), |_| {});
    let (trials, people) = (table(&out.path().join("trials.csv")), table(&out.path().join("participants.csv")));
    let counts = sightline_results::counts(lab.1.path(), "toy", &mut |_, _| {}).unwrap();
    assert_eq!(
        BTreeSet::from_iter(people.iter().map(|row| &row["device"])).len(),
        people.len(),
        "{seed}: someone is split"
    );
    for row in &people {
        let (id, person) = (&row["participant"], &row["device"]);
        assert!(truth.contains_key(person), "{seed}: {id} is {person}");
        // Pouring can drop a withdrawal's file as it can any other.
        assert!(!left.contains(person) || is_poured && person.ends_with('1'), "{seed}: {person} has left");
        let own = Vec::from_iter(trials.iter().filter(|it| it["participant"] == *id && it["analysed"] == "true"));
        let found = BTreeSet::from_iter(own.iter().map(|it| (it["trial"].parse().unwrap(), it["last_s"].clone())));
        assert!(found.len() == own.len() && found.is_subset(&truth[person]), "{seed}: {person}");
        let count = counts.iter().find(|count| count.id == *id).unwrap();
        assert_eq!((count.trials_analysed, count.is_complete), (own.len(), own.len() == 6), "{seed}: {person}");
        assert_eq!(row["complete"], count.is_complete.to_string());
        assert!(found == truth[person] || harmed.contains(person), "{seed}: {person} has lost a trial\n{told}");
        // Only what was lost from the very end can pass for a run that stopped there.
        let last = found.last().map_or(0, |(trial, _)| *trial);
        assert!(found.len() == last as usize || row["gaps"].contains("missing"), "{seed}: {person}'s gap is not named");
        *met.entry(if row["gaps"].is_empty() { "whole" } else { "gap" }).or_default() += 1;
    }
    let is_there = |person: &String| people.iter().any(|row| row["device"] == *person);
    assert!(truth.keys().all(|it| is_there(it) || left.contains(it) || harmed.contains(it)), "{seed}\n{told}");
}

#[test]
fn each_person_has_their_own_trials_or_a_named_gap() {
    let (protocol, mut met) = (Arc::new(load(SIX).unwrap()), BTreeMap::new());
    let stories = std::env::var("SIGHTLINE_STORIES").map_or(40, |count| count.parse().unwrap());
    (0..stories).for_each(|seed| story(seed, &protocol, &mut met));
    assert!(met.len() == 11 && met.values().all(|count| *count >= 5), "{met:?}");
}

#[test]
fn a_missing_recording_is_named_and_its_trials_are_not_done_again() {
    let lab = Lab::new(SIX);
    let first = sit(&lab, "A", "a", 3).unwrap();
    sit(&lab, "A", "a", 5).unwrap();
    fs::remove_file(first).unwrap();
    let sitting = lab.open("A", false, 0).unwrap();
    assert!(sitting.resumes_at() == Some(5) && sitting.remarks().any(|it| it.contains("Recording 1 of A is missing")));
    drop(sitting);
    let last = sit(&lab, "A", "a", 9).unwrap();
    let (rows, told) = trials(&lab, "trial position repeated excluded_because");
    assert_eq!(rows, ["3 3 true ", "4 4 false ", "5 5 false interrupted", "5 5 true ", "6 6 false "]);
    assert!(
        told.contains("Recording 1 is missing.") && told.contains("The results of trials 1 to 2 are missing."),
        "{told}"
    );
    fs::remove_file(last).unwrap();
    assert!(trials(&lab, "trial").1.contains("Recording 3 is missing."));
}

#[test]
fn two_people_with_one_id_must_be_named_apart() {
    let [lab, other] = [(); 2].map(|()| Lab::new(SIX));
    sit(&lab, "A", "here", 9).unwrap();
    [3, 9].into_iter().for_each(|until| drop(sit(&other, "A", "there", until).unwrap()));
    copy(other.1.path(), lab.1.path());
    let roster = roster(&lab);
    assert!(matches!(roster.find("A"), Err(SessionError::Ambiguous { .. })));
    roster.withdraw(&roster.find("A~2").unwrap(), "").unwrap();
    drop(roster);
    assert_eq!(trials(&lab, "participant device").0, ["A here"; 6]);
}

#[test]
fn an_exclusion_marks_its_trials_and_can_be_undone() {
    let lab = Lab::new(SIX);
    sit(&lab, "A", "a", 9).unwrap();
    let exclude = |trial, condition: Option<&str>, reason: &str| {
        let exclusion =
            Exclusion { trial, condition: condition.map(Into::into), reason: reason.into(), ..Exclusion::default() };
        let roster = roster(&lab);
        roster.exclude(&roster.find("A").unwrap(), exclusion).unwrap();
    };
    exclude(Some(2), None, "Sneezed.");
    exclude(None, Some("2"), "Misread.");
    fs::rename(lab.1.path().join("toy/A"), lab.1.path().join("toy/first")).unwrap();
    let [counts, sneezed, misread] =
        ["true ", "false excluded by the researcher: Sneezed.", "false excluded by the researcher: Misread."];
    assert_eq!(trials(&lab, "analysed excluded_because").0, [counts, sneezed, counts, misread, misread, misread]);
    let roster = roster(&lab);
    assert!(roster.reinstate(&roster.find("first").unwrap()).unwrap());
    drop(roster);
    assert_eq!(trials(&lab, "analysed").0, ["true"; 6]);
}

#[test]
fn erasing_reaches_copies_tables_and_reports_and_no_backup_or_label_brings_anyone_back() {
    let (lab, out) = (Lab::new(SIX), tempfile::tempdir().unwrap());
    let (study, path) = (lab.1.path().join("toy"), |name: &str| out.path().join(name));
    let labels = |folder: &str| {
        export_as(&lab, &path(folder), |options| options.format = Format::Bids);
        let rows = table(&path(folder).join("participants.tsv"));
        Vec::from_iter(rows.iter().map(|row| format!("{} {}", row["participant"], row["participant_id"])))
    };
    sit(&lab, "P01", "first", 9).unwrap();
    assert_eq!(labels("bids"), ["P01 sub-P01"]);
    sit(&lab, "P-01", "second", 9).unwrap();
    assert_eq!(labels("bids"), ["P-01 sub-P01x2", "P01 sub-P01"]);
    export_as(&lab, &path("tables"), |_| {});
    sightline_results::report(lab.1.path(), &path("report.html"), &ReportOptions::default(), &mut |_, _| {}).unwrap();
    change(&path("tables/trials.csv"), |bytes| bytes.extend(b"worked on\n"));
    [study.join("P01 - Copy"), path("backup")].iter().for_each(|to| copy(&study.join("P01"), to));

    let mut roster = roster(&lab);
    let member = roster.find("P01").unwrap();
    let removals = Trace::of(member.person.as_ref().unwrap()).erase().unwrap();
    assert_eq!(roster.erase(&member).unwrap().deleted, [study.join("P01"), study.join("P01 - Copy")]);
    drop(roster);
    let left = Vec::from_iter(
        removals.iter().filter_map(|it| if let Removal::Left(path, _) = it { path.file_name() } else { None }),
    );
    assert_eq!(left, ["trials.csv"]);
    let exists = ["report.html", "tables/events.csv", "bids/sub-P01", "bids/participants.tsv", "bids/sub-P01x2"]
        .map(|it| path(it).exists());
    assert_eq!(exists, [false, false, false, false, true]);

    copy(&path("backup"), &study.join("restored"));
    sit(&lab, "P_01", "third", 9).unwrap();
    assert_eq!(labels("fresh"), ["P-01 sub-P01x2", "P_01 sub-P01x3"]);
}

#[test]
fn nothing_from_before_consent_is_kept_however_the_run_ends() {
    for is_killed in [false, true] {
        let lab = Lab::new(SIX);
        let mut session = lab.open("A", false, 0).unwrap().start(equipment()).unwrap();
        play(&mut session, &mut Driver::default(), &[Command::Note("a note".into())], |it| it.time_us() > 1_500_000);
        assert!(session.progress().phase == Phase::Consent && !session.progress().is_recorded);
        // A kill leaves the folder as it is now.
        let killed = Lab(lab.0.clone(), tempfile::tempdir().unwrap());
        copy(lab.1.path(), killed.1.path());
        drop(session);
        let lab = if is_killed { killed } else { lab };
        assert!(files_under(lab.1.path(), &mut Vec::new()).unwrap().is_empty());
        assert!(roster(&lab).members().is_empty() && !lab.1.path().join("toy/A").exists());
    }
    let lab = Lab::new(SIX);
    let path = sit(&lab, "A", "a", 9).unwrap();
    let mut reader = Reader::open(&path).unwrap().results_only();
    assert!(matches!(reader.next(), Some((0, Record::Event(event))) if event.kind == "consent"));
    assert!(!format!("{:?}", records(&path)[1..].to_vec()).contains("You may stop."));
    assert_eq!(sightline_session::verify(&path, &[Arc::new(toy::Toy)]).unwrap().difference, None);
}

#[test]
fn version_1_of_the_files_beside_the_recordings_is_read() {
    let (lab, out) = (Lab::new(SIX), tempfile::tempdir().unwrap());
    let [a, b, c] =
        ["A", "B", "C"].map(|id| Reader::open(&sit(&lab, id, id, 9).unwrap()).unwrap().header().enrolment.clone());
    let exclusion = format!(r#"{{"identities": ["{a}"], "trial": 1, "condition": null, "reason": "Late."}}"#);
    let files = [
        ("A/excluded.json", format!(r#"{{"format": "exclusions/1", "exclusions": [{exclusion}]}}"#)),
        ("A/withdrawn.txt", format!("Ill.\r\nEnrolment: {b}\r\n")),
        ("erased.txt", format!("These participants were erased.\nEnrolment: {c}\n")),
        (
            "outputs.json",
            format!(r#"{{"format": "outputs/1", "written": [], "labels": {{"{a}": "sub-Ax7"}}, "retired": []}}"#),
        ),
    ];
    files.iter().for_each(|(name, text)| fs::write(lab.1.path().join("toy").join(name), text).unwrap());
    export_as(&lab, out.path(), |options| options.format = Format::Bids);
    let [only] = &table(&out.path().join("participants.tsv"))[..] else { panic!("B and C have left") };
    assert_eq!([&only["participant_id"], &only["trials_analysed"]], ["sub-Ax7", "5"]);
}
