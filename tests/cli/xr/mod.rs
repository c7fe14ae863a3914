//! The real binary against a real OpenXR runtime. `scripts/monado setup` provides it.

mod asking;
mod check;
mod launcher;
mod monado;
mod notes;
mod selection;

use std::{
    fs::{self, File},
    process::{Command, Stdio},
};

use bevy::math::{Quat, Vec2, Vec3};
use sightline_recording::{Record, Status};
use sightline_tick::{GazeSource, Pose, Ray, WidgetKind};

use self::monado::Monado;
use crate::{
    Lab,
    recorded::Recorded,
    window::{Process, until},
};

const RECORDING: &str = "data/cook/play-001/001.mcap";

const STUDY: &str = "format = 'study/1'
    title = 'Eyes'
    task = 'cooking'
    scene = 'kitchen'
    requires = ['eye-tracker']
    [[blocks]]
    name = 'cook'
    title = 'Cook'
    instructions = 'Cook.'
    settings = { menu = 'fish-fillet', guidance = 'static' }";

fn spawn(lab: &Lab, command: &mut Command) -> Process {
    let log = File::create(lab.path("log")).unwrap();
    Process(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
}

fn log(lab: &Lab) -> String {
    String::from_utf8(lab.read("log")).unwrap()
}

/// Sends the poses, and waits until the recording shows what they should lead to.
fn expect(lab: &Lab, monado: &mut Monado, what: &str, done: impl Fn(&Recorded) -> bool) -> Recorded {
    monado.send();
    let nudge = || {
        assert!(!log(lab).contains("\nerror: "), "{}", log(lab));
        monado.shrink();
    };
    until(lab, what, nudge, || done(&Recorded::read(lab)));
    Recorded::read(lab)
}

/// Takes a pose in the world to Monado's space, by way of the head, which is known in both.
fn from_world(monado: &Monado, seen: &Recorded, pose: Pose) -> Pose {
    monado.head * seen.body.head.unwrap().inverse() * pose
}

fn ended(lab: &Lab, app: &mut Process) -> Option<i32> {
    until(lab, "the program end", || {}, || app.0.try_wait().unwrap().is_some());
    app.0.wait().unwrap().code()
}

#[test]
fn a_participant_chooses_grabs_and_turns_and_killing_the_runtime_loses_nothing() {
    let lab = Lab::new();
    let mut monado = Monado::start(&lab);
    let mut app = spawn(&lab, &mut monado.sightline(&lab, "cook --no-speech"));
    // Only a session that is FOCUSED counts as worn.
    let seen = expect(&lab, &mut monado, "the first panel", |seen| {
        seen.has_device("worn", "true") && seen.has_device("right_hand", "Index") && !seen.stage.panels.is_empty()
    });
    assert!(log(&lab).contains("Head gaze stands in") && log(&lab).contains("advertises eye gaze, but sends none"));
    assert_eq!(seen.body.gaze.unwrap().source, GazeSource::Head);

    let panel = &seen.stage.panels[0];
    let start = panel.widgets.iter().rfind(|widget| matches!(widget.kind, WidgetKind::Button { .. })).unwrap();
    let ray = Ray::through(seen.body.pointer.unwrap().origin, panel.point(start.rect.center()));
    let aim = Pose::new(ray.origin, Quat::from_rotation_arc(Vec3::NEG_Z, ray.direction));
    monado.hands[1].pose = from_world(&monado, &seen, aim);
    expect(&lab, &mut monado, "the ray on Start", Recorded::hovered);
    monado.hands[1].trigger = 1.0;
    let seen = expect(&lab, &mut monado, "the trial start", |seen| {
        seen.records.iter().any(|record| matches!(record, Record::TrialStart(_)))
            && seen.stage.panels.iter().all(|panel| panel.id != "session")
    });

    let salt = seen.place_of("salt") + Vec3::Y * 0.05;
    monado.hands[1].trigger = 0.0;
    monado.hands[1].pose = from_world(&monado, &seen, Pose::upright(salt, 0.0));
    expect(&lab, &mut monado, "the hand at the salt", |seen| {
        seen.body.hands[1].is_some_and(|hand| !hand.grip && hand.pose.position.distance(salt) < 0.005)
    });
    monado.hands[1].squeeze = 1.0;
    expect(&lab, &mut monado, "a haptic tick", |seen| seen.records.iter().any(|it| matches!(it, Record::Haptic(_))));
    monado.hands[1].pose.position.y += 0.3;
    monado.hands[0].on = false;
    monado.head = Pose::new(monado.head.position + Vec3::X * 0.1, Quat::from_rotation_x(-0.4));
    let moved = seen.body.head.unwrap().position + Vec3::X * 0.1;
    expect(&lab, &mut monado, "the salt lifted, the head moved and a hand lost", |seen| {
        let head = seen.body.head.unwrap();
        let has_moved = head.position.distance(moved) < 0.005 && (head.forward().y + 0.389).abs() < 0.01;
        seen.place_of("salt").y > salt.y + 0.15 && has_moved && seen.body.hands[0].is_none()
    });

    let picture = monado.capture();
    let eye = |left: usize| Vec::from_iter(picture.chunks(64 * 3).flat_map(|row| &row[left * 3..(left + 32) * 3]));
    for eye in [eye(0), eye(32)] {
        let levels = std::collections::BTreeSet::from_iter(eye);
        assert!(levels.len() > 100, "an eye shows only {} levels, and so no kitchen", levels.len());
    }
    assert_ne!(eye(0), eye(32), "the eyes must see from different places");

    // Another program takes the focus, as the runtime's menu would.
    let pauses = |seen: &Recorded| seen.records.iter().filter(|record| matches!(record, Record::Pause(_))).count();
    let mut other = monado.sightline(&lab, "cook --no-speech --data other");
    let other = Process(other.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    expect(&lab, &mut monado, "a pause", |seen| seen.has_device("worn", "false") && pauses(seen) == 1);
    drop(other);
    monado.hands[1].squeeze = 0.0;
    let seen = expect(&lab, &mut monado, "the focus return", |seen| seen.count_device("worn", "true") == 2);
    assert_eq!(pauses(&seen), 1, "it waits for the participant");
    monado.hands[1].trigger = 1.0;
    expect(&lab, &mut monado, "the trial go on", |seen| pauses(seen) == 2);

    monado.hands[1].stick = Vec2::X;
    let before = expect(&lab, &mut monado, "a snap turn", |seen| {
        seen.has_device("moved", "turned") && (seen.body.head.unwrap().yaw_rad().to_degrees() + 30.0).abs() < 0.5
    });
    assert!(before.place_of("salt").y > salt.y + 0.15, "the salt was held all through the pause and the turn");

    monado.service.0.kill().unwrap();
    assert_eq!(ended(&lab, &mut app), Some(1), "{}", log(&lab));
    assert!(log(&lab).contains("error: the headset was lost") && !log(&lab).contains("unwrap"), "{}", log(&lab));
    let after = Recorded::read(&lab);
    assert_eq!(after.bodies[..before.bodies.len()], before.bodies);
    assert_eq!(lab.inspect(RECORDING)["complete"], true);
    let end = after.records.iter().find_map(|record| if let Record::TrialEnd(end) = record { Some(end) } else { None });
    let end = end.unwrap();
    assert!(end.status == Status::Aborted && end.gaze_source == "head" && end.dropped_frames.unwrap() > 0, "{end:?}");
    assert!(end.paused_ticks > 0);
    lab.run(&format!("replay {RECORDING} --verify"), 0);
    lab.run("export data --out tables", 0);
    assert_eq!(lab.table("tables/trials.csv")[0]["device"], "headset");
}

#[test]
fn the_gaze_action_and_tracked_hands_reach_the_recording_and_lost_gaze_stays_lost() {
    let lab = Lab::new();
    let mut monado = Monado::start(&lab);
    monado.hands[0].pose = Pose::upright(monado.head.position, 0.3);
    monado.hands[1].curl = Some(0.0);
    monado.send();
    let mut command = monado.sightline(&lab, "cook --xr --no-speech --tracked-hands --seated");
    let _app = spawn(&lab, command.env("SIGHTLINE_GAZE_STAND_IN", "/user/hand/left/input/aim/pose"));
    let seen = expect(&lab, &mut monado, "gaze and fingers", |seen| seen.body.fingers[1].is_some());
    let gaze = seen.body.gaze.unwrap();
    assert!(gaze.source == GazeSource::Eye && !log(&lab).contains("Head gaze"));
    assert!((gaze.ray.direction.angle_between(seen.body.head.unwrap().forward()) - 0.3).abs() < 0.01);
    assert!(seen.has_device("right_hand", "tracked") && seen.has_device("posture", "seated"));
    assert!(!seen.body.hands[1].unwrap().grip);
    // Monado tells its time, and gives none for a gaze.
    let devices = sightline_recording::Reader::open(&lab.path(RECORDING)).unwrap().header().devices.clone();
    assert_eq!([&devices["gaze_times"], &devices["onset_times"]], ["on arrival", "predicted by the runtime"]);
    assert_eq!(devices["quality"], "plain");
    assert!(
        devices["refresh_hz"].parse::<u32>().unwrap() >= 59 && !devices["eye_pixels"].starts_with('0'),
        "{devices:?}"
    );
    assert!(seen.body.head_at_gaze.is_some() && seen.bodies.iter().any(|body| body.lead_us > 0));

    (monado.hands[0].on, monado.hands[1].curl) = (false, Some(1.0));
    let seen = expect(&lab, &mut monado, "a fist, and no gaze", |seen| {
        seen.body.gaze.is_none() && seen.body.hands[1].is_some_and(|hand| hand.grip)
    });
    assert!(seen.bodies.iter().filter_map(|body| body.gaze).all(|gaze| gaze.source == GazeSource::Eye));
}

#[test]
fn the_doctor_and_a_study_that_needs_eyes_say_what_this_runtime_lacks() {
    let lab = Lab::new();
    let monado = Monado::start(&lab);
    let told = |command: &mut Command, status| {
        let code = ended(&lab, &mut spawn(&lab, command));
        assert_eq!(code, Some(status), "{}", log(&lab));
        log(&lab)
    };
    let doctor = told(&mut monado.sightline(&lab, "doctor"), 0);
    for line in ["ok  openxr-runtime Monado", "NO  eye-gaze", "ok  hand-tracking", "NO  sound", "ok  disk"] {
        assert!(doctor.contains(line), "{doctor}");
    }

    fs::write(lab.path("eyes.toml"), STUDY).unwrap();
    let refusal = told(&mut monado.sightline(&lab, "run eyes.toml --participant P1"), 1);
    assert!(refusal.contains("requires an eye tracker") && refusal.contains("Switch eye tracking on"), "{refusal}");
    assert!(!lab.path("data").exists(), "nobody is enrolled");
}

#[test]
fn without_a_runtime_a_headset_is_refused_with_cause_and_remedy_and_a_fallback_is_announced() {
    let lab = Lab::new();
    fs::write(lab.path("eyes.toml"), STUDY).unwrap();
    let told = |arguments| {
        let output = lab.command(arguments).env("XR_RUNTIME_JSON", lab.path("none.json")).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    for arguments in
        ["cook --xr", "doctor --headset", "run cooking --participant P1 --xr", "run eyes.toml --participant P1"]
    {
        let told = told(arguments);
        assert!(told.contains("no OpenXR runtime is active") && told.contains("XR_RUNTIME_JSON"), "{told}");
    }
    assert!(told("run eyes.toml --participant P1 --desktop").contains("the study requires a headset"));
    assert!(!lab.path("data").exists(), "nobody is enrolled");
    assert!(told("cook").starts_with("No headset, so this runs on the desktop: no OpenXR runtime"));
}

#[test]
fn a_machine_with_only_the_versioned_loader_is_told_so() {
    let lab = Lab::new();
    // It hides the one that this machine has installed.
    fs::write(lab.path("libopenxr_loader.so"), "").unwrap();
    let monado = Monado::start(&lab);
    let mut app = spawn(&lab, monado.sightline(&lab, "cook --xr").env("SIGHTLINE_MONADO_UNVERSIONED", lab.path("")));
    assert_eq!(ended(&lab, &mut app), Some(1));
    assert!(log(&lab).contains("only the versioned OpenXR loader") && log(&lab).contains("libopenxr-dev"));
}
