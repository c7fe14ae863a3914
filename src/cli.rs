//! The commands, and their help.

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{commands, launch, window};

/// The headings of `--help`, each with its commands.
const GROUPS: [(&str, &[&str]); 7] = [
    ("Run a study", &["new", "check", "preview", "power", "pilot", "run", "participants"]),
    ("Look at the results", &["replay", "inspect", "export", "report", "stats", "score", "gaze"]),
    ("Try an assistant", &["cook", "notes", "ask", "social"]),
    ("Activities and guidance", &["import", "plan", "track", "predict"]),
    ("Speech and conversation", &["transcribe", "keywords", "cues", "personas"]),
    ("Literature", &["serve", "threads", "references"]),
    ("This machine", &["doctor", "models", "streams"]),
];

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
    /// Try the cooking assistant outside a study. This is recorded too
    Cook(commands::cook::Args),
    /// Try taking notes on a talk by gaze (this is recorded), or export the notes of a recording
    Notes(commands::notes::Args),
    /// Ask a vision model about what you look at (this is recorded), or about a photo
    Ask(commands::ask::Args),
    /// Have a vision model name what the participants of an identification study pointed at
    Score(commands::score::Args),
    /// Get suggestions of what to say in a live conversation (this is recorded), or in a file of conversations
    Social(Box<commands::social::Args>),
    /// Tell the expression, gestures and distance in a picture or a video
    Cues(commands::cues::Args),
    /// List, edit or erase what the conversation assistant remembers about people
    Personas(commands::personas::Args),
    /// Report every problem in studies, questionnaires, activities, scenes and scripts
    Check(commands::check::Args),
    /// Walk in a scene, which reloads when it is saved and names what the mouse is on
    Preview(commands::preview::Args),
    /// Plan when to do each step, and draw it as a Gantt chart
    Plan(commands::plan::Args),
    /// Find the steps that a log skips or has out of order
    Track(commands::track::Args),
    /// Predict how long steps will take each person, from how long past ones took
    Predict(commands::predict::Args),
    /// Write tables of trials, answers and events from recordings
    Export(commands::export::Args),
    /// Turn a recipe or a task graph into an activity file to edit
    Import(commands::import::Args),
    /// Describe a recording
    Inspect(commands::inspect::Args),
    /// Make an editable copy of a built-in study
    New(commands::new::Args),
    /// List a study's participants and groups, or withdraw, exclude or erase a participant
    Participants(commands::participants::Args),
    /// Watch a recording, make pictures or a video of it, or verify it
    Replay(commands::replay::Args),
    /// Write one page of statistics and plots from recordings
    Report(commands::report::Args),
    /// Test for differences between conditions in any table in long format
    Stats(commands::stats::Args),
    /// Work out how many participants a study needs
    Power(commands::power::Args),
    /// Label each sample of a gaze file as a fixation, a saccade or lost
    Gaze(commands::gaze::Args),
    /// Print what is said in an audio file or into a microphone; or transcribe the voices in recordings
    Transcribe(commands::transcribe::Args),
    /// Print each sentence with its keywords as soon as it is ready, in JSON Lines
    Keywords(commands::transcribe::Args),
    /// Serve the paper reader and the outline editor to a browser on this machine
    Serve(commands::serve::Args),
    /// Find papers from clipped passages and the papers that they cite, and sort them into threads
    Threads(commands::threads::Args),
    /// Print a PDF's references, and the sentences that cite them
    References(commands::references::Args),
    /// Check what works on this machine, and say how to fix the rest
    Doctor(commands::doctor::Args),
    /// Fetch the models that are missing, and list them all
    Models(commands::models::Args),
    /// List the streams of the Lab Streaming Layer on this network, as a study file names them
    Streams,
    #[command(name = sightline_xr::PROBE_COMMAND, hide = true)]
    ProbeHeadset,
}

/// Clap lists commands under one heading only, so the list is written here from its own descriptions.
fn grouped() -> clap::Command {
    let command = Cli::command();
    let heading = *command.get_styles().get_header();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        template += &format!("\n{heading}{title}:{heading:#}\n");
        for listed in names.iter().filter_map(|name| command.find_subcommand(name)) {
            template += &format!("  {:<14}{}\n", listed.get_name(), listed.get_about().unwrap_or_default());
        }
    }
    template +=
        &format!("\n{heading}Options:{heading:#}\n{{options}}\n\nAdd --help to a command for its own options.\n");
    command.help_template(template)
}

pub fn run() -> anyhow::Result<()> {
    crate::attached::watch();
    match Cli::from_arg_matches(&grouped().get_matches())?.command {
        None => window::launcher(),
        Some(Command::Run(args)) => commands::run::run(args),
        Some(Command::Pilot(args)) => commands::pilot::run(args),
        Some(Command::Cook(args)) => commands::cook::run(args),
        Some(Command::Notes(args)) => commands::notes::run(args),
        Some(Command::Ask(args)) => commands::ask::run(args),
        Some(Command::Score(args)) => commands::score::run(args),
        Some(Command::Social(args)) => commands::social::run(*args),
        Some(Command::Cues(args)) => commands::cues::run(args),
        Some(Command::Personas(args)) => commands::personas::run(args),
        Some(Command::Check(args)) => commands::check::run(args),
        Some(Command::Preview(args)) => commands::preview::run(args),
        Some(Command::Plan(args)) => commands::plan::run(args),
        Some(Command::Track(args)) => commands::track::run(args),
        Some(Command::Predict(args)) => commands::predict::run(args),
        Some(Command::Export(args)) => commands::export::run(args),
        Some(Command::Import(args)) => commands::import::run(args),
        Some(Command::Inspect(args)) => commands::inspect::run(args),
        Some(Command::New(args)) => commands::new::run(args),
        Some(Command::Participants(args)) => commands::participants::run(args),
        Some(Command::Replay(args)) => commands::replay::run(args),
        Some(Command::Report(args)) => commands::report::run(args),
        Some(Command::Stats(args)) => commands::stats::run(args),
        Some(Command::Power(args)) => commands::power::run(args),
        Some(Command::Gaze(args)) => commands::gaze::run(args),
        Some(Command::Transcribe(args)) => commands::transcribe::run(args),
        Some(Command::Keywords(args)) => commands::keywords::run(args),
        Some(Command::Serve(args)) => commands::serve::run(args),
        Some(Command::Threads(args)) => commands::threads::run(args),
        Some(Command::References(args)) => commands::references::run(args),
        Some(Command::Doctor(args)) => commands::doctor::run(args),
        Some(Command::Models(args)) => commands::models::run(args),
        Some(Command::Streams) => commands::streams::run(),
        Some(Command::ProbeHeadset) => Ok(sightline_xr::answer_probe()?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_lists_every_command_once_under_a_heading() {
        let help = grouped().render_help().to_string();
        for command in Cli::command().get_subcommands().filter(|command| !command.is_hide_set()) {
            let line = format!("\n  {:<14}{}\n", command.get_name(), command.get_about().unwrap());
            assert_eq!(help.matches(&line).count(), 1, "{line} in {help}");
        }
        assert!(help.contains("Run a study:\n  new "));
    }
}
