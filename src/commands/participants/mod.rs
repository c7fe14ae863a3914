//! `sightline participants`: progress and balance, withdrawing, excluding and erasing.

mod erase;
mod list;
mod next_id;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use sightline_files::suggest;
use sightline_recording::Exclusion;
use sightline_session::{Member, Protocol, Roster, SessionError};

use crate::{launch, print};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("action").args(["withdraw", "exclude", "reinstate", "erase", "json"]))]
#[command(group = clap::ArgGroup::new("has_reason").args(["withdraw", "exclude"]))]
pub struct Args {
    /// A study file, or a built-in name such as `cooking`
    study: String,
    /// The folder of recordings
    #[arg(long, value_name = "DIR", default_value_os_t = sightline_settings::data_folder())]
    data: PathBuf,
    /// Leave this participant out of tables and reports, and give their order to the next one
    #[arg(long, value_name = "ID")]
    withdraw: Option<String>,
    /// Keep this participant's trials in the tables, but mark them as not counting
    #[arg(long, value_name = "ID", requires = "reason")]
    exclude: Option<String>,
    /// Exclude only this trial, as the `trial` column numbers it
    #[arg(long, value_name = "N", requires = "exclude", conflicts_with_all = ["withdraw", "reinstate", "erase", "json"])]
    trial: Option<u32>,
    /// Exclude only the trials of this condition or level
    #[arg(long, value_name = "NAME", requires = "exclude", conflicts_with_all = ["withdraw", "reinstate", "erase", "json"])]
    condition: Option<String>,
    /// Why they are withdrawn or excluded, for the record
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["reinstate", "erase", "json"], requires = "has_reason")]
    reason: Option<String>,
    /// Undo this participant's withdrawal and exclusions
    #[arg(long, value_name = "ID")]
    reinstate: Option<String>,
    /// Delete all of this participant's data, and the tables and reports that have them in it, after asking
    #[arg(long, value_name = "ID")]
    erase: Option<String>,
    /// Erase without asking
    #[arg(long, conflicts_with_all = ["withdraw", "exclude", "reinstate", "json"], requires = "erase")]
    yes: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    crate::attached::may_stop_anywhere(args.json);
    let protocol = std::sync::Arc::new(launch::study_at_station(&args.study, &args.data, None)?);
    let folder = args.data.join(&protocol.study().name);
    let find = |id: &str| -> Result<(Roster, Member), SessionError> {
        if !folder.is_dir() {
            return Err(SessionError::Unknown { id: id.into(), folder: folder.clone() });
        }
        let roster = Roster::open(protocol.clone(), &args.data)?;
        roster.find(id.trim()).map(|member| (roster, member))
    };
    let reason = args.reason.as_deref().unwrap_or_default().trim();
    if let Some(id) = &args.withdraw {
        let (roster, member) = find(id)?;
        roster.withdraw(&member, reason)?;
        let kept = "Their recordings are kept, and left out of new tables and reports.";
        print(format_args!("{id} is withdrawn, and their order is free. {kept}"))?;
    } else if let Some(id) = &args.exclude {
        let (roster, member) = find(id)?;
        let condition = args.condition.map(|name| name.trim().to_owned());
        let exclusion = Exclusion { trial: args.trial, condition, reason: reason.into(), ..Exclusion::default() };
        let what = check(&protocol, &roster, &member, &exclusion)?;
        roster.exclude(&member, exclusion)?;
        print(format_args!("{what} Export and report again to see that. `--reinstate {id}` undoes it."))?;
    } else if let Some(id) = &args.reinstate {
        let (roster, member) = find(id)?;
        let told = if roster.reinstate(&member)? {
            "is reinstated, and counts again"
        } else {
            "was not withdrawn or excluded"
        };
        print(format_args!("{id} {told}."))?;
    } else if let Some(id) = &args.erase {
        erase::run(&protocol, &args.data, args.yes, || find(id))?;
    } else {
        list::run(&protocol, &args.data, args.json)?;
    }
    Ok(())
}

/// Refuses an exclusion that would exclude nothing. Otherwise says what it excludes.
fn check(protocol: &Protocol, roster: &Roster, member: &Member, exclusion: &Exclusion) -> Result<String> {
    let (id, Exclusion { trial, condition, reason, .. }) = (&member.id, exclusion);
    ensure!(
        !reason.is_empty(),
        "the reason is empty\n    Give one with --reason. It appears in the tables and the report."
    );
    ensure!(member.person.is_some(), "{id} has no recording\n    To free their order, use --withdraw.");
    let trials = roster.standing(member).trials;
    ensure!(
        trial.is_none_or(|trial| (1..=trials).contains(&(trial as usize))),
        "{id} has trials 1 to {trials}\n    Give one of those."
    );
    let runs = roster.runs(member).unwrap_or_else(|| protocol.study().runs.clone());
    let meant =
        runs.iter().zip(1..).filter(|(_, number)| runs.len() != trials || trial.is_none_or(|trial| trial == *number));
    let names = Vec::from_iter(
        meant.flat_map(|(run, _)| run.levels.values().chain([&run.condition])).filter(|it| !it.is_empty()),
    );
    if let Some(name) = condition.as_ref().filter(|name| !names.iter().any(|known| known.eq_ignore_ascii_case(name))) {
        let whose = trial.map_or(id.clone(), |trial| format!("trial {trial} of {id}"));
        anyhow::bail!(
            "{whose} has no condition or level `{name}`\n    {}",
            suggest(name, names.iter().map(|it| it.as_str()))
        );
    }
    Ok(match (trial, condition) {
        (Some(trial), _) => format!("Trial {trial} of {id} no longer counts."),
        (None, Some(condition)) => format!("The {condition} trials of {id} no longer count."),
        (None, None) => format!("No trial of {id} counts any longer, and their order is free."),
    })
}
