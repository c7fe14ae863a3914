//! Before a session: speech and shaders are made ready, and the operator decides if speech cannot be had.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use sightline_audio::{Output, Playback};
use sightline_models::Progress;
use sightline_rig::Rig;
use sightline_scene::Scene;
use sightline_session::{Equipment, Sitting};
use sightline_stage::{Scenery, Shown};

use crate::{
    Launcher, RunnerPlugin,
    ending::Ending,
    run::Run,
    tell, theme,
    voice::{Job, Speech},
    warmth::{self, Warmth},
};

/// A shader that never arrives must not keep a participant waiting for ever.
const LONGEST_WARMING: Duration = Duration::from_secs(120);

const NO_DEVICE: &str = "No sound device could be opened.\n    \
    Connect headphones or speakers, make them the system's default, and start Sightline again.";
const STALLED_DEVICE: &str =
    "The sound device takes no sound.\n    Connect it again, or choose another as the system's default.";

/// A sitting that is about to start. Insert it as a resource.
#[derive(Resource)]
pub struct Preparation {
    /// Taken when the session starts.
    sitting: Option<Sitting>,
    scene: Arc<Scene>,
    voice: Voice,
    warming_since: Option<Instant>,
    warm: bool,
}

enum Voice {
    /// Waits to learn of the sound device.
    Wanted,
    Working(Job),
    /// With the cause and the remedy, for the operator to decide.
    Failed(String),
    Ready(Speech),
    Declined,
}

impl Preparation {
    /// Fails with every problem of the study's scene.
    pub fn new(sitting: Sitting) -> Result<Self, String> {
        let protocol = sitting.protocol();
        let scene = Scene::load(protocol.scene(), protocol.library()).map_err(|problems| problems.to_string())?;
        Ok(Self {
            sitting: Some(sitting),
            scene: Arc::new(scene),
            voice: Voice::Wanted,
            warming_since: None,
            warm: false,
        })
    }
}

impl Voice {
    fn advance(&mut self, sitting: &Sitting, wanted: bool, output: Output) {
        let result = match self {
            Self::Wanted if !wanted => return *self = Self::Declined,
            Self::Wanted => match (sitting.protocol().lines(), output) {
                (lines, _) if lines.is_empty() => Ok(Speech::new()),
                (_, Output::Starting) => return,
                (_, Output::Missing) => Err(NO_DEVICE.into()),
                (_, Output::Stalled) => Err(STALLED_DEVICE.into()),
                (lines, Output::Working) => return *self = Self::Working(Job::start(lines)),
            },
            Self::Working(job) => match job.poll() {
                Some(result) => result,
                None => return,
            },
            _ => return,
        };
        *self = match result {
            Ok(speech) => Self::Ready(speech),
            // A simulated participant hears the words themselves, so only whoever watches goes without.
            Err(cause) if sitting.participant().simulated => {
                tell(&format!("Speech will not be played aloud: {cause}"));
                Self::Ready(Speech::new())
            }
            Err(cause) => {
                tell(&format!(
                    "Speech cannot be had: {cause}\n    Choose in the window, or pass --no-speech next time."
                ));
                Self::Failed(cause)
            }
        };
    }
}

pub(crate) fn prepare(
    mut preparation: ResMut<Preparation>,
    settings: Res<RunnerPlugin>,
    output: Res<Output>,
    warmth: Res<Warmth>,
    mut shown: ResMut<Shown>,
    mut playback: ResMut<Playback>,
    mut commands: Commands,
) {
    let Preparation { sitting, scene, voice, warming_since, warm } = &mut *preparation;
    let since = warming_since.get_or_insert_with(|| {
        commands.insert_resource(Scenery(scene.clone()));
        *shown = warmth::sampler(scene, Rig::new(scene.room().clone()).head());
        warmth.reset();
        Instant::now()
    });
    *warm = warmth.is_warm() || since.elapsed() > LONGEST_WARMING;
    if let Some(sitting) = sitting {
        voice.advance(sitting, settings.speech, *output);
    }
    let Some(sitting) = sitting.take_if(|_| *warm && matches!(voice, Voice::Ready(_) | Voice::Declined)) else {
        return;
    };

    let speech = if let Voice::Ready(speech) = voice { Some(std::mem::take(speech)) } else { None };
    let equipment = Equipment {
        build: settings.build.into(),
        device: "desktop".into(),
        speech: speech.is_some(),
        voice: speech.clone().unwrap_or_default(),
        ..default()
    };
    *playback = Playback { speech: speech.unwrap_or_default(), ..default() };
    *shown = Shown::default();
    commands.remove_resource::<Preparation>();
    match sitting.start(equipment) {
        Ok(session) => {
            tell(&format!("Recording to {}", session.progress().recording.display()));
            commands.insert_resource(Rig::new(scene.room().clone()));
            commands.insert_resource(Run::new(session, !playback.speech.is_empty(), settings.clone()));
        }
        Err(error) => {
            (settings.report)(Err(error.to_string()));
            commands.insert_resource(Ending(Err(error.to_string())));
        }
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    mut preparation: ResMut<Preparation>,
    settings: Res<RunnerPlugin>,
    output: Res<Output>,
    launcher: Option<Res<Launcher>>,
    mut commands: Commands,
) {
    let Preparation { sitting: Some(sitting), voice, warm, .. } = &mut *preparation else { return };
    let Ok(context) = egui.ctx_mut() else { return };
    theme::dim(context, 255);
    theme::card(context, "preparation", egui::Align2::CENTER_CENTER, 560.0, |ui| {
        ui.heading(if matches!(voice, Voice::Failed(_)) { "Speech cannot be had" } else { "Getting ready" });
        let resuming = sitting.resumes_at().map(|trial| format!("  ·  continues at part {trial}")).unwrap_or_default();
        ui.weak(format!("{}  ·  {}{resuming}", sitting.protocol().study().title, sitting.participant().id));
        let Voice::Failed(cause) = voice else { return draw_progress(ui, voice, *warm) };
        theme::error(ui, cause);
        ui.label("Going without speech is recorded, and the guidance will not use it.");
        let cause = cause.clone();
        ui.horizontal(|ui| {
            // The device is opened once, when the program starts.
            if *output != Output::Missing && theme::primary(ui, "Retry").clicked() {
                *voice = Voice::Wanted;
            }
            if ui.button("Continue without speech").clicked() {
                *voice = Voice::Declined;
            }
            if launcher.is_some() && ui.button("Back").clicked() {
                commands.remove_resource::<Preparation>();
            }
            if ui.button("Quit").clicked() {
                (settings.report)(Err(format!("the run was not started: {cause}")));
                commands.write_message(AppExit::Success);
            }
        });
    });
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
        Voice::Ready(speech) if speech.is_empty() => ("No speech to play".into(), 1, 1),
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
