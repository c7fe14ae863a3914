//! What the participant reads in the kitchen: the heads-up display, the switches on the wall, and the tags that
//! show amounts as a measuring jug would, whatever modalities are on.

use bevy_math::{Quat, Rect, Vec2, Vec3, ops};
use sightline_tick::{Align, Body, Panel, Pose, Side, TICK_S, Tone, Widget, WidgetKind};

use super::{CookingTrial, HUD};
use crate::{layout::Use, world::Part};

const HUD_DISTANCE: f32 = 0.85;
const HUD_WIDTH: f32 = 0.66;
/// The height of its top edge over the line of sight: 25 degrees, which leaves the work in front clear.
const HUD_TOP: f32 = 0.4;
const MARGIN: f32 = 0.018;
/// The display stays put until the head has turned this far, and then glides after it.
const HUD_SLACK_DEG: f32 = 5.0;
const HUD_GLIDE_S: f32 = 0.2;
/// A generous mean width of a letter, in ems.
const LETTER_WIDTH: f32 = 0.55;

#[derive(Debug, Clone, Default)]
pub struct Display {
    head: Pose,
    /// The head as the heads-up display last caught up with it, without roll.
    anchor: Option<Pose>,
    is_gliding: bool,
    hovered: Option<u32>,
    cued: String,
}

impl Display {
    pub fn follow(&mut self, body: &Body, hovered: Option<u32>) {
        self.hovered = hovered;
        let Some(head) = body.head else { return };
        self.head = head;
        let pitch = ops::asin(head.forward().y.clamp(-1.0, 1.0));
        let level = Pose::new(head.position, Quat::from_rotation_y(head.yaw_rad()) * Quat::from_rotation_x(pitch));
        let anchor = self.anchor.get_or_insert(level);
        let turned_deg = anchor.forward().angle_between(level.forward()).to_degrees();
        let moved = anchor.position.distance(level.position);
        self.is_gliding =
            turned_deg > HUD_SLACK_DEG || moved > 0.06 || (self.is_gliding && (turned_deg > 0.5 || moved > 0.01));
        if self.is_gliding {
            // It keeps up with a walker more closely than with a turn, or it would end up in their face.
            anchor.position = anchor.position.lerp(level.position, 3.0 * TICK_S / HUD_GLIDE_S);
            anchor.rotation = anchor.rotation.slerp(level.rotation, TICK_S / HUD_GLIDE_S).normalize();
        }
    }

    pub fn position(&self) -> Vec3 {
        self.head.point(Vec3::NEG_Z * HUD_DISTANCE)
    }

    pub fn cued(&mut self, step: &str) {
        step.clone_into(&mut self.cued);
    }

    pub fn was_cued(&self, step: &str) -> bool {
        self.cued == step
    }
}

