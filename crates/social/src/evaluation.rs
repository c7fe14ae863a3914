//! The paper's role-play evaluation, with the model as the judge.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    Adviser, Cues, Error, Factors, Meeting, Memory, Party, Query, Script, Suggestion, Turn,
    model::ask,
    named::named,
    roleplay::{Role, draw_cues},
    script::Conversation,
};

const CRITERIA: [&str; 3] = ["personalisation", "engagement", "cues"];

named! {
    /// A way to make suggestions: the whole system, its two ablations, and the two baselines.
    Method {
        Full = "full",
        WithoutPersonas = "without_personas",
        WithoutCues = "without_cues",
        ZeroShot = "zero_shot",
        StepByStep = "step_by_step",
    }
}

/// How much to evaluate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Plan {
    /// From the start of the script.
    pub conversations: usize,
    /// Of the partner's, in each role-play.
    pub turns: usize,
    /// Draws the partner's cues.
    pub seed: u64,
}

/// One suggestion, and what the judge made of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Scored {
    /// The conversation's.
    pub id: Value,
    /// Counts the partner's turns, from 0.
    pub turn: usize,
    /// What made it.
    pub method: Method,
    /// What the partner said.
    pub utterance: String,
    /// What they showed.
    pub cues: Cues,
    /// What the wearer read.
    pub suggestion: Suggestion,
    /// Personalisation, engagement and use of cues, each from 1 to 5.
    pub scores: [u8; 3],
}

/// A method's means.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    /// Whose.
    pub method: Method,
    /// How many turns were scored for every method. Only those count.
    pub n: usize,
    /// As [`Scored::scores`]. `None` without any.
    pub means: Option<[f64; 3]>,
}

/// The result. Its conversations are simulated, and its scores model-labelled.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Evaluation {
    /// Every suggestion that was scored.
    pub rows: Vec<Scored>,
    /// Why others were not.
    pub failures: Vec<String>,
}

impl Evaluation {
    /// For each conversation of the script, learns both personas from it, and has the two meet again once for each
    /// method. All methods get the same opening and the same cues. The cache takes no part, and what the adviser
    /// remembers is neither used nor changed. `progress` hears of each conversation.
    ///
    /// A failure that would recur ends it early, and is the last of [`Evaluation::failures`].
    pub fn run(adviser: &mut Adviser, script: &Script, plan: Plan, mut progress: impl FnMut()) -> Result<Self, Error> {
        let (mut evaluation, mut random) = (Self::default(), ChaCha8Rng::seed_from_u64(plan.seed));
        for (conversation, scenario) in
            script.conversations.iter().take(plan.conversations).zip(Factors::SCENARIOS.iter().cycle())
        {
            let cues = Vec::from_iter((0..plan.turns).map(|_| draw_cues(&mut random)));
            let own = std::mem::replace(&mut adviser.memory, Memory::transient()?);
            let played = evaluation.play(adviser, conversation, conversation.factors.unwrap_or(*scenario), &cues);
            adviser.memory = own;
            match played {
                Err(error) if !error.is_passing() && evaluation.rows.is_empty() => return Err(error),
                Err(error) => {
                    evaluation.failures.push(format!("{}: {error}", conversation.name()));
                    if !error.is_passing() {
                        break;
                    }
                }
                Ok(()) => {}
            }
            progress();
        }
        Ok(evaluation)
    }

    /// In the order of [`Method::ALL`].
    pub fn summary(&self) -> Vec<Summary> {
        let is_paired = |row: &&Scored| {
            let has = |method: &Method| {
                self.rows.iter().any(|it| (&it.id, it.turn, it.method) == (&row.id, row.turn, *method))
            };
            Method::ALL.iter().all(has)
        };
        let paired = Vec::from_iter(self.rows.iter().filter(is_paired));
        let summarise = |&method: &Method| {
            let own = Vec::from_iter(paired.iter().filter(|row| row.method == method));
            let mean = |at: usize| own.iter().map(|row| f64::from(row.scores[at])).sum::<f64>() / own.len() as f64;
            Summary { method, n: own.len(), means: (!own.is_empty()).then(|| [0, 1, 2].map(mean)) }
        };
        Method::ALL.iter().map(summarise).collect()
    }

