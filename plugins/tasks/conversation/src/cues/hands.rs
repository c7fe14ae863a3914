//! Gestures of the hands, from mediapipe's 21 points of each.

use bevy_math::Vec3;

use super::Gesture;

const WRIST: usize = 0;
const THUMB_BASE: usize = 2;
const THUMB_TIP: usize = 4;
/// Each finger's knuckle. Its middle joint is the next point, and its tip the third after it.
const KNUCKLES: [usize; 4] = [5, 9, 13, 17];

type Hand = [Vec3; 21];

pub(crate) fn gesture(hands: &[Hand]) -> Option<Gesture> {
    let is_open = |hand: &Hand| reaches(hand).iter().all(|reach| *reach > 1.15);
    match hands {
        _ if hands.iter().any(is_thumb_up) => Some(Gesture::ThumbsUp),
        [one, other] if is_open(one) && is_open(other) => {
            let apart = (one[KNUCKLES[1]].x - other[KNUCKLES[1]].x).abs();
            (apart > 1.5 * (palm(one) + palm(other))).then_some(Gesture::HandsSpreading)
        }
        _ => None,
    }
}

/// A fist, whose thumb is stretched out, points up, and stands clear of the fingers.
fn is_thumb_up(hand: &Hand) -> bool {
    let thumb = hand[THUMB_TIP] - hand[THUMB_BASE];
    let highest_finger = hand[KNUCKLES[0]..].iter().map(|point| point.y).fold(f32::INFINITY, f32::min);
    reaches(hand).iter().all(|reach| *reach < 1.0)
        && thumb.length() > 0.45 * palm(hand)
        && -thumb.y > 0.7 * thumb.length()
        && highest_finger - hand[THUMB_TIP].y > 0.2 * palm(hand)
}

/// How much further from the wrist each fingertip is than its middle joint: below 1 for a curled finger.
fn reaches(hand: &Hand) -> [f32; 4] {
    KNUCKLES.map(|knuckle| hand[knuckle + 3].distance(hand[WRIST]) / hand[knuckle + 1].distance(hand[WRIST]))
}

fn palm(hand: &Hand) -> f32 {
    hand[KNUCKLES[1]].distance(hand[WRIST])
}
