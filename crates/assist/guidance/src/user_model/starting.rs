//! A starting model: earlier people's times, in place of an activity file's guesses.

use std::{collections::BTreeMap, sync::Arc};

use sightline_files::{Problem, Problems};

use super::{
    StepTimes,
    earlier::{Pooled, Spreads, StepTime},
    population::LEAST_SPREAD,
};
use crate::{Activity, Step, log::key};

/// How far off typed times are, as standard deviations of the log: all alike, each type besides, and each step besides.
const GUESSES_ERR: [f64; 3] = [0.4, 0.3, 0.25];
/// What an activity file may give a step, at the least.
const LEAST_S: f64 = 0.1;

/// Corrects a typed time, of this activity's steps or of another's. Timings are stored with their typed times, so a
/// user model means the same in trials with and without starting times.
#[derive(Debug)]
pub(crate) struct Correction {
    /// By step: the log of what earlier people took, and its variance.
    steps: BTreeMap<String, (f64, f64)>,
    /// The log of the factor for each type, and for any other.
    types: BTreeMap<String, f64>,
    shared: f64,
    /// The part of that which is the earlier people's own pace.
    by_chance: f64,
}

impl Correction {
    pub fn seconds(&self, step: &str, step_type: &str, typed_s: f32) -> f32 {
        let (typed_s, of_type) = (f64::from(typed_s), self.types.get(step_type).copied().unwrap_or(self.shared));
        let own =
            self.steps.get(&key(step)).map(|(log_s, variance)| Evidence::of(log_s - libm::log(typed_s), *variance));
        let factor = libm::exp(own.unwrap_or_default().within(of_type, GUESSES_ERR[2]) - self.by_chance);
        (typed_s * factor).max(LEAST_S) as f32
    }
}

/// Evidence of the log of the factor by which typed times are off.
#[derive(Clone, Copy, Default)]
struct Evidence {
    /// Weighted by `precision`.
    sum: f64,
    precision: f64,
}

impl Evidence {
    fn of(value: f64, variance: f64) -> Self {
        Self { sum: value / variance, precision: 1.0 / variance }
    }

    fn add(&mut self, other: Self) {
        (self.sum, self.precision) = (self.sum + other.sum, self.precision + other.precision);
    }

    /// What it says of the group whose members differ by that spread.
    fn of_group(self, spread: f64) -> Self {
        let kept = 1.0 / (1.0 + self.precision * spread * spread);
        Self { sum: self.sum * kept, precision: self.precision * kept }
    }

    /// The best guess for one member of such a group: the group's own, and as far from it as the evidence goes.
    fn within(self, group: f64, spread: f64) -> f64 {
        (self.sum + group / (spread * spread)) / (self.precision + 1.0 / (spread * spread))
    }
}

impl Activity {
    /// Replaces the stranger's times of the steps that are done by hand with what earlier people took, and the
    /// template's spreads with theirs if they were enough. A step that nobody did keeps its typed time, scaled by what
    /// is known of its type, or else of all steps. Thin evidence moves a time only part of the way.
    ///
    /// Call it once. Ask [`StepTimes::is_simulated`] before a person meets the result.
    pub fn start_from(&mut self, times: &StepTimes) -> Result<(), Problems> {
        let pooled = &times.pooled;
        let steps = self.log_times(pooled);
        let (of_steps, mut of_types) = self.evidence(pooled, &steps);
        let [all_err, type_errs, step_errs] = GUESSES_ERR;
        for (&step, evidence) in &of_steps {
            of_types.entry(self.steps[step].rule.step_type).or_default().add(evidence.of_group(step_errs));
        }
        if of_types.is_empty() {
            let message = format!("no step here is a step of “{}”, or has one of its step types", self.title());
            let remedy = "Use the steps.csv of a study with like tasks, and keep its column `step_type`.";
            return Err(Problem { line: Some(times.line), ..Problem::of_file(&times.file, message, remedy) }.into());
        }
        let mut of_all = Evidence::default();
        of_types.values().for_each(|evidence| of_all.add(evidence.of_group(type_errs)));
        if let Some(spreads) = pooled.spreads {
            self.take_spreads(spreads);
        }
        // A few people may be slow or quick by chance, which shows in all steps alike and is no fault of the guesses.
        let chance = f64::from(self.template.person * self.template.person) / pooled.people.max(1) as f64;
        let shared = of_all.within(0.0, (all_err * all_err + chance).sqrt());
        let by_chance = shared * chance / (all_err * all_err + chance);
        let types = of_types.iter().map(|(&at, it)| (self.step_types[at].name.clone(), it.within(shared, type_errs)));
        let correction = Correction { steps, types: types.collect(), shared, by_chance };
        for step in self.steps.iter_mut().filter(|step| is_by_hand(step)) {
            step.typed_s = Some(step.seconds);
            step.seconds = correction.seconds(&step.id, &self.step_types[step.rule.step_type].name, step.seconds);
        }
        self.correction = Some(Arc::new(correction));
        Ok(())
    }

