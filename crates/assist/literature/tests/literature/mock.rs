//! A server on loopback that answers as a test tells it to, and remembers what it was asked.

use std::{
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
};

use axum::{
    Router,
    body::Bytes,
    http::{HeaderMap, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use tokio::sync::oneshot;
use url::Url;

#[derive(Debug, Clone)]
pub struct Asked {
    pub url: Url,
    pub headers: HeaderMap,
    pub body: String,
}

impl Asked {
    pub fn value(&self, name: &str) -> String {
        self.url.query_pairs().find(|(own, _)| own == name).map(|(_, value)| value.into()).unwrap_or_default()
    }
}

pub struct Mock {
    pub address: String,
    asked: Arc<Mutex<Vec<Asked>>>,
    _stop: oneshot::Sender<()>,
}

impl Mock {
    pub fn start(answer: impl Fn(&Asked) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let (address, asked) =
            (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<Vec<Asked>>>::default());
        let (answer, log, base) = (Arc::new(answer), asked.clone(), address.clone());
        let router = Router::new().fallback(move |uri: Uri, headers: HeaderMap, body: Bytes| async move {
            let asked = Asked {
                url: format!("{base}{uri}").parse().unwrap(),
                headers,
                body: String::from_utf8_lossy(&body).into(),
            };
            log.lock().unwrap().push(asked.clone());
            tokio::task::spawn_blocking(move || answer(&asked)).await.unwrap()
        });
        let (_stop, stopped) = oneshot::channel();
        thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).into_future());
                _ = stopped.await;
            });
        });
        Self { address, asked, _stop }
    }

    /// The requests since the last call.
    pub fn asked(&self) -> Vec<Asked> {
        std::mem::take(&mut self.asked.lock().unwrap())
    }
}

pub fn reply(status: u16, body: impl ToString) -> Response {
    (StatusCode::from_u16(status).unwrap(), body.to_string()).into_response()
}
