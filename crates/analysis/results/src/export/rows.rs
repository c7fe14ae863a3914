//! The tables whose columns depend on the study, and so are known only once everyone has been read.

use std::collections::BTreeSet;

use sightline_recording::{Status, When};

use super::{
    codebook,
    table::{Cell, Column, Kind},
};
use crate::participant::{Attempt, Form, Participant};

/// A column that is not in every export, with the way to its cells.
struct Extra<Row> {
    /// In front of its name, if another column has that.
    prefix: &'static str,
    column: Column,
    cell: Box<dyn for<'a> Fn(&'a Row) -> Cell<'a>>,
}

/// A table's columns, and the way to the cells of those that are not fixed.
pub(crate) struct Layout<Row> {
    pub columns: Vec<Column>,
    extras: Vec<Extra<Row>>,
    declared: BTreeSet<(&'static str, String)>,
}

impl<Row> Layout<Row> {
    fn new(columns: Vec<Column>) -> Self {
        Self { columns, extras: Vec::new(), declared: BTreeSet::new() }
    }

    fn declare(
        &mut self,
        (prefix, unit, meaning): (&'static str, &str, &str),
        name: &str,
        cell: impl for<'a> Fn(&'a Row, &str) -> Cell<'a> + 'static,
    ) {
        if self.declared.insert((prefix, name.into())) {
            let (key, unit, meaning) = (name.to_owned(), unit.to_owned().into(), meaning.to_owned().into());
            let column = Column { name: key.clone().into(), kind: Kind::Text, unit, meaning };
            self.extras.push(Extra { prefix, column, cell: Box::new(move |row| cell(row, &key)) });
        }
    }

    /// Names and types the columns. One that repeats the column of its name, as a factor may a setting, is dropped.
    fn settle<'a>(mut self, rows: &[&'a Row], fixed: impl Fn(&'a Row, &str) -> Option<Cell<'a>>) -> Self {
        let spelled = |cell: Cell| {
            let mut bytes = Vec::new();
            cell.spell(&mut bytes);
            bytes
        };
        for mut extra in std::mem::take(&mut self.extras) {
            let twin = self.extras.iter().find(|other| other.column.name == extra.column.name);
            let other = |row: &'a Row| twin.map(|twin| (twin.cell)(row)).or_else(|| fixed(row, &extra.column.name));
            let repeats = |row: &&'a Row| other(row).is_some_and(|other| spelled(other) == spelled((extra.cell)(row)));
            if rows.iter().all(repeats) && !rows.is_empty() {
                continue;
            }
            while self.columns.iter().any(|column| column.name == extra.column.name) {
                extra.column.name.to_mut().insert_str(0, extra.prefix);
            }
            extra.column.kind = Kind::of(rows.iter().map(|row| (extra.cell)(row)));
            self.columns.push(extra.column.clone());
            self.extras.push(extra);
        }
        self
    }

    fn cells<'a>(&self, mut fixed: Vec<Cell<'a>>, row: &'a Row) -> Vec<Cell<'a>> {
        fixed.extend(self.extras.iter().map(|extra| (extra.cell)(row)));
        fixed
    }
}

const LEVEL: (&str, &str, &str) = ("factor_", "", "The level of this factor.");

/// The cells that every table but that of participants starts with.
pub(crate) fn key<'a>(participant: &'a Participant, attempt: Option<&'a Attempt>) -> Vec<Cell<'a>> {
    let header = participant.header();
    let mut cells = vec![Cell::text(&header.study), Cell::text(participant.id())];
    cells.extend(attempt.map_or([const { Cell::Empty }; 5], |Attempt { start, .. }| {
        let (trial, attempt) = (Cell::whole(start.trial), Cell::whole(start.attempt));
        [Cell::text(&start.block), Cell::text(&start.condition), trial, attempt, Cell::Flag(start.practice)]
    }));
    cells.push(Cell::Flag(header.simulated));
    cells
}

