//! The HTTP routes, and the thread that answers them.

use std::collections::BTreeMap;
use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use sightline_tick::Panel;
use tokio::sync::{oneshot, watch};

use crate::inbox::{Draft, Inbox, Posted, Refusal, Stamp};

/// The longest that a poll is held. Its answer is how the page knows that the connection lives.
const POLL: Duration = Duration::from_secs(2);
/// Room for the page's batch of 32 full fields, however they are escaped.
const MAX_BODY_BYTES: usize = 512 * 1024;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: [(&str, &str, &str); 9] = [
    ("/", "text/html; charset=utf-8", include_str!("../../../../web/phone.html")),
    ("/phone.css", "text/css; charset=utf-8", include_str!("../../../../web/phone.css")),
    ("/phone.js", SCRIPT, include_str!("../../../../web/phone.js")),
    ("/field.js", SCRIPT, include_str!("../../../../web/field.js")),
    ("/link.js", SCRIPT, include_str!("../../../../web/link.js")),
    ("/countdown.js", SCRIPT, include_str!("../../../../web/countdown.js")),
    ("/outbox.js", SCRIPT, include_str!("../../../../web/outbox.js")),
    ("/panel.js", SCRIPT, include_str!("../../../../web/panel.js")),
    ("/taps.js", SCRIPT, include_str!("../../../../web/taps.js")),
];

/// What is on show.
#[derive(Clone, Serialize)]
pub(crate) struct Screen {
    /// From 1.
    pub(crate) version: u64,
    /// As in a [`Stamp`], so that the page knows whose unsent inputs to send.
    pub(crate) owner: u32,
    /// The attempt that is running or paused.
    pub(crate) stamp: Option<Stamp>,
    pub(crate) panel: Option<Panel>,
    pub(crate) is_paused: bool,
    /// The run has ended, and the server is about to.
    pub(crate) is_over: bool,
    /// The translations of the page's own texts, by their English.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) words: BTreeMap<String, String>,
}

/// What the tick and the server both reach. Neither holds a lock across any IO.
pub(crate) struct Shared {
    token: u128,
    pub(crate) screen: watch::Sender<Screen>,
    inbox: Mutex<Inbox>,
}

impl Shared {
    pub(crate) fn new(token: u128, owner: u32) -> Self {
        let screen = Screen {
            version: 1,
            owner,
            stamp: None,
            panel: None,
            is_paused: false,
            is_over: false,
            words: BTreeMap::new(),
        };
        Self { token, screen: watch::Sender::new(screen), inbox: Mutex::new(Inbox::new()) }
    }

    pub(crate) fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The thread. Dropping this closes every connection and frees the port.
pub(crate) struct Server(Option<(oneshot::Sender<()>, JoinHandle<()>)>);

impl Server {
    pub(crate) fn start(listener: TcpListener, shared: Arc<Shared>) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = {
            let _inside = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)))
        };
        runtime.spawn(axum::serve(listener, routes(shared)).into_future());
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new().name("phone".into()).spawn(move || _ = runtime.block_on(stopped))?;
        Ok(Self(Some((stop, thread))))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

fn routes(shared: Arc<Shared>) -> Router {
    let mut router = Router::new()
        .route("/screen", get(screen))
        .route("/inputs", post(inputs))
        .route_layer(from_fn_with_state(shared.clone(), admit));
    for (path, kind, text) in FILES {
        router = router.route(path, get(([(header::CONTENT_TYPE, kind)], text)));
    }
    router.layer(DefaultBodyLimit::max(MAX_BODY_BYTES)).layer(map_response(restrict)).with_state(shared)
}

#[derive(Deserialize)]
struct Pass {
    #[serde(default)]
    token: String,
}

async fn admit(State(shared): State<Arc<Shared>>, Query(pass): Query<Pass>, request: Request, next: Next) -> Response {
    // As numbers, so that the time it takes tells nothing of how much was right.
    if u128::from_str_radix(&pass.token, 16) == Ok(shared.token) {
        next.run(request).await
    } else {
        StatusCode::FORBIDDEN.into_response()
    }
}

async fn restrict(mut response: Response) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

#[derive(Deserialize)]
struct Caller {
    client: u64,
    /// The phone's clock when it sent the request.
    clock_ms: i64,
    /// The version of the screen that it has, if any.
    #[serde(default)]
    seen: u64,
}

#[derive(Serialize)]
struct Polled {
    #[serde(flatten)]
    screen: Screen,
    draft: Option<Draft>,
}

async fn screen(State(shared): State<Arc<Shared>>, Query(caller): Query<Caller>) -> Json<Polled> {
    shared.inbox().hear(caller.client, caller.clock_ms);
    let mut screen = shared.screen.subscribe();
    _ = tokio::time::timeout(POLL, screen.wait_for(|screen| screen.version != caller.seen)).await;
    let stamp = screen.borrow().stamp;
    // The tick moves a draft from the inbox to the panel, so the panel is read last.
    let draft = shared.inbox().draft(stamp);
    let screen = screen.borrow().clone();
    Json(Polled { draft: draft.filter(|_| screen.stamp == stamp), screen })
}

async fn inputs(
    State(shared): State<Arc<Shared>>,
    Query(caller): Query<Caller>,
    Json(inputs): Json<Vec<Posted>>,
) -> StatusCode {
    let is_paused = shared.screen.borrow().is_paused;
    let mut inbox = shared.inbox();
    let sent_us = inbox.hear(caller.client, caller.clock_ms);
    match inbox.accept(inputs, sent_us) {
        // They are not recorded before the pause ends, so the page keeps its copy.
        Ok(()) if is_paused => StatusCode::ACCEPTED,
        Ok(()) => StatusCode::NO_CONTENT,
        Err(Refusal::TooLong) => StatusCode::UNPROCESSABLE_ENTITY,
        Err(Refusal::Full) => StatusCode::SERVICE_UNAVAILABLE,
    }
}
