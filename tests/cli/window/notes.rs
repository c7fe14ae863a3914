//! Taking notes with mouse and keys.

use std::{fs, path::Path, process::Command};

use super::{display, open, point_at, until, xdotool};
use crate::{Lab, recorded::Recorded};

pub const TALK: &str = "format = 'talk/1'\ntitle = 'Printing'\ntext = 'Printing differs from crafts.'";

#[test]
fn the_mouse_keeps_a_sentence_and_a_derived_keyword_and_they_survive_a_kill() {
    let (lab, (_server, display)) = (Lab::new(), display());
    let lecture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/speech/talk_ljspeech_printing.flac");
    let talk = if lecture.exists() {
        let mut ffmpeg = Command::new("ffmpeg");
        assert!(
            ffmpeg
                .args(["-v", "error", "-ss", "101.2", "-t", "3.0", "-i"])
                .arg(lecture)
                .arg(lab.path("talk.flac"))
                .status()
                .unwrap()
                .success()
        );
        "--audio talk.flac"
    } else {
        fs::write(lab.path("talk.toml"), TALK.replace("crafts", "crafts of the exhibition in London")).unwrap();
        "--talk talk.toml"
    };
    let window = open(&lab, &display, &format!("notes {talk}"));
    let expect = |what: &str, done: &dyn Fn(&Recorded) -> bool| {
        until(&lab, what, || {}, || done(&Recorded::read(&lab)));
        Recorded::read(&lab)
    };
    // A new screen takes no click in its first half second.
    let click = |is_wanted: &dyn Fn(&str) -> bool, count: u8| {
        let seen = expect("the button", &|seen| seen.button(is_wanted).is_some());
        point_at(&display, seen.body.head.unwrap().inverse().point(seen.button(is_wanted).unwrap()));
        expect("it pointed at", &|now| now.hovered() && now.bodies.len() > seen.bodies.len() + 90);
        xdotool(&display, &format!("click --repeat {count} --delay 1 1"));
    };
    let has = |seen: &Recorded, kind: &str, count| seen.events(kind).len() == count;

    click(&|label| label == "Start", 1);
    expect("the talk end", &|seen| has(seen, "talk_ended", 1));
    click(&|label| label == "Close", 1);
    expect("the list shut", &|seen| seen.button(&|label| label == "Close").is_none());
    xdotool(&display, "keydown Shift_L");
    let is_word = |label: &str| label.len() > 4 && label.chars().all(char::is_alphabetic) && label != "Notes";
    click(&is_word, 1);
    click(&|label| label.starts_with('“'), 1);
    expect("a note", &|seen| has(seen, "noted", 1) && seen.button(&|label| label == "Notes 1").is_some());
    click(&is_word, 2);
    click(&|label| label.starts_with('“'), 1);
    click(&|label| label.starts_with('“') && label.contains(' '), 2);
    expect("another", &|seen| has(seen, "noted", 2));
    xdotool(&display, "keyup Shift_L");
    expect("the layout hidden", &|seen| seen.button(&is_word).is_none());

    drop(window);
    let (page, _) = lab.run("notes --export data/notes/play-001/001.mcap", 0);
    assert!(page.contains("(sentence, at") && page.contains("(keywords, at") && page.contains("Said: "), "{page}");
    lab.run("replay data/notes/play-001/001.mcap --verify", 0);
}
