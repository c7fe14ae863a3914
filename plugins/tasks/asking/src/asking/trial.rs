//! A trial of nothing but questions: the footage, if there is any, and a bar with the way out above it.

use std::io::Cursor;

use bevy_math::{Rect, Vec2, Vec3};
use image::ImageReader;
use serde_json::json;
use sightline_gaze::{Selector, Target};
use sightline_tick::{
    Align, Body, InputFrame, Outcome, Panel, Pose, Ray, Setup, Sight, Signal, Sound, Stage, Still, Subject, Tone, Trial,
};
use sightline_trial_gaze::Mode;

use super::{
    asker::{Asker, Surroundings},
    rules::MODES,
    task::Setting,
    turn::Miss,
};
use crate::widgets::{Buttons, picture, sized, text};

/// The modes' buttons have their places in [`MODES`].
pub(super) const DONE: u32 = 9;
/// From the eyes: the footage's middle and its greatest size, and the bar's middle.
const FOOTAGE_M: (Vec3, Vec2) = (Vec3::new(0.0, -0.09, -1.2), Vec2::new(1.8, 1.0));
const BAR_M: Vec3 = Vec3::new(0.0, 0.49, -1.1);
const EM_M: f32 = 0.027;

pub(super) struct Enquiry {
    pub setting: Setting,
    pub asker: Asker,
    /// At the room's start, as high as the eyes first were.
    pub viewpoint: Option<Pose>,
    /// The latest frame with its size, or why there is none.
    footage: Option<Result<(Still, Vec2), String>>,
    selector: Selector,
    is_done: bool,
}

impl Enquiry {
    pub fn new(setting: Setting, setup: &Setup) -> Self {
        let asker = Asker::new(setting.rules.clone(), setup);
        Self { setting, asker, viewpoint: None, footage: None, selector: Selector::default(), is_done: false }
    }

    /// How far a ray goes.
    pub fn reach_m(&self, ray: &Ray) -> f32 {
        let hit = [self.screen(), self.bar()].into_iter().flatten().find_map(|panel| panel.hit(ray));
        hit.map_or_else(|| self.setting.room.cast(ray), |(_, distance)| distance).max(0.5)
    }

    /// Questions that were not heard count too, so that a microphone that fails traps nobody.
    pub fn may_end(&self) -> bool {
        let least = self.setting.least_questions;
        self.asker.questions() >= least || self.asker.presses() >= 3 * least
    }

    fn screen(&self) -> Option<Panel> {
        let (size, widget) = match self.footage.as_ref()? {
            Ok((still, size)) => (*size, picture(Rect::from_corners(Vec2::ZERO, *size), still)),
            Err(why) => (Vec2::new(1.2, 0.3), text(sized(0.04, 0.0, 1.12, 0.3), Tone::Alert, why, EM_M, Align::Left)),
        };
        let pose = self.viewpoint? * Pose::upright(FOOTAGE_M.0, 0.0);
        Some(Panel { id: "footage".into(), pose, size, overlay: false, widgets: vec![widget] })
    }

    pub fn bar(&self) -> Option<Panel> {
        let (viewpoint, rules) = (self.viewpoint?, &self.setting.rules);
        let (buttons, row) =
            (Buttons { selector: &self.selector, em: EM_M }, |left, width| sized(left, 0.015, width, 0.075));
        let how = if rules.microphone { "hold the button, and ask" } else { "press, and type" };
        let (words, width) = match (rules.mode, self.asker.mode) {
            (None, _) => ("Point with your".into(), 0.24),
            (_, Mode::Gaze) => (format!("Look at something, {how}."), 0.72),
            (_, Mode::Head) => (format!("Face something, {how}."), 0.72),
            _ => (format!("Turn your chest to something, {how}."), 0.84),
        };
        let mut widgets = vec![text(row(0.025, width), Tone::Normal, words, EM_M, Align::Left)];
        let mut left = width + 0.03;
        for ((_, mode), (id, label)) in
            MODES.iter().zip((0..).zip(["eyes", "head", "body"])).filter(|_| rules.mode.is_none())
        {
            widgets.push(buttons.make(row(left, 0.14), Tone::Normal, id, label, *mode == self.asker.mode));
            left += if id == 2 { 0.2 } else { 0.155 };
        }
        let tone = if self.may_end() { Tone::Good } else { Tone::Quiet };
        widgets.push(buttons.make(row(left, 0.15), tone, DONE, "Done", false));
        let pose = viewpoint * Pose::upright(BAR_M, 0.0);
        Some(Panel { id: "bar".into(), pose, size: Vec2::new(left + 0.165, 0.105), overlay: false, widgets })
    }

    fn choose(&mut self, frame: &InputFrame, signals: &mut Vec<Signal>) {
        let Some(bar) = self.bar() else { return };
        let Some(choice) = self.selector.tick(frame, &Vec::from_iter(Target::buttons(&bar))) else { return };
        match MODES.get(choice.id as usize) {
            Some(&(name, mode)) => {
                self.asker.mode = mode;
                self.asker.aim.restand();
                signals.push(Signal::Event { kind: "mode_chosen", data: json!({ "mode": name }) });
            }
            None if self.may_end() => self.is_done = true,
            None => return,
        }
        signals.push(Signal::Play(Sound::Click, bar.pose.position));
    }
}

fn fitted(still: &Still) -> Result<(Still, Vec2), String> {
    let reader =
        ImageReader::new(Cursor::new(&still.picture().0)).with_guessed_format().map_err(|it| it.to_string())?;
    let size = bevy_math::UVec2::from(reader.into_dimensions().map_err(|error| error.to_string())?).as_vec2();
    Ok((still.clone(), size * (FOOTAGE_M.1 / size).min_element()))
}

impl Trial for Enquiry {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        if self.asker.now_us() == 0 {
            signals.extend(self.setting.footage.clone().map(Signal::Watch));
        }
        let start = self.setting.room.start;
        let at_eyes = |head: Pose| Pose::new(start.position.with_y(head.position.y), start.rotation);
        self.viewpoint = self.viewpoint.or(body.head.map(at_eyes));
        let (screen, Setting { footage, camera_deg, .. }) = (self.screen(), &self.setting);
        let subject = |ray: Ray| match footage {
            None => Ok(Subject::Scene(Pose::facing(ray.origin, ray.direction))),
            Some(_) => {
                let at = screen.as_ref().and_then(|screen| Some(screen.hit(&ray)?.0 / screen.size));
                Ok(Subject::Footage { at: at.ok_or(Miss::OUTSIDE)?, camera_deg: *camera_deg })
            }
        };
        self.asker.tick(frame, body, &Surroundings { subject: &subject, situation: &|| None }, signals);
        for sight in &frame.sights {
            match sight {
                Sight::Frame(still) => self.footage = Some(fitted(still)),
                Sight::Dark(why) => {
                    self.footage = Some(Err(why.clone()));
                    signals.push(Signal::Event { kind: "no_footage", data: json!({ "message": why }) });
                }
                _ => {}
            }
        }
        self.choose(frame, signals);
        if self.is_finished() {
            self.asker.close(signals);
        }
    }

    fn stage(&self, stage: &mut Stage) {
        stage.panels.extend(self.bar().into_iter().chain(self.screen()));
        self.asker.stage(stage);
    }

    fn takes_keys(&self) -> bool {
        self.asker.takes_keys()
    }

    fn is_finished(&self) -> bool {
        self.is_done || self.asker.now_us() >= self.setting.time_limit_us
    }

    fn outcome(&self) -> Outcome {
        Outcome { completed: self.is_done, measures: self.asker.measures().collect(), ..Outcome::default() }
    }
}
