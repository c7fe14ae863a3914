//! The home screen's card for the chosen study: who has taken part, and the commands that work on their data.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use bevy_egui::egui;

use super::{
    errand::{Ended, Errand},
    field,
    participants::{Listing, Wish},
};
use crate::theme::{self, WARNING};

/// A path that is being typed is not read at every letter.
const TYPING: Duration = Duration::from_millis(400);
const FORMATS: [&str; 4] = ["CSV", "Parquet", "BIDS", "XDF"];

pub(super) struct Overview {
    study: String,
    data: PathBuf,
    /// When the participants are to be listed again.
    due: Option<Instant>,
    lister: Option<Errand>,
    /// Or why the study cannot be read.
    listing: Option<Result<Listing, String>>,
    /// With the file or folder to open afterwards.
    work: Option<(Errand, Option<PathBuf>)>,
    ended: Option<Ended>,
    /// The participant, and the reason that is being typed.
    withdrawing: Option<(String, String)>,
    pilots: u32,
    format: &'static str,
}

impl Overview {
    pub fn new() -> Self {
        Self {
            study: String::new(),
            data: PathBuf::new(),
            due: None,
            lister: None,
            listing: None,
            work: None,
            ended: None,
            withdrawing: None,
            pilots: 4,
            format: FORMATS[0],
        }
    }

    pub fn listing(&self) -> Option<&Listing> {
        self.listing.as_ref()?.as_ref().ok()
    }

    /// A command that is at work would take the processor from a trial.
    pub fn is_working(&self) -> bool {
        self.work.is_some()
    }

    /// Lists the participants afresh at the next [`Self::follow`], and gives no id out meanwhile.
    pub fn forget(&mut self) {
        (self.lister, self.listing, self.due) = (None, None, Some(Instant::now()));
        (self.ended, self.withdrawing) = (None, None);
    }

    /// Keeps up with the chosen study, and with the commands.
    pub fn follow(&mut self, study: &str, data: &Path) {
        if (study, data) != (&self.study, &self.data) {
            self.forget();
            (self.study, self.data, self.due) = (study.into(), data.into(), Some(Instant::now() + TYPING));
        }
        if self.due.take_if(|due| *due <= Instant::now()).is_some() && !study.is_empty() {
            self.lister = Some(Errand::start("Reading the study", self.command("participants", &["--json"])));
        }
        if let Some(Ended { has_succeeded, printed, told }) = self.lister.as_mut().and_then(Errand::follow) {
            let listing = serde_json::from_str(&printed).ok().filter(|_| has_succeeded);
            (self.lister, self.listing) = (None, Some(listing.ok_or(told)));
        }
        let Some(ended) = self.work.as_mut().and_then(|(errand, _)| errand.follow()) else { return };
        let Some((errand, made)) = self.work.take() else { return };
        let mut ended = match errand.is_cancelled() && !ended.has_succeeded {
            true => Ended { has_succeeded: true, printed: "Cancelled.".into(), told: String::new() },
            false => ended,
        };
        if let Some(made) = made.filter(|_| ended.has_succeeded && !errand.is_cancelled()) {
            ended.told.extend(open::that_detached(made).err().map(|cause| format!("It could not be opened: {cause}")));
        }
        (self.ended, self.due) = (Some(ended), Some(Instant::now()));
    }

    /// The arguments of a command that takes the study and the data folder.
    fn command(&self, name: &str, options: &[&str]) -> Vec<OsString> {
        let data = std::path::absolute(&self.data).unwrap_or_default().into();
        let last = ["--data".into(), data, "--".into(), self.study.clone().into()];
        [name].iter().chain(options).map(OsString::from).chain(last).collect()
    }

    fn start(&mut self, doing: &str, arguments: Vec<OsString>, made: Option<PathBuf>) {
        (self.work, self.ended, self.withdrawing) = (Some((Errand::start(doing, arguments), made)), None, None);
    }

    /// Gives what is the launcher's to do.
    pub fn show(&mut self, ui: &mut egui::Ui) -> Option<Wish> {
        ui.label(egui::RichText::new("Participants").size(20.0));
        let wish = match &self.listing {
            Some(Ok(listing)) => listing.show(ui, self.work.is_none()),
            Some(Err(cause)) => {
                theme::error(ui, cause.trim().trim_start_matches("error: "));
                ui.button("Read it again").clicked().then(|| self.forget());
                None
            }
            None => {
                self.lister.iter().for_each(|lister| show_progress(ui, lister));
                None
            }
        };
        self.ask_for_reason(ui);
        ui.separator();
        ui.add_enabled_ui(self.work.is_none(), |ui| self.show_commands(ui));
        self.show_work(ui);
        match wish? {
            Wish::Withdraw(id) => self.withdrawing = Some((id, String::new())),
            Wish::Reinstate(id) => {
                self.start("Reinstating", self.command("participants", &[&format!("--reinstate={id}")]), None);
            }
            other => return Some(other),
        }
        None
    }

