//! Answers queries: from what is on display, from the cache, or from the model.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sightline_files::{Library, Source};
use sightline_llm::{Embedder, Embedding, Settings};
use sightline_model_store::Store;

use crate::{
    Advice, Basis, Briefing, Error, Fact, Factors, LanguageModel, Memory, Origin, Prompts, Query, Server, Suggestion,
    Usage,
    memory::HIT_COSINE,
    memory::{Entry, Occasion},
    model::ask,
    words::{Stems, could_mean_the_same, one_line, stems},
};

/// Two utterances or two suggestions this close mean the same, unless a negation or a number differs.
const SAME_MEANING: f32 = 0.9;
/// Of each party, in one prompt: those nearest to the utterance.
const FACTS: usize = 8;

/// Who is talking, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meeting {
    /// The name of the wearer's persona.
    pub wearer: String,
    /// The name of the partner's. Of a partner who has none, no persona is kept.
    pub partner: Option<String>,
    /// As picked, or as [`Adviser::parse_factors`] gives them.
    pub factors: Factors,
    /// The wearer's own description of it, which may be empty.
    pub goal: String,
    /// Facts about the wearer for this meeting, besides the stored ones. They are not stored.
    pub about_wearer: Vec<String>,
    /// Likewise.
    pub about_partner: Vec<String>,
}

impl Default for Meeting {
    /// The wearer `me`, with a stranger.
    fn default() -> Self {
        let (factors, goal, about_wearer, about_partner) = Default::default();
        Self { wearer: "me".into(), partner: None, factors, goal, about_wearer, about_partner }
    }
}

/// The cache, the personas, the embeddings and the model. Its calls block, and it stays on the thread that made it.
pub struct Adviser {
    pub(crate) memory: Memory,
    pub(crate) embedder: Embedder,
    pub(crate) model: Box<dyn LanguageModel>,
    pub(crate) prompts: Prompts,
    /// What the prompt says of the day.
    pub briefing: Briefing,
    /// From which cosine the cache hits: the paper's 0.95 at first.
    pub threshold: f32,
}

/// The values of the prompt, and the ids of the stored facts among them.
pub(crate) struct Filling {
    pub values: Value,
    facts: Vec<i64>,
}

impl Adviser {
    /// From its parts. It reads the cache and runs the embedder once, so that the first query does not wait for that.
    pub fn new(
        mut memory: Memory,
        mut embedder: Embedder,
        model: Box<dyn LanguageModel>,
        prompts: Prompts,
    ) -> Result<Self, Error> {
        memory.read_index()?;
        embedder.embed(&["Hello"], |_, _| {})?;
        Ok(Self { memory, embedder, model, prompts, briefing: Briefing::default(), threshold: HIT_COSINE })
    }

    /// With this machine's models. A prompt file in `folder` takes the place of the built-in one of its name.
    pub fn open(memory: Memory, folder: &Path, settings: &Settings, library: &Library) -> Result<Self, Error> {
        let prompts = Prompts::read(&Source::in_folder("social", "", folder), library)?;
        let embedder = Embedder::open(&Store::of(settings)?, drop)?;
        Self::new(memory, embedder, Box::new(Server::new(settings)), prompts)
    }

    /// The personas and the cache.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// What the model has used so far.
    pub fn usage(&self) -> Usage {
        self.model.usage()
    }

    /// The factors that the model finds in the wearer's description of a meeting.
    pub fn parse_factors(&mut self, description: &str) -> Result<Factors, Error> {
        let (values, read) = (Factors::question(&one_line(description)), |it: &Value| Some(Factors::of_answer(it)));
        ask(&mut *self.model, &self.prompts.factors, &values, &|| true, read)
    }

    /// Blocks until there is advice, or fails with [`Error::GivenUp`] soon after `is_wanted` turns false.
    pub fn advise(&mut self, meeting: &Meeting, query: &Query, is_wanted: &dyn Fn() -> bool) -> Result<Advice, Error> {
        let advice = |source, basis| Advice { number: query.number, turn: query.turn, source, basis };
        let shown = query.shown.as_ref();
        // Advice on half a sentence never stands in for advice on all of it.
        if let Some(shown) = shown.filter(|it| it.cues.are_like(&query.cues) && (query.is_partial || !it.is_partial))
            && self.mean_the_same(&shown.utterance, &query.utterance)?
        {
            return Ok(advice(Origin::Unchanged, shown.clone()));
        }
        let (source, mut suggestion) = self.suggest(meeting, query, is_wanted)?;
        if let Some(shown) = shown.filter(|shown| shown.cues.are_like(&query.cues))
            && self.mean_the_same(&shown.suggestion.text(), &suggestion.text())?
        {
            suggestion = shown.suggestion.clone();
        }
        let (utterance, cues) = (query.utterance.clone(), query.cues.clone());
        Ok(advice(source, Basis { utterance, is_partial: query.is_partial, cues, suggestion }))
    }

