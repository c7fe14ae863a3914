//! What must not lose a trial: a kill, a full disk, a second operator, a clock that jumps, a broken file.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use sightline_recording::{Header, Reader, Recorder};
use sightline_replay::Replay;
use sightline_tick::seconds;

use crate::{Lab, columns};

pub const RUN: &str = "run short.toml --participant P1 --simulate --headless";
pub const FIRST: &str = "data/short/P1/001.mcap";

/// Two trials of at most so many seconds, in a lab of their own.
pub fn lab(limit_s: u32) -> Lab {
    let (lab, settings) =
        (Lab::new(), format!("menu = 'menu-training', guidance = 'adaptive', time_limit_s = {limit_s}"));
    let study = format!(
        "format = 'study/1'\ntitle = 'Short'\ntask = 'cooking'\nscene = 'kitchen'\nsettings = {{ {settings} }}\n\
         blocks = [{{ name = 'first', remember = true }}, {{ name = 'second' }}]\n"
    );
    fs::write(lab.path("short.toml"), study).unwrap();
    lab
}

pub fn run_quickly(lab: &Lab) -> (String, String) {
    lab.run(&format!("{RUN} --speed 100000"), 0)
}

/// Starts a run, and waits until it announces this trial.
fn start(mut command: Command, trial: u32) -> Child {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with(&format!("Trial {trial} of"))));
    child
}

fn trials(lab: &Lab, names: &str) -> Vec<String> {
    lab.run("export data --out tables", 0);
    columns(&lab.table("tables/trials.csv"), names)
}

#[test]
fn a_kill_at_any_moment_loses_less_than_a_second_and_the_trial_is_done_again() {
    let kill_after = |ms: u64| {
        let lab = lab(8);
        let (mut child, began) = (start(lab.command(RUN), 1), Instant::now());
        thread::sleep(Duration::from_millis(ms));
        let lived_s = began.elapsed().as_secs_f64();
        child.kill().unwrap();
        child.wait().unwrap();

        let mut replay = Replay::open(&lab.path(FIRST)).unwrap();
        let trial = replay.story().trials()[0].ticks.clone();
        let lost_s = lived_s - seconds(trial.end - trial.start);
        assert!(lost_s < 1.0, "{lost_s} s were lost of {lived_s}");
        assert!(replay.moment(trial.end).unwrap().stage.things.len() > 10);
        assert_eq!(lab.inspect(FIRST)["complete"], false);
        assert!(lab.run(&format!("replay {FIRST} --verify"), 0).0.contains("incomplete"));

        let cut = lab.read(FIRST);
        run_quickly(&lab);
        assert_eq!(trials(&lab, "trial attempt interrupted"), ["1 1 true", "1 2 false", "2 1 false"]);
        assert!(lab.read(FIRST) == cut);
    };
    // Spread over the time between two writes.
    thread::scope(|scope| [1510, 1680, 1850, 1990].map(|ms| drop(scope.spawn(move || kill_after(ms)))));
}

#[test]
fn an_id_is_never_written_twice_or_over() {
    let lab = lab(600);
    let mut first = start(lab.command(RUN), 1);
    let second = lab.command(RUN).output().unwrap();
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(second.status.code() == Some(1) && String::from_utf8_lossy(&second.stderr).contains("another Sightline"));

    run_quickly(&lab);
    let files = || {
        let paths = sightline_recording::recordings_in(&lab.path("data/short/P1")).unwrap();
        Vec::from_iter(paths.iter().map(|path| fs::read(path).unwrap()))
    };
    let before = files();
    assert!(lab.run(&format!("{RUN} --seed 9"), 0).0.contains("already finished"));
    lab.run(&RUN.replace("P1", "p1"), 1);
    assert!(before.len() == 2 && files() == before);
}

