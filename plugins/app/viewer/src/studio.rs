//! Pictures with no window.

use std::{collections::BTreeMap, path::Path, sync::mpsc};

use anyhow::{Context, Result, bail, ensure};
use bevy::{
    camera::{ImageRenderTarget, RenderTarget},
    prelude::*,
    render::{
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
};
use bevy_egui::PrimaryEguiContext;
use sightline_replay::{Playhead, Replay};

use crate::{Now, View, add_viewer, heat::HeatOverlay, seen::Seen};

/// Fonts, the layout, meshes and their shaders each take a frame or two to arrive.
const SETTLING_FRAMES: usize = 5;
/// The renderer answers within two or three.
const MOST_FRAMES_TO_ANSWER: usize = 200;

/// Draws a recording into pictures.
pub struct Studio(pub(crate) Darkroom);

/// Draws any app into pictures.
pub(crate) struct Darkroom {
    pub app: App,
    pub size: UVec2,
    target: RenderTarget,
}

impl Studio {
    /// `app` has a renderer and no window, and is not finished yet. `size` is in pixels; words and lines are drawn
    /// as if the picture were 720 high, so a larger one is sharper and otherwise the same.
    pub fn new(mut app: App, replay: Replay, view: View, size: UVec2) -> Result<Self> {
        let playhead = Playhead::new(replay.ticks());
        add_viewer(&mut app, replay, view, playhead)?;
        let world = app.world_mut();
        world.resource_mut::<HeatOverlay>().budget = usize::MAX;
        let camera = world.query_filtered::<Entity, With<PrimaryEguiContext>>().single(world)?;
        Ok(Self(Darkroom::new(app, camera, size)))
    }

    /// Saves the picture at a tick, as PNG or JPEG by the file's ending.
    pub fn screenshot(&mut self, tick: u64, path: &Path) -> Result<()> {
        self.0.screenshot(seek(tick), path)
    }

    /// Gives `take` the picture at each tick, in turn.
    pub(crate) fn film(
        &mut self,
        ticks: impl IntoIterator<Item = u64>,
        take: impl FnMut(Image) -> Result<()>,
    ) -> Result<()> {
        self.0.film(ticks.into_iter().map(seek), take)
    }
}

fn seek(tick: u64) -> impl FnOnce(&mut World) {
    move |world| world.resource_mut::<Now>().seek(tick)
}

impl Darkroom {
    pub fn new(mut app: App, camera: Entity, size: UVec2) -> Self {
        app.finish();
        app.cleanup();
        let world = app.world_mut();
        let handle = world.add_asset(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
        let target = RenderTarget::Image(ImageRenderTarget { handle, scale_factor: size.y as f32 / 720.0 });
        world.entity_mut(camera).insert(target.clone());
        Self { app, size, target }
    }

    pub fn screenshot(&mut self, arrange: impl FnOnce(&mut World), path: &Path) -> Result<()> {
        self.film([arrange], |picture| {
            let saved = picture.try_into_dynamic()?.to_rgb8().save(path);
            saved.with_context(|| format!("{} cannot be written", path.display()))
        })
    }

    /// Gives `take` the picture after each change of the world, in turn.
    fn film(
        &mut self,
        changes: impl IntoIterator<Item = impl FnOnce(&mut World)>,
        mut take: impl FnMut(Image) -> Result<()>,
    ) -> Result<()> {
        let ((sender, pictures), mut changes) = (mpsc::channel(), changes.into_iter().fuse());
        let (mut asked, mut taken, mut waited, mut early) = (0, 0, 0, BTreeMap::new());
        loop {
            if let Some(change) = changes.next() {
                change(self.app.world_mut());
                (0..if asked == 0 { SETTLING_FRAMES } else { 0 }).try_for_each(|_| self.frame())?;
                let sender = sender.clone();
                let keep = move |shot: On<ScreenshotCaptured>| drop(sender.send((asked, shot.image.clone())));
                self.app.world_mut().spawn(Screenshot(self.target.clone())).observe(keep);
                asked += 1;
            } else if taken == asked {
                return Ok(());
            }
            self.frame()?;
            early.extend(pictures.try_iter());
            waited += 1;
            while let Some(picture) = early.remove(&taken) {
                take(picture)?;
                (taken, waited) = (taken + 1, 0);
            }
            ensure!(waited < MOST_FRAMES_TO_ANSWER, "the renderer gave no picture");
        }
    }

    fn frame(&mut self) -> Result<()> {
        self.app.update();
        self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        if let Some(failure) = self.app.world().get_resource::<Seen>().and_then(|seen| seen.failure.as_ref()) {
            bail!("{failure}");
        }
        ensure!(self.app.should_exit().is_none(), "drawing was interrupted");
        Ok(())
    }
}
