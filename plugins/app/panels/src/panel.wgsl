// Pictures, and rounded boxes and glyphs in flat colour, with edges as sharp as the pixels allow at any distance.
// No light, exposure or in-shader tone mapping touches them.

#import bevy_pbr::mesh_functions::{get_world_from_local, mesh_position_local_to_clip}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var atlas: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var atlas_sampler: sampler;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) shape: vec4<f32>,
    @location(3) colour: vec4<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) shape: vec4<f32>,
    @location(2) @interpolate(flat) colour: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let clip = mesh_position_local_to_clip(get_world_from_local(in.instance), vec4(in.position, 1.0));
    return Fragment(clip, in.uv, in.shape, in.colour);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let across = dpdx(in.uv);
    let down = dpdy(in.uv);
    if in.shape.w < -1.5 {
        let from_middle = abs(in.uv - 0.5);
        let is_rim = in.shape.x > 0.0 && max(from_middle.x, from_middle.y) > 0.5 - in.shape.x;
        return select(vec4(textureSampleGrad(atlas, atlas_sampler, in.uv, across, down).rgb, 1.0), in.colour, is_rim);
    }
    var cover = 0.0;
    if in.shape.w < 0.0 {
        let corner = abs(in.uv) - in.shape.xy + in.shape.z;
        let outside = length(max(corner, vec2(0.0))) + min(max(corner.x, corner.y), 0.0) - in.shape.z;
        cover = saturate(0.5 - outside / max(length(across), length(down)));
    } else {
        // The atlas has no mipmaps, so average over the pixel, keeping clear of the neighbouring glyphs.
        for (var tap = 0; tap < 16; tap++) {
            let offset = (vec2(f32(tap % 4), f32(tap / 4)) - 1.5) / 4.0;
            let uv = in.uv + across * offset.x + down * offset.y;
            let inside = all(uv >= in.shape.xy) && all(uv <= in.shape.zw);
            cover += select(0.0, textureSampleLevel(atlas, atlas_sampler, uv, 0.0).a / 16.0, inside);
        }
        // Blending in linear light swells light type and starves dark type.
        cover = select(1.0 - pow(1.0 - saturate(cover), 2.2), pow(cover, 1.35), in.colour.g > 0.1);
    }
    return vec4(in.colour.rgb, in.colour.a * cover);
}
