//! Holds a task to its golden recordings: sessions whose inputs must still give the same state at every tick.
//!
//! A change of behaviour that is meant renews them, in a commit of its own. `ARCHITECTURE.md` says how.

use std::{path::Path, sync::Arc};

use sightline_recording::{Ending, recordings_in};
use sightline_tick::Task;

/// Runs each recording in the `tests/golden` folder of a crate again, and compares its hashes, events and results.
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
}
