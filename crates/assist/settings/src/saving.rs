//! Writes the chosen quality into the settings file, and leaves the rest as it was typed.

use std::{collections::BTreeMap, fs, io::Write, path::Path};

use sightline_files::{Problem, Source, Spanned};
use toml::Value;

use crate::{QUALITY, Quality};

/// Makes the file if there is none.
pub fn save_quality(path: &Path, quality: Quality) -> Result<(), Problem> {
    let name = path.display().to_string();
    let file = if path.exists() { Source::open(path)? } else { Source::new(&name, "format = \"settings/1\"\n") };
    let entries: BTreeMap<String, Spanned<Value>> = file.deserialize("Mend that line first.")?;
    let is_quality = |key: &str| [QUALITY.0, QUALITY.1].iter().any(|known| known.eq_ignore_ascii_case(key));
    let mut spans = Vec::from_iter(entries.iter().filter(|(key, _)| is_quality(key)).map(|(_, value)| value.span()));
    spans.sort_by_key(|span| span.start);

    let (mut text, value) = (file.text().to_owned(), format!("\"{quality}\""));
    if spans.is_empty() {
        text = format!("{}\n{} = {value}\n", text.trim_end(), QUALITY.0);
    }
    spans.into_iter().rev().for_each(|span| text.replace_range(span, &value));
    let write = || {
        // The file may hold keys, so it keeps its permissions, and is never left half written.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(text.as_bytes())?;
        fs::metadata(&path).map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        std::io::Result::Ok(_ = draft.persist(path)?)
    };
    let remedy = format!("Add the line {} = {value} to it yourself.", QUALITY.0);
    write().map_err(|error| Problem::of_file(&name, format!("cannot be written: {error}"), remedy))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;

    #[test]
    fn the_quality_is_added_or_replaced_and_all_else_stays() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/sightline.toml");
        let saved = |quality| {
            save_quality(&path, quality).unwrap();
            let file = Source::open(&path).unwrap();
            assert_eq!(Settings::read(Some(&file), |_| None).unwrap().quality, Some(quality));
            file.text().replace('\r', "")
        };
        assert_eq!(saved(Quality::Reduced), "format = \"settings/1\"\nquality = \"reduced\"\n");
        fs::write(&path, "\u{feff}# Café\r\nSIGHTLINE_QUALITY = 'Plain' # slow\r\nlanguage = 'de'").unwrap();
        assert_eq!(saved(Quality::Full).trim(), "\u{feff}# Café\nSIGHTLINE_QUALITY = \"full\" # slow\nlanguage = 'de'");
        fs::write(&path, "language = 'de' # no end of line").unwrap();
        assert_eq!(saved(Quality::Plain), "language = 'de' # no end of line\nquality = \"plain\"\n");

        fs::write(&path, "language = de").unwrap();
        assert!(save_quality(&path, Quality::Full).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "language = de");
    }
}
