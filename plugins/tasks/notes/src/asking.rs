//! Asking the language model for a list of words or sentences.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use serde_json::{Value, json};
use sightline_files::{Library, Problems, Shelf, Source, Spanned};
use sightline_language::Language;
use sightline_llm::Prompt;
use sightline_tick::{Answer, Cost, Priority};
use sightline_trial_models::{Answered, Ask, ModelsPlugin};

use crate::task::Rules;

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

/// Gives an entity an [`Ask`]. Without a model it is [`Answered`] at once, with nothing.
pub(crate) fn ask(purpose: Purpose, values: Value, priority: Priority) -> impl EntityCommand<Out = ()> {
    move |mut entity: EntityWorldMut| {
        match entity.resource::<Rules>().prompts.get(&purpose).and_then(|prompt| prompt.request(&values).ok()) {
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

/// The texts of an answer's list `key`.
pub(crate) fn list(answered: &Answered, key: &str) -> Vec<String> {
    let answer: Value = serde_json::from_str(text(answered)).unwrap_or_default();
    answer[key].as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from).collect()
}

fn watch_model(inserted: On<Insert, Answered>, answers: Query<&Answered, With<Ask>>, mut model: ResMut<ModelStatus>) {
    model.is_down = answers.get(inserted.entity).map_or(model.is_down, |answered| answered.0.result.is_err());
}