    /// As [`Correction::steps`], with every modality on.
    fn log_times(&self, pooled: &Pooled) -> BTreeMap<String, (f64, f64)> {
        let modalities = Vec::from_iter(self.modalities.iter().map(|it| (key(&it.name), libm::log(it.without.into()))));
        let is_told = pooled.steps.iter().any(|time| modalities.iter().any(|(name, _)| time.on.contains_key(name)));
        let [family, step_type, noise] = [self.template.family, self.template.step_type, self.template.noise]
            .map(|spread| f64::from(spread).max(LEAST_SPREAD))
            .map(|spread| spread * spread);
        let times = pooled.steps.iter().filter(|time| time.people > 0 && time.timings > 0).map(|time| {
            let off = modalities.iter().map(|(name, cost)| cost * (1.0 - time.on.get(name).unwrap_or(&0.0)));
            let log_s = libm::log(time.typical_s.max(LEAST_S)) - if is_told { off.sum() } else { 0.0 };
            let variance = (family + step_type) / time.people as f64 + noise / time.timings as f64;
            (time.step.clone(), (log_s, variance))
        });
        times.collect()
    }

    /// By step, what is known of this activity's own. By type, what the steps of other activities tell.
    fn evidence(
        &self,
        pooled: &Pooled,
        steps: &BTreeMap<String, (f64, f64)>,
    ) -> (BTreeMap<usize, Evidence>, BTreeMap<usize, Evidence>) {
        let ids = BTreeMap::from_iter(self.steps.iter().enumerate().map(|(at, step)| (key(&step.id), at)));
        let (mut of_steps, mut of_types) = (BTreeMap::new(), BTreeMap::<_, Evidence>::new());
        for (time, &(log_s, variance)) in pooled.steps.iter().filter_map(|it| Some((it, steps.get(&it.step)?))) {
            let against = |typed_log_s: f64| Evidence::of(log_s - typed_log_s, variance);
            if let Some(&at) = ids.get(&time.step) {
                let step = Some(&self.steps[at]).filter(|step| is_by_hand(step));
                of_steps.extend(step.map(|step| (at, against(libm::log(step.seconds.into())))));
            } else if let Some((step_type, typed_log_s)) = self.typed_like(time) {
                of_types.entry(step_type).or_default().add(against(typed_log_s).of_group(GUESSES_ERR[2]));
            }
        }
        (of_steps, of_types)
    }

    /// The type of another activity's step, and the log of the time that was probably typed for it: that of its
    /// namesakes here, as `steak.salt` is one of `fish.salt`, or else of all steps of its type. If the table has no
    /// types, its namesakes must agree on one. Confirmed steps share a type and nothing else.
    fn typed_like(&self, time: &StepTime) -> Option<(usize, f64)> {
        let is_typed = !time.step_type.is_empty();
        let is_of_type = |step: &Step| !is_typed || key(&self.step_types[step.rule.step_type].name) == time.step_type;
        let alike = self.steps.iter().filter(|step| step.confirmed.is_none() && is_by_hand(step) && is_of_type(step));
        let is_namesake = |step: &&Step| time.step.ends_with(&key(&format!(".{}", step.written_id)));
        let mut steps = Vec::from_iter(alike.clone().filter(is_namesake));
        if steps.is_empty() && is_typed {
            steps.extend(alike);
        }
        let step_type = steps.first()?.rule.step_type;
        let log_s = steps.iter().map(|step| libm::log(step.seconds.into())).sum::<f64>() / steps.len() as f64;
        steps.iter().all(|step| step.rule.step_type == step_type).then_some((step_type, log_s))
    }

    /// A habit is a part of what was taken for noise. It is shared out between family and type as the file has them.
    fn take_spreads(&mut self, Spreads { person, today_share, habit, noise }: Spreads) {
        let (template, least) = (&mut self.template, LEAST_SPREAD as f32);
        (template.person, template.noise) = (person, noise);
        template.today_share = today_share.unwrap_or(template.today_share);
        let typed = libm::hypotf(template.family, template.step_type);
        if let Some(habit) = habit.filter(|_| typed > 0.0) {
            let scale = habit.max(least) / typed;
            (template.family, template.step_type) = (template.family * scale, template.step_type * scale);
            template.noise = (noise * noise - habit * habit).max(least * least).sqrt();
        }
    }
}

/// A step that is typed to take no time only marks a place in the order.
fn is_by_hand(step: &Step) -> bool {
    !step.has_fixed_time() && step.seconds > 0.0
}
