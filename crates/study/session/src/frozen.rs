//! Keeps an upgrade from changing a study that is under way.

use std::{cmp::Reverse, collections::BTreeMap, path::Path};

use sightline_recording::{Census, Reader, files_under};

/// What the people of a study have met so far. Simulated participants freeze nothing.
#[derive(Debug, Default)]
pub struct Frozen {
    /// The text of each built-in file, by its path in the repository.
    pub built_ins: BTreeMap<String, String>,
    /// Whether they were taken through it by version 1's procedure.
    pub has_first_procedure: bool,
    /// The quality at which the first of them saw the scene, by device: `headset` or `desktop`.
    pub qualities: BTreeMap<String, String>,
    /// The name of the Whisper that listened to the first of them.
    pub whisper: Option<String>,
}

/// Where the recordings differ, those of the participant `id` hold, and otherwise the latest files and
/// the first quality and Whisper.
pub fn frozen(data: &Path, study: &str, id: Option<&str>) -> Frozen {
    let paths = files_under(&data.join(study), &mut Vec::new()).unwrap_or_default();
    let census = Census::take(paths, |header| header.study == study && !header.simulated);
    let mut sittings = Vec::from_iter(census.people.iter().flat_map(|person| &person.sittings));
    sittings.sort_by_key(|it| (Some(it.header.participant.as_str()) == id, it.header.started_unix_ms));
    let has_first_procedure = sittings.last().is_some_and(|sitting| sitting.header.has_first_procedure());
    let mut headers = Vec::from_iter(sittings.iter().map(|sitting| &sitting.header));
    headers.sort_by_key(|it| (Some(it.participant.as_str()) == id, Reverse(it.started_unix_ms)));
    let qualities = headers.iter().filter_map(|it| Some((it.device.clone(), it.quality()?.to_owned()))).collect();
    let whisper =
        headers.iter().rev().find_map(|it| it.devices.get("transcription")?.split(',').next().map(Into::into));
    let files = sittings.into_iter().filter_map(|sitting| Reader::open(&sitting.path).ok()).flat_map(Reader::sources);
    // Code that comes out of a recording is never run.
    let files = files.filter(|file| !sightline_files::has_ending(&file.name, &["py"]));
    let built_ins = files.filter_map(|file| Some((file.name.strip_prefix("built-in ")?.to_owned(), file.text)));
    Frozen { built_ins: built_ins.collect(), has_first_procedure, qualities, whisper }
}
