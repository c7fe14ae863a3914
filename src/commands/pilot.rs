//! `sightline pilot`: simulated participants on every core, then their tables.

use std::{
    ops::RangeInclusive,
    sync::{Arc, Mutex, Once, PoisonError},
    thread,
};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sightline_design::LedgerError;
use sightline_results::{Export, ExportOptions};
use sightline_session::{Participant, PendingSession, Protocol, Roster, SessionError, State};
use sightline_stats::fixed;

use super::{Store, export::with_progress};
use crate::{attached, headless, launch, print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// A study file, or a built-in name such as `cooking`
    study: String,
    /// How many; they are called sim-001, sim-002 and so on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    participants: u32,
    /// First delete the study's earlier simulated participants, as after changing the study
    #[arg(long)]
    afresh: bool,
    #[command(flatten)]
    store: Store,
}

struct Pilot<'a> {
    protocol: Arc<Protocol>,
    store: &'a Store,
    /// The numbers of those who have not begun.
    waiting: Mutex<RangeInclusive<u32>>,
    bar: ProgressBar,
    warned: Once,
}

pub fn run(Args { study, participants, afresh, store }: Args) -> Result<()> {
    let protocol = Arc::new(launch::study_under_way(&study, &store.data, None)?);
    protocol.remark.iter().for_each(tell);
    protocol
        .study()
        .check_wording()
        .unwrap_or_else(|problems| tell(format_args!("Before a person takes part:\n{problems}")));
    let folder = store.data.join(&protocol.study().name);
    if folder.is_dir() {
        clear_earlier(&protocol, &store, afresh)?;
    }
    let trials = protocol.study().trials() as u64 * u64::from(participants);
    let style = ProgressStyle::with_template("Simulating {wide_bar} {pos}/{len} trials, {eta} left")?;
    let bar = ProgressBar::new(trials).with_style(style);
    attached::report("Simulating trials", 0, trials);
    // The same command continues whoever was interrupted.
    attached::may_stop_anywhere(true);
    let pilot = Pilot { protocol, store: &store, waiting: Mutex::new(1..=participants), bar, warned: Once::new() };
    let kept = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        // Where an answer decides the order, only one at a time get the same orders in every pilot.
        let cores = if pilot.protocol.study().balance_by.is_some() { 1 } else { cores };
        let workers: Vec<_> = (0..cores.min(participants as usize)).map(|_| scope.spawn(|| pilot.work())).collect();
        let results: Vec<_> = workers.into_iter().map(|worker| worker.join()).collect();
        results.into_iter().map(|result| result.map_err(|_| anyhow!("a simulation failed"))?).sum::<Result<u32>>()
    });
    attached::may_stop_anywhere(false);
    pilot.bar.finish_and_clear();
    if let kept @ 1.. = kept? {
        tell(format_args!("{kept} of {participants} had finished before and are kept. --afresh simulates them again."));
    }

    let out = folder.join("export");
    let mut options = ExportOptions::default();
    (options.only_simulated, options.without_samples) = (true, true);
    let export = with_progress("Exporting", |progress| sightline_results::export(&folder, &out, &options, progress))??;
    print(summary(&export))?;
    super::export::report(&export, &out)
}

/// Deletes the earlier simulated participants if the pilot starts `afresh`. Otherwise those who have finished must
/// have met this very study, since the pilot's table would show their results as its own.
fn clear_earlier(protocol: &Arc<Protocol>, store: &Store, afresh: bool) -> Result<()> {
    let mut roster = Roster::open(protocol.clone(), &store.data)?;
    for member in roster.members() {
        let Some(header) = member.person.as_ref().map(|it| it.header()).filter(|it| it.simulated) else { continue };
        if afresh {
            let left = roster.erase(&member)?.left;
            left.iter().for_each(tell);
            continue;
        }
        let standing = roster.standing(&member);
        if standing.state != State::Finished {
            continue;
        }
        let remedy = "Add --afresh to delete the earlier simulated participants, or name another folder with --data.";
        ensure!(standing.current, "the study has changed since {} was simulated\n    {remedy}", member.id);
        ensure!(header.seed == store.seed, "{} was simulated with the seed {}\n    {remedy}", member.id, header.seed);
    }
    Ok(())
}

impl Pilot<'_> {
    /// Simulates one participant after another. Answers how many it found finished already.
    fn work(&self) -> Result<u32> {
        let waiting = || self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let mut kept = 0;
        loop {
            // Enrol while holding the queue, so that orders are given out the same way on any number of threads.
            let mut queue = waiting();
            let Some(number) = queue.next() else { return Ok(kept) };
            let id = format!("sim-{number:03}");
            let participant =
                Participant { id: id.parse().map_err(anyhow::Error::msg)?, simulated: true, seed: self.store.seed };
            let opened = PendingSession::open(self.protocol.clone(), &self.store.data, participant);
            for notice in opened.iter().flat_map(PendingSession::notices) {
                self.warned.call_once(|| self.bar.suspend(|| tell(notice)));
            }
            drop(queue);
            let mut done = 0;
            let mut reach = |trials: u32| {
                if trials > done {
                    self.bar.inc(u64::from(trials - std::mem::replace(&mut done, trials)));
                    attached::report("Simulating trials", self.bar.position(), self.bar.length().unwrap_or_default());
                }
            };
            let result = match opened {
                Ok(sitting) => headless::start(sitting, true).and_then(|mut session| {
                    headless::drive(&mut session, None, |session| reach(session.trial_number() - 1))
                }),
                Err(SessionError::Finished(_) | SessionError::Ledger(LedgerError::Withdrawn(_))) => {
                    kept += 1;
                    Ok(())
                }
                Err(error) => Err(error.into()),
            };
            // What stopped this one would stop the rest.
            result.inspect_err(|_| waiting().by_ref().for_each(drop)).context(id)?;
            reach(self.protocol.study().trials() as u32);
        }
    }
}

/// A table with a column for each condition.
fn summary(export: &Export) -> String {
    let conditions = export.conditions();
    let row = |name: &str, cells: Vec<String>| {
        cells.iter().fold(format!("{name:<30}"), |row, cell| format!("{row}{cell:>22}")) + "\n"
    };
    let mut text = "SIMULATED participants, not people. Mean (SD) of the trials that count.\n\n".to_owned();
    text += &row("", conditions.iter().map(|condition| condition.name.clone()).collect());
    text += &row("completed", conditions.iter().map(|it| format!("{} of {}", it.completed, it.trials)).collect());
    for (at, measure) in export.measures().iter().enumerate() {
        let cells = conditions.iter().map(|condition| match condition.means[at] {
            Some((mean, Some(deviation))) => format!("{} ({})", fixed(mean, 2), fixed(deviation, 2)),
            Some((mean, None)) => fixed(mean, 2),
            None => "-".into(),
        });
        text += &row(measure, cells.collect());
    }
    text
}
