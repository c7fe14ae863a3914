//! A scene on its own, for whoever builds a room: walk in it, see what the mouse is on, and save to see the change.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use anyhow::{Result, anyhow};
use bevy::{
    camera::ShadowLodOrigin,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
    time::common_conditions::on_timer,
};
use bevy_egui::{EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext, egui};
use sightline_desktop::{DesktopInput, DesktopPlugin, FIELD_OF_VIEW_RAD};
use sightline_render::{Scenery, Shown, StagePlugin, StageSystems, camera_look};
use sightline_scene::Scene;
use sightline_theme as theme;
use sightline_tick::{Pose, TICK_S, Thing};

use crate::studio::Darkroom;

const CONTROLS: &str = "W A S D: walk   ·   Right-drag or arrows: look around   ·   Save a file to see the change";

/// A scene as its files are now, or all that is wrong with them.
pub struct Loaded {
    /// The scene, and what stands on its stage.
    pub scene: Result<(Arc<Scene>, Vec<Thing>), String>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
}

type Load = Arc<dyn Fn() -> Loaded + Send + Sync>;

#[derive(Resource)]
struct Watched {
    load: Load,
    /// Each with when it was last saved.
    files: Vec<(PathBuf, Option<SystemTime>)>,
    loading: Option<Task<Loaded>>,
    /// Why what is on show is older than the files.
    problems: Option<String>,
}

/// What the mouse is on, and where.
#[derive(Resource, Default)]
struct Pointed(Option<(String, Vec3)>);

/// Shows `first` in the window of `app` until that is closed, and loads it again whenever one of its files is saved.
pub fn preview(mut app: App, first: Loaded, load: impl Fn() -> Loaded + Send + Sync + 'static) -> Result<()> {
    let (scene, things) = first.scene.map_err(|problems| anyhow!(problems))?;
    let files = first.files.into_iter().map(stamped).collect();
    let mut desktop = DesktopInput::new(scene.room().clone());
    desktop.set_room(room_of(&scene, &things));
    let camera = add_scene(&mut app, scene, things, Pose::default());
    app.world_mut().entity_mut(camera).insert(PrimaryEguiContext);
    app.add_plugins((DesktopPlugin, EguiPlugin::default()))
        .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
        .insert_resource(desktop)
        .insert_resource(Watched { load: Arc::new(load), files, loading: None, problems: None })
        .init_resource::<Pointed>()
        .add_systems(Update, (reload.run_if(on_timer(Duration::from_millis(250))), walk).chain().before(StageSystems))
        .add_systems(EguiPrimaryContextPass, (theme::apply.run_if(run_once), draw).chain());
    crate::run(app)
}

/// Saves one picture of a scene. `app` has a renderer and no window, and is not finished yet.
pub fn photograph(mut app: App, (scene, things): (Arc<Scene>, Vec<Thing>), eye: Pose, path: &Path) -> Result<()> {
    let camera = add_scene(&mut app, scene, things, eye);
    Darkroom::new(app, camera, UVec2::new(1280, 720)).screenshot(|_| {}, path)
}

/// Gives the camera.
fn add_scene(app: &mut App, scene: Arc<Scene>, things: Vec<Thing>, eye: Pose) -> Entity {
    app.add_plugins(StagePlugin).insert_resource(Scenery(scene));
    app.world_mut().resource_mut::<Shown>().stage.things = things;
    let lens = Projection::Perspective(PerspectiveProjection { fov: FIELD_OF_VIEW_RAD, near: 0.03, ..default() });
    let place = Transform::from_translation(eye.position).with_rotation(eye.rotation);
    app.world_mut().spawn((Camera3d::default(), lens, place, camera_look(), ShadowLodOrigin)).id()
}

fn room_of(scene: &Scene, things: &[Thing]) -> sightline_tick::Room {
    things.iter().find_map(|thing| scene.room_of(&thing.model)).unwrap_or(scene.room()).clone()
}

fn stamped(file: PathBuf) -> (PathBuf, Option<SystemTime>) {
    let saved = file.metadata().and_then(|about| about.modified()).ok();
    (file, saved)
}

fn reload(
    mut watched: ResMut<Watched>,
    mut scenery: ResMut<Scenery>,
    mut shown: ResMut<Shown>,
    mut desktop: ResMut<DesktopInput>,
) {
    let Watched { load, files, loading, problems } = &mut *watched;
    let Some(task) = loading else {
        let now = Vec::from_iter(files.iter().map(|(file, _)| stamped(file.clone())));
        let load = load.clone();
        *loading = (now != *files).then(|| AsyncComputeTaskPool::get().spawn(async move { load() }));
        return *files = now;
    };
    let Some(loaded) = check_ready(task) else { return };
    // The old ones keep their stamps, so that a save during the loading is seen too.
    let new = Vec::from_iter(loaded.files.into_iter().filter(|file| files.iter().all(|(known, _)| known != file)));
    files.extend(new.into_iter().map(stamped));
    (*loading, *problems) = (None, loaded.scene.as_ref().err().cloned());
    if let Ok((scene, things)) = loaded.scene {
        desktop.set_room(room_of(&scene, &things));
        (scenery.0, shown.stage.things) = (scene, things);
    }
}

fn walk(
    time: Res<Time>,
    scenery: Res<Scenery>,
    shown: Res<Shown>,
    mut desktop: ResMut<DesktopInput>,
    mut pointed: ResMut<Pointed>,
    mut camera: Single<&mut Transform, With<Camera3d>>,
    mut behind_s: Local<f32>,
) {
    *behind_s += time.delta_secs();
    while *behind_s >= TICK_S {
        *behind_s -= TICK_S;
        let gaze = desktop.tick(0, &[], None).frame.samples.last().and_then(|sample| sample.body.gaze);
        let met = gaze.and_then(|gaze| scenery.0.surfaces().meet(&shown.stage, &gaze.ray));
        pointed.0 = met.map(|(point, object)| (object.name().into(), point));
    }
    (camera.translation, camera.rotation) = (desktop.head().position, desktop.head().rotation);
}

fn draw(mut egui: EguiContexts, watched: Res<Watched>, pointed: Res<Pointed>) {
    let Ok(context) = egui.ctx_mut() else { return };
    let frame = theme::strip().fill(theme::CARD).inner_margin(10);
    theme::pin(context, "controls", egui::Align2::CENTER_BOTTOM, frame, |ui| {
        ui.add(egui::Label::new(if watched.loading.is_some() { "Loading the change…" } else { CONTROLS }).extend());
    });
    if let Some(problems) = &watched.problems {
        theme::pin(context, "problems", egui::Align2::LEFT_TOP, frame, |ui| {
            ui.set_width(620.0);
            ui.label("The last change is not shown:");
            theme::error(ui, problems);
        });
    }
    if let Some(((name, point), at)) = pointed.0.as_ref().zip(context.pointer_latest_pos()) {
        let label = egui::Area::new("pointed".into()).fixed_pos(at + egui::vec2(18.0, 14.0)).interactable(false);
        label.show(context, |ui| {
            frame.show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                ui.label(egui::RichText::new(name).size(19.0).color(theme::INK));
                ui.weak(format!("at [{:.2}, {:.2}, {:.2}]", point.x, point.y, point.z));
            });
        });
    }
}
