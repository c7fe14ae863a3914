//! Pasting into the operator's fields.

use bevy::prelude::*;
use bevy_egui::{EguiInput, egui};

/// Turns Ctrl+V into the clipboard's text.
pub(crate) fn paste(mut inputs: Query<&mut EguiInput>) {
    for event in inputs.iter_mut().flat_map(|input| &mut input.into_inner().0.events) {
        if matches!(event, egui::Event::Key { key: egui::Key::V, pressed: true, modifiers, .. } if modifiers.command)
            && let Ok(text) = arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text())
        {
            *event = egui::Event::Paste(text.trim().into());
        }
    }
}
