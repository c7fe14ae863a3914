//! The screen on which a language model is chosen, tried and saved. Nothing is sent before a button is pressed.

use std::thread;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use crossbeam_channel::{Receiver, Sender, TryRecvError, unbounded};
use sightline_llm::{Offered, RECOMMENDED_MODEL, SERVERS, check_model};
use sightline_settings::{Secret, Settings, keys_file, save, settings_file, store_key, stored_key};

use crate::{
    launcher::field,
    preparation::Preparation,
    theme::{self, GOOD, WARNING},
};

/// These come before the settings file.
const VARIABLES: [&str; 3] = ["OPENAI_BASE_URL", "SIGHTLINE_CHAT_MODEL", "SIGHTLINE_VISION_MODEL"];

/// While this is there, it is in front of the launcher and of a preparation.
#[derive(Resource, Default)]
pub(crate) struct ModelSetup {
    choice: Choice,
    offered: Offered,
    /// With what it is doing. Dropping it stops a download.
    work: Option<(Receiver<News>, &'static str)>,
    /// Of a download: the bytes so far, and in all.
    bytes: (u64, u64),
    /// The choice that last answered, with how it did and what it lacks.
    tried: Option<(Choice, String, Option<String>)>,
    error: Option<String>,
}

#[derive(Clone, Default, PartialEq)]
struct Choice {
    address: String,
    key: String,
    chat: String,
    vision: String,
}

enum News {
    Offered(Offered),
    Bytes(u64, u64),
    Tried(Choice, String, Option<String>),
    Failed(String),
}

impl Choice {
    fn settings(&self) -> Settings {
        let given = |text: &String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        Settings {
            openai_base_url: given(&self.address),
            openai_api_key: given(&self.key).map(Secret::new),
            chat_model: given(&self.chat),
            vision_model: given(&self.vision),
            ..Settings::default()
        }
    }

    fn save(&self) -> Result<(), String> {
        let address = self.address.trim();
        let named =
            [("openai_base_url", address), ("chat_model", self.chat.trim()), ("vision_model", self.vision.trim())];
        let saved = store_key(&keys_file(), address, self.key.trim()).and_then(|()| save(&settings_file(), &named));
        saved.map_err(|problem| problem.to_string())
    }
}

impl ModelSetup {
    /// Filled in with what is set now.
    pub(crate) fn new() -> Self {
        let Settings { openai_base_url, openai_api_key, chat_model, vision_model, .. } =
            Settings::load().unwrap_or_default();
        let key = openai_api_key.filter(|_| openai_base_url.is_some()).map(|key| key.expose().to_owned());
        let [address, key, chat, vision] =
            [openai_base_url, key, chat_model, vision_model].map(Option::unwrap_or_default);
        Self { choice: Choice { address, key, chat, vision }, ..default() }
    }

    /// One server's key must never go to another.
    fn turn_to(&mut self, address: String) {
        let key = stored_key(&keys_file(), address.trim()).ok().flatten().flatten();
        let key = key.map(|key| key.expose().to_owned()).unwrap_or_default();
        *self = Self { choice: Choice { address, key, ..default() }, ..default() };
    }

    fn start(&mut self, doing: &'static str, work: fn(Choice, &Sender<News>) -> Result<News, sightline_llm::Error>) {
        let ((send, news), choice) = (unbounded(), self.choice.clone());
        thread::spawn(move || {
            drop(send.send(work(choice, &send).unwrap_or_else(|error| News::Failed(error.to_string()))))
        });
        (self.work, self.bytes, self.error) = (Some((news, doing)), (0, 0), None);
    }

    fn follow(&mut self) {
        while let Some(news) = self.work.as_ref().map(|(news, _)| news.try_recv()) {
            match news {
                Ok(News::Offered(offered)) => {
                    let best =
                        offered.models.iter().find(|name| *name == RECOMMENDED_MODEL || offered.models.len() == 1);
                    best.filter(|_| self.choice.chat.is_empty())
                        .into_iter()
                        .for_each(|name| self.choice.chat.clone_from(name));
                    self.offered = offered;
                }
                Ok(News::Bytes(done, total)) => self.bytes = (done, total),
                Ok(News::Tried(choice, told, lack)) => self.tried = Some((choice, told, lack)),
                Ok(News::Failed(cause)) => self.error = Some(cause),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.work = None,
            }
        }
    }

