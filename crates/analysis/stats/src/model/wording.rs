//! The model's results as sentences in APA style.

use super::{Cause, Caution, Contrast, Effect, EffectTest, Equivalence, Estimate, Fit, FittedModel, PlannedTest, Role};
use crate::{
    Correction, Sentence, Untestable,
    apa::{ALPHA, verdict},
    fixed,
    sentence::{p, short, words},
};

impl Untestable {
    /// What to say where [`crate::Sample::model`] gives this.
    pub fn instead_of_model(self) -> Sentence {
        words(format!("No model was fitted: {self}."))
    }
}

impl EffectTest {
    /// Such as `F(1, 10) = 28.31, p < .001`, with no full stop.
    pub fn sentence(&self) -> Sentence {
        words(format!("*F*({}, {}) = {}, {}", short(self.df1), short(self.df2), fixed(self.f, 2), p(self.p)))
    }
}

fn listed(names: &[&str]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
    }
}

impl FittedModel {
    /// The whole paragraph: [`FittedModel::description`], [`FittedModel::cautions`], the conditions' effects and pairs,
    /// and the effects of what was allowed for. `unit` may be empty.
    pub fn sentences(&self, unit: &str, correction: Correction) -> Vec<Sentence> {
        let mut all = [self.description(), self.cautions()].concat();
        let (conditions, others): (Vec<_>, Vec<_>) = self.effects.iter().partition(|it| it.role == Role::Condition);
        all.extend(conditions.iter().filter(|_| self.contrasts.len() > 1).map(|effect| self.effect_sentence(effect)));
        // A factor's levels at each level of the others are of interest where it interacts with them.
        let interacts = |factor: usize| {
            let is_open = |effect: &Effect| effect.test.map_or(true, |test| test.p < ALPHA);
            conditions.iter().any(|it| it.factors.len() > 1 && it.factors.contains(&factor) && is_open(it))
        };
        let families = self.contrasts.chunk_by(|a, b| (a.factor_index, a.at.len()) == (b.factor_index, b.at.len()));
        for family in families.filter(|family| family[0].at.is_empty() || interacts(family[0].factor_index)) {
            if let [only] = family {
                all.push(self.contrast_sentence(only, unit, correction));
                continue;
            }
            let opening = words("Contrasts of ").name(&family[0].factor).words(self.averaged(&family[0]));
            all.push(opening.words(format!(", {}, showed:", correction.in_words(family.len()))));
            all.extend(family.iter().map(|it| self.finding(Sentence::default(), it, unit, correction).item()));
        }
        all.extend(others.iter().map(|effect| self.effect_sentence(effect)));
        all
    }

    /// What was fitted to whom, as a methods section has it.
    pub fn description(&self) -> Vec<Sentence> {
        let Self { participants, observations, inner, .. } = self;
        let factors = Vec::from_iter(inner.varied().into_iter().map(|factor| inner.factors[factor].name.as_str()));
        let factors = factors.join(" × ");
        let names = inner.design.terms.iter().map(|term| match term.role {
            Role::Trend => "the trials’ mean place in the order",
            _ => term.name.as_str(),
        });
        let terms = listed(&Vec::from_iter([factors.as_str()].into_iter().chain(names)));
        let mut all = vec![match self.is_mixed() {
            true => words(format!("A linear mixed model was fitted to {observations} means of {participants} "))
                .words("participants, with fixed effects of ")
                .name(terms)
                .words(
                    " and a random intercept for each participant (REML, type III tests, Satterthwaite’s degrees \
                 of freedom).",
                ),
            false => words(format!(
                "A linear model was fitted to the means of {participants} participants, with \
             effects of "
            ))
            .name(terms)
            .words(" (type III tests)."),
        }];
        if let Fit::Unequal(.., cause) = inner.fit {
            let opening = match cause {
                Cause::Asked => "Each".into(),
                Cause::UnequalGroups => "The groups differ in size, so each".into(),
                Cause::Factorial => "Several factors vary within participants, so each".into(),
                Cause::Cells(chi2, df, chance) => {
                    format!("The variances were unequal, χ²({df}) = {}, {}, so each", fixed(chi2, 2), p(chance))
                }
                Cause::Differences => "The differences between conditions had unequal variances, so each".into(),
            };
            all.push(words(format!(
                "{opening} condition has a residual variance of its own, and the standard errors are cluster-robust \
                 (CR2), \
                 with Box’s approximation for *F*."
            )));
        }
        if self.is_singular {
            all.push(words("The variance between participants was estimated as zero (a singular fit)."));
        }
        if !inner.incomplete.is_empty() {
            all.push(words("It keeps those who lack a condition: ").name(inner.incomplete.join(", ")).words("."));
        }
        all
    }

