//! The kinds of question, as they are written and checked. Every limit is what fits on the panel at a legible size.

use schemars::JsonSchema;
use serde::Deserialize;
use sightline_files::{Problems, Source, Spanned, suggest};
use sightline_language::Language;

use crate::{
    alert,
    keys::{check_length, check_names, one_of, tidy, words},
};

const KINDS: [&str; 7] = ["scale", "choice", "multiple-choice", "ranking", "pairs", "number", "text"];
/// As many as can be told apart by gaze across a panel.
const MAX_POINTS: i64 = 21;
const MAX_LABELLED_POINTS: usize = 7;
const MAX_OPTIONS: usize = 12;
const MAX_PAIRED: usize = 8;
/// The digits that fit across all the points of a scale.
const SCALE_DIGITS: usize = 64;

/// One question.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Question {
    /// What the tables call it.
    pub name: String,
    /// Its heading; may be empty.
    pub title: String,
    /// The question itself.
    pub text: String,
    /// Whether it may be left out.
    pub optional: bool,
    /// How it is answered.
    pub kind: Kind,
    /// Whether each participant sees its options in an order of their own, if the file says.
    pub shuffle: Option<bool>,
}

/// How a question is answered.
#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// By one point of a row.
    Scale(Scale),
    /// By one of the options.
    Choice(Vec<Choice>),
    /// By any of them.
    MultipleChoice(Vec<Choice>),
    /// By putting them all in order.
    Ranking(Vec<Choice>),
    /// By one of each pair of them.
    Pairs(Vec<Choice>),
    /// By a whole number.
    Number(std::ops::RangeInclusive<u32>),
    /// In the participant's own words.
    Text,
}

/// A row of points.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Scale {
    /// The values from left to right: from 2 to 21 of them.
    pub points: Vec<i32>,
    /// Whether the participant sees the values.
    pub numbered: bool,
    /// The words at the left end.
    pub low: String,
    /// The words at the right end.
    pub high: String,
    /// Words under each point, or none.
    pub labels: Vec<String>,
    /// Whether scores count it from the other end.
    pub reversed: bool,
    /// The operator is alerted to an answer above this.
    pub alert_above: Option<f64>,
}

/// One of a question's options.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// What the tables call it.
    pub name: String,
    /// What the participant reads.
    pub label: String,
    /// What it means, shown in a pair; may be empty.
    pub detail: String,
}

/// A row of points.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ScaleFile {
    /// The value at the left end.
    #[schemars(with = "i32")]
    min: Spanned<i32>,
    /// The value at the right end.
    max: i32,
    /// From one point to the next; 1 if left out.
    step: Option<i32>,
    /// `false` hides the values.
    numbered: Option<bool>,
    /// The words at the left end, unless a question has its own.
    #[schemars(with = "Option<String>")]
    low: Option<Spanned<String>>,
    /// The words at the right end, unless a question has its own.
    #[schemars(with = "Option<String>")]
    high: Option<Spanned<String>>,
    /// Words for every point, in place of `low` and `high`.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    labels: Vec<Spanned<String>>,
}

/// One question.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct QuestionFile {
    /// What the tables call it.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// How it is answered; `scale` if left out.
    #[schemars(with = "Option<String>", extend("enum" = KINDS))]
    kind: Option<Spanned<String>>,
    /// Its heading.
    #[schemars(with = "Option<String>")]
    title: Option<Spanned<String>>,
    /// The question itself.
    #[schemars(with = "String")]
    text: Spanned<String>,
    /// Whether it may be left out.
    #[serde(default)]
    optional: bool,
    /// Its own scale.
    scale: Option<ScaleFile>,
    /// The words at the scale's left end.
    #[schemars(with = "Option<String>")]
    low: Option<Spanned<String>>,
    /// The words at the scale's right end.
    #[schemars(with = "Option<String>")]
    high: Option<Spanned<String>>,
    /// Whether scores count its scale from the other end. The answer itself is stored as given.
    #[serde(default)]
    reversed: bool,
    /// The operator is alerted to an answer above this value of its scale.
    #[schemars(with = "Option<f64>")]
    alert_above: Option<Spanned<f64>>,
    /// Whether each participant sees the options in an order of their own; if left out, only in a ranking.
    shuffle: Option<bool>,
    /// What to choose among, rank or compare. In `pairs`, another question's name stands for its title and text.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    options: Vec<Spanned<String>>,
    /// The least `number` that is taken; 0 if left out.
    min: Option<u32>,
    /// The greatest `number` that is taken.
    max: Option<u32>,
}

