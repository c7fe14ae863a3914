//! Whether a disk has room for a sitting.

use std::{io, path::Path};

/// Hours of recording, with room left for the system.
const ENOUGH_BYTES: u64 = 1_000_000_000;

/// The room on the disk that holds `folder`, or that would once it is made.
pub fn free_bytes(folder: &Path) -> io::Result<u64> {
    let folder = std::path::absolute(folder)?;
    fs4::available_space(folder.ancestors().find(|folder| folder.exists()).unwrap_or(&folder))
}

/// A warning with its remedy, if there is little room for recordings in `folder`.
pub fn low_space(folder: &Path) -> Option<String> {
    let megabytes = free_bytes(folder).ok().filter(|&bytes| bytes < ENOUGH_BYTES)? / 1_000_000;
    Some(format!(
        "Disk space is low: {megabytes} MB are free for {}.\n    Make room, or name another folder with --data.",
        folder.display()
    ))
}