    /// What the model could not allow for, and who is left out of it. A report should show these as warnings.
    pub fn cautions(&self) -> Vec<Sentence> {
        let sentence = |caution: &Caution| match caution {
            Caution::Confounded { role: Role::Period | Role::Trend, is_wholly: true, .. } => words(
                "Everyone met the conditions in the same order, so their differences include any practice or fatigue.",
            ),
            Caution::Confounded { name, is_wholly: true, .. } => words("The effect of ")
                .name(name)
                .words(" cannot be told from that of the conditions, so their differences include it."),
            Caution::Confounded { name, .. } => words("The effect of ").name(name).words(
                " can only partly be told from that of the conditions, so some of their differences include it.",
            ),
            Caution::Redundant(name) => words("The model leaves out ")
                .name(name)
                .words(", which does not vary, or only together with its other terms."),
            Caution::Unknown(name) => words("The model leaves out ").name(name).words(", which nobody has a value of."),
            Caution::Lacking(name, ids) => {
                words("The model leaves out the values that have no ").name(format!("{name}: {}.", ids.join(", ")))
            }
        };
        self.inner.design.cautions.iter().map(sentence).collect()
    }

    /// One of [`FittedModel::effects`] as a sentence that stands alone.
    pub fn effect_sentence(&self, effect: &Effect) -> Sentence {
        let noun = match effect.factors.len() {
            1 if self.inner.varied().len() > 1 => "main effect of ",
            0 | 1 => "effect of ",
            _ => "interaction of ",
        };
        let names = Vec::from_iter(effect.factors.iter().map(|&factor| self.inner.factors[factor].name.as_str()));
        let name = if names.is_empty() { effect.term.clone() } else { names.join(" × ") };
        match effect.test {
            Ok(test) => {
                let opening = words(format!("The model showed {} {noun}", verdict(test.p))).name(name);
                opening.words(", ").then(test.sentence()).words(".")
            }
            Err(cause) => words(format!("The {noun}")).name(name).words(format!(" has no test: {cause}.")),
        }
    }

    /// One of [`FittedModel::contrasts`] as a sentence that stands alone.
    pub fn contrast_sentence(&self, contrast: &Contrast, unit: &str, correction: Correction) -> Sentence {
        let mut how = self.averaged(contrast).to_owned();
        if contrast.family > 1 {
            how += &format!(", {}", correction.in_words(contrast.family));
        }
        let comma = if how.is_empty() { "" } else { "," };
        self.finding(words(format!("The model{how}{comma} showed ")), contrast, unit, correction)
    }

