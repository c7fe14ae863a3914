//! `sightline threads`: from clips and the papers that they cite to more papers, in threads.

use std::{path::PathBuf, sync::Mutex};

use anyhow::Result;
use indicatif::ProgressBar;
use sightline_literature::{MAX_THREADS, Progress, Query, Ranker, Setup, read_notes};
use sightline_theme::progress_bar;

use crate::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// A passage to start from; give it again for more
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, required_unless_present = "notes")]
    clip: Vec<String>,
    /// The ids or DOIs of the papers that the clips cite [default: those that match their words best]
    #[arg(long, value_name = "ID", num_args = 1..)]
    seed: Vec<String>,
    /// Use the notes in a notes.json of `sightline notes` as clips
    #[arg(long, value_name = "FILE")]
    notes: Option<PathBuf>,
    /// Only these of its notes, counted from 1
    #[arg(long, value_name = "N", num_args = 1.., requires = "notes")]
    note: Vec<usize>,
    /// How many top-level threads [default: by the number of excerpts]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_THREADS as i64))]
    threads: Option<u8>,
    /// `blend`, or `belief` for Synergi's belief propagation
    #[arg(long, value_name = "NAME", default_value = "blend")]
    ranker: Ranker,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    papers: Papers,
}

/// Where papers come from.
#[derive(clap::Args)]
pub struct Papers {
    /// A folder with papers.jsonl and citations.jsonl [default: the setting `literature_corpus`]
    #[arg(long, value_name = "DIR", conflicts_with = "service")]
    corpus: Option<PathBuf>,
    /// Look papers up on the internet [default: the setting `literature_service`]
    #[arg(long, value_name = "NAME", value_parser = ["semantic-scholar", "openalex"])]
    service: Option<String>,
    /// Download no open PDFs
    #[arg(long)]
    no_pdfs: bool,
    /// Where replies and embeddings are kept [default: `literature` in the models folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

impl Papers {
    pub fn setup(self) -> Result<Setup> {
        let mut setup = Setup::load(self.corpus, self.service)?;
        (setup.cache, setup.limits.open_pdfs) = (self.cache, !self.no_pdfs);
        Ok(setup)
    }
}

pub fn run(Args { clip: mut clips, seed: seeds, notes, note, threads, ranker, json, papers }: Args) -> Result<()> {
    clips.extend(notes.map(|path| read_notes(&path, &note)).transpose()?.unwrap_or_default());
    let query = Query { clips, seeds, threads: threads.map(usize::from), ranker, ..Query::default() };
    let shown = Mutex::new(ProgressBar::hidden());
    let found = query.run(&papers.setup()?, &|Progress { doing, done, total }| {
        if let Ok(mut bar) = shown.lock() {
            if bar.message() != doing {
                bar.finish_and_clear();
                *bar = progress_bar(doing, 1, false);
            }
            bar.set_length(total.max(1) as u64);
            bar.set_position(done as u64);
        }
        true
    });
    shown.lock().iter().for_each(|bar| bar.finish_and_clear());
    let found = found?;
    found.notices.iter().for_each(tell);
    Ok(print(if json { serde_json::to_string(&found)? } else { found.to_string() })?)
}
