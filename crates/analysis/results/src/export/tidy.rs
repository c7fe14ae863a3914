//! The tidy tables and their codebook, as CSV or Parquet.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use sightline_tick::{Pose, Ray};

use super::{
    codebook, events,
    looks::Looks,
    rows::{self, Layout},
    steps,
    streams::{self, StreamTables},
    table::{Cell, Column, Kind, Table},
    validations,
};
use crate::{
    AnalysisError, ExportOptions, Remarks,
    participant::Participant,
    samples::{Moment, each_sample, gaze_in_head_deg},
};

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
    /// Gaze and poses, what is made of the gaze, and the recorded streams.
    samples: Option<([Table; 2], Looks, StreamTables)>,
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

    pub fn streams(&mut self, options: &ExportOptions, has_voices: bool) -> Result<Streams, AnalysisError> {
        let events = self.table("events", codebook::events())?;
        let steps = self.table("steps", steps::columns())?;
        let transcript =
            (has_voices && !options.anonymise).then(|| self.table(streams::TRANSCRIPT, streams::transcript_columns()));
        let all = || {
            let [fixations, saccades, dwell] = codebook::looks();
            let mut columns = [codebook::gaze(), codebook::poses(), fixations, saccades, dwell].into_iter();
            let [gaze, poses, fixations, saccades, dwell] =
                OF_SAMPLES.map(|name| self.table(name, columns.next().unwrap_or_default()));
            Ok((
                [gaze?, poses?],
                Looks::new([fixations?, saccades?, dwell?]),
                StreamTables::new(self.out, self.ending, !options.anonymise),
            ))
        };
        let (transcript, samples) = (transcript.transpose()?, (!options.without_samples).then(all).transpose()?);
        Ok(Streams { events, kinds: Default::default(), steps, transcript, samples })
    }

    /// Gives the tables that have participants in them.
    pub fn finish(mut self, streams: Streams, participants: &[Participant]) -> Result<Vec<PathBuf>, AnalysisError> {
        let mut of_samples = Vec::from_iter(streams.transcript);
        if let Some((own, looks, recorded)) = streams.samples {
            of_samples.extend(own.into_iter().chain(looks.tables()));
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
    pub fn add(&mut self, participant: &Participant, remarks: &mut Remarks) -> Result<(), AnalysisError> {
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
        let Some(([gaze, poses], looks, recorded)) = &mut self.samples else { return Ok(()) };
        for sitting in &participant.recordings.sittings {
            recorded.add(participant, sitting)?;
            looks.begin_sitting(sitting, remarks);
            each_sample(participant, sitting, 0, |moment| {
                looks.add(participant, &moment)?;
                let (body, attempt) = (&moment.sample.body, moment.attempt.map(|(at, _)| &participant.attempts[at]));
                let mut cells = rows::key(participant, attempt);
                cells.reserve(40);
                cells.push(Cell::whole(sitting.header.sitting));
                let shared = cells.len();
                cells.extend(times(&moment, moment.gaze_time_us()));
                cells.push(body.gaze.map_or(Cell::Empty, |gaze| Cell::text(gaze.source.name())));
                cells.extend(angles(gaze_in_head_deg(body)));
                cells.extend(ray(body.gaze.map(|gaze| gaze.ray)));
                gaze.row(&cells)?;

                cells.truncate(shared);
                cells.extend(times(&moment, moment.sample.time_us as i64 + i64::from(body.lead_us)));
                cells.extend(pose(body.head));
                for hand in body.hands {
                    cells.extend(pose(hand.map(|hand| hand.pose)));
                    cells.push(hand.map_or(Cell::Empty, |hand| Cell::Flag(hand.grip)));
                }
                cells.extend(pose(body.chest));
                poses.row(&cells)
            })?;
            looks.end_attempt(participant)?;
        }
        Ok(())
    }
}

fn times(moment: &Moment, time_us: i64) -> [Cell<'static>; 3] {
    let trial_time = moment.trial_time_us(time_us).map_or(Cell::Empty, |time_us| Cell::Fixed(time_us, 6));
    [Cell::Fixed(time_us, 6), trial_time, Cell::Flag(moment.is_paused())]
}

pub(crate) fn angles(degrees: Option<[f64; 2]>) -> [Cell<'static>; 2] {
    degrees.map_or([const { Cell::Empty }; 2], |degrees| degrees.map(|angle| Cell::rounded(angle, 3)))
}

/// Lengths are recorded in tenths of a millimetre, and five decimals tell all recorded directions apart.
pub(crate) fn ray(ray: Option<Ray>) -> [Cell<'static>; 6] {
    let Some(ray) = ray else { return [const { Cell::Empty }; 6] };
    let [x, y, z] = ray.origin.to_array().map(|length| Cell::rounded(length, 4));
    let [i, j, k] = ray.direction.to_array().map(|share| Cell::rounded(share, 5));
    [x, y, z, i, j, k]
}

fn pose(pose: Option<Pose>) -> [Cell<'static>; 7] {
    let Some(pose) = pose else { return [const { Cell::Empty }; 7] };
    let [x, y, z] = pose.position.to_array().map(|length| Cell::rounded(length, 4));
    let [i, j, k, w] = pose.rotation.to_array().map(|share| Cell::rounded(share, 5));
    [x, y, z, i, j, k, w]
}
