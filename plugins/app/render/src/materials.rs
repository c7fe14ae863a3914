//! The three materials that draw everything, over the shaders in `shaders/`.

use bevy::{
    asset::{load_internal_asset, uuid_handle},
    mesh::{MeshTag, MeshVertexBufferLayoutRef},
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, CompareFunction, Face, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
    },
    shader::{ShaderDefVal, ShaderRef},
};
use sightline_scene::{Clearance, Effect, Pattern};
use sightline_settings::Quality;

const SURFACE_SHADER: Handle<Shader> = uuid_handle!("0b6f3c52-7d1e-4a8b-9c30-5e2f1a7d4c01");
const EFFECT_SHADER: Handle<Shader> = uuid_handle!("0b6f3c52-7d1e-4a8b-9c30-5e2f1a7d4c02");
const HALO_SHADER: Handle<Shader> = uuid_handle!("0b6f3c52-7d1e-4a8b-9c30-5e2f1a7d4c03");

/// A deep azure: no food has it, and it stands out on white without relying on red or green.
const HIGHLIGHT: Vec3 = Vec3::new(0.0, 0.3, 1.0);

pub(crate) fn plugin(app: &mut App) {
    load_internal_asset!(app, SURFACE_SHADER, "../../../../shaders/surface.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, EFFECT_SHADER, "../../../../shaders/effect.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, HALO_SHADER, "../../../../shaders/halo.wgsl", Shader::from_wgsl);
    app.add_plugins((
        MaterialPlugin::<Surface>::default(),
        MaterialPlugin::<Animated>::default(),
        MaterialPlugin::<Halo>::default(),
    ));
}

/// A lit material of the scene.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Variant)]
pub(crate) struct Surface {
    variant: Variant,
    #[uniform(0)]
    finish: Finish,
    #[texture(1)]
    #[sampler(2)]
    pattern: Handle<Image>,
    #[texture(3, dimension = "3d")]
    #[sampler(4)]
    clearance: Handle<Image>,
}

#[derive(ShaderType, Clone)]
struct Finish {
    colour: Vec3,
    opacity: f32,
    done: Vec3,
    roughness: f32,
    burnt: Vec3,
    metal: f32,
    grain: Vec3,
    glow: f32,
    grid_origin: Vec3,
    grid_reach: f32,
    grid_scale: Vec3,
    relief: f32,
    /// Two rows.
    pattern_from_uv: Vec4,
    ambient_lux: Vec3,
}

/// Which parts of the shader a surface needs. A software renderer pays even for a branch that is not taken.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    plain: bool,
    lit: bool,
    textured: bool,
    cooks: bool,
}

impl Variant {
    pub fn of(look: &sightline_scene::Material, quality: Quality) -> Self {
        let (textured, cooks) = (look.texture.is_some(), look.shades.is_some());
        Self { plain: quality != Quality::Full, lit: look.glow < 1.0, textured, cooks }
    }
}

impl From<&Surface> for Variant {
    fn from(material: &Surface) -> Self {
        material.variant
    }
}

impl Surface {
    pub fn new(
        look: &sightline_scene::Material,
        pattern: Handle<Image>,
        grid: (&Clearance, Handle<Image>),
        ambient_lux: Vec3,
        quality: Quality,
    ) -> Self {
        let ((grid, clearance), [done, burnt]) = (grid, look.shades.unwrap_or_default());
        let pattern_from_uv = look.texture.map_or(Vec4::ZERO, |texture| {
            let turn = Vec2::from_angle(texture.turn_rad);
            (turn / texture.size.x, turn.perp() / texture.size.y).into()
        });
        let finish = Finish {
            colour: look.colour,
            opacity: look.opacity,
            done,
            roughness: look.roughness,
            burnt,
            metal: look.metal,
            grain: look.texture.map_or(look.colour, |texture| texture.colour),
            glow: look.glow,
            grid_origin: grid.origin - grid.cell / 2.0,
            grid_reach: Clearance::REACH,
            grid_scale: (grid.counts.as_vec3() * grid.cell).recip(),
            relief: look.texture.map_or(0.0, |texture| texture.relief * Pattern::SIDE as f32),
            pattern_from_uv,
            ambient_lux,
        };
        Self { variant: Variant::of(look, quality), finish, pattern, clearance }
    }
}

