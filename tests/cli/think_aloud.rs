//! The participant's voice, from the consent form to the transcript and its erasure.

use std::fs;

use sightline_recording::{Reader, Transcript};
use sightline_replay::{MarkKind, Mixer, Replay};
use sightline_tick::seconds;

use crate::{Lab, columns};

const RECORDING: &str = "data/aloud/sim-001/001.mcap";
const CONSENT: &str = "consent = 'Your voice is recorded.'";

fn lab(consent: &str) -> Lab {
    let (lab, blocks) = (Lab::new(), "blocks = [{ name = 'a', repeats = 2, settings = { duration_s = 9 } }]");
    let study = format!(
        "format = 'study/1'\ntitle = 'Aloud'\ntask = 'viewing'\nscene = 'empty-room'\nthink_aloud = true\n{consent}\n{blocks}"
    );
    fs::write(lab.path("aloud.toml"), study).unwrap();
    lab
}

#[test]
fn it_needs_a_consent_form_that_says_so() {
    for (consent, fault) in [
        ("", "does not say so"),
        ("consent = 'Your gaze is recorded.'", "does not say so"),
        ("consent = 'No sound or camera picture of you is recorded. Speak in a low voice.'", "says that no sound"),
    ] {
        let (told, _) = lab(consent).run("check aloud.toml", 1);
        assert!(told.contains("aloud.toml:5") && told.contains(fault), "{told}");
    }
}

#[test]
fn it_is_kept_only_under_the_sign_and_is_heard_in_the_replay() {
    let lab = lab(CONSENT);
    lab.run("pilot aloud.toml --participants 1", 0);
    lab.run(&format!("replay {RECORDING} --verify"), 0);
    let mut replay = Replay::open(&lab.path(RECORDING)).unwrap();
    let trials = Vec::from_iter(replay.story().trials().iter().map(|trial| trial.ticks.clone()));
    let packets = Vec::from_iter(Reader::open(&lab.path(RECORDING)).unwrap().voice());
    for (time_us, _) in &packets {
        assert!(trials.iter().any(|ticks| ticks.contains(&(time_us * 90 / 1_000_000))), "{time_us}");
    }
    let bytes: usize = packets.iter().map(|(_, packet)| packet.len()).sum();
    assert!((850..=920).contains(&packets.len()) && bytes < 18 * 3200, "{} packets of {bytes} bytes", packets.len());
    let mut has_sign = |tick| replay.stage(tick).unwrap().panels.iter().any(|panel| panel.id == "recording-voice");
    assert_eq!([trials[0].start - 6, trials[0].start + 6, trials[1].end + 6].map(&mut has_sign), [false, true, false]);

    let mut loudest = |from_s: f64| {
        let sound = Mixer::default().mix(&mut replay, (from_s, 1.0), 0..u64::from(Mixer::RATE_HZ) / 2).unwrap();
        sound.into_iter().fold(0.0, f32::max)
    };
    let [speaking, silent] = [1.0, 8.0].map(|after_s| loudest(seconds(trials[1].start) + after_s));
    assert!(speaking > 0.05 && silent < 0.005, "{speaking} {silent}");
}

#[test]
fn whisper_makes_a_table_and_marks_which_anonymising_and_erasing_remove() {
    let lab = lab(CONSENT);
    assert!(lab.run("pilot aloud.toml --participants 1", 0).1.contains("no transcript yet"));
    lab.run("transcribe data --whisper-model whisper-tiny", 0);
    lab.run("export data --out out", 0);
    let rows = lab.table("out/transcript.csv");
    for trial in ["1", "2"] {
        let is_it = |row: &&crate::Row| row["trial"] == trial && row["text"].to_lowercase().contains("voice");
        let row = rows.iter().find(is_it).unwrap_or_else(|| panic!("{rows:?}"));
        assert!(row["trial_time_s"].parse::<f64>().unwrap() < 1.5, "{row:?}");
    }
    let replay = Replay::open(&lab.path(RECORDING)).unwrap();
    let found = replay.story().marks().iter().filter(|mark| mark.kind == MarkKind::Speech && mark.matches("VOICE"));
    assert_eq!(found.count(), 2);

    // One of the first release, corrected by hand, is kept.
    let file = Transcript::path(&lab.path(RECORDING));
    fs::write(&file, include_str!("fixtures/think-aloud-1.json")).unwrap();
    lab.run("transcribe data", 0);
    lab.run("export data --out out", 0);
    assert_eq!(columns(&lab.table("out/transcript.csv"), "time_s end_s text"), ["12.5 14 '=Ich heiße Müller."]);
    assert!(lab.run("export data --out out --anonymise", 1).1.contains("transcript.csv: is from an earlier export"));
    for (folder, options) in [("shared", "--anonymise"), ("bids", "--format bids")] {
        lab.run(&format!("export data --out {folder} {options}"), 0);
        let files =
            ["events.csv", "transcript.csv", "sub-sim001/beh/sub-sim001_task-aloud_acq-simulated_run-1_events.tsv"];
        let text =
            String::from_iter(files.iter().filter_map(|file| fs::read_to_string(lab.path(folder).join(file)).ok()));
        assert!(text.contains("trial_ended") && !text.contains("Müller") && !text.contains("thought_aloud"));
    }
    fs::write(&file, "{").unwrap();
    assert!(lab.run("export data --out other", 1).1.contains("001.transcript.json: EOF"));

    lab.run("participants aloud.toml --erase sim-001 --yes", 0);
    assert!(!file.exists() && !lab.path(RECORDING).exists() && !lab.path("out/transcript.csv").exists());
}
