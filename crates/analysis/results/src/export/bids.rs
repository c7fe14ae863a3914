//! One study as a BIDS dataset: behaviour, events, eye tracking and streams. A sitting is a run.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Map, Value, json};
use sightline_recording::Header;
use sightline_tick::GazeSource;

use super::{
    codebook::{self, column},
    crew::Crew,
    events::Seen,
    rows::{self, Layout},
    sampled, steps,
    table::{Cell, Column, Kind, Table},
};
use crate::{
    AnalysisError, Remarks,
    folder::Recording,
    participant::Participant,
    samples::{each_sample, gaze_in_head_deg},
};

/// The first with eye tracking.
const BIDS_VERSION: &str = "1.11.0";
const ID: Column = column("participant_id", Kind::Text, "", "");
const EVENTS: [Column; 7] = [
    column("onset", Kind::Real, "s", "Time since the recording began, on the clock of the eye tracking's timestamps."),
    column("duration", Kind::Real, "s", "A trial's length with its pauses; 0 for anything else."),
    column("trial_type", Kind::Text, "", "trial for a whole trial, and otherwise the kind of event."),
    column("condition", Kind::Text, "", "The trial's block and condition."),
    column("trial", Kind::Whole, "", "The trial's place in this participant's order, from 1."),
    column("attempt", Kind::Whole, "", "Which attempt at the trial it is, from 1."),
    column("data", Kind::Text, "", "The event's details, as JSON."),
];
const EYE: [Column; 3] = [
    column("timestamp", Kind::Real, "s", "When the gaze was measured, since the recording began."),
    column("x_coordinate", Kind::Real, "deg", "Azimuth in the head: positive to the right of straight ahead."),
    column("y_coordinate", Kind::Real, "deg", "Elevation in the head: positive above straight ahead."),
];

/// The participants of one study, all people or all simulated.
pub(crate) struct Dataset {
    root: PathBuf,
    task: String,
    samples: bool,
    keeps_words: bool,
    /// `sub-` and a label for each participant.
    subjects: Vec<String>,
    /// Writes the gaze, and tells of each run whether it has any.
    eyes: Crew<Result<bool, AnalysisError>>,
    without_eyes: usize,
    kinds: Seen,
    has_steps: bool,
}

/// BIDS allows only ASCII letters and digits in a label.
pub(crate) fn label(name: &str, otherwise: &str) -> String {
    let kept: String =
        unicode_normalization::UnicodeNormalization::nfd(name).filter(char::is_ascii_alphanumeric).collect();
    if kept.is_empty() { otherwise.into() } else { kept }
}

