//! Whether a disk has room for a sitting.

use std::{io, path::Path};

/// Hours of recording, with room left for the system.
const ENOUGH_MB: u64 = 1000;

/// The room on the disk that holds `folder`, or that would once it is made.
pub fn free_bytes(folder: &Path) -> io::Result<u64> {
    let folder = std::path::absolute(folder)?;
    fs4::available_space(folder.ancestors().find(|folder| folder.exists()).unwrap_or(&folder))
}

/// A warning with its remedy, if there is little room for recordings in `folder`: less than
/// `SIGHTLINE_LOW_DISK_MB`, or than 1000 MB.
pub fn low_space(folder: &Path) -> Option<String> {
    let enough = std::env::var("SIGHTLINE_LOW_DISK_MB").ok().and_then(|text| text.trim().parse().ok());
    let megabytes = Some(free_bytes(folder).ok()? / 1_000_000).filter(|&free| free < enough.unwrap_or(ENOUGH_MB))?;
    Some(format!(
        "Disk space is low: {megabytes} MB are free for {}.\n    Make room, or name another folder with --data.",
        folder.display()
    ))
}
