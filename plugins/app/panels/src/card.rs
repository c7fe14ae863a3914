//! How a panel looks: a dark rounded card, and the shapes and colours of its widgets.

use bevy::prelude::*;
use bevy_rich_text3d::{Text3d, Text3dBounds, Text3dStyling, TextAlign, Weight};
use sightline_tick::{Align, Panel, Tone, Widget, WidgetKind};

use crate::quads::Quads;

const CARD: Color = Color::srgb_u8(19, 23, 30);
const RIM: Color = Color::srgb_u8(72, 82, 98);
const BUTTON: Color = Color::srgb_u8(48, 57, 72);
const HOVERED: Color = Color::srgb_u8(74, 88, 110);

/// The em of the glyph atlas in texels: about a headset's pixels for the largest text.
const ATLAS_EM: f32 = 56.0;

/// All that decides how a text is laid out.
#[derive(Debug, PartialEq)]
pub(crate) struct Label {
    text: String,
    em: f32,
    width: f32,
    align: Align,
    bold: bool,
}

/// The width of a long word's letters, on the wide side.
const LETTER_EM: f32 = 0.6;
const LEAST_SCALE: f32 = 0.65;

impl Label {
    pub(crate) fn of(widget: &Widget) -> Option<Self> {
        let (text, em, align, bold) = match &widget.kind {
            WidgetKind::Text { text, em, align, bold } => (text, *em, *align, *bold),
            WidgetKind::Button { label, em, .. } => (label, *em, Align::Center, false),
            WidgetKind::Field { text, em, .. } => (text, *em, Align::Left, false),
            _ => return None,
        };
        let text = text.replace("\r\n", "\n").replace(|letter: char| letter.is_control() && letter != '\n', " ");
        // Words that can wrap keep clear of a button's edges.
        let is_padded = matches!(widget.kind, WidgetKind::Button { .. }) && text.contains(' ');
        let width = widget.rect.width() - if is_padded { 0.8 * em } else { 0.0 };
        // A word is set a little smaller rather than be broken anywhere.
        let longest =
            text.split_whitespace().map(|word| word.chars().count()).max().unwrap_or(0) as f32 * LETTER_EM * em;
        let is_typed = matches!(widget.kind, WidgetKind::Field { .. });
        let width = if longest * LEAST_SCALE < width && !is_typed { width.max(longest) } else { width };
        (!text.trim().is_empty() && em > 0.0).then_some(Self { text, em, width, align, bold })
    }

    pub(crate) fn components(&self) -> impl Bundle {
        let styling = Text3dStyling {
            font: "Noto Sans".into(),
            size: ATLAS_EM,
            world_scale: Some(Vec2::splat(self.em)),
            line_height: 1.3,
            weight: if self.bold { Weight::BOLD } else { Weight::NORMAL },
            align: match self.align {
                Align::Left => TextAlign::Left,
                Align::Center => TextAlign::Center,
                Align::Right => TextAlign::Right,
            },
            ..default()
        };
        (Text3d::new(&self.text), styling, Text3dBounds { width: self.width })
    }
}

/// The panel's mesh. `glyphs` gives the laid-out text of the widget at an index, centred on the origin, and its size.
pub(crate) fn draw<'a>(panel: &Panel, glyphs: impl Fn(usize) -> Option<(&'a Mesh, Vec2)>) -> Mesh {
    let mut quads = Quads::default();
    let card = Rect::from_center_size(Vec2::ZERO, panel.size);
    let is_one_button = panel.has_buttons() && panel.widgets[0].rect.size().cmpgt(panel.size * 0.8).all();
    let radius = match is_one_button {
        true => panel.size.min_element() * 0.25,
        false => (panel.size.min_element() * 0.25).min(panel.size.max_element() * 0.03).max(0.008),
    };
    let rim = radius * 0.09;
    let is_bare =
        !panel.widgets.is_empty() && panel.widgets.iter().all(|it| matches!(it.kind, WidgetKind::Picture { .. }));
    // A mesh must have some vertices.
    quads.rounded(if is_bare { Rect::default() } else { card }, radius, if is_bare { Color::NONE } else { RIM });
    if !is_bare {
        quads.rounded(card.inflate(-rim), radius - rim, CARD);
    }

    for (index, widget) in panel.widgets.iter().enumerate() {
        let rect = place(panel, widget);
        let (em, align, colour) = match widget.kind {
            WidgetKind::Text { em, align, .. } => (em, align, ink(widget.tone)),
            WidgetKind::Button { em, selected, hovered, .. } => {
                (em, Align::Center, button(&mut quads, rect, widget.tone, selected, hovered))
            }
            WidgetKind::Field { em, .. } => {
                quads.rounded(rect, em * 0.3, BUTTON);
                (em, Align::Left, ink(widget.tone))
            }
            WidgetKind::Bar { fraction } => {
                bar(&mut quads, rect, widget.tone, fraction);
                continue;
            }
            _ => continue,
        };
        if let Some((mesh, size)) = glyphs(index) {
            // A text that is a line too long, or a word too wide, shrinks rather than run into its neighbour.
            let scale = ((rect.height() + em * 0.6) / size.y).min(rect.width() / size.x).min(1.0);
            let slack = (rect.width() - size.x * scale) / 2.0;
            let shift = match align {
                Align::Left => -slack,
                Align::Center => 0.0,
                Align::Right => slack,
            };
            quads.glyphs(mesh, rect.center() + Vec2::X * shift, scale, em, colour);
        }
    }
    quads.into_mesh()
}

/// A widget's rectangle in its panel's own space.
pub(crate) fn place(panel: &Panel, widget: &Widget) -> Rect {
    Rect::from_center_size((widget.rect.center() - panel.size / 2.0) * Vec2::new(1.0, -1.0), widget.rect.size())
}

/// Draws a button's face, and gives the colour of its label.
fn button(quads: &mut Quads, rect: Rect, tone: Tone, selected: bool, hovered: bool) -> Color {
    let radius = rect.size().min_element() * 0.22;
    if hovered {
        quads.rounded(rect.inflate(radius * 0.22), radius * 1.22, ink(Tone::Normal));
    }
    let (face, label) = match (selected, hovered) {
        (true, _) => (fill(tone), CARD),
        (false, true) => (HOVERED, ink(tone)),
        (false, false) if tone == Tone::Quiet => (BUTTON.mix(&CARD, 0.4), ink(tone)),
        (false, false) => (BUTTON, ink(tone)),
    };
    quads.rounded(rect, radius, face);
    label
}

fn bar(quads: &mut Quads, rect: Rect, tone: Tone, fraction: f32) {
    quads.rounded(rect, rect.height() / 2.0, BUTTON);
    if fraction > 0.0 {
        let filled = Rect { max: rect.max.with_x(rect.min.x + rect.width() * fraction.min(1.0)), ..rect };
        quads.rounded(filled, rect.height() / 2.0, fill(tone));
    }
}

fn ink(tone: Tone) -> Color {
    match tone {
        Tone::Quiet => Color::srgb_u8(166, 176, 191),
        Tone::Accent => Color::srgb_u8(112, 200, 255),
        Tone::Good => Color::srgb_u8(116, 224, 156),
        Tone::Alert => Color::srgb_u8(255, 134, 112),
        _ => Color::srgb_u8(243, 245, 249),
    }
}

fn fill(tone: Tone) -> Color {
    ink(if tone == Tone::Normal { Tone::Accent } else { tone })
}
