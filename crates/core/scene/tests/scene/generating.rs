//! Meshes, patterns and clearance, and the budget of the built-in kitchen.

use std::f32::consts::PI;

use bevy_math::Vec3;
use sightline_files::{Library, Shelf};
use sightline_scene::{Clearance, Model, Pattern, Scene};

use crate::load;

fn model(part: &str) -> Model {
    load(&format!("[models.m]\nmaterial = 'clay'\nparts = [{{ {part} }}]")).unwrap().model("m").unwrap()
}

/// Right only for a closed surface that is wound outwards.
fn volume(model: &Model) -> f32 {
    let mesh = &model.meshes["clay"];
    let corners = mesh.triangles.iter().map(|triangle| triangle.map(|at| mesh.vertices[at as usize].position + 0.7));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn shapes_are_closed_face_outwards_and_have_the_volume_that_geometry_gives() {
    for (part, expected) in [
        ("box = [1, 2, 3]", 6.0),
        ("box = [1, 2, 3], scale = [-1, 1, 1], turn_deg = [10, 20, 30]", 6.0),
        ("box = [1, 1, 1], round = 0.2", 0.216 + 6.0 * 0.36 * 0.2 + 3.0 * PI * 0.04 * 0.6 + 4.0 / 3.0 * PI * 0.008),
        ("span = [[1, 1, 1], [0, 0, -1]], repeat = { count = 3, step = [2, 0, 0] }", 6.0),
        ("cylinder = [1, 2], sides = 64", 2.0 * PI),
        ("ball = [1, 2, 3], sides = 64", 8.0 * PI),
        ("lathe = [[0, 0], [1, 0], [0, 3]], sides = 64", PI),
        ("outline = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]], height = 1", 3.0),
        ("outline = [[0, 2], [1, 2], [1, 1], [2, 1], [2, 0], [0, 0]], height = 1, round = 0.01", 3.0),
        ("tube = [[0, 0, 0], [5, 0, 0], [10, 1, 1]], radius = 0.1, smooth = 4, sides = 64", PI * 0.01 * 10.29),
    ] {
        let model = model(part);
        assert!((volume(&model) / expected - 1.0).abs() < 0.015, "{part}: {} is not {expected}", volume(&model));
        let mesh = &model.meshes["clay"];
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|at| mesh.vertices[at as usize]);
            assert!((b.position - a.position).cross(c.position - a.position).dot(a.normal) > 0.0, "{part}");
        }
    }
}

#[test]
fn a_scatter_follows_its_seed_and_keeps_to_its_disc() {
    let scatter =
        |seed| model(&format!("box = [0.01, 0.01, 0.01], scatter = {{ count = 50, radius = 1, seed = {seed} }}"));
    assert_eq!(scatter(1), scatter(1));
    assert_ne!(scatter(1), scatter(2));
    let (low, high) = scatter(1).bounds();
    assert!([-low.x, -low.z, high.x, high.z].iter().all(|reach| (0.8..1.01).contains(reach)));
}

#[test]
fn patterns_repeat_without_a_seam_and_have_every_mipmap() {
    use Pattern::*;
    for pattern in [Wood, Planks, Tiles, Bricks, Speckle, Veins, Brushed, Weave, Mottle, Stripes] {
        let (levels, side) = (pattern.mipmaps(), Pattern::SIDE);
        assert!(levels.iter().map(Vec::len).eq((0..10).map(|level| (side >> level).pow(2))));
        for (along, across) in [(1, side), (side, 1)] {
            let mask = |line: usize, at: usize| levels[0][line % side * across + at * along][0];
            let jump = |line| (0..side).map(|at| u32::from(mask(line, at).abs_diff(mask(line + 1, at)))).sum::<u32>();
            let inner = (0..side - 1).map(jump).max().unwrap();
            assert!(inner > 0 && jump(side - 1) <= inner * 3 / 2, "{pattern:?}");
        }
    }
}

#[test]
fn clearance_is_the_distance_to_the_nearest_prop() {
    let scene = load("").unwrap();
    let grid = Clearance::measure(&scene.props(), &scene.room().inside);
    for (point, expected) in [([0.0, 1.2, 0.0], 0.2), ([0.8, 1.28, 0.0], 0.41), ([1.8, 2.0, 1.8], Clearance::REACH)] {
        let cell = ((Vec3::from(point) - grid.origin) / grid.cell).round().as_uvec3();
        let found = grid.distances[(cell.x + grid.counts.x * (cell.y + grid.counts.y * cell.z)) as usize];
        assert!((f32::from(found) / 255.0 * Clearance::REACH - expected).abs() < 0.03, "{point:?}: {found}");
    }
}

#[test]
fn every_scene_has_the_models_that_a_headset_scales() {
    let scene = load("").unwrap();
    let rod = ([-1.0, -1.0, -1.0], [1.0, 1.0, 0.0]);
    for (name, (low, high)) in [
        ("finger-bone", rod),
        ("pointer-ray", rod),
        ("finger-joint", ([-1.0; 3], [1.0; 3])),
        ("pointer-dot", ([-1.0; 3], [1.0; 3])),
        ("teleport-mark", ([-0.22, 0.0, -0.22], [0.22, 0.0, 0.22])),
    ] {
        let bounds = scene.model(name).unwrap().bounds();
        assert!(bounds.0.abs_diff_eq(low.into(), 0.1) && bounds.1.abs_diff_eq(high.into(), 0.1), "{name}: {bounds:?}");
    }
}

#[test]
fn the_kitchen_keeps_to_its_budget_and_its_food_to_its_stated_size() {
    let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).unwrap();
    let source = library.open(Shelf::Scenes, "kitchen").unwrap();
    let scene = Scene::load(&source, &library).unwrap_or_else(|problems| panic!("{problems}"));
    let models: usize = scene.model_names().map(|name| scene.model(name).unwrap().triangles()).sum();
    assert!(scene.props().triangles() + models < 250_000 && scene.props().meshes.len() < 40);

    let file: toml::Table = source.text().parse().unwrap();
    for (name, food) in file["task"]["foods"].as_table().unwrap() {
        let [radius, height] = ["radius", "height"].map(|key| food[key].as_float().unwrap() as f32);
        let (low, high) = scene.model(name).unwrap().bounds();
        assert!(low.y.abs() < 0.005 && (high.y - height).abs() < 0.006, "{name}: {low} to {high}");
        assert!(high.x.max(-low.x) < radius + 0.003, "{name}: {low} to {high}");
    }
}
