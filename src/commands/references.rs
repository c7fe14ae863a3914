//! `sightline references`: a PDF's references, and the sentences that cite them.

use std::path::PathBuf;

use anyhow::Result;
use sightline_literature::{Document, Setup};

use crate::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// The paper
    #[arg(value_name = "PAPER.pdf")]
    paper: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(Args { paper, json }: Args) -> Result<()> {
    let document = Document::open(&paper, &Setup::load(None, None)?)?;
    document.notices.iter().for_each(tell);
    Ok(print(if json { serde_json::to_string(&document)? } else { document.to_string() })?)
}
