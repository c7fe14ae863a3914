//! Answers and scores that the operator must hear of at once, such as sickness.

use serde::Serialize;
use sightline_files::{Problems, Source, Spanned};

use crate::{Kind, Questionnaire, Reply};

/// An answer or a score that is above its limit.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Alert {
    /// The questionnaire's name.
    pub questionnaire: String,
    /// The question's name, or the score's.
    pub name: String,
    /// The answer as given, or the score.
    pub value: f64,
    /// Its `alert_above`.
    pub limit: f64,
    /// For the operator.
    pub message: String,
}

impl Questionnaire {
    /// What is above its limit, given a reply to each question. Those not answered yet raise nothing.
    pub fn alerts(&self, replies: &[Reply]) -> Vec<Alert> {
        let answers = self.questions.iter().zip(replies).filter_map(|(asked, reply)| {
            let Kind::Scale(scale) = &asked.kind else { return None };
            Some((&asked.name, f64::from(scale.points[*reply.picks.first()?]), scale.alert_above?))
        });
        let scores = self.scores.iter().filter_map(|score| Some((&score.name, score.of(replies)?, score.alert_above?)));
        let alert = |(name, value, limit): (&String, f64, f64)| {
            let rounded = (value * 100.0).round() / 100.0;
            let fact = format!("{}: `{name}` is {rounded}, which is above the limit of {limit}.", self.title);
            let message = format!("{fact} Check on the participant now.");
            Alert { questionnaire: self.name.clone(), name: name.clone(), value, limit, message }
        };
        // A score that equals its limit on paper may be a rounding error above it here.
        answers.chain(scores).filter(|(_, value, limit)| *value > limit + 1e-9).map(alert).collect()
    }
}

/// Reads an `alert_above`, and reports one that the `most` that can be answered would not pass.
pub(crate) fn limit(source: &Source, given: &Option<Spanned<f64>>, most: f64, problems: &mut Problems) -> Option<f64> {
    let given = given.as_ref()?;
    let limit = *given.get_ref();
    if !limit.is_finite() || limit >= most {
        let message = format!("nothing can be above this limit of {limit}");
        problems.push(source.problem(given.span(), message, format!("Give a number below {most}, the highest value.")));
    }
    Some(limit)
}
