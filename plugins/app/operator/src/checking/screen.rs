//! What the operator sees of the check, beside the wearer's view.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use sightline_headset_check::{Answer, State};
use sightline_xr::Headset;

use super::Checking;
use crate::{fitting, theme, wearing::Wearing};

pub(crate) fn draw(
    mut egui: EguiContexts,
    mut checking: ResMut<Checking>,
    (headset, mut wearing): (If<Res<Headset>>, If<ResMut<Wearing>>),
) {
    let (Ok(context), checking) = (egui.ctx_mut(), &mut *checking) else { return };
    let (subject, (heading, told)) = (checking.check.subject(), checking.check.instructions());
    theme::card(context, "check", egui::Align2::LEFT_TOP, if subject.is_some() { 400.0 } else { 820.0 }, |ui| {
        ui.heading(heading);
        ui.horizontal_wrapped(|ui| {
            for (label, answer) in checking.check.answers() {
                checking.chosen = checking.chosen.or(ui.button(label).clicked().then_some(answer));
            }
            if subject.is_some() && ui.button("Skip").clicked() {
                checking.check.skip();
            }
            if subject.is_some() && ui.button("Stop").clicked() {
                checking.chosen = Some(Answer::Finish);
            }
        });
        checking.error.iter().for_each(|error| theme::error(ui, error));
        if subject.is_some() {
            match (wearing.input.is_present(), checking.is_warm) {
                (false, _) => ui.colored_label(theme::WARNING, "Put the headset on, and close its own menu."),
                (true, false) => ui.label("Building the room and its shaders"),
                (true, true) => ui.label(told),
            };
            fitting::settings(ui, &mut wearing, &headset.about);
        }
        ui.separator();
        for (done, finding) in checking.check.report().0.into_iter().filter(|it| subject.is_none_or(|now| it.0 < now)) {
            let colour = match finding.state {
                State::Ok => theme::GOOD,
                State::Limited | State::NotChecked => theme::WARNING,
                State::Failed => theme::ALERT,
            };
            if subject.is_some() {
                theme::fact(ui, &done.to_string(), finding.state.to_string(), colour);
                continue;
            }
            theme::fact(ui, &done.to_string(), theme::plain(&finding.found), colour);
            finding.remedy.into_iter().for_each(|remedy| theme::fact(ui, "", remedy, theme::INK));
        }
        if subject.is_none() && checking.file.path.exists() {
            ui.separator();
            ui.weak("To report a problem, attach this file:");
            if ui.link(checking.file.path.display().to_string()).on_hover_text("Opens its folder").clicked() {
                drop(open::that_detached(checking.file.path.with_file_name("")));
            }
        }
    });
}
