//! The launcher: a study's home screen, an assistant to try, a recording to watch, or papers to read.

mod dialog;
mod errand;
mod headset_search;
mod overview;
mod papers;
mod participants;
mod recordings;
mod studies;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    thread::{self, JoinHandle},
};

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use sightline_render::{Scenery, Shown};
use sightline_scene::Scene;
use sightline_session::{ParticipantId, PendingSession};
use sightline_settings::data_folder;
use sightline_tick::{Body, FreePlay, PlayOption, Pose, Stage};
use sightline_xr::{About, Headset};

use self::{
    dialog::{Dialog, Wanted},
    headset_search::HeadsetSearch,
    overview::Overview,
    papers::Papers,
    participants::Wish,
    recordings::Recordings,
    studies::Studies,
};
pub use self::{
    errand::{ATTACHED, PROGRESS},
    studies::BuiltInStudy,
};
use crate::{
    CheckRequest, Preparation, checking::Checking, ending::Ending, fitting, run::Run, theme, wearing::Wearing,
};

/// Of each of the two cards. In a window too narrow for both, the second follows the first.
const WIDTH: f32 = 545.0;
const WIDE_WINDOW: f32 = 1250.0;

/// What the operator asked the launcher for.
#[derive(Debug, Clone)]
pub enum Choice {
    /// A participant in the study of this path or built-in name.
    Study(String, ParticipantId),
    /// Free play, with the options that were chosen.
    FreePlay(FreePlay),
}

/// Opens a choice in a data folder, for this headset or else the desktop, or says why not.
type Open = fn(Choice, &Path, Option<&About>) -> Result<PendingSession, String>;

/// Prepares the check of a headset, whose report goes into that data folder.
type Check = fn(&Path) -> Result<CheckRequest, String>;

/// What the operator has typed: the study, the participant and the data folder.
pub type Typed = [String; 3];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Study,
    /// By its place among those on offer.
    FreePlay(usize),
    Replay,
    Papers,
}

/// Shows whenever no run does.
#[derive(Resource)]
pub struct Launcher {
    studies: Studies,
    overview: Overview,
    free_plays: Vec<FreePlay>,
    backdrop: Option<Arc<Scene>>,
    open: Open,
    check: Check,
    tab: Tab,
    /// While there is no headset.
    search: Option<HeadsetSearch>,
    restart: Arc<OnceLock<Typed>>,
    on_desktop: bool,
    recordings: Recordings,
    papers: Papers,
    participant: String,
    /// The id that was filled in, as against one that was typed.
    suggested: String,
    data: String,
    data_dialog: Dialog,
    /// Opening a study may take minutes, as when its talk is transcribed.
    opening: Option<JoinHandle<Result<Preparation, String>>>,
    error: Option<String>,
}

impl Launcher {
    /// Offers built-in `studies`, and a tab for each of the tasks' `free_plays`.
    /// `no_headset` is the cause and the remedy, if there is none.
    pub fn new(
        studies: &'static [BuiltInStudy],
        free_plays: Vec<FreePlay>,
        backdrop: Option<Scene>,
        no_headset: Option<String>,
        open: Open,
        check: Check,
    ) -> Self {
        let (studies, data) = Studies::new(studies);
        Self {
            studies,
            overview: Overview::new(),
            free_plays,
            backdrop: backdrop.map(Arc::new),
            open,
            check,
            tab: Tab::Study,
            search: no_headset.map(HeadsetSearch::new),
            restart: default(),
            on_desktop: false,
            recordings: default(),
            papers: default(),
            participant: String::new(),
            suggested: String::new(),
            data: data.unwrap_or_else(|| data_folder().display().to_string()),
            data_dialog: default(),
            opening: None,
            error: None,
        }
    }

    /// Bevy can take up a headset only as it starts. So a launcher that finds one later sets this and closes the window,
    /// and the program must start again.
    pub fn restart(&self) -> Arc<OnceLock<Typed>> {
        self.restart.clone()
    }