fn text(rect: Rect, tone: Tone, text: impl Into<String>, em: f32, align: Align, bold: bool) -> Widget {
    Widget { rect, tone, kind: WidgetKind::Text { text: text.into(), em, align, bold } }
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl CookingTrial {
    pub(super) fn heads_up(&self) -> Option<Panel> {
        let cue = self.assistant.cue().filter(|_| self.on()[HUD])?;
        let (mut widgets, mut top) = (Vec::new(), MARGIN * 0.7);
        let mut row = |height: f32| {
            top += height;
            Rect::new(MARGIN, top - height, HUD_WIDTH - MARGIN, top)
        };
        let mut paragraph = |words: &str, tone, em: f32, bold| {
            let lines = (words.chars().count() as f32 * em * LETTER_WIDTH / (HUD_WIDTH - 2.0 * MARGIN)).ceil();
            widgets.push(text(row(lines * em * 1.3 + 0.008), tone, words, em, Align::Left, bold));
        };
        paragraph(cue.task.unwrap_or("Clear up"), Tone::Accent, 0.019, true);
        paragraph(cue.text, if cue.urgent { Tone::Alert } else { Tone::Normal }, 0.025, true);
        if let Some((notice, _)) = &self.notice {
            paragraph(notice, Tone::Alert, 0.021, false);
        }
        for timer in self.assistant.timers() {
            let line = row(0.028);
            let across = |from: f32, to: f32| Rect::new(from, line.min.y, to, line.max.y);
            let (tone, left) = match timer.left_s.ceil() as i32 {
                ..=0 => (Tone::Alert, "now".into()),
                left => (Tone::Accent, format!("{}:{:02}", left / 60, left % 60)),
            };
            widgets.push(text(across(MARGIN, 0.34), Tone::Normal, capitalised(timer.label), 0.019, Align::Left, false));
            let bar = Rect::new(0.35, line.min.y + 0.009, 0.58, line.max.y - 0.009);
            widgets.push(Widget {
                rect: bar,
                tone,
                kind: WidgetKind::Bar { fraction: (timer.fraction * 50.0).round() / 50.0 },
            });
            widgets.push(text(across(0.585, line.max.x), tone, left, 0.019, Align::Right, true));
        }
        let size = Vec2::new(HUD_WIDTH, top + MARGIN * 0.8);
        let pose = self.display.anchor? * Pose::upright(Vec3::new(0.0, HUD_TOP - size.y / 2.0, -HUD_DISTANCE), 0.0);
        Some(Panel { id: "heads-up".into(), pose, size, overlay: true, widgets })
    }

    pub(super) fn bare_switch_panel(&self) -> Panel {
        let pose = self.kitchen.layout.switches;
        Panel { id: "switches".into(), pose, size: Vec2::new(0.56, 0.19), overlay: false, widgets: Vec::new() }
    }

    pub(super) fn switch_panel(&self) -> Panel {
        let mut widgets =
            vec![text(Rect::new(0.02, 0.012, 0.54, 0.06), Tone::Normal, "Guidance", 0.032, Align::Left, true)];
        for ((name, selected), id) in ["Display", "Highlights", "Speech"].into_iter().zip(self.on()).zip(0..) {
            let left = 0.02 + id as f32 * 0.177;
            let (tone, state) = match (self.modalities[id as usize], selected) {
                (None, _) => (Tone::Quiet, "unavailable"),
                (_, true) => (Tone::Normal, "on"),
                (_, false) => (Tone::Normal, "off"),
            };
            let (label, hovered) = (format!("{name}\n{state}"), self.display.hovered == Some(id));
            let kind = WidgetKind::Button { id, label, em: 0.027, selected, hovered };
            widgets.push(Widget { rect: Rect::new(left, 0.07, left + 0.166, 0.17), tone, kind });
        }
        Panel { widgets, ..self.bare_switch_panel() }
    }

    pub(super) fn tags(&self) -> Vec<Panel> {
        let kitchen = &self.kitchen;
        let mut tags: Vec<(Part, String)> = Vec::new();
        for fixture in kitchen.knobs_in_hand() {
            tags.push((
                Part::Knob(fixture),
                capitalised(kitchen.layout.fixtures[fixture].kind.levels()[kitchen.level(fixture)]),
            ));
        }
        for (item, is_oil) in kitchen.being_measured() {
            let amount = if is_oil {
                format!("{} ml", item.oil_ml.floor())
            } else {
                format!("{:.1} litres", item.water_litres())
            };
            tags.push((Part::Item(item.id), amount));
        }
        for (tool, _) in [Side::Left, Side::Right].into_iter().filter_map(|side| kitchen.held(side)) {
            let Some(below) = kitchen.food_below(tool.tip()) else { continue };
            if let (Some(Use::Shake), Some(food)) = (tool.usage(), below.food()) {
                let shakes = food.seasonings.get(&tool.kind).copied().unwrap_or(0);
                tags.push((
                    Part::Item(below.id),
                    format!("{} × {shakes}", capitalised(&self.name_of(Part::Item(tool.id)))),
                ));
            }
        }
        tags.dedup_by_key(|(part, _)| *part);
        tags.into_iter().filter_map(|(part, words)| self.tag(part, words)).collect()
    }

    /// Beside a part, facing the participant, with letters 1.6 degrees high wherever they stand.
    fn tag(&self, part: Part, words: String) -> Option<Panel> {
        let (head, at) = (self.display.head, self.kitchen.position(part)?);
        let em = (0.028 * head.position.distance(at) * 500.0).round() / 500.0;
        let size = Vec2::new(words.chars().count().max(6) as f32 * LETTER_WIDTH + 1.2, 1.9) * em;
        let pose = Pose::new(at + head.rotation * Vec3::new(-0.1 - size.x / 2.0, 0.1, 0.0), head.rotation);
        let widgets = vec![text(Rect::from_corners(Vec2::ZERO, size), Tone::Normal, words, em, Align::Center, true)];
        Some(Panel { id: format!("tag-{}", part.id()), pose, size, overlay: true, widgets })
    }
}
