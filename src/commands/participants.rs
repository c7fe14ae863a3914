//! `sightline participants`: progress and balance, withdrawing and erasing.

use std::{io, path::PathBuf};

use anyhow::{Result, bail};
use indicatif::ProgressIterator;
use serde::Serialize;
use sightline_session::{ParticipantId, Protocol, Roster, SessionError, Standing, State};

use crate::{launch, print, tell};

/// A study with more groups lists only those that someone is in.
const LISTED_GROUPS: usize = 32;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("action").args(["withdraw", "reinstate", "erase", "json"]))]
pub struct Args {
    /// A study file, or a built-in name such as `cooking`
    study: String,
    /// The folder of recordings
    #[arg(long, value_name = "DIR", default_value = "data")]
    data: PathBuf,
    /// Leave this participant out of tables and reports, and give their order to the next one
    #[arg(long, value_name = "ID")]
    withdraw: Option<ParticipantId>,
    /// Why they are withdrawn, for the record
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["reinstate", "erase", "json"], requires = "withdraw")]
    reason: Option<String>,
    /// Undo a withdrawal
    #[arg(long, value_name = "ID")]
    reinstate: Option<ParticipantId>,
    /// Delete all of this participant's data, after asking
    #[arg(long, value_name = "ID")]
    erase: Option<ParticipantId>,
    /// Erase without asking
    #[arg(long, conflicts_with_all = ["withdraw", "reinstate", "json"], requires = "erase")]
    yes: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

/// The real participants, or the simulated ones.
#[derive(Serialize)]
struct Cohort {
    participants: Vec<Person>,
    groups: Vec<Group>,
    next_group: usize,
    /// The further participants that it takes for all groups to be as large.
    to_balance: usize,
}

#[derive(Serialize)]
struct Person {
    id: String,
    group: Option<usize>,
    state: &'static str,
    /// Why they are withdrawn or faulty.
    reason: String,
    trials_done: usize,
    trials: usize,
    device: String,
    study_changed_since: bool,
}

#[derive(Serialize)]
struct Group {
    group: usize,
    finished: usize,
    unfinished: usize,
    order: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let protocol = launch::study(&args.study)?;
    let folder = args.data.join(&protocol.study().name);
    let roster = |id: &ParticipantId| match folder.is_dir() {
        true => Roster::open(protocol.clone(), &args.data),
        false => Err(SessionError::Unknown { id: id.to_string(), folder: folder.clone() }),
    };
    if let Some(id) = &args.withdraw {
        roster(id)?.withdraw(id, args.reason.as_deref().unwrap_or_default().trim())?;
        print(format_args!(
            "{id} is withdrawn, and their order is free. Their recordings are kept, and left out of new tables and reports."
        ))?;
    } else if let Some(id) = &args.reinstate {
        let was_withdrawn = roster(id)?.reinstate(id)?;
        print(format_args!("{id} {}.", if was_withdrawn { "takes part again" } else { "was not withdrawn" }))?;
    } else if let Some(id) = &args.erase {
        // The ledger is let go of while the question waits, so that other participants can start.
        let own = roster(id)?.folder_of(id)?;
        if !args.yes {
            tell(format_args!("This deletes {} for good. To go on, type the id ({id}) or `yes`:", own.display()));
            let typed = io::stdin().lines().next().transpose()?.unwrap_or_default();
            if typed.trim() != id.as_str() && !["y", "yes"].contains(&typed.trim().to_lowercase().as_str()) {
                bail!("nothing was erased\n    Confirm when asked, or add --yes.");
            }
        }
        for path in roster(id)?.erase(id)? {
            print(format_args!("Deleted {}", path.display()))?;
        }
        print(format_args!("{id} is erased. Tables, reports, videos and backups made elsewhere are yours to delete."))?;
    } else {
        let roster = folder.is_dir().then(|| Roster::open(protocol.clone(), &args.data)).transpose()?;
        let standings: Vec<_> = roster.iter().flat_map(|roster| roster.standings().progress()).collect();
        let next = |simulated| roster.as_ref().map_or(Ok(0), |roster| roster.next_group(simulated));
        let (real, simulated) =
            (cohort(&protocol, &standings, false, next(false)?), cohort(&protocol, &standings, true, next(true)?));
        if args.json {
            let document = serde_json::json!({ "study": protocol.study().name, "real": real, "simulated": simulated });
            return Ok(print(format_args!("{document:#}"))?);
        }
        print(format_args!("Participants in {}\n\n{}", folder.display(), describe(&real)))?;
        if !simulated.participants.is_empty() {
            print(format_args!("\nSIMULATED participants, counted apart\n\n{}", describe(&simulated)))?;
        }
    }
    Ok(())
}

