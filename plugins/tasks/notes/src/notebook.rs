//! The notes of a recording, as Markdown and as JSON.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use sightline_recording::{Event, ReadError, Reader, Record};

use crate::{
    automatic::unnoted,
    note::{Author, Keyword, Kind, Note, Offer, VERSION},
    phrases::extracts,
};

/// All that was noted in one recording, whether or not its trials were finished.
#[derive(Debug, Serialize)]
pub struct Notebook {
    format: String,
    study: String,
    participant: String,
    simulated: bool,
    talks: Vec<Section>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    late: Vec<Late>,
}

/// Why the recording at a path gives no [`Notebook`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NotebookError {
    /// It cannot be opened.
    #[error("{0}: {1}")]
    Recording(PathBuf, ReadError),
    /// It is of the task that is named.
    #[error("{0} is a recording of `{1}`\n    Name one in which notes were taken.")]
    OtherTask(PathBuf, String),
    /// It has a note of an unknown form.
    #[error("{0}: a note cannot be read: {1}\n    Use the Sightline that recorded it.")]
    Note(PathBuf, serde_json::Error),
}

/// A text that the phone sent after its attempt had ended, which may have been in an earlier sitting.
#[derive(Debug, Serialize, Deserialize)]
struct Late {
    trial: u32,
    attempt: u32,
    text: String,
    /// Whether Return was pressed on it.
    entered: bool,
}

/// One attempt at a trial.
#[derive(Debug, Default, Serialize)]
struct Section {
    trial: u32,
    attempt: u32,
    condition: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    practice: bool,
    /// A later attempt at its trial follows in this recording.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    redone: bool,
    /// It was stopped before its end, by the operator or by a crash.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    interrupted: bool,
    title: String,
    notes: Vec<Note>,
    summary: Vec<Offer>,
    transcript: Vec<String>,
}

impl Notebook {
    /// Reads as much as there is of a recording.
    pub fn read(path: &Path) -> Result<Self, NotebookError> {
        let reader = Reader::open(path).map_err(|error| NotebookError::Recording(path.into(), error))?.results_only();
        let header = reader.header().clone();
        if !header.task.eq_ignore_ascii_case("notes") {
            return Err(NotebookError::OtherTask(path.into(), header.task));
        }
        let (mut talks, mut late) = (Vec::<Section>::new(), Vec::new());
        for (_, record) in reader {
            match (record, talks.last_mut()) {
                (Record::TrialStart(start), _) => {
                    let earlier = talks.iter_mut().filter(|section: &&mut Section| section.trial == start.trial);
                    earlier.for_each(|section| section.redone = true);
                    talks.push(Section {
                        // Free play is one trial that counts as practice.
                        practice: start.practice && header.order.len() > 1,
                        interrupted: true,
                        trial: start.trial,
                        attempt: start.attempt,
                        condition: start.condition,
                        ..Section::default()
                    });
                }
                (Record::TrialEnd(end), Some(section)) => section.interrupted = end.interrupted,
                // A tap has no text.
                (Record::Event(event), _) if event.kind == "phone_late" => {
                    late.extend(Late::deserialize(&event.data).ok())
                }
                (Record::Event(event), Some(section)) => {
                    section.add(event).map_err(|error| NotebookError::Note(path.into(), error))?
                }
                _ => {}
            }
        }
        for section in talks.iter_mut().filter(|section| section.summary.is_empty()) {
            let (rest, count) = unnoted(&section.transcript, &Vec::from_iter(&section.notes));
            section.summary =
                extracts(&rest, count).into_iter().map(|text| Offer { text, author: Author::Transcript }).collect();
        }
        let (study, participant, simulated) = (header.study, header.participant, header.simulated);
        Ok(Self { format: format!("notes/{VERSION}"), study, participant, simulated, talks, late })
    }

