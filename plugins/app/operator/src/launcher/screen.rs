//! The launcher's cards: its tabs, their fields, and the buttons that start something.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use sightline_settings::data_folder;
use sightline_tick::{FreePlay, PlayOption};
use sightline_xr::Headset;

use super::{Launcher, Tab, caption, dialog::Wanted, field, participants::Wish};
use crate::{fitting, theme, wearing::Wearing};

/// Of each of the two cards. In a window too narrow for both, the second follows the first.
const WIDTH: f32 = 545.0;
const WIDE_WINDOW: f32 = 1250.0;

pub(crate) fn draw(
    mut egui: EguiContexts,
    mut launcher: ResMut<Launcher>,
    mut drops: MessageReader<FileDragAndDrop>,
    (headset, mut wearing): (Option<Res<Headset>>, Option<ResMut<Wearing>>),
    mut commands: Commands,
) {
    let (Ok(context), launcher) = (egui.ctx_mut(), &mut *launcher) else { return };
    if let Some(preparation) = launcher.opened() {
        return commands.insert_resource(preparation);
    }
    let is_open_to_change = launcher.opening.is_none() && !launcher.overview.is_working();
    for drop in drops.read().filter(|_| is_open_to_change) {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            launcher.take_drop(path_buf);
        }
    }
    let (is_wide, mut starts) = (context.content_rect().width() >= WIDE_WINDOW, false);
    theme::card(context, "launcher", egui::Align2::LEFT_TOP, WIDTH, |ui| {
        ui.heading("Sightline");
        starts = ui.add_enabled_ui(is_open_to_change, |ui| launcher.show_form(ui)).inner;
        let folder = launcher.data_folder();
        match launcher.tab {
            Tab::Replay => return launcher.recordings.show(ui, &folder),
            Tab::Papers => return launcher.papers.show(ui, &folder),
            _ => {}
        }
        if launcher.search.as_mut().is_some_and(|search| search.show(ui)) {
            let typed = [&launcher.studies.typed, &launcher.participant, &launcher.data];
            launcher.restart.get_or_init(|| typed.map(Clone::clone));
            commands.write_message(AppExit::Success);
            return;
        }
        if let Some((headset, wearing)) = headset.as_ref().zip(wearing.as_mut()) {
            ui.horizontal_wrapped(|ui| {
                ui.radio_value(&mut launcher.on_desktop, false, format!("In the headset ({})", headset.about.name));
                ui.radio_value(&mut launcher.on_desktop, true, "On the desktop");
            });
            if !launcher.on_desktop {
                fitting::settings(ui, wearing, &headset.about);
            }
        }
        let is_worn = headset.is_some() && !launcher.on_desktop;
        ui.horizontal(|ui| {
            let may_start = launcher.may_start();
            starts |= ui.add_enabled_ui(may_start, |ui| launcher.show_buttons(ui, is_worn, &mut commands)).inner;
            if launcher.opening.is_some() {
                ui.spinner();
                ui.label("Opening…");
                launcher.opening.take_if(|_| ui.button("Cancel").clicked());
            }
        });
        launcher.error.iter().for_each(|error| theme::error(ui, error));
        if launcher.tab == Tab::Study && !is_wide {
            ui.separator();
            starts |= launcher.show_overview(ui);
        }
    });
    if launcher.tab == Tab::Study && is_wide {
        theme::card(context, "overview", egui::Align2::RIGHT_TOP, WIDTH, |ui| starts |= launcher.show_overview(ui));
    }
    if starts && launcher.may_start() {
        launcher.start(headset.map(|headset| headset.about.clone()).filter(|_| !launcher.on_desktop));
    }
}

impl Launcher {
    /// Whether Enter was pressed in the participant's field.
    fn study_form(&mut self, ui: &mut egui::Ui) -> bool {
        let summary =
            self.overview.listing().map(|it| format!("{}: {} trials for each participant.", it.title, it.trials));
        if let Some(recent) = self.studies.show(ui, summary) {
            self.data = recent.data.unwrap_or_else(|| data_folder().display().to_string());
        }
        if self.opening.is_none() {
            self.overview.follow(self.studies.chosen(), &self.data_folder());
            let next = self.overview.listing().map_or("", |listing| &listing.next_id);
            if next != self.suggested {
                if self.participant.is_empty() || self.participant == self.suggested {
                    self.participant = next.into();
                }
                self.suggested = next.into();
            }
        }
        let id_field = |ui: &mut egui::Ui| {
            caption(ui, "Participant");
            field(ui, &mut self.participant, "Their id, such as P01").lost_focus()
        };
        let entered = ui.horizontal(id_field).inner;
        if let Some(id) = self.overview.listing().and_then(|it| it.interrupted()).filter(|id| *id != self.participant) {
            ui.colored_label(
                theme::WARNING,
                format!("{id} has not finished. To go on with them, press Resume in their row."),
            );
        }
        entered && ui.input(|input| input.key_pressed(egui::Key::Enter))
    }

