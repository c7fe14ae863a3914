//! Holds a task to its golden recordings: sessions whose inputs must still give the same state at every tick.
//!
//! A change of behaviour that is meant renews them, in a commit of its own. `ARCHITECTURE.md` says how.

use std::{path::Path, sync::Arc};

use sightline_recording::{Ending, Reader, Record, recordings_in};
use sightline_replay::{Replay, migrated_marks};
use sightline_tick::Task;

/// Runs each recording in the `tests/golden` folder of a crate again, and compares its hashes, events, marks and results.
///
/// # Panics
/// If one differs or is not whole, or if there is none.
pub fn assert_unchanged(crate_folder: &str, tasks: &[Arc<dyn Task>]) {
    let folder = Path::new(crate_folder).join("tests/golden");
    let paths = recordings_in(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    assert!(!paths.is_empty(), "{} has no recording", folder.display());
    let faults = paths.iter().filter_map(|path| {
        let fault = match sightline_session::verify(path, tasks) {
            Err(error) => error.to_string(),
            Ok(found) if found.difference.is_none() && found.ending == Ending::Complete && found.ticks > 0 => {
                return None;
            }
            Ok(found) => format!("{found:?}"),
        };
        Some(format!("\n{}: {fault}", path.display()))
    });
    let faults = String::from_iter(faults);
    assert!(faults.is_empty(), "behaviour has changed:{faults}");
    paths.iter().for_each(|path| assert_marks_as_migrated(path, tasks));
}

/// Runs a recording that has no marks again with marks on. The task must send the very marks that the replay makes of
/// the old events, and the replay must tell the same story of both runs.
#[expect(clippy::unwrap_used, reason = "a test fails by panicking")]
fn assert_marks_as_migrated(path: &Path, tasks: &[Arc<dyn Task>]) {
    let (recorded, folder) = (Reader::open(path).unwrap(), tempfile::tempdir().unwrap());
    if recorded.header().has_marks {
        return;
    }
    let again = folder.path().join("again.mcap");
    sightline_session::verify_into(path, tasks, &[], &again, |header| header.has_marks = true).unwrap();
    let mut sent = Reader::open(&again).unwrap().filter_map(|(tick, record)| match record {
        Record::Mark(stored) => Some((tick, stored.mark().unwrap())),
        _ => None,
    });
    for (tick, record) in recorded {
        let Record::Event(event) = record else { continue };
        migrated_marks(&event).for_each(|mark| assert_eq!(sent.next(), Some((tick, mark)), "{}", path.display()));
    }
    assert_eq!(sent.next(), None, "{}", path.display());
    let [old, new] = [path, &again].map(|path| Replay::open(path).unwrap());
    assert!(old.story() == new.story(), "{} is told in another way", path.display());
}
