//! The design's model of one measure, with the tests that the plan names.

use sightline_recording::{Analysis, Design};
use sightline_stats::{
    Bounds, Correction, FittedModel, Planned, PlannedTest, Role, Sample, Sentence, Untestable, Variances, fixed,
    p_value,
};

use super::cells::Cells;

/// A model, and what the plan asked of it.
pub(crate) struct Fitted {
    pub model: FittedModel,
    pub correction: Correction,
    /// The plan's contrasts, in its order.
    pub planned: Vec<PlannedContrast>,
    /// Of every pair, where the plan has bounds and no contrasts.
    pub equivalences: Vec<PlannedTest>,
}

pub(crate) struct PlannedContrast {
    pub names: [String; 2],
    /// The cells that each side is the mean of.
    pub sides: [Vec<usize>; 2],
    /// None while one side has no values.
    pub test: Option<PlannedTest>,
}

pub(crate) fn correction(plan: &Design) -> Correction {
    if plan.correction == "bonferroni" { Correction::Bonferroni } else { Correction::Holm }
}

/// A sentence of plain text.
pub(super) fn plain(text: String) -> Sentence {
    let mut sentence = Sentence::default();
    sentence.pieces.push((sightline_stats::Style::Plain, text));
    sentence
}

impl Fitted {
    /// With nothing planned.
    pub fn of(sample: &Sample, plan: &Design) -> Result<Self, Untestable> {
        Ok(Self { model: sample.model()?, correction: correction(plan), planned: vec![], equivalences: vec![] })
    }

    pub fn new(cells: &Cells, analysis: &Analysis, plan: &Design) -> Result<Self, Untestable> {
        let model = match () {
            // A participant's ranks add up to the same for everyone, which only the robust standard errors allow for.
            () if cells.has_options() => cells.whole.model_with(Some(Variances::Unequal)),
            () if analysis.contrasts.is_empty() => cells.whole.model(),
            () => cells.whole.model_for_contrasts(),
        }?;
        let bounds = analysis.equivalence.and_then(|margin| Bounds::within(margin).ok());
        let names = cells.whole.cell_names();
        let contrast =
            |pair: &[String; 2]| PlannedContrast { names: pair.clone(), sides: cells.sides(pair), test: None };
        let mut planned = Vec::from_iter(analysis.contrasts.iter().map(contrast));
        let is_possible =
            |it: &&mut PlannedContrast| it.sides.iter().all(|side| !side.is_empty()) && it.sides[0] != it.sides[1];
        let possible = Vec::from_iter(planned.iter_mut().filter(is_possible));
        let plans = Vec::from_iter(possible.iter().map(|PlannedContrast { names: [a, b], sides, .. }| {
            let signed = sides.iter().zip([1.0, -1.0]);
            let weights = signed.flat_map(|(side, sign)| side.iter().map(move |&at| (at, sign / side.len() as f64)));
            let weights = weights.map(|(at, weight)| (names[at].clone(), weight)).collect();
            Planned { name: format!("{a} − {b}"), weights, bounds }
        }));
        for (contrast, test) in possible.into_iter().zip(model.planned(&plans).unwrap_or_default()) {
            contrast.test = Some(test);
        }
        let equivalences = bounds.filter(|_| planned.is_empty()).map(|it| model.equivalences(it)).unwrap_or_default();
        Ok(Self { model, correction: correction(plan), planned, equivalences })
    }

    fn tests(&self) -> Vec<PlannedTest> {
        self.planned.iter().filter_map(|contrast| contrast.test.clone()).collect()
    }

    /// The model's sentences on the conditions, without its description, cautions and other terms.
    pub(super) fn on_conditions(&self, unit: &str) -> Vec<Sentence> {
        let mut all = self.model.sentences(unit, self.correction);
        let around = [self.model.description(), self.model.cautions(), self.on_other_terms()].concat();
        all.retain(|sentence| !around.contains(sentence));
        all
    }

    pub(super) fn on_other_terms(&self) -> Vec<Sentence> {
        let others = self.model.effects.iter().filter(|effect| effect.role != Role::Condition);
        others.map(|effect| self.model.effect_sentence(effect)).collect()
    }

    /// What the plan asked for: its contrasts, or else all that the model says of the conditions.
    pub(super) fn findings(&self, unit: &str) -> Vec<Sentence> {
        let mut all = match (&self.planned[..], &self.model.contrasts[..]) {
            ([], _) => self.on_conditions(unit),
            // The only pair is worded with its adjusted means.
            ([PlannedContrast { names: [a, b], test: Some(planned), .. }], [pair])
                if [&pair.a, &pair.b].contains(&a) && [&pair.a, &pair.b].contains(&b) =>
            {
                let mut pair = pair.clone();
                if pair.a != *a {
                    pair.means.reverse();
                }
                (pair.a, pair.b, pair.test) = (a.clone(), b.clone(), planned.test);
                let difference = self.model.contrast_sentence(&pair, unit, self.correction);
                [difference].into_iter().chain(self.model.equivalence_sentence(planned, unit)).collect()
            }
            _ => self.model.planned_sentences(&self.tests(), unit, self.correction),
        };
        all.extend(self.equivalences.iter().filter_map(|test| self.model.equivalence_sentence(test, unit)));
        all.extend(self.planned.iter().filter(|it| it.test.is_none()).map(
            |PlannedContrast { names: [a, b], .. }| {
                plain(format!("The planned contrast “{a} − {b}” has no test: one of the two has no values here."))
            },
        ));
        all
    }

    /// Whether the model has pairs besides the planned ones.
    pub(super) fn has_unplanned_pairs(&self) -> bool {
        !self.planned.is_empty() && self.model.contrasts.len() > 1
    }

    /// The same in a few figures, a test to a line.
    pub(super) fn in_brief(&self, digits: usize) -> String {
        let difference = |name: &str, test: Result<_, Untestable>| match test {
            Ok(test @ sightline_stats::Estimate { estimate, ci, .. }) => {
                let [estimate, low, high] = [estimate, ci[0], ci[1]].map(|value| fixed(value, digits));
                format!("{name} = {estimate} [{low}, {high}], {}", p_value(test.corrected(self.correction)))
            }
            Err(_) => format!("{name}: no test"),
        };
        let mut lines = Vec::from_iter(self.planned.iter().map(|PlannedContrast { names: [a, b], test, .. }| {
            difference(&format!("{a} − {b}"), test.as_ref().map_or(Err(Untestable::EmptyCell), |it| it.test))
        }));
        let effects = Vec::from_iter(self.model.effects.iter().filter(|effect| effect.role == Role::Condition));
        match &self.model.contrasts[..] {
            _ if !lines.is_empty() => {}
            [pair] => lines.push(difference(&format!("{} − {}", pair.a, pair.b), pair.test)),
            _ => lines.extend(effects.iter().map(|effect| {
                let test = effect.test.map_or("no test".into(), |test| test.sentence().to_string());
                if effects.len() > 1 { format!("{}: {test}", effect.term.replace(':', " × ")) } else { test }
            })),
        }
        let bounded = [self.tests(), self.equivalences.clone()].concat();
        lines.extend(bounded.iter().filter_map(|PlannedTest { name, equivalence, .. }| {
            let p = equivalence.as_ref()?.p;
            let which = if bounded.len() > 1 { format!("{name}: ") } else { String::new() };
            Some(format!("{which}{}, {}", if p < 0.05 { "Equivalent" } else { "Equivalence not shown" }, p_value(p)))
        }));
        lines.join("\n") + if self.model.cautions().is_empty() { "" } else { " †" }
    }
}
