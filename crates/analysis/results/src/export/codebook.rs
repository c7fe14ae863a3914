//! The fixed columns of each table, with what they mean. The tables' headers and the codebook both come from here.

use std::borrow::Cow::Borrowed;

use super::table::{
    Column,
    Kind::{self, Flag, Real, Text, Whole},
};

pub(crate) const fn column(name: &'static str, kind: Kind, unit: &'static str, meaning: &'static str) -> Column {
    Column { name: Borrowed(name), kind, unit: Borrowed(unit), meaning: Borrowed(meaning) }
}

pub(crate) const STUDY: Column = column("study", Text, "", "The study's name.");
pub(crate) const PARTICIPANT: Column = column("participant", Text, "", "The participant's id.");
pub(crate) const SIMULATED: Column =
    column("simulated", Flag, "", "Whether the participant is simulated. Never pool these with people.");
pub(crate) const SITTING: Column =
    column("sitting", Whole, "", "Which of the participant's recordings this is from, from 1.");
pub(crate) const BLOCK: Column = column("block", Text, "", "The block's name in the study file.");
pub(crate) const CONDITION: Column =
    column("condition", Text, "", "The levels of its factors, joined by +; empty where nothing varies.");
const DEVICE: Column = column("device", Text, "", "What gave the input: desktop, headset or simulated.");
const GROUP: Column = column("group", Whole, "", "The participant's counterbalancing group, from 1.");
const TIME: Column = column("time_s", Real, "s", "Time since the recording began.");
pub(crate) const TRIAL_TIME: Column =
    column("trial_time_s", Real, "s", "Time since the trial began, without pauses; empty outside a trial.");
pub(crate) const PAUSED: Column = column("paused", Flag, "", "Whether a trial was paused. Its time is then empty.");

/// Every table but that of participants starts with these.
const KEY: [Column; 8] = [
    STUDY,
    PARTICIPANT,
    BLOCK,
    CONDITION,
    column("trial", Whole, "", "The trial's place in this participant's order, from 1."),
    column("attempt", Whole, "", "From 1. A trial that is interrupted or redone has a further attempt."),
    column("practice", Flag, "", "Whether the trial is practice, to be left out of analyses."),
    SIMULATED,
];

pub(crate) fn trials() -> Vec<Column> {
    keyed([
        DEVICE,
        column(
            "gaze_source",
            Text,
            "",
            "What stood for the eyes: eye, head, mouse or simulated; several are joined by +.",
        ),
        column("status", Text, "", "completed, aborted (interrupted, or out of time) or skipped."),
        column("duration_s", Real, "s", "The trial's length from its start to its end, without pauses."),
        column("paused_s", Real, "s", "The length of its pauses."),
        column("interrupted", Flag, "", "Whether the operator or a crash stopped it, so that it was to be done again."),
        column("analysed", Flag, "", "Whether it counts. At most one attempt at each trial does."),
        column("dropped_frames", Whole, "", "Refreshes of a headset's display without a new picture, outside pauses."),
        column(
            "repeat",
            Whole,
            "",
            "Which pass through the condition's trials it is in, from 1; 0 for practice before them.",
        ),
        column("item", Whole, "", "Its row of the block's trial list, from 1; empty without a list."),
        GROUP,
        column("speech", Flag, "", "Whether speech was available."),
        column("seed", Text, "", "The --seed that the participant began with."),
        SITTING,
        column("revision", Text, "", "A digest of the study's files, which differs if the study was changed."),
        column(
            "validation",
            Text,
            "",
            "How the check of the gaze before it ended: passed or overridden; empty if none.",
        ),
        column("validation_accuracy_deg", Real, "deg", "The accuracy that that check found."),
        column("validation_after", Text, "", "How the check after its condition ended: passed, failed or overridden."),
        column("validation_after_accuracy_deg", Real, "deg", "The accuracy that that check found."),
        column("excluded_because", Text, "", "Why it does not count; empty where it does."),
        column("completed", Whole, "", "1 if it was completed, 0 if it ran out of time, and otherwise empty."),
        column(
            "position",
            Whole,
            "",
            "Its place in the order in which this participant really did the trials, from 1.",
        ),
        column("repeated", Flag, "", "Whether the participant had begun this trial before."),
        column("model_requests", Whole, "", "How often a language model was asked; empty if never."),
        column("model_unanswered", Whole, "", "How many of those requests failed, or were waited for in vain."),
        column("gaze_lost_s", Real, "s", "In a gaze condition, for how long the tracker was silent or frozen."),
    ])
}

