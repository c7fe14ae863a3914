//! Pictures on disk. Each is stored once, and inputs and panels name it by its id.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sightline_tick::{InputFrame, Sight, Stage, Still, WidgetKind};

/// A picture, stored before it is first named.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StoredPicture {
    /// The first six bytes of its file's SHA-256, as a big-endian number.
    id: u64,
    /// Base64 of its JPEG or PNG file.
    file: String,
}

impl StoredPicture {
    pub(crate) fn pack(still: &Still) -> Self {
        Self { id: still.id(), file: STANDARD.encode(&still.picture().0) }
    }
}

/// The pictures of a recording, with which what names them is made whole again.
#[derive(Debug, Default)]
pub struct Album(BTreeMap<u64, Still>);

impl Album {
    /// One that was changed since has another id, and so is never found.
    pub fn add(&mut self, stored: &StoredPicture) {
        let still = Still::new(STANDARD.decode(&stored.file).unwrap_or_default());
        self.0.insert(still.id(), still);
    }

    /// The picture of that id.
    pub fn get(&self, id: u64) -> Option<&Still> {
        self.0.get(&id)
    }

    /// Gives the pictures on a stage's panels their files.
    pub fn fill_stage(&self, stage: &mut Stage) {
        on_stage(stage).for_each(|still| self.fill(still));
    }

    /// Gives the pictures among a tick's inputs their files.
    pub fn fill_frame(&self, frame: &mut InputFrame) {
        in_frame(frame).for_each(|still| self.fill(still));
    }

    fn fill(&self, still: &mut Still) {
        self.get(still.id()).inspect(|whole| still.clone_from(whole));
    }
}

pub(crate) fn on_stage(stage: &mut Stage) -> impl Iterator<Item = &mut Still> {
    stage.panels.iter_mut().flat_map(|panel| &mut panel.widgets).filter_map(|widget| match &mut widget.kind {
        WidgetKind::Picture { still, .. } => Some(still),
        _ => None,
    })
}

pub(crate) fn in_frame(frame: &mut InputFrame) -> impl Iterator<Item = &mut Still> {
    frame.sights.iter_mut().flat_map(|sight| match sight {
        Sight::Frame(still) => std::slice::from_mut(still),
        Sight::Crops(_, Ok(stills)) => stills,
        _ => &mut [],
    })
}
