//! What the routes do. All of it blocks.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Excerpt, Paper, Progress, Query, Ranker, Setup,
    desk::{Clip, Desk},
    error::{Error, Result},
    open_access,
    pdf::Reading,
    search::MAX_CLIP_CHARS,
    text::{digest, tidied},
};

/// So many PDFs stay parsed in memory.
const OPEN_READINGS: usize = 8;

pub(super) struct App {
    desk: Mutex<Desk>,
    setup: Setup,
    readings: Mutex<VecDeque<(String, Arc<Reading>)>>,
    job: Mutex<Job>,
}

/// The one search that may run at a time.
#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Job {
    progress: Option<Progress>,
    /// Of the last search.
    failure: Option<String>,
    is_stopping: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum NewClip {
    /// The words at the two ends of a drag.
    Passage {
        document: String,
        first: usize,
        last: usize,
    },
    /// By its place among those that cite.
    Sentence {
        document: String,
        sentence: usize,
    },
    Note {
        text: String,
    },
}

#[derive(Deserialize)]
pub(super) struct NewSearch {
    clips: Vec<i64>,
    threads: Option<usize>,
    #[serde(default)]
    ranker: Ranker,
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl App {
    pub fn new(desk: Desk, setup: Setup) -> Self {
        Self { desk: Mutex::new(desk), setup, readings: Mutex::default(), job: Mutex::default() }
    }

    pub fn desk(&self) -> MutexGuard<'_, Desk> {
        locked(&self.desk)
    }

    /// The state is left out if the page has `seen` this version of it.
    pub fn news(&self, seen: Option<i64>) -> Result<Value> {
        // The job first, so that a page never sees it ended without its findings.
        let (job, desk) = (locked(&self.job).clone(), self.desk());
        let state = (seen != Some(desk.version()?)).then(|| desk.state()).transpose()?;
        Ok(json!({ "job": job, "state": state, "is_baseline": self.setup.is_baseline }))
    }

    pub fn reading(&self, id: &str) -> Result<Arc<Reading>> {
        if let Some((_, reading)) = locked(&self.readings).iter().find(|(own, _)| own == id) {
            return Ok(reading.clone());
        }
        let (_, pdf) = self.desk().document(id)?;
        Ok(self.remember(id.into(), Reading::of(&pdf, &self.setup)?))
    }

    fn remember(&self, id: String, reading: Reading) -> Arc<Reading> {
        let (mut readings, reading) = (locked(&self.readings), Arc::new(reading));
        readings.push_front((id, reading.clone()));
        readings.truncate(OPEN_READINGS);
        reading
    }

    /// Keeps a file of that `name`. As the PDF of a `paper` it is refused unless it bears that paper's title.
    pub fn add_document(&self, pdf: &[u8], name: &str, paper: Option<&str>) -> Result<String> {
        let id = digest(pdf);
        let reading = self.remember(id.clone(), Reading::of(pdf, &self.setup)?);
        let mut own = reading.paper(&id);
        if own.title.is_empty() {
            own.title = name.into();
        }
        let wanted = paper.map(|id| self.desk().paper(id)).transpose()?;
        if let Some(wanted) = wanted.filter(|wanted| !reading.is_of(wanted)) {
            let cause = format!("this PDF is “{}”, and not “{}”", own.title, wanted.name());
            return Err(Error::input(cause, "Choose that paper's file."));
        }
        self.desk().add_document(pdf, &own, paper)
    }

    /// The document of a paper: one that is here, or else its open PDF.
    pub fn open_paper(&self, id: &str) -> Result<String> {
        let paper = self.desk().paper(id)?;
        let documents = self.desk().documents()?;
        if let Some((document, _)) =
            documents.into_iter().find(|(_, own)| own.id == id || !own.is_catalogued() && paper.names(own))
        {
            return Ok(document);
        }
        let (pdf, reading) = open_access::fetch(&paper, &self.setup)?;
        let own = Paper { title: paper.title, ..reading.paper(&digest(&pdf)) };
        self.remember(digest(&pdf), reading);
        self.desk().add_document(&pdf, &own, Some(id))
    }

