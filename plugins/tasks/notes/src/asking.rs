//! Asking the language model for a list of words or sentences.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use serde_json::{Value, json};
use sightline_files::{Library, Problems, Shelf, Source, Spanned};
use sightline_language::Language;
use sightline_llm::Prompt;
use sightline_tick::{Answer, Cost, Fault, Priority, Request};
use sightline_trial_models::{Answered, Ask, Draft, ModelsPlugin};

use crate::{task::Rules, words::unlisted};

pub(crate) fn plugin(app: &mut App) {
    let is_down = app.world().resource::<Rules>().prompts.is_empty();
    app.add_plugins(ModelsPlugin).insert_resource(ModelStatus { is_down }).add_observer(watch_model);
}

#[derive(Resource)]
pub(crate) struct ModelStatus {
    /// The last request failed, or there is no model.
    pub is_down: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Keywords,
    Derivation,
    Sentences,
    Automatic,
}

/// Empty for a trial that does without a model.
pub(crate) type Prompts = BTreeMap<Purpose, Prompt>;

impl Purpose {
    /// Reads its prompt: the file of that name beside the study, or else the built-in one.
    pub fn prompt(self, study: &Source, library: &Library) -> Result<Prompt, Problems> {
        let (name, sample) = match self {
            Self::Keywords => ("keywords", json!({ "sentence": "Bees dance.", "words": ["Bees", "dance"] })),
            Self::Derivation => ("notes-derive", json!({ "word": "bees", "context": [], "avoid": [], "count": 3 })),
            Self::Sentences => (
                "notes-sentences",
                json!({ "keywords": ["bees"], "question_words": [], "is_question": false, "context": [], "avoid": [] }),
            ),
            Self::Automatic => ("notes-automatic", json!({ "transcript": ["Bees dance."], "count": 1 })),
        };
        let source = library.follow(Shelf::Prompts, &Spanned::new(0..0, name.into()), study)?;
        Ok(Prompt::read_for(&source, &sample)?.in_language(&Language::of(library)))
    }
}

/// `None` without a model.
pub(crate) fn request(rules: &Rules, purpose: Purpose, values: &Value) -> Option<Request> {
    rules.prompts.get(&purpose)?.request(values).ok()
}

/// Gives an entity an [`Ask`]. Without a model it is [`Answered`] at once, with nothing.
pub(crate) fn ask(purpose: Purpose, values: Value, priority: Priority) -> impl EntityCommand<Out = ()> {
    move |mut entity: EntityWorldMut| {
        match request(entity.resource(), purpose, &values) {
            Some(mut request) => {
                request.priority = priority;
                entity.insert(Ask(request))
            }
            None => entity.insert(Answered(Answer { result: Ok(String::new()), cost: Cost::default() })),
        };
    }
}

/// A failure is an empty text.
pub(crate) fn text(answered: &Answered) -> &str {
    answered.0.result.as_deref().unwrap_or_default()
}

/// The words or sentences that a model has given so far.
pub(crate) struct Given {
    pub items: Vec<String>,
    /// No more will come.
    pub is_all: bool,
}

/// What a request has of its answer. Only one that was sent has a draft.
pub(crate) type Answering<'a> = (Option<&'a Draft>, Option<&'a Answered>);

impl Given {
    /// A prompt with a schema is answered in JSON, with a list under `key`. Any other is answered line by line, and
    /// each line counts as soon as it has ended.
    pub fn of((draft, answered): Answering, key: &str) -> Self {
        let (text, is_whole) = match answered.map(|answered| &answered.0.result) {
            Some(Ok(text)) => (&**text, true),
            _ => (draft.map_or("", |draft| &draft.0), false),
        };
        Self { items: Self::items(text, is_whole, key), is_all: answered.is_some() }
    }

    pub fn items(text: &str, is_whole: bool, key: &str) -> Vec<String> {
        if text.trim_start().starts_with('{') {
            let answer: Value = serde_json::from_str(text).unwrap_or_default();
            answer[key].as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from).collect()
        } else {
            // Words may stand in one line too.
            let ends: &[char] = if key == "words" { &['\n', ','] } else { &['\n'] };
            let ended = if is_whole { text } else { &text[..text.rfind(ends).unwrap_or(0)] };
            // A line that ends in a colon only announces the rest.
            let items = ended.split(ends).map(unlisted).filter(|it| !it.is_empty() && !it.ends_with(':'));
            items.map(String::from).collect()
        }
    }
}

fn watch_model(inserted: On<Insert, Answered>, answers: Query<&Answered, With<Ask>>, mut model: ResMut<ModelStatus>) {
    let has_failed = |Answered(answer): &Answered| answer.result.as_ref().is_err_and(|it| it.fault != Fault::Cut);
    model.is_down = answers.get(inserted.entity).map_or(model.is_down, has_failed);
}
