//! The unlit material of panels.

use bevy::{
    asset::embedded_asset,
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{AsBindGroup, CompareFunction, RenderPipelineDescriptor, SpecializedMeshPipelineError},
    shader::ShaderRef,
};
use bevy_rich_text3d::TextAtlas;
use sightline_tick::Panel;

use crate::quads::SHAPE;

const SHADER: &str = "embedded://sightline_panels/panel.wgsl";

pub(crate) fn plugin(app: &mut App) {
    embedded_asset!(app, "panel.wgsl");
    app.add_plugins(MaterialPlugin::<PanelMaterial>::default());
    let mut materials = app.world_mut().resource_mut::<Assets<PanelMaterial>>();
    let handles = [false, true].map(|overlay| materials.add(PanelMaterial::new(overlay)));
    app.insert_resource(PanelMaterials(handles));
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Overlay)]
pub(crate) struct PanelMaterial {
    #[texture(0)]
    #[sampler(1)]
    atlas: Handle<Image>,
    overlay: bool,
    /// The texture is a picture, and not the glyphs.
    is_picture: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Overlay(bool);

/// For panels among the scene, and for those over it.
#[derive(Resource)]
pub(crate) struct PanelMaterials([Handle<PanelMaterial>; 2]);

impl PanelMaterial {
    fn new(overlay: bool) -> Self {
        Self { atlas: TextAtlas::DEFAULT_IMAGE, overlay, is_picture: false }
    }

    pub(crate) fn picture(texture: Handle<Image>, overlay: bool) -> Self {
        Self { atlas: texture, overlay, is_picture: true }
    }
}

impl PanelMaterials {
    pub(crate) fn of(&self, panel: &Panel) -> Handle<PanelMaterial> {
        self.0[usize::from(panel.overlay)].clone()
    }

    /// Makes the materials take up the atlas afresh.
    pub(crate) fn rebind(&self, materials: &mut Assets<PanelMaterial>) {
        for handle in &self.0 {
            if let Some(mut material) = materials.get_mut(handle) {
                material.atlas = TextAtlas::DEFAULT_IMAGE;
            }
        }
    }
}

impl From<&PanelMaterial> for Overlay {
    fn from(material: &PanelMaterial) -> Self {
        Self(material.overlay)
    }
}

impl Material for PanelMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    /// Sorts an overlay after all else that is see-through, highlights included, and a picture after its card.
    fn depth_bias(&self) -> f32 {
        10_000.0 * f32::from(self.overlay) + f32::from(self.is_picture)
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.vertex.buffers = vec![layout.0.get_layout(&[
            Mesh::ATTRIBUTE_POSITION.at_shader_location(0),
            Mesh::ATTRIBUTE_UV_0.at_shader_location(1),
            SHAPE.at_shader_location(2),
            Mesh::ATTRIBUTE_COLOR.at_shader_location(3),
        ])?];
        if let (Overlay(true), Some(depth)) = (key.bind_group_data, &mut descriptor.depth_stencil) {
            depth.depth_compare = Some(CompareFunction::Always);
        }
        Ok(())
    }
}
