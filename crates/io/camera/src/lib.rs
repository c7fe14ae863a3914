//! From the world to crops: of a photo, a video, a webcam, a panel or the scene.
//!
//! A trial orders pictures with [`Signal::Watch`] and [`Signal::Capture`]. The [`Camera`] stands outside the tick, takes
//! them on threads of its own, and brings them back as inputs. [`FrameReader`] reads any video or webcam.

mod board;
mod camera;
mod ffmpeg;
mod footage;
mod photo;

pub use board::crops_of_panel;
pub use camera::{Camera, SceneShot};
pub use ffmpeg::{FrameReader, Video};
pub use footage::check_footage;
pub use photo::{Photo, PhotoError};
use serde_json::{Value, json};
use sightline_files::Problem;
use sightline_tick::{Caption, Mark, Settings, Signal, Still};

/// The width and height of a crop, in pixels.
pub const SIDE: u32 = 512;
/// From the paper's camera these are about 512 pixels as they are, its whole height, and half way between.
pub const DEFAULT_FIELDS_DEG: [f32; 3] = [12.0, 26.0, 52.0];
/// Across the diagonal of the paper's camera.
pub const DEFAULT_CAMERA_DEG: f32 = 78.0;
/// Of one press.
pub const MAX_CROPS: usize = 6;

/// Puts fields of view in order, or fails with the remedy.
pub fn check_fields(mut fields_deg: Vec<f32>) -> Result<Vec<f32>, String> {
    fields_deg.sort_by(f32::total_cmp);
    let fit = (1..=MAX_CROPS).contains(&fields_deg.len()) && fields_deg.iter().all(|deg| (1.0..=120.0).contains(deg));
    fit.then_some(fields_deg).ok_or_else(|| format!("Give 1 to {MAX_CROPS} angles from 1 to 120, one for each crop."))
}

/// The setting `fields_deg`.
pub fn fields_deg(settings: &Settings) -> Result<Vec<f32>, Problem> {
    let Some(value) = settings.values.get("fields_deg").map(|value| value.get_ref()) else {
        return Ok(DEFAULT_FIELDS_DEG.into());
    };
    let given = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let number = |value: &Value| value.as_f64().map_or(f32::NAN, |deg| deg as f32);
    check_fields(given.iter().map(number).collect())
        .map_err(|remedy| settings.problem("fields_deg", format!("`fields_deg` is {value}"), remedy))
}

/// The event that tells which crops were taken, or why none were, and the mark that shows them in the replay.
pub fn captured(crops: &Result<Vec<Still>, String>, fields_deg: &[f32]) -> [Signal; 2] {
    let ids = Vec::from_iter(crops.iter().flatten().map(Still::id));
    let event = Signal::Event {
        kind: "captured",
        data: json!({ "crops": ids, "fields_deg": fields_deg, "failure": crops.as_ref().err() }),
    };
    [event, Signal::Mark(Mark::Caption(Caption::Pictures(ids)))]
}
