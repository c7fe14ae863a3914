//! A face as a vector, by an ONNX model that the user supplies. All of it runs on this machine.

use std::{fs, path::Path};

use bevy_math::{Vec2, Vec3};
use image::{RgbImage, imageops::interpolate_bilinear};
use rten::Dimension::Fixed;
use rten_tensor::{NdTensor, Tensor, prelude::*};
use sha2::{Digest, Sha256};
use sightline_model_store::Store;

use crate::{
    Error,
    cues::{Frames, Landmarker, Landmarks},
};

/// Where the ArcFace family expects the eyes, in a square of side 1.
const EYES_IN_CROP: [Vec2; 2] = [Vec2::new(0.342, 0.461), Vec2::new(0.656, 0.461)];
/// The two corners of each eye in the face mesh.
const EYE_CORNERS: [[usize; 2]; 2] = [[33, 133], [362, 263]];
const REMEDY: &str = "Name an ONNX model that takes one square RGB picture of a face, and gives one vector.";

/// A face, comparable only with those from the same model.
#[derive(Debug, Clone, PartialEq)]
pub struct Faceprint {
    pub(crate) model: String,
    /// Of length 1.
    pub(crate) vector: Vec<f32>,
}

/// A face-embedding model. It is given RGB from -1 to 1, aligned by the eyes, with channels first or last.
pub struct Recogniser {
    name: String,
    network: rten::Model,
    checksum: String,
    side: usize,
    channels_first: bool,
}

impl Recogniser {
    /// Loads the model.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let unusable = |cause: String| Error::of(&name, format!("is no face model: {cause}"), REMEDY);
        let bytes = fs::read(path).map_err(|error| unusable(error.to_string()))?;
        let checksum = format!("{:x}", Sha256::digest(&bytes));
        let network = rten::Model::load(bytes).map_err(|error| unusable(error.to_string()))?;
        let (side, channels_first) = match network.input_shape(0).as_deref() {
            Some([_, Fixed(3), Fixed(side @ 4..=1024), Fixed(other)]) if side == other => (*side, true),
            Some([_, Fixed(side @ 4..=1024), Fixed(other), Fixed(3)]) if side == other => (*side, false),
            shape => return Err(unusable(format!("its input is {shape:?}"))),
        };
        Ok(Self { name, network, checksum, side, channels_first })
    }

    /// Of the largest face in a picture file.
    pub fn of_file(&self, path: &Path, store: &Store) -> Result<Faceprint, Error> {
        let face = self.of_picture(&Frames::first_of(path)?, store)?;
        face.ok_or_else(|| Error::of(path.display(), "shows no face", "Take a picture from the front, in good light."))
    }

    /// Of the largest face in a picture, if it shows any.
    pub fn of_picture(&self, picture: &RgbImage, store: &Store) -> Result<Option<Faceprint>, Error> {
        self.faceprint(picture, &Landmarker::start(store, true)?.find(picture)?)
    }

    /// `None` if the landmarks hold no face.
    pub fn faceprint(&self, picture: &RgbImage, landmarks: &Landmarks) -> Result<Option<Faceprint>, Error> {
        let eye =
            |[a, b]: [usize; 2]| Some(Vec3::midpoint(*landmarks.face.get(a)?, *landmarks.face.get(b)?).truncate());
        let [Some(left), Some(right)] = EYE_CORNERS.map(eye) else { return Ok(None) };
        let turn_and_scale = (right - left) / (EYES_IN_CROP[1].x - EYES_IN_CROP[0].x);
        let value = |channel: usize, y: usize, x: usize| {
            let at = left + turn_and_scale.rotate(Vec2::new(x as f32, y as f32) / self.side as f32 - EYES_IN_CROP[0]);
            interpolate_bilinear(picture, at.x, at.y).map_or(0.0, |pixel| f32::from(pixel[channel])) / 127.5 - 1.0
        };
        let input = match self.channels_first {
            true => NdTensor::from_fn([1, 3, self.side, self.side], |[_, channel, y, x]| value(channel, y, x)),
            false => NdTensor::from_fn([1, self.side, self.side, 3], |[_, y, x, channel]| value(channel, y, x)),
        };
        let failed = |cause: String| Error::of(&self.name, format!("did not run: {cause}"), REMEDY);
        let output = self.network.run_one(input.into(), None).map_err(|error| failed(error.to_string()))?;
        let output = Tensor::<f32>::try_from(output).map_err(|error| failed(error.to_string()))?;
        let length = output.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err(failed("its vector is empty".into()));
        }
        Ok(Some(Faceprint { model: self.checksum.clone(), vector: output.iter().map(|it| it / length).collect() }))
    }
}
