//! A question about what was looked at, or the state of a conversation, gathered from its events.

use serde_json::Value;

/// The stages of an answer, by their fields in the event.
const DELAYS: [(&str, &str); 5] = [
    ("capture_s", "crops"),
    ("transcription_s", "transcription"),
    ("first_text_s", "model"),
    ("voice_s", "voice"),
    ("answer_delay_s", "in all"),
];

/// As much of it as had happened.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Query {
    /// The ids of its crops, narrowest first.
    pub crops: Vec<u64>,
    /// Empty until it is asked. In a conversation, the last sentence and whose it is.
    pub question: String,
    /// A partner's.
    pub cues: String,
    /// The model's words, or why there are none.
    pub answer: String,
    /// The seconds that each stage took.
    pub delays: Vec<(&'static str, f64)>,
}

impl Query {
    /// What an event makes of the query before it, if it is about one.
    pub(crate) fn after(before: Option<&Self>, kind: &str, data: &Value) -> Option<Self> {
        let text = |field: &str| data[field].as_str().filter(|text| !text.is_empty()).map(String::from);
        let before = || before.cloned().unwrap_or_default();
        Some(match kind {
            "ask_pressed" => Self::default(),
            "captured" => {
                Self { crops: data["crops"].as_array()?.iter().filter_map(Value::as_u64).collect(), ..before() }
            }
            "question" => Self { question: text("text")?, ..before() },
            "answer" => Self {
                answer: text("text").or_else(|| Some(format!("({})", text("outcome")?.replace('_', " "))))?,
                delays: DELAYS.iter().filter_map(|(field, name)| Some((*name, data[field].as_f64()?))).collect(),
                ..before()
            },
            "utterance" => {
                Self { question: format!("{} ({}): {}", text("speaker")?, text("source")?, text("text")?), ..before() }
            }
            "cues" => {
                let names =
                    [&data["expression"]].into_iter().chain(data["gestures"].as_array()?).chain([&data["distance"]]);
                let known = Vec::from_iter(names.filter_map(Value::as_str).filter(|name| *name != "unknown"));
                Self {
                    cues: format!(
                        "cues: {}",
                        if known.is_empty() { "unknown".into() } else { known.join(", ").replace('_', " ") }
                    ),
                    ..before()
                }
            }
            "suggestion" => Self {
                answer: format!("from the {}: “{}”", text("source")?, text("example")?),
                delays: vec![("shown after", data["delay_s"].as_f64()?)],
                ..before()
            },
            _ => return None,
        })
    }
}
