//! Serves one panel to a participant's own phone, and hands back what is done on it.
//!
//! The page in `web/` knows no task. It long-polls `/screen` for the panel and posts to `/inputs`, and it keeps each
//! input until the server has answered for it. The inbox drops what comes twice and holds the rest for the tick.
//! Each input is stamped with the attempt at a trial whose screen it was made on, and no other attempt gets it.

mod address;
mod inbox;
mod server;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::net::{SocketAddr, TcpListener};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use qrcode::{Color, QrCode};
use sightline_tick::{InputFrame, Panel};

pub use crate::address::ServeError;
use crate::inbox::Stamp;
use crate::server::{Server, Shared};

/// A participant's usual port is one of these, which are below those that systems give out by themselves.
const PORTS: Range<u32> = 20_000..30_000;

const LAST_POLL: Duration = Duration::from_millis(300);

/// The server that a phone joins. It runs on a thread of its own until this is dropped.
pub struct Phone {
    url: String,
    code: Vec<Vec<bool>>,
    sitting: u32,
    shared: Arc<Shared>,
    _server: Server,
}

impl Phone {
    /// Listens at `address`, the setting `phone_address`: an IP address, with or without a port. `None` is this
    /// machine's address on the local network.
    ///
    /// `participant` is any text that is the same in each of their sittings, and nobody else's. With it, a later
    /// sitting gets what the phone could not send to an earlier one. A browser keeps that by port, so they have the
    /// same port each time that it is free.
    pub fn serve(address: Option<&str>, participant: &str) -> Result<Self, ServeError> {
        let address = address::resolve(address)?;
        let failed = |cause: &dyn std::fmt::Display| {
            address::problem(format_args!("the phone's page cannot be served at {address}: {cause}"))
        };
        let owner = BuildHasherDefault::<DefaultHasher>::default().hash_one(participant) as u32;
        let usual = SocketAddr::new(address.ip(), (PORTS.start + owner % PORTS.len() as u32) as u16);
        let choices = if address.port() == 0 { vec![usual, address] } else { vec![address] };
        let listener = TcpListener::bind(&choices[..]).map_err(|error| failed(&error))?;
        let bound = listener.local_addr().map_err(|error| failed(&error))?;
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(|error| failed(&error))?;
        let token = u128::from_le_bytes(token);
        let sitting = getrandom::u32().map_err(|error| failed(&error))?;

        let url = format!("http://{bound}/?token={token:032x}");
        let code = QrCode::new(&url).map_err(|error| failed(&error))?;
        let dark: Vec<bool> = code.to_colors().into_iter().map(|module| module == Color::Dark).collect();
        let code = dark.chunks(code.width()).map(<[bool]>::to_vec).collect();
        let shared = Arc::new(Shared::new(token, owner));
        let server = Server::start(listener, shared.clone()).map_err(|error| failed(&error))?;
        Ok(Self { url, code, sitting, shared, _server: server })
    }

    /// Has the page say each of its own texts in other words.
    pub fn translate(&self, words: impl IntoIterator<Item = (String, String)>) {
        self.shared.screen.send_modify(|screen| screen.words.extend(words));
    }

    /// What the phone opens. Its token admits whoever has it, so it belongs in no recording.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The URL as a QR code: its modules by row, `true` for dark, without the quiet zone.
    pub fn code(&self) -> &[Vec<bool>] {
        &self.code
    }

    /// Whether a page was heard from in the last four seconds.
    pub fn is_connected(&self) -> bool {
        self.shared.inbox().is_connected()
    }

    /// Says which trial and which attempt at it are running or paused, if any are. Puts `panel` on the phone, or with
    /// `None` a request to keep the page open. Unchanged, it costs a comparison.
    pub fn show(&self, attempt: Option<(u32, u32)>, panel: Option<&Panel>) {
        self.shared.screen.send_if_modified(|screen| {
            let (owner, sitting) = (screen.owner, self.sitting);
            let stamp = attempt.map(|(trial, attempt)| Stamp { owner, sitting, trial, attempt });
            // The page has no use for the pose, which may follow the head.
            let changed = screen.stamp != stamp
                || screen.panel.as_ref().map(|old| (old.size, &old.widgets))
                    != panel.map(|new| (new.size, &new.widgets));
            if changed {
                (screen.version, screen.stamp, screen.panel) = (screen.version + 1, stamp, panel.cloned());
            }
            changed
        });
    }

    /// Tells the page whether the run is paused.
    pub fn set_paused(&self, is_paused: bool) {
        self.shared.screen.send_if_modified(|screen| {
            let changed = std::mem::replace(&mut screen.is_paused, is_paused) != is_paused;
            screen.version += u64::from(changed);
            changed
        });
    }

    /// Tells the page that the run is over, and gives one that is connected a moment to learn of that.
    pub fn end(&self) {
        self.shared
            .screen
            .send_modify(|screen| (screen.version, screen.is_over, screen.panel) = (screen.version + 1, true, None));
        if self.is_connected() {
            std::thread::sleep(LAST_POLL);
        }
    }

    /// Moves the inputs of the attempt on show into `frame`, each dated back from `now_us` to when it was done, but
    /// not before 0. They wait for as long as this is not called.
    pub fn add_to(&self, frame: &mut InputFrame, now_us: u64) {
        let current = self.shared.screen.borrow().stamp;
        frame.phone.extend(self.shared.inbox().take(current, now_us));
    }

    /// Moves the inputs of every other attempt into `frame`, as reports that no trial sees.
    pub fn add_late_to(&self, frame: &mut InputFrame) {
        let current = self.shared.screen.borrow().stamp;
        frame.reports.extend(self.shared.inbox().take_late(current));
    }
}