fn cohort(protocol: &Protocol, standings: &[Standing], simulated: bool, next: usize) -> Cohort {
    let orders = protocol.study().orders().into_iter().zip(1..);
    let mut groups: Vec<_> = orders.map(|(order, group)| Group { group, finished: 0, unfinished: 0, order }).collect();
    let mut participants = Vec::new();
    for standing in standings.iter().filter(|standing| standing.simulated == simulated) {
        let (state, reason) = match &standing.state {
            State::Enrolled => ("enrolled", ""),
            State::Finished => ("finished", ""),
            State::Withdrawn(reason) => ("withdrawn", reason.as_str()),
            State::Faulty(reason) => ("faulty", reason.as_str()),
            _ => ("begun", ""),
        };
        match (standing.group, &standing.state) {
            (None, _) | (_, State::Withdrawn(_)) => {}
            (Some(group), State::Finished) => groups[group].finished += 1,
            (Some(group), _) => groups[group].unfinished += 1,
        }
        participants.push(Person {
            id: standing.id.clone(),
            group: standing.group.map(|group| group + 1),
            state,
            reason: reason.into(),
            trials_done: standing.trials_done,
            trials: standing.trials,
            device: standing.device.clone(),
            study_changed_since: !standing.current,
        });
    }
    let sizes = || groups.iter().map(|group| group.finished + group.unfinished);
    let largest = sizes().max().unwrap_or(0).max(1);
    let to_balance = sizes().map(|size| largest - size).sum();
    Cohort { participants, groups, next_group: next + 1, to_balance }
}

fn describe(cohort: &Cohort) -> String {
    let people = cohort.participants.iter().map(|person| {
        let changed = if person.study_changed_since { "the study has changed since" } else { "" };
        let remarks = [person.state, person.reason.lines().next().unwrap_or_default(), changed];
        vec![
            person.id.clone(),
            person.group.map_or("-".into(), |group| group.to_string()),
            format!("{} of {}", person.trials_done, person.trials),
            person.device.clone(),
            Vec::from_iter(remarks.into_iter().filter(|remark| !remark.is_empty())).join("; "),
        ]
    });
    let listed =
        cohort.groups.iter().filter(|it| cohort.groups.len() <= LISTED_GROUPS || it.finished + it.unfinished > 0);
    let groups = listed
        .map(|it| vec![it.group.to_string(), it.finished.to_string(), it.unfinished.to_string(), it.order.join(", ")]);
    let people = match cohort.participants.len() {
        0 => "No real participant yet.".into(),
        _ => table(&["Id", "Group", "Trials", "Device", "State"], people),
    };
    let balance = match (cohort.to_balance, cohort.groups.iter().any(|group| group.unfinished > 0)) {
        (0, false) => "The groups are balanced.".into(),
        (0, true) => "The groups are balanced once everyone has finished.".into(),
        (more, _) => format!("It takes {more} more to balance the groups."),
    };
    let groups = table(&["Group", "Finished", "Unfinished", "Order"], groups);
    format!("{people}\n\n{groups}\n\n{balance} The next participant gets group {}.", cohort.next_group)
}

fn table(names: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows = Vec::from_iter([names.iter().map(|&name| name.to_owned()).collect()].into_iter().chain(rows));
    let widths =
        Vec::from_iter((0..names.len()).map(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0)));
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| format!("{cell}{}  ", " ".repeat(width - cell.chars().count())));
        String::from_iter(cells).trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}
