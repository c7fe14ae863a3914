//! The command line. Results go to standard output, and all else to standard error. The exit status is 0 when done,
//! 1 on failure and 2 on wrong usage.

mod commands;
mod headless;
mod launch;
mod window;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{Parser, Subcommand};

/// Run, record and analyse studies of assistants in XR. With no command, opens the launcher.
#[derive(Parser)]
#[command(name = "sightline", version = launch::BUILD)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Take one participant through a study; the same command continues an interrupted one
    Run(commands::run::Args),
    /// Run simulated participants with no window, and export their trials
    Pilot(commands::pilot::Args),
    /// Free play in the kitchen, recorded too
    Cook(commands::cook::Args),
    /// Report every problem in studies, questionnaires, activities and scenes
    Check(commands::check::Args),
    /// Write tables of trials, answers and events from recordings
    Export(commands::export::Args),
    /// Describe a recording
    Inspect(commands::inspect::Args),
    /// Fetch the models that are missing, and list them all
    Models(commands::models::Args),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        None => window::launcher(),
        Some(Command::Run(args)) => commands::run::run(args),
        Some(Command::Pilot(args)) => commands::pilot::run(args),
        Some(Command::Cook(args)) => commands::cook::run(args),
        Some(Command::Check(args)) => commands::check::run(args),
        Some(Command::Export(args)) => commands::export::run(args),
        Some(Command::Inspect(args)) => commands::inspect::run(args),
        Some(Command::Models(args)) => commands::models::run(args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Prints a line of results. A reader that has stopped listening, as `head` does, is no failure.
fn print(line: impl std::fmt::Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
        .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Tells the operator something. Unlike `eprintln!`, it cannot panic in the middle of a run.
fn tell(line: impl std::fmt::Display) {
    drop(writeln!(io::stderr(), "{line}"));
}
