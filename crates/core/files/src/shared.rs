//! Small jobs on files and text that several crates have.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, Write},
    path::Path,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use unicode_normalization::UnicodeNormalization;

/// Writes beside `path` and renames, so that a crash leaves the old file or the new one and never a part. Unlike a
/// temporary file, it gets the usual permissions, which a lab's shared folder needs.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Two threads may write the same file at once.
    static WRITES: AtomicU64 = AtomicU64::new(0);
    let part = path.with_added_extension(format!("{}-{}.part", std::process::id(), WRITES.fetch_add(1, Relaxed)));
    let written = File::create(&part).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&part, path)).inspect_err(|_| drop(fs::remove_file(&part)))
}

/// A cell that no spreadsheet takes for a formula. A number with a sign stays as it is.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    let bare = cell.trim_start();
    let is_number = bare.chars().skip(1).all(|letter| letter.is_ascii_digit() || matches!(letter, '.' | ','));
    let is_formula = bare.starts_with(['=', '@']) || bare.starts_with(['+', '-']) && !is_number;
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}

/// What names that look alike have in common, whatever their case, their kind of space or the encoding of their accents.
pub fn folded(name: &str) -> String {
    String::from_iter(name.nfc().map(|letter| if letter.is_whitespace() { ' ' } else { letter })).to_lowercase()
}

/// A yes or a no as people type one, or as a spreadsheet writes one in its own language.
pub fn flag(cell: &str) -> Option<bool> {
    match cell.trim().to_lowercase().as_str() {
        "true" | "yes" | "y" | "t" | "1" | "1.0" | "1,0" | "wahr" | "vrai" | "verdadero" => Some(true),
        "false" | "no" | "n" | "f" | "0" | "0.0" | "0,0" | "falsch" | "faux" | "falso" => Some(false),
        _ => None,
    }
}

/// Whether a file's name ends in one of these after its last dot, in any letter case.
pub fn has_ending(name: impl AsRef<Path>, endings: &[&str]) -> bool {
    name.as_ref().extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// With its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// ffmpeg's driver for this system's webcams, and its input for the one named. No name stands for the usual one.
pub fn webcam(name: &str) -> (&'static str, String) {
    let or = |usual: &str| if name.is_empty() { usual } else { name }.to_owned();
    match std::env::consts::OS {
        "windows" => ("dshow", format!("video={}", or("Integrated Camera"))),
        "macos" => ("avfoundation", or("0")),
        _ => ("v4l2", or("/dev/video0")),
    }
}
