//! Renders a scene to PNG files with no window, for whoever edits a room. See `docs/scenes.md`.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use bevy::{
    camera::{RenderTarget, ShadowLodOrigin},
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::ExitCondition,
    winit::WinitPlugin,
};
use clap::Parser;
use serde::{Deserialize, de::DeserializeOwned};
use sightline_files::{Library, Shelf, suggest};
use sightline_render::{Scenery, Shown, StagePlugin, asset_plugin, camera_look};
use sightline_scene::Scene;
use sightline_tick::{Pose, Thing};

/// Renders a scene to PNG files. Built-in scenes are read from the checkout, so an edit needs no rebuild.
#[derive(Parser)]
struct Arguments {
    /// A scene file or a built-in name
    scene: String,
    /// A picture: "png = 'hob.png', at = [0, 1.62, -0.8], towards = [0, 0.9, -1.7]", and perhaps `beacon`
    #[arg(long, required = true, value_parser = keys::<View>)]
    view: Vec<View>,
    /// A model to show: "model = 'fish', at = [0, 0.9, 0.3]", and perhaps `yaw_deg`, `scale`, `shade`, `highlighted`
    #[arg(long, value_parser = keys::<Placed>)]
    thing: Vec<Placed>,
    /// In pixels; pictures are 16 by 9
    #[arg(long, default_value_t = 1280, value_parser = clap::value_parser!(u32).range(16..=7680))]
    width: u32,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct View {
    png: PathBuf,
    at: [f32; 3],
    towards: [f32; 3],
    beacon: Option<[f32; 3]>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Placed {
    model: String,
    at: [f32; 3],
    #[serde(default)]
    yaw_deg: f32,
    scale: Option<[f32; 3]>,
    #[serde(default)]
    shade: [f32; 2],
    #[serde(default)]
    highlighted: bool,
}

fn keys<T: DeserializeOwned>(text: &str) -> Result<T> {
    Ok(format!("{{ {text} }}").parse::<toml::Value>()?.try_into()?)
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.."))?;
    let source = library.open(Shelf::Scenes, &arguments.scene).map_err(sightline_files::Problems::from)?;
    let scene = Scene::load(&source, &library)?;

    let mut shown = Shown::default();
    let mut models = vec![scene.props()];
    for (id, placed) in (0..).zip(arguments.thing) {
        let unknown =
            || format!("there is no model `{}`. {}", placed.model, suggest(&placed.model, scene.model_names()));
        models.push(scene.model(&placed.model).with_context(unknown)?);
        let pose = Pose::upright(placed.at.into(), placed.yaw_deg.to_radians());
        let (scale, shade) = (placed.scale.map_or(Vec3::ONE, Vec3::from), placed.shade);
        let plain = Thing::new(id, placed.model.into(), pose);
        shown.stage.things.push(Thing { scale, shade, highlighted: placed.highlighted, ..plain });
    }
    for (what, models) in [("props", &models[..1]), ("things", &models[1..])] {
        let triangles: usize = models.iter().map(|model| model.triangles()).sum();
        let meshes: usize = models.iter().map(|model| model.meshes.len()).sum();
        println!("{what}: {triangles} triangles in {meshes} meshes");
    }

    let mut app = App::new();
    let plugins = DefaultPlugins
        .set(asset_plugin())
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<PipelinedRenderingPlugin>()
        .disable::<WinitPlugin>();
    app.add_plugins((plugins, StagePlugin)).insert_resource(Scenery(Arc::new(scene))).insert_resource(shown);
    app.finish();
    app.cleanup();

    let size = UVec2::new(arguments.width, arguments.width * 9 / 16);
    let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
    let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
    let lens = Projection::Perspective(PerspectiveProjection { fov: 60_f32.to_radians(), near: 0.03, ..default() });
    let camera = (Camera3d::default(), RenderTarget::from(target.clone()), lens, camera_look(), ShadowLodOrigin);
    let camera = app.world_mut().spawn(camera).id();
    // Shaders, and any glTF files, take some frames to load.
    for _ in 0..if models.iter().all(|model| model.files.is_empty()) { 2 } else { 30 } {
        frame(&mut app)?;
    }
    for view in &arguments.view {
        let eye = Transform::from_translation(view.at.into()).looking_at(view.towards.into(), Vec3::Y);
        app.world_mut().entity_mut(camera).insert(eye);
        let mut shown = app.world_mut().resource_mut::<Shown>();
        shown.body.head = Some(Pose::new(eye.translation, eye.rotation));
        shown.stage.beacon = view.beacon.map(Vec3::from);
        let (picture, took) = capture(&mut app, &target)?;
        picture.try_into_dynamic()?.to_rgb8().save(&view.png).with_context(|| view.png.display().to_string())?;
        println!("{}: {} ms a frame", view.png.display(), took.as_millis());
    }
    Ok(())
}

fn frame(app: &mut App) -> Result<Duration> {
    let start = Instant::now();
    app.update();
    app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
    ensure!(app.should_exit().is_none(), "the renderer stopped");
    Ok(start.elapsed())
}

/// The picture, and how long the quickest of its frames took.
fn capture(app: &mut App, target: &Handle<Image>) -> Result<(Image, Duration)> {
    let mut quickest = frame(app)?;
    let (sender, pictures) = mpsc::channel();
    let keep = move |shot: On<ScreenshotCaptured>| drop(sender.send(shot.image.clone()));
    app.world_mut().spawn(Screenshot::image(target.clone())).observe(keep);
    for _ in 0..100 {
        quickest = quickest.min(frame(app)?);
        if let Ok(picture) = pictures.try_recv() {
            return Ok((picture, quickest));
        }
    }
    anyhow::bail!("the renderer gave no picture")
}