impl ScaleFile {
    /// All that a participant reads of it.
    pub fn texts(&mut self) -> impl Iterator<Item = &mut Spanned<String>> {
        self.labels.iter_mut().chain(&mut self.low).chain(&mut self.high)
    }
}

impl QuestionFile {
    /// All that a participant reads of it, but for the options, which are names too.
    pub fn texts(&mut self) -> impl Iterator<Item = &mut Spanned<String>> {
        let own = [&mut self.title, &mut self.low, &mut self.high].into_iter().flatten().chain([&mut self.text]);
        own.chain(self.scale.iter_mut().flat_map(ScaleFile::texts))
    }

    pub fn is_translated_by(&self, language: &Language) -> bool {
        language.translates(&tidy(&self.text))
    }

    /// Whether its text, or the words at an end of its scale, are there and empty.
    pub fn lacks_wording(&self) -> bool {
        [&self.low, &self.high].into_iter().flatten().chain([&self.text]).any(|words| tidy(words).is_empty())
    }
}

pub(crate) fn read(
    source: &Source,
    file: &QuestionFile,
    shared: Option<&ScaleFile>,
    all: &[QuestionFile],
    language: &Language,
    problems: &mut Problems,
) -> Question {
    let name = file.kind.as_ref().map_or(Some(KINDS[0]), |kind| one_of(source, "kind", kind, &KINDS, problems));
    let kind = match name {
        Some("scale") if file.options.is_empty() => Kind::Scale(scale(source, file, shared, problems)),
        Some("choice") => Kind::Choice(options(source, file, &[], language, problems)),
        Some("multiple-choice") => Kind::MultipleChoice(options(source, file, &[], language, problems)),
        Some("ranking") => Kind::Ranking(options(source, file, &[], language, problems)),
        Some("pairs") => Kind::Pairs(options(source, file, all, language, problems)),
        Some("number") => Kind::Number(file.min.unwrap_or(0)..=file.max.unwrap_or(999_999_999)),
        _ => Kind::Text,
    };
    let mut fault = |message: String, remedy: &str| problems.push(source.problem(file.name.span(), message, remedy));
    if matches!(&kind, Kind::Number(range) if range.is_empty()) {
        fault("this question's `min` is above its `max`".into(), "Swap them.");
    }
    let on_scale = [
        ("scale", file.scale.is_some()),
        ("low", file.low.is_some()),
        ("high", file.high.is_some()),
        ("reversed", file.reversed),
        ("alert_above", file.alert_above.is_some()),
    ];
    let given = on_scale.map(|(key, given)| (key, given, &KINDS[..1])).into_iter().chain([
        ("options", !file.options.is_empty(), &KINDS[1..5]),
        ("shuffle", file.shuffle.is_some(), &KINDS[1..4]),
        ("min", file.min.is_some(), &KINDS[5..6]),
        ("max", file.max.is_some(), &KINDS[5..6]),
    ]);
    for (key, _, kinds) in given.filter(|(_, given, kinds)| *given && name.is_some_and(|name| !kinds.contains(&name))) {
        let message = format!("`{key}` does not belong to a question of the kind `{}`", name.unwrap_or_default());
        fault(message, &format!("Remove it, or set `kind` to {}.", kinds.join(" or ")));
    }
    check_length(source, &file.text, if matches!(kind, Kind::Scale(_)) { 300 } else { 200 }, problems);
    let title = words(source, &file.title, 40, problems);
    Question {
        name: tidy(&file.name),
        title,
        text: tidy(&file.text),
        optional: file.optional,
        kind,
        shuffle: file.shuffle,
    }
}

