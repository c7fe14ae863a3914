//! The time of a frame in the kitchen, with recording on, and what the frame asks of a renderer.
//!
//! The plugins are the program's own, at 90 Hz, with a camera for each eye and the operator's. The render world is
//! left out, unless the argument `gpu` is given. A simulated participant cooks, and the time it takes to think counts too.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow, ensure};
use bevy::{
    camera::{RenderTarget, visibility::VisibleEntities},
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::{RenderAdapterInfo, RenderDevice},
        settings::WgpuSettings,
    },
    winit::WinitPlugin,
};
use sightline_bench::{Target::*, figure, quantile};
use sightline_files::{Library, Source};
use sightline_operator::{OperatorPlugin, Preparation};
use sightline_render::{FrameTimes, Shown, StageSystems, camera_look};
use sightline_session::{PendingSession, Protocol};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 90);
const FRAMES: usize = 90 * 90;
/// Of each eye of a Quest 3, and of the operator's window.
const EYE_PIXELS: UVec2 = UVec2::new(2064, 2208);
const WINDOW_PIXELS: UVec2 = UVec2::new(1280, 720);

const STUDY: &str = "format = 'study/1'
    title = 'Frames'
    task = 'cooking'
    scene = 'kitchen'
    [[blocks]]
    name = 'cook'
    title = 'Cook'
    instructions = 'Cook.'
    settings = { menu = 'menu-fish', guidance = 'adaptive' }";

#[derive(Component)]
struct Eye(f32);

fn main() -> Result<()> {
    let data = tempfile::tempdir()?;
    let library = Library::from_checkout(env!("CARGO_MANIFEST_DIR"))?;
    let study = Source::new("frames", STUDY);
    let protocol = Protocol::load(&study, library, &[Arc::new(sightline_kitchen::Cooking)])?;
    let sitting = PendingSession::free(Arc::new(protocol), data.path(), true, 1)?;
    let on_gpu = std::env::args().any(|argument| argument == "gpu");
    let mut app = app(Preparation::new(sitting, false).map_err(|error| anyhow!(error))?, on_gpu);
    if on_gpu {
        draw_to_textures(&mut app)?;
    }

    let [mut times, mut gpu, mut whole, mut meshes, mut triangles] = [const { Vec::new() }; 5];
    let (began, mut next) = (Instant::now(), Instant::now());
    while times.len() < FRAMES {
        ensure!(began.elapsed() < FRAME * FRAMES as u32 * 2, "the trial did not run");
        next = Instant::now().max(next + FRAME);
        std::thread::sleep(next.saturating_duration_since(Instant::now()));
        let started = Instant::now();
        app.update();
        let (took, stage) = (started.elapsed(), &app.world().resource::<Shown>().stage);
        if let Some(device) = app.world().get_resource::<RenderDevice>() {
            device.poll(PollType::wait_indefinitely())?;
        }
        let [_, drawn] = if on_gpu { app.world().resource::<FrameTimes>().take() } else { default() };
        if !stage.panels.is_empty()
            && stage.panels.iter().all(|panel| panel.id != "session" && !panel.id.starts_with("warm"))
        {
            times.push(took.as_secs_f64() * 1e3);
            gpu.extend(drawn.iter().map(|time| time.as_secs_f64() * 1e3));
            whole.push(started.elapsed().as_secs_f64() * 1e3);
            let seen = seen(app.world_mut());
            meshes.push(seen.len() as f64);
            triangles.push(seen.iter().sum::<usize>() as f64);
        }
    }
    if on_gpu {
        ensure!(!gpu.is_empty(), "the GPU gave no timestamps");
        for (work, times) in [
            ("A frame's CPU time, with the render world", times),
            ("Its GPU time", gpu),
            ("Until the GPU has drawn it", whole),
        ] {
            figure(&format!("{work}, median"), quantile(times.clone(), 0.5), "ms", Untargeted);
            figure(&format!("{work}, 99th percentile"), quantile(times, 0.99), "ms", Under(FRAME.as_secs_f64() * 1e3));
        }
        return Ok(());
    }
    figure("A frame's main world, median", quantile(times.clone(), 0.5), "ms", Untargeted);
    figure("A frame's main world, 99th percentile", quantile(times, 0.99), "ms", Under(2.0));
    figure("Meshes in one eye, most", quantile(meshes, 1.0), "", Untargeted);
    figure("Triangles in one eye, most", quantile(triangles, 1.0) / 1e3, "thousand", Untargeted);
    Ok(())
}

