//! Before a session: speech, shaders and the headset are made ready, and the operator decides on what is amiss.

mod quality;
mod screen;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};
use sightline_audio::{AudioQueue, Output, SoundDevice};
use sightline_camera::Camera;
use sightline_desktop::DesktopInput;
use sightline_dispatch::Dispatcher;
use sightline_llm::Voicing;
use sightline_recording::Header;
use sightline_render::{Drawing, HeadCamera, RealRoom, Scenery, Shown};
use sightline_scene::Scene;
use sightline_sensors::Sensors;
use sightline_session::{Equipment, Need, PendingSession};
use sightline_settings::Settings;
use sightline_xr::Headset;

pub(crate) use self::screen::draw;
use crate::{
    Launcher, OperatorPlugin,
    ending::Ending,
    fitting::{self, Verdict},
    hearing::Hearing,
    microphones::Microphones,
    models::Tried,
    phone::Handset,
    run::Run,
    shader_warmup::{self, ShaderWarmup},
    tell,
    voice::{Job, Speech},
    wearing::Wearing,
};

/// A shader that never arrives must not keep a participant waiting for ever.
const LONGEST_WARMING: Duration = Duration::from_secs(120);

const NO_DEVICE: &str = "No sound device could be opened.\n    \
    Connect headphones or speakers, make them the system's default, and start Sightline again.";
const STALLED_DEVICE: &str =
    "The sound device takes no sound.\n    Connect it again, or choose another as the system's default.";

const NO_SCREEN: &str = "This study's gaze stream gives positions on a screen, which do not work in a headset.\n    \
    Run it with --desktop, or give the stream's `angles_deg` or `direction`.";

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
    /// Why the model does not answer. No person starts a study until it does, but they may play freely without it.
    no_model: Option<String>,
    voice: Voice,
    /// If the study listens to a person.
    hearing: Option<Hearing>,
    /// If a person uses a phone in the study.
    handset: Option<Handset>,
    /// From the first frame. A simulated participant who goes faster than life has simulated ones.
    sensors: Option<Result<Sensors, String>>,
    microphones: Microphones,
    /// The operator has seen the think-aloud microphone work.
    is_heard: bool,
    warming_since: Option<Instant>,
    warm: bool,
    /// Whether the participant takes part in the headset.
    worn: bool,
    /// What the operator has yet to acknowledge.
    notices: Vec<String>,
    /// What they need only read.
    remarks: Vec<String>,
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
        let mut machine = sightline_dispatch::settings_for(protocol).map_err(|problem| problem.to_string())?;
        let held = crate::hearing::hold(&mut machine, protocol.whisper.as_deref());
        let remarks = Vec::from_iter(sitting.remarks().cloned().chain(held));
        let models = Some(crate::models::try_models(machine.clone(), protocol.clone()));
        remarks.iter().chain(&notices).for_each(|notice| tell(notice));
        // Nobody may be there to acknowledge them.
        notices.retain(|_| !simulated);
        let hearing = (protocol.needs().listening && !simulated).then(|| Hearing::start(&machine)).transpose()?;
        let handset =
            (protocol.needs().phone && !simulated).then(|| Handset::start(machine.phone_address.as_deref(), &sitting));
        Ok(Self {
            hearing,
            sensors: None,
            microphones: Microphones::wanting(machine.microphone.clone()),
            is_heard: false,
            handset: handset.transpose()?,
            worn: worn && !simulated,
            notices,
            remarks,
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

/// What the recording calls it.
fn device(is_worn: bool) -> &'static str {
    if is_worn { "headset" } else { "desktop" }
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
                    "The voice is not available: {cause}\n    Choose in the window, or pass --no-speech next time."
                ));
                Self::Failed(cause)
            }
        };
    }
}

