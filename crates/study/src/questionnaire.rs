//! Questionnaires as data: format `questionnaire/1`.

use std::path::Path;

use serde::Deserialize;
use sightline_source::{Problems, Source, Spanned, suggest};

use crate::keys::{self, Keys, check_length, check_names, tidy};

const MAX_QUESTIONS: usize = 200;
/// As many as can be told apart by gaze across a panel.
const MAX_POINTS: i64 = 21;

const SCALE_KEYS: &[&str] = &["min", "max", "step", "numbered"];
const KEYS: &Keys = &[
    ("", &["format", "title", "credit", "scale", "score", "questions"]),
    (".scale", SCALE_KEYS),
    (".score", &["name", "method", "meaning"]),
    (".questions", &["name", "title", "text", "low", "high", "scale"]),
    (".questions.scale", SCALE_KEYS),
];

/// A checked questionnaire.
#[derive(Debug, Clone, PartialEq)]
pub struct Questionnaire {
    /// The file's name without its ending.
    pub name: String,
    /// For the record.
    pub title: String,
    /// Whose it is.
    pub credit: String,
    /// At least one.
    pub questions: Vec<Question>,
    /// The column that gets the mean of the answers, if any does.
    pub score: Option<Score>,
}

/// A question answered on a scale.
#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    /// What the tables call it.
    pub name: String,
    /// Its heading; may be empty.
    pub title: String,
    /// The question itself.
    pub text: String,
    /// The words at the left end.
    pub low: String,
    /// The words at the right end.
    pub high: String,
    /// The values from left to right: from 2 to 21 of them.
    pub points: Vec<i32>,
    /// Whether the participant sees the values.
    pub numbered: bool,
}

/// A column of `trials.csv` that sums up a questionnaire.
#[derive(Debug, Clone, PartialEq)]
pub struct Score {
    /// The column's name.
    pub name: String,
    /// For the codebook.
    pub meaning: String,
}

#[derive(Deserialize)]
struct QuestionnaireFile {
    title: Spanned<String>,
    credit: Option<Spanned<String>>,
    scale: Option<Scale>,
    score: Option<ScoreFile>,
    #[serde(default)]
    questions: Vec<QuestionFile>,
}

#[derive(Deserialize)]
struct Scale {
    min: Spanned<i32>,
    max: i32,
    step: Option<i32>,
    numbered: Option<bool>,
}

#[derive(Deserialize)]
struct ScoreFile {
    name: Spanned<String>,
    method: Spanned<String>,
    meaning: Option<Spanned<String>>,
}

#[derive(Deserialize)]
struct QuestionFile {
    name: Spanned<String>,
    title: Option<Spanned<String>>,
    text: Spanned<String>,
    low: Spanned<String>,
    high: Spanned<String>,
    scale: Option<Scale>,
}

impl Questionnaire {
    /// Reads and checks a questionnaire file.
    pub fn read(source: &Source) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let Some(file) = keys::parse::<QuestionnaireFile>(source, "questionnaire", KEYS, &mut problems) else {
            return Err(problems);
        };
        if !(1..=MAX_QUESTIONS).contains(&file.questions.len()) {
            let message = format!("this questionnaire has {} questions", file.questions.len());
            problems.push(source.problem(0..0, message, format!("Give it from 1 to {MAX_QUESTIONS} `[[questions]]`.")));
            return Err(problems);
        }
        check_names(source, "question", file.questions.iter().map(|question| &question.name), &mut problems);
        let questions = file.questions.iter().map(|asked| question(source, asked, file.scale.as_ref(), &mut problems));
        let questions = questions.collect();
        let score = file.score.map(|score| {
            check_names(source, "score", [&score.name], &mut problems);
            let method = tidy(&score.method).to_lowercase();
            if method != "mean" {
                let message = format!("unknown method `{method}`");
                problems.push(source.problem(score.method.span(), message, suggest(&method, ["mean"])));
            }
            let meaning = score.meaning.as_ref().map_or("The mean of the answers.".into(), tidy);
            Score { name: tidy(&score.name), meaning }
        });
        let name = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let credit = file.credit.as_ref().map(tidy).unwrap_or_default();
        problems.or(Self { name, title: tidy(&file.title), credit, questions, score })
    }
}

fn question(source: &Source, file: &QuestionFile, shared: Option<&Scale>, problems: &mut Problems) -> Question {
    let texts = [(&file.text, 300), (&file.low, 60), (&file.high, 60)];
    for (text, most) in texts.into_iter().chain(file.title.iter().map(|title| (title, 40))) {
        check_length(source, text, most, problems);
    }
    let scale = file.scale.as_ref().or(shared);
    if scale.is_none() {
        let remedy = "Add `scale = { min = 1, max = 7 }` to it, or above the questions for all of them.";
        problems.push(source.problem(file.name.span(), "this question has no scale", remedy));
    }
    Question {
        name: tidy(&file.name),
        title: file.title.as_ref().map(tidy).unwrap_or_default(),
        text: tidy(&file.text),
        low: tidy(&file.low),
        high: tidy(&file.high),
        points: scale.map(|scale| points(source, scale, problems)).unwrap_or_default(),
        numbered: scale.and_then(|scale| scale.numbered).unwrap_or(true),
    }
}

fn points(source: &Source, scale: &Scale, problems: &mut Problems) -> Vec<i32> {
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
