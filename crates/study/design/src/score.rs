//! The scores that sum up a questionnaire's scales.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sightline_files::{Problems, Source, Spanned, suggest};

use crate::{
    Kind, Question, Reply, alert,
    keys::{check_names, one_of, tidy},
};

const METHODS: [&str; 3] = ["mean", "sum", "weighted"];
const MAX_FACTOR: f64 = 1e6;

/// A column of `trials.csv` that sums up a questionnaire.
#[derive(Debug, Clone, PartialEq)]
pub struct Score {
    /// The column's name.
    pub name: String,
    /// For the codebook.
    pub meaning: String,
    /// Whether it is an established instrument's own scoring.
    pub published: bool,
    /// The operator is alerted to a value above this.
    pub alert_above: Option<f64>,
    method: Method,
    multiplier: f64,
    items: Vec<Item>,
}

/// A scale that counts in a score.
#[derive(Debug, Clone, PartialEq)]
struct Item {
    name: String,
    /// Its place among the questions.
    question: usize,
    /// As they count, from left to right.
    points: Vec<f64>,
    weight: f64,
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
    /// How much a scale counts, by its name; 1 for any that is not here.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, f64>")]
    weights: BTreeMap<String, Spanned<f64>>,
    /// The mean or sum is multiplied by this.
    #[schemars(with = "Option<f64>")]
    multiplier: Option<Spanned<f64>>,
    /// The operator is alerted to a score above this.
    #[schemars(with = "Option<f64>")]
    alert_above: Option<Spanned<f64>>,
    /// `true` for an established instrument's own scoring. The report gives the reliability of any other score.
    #[serde(default)]
    published: bool,
    /// Each scale is first stretched to run between these two values.
    range: Option<[f64; 2]>,
    /// For the codebook.
    #[schemars(with = "Option<String>")]
    meaning: Option<Spanned<String>>,
}

impl Score {
    /// Its value, given a reply to each question. `None` if one that it needs was left out.
    pub fn of(&self, replies: &[Reply]) -> Option<f64> {
        self.total(&self.answered(replies)?)
    }

    /// Each item's answer by its name: reversed, stretched and times its weight. Empty if one was left out.
    pub fn keyed(&self, replies: &[Reply]) -> BTreeMap<String, f64> {
        let items = self.items.iter().zip(self.answered(replies).unwrap_or_default());
        items.map(|(item, (weight, point))| (item.name.clone(), weight * point)).collect()
    }

    /// Each item's weight, and the point that was chosen.
    fn answered(&self, replies: &[Reply]) -> Option<Vec<(f64, f64)>> {
        let answer = |(option, item): (usize, &Item)| {
            let weight = match self.method {
                Method::Weighted(pairs) => {
                    replies[pairs].picks.iter().filter(|&&winner| winner == option).count() as f64
                }
                _ => item.weight,
            };
            Some((weight, item.points[*replies[item.question].picks.first()?]))
        };
        self.items.iter().enumerate().map(answer).collect()
    }

    fn total(&self, answered: &[(f64, f64)]) -> Option<f64> {
        let add = |(total, weights), (weight, point): &(f64, f64)| (total + weight * point, weights + weight);
        let (total, weights) = answered.iter().fold((0.0, 0.0), add);
        (weights > 0.0).then(|| self.multiplier * if self.method == Method::Sum { total } else { total / weights })
    }

    /// No answers give more than this.
    fn highest(&self) -> Option<f64> {
        let most = |item: &Item| item.points.iter().copied().fold(f64::MIN, f64::max);
        match self.method {
            Method::Weighted(_) => self.items.iter().map(|item| self.multiplier * most(item)).reduce(f64::max),
            _ => self.total(&Vec::from_iter(self.items.iter().map(|item| (item.weight, most(item))))),
        }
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
        let (&[(at, pairs)], true) = (&pairs[..], file.questions.is_empty() && file.weights.is_empty()) else {
            let remedy = "Give the questionnaire one `pairs` question whose options name the scales, and this score no `questions` or `weights`.";
            fault("it is not clear where this score's weights come from", remedy);
            return None;
        };
        (method, names) = (Method::Weighted(at), pairs.options().iter().map(|option| here(&option.name)).collect());
    }
    if names.is_empty() {
        fault("this score has no scale to sum up", "Add a question of the kind `scale`, or remove the score.");
    }
    if file.range.is_some_and(|[from, to]| !(from < to && (to - from).is_finite())) {
        fault(
            "this score's `range` does not go from low to high",
            "Give two numbers, the lower first, such as [0, 100].",
        );
    }
    for (name, weight) in file.weights.iter().filter(|(name, _)| names.iter().all(|it| tidy(it) != **name)) {
        let remedy = suggest(name, names.iter().map(|name| name.get_ref().as_str()));
        problems.push(source.problem(
            weight.span(),
            format!("`{name}` has a weight, and is not in this score"),
            remedy,
        ));
    }
    let multiplier = factor(source, file.multiplier.as_ref(), problems);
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
        let weight = factor(source, file.weights.get(&tidy(name)), problems);
        items.push(Item { name: tidy(name), question: at, points, weight });
    }
    let weighted = if word == "weighted" || !file.weights.is_empty() { "weighted " } else { "" };
    let times = file.multiplier.as_ref().map_or(String::new(), |_| format!(", times {multiplier}"));
    let plain = format!("The {weighted}{} of the answers{times}.", if word == "sum" { word } else { "mean" });
    let (name, meaning) = (tidy(&file.name), file.meaning.as_ref().map_or(plain, tidy));
    let score = Score { name, meaning, published: file.published, alert_above: None, method, multiplier, items };
    let alert_above = score.highest().and_then(|most| alert::limit(source, &file.alert_above, most, problems));
    Some(Score { alert_above, ..score })
}

/// A weight or a multiplier; 1 if it is left out.
fn factor(source: &Source, given: Option<&Spanned<f64>>, problems: &mut Problems) -> f64 {
    let Some(given) = given else { return 1.0 };
    let value = *given.get_ref();
    if value > 0.0 && value <= MAX_FACTOR {
        return value;
    }
    let remedy =
        format!("Give a number above 0 and up to {MAX_FACTOR}. To turn a scale round, give it `reversed = true`.");
    problems.push(source.problem(given.span(), format!("a score cannot be multiplied or weighted by {value}"), remedy));
    1.0
}