    fn data_form(&mut self, ui: &mut egui::Ui) {
        let whole = std::path::absolute(self.data_folder()).unwrap_or_default();
        ui.horizontal(|ui| {
            caption(ui, "Data folder");
            self.data_dialog.field(ui, &mut self.data, &data_folder().display().to_string(), Wanted::Folder, &whole);
        });
        if ui.link(whole.display().to_string()).on_hover_text("Opens the folder").clicked() {
            let opened = std::fs::create_dir_all(&whole).and_then(|()| open::that_detached(&whole));
            self.error = opened.err().map(|error| format!("{} cannot be opened: {error}", whole.display()));
        }
    }

    /// Whether a participant is to be resumed.
    fn show_overview(&mut self, ui: &mut egui::Ui) -> bool {
        let was_working = self.overview.is_working();
        let wish = ui.add_enabled_ui(self.opening.is_none(), |ui| self.overview.show(ui)).inner;
        if self.overview.is_working() && !was_working {
            self.note_study();
        }
        self.recordings.show_error(ui);
        match wish {
            Some(Wish::Resume(id)) => {
                self.participant = id;
                return true;
            }
            Some(Wish::Replay(recording)) => self.recordings.watch(&recording),
            _ => {}
        }
        false
    }

    fn take_drop(&mut self, path: &Path) {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mcap")) {
            self.recordings.watch(path);
            self.tab = Tab::Replay;
        } else {
            *if path.is_dir() { &mut self.data } else { &mut self.studies.typed } = path.display().to_string();
        }
    }

    fn show_tabs(&mut self, ui: &mut egui::Ui) {
        let plays = self.free_plays.iter().enumerate().map(|(place, play)| (Tab::FreePlay(place), play.label));
        let own = [(Tab::Replay, "Replay"), (Tab::Papers, "Papers")];
        for (tab, label) in [(Tab::Study, "Study")].into_iter().chain(plays).chain(own) {
            if ui.add(egui::Button::new(label).selected(self.tab == tab)).clicked() {
                (self.tab, self.error) = (tab, None);
            }
        }
    }

    /// All but the buttons that start something. Gives whether Enter was pressed.
    fn show_form(&mut self, ui: &mut egui::Ui) -> bool {
        ui.horizontal_wrapped(|ui| self.show_tabs(ui));
        ui.separator();
        let mut entered = false;
        match self.tab {
            Tab::Study => entered = self.study_form(ui),
            Tab::FreePlay(place) => free_play_form(ui, &mut self.free_plays[place]),
            Tab::Papers => drop(ui.label("Clip passages from PDFs, find the work around them, and outline it.")),
            Tab::Replay => {}
        }
        self.data_form(ui);
        entered
    }

    /// Gives whether Start was pressed.
    fn show_buttons(&mut self, ui: &mut egui::Ui, is_worn: bool, commands: &mut Commands) -> bool {
        let starts = theme::primary(ui, "Start");
        if is_worn && ui.button("Check the headset").on_hover_text("Takes two minutes").clicked() {
            self.error = (self.check)(&self.data_folder()).map(|request| commands.insert_resource(request)).err();
        }
        if ui.button("Language model").on_hover_text("For asking, notes and conversations").clicked() {
            self.error = None;
            commands.insert_resource(crate::model_setup::ModelSetup::new());
        }
        starts.clicked()
    }
}

fn free_play_form(ui: &mut egui::Ui, play: &mut FreePlay) {
    ui.label(&play.description);
    let (options, mut clicked) = (Vec::from_iter(play.options.iter().enumerate()), None);
    for row in options.chunk_by(|a, b| a.1.group == b.1.group) {
        let group = row[0].1.group;
        if !group.is_empty() {
            ui.label(group);
        }
        ui.horizontal_wrapped(|ui| {
            for &(place, PlayOption { label, is_chosen, .. }) in row {
                let shown = match group {
                    "" => ui.checkbox(&mut is_chosen.clone(), label),
                    _ => ui.add(egui::Button::new(label).selected(*is_chosen)),
                };
                clicked = clicked.or(shown.clicked().then_some(place));
            }
        });
    }
    clicked.into_iter().for_each(|place| play.toggle(place));
}
