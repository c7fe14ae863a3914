//! What is known of one person: how long their steps take, and which modalities they like.
//!
//! Durations are a Bayesian linear model of the log of the time taken over the time expected of a stranger. A step
//! shares effects with every other (the person's pace, each modality), with its family and with its type, so what
//! is learned of one carries over to those like it, and only as far as the evidence goes.
//!
//! The pace has a part that lasts, and a part that is drawn afresh for each performance.

mod earlier;
mod effects;
mod forecast;
mod history;
mod population;
mod starting;

use std::{collections::BTreeSet, sync::Arc};

pub use earlier::StepTimes;
use effects::Effects;
pub use forecast::Forecast;
pub use history::History;
use serde::{Deserialize, Serialize};
pub(crate) use starting::Correction;

use crate::{
    Activity, Modalities, Step,
    activity::{Modality, Template},
};

/// The degrees of freedom of the Student's t by which an outlier counts for less.
const TAIL: f32 = 4.0;
/// The template's noise counts as much as this many timings.
const NOISE_PRIOR: f32 = 6.0;
/// People differ this many times more in how they do with no words at all than in how they do without one modality.
const WORDLESS: f32 = 2.0;
/// What is left of a switch's weight after each later switch of that modality, if it is for the same type of step.
const FADE: f32 = 0.5;

/// All that was observed of a person. This is the stored form: it names step types and modalities, so it still
/// applies when the activity changes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct UserModel {
    format: Format,
    timings: Vec<Timing>,
    switches: Vec<Switch>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Format {
    #[default]
    #[serde(rename = "user-model/1")]
    One,
}

/// One step, from its cue to its goal, with nothing else in between.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timing {
    /// The step's id.
    pub step: String,
    /// Its type.
    pub step_type: String,
    /// That type's family.
    pub family: String,
    /// Those that were on.
    pub modalities: Vec<String>,
    /// What the activity's file expects of a stranger with every modality on.
    pub nominal_s: f32,
    /// What it took.
    pub seconds: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Switch {
    step_type: String,
    family: String,
    modality: String,
    on: bool,
}

/// A log-normal belief about a duration.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The best single guess, in seconds.
    pub median_s: f32,
    /// The standard deviation of the duration's natural log: the model's doubt and the person's own variation.
    pub spread: f32,
}

impl Estimate {
    /// The expected seconds.
    pub(crate) fn mean_s(self) -> f32 {
        self.median_s * libm::expf(self.spread * self.spread / 2.0)
    }

    /// The seconds that 19 in 20 attempts stay under.
    pub fn slow_s(self) -> f32 {
        self.median_s * libm::expf(1.645 * self.spread)
    }
}

#[derive(Debug, Clone)]
struct StepType {
    name: String,
    family: String,
}

/// A [`UserModel`] fitted to an activity, during one performance of it.
#[derive(Debug, Clone)]
pub struct Estimator {
    template: Template,
    correction: Option<Arc<Correction>>,
    modalities: Vec<Modality>,
    step_types: Vec<StepType>,
    model: UserModel,
    families: Vec<String>,
    effects: Effects,
    /// For each timing: its type, if this activity has that, and its modalities.
    tried: Vec<(Option<usize>, Modalities)>,
    /// The weighted sum of squares behind the noise's variance, and its weight.
    noise: (f32, f32),
}

impl Estimator {
    /// Starts a performance, knowing what lasts from those before.
    ///
    /// The stored timings do not say where a performance ended, so one is taken to end when a step comes again.
    pub fn new(activity: &Activity, model: UserModel) -> Self {
        let step_types =
            activity.step_types.iter().map(|it| StepType { name: it.name.clone(), family: it.family.clone() });
        let mut estimator =
            Self::stranger(activity.template.clone(), activity.modalities.clone(), step_types.collect());
        (estimator.model.switches, estimator.correction) = (model.switches, activity.correction.clone());
        let mut done = BTreeSet::new();
        for timing in model.timings {
            if done.contains(&timing.step) {
                estimator.end_performance();
                done.clear();
            }
            done.insert(timing.step.clone());
            estimator.learn(timing);
        }
        if !done.is_empty() {
            estimator.end_performance();
        }
        estimator
    }

