//! What is written comes back.

use std::fs;

use bevy_math::{EulerRot, Quat, Rect, Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_recording::{Ending, Reader, Record, Recorder, Status, quantise};
use sightline_tick::{
    Body, Button, Command, Gaze, GazeSource, Hand, Hum, InputFrame, Panel, Pose, Ray, Sample, Sound, Stage, Thing,
    Tone, Widget, WidgetKind,
};

use crate::{VERSION_1, header, read};

fn vector(rng: &mut ChaCha8Rng, reach: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| rng.random_range(-reach..reach)))
}

fn pose(rng: &mut ChaCha8Rng, reach: f32, turn: f32) -> Pose {
    let angles = vector(rng, turn);
    Pose::new(vector(rng, reach), Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, angles.z))
}

fn body([head, eye, left, right]: [Pose; 4], grip: bool) -> Body {
    let gaze = Gaze { ray: Ray { origin: eye.position, direction: eye.forward() }, source: GazeSource::Eye };
    Body {
        head: Some(head),
        gaze: Some(gaze),
        hands: [left, right].map(|pose| Some(Hand { pose, grip })),
        ..Body::default()
    }
}

fn frames(records: &[(u64, Record)]) -> Vec<(u64, InputFrame)> {
    records.iter().flat_map(|(_, it)| if let Record::Inputs(inputs) = it { inputs.frames() } else { vec![] }).collect()
}

#[test]
fn any_quantised_frames_come_back_exactly() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), ChaCha8Rng::seed_from_u64(1));
    let path = folder.path().join("a.mcap");
    let recorder = Recorder::create(&path, header(), Vec::new()).unwrap();
    let mut sent = Vec::new();
    for tick in 0..3000 {
        let mut frame = InputFrame::default();
        for _ in 0..rng.random_range(0..4) {
            let mut poses = [1.0, 10.0, 100.0, 1e6].map(|reach| pose(&mut rng, reach, 3.2));
            // Around the edge of what counts as normalised.
            poses[0].rotation *= rng.random_range(0.9997..1.0003);
            poses[1].rotation *= rng.random_range(0.9998..1.0002);
            let mut body = body(poses, rng.random());
            body.hands[0].take_if(|_| rng.random());
            body.gaze.take_if(|_| rng.random_ratio(1, 9));
            frame.samples.push(Sample { time_us: rng.random(), body });
        }
        if tick % 17 == 0 {
            frame.click(tick, if rng.random() { Button::Select } else { Button::Switch(rng.random()) });
            frame.commands = vec![Command::Pause("\"why\"\n".into()), Command::Resume, Command::Abort];
        }
        frame.displayed_us = (tick % 7 == 0).then_some(tick * 11_111 + 30_000);
        frame.samples.iter_mut().for_each(|it| it.body.chest = it.body.head.filter(|_| tick % 200 < 50));
        let raw = frame.clone();
        quantise(&mut frame);
        for (raw, rounded) in raw.samples.iter().zip(&frame.samples) {
            let (raw, rounded) = (raw.body.head.unwrap(), rounded.body.head.unwrap());
            assert!(raw.position.distance(rounded.position) < 1e-4 && rounded.rotation.is_normalized());
            assert!(raw.forward().normalize().distance(rounded.forward().normalize()) < 2e-4);
        }
        recorder.input(tick, frame.clone());
        sent.push((tick, frame));
    }
    recorder.finish().unwrap();
    let (records, ending) = read(&path);
    assert_eq!(ending, Ending::Complete);
    assert!(frames(&records) == sent);
}

#[test]
fn a_pose_that_is_no_number_is_lost_tracking() {
    let broken = [Pose::new(Vec3::NAN, Quat::IDENTITY), Pose::new(Vec3::ZERO, Quat::NAN)];
    let zero = Pose::new(Vec3::ZERO, Quat::from_array([0.0; 4]));
    let sample = Sample { time_us: 5, body: body([broken[0], broken[1], broken[1], zero], true) };
    let mut frame = InputFrame { samples: vec![sample], ..InputFrame::default() };
    quantise(&mut frame);
    assert_eq!(frame.samples, [Sample { time_us: 5, body: Body::default() }]);
}

