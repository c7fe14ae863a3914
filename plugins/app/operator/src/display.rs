//! When the picture of a trial's onset reached the display.

use std::time::Instant;

use bevy::{
    prelude::*,
    render::{Extract, Render, RenderApp, RenderSystems},
};
use crossbeam_channel::{Receiver, Sender, unbounded};

#[derive(Resource)]
pub(crate) struct Display {
    /// This frame's picture is to be timed as the window gets it.
    is_asked: bool,
    sender: Sender<Instant>,
    times: Receiver<Instant>,
}

/// In the renderer's world, while the picture being drawn is to be timed.
#[derive(Resource, Default)]
struct Asked(Option<Sender<Instant>>);

impl Display {
    /// Times this frame's picture. A headset tells beforehand when it will be `lit`.
    pub(crate) fn time_picture(&mut self, lit: Option<Instant>) {
        match lit {
            Some(lit) => drop(self.sender.send(lit)),
            None => self.is_asked = true,
        }
    }

    /// Call it once in each frame, before [`Display::time_picture`].
    pub(crate) fn take_time(&mut self) -> Option<Instant> {
        self.is_asked = false;
        self.times.try_iter().last()
    }
}

pub(crate) fn plugin(app: &mut App) {
    let (sender, times) = unbounded();
    app.insert_resource(Display { is_asked: false, sender, times });
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        renderer.init_resource::<Asked>().add_systems(ExtractSchedule, ask);
        renderer.add_systems(Render, answer.in_set(RenderSystems::Cleanup));
    }
}

fn ask(display: Extract<Res<Display>>, mut asked: ResMut<Asked>) {
    asked.0 = display.is_asked.then(|| display.sender.clone());
}

/// The picture has just been presented.
fn answer(mut asked: ResMut<Asked>) {
    if let Some(sender) = asked.0.take() {
        _ = sender.send(Instant::now());
    }
}
