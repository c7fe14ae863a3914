//! The tidy tables and their codebook, as CSV or Parquet.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{
    codebook, events,
    looks::Looks,
    rows::{self, Layout},
    sampled::Sampled,
    steps,
    streams::{self, StreamTables},
    table::{Cell, Column, Kind, Table},
    validations,
};
use crate::{AnalysisError, ExportOptions, participant::Participant};

/// The tables that need every sample to be read.
pub(crate) const OF_SAMPLES: [&str; 5] = ["gaze", "poses", "fixations", "saccades", "dwell"];

/// The tables that are written while participants are read.
pub(crate) struct Tidy<'a> {
    out: &'a Path,
    ending: &'static str,
    /// Each table so far, for the codebook.
    described: Vec<(String, Vec<Column>)>,
}

pub(crate) struct Streams {
    events: Table,
    kinds: events::Seen,
    steps: Table,
    transcript: Option<Table>,
}

impl<'a> Tidy<'a> {
    pub fn new(out: &'a Path, ending: &'static str) -> Self {
        Self { out, ending, described: Vec::new() }
    }

    fn table(&mut self, name: &str, columns: Vec<Column>) -> Result<Table, AnalysisError> {
        let name = format!("{name}.{}", self.ending);
        let table = Table::create(&self.out.join(&name), &columns)?;
        self.described.push((name, columns));
        Ok(table)
    }

    pub fn streams(
        &mut self,
        options: &ExportOptions,
        has_voices: bool,
    ) -> Result<(Streams, Option<Sampled>), AnalysisError> {
        let events = self.table("events", codebook::events())?;
        let steps = self.table("steps", steps::columns())?;
        let transcript =
            (has_voices && !options.anonymise).then(|| self.table(streams::TRANSCRIPT, streams::transcript_columns()));
        let all = || {
            let [fixations, saccades, dwell] = codebook::looks();
            let mut columns = [codebook::gaze(), codebook::poses(), fixations, saccades, dwell].into_iter();
            let [gaze, poses, fixations, saccades, dwell] =
                OF_SAMPLES.map(|name| self.table(name, columns.next().unwrap_or_default()));
            let recorded = StreamTables::new(self.out, self.ending, !options.anonymise);
            Ok(Sampled { gaze: gaze?, poses: poses?, looks: Looks::new([fixations?, saccades?, dwell?]), recorded })
        };
        let (transcript, sampled) = (transcript.transpose()?, (!options.without_samples).then(all).transpose()?);
        Ok((Streams { events, kinds: Default::default(), steps, transcript }, sampled))
    }

    /// Gives the tables that have participants in them.
    pub fn finish(
        mut self,
        streams: Streams,
        sampled: Option<Sampled>,
        participants: &[Participant],
    ) -> Result<Vec<PathBuf>, AnalysisError> {
        let mut of_samples = Vec::from_iter(streams.transcript);
        if let Some(Sampled { gaze, poses, looks, recorded }) = sampled {
            of_samples.extend([gaze, poses].into_iter().chain(looks.tables()));
            for (described, table) in recorded.tables() {
                self.described.push(described);
                of_samples.push(table);
            }
        }
        let streamed = self.described.len();
        let (of_trials, of_people) = (Layout::of_trials(participants), Layout::of_participants(participants));
        let mut trials = self.table("trials", of_trials.columns.clone())?;
        let mut people = self.table("participants", of_people.columns.clone())?;
        let mut responses = self.table("responses", codebook::responses())?;
        let mut checks = self.table("validations", validations::columns())?;
        let mut points = self.table("validation_points", validations::point_columns())?;
        let mut questions = BTreeMap::new();
        for participant in participants {
            participant.attempts.iter().try_for_each(|attempt| trials.row(&of_trials.row(participant, attempt)))?;
            people.row(&of_people.row(participant))?;
            rows::responses(participant).try_for_each(|row| responses.row(&row))?;
            validations::rows(participant).try_for_each(|row| checks.row(&row))?;
            validations::point_rows(participant).try_for_each(|row| points.row(&row))?;
            for form in participant.forms.iter().map(|form| &form.responses) {
                questions.extend(form.answers.iter().map(|it| ((&form.questionnaire, &it.question), it)));
            }
        }

        let mut codebook = Table::create(&self.out.join("codebook.csv"), &codebook::CODEBOOK)?;
        self.described.rotate_left(streamed);
        for (table, columns) in &self.described {
            for Column { name, kind, unit, meaning } in columns {
                codebook.row(&[table.as_str(), name, unit, meaning, type_name(*kind)].map(Cell::text))?;
            }
        }
        for ((questionnaire, question), answer) in questions {
            let (table, name) = (format!("responses.{}", self.ending), format!("value of {questionnaire}/{question}"));
            codebook.row(&[table.as_str(), &name, "", &answer.meaning, ""].map(Cell::text))?;
        }
        for it in streams.kinds.descriptions() {
            codebook.row(&[&format!("events.{}", self.ending), &it.name(), it.unit, it.meaning, ""].map(Cell::text))?;
        }
        let tables = [trials, people, responses, checks, points, streams.events, streams.steps, codebook].into_iter();
        tables.chain(of_samples).try_for_each(Table::finish)?;
        Ok(self.described.iter().map(|(name, _)| self.out.join(name)).collect())
    }
}

fn type_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Text => "text",
        Kind::Whole => "integer",
        Kind::Real => "number",
        Kind::Flag => "boolean",
    }
}

impl Streams {
    pub fn add(&mut self, participant: &Participant) -> Result<(), AnalysisError> {
        for event in &participant.events {
            let attempt = event.attempt.map(|at| &participant.attempts[at]);
            let trial_time = attempt.map_or(Cell::Empty, |attempt| Cell::seconds(attempt.clock(event.tick)));
            let mut cells = rows::key(participant, attempt);
            cells.extend([Cell::whole(event.sitting), Cell::seconds(event.tick), trial_time]);
            cells.extend([Cell::text(&event.kind), Cell::text(event.data.to_string())]);
            self.events.row(&cells)?;
        }
        self.kinds.add(participant);
        steps::rows(participant).try_for_each(|row| self.steps.row(&row))?;
        if let Some(table) = &mut self.transcript {
            streams::transcript_rows(participant).try_for_each(|row| table.row(&row))?;
        }
        Ok(())
    }
}