#[test]
fn a_minute_of_trembling_head_eyes_and_hands_takes_under_half_a_megabyte() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), ChaCha8Rng::seed_from_u64(2));
    let path = folder.path().join("a.mcap");
    let recorder = Recorder::create(&path, header(), Vec::new()).unwrap();
    let mut poses = [Pose::default(); 4];
    for tick in 0..60 * 90 {
        // Up to 0.45 m/s and 100 degrees a second, with no smoothness to compress.
        poses = poses.map(|before| before * pose(&mut rng, 0.005, 0.02));
        let sample = Sample { time_us: tick * 11_111 + rng.random_range(0..500), body: body(poses, false) };
        recorder.input(tick, InputFrame { samples: vec![sample], ..InputFrame::default() });
    }
    recorder.finish().unwrap();
    let bytes = fs::metadata(&path).unwrap().len();
    assert!(bytes < 500_000, "{bytes}");
}

#[test]
fn changes_rebuild_the_stage_and_a_still_one_costs_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mcap");
    let at = |x: f32| Pose::new(Vec3::new(x, 1.0, -0.25), Quat::IDENTITY);
    let bar =
        Widget { rect: Rect::new(0.0, 0.0, 0.5, 0.125), tone: Tone::Alert, kind: WidgetKind::Bar { fraction: 0.5 } };
    let full = Stage {
        things: vec![Thing::new(1, "pan".into(), at(0.0)), Thing::new(2, "fish".into(), at(1.0))],
        panels: vec![Panel { id: "hud".into(), pose: at(2.0), size: Vec2::ONE, overlay: true, widgets: vec![bar] }],
        hums: vec![Hum { id: 3, sound: Sound::Sizzle, position: Vec3::X, gain: 0.25 }],
        beacon: Some(Vec3::Y),
        aim: Some(sightline_tick::Ray { origin: Vec3::Y, direction: Vec3::NEG_Z }),
    };
    let mut moved = full.clone();
    moved.things =
        vec![Thing { shade: [1.5, 0.25], scale: Vec3::splat(2.0), highlighted: true, ..full.things[1].clone() }];
    moved.panels[0].pose = at(3.0);
    let stages = [(0, &full), (3, &full), (6, &moved), (900, &moved), (903, &Stage::default())];
    let recorder = Recorder::create(&path, header(), Vec::new()).unwrap();
    stages.iter().for_each(|(tick, stage)| recorder.stage(*tick, stage));
    recorder.finish().unwrap();

    let (mut stage, mut seen) = (Stage::default(), Vec::new());
    for (tick, record) in read(&path).0 {
        let Record::Stage(change) = record else { panic!("{record:?}") };
        change.apply(&mut stage);
        assert_eq!(&stage, stages.iter().find(|(at, _)| *at == tick).unwrap().1);
        seen.push((tick, change.is_key()));
    }
    assert_eq!(seen, [(0, true), (6, false), (900, true), (903, false)]);
}

#[test]
fn version_1_still_reads() {
    let header = Reader::open(VERSION_1.as_ref()).unwrap().header().clone();
    assert_eq!((header.format_version, header.participant.as_str(), header.measures.len()), (1, "P1", 3));
    let (records, ending) = read(VERSION_1);
    assert_eq!(ending, Ending::Complete);
    let kinds = std::collections::HashSet::<_>::from_iter(records.iter().map(|(_, it)| std::mem::discriminant(it)));
    assert_eq!(kinds.len(), 14, "every topic after the header");

    let frames = frames(&records);
    assert!(frames.iter().map(|(tick, _)| *tick).eq(0..frames.len() as u64));
    let head = frames[0].1.samples[0].body.head.unwrap();
    assert!(head.position == Vec3::new(1.0, 1.6, 2.0) && (head.yaw_rad() - 0.5).abs() < 1e-4);
    let (mut stage, mut started) = (Stage::default(), false);
    for (_, record) in records {
        match record {
            Record::Stage(change) => change.apply(&mut stage),
            Record::TrialStart(_) => started = true,
            Record::TrialEnd(end) => {
                assert_eq!((end.status, end.ticks, end.paused_ticks), (Status::Completed, 61, 20));
                assert_eq!((&*stage.things[0].model, stage.hums[0].sound), ("ball", Sound::Boil));
            }
            Record::Voice(voice) => assert_eq!(voice.clip().unwrap().samples, [0, 258, -2]),
            Record::Hashes(_) if !started => assert_eq!(stage.panels[0].widgets[0].tone, Tone::Accent),
            _ => {}
        }
    }
}

