//! `sightline serve`: the paper reader and the outline editor, in a browser on this machine.

use std::{io, path::PathBuf};

use anyhow::Result;
use sightline_literature::{Server, Setup};

use super::threads::Papers;
use crate::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// The port to serve on. 0 takes any free port
    #[arg(long, value_name = "N", default_value_t = 8765)]
    port: u16,
    /// Your PDFs, clips and outline are kept in DIR/literature
    #[arg(long, value_name = "DIR", default_value_os_t = sightline_settings::data_folder())]
    data: PathBuf,
    /// Whose actions the log records
    #[arg(long, value_name = "ID", default_value = "researcher")]
    user: String,
    /// Offer only clips and the outline editor, as a study's baseline
    #[arg(long)]
    no_threads: bool,
    /// For the launcher: end when standard input does, which is when the launcher ends, however it does
    #[arg(long, hide = true)]
    attached: bool,
    #[command(flatten)]
    papers: Papers,
}

pub fn run(Args { port, data, user, no_threads, attached, papers }: Args) -> Result<()> {
    let server = Server::start(port, &data, &user, Setup { is_baseline: no_threads, ..papers.setup()? })?;
    print(server.url())?;
    if attached {
        io::copy(&mut io::stdin(), &mut io::sink())?;
        return Ok(());
    }
    tell("Open that address in a browser. Every change is saved as you make it, and Ctrl+C ends the server.");
    server.wait();
    Ok(())
}