#[test]
fn low_disk_space_is_announced_before_the_first_trial() {
    let told = |enough_mb: &str| {
        let lab = lab(1);
        let output = lab.command(&format!("{RUN} --speed 1000")).env("SIGHTLINE_LOW_DISK_MB", enough_mb).output();
        let told = String::from_utf8(output.unwrap().stderr).unwrap();
        told.split_once("Trial 1 of").unwrap().0.contains("Disk space is low")
    };
    assert_eq!((told("999999999999"), told("1")), (true, false));
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_stops_the_trial_and_what_came_before_is_continued_from() {
    let (whole, lab) = (lab(40), lab(40));
    run_quickly(&whole);
    // The limit is in blocks of 512 bytes, and falls in the second trial.
    let blocks = whole.read(FIRST).len() * 7 / 10 / 512;
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {RUN} --speed 100000");
    let mut limited = Command::new("sh");
    let output = limited.args(["-c", &script, env!("CARGO_BIN_EXE_sightline")]).current_dir(&lab.0).output().unwrap();
    let told = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && told.contains("File too large") && told.contains("Make room"), "{told}");
    assert_eq!(trials(&lab, "trial interrupted"), ["1 false", "2 true"]);

    assert!(run_quickly(&lab).1.contains("at trial 2"));
    assert_eq!(trials(&lab, "trial attempt duration_s")[2], trials(&whole, "trial duration_s")[1].replace(' ', " 2 "));
    // It starts from the user model of the first sitting, and must not need that sitting to say so.
    fs::remove_file(lab.path(FIRST)).unwrap();
    lab.run("replay data/short/P1/002.mcap --verify", 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_wall_clock_that_jumps_changes_no_duration() {
    let (steady, lab) = (lab(4), lab(4));
    run_quickly(&steady);
    let set_clock = |offset: &str| {
        fs::write(lab.path("draft"), offset).unwrap();
        fs::rename(lab.path("draft"), lab.path("clock")).unwrap();
    };
    set_clock("+3650d");
    // faketime's own setting would hide the file that it is to read the time from.
    let mut command = Command::new("faketime");
    command.args("-m --exclude-monotonic -f +0 env -u FAKETIME FAKETIME_NO_CACHE=1".split(' '));
    command.env("FAKETIME_TIMESTAMP_FILE", lab.path("clock")).current_dir(&lab.0);
    command.arg(env!("CARGO_BIN_EXE_sightline")).args(format!("{RUN} --speed 4").split(' '));
    let (mut child, began) = (start(command, 1), Instant::now());
    for offset in ["-2d", "+5h"].into_iter().cycle() {
        set_clock(offset);
        thread::sleep(Duration::from_millis(300));
        if child.try_wait().unwrap().is_some() || began.elapsed().as_secs() > 120 {
            break;
        }
    }
    drop(child.kill());
    assert!(child.wait().unwrap().success(), "the run waited for the wall clock");
    assert!(began.elapsed().as_secs_f64() > 1.0, "the run hurried after the wall clock");

    let (jumped, plain) = (lab.inspect(FIRST), steady.inspect(FIRST));
    let started_days = |facts: &serde_json::Value| facts["started_unix_ms"].as_f64().unwrap() / 86_400_000.0;
    assert_eq!((started_days(&jumped) - started_days(&plain)).round(), 3650.0, "the clock was not faked");
    assert_eq!(jumped["duration_s"], plain["duration_s"]);
    assert_eq!(trials(&lab, "trial duration_s"), trials(&steady, "trial duration_s"));
}

#[test]
fn a_cut_damage_and_a_newer_version_are_each_called_by_their_name() {
    let lab = lab(40);
    run_quickly(&lab);
    let (mut bytes, whole) = (lab.read(FIRST), lab.inspect(FIRST));
    assert_eq!((&whole["format_version"], &whole["complete"]), (&2.into(), &true.into()));
    let middle = bytes.len() * 6 / 10;
    fs::write(lab.path("cut.mcap"), &bytes[..middle]).unwrap();
    let cut = lab.inspect("cut.mcap");
    assert!(cut["complete"] == false && cut["damaged"] == false);
    assert!((10.0..whole["duration_s"].as_f64().unwrap()).contains(&cut["duration_s"].as_f64().unwrap()));

    bytes[middle] ^= 0x40;
    fs::write(lab.path("changed.mcap"), &bytes).unwrap();
    fs::write(lab.path("stub.mcap"), &bytes[..40]).unwrap();
    let header = Header { format_version: 9, ..Reader::open(&lab.path(FIRST)).unwrap().header().clone() };
    Recorder::create(&lab.path("newer.mcap"), header, Vec::new()).unwrap().finish().unwrap();
    for (file, words) in [("changed", "damaged"), ("newer", "format version 9"), ("stub", "ends before its header")] {
        for command in ["inspect FILE", "replay FILE --verify"] {
            let (_, told) = lab.run(&command.replace("FILE", &format!("{file}.mcap")), 1);
            assert!(told.contains(words), "{command}: {told}");
        }
    }
    assert!(lab.run("replay newer.mcap", 1).1.contains("format version 9"));
}
