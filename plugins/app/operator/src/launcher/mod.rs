//! The launcher: a study and a participant, an assistant to try, a recording to watch, or papers to read.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use sightline_render::{Scenery, Shown};
use sightline_scene::Scene;
use sightline_session::{ParticipantId, PendingSession};
use sightline_settings::data_folder;
use sightline_tick::{Body, FreePlay, PlayOption, Pose, Stage};
use sightline_xr::{About, Headset};

use crate::{
    CheckRequest, Preparation, checking::Checking, ending::Ending, fitting, headset_search::HeadsetSearch,
    papers::Papers, recordings::Recordings, run::Run, theme, wearing::Wearing,
};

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
    studies: Vec<String>,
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
    study: String,
    participant: String,
    data: String,
    error: Option<String>,
}

impl Launcher {
    /// Offers built-in `studies`, and a tab for each of the tasks' `free_plays`.
    /// `no_headset` is the cause and the remedy, if there is none.
    pub fn new(
        studies: Vec<String>,
        free_plays: Vec<FreePlay>,
        backdrop: Option<Scene>,
        no_headset: Option<String>,
        open: Open,
        check: Check,
    ) -> Self {
        Self {
            study: studies.first().cloned().unwrap_or_default(),
            studies,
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
            data: data_folder().display().to_string(),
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
        [self.study, self.participant, self.data] = typed;
    }

    fn data_folder(&self) -> PathBuf {
        let typed =
            Some(unquoted(&self.data)).filter(|typed| !typed.is_empty()).map_or_else(data_folder, PathBuf::from);
        let in_home = typed.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        in_home.unwrap_or(typed)
    }

    fn start(&self, headset: Option<&About>) -> Result<Preparation, String> {
        let choice = if let Tab::FreePlay(place) = self.tab {
            Choice::FreePlay(self.free_plays[place].clone())
        } else {
            let id =
                self.participant.trim().parse::<ParticipantId>().map_err(|error| format!("Participant: {error}"))?;
            Choice::Study(unquoted(&self.study).into(), id)
        };
        Preparation::new((self.open)(choice, &self.data_folder(), headset)?, headset.is_some())
    }

    /// Whether Enter was pressed in the participant's field.
    fn study_form(&mut self, ui: &mut egui::Ui) -> bool {
        ui.label("Study");
        ui.horizontal_wrapped(|ui| {
            for name in &self.studies {
                if ui.add(egui::Button::new(name).selected(self.study == *name)).clicked() {
                    self.study.clone_from(name);
                }
            }
        });
        field(ui, &mut self.study, "path/to/study.toml");
        ui.weak("Choose a built-in study, type a file's path, or drop the file on this window.");
        ui.label("Participant");
        let entered = field(ui, &mut self.participant, "such as P01").lost_focus();
        ui.weak("An id that was interrupted continues where it stopped.");
        entered && ui.input(|input| input.key_pressed(egui::Key::Enter))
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
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf, .. } = drop else { continue };
        if path_buf.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mcap")) {
            launcher.recordings.watch(path_buf);
            launcher.tab = Tab::Replay;
        } else {
            let field = if path_buf.is_dir() { &mut launcher.data } else { &mut launcher.study };
            *field = path_buf.display().to_string();
        }
    }
    theme::card(context, "launcher", egui::Align2::LEFT_TOP, 570.0, |ui| {
        ui.heading("Sightline");
        ui.horizontal_wrapped(|ui| {
            let plays = launcher.free_plays.iter().enumerate().map(|(place, play)| (Tab::FreePlay(place), play.label));
            let own = [(Tab::Replay, "Replay"), (Tab::Papers, "Papers")];
            for (tab, label) in [(Tab::Study, "Run a study")].into_iter().chain(plays).chain(own) {
                if ui.add(egui::Button::new(label).selected(launcher.tab == tab)).clicked() {
                    (launcher.tab, launcher.error) = (tab, None);
                }
            }
        });
        ui.separator();
        let mut entered = false;
        match launcher.tab {
            Tab::Study => entered = launcher.study_form(ui),
            Tab::FreePlay(place) => free_play_form(ui, &mut launcher.free_plays[place]),
            Tab::Papers => drop(ui.label("Clip passages from PDFs, find the work around them, and outline it.")),
            Tab::Replay => {}
        }
        ui.label("Data folder");
        field(ui, &mut launcher.data, &data_folder().display().to_string());
        let folder = launcher.data_folder();
        let whole = std::path::absolute(&folder).unwrap_or_default();
        if ui.link(whole.display().to_string()).on_hover_text("Opens the folder").clicked() {
            let opened = std::fs::create_dir_all(&whole).and_then(|()| open::that_detached(&whole));
            launcher.error = opened.err().map(|error| format!("{} cannot be opened: {error}", whole.display()));
        }
        match launcher.tab {
            Tab::Replay => return launcher.recordings.show(ui, &folder),
            Tab::Papers => return launcher.papers.show(ui, &folder),
            _ => {}
        }
        if launcher.search.as_mut().is_some_and(|search| search.show(ui)) {
            launcher.restart.get_or_init(|| [&launcher.study, &launcher.participant, &launcher.data].map(Clone::clone));
            commands.write_message(AppExit::Success);
            return;
        }
        if launcher.search.as_ref().is_some_and(HeadsetSearch::is_looking) {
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
        let about = headset.as_ref().map(|headset| &headset.about).filter(|_| !launcher.on_desktop);
        ui.horizontal(|ui| {
            if theme::primary(ui, "Start").clicked() || entered {
                launcher.error = launcher.start(about).map(|preparation| commands.insert_resource(preparation)).err();
            }
            if about.is_some() && ui.button("Check the headset").on_hover_text("Takes two minutes").clicked() {
                launcher.error = (launcher.check)(&folder).map(|request| commands.insert_resource(request)).err();
            }
            if ui.button("Language model").on_hover_text("For asking, notes and conversations").clicked() {
                launcher.error = None;
                commands.insert_resource(crate::model_setup::ModelSetup::new());
            }
        });
        if let Some(error) = &launcher.error {
            theme::error(ui, error);
        }
    });
}
