//! The launcher's way to the paper reader and the outline editor, which are pages in a browser. Their server is a
//! process of its own, so that no PDF or search can end a run.

use std::{
    env,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
};

use bevy_egui::egui;
use crossbeam_channel::{Receiver, unbounded};

use crate::theme;

const SERVICES: [(Option<&str>, &str); 3] =
    [(None, "As the settings say"), (Some("openalex"), "OpenAlex"), (Some("semantic-scholar"), "Semantic Scholar")];

#[derive(Default)]
pub(crate) struct Papers {
    service: Option<&'static str>,
    server: Option<Server>,
    error: Option<String>,
}

struct Server {
    data: PathBuf,
    service: Option<&'static str>,
    process: Child,
    /// Its address once it has one, and its last words once it has ended.
    news: Receiver<Result<String, String>>,
    address: Option<String>,
}

impl Papers {
    pub(crate) fn show(&mut self, ui: &mut egui::Ui, data: &Path) {
        ui.label("Where papers are looked up");
        ui.horizontal_wrapped(|ui| {
            SERVICES.into_iter().for_each(|(service, label)| _ = ui.radio_value(&mut self.service, service, label));
        });
        ui.weak("A service is sent the ids and titles of papers, and six words of a clip that cites none.");
        if theme::primary(ui, "Open in the browser").clicked() {
            self.error = self.open(data).err();
        }
        if let Some(server) = &mut self.server {
            match server.news.try_recv() {
                Ok(Ok(address)) => self.error = browse(server.address.insert(address)).err(),
                Ok(Err(words)) => (self.server, self.error) = (None, Some(format!("The server has ended.\n{words}"))),
                Err(_) => {}
            }
        }
        if let Some(address) = self.server.as_ref().and_then(|server| server.address.as_ref()) {
            ui.label(format!("It is at {address} while this window is open."));
        }
        if let Some(error) = &self.error {
            theme::error(ui, error);
        }
    }

    fn open(&mut self, data: &Path) -> Result<(), String> {
        self.server.take_if(|server| server.data != data || server.service != self.service);
        match &self.server {
            Some(server) => server.address.as_deref().map_or(Ok(()), browse),
            None => Server::start(data, self.service)
                .map(|server| self.server = Some(server))
                .map_err(|cause| format!("The server could not be started: {cause}")),
        }
    }
}

fn browse(address: &str) -> Result<(), String> {
    open::that_detached(address)
        .map_err(|cause| format!("No browser could be started: {cause}\nOpen the address above yourself."))
}

impl Server {
    fn start(data: &Path, service: Option<&'static str>) -> io::Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.args(["serve", "--attached", "--port", "0", "--data"]).arg(std::path::absolute(data)?);
        command.args(service.into_iter().flat_map(|service| ["--service", service]));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let ((tell, news), pipes) = (unbounded(), process.stdout.take().zip(process.stderr.take()));
        thread::spawn(move || {
            let (printed, told) = pipes?;
            if let Some(Ok(address)) = BufReader::new(printed).lines().next() {
                tell.send(Ok(address)).ok()?;
            }
            tell.send(Err(io::read_to_string(told).unwrap_or_default().trim().into())).ok()
        });
        Ok(Self { data: data.into(), service, process, news, address: None })
    }
}

impl Drop for Server {
    /// Every change was saved as it was made.
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
