//! Chooses the modalities that carry a step.

use super::{
    Presentation,
    guide::{Deciding, available},
};
use crate::Modalities;

impl Deciding<'_> {
    /// The modalities for a step that is about to be cued, and the reason.
    pub(super) fn choose_modalities(&self, index: usize) -> (Modalities, String) {
        let step = &self.activity.steps[index];
        match self.policy.presentation {
            Presentation::Manual => (self.guide.modalities, "all at first, and then as the person left them".into()),
            // A wait is not timed, so trying a combination on one would teach nothing.
            Presentation::Rotating if step.wait.is_none() => {
                let mut options: Vec<Modalities> = self.options(index).collect();
                let turn = self.guide.cues_given % options.len().max(1);
                options.rotate_left(turn);
                let least_tried = options.into_iter().min_by_key(|&set| self.estimator.repetition(step, set));
                (least_tried.unwrap_or_default(), "the combination least tried on this type of step".into())
            }
            Presentation::Rotating | Presentation::Learned => {
                let (chosen, fastest) = (self.best(index, true), self.best(index, false));
                let seconds = |set| self.estimator.median_s(step, set);
                let reason = if step.wait.is_some() {
                    "all that the person has not declined".into()
                } else if chosen == fastest {
                    format!("the person is expected to be fastest with these, at {:.1} s", seconds(chosen))
                } else {
                    let (preferred_s, fastest_s) = (seconds(chosen), seconds(fastest));
                    let others = self.activity.names_of(fastest).join(" and ");
                    format!(
                        "the person's switches show a preference: {preferred_s:.1} s, against {fastest_s:.1} s with {others}"
                    )
                };
                (chosen, reason)
            }
        }
    }

    /// The modalities that a later step is expected to have.
    pub(super) fn expected_modalities(&self, index: usize) -> Modalities {
        match self.policy.presentation {
            Presentation::Learned => self.best(index, true),
            Presentation::Manual => self.guide.modalities,
            Presentation::Rotating => available(self.activity, self.policy),
        }
    }

    /// The combinations that can carry a step. An amount, say, cannot be told without words.
    fn options(&self, index: usize) -> impl Iterator<Item = Modalities> {
        let with_words = self.activity.modalities.iter().enumerate();
        let words =
            with_words.fold(Modalities::default(), |set, (position, modality)| set.with(position, modality.words));
        let needs_words =
            self.activity.type_of(index).needs_words && words.overlaps(available(self.activity, self.policy));
        available(self.activity, self.policy).subsets().filter(move |set| !needs_words || set.overlaps(words))
    }

    fn best(&self, index: usize, heed_preferences: bool) -> Modalities {
        let step = &self.activity.steps[index];
        let strength = if heed_preferences { self.activity.template.preference } else { 0.0 };
        let count = self.activity.modalities.len();
        let preferences: Vec<f32> = (0..count).map(|modality| self.estimator.preference(step, modality)).collect();
        let cost = |set: Modalities| {
            let liking: f32 =
                (0..count).filter(|&modality| set.has(modality)).map(|modality| preferences[modality]).sum();
            // A wait takes as long whatever is shown, so there the template's leaning towards showing more decides.
            let off = self.activity.modalities.iter().enumerate().filter(|(modality, _)| !set.has(*modality));
            let seconds = match step.wait {
                Some(_) => off.map(|(_, modality)| modality.without).product(),
                None => self.estimator.median_s(step, set),
            };
            libm::logf(seconds) - strength * liking
        };
        let costed = self.options(index).map(|set| (cost(set), set));
        costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, set)| set).unwrap_or_default()
    }
}
