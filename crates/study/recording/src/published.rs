//! What other programs get of a session as streams: live on the Lab Streaming Layer, and afterwards in an XDF file.

use sightline_tick::{Body, Pose};

use crate::{Channel, Record, StreamInfo};

/// The marker for a picture or a sound whose time matters. It has the time at which that reached the display.
pub const ONSET: &str = "onset";

/// The marker for a record, if it has one. A marker holds names from the study, and never anybody's words.
pub fn marker(record: &Record) -> Option<String> {
    let path = |parts: &[&str]| Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty())).join("/");
    Some(match record {
        Record::TrialStart(start) => path(&["trial_start", &start.trial.to_string(), &start.block, &start.condition]),
        Record::TrialEnd(end) => path(&["trial_end", &end.trial.to_string(), &crate::grid::name_of(end.status)]),
        Record::Pause(pause) => if pause.reason.is_some() { "pause" } else { "resume" }.into(),
        Record::Event(event) => {
            let field = |name: &str| event.data[name].as_str().unwrap_or_default();
            match event.kind.as_str() {
                "decision" if event.data["is_new"] == true => path(&["cue", field("step")]),
                "step_done" => path(&["step_done", field("step")]),
                "mistake" => path(&["mistake", field("kind")]),
                "onset" => "onset_staged".into(),
                "decision" | "device" | "prediction" | "timeline_mark" | "timeline_span" => return None,
                kind => path(&["event", kind]),
            }
        }
        _ => return None,
    })
}

/// Markers, gaze and poses. None has a fixed rate.
pub fn published_streams() -> [StreamInfo; 3] {
    let channels = |start: &str, axes: &str, unit: &str| {
        Vec::from_iter(axes.split(' ').map(|axis| Channel { label: format!("{start}{axis}"), unit: unit.into() }))
    };
    let pose =
        |part: &str| [channels(&format!("{part}_"), "x y z", "m"), channels(&format!("{part}_q"), "x y z w", "")];
    let gaze = [
        channels("", "azimuth elevation", "deg"),
        channels("origin_", "x y z", "m"),
        channels("direction_", "x y z", ""),
    ];
    let info = |stream: &str, kind: &str, channels| StreamInfo {
        stream: stream.into(),
        name: format!("Sightline {stream}"),
        kind: kind.into(),
        is_text: stream == "markers",
        channels,
        ..StreamInfo::default()
    };
    [
        info("markers", "Markers", channels("", "marker", "")),
        info("gaze", "Gaze", gaze.concat()),
        info("poses", "MoCap", ["head", "left", "right"].map(pose).concat().concat()),
    ]
}

/// The channels of the gaze: its angles in the head, and its ray in the world. What is not tracked is not a number.
pub fn gaze_values(body: &Body) -> Vec<f32> {
    let angles = body.gaze_in_head().map(|it| {
        [bevy_math::ops::atan2(it.x, -it.z), bevy_math::ops::atan2(it.y, it.with_y(0.0).length())].map(f32::to_degrees)
    });
    let ray = body.gaze.map(|gaze| [gaze.ray.origin, gaze.ray.direction].map(|it| it.to_array()));
    [&angles.unwrap_or([f32::NAN; 2])[..], ray.unwrap_or([[f32::NAN; 3]; 2]).as_flattened()].concat()
}

/// Likewise for the head and the hands.
pub fn pose_values(body: &Body) -> Vec<f32> {
    let values = |pose: Pose| [&pose.position.to_array()[..], &pose.rotation.to_array()].concat();
    let [left, right] = body.hands.map(|hand| hand.map(|hand| hand.pose));
    [body.head, left, right].map(|pose| pose.map_or(vec![f32::NAN; 7], values)).concat()
}
