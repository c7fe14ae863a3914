//! The console's account of the equipment: tracking, frame time, sound and the recording.

use std::{
    collections::VecDeque,
    path::PathBuf,
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use bevy_egui::egui;
use sightline_audio::Output;
use sightline_headset::Eyes;
use sightline_tick::GazeSource;
use sightline_xr::Headset;

use crate::{
    run::Run,
    theme::{ALERT, GOOD, INK, WARNING, fact},
    wearing::Wearing,
};

/// Frame times are of this much of the past, and the disk is asked this often.
const SPAN: Duration = Duration::from_secs(2);

#[derive(Resource, Default)]
pub(crate) struct Health {
    frames: VecDeque<Duration>,
    disk: Option<Disk>,
    asking: Option<(Instant, Task<Disk>)>,
    answered: bool,
}

struct Disk {
    written_bytes: u64,
    free_bytes: Option<u64>,
    is_low: bool,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Health>().add_systems(Update, (time_frames, ask_disk));
}

fn time_frames(time: Res<Time<Real>>, mut health: ResMut<Health>) {
    health.frames.push_back(time.delta());
    while health.frames.iter().skip(1).sum::<Duration>() > SPAN {
        health.frames.pop_front();
    }
}

/// On another thread, since a network drive can take seconds to answer.
fn ask_disk(run: If<Res<Run>>, mut health: ResMut<Health>) {
    let health = &mut *health;
    match &mut health.asking {
        Some((_, task)) if !health.answered => {
            if let Some(disk) = check_ready(task) {
                (health.disk, health.answered) = (Some(disk), true);
            }
        }
        Some((asked, _)) if asked.elapsed() < SPAN => {}
        _ => {
            let path = PathBuf::from(run.session.progress().recording);
            let task = IoTaskPool::get().spawn(async move {
                Disk {
                    written_bytes: path.metadata().map_or(0, |file| file.len()),
                    free_bytes: sightline_recording::free_bytes(&path).ok(),
                    is_low: sightline_recording::low_space(&path).is_some(),
                }
            });
            (health.asking, health.answered) = (Some((Instant::now(), task)), false);
        }
    }
}

impl Health {
    pub(crate) fn show(&self, ui: &mut egui::Ui, run: &Run, output: Output, worn: Option<(&Wearing, &Headset)>) {
        let body = run.session.body();
        let either = |good: bool| if good { GOOD } else { ALERT };
        if let Some((wearing, headset)) = worn {
            let present = wearing.input.is_present();
            let state = format!("{}, {}", if present { "worn" } else { "not worn" }, headset.state);
            fact(ui, "Headset", state, either(present));
            fact(ui, "Head", if body.head.is_some() { "tracked" } else { "lost" }, either(body.head.is_some()));
            for (side, name) in ["Left hand", "Right hand"].into_iter().enumerate() {
                let kind = match body.fingers[side] {
                    Some(_) => "bare hand".into(),
                    None => format!("{} controller", headset.tracking.controllers[side].kind),
                };
                let state =
                    body.hands[side].map(|hand| format!("{kind}, {}", if hand.grip { "closed" } else { "open" }));
                fact(ui, name, state.as_deref().unwrap_or("lost"), either(state.is_some()));
            }
        }
        let eyes_work = worn.is_some_and(|(wearing, _)| wearing.eyes() == Eyes::Working);
        let (gaze, colour) = match body.gaze.map(|gaze| gaze.source) {
            Some(GazeSource::Eye) => ("eyes", GOOD),
            Some(GazeSource::Head) if eyes_work => ("head, though the eye tracker works now", WARNING),
            Some(GazeSource::Head) => ("head", WARNING),
            Some(GazeSource::Mouse) => ("mouse", GOOD),
            Some(other) => (other.name(), INK),
            None => ("lost", ALERT),
        };
        fact(ui, "Gaze", gaze, colour);

        let mean_ms = self.frames.iter().sum::<Duration>().as_secs_f32() * 1e3 / self.frames.len().max(1) as f32;
        let longest_ms = self.frames.iter().max().map_or(0.0, |longest| longest.as_secs_f32() * 1e3);
        let refresh_hz = worn.map(|(_, headset)| headset.tracking.refresh_hz).filter(|&hz| hz > 0.0);
        let colour = if longest_ms > 1.5 * 1e3 / refresh_hz.unwrap_or(30.0) { WARNING } else { GOOD };
        fact(ui, "Frame time", format!("{mean_ms:.1} ms, worst {longest_ms:.0}"), colour);
        let progress = run.session.progress();
        // Only a trial counts them, and a green 0 would say that none are dropped.
        if let Some(hz) = refresh_hz.filter(|_| progress.attempt.is_some()) {
            let dropped = progress.dropped_frames;
            let colour = if dropped > 0 { WARNING } else { GOOD };
            fact(ui, "Dropped frames", format!("{dropped} at {hz:.0} Hz"), colour);
        }
        let (sound, colour) = match output {
            Output::Working if run.audible => ("playing, with speech", GOOD),
            Output::Working => ("playing, no speech", INK),
            _ => ("none", if run.audible { ALERT } else { WARNING }),
        };
        fact(ui, "Sound", sound, colour);
        crate::models::show(ui, run.dispatcher.tally(), run.session.protocol().needs());
        if run.session.progress().write_failure.is_some() {
            fact(ui, "Recording", "cannot be written", ALERT);
        } else if let Some(Disk { written_bytes, free_bytes, is_low }) = self.disk {
            let free = free_bytes.map(|bytes| format!(", {:.1} GB free", bytes as f64 / 1e9)).unwrap_or_default();
            let written = format!("{:.1} MB{free}", written_bytes as f64 / 1e6);
            fact(ui, "Recording", written, if is_low { WARNING } else { GOOD });
        }
    }
}
