//! From cells to panels in the world or on the phone, and what else stands in the room.

use bevy_math::{Rect, Vec2, Vec3, ops};
use sightline_tick::{Align, PHONE_PANEL, Panel, Pose, Ray, Room, Stage, Thing, Tone, Widget, WidgetKind};

use super::{Noting, Phase};
use crate::layout::Surface;

/// The scene's model of whoever gives a talk that is not live.
pub(crate) const SPEAKER: &str = "speaker";
/// How far ahead of the start the speaker stands, and how far off the walls they keep.
const SPEAKER_M: [f32; 2] = [4.0, 0.7];
const WALK_M_S: f32 = 0.45;
/// Where a replay draws the phone, from the head: beside the middle of the view, and near enough to read.
const PHONE_M: Vec3 = Vec3::new(0.09, 0.0, -0.16);

impl Noting {
    pub(super) fn lay_out(&self, mut cells: Vec<Widget>) -> Vec<Panel> {
        for cell in &mut cells {
            if let WidgetKind::Button { id, hovered, .. } = &mut cell.kind {
                *hovered = self.ring.hovered() == Some(*id);
            }
        }
        if let Surface::Phone(size) = self.rules.layout.surface {
            let pose = self.head * Pose::upright(PHONE_M, 0.0);
            return vec![Panel {
                id: PHONE_PANEL.into(),
                pose,
                ..self.panel(Rect::from_center_size(Vec2::ZERO, size), &cells)
            }];
        }
        if self.is_page() && self.is_showing() {
            return vec![self.panel(self.rules.layout.page, &cells)];
        }
        // Each has a card of its own, so that the world shows between them. An underline goes with its word.
        let cards = cells.chunk_by(|_, next| matches!(next.kind, WidgetKind::Bar { .. }));
        cards.map(|card| self.panel(card[0].rect.inflate(self.rules.layout.em * 0.12), card)).collect()
    }

    pub(super) fn is_near_row(&self, gaze: &Ray) -> bool {
        let layout = &self.rules.layout;
        let row = layout.context.iter().chain(&layout.context_arrows).fold(Rect::EMPTY, |row, place| row.union(*place));
        self.panel(row.inflate(layout.em), &[]).hit(gaze).is_some()
    }

    /// A part of the layout's plane, where that is anchored.
    fn panel(&self, place: Rect, cells: &[Widget]) -> Panel {
        let distance_m = if let Surface::World(distance_m) = self.rules.layout.surface { distance_m } else { 0.0 };
        let (middle, corner) = (place.center(), (place.min * 1000.0).as_ivec2());
        let moved = |cell: &Widget| Widget {
            rect: Rect { min: cell.rect.min - place.min, max: cell.rect.max - place.min },
            ..cell.clone()
        };
        Panel {
            id: format!("notes {} {}", corner.x, corner.y),
            pose: self.anchor * Pose::upright(Vec3::new(middle.x, -middle.y, -distance_m), 0.0),
            size: place.size(),
            overlay: true,
            widgets: cells.iter().map(moved).collect(),
        }
    }

    /// Adds the pinned notes, the speaker, and their words if they cannot be heard.
    pub(super) fn furnish(&self, stage: &mut Stage) {
        let pinned = self
            .notes
            .iter()
            .filter_map(|note| Some(card(format!("pin {}", note.number), note.pin?, &note.text, 0.65)));
        stage.panels.extend(pinned);
        let Some(script) = self.rules.script() else { return };
        let (room, start) = (&self.rules.room, self.rules.room.start);
        let ahead = Ray { origin: start.point(Vec3::Y * 1.5), direction: start.forward() };
        let pose = match self.rules.walking {
            true => round(room, sightline_tick::seconds(self.tally.talk_ticks) as f32),
            false => {
                start
                    * Pose::upright(
                        Vec3::NEG_Z * (room.cast(&ahead) - SPEAKER_M[1]).min(SPEAKER_M[0]),
                        std::f32::consts::PI,
                    )
            }
        };
        stage.things.extend(self.rules.has_speaker.then(|| Thing::new(0, SPEAKER.into(), pose)));
        if let Some(words) =
            script.caption(self.now_us() - self.began_us).filter(|_| !self.has_speech && self.phase == Phase::Talk)
        {
            let place = pose.point(Vec3::Y * 2.15);
            let width_m = 0.5 * place.distance(self.head.position);
            stage.panels.push(card("caption".into(), Pose::facing(place, place - self.head.position), words, width_m));
        }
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