pub(crate) fn participants() -> Vec<Column> {
    vec![
        STUDY,
        PARTICIPANT,
        SIMULATED,
        column("device", Text, "", "What gave the input in their sittings; several are joined by +."),
        GROUP,
        column("sittings", Whole, "", "How many recordings they have."),
        column("trials_analysed", Whole, "", "How many of their trials count."),
        column("complete", Flag, "", "Whether they reached the end, and every trial outside practice counts."),
        column("gaps", Text, "", "What is missing from their recordings; empty if nothing is."),
    ]
}

pub(crate) fn responses() -> Vec<Column> {
    keyed([
        DEVICE,
        column("when", Text, "", "before or after the whole study, or after the condition whose last trial is named."),
        column("analysed", Flag, "", "Whether it counts: the last answer given, and about trials that count."),
        column("questionnaire", Text, "", "The questionnaire's name."),
        column("question", Text, "", "The question's name, or question.option where each option has an answer."),
        column("value", Text, "", "The final answer, a number or text. The codebook has each question."),
        column("number", Real, "", "The same if it is a number, and otherwise empty."),
    ])
}

pub(crate) fn events() -> Vec<Column> {
    keyed([
        SITTING,
        TIME,
        TRIAL_TIME,
        column("kind", Text, "", "What happened, such as trial_started, paused, note, said or an event of the task."),
        column("data", Text, "", "Its details, as JSON. The codebook has each kind and its fields."),
    ])
}

pub(crate) fn gaze() -> Vec<Column> {
    let mut columns = keyed([
        SITTING,
        column("time_s", Real, "s", "When the gaze was measured, since the recording began."),
        TRIAL_TIME,
        PAUSED,
        column(
            "gaze_source",
            Text,
            "",
            "eye, head, mouse or simulated; empty while the gaze is lost, as is all that follows.",
        ),
        column("x_deg", Real, "deg", "The gaze's azimuth in the head: positive to the right of straight ahead."),
        column("y_deg", Real, "deg", "The gaze's elevation in the head: positive above straight ahead."),
    ]);
    columns.extend(ray());
    columns
}

