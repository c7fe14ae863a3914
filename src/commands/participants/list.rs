//! `sightline participants` with no action: each participant's progress, and the balance of the groups.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use serde::Serialize;
use sightline_results::Count;
use sightline_session::{Member, Protocol, Roster, Standing, State};

use super::next_id::next_id;
use crate::{commands::export::with_progress, print};

/// A study with more groups lists only those that someone is in.
const LISTED_GROUPS: usize = 32;

/// The real participants, or the simulated ones.
#[derive(Serialize)]
struct Cohort {
    participants: Vec<Person>,
    groups: Vec<Group>,
    /// `None` if it depends on an answer.
    next_group: Option<usize>,
    /// The further participants that it takes for all groups to be as large.
    to_balance: usize,
    /// All that, in words.
    balance: String,
}

#[derive(Serialize)]
struct Person {
    id: String,
    group: Option<usize>,
    /// Their answer to the question that the study balances by.
    stratum: Option<String>,
    state: &'static str,
    /// Why they are withdrawn, excluded or faulty.
    reason: String,
    trials_done: usize,
    trials: usize,
    /// As the tables have them.
    trials_analysed: usize,
    complete: bool,
    excluded: Vec<Excluded>,
    gaps: Vec<String>,
    device: String,
    study_changed_since: bool,
    /// The state and all that is amiss, in words.
    remarks: String,
    recordings: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Excluded {
    trial: u32,
    because: String,
}

#[derive(Serialize)]
struct Group {
    group: usize,
    /// Those who are complete, as the report counts them.
    finished: usize,
    unfinished: usize,
    /// Those who cannot become complete, since a trial of theirs is missing or does not count.
    incomplete: usize,
    order: Vec<String>,
}

pub fn run(protocol: &Arc<Protocol>, data: &Path, as_json: bool) -> Result<()> {
    let (study, folder) = (&protocol.study().name, data.join(&protocol.study().name));
    let roster = folder.is_dir().then(|| Roster::open(protocol.clone(), data)).transpose()?;
    let standings = Vec::from_iter(
        roster.iter().flat_map(|roster| roster.members().into_iter().map(|it| (roster.standing(&it), it))),
    );
    let first = protocol.study().orders().sequence().next().unwrap_or(0);
    let [next_real, next_simulated] =
        [false, true].map(|kind| roster.as_ref().map_or(first, |roster| roster.next_group(kind)));
    drop(roster);
    let counts = with_progress("Reading", |progress| sightline_results::counts(data, study, progress))??;
    let real = cohort(protocol, &standings, &counts, false, next_real);
    let simulated = cohort(protocol, &standings, &counts, true, next_simulated);
    if as_json {
        let ids = Vec::from_iter(real.participants.iter().map(|person| &*person.id));
        let all = serde_json::json!({
            "study": study,
            "title": protocol.study().title,
            "trials": protocol.study().trials(),
            "folder": folder,
            "next_id": next_id(&ids, protocol.share.station),
            "real": real,
            "simulated": simulated,
        });
        return Ok(print(format_args!("{all:#}"))?);
    }
    print(format_args!("Participants in {}\n\n{}", folder.display(), describe(&real)))?;
    if !simulated.participants.is_empty() {
        print(format_args!("\nSIMULATED participants, counted apart\n\n{}", describe(&simulated)))?;
    }
    Ok(())
}

fn cohort(
    protocol: &Protocol,
    standings: &[(Standing, Member)],
    counts: &[Count],
    simulated: bool,
    next: usize,
) -> Cohort {
    let empty = |(order, group): (&Vec<String>, usize)| Group {
        group,
        finished: 0,
        unfinished: 0,
        incomplete: 0,
        order: order.clone(),
    };
    let mut groups = Vec::from_iter(protocol.study().orders().iter().zip(1..).map(empty));
    let mut participants = Vec::new();
    for (standing, member) in standings.iter().filter(|(standing, _)| standing.simulated == simulated) {
        let (state, reason) = match &standing.state {
            State::Enrolled => ("enrolled", ""),
            State::Finished => ("finished", ""),
            State::Withdrawn(reason) => ("withdrawn", reason.as_str()),
            State::Excluded(reason) => ("excluded", reason.as_str()),
            State::Faulty(reason) => ("faulty", reason.as_str()),
            _ => ("begun", ""),
        };
        let count = counts.iter().find(|count| count.id == standing.id && standing.state != State::Enrolled);
        let complete = count.is_some_and(|count| count.is_complete);
        let has_lost_a_trial = count.is_some_and(|count| count.has_lost_a_trial);
        match (standing.group, &standing.state) {
            (None, _) | (_, State::Withdrawn(_) | State::Excluded(_)) => {}
            (Some(group), _) if complete => groups[group].finished += 1,
            (Some(group), State::Enrolled | State::Begun) if !has_lost_a_trial => groups[group].unfinished += 1,
            (Some(group), _) => groups[group].incomplete += 1,
        }
        let excluded = count.iter().flat_map(|count| &count.excluded);
        let mut person = Person {
            id: standing.id.clone(),
            group: standing.group.map(|group| group + 1),
            stratum: standing.stratum.clone(),
            state,
            reason: reason.into(),
            trials_done: standing.trials_done,
            trials: standing.trials,
            trials_analysed: count.map_or(0, |count| count.trials_analysed),
            complete,
            excluded: excluded.map(|(trial, because)| Excluded { trial: *trial, because: because.clone() }).collect(),
            gaps: count.map(|count| count.gaps.clone()).unwrap_or_default(),
            device: standing.device.clone(),
            study_changed_since: !standing.current,
            remarks: String::new(),
            recordings: member.person.iter().flat_map(|it| &it.sittings).map(|it| it.path.clone()).collect(),
        };
        person.remarks = remarks(&person);
        participants.push(person);
    }
    let sizes = || groups.iter().map(|group| group.finished + group.unfinished);
    let largest = sizes().max().unwrap_or(0).max(1);
    let to_balance = sizes().map(|size| largest - size).sum();
    let next_group = protocol.study().balance_by.is_none().then_some(next + 1);
    let balance = match (to_balance, groups.iter().any(|group| group.unfinished > 0)) {
        (2.., _) if sizes().all(|size| size == 0) => {
            format!("It takes {to_balance} participants to fill each group once.")
        }
        (0, false) => "The groups are balanced.".into(),
        (0, true) => "The groups are balanced once everyone has finished.".into(),
        (more, _) => format!("It takes {more} more to balance the groups."),
    };
    let next = next_group
        .map_or("a group based on their answer to the `balance_by` question".into(), |group| format!("group {group}"));
    let balance = format!("{balance} The next participant gets {next}.");
    Cohort { participants, groups, next_group, to_balance, balance }
}

fn remarks(person: &Person) -> String {
    let changed = if person.study_changed_since { "the study has changed since" } else { "" };
    let excluded = match &person.excluded[..] {
        _ if person.state == "excluded" => String::new(),
        [] => String::new(),
        [only] => format!("trial {} does not count: {}", only.trial, only.because),
        several => format!("{} trials do not count", several.len()),
    };
    let gaps = person.gaps.join(" ");
    let remarks = [person.state, person.reason.lines().next().unwrap_or_default(), changed, &excluded, &gaps];
    Vec::from_iter(remarks.into_iter().filter(|remark| !remark.is_empty())).join("; ")
}

fn describe(cohort: &Cohort) -> String {
    let people = cohort.participants.iter().map(|person| {
        vec![
            person.id.clone(),
            person.group.map_or("-".into(), |group| group.to_string())
                + &person.stratum.as_ref().map(|it| format!(" ({it})")).unwrap_or_default(),
            format!("{} of {}", person.trials_done, person.trials),
            person.trials_analysed.to_string(),
            person.device.clone(),
            person.remarks.clone(),
        ]
    });
    let listed = cohort
        .groups
        .iter()
        .filter(|it| cohort.groups.len() <= LISTED_GROUPS || it.finished + it.unfinished + it.incomplete > 0);
    let groups = listed.map(|it| {
        vec![
            it.group.to_string(),
            it.finished.to_string(),
            it.unfinished.to_string(),
            it.incomplete.to_string(),
            it.order.join(", "),
        ]
    });
    let people = match cohort.participants.len() {
        0 => "No real participant yet.".into(),
        _ => table(&["Id", "Group", "Trials", "Analysed", "Device", "State"], people),
    };
    let groups = table(&["Group", "Finished", "Unfinished", "Incomplete", "Order"], groups);
    let incomplete = match cohort.groups.iter().any(|group| group.incomplete > 0) {
        true => {
            "\nIncomplete means that one of a participant's trials is missing or does not count. Their other trials \
             count, and they keep their place in their group until you exclude or withdraw them."
        }
        false => "",
    };
    format!("{people}\n\n{groups}\n\n{}{incomplete}", cohort.balance)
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
