//! A simulated partner: a file of lines with their cues, and the figure who says them.

use std::f32::consts::{PI, TAU};

use bevy_math::{Quat, Vec3, ops};
use serde::{Deserialize, de::IgnoredAny};
use sightline_files::{Problem, Source, Spanned};
use sightline_tick::{Pose, Thing};

use crate::{
    Cues,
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

/// Someone who says the same to every wearer.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Partner {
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

impl Partner {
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

/// How far from the wearer's spot the figure stands.
pub(super) fn distance_m(distance: Distance) -> f32 {
    match distance {
        Distance::TooClose => 0.6,
        Distance::TooFar => 2.0,
        _ => 1.25,
    }
}

/// The figure that far ahead of `spot`, facing it, `since_s` into a line.
pub(super) fn figure(spot: Pose, distance_m: f32, cues: &Cues, since_s: f32, is_speaking: bool) -> Vec<Thing> {
    let feet = spot * Pose::upright(Vec3::NEG_Z * distance_m, PI);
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
    models.extend((is_speaking && (since_s * 4.0).fract() < 0.55).then(|| ("open-mouth".into(), head)));
    (0..).zip(models).map(|(id, (model, pose))| Thing::new(id, model.replace('_', "-").into(), pose)).collect()
}
