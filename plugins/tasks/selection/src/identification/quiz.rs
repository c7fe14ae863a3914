//! The participant names one clean picture, from the same list as the model, and with no limit of time.

use bevy_app::{App, Plugin};
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::{Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use sightline_language::Language;
use sightline_tick::{
    Align, Body, Button, Gaze, GazeSource, InputFrame, Outcome, Panel, Plan, Pose, Ray, Sample, Setup, Signal, Sound,
    TICK_HZ, Tone, Trial,
};
use sightline_trial::{Finished, Participant, Signals, Staged, Tick, TickSystems, TrialApp, WorldTrial};
use sightline_trial_gaze::{
    GazePlugin, GazeSelector, GazeSystems, GazeTargets, Selections,
    widgets::{Buttons, picture, place_of, sized, text},
};

use super::{scoring::View, stimuli::Stimulus, task::CORRECT};

const ROWS: usize = 9;
const PAGE: usize = 3 * ROWS;
/// Labels' buttons have their places in the list.
const FIRST_PAGE: u32 = 1000;
const CONFIRM: u32 = 2000;
const DISTANCE_M: f32 = 1.0;
const SIZE_M: Vec2 = Vec2::new(1.48, 0.8);
const EM_M: f32 = 0.023;

#[derive(Clone)]
pub(super) struct QuizPlan {
    pub stimulus: Stimulus,
    pub spot: Pose,
    pub language: Language,
}

/// With the memory, which is handed on as it came.
struct QuizPlugin(QuizPlan, Value);

/// Where the participant stands, and how high their eyes first were.
#[derive(Component)]
struct Stand {
    spot: Pose,
    eye_m: Option<f32>,
}

/// The list to choose from.
#[derive(Component, Default)]
struct Names {
    language: Language,
    labels: Vec<String>,
    page: usize,
    chosen: Option<usize>,
    /// Known once the choice is confirmed.
    is_correct: Option<bool>,
}

/// What is to be seen of a quiz.
#[derive(SystemParam)]
pub(super) struct Quiz<'w, 's> {
    stimulus: Single<'w, 's, &'static Stimulus>,
    stand: Single<'w, 's, &'static Stand>,
    names: Single<'w, 's, &'static Names>,
    selector: Res<'w, GazeSelector>,
}

impl Plan for QuizPlan {
    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(WorldTrial::new(QuizPlugin(self.clone(), setup.memory.clone()))?))
    }
}

impl Plugin for QuizPlugin {
    fn build(&self, app: &mut App) {
        let (QuizPlan { stimulus, spot, language }, memory) = (self.0.clone(), self.1.clone());
        let labels = stimulus.among.labels().into_iter().map(String::from).collect();
        let (stand, names) = (Stand { spot, eye_m: None }, Names { language, labels, ..Names::default() });
        app.world_mut().spawn((stimulus, stand, names, GazeTargets::default()));
        app.add_plugins(GazePlugin)
            .configure_sets(Tick, GazeSystems::Select.run_if(|stand: Single<&Stand>| stand.eye_m.is_some()))
            .add_systems(
                Tick,
                (
                    stand_at_eyes.in_set(TickSystems::Input),
                    offer_names.in_set(GazeSystems::Offer),
                    choose_name.in_set(TickSystems::Simulate),
                    draw_quiz.in_set(TickSystems::Present),
                ),
            )
            .add_outcome(outcome)
            .add_outcome(move |InMut(outcome): InMut<Outcome>| outcome.memory = memory.clone())
            .add_view::<Quiz>();
    }
}

fn stand_at_eyes(participant: Res<Participant>, mut stand: Single<&mut Stand>) {
    if let (None, Some(head)) = (stand.eye_m, participant.head) {
        stand.eye_m = Some(head.position.y - stand.spot.position.y);
    }
}

type Rearranged = Or<(Changed<Stand>, Changed<Names>)>;

fn offer_names(mut targets: Single<&mut GazeTargets, Rearranged>, quiz: Quiz) {
    targets.set_buttons(&quiz.panel());
}

fn choose_name(
    mut selected: Selections<Stand>,
    quiz: Single<(&Stimulus, &Stand, &mut Names)>,
    mut signals: ResMut<Signals>,
    mut finished: ResMut<Finished>,
) {
    let (stimulus, stand, mut names) = quiz.into_inner();
    let Some((choice, pose)) = selected.read().zip(stand.panel_pose()) else { return };
    match (choice.id, names.chosen) {
        (CONFIRM, Some(at)) => {
            let (label, answer) = (stimulus.label(), &names.labels[at]);
            let is_correct = label == answer;
            signals.event("named", json!({ "label": label, "answer": answer, "correct": is_correct }));
            signals.push(stimulus.to_score(View::Clean { picture: stimulus.still().id() }));
            (names.is_correct, finished.0) = (Some(is_correct), true);
        }
        (page @ FIRST_PAGE..CONFIRM, _) => names.page = (page - FIRST_PAGE) as usize,
        (label, _) if (label as usize) < names.labels.len() => names.chosen = Some(label as usize),
        _ => return,
    }
    signals.push(Signal::Play(Sound::Click, pose.position));
}

