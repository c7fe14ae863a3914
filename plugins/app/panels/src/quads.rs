//! The vertices that `panel.wgsl` reads: a quad for each rounded box and each glyph.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat},
    prelude::*,
};

/// A glyph's corners in the atlas; or a box's half width, half height and corner radius, then -1; or
/// the share of a picture that its rim takes, two zeros, and -2.
pub(crate) const SHAPE: MeshVertexAttribute = MeshVertexAttribute::new("Shape", 0x5167_6874, VertexFormat::Float32x4);

#[derive(Default)]
pub(crate) struct Quads {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    shapes: Vec<Vec4>,
    colours: Vec<Vec4>,
}

impl Quads {
    pub(crate) fn rounded(&mut self, rect: Rect, radius: f32, colour: Color) {
        let half = rect.half_size();
        // Room for the softened edge.
        let outer = half + 0.004;
        let shape = half.extend(radius.min(half.min_element())).extend(-1.0);
        self.push([rect.center() - outer, rect.center() + outer], [-outer, outer], shape, colour);
    }

    pub(crate) fn picture(&mut self, rect: Rect, part: Rect, rim_share: f32) {
        let uvs = [part.min.with_y(part.max.y), part.max.with_y(part.min.y)];
        self.push([rect.min, rect.max], uvs, Vec4::new(rim_share, 0.0, 0.0, -2.0), Color::srgb_u8(235, 0, 20));
    }

    /// Copies the quads of a text that bevy_rich_text3d laid out.
    pub(crate) fn glyphs(&mut self, text: &Mesh, centre: Vec2, scale: f32, em: f32, colour: Color) {
        let (Some(VertexAttributeValues::Float32x3(positions)), Some(VertexAttributeValues::Float32x2(uvs))) =
            (text.attribute(Mesh::ATTRIBUTE_POSITION), text.attribute(Mesh::ATTRIBUTE_UV_0))
        else {
            return;
        };
        for (positions, uvs) in positions.chunks_exact(4).zip(uvs.chunks_exact(4)) {
            let [low, high] = [0, 3].map(|corner| centre + Vec3::from(positions[corner]).truncate() * scale);
            let [uv_low, uv_high] = [0, 3].map(|corner| Vec2::from(uvs[corner]));
            // The quads hug the ink, which would lose the pixels that a stem only partly covers.
            let margin = Vec2::splat(em * 0.1);
            let uv_margin = margin * (uv_high - uv_low) / (high - low);
            let shape = Vec4::from((uv_low.min(uv_high), uv_low.max(uv_high)));
            self.push([low - margin, high + margin], [uv_low - uv_margin, uv_high + uv_margin], shape, colour);
        }
    }

    pub(crate) fn into_mesh(self) -> Mesh {
        let firsts = (0..self.positions.len() as u32).step_by(4);
        let indices = firsts.flat_map(|first| [0, 1, 2, 1, 3, 2].map(|corner| first + corner)).collect();
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs)
            .with_inserted_attribute(SHAPE, self.shapes)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours)
            .with_inserted_indices(Indices::U32(indices))
    }

    fn push(&mut self, span: [Vec2; 2], uv_span: [Vec2; 2], shape: Vec4, colour: Color) {
        let corners = |[low, high]: [Vec2; 2]| [low, low.with_x(high.x), low.with_y(high.y), high];
        self.positions.extend(corners(span).map(|corner| corner.extend(0.0)));
        self.uvs.extend(corners(uv_span));
        self.shapes.extend([shape; 4]);
        self.colours.extend([colour.to_linear().to_vec4(); 4]);
    }
}
