//! Marks, plans, sound and annotations.

use std::fs;

use bevy_math::Vec3;
use serde_json::json;
use sightline_recording::{Record, StoredMark};
use sightline_replay::{Annotations, MarkKind, Mixer};
use sightline_tick::{Clip, Signal, Sound};

use crate::{Tape, end, event, frame, pause, start};

fn say(lines: &[&str]) -> Record {
    Record::of(&Signal::Say(lines.iter().map(|&line| line.into()).collect())).unwrap()
}

#[test]
fn a_recording_without_marks_has_them_and_its_plans_from_its_events() {
    let decision = |step: &str, is_new: bool| {
        let plan = json!([{ "step": step, "start_s": 0.0, "end_s": 4.5 }]);
        event("decision", json!({ "step": step, "text": "Salt it.", "is_new": is_new, "reason": "why", "plan": plan }))
    };
    let records = [
        (10, start(1)),
        (10, decision("fish.salt", true)),
        (10, say(&["Salt it."])),
        (50, event("mistake", json!({ "kind": "wrong_amount", "text": "Too much SALT." }))),
        (60, pause(true)),
        (70, event("note", json!({ "text": "Sneezed" }))),
        (150, pause(false)),
        (160, event("step_done", json!({ "step": "fish.salt" }))),
        (160, decision("beans.boil", false)),
        (170, event("action", json!({ "item": "pan", "value": null }))),
        (200, end(1)),
        (300, start(2)),
        (310, say(&["Hello."])),
    ];
    let replay = Tape::new(|recorder| records.into_iter().for_each(|(tick, it)| recorder.record(tick, it))).open();
    let story = replay.story();
    let found =
        |query| Vec::from_iter(story.marks().iter().filter(|it| it.matches(query)).map(|it| (it.tick, it.kind)));
    assert_eq!(found(" salt "), [(10, MarkKind::Cue), (50, MarkKind::Mistake), (160, MarkKind::Step)]);
    assert_eq!(found("amount Mistake"), [(50, MarkKind::Mistake)]);
    assert_eq!([found("sneez"), found("pan")].concat(), [(70, MarkKind::Note), (170, MarkKind::Event)]);
    assert_eq!(found("cue").len(), 2);

    let cued = [9, 10, 159, 160, 200, 305].map(|tick| story.plan_at(tick).map_or("", |plan| &plan.step));
    assert_eq!(cued, ["", "fish.salt", "fish.salt", "beans.boil", "", ""]);
    assert_eq!(story.plan_at(160).unwrap().tasks, ["fish".into(), "beans".into()]);
    assert_eq!((story.unpaused_s(10..190), story.is_paused(149), story.is_paused(150)), (1.0, true, false));
    assert_eq!((story.trials()[1].ticks.clone(), story.trials()[1].status), (300..310, None));
}

#[test]
fn a_task_s_own_marks_are_shown_and_its_events_names_then_mean_nothing() {
    // Written as they are stored, which pins the format.
    let mark = |kind: &str, data| Record::Mark(StoredMark { kind: kind.into(), data });
    let plan = json!([{ "step": "shelf.drill", "start_s": 0.0, "end_s": 4.5 }]);
    let records = [
        (10, start(1)),
        (20, event("mistake", json!({ "text": "Oh" }))),
        (30, event("drilled", json!({ "hole": 1 }))),
        (30, mark("label", json!({ "lane": "step", "text": "Drilled" }))),
        (40, event("dropped", json!({}))),
        (40, mark("timeline", json!({ "lane": "cue", "text": "Pick it up" }))),
        (40, say(&["Pick it up."])),
        (50, mark("plan", json!({ "step": "shelf.drill", "text": "Drill.", "reason": "why", "plan": plan }))),
        (60, mark("caption", json!({ "question": "Where?" }))),
        (70, mark("caption", json!({ "answer": { "text": "Here.", "delays_s": [["model", 0.5]] } }))),
        (80, mark("caption", json!("clear"))),
        (90, mark("of_a_later_sightline", json!({}))),
        (200, end(1)),
    ];
    let replay = Tape::new(|recorder| records.into_iter().for_each(|(tick, it)| recorder.record(tick, it))).open();
    let story = replay.story();
    let marks = story.marks().iter().filter(|it| it.kind != MarkKind::Trial);
    assert_eq!(
        Vec::from_iter(marks.map(|it| format!("{} {}", it.kind.name(), it.text))),
        ["event mistake: text Oh", "step Drilled", "event dropped", "cue Pick it up"]
    );
    assert_eq!(story.plan_at(50).unwrap().tasks, ["shelf".into()]);
    let caption = |tick| story.query_at(tick).map(|it| format!("{}{}", it.question, it.answer));
    assert_eq!(
        [59, 60, 70, 80].map(caption),
        [None, Some("Where?".into()), Some("Where?Here.".into()), Some("".into())]
    );
}

