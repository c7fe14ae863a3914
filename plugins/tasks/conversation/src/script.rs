//! Conversations from a file, played through the pacer and the adviser on a simulated clock.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use sightline_files::{Problem, Problems, Source};

use crate::{Adviser, Cues, Error, Factors, Meeting, Origin, Pacer, PacerAction, Party, Suggestion, words::one_line};

/// 150 words a minute.
const WORD_US: u64 = 400_000;
/// After each turn: long enough for the display to be free, and for a turn to be over.
const PAUSE_US: u64 = 3_000_000;
const MAX_PROBLEMS: usize = 20;
const REMEDY: &str = r#"Write a conversation a line: {"id": "one", "turns": [{"speaker": "b", "text": "Hello."}]}"#;

/// A checked file of conversations, one JSON object a line.
#[derive(Debug, Clone)]
pub struct Script {
    pub(crate) conversations: Vec<Conversation>,
}

/// Other keys are ignored.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Conversation {
    pub id: Value,
    pub persona_a: Option<Vec<String>>,
    pub persona_b: Option<Vec<String>>,
    wearer: Option<String>,
    partner: Option<String>,
    description: Option<String>,
    pub factors: Option<Factors>,
    pub turns: Vec<Said>,
}

#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Said {
    #[serde(deserialize_with = "party")]
    pub speaker: Party,
    pub text: String,
    cues: Option<Cues>,
}

/// What holds for every conversation that does not say otherwise.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The wearer's name.
    pub wearer: Option<String>,
    /// The partner's name, in place of the conversation's id.
    pub partner: Option<String>,
    /// Picked by hand. They win over those in a description.
    pub factors: Factors,
    /// The wearer's description of the meeting.
    pub description: Option<String>,
    /// Also ask about unfinished speech, as a live run does.
    pub partial_speech: bool,
}

/// What is on display after one of the partner's turns.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Line {
    /// The conversation's, as it was given.
    pub id: Value,
    /// Its place among all the conversation's turns, from 0.
    pub turn: usize,
    /// `bullets` and `example`.
    #[serde(flatten)]
    pub suggestion: Suggestion,
    /// Where that came from.
    pub source: Origin,
    /// The model failed, which is why the display is unchanged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Script {
    /// Reads all of a file of at most 4 MiB, so that a slip in its last line costs no model's time.
    pub fn open(path: &Path) -> Result<Self, Problems> {
        let source = Source::open(path)?;
        let (mut conversations, mut problems) = (Vec::<Conversation>::new(), Problems::default());
        let (text, mut ids) = (source.text().replace("\r\n", "\n"), std::collections::BTreeMap::new());
        for (line, text) in (1..).zip(text.split(['\n', '\r'])) {
            // Files that were joined end to end have a mark at the start of each.
            let text = text.trim_start_matches('\u{feff}').trim();
            if text.is_empty() || problems.iter().count() >= MAX_PROBLEMS {
                continue;
            }
            let problem = |message: String, remedy| Problem {
                line: Some(line),
                ..Problem::of_file(source.name(), message, remedy)
            };
            match serde_json::from_str(text).map(with_small_keys).and_then(Conversation::deserialize) {
                Err(error) => {
                    problems.push(problem(error.to_string().replace("at line 1 column", "at column"), REMEDY))
                }
                Ok(read) if read.name().is_empty() => {
                    problems.push(problem("`id` is no text or number".into(), REMEDY))
                }
                Ok(read) => {
                    // The id names the partner, so two strangers with one id would be taken for one person.
                    let first = *ids.entry(read.name().to_lowercase()).or_insert(line);
                    let twin =
                        conversations.iter().find(|it| first != line && it.name().eq_ignore_ascii_case(&read.name()));
                    if twin.is_some_and(|twin| twin.persona_b != read.persona_b) {
                        let message = format!("line {first} has the id {} too, and another `persona_b`", read.id);
                        problems.push(problem(message, "Give each conversation an id of its own."));
                    }
                    conversations.push(read);
                }
            }
        }
        if conversations.is_empty() && problems.is_empty() {
            problems.push(Problem::of_file(source.name(), "holds no conversation", REMEDY));
        }
        problems.or(Self { conversations })
    }

    /// Plays each conversation, gives `each` a line for every turn of the partner's, and then learns the personas.
    /// It goes on past an answer that is of no use, and gives a notice of each. Any other failure ends it.
    pub fn run<E: From<Error>>(
        &self,
        adviser: &mut Adviser,
        options: &Options,
        mut each: impl FnMut(Line) -> Result<(), E>,
    ) -> Result<Vec<String>, E> {
        let mut notices = Vec::new();
        let parse = |adviser: &mut Adviser, text: &Option<String>| {
            text.as_ref().map(|it| adviser.parse_factors(it)).transpose()
        };
        let usual = options.factors.or(parse(adviser, &options.description)?.unwrap_or_default());
        for conversation in &self.conversations {
            let described = parse(adviser, &conversation.description)?.unwrap_or_default();
            let factors = conversation.factors.unwrap_or_default().or(options.factors).or(described).or(usual);
            let meeting = Meeting { factors, ..conversation.meeting(options) };
            let mut play = Play { adviser, meeting: &meeting, pacer: Pacer::default(), now_us: 0 };
            for (turn, said) in conversation.turns.iter().enumerate() {
                let (source, error) = match play.say(said, options.partial_speech) {
                    Ok(source) => (source, None),
                    Err(error) if error.is_passing() => (Origin::Unchanged, Some(error.to_string())),
                    Err(error) => return Err(error.into()),
                };
                notices.extend(error.iter().map(|error| format!("{}, turn {turn}: {error}", conversation.name())));
                if said.speaker == Party::Partner {
                    let suggestion = play.pacer.shown().cloned().unwrap_or_default();
                    each(Line { id: conversation.id.clone(), turn, suggestion, source, error })?;
                }
            }
            match play.adviser.learn(&meeting, play.pacer.transcript()) {
                Err(error) if error.is_passing() => notices.push(format!("{}, personas: {error}", conversation.name())),
                learned => drop(learned?),
            }
        }
        Ok(notices)
    }
}