    /// Takes over from the launcher before a restart.
    pub fn fill_in(&mut self, typed: Typed) {
        [self.studies.typed, self.participant, self.data] = typed;
    }

    fn data_folder(&self) -> PathBuf {
        let typed =
            Some(unquoted(&self.data)).filter(|typed| !typed.is_empty()).map_or_else(data_folder, PathBuf::from);
        let in_home = typed.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        in_home.unwrap_or(typed)
    }

    fn may_start(&self) -> bool {
        let is_looking = self.search.as_ref().is_some_and(HeadsetSearch::is_looking);
        self.opening.is_none() && !self.overview.is_working() && !is_looking
    }

    /// Opens what is chosen, off the frame thread.
    fn start(&mut self, headset: Option<About>) {
        let (open, data) = (self.open, self.data_folder());
        let choice = match (self.tab, self.participant.trim().parse::<ParticipantId>()) {
            (Tab::FreePlay(place), _) => Choice::FreePlay(self.free_plays[place].clone()),
            (_, Ok(id)) => Choice::Study(self.studies.chosen().into(), id),
            (_, Err(error)) => return self.error = Some(format!("Participant: {error}")),
        };
        self.overview.forget();
        let prepare = move || Preparation::new(open(choice, &data, headset.as_ref())?, headset.is_some());
        (self.opening, self.error) = (Some(thread::spawn(prepare)), None);
    }

    /// Gives the sitting once it has been opened.
    fn opened(&mut self) -> Option<Preparation> {
        let opened = self.opening.take_if(|opening| opening.is_finished())?.join();
        match opened.unwrap_or_else(|_| Err("Opening it crashed.\nThe terminal has the details.".into())) {
            Ok(preparation) => {
                if self.tab == Tab::Study {
                    self.note_study();
                    // The next id is filled in when they are done.
                    self.participant.clear();
                }
                Some(preparation)
            }
            Err(cause) => {
                self.error = Some(cause);
                None
            }
        }
    }

    fn note_study(&mut self) {
        let data = self.data_folder();
        self.studies.note(Some(&*data).filter(|data| **data != data_folder()));
    }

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

/// Windows puts quotes around a copied path.
fn unquoted(typed: &str) -> &str {
    typed.trim().trim_matches('"')
}

/// What stands before a field or a row of buttons, and is as high.
fn caption(ui: &mut egui::Ui, text: &str) {
    let size = egui::vec2(84.0, 30.0);
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_size(size);
        ui.label(text);
    });
}

pub(crate) fn field(ui: &mut egui::Ui, text: &mut String, hint: &str) -> egui::Response {
    ui.add(egui::TextEdit::singleline(text).hint_text(hint).margin(egui::vec2(8.0, 5.0)).desired_width(f32::INFINITY))
}

pub(crate) fn is_in_front(
    preparation: Option<Res<Preparation>>,
    run: Option<Res<Run>>,
    end: Option<Res<Ending>>,
    checking: Option<Res<Checking>>,
) -> bool {
    preparation.is_none() && run.is_none() && end.is_none() && checking.is_none()
}

pub(crate) fn show_backdrop(
    launcher: Res<Launcher>,
    scenery: Option<Res<Scenery>>,
    mut shown: ResMut<Shown>,
    mut commands: Commands,
) {
    let Some(scene) = &launcher.backdrop else { return };
    if !scenery.is_some_and(|scenery| Arc::ptr_eq(&scenery.0, scene)) {
        commands.insert_resource(Scenery(scene.clone()));
    }
    let inside = scene.room().inside;
    let corner = (inside.min + (inside.max - inside.min) * Vec3::new(0.2, 0.0, 0.78)).with_y(1.6);
    let view =
        Transform::from_translation(corner).looking_at(scene.room().start.point(Vec3::new(0.0, 1.1, -1.0)), Vec3::Y);
    let body = Body { head: Some(Pose::new(corner, view.rotation)), ..default() };
    *shown = Shown { stage: Stage::default(), body };
}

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
