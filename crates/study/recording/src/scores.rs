//! What a model made of a recording's trials afterwards, in a file beside it that is only ever added to.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

/// The event with which a trial says that some of its measures come from scoring.
pub const TO_SCORE: &str = "to_score";

/// One attempt at a trial, judged once.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// As it started.
    pub trial: u32,
    /// Likewise.
    pub attempt: u32,
    /// None if the model failed, which leaves them missing.
    pub measures: BTreeMap<String, f64>,
    /// The model's answer, or why there is none.
    pub answer: String,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "format")]
enum Line {
    /// One with no verdict only makes its scorer the one that counts.
    #[serde(rename = "scores/1")]
    One { scorer: String, verdict: Option<Verdict> },
}

/// The scores of one recording. Those of the scorer who came last count.
#[derive(Debug, Clone, Default)]
pub struct Scores {
    path: PathBuf,
    scorer: Option<String>,
    verdicts: BTreeMap<(String, u32, u32), Verdict>,
    /// The bytes of its whole lines. Any after them were cut short by a crash.
    length: u64,
}

impl Scores {
    /// Those beside a recording, which may be none. Fails with the file, the line and the remedy.
    pub fn of(recording: &Path) -> Result<Self, String> {
        let mut scores = Self { path: recording.with_extension("scores.jsonl"), ..Self::default() };
        let bytes = match fs::read(&scores.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| format!("{} cannot be read: {error}", scores.path.display()))?,
        };
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').take_while(|line| line.ends_with(b"\n"));
        for (line, number) in lines.zip(1..) {
            scores.length += line.len() as u64;
            scores.take(serde_json::from_slice(line).map_err(|error| {
                let remedy = "Use the Sightline that wrote it, or remove the file and run `sightline score` again.";
                format!("{}:{number}: cannot be read as a score ({error})\n    {remedy}", scores.path.display())
            })?);
        }
        Ok(scores)
    }

    /// The model and its prompt, unless nothing has been scored.
    pub fn scorer(&self) -> Option<&str> {
        self.scorer.as_deref()
    }

    /// That scorer's last verdict on an attempt.
    pub fn verdict(&self, trial: u32, attempt: u32) -> Option<&Verdict> {
        self.verdict_of(self.scorer()?, trial, attempt)
    }

    /// Any scorer's.
    pub fn verdict_of(&self, scorer: &str, trial: u32, attempt: u32) -> Option<&Verdict> {
        self.verdicts.get(&(scorer.into(), trial, attempt))
    }

    /// Makes `scorer` the one that counts, and adds a verdict of theirs. It is on the disk when this returns.
    pub fn add(&mut self, scorer: &str, verdict: Option<Verdict>) -> Result<(), String> {
        let line = Line::One { scorer: scorer.into(), verdict };
        let write = || {
            let text = serde_json::to_string(&line)? + "\n";
            let mut file = File::options().create(true).write(true).truncate(false).open(&self.path)?;
            file.set_len(self.length)?;
            io::Seek::seek(&mut file, io::SeekFrom::End(0))?;
            file.write_all(text.as_bytes()).and_then(|()| file.sync_data()).map(|()| text.len() as u64)
        };
        self.length += write().map_err(|error| format!("{} cannot be written: {error}", self.path.display()))?;
        self.take(line);
        Ok(())
    }

    fn take(&mut self, Line::One { scorer, verdict }: Line) {
        self.verdicts.extend(verdict.map(|verdict| ((scorer.clone(), verdict.trial, verdict.attempt), verdict)));
        self.scorer = Some(scorer);
    }
}