    pub fn add_clip(&self, clip: NewClip) -> Result<Value> {
        let unusable =
            || Error::input("the clip is empty or too long", format_args!("Clip 1 to {MAX_CLIP_CHARS} characters."));
        let fits = |text: &str| text.contains(char::is_alphanumeric) && text.chars().count() <= MAX_CLIP_CHARS;
        let (document, stretches) = match clip {
            NewClip::Note { text } => {
                let text = Some(tidied(&text)).filter(|text| fits(text)).ok_or_else(unusable)?;
                let excerpt = Excerpt { text, ..Excerpt::default() };
                return self.desk().add_clip(&Clip { excerpt, from: None, stretches: Vec::new() }, &[]);
            }
            NewClip::Passage { document, first, last } => {
                (document.clone(), self.reading(&document)?.dragged(first, last))
            }
            NewClip::Sentence { document, sentence } => (document.clone(), self.reading(&document)?.sentence(sentence)),
        };
        let reading = self.reading(&document)?;
        let passage = reading.passage(&stretches).filter(|passage| fits(&passage.text)).ok_or_else(unusable)?;
        let (references, (paper, _)) = (&reading.document.references, self.desk().document(&document)?);
        let own = reading.paper(&document);
        let from = stretches.first().zip(stretches.last()).map(|((first, _), (_, last))| (document, *first, *last));
        let clip = Clip { excerpt: passage.excerpt(&paper, |at| references[at].id.clone()), from, stretches };
        self.desk().add_clip(&clip, &Vec::from_iter(passage.cites.iter().map(|at| &references[*at]).chain([&own])))
    }

    pub fn start_search(self: Arc<Self>, NewSearch { clips, threads, ranker }: NewSearch) -> Result<()> {
        if self.setup.is_baseline {
            return Err(Error::input("finding threads is turned off", "Serve without --no-threads."));
        }
        let mut query = Query { threads, ranker, ..Query::default() };
        for id in &clips {
            let Excerpt { paper, text, cites, .. } = self.desk().clip(*id)?.excerpt;
            query.clips.push(text);
            query.sources.extend(paper.starts_with("pdf:").then(|| self.desk().paper(&paper)).transpose()?);
            for id in cites {
                let entry = self.desk().paper(&id)?;
                query.references.extend((!query.references.contains(&entry)).then_some(entry));
            }
        }
        let opening = String::from_iter(query.clips.join(" ").chars().take(80));
        let about = json!({ "clips": clips, "threads": threads, "ranker": ranker, "text": opening });
        let mut job = locked(&self.job);
        if job.progress.is_some() {
            return Err(Error::Conflict("a search is running already\n    Wait for it, or stop it.".into()));
        }
        *job = Job { progress: Some(Progress { doing: "Starting", ..Progress::default() }), ..Job::default() };
        drop(job);
        thread::spawn(move || {
            let listener = |progress| {
                let mut job = locked(&self.job);
                job.progress = Some(progress);
                !job.is_stopping
            };
            // Even a bug must end the job, or no search could follow.
            let found = thread::scope(|scope| scope.spawn(|| query.run(&self.setup, &listener)).join());
            let found = found.unwrap_or_else(|_| Err(Error::failed("the search crashed", "Try other clips.")));
            let failure = found.and_then(|found| self.desk().add_search(about, &found)).err();
            *locked(&self.job) = Job { failure: failure.map(|error| error.to_string()), ..Job::default() };
        });
        Ok(())
    }

    pub fn dismiss_failure(&self) {
        locked(&self.job).failure = None;
    }

    pub fn stop_search(&self) {
        locked(&self.job).is_stopping = true;
    }
}
