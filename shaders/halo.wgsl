// A highlight, drawn with copies of a thing's meshes: a pulsing outline, and a ghost where something hides it.

#import bevy_pbr::{
    forward_io::Vertex,
    mesh_functions::{get_tag, get_world_from_local, mesh_normal_local_to_world},
    mesh_view_bindings::{globals, view},
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> colour: vec4<f32>;

// Only what is this far in front of a surface counts as hiding it, so that a thing does not haunt itself.
const GHOST_LEAD_M = 0.09;
const OUTLINE_RAD = 0.0075;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) to_eye: vec3<f32>,
    @location(1) normal: vec3<f32>,
}

fn pulse() -> f32 {
    return 0.5 + 0.5 * sin(globals.time * 5.0);
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    var world = (get_world_from_local(in.instance_index) * vec4(in.position, 1.0)).xyz;
    let normal = mesh_normal_local_to_world(in.normal, in.instance_index);
    let to_eye = view.world_position - world;
#ifdef GHOST
    world += normalize(to_eye) * min(GHOST_LEAD_M, 0.5 * length(to_eye));
#else
    world += normal * OUTLINE_RAD * (0.75 + 0.35 * pulse()) * clamp(length(to_eye), 0.5, 3.0);
    // The tag is the height of the thing's underside. Below it, the outline would vanish into the worktop.
    world.y = max(world.y, bitcast<f32>(get_tag(in.instance_index)) + 0.0006);
#endif
    return Varyings(view.clip_from_world * vec4(world, 1.0), to_eye, normal);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
#ifdef GHOST
    let rim = 1.0 - saturate(dot(normalize(in.normal), normalize(in.to_eye)));
    return vec4(colour.rgb, (0.3 + 0.45 * rim) * (0.7 + 0.3 * pulse()));
#else
    return vec4(colour.rgb + vec3(0.02, 0.3, 0.0) * pulse(), 1.0);
#endif
}
