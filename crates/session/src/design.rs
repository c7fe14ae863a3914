//! The study's design and plan of analysis, checked against its task and put as recordings hold them.

use sightline_recording::{Analysis, Design, Factor};
use sightline_source::{Problems, Source, Spanned, suggest};
use sightline_study::{Reply, Study};
use sightline_tick::Task;

use crate::Protocol;

impl Protocol {
    /// What a recording's header says of the study, for the report.
    pub fn design(&self) -> Design {
        let study = self.study();
        let word = |given: &Option<Spanned<String>>, default: &str| {
            given.as_ref().map_or(default, |given| given.get_ref()).to_owned()
        };
        let names = |given: &[Spanned<String>]| given.iter().map(|name| name.get_ref().clone()).collect();
        let analyses = study.analysis.measures.iter().map(|measure| Analysis {
            name: measure.name.get_ref().clone(),
            title: measure.title.as_deref().unwrap_or_default().trim().into(),
            blocks: names(&measure.blocks),
            by: names(&measure.by),
            only: names(&measure.only),
            test: word(&measure.test, "parametric"),
            map: measure.map.as_ref().map(|axes| names(axes)).unwrap_or_default(),
            published: measure.published.iter().map(|(key, text)| (key.get_ref().clone(), text.clone())).collect(),
            published_in: measure.published_in.clone().unwrap_or_default(),
        });
        let factors = study.factors.iter().map(|it| Factor {
            name: it.name.clone(),
            between: it.between,
            levels: it.levels.clone(),
        });
        Design {
            digest: sightline_study::fingerprint(self.fingerprints()),
            groups: study.groups() as u32,
            factors: factors.collect(),
            correction: word(&study.analysis.correction, "holm"),
            always_correct_sphericity: word(&study.analysis.sphericity, "mauchly") == "always",
            analyses: analyses.collect(),
        }
    }
}

/// Reports each name in `[analysis]` that the study's trials would not have.
pub(crate) fn check(study: &Study, task: &dyn Task, source: &Source, problems: &mut Problems) {
    let runs = || study.runs.iter().filter(|run| !run.practice);
    let mut measures = Vec::from_iter(task.measures().iter().map(|measure| measure.name.to_owned()));
    let of_task = measures.clone();
    measures.push("duration_s".into());
    for questionnaire in
        runs().filter(|run| run.item <= 1).flat_map(|run| &run.questionnaires).chain(&study.before).chain(&study.after)
    {
        measures.extend(questionnaire.scores.iter().map(|score| score.name.clone()));
        measures.extend(questionnaire.questions.iter().map(|it| format!("{}/{}", questionnaire.name, it.name)));
        let cells = questionnaire.questions.iter().flat_map(|question| question.cells(&Reply::default()));
        measures.extend(cells.map(|(name, ..)| format!("{}/{name}", questionnaire.name)));
    }
    let blocks = Vec::from_iter(runs().map(|run| run.block.clone()));
    let mut factors = vec!["condition".to_owned(), "block".to_owned()];
    factors.extend(runs().flat_map(|run| run.levels.keys().chain(run.settings.values.keys()).cloned()));

    let levels = Vec::from_iter(runs().flat_map(|run| run.levels.values().chain([&run.condition]).cloned()));

    let mut expect = |noun: &str, name: &Spanned<String>, known: &[String]| {
        if !known.contains(name.get_ref()) {
            let message = format!("outside practice, this study has no {noun} `{}`", name.get_ref());
            let remedy = suggest(name.get_ref(), known.iter().map(String::as_str));
            problems.push(source.problem(name.span(), message, remedy));
        }
    };
    for measure in &study.analysis.measures {
        expect("measure", &measure.name, &measures);
        measure.blocks.iter().for_each(|block| expect("block", block, &blocks));
        measure.by.iter().for_each(|factor| expect("factor", factor, &factors));
        measure.map.iter().flatten().for_each(|axis| expect("measure of the task", axis, &of_task));
        measure.published.keys().chain(&measure.only).for_each(|level| expect("condition", level, &levels));
    }
}