impl Layout<Attempt> {
    /// Factors, settings, measures and scores; each kind in the order met.
    pub fn of_trials(participants: &[Participant]) -> Self {
        let (mut layout, rows) =
            (Self::new(codebook::trials()), Vec::from_iter(participants.iter().flat_map(|it| &it.attempts)));
        for name in rows.iter().flat_map(|row| row.start.levels.keys()) {
            layout.declare(LEVEL, name, |row, name| row.start.levels.get(name).map_or(Cell::Empty, Cell::text));
        }
        for name in rows.iter().flat_map(|row| row.start.settings.keys()) {
            let about = ("setting_", "", "A setting of the task, as the study gave it.");
            layout.declare(about, name, |row, name| row.start.settings.get(name).map_or(Cell::Empty, Cell::json));
        }
        for measure in participants.iter().flat_map(|it| &it.recordings.sittings).flat_map(|it| &it.header.measures) {
            let about = ("task_", &*measure.unit, &*measure.meaning);
            layout.declare(about, &measure.name, |row, name| Cell::real(row.measures.get(name).copied()));
        }
        for form in participants.iter().flat_map(|it| &it.forms).filter(|form| form.responses.when == When::Condition) {
            for score in &form.responses.scores {
                let meaning = format!("{} {}", score.meaning, form.responses.credit);
                layout.declare(("score_", "", meaning.trim()), &score.name, |row, name| {
                    Cell::real(row.scores.get(name).copied())
                });
            }
        }
        layout.settle(&rows, |row, name| (name == "condition").then(|| Cell::text(&row.start.condition)))
    }

    pub fn row<'a>(&self, participant: &'a Participant, attempt: &'a Attempt) -> Vec<Cell<'a>> {
        let (Attempt { header, start, .. }, mut cells) = (attempt, key(participant, Some(attempt)));
        cells.extend([
            Cell::text(&header.device),
            Cell::text(&attempt.gaze_source),
            Cell::text(status(attempt)),
            Cell::seconds(attempt.ticks),
            Cell::seconds(attempt.paused_ticks),
            Cell::Flag(attempt.interrupted),
            Cell::Flag(attempt.analysed),
            attempt.dropped_frames.map_or(Cell::Empty, Cell::whole),
            Cell::whole(start.repeat),
            if start.item == 0 { Cell::Empty } else { Cell::whole(start.item) },
            Cell::whole(header.group),
            Cell::Flag(start.speech),
            Cell::text(header.seed.to_string()),
            Cell::whole(header.sitting),
            Cell::text(&header.design.digest),
        ]);
        let validation = participant.validation_of(attempt);
        cells.push(validation.map_or(Cell::Empty, |it| Cell::text(it.result())));
        cells.push(Cell::real(validation.and_then(|it| it.found.accuracy_deg)));
        let after = participant.validation_after(attempt);
        let (requests, unanswered) = attempt.requests;
        let has_ended = attempt.status == Status::Completed || attempt.timed_out();
        cells.extend([
            after.map_or(Cell::Empty, |it| Cell::text(it.result())),
            Cell::real(after.and_then(|it| it.found.accuracy_deg)),
            attempt.excluded_because.as_deref().map_or(Cell::Empty, Cell::text),
            if has_ended { Cell::whole(attempt.status == Status::Completed) } else { Cell::Empty },
            Cell::whole(attempt.position),
            Cell::Flag(attempt.repeated),
        ]);
        cells.extend([requests, unanswered].map(|count| if requests > 0 { Cell::whole(count) } else { Cell::Empty }));
        cells.push(attempt.gaze_lost_ticks.map_or(Cell::Empty, Cell::seconds));
        self.cells(cells, attempt)
    }

    /// The measures and scores, each with the way to its number.
    pub fn results(&self) -> impl Iterator<Item = (&str, impl Fn(&Attempt) -> Option<f64>)> {
        let results = self.extras.iter().filter(|extra| ["task_", "score_"].contains(&extra.prefix));
        results.map(|extra| (&*extra.column.name, |attempt: &Attempt| (extra.cell)(attempt).number()))
    }
}

