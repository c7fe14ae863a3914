//! The partner's cues; and for a simulated partner, the file of their lines and the figure who says them.

use std::{
    collections::VecDeque,
    f32::consts::{PI, TAU},
};

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3, ops};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use sightline_files::{Problem, Source, Spanned};
use sightline_tick::{Caption, Mark, Pose, TICK_S, Thing};
use sightline_trial::{Clock, Signals, Staged};

use super::{advice::Pacing, task::Rules, voices::Dialogue};
use crate::{
    Cues, Pacer,
    cues::{Distance, Expression, Gesture},
};

/// The time given to a line: for each character, and for each digit besides. The local voice needs less.
const CHARACTER_US: u64 = 68_000;
const DIGIT_US: u64 = 400_000;
const MAX_LINES: usize = 200;
const MAX_LINE_CHARS: usize = 400;
/// Of the figure's models: where the head turns, and its top.
const NECK_M: Vec3 = Vec3::new(0.0, 1.51, 0.0);
pub(super) const CROWN_M: f32 = 1.76;
pub(super) const BODY: &str = "partner";
const WALK_M_S: f32 = 0.6;

/// Whoever the wearer talks with, real or not.
#[derive(Component, Debug, Default)]
pub(super) struct Partner {
    pub cues: Cues,
    /// Those of a video that are not due yet, with their times.
    pub coming_cues: VecDeque<(u64, Cues)>,
}

/// A simulated partner's body.
#[derive(Component, Debug)]
pub(super) struct Figure {
    /// Ahead of the wearer's spot.
    pub distance_m: f32,
}

/// The lines of someone who says the same to every wearer.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartnerScript {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    pub(super) name: String,
    pub(super) lines: Spanned<Vec<Line>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Line {
    pub text: Spanned<String>,
    #[serde(default)]
    expression: Expression,
    gesture: Option<Gesture>,
    #[serde(default)]
    distance: Distance,
}

impl PartnerScript {
    /// Reads a partner file.
    pub fn read(source: &Source) -> Result<Self, Problem> {
        let partner: Self = source.parse("partner", 1)?;
        let lines = partner.lines.get_ref();
        if !(1..=MAX_LINES).contains(&lines.len()) {
            let message = format!("the partner has {} lines", lines.len());
            return Err(source.problem(partner.lines.span(), message, format!("Write 1 to {MAX_LINES}.")));
        }
        match lines.iter().find(|line| !(1..=MAX_LINE_CHARS).contains(&line.text.get_ref().trim().chars().count())) {
            Some(line) => Err(source.problem(
                line.text.span(),
                "this line is empty or too long",
                format!("Write 1 to {MAX_LINE_CHARS} characters."),
            )),
            None => Ok(partner),
        }
    }
}

impl Line {
    pub fn length_us(&self) -> u64 {
        self.text
            .get_ref()
            .chars()
            .map(|letter| CHARACTER_US + if letter.is_ascii_digit() { DIGIT_US } else { 0 })
            .sum()
    }

    pub fn cues(&self) -> Cues {
        Cues {
            expression: if self.expression == Expression::Unknown { Expression::Neutral } else { self.expression },
            gestures: Vec::from_iter(self.gesture),
            distance: if self.distance == Distance::Unknown { Distance::Proper } else { self.distance },
        }
    }
}

impl Partner {
    /// Changes the cues, and tells the pacer and the record.
    pub fn show(&mut self, cues: Cues, pacer: &mut Pacer, signals: &mut Signals) {
        if cues != self.cues {
            signals.event("cues", json!(cues));
            let names = cues.names().join(", ").replace('_', " ");
            let caption = format!("cues: {}", if names.is_empty() { "unknown" } else { &names });
            signals.mark(Mark::Caption(Caption::Cues(caption)));
            pacer.see(cues.clone());
            self.cues = cues;
        }
    }
}

impl Default for Figure {
    fn default() -> Self {
        Self { distance_m: distance_m(Distance::Unknown) }
    }
}

/// How far from the wearer's spot the figure stands.
fn distance_m(distance: Distance) -> f32 {
    match distance {
        Distance::TooClose => 0.6,
        Distance::TooFar => 2.0,
        _ => 1.25,
    }
}

pub(super) fn walk(partner: Single<(&Partner, &mut Figure)>) {
    let ((partner, mut figure), step_m) = (partner.into_inner(), WALK_M_S * TICK_S);
    figure.distance_m += (distance_m(partner.cues.distance) - figure.distance_m).clamp(-step_m, step_m);
}

pub(super) fn show_due_cues(
    clock: Res<Clock>,
    mut partner: Single<&mut Partner>,
    mut pacer: Single<&mut Pacing>,
    mut signals: ResMut<Signals>,
) {
    while let Some((_, cues)) = partner.coming_cues.pop_front_if(|(at_us, _)| *at_us <= clock.now_us()) {
        partner.show(cues, &mut pacer, &mut signals);
    }
}

pub(super) fn draw_figure(
    clock: Res<Clock>,
    rules: Res<Rules>,
    partner: Single<(&Partner, &Figure, &Dialogue)>,
    mut stage: ResMut<Staged>,
) {
    let (Partner { cues, .. }, figure, Dialogue { since_us, .. }) = *partner;
    let since_s = since_us.map_or(f32::MAX, |since_us| (clock.now_us() - since_us) as f32 / 1e6);
    let feet = rules.spot * Pose::upright(Vec3::NEG_Z * figure.distance_m, PI);
    let makes = |gesture| cues.gestures.contains(&gesture);
    let swing = |gesture, size_rad: f32| {
        if makes(gesture) && since_s < 3.0 { size_rad * ops::sin(since_s * TAU * 4.0 / 3.0) } else { 0.0 }
    };
    let turn =
        Quat::from_rotation_y(swing(Gesture::ShakingHead, 0.35)) * Quat::from_rotation_x(swing(Gesture::Nodding, 0.2));
    let head = feet * Pose::new(NECK_M, turn);
    let arms =
        [Gesture::HandsSpreading, Gesture::ThumbsUp].into_iter().find(|it| makes(*it)).map_or("resting", Gesture::name);
    let face = if cues.expression == Expression::Unknown { Expression::Neutral } else { cues.expression };
    let mut models = vec![(BODY.to_owned(), feet), (format!("arms-{arms}"), feet), (format!("face-{face}"), head)];
    models.extend((since_us.is_some() && (since_s * 4.0).fract() < 0.55).then(|| ("open-mouth".into(), head)));
    let thing = |(id, (model, pose)): (u32, (String, Pose))| Thing::new(id, model.replace('_', "-").into(), pose);
    stage.things.extend((0..).zip(models).map(thing));
}
