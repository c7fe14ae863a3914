//! The check of a headset: gives it the equipment's readings, and shows and plays what it asks for.

mod file;
mod screen;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Instant, SystemTime},
};

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};
use crossbeam_channel::Receiver;
use sightline_audio::{AudioQueue, Output, SoundDevice};
use sightline_headset::Eyes;
use sightline_headset_check::{Answer, HeadsetCheck, Reading, Start, Subject};
use sightline_render::{Drawing, FrameTimes, RealRoom, Scenery, Shown};
use sightline_scene::Scene;
use sightline_settings::{Quality, Settings};
use sightline_speech_to_text::{Error, Microphone};
use sightline_tick::{InputFrame, Side, Signal, Thing};
use sightline_xr::Headset;

use self::file::ReportFile;
pub(crate) use self::screen::draw;
use crate::{
    Launcher, OperatorPlugin,
    shader_warmup::{self, ShaderWarmup},
    tell,
    wearing::Wearing,
};

/// A check of the headset that is about to begin. Insert it as a resource.
#[derive(Resource)]
pub struct CheckRequest {
    scene: Arc<Scene>,
    things: Vec<Thing>,
    data: PathBuf,
    machine: Settings,
}

impl CheckRequest {
    /// In a scene with those things in it. The report goes into the folder `data`.
    pub fn new(scene: Scene, things: Vec<Thing>, data: &Path) -> Result<Self, String> {
        let machine = Settings::load().map_err(|problem| problem.to_string())?;
        Ok(Self { scene: Arc::new(scene), things, data: data.into(), machine })
    }
}

/// Exists while the check runs. However that ends, its report is saved and told.
#[derive(Resource)]
pub(crate) struct Checking {
    pub(crate) check: HeadsetCheck,
    scene: Arc<Scene>,
    machine: Settings,
    file: ReportFile,
    began: Instant,
    /// At the present quality.
    is_warm: bool,
    /// The step that the terminal was last told of.
    heading: String,
    levels: Option<Receiver<Result<(Microphone, f32), Error>>>,
    /// What the operator chose in the window.
    chosen: Option<Answer>,
    /// Why the quality could not be saved.
    error: Option<String>,
    settings: OperatorPlugin,
}

impl Drop for Checking {
    fn drop(&mut self) {
        let report = self.check.report();
        let saved = self.file.save(&report).map(|path| format!("To report a problem, attach {}", path.display()));
        (self.settings.report)(Ok(report.to_string()));
        (self.settings.report)(saved);
    }
}

pub(crate) fn begin(
    mut request: ResMut<CheckRequest>,
    drawing: Res<Drawing>,
    warmup: Res<ShaderWarmup>,
    settings: Res<OperatorPlugin>,
    mut headset: If<ResMut<Headset>>,
    mut commands: Commands,
) {
    let (usual_quality, is_software) = (drawing.usual(&request.machine), drawing.is_software);
    let now = SystemTime::now();
    let is_even = now.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|time| time.as_micros().is_multiple_of(2));
    let start = Start {
        things: std::mem::take(&mut request.things),
        // A software driver may not survive full quality.
        quality: if is_software { usual_quality } else { Quality::Full },
        usual_quality,
        is_software,
        chime: if is_even { Side::Left } else { Side::Right },
    };
    commands.insert_resource(Checking {
        check: HeadsetCheck::new(start),
        scene: request.scene.clone(),
        machine: request.machine.clone(),
        file: ReportFile::new(&request.data, now, settings.build),
        began: Instant::now(),
        is_warm: false,
        heading: String::new(),
        levels: None,
        chosen: None,
        error: None,
        settings: settings.clone(),
    });
    commands.insert_resource(Scenery(request.scene.clone()));
    commands.remove_resource::<RealRoom>();
    commands.remove_resource::<CheckRequest>();
    headset.passthrough = false;
    warmup.reset();
}

