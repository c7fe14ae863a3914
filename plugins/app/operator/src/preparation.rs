//! Before a session: speech, shaders and the headset are made ready, and the operator decides on what is amiss.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};
use bevy_egui::{EguiContexts, egui};
use sightline_audio::{AudioQueue, Output};
use sightline_desktop::DesktopInput;
use sightline_dispatch::Dispatcher;
use sightline_llm::Voicing;
use sightline_render::{HeadCamera, RealRoom, Scenery, Shown};
use sightline_scene::Scene;
use sightline_session::{Equipment, Need, PendingSession};
use sightline_settings::Settings;
use sightline_text_to_speech::Progress;
use sightline_xr::Headset;

use crate::{
    Launcher, OperatorPlugin,
    ending::Ending,
    fitting::{self, Verdict},
    hearing::Hearing,
    models::Tried,
    phone::Handset,
    run::Run,
    shader_warmup::{self, ShaderWarmup},
    tell, theme,
    voice::{Job, Speech},
    wearing::Wearing,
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
    sitting: Option<PendingSession>,
    scene: Arc<Scene>,
    /// This machine's, for the models and the voice.
    machine: Settings,
    /// Until the language models and the task's equipment have been tried.
    models: Option<std::thread::JoinHandle<Tried>>,
    /// Why the study's model does not answer. No person starts a study until it does.
    no_model: Option<String>,
    voice: Voice,
    /// If the study listens to a person.
    hearing: Option<Hearing>,
    /// If a person uses a phone in the study.
    handset: Option<Handset>,
    warming_since: Option<Instant>,
    warm: bool,
    /// Whether the participant takes part in the headset.
    worn: bool,
    /// What the operator has yet to acknowledge.
    notices: Vec<String>,
}

enum Voice {
    /// Waits to learn of the sound device.
    Wanted,
    Working(Job),
    /// With the cause and the remedy, for the operator to decide.
    Failed(String),
    Ready(Speech),
    /// There is nothing to say, or the participant is simulated and the words are not played.
    Silent,
    Declined,
}

impl Preparation {
    /// For a participant at the desk, or else `worn`. Fails with every problem of the study's scene.
    pub fn new(sitting: PendingSession, worn: bool) -> Result<Self, String> {
        let protocol = sitting.protocol();
        let scene = Scene::load(protocol.scene(), protocol.library()).map_err(|problems| problems.to_string())?;
        let (mut notices, simulated) = (sitting.notices(), sitting.participant().simulated);
        let machine = sightline_llm::settings_for(protocol.needs()).map_err(|problem| problem.to_string())?;
        let models = Some(crate::models::try_models(machine.clone(), protocol.clone()));
        sitting.remarks().chain(&notices).for_each(|notice| tell(notice));
        // Nobody may be there to acknowledge them.
        notices.retain(|_| !simulated);
        let hearing = (protocol.needs().listening && !simulated).then(|| Hearing::start(&machine)).transpose()?;
        let handset =
            (protocol.needs().phone && !simulated).then(|| Handset::start(machine.phone_address.as_deref(), &sitting));
        Ok(Self {
            hearing,
            handset: handset.transpose()?,
            worn: worn && !simulated,
            notices,
            sitting: Some(sitting),
            scene: Arc::new(scene),
            machine,
            models,
            no_model: None,
            voice: Voice::Wanted,
            warming_since: None,
            warm: false,
        })
    }
}