    fn ask_for_reason(&mut self, ui: &mut egui::Ui) {
        let Some((id, reason)) = &mut self.withdrawing else { return };
        let what =
            "Their recordings are kept, but left out of tables and reports. The next participant gets their order.";
        ui.colored_label(WARNING, format!("Withdraw {id}? {what}"));
        field(ui, reason, "The reason, for the record");
        let options = [format!("--withdraw={id}"), format!("--reason={reason}")];
        ui.horizontal(|ui| {
            if theme::primary(ui, "Withdraw them").clicked() {
                self.start("Withdrawing", self.command("participants", &[&options[0], &options[1]]), None);
            }
            self.withdrawing.take_if(|_| ui.button("Keep them").clicked());
        });
    }

    fn show_commands(&mut self, ui: &mut egui::Ui) {
        let Some(Listing { folder, real, simulated, .. }) = self.listing() else { return };
        let has_data = [real, simulated].iter().flat_map(|it| &it.participants).any(|it| !it.recordings.is_empty());
        let (folder, is_outdated) = (folder.clone(), simulated.participants.iter().any(|it| it.study_changed_since));
        let analysis = |name: &str, out: &Path| vec![name.into(), folder.clone().into(), "--out".into(), out.into()];
        ui.horizontal_wrapped(|ui| {
            let (label, hint) = match is_outdated {
                true => ("Pilot afresh", "The study has changed, so this first deletes the simulated participants"),
                false => ("Pilot", "Runs simulated participants, who are counted apart"),
            };
            if ui.button(label).on_hover_text(hint).clicked() {
                let count = format!("--participants={}", self.pilots);
                let options = Vec::from_iter([&*count].into_iter().chain(is_outdated.then_some("--afresh")));
                self.start("Piloting", self.command("pilot", &options), None);
            }
            ui.add(egui::DragValue::new(&mut self.pilots).range(1..=1000).suffix(" simulated"));
            ui.add_space(14.0);
            if ui.add_enabled(has_data, egui::Button::new("Export")).clicked() {
                let out = folder.join("results").join(self.format.to_lowercase());
                let format = vec!["--format".into(), self.format.into()];
                self.start("Exporting", [analysis("export", &out), format].concat(), Some(out));
            }
            ui.menu_button(format!("as {}", self.format), |ui| {
                FORMATS.into_iter().for_each(|format| drop(ui.selectable_value(&mut self.format, format, format)));
            });
            ui.add_space(14.0);
            if ui.add_enabled(has_data, egui::Button::new("Open the report")).clicked() {
                let out = folder.join("results").join("report.html");
                self.start("Writing the report", analysis("report", &out), Some(out));
            }
        });
    }

    fn show_work(&mut self, ui: &mut egui::Ui) {
        if let Some((errand, _)) = &mut self.work {
            show_progress(ui, errand);
            let label = if errand.is_cancelled() { "Cancelling…" } else { "Cancel" };
            if errand.progress.1.is_some() && ui.add_enabled(!errand.is_cancelled(), egui::Button::new(label)).clicked()
            {
                errand.cancel();
            }
        }
        let Some(Ended { has_succeeded, printed, told }) = &self.ended else { return };
        // The last line says what came of it. A pilot prints its table first.
        let (table, result) = printed.trim().rsplit_once('\n').unwrap_or(("", printed.trim()));
        ui.label(theme::plain(result));
        match told.trim() {
            "" => {}
            told if *has_succeeded => drop(ui.colored_label(WARNING, theme::plain(told))),
            told => theme::error(ui, told),
        }
        if table.is_empty() {
            return;
        }
        egui::ScrollArea::horizontal().show(ui, |ui| {
            ui.add(egui::Label::new(egui::RichText::new(table).monospace().size(11.0)).extend());
        });
    }
}

fn show_progress(ui: &mut egui::Ui, errand: &Errand) {
    let (doing, share) = &errand.progress;
    ui.horizontal(|ui| {
        ui.spinner();
        ui.label(doing);
    });
    share.iter().for_each(|share| theme::bar(ui, *share));
}
