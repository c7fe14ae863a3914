//! The launcher: a study's home screen, an assistant to try, a recording to watch, or papers to read.

mod backdrop;
mod dialog;
mod errand;
mod headset_search;
mod overview;
mod papers;
mod participants;
mod recordings;
mod screen;
mod studies;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    thread::{self, JoinHandle},
};

use bevy::prelude::*;
use bevy_egui::egui;
use sightline_scene::Scene;
use sightline_session::{ParticipantId, PendingSession};
use sightline_settings::data_folder;
use sightline_tick::FreePlay;
use sightline_xr::About;

pub(crate) use self::{backdrop::show_backdrop, screen::draw};
use self::{
    dialog::Dialog, headset_search::HeadsetSearch, overview::Overview, papers::Papers, recordings::Recordings,
    studies::Studies,
};
pub use self::{
    errand::{ATTACHED, PROGRESS},
    studies::BuiltInStudy,
};
use crate::{CheckRequest, Preparation, checking::Checking, ending::Ending, run::Run};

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
