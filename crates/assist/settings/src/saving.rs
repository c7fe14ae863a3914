//! Writes what was chosen in the window into the settings file, and leaves the rest as it was typed.

use std::{collections::BTreeMap, fs, io, io::Write, path::Path};

use sightline_files::{Problem, Source, Spanned};
use toml::Value;

use crate::{NAMES, QUALITY, Quality};

/// Makes the file if there is none.
pub fn save_quality(path: &Path, quality: Quality) -> Result<(), Problem> {
    save(path, &[(QUALITY.0, &quality.to_string())])
}

/// Likewise for some settings, by their keys. An empty value unsets one.
pub fn save(path: &Path, settings: &[(&str, &str)]) -> Result<(), Problem> {
    let name = path.display().to_string();
    let file = if path.exists() { Source::open(path)? } else { Source::new(&name, "format = \"settings/1\"\n") };
    let entries: BTreeMap<String, Spanned<Value>> = file.deserialize("Mend that line first.")?;
    let (mut text, mut changes, mut lines) = (file.text().to_owned(), Vec::new(), Vec::new());
    for &(key, value) in settings {
        let variable = NAMES.iter().find(|(known, _)| *known == key).map_or(key, |(_, variable)| variable);
        let own =
            entries.iter().filter(|(written, _)| [key, variable].iter().any(|it| it.eq_ignore_ascii_case(written)));
        let before = changes.len();
        changes.extend(own.map(|(_, old)| (old.span(), Value::from(value).to_string())));
        lines.extend(
            (changes.len() == before && !value.is_empty()).then(|| format!("{key} = {}\n", Value::from(value))),
        );
    }
    changes.sort_by_key(|(span, _)| span.start);
    changes.into_iter().rev().for_each(|(span, value)| text.replace_range(span, &value));
    if !lines.is_empty() {
        text = format!("{}\n{}", text.trim_end(), lines.concat());
    }
    let remedy = format!(
        "Set {} in it yourself.",
        Vec::from_iter(settings.iter().map(|(key, value)| format!("{key} = '{value}'"))).join(", ")
    );
    write_privately(path, &text).map_err(|error| Problem::of_file(&name, format!("cannot be written: {error}"), remedy))
}

/// The file may hold keys. So a new one is for its owner alone, an old one keeps its permissions, and none is left half written.
pub(crate) fn write_privately(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    fs::metadata(&path).map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
    Ok(_ = draft.persist(path)?)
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
