//! The streams and the think-aloud microphone, as the operator sees them before and during a run.

use bevy::{
    math::ops,
    prelude::*,
    window::{MonitorSelection, WindowMode},
};
use bevy_egui::egui;
use sightline_desktop::FIELD_OF_VIEW_RAD;
use sightline_sensors::{Sensors, State};

use crate::{
    microphones::{self, Microphones},
    run::Run,
    theme::{self, GOOD, INK, WARNING, fact},
};

pub(crate) fn show(ui: &mut egui::Ui, sensors: &Sensors, microphones: &mut Microphones) {
    if let Some(recorder) = sensors.microphone() {
        let state = recorder.state();
        if let Some(chosen) = microphones.choose(ui, state.microphone.and_then(Result::ok)) {
            recorder.choose(chosen);
        }
        microphones::meter(ui, Some(state.level_db));
    }
    for State { what, is_required, found, is_awaited, .. } in sensors.states() {
        match found {
            Ok(found) => fact(ui, what.strip_prefix("stream_").unwrap_or("Voice"), found, GOOD),
            Err(doing) if is_awaited => drop(ui.colored_label(INK, doing)),
            Err(fault) if is_required => theme::error(ui, &fault),
            Err(fault) => drop(ui.colored_label(WARNING, theme::plain(&fault))),
        }
    }
}

/// A tracker on the desk tells a place on the screen, and so the window fills the screen for the run.
pub(crate) fn fit_screen(run: Option<ResMut<Run>>, mut window: Single<&mut Window>, mut is_filled: Local<bool>) {
    let sensors = run.and_then(|run| run.into_inner().dispatcher.sensors()).filter(|sensors| sensors.needs_screen());
    if std::mem::replace(&mut *is_filled, sensors.is_some()) != *is_filled {
        window.mode =
            if *is_filled { WindowMode::BorderlessFullscreen(MonitorSelection::Current) } else { WindowMode::Windowed };
    }
    if let Some(sensors) = sensors {
        sensors.set_screen(window.size() / window.height().max(1.0) * ops::tan(FIELD_OF_VIEW_RAD / 2.0));
    }
}
