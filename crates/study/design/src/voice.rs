//! The Piper voice that a study names, which must speak the study's language.

use std::{fs, io, path::Path};

use serde_json::Value;
use sha2::{Digest, Sha256};
use sightline_files::{Library, Problem, Source, Spanned, has_ending};
use sightline_language::Language;

/// A name such as `de_DE-thorsten-medium`, or the whole path of an `.onnx` file.
pub(crate) fn read(
    name: &Spanned<String>,
    study: &Source,
    library: &Library,
    language: &Language,
) -> Result<String, Problem> {
    let fault = |message: String, remedy: &str| study.problem(name.span(), message, remedy);
    let (voice, spoken) = if has_ending(name.get_ref(), &["onnx"]) {
        let file = library.embed("voice", name, study, describe)?;
        (file.name().to_owned(), file.text().split(' ').next().unwrap_or_default().to_owned())
    } else {
        let remedy = "Give a name such as `de_DE-thorsten-medium`, or the path of an .onnx file.";
        let voice = spelled(name.get_ref())
            .ok_or_else(|| fault(format!("`{name}` is not the name of a Piper voice"), remedy))?;
        (voice.clone(), code(&voice))
    };
    // Piper has one code for both kinds of Norwegian.
    if spoken == language.code() || spoken == "no" && ["nb", "nn"].contains(&language.code()) {
        return Ok(voice);
    }
    let message = format!("this voice speaks `{spoken}`, but the study's language is `{}`", language.code());
    Err(fault(message, "Name a voice of the study's language, or set `language`."))
}

/// A voice's name in the letter case of its files, if it has a voice's three parts.
fn spelled(name: &str) -> Option<String> {
    let [locale, speaker, quality] = name.trim().split('-').collect::<Vec<_>>()[..] else { return None };
    let (language, region) = locale.split_once('_')?;
    let is_word =
        |part: &&str| !part.is_empty() && part.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    [language, region, speaker, quality]
        .iter()
        .all(is_word)
        .then(|| format!("{}_{}-{speaker}-{}", language.to_lowercase(), region.to_uppercase(), quality.to_lowercase()))
}

fn code(locale: &str) -> String {
    locale.split(['_', '-']).next().unwrap_or_default().to_lowercase()
}

/// Its language and its checksum, which is all that a recording keeps of it.
fn describe(path: &Path) -> Result<String, (String, String)> {
    let config = path.with_added_extension("json");
    let fault = |cause: &dyn std::fmt::Display| {
        let remedy = "A Piper voice is two files, NAME.onnx and NAME.onnx.json. Put both in one folder.";
        (format!("{} cannot be read: {cause}", config.display()), remedy.to_owned())
    };
    let json = Source::open(&config).map_err(|problem| fault(&problem.message))?;
    let json: Value = serde_json::from_str(json.text()).map_err(|error| fault(&error))?;
    let locale = json["language"]["code"].as_str().or(json["espeak"]["voice"].as_str());
    let mut hash = Sha256::new();
    fs::File::open(path).and_then(|mut file| io::copy(&mut file, &mut hash)).map_err(|error| fault(&error))?;
    Ok(format!("{} {:x}", code(locale.ok_or_else(|| fault(&"it names no language"))?), hash.finalize()))
}