/// Follows the trying of the models and the task's equipment, the voice and the microphone.
pub(crate) fn try_equipment(mut preparation: ResMut<Preparation>, settings: Res<OperatorPlugin>, output: Res<Output>) {
    let Preparation {
        sitting: Some(sitting), models, no_model, machine, voice, hearing, notices, sensors, worn, ..
    } = &mut *preparation
    else {
        return;
    };
    if let Some(Tried { model, equipment }) = models.take_if(|it| it.is_finished()).and_then(|it| it.join().ok()) {
        let is_person = !sitting.participant().simulated;
        model.iter().chain(&equipment).for_each(|notice| tell(notice));
        *no_model = model.filter(|_| is_person);
        notices.extend(equipment.filter(|notice| is_person && !notices.contains(notice)));
    }
    voice.advance(sitting, machine, settings.speech, *output);
    if sensors.is_none() && (settings.speed == 1.0 || !sitting.participant().simulated) {
        let on_desk =
            |sensors: Sensors| if sensors.needs_screen() && *worn { Err(NO_SCREEN.into()) } else { Ok(sensors) };
        *sensors = Some(Sensors::connect(sitting, machine.microphone.clone()).and_then(on_desk));
    }
    sensors.iter_mut().flatten().for_each(Sensors::discard);
    // The sound check is no part of any recording.
    hearing.iter_mut().for_each(|hearing| hearing.add_to(&mut default(), u64::MAX));
}

/// Shows one of everything to the participant's cameras, until no shader is left to compile.
pub(crate) fn warm_shaders(
    mut preparation: ResMut<Preparation>,
    warmup: Res<ShaderWarmup>,
    wearing: Option<Res<Wearing>>,
    mut shown: ResMut<Shown>,
    mut head_camera: ResMut<HeadCamera>,
    mut drawing: ResMut<Drawing>,
    mut commands: Commands,
) {
    let Preparation { sitting: Some(sitting), scene, machine, remarks, warming_since, warm, worn, .. } =
        &mut *preparation
    else {
        return;
    };
    let off_the_clock = sitting.protocol().task().things_off_the_clock().unwrap_or_default();
    let Some(since) = warming_since else {
        let held = sitting.protocol().qualities.get(device(*worn)).and_then(|name| name.parse().ok());
        let (quality, remark) = quality::choose(*drawing, machine, held);
        drawing.set_if_neq(drawing.at(quality));
        remarks.extend(remark.inspect(|remark| tell(remark)));
        commands.insert_resource(Scenery(scene.clone()));
        commands.remove_resource::<RealRoom>();
        shown.stage.things = off_the_clock;
        warmup.reset();
        return *warming_since = Some(Instant::now());
    };
    let head = match wearing.filter(|_| *worn) {
        Some(wearing) => wearing.moment.body.head.filter(|_| wearing.input.is_present()),
        None => Some(DesktopInput::new(scene.room().clone()).head()),
    };
    // The eyes' cameras have pipelines of their own, and draw only while the headset is worn.
    let Some(head) = head else {
        warmup.reset();
        return (*since, *warm) = (Instant::now(), false);
    };
    *warm |= warmup.is_warm() || since.elapsed() > LONGEST_WARMING;
    *shown = if *warm { Shown::default() } else { shader_warmup::sampler(scene, head) };
    shown.stage.things.extend(off_the_clock);
    if !*warm && sitting.protocol().needs().vision {
        head_camera.shoot(head, vec![90.0], drop);
    }
}

impl Preparation {
    /// The operator may have changed the settings meanwhile.
    pub(crate) fn try_models_again(&mut self) {
        let Some(protocol) = self.sitting.as_ref().map(PendingSession::protocol) else { return };
        self.machine = sightline_dispatch::settings_for(protocol).unwrap_or_else(|_| self.machine.clone());
        (self.no_model, self.models) = (None, Some(crate::models::try_models(self.machine.clone(), protocol.clone())));
    }

    fn is_ready(&self) -> bool {
        self.models.is_none()
            && self.no_model.is_none()
            && self.warm
            && self.notices.is_empty()
            && matches!(self.voice, Voice::Ready(_) | Voice::Silent | Voice::Declined)
            && self.hearing.as_ref().is_none_or(|hearing| hearing.is_checked && hearing.works())
            && self.handset.as_ref().is_none_or(Handset::is_connected)
            && self.sensors.iter().all(|sensors| {
                sensors.as_ref().is_ok_and(|sensors| {
                    let is_settled = sensors.states().iter().all(|state| !state.is_awaited);
                    is_settled && sensors.obstacle().is_none() && (self.is_heard || sensors.microphone().is_none())
                })
            })
    }

