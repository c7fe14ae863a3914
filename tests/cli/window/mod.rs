//! The real window on a display of its own, driven by mouse and keys.

use std::{
    cell::OnceCell,
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use bevy::math::{Vec3, ops};
use sightline_recording::{Reader, Record};
use sightline_tick::Button;

use crate::{Lab, recorded::Recorded};

mod asking;
mod launcher;
pub mod notes;
mod own;
mod plugin;
pub mod selection;

const RECORDING: &str = "data/cook/play-001/001.mcap";

/// Ends with the test, however that ends.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

/// Waits until no other test has one: two software renderers would stall each other, and a stall pauses a trial.
pub fn display() -> (Process, String) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    thread_local!(static TURN: OnceCell<MutexGuard<'static, ()>> = const { OnceCell::new() });
    TURN.with(|turn| _ = turn.get_or_init(|| ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner)));
    let arguments = "-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset".split(' ');
    let mut server = Process(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().unwrap());
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

/// Does `nudge` until `done`. Software rendering on a busy machine takes seconds over a frame.
pub fn until(lab: &Lab, what: &str, nudge: impl Fn(), mut done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !done() {
        let log = String::from_utf8(lab.read("log")).unwrap();
        assert!(began.elapsed().as_secs() < 400 && !log.contains("panicked"), "never saw {what}\n{log}");
        nudge();
        thread::sleep(Duration::from_millis(500));
    }
}

fn xdotool(display: &str, arguments: &str) {
    assert!(Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", display).status().unwrap().success());
}

/// Moves the mouse to a point in the head's space.
fn point_at(display: &str, way: Vec3) {
    let pixels = way / -way.z / ops::tan(30_f32.to_radians()) * 180.0;
    xdotool(display, &format!("mousemove {:.0} {:.0}", 320.0 + pixels.x, 180.0 - pixels.y));
}

fn in_window(lab: &Lab, display: &str) -> Command {
    program_in_window(Path::new(env!("CARGO_BIN_EXE_sightline")), lab, display)
}

/// A program with a window of 640 by 360 pixels, which writes to the lab's `log`.
fn program_in_window(program: &Path, lab: &Lab, display: &str) -> Command {
    let log = File::create(lab.path("log")).unwrap();
    // A test run in a shell's background would hand on that it ignores Ctrl+C.
    let mut command = Command::new("/usr/bin/env");
    command.arg("--default-signal=INT").arg(program);
    command.current_dir(lab.path("")).env("DISPLAY", display).env("WINIT_X11_SCALE_FACTOR", "0.5");
    // No sound card or headset, and a renderer that can draw to this display.
    command.env("ALSA_CONFIG_PATH", "/dev/null").env("XR_RUNTIME_JSON", "/dev/null");
    command.env("WGPU_FORCE_FALLBACK_ADAPTER", "1");
    // Two would spin against each other beside the other tests.
    command.env("SIGHTLINE_WHISPER_THREADS", "1").env("SIGHTLINE_WHISPER_MODEL", "whisper-base");
    // Neither the user's recent studies and keys, nor their desktop's keyring.
    command.env("XDG_CONFIG_HOME", lab.path("config")).env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    command.stdout(log.try_clone().unwrap()).stderr(log);
    command
}

/// A window that has begun to record, and has the keys.
fn open(lab: &Lab, display: &str, arguments: &str) -> Process {
    let mut command = in_window(lab, display);
    let mut window = Process(command.args(arguments.split(' ')).args(["--desktop", "--no-speech"]).spawn().unwrap());

    let mut is_running = || window.0.try_wait().unwrap().is_none();
    until(lab, "a recording", || {}, || Recorded::read(lab).body.head.is_some() || !is_running());
    assert!(is_running(), "{}", String::from_utf8(lab.read("log")).unwrap());
    xdotool(display, "search --sync --name ^Sightline$ windowfocus");
    window
}

#[test]
fn mouse_and_keys_start_annotate_and_pause_a_trial_and_ctrl_c_keeps_it() {
    let (lab, (_server, display)) = (Lab::new(), display());
    let xdotool = |arguments: &str| xdotool(&display, arguments);
    let records = || Reader::open(&lab.path(RECORDING)).into_iter().flatten().map(|(_, record)| record);
    let mut window = open(&lab, &display, "cook");

    let click_start = || xdotool("mousemove 468 275 mousemove 470 277 click 1");
    let is_start =
        |record| matches!(record, Record::TrialStart(start) if start.gaze_source == "mouse" && !start.speech);
    until(&lab, "the trial's start", click_start, || records().any(is_start));
    // A shader that branches on a uniform makes Mesa 22 leak tens of megabytes a frame.
    let memory_at = |seconds: u64| {
        let start = records().position(is_start).unwrap();
        let hashes = || records().skip(start).filter(|record| matches!(record, Record::Hashes(_))).count() as u64;
        until(&lab, "the trial go on", || {}, || hashes() >= seconds);
        let pages = std::fs::read_to_string(format!("/proc/{}/statm", window.0.id())).unwrap();
        pages.split(' ').nth(1).unwrap().parse::<i64>().unwrap() / 256
    };
    let (before_mb, after_mb) = (memory_at(6), memory_at(16));
    assert!(after_mb - before_mb < 200, "memory grew from {before_mb} to {after_mb} MB");

    // Three seconds of the trial are some frames, however slow they are.
    let mut seconds = 16;
    for step in ["key F1", "mousemove 550 74", "click 1", "type was-123", "key Return"] {
        xdotool(step);
        seconds += 3;
        memory_at(seconds);
    }
    let is_note = |record| matches!(record, Record::Event(event) if event.data["text"] == "was-123");
    until(&lab, "the operator's note", || {}, || records().any(is_note));
    let frames =
        records().flat_map(|record| if let Record::Inputs(inputs) = record { inputs.frames() } else { vec![] });
    assert!(frames.flat_map(|(_, frame)| frame.edges).all(|edge| edge.button == Button::Select), "a note is no switch");
    xdotool("key Escape");
    until(&lab, "a pause", || {}, || records().any(|record| matches!(record, Record::Pause(_))));

    let interrupt = Command::new("sh").args(["-c", &format!("kill -INT {}", window.0.id())]).status();
    assert!(interrupt.unwrap().success());
    until(&lab, "the window close", || {}, || window.0.try_wait().unwrap().is_some());
    let log = String::from_utf8(lab.read("log")).unwrap();
    assert!(log.contains("was stopped at trial 1 of 1. Recorded to") && !log.contains("ERROR"), "{log}");
    assert!(records().any(|record| matches!(record, Record::TrialEnd(end) if end.interrupted)));
    assert_eq!(lab.inspect(RECORDING)["complete"], true);
}

#[test]
fn without_a_display_the_cause_is_named() {
    let (_, told) = Lab::new().run("cook --desktop", 1);
    assert!(told.contains("there is no display") && !told.contains("panicked"), "{told}");
}
