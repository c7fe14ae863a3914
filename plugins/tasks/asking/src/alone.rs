//! A trial of nothing but questions: the footage, if there is any, and a bar with the way out above it.

use std::io::Cursor;

use bevy_app::{App, Plugin};
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::{Rect, Vec2, Vec3};
use image::{ImageReader, ImageResult};
use serde_json::json;
use sightline_language::Blank;
use sightline_tick::{Align, Outcome, Panel, Pose, Ray, Sight, Signal, Sound, Still, Subject, TICK_HZ, Tone};
use sightline_trial::{Clock, Finished, Frame, Participant, Signals, Staged, Tick, TickSystems, TrialApp};
use sightline_trial_gaze::{
    GazePlugin, GazeSelector, GazeSystems, GazeTargets, Mode, Selections,
    widgets::{Buttons, picture, sized, text},
};

use crate::{
    asker::{Aim, AskerSystems, Question, Tally, Turn},
    rules::MODES,
    task::Setting,
};

/// The modes' buttons have their places in [`MODES`].
pub(crate) const DONE: u32 = 9;
/// From the eyes: the footage's middle and its greatest size, and the bar's middle.
const FOOTAGE_M: (Vec3, Vec2) = (Vec3::new(0.0, -0.09, -1.2), Vec2::new(1.8, 1.0));
const BAR_M: Vec3 = Vec3::new(0.0, 0.49, -1.1);
const EM_M: f32 = 0.027;

/// What stands around the asker when there is no other task.
pub(crate) struct AlonePlugin(pub Setting);

/// The buttons above the footage. Like that, it has no pose until a head has been tracked.
#[derive(Component, Default)]
#[require(GazeTargets)]
struct Bar {
    pose: Option<Pose>,
    is_done: bool,
}

/// Shows the footage. Where there is none, the scene is asked about.
#[derive(Component)]
pub(crate) struct Screen {
    pose: Option<Pose>,
    camera_deg: f32,
    /// The latest frame with its size, or why there is none.
    shown: Option<Result<(Still, Vec2), String>>,
}

/// What is to be seen of a trial.
#[derive(SystemParam)]
pub(crate) struct Surroundings<'w, 's> {
    pub setting: Res<'w, Setting>,
    pub aim: Single<'w, 's, &'static Aim>,
    pub tally: Single<'w, 's, &'static Tally>,
    pub turns: Query<'w, 's, (&'static Turn, &'static Question)>,
    bar: Single<'w, 's, &'static Bar>,
    screen: Option<Single<'w, 's, &'static Screen>>,
    selector: Res<'w, GazeSelector>,
}

impl Plugin for AlonePlugin {
    fn build(&self, app: &mut App) {
        let Self(setting) = self;
        app.world_mut().spawn(Bar::default());
        if setting.footage.is_some() {
            app.world_mut().spawn(Screen { pose: None, camera_deg: setting.camera_deg, shown: None });
        }
        let input = (set_up.before(AskerSystems::Ask), show_footage.after(AskerSystems::Ask));
        let has_changed = any_match_filter::<Or<(Changed<Bar>, Changed<Tally>)>>;
        app.add_plugins(GazePlugin)
            .insert_resource(setting.clone())
            .configure_sets(Tick, GazeSystems::Select.run_if(|bar: Single<&Bar>| bar.pose.is_some()))
            .add_systems(
                Tick,
                (
                    input.in_set(TickSystems::Input),
                    offer_buttons.run_if(has_changed).in_set(GazeSystems::Offer),
                    (press_button, finish).chain().in_set(TickSystems::Simulate),
                    draw.in_set(TickSystems::Present),
                ),
            )
            .add_outcome(|InMut(outcome): InMut<Outcome>, bar: Single<&Bar>| outcome.completed = bar.is_done)
            .add_view::<Surroundings>();
    }
}

/// Opens the footage, and puts it and the bar before the room's start, as high as the eyes first are.
fn set_up(
    setting: Res<Setting>,
    clock: Res<Clock>,
    participant: Res<Participant>,
    mut bar: Single<&mut Bar>,
    screen: Option<Single<&mut Screen>>,
    mut signals: ResMut<Signals>,
) {
    if clock.ticks() == 0 {
        signals.extend(setting.footage.clone().map(Signal::Watch));
    }
    let (None, Some(head), start) = (bar.pose, participant.head, setting.room.start) else { return };
    let viewpoint = Pose::new(start.position.with_y(head.position.y), start.rotation);
    bar.pose = Some(viewpoint * Pose::upright(BAR_M, 0.0));
    if let Some(mut screen) = screen {
        screen.pose = Some(viewpoint * Pose::upright(FOOTAGE_M.0, 0.0));
    }
}

/// After the presses, which were made at the frame before.
fn show_footage(mut screen: Single<&mut Screen>, frame: Res<Frame>, mut signals: ResMut<Signals>) {
    for sight in &frame.sights {
        match sight {
            Sight::Frame(still) => screen.shown = Some(fitted(still).map_err(|error| error.to_string())),
            Sight::Dark(why) => {
                screen.shown = Some(Err(why.clone()));
                signals.event("no_footage", json!({ "message": why }));
            }
            _ => {}
        }
    }
}