    fn server_form(&mut self, ui: &mut egui::Ui) {
        ui.label("Server");
        ui.horizontal_wrapped(|ui| {
            for (name, address) in SERVERS {
                if ui
                    .add(egui::Button::new(name).selected(!address.is_empty() && self.choice.address == address))
                    .clicked()
                {
                    self.turn_to(address.into());
                }
            }
        });
        if field(ui, &mut self.choice.address, "Choose one above, or type its address").changed() {
            self.turn_to(self.choice.address.clone());
        }
        let key = egui::TextEdit::singleline(&mut self.choice.key)
            .password(true)
            .hint_text("Its key, if it needs one. Ctrl+V pastes");
        ui.add(key.margin(egui::vec2(8.0, 5.0)).desired_width(f32::INFINITY));
        ui.weak("A hosted service gets what participants say and look at. Say so in the consent form.");
        ui.horizontal(|ui| {
            if ui.add_enabled(!self.choice.address.is_empty(), egui::Button::new("List its models")).clicked() {
                self.start("Asking for its models", |choice, _| {
                    sightline_llm::offered(&choice.settings()).map(News::Offered)
                });
            }
            let can_fetch = self.offered.is_ollama && !self.offered.models.iter().any(|name| name == RECOMMENDED_MODEL);
            if can_fetch && ui.button(format!("Fetch {RECOMMENDED_MODEL}: 8 GB, for a GPU of 12 GB")).clicked() {
                self.start("Fetching the model", |choice, send| {
                    let progress = |done, total| send.send(News::Bytes(done, total)).is_ok();
                    sightline_llm::fetch_model(&choice.settings(), RECOMMENDED_MODEL, progress)?;
                    sightline_llm::offered(&choice.settings()).map(News::Offered)
                });
            }
        });
    }

    fn model_form(&mut self, ui: &mut egui::Ui) {
        let Choice { chat, vision, .. } = &mut self.choice;
        for (model, hint) in [(chat, "The model"), (vision, "The model for pictures, if it is another")] {
            ui.horizontal(|ui| {
                let menu =
                    egui::ComboBox::from_id_salt(hint).selected_text(format!("{} listed", self.offered.models.len()));
                menu.show_ui(ui, |ui| {
                    self.offered.models.iter().for_each(|name| drop(ui.selectable_value(model, name.clone(), name)))
                });
                field(ui, model, hint);
            });
        }
    }

    fn show_state(&self, ui: &mut egui::Ui) {
        if let Some((_, doing)) = &self.work {
            let (done, total) = self.bytes;
            ui.label(if total > 0 {
                format!("{doing}: {} of {} MB", done / 1_000_000, total / 1_000_000)
            } else {
                format!("{doing}…")
            });
            (total > 0).then(|| theme::bar(ui, done as f32 / total as f32));
        }
        self.error.iter().for_each(|error| theme::error(ui, error));
        if let Some((_, told, lack)) = self.tried.as_ref().filter(|(choice, ..)| *choice == self.choice) {
            ui.colored_label(GOOD, told);
            lack.iter().for_each(|lack| drop(ui.colored_label(WARNING, theme::plain(lack))));
        }
        for name in VARIABLES.iter().filter(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty())) {
            ui.colored_label(WARNING, format!("The variable {name} is set, and overrides what you save here."));
        }
    }
}

fn test(choice: Choice, _: &Sender<News>) -> Result<News, sightline_llm::Error> {
    let told = check_model(&choice.settings(), false)?;
    let lack = check_model(&choice.settings(), true)
        .err()
        .map(|cause| format!("Questions about pictures will not work: {cause}"));
    Ok(News::Tried(choice, told, lack))
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    mut setup: ResMut<ModelSetup>,
    mut preparation: Option<ResMut<Preparation>>,
    mut commands: Commands,
) {
    let Ok(context) = egui.ctx_mut() else { return };
    setup.follow();
    theme::dim(context, 255);
    theme::card(context, "model-setup", egui::Align2::CENTER_TOP, 600.0, |ui| {
        ui.heading("Language model");
        ui.add_enabled_ui(setup.work.is_none(), |ui| {
            setup.server_form(ui);
            setup.model_form(ui);
        });
        ui.horizontal(|ui| {
            let can_test = setup.work.is_none() && !setup.choice.chat.is_empty() && !setup.choice.address.is_empty();
            if ui.add_enabled(can_test, egui::Button::new("Test")).clicked() {
                setup.tried = None;
                setup.start("Asking the model for a word, for JSON, and about a picture", test);
            }
            let works = setup.tried.as_ref().is_some_and(|(choice, ..)| *choice == setup.choice);
            if ui.add_enabled_ui(works, |ui| theme::primary(ui, "Save")).inner.clicked() {
                setup.error = setup.choice.save().err();
                if setup.error.is_none() {
                    preparation.iter_mut().for_each(|preparation| preparation.try_models_again());
                    commands.remove_resource::<ModelSetup>();
                }
            }
            if ui.button("Cancel").clicked() {
                commands.remove_resource::<ModelSetup>();
            }
        });
        setup.show_state(ui);
    });
}
