//! `sightline preview`: a scene on its own.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Result, anyhow};
use bevy::math::Vec3;
use sightline_files::{Library, Problem, Problems, Shelf, suggest};
use sightline_scene::{Naming, Object, Scene};
use sightline_tick::{Pose, Thing};
use sightline_viewer::Loaded;

use crate::{launch, print, window};

const EYES_M: f32 = 1.62;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a .glb or .gltf file, or a built-in name such as `kitchen`
    scene: String,
    /// Show one of the scene's models in front of the starting position. A room or a panorama replaces the scene
    #[arg(long, value_name = "MODEL")]
    show: Option<String>,
    /// Print the starting position and where each area of interest is, and open no window
    #[arg(long, conflicts_with = "screenshot")]
    list: bool,
    /// Save a picture as PNG or JPEG, and open no window
    #[arg(long, value_name = "FILE", value_parser = |text: &str| super::replay::ending_in(text, &["png", "jpg", "jpeg"]))]
    screenshot: Option<PathBuf>,
    /// Where that picture is taken from [default: the eyes of someone at the start]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "screenshot")]
    at: Option<Vec3>,
    /// What it looks towards [default: straight ahead]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "screenshot")]
    towards: Option<Vec3>,
}

pub fn run(Args { scene, show, list, screenshot, at, towards }: Args) -> Result<()> {
    let load = move || {
        let library = launch::library();
        let scene = open(&scene, show.as_deref(), &library).map_err(|problems| problems.to_string());
        Loaded { scene, files: library.opened().iter().filter_map(|file| Some(file.path()?.into())).collect() }
    };
    let first = load();
    let (scene, things) = first.scene.clone().map_err(|problems| anyhow!(problems))?;
    let start = scene.room().start;
    if list {
        return Ok(print(listing(&scene, &things))?);
    }
    let Some(path) = screenshot else { return sightline_viewer::preview(window::engine()?, first, load) };
    let at = at.unwrap_or(start.position + Vec3::Y * EYES_M);
    let eye = Pose::facing(at, towards.map_or(start.forward(), |towards| towards - at));
    sightline_viewer::photograph(window::offscreen()?, (scene, things), eye, &path)?;
    Ok(print(format_args!("Saved {}", path.display()))?)
}

fn listing(scene: &Scene, things: &[Thing]) -> String {
    let spelled = |point: Vec3| {
        let Vec3 { x, y, z } = (point * 100.0).round() / 100.0 + 0.0;
        format!("[{x:.2}, {y:.2}, {z:.2}]")
    };
    let mut lines = vec![format!(
        "The fixed objects have {} triangles. The start is at {}.",
        scene.props().triangles(),
        spelled(scene.room().start.position)
    )];
    lines.extend(
        scene
            .surfaces()
            .areas()
            .map(|(name, (low, high))| format!("{name}: from {} to {}", spelled(low), spelled(high))),
    );
    lines.extend(
        scene
            .graspable()
            .iter()
            .map(|it| format!("{}: graspable, at {}", Naming::of(it).name, spelled(it.pose.position))),
    );
    let shown = scene.surfaces().objects(things).filter(|(object, _)| matches!(object, Object::Thing(..)));
    lines.extend(shown.map(|(object, spots)| format!("{}: shown, around {}", object.name(), spelled(spots[0]))));
    lines.join("\n")
}

fn open(name: &str, show: Option<&str>, library: &Library) -> Result<(Arc<Scene>, Vec<Thing>), Problems> {
    let scene = Scene::shared(&library.open(Shelf::Scenes, name)?, library)?;
    let thing = |model: &str| match () {
        () if scene.surfaces().bounds(model).is_none() => {
            Err(Problem::of_file(name, format!("has no model `{model}`"), suggest(model, scene.model_names())))
        }
        () if scene.surrounds(model) => Ok(Thing::new(0, model.into(), Pose::default())),
        () => Ok(Thing::new(0, model.into(), scene.room().start * Pose::upright(Vec3::new(0.0, 1.4, -1.2), 0.0))),
    };
    let things = Vec::from_iter(show.map(thing).transpose()?);
    Ok((scene, things))
}

fn point(text: &str) -> Result<Vec3, String> {
    let numbers = text.split(',').map(|text| text.trim().parse().ok().filter(|number: &f32| number.is_finite()));
    match numbers.collect::<Option<Vec<_>>>().as_deref() {
        Some(&[x, y, z]) => Ok(Vec3::new(x, y, z)),
        _ => Err("give three numbers in metres, such as 0,1.6,-2".into()),
    }
}
