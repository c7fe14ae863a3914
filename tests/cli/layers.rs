//! The folders are layers, and each imports only from itself and those below it.

use std::{collections::BTreeMap, fs, path::Path};

/// From the bottom up. Only tests and benchmarks use `crates/dev`.
const LAYERS: [&str; 8] = [
    "crates/core",
    "crates/io",
    "crates/assist",
    "crates/study",
    "crates/analysis",
    "plugins/trial",
    "plugins/tasks",
    "plugins/app",
];

struct Crate {
    folder: String,
    layer: &'static str,
    uses: Vec<String>,
}

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// By name.
fn crates() -> BTreeMap<String, Crate> {
    let root: toml::Table = read("Cargo.toml").parse().unwrap();
    let ours = root["workspace"]["dependencies"].as_table().unwrap().iter().filter_map(|(name, dependency)| {
        let folder = dependency.get("path")?.as_str().filter(|folder| !folder.starts_with("crates/dev/"))?;
        let layer = LAYERS.into_iter().find(|layer| folder.starts_with(&format!("{layer}/"))).expect(folder);
        let manifest: toml::Table = read(&format!("{folder}/Cargo.toml")).parse().unwrap();
        let targets = manifest.get("target").into_iter().flat_map(|targets| targets.as_table().unwrap().values());
        let tables = manifest.get("dependencies").into_iter().chain(targets.filter_map(|it| it.get("dependencies")));
        let uses = tables.flat_map(|table| table.as_table().unwrap().keys().cloned()).collect();
        Some((name.clone(), Crate { folder: folder.into(), layer, uses }))
    });
    ours.collect()
}

/// Why a crate in one layer may not use another crate, which is in a layer if it is ours.
fn objection(layer: &str, used: &str, used_layer: Option<&str>) -> Option<&'static str> {
    let height = |layer| LAYERS.iter().position(|known| *known == layer);
    let is_ecs = ["bevy_app", "bevy_derive", "bevy_ecs"].contains(&used);
    match used_layer {
        Some("plugins/tasks") => Some("only src/ knows the tasks"),
        Some(other) => (height(other) > height(layer)).then_some("it is in a higher layer"),
        None if used.starts_with("sightline") => Some("it is for tests"),
        None if !used.starts_with("bevy") || used == "bevy_math" || layer == "plugins/app" => None,
        None => (!is_ecs || layer.starts_with("crates/")).then_some("this layer builds without it"),
    }
}

#[test]
fn every_import_runs_downwards_and_only_the_app_links_the_renderer() {
    let crates = crates();
    assert!(LAYERS.iter().all(|layer| crates.values().any(|it| it.layer == *layer)));
    let mut faults = Vec::new();
    for (name, Crate { layer, uses, .. }) in &crates {
        for used in uses {
            let why = objection(layer, used, crates.get(used).map(|it| it.layer));
            faults.extend(why.map(|why| format!("{name} may not use {used}: {why}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(!crates["sightline-viewer"].uses.contains(&"sightline-operator".into()));
}

#[test]
fn the_rules_refuse_what_they_are_meant_to() {
    for (layer, used, used_layer) in [
        ("crates/assist", "sightline-session", Some("crates/study")),
        ("plugins/app", "sightline-asking", Some("plugins/tasks")),
        ("plugins/tasks", "sightline-selection", Some("plugins/tasks")),
        ("plugins/tasks", "bevy", None),
        ("crates/core", "bevy_ecs", None),
    ] {
        assert!(objection(layer, used, used_layer).is_some(), "{layer} {used}");
    }
}

#[test]
fn clippy_holds_all_trial_code_to_the_rules_of_determinism() {
    let in_a_tick = ["sightline-tick", "sightline-gaze", "sightline-guidance"];
    for (name, Crate { folder, layer, .. }) in crates() {
        if in_a_tick.contains(&name.as_str()) || ["plugins/trial", "plugins/tasks"].contains(&layer) {
            let denial = "#![deny(clippy::disallowed_methods, clippy::disallowed_types)]";
            assert!(read(&format!("{folder}/src/lib.rs")).contains(denial), "{folder} lacks {denial}");
        }
    }
}
