//! Panels on disk.

use bevy_math::Rect;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sightline_tick::{Align, Panel, Tone, Widget, WidgetKind};

use crate::grid::{self, name_of, named};

/// A card in the world. Lengths are in 0.1 mm.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct StoredPanel {
    pub id: String,
    pose: [i32; 7],
    size: [i32; 2],
    overlay: bool,
    /// Left out when they are as before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub widgets: Option<Vec<StoredWidget>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct StoredWidget {
    /// Left, top, right and bottom.
    rect: [i32; 4],
    tone: String,
    kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Text { text: String, em: i32, align: String, bold: bool },
    Button { id: u32, label: String, em: i32, selected: bool, hovered: bool },
    Field { id: u32, text: String, em: i32 },
    Picture { id: u64, part_thousandths: [i32; 4] },
    Bar { thousandths: i32 },
}

impl StoredPanel {
    pub fn pack(panel: &Panel) -> Self {
        Self {
            id: panel.id.clone(),
            pose: grid::pack_placed(&panel.pose),
            size: grid::pack_lengths(panel.size.to_array()),
            overlay: panel.overlay,
            widgets: Some(panel.widgets.iter().map(pack_widget).collect()),
        }
    }

    /// Changes all of a panel but its id and its widgets.
    pub fn place(&self, Panel { id: _, pose, size, overlay, widgets: _ }: &mut Panel) {
        (*pose, *size, *overlay) = (grid::unpack_pose(self.pose), grid::unpack_lengths(self.size).into(), self.overlay);
    }

    pub fn unpack(&self, before: Option<&Panel>) -> Panel {
        let widgets = self.widgets.as_ref().map(|widgets| widgets.iter().map(unpack_widget).collect());
        Panel {
            id: self.id.clone(),
            pose: grid::unpack_pose(self.pose),
            size: grid::unpack_lengths(self.size).into(),
            overlay: self.overlay,
            widgets: widgets.or_else(|| before.map(|panel| panel.widgets.clone())).unwrap_or_default(),
        }
    }
}

#[warn(clippy::wildcard_enum_match_arm, reason = "a new kind must not pass unnoticed")]
fn pack_widget(Widget { rect, tone, kind }: &Widget) -> StoredWidget {
    let length = |metres: f32| grid::pack_lengths([metres])[0];
    let kind = match kind.clone() {
        WidgetKind::Text { text, em, align, bold } => Kind::Text { text, em: length(em), align: name_of(align), bold },
        WidgetKind::Button { id, label, em, selected, hovered } => {
            Kind::Button { id, label, em: length(em), selected, hovered }
        }
        WidgetKind::Field { id, text, em } => Kind::Field { id, text, em: length(em) },
        WidgetKind::Picture { still, part: Rect { min, max } } => {
            Kind::Picture { id: still.id(), part_thousandths: grid::pack_thousandths([min.x, min.y, max.x, max.y]) }
        }
        WidgetKind::Bar { fraction } => Kind::Bar { thousandths: grid::pack_thousandths([fraction])[0] },
        _ => unreachable!("every kind is listed"),
    };
    let rect = grid::pack_lengths([rect.min.x, rect.min.y, rect.max.x, rect.max.y]);
    StoredWidget { rect, tone: name_of(tone), kind }
}

fn unpack_widget(StoredWidget { rect, tone, kind }: &StoredWidget) -> Widget {
    let metres = |length: i32| grid::unpack_lengths([length])[0];
    let kind = match kind.clone() {
        Kind::Text { text, em, align, bold } => {
            WidgetKind::Text { text, em: metres(em), align: named(&align).unwrap_or(Align::Left), bold }
        }
        Kind::Button { id, label, em, selected, hovered } => {
            WidgetKind::Button { id, label, em: metres(em), selected, hovered }
        }
        Kind::Field { id, text, em } => WidgetKind::Field { id, text, em: metres(em) },
        Kind::Picture { id, part_thousandths } => {
            let [left, top, right, bottom] = grid::unpack_thousandths(part_thousandths);
            WidgetKind::Picture { still: id.into(), part: Rect::new(left, top, right, bottom) }
        }
        Kind::Bar { thousandths } => WidgetKind::Bar { fraction: grid::unpack_thousandths([thousandths])[0] },
    };
    let [left, top, right, bottom] = grid::unpack_lengths(*rect);
    Widget { rect: Rect::new(left, top, right, bottom), tone: named(tone).unwrap_or(Tone::Normal), kind }
}
