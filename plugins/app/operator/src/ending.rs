//! The end of a run: where its data is, under the participant's last panel.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use crate::{Launcher, theme};

/// What the run reported.
#[derive(Resource)]
pub(crate) struct Ending(pub(crate) Result<String, String>);

pub(crate) fn draw(
    mut egui: EguiContexts,
    ending: Res<Ending>,
    launcher: Option<Res<Launcher>>,
    mut commands: Commands,
) {
    let Ok(context) = egui.ctx_mut() else { return };
    theme::card(context, "ending", egui::Align2::CENTER_BOTTOM, 760.0, |ui| {
        match &ending.0 {
            Ok(told) => drop(ui.label(told)),
            Err(error) => theme::error(ui, error),
        }
        ui.horizontal(|ui| {
            if launcher.is_some() && theme::primary(ui, "Back to the launcher").clicked() {
                commands.remove_resource::<Ending>();
            }
            if ui.button("Quit").clicked() {
                commands.write_message(AppExit::Success);
            }
        });
    });
}