    fn stranger(template: Template, modalities: Vec<Modality>, step_types: Vec<StepType>) -> Self {
        let mut families: Vec<String> = step_types.iter().map(|step_type| step_type.family.clone()).collect();
        families.sort();
        families.dedup();
        let (count, combinations) = (modalities.len(), 1 << modalities.len());
        let group =
            |own: f32, modality: f32| [vec![own], vec![modality; count], vec![template.interaction; combinations]];
        let spreads = [
            group(template.person, template.modality).concat(),
            group(template.family, template.interaction).concat().repeat(families.len()),
            group(template.step_type, template.interaction).concat().repeat(step_types.len()),
            vec![WORDLESS * template.modality],
        ];
        let priors = spreads.iter().flatten().map(|spread| spread * spread).collect();
        let effects = Effects::new(priors, (1.0 - template.today_share) * template.person * template.person);
        let noise = (NOISE_PRIOR * template.noise * template.noise, NOISE_PRIOR);
        let (model, tried) = (UserModel::default(), Vec::new());
        Self { template, correction: None, modalities, step_types, model, families, effects, tried, noise }
    }

    /// What was observed, to store.
    pub fn model(&self) -> &UserModel {
        &self.model
    }

    /// How long a step of this activity will take with those modalities on.
    pub fn estimate(&self, step: &Step, modalities: Modalities) -> Estimate {
        self.belief(&self.effects_for(step, modalities), step.seconds, modalities)
    }

    /// The median of [`Self::estimate`], for much less work.
    pub(crate) fn median_s(&self, step: &Step, modalities: Modalities) -> f32 {
        self.median_of(&self.effects_for(step, modalities), step.seconds, modalities)
    }

    /// What this model would have expected of a step that was timed.
    pub fn predict(&self, timing: &Timing) -> Estimate {
        let (effects, modalities) = self.effects_of(timing);
        self.belief(&effects, self.stranger_s(timing), modalities)
    }

    /// Takes in a timing of this performance.
    pub fn learn(&mut self, timing: Timing) {
        self.learn_with_doubt(timing, 0.0);
    }

    /// `doubt` is the variance of the log of the timing's `nominal_s`.
    fn learn_with_doubt(&mut self, timing: Timing, doubt: f32) {
        let (effects, modalities) = self.effects_of(&timing);
        let expected = self.belief(&effects, self.stranger_s(&timing), modalities);
        let (noise, total) = (self.noise.0 / self.noise.1, expected.spread * expected.spread + doubt);
        let surprise = libm::logf(timing.seconds.max(f32::EPSILON) / expected.median_s);
        let weight = ((TAIL + 1.0) / (TAIL + surprise * surprise / total)).min(1.0);
        self.effects.observe(&effects, surprise, total - noise + noise / weight);
        self.noise = (self.noise.0 + weight * surprise * surprise * noise / total, self.noise.1 + 1.0);
        self.tried.push((self.step_type(&timing.step_type), modalities));
        self.model.timings.push(timing);
    }

    /// Forgets the part of the pace that does not last.
    fn end_performance(&mut self) {
        let Template { person, today_share, .. } = self.template;
        self.effects.redraw_today(today_share * person * person);
    }

    /// Between performances, keeps only a share of what was learned of the lasting pace.
    fn fade_pace(&mut self, kept: f32) {
        let Template { person, today_share, .. } = self.template;
        self.effects.fade_lasting(kept, (1.0 - kept * kept) * (1.0 - today_share) * person * person);
        self.end_performance();
    }

    /// Takes in that the person turned a modality on or off during a step.
    pub(crate) fn learn_switch(&mut self, step: &Step, modality: usize, on: bool) {
        let Some(modality) = self.modalities.get(modality) else { return };
        let step_type = &self.step_types[step.rule.step_type];
        let (family, modality) = (step_type.family.clone(), modality.name.clone());
        self.model.switches.push(Switch { step_type: step_type.name.clone(), family, modality, on });
    }

