//! Includes, overrides, faults and limits.

use std::fs;

use bevy_math::Vec3;
use sightline_files::{Library, Problems, Source};
use sightline_scene::{Beam, Scene};

use crate::{VERSION_1, load};

fn from_files(files: &[(String, String)]) -> Result<Scene, Problems> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    for (name, text) in files {
        let format = if name.ends_with(".toml") { "format = 'scene/1'\n" } else { "" };
        fs::write(folder.path().join(name), format!("{format}{text}")).unwrap();
    }
    let library = Library::new([("scenes/fixture.toml", VERSION_1)]);
    Scene::load(&Source::open(&folder.path().join(&files[0].0)).unwrap(), &library)
}

fn files<const N: usize>(files: [(&str, &str); N]) -> [(String, String); N] {
    files.map(|(name, text)| (name.to_owned(), text.to_owned()))
}

#[test]
fn version_1_loads() {
    let scene = load("").unwrap();
    assert!(scene.room().start.forward().abs_diff_eq(Vec3::NEG_X, 1e-6));
    assert_eq!(scene.room().solids.len(), 1);
    assert_eq!(scene.lights()[1].beam, Beam::Sun { direction: Vec3::NEG_Y });
    let (_, clay) = scene.materials().find(|(name, _)| *name == "clay").unwrap();
    assert!((clay.colour.x - 0.2159).abs() < 1e-3, "colours become linear");
    assert_eq!(scene.model("all").unwrap().meshes.keys().collect::<Vec<_>>(), ["clay", "fire"]);
    assert!(scene.model_names().any(|name| name == "left-hand-closed"));
}

#[test]
fn every_fault_is_reported_at_once_with_its_line() {
    let lines = [
        ("[materials]", ""),
        ("a = { colour = 'red' }", "`red` is not a colour"),
        ("b = { colour = '#ffffff', roughness = 2 }", "out of range for `roughness`"),
        ("[lights]", ""),
        ("x = { kind = 'point', lux = 1 }", "needs `at`"),
        ("[models.m]", ""),
        ("parts = [", ""),
        ("{ box = [1, 1, 1], material = 'cley' },", "Did you mean `clay`?"),
        ("{ box = [1, nan, 1], material = 'clay' },", "NaN is out of range"),
        ("{ box = [1, 1, 1] },", "no material"),
        ("{ box = [1, 1, 1], ball = [1, 1, 1], material = 'clay' },", "2 shapes"),
        ("{ tube = [[0, 0, 0], [0, 1, 0]], material = 'clay' },", "needs a `radius`"),
        ("{ lathe = [[1, 1]], material = 'clay' },", "has 1 points"),
        ("{ text = '語', height = 1, material = 'clay' },", "cannot be lettered"),
        ("{ model = 'arow' },", "Did you mean `arrow`?"),
        ("{ model = 'm' },", "a part of itself"),
        ("{ model = 'arrow', repeat = { count = -1 } },", "out of range for `count`"),
        ("]", ""),
        ("[models.n]", ""),
        ("gltf = 'missing.glb'", "no glTF file"),
        ("[room]", ""),
        ("inside = { min = [0, 0, 0], max = [4, 3, 4] }", ""),
        ("start = { at = [9, 0, 0] }", "nobody can stand"),
        ("solids = [{ min = [1, 1, 1], max = [0, 2, 2] }]", "no inside"),
    ];
    let problems = load(&lines.map(|line| line.0).join("\n")).unwrap_err();
    let expected: Vec<_> = (3..).zip(lines).filter(|(_, line)| !line.1.is_empty()).collect();
    assert_eq!(problems.iter().count(), expected.len(), "{problems}");
    for (problem, (line, (_, words))) in problems.iter().zip(expected) {
        assert!(problem.line == Some(line) && problem.to_string().contains(words), "{problem}");
    }
}

#[test]
fn an_override_survives_a_second_include_of_what_it_overrode() {
    let scene = from_files(&files([
        ("top.toml", "include = ['bare', 'other']"),
        ("bare.toml", "include = ['fixture']\n[props.table]"),
        ("other.toml", "include = ['fixture']"),
    ]));
    assert_eq!((load("").unwrap().props().triangles(), scene.unwrap().props().triangles()), (12, 0));
}

#[test]
fn a_cycle_of_includes_is_named_however_its_paths_are_spelled() {
    let cycle = files([("a.toml", "include = ['fixture', 'sub\\b']"), ("sub/b.toml", "include = ['../a']")]);
    let problems = from_files(&cycle).unwrap_err().to_string();
    assert!(problems.contains("b.toml:2: `../a` includes this file in turn"), "{problems}");
}

#[test]
fn a_missing_include_is_not_blamed_on_the_names_it_declares() {
    let problems = from_files(&files([("a.toml", "include = ['gone']\n[models.m]\nparts = [{ model = 'x' }]")]));
    assert_eq!(problems.unwrap_err().iter().map(|problem| problem.line).collect::<Vec<_>>(), [Some(2)]);
}

#[test]
fn limits_hold() {
    let includes = |depth: usize| {
        let next = |level: usize| if level == depth { "fixture".to_owned() } else { (level + 1).to_string() };
        let file = |level| (format!("{level}.toml"), format!("include = ['{}']", next(level)));
        from_files(&(1..=depth).map(file).collect::<Vec<_>>())
    };
    assert!(includes(8).is_ok());
    assert!(includes(9).unwrap_err().to_string().contains("included 8 deep"));

    let nested = |depth: usize, count: usize| {
        let model = |level| format!("m{level}.parts = [{{ model = 'm{}', repeat.count = {count} }}]\n", level + 1);
        load(&format!("[models]\nm{depth} = {{}}\n{}", (0..depth).map(model).collect::<String>()))
    };
    assert!(nested(8, 2).is_ok());
    assert!(nested(1000, 1).unwrap_err().to_string().contains("nest at most 8"));
    assert!(nested(8, 1000).unwrap_err().to_string().contains("at most 4000000 triangles"));
}
