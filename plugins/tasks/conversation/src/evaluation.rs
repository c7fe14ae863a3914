//! The paper's role-play evaluation, with a model as the judge.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    Adviser, Cues, Error, Factors, LanguageModel, Meeting, Memory, Party, Query, Script, Suggestion, Turn,
    model::ask,
    named::named,
    roleplay::{Role, draw_cues},
    script::Conversation,
    words::one_line,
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

named! {
    /// Where the partner's first words in a role-play come from.
    #[derive(Default)]
    Opening {
        #[default]
        Model = "model",
        Script = "script",
    }
}

/// What to evaluate, and how much.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Plan {
    /// From the start of the script.
    pub conversations: usize,
    /// Of the partner's, in each role-play.
    pub turns: usize,
    /// Draws the partner's cues.
    pub seed: u64,
    /// They come after a conversation's own, and before the paper's scenarios.
    pub factors: Factors,
    /// The wearer's description of the meeting, which may be empty.
    pub goal: String,
    /// The model also opens a conversation in whose script the partner says nothing.
    pub opening: Opening,
}

/// One suggestion, and what the judge made of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Scored {
    /// The conversation's.
    pub id: Value,
    /// Its place in the script, from 0. Several may have one id.
    pub conversation: usize,
    /// The setting that it was played in.
    pub factors: Factors,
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
    /// The judge's reasons.
    pub analysis: String,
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
    /// Of the means, over conversations. `None` with fewer than two.
    pub standard_errors: Option<[f64; 3]>,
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
    /// remembers is neither used nor changed. Without a `judge`, the adviser's model judges itself. `progress` hears of
    /// each conversation.
    ///
    /// A failure that would recur ends it early, and is the last of [`Evaluation::failures`].
    pub fn run(
        adviser: &mut Adviser,
        script: &Script,
        plan: &Plan,
        mut judge: Option<Box<dyn LanguageModel>>,
        mut progress: impl FnMut(),
    ) -> Result<Self, Error> {
        let (mut evaluation, mut random) = (Self::default(), ChaCha8Rng::seed_from_u64(plan.seed));
        for (place, conversation) in script.conversations.iter().take(plan.conversations).enumerate() {
            let cues = Vec::from_iter((0..plan.turns).map(|_| draw_cues(&mut random)));
            let own = std::mem::replace(&mut adviser.memory, Memory::transient()?);
            let played = evaluation.play(adviser, &mut judge, plan, (place, conversation), &cues);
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
                self.rows
                    .iter()
                    .any(|it| (it.conversation, it.turn, it.method) == (row.conversation, row.turn, *method))
            };
            Method::ALL.iter().all(has)
        };
        let paired = Vec::from_iter(self.rows.iter().filter(is_paired));
        let summarise = |&method: &Method| {
            let own = Vec::from_iter(paired.iter().copied().filter(|row| row.method == method));
            let mean = |at: usize| own.iter().map(|row| f64::from(row.scores[at])).sum::<f64>() / own.len() as f64;
            let means = (!own.is_empty()).then(|| [0, 1, 2].map(mean));
            Summary { method, n: own.len(), means, standard_errors: means.and_then(|it| standard_errors(&own, it)) }
        };
        Method::ALL.iter().map(summarise).collect()
    }

    /// All of it, marked as simulated and as labelled by `judge`.
    pub fn to_json(&self, plan: &Plan, model: &str, judge: &str) -> Value {
        json!({
            "simulated": true,
            "labels": "model-labelled",
            "model": model,
            "judge": judge,
            "plan": plan,
            "criteria": CRITERIA,
            "summary": self.summary(),
            "rows": self.rows,
            "failures": self.failures,
        })
    }

    fn play(
        &mut self,
        adviser: &mut Adviser,
        judge: &mut Option<Box<dyn LanguageModel>>,
        plan: &Plan,
        (place, script): (usize, &Conversation),
        cues: &[Cues],
    ) -> Result<(), Error> {
        let Some(first_cues) = cues.first() else { return Ok(()) };
        let scenario = Factors::SCENARIOS[place % Factors::SCENARIOS.len()];
        let factors = script.factors.map_or(plan.factors.or(scenario), |own| own.or(plan.factors));
        let meeting =
            Meeting { partner: Some("partner-1".into()), factors, goal: plan.goal.clone(), ..Meeting::default() };
        let past = Vec::from_iter(script.turns.iter().map(|it| Turn { speaker: it.speaker, text: it.text.clone() }));
        let learned = adviser.learn(&meeting, &past)?;
        // Where the script has no personas, the learned ones are all that the actors and the judge can go by.
        let personas =
            [(Party::Wearer, &script.persona_a), (Party::Partner, &script.persona_b)].map(|(party, given)| {
                let learned = || learned.iter().filter(|it| it.party == party).map(|it| it.text.clone()).collect();
                given.clone().filter(|given| !given.is_empty()).unwrap_or_else(learned)
            });
        let partner = Role { party: Party::Partner, factors, persona: &personas[1], cues: first_cues, advice: None };
        let opening = match past.iter().find(|it| it.speaker == Party::Partner && !it.text.trim().is_empty()) {
            Some(first) if plan.opening == Opening::Script => {
                Turn { speaker: Party::Partner, text: one_line(&first.text) }
            }
            _ => adviser.act(&partner, &[])?,
        };
        for &method in Method::ALL {
            let (mut history, mut said) = (Vec::new(), opening.clone());
            let played = cues.iter().enumerate().try_for_each(|(turn, shown)| {
                let (utterance, cues_now) = (said.text.clone(), shown.clone());
                let query = Query { utterance, cues: cues_now, history: history.clone(), ..Query::default() };
                let suggestion = adviser.suggest_by(method, &meeting, &query)?;
                let (scores, analysis) = adviser.judge(judge, &personas, &query, &suggestion)?;
                let (id, Query { utterance, cues: cues_now, .. }) = (script.id.clone(), query);
                self.rows.push(Scored {
                    id,
                    conversation: place,
                    factors,
                    turn,
                    method,
                    utterance,
                    cues: cues_now,
                    suggestion: suggestion.clone(),
                    scores,
                    analysis,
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

/// The turns of one conversation are not independent, so their deviations are summed before they are squared.
fn standard_errors(rows: &[&Scored], means: [f64; 3]) -> Option<[f64; 3]> {
    let mut deviations = BTreeMap::<usize, [f64; 3]>::new();
    for row in rows {
        let sums = deviations.entry(row.conversation).or_default();
        *sums = [0, 1, 2].map(|at: usize| sums[at] + f64::from(row.scores[at]) - means[at]);
    }
    let count = deviations.len() as f64;
    let error = |at: usize| {
        let squares = deviations.values().map(|sums| sums[at] * sums[at]).sum::<f64>();
        (squares * count / (count - 1.0)).sqrt() / rows.len() as f64
    };
    (deviations.len() > 1).then(|| [0, 1, 2].map(error))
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

    /// The scores and their reasons, from the `other` model if there is one. It is not told the method.
    fn judge(
        &mut self,
        other: &mut Option<Box<dyn LanguageModel>>,
        [wearer, partner]: &[Vec<String>; 2],
        query: &Query,
        suggestion: &Suggestion,
    ) -> Result<([u8; 3], String), Error> {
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
            Some(([a?, b?, c?], one_line(answer["analysis"].as_str().unwrap_or_default())))
        };
        let model = other.as_mut().unwrap_or(&mut self.model);
        ask(&mut **model, &self.prompts.judge, &values, &|| true, read)
    }
}