    /// What the recording is told of the equipment, with the speech that is ready, and how free speech is voiced.
    fn equipment(&mut self, sitting: &PendingSession, settings: &OperatorPlugin) -> (Equipment, Voicing) {
        let (speech, voicing) = match &mut self.voice {
            Voice::Ready(speech) => (Some(std::mem::take(speech)), Voicing::Aloud),
            Voice::Silent => (Some(Speech::new()), Voicing::Silent),
            _ => (None, Voicing::Off),
        };
        let needs = sitting.protocol().needs();
        let voice =
            (needs.voice && voicing == Voicing::Aloud).then(|| ("voice".into(), crate::models::voice(&self.machine)));
        let piper = self.machine.piper_voice.as_ref().filter(|_| voicing == Voicing::Aloud);
        let piper = piper.and_then(|it| Some(("piper_voice".into(), it.rsplit(['/', '\\']).next()?.into())));
        let mouse = settings.mouse_tracker.map(|flaws| (sightline_desktop::MOUSE_TRACKER.into(), flaws.to_string()));
        let equipment = Equipment {
            build: settings.build.into(),
            device: device(self.worn).into(),
            devices: self.hearing.iter().flat_map(Hearing::devices).chain(voice).chain(piper).chain(mouse).collect(),
            models: sightline_llm::models_for(&self.machine, needs),
            is_unattended: false,
            speech: speech.is_some(),
            voice: speech.unwrap_or_default(),
        };
        (equipment, voicing)
    }
}

/// Starts the session as soon as all is ready.
pub(crate) fn start(
    mut preparation: ResMut<Preparation>,
    settings: Res<OperatorPlugin>,
    (gpu, drawing, sound): (Option<Res<RenderAdapterInfo>>, Res<Drawing>, Res<SoundDevice>),
    (headset, wearing): (Option<ResMut<Headset>>, Option<ResMut<Wearing>>),
    launcher: Option<Res<Launcher>>,
    mut audio: ResMut<AudioQueue>,
    mut commands: Commands,
) {
    let Some(sitting) = preparation.sitting.as_ref().filter(|_| preparation.is_ready()) else { return };
    let requires = sitting.protocol().study().requires.clone();
    let mut headset = headset.zip(wearing).filter(|_| preparation.worn);
    let verdict = headset.as_ref().map(|(headset, wearing)| fitting::judge(&headset.about, wearing.eyes(), &requires));
    let Some(sitting) = preparation.sitting.take_if(|_| verdict != Some(Verdict::Unknown)) else { return };
    commands.remove_resource::<Preparation>();

    let (mut equipment, voicing) = preparation.equipment(&sitting, &settings);
    equipment.devices.extend(gpu.map(|gpu| ("gpu".into(), gpu.name.clone())));
    equipment.devices.insert(Header::QUALITY.into(), drawing.quality.to_string());
    equipment.devices.insert(crate::run::SOUND.into(), sound.name());
    let Preparation { scene, machine, hearing, handset, worn, remarks, sensors, microphones, .. } = &mut *preparation;
    let mut desktop = DesktopInput::new(scene.room().clone());
    if let Some(flaws) = settings.mouse_tracker {
        desktop.set_tracker(flaws, sitting.participant().seed);
    }
    if let Some((headset, wearing)) = &mut headset {
        equipment.devices.extend(fitting::devices(headset, wearing));
        wearing.input.fit.eye_gaze = verdict == Some(Verdict::Eyes);
        wearing.restart();
        headset.passthrough = requires.contains(&Need::Passthrough);
        if headset.passthrough {
            commands.insert_resource(RealRoom);
        }
    }
    if let Some(Verdict::Head(announcement)) = &verdict {
        tell(announcement);
    }
    *audio = AudioQueue { speech: equipment.voice.clone(), ..default() };
    let started = match verdict {
        Some(Verdict::Refused(why)) => Err(why),
        _ => sitting.start(equipment).map_err(|error| error.to_string()),
    };
    match started {
        Ok(session) => {
            let when =
                if session.progress().is_recorded { "" } else { ", once the participant has agreed to take part" };
            tell(&format!("Recording to {}{when}", session.progress().recording.display()));
            commands.insert_resource(desktop);
            let dispatcher = Dispatcher::new(machine.clone(), session.protocol().needs(), voicing)
                .with_camera(Camera::new(session.protocol().folder()))
                .with_sensors(sensors.take().and_then(Result::ok));
            let mut run = Run::new(
                session,
                dispatcher,
                scene.room().clone(),
                hearing.take(),
                handset.take(),
                *worn,
                voicing == Voicing::Aloud,
                settings.clone(),
            );
            (run.remarks, run.microphones) = (std::mem::take(remarks), std::mem::take(microphones));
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
