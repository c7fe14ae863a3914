//! Taking a participant's notes out of the desk when the participant is erased.

use std::{collections::BTreeSet, path::Path};

use serde_json::json;

use super::{Desk, file};
use crate::{error::Result, text::tidied};

const ERASED: &str = "(This note was erased.)";
/// Each table and column that may hold a clip's text, as a string in JSON.
const COPIES: [(&str, &str); 5] =
    [("clips", "json"), ("searches", "about"), ("searches", "json"), ("outlines", "json"), ("actions", "details")];

/// Overwrites the clips that were made from these notes, wherever the desk in `data` quotes them. Gives their number.
pub fn erase_notes(data: &Path, notes: &[String]) -> Result<usize> {
    if notes.is_empty() || !file(data).is_file() {
        return Ok(0);
    }
    let (mut desk, notes) = (Desk::open(data, "")?, BTreeSet::from_iter(notes.iter().map(|note| tidied(note))));
    let mut clips = [desk.clips(false)?, desk.clips(true)?].concat();
    clips.retain(|(_, clip)| clip.from.is_none() && notes.contains(&clip.excerpt.text));
    if clips.is_empty() {
        return Ok(0);
    }
    desk.act(|transaction| {
        for (_, clip) in &clips {
            for (table, column) in COPIES {
                let update = format!("UPDATE {table} SET {column} = replace({column}, ?1, ?2)");
                transaction.execute(&update, [json!(clip.excerpt.text).to_string(), json!(ERASED).to_string()])?;
            }
        }
        Ok(("erase", json!({ "clips": Vec::from_iter(clips.iter().map(|(id, _)| id)) })))
    })?;
    // Earlier copies linger in the file's free pages.
    desk.connection.execute_batch("VACUUM")?;
    Ok(clips.len())
}
