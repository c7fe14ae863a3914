//! Expression and head pose, from the 478 points of mediapipe's face mesh.
//!
//! Lengths are taken along the head's own axes, in spans between the outer corners of the eyes. So they do not depend
//! on where the face is, how large, or how tilted.

use bevy_math::{Vec2, Vec3, ops};

use super::Expression;

/// Each pair is left and right in the picture, or else upper and lower.
const OUTER_EYES: [usize; 2] = [33, 263];
const INNER_EYES: [usize; 2] = [133, 362];
const UPPER_LIDS: [usize; 2] = [159, 386];
const LOWER_LIDS: [usize; 2] = [145, 374];
const INNER_BROWS: [usize; 2] = [55, 285];
const MID_BROWS: [usize; 2] = [105, 334];
const CORNERS: [usize; 2] = [61, 291];
const LIPS: [usize; 2] = [13, 14];
const OUTER_LIPS: [usize; 2] = [0, 17];
const FOREHEAD_AND_CHIN: [usize; 2] = [10, 152];
const UNDER_NOSE: [usize; 2] = [2, 2];
const MESH_POINTS: usize = 468;

/// The mean and standard deviation of a length over the twelve neutral faces of `docs/evaluation/social.md`.
struct Usual(f32, f32);

const CORNER_LIFT: Usual = Usual(-0.0139, 0.0148);
const BROW_HEIGHT: Usual = Usual(0.176, 0.029);
const BROW_GAP: Usual = Usual(0.283, 0.013);
const BROW_SLOPE: Usual = Usual(0.118, 0.013);
const EYE_OPENING: Usual = Usual(0.108, 0.008);
/// The log odds of a smile are the bias and the weighted lengths: a ridge logistic regression over those twelve people,
/// neutral and smiling. Each length runs from the middle of one pair of points to that of another, along an axis.
const SMILE_LENGTHS: [([usize; 2], [usize; 2], Vec3, f32); 15] = [
    ([61; 2], [291; 2], Vec3::X, 2.96),
    (CORNERS, LIPS, Vec3::Y, 3.40),
    (CORNERS, OUTER_LIPS, Vec3::Y, 2.83),
    (CORNERS, [17; 2], Vec3::Y, 0.96),
    (UNDER_NOSE, CORNERS, Vec3::Y, -3.32),
    (OUTER_EYES, CORNERS, Vec3::Y, -1.75),
    (LIPS, CORNERS, Vec3::Z, 9.11),
    // The lips grow thin, and the upper one rises.
    ([0; 2], [13; 2], Vec3::Y, -10.34),
    ([14; 2], [17; 2], Vec3::Y, -6.42),
    (UNDER_NOSE, [0; 2], Vec3::Y, -2.39),
    // The wings of the nose and the cheeks spread and rise, which narrows the eyes.
    ([129; 2], [358; 2], Vec3::X, 5.99),
    (UNDER_NOSE, [129, 358], Vec3::Y, -12.04),
    ([205; 2], [425; 2], Vec3::X, 7.62),
    (UNDER_NOSE, [205, 425], Vec3::Y, -3.83),
    (UPPER_LIDS, LOWER_LIDS, Vec3::Y, -13.26),
];
const SMILE_BIAS: f32 = -8.981;
const PARTED_WEIGHT: f32 = 9.02;
const FULLY_PARTED: f32 = 0.05;
/// Past these the mesh guesses at what it cannot see.
const MOST_TURN_DEG: f32 = 30.0;
const LEAST_SPAN_PX: f32 = 24.0;

impl Usual {
    fn deviations(&self, length: f32) -> f32 {
        (length - self.0) / self.1
    }
}

pub(crate) struct Face {
    /// To the picture's right, down, and away from the camera.
    points_in_head: Vec<Vec3>,
    nose_px: Vec2,
    pub span_px: f32,
    pub yaw_deg: f32,
    pub pitch_deg: f32,
}

