//! Text to phonemes through espeak-ng, which stays a separate program because of its licence.

use std::{
    env,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use sightline_tick::Clip;

use crate::Error;

const PUNCTUATION: [char; 6] = [',', '.', ';', ':', '!', '?'];

/// The IPA of `text`, with the punctuation that the voice takes its pauses and melody from.
pub(crate) fn phonemes(text: &str, language: &str) -> Result<String, Error> {
    // espeak-ng reads `[[…]]` as phonemes and control characters as commands.
    let plain = text.replace(|letter: char| letter.is_control() || matches!(letter, '[' | ']'), " ");
    let words: Vec<&str> = plain.split_whitespace().collect();
    let mut spoken = Vec::new();
    // espeak-ng drops punctuation, so it gets one clause at a time.
    for clause in words.split_inclusive(|word| word.ends_with(PUNCTUATION)) {
        let clause = clause.join(" ");
        let ipa = String::from_utf8_lossy(&espeak(&program(), &["-q", "--ipa"], &clause, language)?).into_owned();
        // Around a foreign word it names the languages, as in `(en)…(de)`.
        let ipa = String::from_iter(ipa.split(['(', ')']).step_by(2));
        let mut ipa = ipa.split_whitespace().collect::<Vec<_>>().join(" ");
        ipa.push(clause.chars().next_back().filter(|last| PUNCTUATION.contains(last)).unwrap_or('.'));
        spoken.push(ipa);
    }
    Ok(spoken.join(" "))
}

/// Words in espeak-ng's own mechanical voice, which nobody takes for a person's.
pub fn mechanical_speech(text: &str, language: &str) -> Result<Clip, Error> {
    let wave = espeak(&program(), &["--stdout", "-s", "140"], text, language)?;
    // Written to a pipe, its header of 44 bytes has no true length.
    let rate_hz = wave.get(24..).and_then(|rest| rest.first_chunk()).map_or(22_050, |bytes| u32::from_le_bytes(*bytes));
    let samples = wave.get(44..).unwrap_or_default().as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
    Ok(Clip { rate_hz, samples: samples.collect() })
}

/// Fails unless espeak-ng runs.
pub fn check() -> Result<(), Error> {
    phonemes("yes", "en").map(drop)
}

/// Its Windows installer need not put it on the `PATH`, and never on that of a program which is already running.
fn program() -> PathBuf {
    let installed = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(env::var_os);
    let mut installed = installed.map(|folder| Path::new(&folder).join("eSpeak NG").join("espeak-ng.exe"));
    installed.find(|program| cfg!(windows) && program.is_file()).unwrap_or("espeak-ng".into())
}

fn espeak(program: &Path, output: &[&str], text: &str, language: &str) -> Result<Vec<u8>, Error> {
    let mut command = Command::new(program);
    command.args(output).args(["-b", "1", "-v", language, "--stdin"]);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let output = child.and_then(|mut child| {
        // A line is far smaller than a pipe's buffer. If the program quit before reading it, its status says why.
        let _ = child.stdin.take().map(|mut stdin| writeln!(stdin, "{text}"));
        child.wait_with_output()
    });
    let cause = match output {
        Ok(output) if output.status.success() => return Ok(output.stdout),
        Ok(output) => format!("failed ({}): {}", output.status, String::from_utf8_lossy(&output.stderr).trim()),
        Err(error) if error.kind() == ErrorKind::NotFound => "is not installed".into(),
        Err(error) => format!("cannot be started: {error}"),
    };
    Err(Error::Espeak { cause })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_returns_and_decimals_stay_whole() {
        let ipa = phonemes("Wait 1.5 minutes, then flip", "en").unwrap();
        assert_eq!(ipa.matches(PUNCTUATION).collect::<String>(), ",.", "{ipa}");
        assert!(ipa.contains("pɔɪnt") && ipa.ends_with("flˈɪp."), "{ipa}");
    }

    #[test]
    fn german_has_its_decimal_comma_and_no_names_of_languages() {
        let ipa = phonemes("Das Steak im Team: 0,9 Liter", "de").unwrap();
        assert!(ipa.replace('ˈ', "").contains("kɔm") && !ipa.contains(['(', ')']) && !ipa.contains("en"), "{ipa}");
    }

    #[test]
    fn text_is_neither_an_option_nor_phoneme_markup() {
        assert_eq!(phonemes("--version", "en").unwrap(), phonemes("version", "en").unwrap());
        assert_eq!(phonemes("[[salt]]", "en").unwrap(), phonemes("salt", "en").unwrap());
    }

    #[test]
    fn a_missing_program_is_named_with_its_remedy() {
        let folder = tempfile::tempdir().unwrap();
        let message = espeak(&folder.path().join("espeak-ng"), &[], "yes", "en").unwrap_err().to_string();
        assert!(message.contains("is not installed") && message.contains("apt install espeak-ng"), "{message}");
    }
}
