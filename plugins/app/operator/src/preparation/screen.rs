//! What the operator sees and decides before the start.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use sightline_audio::Output;
use sightline_sensors::Sensors;
use sightline_text_to_speech::Progress;
use sightline_xr::Headset;

use super::{Preparation, Voice};
use crate::{Launcher, OperatorPlugin, fitting, theme, voice::Job, wearing::Wearing};

pub(crate) fn draw(
    mut egui: EguiContexts,
    mut preparation: ResMut<Preparation>,
    settings: Res<OperatorPlugin>,
    output: Res<Output>,
    launcher: Option<Res<Launcher>>,
    (headset, mut wearing): (Option<Res<Headset>>, Option<ResMut<Wearing>>),
    mut commands: Commands,
) {
    let Preparation {
        sitting: Some(sitting),
        models,
        no_model,
        voice,
        hearing,
        handset,
        warm,
        worn,
        notices,
        remarks,
        machine,
        sensors,
        microphones,
        is_heard,
        ..
    } = &mut *preparation
    else {
        return;
    };
    let Ok(context) = egui.ctx_mut() else { return };
    theme::dim(context, 255);
    let mut tries_again = false;
    theme::card(context, "preparation", egui::Align2::CENTER_CENTER, 560.0, |ui| {
        ui.heading(match () {
            () if no_model.is_some() => "A language model is needed",
            () if matches!(voice, Voice::Failed(_)) => "The voice is not available",
            () => "Getting ready",
        });
        let resuming = sitting.resumes_at().map(|trial| format!("  ·  continues at part {trial}")).unwrap_or_default();
        ui.weak(format!("{}  ·  {}{resuming}", sitting.protocol().study().title, sitting.participant().id));
        remarks.iter().for_each(|remark| drop(ui.colored_label(theme::WARNING, theme::plain(remark))));
        match no_model {
            Some(_) if machine.openai_base_url.is_none() => drop(ui.label("None is set up yet. That takes a minute.")),
            _ => no_model.iter().for_each(|cause| theme::error(ui, cause)),
        }
        notices.iter().for_each(|notice| theme::error(ui, notice));
        let failure = if let Voice::Failed(cause) = voice { Some(cause.clone()) } else { None };
        if let Some(cause) = &failure {
            theme::error(ui, cause);
            ui.label("Going without speech is recorded, and the guidance will not use it.");
        } else {
            draw_progress(ui, voice, *warm);
        }
        if models.is_some() {
            ui.label("Trying the models and the equipment");
        }
        if let Some(hearing) = hearing {
            ui.label("This study needs a microphone. Choose one, and have the participant say a sentence.");
            hearing.show(ui);
        }
        let aloud = sensors.iter().flatten().find_map(Sensors::microphone).map(|recorder| recorder.state().microphone);
        if aloud.is_some() {
            ui.label(
                "This study records the voice. Choose the microphone, and check that the bar moves when you speak.",
            );
        }
        match sensors {
            Some(Ok(sensors)) => crate::sensors::show(ui, sensors, microphones),
            Some(Err(fault)) => theme::error(ui, fault),
            None => {}
        }
        let no_sensor =
            sensors.as_ref().and_then(|it| it.as_ref().map_or_else(|fault| Some(fault.clone()), Sensors::obstacle));
        handset.iter().for_each(|handset| handset.show(ui));
        if let Some((headset, wearing)) = headset.as_ref().zip(wearing.as_mut()).filter(|_| *worn) {
            match wearing.input.is_present() {
                true => ui.label(format!("{} is worn", headset.about.name)),
                false => ui.colored_label(theme::WARNING, "Put the headset on, and close its own menu."),
            };
            fitting::settings(ui, wearing, &headset.about);
        }
        ui.horizontal_wrapped(|ui| {
            // The device is opened once, when the program starts.
            if failure.is_some() && *output != Output::Missing && theme::primary(ui, "Retry").clicked() {
                *voice = Voice::Wanted;
            }
            if failure.is_some() && ui.button("Continue without speech").clicked() {
                *voice = Voice::Declined;
            }
            if let Some(hearing) = hearing.as_mut().filter(|hearing| !hearing.is_checked) {
                let start = ui.add_enabled_ui(hearing.works(), |ui| theme::primary(ui, "Use this microphone"));
                hearing.is_checked = start.inner.clicked();
            }
            if let Some(microphone) = aloud.filter(|_| !*is_heard) {
                let works = microphone.is_some_and(|it| it.is_ok());
                *is_heard =
                    ui.add_enabled_ui(works, |ui| theme::primary(ui, "Record with this microphone")).inner.clicked();
            }
            let may_start = if no_model.is_some() { sitting.is_free() } else { !notices.is_empty() };
            if may_start && ui.button("Start all the same").clicked() {
                (*no_model, *notices) = default();
            }
            if no_model.is_some() && theme::primary(ui, "Set up a model").clicked() {
                commands.insert_resource(crate::model_setup::ModelSetup::new());
            }
            tries_again = no_model.is_some() && ui.button("Try again").clicked();
            if launcher.is_some() && ui.button("Back").clicked() {
                commands.remove_resource::<Preparation>();
            }
            if ui.button("Quit").clicked() {
                let cause = failure
                    .as_ref()
                    .or(no_model.as_ref())
                    .or(no_sensor.as_ref())
                    .or(notices.first())
                    .map(|cause| format!(": {cause}"))
                    .unwrap_or_default();
                (settings.report)(Err(format!("the run was not started{cause}")));
                commands.write_message(AppExit::Success);
            }
        });
    });
    if tries_again {
        preparation.try_models_again();
    }
}

fn draw_progress(ui: &mut egui::Ui, voice: &Voice, warm: bool) {
    let (speech, done, total) = match voice {
        Voice::Working(Job { progress: Some(Progress::Download { done, total }), .. }) => (
            format!("Downloading the voice, once only: {} of {} MB", done / 1_000_000, total / 1_000_000),
            *done,
            *total,
        ),
        Voice::Working(Job { progress: Some(Progress::Synthesis { done, total }), .. }) => {
            (format!("Synthesising speech, once only: {done} of {total} lines"), *done, *total)
        }
        Voice::Silent => ("No speech to play".into(), 1, 1),
        Voice::Ready(_) => ("Speech is ready".into(), 1, 1),
        Voice::Declined => ("Going on without speech".into(), 1, 1),
        _ => ("Looking for the voice".into(), 0, 1),
    };
    ui.label(speech);
    theme::bar(ui, done as f32 / total.max(1) as f32);
    ui.horizontal(|ui| {
        ui.label(if warm { "The room is ready" } else { "Building the room and its shaders" });
        if !warm {
            ui.spinner();
        }
    });
}