impl Conversation {
    pub fn name(&self) -> String {
        match &self.id {
            Value::String(text) => one_line(text),
            Value::Number(number) => number.to_string(),
            _ => String::new(),
        }
    }

    fn meeting(&self, options: &Options) -> Meeting {
        let [about_wearer, about_partner] = [&self.persona_a, &self.persona_b].map(|it| it.clone().unwrap_or_default());
        // Wearers who are described differently are different people.
        let described = || format!("wearer-{:.8x}", Sha256::digest(about_wearer.join("\n")));
        let wearer = self.wearer.clone().or(options.wearer.clone());
        Meeting {
            wearer: wearer.or((!about_wearer.is_empty()).then(described)).unwrap_or(Meeting::default().wearer),
            partner: self.partner.clone().or(options.partner.clone()).or(Some(self.name())),
            factors: Factors::default(),
            goal: self.description.clone().or(options.description.clone()).unwrap_or_default(),
            about_wearer,
            about_partner,
        }
    }
}

/// One conversation under way. Its clock stands still while the adviser works.
struct Play<'a> {
    adviser: &'a mut Adviser,
    meeting: &'a Meeting,
    pacer: Pacer,
    now_us: u64,
}

impl Play<'_> {
    /// Where the advice on all of the turn came from.
    fn say(&mut self, said: &Said, partial_speech: bool) -> Result<Origin, Error> {
        let words = Vec::from_iter(said.text.split_whitespace());
        if said.speaker == Party::Partner && !words.is_empty() {
            self.pacer.see(said.cues.clone().unwrap_or_default());
        }
        for heard in (1..words.len()).filter(|_| partial_speech) {
            self.now_us += WORD_US;
            self.pacer.hear_partial(self.now_us, said.speaker, &words[..heard].join(" "));
            self.settle().map(drop).or_else(|error| if error.is_passing() { Ok(()) } else { Err(error) })?;
        }
        self.now_us += WORD_US;
        self.pacer.hear(self.now_us, said.speaker, &said.text);
        let source = self.settle();
        self.now_us += PAUSE_US;
        self.settle().and(source)
    }

    fn settle(&mut self) -> Result<Origin, Error> {
        let mut source = Origin::Unchanged;
        while let Some(PacerAction::Ask(query)) = self.pacer.advance(self.now_us).pop() {
            let advice = self.adviser.advise(self.meeting, &query, &|| true)?;
            source = advice.source;
            self.pacer.receive(advice);
        }
        Ok(source)
    }
}

/// Other keys are ignored, so `Persona_B` must not be one of them.
fn with_small_keys(value: Value) -> Value {
    match value {
        Value::Object(all) => all.into_iter().map(|(key, it)| (key.to_lowercase(), with_small_keys(it))).collect(),
        Value::Array(all) => all.into_iter().map(with_small_keys).collect(),
        other => other,
    }
}

fn party<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Party, D::Error> {
    match String::deserialize(deserializer)?.trim() {
        "a" | "A" => Ok(Party::Wearer),
        "b" | "B" => Ok(Party::Partner),
        other => Err(serde::de::Error::custom(format!("the speaker `{other}` is neither `a`, the wearer, nor `b`"))),
    }
}
