//! `replay`: verifying, pictures, videos and the window. And Python, which reads recordings with no code of ours.

use std::{fs, process::Command};

use bevy::{
    asset::RenderAssetUsages,
    image::{CompressedImageFormats, Image, ImageSampler, ImageType},
};
use serde_json::{Value, json};
use sightline_recording::{Header, Reader, Record, Recorder};
use sightline_tick::{Clip, seconds};

use crate::{
    Lab,
    faults::{FIRST, lab, run_quickly},
};

/// Copies the first recording, with good checksums, as `edit` leaves its header and its records.
fn rewrite(lab: &Lab, name: &str, edit: impl FnOnce(&mut Header, &mut Vec<(u64, Record)>)) {
    let mut reader = Reader::open(&lab.path(FIRST)).unwrap();
    let (mut header, mut records) = (reader.header().clone(), reader.by_ref().collect());
    edit(&mut header, &mut records);
    let recorder = Recorder::create(&lab.path(name), header, Vec::new()).unwrap();
    records.into_iter().for_each(|(tick, record)| recorder.record(tick, record));
    recorder.finish().unwrap();
}

/// Edits the first message of inputs for which `edit` gives a tick, and gives that.
fn alter_input(records: &mut [(u64, Record)], edit: impl Fn(&mut Value) -> Option<u64>) -> u64 {
    let altered = records.iter_mut().find_map(|(_, record)| {
        let Record::Inputs(inputs) = record else { return None };
        let mut json = json!(inputs);
        edit(&mut json).inspect(|_| *inputs = serde_json::from_value(json).unwrap())
    });
    altered.unwrap()
}

#[test]
fn verify_needs_no_study_and_names_the_tick_and_the_part_of_any_alteration() {
    let lab = lab(30);
    run_quickly(&lab);
    fs::remove_file(lab.path("short.toml")).unwrap();
    assert!(lab.run(&format!("replay {FIRST} --verify"), 0).0.contains("is verified"));
    let differs = |name: &str, edit: &dyn Fn(&mut Header, &mut Vec<(u64, Record)>) -> u64| {
        let mut tick = 0;
        rewrite(&lab, name, |header, records| tick = edit(header, records));
        let (_, told) = lab.run(&format!("replay {name} --verify"), 1);
        assert!(told.contains(&format!("first differs at tick {tick} ")), "{tick}: {told}");
        told
    };

    // The right hand, by a tenth of a millimetre, in the middle of a second.
    let nudge = |json: &mut Value| {
        let first = json["tick"].as_u64().filter(|&tick| tick > 1000 && json["ticks"].as_u64() > Some(40))?;
        json["samples"][37][26] = (json["samples"][37][26].as_i64()? + 1).into();
        Some(first + 37)
    };
    assert!(differs("nudged.mcap", &|_, records| alter_input(records, nudge)).contains("in body"));
    let no_click = |json: &mut Value| json.as_object_mut()?.remove("edges")?[0]["tick"].as_u64();
    assert!(differs("unpressed.mcap", &|_, records| alter_input(records, no_click)).contains("panels, signals"));
    let better = |_: &mut Header, records: &mut Vec<(u64, Record)>| {
        let (tick, Record::TrialEnd(end)) = records.iter_mut().find(|it| it.1.topic() == "/trial/end").unwrap() else {
            unreachable!()
        };
        end.ticks -= 1;
        *tick
    };
    assert!(differs("better.mcap", &better).contains("in /trial/end"));

    let told = differs("elsewhere.mcap", &|header, records| {
        header.build = "0.0.1+abc".into();
        alter_input(records, nudge)
    });
    assert!(told.contains("another build, 0.0.1+abc") && !told.contains("edited"), "{told}");
    rewrite(&lab, "same.mcap", |header, _| header.build = "0.0.1+abc".into());
    assert!(lab.run("replay same.mcap --verify", 0).0.contains("another build"));
}

const READ_IN_PYTHON: &str = r#"
import itertools, json, sys
from mcap.reader import make_reader

