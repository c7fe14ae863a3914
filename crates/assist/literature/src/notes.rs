//! GazeNoter's notes, as `sightline notes --export --json` writes them, for use as clips.

use std::{fs::File, io::Read, path::Path};

use serde::Deserialize;

use crate::error::{Error, Result};

pub(crate) const MAX_NOTES_BYTES: usize = 16 << 20;
const REMEDY: &str = "Choose a notes.json, or make one with `sightline notes --export RECORDING --json`.";

#[derive(Deserialize)]
struct Notebook {
    format: String,
    talks: Vec<Talk>,
}

#[derive(Deserialize)]
struct Talk {
    notes: Vec<Note>,
}

#[derive(Deserialize)]
struct Note {
    text: String,
}

/// The texts of a file's notes: those with the `numbers`, counted from 1 through all its talks, or else all.
pub fn read_notes(path: &Path, numbers: &[usize]) -> Result<Vec<String>> {
    let (name, mut text) = (path.display().to_string(), String::new());
    let read = File::open(path).and_then(|file| file.take(MAX_NOTES_BYTES as u64).read_to_string(&mut text));
    read.map_err(|cause| Error::input(format_args!("{name} cannot be read: {cause}"), REMEDY))?;
    let notes = parse(&name, &text)?;
    let pick = |number: &usize| {
        let missing =
            || Error::input(format_args!("{name} has no note {number}"), format_args!("Give 1 to {}.", notes.len()));
        notes.get(number.wrapping_sub(1)).cloned().ok_or_else(missing)
    };
    if numbers.is_empty() { Ok(notes) } else { numbers.iter().map(pick).collect() }
}

pub(crate) fn parse(name: &str, text: &str) -> Result<Vec<String>> {
    let notebook: Notebook = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
        Error::input(format_args!("{name}:{}: these are not Sightline's notes: {cause}", cause.line()), REMEDY)
    })?;
    if notebook.format != "notes/1" {
        return Err(Error::input(
            format_args!("{name} is of format `{}`, and only `notes/1` is read", notebook.format),
            REMEDY,
        ));
    }
    let notes = Vec::from_iter(notebook.talks.into_iter().flat_map(|talk| talk.notes).map(|note| note.text));
    Some(notes)
        .filter(|notes| !notes.is_empty())
        .ok_or_else(|| Error::input(format_args!("{name} holds no notes"), REMEDY))
}
