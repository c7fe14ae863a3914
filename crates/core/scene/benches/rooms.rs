//! The gaze in a glTF room of a million triangles: a thousand lumpy objects on a floor.

use std::{error::Error, fs, hint::black_box, time::Instant};

use bevy_math::{Vec2, Vec3, ops};
use serde_json::json;
use sightline_bench::{Target::*, figure, quantile};
use sightline_files::{Library, Source};
use sightline_scene::Scene;
use sightline_tick::{Ray, Stage};

const OBJECTS: usize = 1000;
/// Round each object, and from its top to its bottom: a thousand triangles.
const FACETS: [u32; 2] = [25, 20];
const RAYS: usize = 100_000;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let point = |at: u32| {
        let (round, down) =
            ((at % (FACETS[0] + 1)) as f32 / FACETS[0] as f32, (at / (FACETS[0] + 1)) as f32 / FACETS[1] as f32);
        let (way, (level, up)) =
            (Vec2::from_angle(round * std::f32::consts::TAU), ops::sin_cos(down * std::f32::consts::PI));
        Vec3::new(way.x * level, up, way.y * level) * (0.15 + 0.03 * ops::sin(40.0 * down) * way.x)
    };
    let points = Vec::from_iter((0..(FACETS[0] + 1) * (FACETS[1] + 1)).map(point));
    let corners = (0..FACETS[0] * FACETS[1]).map(|at| at + at / FACETS[0]);
    let indices =
        Vec::from_iter(corners.flat_map(|at| [0, 1, FACETS[0] + 2, 0, FACETS[0] + 2, FACETS[0] + 1].map(|by| at + by)));
    let floor = [[-6, -6], [-6, 6], [6, 6], [-6, -6], [6, 6], [6, -6]].map(|[x, z]| Vec3::new(x as f32, 0.0, z as f32));
    let numbers = points.iter().chain(&floor).flat_map(|point| point.to_array()).flat_map(f32::to_le_bytes);
    let data = Vec::from_iter(numbers.chain(indices.iter().flat_map(|index| index.to_le_bytes())));
    let positions = |first: usize, count: usize| json!({ "bufferView": 0, "byteOffset": 12 * first, "count": count, "componentType": 5126, "type": "VEC3", "min": [-6, -6, -6], "max": [6, 6, 6] });
    let place = |at: usize| {
        let way = Vec2::from_angle(at as f32 * 2.4) * (1.5 + 4.0 * (at as f32 / OBJECTS as f32));
        json!({ "name": format!("object {at}"), "mesh": 0, "translation": [way.x, 0.2 + (at % 7) as f32 * 0.4, way.y] })
    };
    let room = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "room.bin", "byteLength": data.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": data.len() }],
        "accessors": [
            positions(0, points.len()),
            positions(points.len(), floor.len()),
            { "bufferView": 0, "byteOffset": 12 * (points.len() + floor.len()), "count": indices.len(), "componentType": 5125, "type": "SCALAR" },
        ],
        "meshes": [
            { "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 0 }, "indices": 2 }] },
            { "primitives": [{ "attributes": { "POSITION": 1 } }] },
        ],
        "nodes": Vec::from_iter((0..OBJECTS).map(place).chain([json!({ "name": "floor", "mesh": 1 })])),
    });
    fs::write(folder.path().join("room.bin"), data)?;
    fs::write(folder.path().join("room.gltf"), room.to_string())?;

    let began = Instant::now();
    let scene = Scene::shared(
        &Source::open(&folder.path().join("room.gltf")).map_err(|it| it.to_string())?,
        &Library::default(),
    )?;
    let (loading_s, triangles) = (began.elapsed().as_secs_f64(), scene.props().triangles());
    figure(
        &format!("Loading a room of {triangles} triangles, with its floor and its hierarchy"),
        loading_s,
        "s",
        Untargeted,
    );
    let (stage, mut hits) = (Stage::default(), 0);
    // Each ray is far from the last, so that little of the hierarchy is in the processor's cache.
    let times_us = Vec::from_iter((0..RAYS).map(|at| {
        let (way, up) = (Vec2::from_angle(at as f32 * 2.4), (at as f32 * 0.618).fract() * 0.9 - 0.6);
        let (ray, began) = (Ray::through(Vec3::Y * 1.6, Vec3::new(way.x, 1.6 + up, way.y)), Instant::now());
        hits += usize::from(black_box(scene.surfaces().meet(&stage, &ray)).is_some());
        began.elapsed().as_secs_f64() * 1e6
    }));
    eprintln!("{hits} of {RAYS} rays met something, and the room has {} solids", scene.room().solids.len());
    figure("A gaze sample in it, median", quantile(times_us.clone(), 0.5), "µs", Under(50.0));
    figure("99th percentile", quantile(times_us, 0.99), "µs", Under(50.0));
    Ok(())
}
