//! Places and faces, on made-up pictures and a model that averages colours.

use std::fs;

use bevy_math::Quat;
use image::{Rgb, RgbImage};
use sightline_conversation::{Location, Memory, Places, Recogniser, cues::Landmarks};

use crate::cues::face;

fn room(wall: [u8; 3], floor: [u8; 3], door_at: u32) -> RgbImage {
    RgbImage::from_fn(90, 60, |x, y| {
        Rgb(if y > 40 {
            floor
        } else if x.abs_diff(door_at) < 8 {
            [60, 40, 20]
        } else {
            wall
        })
    })
}

#[test]
fn a_view_is_matched_to_its_place_and_a_strange_one_to_none() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Places::open(folder.path()).is_err());
    for (name, picture) in
        [("Meeting room", room([220; 3], [40, 40, 120], 20)), ("home", room([200, 150, 90], [120, 70, 30], 20))]
    {
        fs::create_dir(folder.path().join(name)).unwrap();
        picture.save(folder.path().join(name).join("1.png")).unwrap();
    }
    let places = Places::open(folder.path()).unwrap();
    assert_eq!(places.locate(&room([165; 3], [30, 30, 90], 70)), Some(Location::MeetingRoom));
    assert_eq!(places.locate(&room([90, 160, 250], [40, 160, 40], 70)), None);
    fs::create_dir(folder.path().join("moon")).unwrap();
    assert!(Places::open(folder.path()).is_err_and(|error| error.to_string().contains("`moon` is none of")));
}

/// An ONNX model of one `GlobalAveragePool` over 1 × 3 × 8 × 8, in protocol buffers.
fn model(name: &str) -> Vec<u8> {
    let field =
        |number: u8, parts: &[&[u8]]| [&[number << 3 | 2, parts.concat().len() as u8][..], &parts.concat()].concat();
    let shape = field(2, &[&[1, 3, 8, 8].map(|size| field(1, &[&[8, size]])).concat()]);
    let input = field(11, &[&field(1, &[b"x"]), &field(2, &[&field(1, &[&[8, 1], &shape])])]);
    let node = field(1, &[&field(1, &[b"x"]), &field(2, &[b"y"]), &field(4, &[b"GlobalAveragePool"])]);
    let graph = field(7, &[&node, &field(2, &[name.as_bytes()]), &input, &field(12, &[&field(1, &[b"y"])])]);
    [&[8, 8][..], &graph, &field(8, &[&[16, 13]])].concat()
}

#[test]
fn only_those_enrolled_with_consent_are_recognised_and_only_by_the_same_model() {
    let (file, memory) = (tempfile::NamedTempFile::new().unwrap(), Memory::transient().unwrap());
    let open = |bytes: &[u8]| fs::write(&file, bytes).map(|()| Recogniser::open(file.path())).unwrap();
    let [recogniser, other] = ["one", "two"].map(|name| open(&model(name)).unwrap());
    assert!(open(b"No model").is_err());
    let print = |recogniser: &Recogniser, colour| {
        // Only the face is of that colour.
        let picture = RgbImage::from_fn(640, 480, |x, y| {
            Rgb(if x.abs_diff(320).max(y.abs_diff(200)) < 90 { colour } else { [0, 255, 0] })
        });
        recogniser.faceprint(&picture, &face(&[], Quat::from_rotation_z(0.3), 60.0)).unwrap().unwrap()
    };
    let (red, redder, blue) =
        (print(&recogniser, [220, 30, 30]), print(&recogniser, [250, 20, 40]), print(&recogniser, [30, 30, 220]));
    assert!(memory.enrol("P1", &red, " ").is_err() && memory.personas(None).unwrap().is_empty());
    memory.enrol("P1", &red, "signed form").unwrap();
    let found = [&redder, &blue, &print(&other, [220, 30, 30])].map(|face| memory.recognise(face).unwrap());
    assert_eq!(found, [Some("P1".into()), None, None]);

    memory.enrol("P2", &red, "signed form").unwrap();
    assert_eq!(memory.recognise(&red).unwrap(), None);
    assert!(memory.erase_faces("P2").unwrap() == 1 && memory.erase_person("P1").is_ok());
    assert_eq!(memory.recognise(&red).unwrap(), None);
    assert_eq!(recogniser.faceprint(&RgbImage::new(8, 8), &Landmarks::default()).unwrap(), None);
}