/// `name`, or with a number after it if it is taken.
pub(crate) fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}x{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

impl Dataset {
    pub fn new(root: PathBuf, study: &str, samples: bool, keeps_words: bool, subjects: Vec<String>) -> Self {
        let (without_eyes, kinds, has_steps) = Default::default();
        let (task, eyes) = (label(study, "study"), Crew::new());
        Self { root, task, samples, keeps_words, subjects, eyes, without_eyes, kinds, has_steps }
    }

    /// A file of a subject, by what follows the task in its name.
    fn path(&self, subject: &str, rest: &str) -> PathBuf {
        self.root.join(subject).join("beh").join(format!("{subject}_task-{}{rest}", self.task))
    }

    /// Writes the runs of the participant who has this place among the subjects.
    pub fn add(&mut self, at: usize, participant: &Participant) -> Result<(), AnalysisError> {
        let subject = self.subjects[at].clone();
        let folder = self.root.join(&subject).join("beh");
        fs::create_dir_all(&folder).map_err(AnalysisError::write(&folder))?;
        for sitting in &participant.recordings.sittings {
            let Header { device, sitting: number, .. } = &*sitting.header;
            let run = format!("_acq-{}_run-{number}", label(device, "unknown"));
            events(participant, *number, &self.path(&subject, &format!("{run}_events.tsv")))?;
            let physio = self.path(&subject, &format!("{run}_recording-eye1_physio"));
            if self.samples {
                let own = (participant.clone(), sitting.clone());
                if let Some(has_eyes) = self.eyes.start(move || eyes(&own.0, &own.1, &physio)) {
                    self.without_eyes += usize::from(!has_eyes?);
                }
                let stem = |name: &str, is_text: bool| match is_text {
                    true => self.path(&subject, &format!("stream{name}{run}_beh")),
                    false => self.path(&subject, &format!("{run}_recording-{name}_physio")),
                };
                super::physio::write(sitting, &self.task, self.keeps_words, stem)?;
            }
        }
        self.kinds.add(participant);
        self.has_steps |= steps::rows(participant).next().is_some();
        write_rows(&self.path(&subject, "steps_beh.tsv"), &steps::columns(), steps::rows(participant))?;
        Ok(())
    }

    /// `participants` are those that were added.
    pub fn finish(mut self, participants: &[Participant], remarks: &mut Remarks) -> Result<(), AnalysisError> {
        while let Some(has_eyes) = self.eyes.oldest() {
            self.without_eyes += usize::from(!has_eyes?);
        }
        let (of_trials, of_people) = (Layout::of_trials(participants), Layout::of_participants(participants));
        let (trial_columns, people_columns) = (renamed(&of_trials.columns), renamed(&of_people.columns));
        let mut people = Table::create(&self.root.join("participants.tsv"), &[&[ID], &people_columns[..]].concat())?;
        for (participant, subject) in participants.iter().zip(&self.subjects) {
            people.row(&[vec![Cell::text(subject)], of_people.row(participant)].concat())?;
            let trials = participant.attempts.iter().map(|attempt| of_trials.row(participant, attempt));
            write_rows(&self.path(subject, "_beh.tsv"), &trial_columns, trials)?;
            write_rows(&self.path(subject, "questions_beh.tsv"), &codebook::responses(), rows::responses(participant))?;
        }
        people.finish()?;
        let mut written = Vec::from_iter(participants.iter().zip(&self.subjects).map(|(participant, subject)| {
            let files = fs::read_dir(self.root.join(subject).join("beh")).into_iter().flatten().flatten();
            (files.map(|file| file.path()).collect(), vec![&participant.recordings.trace])
        }));
        written.push((
            vec![self.root.join("participants.tsv")],
            participants.iter().map(|it| &it.recordings.trace).collect(),
        ));
        crate::outputs::note(&written, remarks);

        let header = participants[0].header();
        let name =
            if header.simulated { format!("{} (SIMULATED participants)", header.title) } else { header.title.clone() };
        let sidecar =
            |file: String, columns: &[Column], rest: Value| write_json(&self.root.join(file), described(columns, rest));
        sidecar("participants.json".into(), &people_columns, json!({}))?;
        let task = json!({ "TaskName": self.task, "TaskDescription": header.title });
        let of_events =
            json!({ "TaskName": self.task, "TaskDescription": header.title, "Events": self.kinds.to_json() });
        sidecar(format!("task-{}_events.json", self.task), &EVENTS, of_events)?;
        if self.has_steps {
            let task = json!({ "TaskName": format!("{}steps", self.task) });
            sidecar(format!("task-{}steps_beh.json", self.task), &steps::columns(), task)?;
        }
        if participants.iter().any(|participant| !participant.attempts.is_empty()) {
            sidecar(format!("task-{}_beh.json", self.task), &trial_columns, task)?;
        }
        let answers = participants.iter().flat_map(|it| &it.forms).flat_map(|form| &form.responses.answers);
        let questions = Map::from_iter(answers.map(|it| (it.question.clone(), json!(it.meaning))));
        if !questions.is_empty() {
            let task = json!({ "TaskName": format!("{}questions", self.task), "Questions": questions });
            sidecar(format!("task-{}questions_beh.json", self.task), &codebook::responses(), task)?;
        }
        self.describe(&name, header)?;

        if self.without_eyes > 0 {
            let (root, count) = (self.root.display(), self.without_eyes);
            remarks.notes.push(format!("{root}: {count} of its runs had no eye tracker, and so have no eye tracking"));
        }
        let entries = fs::read_dir(&self.root).map_err(AnalysisError::write(&self.root))?.flatten();
        let names = BTreeSet::from_iter(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()));
        for stale in names.iter().filter(|name| name.starts_with("sub-") && !self.subjects.contains(name)) {
            let path = self.root.join(stale);
            remarks
                .faults
                .push(format!("{}: is not of this export; remove it, or use an empty folder", path.display()));
        }
        Ok(())
    }

    /// A researcher adds authors and a licence to these two files, so a later export leaves them be.
    fn describe(&self, name: &str, header: &Header) -> Result<(), AnalysisError> {
        let (description, readme) = (self.root.join("dataset_description.json"), self.root.join("README"));
        if !description.exists() {
            let by = json!([{ "Name": "Sightline", "Version": header.build }]);
            let fields = json!({ "Name": name, "BIDSVersion": BIDS_VERSION, "DatasetType": "raw", "GeneratedBy": by });
            write_json(&description, fields)?;
        }
        if !readme.exists() {
            let text = format!(
                "{name}\n\nRecorded with Sightline. Each run is one sitting of a participant, and `acq` names its device.\n\
                 The `beh` files hold a row for each attempt at a trial, and for each answer to a question. For an\n\
                 analysis, keep the rows whose `analysed` is true. Eye tracking is one combined ray, in the head.\n"
            );
            fs::write(&readme, text).map_err(AnalysisError::write(&readme))?;
        }
        Ok(())
    }
}