impl Voice {
    fn advance(&mut self, sitting: &PendingSession, machine: &Settings, wanted: bool, output: Output) {
        let free = || sitting.protocol().needs().voice.then(|| machine.clone());
        let result = match self {
            Self::Wanted if !wanted => return *self = Self::Declined,
            Self::Wanted => match output {
                _ if sitting.protocol().lines().is_empty() && free().is_none() => return *self = Self::Silent,
                Output::Starting => return,
                Output::Missing => Err(NO_DEVICE.into()),
                Output::Stalled => Err(STALLED_DEVICE.into()),
                Output::Working => return *self = Self::Working(Job::start(sitting.protocol().clone(), free())),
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
                Self::Silent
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
    settings: Res<OperatorPlugin>,
    (output, warmup, gpu): (Res<Output>, Res<ShaderWarmup>, Option<Res<RenderAdapterInfo>>),
    (headset, wearing): (Option<ResMut<Headset>>, Option<ResMut<Wearing>>),
    launcher: Option<Res<Launcher>>,
    (mut shown, mut head_camera): (ResMut<Shown>, ResMut<HeadCamera>),
    mut playback: ResMut<AudioQueue>,
    mut commands: Commands,
) {
    let Preparation {
        sitting: waiting,
        models,
        no_model,
        scene,
        machine,
        voice,
        hearing,
        handset,
        warming_since,
        warm,
        worn,
        notices,
    } = &mut *preparation;
    let Some(sitting) = waiting else { return };
    let Some(since) = warming_since else {
        commands.insert_resource(Scenery(scene.clone()));
        commands.remove_resource::<RealRoom>();
        warmup.reset();
        return *warming_since = Some(Instant::now());
    };
    if let Some(Tried { model, equipment }) = models.take_if(|it| it.is_finished()).and_then(|it| it.join().ok()) {
        let is_person = !sitting.participant().simulated;
        model.iter().chain(&equipment).for_each(|notice| tell(notice));
        *no_model = model.clone().filter(|_| is_person && !sitting.is_free());
        let others = model.filter(|_| no_model.is_none()).into_iter().chain(equipment);
        notices.extend(Vec::from_iter(others.filter(|notice| is_person && !notices.contains(notice))));
    }
    voice.advance(sitting, machine, settings.speech, *output);
    // The sound check is no part of any recording.
    hearing.iter_mut().for_each(|hearing| hearing.add_to(&mut default(), u64::MAX));
    let mut headset = headset.zip(wearing).filter(|_| *worn);
    let head = match &headset {
        Some((_, wearing)) => wearing.moment.body.head.filter(|_| wearing.wearer.is_present()),
        None => Some(DesktopInput::new(scene.room().clone()).head()),
    };
    // The eyes' cameras have pipelines of their own, and draw only while the headset is worn.
    let Some(head) = head else {
        warmup.reset();
        return (*since, *warm) = (Instant::now(), false);
    };
    *warm |= warmup.is_warm() || since.elapsed() > LONGEST_WARMING;
    *shown = if *warm { Shown::default() } else { shader_warmup::sampler(scene, head) };
    if !*warm && sitting.protocol().needs().vision {
        head_camera.shoot(head, vec![90.0], drop);
    }

    let requires = sitting.protocol().study().requires.clone();
    let verdict = headset.as_ref().map(|(headset, wearing)| fitting::judge(&headset.about, wearing.eyes(), &requires));
    let is_ready = models.is_none()
        && no_model.is_none()
        && *warm
        && notices.is_empty()
        && matches!(voice, Voice::Ready(_) | Voice::Silent | Voice::Declined);
    let is_ready = is_ready && hearing.as_ref().is_none_or(|hearing| hearing.is_checked && hearing.works());
    let is_ready = is_ready && handset.as_ref().is_none_or(Handset::is_connected);
    let Some(sitting) = waiting.take_if(|_| is_ready && verdict != Some(Verdict::Unknown)) else { return };
    commands.remove_resource::<Preparation>();

    let (speech, voicing) = match voice {
        Voice::Ready(speech) => (Some(std::mem::take(speech)), Voicing::Aloud),
        Voice::Silent => (Some(Speech::new()), Voicing::Silent),
        _ => (None, Voicing::Off),
    };
    let mut equipment = Equipment {
        build: settings.build.into(),
        device: if *worn { "headset" } else { "desktop" }.into(),
        devices: gpu.map(|gpu| ("gpu".into(), gpu.name.clone())).into_iter().collect(),
        models: sightline_llm::models_for(machine, sitting.protocol().needs()),
        is_unattended: false,
        speech: speech.is_some(),
        voice: speech.clone().unwrap_or_default(),
    };
    if sitting.protocol().needs().voice && voicing == Voicing::Aloud {
        equipment.devices.insert("voice".into(), crate::models::voice(machine));
    }
    equipment.devices.extend(hearing.iter().flat_map(Hearing::devices));
    let mut rig = DesktopInput::new(scene.room().clone());
    if let Some(flaws) = settings.mouse_tracker {
        rig.set_tracker(flaws, sitting.participant().seed);
        equipment.devices.insert(sightline_desktop::MOUSE_TRACKER.into(), flaws.to_string());
    }
    if let Some((headset, wearing)) = &mut headset {
        equipment.devices.extend(fitting::devices(&headset.about));
        wearing.wearer.fit.eye_gaze = verdict == Some(Verdict::Eyes);
        wearing.restart();
        headset.passthrough = requires.contains(&Need::Passthrough);
        if headset.passthrough {
            commands.insert_resource(RealRoom);
        }
    }
    if let Some(Verdict::Head(announcement)) = &verdict {
        tell(announcement);
    }
    *playback = AudioQueue { speech: speech.unwrap_or_default(), ..default() };
    let remarks = Vec::from_iter(sitting.remarks().cloned());
    let started = match verdict {
        Some(Verdict::Refused(why)) => Err(why),
        _ => sitting.start(equipment).map_err(|error| error.to_string()),
    };
    match started {
        Ok(session) => {
            let when =
                if session.progress().is_recorded { "" } else { ", once the participant has agreed to take part" };
            tell(&format!("Recording to {}{when}", session.progress().recording.display()));
            commands.insert_resource(rig);
            let dispatcher = Dispatcher::new(machine.clone(), session.protocol().needs(), voicing);
            let mut run = Run::new(
                session,
                dispatcher,
                hearing.take(),
                handset.take(),
                *worn,
                voicing == Voicing::Aloud,
                settings.clone(),
            );
            run.remarks = remarks;
            commands.insert_resource(run);
        }
        Err(error) => {
            (settings.report)(Err(error.clone()));
            commands.insert_resource(Ending(Err(error)));
            if launcher.is_none() {
                commands.write_message(AppExit::Success);
            }
        }
    }
}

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
        machine,
        voice,
        hearing,
        handset,
        warm,
        worn,
        notices,
        ..
    } = &mut *preparation
    else {
        return;
    };
    let Ok(context) = egui.ctx_mut() else { return };
    theme::dim(context, 255);
    theme::card(context, "preparation", egui::Align2::CENTER_CENTER, 560.0, |ui| {
        ui.heading(if matches!(voice, Voice::Failed(_)) { "Speech cannot be had" } else { "Getting ready" });
        let resuming = sitting.resumes_at().map(|trial| format!("  ·  continues at part {trial}")).unwrap_or_default();
        ui.weak(format!("{}  ·  {}{resuming}", sitting.protocol().study().title, sitting.participant().id));
        sitting.remarks().for_each(|remark| drop(ui.colored_label(theme::WARNING, theme::plain(remark))));
        no_model.iter().chain(&*notices).for_each(|notice| theme::error(ui, notice));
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
            ui.label("This study listens. Choose the microphone, and have the participant say a sentence.");
            hearing.show(ui);
        }
        handset.iter().for_each(|handset| handset.show(ui));
        if let Some((headset, wearing)) = headset.as_ref().zip(wearing.as_mut()).filter(|_| *worn) {
            match wearing.wearer.is_present() {
                true => ui.label(format!("{} is worn", headset.about.name)),
                false => ui.colored_label(theme::WARNING, "Put the headset on, and close its own menu."),
            };
            fitting::settings(ui, wearing, &headset.about);
        }
        ui.horizontal(|ui| {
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
            if no_model.is_some() && theme::primary(ui, "Try the model again").clicked() {
                // The operator may have mended the settings file meanwhile.
                *machine = Settings::load().unwrap_or_else(|_| machine.clone());
                (*no_model, *models) =
                    (None, Some(crate::models::try_models(machine.clone(), sitting.protocol().clone())));
            }
            if !notices.is_empty() && no_model.is_none() && ui.button("Start all the same").clicked() {
                notices.clear();
            }
            if launcher.is_some() && ui.button("Back").clicked() {
                commands.remove_resource::<Preparation>();
            }
            if ui.button("Quit").clicked() {
                let cause = failure
                    .as_ref()
                    .or(no_model.as_ref())
                    .or(notices.first())
                    .map(|cause| format!(": {cause}"))
                    .unwrap_or_default();
                (settings.report)(Err(format!("the run was not started{cause}")));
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
