//! `sightline participants --erase`: a participant's recordings, and all that Sightline has made of them.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use sightline_llm::Settings;
use sightline_notes::Notebook;
use sightline_recording::{Person, Reader};
use sightline_results::{Removal, Trace};
use sightline_session::{Erasure, Member, Protocol, Roster, SessionError};

use crate::{print, tell};

/// How many folders below the data folder's parent are searched for tables and reports that nothing was noted of.
const SEARCHED_DEPTH: usize = 3;
/// A larger file is no report and no table of participants.
const LARGEST_SEARCHED_BYTES: u64 = 64 << 20;

pub fn run(
    protocol: &Protocol,
    data: &Path,
    is_sure: bool,
    find: impl Fn() -> Result<(Roster, Member), SessionError>,
) -> Result<()> {
    if !is_sure {
        // The ledger is let go of while the question waits, so that other participants can start.
        let (id, folders) = find().map(|(roster, member)| (member.id.clone(), roster.folders(&member)))?;
        let folders = Vec::from_iter(folders.iter().map(|folder| folder.display().to_string())).join(" and ");
        tell(format_args!(
            "This deletes their data in {folders} for good, and every table and report that has them in it. To go on, \
             type the id ({id}) or `yes`:"
        ));
        let typed = io::stdin().lines().next().transpose()?.unwrap_or_default();
        if typed.trim() != id && !["y", "yes"].contains(&typed.trim().to_lowercase().as_str()) {
            bail!("nothing was erased\n    Confirm when asked, or add --yes.");
        }
    }
    let (mut roster, member) = find()?;
    drop(roster.lock(&member)?);
    let mut made = Erasure::default();
    let study = protocol.study();
    let trace = member.person.as_ref().map(Trace::of).unwrap_or_default();
    for removal in trace.and(member.identities(), &data.join(&study.name)).erase()? {
        match removal {
            Removal::Deleted(path) => made.deleted.push(path),
            Removal::Left(path, why) => made.left.push(format!("{} {why}", path.display())),
        }
    }
    member.person.iter().for_each(|person| forget_transcripts(person, &mut made));
    member.person.iter().for_each(|person| forget_clips(person, data, &mut made));
    let own_tables = data.join(&study.name).join("export");
    if lists(&own_tables, &study.name, &member.id) {
        for path in
            files_in(&own_tables).filter(|path| path.extension().is_some_and(|it| it == "csv" || it == "parquet"))
        {
            made.note(&path, fs::remove_file(&path), true);
        }
    }
    let Erasure { deleted, mut left } = roster.erase(&member)?;
    left.append(&mut made.left);
    search(&data.join(".."), SEARCHED_DEPTH, &study.name, &member.id, &mut left);
    if let Some(shared) = study.runs.iter().find_map(|run| run.settings.values.get("memory")?.get_ref().as_str()) {
        left.push(format!(
            "The study shares its personas in {shared}. Erase theirs with `sightline personas --erase`."
        ));
    }

    deleted.iter().chain(&made.deleted).try_for_each(|path| print(format_args!("Deleted {}", path.display())))?;
    left.iter().try_for_each(|sentence| print(format_args!("Not erased: {sentence}")))?;
    let again =
        if made.deleted.is_empty() { "" } else { " Run `export` and `report` again for the remaining participants." };
    let rest = if left.is_empty() { "" } else { ", except as said above" };
    Ok(print(format_args!(
        "{} is erased{rest}.{again} Backups, and copies that you made elsewhere, are yours to delete.",
        member.id
    ))?)
}

/// Those of the sound files that their recordings name. They are made again if anyone else's study needs them.
fn forget_transcripts(person: &Person, erasure: &mut Erasure) {
    let readers = person.sittings.iter().filter_map(|sitting| Reader::open(&sitting.path).ok());
    for audio in readers.flat_map(Reader::sources).filter(|file| file.is_named_as("audio")) {
        let cached = Settings::load()
            .ok()
            .and_then(|settings| sightline_speech_to_text::cached_transcript(&settings, &audio.text));
        cached.into_iter().for_each(|path| erasure.note(&path, fs::remove_file(&path), true));
        let sentence = format!("{} is a sound file of yours. Delete it if they can be heard in it.", audio.name);
        erasure.left.extend(Some(sentence).filter(|sentence| !erasure.left.contains(sentence)));
    }
}

/// Their notes may have been taken into the outline editor.
fn forget_clips(person: &Person, data: &Path, erasure: &mut Erasure) {
    let notebooks = person.sittings.iter().filter_map(|sitting| Notebook::read(&sitting.path).ok());
    match sightline_literature::erase_notes(data, &Vec::from_iter(notebooks.flat_map(Notebook::texts))) {
        Ok(0) => {}
        Ok(count) => tell(format_args!("Erased their notes among the clips of the outline editor: {count}")),
        Err(error) => erasure.left.push(format!("The outline editor may hold clips of their notes: {error}")),
    }
}

/// Names tables and reports that were copied, or written by a release that kept no list of them. They may have been
/// worked on or be about another person with the same id, and so are not deleted.
fn search(folder: &Path, depth: usize, study: &str, id: &str, left: &mut Vec<String>) {
    let shown = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.into()).display().to_string();
    if lists(folder, study, id) {
        left.push(format!("{} holds tables that may have them in it. Delete them, and export again.", shown(folder)));
    }
    for path in files_in(folder) {
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if path.is_dir() && depth > 0 && !is_hidden {
            search(&path, depth - 1, study, id, left);
        } else if path.extension().is_some_and(|ending| ending == "html") && mentions(&path, &["Sightline", study, id])
        {
            left.push(format!("{} is a report that may have them in it. Delete it, and report again.", shown(&path)));
        }
    }
}

/// Whether a folder holds an export with this participant. Parquet cannot be searched as text, and so may.
fn lists(folder: &Path, study: &str, id: &str) -> bool {
    ["participants.csv", "participants.tsv"]
        .iter()
        .any(|name| mentions(&folder.join(name), &["trials_analysed", study, id]))
        || folder.join("participants.parquet").is_file() && folder.join("codebook.csv").is_file()
}

/// Whether a file has each of these as a whole word.
fn mentions(path: &Path, words: &[&str]) -> bool {
    let is_small = fs::metadata(path).is_ok_and(|it| it.len() <= LARGEST_SEARCHED_BYTES);
    let text = is_small.then(|| fs::read_to_string(path).ok()).flatten().unwrap_or_default();
    let is_part = |letter: char| letter.is_alphanumeric() || "-_~".contains(letter);
    let stands_alone =
        |(at, word): (usize, &str)| !text[..at].ends_with(is_part) && !text[at + word.len()..].starts_with(is_part);
    words.iter().all(|word| text.match_indices(word).any(stands_alone))
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    paths.sort();
    paths.into_iter()
}