counts, ends, head, last = {}, [], None, 0
with open(sys.argv[1], "rb") as file:
    for schema, channel, message in make_reader(file, validate_crcs=True).iter_messages():
        assert (schema.encoding, channel.message_encoding) == ("jsonschema", "json")
        described, data = json.loads(schema.data), json.loads(message.data)
        fields = {*described["properties"], *(name.strip("^$") for name in described.get("patternProperties", []))}
        assert set(described.get("required", [])) <= set(data) <= fields, channel.topic
        assert message.log_time >= last
        last = message.log_time
        counts[channel.topic] = counts.get(channel.topic, 0) + 1
        if channel.topic == "/trial/end":
            ends.append(data["ticks"])
        if channel.topic == "/input" and data["samples"]:
            head = [sum(column) for column in zip(*data["samples"])][3:6]
print(json.dumps({"counts": counts, "ends": ends, "head": head}))
"#;

#[test]
fn python_s_mcap_package_reads_all_of_a_recording() {
    let python =
        std::env::var_os("SIGHTLINE_PYTHON").expect("set SIGHTLINE_PYTHON to a Python with mcap, as scripts/test does");
    let lab = lab(20);
    run_quickly(&lab);
    let output = Command::new(python).args(["-c", READ_IN_PYTHON]).arg(lab.path(FIRST)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let mut counts = std::collections::BTreeMap::from([("/header", 1)]);
    Reader::open(&lab.path(FIRST)).unwrap().for_each(|(_, record)| *counts.entry(record.topic()).or_default() += 1);
    let head = sightline_replay::Replay::open(&lab.path(FIRST)).unwrap().body(u64::MAX).unwrap().head.unwrap();
    let head = (head.position * 10_000.0).round().as_ivec3().to_array();
    let mut theirs: Value = serde_json::from_slice(&output.stdout).unwrap();
    // Our reader gives no spare copy unless it is needed.
    assert!(theirs["counts"].as_object_mut().unwrap().remove("/spare").unwrap().as_u64() >= Some(3));
    assert_eq!(theirs, json!({ "counts": counts, "ends": [1800, 1800], "head": head }));
}

/// A green sheet of 2 m by 1 m, that needs no light, over the far end of the floor. Its corners are in another file.
fn add_prop(lab: &Lab) {
    let corners = [[-2.0_f32, 1.0, 1.5], [-2.0, 1.0, 2.5], [0.0, 1.0, 1.5], [0.0, 1.0, 2.5]];
    let triangles = [0, 1, 2, 2, 1, 3].map(|corner| corners[corner].map(f32::to_le_bytes));
    let gltf = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0, 1, 0, 1], "metallicFactor": 0 } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": corners[0], "max": corners[3] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 72 }], "buffers": [{ "uri": "sheet.bin", "byteLength": 72 }],
    });
    let scene = format!("{}\n[props.sheet]\ngltf = 'sheet.gltf'\n", include_str!("../../scenes/kitchen.toml"));
    let study = String::from_utf8(lab.read("short.toml")).unwrap().replace("'kitchen'", "'mine/room.toml'");
    fs::create_dir(lab.path("mine")).unwrap();
    fs::write(lab.path("mine/sheet.bin"), triangles.as_flattened().as_flattened()).unwrap();
    for (name, text) in [("mine/sheet.gltf", gltf.to_string()), ("mine/room.toml", scene), ("short.toml", study)] {
        fs::write(lab.path(name), text).unwrap();
    }
}

fn pixels(lab: &Lab, name: &str) -> Vec<[u8; 4]> {
    let (png, plain) = (ImageType::Extension("png"), CompressedImageFormats::NONE);
    let image = Image::from_buffer(&lab.read(name), png, plain, true, ImageSampler::Default, RenderAssetUsages::all());
    image.unwrap().data.unwrap().as_chunks().0.to_vec()
}

#[test]
fn a_picture_shows_the_recorded_props_and_the_heat_with_no_study_folder_and_no_display() {
    let lab = lab(30);
    add_prop(&lab);
    run_quickly(&lab);
    fs::remove_dir_all(lab.path("mine")).unwrap();
    fs::remove_file(lab.path("short.toml")).unwrap();
    lab.run(&format!("replay {FIRST} --verify"), 0);
    let [cold, warm] = ["nothing", "heat"].map(|show| {
        lab.run(
            &format!("replay {FIRST} --at 0:25 --screenshot a.png --size 320x240 --camera top-down --show {show}"),
            0,
        );
        pixels(&lab, "a.png")
    });
    // The sheet is 2 of the 31 square metres in view.
    let green = cold.iter().filter(|[red, green, blue, _]| *green > 120 && *red.max(blue) < green / 2).count();
    assert!(cold.len() == 320 * 240 && (4000..6000).contains(&green), "{green}");
    // The cook looks at the worktop and the fridge, which are in the upper half, and never behind the island.
    let changed =
        |rows: std::ops::Range<usize>| (rows.start * 320..rows.end * 320).filter(|&at| cold[at] != warm[at]).count();
    assert!(changed(0..120) > 300 && changed(180..210) == 0, "{} {}", changed(0..120), changed(180..210));

    assert!(lab.run(&format!("replay {FIRST} --at 9999 --screenshot a.png"), 1).1.contains("nothing at 9999 s"));
    lab.run(&format!("replay {FIRST} --screenshot {FIRST}"), 2);
}

