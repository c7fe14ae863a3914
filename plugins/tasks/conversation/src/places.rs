//! The location, by the stored picture that a view is most like.

use std::{
    fs,
    path::{Path, PathBuf},
};

use image::RgbImage;

use crate::{Error, Location, cues::Frames};

/// Of each of red, green and blue.
const LEVELS: usize = 4;
/// Ceiling, walls and floor. Turning the head moves things within a band, and seldom out of it.
const BANDS: usize = 3;
const LEAST_LIKENESS: f32 = 0.7;
/// Over the likeliest picture of any other location.
const LEAST_LEAD: f32 = 0.05;

/// The share of a picture that has each colour in each band.
type Colours = [f32; BANDS * LEVELS * LEVELS * LEVELS];

/// Pictures of the wearer's own places. They are compared by colour, so an office that has no picture is not known.
pub struct Places(Vec<(Location, Colours)>);

impl Places {
    /// Reads the JPEG and PNG files in the folders of `folder`, each of which is named for a [`Location`].
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let mut places = Vec::new();
        for place in entries(folder)?.into_iter().filter(|path| path.is_dir()) {
            let name = place.file_name().unwrap_or_default().to_string_lossy();
            let location = name.parse().map_err(|cause| Error::of(place.display(), cause, "Rename the folder."))?;
            for file in entries(&place)? {
                if matches!(
                    image::ImageFormat::from_path(&file),
                    Ok(image::ImageFormat::Jpeg | image::ImageFormat::Png)
                ) {
                    places.push((location, colours(&Frames::first_of(&file)?)));
                }
            }
        }
        let none = || Error::of(folder.display(), "holds no pictures of places", REMEDY);
        (!places.is_empty()).then_some(Self(places)).ok_or_else(none)
    }

    /// `None` if the view is like no picture, or as much like those of two locations.
    pub fn locate(&self, view: &RgbImage) -> Option<Location> {
        let seen = colours(view);
        let likeness = |stored: &Colours| stored.iter().zip(&seen).map(|(a, b)| a.min(*b)).sum::<f32>();
        let ranked = Vec::from_iter(self.0.iter().map(|(location, stored)| (*location, likeness(stored))));
        let (location, best) = ranked.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let leads = ranked.iter().all(|(other, likeness)| *other == location || best - likeness >= LEAST_LEAD);
        (best >= LEAST_LIKENESS && leads).then_some(location)
    }
}

const REMEDY: &str = "Put pictures in folders within it that are named for locations, such as office/1.jpg.";

/// Without hidden ones.
fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let listed = listed.map_err(|error| Error::of(folder.display(), format!("cannot be read: {error}"), REMEDY))?;
    Ok(listed.iter().filter(|it| !it.file_name().to_string_lossy().starts_with('.')).map(|it| it.path()).collect())
}

fn colours(picture: &RgbImage) -> Colours {
    // Levels are relative to the mean, so that a darker exposure changes little.
    let mean = picture.iter().map(|value| f64::from(*value)).sum::<f64>() / picture.len().max(1) as f64;
    let level = |value: u8| ((f64::from(value) / mean.max(1.0) * 1.7) as usize).min(LEVELS - 1);
    let mut counts = [0_u32; BANDS * LEVELS * LEVELS * LEVELS];
    for (_, y, pixel) in picture.enumerate_pixels() {
        let band = y as usize * BANDS / picture.height() as usize;
        counts[pixel.0.iter().fold(band, |bin, value| bin * LEVELS + level(*value))] += 1;
    }
    counts.map(|count| count as f32 / (picture.len() / 3).max(1) as f32)
}
