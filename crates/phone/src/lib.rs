//! Serves one panel to a participant's own phone, and hands back what is done on it.
//!
//! The page in `web/` knows no task. It long-polls `/screen` for the panel and posts to `/inputs`, and it keeps each
//! input until the server has answered for it. The inbox drops what comes twice and holds the rest for the tick.

mod address;
mod inbox;
mod server;

use std::net::TcpListener;
use std::sync::Arc;

use qrcode::{Color, QrCode};
use sightline_tick::{InputFrame, Panel};

use crate::server::{Server, Shared};

/// The server that a phone joins. It runs on a thread of its own until this is dropped.
pub struct Phone {
    url: String,
    code: Vec<Vec<bool>>,
    shared: Arc<Shared>,
    _server: Server,
}

impl Phone {
    /// Listens at `address`, the setting `phone_address`: an IP address, with a port or else on a free one. `None`
    /// is this machine's address on the local network.
    ///
    /// An error is a cause and, on an indented line, its remedy.
    pub fn serve(address: Option<&str>) -> Result<Self, String> {
        let address = address::resolve(address)?;
        let failed = |cause: &dyn std::fmt::Display| {
            address::problem(format_args!("the phone's page cannot be served at {address}: {cause}"))
        };
        let listener = TcpListener::bind(address).map_err(|error| failed(&error))?;
        let bound = listener.local_addr().map_err(|error| failed(&error))?;
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(|error| failed(&error))?;
        let token = u128::from_le_bytes(token);

        let url = format!("http://{bound}/?token={token:032x}");
        let code = QrCode::new(&url).map_err(|error| failed(&error))?;
        let dark: Vec<bool> = code.to_colors().into_iter().map(|module| module == Color::Dark).collect();
        let code = dark.chunks(code.width()).map(<[bool]>::to_vec).collect();
        let shared = Arc::new(Shared::new(token));
        let server = Server::start(listener, shared.clone()).map_err(|error| failed(&error))?;
        Ok(Self { url, code, shared, _server: server })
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

    /// Puts `panel` on the phone, or with `None` a request to keep the page open. Unchanged, it costs a comparison.
    pub fn show(&self, panel: Option<&Panel>) {
        self.shared.screen.send_if_modified(|(version, shown)| {
            // The page has no use for the pose, which may follow the head.
            let changed =
                shown.as_ref().map(|old| (old.size, &old.widgets)) != panel.map(|new| (new.size, &new.widgets));
            if changed {
                *version += 1;
                *shown = panel.cloned();
            }
            changed
        });
    }

    /// Moves the waiting inputs into `frame`, each dated back from `now_us` to when it was done, but not before 0.
    /// They wait for as long as this is not called.
    pub fn add_to(&self, frame: &mut InputFrame, now_us: u64) {
        frame.phone.extend(self.shared.inbox().take(now_us));
    }
}
