//! Pictures of a recording, with no window.

use std::{collections::BTreeMap, path::Path, sync::mpsc};

use anyhow::{Context, Result, bail, ensure};
use bevy::{
    asset::RecursiveDependencyLoadState,
    camera::{ImageRenderTarget, RenderTarget},
    gltf::Gltf,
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
pub struct Studio {
    pub(crate) app: App,
    pub(crate) size: UVec2,
    target: RenderTarget,
}

impl Studio {
    /// `app` has a renderer and no window, and is not finished yet. `size` is in pixels; words and lines are drawn
    /// as if the picture were 720 high, so a larger one is sharper and otherwise the same.
    pub fn new(mut app: App, replay: Replay, view: View, size: UVec2) -> Result<Self> {
        let playhead = Playhead::new(replay.ticks());
        add_viewer(&mut app, replay, view, playhead)?;
        app.finish();
        app.cleanup();
        let world = app.world_mut();
        world.resource_mut::<HeatOverlay>().budget = usize::MAX;
        let handle = world.add_asset(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
        let target = RenderTarget::Image(ImageRenderTarget { handle, scale_factor: size.y as f32 / 720.0 });
        let camera = world.query_filtered::<Entity, With<PrimaryEguiContext>>().single(world)?;
        world.entity_mut(camera).insert(target.clone());
        let mut studio = Self { app, size, target };
        studio.load_props()?;
        Ok(studio)
    }

    /// Saves the picture at a tick, as PNG or JPEG by the file's ending.
    pub fn screenshot(&mut self, tick: u64, path: &Path) -> Result<()> {
        self.film([tick], |picture| {
            let saved = picture.try_into_dynamic()?.to_rgb8().save(path);
            saved.with_context(|| format!("{} cannot be written", path.display()))
        })
    }

    /// Gives `take` the picture at each tick, in turn.
    pub(crate) fn film(
        &mut self,
        ticks: impl IntoIterator<Item = u64>,
        mut take: impl FnMut(Image) -> Result<()>,
    ) -> Result<()> {
        let ((sender, pictures), mut ticks) = (mpsc::channel(), ticks.into_iter().fuse());
        let (mut asked, mut taken, mut waited, mut early) = (0, 0, 0, BTreeMap::new());
        loop {
            if let Some(tick) = ticks.next() {
                self.app.world_mut().resource_mut::<Now>().seek(tick);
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

    fn load_props(&mut self) -> Result<()> {
        let server = self.app.world().resource::<AssetServer>().clone();
        let props = self.app.world().non_send::<Replay>().props();
        for prop in Vec::from_iter(props.into_iter().map(|path| server.load::<Gltf>(path))) {
            loop {
                self.frame()?;
                match server.recursive_dependency_load_state(&prop) {
                    RecursiveDependencyLoadState::Loaded => break,
                    // The participant did not see it either, and Bevy has logged why.
                    RecursiveDependencyLoadState::Failed(_) => break,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        self.app.update();
        self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        if let Some(failure) = &self.app.world().resource::<Seen>().failure {
            bail!("{failure}");
        }
        ensure!(self.app.should_exit().is_none(), "drawing was interrupted");
        Ok(())
    }
}