pub(crate) fn advance(
    mut checking: ResMut<Checking>,
    (mut headset, mut wearing): (If<ResMut<Headset>>, If<ResMut<Wearing>>),
    (output, device): (Res<Output>, Res<SoundDevice>),
    (warmup, times, gpu): (Res<ShaderWarmup>, Res<FrameTimes>, Option<Res<RenderAdapterInfo>>),
    launcher: Option<Res<Launcher>>,
    mut drawing: ResMut<Drawing>,
    mut shown: ResMut<Shown>,
    mut audio: ResMut<AudioQueue>,
    mut commands: Commands,
) {
    let (checking, is_worn) = (&mut *checking, wearing.input.is_present());
    // The eyes' cameras have pipelines of their own, and draw only while the headset is worn.
    if drawing.set_if_neq(drawing.at(checking.check.quality())) || !is_worn {
        warmup.reset();
        checking.is_warm = false;
    }
    checking.is_warm |= warmup.is_warm();
    // While the eyes are judged, the head must not stand in for them.
    wearing.input.fit.eye_gaze = wearing.eyes() == Eyes::Working || checking.check.subject() == Some(Subject::Gaze);

    let (mut frame, levels_db) = (InputFrame::default(), checking.levels());
    wearing.add_to(&mut frame, headset.read.map_or(0, |read| (read - checking.began).as_micros() as u64), 0);
    let answer = checking.check.advance(Reading {
        tracking: &headset.tracking,
        frame,
        controls: [0, 1].map(|side| wearing.input.controls(&headset.tracking, side)),
        eyes: wearing.eyes(),
        is_ready: checking.is_warm,
        sound: match *output {
            Output::Missing => Err("No sound device could be opened.".into()),
            Output::Stalled => Err(format!("\"{}\" takes no sound.", device.name())),
            Output::Starting | Output::Working => Ok(device.name()),
        },
        levels_db,
        frame_times: times.take(),
    });
    match checking.chosen.take().or(answer) {
        Some(Answer::Finish) => {
            times.stop();
            commands.remove_resource::<Checking>();
            if launcher.is_none() {
                commands.write_message(AppExit::Success);
            }
        }
        Some(answer) => checking.answer(answer),
        None => {}
    }

    checking.file.describe(&headset, &wearing, gpu.as_deref());
    checking.announce();
    for signal in checking.check.take_signals() {
        match signal {
            Signal::Haptic(side) => headset.buzzes.push(side),
            other => audio.signals.push(other),
        }
    }
    audio.paused = false;
    *shown = Shown { stage: checking.check.stage(), body: wearing.moment.body };
    if let Some(head) = shown.body.head.filter(|_| !checking.is_warm) {
        shown.stage.things.extend(shader_warmup::sampler(&checking.scene, head).stage.things);
    }
}

impl Checking {
    /// The microphone is open during its own step only.
    fn levels(&mut self) -> Vec<Result<(String, f32), String>> {
        if self.check.subject() != Some(Subject::Microphone) {
            self.levels = None;
            return Vec::new();
        }
        let wanted = || sightline_speech_to_text::watch_levels(self.machine.microphone.clone());
        let levels = self.levels.get_or_insert_with(wanted).try_iter();
        let cause =
            |error: Error| format!("No sound comes in: {}", error.to_string().lines().next().unwrap_or_default());
        levels.map(|level| level.map(|(microphone, level_db)| (microphone.name, level_db)).map_err(cause)).collect()
    }

    fn answer(&mut self, answer: Answer) {
        if let Answer::Use(quality) = answer {
            self.error = keep(quality).err().inspect(|error| tell(error));
        }
        if self.error.is_none() {
            self.check.answer(answer);
        }
    }

    /// Tells the terminal of each new step, and saves the report whenever it comes to a verdict.
    fn announce(&mut self) {
        let (heading, told) = self.check.instructions();
        if self.is_warm && self.heading != heading {
            tell(&format!("{heading}. {told}"));
            self.heading = heading;
            if self.check.subject().is_none() {
                self.error = self.file.save(&self.check.report()).err();
            }
        }
    }
}

/// Makes it the quality of this machine's new studies.
fn keep(quality: Quality) -> Result<(), String> {
    let file = sightline_settings::settings_file();
    sightline_settings::save_quality(&file, quality).map_err(|problem| problem.to_string())?;
    if Settings::load().is_ok_and(|settings| settings.quality != Some(quality)) {
        return Err(
            "The variable SIGHTLINE_QUALITY overrides the saved quality.\n    Unset it, and start again.".into()
        );
    }
    tell(&format!("New studies will be drawn at {quality} quality. That is saved in {}.", file.display()));
    Ok(())
}
