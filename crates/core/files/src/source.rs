//! One TOML file, and the way from a place in it to a line number.

use std::{
    fs::File,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, de::DeserializeOwned};
use toml::Spanned;

use crate::{Problem, has_ending, workbook};

/// The largest file that is read.
pub const MAX_BYTES: u64 = 4 << 20;
const USUAL_REMEDY: &str = "Correct this line; text goes in straight quotes, and numbers take a decimal point.";

/// The text of a file. Cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
    path: Option<PathBuf>,
}

impl Source {
    /// Text that is not on disk. The names in it can only be built-in ones.
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.into(), path: None }
    }

    /// Text that is not on disk, but names files as if it were in `folder`.
    #[doc(hidden)]
    pub fn in_folder(name: &str, text: &str, folder: &Path) -> Self {
        Self { path: Some(folder.join(name)), ..Self::new(name, text) }
    }

    /// Reads a file of at most [`MAX_BYTES`]. A workbook gives its table as tab-separated text, and a glTF file
    /// the scene whose room it is.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        if let Some(file) = path.file_name().filter(|_| has_ending(path, &["glb", "gltf"])) {
            let file = toml::Value::from(&*file.to_string_lossy());
            let text = format!("room.gltf = {file}\nformat = \"scene/1\"\n");
            return Ok(Self {
                path: Some(path.into()),
                ..Self::new(&format!("{} (as a scene)", path.display()), &text)
            });
        }
        let text = read_text(path, MAX_BYTES)?;
        Ok(Self { path: Some(path.into()), ..Self::new(&path.display().to_string(), &text) })
    }

    /// Reads a file that need not exist. Notepad adds `.txt` to a name, and Windows hides that, so such a file is
    /// pointed out and not passed over.
    #[doc(hidden)]
    pub fn open_if_any(path: &Path) -> Result<Option<Self>, Problem> {
        let saved = path.with_added_extension("txt");
        if path.extension().is_some() && !path.exists() && saved.is_file() {
            let remedy = format!("Rename it {}.", path.file_name().unwrap_or_default().display());
            return Err(Problem::of_file(saved.display(), "is not read, because its name ends in .txt", remedy));
        }
        path.is_file().then(|| Self::open(path)).transpose()
    }

    /// What messages call this file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it is on disk, unless it is built in.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// A fault at a span of bytes, such as [`Spanned::span`] gives.
    pub fn problem(&self, span: Range<usize>, message: impl Into<String>, remedy: impl Into<String>) -> Problem {
        Problem { line: Some(self.line_at(span.start)), ..Problem::of_file(&self.name, message, remedy) }
    }

    /// The kind and version in the file's `format = "kind/version"` line.
    #[doc(hidden)]
    pub fn format(&self) -> Result<Spanned<(String, u32)>, Problem> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<Spanned<String>>,
        }
        let remedy = "Start the file with a line such as `format = \"activity/1\"`, \"study/1\" or \"scene/1\".";
        let header: Header = self.deserialize(USUAL_REMEDY)?;
        let format = header.format.ok_or_else(|| self.problem(0..0, "the `format` line is missing", remedy))?;
        let parts = format.get_ref().split_once('/');
        let parsed = parts.and_then(|(kind, version)| Some((kind.trim().to_lowercase(), version.trim().parse().ok()?)));
        let unreadable = || self.problem(format.span(), format!("`{}` is not a format", format.get_ref()), remedy);
        Ok(Spanned::new(format.span(), parsed.ok_or_else(unreadable)?))
    }

    /// Parses a file of the given kind, refusing a version after `newest`. `T` must accept the `format` key.
    pub fn parse<T: DeserializeOwned>(&self, kind: &str, newest: u32) -> Result<T, Problem> {
        let format = self.format()?;
        let (found, version) = format.get_ref();
        if found != kind {
            let message = format!("this file's format is `{found}`, but `{kind}` is needed here");
            return Err(self.problem(format.span(), message, "Name another file, or correct its `format` line."));
        }
        if !(1..=newest).contains(version) {
            let message = format!("format `{kind}/{version}` is unknown: this Sightline reads up to `{kind}/{newest}`");
            return Err(self.problem(format.span(), message, "Use the newer Sightline that the file was written for."));
        }
        self.deserialize(USUAL_REMEDY)
    }

    fn line_at(&self, byte: usize) -> usize {
        1 + self.text.bytes().take(byte).filter(|&byte| byte == b'\n').count()
    }

    /// Whatever its format. `usual_remedy` is for a fault of no known cause.
    #[doc(hidden)]
    pub fn deserialize<T: DeserializeOwned>(&self, usual_remedy: &str) -> Result<T, Problem> {
        toml::from_str(&self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line = self.text.lines().nth(self.line_at(span.start) - 1).unwrap_or_default();
            let remedy = match error.message() {
                message if message.starts_with("missing field") => "Add that key to the table that starts here.",
                message if message.starts_with("unknown") => "Use one of the expected names.",
                message if message.starts_with("invalid type: string") => {
                    "Write a number without quotes, and a list in [ ]."
                }
                message if message.starts_with("carriage return") => "Save the file with LF or CRLF line ends.",
                _ if line.contains('"') && line.contains('\\') && is_escape(error.message()) => {
                    r"Put a Windows path in single quotes, such as 'rooms\lab.glb'."
                }
                _ if line.trim_start().starts_with("```") => "Remove this line, which is Markdown's and not TOML's.",
                _ if line.contains('\u{a0}') => "This line has a no-break space in it; type a plain space instead.",
                _ => usual_remedy,
            };
            self.problem(span, error.message().trim(), remedy)
        })
    }
}

fn is_escape(message: &str) -> bool {
    message.contains("escape") || message.contains("unicode")
}

pub(crate) fn read_text(path: &Path, max_bytes: u64) -> Result<String, Problem> {
    let fault = |message: String, remedy: &str| Problem::of_file(path.display(), message, remedy);
    let unreadable =
        |error| fault(format!("cannot be read: {error}"), "Check the path, which must lead to a text file.");
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes)).map_err(unreadable)?;
    if bytes.len() as u64 > max_bytes {
        return Err(fault(
            format!("is larger than {} MiB", max_bytes >> 20),
            "Leave out what is not needed, or split it.",
        ));
    }
    if workbook::may_be(&bytes) {
        return workbook::text(&bytes).map_err(|(message, remedy)| fault(message, remedy));
    }
    let remedy = match has_ending(path, &["csv", "tsv", "txt"]) {
        true => "Save it as UTF-8, which a spreadsheet calls \"CSV UTF-8\".",
        false => "Save it as UTF-8. In Notepad, choose that under Encoding in Save As.",
    };
    String::from_utf8(bytes)
        .ok()
        .filter(|text| !text.contains('\0'))
        .ok_or_else(|| fault("is not UTF-8 text".into(), remedy))
}