/// What differs between things of one material, packed so that they share a draw call: a byte for the shade of each
/// half, and the height where the halves meet, in signed millimetres.
pub(crate) fn surface_tag(shade: [f32; 2], middle: f32) -> MeshTag {
    let [lower, upper] = shade.map(|shade| u32::from((shade * 127.5).round() as u8));
    let millimetres = (middle.clamp(-16.0, 16.0) * 1000.0).round() as i32;
    MeshTag(lower | upper << 8 | (millimetres << 16).cast_unsigned())
}

impl Material for Surface {
    fn fragment_shader() -> ShaderRef {
        SURFACE_SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.finish.opacity < 1.0 { AlphaMode::Premultiplied } else { AlphaMode::Opaque }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let Variant { plain, lit, textured, cooks } = key.bind_group_data;
        let flags = [("PLAIN", plain), ("LIT", lit), ("TEXTURED", textured), ("COOKS", cooks)];
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.into()));
        }
        Ok(())
    }
}

/// A material of the scene that has an effect.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Kind)]
pub(crate) struct Animated {
    kind: Kind,
    #[uniform(0)]
    animation: Animation,
}

#[derive(ShaderType, Clone)]
struct Animation {
    colour: Vec3,
    opacity: f32,
}

/// An effect's number. It is compiled into the shader, for the sake of [`Quality::Plain`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Kind(u32);

const ON_TOP: Kind = Kind(Effect::Overlay as u32);

impl From<&Animated> for Kind {
    fn from(material: &Animated) -> Self {
        material.kind
    }
}

impl Animated {
    pub fn new(look: &sightline_scene::Material, effect: Effect) -> Self {
        let colour = look.colour * look.glow.max(1.0);
        Self { kind: Kind(effect as u32), animation: Animation { colour, opacity: look.opacity } }
    }
}

impl Material for Animated {
    fn vertex_shader() -> ShaderRef {
        EFFECT_SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        EFFECT_SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    /// Only orders the drawing: bubbles and steam come after the water they rise from.
    fn depth_bias(&self) -> f32 {
        if self.kind == ON_TOP { 100.0 } else { 0.1 }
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
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let kind = ShaderDefVal::UInt("KIND".into(), key.bind_group_data.0);
        descriptor.fragment.iter_mut().for_each(|fragment| fragment.shader_defs.push(kind.clone()));
        descriptor.vertex.shader_defs.push(kind);
        if let Some(depth) = descriptor.depth_stencil.as_mut().filter(|_| key.bind_group_data == ON_TOP) {
            depth.depth_compare = Some(CompareFunction::Always);
        }
        Ok(())
    }
}

/// One of the two layers of a highlight.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(HaloLayer)]
pub(crate) struct Halo {
    #[uniform(0)]
    colour: Vec4,
    layer: HaloLayer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum HaloLayer {
    /// The back of a swollen copy.
    Outline,
    /// The front, only where something else is nearer.
    Ghost,
}

impl From<HaloLayer> for Halo {
    fn from(layer: HaloLayer) -> Self {
        Self { colour: HIGHLIGHT.extend(1.0), layer }
    }
}

impl From<&Halo> for HaloLayer {
    fn from(material: &Halo) -> Self {
        material.layer
    }
}

impl Material for Halo {
    fn vertex_shader() -> ShaderRef {
        HALO_SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        HALO_SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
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
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if key.bind_group_data == HaloLayer::Outline {
            descriptor.primitive.cull_mode = Some(Face::Front);
            return Ok(());
        }
        descriptor.vertex.shader_defs.push("GHOST".into());
        if let (Some(fragment), Some(depth)) = (&mut descriptor.fragment, &mut descriptor.depth_stencil) {
            fragment.shader_defs.push("GHOST".into());
            // Bevy's depth is reversed: less is farther.
            depth.depth_compare = Some(CompareFunction::Less);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_unpacks_as_the_shader_reads_it() {
        let tag = surface_tag([1.0, 7.0], -0.012).0;
        assert_eq!(tag.to_le_bytes()[..2], [128, 255], "a shade past burnt stays burnt");
        assert_eq!(tag.cast_signed() >> 16, -12);
        assert_eq!(surface_tag([-1.0, f32::NAN], 0.0).0, 0);
    }
}
