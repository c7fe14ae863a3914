//! The modalities that mark the task's own things: highlights with their arrow, and the ghost.

use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3};
use sightline_tick::{Thing, Tone, ticks};
use sightline_trial::{Clock, Staged};

use crate::{
    Cues, GHOST, HIGHLIGHT, HUD, Indicated, SPEECH,
    words::{LETTER_WIDTH, TAG_OFFSET},
};

/// How long the arrow leaves the cue for a mistake.
const POINTING_OUT: u64 = ticks(3.0);
/// A mistake that is told in place has lines this many ems long.
const NOTICE_EMS: f32 = 14.0;
/// On the stage.
const GHOST_ID: u32 = 999_999_999;
/// A ghost is a little smaller than its thing, or the two would flicker where they meet.
const GHOST_SCALE: f32 = 0.97;

pub fn mark(cues: Cues, indicated: Res<Indicated>, clock: Res<Clock>, mut stage: ResMut<Staged>) {
    if cues.is_on(HIGHLIGHT) {
        stage.things.iter_mut().for_each(|thing| thing.highlighted = indicated.things.contains(&thing.id));
        stage.beacon = indicated.next;
    }
    if let Some((model, pose)) = indicated.ghost.as_ref().filter(|_| cues.is_on(GHOST)) {
        let ghost = Thing::new(GHOST_ID, [Thing::GHOST, model].concat().into(), *pose);
        stage.things.push(Thing { scale: Vec3::splat(GHOST_SCALE), ..ghost });
    }
    // With no words to tell of a mistake, its sentence hangs over its thing, clear of that thing's tag.
    let is_marked = (cues.is_on(HIGHLIGHT) || cues.is_on(GHOST)) && !cues.is_on(HUD) && !cues.is_on(SPEECH);
    if let (true, Some((mistake, since)), Some(at)) = (is_marked, &cues.display.announced.notice, indicated.mistaken) {
        if clock.ticks() - since < POINTING_OUT && cues.guidance.cue().is_none_or(|cue| !cue.urgent) {
            stage.beacon = Some(at);
        }
        // Lines break between words, and so fall short.
        let lines = (mistake.text.chars().count() as f32 * LETTER_WIDTH / (0.85 * NOTICE_EMS)).ceil();
        let size_ems = Vec2::new(NOTICE_EMS, 1.3 * lines + 0.6);
        let place = (Vec2::Y * TAG_OFFSET, Vec2::Y * (1.2 + size_ems.y / 2.0));
        stage.panels.push(cues.label("notice".into(), at, place, size_ems, Tone::Alert, &mistake.text));
    }
}
