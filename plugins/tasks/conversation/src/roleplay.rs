//! The model in the roles of wearer and partner, and warming the cache with what they say.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::{
    Adviser, Cues, Error, Factors, Party, Suggestion, Turn,
    cues::{Distance, Expression, Gesture},
    memory::{Entry, Occasion},
    model::ask,
    words::one_line,
};

/// Of the partner's, in each conversation that warms the cache.
const WARMING_TURNS: usize = 3;

/// One side's next turn.
pub(crate) struct Role<'a> {
    pub party: Party,
    pub factors: Factors,
    pub persona: &'a [String],
    /// What the partner shows.
    pub cues: &'a Cues,
    /// What the wearer reads.
    pub advice: Option<&'a Suggestion>,
}

impl Adviser {
    /// Has two agents hold `conversations` in each of the settings, and caches a suggestion for each thing that the
    /// partner says. Those are made from the utterance, the factors and the cues alone, so they suit anyone. `seed`
    /// draws the cues. Gives how many entries were added, and `progress` hears of each conversation. One in which an
    /// answer is of no use ends there, which is a failure only if nothing at all was added.
    pub fn warm(
        &mut self,
        settings: &[Factors],
        conversations: usize,
        seed: u64,
        mut progress: impl FnMut(),
    ) -> Result<usize, Error> {
        let (mut random, mut added) = (ChaCha8Rng::seed_from_u64(seed), 0);
        let mut failure = None;
        for factors in (0..conversations).flat_map(|_| settings) {
            match self.rehearse(*factors, &mut random, &mut added) {
                Err(error) if !error.is_passing() => return Err(error),
                rehearsed => failure = rehearsed.err().or(failure),
            }
            progress();
        }
        failure.filter(|_| added == 0).map_or(Ok(added), Err)
    }

    /// Caches a suggestion that suits anyone, as warming does.
    pub fn preset(
        &mut self,
        factors: Factors,
        cues: &Cues,
        utterance: &str,
        suggestion: &Suggestion,
    ) -> Result<(), Error> {
        let (occasion, embedding) =
            (Occasion { factors, cues: cues.clone(), ..Occasion::default() }, &self.embed(utterance)?);
        self.memory.keep(Entry { occasion, utterance, embedding, suggestion, facts: &[] })
    }

    pub(crate) fn act(&mut self, role: &Role, history: &[Turn]) -> Result<Turn, Error> {
        let values = json!({
            "role": role.party,
            "factors": role.factors.names(),
            "persona": role.persona,
            "history": history,
            "cues": role.cues.names(),
            "advice": role.advice.map(Suggestion::text),
        });
        let read =
            |answer: &Value| answer["say"].as_str().map(one_line).filter(|it| it.contains(char::is_alphanumeric));
        Ok(Turn { speaker: role.party, text: ask(&mut *self.model, &self.prompts.role, &values, &|| true, read)? })
    }

    fn rehearse(&mut self, factors: Factors, random: &mut ChaCha8Rng, added: &mut usize) -> Result<(), Error> {
        let mut history = Vec::new();
        for left in (0..WARMING_TURNS).rev() {
            // Most of a real conversation has no cue that calls for anything.
            let cues = &if random.random_bool(0.5) { Cues::default() } else { draw_cues(random) };
            let partner = Role { party: Party::Partner, factors, persona: &[], cues, advice: None };
            let said = self.act(&partner, &history)?;
            let (occasion, key) =
                (Occasion { factors, cues: cues.clone(), ..Occasion::default() }, self.embed(&said.text)?);
            let suggestion = match self.memory.look_up(&occasion, &said.text, &key, self.threshold)? {
                Some(cached) => cached,
                None => {
                    let values = json!({
                        "factors": factors.names(), "goal": "", "wearer": [], "partner": [], "weather": null, "news": [],
                        "history": [], "utterance": said.text, "is_partial": false, "cues": cues.names(),
                    });
                    let made = ask(&mut *self.model, &self.prompts.suggest, &values, &|| true, Suggestion::of_answer)?;
                    self.preset(factors, cues, &said.text, &made)?;
                    *added += 1;
                    made
                }
            };
            history.push(said);
            if left > 0 {
                history.push(self.act(&Role { party: Party::Wearer, advice: Some(&suggestion), ..partner }, &history)?);
            }
        }
        Ok(())
    }
}

/// Any of the six expressions, and now and then a gesture or a wrong distance.
pub(crate) fn draw_cues(random: &mut ChaCha8Rng) -> Cues {
    let expression = Expression::ALL[1..].choose(random).copied().unwrap_or_default();
    let gesture = Gesture::ALL.choose(random).copied().filter(|_| random.random_bool(0.3));
    let distance = [Distance::TooClose, Distance::TooFar].choose(random).copied().filter(|_| random.random_bool(0.2));
    Cues { expression, gestures: Vec::from_iter(gesture), distance: distance.unwrap_or(Distance::Proper) }
}
