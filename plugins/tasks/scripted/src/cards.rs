//! A script's panels: words, with buttons under them.

use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3};
use sightline_tick::{Align, Panel, Pose, Tone, Widget, WidgetKind};
use sightline_trial::Staged;
use sightline_trial_gaze::{
    GazeSelector,
    widgets::{sized, text},
};

use crate::commands::Layout;

/// The type's size for each metre from the eyes: about 1.7°.
const EM: f32 = 0.03;
/// An average letter's width, a line's height, the margin and a button's height, in ems.
const LETTER: f32 = 0.56;
const LINE: f32 = 1.4;
const MARGIN: f32 = 0.9;
const BUTTON: f32 = 2.8;
/// A button's id is its panel's times this, and then its place there.
const BUTTONS_EACH: u32 = 16;

/// A panel that is on show.
#[derive(Component)]
pub struct Card {
    pub id: u32,
    pub panel: Panel,
    pub labels: Vec<String>,
}

impl Card {
    pub fn new(Layout { id, text: words, buttons, at, width }: Layout, eyes: Vec3) -> Self {
        let em = EM * at.distance(eyes).max(0.3);
        let (margin, gap) = (MARGIN * em, 0.5 * em);
        let longest = |words: &str| words.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f32;
        let button_width = (buttons.iter().map(|label| longest(label)).fold(1.0, f32::max) * LETTER * 1.15 + 2.0) * em;
        let inner = (width - 2.0 * margin).max(button_width).max(6.0 * em);
        let lines = sightline_text::lines_needed(&words, (inner / (LETTER * em)) as usize) as f32;
        let align = if lines > 3.0 { Align::Left } else { Align::Center };
        let mut widgets = vec![text(sized(margin, margin, inner, lines * LINE * em), Tone::Normal, words, em, align)];
        let mut top = margin + lines * LINE * em;
        let fit = (((inner + gap) / (button_width + gap)) as usize).max(1);
        let in_row = buttons.len().div_ceil(buttons.len().div_ceil(fit).max(1)).max(1);
        let each = (inner + gap) / in_row as f32;
        for (row, labels) in buttons.chunks(in_row).enumerate() {
            top += if row == 0 && lines > 0.0 {
                margin
            } else if row == 0 {
                0.0
            } else {
                gap
            };
            for (column, label) in labels.iter().enumerate() {
                let id = Self::button(id, (row * in_row + column) as u32);
                let kind = WidgetKind::Button { id, label: label.clone(), em, selected: false, hovered: false };
                let rect = sized(margin + column as f32 * each, top, each - gap, BUTTON * em);
                widgets.push(Widget { rect, tone: Tone::Normal, kind });
            }
            top += BUTTON * em;
        }
        let (pose, size) = (Pose::facing(at, at - eyes), Vec2::new(inner + 2.0 * margin, top + margin));
        Self {
            id,
            panel: Panel { id: format!("panel-{}", id + 1), pose, size, overlay: true, widgets },
            labels: buttons,
        }
    }

    pub fn button(panel: u32, place: u32) -> u32 {
        panel.wrapping_mul(BUTTONS_EACH).wrapping_add(place)
    }

    /// The place of a button, if it is one of this panel's.
    pub fn place_of(&self, button: u32) -> Option<usize> {
        Some(button.wrapping_sub(Self::button(self.id, 0)) as usize).filter(|place| *place < self.labels.len())
    }
}

pub fn show(cards: Query<&Card>, selector: Res<GazeSelector>, mut staged: ResMut<Staged>) {
    for card in cards.iter().sort_by_key::<&Card, _>(|card| card.id) {
        let mut panel = card.panel.clone();
        for widget in &mut panel.widgets {
            if let WidgetKind::Button { id, hovered, .. } = &mut widget.kind {
                *hovered = selector.hovered() == Some(*id);
            }
        }
        staged.panels.push(panel);
    }
}
