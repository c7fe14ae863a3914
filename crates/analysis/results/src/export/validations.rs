//! The tables of the eye tracker's checks.

use super::{
    codebook::{self, column},
    table::{
        Cell, Column,
        Kind::{Real, Text, Whole},
    },
};
use crate::{participant::Participant, validations::Validation};

const ACCURACY: &str = "The angle between a point and the mean gaze at it.";
const PRECISION: &str = "The root mean square of the angles between successive samples.";
const SCATTER: &str = "The root mean square of the samples' angles from their mean.";
const LOSS: &str = "The share of the samples that had no gaze.";

fn keyed(own: impl IntoIterator<Item = Column>) -> Vec<Column> {
    let key = [
        codebook::STUDY,
        codebook::PARTICIPANT,
        codebook::BLOCK,
        codebook::CONDITION,
        column("trial", Whole, "", "The first of the trials that it was for."),
        codebook::SIMULATED,
        codebook::SITTING,
        column("validation", Whole, "", "From 1 within the sitting; empty if it was overridden before its end."),
    ];
    key.into_iter().chain(own).collect()
}

fn key<'a>(participant: &'a Participant, it: &'a Validation) -> Vec<Cell<'a>> {
    let header = participant.header();
    let mut cells = Vec::from([&*header.study, participant.id(), &it.block, &it.condition].map(Cell::text));
    cells.extend([Cell::whole(it.trial), Cell::Flag(header.simulated), Cell::whole(it.sitting)]);
    cells.push(it.number.map_or(Cell::Empty, Cell::whole));
    cells
}

pub(super) fn columns() -> Vec<Column> {
    let averaged = |name, unit, meaning: &str| Column {
        meaning: format!("{meaning} The mean over the points.").into(),
        ..column(name, Real, unit, "")
    };
    keyed([
        column("when", Text, "", "before its trials, or after the last of them."),
        column("time_s", Real, "s", "When it ended, since the recording began."),
        column("gaze_source", Text, "", "What stood for the eyes: eye, head, mouse or simulated."),
        column("result", Text, "", "passed, failed, or overridden by the operator so that the trials went ahead."),
        column(
            "faults",
            Text,
            "",
            "Why it failed, joined by +: no_tracker, frozen, missing_point, accuracy, worst_point, precision, data_loss.",
        ),
        column("reason", Text, "", "Why the operator overrode it."),
        column("points", Whole, "", "How many points were measured."),
        averaged("accuracy_deg", "deg", ACCURACY),
        column("worst_point_deg", Real, "deg", "That angle at the point where it was largest."),
        averaged("precision_deg", "deg", PRECISION),
        averaged("scatter_deg", "deg", SCATTER),
        averaged("data_loss_percent", "%", LOSS),
        column("accuracy_limit_deg", Real, "deg", "The most that the study allowed."),
        column("worst_point_limit_deg", Real, "deg", "The most that the study allowed."),
        column("precision_limit_deg", Real, "deg", "The most that the study allowed."),
        column("data_loss_limit_percent", Real, "%", "The most that the study allowed."),
    ])
}

pub(super) fn rows(participant: &Participant) -> impl Iterator<Item = Vec<Cell<'_>>> {
    participant.validations.iter().map(|it| {
        let (found, mut cells) = (&it.found, key(participant, it));
        let faults = found.faults.iter().filter_map(|fault| Some(serde_json::json!(fault).as_str()?.to_owned()));
        let text = |text: &Option<String>| Cell::text(text.clone().unwrap_or_default());
        cells.push(Cell::text(if it.closing { "after" } else { "before" }));
        cells.extend([Cell::seconds(it.tick), text(&it.gaze_source), Cell::text(it.result())]);
        cells.extend([Cell::text(Vec::from_iter(faults).join("+")), text(&it.reason), Cell::whole(found.points.len())]);
        let figures = [
            found.accuracy_deg,
            found.worst_point_deg,
            found.precision_deg,
            found.scatter_deg,
            found.data_loss_percent,
        ];
        let limits = it.limits.map(|it| [it.accuracy_deg, it.worst_point_deg, it.precision_deg, it.data_loss_percent]);
        cells.extend(figures.into_iter().chain(limits.map_or([None; 4], |limits| limits.map(Some))).map(Cell::real));
        cells
    })
}

pub(super) fn point_columns() -> Vec<Column> {
    keyed([
        column("point", Whole, "", "In the order shown, from 1."),
        column("target_x_deg", Real, "deg", "How far it was to the right of the middle point."),
        column("target_y_deg", Real, "deg", "How far it was above the middle point."),
        column("offset_x_deg", Real, "deg", "How far the mean gaze was to the right of it."),
        column("offset_y_deg", Real, "deg", "How far the mean gaze was above it."),
        column("accuracy_deg", Real, "deg", ACCURACY),
        column("precision_deg", Real, "deg", PRECISION),
        column("scatter_deg", Real, "deg", SCATTER),
        column("data_loss_percent", Real, "%", LOSS),
        column("samples", Whole, "", "How many there were in its second, with a gaze or without."),
    ])
}

pub(super) fn point_rows(participant: &Participant) -> impl Iterator<Item = Vec<Cell<'_>>> {
    participant.validations.iter().flat_map(move |validation| {
        validation.found.points.iter().zip(1..).map(move |(it, number)| {
            let places = [it.target_deg.map(Some), it.offset_deg.map_or([None; 2], |offset| offset.map(Some))].concat();
            let figures = [it.accuracy_deg, it.precision_deg, it.scatter_deg, Some(it.data_loss_percent)];
            let mut cells = key(participant, validation);
            cells.push(Cell::Whole(number));
            cells.extend(places.into_iter().chain(figures).map(Cell::real));
            cells.push(Cell::whole(it.samples));
            cells
        })
    })
}
