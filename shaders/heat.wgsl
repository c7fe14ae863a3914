// The gaze heat map. One triangle covers the picture; each pixel finds its place in the world from the depth of the
// scene, and looks that up in a grid of dwell times. So it lies on everything opaque, whatever its material.

#import bevy_pbr::{
    prepass_utils::prepass_depth,
    view_transformations::{frag_coord_to_ndc, position_ndc_to_world},
}

// Twin of `HeatMap` in plugins/app/viewer/src/heat.rs.
struct Grid {
    origin: vec3<f32>,
    size: vec3<f32>,
    ramp: array<vec4<f32>, 5>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> grid: Grid;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var cells: texture_3d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var cells_sampler: sampler;

@vertex
fn vertex(@location(0) position: vec3<f32>) -> @builtin(position) vec4<f32> {
    return vec4(position.xy, 1.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let depth = max(prepass_depth(pixel, 0u), 1e-6);
    let place = (position_ndc_to_world(vec3(frag_coord_to_ndc(pixel).xy, depth)) - grid.origin) / grid.size;
    let inside = all(place > vec3(0.0)) && all(place < vec3(1.0));
    let steps = 4.0 * select(0.0, textureSampleLevel(cells, cells_sampler, place, 0.0).r, inside);
    var colour = mix(grid.ramp[0], grid.ramp[1], saturate(steps));
    colour = mix(colour, grid.ramp[2], saturate(steps - 1.0));
    colour = mix(colour, grid.ramp[3], saturate(steps - 2.0));
    return mix(colour, grid.ramp[4], saturate(steps - 3.0));
}
