//! `sightline serve`: the reader and the outline editor, on loopback.

mod api;
mod app;
mod pages;

use std::{
    net::{Ipv4Addr, TcpListener},
    path::Path,
    sync::Arc,
    thread::{self, JoinHandle},
};

use tokio::sync::oneshot;

use self::app::App;
use crate::{
    Setup,
    desk::Desk,
    error::{Error, Result},
    text::pattern,
};

/// Dropping it stops any search, closes every connection and frees the port.
pub struct Server {
    port: u16,
    app: Arc<App>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    /// Serves the work in `data`, and logs actions as those of `user`. Port 0 is any free one.
    pub fn start(port: u16, data: &Path, user: &str, setup: Setup) -> Result<Self> {
        if !pattern!(r"^[\p{L}0-9][\p{L}0-9._ -]{0,63}$").is_match(user) {
            return Err(Error::input(format_args!("`{user}` cannot be a user's id"), "Use letters, digits, - and _."));
        }
        let refused =
            |cause| Error::failed(format_args!("port {port} cannot be served: {cause}"), "Name another with --port.");
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
        let app = Arc::new(App::new(Desk::open(data, user)?, setup));
        let started = || -> std::io::Result<_> {
            let (runtime, port) =
                (tokio::runtime::Builder::new_current_thread().enable_all().build()?, listener.local_addr()?.port());
            listener.set_nonblocking(true)?;
            let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
            runtime.spawn(axum::serve(listener, pages::around(api::routes().with_state(app.clone()))).into_future());
            let (stop, stopped) = oneshot::channel();
            let thread = thread::Builder::new().name("serve".into()).spawn(move || _ = runtime.block_on(stopped))?;
            Ok((port, Some((stop, thread))))
        };
        let (port, running) = started().map_err(refused)?;
        Ok(Self { port, app, running })
    }

    /// What to open in a browser.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the process is ended. Nothing is lost when it is.
    pub fn wait(mut self) {
        if let Some((_stop, thread)) = self.running.take() {
            _ = thread.join();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.app.stop_search();
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}
