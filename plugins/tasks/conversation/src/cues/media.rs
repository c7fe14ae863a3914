//! The cues of a picture, a video or a webcam, frame by frame and as a whole.

use std::{collections::VecDeque, iter::Fuse};

use image::RgbImage;
use serde::Serialize;
use sightline_model_store::Store;

use super::{Cues, Distance, Expression, FRAMES_PER_S, Frames, Gesture, Landmarker, Tracker};
use crate::Error;

/// The steadied cues at one frame.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Moment {
    /// Since the first frame.
    pub t_s: f64,
    /// As they stand then.
    #[serde(flatten)]
    pub cues: Cues,
}

/// Gives a [`Moment`] for each frame. It blocks, so a live run keeps it on a thread of its own.
pub struct Watcher {
    ahead: VecDeque<RgbImage>,
    frames: Fuse<Frames>,
    is_still: bool,
    landmarker: Landmarker,
    tracker: Tracker,
    count: u64,
}

impl Watcher {
    /// For a camera that sees `view_deg` across the longer side of its picture.
    pub fn new(frames: Frames, store: &Store, view_deg: f32) -> Result<Self, Error> {
        if !(1.0..=170.0).contains(&view_deg) {
            return Err(Error::of("the field of view", format!("is {view_deg}"), "Give degrees from 1 to 170."));
        }
        let mut frames = frames.fuse();
        let ahead: VecDeque<_> = frames.by_ref().take(3).collect::<Result<_, _>>()?;
        // Too few to vote on.
        let is_still = ahead.len() < 3;
        let landmarker = Landmarker::start(store, is_still)?;
        Ok(Self { ahead, frames, is_still, landmarker, tracker: Tracker::new(view_deg), count: 0 })
    }

    /// Of all frames: the expression and the distance that were known for longest, and every gesture that was made.
    pub fn summary(self) -> Result<Cues, Error> {
        let all: Vec<Cues> = self.map(|moment| Ok(moment?.cues)).collect::<Result<_, Error>>()?;
        let was_made = |gesture: &Gesture| all.iter().any(|cues| cues.gestures.contains(gesture));
        Ok(Cues {
            expression: commonest(Expression::ALL, all.iter().map(|cues| cues.expression)),
            gestures: Gesture::ALL.iter().copied().filter(was_made).collect(),
            distance: commonest(Distance::ALL, all.iter().map(|cues| cues.distance)),
        })
    }
}

impl Iterator for Watcher {
    type Item = Result<Moment, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let frame = self.ahead.pop_front().map(Ok).or_else(|| self.frames.next())?;
        let time_us = self.count * 1_000_000 / u64::from(FRAMES_PER_S);
        self.count += 1;
        Some(frame.and_then(|frame| self.landmarker.find(&frame)).map(|found| {
            let cues =
                if self.is_still { self.tracker.still(&found) } else { self.tracker.see(time_us, &found).clone() };
            Moment { t_s: time_us as f64 / 1e6, cues }
        }))
    }
}

/// The default stands for unknown, and is given only if nothing else was seen.
fn commonest<T: Copy + PartialEq + Default>(values: &[T], seen: impl Iterator<Item = T> + Clone) -> T {
    let counted = values.iter().rev().map(|value| (seen.clone().filter(|it| it == value).count(), *value));
    let known = counted.filter(|(count, value)| *count > 0 && *value != T::default());
    known.max_by_key(|(count, _)| *count).map(|(_, value)| value).unwrap_or_default()
}
