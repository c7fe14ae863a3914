//! Pictures: those that a panel shows, and those that a trial has taken of the world.

use std::sync::Arc;

use bevy_math::Vec2;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Panel, Picture, Pose};

/// A JPEG or PNG picture that a recording keeps, once however often it is shown. It is compared by its id.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct Still {
    id: u64,
    picture: Picture,
}

impl Still {
    /// From the bytes of its file.
    pub fn new(file: impl Into<Arc<[u8]>>) -> Self {
        let file = file.into();
        // Six bytes, so that every reader of JSON gets the number exactly.
        let id = Sha256::digest(&file).iter().take(6).fold(0, |id, &byte| id << 8 | u64::from(byte));
        Self { id, picture: Picture(file) }
    }

    /// A checksum of its file.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Its file, which is empty if it was made from an id alone.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }
}

impl PartialEq for Still {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl From<u64> for Still {
    fn from(id: u64) -> Self {
        Self { id, picture: Picture(Arc::default()) }
    }
}

impl From<Still> for u64 {
    fn from(still: Still) -> Self {
        still.id
    }
}

/// Square crops to be taken with [`Signal::Capture`](crate::Signal::Capture).
#[derive(Debug, Clone, PartialEq)]
pub struct Shot {
    /// Of what, and centred where.
    pub subject: Subject,
    /// The angle across each.
    pub fields_deg: Vec<f32>,
}

/// What a [`Shot`] shows.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Subject {
    /// The scene as this tick's stage has it, from a camera there, with no panels, highlights or pointers.
    Scene(Pose),
    /// Only the pictures of a panel, on white, from a camera there.
    Pictures(Pose, Panel),
    /// The [`Footage`] that is being watched.
    Footage {
        /// From its top left corner, in shares of its width and height.
        at: Vec2,
        /// The angle across its diagonal.
        camera_deg: f32,
    },
}

/// A view of the real world. Paths start from the study's folder.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Footage {
    /// A JPEG or PNG file.
    Photo(String),
    /// A file that ffmpeg plays, over and over.
    Video(String),
    /// A camera as ffmpeg names it, or the first if the name is empty.
    Webcam(String),
}

/// News from the camera.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Sight {
    /// The footage now, at most once a second. A panel that shows it is kept live for the participant.
    Frame(Still),
    /// Why there is no footage: the cause, and the remedy on a second line.
    Dark(String),
    /// What came of the shot of that number, narrowest first.
    Crops(u64, Result<Vec<Still>, String>),
}
