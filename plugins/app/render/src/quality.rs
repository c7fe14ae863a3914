//! The quality at which the scene is drawn.

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};
use sightline_settings::{Quality, Settings};

/// At first it follows the settings, or else the graphics adapter. A change builds the room again, which takes a moment.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Drawing {
    /// How much work each pixel gets.
    pub quality: Quality,
    /// The processor draws, since there is no GPU.
    pub is_software: bool,
}

impl Drawing {
    /// The quality for a machine with these settings.
    pub fn usual(&self, settings: &Settings) -> Quality {
        settings.quality.unwrap_or(if self.is_software { Quality::Plain } else { Quality::Full })
    }

    /// The same at another quality.
    pub fn at(self, quality: Quality) -> Self {
        Self { quality, ..self }
    }
}

impl FromWorld for Drawing {
    fn from_world(world: &mut World) -> Self {
        // Bevy does not re-export the type of `device_type`.
        let software = |adapter: &RenderAdapterInfo| format!("{:?}", adapter.device_type) == "Cpu";
        let drawing = Self { quality: Quality::Full, is_software: world.get_resource().is_some_and(software) };
        let settings = Settings::load().inspect_err(|problem| warn!("{problem}"));
        drawing.at(drawing.usual(&settings.unwrap_or_default()))
    }
}
