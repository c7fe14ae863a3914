//! The pages' files, and who may ask for anything.

use axum::{
    Router,
    extract::Request,
    http::{HeaderValue, StatusCode, header},
    middleware::{Next, from_fn},
    response::{IntoResponse, Response},
    routing::get,
};

use crate::text::pattern;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../../../web/literature/", $name)))),*]
    };
}
const FILES: [(&str, &str); 15] = files![
    "index.html",
    "style.css",
    "main.js",
    "clips.js",
    "dom.js",
    "drag.js",
    "editing.js",
    "entry.js",
    "outline.js",
    "papers.js",
    "reader.js",
    "references.js",
    "search.js",
    "state.js",
    "threads.js"
];

pub(super) fn around(api: Router) -> Router {
    let router = FILES.into_iter().fold(api, |router, (name, text)| {
        let (path, kind) = match name.rsplit('.').next() {
            Some("html") => ("", "text/html; charset=utf-8"),
            Some("css") => (name, "text/css; charset=utf-8"),
            _ => (name, "text/javascript; charset=utf-8"),
        };
        router.route(&format!("/{path}"), get(([(header::CONTENT_TYPE, kind)], text)))
    });
    router.layer(from_fn(admit))
}

/// Another site's page may neither send requests here nor reach the server under a name of its own.
fn is_own(request: &Request) -> bool {
    let said = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default().to_lowercase());
    // Any port, since a tunnel may forward another.
    let host = said("host").filter(|host| pattern!(r"^(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]+)?$").is_match(host));
    let is_from_elsewhere = said("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    host.is_some_and(|host| said("origin").is_none_or(|origin| origin == format!("http://{host}")))
        && (!is_from_elsewhere || request.uri().path() == "/")
}

async fn admit(request: Request, next: Next) -> Response {
    if !is_own(&request) {
        return (StatusCode::FORBIDDEN, "Only Sightline's own pages on this machine are answered.").into_response();
    }
    let mut response = next.run(request).await;
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    for (name, value) in headers {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