fn scale(source: &Source, file: &QuestionFile, shared: Option<&ScaleFile>, problems: &mut Problems) -> Scale {
    let Some(scale) = file.scale.as_ref().or(shared) else {
        let remedy = "Add `scale = { min = 1, max = 7 }` to it, or above the questions for all of them.";
        problems.push(source.problem(file.name.span(), "this question has no scale", remedy));
        return Scale::default();
    };
    let (points, numbered) = (points(source, scale, problems), scale.numbered.unwrap_or(true));
    let mut fault = |message: String, remedy: &str| problems.push(source.problem(scale.min.span(), message, remedy));
    if numbered && points.iter().any(|point| point.to_string().len() * points.len() > SCALE_DIGITS) {
        fault("this scale's numbers do not fit side by side".into(), "Use fewer points, or `numbered = false`.");
    }
    let labels = scale.labels.len();
    if labels > 0 && (labels != points.len() || labels > MAX_LABELLED_POINTS) {
        let remedy =
            format!("Give one for each point, on at most {MAX_LABELLED_POINTS} points; or use `low` and `high`.");
        fault(format!("this scale has {labels} labels for {} points", points.len()), &remedy);
    }
    scale.labels.iter().for_each(|label| check_length(source, label, 28, problems));
    let mut end = |own: &Option<Spanned<String>>, shared: &Option<Spanned<String>>, label: Option<&Spanned<String>>| {
        label.map_or_else(|| words(source, if own.is_some() { own } else { shared }, 60, problems), tidy)
    };
    let (low, high) =
        (end(&file.low, &scale.low, scale.labels.first()), end(&file.high, &scale.high, scale.labels.last()));
    if low.is_empty() || high.is_empty() || labels > 0 && (file.low.is_some() || file.high.is_some()) {
        let remedy = "Give it either `low` and `high`, or a scale with `labels`.";
        problems.push(source.problem(file.name.span(), "it is not clear what this scale's ends mean", remedy));
    }
    let alert_above = points.last().and_then(|&most| alert::limit(source, &file.alert_above, most.into(), problems));
    let labels = scale.labels.iter().map(tidy).collect();
    Scale { points, numbered, low, high, labels, reversed: file.reversed, alert_above }
}

fn points(source: &Source, scale: &ScaleFile, problems: &mut Problems) -> Vec<i32> {
    let (min, max, step) = (*scale.min.get_ref(), scale.max, scale.step.unwrap_or(1));
    let (range, stride) = (i64::from(max) - i64::from(min), i64::from(step));
    if stride > 0 && range > 0 && range % stride == 0 && range / stride < MAX_POINTS {
        return (min..=max).step_by(stride as usize).collect();
    }
    let message = format!("a scale cannot run from {min} to {max} in steps of {step}");
    let remedy = format!("Choose a `step` that leads up from `min` exactly to `max` in 2 to {MAX_POINTS} points.");
    problems.push(source.problem(scale.min.span(), message, remedy));
    Vec::new()
}

/// `named` are the questions that an option may stand for: all in pairs, and otherwise none.
fn options(
    source: &Source,
    file: &QuestionFile,
    named: &[QuestionFile],
    language: &Language,
    problems: &mut Problems,
) -> Vec<Choice> {
    let (count, most) = (file.options.len(), if named.is_empty() { MAX_OPTIONS } else { MAX_PAIRED });
    if !(2..=most).contains(&count) {
        let message = format!("this question has {count} options");
        problems.push(source.problem(file.name.span(), message, format!("Give it from 2 to {most} `options`.")));
        return Vec::new();
    }
    check_names(source, "option", &file.options, problems);
    let question = |option: &Spanned<String>| named.iter().find(|question| tidy(&question.name) == tidy(option));
    let stands_for_questions = file.options.iter().any(|option| question(option).is_some());
    let choice = |option: &Spanned<String>| {
        let (name, asked) = (tidy(option), question(option));
        let own =
            asked.map_or_else(|| Spanned::new(option.span(), language.passage(source, option)), |_| option.clone());
        check_length(source, &own, if count > 8 { 32 } else { 60 }, problems);
        if stands_for_questions && asked.is_none() {
            let remedy = suggest(&name, named.iter().map(|question| question.name.get_ref().as_str()));
            problems.push(source.problem(option.span(), format!("there is no question `{name}`"), remedy));
        }
        asked.iter().for_each(|asked| check_length(source, &asked.text, 200, problems));
        let label = asked.and_then(|asked| asked.title.as_ref()).map_or_else(|| tidy(&own), tidy);
        Choice { name, label, detail: asked.map(|asked| tidy(&asked.text)).unwrap_or_default() }
    };
    file.options.iter().map(choice).collect()
}
