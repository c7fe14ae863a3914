//! The fixed columns of each table, with what they mean. The tables' headers and `codebook.csv` both come from here.

use crate::table::Column;

const STUDY: Column = ("study", "", "The study's name.");
const PARTICIPANT: Column = ("participant", "", "The participant's id.");
const BLOCK: Column = ("block", "", "The block's name in the study file.");
const CONDITION: Column = ("condition", "", "The condition's name; empty in a block without conditions.");
const TRIAL: Column = ("trial", "", "The trial's place in this participant's order, from 1.");
const ATTEMPT: Column = ("attempt", "", "From 1. A trial that was interrupted is done again as the next attempt.");
const PRACTICE: Column = ("practice", "", "Whether the trial is practice, to be left out of analyses.");
const SIMULATED: Column = ("simulated", "", "Whether the participant is simulated. Never pool these with people.");
const SITTING: Column = ("sitting", "", "Which of the participant's recordings this is from, from 1.");

/// Every table starts with these.
pub(crate) const KEY: [Column; 8] = [STUDY, PARTICIPANT, BLOCK, CONDITION, TRIAL, ATTEMPT, PRACTICE, SIMULATED];

pub(crate) const TRIALS: [Column; 10] = [
    ("device", "", "What gave the input: desktop or simulated."),
    ("gaze_source", "", "What stood for the eyes: eye, head, mouse or simulated; several are joined by +."),
    ("status", "", "completed, aborted (interrupted, or out of time) or skipped."),
    ("duration_s", "s", "The trial's length from Start to its end, without pauses."),
    ("paused_s", "s", "The length of its pauses."),
    (
        "interrupted",
        "",
        "Whether it was stopped from outside, by the operator or a crash, and so was to be done again.",
    ),
    ("group", "", "The participant's counterbalancing group, from 1."),
    ("speech", "", "Whether speech was available."),
    ("seed", "", "The --seed that the participant began with."),
    SITTING,
];

pub(crate) const RESPONSES: [Column; 3] = [
    ("questionnaire", "", "The questionnaire's name. It was answered after the trial that the row names."),
    ("question", "", "The question's name."),
    ("value", "", "The final answer. Each question's scale is listed below."),
];

pub(crate) const EVENTS: [Column; 5] = [
    SITTING,
    ("time_s", "s", "Time since the recording began."),
    ("trial_time_s", "s", "Time since the trial began, without pauses; empty outside a trial."),
    ("kind", "", "What happened: trial_started, trial_ended, paused, resumed, said, answer_chosen or the task's own."),
    ("data", "", "Its details, as JSON."),
];

/// The header of a table whose own columns are these.
pub(crate) fn names(own: &[Column]) -> impl Iterator<Item = &'static str> {
    KEY.iter().chain(own).map(|(name, ..)| *name)
}
