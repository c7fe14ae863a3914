//! The check of the eye tracker before and after trials that use the gaze, and what the operator may do about it.

use bevy_math::{Rect, Vec2, ops};
use serde_json::json;
use sightline_gaze::{Quality, Validation};
use sightline_language::Language;
use sightline_tick::{Command, GazeSource, InputFrame, Panel, Pose, Report, TICK_HZ, Tone, Widget, WidgetKind};

use crate::{
    flow::{Flow, Screen},
    pages,
    placement::DISTANCE_M,
    pointing::Pointing,
    trial::gaze_source,
};

/// A dot appears at the first size and shrinks to the second, which draws the eyes to its centre.
const DOT_DEG: [f32; 2] = [3.0, 1.2];
const SHRINKING_TICKS: u64 = TICK_HZ / 2;
const CENTRE_DEG: f32 = 0.3;
/// From the outer dots to the panel's edge.
const MARGIN_M: f32 = 0.06;

/// How far a validation has come.
pub(crate) enum Check {
    /// The page that explains it.
    Explaining {
        by_mouse: bool,
        is_closing: bool,
    },
    Measuring(Box<Validation>),
    /// Only the operator can go on from here.
    Failed,
    /// Passed or overridden: the page from which the trial starts.
    Over,
}

/// What a sitting knows of its tracker. Nothing carries over to the next, for which the headset is fitted anew.
#[derive(Default)]
pub(crate) struct Checks {
    /// The first trial of the turn that may go ahead.
    cleared: Option<u32>,
    /// The operator wants one before the next trial, whatever the study says.
    pub is_requested: bool,
    /// How many were brought to an end, and the last of them.
    count: u32,
    pub latest: Option<Quality>,
    /// What last stood for the eyes while measuring.
    source: Option<&'static str>,
    /// Whether a turn that began with a validation ends with one. In version 1 it did not.
    closes_turns: bool,
    /// The one on show comes after its trials.
    is_closing: bool,
}

impl Checks {
    pub fn new(closes_turns: bool) -> Self {
        Self { closes_turns, ..Self::default() }
    }

    /// A headset that was taken off, or another source of gaze, is no longer what was checked.
    pub fn hear(&mut self, report: &Report) {
        if let Report::Device { what, value } = report
            && (what == "gaze_source" || what == "worn" && value == "false")
        {
            self.cleared = None;
        }
    }
}

impl Flow {
    pub(crate) fn is_validation_due(&self) -> bool {
        let is_cleared = self.checks.cleared == Some(*self.course.slot(self.trial).turn.start());
        self.checks.is_requested || self.checks.is_closing || self.course.run(self.trial).validates_gaze && !is_cleared
    }

    /// Starts the coming trial at the next tick, unless a validation must come first.
    pub(crate) fn start_or_validate(&mut self) {
        if !self.is_validation_due() {
            return self.start_trial(self.tick + 1);
        }
        self.explain_validation();
    }

    /// After a trial. If it was the last of a gaze condition, a second check shows whether the tracker has drifted.
    pub(crate) fn validate_again_or_go_on(&mut self) {
        let (run, turn) = (self.course.run(self.trial), &self.course.slot(self.trial).turn);
        self.checks.is_closing =
            self.checks.closes_turns && run.validates_gaze && !run.practice && *turn.end() == self.trial;
        if self.checks.is_closing { self.explain_validation() } else { self.go_on_or_stop() }
    }

    fn explain_validation(&mut self) {
        let by_mouse = self.body.gaze.is_some_and(|gaze| gaze.source == GazeSource::Mouse);
        self.turn_to(Screen::Validation(Check::Explaining { by_mouse, is_closing: self.checks.is_closing }));
    }

    /// [`Command::Validate`].
    pub(crate) fn validate_on_request(&mut self) {
        self.event("validation_requested", json!({ "trial": self.trial }));
        self.checks.is_requested = true;
        if matches!(self.step, Screen::Validation(_)) {
            self.start_measuring();
        }
    }

    /// [`Command::Override`].
    pub(crate) fn override_validation(&mut self, reason: &str) {
        let failed = match self.step {
            Screen::Validation(Check::Failed) => Some(self.checks.count),
            Screen::Validation(Check::Explaining { .. } | Check::Measuring(_)) => None,
            _ => return,
        };
        let mut data = self.place_in_study();
        (data["validation"], data["reason"]) = (json!(failed), json!(reason));
        self.event("validation_overridden", data);
        self.clear();
    }

