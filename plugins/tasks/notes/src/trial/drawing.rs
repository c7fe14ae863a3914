//! What stands in the room: the notepad, the pinned notes and the speaker.

use std::f32::consts::PI;

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2, Vec3, ops};
use sightline_tick::{Align, Panel, Pose, Ray, Room, Thing, Tone, Widget, WidgetKind, seconds};
use sightline_trial::{Clock, Staged};

use super::{Panels, Phase, notepad::WorldAnchor, procedure::TalkProgress};
use crate::{
    measures::Tally,
    note::{Note, in_order},
    task::Rules,
};

/// The scene's model of whoever gives a talk that is not live.
pub(crate) const SPEAKER: &str = "speaker";
/// How far ahead of the start the speaker stands, and how far off the walls they keep.
const SPEAKER_M: [f32; 2] = [4.0, 0.7];
const WALK_M_S: f32 = 0.45;

pub(super) fn draw_notes(panels: Single<&Panels>, notes: Query<&Note>, mut stage: ResMut<Staged>) {
    stage.panels.extend_from_slice(&panels.0);
    let pinned = in_order(notes.iter().filter(|note| note.pin.is_some())).into_iter();
    stage.panels.extend(pinned.filter_map(|it| Some(card(format!("pin {}", it.number), it.pin?, &it.text, 0.65))));
}

/// With their words, if they cannot be heard.
pub(super) fn draw_speaker(
    (rules, phase, clock, tally): (Res<Rules>, Res<Phase>, Res<Clock>, Res<Tally>),
    (talk, anchor): (Single<&TalkProgress>, Single<&WorldAnchor>),
    mut stage: ResMut<Staged>,
) {
    let Some(script) = rules.script() else { return };
    let (room, start, head) = (&rules.room, rules.room.start, anchor.head.position);
    let ahead = Ray { origin: start.point(Vec3::Y * 1.5), direction: start.forward() };
    let pose = match rules.walking {
        true => round(room, seconds(tally.talk_ticks) as f32),
        false => start * Pose::upright(Vec3::NEG_Z * (room.cast(&ahead) - SPEAKER_M[1]).min(SPEAKER_M[0]), PI),
    };
    stage.things.extend(rules.has_speaker.then(|| Thing::new(0, SPEAKER.into(), pose)));
    let has_captions = !talk.has_speech && *phase == Phase::Talk;
    if has_captions && let Some(words) = script.caption(clock.now_us() - talk.began_us) {
        let place = pose.point(Vec3::Y * 2.15);
        stage.panels.push(card("caption".into(), Pose::facing(place, place - head), words, 0.5 * place.distance(head)));
    }
}

/// Where on the floor a walk round the room has got to after `time_s`. It starts at the middle of the `-z` side.
pub(crate) fn round(room: &Room, time_s: f32) -> Pose {
    let radii = ((room.inside.max - room.inside.min) / 2.0 - SPEAKER_M[1]).max(Vec3::splat(0.2));
    let (sin, cos) = ops::sin_cos(time_s * WALK_M_S / radii.x.midpoint(radii.z));
    let place = room.inside.centre().with_y(room.start.position.y) - Vec3::new(radii.x * sin, 0.0, radii.z * cos);
    Pose::facing(place, Vec3::new(-radii.x * cos, 0.0, radii.z * sin))
}

fn card(id: String, pose: Pose, text: &str, width_m: f32) -> Panel {
    let (size, em) = (Vec2::new(1.0, 0.25) * width_m, 0.05 * width_m);
    let kind = WidgetKind::Text { text: text.into(), em, align: Align::Center, bold: false };
    let rect = Rect::from_corners(Vec2::ZERO, size).inflate(-em / 2.0);
    Panel { id, pose, size, overlay: false, widgets: vec![Widget { rect, tone: Tone::Normal, kind }] }
}
