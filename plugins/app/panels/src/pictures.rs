//! The pictures on panels: a quad each, and textures that are kept for a while after they were last shown.

use std::collections::HashMap;

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    light::NotShadowCaster,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use image::imageops;
use sightline_render::AIDS;
use sightline_tick::{Panel, Still, Tone, WidgetKind};

use crate::{card, material::PanelMaterial, quads::Quads};

/// A grid of 81 pictures fits, so that it need not be read again in every trial.
const KEPT_BYTES: usize = 160 << 20;
/// Of a marked picture's width.
const RIM_SHARE: f32 = 0.06;

#[derive(Component)]
pub(crate) struct Hung;

/// By the picture's id and whether it is on an overlay: its material, its size in bytes, and its last use.
#[derive(Resource, Default)]
pub(crate) struct Gallery {
    kept: HashMap<(u64, bool), (Handle<PanelMaterial>, usize, u64)>,
    uses: u64,
}

#[derive(bevy::ecs::system::SystemParam)]
pub(crate) struct Hanger<'w, 's> {
    gallery: ResMut<'w, Gallery>,
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<PanelMaterial>>,
    hung: Query<'w, 's, (Entity, &'static ChildOf), With<Hung>>,
}

impl Hanger<'_, '_> {
    /// Replaces the pictures of the entity that draws `panel`.
    pub fn hang(&mut self, panel: &Panel, parent: Entity, meshes: &mut Assets<Mesh>, commands: &mut Commands) {
        self.hung.iter().filter(|(_, of)| of.parent() == parent).for_each(|(old, _)| commands.entity(old).despawn());
        for widget in &panel.widgets {
            let WidgetKind::Picture { still, part } = &widget.kind else { continue };
            let Some(material) = self.material(still, panel.overlay).filter(|_| !widget.rect.is_empty()) else {
                continue;
            };
            let (rect, mut quads) = (card::place(panel, widget), Quads::default());
            quads.picture(rect, *part, if widget.tone == Tone::Alert { RIM_SHARE } else { 0.0 });
            let look = (Mesh3d(meshes.add(quads.into_mesh())), MeshMaterial3d(material), NotShadowCaster, AIDS);
            commands.spawn((Hung, ChildOf(parent), look));
        }
    }

    fn material(&mut self, still: &Still, overlay: bool) -> Option<Handle<PanelMaterial>> {
        let (Gallery { kept, uses }, key) = (&mut *self.gallery, (still.id(), overlay));
        *uses += 1;
        if let Some((material, _, used)) = kept.get_mut(&key) {
            *used = *uses;
            return Some(material.clone());
        }
        let texture = texture(still)?;
        let bytes = texture.data.as_ref().map_or(0, Vec::len);
        while kept.values().map(|it| it.1).sum::<usize>() + bytes > KEPT_BYTES
            && let Some(oldest) = kept.iter().min_by_key(|(_, it)| it.2).map(|(key, _)| *key)
        {
            kept.remove(&oldest);
        }
        let material = self.materials.add(PanelMaterial::picture(self.images.add(texture), overlay));
        kept.insert(key, (material.clone(), bytes, *uses));
        Some(material)
    }
}

/// With its smaller copies, without which a small picture shimmers.
fn texture(still: &Still) -> Option<Image> {
    let whole = image::load_from_memory(&still.picture().0).ok()?.into_rgba8();
    let size = Extent3d { width: whole.width(), height: whole.height(), depth_or_array_layers: 1 };
    let levels = Vec::from_iter(std::iter::successors(Some(whole), |level| {
        (level.width().min(level.height()) >= 64)
            .then(|| imageops::thumbnail(level, level.width() / 2, level.height() / 2))
    }));
    let mut texture =
        Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::RENDER_WORLD);
    texture.texture_descriptor.mip_level_count = levels.len() as u32;
    texture.sampler = ImageSampler::linear();
    texture.data = Some(Vec::from_iter(levels.into_iter().map(|level| level.into_raw())).concat());
    Some(texture)
}
