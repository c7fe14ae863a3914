//! Draws the panels of the stage in [`Shown`], in the world, so that any number of cameras see them.
//!
//! bevy_rich_text3d lays each text out on a hidden entity, again only when it changes. A panel's boxes and glyphs then
//! go into one mesh in the order of its widgets: one draw call, and nothing for the renderer to sort wrongly.

mod card;
mod material;
mod pictures;
mod quads;

use bevy::{asset::RenderAssetUsages, light::NotShadowCaster, mesh::PrimitiveTopology, prelude::*};
use bevy_rich_text3d::{LoadFonts, Text3d, Text3dDimensionOut, Text3dPlugin, Text3dSet};
use sightline_render::{AIDS, Shown};
use sightline_tick::Panel;

use crate::{
    card::Label,
    material::{PanelMaterial, PanelMaterials},
    pictures::{Gallery, Hanger},
};

/// Draws [`Shown`]'s panels as they stand at the end of `Update`.
pub struct PanelsPlugin;

impl Plugin for PanelsPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(LoadFonts { font_embedded: vec![notosans::REGULAR_TTF, notosans::BOLD_TTF], ..default() })
            .add_plugins(Text3dPlugin {
                default_atlas_dimension: (1024, 512),
                sync_scale_factor_with_main_window: false,
                // For the scripts that Noto Sans lacks.
                load_system_fonts: true,
                ..default()
            })
            .add_plugins(material::plugin)
            .init_resource::<Gallery>()
            .add_systems(
                PostUpdate,
                (
                    follow_stage.before(Text3dSet),
                    build_meshes
                        .after(Text3dSet)
                        .before(TransformSystems::Propagate)
                        .before(bevy::asset::AssetEventSystems),
                ),
            );
    }
}

/// A panel as it is drawn.
#[derive(Component)]
struct Drawn {
    panel: Panel,
    /// For each widget, its text and the entity that lays it out.
    labels: Vec<Option<(Label, Entity)>>,
    /// Whether the mesh is out of date.
    stale: bool,
}

fn follow_stage(
    shown: Res<Shown>,
    materials: Res<PanelMaterials>,
    mut drawn: Query<(Entity, &mut Drawn, &mut Transform, &mut Mesh3d)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut hanger: Hanger,
    mut commands: Commands,
) {
    let mut new: Vec<&Panel> = shown.stage.panels.iter().collect();
    for (entity, mut drawn, mut transform, mut mesh) in &mut drawn {
        let same = |panel: &&Panel| panel.id == drawn.panel.id && panel.overlay == drawn.panel.overlay;
        let Some(panel) = new.iter().position(same).map(|index| new.swap_remove(index)) else {
            commands.entity(entity).despawn();
            continue;
        };
        if transform.set_if_neq(place(panel)) {
            // The renderer sorts by where a mesh was when it last changed.
            mesh.set_changed();
        }
        if panel.size != drawn.panel.size || panel.widgets != drawn.panel.widgets {
            let labels = lay_out(panel, entity, std::mem::take(&mut drawn.labels), &mut meshes, &mut commands);
            hanger.hang(panel, entity, &mut meshes, &mut commands);
            *drawn = Drawn { panel: panel.clone(), labels, stale: true };
        }
    }
    for panel in new {
        let look = (Mesh3d(meshes.reserve_handle()), MeshMaterial3d(materials.of(panel)), NotShadowCaster, AIDS);
        let entity = commands.spawn((place(panel), look)).id();
        let labels = lay_out(panel, entity, Vec::new(), &mut meshes, &mut commands);
        hanger.hang(panel, entity, &mut meshes, &mut commands);
        commands.entity(entity).insert(Drawn { panel: panel.clone(), labels, stale: true });
    }
}

fn place(panel: &Panel) -> Transform {
    Transform::from_translation(panel.pose.position).with_rotation(panel.pose.rotation)
}

/// An entity for each text, keeping those of `old` that still read the same.
fn lay_out(
    panel: &Panel,
    parent: Entity,
    mut old: Vec<Option<(Label, Entity)>>,
    meshes: &mut Assets<Mesh>,
    commands: &mut Commands,
) -> Vec<Option<(Label, Entity)>> {
    let mut find_or_spawn = |label: Label| {
        let kept = old.iter_mut().find_map(|slot| slot.take_if(|(other, _)| *other == label));
        kept.unwrap_or_else(|| {
            let mesh = meshes.add(Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::MAIN_WORLD));
            let entity = commands.spawn((label.components(), Mesh3d(mesh), Visibility::Hidden, ChildOf(parent))).id();
            (label, entity)
        })
    };
    let labels = panel.widgets.iter().map(|widget| Label::of(widget).map(&mut find_or_spawn)).collect();
    old.into_iter().flatten().for_each(|(_, entity)| commands.entity(entity).despawn());
    labels
}

fn build_meshes(
    mut drawn: Query<(&mut Drawn, &Mesh3d)>,
    texts: Query<(&Mesh3d, Ref<Text3dDimensionOut>), With<Text3d>>,
    handles: Res<PanelMaterials>,
    mut materials: ResMut<Assets<PanelMaterial>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    // New glyphs may have replaced the atlas's texture, and a grown atlas moves every text's glyphs.
    let laid_out = texts.iter().any(|(_, size)| size.is_changed());
    if laid_out {
        handles.rebind(&mut materials);
    }
    for (mut drawn, mesh) in &mut drawn {
        if std::mem::take(&mut drawn.stale) || laid_out {
            let glyphs = |index: usize| {
                let (mesh, size) = texts.get(drawn.labels.get(index)?.as_ref()?.1).ok()?;
                Some((meshes.get(mesh)?, size.dimension))
            };
            let built = card::draw(&drawn.panel, glyphs);
            // Fails only for a dropped handle, and this entity holds it.
            let _ = meshes.insert(mesh, built);
        }
    }
}
