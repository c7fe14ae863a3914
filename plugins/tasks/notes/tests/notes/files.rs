//! Settings, layouts, talks, and the notes that are read back from a recording.

use std::{fs, path::Path};

use sightline_notes::{Layout, Notebook, Script};

use super::*;

const HEADSET: &str = include_str!("../../../../../assets/layouts/headset.toml");

#[test]
fn a_wrong_setting_is_named_with_its_remedy() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("text.wav"), "Not sound.").unwrap();
    for (settings, words) in [
        (json!({ "method": "gase" }), "Did you mean `gaze`?"),
        (json!({ "talk": "bess" }), "Did you mean `bees`?"),
        (json!({ "talk": "absent.flac" }), "there is no audio file `absent.flac`"),
        (json!({ "talk": "text.wav" }), "WAV, FLAC"),
        (json!({ "pins": "maybe" }), "true or false"),
        (json!({ "talk": "talk.txt" }), "a written talk must be a .toml file"),
        (json!({ "layout": "phone" }), "`distance_m`"),
        (json!({ "own_keywords": "a,b,c,d,e,f" }), "at most 5"),
        (json!({ "review_s": -1 }), "from 0 to 3600"),
    ] {
        let told = plan(&settings, folder.path()).err().unwrap().to_string();
        assert!(told.contains(words), "{told}");
    }
}

#[test]
fn a_layout_is_data_and_its_faults_have_lines() {
    let folder = tempfile::tempdir().unwrap();
    let (path, moved) = (folder.path().join("mine.toml"), HEADSET.replace("notes = [25,", "notes = [-25,"));
    fs::write(&path, format!("\u{feff}{}", moved.replace('\n', "\r\n"))).unwrap();
    let mut bench = Bench::new(json!({ "layout": path, "own_keywords": " to do , Who", "language_model": false }));
    bench.click("city");
    assert!(bench.button("Notes").1.x < 0.0 && bench.labels().contains("|to do|Who|"));

    for (place, words) in [
        ("[25, -21.5, 9, 2]", "too small"),
        ("[25, -21.5, -9, 5]", "too small"),
        ("[0, 24, 9, 5]", "overlaps one of `notes`"),
        ("[80, 0, 9, 5]", "out of reach"),
        ("[nan, 0, 9, 5]", "out of reach"),
    ] {
        let problems =
            Layout::read(&Source::new("mine.toml", &HEADSET.replace("[25, -21.5, 9, 5]", place))).unwrap_err();
        assert!(problems.iter().any(|it| it.message.contains(words) && it.line > Some(6)), "{problems}");
    }
}

#[test]
fn a_written_talk_is_said_and_then_heard_a_sentence_at_a_time() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/talk-1.toml");
    let mut bench = Bench::with(json!({ "talk": path, "layout": path.with_file_name("layout-1.toml") }), Value::Null);
    bench.wait(2.0);
    assert!(bench.signals.contains(&Signal::Say(vec!["A heading".into()])) && bench.events("heard").is_empty());
    bench.wait(15.0);
    let heard = Value::from_iter(bench.events("heard").iter().map(|it| it["text"].clone()));
    assert_eq!(heard, json!(["A heading", "Dr. Moss keeps bees.", "Do they sting?"]));
    assert!(bench.says("s left"));
    let empty = Script::read(&Source::new("mine.toml", "format = 'talk/1'\ntitle = 'None'\ntext = ' '")).unwrap_err();
    assert_eq!((empty.line, &*empty.message), (Some(3), "the talk has 0 sentences"));
}

#[test]
fn the_notes_of_a_stored_recording_are_read_whole_and_stay_text() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/notes-1.mcap");
    let notebook = Notebook::read(&path).unwrap();
    assert_eq!(notebook.to_json(), include_str!("../fixtures/notes-1.json").trim_end());
    let page = notebook.to_markdown();
    assert!(
        page.contains("SIMULATED") && page.contains(r"## \<b\>Bees\</b\> \*") && page.contains("  - Said: "),
        "{page}"
    );
    assert!(page.contains("(quick note, at 0:") && page.contains("### What was not noted"), "{page}");
    // It runs again as recorded up to its first sentences on offer, which today's task cuts otherwise.
    let verified = sightline_session::verify(&path, &[Arc::new(Notes)]).unwrap();
    assert_eq!(verified.difference, Some((757, vec!["panels".into(), "signals".into()])));
}

#[test]
fn what_a_phone_sent_too_late_is_listed_apart_from_the_notes() {
    use sightline_recording::{Event, FORMAT_VERSION, Header, Record, Recorder, TrialStart};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("002.mcap");
    let header = Header { format_version: FORMAT_VERSION, task: "notes".into(), tick_hz: TICK_HZ, ..Header::default() };
    let header = Header { order: vec![Default::default(); 2], ..header };
    let recorder = Recorder::create(&path, header, Vec::new()).unwrap();
    for (trial, attempt) in [(1, 1), (2, 1), (2, 2)] {
        recorder.record(
            0,
            Record::TrialStart(TrialStart { trial, attempt, practice: trial == 1, ..TrialStart::default() }),
        );
    }
    for (text, entered) in [(Some("bees *dance*"), true), (None, false), (Some("hi"), false)] {
        let data = json!({ "trial": 1, "attempt": 3, "text": text, "entered": entered });
        recorder.record(1, Record::Event(Event { kind: "phone_late".into(), data }));
    }
    recorder.finish().unwrap();
    let page = Notebook::read(&path).unwrap().to_markdown();
    let expected = "No notes were taken.\n\n## Arrived too late to count\n\n\
        - bees \\*dance\\* (trial 1, attempt 3)\n- hi (trial 1, attempt 3, unfinished)\n";
    assert!(page.ends_with(expected), "{page}");
    let marks = Vec::from_iter(page.split("\n## ").map(|part| ["practice", "done again"].map(|it| part.contains(it))));
    assert_eq!(marks[1..4], [[true, false], [false, true], [false, false]]);
}

#[test]
fn a_study_can_do_without_the_visible_speaker() {
    let things = |speaker: bool| {
        let mut stage = Stage::default();
        Bench::with(json!({ "talk": "bees", "speaker": speaker }), Value::Null).trial.stage(&mut stage);
        stage.things.len()
    };
    assert_eq!([true, false].map(things), [1, 0]);
}
