//! The scores that sum up a questionnaire's scales.

use schemars::JsonSchema;
use serde::Deserialize;
use sightline_source::{Problems, Source, Spanned, suggest};

use crate::{
    Kind, Question, Reply,
    keys::{check_names, one_of, tidy},
};

const METHODS: [&str; 3] = ["mean", "sum", "weighted"];

/// A column of `trials.csv` that sums up a questionnaire.
#[derive(Debug, Clone, PartialEq)]
pub struct Score {
    /// The column's name.
    pub name: String,
    /// For the codebook.
    pub meaning: String,
    method: Method,
    /// Each scale's place among the questions, and its points as they count from left to right.
    items: Vec<(usize, Vec<f64>)>,
}

#[derive(Debug, Clone, PartialEq)]
enum Method {
    Mean,
    Sum,
    /// By the pairs at this place among the questions, whose options are the items.
    Weighted(usize),
}

/// A column that sums up the answers.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ScoreFile {
    /// The column's name.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// `weighted` is the mean of the scales that a `pairs` question compares, each weighted by the pairs that it won.
    #[schemars(with = "String", extend("enum" = METHODS))]
    method: Spanned<String>,
    /// The scales that it takes in; all if left out.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    questions: Vec<Spanned<String>>,
    /// Each scale is first stretched to run between these two values.
    range: Option<[f64; 2]>,
    /// For the codebook.
    #[schemars(with = "Option<String>")]
    meaning: Option<Spanned<String>>,
}

impl Score {
    /// Its value, given a reply to each question. `None` if one that it needs was left out.
    pub fn of(&self, replies: &[Reply]) -> Option<f64> {
        let (mut total, mut weights) = (0.0, 0.0);
        for (option, (question, points)) in self.items.iter().enumerate() {
            let weight = match self.method {
                Method::Weighted(pairs) => {
                    replies[pairs].picks.iter().filter(|&&winner| winner == option).count() as f64
                }
                _ => 1.0,
            };
            total += weight * points[*replies[*question].picks.first()?];
            weights += weight;
        }
        (weights > 0.0).then(|| if self.method == Method::Sum { total } else { total / weights })
    }
}

pub(crate) fn read(
    source: &Source,
    file: &ScoreFile,
    questions: &[Question],
    problems: &mut Problems,
) -> Option<Score> {
    let word = one_of(source, "method", &file.method, &METHODS, problems)?;
    let scales =
        || questions.iter().filter(|question| matches!(question.kind, Kind::Scale(_))).map(|it| it.name.as_str());
    let here = |name: &str| Spanned::new(file.name.span(), name.to_owned());
    let mut names = if file.questions.is_empty() { scales().map(here).collect() } else { file.questions.clone() };
    check_names(source, "question", &file.questions, problems);
    let mut fault = |message: &str, remedy: &str| problems.push(source.problem(file.name.span(), message, remedy));
    let mut method = if word == "sum" { Method::Sum } else { Method::Mean };
    if word == "weighted" {
        let pairs: Vec<_> = questions.iter().enumerate().filter(|(_, it)| matches!(it.kind, Kind::Pairs(_))).collect();
        let (&[(at, pairs)], true) = (&pairs[..], file.questions.is_empty()) else {
            let remedy = "Give the questionnaire one `pairs` question whose options name the scales, and this score no `questions`.";
            fault("it is not clear what weights this score", remedy);
            return None;
        };
        (method, names) = (Method::Weighted(at), pairs.options().iter().map(|option| here(&option.name)).collect());
    }
    if names.is_empty() {
        fault("this score has no scale to sum up", "Add a question of the kind `scale`, or remove the score.");
    }
    if file.range.is_some_and(|[from, to]| !(from < to && (to - from).is_finite())) {
        fault("this score's `range` does not lead upwards", "Give two numbers, the lower first, such as [0, 100].");
    }
    let mut items = Vec::new();
    for name in &names {
        let at = questions.iter().position(|question| question.name == tidy(name));
        let Some((at, Kind::Scale(scale))) = at.map(|at| (at, &questions[at].kind)) else {
            let message = format!("there is no scale `{}`", name.get_ref());
            problems.push(source.problem(name.span(), message, suggest(name.get_ref(), scales())));
            continue;
        };
        let steps = scale.points.len() as f64 - 1.0;
        let counted = |(step, &point): (usize, &i32)| {
            file.range.map_or(point.into(), |[from, to]| from + (to - from) * step as f64 / steps)
        };
        let mut points: Vec<f64> = scale.points.iter().enumerate().map(counted).collect();
        if scale.reversed {
            points.reverse();
        }
        items.push((at, points));
    }
    let plain = format!("The {} of the answers.", if word == "weighted" { "weighted mean" } else { word });
    Some(Score { name: tidy(&file.name), meaning: file.meaning.as_ref().map_or(plain, tidy), method, items })
}