#[test]
fn a_video_has_its_length_and_its_speech_starts_on_time() {
    let lab = lab(10);
    run_quickly(&lab);
    let mut said_s = 0.0;
    rewrite(&lab, "spoken.mcap", |_, records| {
        records.retain(|(_, record)| record.topic() != "/sound");
        let is_speech = |record: &Record| matches!(record, Record::Said(said) if !said.lines.is_empty());
        let (tick, Record::Said(said)) = records.iter().find(|it| is_speech(&it.1)).unwrap().clone() else {
            unreachable!()
        };
        let voice = Recorder::create(&lab.path("voice.mcap"), Header::default(), Vec::new()).unwrap();
        let tone = Clip { rate_hz: 1000, samples: [20_000, -20_000].repeat(500) };
        voice.voice(tick, said.lines[0].clone(), tone);
        voice.finish().unwrap();
        records.extend(Reader::open(&lab.path("voice.mcap")).unwrap());
        said_s = seconds(tick);
    });
    let (from_s, until_s) = (said_s - 0.75, said_s + 0.75);
    lab.run(&format!("replay spoken.mcap --video a.mp4 --at {from_s} --until {until_s} --fps 4 --size 160x90"), 0);
    let decode = |format: &str| {
        let arguments = format!("-v error -i a.mp4 {format} -");
        Command::new("ffmpeg").args(arguments.split(' ')).current_dir(&lab.0).output().unwrap().stdout
    };
    let (pictures, sound) = (decode("-f rawvideo -pix_fmt gray"), decode("-f s8 -ar 8000"));
    let pictures: Vec<_> = pictures.chunks(160 * 90).collect();
    assert!(pictures.len() == 6 && pictures[0] != pictures[5]);
    let onset_s = sound.iter().position(|&sample| sample.cast_signed().unsigned_abs() > 30).unwrap() as f64 / 8000.0;
    assert!((onset_s - 0.75).abs() < 0.01, "{onset_s}");

    let without = lab.command("replay spoken.mcap --video b.mp4").env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&without.stderr).contains("needs ffmpeg") && !lab.path("b.mp4").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn keys_in_the_window_step_search_and_annotate_and_the_recording_stays_as_it_was() {
    use crate::window::{Process, display, until};

    let (lab, (_server, display)) = (lab(30), display());
    run_quickly(&lab);
    let (before, log) = (lab.read(FIRST), fs::File::create(lab.path("log")).unwrap());
    let mut command = lab.command(&format!("replay {FIRST} --at 5"));
    command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "0.5").env("ALSA_CONFIG_PATH", "/dev/null");
    let _window = Process(command.env("WGPU_FORCE_FALLBACK_ADAPTER", "1").stderr(log).spawn().unwrap());
    let xdotool = |arguments: &str| {
        Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &display).status().unwrap().success()
    };
    until(&lab, "the window", || {}, || xdotool("search --onlyvisible --name ^Sightline.replay windowfocus"));

    let annotations = || sightline_replay::Annotations::beside(&lab.path(FIRST)).read().unwrap();
    // A field takes keys from the frame after the one that opens it, however long frames are. So this is repeated,
    // with keys that do nothing outside a field.
    let annotate = |word: &str| {
        let steps = std::cell::Cell::new(0);
        let write = || _ = xdotool(if steps.replace(steps.get() + 1) % 2 == 0 { "key a" } else { word });
        let count = annotations().len();
        until(&lab, "an annotation", write, || annotations().len() > count);
        annotations().last().unwrap().time_s
    };
    assert!(xdotool("key Right Right period"));
    assert_eq!(annotate("key z Return"), seconds(7 * 90 + 1));
    assert!(lab.read(FIRST) == before);
}
