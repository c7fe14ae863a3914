//! How much work each pixel gets.

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};

/// Chosen once, at the start: by `SIGHTLINE_QUALITY` if that is `full` or `plain`, or else by the graphics adapter.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Quality {
    /// Every light, and physically based shading.
    Full,
    /// For a machine with no GPU: the main light alone, and cheap shading. No shader in it may branch on a uniform:
    /// Mesa 22's software driver compiles such a shader again for every draw and never frees it, which fills any
    /// machine's memory within minutes.
    Plain,
}

impl FromWorld for Quality {
    fn from_world(world: &mut World) -> Self {
        // Bevy does not re-export the type of `device_type`.
        let software = |adapter: &RenderAdapterInfo| format!("{:?}", adapter.device_type) == "Cpu";
        match std::env::var("SIGHTLINE_QUALITY").unwrap_or_default().trim().to_lowercase().as_str() {
            "full" => return Self::Full,
            "plain" => return Self::Plain,
            "" => {}
            other => warn!("SIGHTLINE_QUALITY is `{other}`, which is ignored: use `full` or `plain`"),
        }
        if world.get_resource().is_some_and(software) {
            info!("there is no GPU, so the scene is drawn plainly; SIGHTLINE_QUALITY=full overrides this");
            return Self::Plain;
        }
        Self::Full
    }
}