#[test]
fn sound_is_where_it_was_in_time_and_a_pause_holds_speech() {
    let tape = Tape::new(|recorder| {
        (0..1800).for_each(|tick| recorder.input(tick, frame([])));
        // Each sample tells its own time in milliseconds.
        recorder.voice(90, "One.".into(), Clip { rate_hz: 1000, samples: (0..2000).collect() });
        recorder.voice(90, "Two.".into(), Clip { rate_hz: 1000, samples: (10_000..13_000).collect() });
        let chop = Record::of(&Signal::Play(Sound::Chop, Vec3::ZERO)).unwrap();
        let records =
            [(90, say(&["One.", "Two."])), (180, pause(true)), (450, pause(false)), (720, say(&[])), (900, chop)];
        records.into_iter().for_each(|(tick, record)| recorder.record(tick, record));
    });
    let mut replay = tape.open();
    let track = replay.soundtrack();
    let heard = |time_s| (track.caption(time_s), track.speech_from(time_s).map(|clip| clip.samples[0]));
    assert_eq!([0.9, 3.0, 8.0].map(heard), [(None, None); 3]);
    assert_eq!([1.5, 5.25].map(heard), [(Some("One."), Some(500)), (Some("One."), Some(1250))]);
    assert_eq!(heard(7.125), (Some("Two."), Some(11_000)));
    assert_eq!(track.speech_from(1.5).unwrap().samples.len(), 1500 + 125 + 3000 + 125);

    let (mixer, second) = (Mixer::default(), u64::from(Mixer::RATE_HZ));
    let twice_as_fast = mixer.mix(&mut replay, (5.0, 2.0), second / 4..second / 2).unwrap();
    assert_eq!((twice_as_fast[0] * 32768.0).round(), 1500.0);
    let later = mixer.mix(&mut replay, (9.0, 1.0), 0..2 * second).unwrap();
    let onset = later.iter().position(|&sample| sample != 0.0).unwrap() as u64;
    assert!((second..second + 44).contains(&onset), "{onset}");
}

#[test]
fn annotations_are_kept_beside_the_recording_and_a_file_that_is_not_understood_is_left_alone() {
    let tape = Tape::new(|_| {});
    let (before, file) = (fs::read(tape.path()).unwrap(), tape.0.path().join("001.annotations.json"));
    let [mine, theirs] = [(); 2].map(|()| Annotations::beside(&tape.path()));
    let texts = || Vec::from_iter(mine.read().unwrap().into_iter().map(|it| it.text));
    assert!(texts().is_empty() && !file.exists());
    mine.add(9.0, "late \"é\"").unwrap();
    theirs.add(2.0, "early").unwrap();
    assert_eq!(texts(), ["early", "late \"é\""]);

    let coded = fs::read_to_string(&file).unwrap().replace("\"text\": \"late", "\"code\": 7, \"text\": \"late");
    fs::write(&file, format!("\u{feff}{}", coded.replace('\n', "\r\n"))).unwrap();
    mine.remove("early", |time_s| time_s == 2.0).unwrap();
    assert!(texts().len() == 1 && fs::read_to_string(&file).unwrap().contains("\"code\": 7"));

    fs::write(&file, include_str!("annotations-1.json")).unwrap();
    assert_eq!(
        Vec::from_iter(mine.read().unwrap().into_iter().map(|it| (it.time_s, it.text))),
        [(1.5, "Burnt".into())]
    );
    for (text, cause) in [("{\n\"format\": oops", "line 2"), (r#"{"format": "annotations/2"}"#, "`annotations/2`")] {
        fs::write(&file, text).unwrap();
        assert!(mine.add(1.0, "more").unwrap_err().to_string().contains(cause));
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
    assert_eq!((fs::read(tape.path()).unwrap(), fs::read_dir(&tape.0).unwrap().count()), (before, 2));
}
