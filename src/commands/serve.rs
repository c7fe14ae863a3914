//! `sightline serve`: the paper reader and the outline editor, in a browser on this machine.

use std::path::{Path, PathBuf};

use anyhow::Result;
use sightline_literature::{Server, Setup};

use super::threads::Papers;
use crate::{print, tell};

const DEFAULT_USER: &str = "researcher";

#[derive(clap::Args)]
pub struct Args {
    /// 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8765)]
    port: u16,
    /// Your PDFs, clips and outline are kept in DIR/literature
    #[arg(long, value_name = "DIR", default_value = "data")]
    data: PathBuf,
    /// Whose actions the log records
    #[arg(long, value_name = "ID", default_value = DEFAULT_USER)]
    user: String,
    /// Offer only clips and the outline editor, as a study's baseline
    #[arg(long)]
    no_threads: bool,
    #[command(flatten)]
    papers: Papers,
}

pub fn run(Args { port, data, user, no_threads, papers }: Args) -> Result<()> {
    let server = Server::start(port, &data, &user, Setup { is_baseline: no_threads, ..papers.setup()? })?;
    print(server.url())?;
    tell("Open that address in a browser. Every change is saved as you make it, and Ctrl+C ends the server.");
    server.wait();
    Ok(())
}

/// Starts a server on any free port. Gives its address, and the server to keep.
pub fn for_launcher(data: &Path, service: Option<&str>) -> Result<(String, Box<dyn Send + Sync>), String> {
    let server = Setup::load(None, service.map(String::from))
        .and_then(|setup| Server::start(0, data, DEFAULT_USER, setup))
        .map_err(|error| error.to_string())?;
    Ok((server.url(), Box::new(server)))
}
