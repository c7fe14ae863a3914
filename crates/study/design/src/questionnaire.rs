//! Questionnaires as data: format `questionnaire/1`. The comments on the file's types go into its JSON Schema.

use std::{collections::BTreeSet, path::Path, sync::Arc};

use schemars::JsonSchema;
use serde::Deserialize;
use sightline_files::{Library, Problem, Problems, Shelf, Source, Spanned};
use sightline_language::Language;

use crate::{
    Question, Score,
    keys::{self, check_names, tidy, words},
    question::{self, QuestionFile, ScaleFile},
    score::{self, ScoreFile},
};

const MAX_QUESTIONS: usize = 200;

/// A checked questionnaire.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Questionnaire {
    /// The file's name without its ending.
    pub name: String,
    /// For the record.
    pub title: String,
    /// Whose it is.
    pub credit: String,
    /// Read before the first question; may be empty.
    pub instructions: String,
    /// At least one.
    pub questions: Vec<Question>,
    /// The columns that sum it up.
    pub scores: Vec<Score>,
    /// What is still to be pasted into it, if it is a scoring key. Only a simulated participant can do without that.
    pub missing_wording: Option<Problem>,
}

/// A Sightline questionnaire.
#[derive(Deserialize, JsonSchema)]
#[schemars(title = "Sightline questionnaire")]
pub(crate) struct QuestionnaireFile {
    /// For the record.
    #[schemars(with = "String")]
    title: Spanned<String>,
    /// Whose it is, for the codebook.
    #[schemars(with = "Option<String>")]
    credit: Option<Spanned<String>>,
    /// Read before the first question.
    #[schemars(with = "Option<String>")]
    instructions: Option<Spanned<String>>,
    /// Where the questions' wording is published. No person is asked them until all of it has been pasted in.
    #[schemars(with = "Option<String>")]
    wording_from: Option<Spanned<String>>,
    /// The scale of every question that has none of its own.
    scale: Option<ScaleFile>,
    /// Columns of `trials.csv` that sum up the answers.
    #[serde(default)]
    scores: Vec<ScoreFile>,
    /// Asked one at a time, in this order.
    #[serde(default)]
    questions: Vec<QuestionFile>,
}

impl Questionnaire {
    /// Reads and checks a questionnaire file.
    pub fn read(source: &Source) -> Result<Self, Problems> {
        Self::read_in(source, &Language::default())
    }

    /// The same in a participant's language. Its names, and so the tables, stay as they are written.
    pub fn read_in(source: &Source, language: &Language) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let Some(mut file) = keys::parse::<QuestionnaireFile>(source, "questionnaire", &mut problems) else {
            return Err(problems);
        };
        if !(1..=MAX_QUESTIONS).contains(&file.questions.len()) {
            let message = format!("this questionnaire has {} questions", file.questions.len());
            problems.push(source.problem(0..0, message, format!("Give it from 1 to {MAX_QUESTIONS} `[[questions]]`.")));
            return Err(problems);
        }
        let name = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let missing_wording = missing_wording(source, &name, &file);
        let is_translated = file.questions.iter().any(|question| question.is_translated_by(language));
        let of_scale = file.scale.iter_mut().flat_map(ScaleFile::texts);
        let texts =
            file.questions.iter_mut().flat_map(QuestionFile::texts).chain(of_scale).chain(&mut file.instructions);
        texts.for_each(|text| *text.get_mut() = language.passage(source, text));
        check_names(source, "question", file.questions.iter().map(|question| &question.name), &mut problems);
        check_names(source, "score", file.scores.iter().map(|score| &score.name), &mut problems);
        let read = |asked: &QuestionFile| {
            // All that is wrong with such a question is told at once, as its missing wording.
            let is_unworded = missing_wording.is_some() && asked.lacks_wording();
            let told = if is_unworded { &mut Problems::default() } else { &mut problems };
            question::read(source, asked, file.scale.as_ref(), &file.questions, language, told)
        };
        let questions: Vec<Question> = file.questions.iter().map(read).collect();
        let scores = file.scores.iter().filter_map(|it| score::read(source, it, &questions, &mut problems));
        // What has been shown of a published instrument does not hold for our translation of it.
        let mut scores = Vec::from_iter(scores);
        scores.iter_mut().for_each(|score| score.published &= !is_translated);
        let instructions = words(source, &file.instructions, 20_000, &mut problems);
        let credit = file.credit.as_ref().map(tidy).unwrap_or_default();
        let credit = match language.setting("language-source").filter(|_| is_translated) {
            Some(origin) => format!("{credit} The wording was {origin}.").trim().into(),
            None => credit,
        };
        problems.or(Self { name, title: tidy(&file.title), credit, instructions, questions, scores, missing_wording })
    }
}

/// Says which questions of a scoring key are still without their words, and how to get them in.
fn missing_wording(source: &Source, name: &str, file: &QuestionnaireFile) -> Option<Problem> {
    let published = tidy(file.wording_from.as_ref()?);
    let lacking = Vec::from_iter(file.questions.iter().filter(|question| question.lacks_wording()));
    let first = lacking.first()?.name.span();
    let names = Vec::from_iter(lacking.iter().map(|question| tidy(&question.name))).join(", ");
    let paste = format!("the published wording between the empty quotation marks. It is in {published}");
    let remedy = match source.path() {
        Some(_) => format!("Paste {paste}."),
        None => {
            format!("Run `sightline new FOLDER --from {name}` with your study's folder. In that copy, paste {paste}.")
        }
    };
    Some(source.problem(first, format!("`{name}` is a scoring key, and lacks the wording of: {names}"), remedy))
}

/// Reads the questionnaires that a study asks at one point.
pub(crate) fn follow(
    source: &Source,
    names: &[Spanned<String>],
    library: &Library,
    problems: &mut Problems,
) -> Vec<Arc<Questionnaire>> {
    let (mut questionnaires, mut columns) = (Vec::<Arc<Questionnaire>>::new(), BTreeSet::new());
    for name in names {
        let Some(found) = problems.take(library.follow(Shelf::Questionnaires, name, source)) else { continue };
        let Some(read) = problems.take(Questionnaire::read_in(&found, &Language::of(library))) else { continue };
        if questionnaires.iter().any(|other| other.name == read.name) {
            let message = format!("the questionnaire `{}` is here twice", read.name);
            problems.push(source.problem(name.span(), message, "Rename or remove one of them."));
        } else if let Some(shared) = read.scores.iter().find(|score| !columns.insert(score.name.clone())) {
            let message = format!("two questionnaires here call their score `{}`", shared.name);
            problems.push(source.problem(name.span(), message, "Rename one of the scores."));
        }
        questionnaires.push(Arc::new(read));
    }
    questionnaires
}