    /// All of it, marked as simulated and as labelled by `model`.
    pub fn to_json(&self, model: &str) -> Value {
        json!({
            "simulated": true,
            "labels": "model-labelled",
            "model": model,
            "criteria": CRITERIA,
            "summary": self.summary(),
            "rows": self.rows,
            "failures": self.failures,
        })
    }

    fn play(
        &mut self,
        adviser: &mut Adviser,
        script: &Conversation,
        factors: Factors,
        cues: &[Cues],
    ) -> Result<(), Error> {
        let Some(first_cues) = cues.first() else { return Ok(()) };
        let meeting = Meeting { partner: Some("partner-1".into()), factors, ..Meeting::default() };
        let past = Vec::from_iter(script.turns.iter().map(|it| Turn { speaker: it.speaker, text: it.text.clone() }));
        let learned = adviser.learn(&meeting, &past)?;
        // Where the script has no personas, the learned ones are all that the actors and the judge can go by.
        let personas =
            [(Party::Wearer, &script.persona_a), (Party::Partner, &script.persona_b)].map(|(party, given)| {
                let learned = || learned.iter().filter(|it| it.party == party).map(|it| it.text.clone()).collect();
                given.clone().filter(|given| !given.is_empty()).unwrap_or_else(learned)
            });
        let partner = Role { party: Party::Partner, factors, persona: &personas[1], cues: first_cues, advice: None };
        let opening = adviser.act(&partner, &[])?;
        for &method in Method::ALL {
            let (mut history, mut said) = (Vec::new(), opening.clone());
            let played = cues.iter().enumerate().try_for_each(|(turn, shown)| {
                let (utterance, cues_now) = (said.text.clone(), shown.clone());
                let query = Query { utterance, cues: cues_now, history: history.clone(), ..Query::default() };
                let suggestion = adviser.suggest_by(method, &meeting, &query)?;
                let scores = adviser.judge(&personas, &query, &suggestion)?;
                let (id, Query { utterance, cues: cues_now, .. }) = (script.id.clone(), query);
                self.rows.push(Scored {
                    id,
                    turn,
                    method,
                    utterance,
                    cues: cues_now,
                    suggestion: suggestion.clone(),
                    scores,
                });
                if let Some(next) = cues.get(turn + 1) {
                    let advice = Some(&suggestion);
                    let wearer = Role { party: Party::Wearer, factors, persona: &personas[0], cues: shown, advice };
                    history.push(said.clone());
                    history.push(adviser.act(&wearer, &history)?);
                    said = adviser.act(&Role { cues: next, ..partner }, &history)?;
                }
                Ok::<_, Error>(())
            });
            match played {
                Err(error) if error.is_passing() => self.failures.push(format!("{}, {method}: {error}", script.name())),
                played => played?,
            }
        }
        Ok(())
    }
}

impl Adviser {
    fn suggest_by(&mut self, method: Method, meeting: &Meeting, query: &Query) -> Result<Suggestion, Error> {
        let (mut values, mut prompt) = (self.fill(meeting, query)?.values, &self.prompts.suggest);
        match method {
            Method::Full => {}
            Method::WithoutPersonas => (values["wearer"], values["partner"]) = (json!([]), json!([])),
            Method::WithoutCues => values["cues"] = json!([]),
            Method::ZeroShot | Method::StepByStep => {
                let step_by_step = method == Method::StepByStep;
                values =
                    json!({ "history": query.history, "utterance": query.utterance, "step_by_step": step_by_step });
                prompt = &self.prompts.baseline;
            }
        }
        ask(&mut *self.model, prompt, &values, &|| true, Suggestion::of_answer)
    }

    /// The judge is not told the method.
    fn judge(
        &mut self,
        [wearer, partner]: &[Vec<String>; 2],
        query: &Query,
        suggestion: &Suggestion,
    ) -> Result<[u8; 3], Error> {
        let values = json!({
            "wearer": wearer,
            "partner": partner,
            "history": query.history,
            "utterance": query.utterance,
            "cues": query.cues.names(),
            "suggestion": suggestion.text(),
        });
        let read = |answer: &Value| {
            let [a, b, c] =
                CRITERIA.map(|name| answer[name].as_u64().filter(|it| (1..=5).contains(it)).map(|it| it as u8));
            Some([a?, b?, c?])
        };
        ask(&mut *self.model, &self.prompts.judge, &values, &|| true, read)
    }
}