/// Those of fixations, saccades and dwell.
pub(crate) fn looks() -> [Vec<Column>; 3] {
    let counts = [SITTING, column("analysed", Flag, "", "Whether its attempt counts, as in the table of trials.")];
    let timed = [
        column("time_s", Real, "s", "When it began, as the tracker measured it, since the recording began."),
        column("trial_time_s", Real, "s", "The same since the trial began, without pauses."),
        column("duration_s", Real, "s", "From its first sample to the first one after it."),
        column("gaze_source", Text, "", "eye, head, mouse or simulated. Only eye gives a person's eye movements."),
    ];
    let object = [
        column(
            "object_kind",
            Text,
            "",
            "prop (a part of the scene), thing, area (of a room or picture that a trial shows), panel, button or none.",
        ),
        column("object", Text, "", "The name of the prop or the area, the thing's name or model, or the panel's id."),
        column(
            "object_id",
            Whole,
            "",
            "The thing's id within the trial, as in its events, or the button's on its panel.",
        ),
        column(
            "object_label",
            Text,
            "",
            "The first line of a button's words, or the room or picture that an area is of.",
        ),
    ];
    let in_head = |prefix, what: &str| {
        axes(prefix, "xy", "_deg", "deg", &format!("{what} in the head, to the right and up from straight ahead"))
    };
    let mut fixations = keyed([&counts[..], &timed].concat());
    fixations.push(column("kind", Text, "", "fixation, or pursuit while following something or walking past it."));
    fixations.extend(object.clone());
    fixations.extend(axes("point_", "xyz", "_m", "m", "The mean place on the object, in the world"));
    fixations.extend(in_head("", "The mean gaze").chain(axes(
        "direction_",
        "xyz",
        "",
        "",
        "The mean gaze in the world",
    )));
    fixations.push(column("scatter_deg", Real, "deg", "The root mean square of its samples' angles from that mean."));
    let mut saccades = keyed([&counts[..], &timed].concat());
    saccades.extend([
        column("amplitude_deg", Real, "deg", "The angle in the world between the samples before and after it."),
        column("peak_velocity_deg_s", Real, "deg/s", "The highest between two samples, and so too low at a low rate."),
    ]);
    saccades.extend(in_head("from_", "The gaze before it").chain(in_head("to_", "The gaze after it")));
    let totals = [
        column("dwell_s", Real, "s", "How long the gaze was on it, without saccades, blinks and pauses."),
        column(
            "fixations",
            Whole,
            "",
            "Those on it, pursuit included. One during which it replaced something, or was replaced, counts for both.",
        ),
        column("fixation_s", Real, "s", "Their durations on it, together."),
        column("visits", Whole, "", "How many of them came after one on something else, or first."),
        column("first_fixation_s", Real, "s", "When the first began, since the trial began and without pauses."),
    ];
    [fixations, saccades, keyed([&counts[..], &object, &totals].concat())]
}

pub(crate) fn ray() -> impl Iterator<Item = Column> {
    let origin =
        axes("origin_", "xyz", "_m", "m", "Where the gaze starts in the world, whose floor is y = 0 with y up");
    origin.chain(axes("direction_", "xyz", "", "", "The gaze's unit vector in the world"))
}

pub(crate) fn poses() -> Vec<Column> {
    let mut columns = keyed([SITTING, TIME, TRIAL_TIME, PAUSED]);
    for (part, words) in [("head", "head"), ("left", "left hand"), ("right", "right hand"), ("chest", "chest tracker")]
    {
        let place = format!("The {words} in the world, whose floor is y = 0 with y up; empty while it is not tracked");
        columns.extend(axes(&format!("{part}_"), "xyz", "_m", "m", &place));
        columns.extend(axes(
            &format!("{part}_q"),
            "xyzw",
            "",
            "",
            &format!("The {words}'s quaternion; unturned, it points along -z"),
        ));
        if words.ends_with("hand") {
            let (name, meaning) = (format!("{part}_grip").into(), format!("Whether the {words} is closed.").into());
            columns.push(Column { name, kind: Flag, unit: Borrowed(""), meaning });
        }
    }
    columns
}

pub(crate) const CODEBOOK: [Column; 5] = [
    column("table", Text, "", ""),
    column("column", Text, "", ""),
    column("unit", Text, "", ""),
    column("meaning", Text, "", ""),
    column("type", Text, "", ""),
];

pub(crate) fn keyed(own: impl IntoIterator<Item = Column>) -> Vec<Column> {
    KEY.into_iter().chain(own).collect()
}

fn axes(prefix: &str, letters: &str, suffix: &str, unit: &'static str, meaning: &str) -> std::vec::IntoIter<Column> {
    let column = |axis: char| Column {
        name: format!("{prefix}{axis}{suffix}").into(),
        kind: Real,
        unit: Borrowed(unit),
        meaning: format!("{meaning}: {axis}.").into(),
    };
    Vec::from_iter(letters.chars().map(column)).into_iter()
}
