//! The routes that the pages call. A failure is answered with its message as plain text.

use std::sync::Arc;

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path, Query, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde::Deserialize;

use super::app::{App, NewClip, NewSearch};
use crate::{
    desk::{Correction, Edit, export, sheet::sheet},
    error::{Error, Result},
    notes::{self, MAX_NOTES_BYTES},
    pdf::{self, MAX_PDF_BYTES},
};

type Shared = State<Arc<App>>;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/news", get(news))
        .route("/api/documents", post(add_document).layer(DefaultBodyLimit::max(MAX_PDF_BYTES)))
        .route("/api/documents/{id}", get(layout))
        .route("/api/documents/{id}/{page}", get(picture))
        .route("/api/open", post(open_paper))
        .route("/api/notes", post(read_notes).layer(DefaultBodyLimit::max(MAX_NOTES_BYTES)))
        .route("/api/clips", post(add_clip))
        .route("/api/clips/{id}/hidden", post(hide_clip))
        .route("/api/searches", post(start_search))
        .route("/api/searches/{id}", get(findings))
        .route("/api/stop", post(|State(app): Shared| async move { app.stop_search() }))
        .route("/api/dismiss", post(|State(app): Shared| async move { app.dismiss_failure() }))
        .route("/api/references/{key}", post(correct))
        .route("/api/outline", post(edit))
        .route("/export/{name}", get(exported))
}

/// Off the thread that answers, so that a slow PDF holds up nothing else.
async fn answer<T: IntoResponse + Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Response {
    let crashed = |_| Err(Error::failed("Sightline could not do that", "Your work is as it was. Try again."));
    match tokio::task::spawn_blocking(work).await.unwrap_or_else(crashed) {
        Ok(reply) => reply.into_response(),
        Err(error @ Error::Input(_)) => (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()).into_response(),
        Err(error @ Error::Conflict(_)) => (StatusCode::CONFLICT, error.to_string()).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

#[derive(Deserialize)]
struct Seen {
    seen: Option<i64>,
}

#[derive(Deserialize)]
struct Upload {
    #[serde(default)]
    name: String,
    paper: Option<String>,
}

async fn news(State(app): Shared, Query(Seen { seen }): Query<Seen>) -> Response {
    answer(move || app.news(seen).map(Json)).await
}

async fn add_document(State(app): Shared, Query(Upload { name, paper }): Query<Upload>, pdf: Bytes) -> Response {
    answer(move || app.add_document(&pdf, &name, paper.as_deref()).map(Json)).await
}

async fn layout(State(app): Shared, Path(id): Path<String>) -> Response {
    answer(move || Ok(Json(app.reading(&id)?.layout()))).await
}

async fn picture(State(app): Shared, Path((id, page)): Path<(String, usize)>) -> Response {
    answer(move || {
        let (_, bytes) = app.desk().document(&id)?;
        // The id is the file's hash, so the picture never changes.
        let headers = [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "private, max-age=86400")];
        Ok((headers, pdf::picture(&bytes, page)?))
    })
    .await
}

async fn open_paper(State(app): Shared, Json(id): Json<String>) -> Response {
    answer(move || app.open_paper(&id).map(Json)).await
}

async fn read_notes(Query(Upload { name, .. }): Query<Upload>, text: String) -> Response {
    answer(move || notes::parse(&name, &text).map(Json)).await
}

async fn add_clip(State(app): Shared, Json(clip): Json<NewClip>) -> Response {
    answer(move || app.add_clip(clip).map(Json)).await
}

async fn hide_clip(State(app): Shared, Path(id): Path<i64>, Json(is_hidden): Json<bool>) -> Response {
    answer(move || app.desk().hide_clip(id, is_hidden).map(Json)).await
}

async fn start_search(State(app): Shared, Json(search): Json<NewSearch>) -> Response {
    answer(move || app.start_search(search).map(Json)).await
}

async fn findings(State(app): Shared, Path(id): Path<i64>) -> Response {
    answer(move || app.desk().search(id).map(Json)).await
}

async fn edit(State(app): Shared, Json(edit): Json<Edit>) -> Response {
    answer(move || app.desk().edit(edit).map(Json)).await
}

async fn correct(State(app): Shared, Path(key): Path<String>, Json(correction): Json<Correction>) -> Response {
    answer(move || app.desk().correct(&key, correction).map(Json)).await
}

async fn exported(State(app): Shared, Path(name): Path<String>) -> Response {
    answer(move || {
        let desk = app.desk();
        let (kind, text) = match name.as_str() {
            "outline.md" => {
                ("text/markdown", desk.outline().map(|(outline, references)| export::markdown(&outline, &references))?)
            }
            "outline.csv" => {
                ("text/csv", desk.outline().and_then(|(outline, references)| sheet(&outline, &references))?)
            }
            "references.bib" => ("application/x-bibtex", export::bibtex(&desk.outline()?.1)),
            "actions.csv" => ("text/csv", desk.log()?),
            _ => {
                return Err(Error::input(
                    "there is no such export",
                    "Ask for outline.md, outline.csv, references.bib or actions.csv.",
                ));
            }
        };
        Ok((
            [
                (header::CONTENT_TYPE, format!("{kind}; charset=utf-8")),
                (header::CONTENT_DISPOSITION, "attachment".into()),
            ],
            text,
        ))
    })
    .await
}