fn status(attempt: &Attempt) -> &'static str {
    match attempt.status {
        Status::Completed => "completed",
        Status::Aborted => "aborted",
        Status::Skipped => "skipped",
    }
}

fn when(form: &Form) -> &'static str {
    match form.responses.when {
        When::Before => "before",
        When::Condition => "condition",
        When::After => "after",
    }
}

impl Layout<Participant> {
    /// The factors between participants, and all that was asked before and after the study.
    pub fn of_participants(participants: &[Participant]) -> Self {
        let mut layout = Self::new(codebook::participants());
        for factor in participants.iter().flat_map(|it| &it.header().design.factors).filter(|factor| factor.between) {
            layout.declare(LEVEL, &factor.name, |row, name| row.level(name).map_or(Cell::Empty, Cell::text));
        }
        for form in participants.iter().flat_map(|it| &it.forms).filter(|form| form.responses.when != When::Condition) {
            for (name, meaning, _) in asked_once(form) {
                layout.declare(("answer_", "", meaning), &name, |row, name| {
                    let mut cells = row.forms.iter().filter(|form| form.analysed).flat_map(asked_once);
                    cells.find(|(other, ..)| other == name).map_or(Cell::Empty, |(.., cell)| cell)
                });
            }
        }
        layout.settle(&Vec::from_iter(participants), |_, _| None)
    }

    pub fn row<'a>(&self, participant: &'a Participant) -> Vec<Cell<'a>> {
        let (header, sittings) = (participant.header(), &participant.recordings.sittings);
        let devices = BTreeSet::from_iter(sittings.iter().map(|sitting| sitting.header.device.as_str()));
        let cells = vec![
            Cell::text(&header.study),
            Cell::text(participant.id()),
            Cell::Flag(header.simulated),
            Cell::text(Vec::from_iter(devices).join("+")),
            Cell::whole(header.group),
            Cell::whole(sittings.len()),
            Cell::whole(participant.attempts.iter().filter(|attempt| attempt.analysed).count()),
            Cell::Flag(participant.is_complete()),
            Cell::text(participant.gaps.join(" ")),
        ];
        self.cells(cells, participant)
    }
}

/// The column, meaning and cell of each answer and score.
fn asked_once(form: &Form) -> impl Iterator<Item = (String, &str, Cell<'_>)> {
    let (when, questionnaire) = (when(form), &form.responses.questionnaire);
    let answers = form.responses.answers.iter().map(move |answer| {
        let name = format!("{questionnaire}_{}", answer.question);
        // The question `nausea` of `ssq` must not share a column with the score `ssq_nausea`.
        let ending = if form.responses.scores.iter().any(|score| score.name == name) { "_answer" } else { "" };
        (format!("{when}_{name}{ending}"), answer.meaning.as_str(), Cell::json(&answer.value))
    });
    let scores = form.responses.scores.iter();
    answers
        .chain(scores.map(move |it| (format!("{when}_{}", it.name), it.meaning.as_str(), Cell::real(Some(it.value)))))
}

/// A row for each answer.
pub(crate) fn responses(participant: &Participant) -> impl Iterator<Item = Vec<Cell<'_>>> {
    participant.forms.iter().flat_map(move |form| {
        let mut cells = key(participant, form.attempt.map(|at| &participant.attempts[at]));
        // The trial may be in a recording that was not named; its number is still known.
        if form.responses.when == When::Condition {
            cells[4] = Cell::whole(form.responses.trial);
        }
        cells.extend([Cell::text(&form.header.device), Cell::text(when(form)), Cell::Flag(form.analysed)]);
        form.responses.answers.iter().map(move |answer| {
            let names = [&form.responses.questionnaire, &answer.question].map(Cell::text);
            [&cells[..], &names, &[Cell::json(&answer.value), Cell::real(answer.value.as_f64())]].concat()
        })
    })
}