    fn suggest(
        &mut self,
        meeting: &Meeting,
        query: &Query,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<(Origin, Suggestion), Error> {
        let ([wearer, partner], embedding) = (self.people(meeting)?, self.embed(&query.utterance)?);
        let texts = query.history.iter().map(|turn| &turn.text).chain([&query.utterance, &meeting.goal]);
        let said: Stems = texts.flat_map(|text| stems(text)).collect();
        let (factors, cues) = (meeting.factors, query.cues.clone());
        let mut occasion = Occasion { factors, cues, said, wearer, partner, ..Occasion::default() };
        if !query.is_partial
            && let Some(cached) = self.memory.look_up(&occasion, &query.utterance, &embedding, self.threshold)?
        {
            return Ok((Origin::Cache, cached));
        }
        let Filling { values, facts } = self.fill(meeting, query)?;
        let suggestion = ask(&mut *self.model, &self.prompts.suggest, &values, is_wanted, Suggestion::of_answer)?;
        // Today's weather and news would be wrong tomorrow.
        let topics = self.briefing.news.iter().chain(&self.briefing.weather).flat_map(|topic| stems(topic));
        let topics = Stems::from_iter(topics.chain(self.briefing.weather.iter().flat_map(|_| stems("weather"))));
        // The words of a partner with no name could not be erased when they ask for that.
        if !query.is_partial && partner.is_some() && topics.is_disjoint(&stems(&suggestion.text())) {
            (occasion.knew_wearer, occasion.knew_partner) =
                (values["wearer"] != json!([]), values["partner"] != json!([]));
            let (utterance, embedding, suggestion) = (&query.utterance, &embedding, &suggestion);
            self.memory.keep(Entry { occasion, utterance, embedding, suggestion, facts: &facts })?;
        }
        Ok((Origin::Model, suggestion))
    }

    /// The runtime part of the prompt.
    pub(crate) fn fill(&mut self, meeting: &Meeting, query: &Query) -> Result<Filling, Error> {
        let ([wearer, partner], topic, mut facts) = (self.people(meeting)?, self.embed(&query.utterance)?, Vec::new());
        let values = json!({
            "factors": meeting.factors.names(),
            "goal": one_line(&meeting.goal),
            "wearer": self.recall(wearer, &meeting.about_wearer, &topic, &mut facts)?,
            "partner": self.recall(partner, &meeting.about_partner, &topic, &mut facts)?,
            "weather": self.briefing.weather,
            "news": self.briefing.news,
            "history": query.history,
            "utterance": query.utterance,
            "is_partial": query.is_partial,
            "cues": query.cues.names(),
        });
        Ok(Filling { values, facts })
    }

    /// The ids of the wearer, who always has one, and of the partner.
    pub(crate) fn people(&self, meeting: &Meeting) -> Result<[Option<i64>; 2], Error> {
        let wearer = Some(self.memory.person(&meeting.wearer)?);
        let partner = meeting.partner.as_deref().map(|name| self.memory.person(name)).transpose()?;
        let twice =
            || Error::of(&meeting.wearer, "is both the wearer and the partner", "Give the partner another name.");
        (wearer != partner).then_some([wearer, partner]).ok_or_else(twice)
    }

    pub(crate) fn embed(&mut self, text: &str) -> Result<Embedding, Error> {
        Ok(self.embedder.embed(&[text], |_, _| {})?.remove(0))
    }

    /// Nearest first, each with its cosine.
    pub(crate) fn rank(&mut self, facts: Vec<Fact>, topic: &Embedding) -> Result<Vec<(f32, Fact)>, Error> {
        let vectors = self.embedder.embed(&Vec::from_iter(facts.iter().map(|fact| &fact.text)), |_, _| {})?;
        let mut ranked = Vec::from_iter(vectors.iter().map(|vector| vector.similarity(topic)).zip(facts));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(ranked)
    }

    pub(crate) fn mean_the_same(&mut self, one: &str, other: &str) -> Result<bool, Error> {
        Ok(could_mean_the_same(one, other) && self.embed(one)?.similarity(&self.embed(other)?) >= SAME_MEANING)
    }

    fn recall(
        &mut self,
        person: Option<i64>,
        given: &[String],
        topic: &Embedding,
        used: &mut Vec<i64>,
    ) -> Result<Vec<String>, Error> {
        let stored = person.map(|person| self.memory.facts(person)).transpose()?.unwrap_or_default();
        // No stored fact has the id 0.
        let given = given.iter().map(|text| Fact { id: 0, text: one_line(text) });
        let mut facts = Vec::from_iter(given.chain(stored));
        if facts.len() > FACTS {
            facts = self.rank(facts, topic)?.into_iter().take(FACTS).map(|(_, fact)| fact).collect();
        }
        used.extend(facts.iter().map(|fact| fact.id).filter(|id| *id != 0));
        Ok(facts.into_iter().map(|fact| fact.text).collect())
    }
}
