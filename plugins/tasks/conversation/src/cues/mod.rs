//! A partner's nonverbal cues: from pictures to [`Landmarks`], and from those to [`Cues`].
//!
//! [`Frames`] come from ffmpeg and a [`Landmarker`] is the side process; both block. The [`Tracker`] is pure.

mod face;
mod frames;
mod hands;
mod landmarker;
mod media;
mod tracker;

pub use frames::{FRAMES_PER_S, Frames};
pub use landmarker::{Landmarker, Landmarks};
pub use media::{Moment, Watcher};
use serde::{Deserialize, Serialize};
pub use tracker::{Tracker, USUAL_VIEW_DEG};

use crate::named::named;

named! {
    /// What a face shows.
    #[derive(Default)]
    Expression {
        #[default]
        Unknown = "unknown",
        Neutral = "neutral",
        Happiness = "happiness",
        Sadness = "sadness",
        Anger = "anger",
        Frowning = "frowning",
        Confusion = "confusion",
    }
}

named! {
    /// What the head or the hands do.
    Gesture { Nodding = "nodding", ShakingHead = "shaking_head", HandsSpreading = "hands_spreading", ThumbsUp = "thumbs_up" }
}

named! {
    /// How far the partner is from the camera.
    #[derive(Default)]
    Distance {
        #[default]
        Unknown = "unknown",
        Proper = "proper",
        TooClose = "too_close",
        TooFar = "too_far",
    }
}

/// What the partner shows without words. The default is that nothing is known.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cues {
    /// Of the nearest face.
    pub expression: Expression,
    /// Each at most once.
    pub gestures: Vec<Gesture>,
    /// Of the nearest face.
    pub distance: Distance,
}

impl Cues {
    /// Whether advice for these cues suits the `other` too. A neutral face, a proper distance and unknown ones call for
    /// nothing, and so are alike.
    pub(crate) fn are_like(&self, other: &Self) -> bool {
        let telling = |cues: &Self| {
            let expression =
                Some(cues.expression).filter(|it| ![Expression::Unknown, Expression::Neutral].contains(it));
            (expression, Some(cues.distance).filter(|it| ![Distance::Unknown, Distance::Proper].contains(it)))
        };
        let gestures_agree = Gesture::ALL.iter().all(|it| self.gestures.contains(it) == other.gestures.contains(it));
        telling(self) == telling(other) && gestures_agree
    }

    /// The names of those that are known, for a prompt.
    pub(crate) fn names(&self) -> Vec<&'static str> {
        let gestures = self.gestures.iter().map(|gesture| gesture.name());
        let all = [self.expression.name()].into_iter().chain(gestures).chain([self.distance.name()]);
        all.filter(|name| *name != "unknown").collect()
    }
}
