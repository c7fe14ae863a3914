//! The home screen's table of a study's participants, as `sightline participants --json` lists them.

use std::path::PathBuf;

use bevy_egui::egui;
use serde::Deserialize;

use crate::theme::{self, GOOD, INK, WARNING};

#[derive(Deserialize)]
pub(super) struct Listing {
    pub title: String,
    pub trials: usize,
    /// The study's, in the data folder.
    pub folder: PathBuf,
    pub next_id: String,
    pub real: Cohort,
    pub simulated: Cohort,
}

#[derive(Deserialize)]
pub(super) struct Cohort {
    pub participants: Vec<Person>,
    groups: Vec<Group>,
    balance: String,
}

#[derive(Deserialize)]
pub(super) struct Person {
    id: String,
    group: Option<usize>,
    state: String,
    remarks: String,
    trials_done: usize,
    trials: usize,
    complete: bool,
    pub study_changed_since: bool,
    pub recordings: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Group {
    group: usize,
    finished: usize,
    unfinished: usize,
    order: Vec<String>,
}

/// What a button of a participant's row asks for.
pub(super) enum Wish {
    Resume(String),
    Replay(PathBuf),
    Withdraw(String),
    Reinstate(String),
}

/// More groups than this are summed up by the sentence alone.
const LISTED_GROUPS: usize = 8;

impl Listing {
    /// The newest participant, if they were interrupted.
    pub fn interrupted(&self) -> Option<&str> {
        self.real.participants.last().filter(|person| person.state == "begun").map(|person| &*person.id)
    }

    /// `is_idle` says that no command is at work on the study.
    pub fn show(&self, ui: &mut egui::Ui, is_idle: bool) -> Option<Wish> {
        let mut wish = None;
        egui::ScrollArea::vertical().id_salt("participants").max_height(250.0).min_scrolled_height(250.0).show(
            ui,
            |ui| {
                match self.real.participants.is_empty() {
                    true => drop(ui.weak("Nobody has taken part yet.")),
                    false => wish = self.real.table(ui, "real", is_idle),
                }
                if let count @ 1.. = self.simulated.participants.len() {
                    egui::CollapsingHeader::new(format!("{count} simulated, counted apart")).id_salt("simulated").show(
                        ui,
                        |ui| {
                            wish = self.simulated.table(ui, "simulated", false).or(wish.take());
                        },
                    );
                }
            },
        );
        if self.real.groups.len() <= LISTED_GROUPS && !self.real.participants.is_empty() {
            ui.horizontal_wrapped(|ui| {
                for Group { group, finished, unfinished, order } in &self.real.groups {
                    let begun = if *unfinished > 0 { format!(", {unfinished} unfinished") } else { String::new() };
                    let label = egui::Label::new(format!("Group {group}: {finished} finished{begun}.")).extend();
                    ui.add(label).on_hover_text(order.join(", "));
                }
            });
        }
        ui.weak(&self.real.balance);
        wish
    }
}

impl Cohort {
    /// The newest first.
    fn table(&self, ui: &mut egui::Ui, id: &str, may_change: bool) -> Option<Wish> {
        let mut wish = None;
        egui::Grid::new(id).spacing([14.0, 4.0]).min_row_height(24.0).show(ui, |ui| {
            ["Id", "Group", "Trials", "State"].into_iter().for_each(|name| drop(ui.weak(name)));
            ui.end_row();
            for person in self.participants.iter().rev() {
                wish = person.row(ui, may_change).or(wish.take());
                ui.end_row();
            }
        });
        wish
    }
}

impl Person {
    fn row(&self, ui: &mut egui::Ui, may_change: bool) -> Option<Wish> {
        ui.label(&self.id);
        ui.label(self.group.map_or("-".into(), |group| group.to_string()));
        ui.label(format!("{} of {}", self.trials_done, self.trials));
        let has_remarks = self.remarks != self.state;
        let colour = match () {
            () if has_remarks => WARNING,
            () if self.complete => GOOD,
            () => INK,
        };
        let state = format!("{}{}", self.state, if has_remarks { " …" } else { "" });
        ui.colored_label(colour, state).on_hover_text(theme::plain(&self.remarks));
        let mut wish = None;
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding = egui::vec2(8.0, 2.0);
            match &self.recordings[..] {
                [] => {}
                [only] => wish = ui.button("Replay").clicked().then(|| Wish::Replay(only.clone())),
                several => drop(ui.menu_button("Replay", |ui| {
                    for (recording, sitting) in several.iter().zip(1..) {
                        if ui.button(format!("Sitting {sitting}")).clicked() {
                            wish = Some(Wish::Replay(recording.clone()));
                        }
                    }
                })),
            }
            let (is_out, is_open) =
                (["withdrawn", "excluded"].contains(&&*self.state), ["enrolled", "begun"].contains(&&*self.state));
            let buttons: [(_, _, fn(String) -> Wish); 3] = [
                (is_open, "Resume", Wish::Resume),
                (!is_out, "Withdraw", Wish::Withdraw),
                (is_out, "Reinstate", Wish::Reinstate),
            ];
            for (_, label, made) in buttons.into_iter().filter(|(is_there, ..)| *is_there && may_change) {
                if ui.button(label).clicked() {
                    wish = Some(made(self.id.clone()));
                }
            }
        });
        wish
    }
}