    /// From -1, sure to want it off for such a step, to 1, sure to want it on.
    pub fn preference(&self, step: &Step, modality: usize) -> f32 {
        let Some(modality) = self.modalities.get(modality) else { return 0.0 };
        let (step_type, template) = (&self.step_types[step.rule.step_type], &self.template);
        let (mut sum, mut weight) = (0.0, 0.0);
        for switch in self.model.switches.iter().filter(|switch| switch.modality == modality.name) {
            let likeness = match (switch.step_type == step_type.name, switch.family == step_type.family) {
                (true, _) => 1.0,
                (false, true) => template.same_family,
                (false, false) => template.other_family,
            };
            let kept = 1.0 - FADE * likeness.min(1.0);
            (sum, weight) = (sum * kept + if switch.on { likeness } else { -likeness }, weight * kept + likeness);
        }
        sum / (weight + 1.0)
    }

    /// How much a timing with those modalities would repeat what is known. That is how often the step's type, and any
    /// step, was timed with just those, and then how far they would leave any modality or pair of them out of balance.
    /// Where combinations outnumber timings, that balance is what tells one modality's effect from another's.
    pub(crate) fn repetition(&self, step: &Step, modalities: Modalities) -> (usize, usize, usize) {
        let same = || self.tried.iter().filter(|tried| tried.1 == modalities);
        let count = self.modalities.len();
        let likeness = self.tried.iter().map(|tried| (1 + count).abs_diff(2 * tried.1.differences(modalities)).pow(2));
        (same().filter(|tried| tried.0 == Some(step.rule.step_type)).count(), same().count(), likeness.sum())
    }

    fn step_type(&self, name: &str) -> Option<usize> {
        self.step_types.iter().position(|step_type| step_type.name == name)
    }

    fn stranger_s(&self, Timing { step, step_type, nominal_s, .. }: &Timing) -> f32 {
        self.correction.as_ref().map_or(*nominal_s, |correction| correction.seconds(step, step_type, *nominal_s))
    }

    fn family(&self, name: &str) -> Option<usize> {
        self.families.iter().position(|family| family == name)
    }

    fn effects_for(&self, step: &Step, modalities: Modalities) -> Vec<usize> {
        let step_type = step.rule.step_type;
        self.effects(self.family(&self.step_types[step_type].family), Some(step_type), modalities)
    }

    fn effects_of(&self, timing: &Timing) -> (Vec<usize>, Modalities) {
        let on = self.modalities.iter().enumerate().filter(|(_, modality)| timing.modalities.contains(&modality.name));
        let modalities = on.fold(Modalities::default(), |set, (index, _)| set.with(index, true));
        (self.effects(self.family(&timing.family), self.step_type(&timing.step_type), modalities), modalities)
    }

    /// The effects that add up for a step. The person, each family and each type have a group: an effect of their
    /// own, one for each modality that is off, and one for the combination. The last effect of all is that of having
    /// no words, which is not the sum of lacking each way of giving them.
    fn effects(&self, family: Option<usize>, step_type: Option<usize>, modalities: Modalities) -> Vec<usize> {
        let count = self.modalities.len();
        let groups = [Some(0), family.map(|family| 1 + family), step_type.map(|index| 1 + self.families.len() + index)];
        let within = || {
            let off = (0..count).filter(|&modality| !modalities.has(modality)).map(|modality| 1 + modality);
            off.chain([0, 1 + count + modalities.index()])
        };
        let size = 1 + count + (1 << count);
        let has_words = self.modalities.iter().enumerate().any(|(index, it)| it.words && modalities.has(index));
        let wordless = (count > 0 && !has_words).then_some((1 + self.families.len() + self.step_types.len()) * size);
        let grouped = groups.into_iter().flatten().flat_map(|group| within().map(move |effect| group * size + effect));
        grouped.chain(wordless).collect()
    }

    fn median_of(&self, effects: &[usize], nominal_s: f32, modalities: Modalities) -> f32 {
        let off = self.modalities.iter().enumerate().filter(|(index, _)| !modalities.has(*index));
        let stranger_s = off.fold(nominal_s, |seconds, (_, modality)| seconds * modality.without);
        stranger_s * libm::expf(self.effects.mean(effects))
    }

    fn belief(&self, effects: &[usize], nominal_s: f32, modalities: Modalities) -> Estimate {
        Estimate {
            median_s: self.median_of(effects, nominal_s, modalities),
            spread: (self.effects.doubt(effects) + self.noise.0 / self.noise.1).sqrt(),
        }
    }
}