    pub(crate) fn start_measuring(&mut self) {
        self.event("validation_started", json!({ "trial": self.trial }));
        self.pointing = Pointing::new(self.course.protocol.study());
        let validation = Validation::new(self.course.protocol.study().validation, DISTANCE_M);
        self.step = Screen::Validation(Check::Measuring(validation.into()));
    }

    /// Takes in a tick during which a dot was on show.
    pub(crate) fn measure(&mut self, frame: &InputFrame) {
        let (Screen::Validation(Check::Measuring(validation)), Some(plane)) = (&mut self.step, self.placement.pose())
        else {
            return;
        };
        if frame.commands.contains(&Command::Resume) {
            validation.repeat_point();
        }
        self.checks.source = gaze_source(&self.body).or(self.checks.source);
        let Some(quality) = validation.tick(frame, plane) else { return };
        self.checks.count += 1;
        let mut data = self.place_in_study();
        (data["validation"], data["passed"]) = (json!(self.checks.count), json!(quality.faults.is_empty()));
        (data["limits"], data["found"]) = (json!(self.course.protocol.study().validation), json!(quality));
        self.event("validation", data);
        // Measuring again could not change what the trials before it had.
        match self.checks.latest.insert(quality).faults.is_empty() || self.checks.is_closing {
            true => self.clear(),
            false => self.step = Screen::Validation(Check::Failed),
        }
    }

    fn clear(&mut self) {
        if std::mem::take(&mut self.checks.is_closing) {
            self.checks.is_requested = false;
            return self.go_on_or_stop();
        }
        (self.checks.cleared, self.checks.is_requested) = (Some(*self.course.slot(self.trial).turn.start()), false);
        self.turn_to(Screen::Validation(Check::Over));
    }

    /// The trials that a validation is for, and what stands for the eyes.
    fn place_in_study(&self) -> serde_json::Value {
        let run = self.course.run(self.trial);
        let mut place = json!({
            "block": run.block,
            "condition": run.condition,
            "trial": self.trial,
            "last_trial": self.course.slot(self.trial).turn.end(),
            "gaze_source": gaze_source(&self.body).or(self.checks.source),
        });
        if self.checks.is_closing {
            (place["trial"], place["closing"]) = (json!(self.course.slot(self.trial).turn.start()), json!(true));
        }
        place
    }
}

impl Check {
    /// What the participant sees at `pose`, in a study whose outer dots are at `spread_deg`.
    pub fn panel(&self, pose: Pose, spread_deg: f64, language: &Language) -> Panel {
        let words = |text| language.words(text);
        let page = |title, body: &str, next| {
            pages::panel(pose, pages::reading(language, words(title), body, "", (0, 1), next))
        };
        match self {
            Self::Explaining { by_mouse, is_closing } => {
                let how = match by_mouse {
                    true => "Move the pointer to its centre, and hold it there until the dot moves on. Do not click.",
                    false => "Keep your head still, and look at its centre until it moves on. Blink when it jumps.",
                };
                page(
                    if *is_closing { "One more check of your gaze" } else { "A check of your gaze" },
                    &["A dot will appear in several places, one after another.", how].map(words).join("\n\n"),
                    "Begin",
                )
            }
            Self::Measuring(validation) => validation_dot(pose, validation, spread_deg as f32),
            Self::Failed => {
                pages::panel(pose, pages::notice(words("One moment"), words("Please wait for the operator.")))
            }
            Self::Over => page("The check is over", words("Choose Start when you are ready."), "Start"),
        }
    }
}

/// The panel at `pose` with the dot that is to be looked at.
pub fn validation_dot(pose: Pose, validation: &Validation, spread_deg: f32) -> Panel {
    let span_m = |angle_deg: f32| DISTANCE_M * ops::tan(angle_deg.to_radians());
    let size = pages::SIZE.max(Vec2::splat(2.0 * (span_m(spread_deg) + MARGIN_M)));
    let centre = size / 2.0 + validation.place_m() * Vec2::new(1.0, -1.0);
    let shrunk = (validation.shown_ticks() as f32 / SHRINKING_TICKS as f32).min(1.0);
    // A bar that is as high as it is long is a disc: bright when full, and dark when empty.
    let disc = |size_deg: f32, fraction| Widget {
        rect: Rect::from_center_size(centre, Vec2::splat(span_m(size_deg))),
        tone: Tone::Accent,
        kind: WidgetKind::Bar { fraction },
    };
    let discs = vec![disc(DOT_DEG[0] + (DOT_DEG[1] - DOT_DEG[0]) * shrunk, 1.0), disc(CENTRE_DEG, 0.0)];
    Panel { size, ..pages::panel(pose, discs) }
}
