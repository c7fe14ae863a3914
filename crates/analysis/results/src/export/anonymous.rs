//! Takes out of a participant's results what could tell who they are, or what anybody said.
//!
//! Text is kept only where it is known to be the study's own code for something, so a new kind of event leaks nothing.

use serde_json::Value;
use sightline_recording::{Header, Reader};
use sightline_tick::WIZARD;

use crate::{
    counting::BY_RESEARCHER, folder::Recordings, outputs::digest, participant::Participant, sensors::THOUGHT_ALOUD,
};

/// The fields of events whose text is a name from the study or the task.
const CODED: [&str; 34] = [
    "action",
    "author",
    "block",
    "cause",
    "condition",
    "dish",
    "fault",
    "faults",
    "gaze_source",
    "hand",
    "item",
    "kind",
    "label",
    "modalities",
    "modality",
    "mode",
    "model",
    "object",
    "priority",
    "property",
    "purpose",
    "quantity",
    "questionnaire",
    "response",
    "role",
    "source",
    "speaker",
    "status",
    "step",
    "step_type",
    "steps",
    "task",
    "unit",
    "what",
];
/// The kinds of event whose sentences an activity's author wrote.
const GUIDANCE: [&str; 5] = ["decision", "mistake", "quality_lost", "timeline_mark", "timeline_span"];
/// Settings that name or describe people.
const PERSONAL: [&str; 4] = ["description", "location", "partner", "wearer"];
const LONGEST_CODE: usize = 64;

/// An id that tells nothing of the recorded one, nor of who came first, and that is the same in every export.
pub(super) fn id(recordings: &Recordings) -> String {
    format!("S{:.8}", digest(format!("anonymous {}", recordings.enrolment)).to_uppercase())
}

/// Leaves out of the events all speech, notes, prompts, replies and messages, and perhaps the assistant's cues too.
pub(super) fn drop_words(participant: &mut Participant, keeps_cues: bool) {
    participant.events.retain(|event| event.kind != THOUGHT_ALOUD);
    // A wizard types their own words, and may well use the participant's name.
    let is_authored = |kind: &str, data: &Value| GUIDANCE.contains(&kind) && data["reason"] != WIZARD;
    let events = participant.events.iter_mut().filter(|event| !(keeps_cues && is_authored(&event.kind, &event.data)));
    for event in events {
        // The researcher named these, and the table `dwell` has them anyway.
        let areas = (event.kind == super::AREAS_SHOWN).then(|| event.data["areas"].clone());
        keep_codes("", &mut event.data);
        event.data.get_mut("areas").zip(areas).into_iter().for_each(|(place, areas)| *place = areas);
    }
    participant.validations.iter_mut().filter_map(|it| it.reason.as_mut()).for_each(String::clear);
    for reason in participant.attempts.iter_mut().filter_map(|it| it.excluded_because.as_mut()) {
        if reason.starts_with(BY_RESEARCHER) {
            *reason = BY_RESEARCHER.into();
        }
    }
}

/// Also gives the new id, and leaves out typed answers and the names of files and people.
pub(super) fn anonymise(participant: &mut Participant) {
    drop_words(participant, false);
    participant.recordings.id = id(&participant.recordings);
    let readers = participant.recordings.sittings.iter().filter_map(|sitting| Reader::open(&sitting.path).ok());
    let files = Vec::from_iter(readers.flat_map(Reader::sources).filter(|file| file.is_named_as("questionnaire")));
    let options = Vec::from_iter(files.iter().filter_map(|file| toml::from_str::<Value>(&file.text).ok()));
    for answer in participant.forms.iter_mut().flat_map(|form| &mut form.responses.answers) {
        let is_option = |text: &str| options.iter().any(|file| offers(file, &answer.question, text));
        if answer.value.as_str().is_some_and(|text| !is_option(text)) {
            answer.value = Value::Null;
        }
    }
    for attempt in &mut participant.attempts {
        let start = &mut attempt.start;
        for (key, value) in &mut start.settings {
            disguise(value, PERSONAL.contains(&key.as_str()));
        }
        // Levels are named by the researcher, but may be named after a file.
        let is_path = |level: &&mut String| level.contains(['/', '\\']);
        start
            .levels
            .values_mut()
            .chain([&mut start.condition])
            .filter(is_path)
            .for_each(|level| *level = stand_in(level));
        // With the seed, a shuffled order would give the recorded id away.
        attempt.header = Header { seed: 0, ..(*attempt.header).clone() }.into();
    }
}

fn is_code(text: &str) -> bool {
    text.len() <= LONGEST_CODE && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.+:".contains(&byte))
}

fn keep_codes(key: &str, value: &mut Value) {
    match value {
        Value::String(text) if !(CODED.contains(&key) && is_code(text)) => *value = Value::Null,
        Value::Array(items) => items.iter_mut().for_each(|item| keep_codes(key, item)),
        Value::Object(fields) => {
            fields.retain(|key, _| is_code(key) && !key.contains("unix"));
            fields.iter_mut().for_each(|(key, field)| keep_codes(key, field));
        }
        _ => {}
    }
}

/// Whether a question of a questionnaire's file has this among its options.
fn offers(file: &Value, question: &str, text: &str) -> bool {
    fn holds(value: &Value, text: &str) -> bool {
        match value {
            Value::String(own) => own.split_whitespace().eq(text.split_whitespace()),
            Value::Array(items) => items.iter().any(|item| holds(item, text)),
            Value::Object(fields) => fields.values().any(|field| holds(field, text)),
            _ => false,
        }
    }
    let is_it = |it: &&Value| it["name"].as_str().is_some_and(|name| question.split('.').next() == Some(name.trim()));
    file["questions"].as_array().into_iter().flatten().filter(is_it).any(|asked| holds(&asked["options"], text))
}

/// A setting that is a sentence or a file's name gets a stand-in, so that equal values stay equal.
fn disguise(value: &mut Value, is_personal: bool) {
    match value {
        Value::String(text) if is_personal || !is_code(text) || text.contains(['.', ':']) => *text = stand_in(text),
        Value::Array(items) => items.iter_mut().for_each(|item| disguise(item, is_personal)),
        Value::Object(fields) => fields.values_mut().for_each(|field| disguise(field, is_personal)),
        _ => {}
    }
}

pub(super) fn stand_in(text: &str) -> String {
    format!("text-{:.6}", digest(text))
}