fn app(preparation: Preparation, on_gpu: bool) -> App {
    let gpu = if on_gpu { default() } else { WgpuSettings { backends: None, ..default() } };
    let plugins = DefaultPlugins
        .set(RenderPlugin { render_creation: gpu.into(), ..default() })
        .disable::<PipelinedRenderingPlugin>();
    let (report, leave) = (Arc::new(drop), Arc::new(drop));
    let mut app = App::new();
    app.add_plugins(plugins.disable::<WinitPlugin>().disable::<bevy::log::LogPlugin>())
        .add_plugins((sightline_render::StagePlugin, sightline_panels::PanelsPlugin))
        .add_plugins((sightline_desktop::DesktopPlugin, sightline_audio::AudioPlugin))
        .add_plugins(OperatorPlugin {
            build: "benchmark",
            speed: 1.0,
            speech: false,
            fit: default(),
            mouse_tracker: None,
            report,
            leave,
        })
        .insert_resource(preparation)
        .add_systems(Update, follow_head.after(StageSystems));
    for (order, offset_m) in [(1, -0.032), (2, 0.032)] {
        let lens = Projection::from(PerspectiveProjection { fov: 100_f32.to_radians(), near: 0.04, ..default() });
        app.world_mut().spawn((Eye(offset_m), Camera3d::default(), Camera { order, ..default() }, lens, camera_look()));
    }
    app.finish();
    app.cleanup();
    app
}

/// There is no window and no headset, so the cameras of both get textures of their sizes.
fn draw_to_textures(app: &mut App) -> Result<()> {
    let adapter = app.world().resource::<RenderAdapterInfo>();
    ensure!(adapter.device_type != wgpu::DeviceType::Cpu, "there is no GPU, but only {}", adapter.name);
    eprintln!("Drawing with {} through {}", adapter.name, adapter.backend);
    // The operator's camera is spawned in the first frame.
    app.update();
    let world = app.world_mut();
    let mut cameras = world.query::<(Entity, &RenderTarget, Has<Eye>)>();
    let of_window = cameras.iter(world).filter(|(_, target, _)| matches!(target, RenderTarget::Window(_)));
    for (camera, is_eye) in Vec::from_iter(of_window.map(|(camera, _, is_eye)| (camera, is_eye))) {
        let UVec2 { x, y } = if is_eye { EYE_PIXELS } else { WINDOW_PIXELS };
        let texture = world.add_asset(Image::new_target_texture(x, y, TextureFormat::Rgba8UnormSrgb, None));
        world.entity_mut(camera).insert(RenderTarget::from(texture));
    }
    Ok(())
}

fn follow_head(shown: Res<Shown>, mut eyes: Query<(&Eye, &mut Transform)>) {
    let head = shown.body.head.unwrap_or_default();
    for (Eye(offset_m), mut place) in &mut eyes {
        *place = Transform::from_translation(head.point(Vec3::X * *offset_m)).with_rotation(head.rotation);
    }
}

/// The triangles of each mesh that one eye sees.
fn seen(world: &mut World) -> Vec<usize> {
    let mut eyes = world.query_filtered::<&VisibleEntities, With<Eye>>();
    let visible = eyes.iter(world).take(1).flat_map(|visible| visible.iter(std::any::TypeId::of::<Mesh3d>()));
    let meshes = visible.filter_map(|&entity| world.resource::<Assets<Mesh>>().get(world.get::<Mesh3d>(entity)?));
    meshes.map(|mesh| mesh.indices().map_or(mesh.count_vertices(), |indices| indices.len()) / 3).collect()
}
