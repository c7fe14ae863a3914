//! The launcher: a study and a participant, an assistant to try, a recording to watch, or papers to read.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use sightline_render::{Scenery, Shown};
use sightline_scene::Scene;
use sightline_session::{ParticipantId, PendingSession};
use sightline_tick::{Body, Pose, Stage};
use sightline_xr::{About, Headset};

use crate::{
    Preparation, ending::Ending, fitting, papers::Papers, recordings::Recordings, run::Run, theme, wearing::Wearing,
};

/// What the operator asked the launcher for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Choice {
    /// A participant in the study of this path or built-in name.
    Study(String, ParticipantId),
    /// Free play with these activities.
    FreePlay(Vec<String>),
    /// Taking notes on the built-in talk.
    Notes,
    /// Asking about the things on a desk.
    Ask {
        /// Every question is typed.
        no_microphone: bool,
    },
    /// Suggestions in a conversation with a simulated partner.
    Social {
        /// The wearer is not heard.
        no_microphone: bool,
    },
}

/// Opens a choice in a data folder, for this headset or else the desktop, or says why not.
type Open = fn(Choice, &Path, Option<&About>) -> Result<PendingSession, String>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Study,
    FreePlay,
    Notes,
    Ask,
    Social,
    Replay,
    Papers,
}

/// Shows whenever no run does.
#[derive(Resource)]
pub struct Launcher {
    studies: Vec<String>,
    /// Each with whether it is chosen.
    activities: Vec<(String, bool)>,
    backdrop: Option<Arc<Scene>>,
    open: Open,
    tab: Tab,
    /// Why there is no headset, if there is none.
    no_headset: Option<String>,
    on_desktop: bool,
    no_microphone: bool,
    recordings: Recordings,
    papers: Papers,
    study: String,
    participant: String,
    data: String,
    error: Option<String>,
}

impl Launcher {
    /// Offers built-in `studies`, and `activities` for free play, each with whether it is chosen at first.
    /// `no_headset` is the cause and the remedy, if there is none.
    pub fn new(
        studies: Vec<String>,
        activities: Vec<(String, bool)>,
        backdrop: Option<Scene>,
        no_headset: Option<String>,
        open: Open,
    ) -> Self {
        Self {
            study: studies.first().cloned().unwrap_or_default(),
            studies,
            activities,
            backdrop: backdrop.map(Arc::new),
            open,
            tab: Tab::Study,
            no_headset,
            on_desktop: false,
            no_microphone: false,
            recordings: default(),
            papers: default(),
            participant: String::new(),
            data: "data".into(),
            error: None,
        }
    }

    fn data_folder(&self) -> PathBuf {
        let typed = PathBuf::from(Some(unquoted(&self.data)).filter(|typed| !typed.is_empty()).unwrap_or("data"));
        let in_home = typed.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        in_home.unwrap_or(typed)
    }

    fn start(&self, headset: Option<&About>) -> Result<Preparation, String> {
        let choice = if self.tab == Tab::FreePlay {
            let chosen: Vec<_> = self.activities.iter().filter(|(_, on)| *on).map(|(name, _)| name.clone()).collect();
            if chosen.is_empty() {
                return Err("Choose a menu, or at least one dish.".into());
            }
            Choice::FreePlay(chosen)
        } else if self.tab == Tab::Notes {
            Choice::Notes
        } else if self.tab == Tab::Ask {
            Choice::Ask { no_microphone: self.no_microphone }
        } else if self.tab == Tab::Social {
            Choice::Social { no_microphone: self.no_microphone }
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

    fn free_play_form(&mut self, ui: &mut egui::Ui) {
        let is_menu = |name: &str| name.starts_with("menu-");
        let mut clicked = None;
        for (title, menus) in [("A menu", true), ("Or dishes of your choice", false)] {
            ui.label(title);
            ui.horizontal_wrapped(|ui| {
                for (name, on) in self.activities.iter().filter(|(name, _)| is_menu(name) == menus) {
                    let label = name.trim_start_matches("menu-").replace('-', " ");
                    if ui.add(egui::Button::new(label).selected(*on)).clicked() {
                        clicked = Some(name.clone());
                    }
                }
            });
        }
        let Some(clicked) = clicked else { return };
        for (name, on) in &mut self.activities {
            *on = if *name == clicked { !*on } else { *on && !is_menu(name) && !is_menu(&clicked) };
        }
    }
}

/// Windows puts quotes around a copied path.
fn unquoted(typed: &str) -> &str {
    typed.trim().trim_matches('"')
}

fn field(ui: &mut egui::Ui, text: &mut String, hint: &str) -> egui::Response {
    ui.add(egui::TextEdit::singleline(text).hint_text(hint).margin(egui::vec2(8.0, 5.0)).desired_width(f32::INFINITY))
}

pub(crate) fn is_in_front(
    preparation: Option<Res<Preparation>>,
    run: Option<Res<Run>>,
    end: Option<Res<Ending>>,
) -> bool {
    preparation.is_none() && run.is_none() && end.is_none()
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
        ui.horizontal(|ui| {
            for (tab, label) in [
                (Tab::Study, "Run a study"),
                (Tab::FreePlay, "Free play"),
                (Tab::Replay, "Replay"),
                (Tab::Notes, "Notes"),
                (Tab::Ask, "Ask"),
                (Tab::Social, "Talk"),
                (Tab::Papers, "Papers"),
            ] {
                if ui.add(egui::Button::new(label).selected(launcher.tab == tab)).clicked() {
                    (launcher.tab, launcher.error) = (tab, None);
                }
            }
        });
        ui.separator();
        let mut entered = false;
        match launcher.tab {
            Tab::Study => entered = launcher.study_form(ui),
            Tab::FreePlay => launcher.free_play_form(ui),
            Tab::Notes => drop(
                ui.label("Take notes by gaze on a built-in talk. “sightline notes --export” prints them afterwards."),
            ),
            Tab::Ask => drop(ui.label("Look at the things on a desk, and ask a vision model about them.")),
            Tab::Social => drop(ui.label("Talk with a simulated partner, and get suggestions from a language model.")),
            Tab::Papers => drop(ui.label("Clip passages from PDFs, find the work around them, and outline it.")),
            Tab::Replay => {}
        }
        if matches!(launcher.tab, Tab::Ask | Tab::Social) {
            ui.checkbox(&mut launcher.no_microphone, "Go without a microphone");
        }
        ui.label("Data folder");
        field(ui, &mut launcher.data, "data");
        let folder = launcher.data_folder();
        ui.weak(std::path::absolute(&folder).unwrap_or_default().display().to_string());
        match launcher.tab {
            Tab::Replay => return launcher.recordings.show(ui, &folder),
            Tab::Papers => return launcher.papers.show(ui, &folder),
            _ => {}
        }
        if let Some(why) = &launcher.no_headset {
            ui.colored_label(theme::WARNING, "No headset was found, so this runs on the desktop.").on_hover_text(why);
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
        if theme::primary(ui, "Start").clicked() || entered {
            let about = headset.as_ref().map(|headset| &headset.about).filter(|_| !launcher.on_desktop);
            launcher.error = launcher.start(about).map(|preparation| commands.insert_resource(preparation)).err();
        }
        if let Some(error) = &launcher.error {
            theme::error(ui, error);
        }
    });
}
