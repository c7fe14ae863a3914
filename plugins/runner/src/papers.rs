//! The launcher's way to the paper reader and the outline editor, which are pages in a browser.

use std::path::{Path, PathBuf};

use bevy_egui::egui;

use crate::theme;

/// Serves the work in a data folder, with papers from this service or else as the settings say. Gives the address,
/// and what serves until it is dropped.
pub type Serve = fn(&Path, Option<&str>) -> Result<(String, Box<dyn Send + Sync>), String>;

const SERVICES: [(Option<&str>, &str); 3] =
    [(None, "As the settings say"), (Some("openalex"), "OpenAlex"), (Some("semantic-scholar"), "Semantic Scholar")];

pub(crate) struct Papers {
    serve: Serve,
    service: Option<&'static str>,
    served: Option<Served>,
    error: Option<String>,
}

struct Served {
    data: PathBuf,
    service: Option<&'static str>,
    address: String,
    _server: Box<dyn Send + Sync>,
}

impl Papers {
    pub(crate) fn new(serve: Serve) -> Self {
        Self { serve, service: None, served: None, error: None }
    }

    pub(crate) fn show(&mut self, ui: &mut egui::Ui, data: &Path) {
        ui.label("Where papers are looked up");
        ui.horizontal_wrapped(|ui| {
            SERVICES.into_iter().for_each(|(service, label)| _ = ui.radio_value(&mut self.service, service, label));
        });
        ui.weak("A service is sent the ids and titles of papers, and six words of a clip that cites none.");
        if theme::primary(ui, "Open in the browser").clicked() {
            self.error = self.open(data).err();
        }
        if let Some(Served { address, .. }) = &self.served {
            ui.label(format!("It is at {address} while this window is open."));
        }
        if let Some(error) = &self.error {
            theme::error(ui, error);
        }
    }

    fn open(&mut self, data: &Path) -> Result<(), String> {
        let service = self.service;
        let served = match self.served.take().filter(|served| served.data == data && served.service == service) {
            Some(served) => served,
            None => {
                let (address, _server) = (self.serve)(data, service)?;
                Served { data: data.into(), service, address, _server }
            }
        };
        open::that_detached(&self.served.insert(served).address)
            .map_err(|cause| format!("No browser could be started: {cause}\nOpen the address above yourself."))
    }
}