    /// The words of each note.
    pub fn texts(self) -> impl Iterator<Item = String> {
        self.talks.into_iter().flat_map(|talk| talk.notes).map(|note| note.text)
    }

    /// Everything, for programs.
    pub fn to_json(&self) -> String {
        format!("{:#}", serde_json::json!(self))
    }

    /// The notes and the summary, to read.
    pub fn to_markdown(&self) -> String {
        let mark = if self.simulated { " (SIMULATED participant)" } else { "" };
        let mut page = format!("# Notes of {}{mark}\n", escaped(&self.participant));
        // Writing to a string cannot fail.
        self.talks.iter().for_each(|section| _ = section.write(&mut page));
        page += if self.late.is_empty() { "" } else { "\n## Arrived too late to count\n\n" };
        for Late { trial, attempt, text, entered } in &self.late {
            let state = if *entered { "" } else { ", unfinished" };
            _ = writeln!(page, "- {} (trial {trial}, attempt {attempt}{state})", escaped(text));
        }
        page
    }
}

impl Section {
    fn add(&mut self, Event { kind, data }: Event) -> serde_json::Result<()> {
        match &*kind {
            "talk" => self.title = String::deserialize(&data["title"])?,
            "heard" => self.transcript.push(String::deserialize(&data["text"])?),
            "summary" => self.summary = Vec::deserialize(&data["lines"])?,
            "noted" => {
                let note = Note::deserialize(&data)?;
                if note.version > VERSION {
                    return Err(serde::de::Error::custom(format_args!("it is of version {}", note.version)));
                }
                match self.notes.iter_mut().find(|earlier| earlier.number == note.number) {
                    Some(earlier) => *earlier = note,
                    None => self.notes.push(note),
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn write(&self, page: &mut String) -> std::fmt::Result {
        let condition = if self.condition.is_empty() { String::new() } else { format!(" ({})", self.condition) };
        writeln!(page, "\n## {}\n", escaped(&format!("{}{condition}", self.title)))?;
        let marks = [
            (self.practice, "This was practice."),
            (self.interrupted, "This was interrupted."),
            (self.redone, "This trial was done again."),
        ];
        marks.iter().filter(|(holds, _)| *holds).try_for_each(|(_, mark)| writeln!(page, "*{mark}*\n"))?;
        if self.notes.is_empty() {
            writeln!(page, "No notes were taken.")?;
        }
        for note in &self.notes {
            let at = format!("at {}:{:02}", note.taken_s as u64 / 60, note.taken_s as u64 % 60);
            let kind = match note.kind {
                Kind::Sentence => format!("sentence, {at}"),
                Kind::Keywords => format!("keywords, {at}"),
                Kind::Quick => format!("quick note, {at}"),
                Kind::Automatic => "automatic".into(),
            };
            writeln!(page, "- **{}** ({kind}{})", escaped(&note.text), credit(note.author))?;
            if !note.keywords.is_empty() && note.text != Keyword::joined(&note.keywords).text {
                writeln!(page, "  - Keywords: {}", escaped(&Keyword::joined(&note.keywords).text))?;
            }
            note.transcript.values().try_for_each(|said| writeln!(page, "  - Said: {}", escaped(said)))?;
        }
        if !self.summary.is_empty() {
            writeln!(page, "\n### What was not noted\n")?;
        }
        self.summary
            .iter()
            .try_for_each(|line| writeln!(page, "- {} (summary{})", escaped(&line.text), credit(line.author)))
    }
}

fn credit(author: Author) -> &'static str {
    match author {
        Author::Participant => "",
        Author::Model => ", worded by a language model",
        Author::Transcript => ", from the transcript",
    }
}

/// On one line, and with nothing that Markdown would take for markup.
fn escaped(text: &str) -> String {
    let letters = Vec::from_iter(text.split_whitespace()).join(" ");
    letters
        .chars()
        .flat_map(|letter| "\\`*_[]<>&#|~$".contains(letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}