/// Writes the messages of a recording again, as another tool may.
#[test]
fn a_recording_that_was_packed_in_another_way_reads_the_same() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), std::fs::read(VERSION_1).unwrap());
    let path = folder.path().join("other.mcap");
    for (compression, use_chunks) in [(Some(mcap::Compression::Lz4), true), (None, true), (None, false)] {
        let options = mcap::WriteOptions::new().compression(compression).use_chunks(use_chunks);
        let mut writer = options.create(std::fs::File::create(&path).unwrap()).unwrap();
        mcap::MessageStream::new(&bytes).unwrap().for_each(|message| writer.write(&message.unwrap()).unwrap());
        writer.finish().unwrap();
        assert!(read(&path) == read(VERSION_1), "{compression:?} {use_chunks}");
    }
}

/// Foxglove takes only plain fields and lists of them, and wants every object to list its properties.
#[test]
fn every_schema_has_only_the_forms_that_foxglove_parses() {
    fn check(object: &serde_json::Value, place: &str) -> usize {
        let fields = object["properties"].as_object().unwrap_or_else(|| panic!("{place} lists no properties"));
        let count = |(name, field): (&String, &serde_json::Value)| {
            let item = if field["type"] == "array" { &field["items"] } else { field };
            let kind = item["type"].as_str().filter(|_| item["oneOf"].is_null());
            assert!(matches!(kind, Some("boolean" | "string" | "number" | "integer" | "object")), "{place}.{name}");
            if kind == Some("object") { check(item, name) } else { 1 }
        };
        fields.iter().map(count).sum()
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new.mcap");
    Recorder::create(&path, header(), Vec::new()).unwrap().finish().unwrap();
    let summary = mcap::Summary::read(&std::fs::read(path).unwrap()).unwrap().unwrap();
    let schemas =
        Vec::from_iter(summary.schemas.values().map(|it| (serde_json::from_slice(&it.data).unwrap(), &it.name)));
    assert!(schemas.len() == 21 && schemas.iter().map(|(schema, name)| check(schema, name)).sum::<usize>() > 100);
    assert!(
        schemas.iter().any(|(schema, _)| schema["patternProperties"]["^dropped_frames$"]["description"].is_string())
    );
}

#[test]
fn a_headsets_lead_and_earlier_head_come_back_among_samples_that_have_none() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), ChaCha8Rng::seed_from_u64(2));
    let path = folder.path().join("a.mcap");
    let recorder = Recorder::create(&path, header(), Vec::new()).unwrap();
    let sent = Vec::from_iter((0..400).map(|tick| {
        let mut body = body([(); 4].map(|()| pose(&mut rng, 2.0, 1.0)), false);
        if (100..250).contains(&tick) {
            (body.lead_us, body.head_at_gaze) =
                (30_000 + tick as i32, (tick % 7 > 0).then(|| pose(&mut rng, 2.0, 1.0)));
        }
        let mut frame = InputFrame { samples: vec![Sample { time_us: tick * 11_111, body }], ..InputFrame::default() };
        quantise(&mut frame);
        recorder.input(tick, frame.clone());
        (tick, frame)
    }));
    recorder.finish().unwrap();
    assert!(matches!(sent[101].1.samples[0].body, Body { lead_us: 30_101, head_at_gaze: Some(_), .. }));
    assert!(frames(&read(&path).0) == sent);
}
