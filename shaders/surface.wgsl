// Every lit material of a scene: a pattern, cooking by side, and darkened corners.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_functions::{get_local_from_world, get_tag},
    mesh_view_bindings::{lights, view},
    pbr_fragment::pbr_input_from_vertex_output,
    pbr_functions::apply_pbr_lighting,
    shadow_sampling::sample_shadow_map_hardware,
    shadows::world_to_directional_light_local,
}
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif

// Twin of `Finish` in plugins/app/render/src/materials.rs.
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
    ambient_lux: vec3<f32>,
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

// Tilts a normal by a pattern's slopes, using the screen's derivatives so that meshes need no tangents.
fn bumped(normal: vec3<f32>, position: vec3<f32>, uv: vec2<f32>, slope: vec2<f32>) -> vec3<f32> {
    let across_y = cross(dpdy(position), normal);
    let across_x = cross(normal, dpdx(position));
    let area = dot(dpdx(position), across_y);
    let gradient = dot(slope, dpdx(uv)) * across_y + dot(slope, dpdy(uv)) * across_x;
    return normalize(normal - gradient * sign(area) / max(abs(area), 1e-14));
}

// Not Bevy's `sample_directional_cascade`, which branches on a uniform: see `Quality::Plain`.
fn sun_shadow(position: vec4<f32>, normal: vec3<f32>) -> f32 {
    let sun = &lights.directional_lights[0];
    let bias = (*sun).shadow_normal_bias * (*sun).cascades[0].texel_size * normal
        + (*sun).shadow_depth_bias * (*sun).direction_to_light;
    let place = world_to_directional_light_local(0u, 0u, position + vec4(bias, 0.0));
    return mix(1.0, sample_shadow_map_hardware(place.xy, place.z, i32((*sun).depth_texture_base_index)), place.w);
}

// A likeness of the full lighting, from the one sun that is left and a sketch of the surroundings.
fn plain_light(in: VertexOutput, normal: vec3<f32>, eye: vec3<f32>, colour: vec3<f32>, roughness: f32, open: f32) -> vec3<f32> {
    let matt = colour * (1.0 - finish.metal);
    let shiny = mix(vec3(0.04), colour, finish.metal);
    let mirrored = reflect(-eye, normal);
    let streaks = (1.0 - roughness) * 0.4 * sin(mirrored.x * 5.0 + mirrored.z * 3.0);
    let around = matt * (0.95 + 0.18 * normal.y) + shiny * (0.9 + 0.3 * mirrored.y + streaks);
    var lux = finish.ambient_lux * open * around;

    let sun = lights.directional_lights[0].direction_to_light;
    var sunlit = saturate(dot(normal, sun)) * f32(lights.n_directional_lights > 0u);
    let shadow = sun_shadow(in.world_position, in.world_normal);
    sunlit *= select(1.0, shadow, (lights.directional_lights[0].flags & 1u) != 0u);
    let tightness = 2.0 / max(roughness * roughness * roughness * roughness, 0.002);
    let glint = pow(saturate(dot(normal, normalize(sun + eye))), tightness) * (tightness + 2.0) / 8.0;
    lux += lights.directional_lights[0].color.rgb * sunlit * (matt + shiny * glint);
    return lux * view.exposure / 3.1416;
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let position = in.world_position.xyz;
    let smooth_normal = normalize(in.world_normal);
    let eye = normalize(view.world_position - position);
    var normal = smooth_normal;
    var roughness = finish.roughness;
    var texel = vec4(0.0, vec3(128.0 / 255.0));
#ifdef TEXTURED
    let uv = vec2(dot(finish.pattern_from_uv.xy, in.uv), dot(finish.pattern_from_uv.zw, in.uv));
    texel = textureSample(pattern, pattern_sampler, uv);
    normal = bumped(normal, position, uv, (texel.ba - 128.0 / 255.0) * finish.relief);
#endif
    var colour = mix(finish.colour, finish.grain, texel.r);

#ifdef COOKS
    // Packed by `surface_tag` in plugins/app/render/src/materials.rs.
    let tag = get_tag(in.instance_index);
    let sides = unpack4x8unorm(tag).xy * 2.0;
    let middle = f32(bitcast<i32>(tag) >> 16u) / 1000.0;
    let local = (get_local_from_world(in.instance_index) * in.world_position).xyz;
    let mottle = 0.65 * blotches(local * 150.0) + 0.35 * blotches(local * 470.0);
    let shade = mix(sides.x, sides.y, smoothstep(-0.004, 0.004, local.y - middle + 0.002 * mottle));
    // What faces up or down has touched the pan, and sears most.
    let sear = smoothstep(-0.5, 0.8, mottle) * (0.35 + 0.65 * smooth_normal.y * smooth_normal.y);
    let done = finish.done * mix(vec3(1.1), vec3(0.5, 0.3, 0.2), sear) * (1.0 - 0.25 * texel.r);
    let charred = smoothstep(1.15, 1.85, shade + 0.2 * mottle);
    colour = mix(colour, done, smoothstep(0.15, 0.9, shade + 0.15 * mottle));
    colour = mix(colour, finish.burnt * (1.0 - 0.7 * mottle), charred);
    roughness = mix(roughness, 0.95, charred);
#endif
    colour *= in.color.rgb * texel.g * (255.0 / 128.0);

    // A clear surface passes on less of its own colour, but mirrors as much as an opaque one.
    let glancing = 1.0 - saturate(dot(smooth_normal, eye));
    let opacity = mix(finish.opacity, 1.0, 0.5 * glancing * glancing * glancing);
    var light = colour * finish.glow;
#ifdef LIT
#ifdef PLAIN
    let open = 1.0 - 0.6 * crowding(position, smooth_normal, 0.26);
    light += plain_light(in, normal, eye, colour * opacity, roughness, open) * (1.0 - finish.glow);
#else
    let open = (1.0 - 0.4 * crowding(position, smooth_normal, 0.09))
        * (1.0 - 0.35 * crowding(position, smooth_normal, 0.24))
        * (1.0 - 0.35 * crowding(position, smooth_normal, 0.58));
    var pbr = pbr_input_from_vertex_output(in, is_front, false);
    pbr.N = normal;
    pbr.diffuse_occlusion = vec3(open);
    pbr.specular_occlusion = open;
    pbr.material.base_color = vec4(colour * opacity, 1.0);
    pbr.material.perceptual_roughness = roughness;
    pbr.material.metallic = finish.metal;
    light += apply_pbr_lighting(pbr).rgb * (1.0 - finish.glow);
#endif
#endif

#ifdef TONEMAP_IN_SHADER
    return tone_mapping(vec4(light, opacity), view.color_grading);
#else
    return vec4(light, opacity);
#endif
}