/// BIDS keeps some names for columns of its own.
fn renamed(columns: &[Column]) -> Vec<Column> {
    let rename = |column: &Column| match ["onset", "duration", "participant_id", "HED"].contains(&&*column.name) {
        true => Column { name: format!("study_{}", column.name).into(), ..column.clone() },
        false => column.clone(),
    };
    columns.iter().map(rename).collect()
}

/// Writes no file without rows.
fn write_rows<'a>(
    path: &Path,
    columns: &[Column],
    rows: impl Iterator<Item = Vec<Cell<'a>>>,
) -> Result<(), AnalysisError> {
    let mut rows = rows.peekable();
    if rows.peek().is_none() {
        return Ok(());
    }
    let mut table = Table::create(path, columns)?;
    rows.try_for_each(|row| table.row(&row))?;
    table.finish()
}

pub(super) fn write_json(path: &Path, value: Value) -> Result<(), AnalysisError> {
    fs::write(path, format!("{value:#}\n")).map_err(AnalysisError::write(path))
}

pub(super) fn described(columns: &[Column], mut fields: Value) -> Value {
    for column in columns {
        fields[&*column.name] = json!({ "Description": column.meaning });
        if !column.unit.is_empty() {
            fields[&*column.name]["Units"] = json!(column.unit);
        }
    }
    fields
}

fn events(participant: &Participant, sitting: u32, path: &Path) -> Result<(), AnalysisError> {
    let mut own = Vec::from_iter(participant.events.iter().filter(|event| event.sitting == sitting));
    own.sort_by_key(|event| event.tick);
    let rows = own.into_iter().map(|event| {
        let attempt = event.attempt.map(|at| &participant.attempts[at]);
        let (ticks, kind) = match attempt.filter(|_| event.kind == "trial_started") {
            Some(attempt) => (attempt.span.end.saturating_sub(attempt.span.start), "trial"),
            None => (0, event.kind.as_str()),
        };
        let mut cells = vec![Cell::seconds(event.tick), Cell::seconds(ticks), Cell::text(kind)];
        cells.extend(attempt.map_or([const { Cell::Empty }; 3], |it| {
            [Cell::text(it.place()), Cell::whole(it.start.trial), Cell::whole(it.start.attempt)]
        }));
        cells.push(Cell::text(event.data.to_string()));
        cells
    });
    write_rows(path, &EVENTS, rows)
}

/// Answers whether the sitting had eye tracking. A mouse or a head that stood for the eyes is none.
fn eyes(participant: &Participant, sitting: &Recording, stem: &Path) -> Result<bool, AnalysisError> {
    let columns = Vec::from_iter(EYE.into_iter().chain(codebook::ray()));
    let mut table = Table::create(&stem.with_added_extension("tsv.gz"), &columns)?;
    let (mut rows, mut tracked, mut span_us) = (0_u64, false, None::<(i64, i64)>);
    each_sample(participant, sitting, 0, |moment| {
        let (body, time_us) = (&moment.sample.body, moment.gaze_time_us());
        // A tracker that is slower than the display gives the same measurement twice.
        if span_us.is_some_and(|(_, last)| time_us <= last) {
            return Ok(());
        }
        let gaze = body.gaze.filter(|gaze| matches!(gaze.source, GazeSource::Eye | GazeSource::Simulated));
        (rows, tracked) = (rows + 1, tracked || gaze.is_some());
        span_us = Some((span_us.map_or(time_us, |(first, _)| first), time_us));
        let angles = sampled::angles(gaze.and(gaze_in_head_deg(body)));
        table.row(&[&[Cell::Fixed(time_us, 6)][..], &angles, &sampled::ray(gaze.map(|gaze| gaze.ray))].concat())
    })?;
    let Some((first, last)) = span_us.filter(|_| tracked && rows > 1) else { return Ok(false) };
    table.finish()?;
    let rate_hz = (rows - 1) as f64 * 1e6 / (last as f64 - first as f64);
    let mut fields = json!({
        "PhysioType": "eyetrack",
        "RecordedEye": "cyclopean",
        "SampleCoordinateSystem": "eye-in-head",
        "SamplingFrequency": (rate_hz * 1000.0).round() / 1000.0,
        "SamplingDescription": "A sample for each frame of the device. The frequency is their mean; time them by `timestamp`.",
        "StartTime": first as f64 / 1e6,
        "Columns": Vec::from_iter(columns.iter().map(|column| &column.name)),
    });
    if sitting.header.simulated {
        fields["ManufacturersModelName"] = json!("Simulated participant");
    } else if let Some(headset) = sitting.header.devices.get("headset") {
        fields["ManufacturersModelName"] = json!(headset);
    }
    write_json(&stem.with_added_extension("json"), described(&columns, fields)).map(|()| true)
}