impl Face {
    pub fn of(points: &[Vec3]) -> Option<Self> {
        let points = points.get(..MESH_POINTS)?;
        let line = |[from, to]: [usize; 2]| points[to] - points[from];
        let (span_px, right) = (line(OUTER_EYES).length(), line(OUTER_EYES).try_normalize()?);
        let down = line(FOREHEAD_AND_CHIN).reject_from_normalized(right).try_normalize()?;
        let in_head =
            |point: &Vec3| Vec3::new(point.dot(right), point.dot(down), point.dot(right.cross(down))) / span_px;
        let [yaw_deg, pitch_deg] = [right, down].map(|axis| ops::asin(axis.z.clamp(-1.0, 1.0)).to_degrees());
        let nose_px = points[UNDER_NOSE[0]].truncate();
        Some(Self { points_in_head: points.iter().map(in_head).collect(), nose_px, span_px, yaw_deg, pitch_deg })
    }

    /// Whether a hand is in front of it, which bends the mesh into nods and frowns that were not made.
    pub(crate) fn is_covered(&self, hands: &[[Vec3; 21]]) -> bool {
        hands.iter().flatten().any(|point| point.truncate().distance(self.nose_px) < 0.8 * self.span_px)
    }

    /// Speech parts the lips too, so where the face `may_speak` that is no sign of a smile.
    pub fn expression(&self, may_speak: bool) -> Expression {
        let turn_deg = self.yaw_deg.abs().max(self.pitch_deg.abs());
        if turn_deg > MOST_TURN_DEG || self.span_px < LEAST_SPAN_PX {
            return Expression::Unknown;
        }
        let below = |lower, upper| (self.middle(lower) - self.middle(upper)).y;
        let (lift, parted) = (below(LIPS, CORNERS), self.across(LIPS).y);
        let teeth = if may_speak { 0.0 } else { parted.clamp(0.0, FULLY_PARTED) };
        let lengths =
            SMILE_LENGTHS.map(|(from, to, axis, weight)| weight * (self.middle(to) - self.middle(from)).dot(axis));
        let smile = SMILE_BIAS + PARTED_WEIGHT * teeth + lengths.iter().sum::<f32>();
        let lifted = CORNER_LIFT.deviations(lift);
        let knit =
            -BROW_HEIGHT.deviations(below(INNER_EYES, INNER_BROWS)) - BROW_GAP.deviations(self.across(INNER_BROWS).x);
        let narrowed = -EYE_OPENING.deviations(below(LOWER_LIDS, UPPER_LIDS));
        let inner_brows_up = -BROW_SLOPE.deviations(below(INNER_BROWS, MID_BROWS));
        match () {
            () if knit > 2.0 && narrowed > 4.0 && parted > 0.06 && lifted < 0.0 => Expression::Anger,
            // A grimace and a blink move many of the same points.
            () if smile > 0.0 && lifted > -1.0 && narrowed < 7.0 && knit <= 4.5 => Expression::Happiness,
            () if knit > 4.5 && narrowed > 3.0 => Expression::Anger,
            () if knit > 4.5 => Expression::Frowning,
            () if lifted < -2.5 && inner_brows_up > 1.5 => Expression::Sadness,
            () if self.across(MID_BROWS).y.abs() > 0.07 && turn_deg < 15.0 => Expression::Confusion,
            // Shut eyes, a gaping mouth or drooping corners: not at rest, but none of the six.
            () if narrowed > 7.0 || parted > 0.2 || lifted < -3.5 => Expression::Unknown,
            () => Expression::Neutral,
        }
    }

    fn middle(&self, [one, other]: [usize; 2]) -> Vec3 {
        self.points_in_head[one].midpoint(self.points_in_head[other])
    }

    fn across(&self, [from, to]: [usize; 2]) -> Vec3 {
        self.points_in_head[to] - self.points_in_head[from]
    }
}