fn offer_buttons(now: Surroundings, mut targets: Single<&mut GazeTargets, With<Bar>>) {
    targets.set_buttons(&now.bar());
}

/// Done is offered only once the trial may end.
fn press_button(
    mut selected: Selections<Bar>,
    mut bar: Single<&mut Bar>,
    mut aim: Single<&mut Aim>,
    mut signals: ResMut<Signals>,
) {
    let Some((choice, pose)) = selected.read().zip(bar.pose) else { return };
    match MODES.get(choice.id as usize) {
        Some(&(name, mode)) => {
            aim.mode = mode;
            aim.restand();
            signals.event("mode_chosen", json!({ "mode": name }));
        }
        None if choice.id == DONE => bar.is_done = true,
        None => return,
    }
    signals.push(Signal::Play(Sound::Click, pose.position));
}

fn finish(bar: Single<&Bar>, setting: Res<Setting>, clock: Res<Clock>, mut finished: ResMut<Finished>) {
    // The clock has not counted this tick yet.
    finished.0 |= bar.is_done || (clock.ticks() + 1) * 1_000_000 / TICK_HZ >= setting.time_limit_us;
}

fn draw(now: Surroundings, mut stage: ResMut<Staged>) {
    stage.panels.extend(now.bar().into_iter().chain(now.screen()));
}

impl Screen {
    /// The place in the footage that a ray points at.
    pub fn subject(&self, ray: &Ray) -> Option<Subject> {
        let panel = self.panel()?;
        Some(Subject::Footage { at: panel.hit(ray)?.0 / panel.size, camera_deg: self.camera_deg })
    }

    fn panel(&self) -> Option<Panel> {
        let (size, widget) = match self.shown.as_ref()? {
            Ok((still, size)) => (*size, picture(Rect::from_corners(Vec2::ZERO, *size), still)),
            Err(why) => (Vec2::new(1.2, 0.3), text(sized(0.04, 0.0, 1.12, 0.3), Tone::Alert, why, EM_M, Align::Left)),
        };
        Some(Panel { id: "footage".into(), pose: self.pose?, size, overlay: false, widgets: vec![widget] })
    }
}

impl Surroundings<'_, '_> {
    /// How far a ray goes.
    pub fn reach_m(&self, ray: &Ray) -> f32 {
        let hit = [self.screen(), self.bar()].into_iter().flatten().find_map(|panel| panel.hit(ray));
        hit.map_or_else(|| self.setting.room.cast(ray), |(_, distance)| distance).max(0.5)
    }

    /// Questions that were not heard count too, so that a microphone that fails traps nobody.
    pub fn may_end(&self) -> bool {
        let least = self.setting.least_questions;
        self.tally.questions() >= least || self.tally.presses() >= 3 * least
    }

    fn screen(&self) -> Option<Panel> {
        self.screen.as_ref()?.panel()
    }

    pub fn bar(&self) -> Option<Panel> {
        let (pose, rules) = (self.bar.pose?, &self.setting.rules);
        let (buttons, row) =
            (Buttons { selector: &self.selector, em: EM_M }, |left, width| sized(left, 0.015, width, 0.075));
        let language = &rules.language;
        let how = language.words(if rules.microphone { "hold the button, and ask" } else { "press, and type" });
        let (words, width) = match (rules.mode, self.aim.mode) {
            (None, _) => ("Point with your", 0.24),
            (_, Mode::Gaze) => ("Look at something, {how}.", 0.72),
            (_, Mode::Head) => ("Face something, {how}.", 0.72),
            _ => ("Turn your chest to something, {how}.", 0.84),
        };
        let words = language.fill(words, &[("how", Blank::Text(how))]);
        let mut widgets = vec![text(row(0.025, width), Tone::Normal, words, EM_M, Align::Left)];
        let mut left = width + 0.03;
        for ((_, mode), (id, label)) in
            MODES.iter().zip((0..).zip(["eyes", "head", "body"])).filter(|_| rules.mode.is_none())
        {
            widgets.push(buttons.make(
                row(left, 0.14),
                Tone::Normal,
                id,
                language.words(label),
                *mode == self.aim.mode,
            ));
            left += if id == 2 { 0.2 } else { 0.155 };
        }
        let tone = if self.may_end() { Tone::Good } else { Tone::Quiet };
        widgets.push(buttons.make(row(left, 0.15), tone, DONE, language.words("Done"), false));
        Some(Panel { id: "bar".into(), pose, size: Vec2::new(left + 0.165, 0.105), overlay: false, widgets })
    }
}

fn fitted(still: &Still) -> ImageResult<(Still, Vec2)> {
    let reader = ImageReader::new(Cursor::new(&still.picture().0)).with_guessed_format()?;
    let size = bevy_math::UVec2::from(reader.into_dimensions()?).as_vec2();
    Ok((still.clone(), size * (FOOTAGE_M.1 / size).min_element()))
}