fn draw_quiz(quiz: Quiz, mut stage: ResMut<Staged>) {
    stage.panels.extend(quiz.panel());
}

fn outcome(InMut(outcome): InMut<Outcome>, names: Single<&Names>) {
    outcome.completed = names.is_correct.is_some();
    outcome.measures.extend(names.is_correct.map(|is_correct| (CORRECT.into(), f64::from(is_correct))));
}

impl Stand {
    fn panel_pose(&self) -> Option<Pose> {
        Some(self.spot * Pose::upright(Vec3::new(0.0, self.eye_m?, -DISTANCE_M), 0.0))
    }
}

impl Quiz<'_, '_> {
    fn panel(&self) -> Option<Panel> {
        let (names, buttons) = (*self.names, Buttons { selector: &self.selector, em: EM_M });
        let (tone, answer) = names
            .chosen
            .map_or((Tone::Quiet, names.language.words("Choose its name")), |at| (Tone::Accent, &names.labels[at]));
        let mut widgets = vec![
            text(
                sized(0.03, 0.03, 0.34, 0.06),
                Tone::Normal,
                names.language.words("What is this?"),
                1.4 * EM_M,
                Align::Center,
            ),
            picture(sized(0.03, 0.11, 0.34, 0.34), self.stimulus.still()),
            text(sized(0.03, 0.47, 0.34, 0.09), tone, answer, 1.2 * EM_M, Align::Center),
            buttons.make(
                sized(0.08, 0.58, 0.24, 0.08),
                if names.chosen.is_some() { Tone::Good } else { Tone::Quiet },
                CONFIRM,
                names.language.words("Confirm"),
                false,
            ),
        ];
        for (at, label) in names.labels.iter().enumerate().skip(names.page * PAGE).take(PAGE) {
            let rect = sized(0.4 + 0.355 * (at % PAGE / ROWS) as f32, 0.03 + 0.072 * (at % ROWS) as f32, 0.34, 0.062);
            widgets.push(buttons.make(rect, Tone::Normal, at as u32, label, names.chosen == Some(at)));
        }
        let pages = Vec::from_iter(names.labels.chunks(PAGE));
        let pitch = 1.065 / pages.len().max(3) as f32;
        for (page, labels) in pages.iter().enumerate().filter(|_| pages.len() > 1) {
            // As at the top of a dictionary's page.
            let letters = if pages.len() > 3 { 2 } else { 8 };
            let start =
                |label: &String| String::from_iter(label.split(' ').next().unwrap_or_default().chars().take(letters));
            let range = format!("{} – {}", start(labels.first()?), start(labels.last()?));
            let rect = sized(0.4 + pitch * page as f32, 0.705, pitch - 0.015, 0.065);
            widgets.push(buttons.make(rect, Tone::Accent, FIRST_PAGE + page as u32, range, page == names.page));
        }
        Some(Panel { id: "quiz".into(), pose: self.stand.panel_pose()?, size: SIZE_M, overlay: false, widgets })
    }
}

/// A simulated participant who knows a share of the pictures, and guesses at the rest. Its numbers are made up.
pub(super) struct Guesser {
    eye_m: f32,
    knows: bool,
    guess: usize,
    ticks: u64,
}

impl Guesser {
    pub fn new(seed: u64, trial_seed: u64) -> Self {
        let (mut person, mut luck) = (ChaCha8Rng::seed_from_u64(seed), ChaCha8Rng::seed_from_u64(trial_seed));
        let eye_m = person.random_range(1.45..1.8);
        Self {
            eye_m,
            knows: luck.random_bool(person.random_range(0.1..0.6)),
            guess: luck.random_range(0..1 << 20),
            ticks: 0,
        }
    }

    pub fn act(&mut self, quiz: &Quiz, time_us: u64, frame: &mut InputFrame) {
        let known = quiz.names.labels.iter().position(|label| *label == quiz.stimulus.label()).filter(|_| self.knows);
        let answer = known.unwrap_or(self.guess % quiz.names.labels.len());
        let button = match () {
            () if quiz.names.page != answer / PAGE => FIRST_PAGE + (answer / PAGE) as u32,
            () if quiz.names.chosen != Some(answer) => answer as u32,
            () => CONFIRM,
        };
        let head = quiz.stand.spot * Pose::upright(Vec3::Y * self.eye_m, 0.0);
        let place = quiz.panel().and_then(|panel| place_of(&panel, button));
        let gaze = place.map(|place| Gaze { ray: Ray::through(head.position, place), source: GazeSource::Simulated });
        frame.samples.push(Sample { time_us, body: Body { head: Some(head), gaze, ..Body::default() } });
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICK_HZ) {
            frame.click(time_us, Button::Select);
        }
    }
}
