//! Stands between a session and the world: carries out its trials' orders for pictures, and brings them as inputs.

use std::{
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use bevy_math::UVec2;
use crossbeam_channel::{Receiver, Sender, unbounded};
use sightline_tick::{InputFrame, Pose, Sight, Signal, Stage, Subject, WidgetKind};

use super::{
    Photo, SIDE, crops_of_panel,
    footage::{Frame, Player},
};

/// Every frame would make a recording 30 MB longer in a minute.
const RECORD_EVERY: Duration = Duration::from_secs(1);

/// It never blocks.
pub struct Camera {
    folder: PathBuf,
    sights: (Sender<Sight>, Receiver<Sight>),
    player: Option<Player>,
    /// The footage as the participant sees it.
    frame: Option<Frame>,
    /// The id of the frame that the trial was last told of, and when.
    told: Option<(u64, Instant)>,
}

/// Crops that only an engine can draw.
pub struct SceneShot {
    /// From where.
    pub camera: Pose,
    /// The angle across each.
    pub fields_deg: Vec<f32>,
    number: u64,
    sights: Sender<Sight>,
}

impl SceneShot {
    /// Hands over each picture as [`SIDE`] rows of as many pixels of four bytes, or why there are none.
    pub fn develop(self, pictures: Result<Vec<Vec<u8>>, String>) {
        let photo = |bytes| Photo::from_rgba(UVec2::splat(SIDE), bytes).ok_or("the picture is not whole".to_owned());
        develop(self.number, self.sights, move || pictures?.into_iter().map(photo).collect());
    }
}

fn develop(number: u64, sights: Sender<Sight>, crops: impl FnOnce() -> Result<Vec<Photo>, String> + Send + 'static) {
    let stills = || crops()?.iter().map(|crop| Ok(crop.still()?)).collect();
    thread::spawn(move || sights.send(Sight::Crops(number, stills())).ok());
}

impl Camera {
    /// Footage is looked for from `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), sights: unbounded(), player: None, frame: None, told: None }
    }

    /// Carries out a signal if it is for the camera, or gives back what it cannot do by itself.
    pub fn obey(&mut self, signal: &Signal) -> Option<SceneShot> {
        if let Signal::Watch(footage) = signal {
            self.close();
            self.player = Some(Player::start(footage, &self.folder));
        }
        let Signal::Capture(number, shot) = signal else { return None };
        let (number, sights, fields_deg) = (*number, self.sights.0.clone(), shot.fields_deg.clone());
        match shot.subject.clone() {
            Subject::Scene(camera) => return Some(SceneShot { camera, fields_deg, number, sights }),
            Subject::Pictures(camera, panel) => {
                develop(number, sights, move || Ok(crops_of_panel(camera, &panel, &fields_deg)?));
            }
            Subject::Footage { at, camera_deg } => {
                let photo = self.frame.as_ref().map(|frame| frame.whole.clone()).ok_or("there is no footage");
                develop(number, sights, move || {
                    Ok(photo.map(|photo| photo.crops(at * photo.size().as_vec2(), camera_deg, &fields_deg))?)
                });
            }
            _ => develop(number, sights, || Err("this camera cannot take that".into())),
        }
        None
    }

    /// Adds what has come to a tick's frame.
    pub fn add_to(&mut self, frame: &mut InputFrame) {
        frame.sights.extend(self.sights.1.try_iter());
        let Some(Frame { shown, .. }) = &self.frame else { return };
        if self.told.is_none_or(|(id, when)| id != shown.id() && when.elapsed() >= RECORD_EVERY) {
            self.told = Some((shown.id(), Instant::now()));
            frame.sights.push(Sight::Frame(shown.clone()));
        }
    }

    /// Moves the footage on, and puts it on a stage that is about to be drawn. Call it after a frame's ticks, so that
    /// a press captures the picture that the participant had before them.
    pub fn show(&mut self, stage: &mut Stage) {
        match self.player.as_ref().and_then(|player| player.frames.try_iter().last()) {
            Some(Ok(frame)) => self.frame = Some(frame),
            Some(Err(why)) => {
                self.close();
                drop(self.sights.0.send(Sight::Dark(why)));
            }
            None => {}
        }
        let Some((frame, (told, _))) = self.frame.as_ref().zip(self.told) else { return };
        for widget in stage.panels.iter_mut().flat_map(|panel| &mut panel.widgets) {
            match &mut widget.kind {
                WidgetKind::Picture { still, .. } if still.id() == told => still.clone_from(&frame.shown),
                _ => {}
            }
        }
    }

    /// Lets go of the footage, as between trials.
    pub fn close(&mut self) {
        (self.player, self.frame, self.told) = (None, None, None);
    }
}