    fn averaged(&self, contrast: &Contrast) -> &'static str {
        if contrast.at.is_empty() && self.inner.varied().len() > 1 { ", averaged over the other factors" } else { "" }
    }

    fn finding(&self, opening: Sentence, contrast: &Contrast, unit: &str, correction: Correction) -> Sentence {
        let side = |sentence: Sentence, name: &str, mean: Option<f64>| match mean {
            Some(mean) => self.amount(sentence.name(name).words(" (adjusted *M* = "), mean, unit).words(")"),
            None => sentence.name(name),
        };
        let (first, joint) = match contrast.test.map(|test| (test.corrected(correction) < ALPHA, test.t > 0.0)) {
            Ok((true, true)) => ("significantly higher values for ", " than for "),
            Ok((true, false)) => ("significantly lower values for ", " than for "),
            Ok(_) => ("no significant difference between ", " and "),
            Err(_) => ("no result for ", " against "),
        };
        let sentence = side(opening.words(first), &contrast.a, contrast.means[0]).words(joint);
        let mut sentence = side(sentence, &contrast.b, contrast.means[1]);
        if !contrast.at.is_empty() {
            let at = Vec::from_iter(contrast.at.iter().map(|(factor, level)| format!("{factor} is {level}")));
            sentence = sentence.words(" where ").name(at.join(" and "));
        }
        match &contrast.test {
            Ok(test) => self.figures(sentence.words(", difference = "), test, unit, correction),
            Err(cause) => sentence.words(format!(": {cause}.")),
        }
    }

    fn amount(&self, sentence: Sentence, value: f64, unit: &str) -> Sentence {
        let sentence = sentence.words(fixed(value, self.inner.digits));
        if unit.is_empty() { sentence } else { sentence.name(format!(" {unit}")) }
    }

    fn figures(&self, sentence: Sentence, test: &Estimate, unit: &str, correction: Correction) -> Sentence {
        let ([low, high], p) = (test.ci.map(|end| fixed(end, self.inner.digits)), p(test.corrected(correction)));
        self.amount(sentence, test.estimate, unit).words(format!(
            ", 95% CI [{low}, {high}], *t*({}) = {}, {p}.",
            short(test.df),
            fixed(test.t, 2)
        ))
    }

    /// What [`FittedModel::planned`] found: a sentence for each contrast, and one for each test of equivalence.
    pub fn planned_sentences(&self, tests: &[PlannedTest], unit: &str, correction: Correction) -> Vec<Sentence> {
        let how = if tests.len() > 1 { format!(", {},", correction.in_words(tests.len())) } else { String::new() };
        let each = |planned: &PlannedTest| {
            let opening = words("The planned contrast ").name(format!("“{}”", planned.name));
            let difference = match &planned.test {
                Ok(test) => {
                    let verdict = if test.corrected(correction) < ALPHA { "significant" } else { "not significant" };
                    self.figures(opening.words(format!("{how} was {verdict}, estimate = ")), test, unit, correction)
                }
                Err(cause) => opening.words(format!(" has no test: {cause}.")),
            };
            [difference].into_iter().chain(self.equivalence_sentence(planned, unit))
        };
        tests.iter().flat_map(each).collect()
    }

    /// A contrast's test of equivalence or non-inferiority, if it has one, as a sentence that stands alone.
    pub fn equivalence_sentence(&self, planned: &PlannedTest, unit: &str) -> Option<Sentence> {
        let (test, Equivalence { bounds, t, p: chance, ci90 }) = (planned.test.ok()?, planned.equivalence?);
        let (kind, place, last) = match (bounds.low, bounds.high) {
            (Some(low), Some(high)) => {
                ("An equivalence test (TOST)", format!("between {} and ", fixed(low, self.inner.digits)), high)
            }
            (Some(low), None) => ("A one-sided test", "above ".into(), low),
            (None, high) => ("A one-sided test", "below ".into(), high?),
        };
        let opening = words(format!("{kind} {} that ", if chance < ALPHA { "showed" } else { "did not show" }));
        let sentence =
            self.amount(opening.name(format!("“{}”", planned.name)).words(format!(" lies {place}")), last, unit);
        let [low, high] = ci90.map(|end| fixed(end, self.inner.digits));
        let figures = format!(", 90% CI [{low}, {high}], *t*({}) = {}, {}.", short(test.df), fixed(t, 2), p(chance));
        Some(self.amount(sentence.words(", estimate = "), test.estimate, unit).words(figures))
    }
}
