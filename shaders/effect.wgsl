// Flames, steam, bubbles and streams: unlit, and animated about the origin of each part.

#import bevy_pbr::{
    forward_io::Vertex,
    mesh_functions::{get_world_from_local, mesh_normal_local_to_world},
    mesh_view_bindings::{globals, view},
}

// Twin of `Animation` in plugins/app/render/src/materials.rs.
struct Animation {
    colour: vec3<f32>,
    opacity: f32,
}

// In the order of `Effect` in crates/core/scene/src/look.rs.
const KIND = #{KIND}u;
const FLAME = 0u;
const WISP = 1u;
const BUBBLE = 2u;
const STREAM = 3u;
const GLOW = 4u;

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> animation: Animation;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let anchor = vec3(in.uv, in.uv_b.x);
    let own = fract(sin(dot(anchor, vec3(1271.3, 3117.1, 747.7))) * 437.585);
    let time = globals.time + own * 20.0;
    var offset = in.position - anchor;
    var colour = vec4(animation.colour * in.color.rgb, animation.opacity);
    switch KIND {
        case FLAME: {
            let up = saturate(offset.y / 0.022);
            colour = vec4(colour.rgb + vec3(0.25, 0.55, 0.4) * pow(1.0 - up, 3.0), colour.a * (1.0 - 0.45 * up));
            offset *= 1.0 + up * (0.14 * sin(time * 23.0) + 0.1 * sin(time * 37.0));
        }
        case WISP: {
            let age = fract(time * (0.32 + 0.16 * own));
            let sway = vec2(sin(time * 1.3 + age * 4.0), cos(time * 0.9 + age * 5.0)) * 0.03 * age;
            offset = offset * (0.5 + 1.3 * age) + vec3(sway.x, 0.3 * age + 0.01, sway.y);
            colour.a *= smoothstep(0.0, 0.15, age) * (1.0 - age);
        }
        case BUBBLE: {
            offset *= sqrt(fract(time * (1.6 + 1.4 * own)));
        }
        case STREAM: {
            let ripple = 1.0 + 0.14 * sin(offset.y * 31.0 + time * 24.0);
            offset *= vec3(ripple, 1.0, ripple);
        }
        case GLOW: {
            colour.a *= 0.9 + 0.1 * sin(time * 2.0);
        }
        default: {}
    }
    let world = get_world_from_local(in.instance_index) * vec4(anchor + offset, 1.0);
    let normal = mesh_normal_local_to_world(in.normal, in.instance_index);
    return Varyings(view.clip_from_world * world, world.xyz, normal, colour);
}

// Gives premultiplied alpha, so a colour with little alpha adds light.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let facing = saturate(abs(dot(normalize(in.normal), normalize(view.world_position - in.world))));
    var colour = in.colour.rgb;
    var alpha = in.colour.a;
    var hides = 1.0;
    switch KIND {
        case FLAME: {
            alpha *= smoothstep(0.0, 0.6, facing);
            hides = 0.8;
        }
        case WISP: {
            alpha *= pow(facing, 4.0);
        }
        case BUBBLE: {
            alpha *= 1.0 - 0.75 * facing;
        }
        case STREAM: {
            let glint = smoothstep(0.3, 1.0, sin(in.world.y * 90.0 + globals.time * 30.0 + in.normal.x * 3.0));
            colour = colour * (0.55 + 0.45 * facing) + 0.3 * glint * facing;
        }
        case GLOW: {
            hides = 0.3;
        }
        default: {}
    }
    return vec4(colour * alpha, alpha * hides);
}
