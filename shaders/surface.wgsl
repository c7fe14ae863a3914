// Every lit material of a scene: a pattern, cooking by side, darkened corners and a highlight's sheen.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_functions::{get_local_from_world, get_tag},
    mesh_view_bindings::globals,
    pbr_fragment::pbr_input_from_vertex_output,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
}

// Twin of `Finish` in plugins/stage/src/materials.rs.
struct Finish {
    colour: vec3<f32>,
    opacity: f32,
    done: vec3<f32>,
    roughness: f32,
    burnt: vec3<f32>,
    metal: f32,
    grain: vec3<f32>,
    glow: f32,
    grid_origin: vec3<f32>,
    grid_reach: f32,
    grid_scale: vec3<f32>,
    relief: f32,
    pattern_from_uv: vec4<f32>,
    highlight: vec3<f32>,
    cooks: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> finish: Finish;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var pattern: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var pattern_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var clearance: texture_3d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var clearance_sampler: sampler;

// From -1 to 1. Bent sine waves are blotchy enough for food, and far cheaper than lattice noise.
fn blotches(p: vec3<f32>) -> f32 {
    let bent = p + 1.3 * sin(p.yzx * 0.83 + 1.7) + 0.6 * sin(p.zxy * 2.1);
    return dot(sin(bent), cos(bent.yzx * 1.17)) * 0.66;
}

// From 0 to 1: how much nearer other surfaces are than this one, seen from `height` above it.
fn crowding(position: vec3<f32>, normal: vec3<f32>, height: f32) -> f32 {
    let place = (position + normal * height - finish.grid_origin) * finish.grid_scale;
    let inside = all(place > vec3(0.0)) && all(place < vec3(1.0));
    let free = textureSampleLevel(clearance, clearance_sampler, place, 0.0).r * finish.grid_reach;
    let crowded = saturate(1.0 - free / height);
    return select(0.0, crowded * crowded, inside);
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var pbr = pbr_input_from_vertex_output(in, is_front, false);
    let position = in.world_position.xyz;
    let normal = pbr.N;

    let uv = vec2(dot(finish.pattern_from_uv.xy, in.uv), dot(finish.pattern_from_uv.zw, in.uv));
    let texel = textureSample(pattern, pattern_sampler, uv);

    // Bumps, from the pattern's slopes and the screen's derivatives, so that meshes need no tangents.
    let slope = (texel.ba - 128.0 / 255.0) * finish.relief;
    let across_y = cross(dpdy(position), normal);
    let across_x = cross(normal, dpdx(position));
    let area = dot(dpdx(position), across_y);
    let gradient = dot(slope, dpdx(uv)) * across_y + dot(slope, dpdy(uv)) * across_x;
    pbr.N = normalize(normal - gradient * sign(area) / max(abs(area), 1e-14));

    // Packed by `surface_tag` in plugins/stage/src/materials.rs.
    let tag = get_tag(in.instance_index);
    var colour = mix(finish.colour, finish.grain, texel.r);
    var roughness = finish.roughness;
    if finish.cooks != 0u {
        let local = (get_local_from_world(in.instance_index) * in.world_position).xyz;
        let sides = unpack4x8unorm(tag).xy * 2.0;
        let middle = f32(bitcast<i32>(tag) >> 17u) / 1000.0;
        let mottle = 0.65 * blotches(local * 150.0) + 0.35 * blotches(local * 470.0);
        let shade = mix(sides.x, sides.y, smoothstep(-0.004, 0.004, local.y - middle + 0.002 * mottle));
        // What faces up or down has touched the pan, and sears most.
        let sear = smoothstep(-0.5, 0.8, mottle) * (0.35 + 0.65 * normal.y * normal.y);
        let done = finish.done * mix(vec3(1.1), vec3(0.5, 0.3, 0.2), sear) * (1.0 - 0.25 * texel.r);
        let charred = smoothstep(1.15, 1.85, shade + 0.2 * mottle);
        colour = mix(colour, done, smoothstep(0.15, 0.9, shade + 0.15 * mottle));
        colour = mix(colour, finish.burnt * (1.0 - 0.7 * mottle), charred);
        roughness = mix(roughness, 0.95, charred);
    }
    colour *= in.color.rgb * texel.g * (255.0 / 128.0);

    let open = (1.0 - 0.4 * crowding(position, normal, 0.09))
        * (1.0 - 0.35 * crowding(position, normal, 0.24))
        * (1.0 - 0.35 * crowding(position, normal, 0.58));
    pbr.diffuse_occlusion = vec3(open);
    pbr.specular_occlusion = open;

    // A clear surface passes on less of its own colour, but mirrors as much as an opaque one.
    let glancing = pow(1.0 - saturate(dot(normal, pbr.V)), 3.0);
    let opacity = mix(finish.opacity, 1.0, 0.5 * glancing);
    pbr.material.base_color = vec4(colour * opacity, 1.0);
    pbr.material.perceptual_roughness = roughness;
    pbr.material.metallic = finish.metal;
    var light = colour * finish.glow;
    // From a glow of 1, a surface is its own light, like a lamp or the sky, and takes none from the room.
    if finish.glow < 1.0 {
        light += apply_pbr_lighting(pbr).rgb * (1.0 - finish.glow);
    }

    if (tag & 0x10000u) != 0u {
        let pulse = 0.5 + 0.5 * sin(globals.time * 5.0);
        light = mix(light, finish.highlight, 0.03 * pulse + 0.5 * glancing * (0.5 + 0.5 * pulse));
    }
    return main_pass_post_lighting_processing(pbr, vec4(light, opacity));
}
