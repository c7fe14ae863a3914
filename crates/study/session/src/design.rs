//! The study's design and plan of analysis, checked against its task and put as recordings hold them.

use serde_json::Value;
use sightline_design::{AnalysedMeasure, Kind, Question, Questionnaire, Reply, Run, Study};
use sightline_files::{Problems, Source, Spanned, suggest};
use sightline_recording::{Analysis, Design, ExclusionRule, Factor};
use sightline_tick::Measure;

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
            note: measure.note.as_deref().unwrap_or_default().trim().into(),
            blocks: names(&measure.blocks),
            by: names(&measure.by),
            only: names(&measure.only),
            test: word(&measure.test, "parametric"),
            primary: measure.primary,
            contrasts: measure.contrasts.iter().map(|pair| pair.clone().map(Spanned::into_inner)).collect(),
            equivalence: measure.equivalence.as_ref().map(|bound| *bound.get_ref()),
            covariates: names(&measure.covariates),
            map: measure.map.as_ref().map(|axes| names(axes)).unwrap_or_default(),
            published: measure.published.iter().map(|(key, text)| (key.get_ref().clone(), text.clone())).collect(),
            published_in: measure.published_in.clone().unwrap_or_default(),
            published_anyway: measure.published_anyway,
        });
        let exclusions = study.analysis.exclude.iter().map(|rule| ExclusionRule {
            measure: rule.measure.get_ref().clone(),
            of_participant: rule.is_of_participant(),
            blocks: names(&rule.blocks),
            below: rule.below,
            above: rule.above,
            beyond_sd: rule.beyond_sd,
        });
        let factors = study.factors.iter().map(|it| Factor {
            name: it.name.clone(),
            between: it.between,
            levels: it.levels.clone(),
        });
        Design {
            digest: sightline_design::fingerprint(self.fingerprints()),
            groups: study.groups() as u32,
            factors: factors.collect(),
            correction: word(&study.analysis.correction, "holm"),
            always_correct_sphericity: word(&study.analysis.sphericity, "mauchly") == "always",
            analyses: analyses.collect(),
            exclusions: exclusions.collect(),
        }
    }
}

/// Reports each name in `[analysis]` that the study's trials would not have.
pub(crate) fn check(study: &Study, measures: &[Measure], source: &Source, problems: &mut Problems) {
    let runs = || study.runs.iter().filter(|run| !run.practice);
    let of_task = Vec::from_iter(measures.iter().map(|measure| measure.name.to_owned()));
    let of_trial = [&of_task[..], &["duration_s".into(), "completed".into()]].concat();
    let of_conditions = runs().filter(|run| run.item <= 1).flat_map(|run| &run.questionnaires);
    let once = || study.before.iter().chain(&study.after);
    let mut measures = of_trial.clone();
    measures.extend(of_conditions.chain(once()).flat_map(|it| names(it)));
    let is_number = |kind: &Kind| !matches!(kind, Kind::Choice(_) | Kind::Text);
    let mut of_participant = of_trial.clone();
    of_participant.extend(once().flat_map(|it| single_names(it, is_number)));
    let covariates = Vec::from_iter(study.before.iter().flat_map(|it| single_names(it, is_number)));
    let blocks = Vec::from_iter(runs().map(|run| run.block.clone()));
    let mut factors = vec!["condition".to_owned(), "block".to_owned()];
    factors.extend(runs().flat_map(|run| run.levels.keys().chain(run.settings.values.keys()).cloned()));
    factors.extend(once().flat_map(|it| single_names(it, |kind| *kind != Kind::Text)).filter(|it| it.contains('/')));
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
        measure.covariates.iter().for_each(|name| expect("number asked before the first trial", name, &covariates));
        measure.map.iter().flatten().for_each(|axis| expect("measure of the task", axis, &of_task));
        measure.published.keys().chain(&measure.only).for_each(|level| expect("condition", level, &levels));
        let sets = comparable(study, measure);
        for [a, b] in &measure.contrasts {
            let beside = Vec::from_iter(sets.iter().filter(|set| set.contains(a.get_ref())).flatten().cloned());
            match beside.is_empty() {
                true => expect("condition of this measure", a, &sets.concat()),
                false => expect(&format!("condition to set against `{}` called", a.get_ref()), b, &beside),
            }
        }
    }
    for rule in &study.analysis.exclude {
        match rule.is_of_participant() {
            true => expect("measure of a participant", &rule.measure, &of_participant),
            false => expect("measure of a trial", &rule.measure, &of_trial),
        }
        rule.blocks.iter().for_each(|block| expect("block", block, &blocks));
    }
}

/// The names of a questionnaire's scores, its questions and each of their answers.
fn names(form: &Questionnaire) -> Vec<String> {
    let whole = form.questions.iter().map(|question| format!("{}/{}", form.name, question.name));
    whole.chain(single_names(form, |_| true)).collect()
}

/// Only those that stand for one value, which a question with an answer for each option does not.
fn single_names(form: &Questionnaire, is_wanted: impl Fn(&Kind) -> bool) -> Vec<String> {
    let questions = form.questions.iter().filter(|question| is_wanted(&question.kind));
    let cells = questions.flat_map(|question| question.cells(&Reply::default()));
    let answers = cells.map(|(name, ..)| format!("{}/{name}", form.name));
    form.scores.iter().map(|score| score.name.clone()).chain(answers).collect()
}

/// The sets within which a contrast may name two: the levels of each factor that splits the measure, and its conditions.
fn comparable(study: &Study, measure: &AnalysedMeasure) -> Vec<Vec<String>> {
    let has = |names: &[Spanned<String>], name: &String| names.iter().any(|it| it.get_ref() == name);
    let is_wanted = |run: &&Run| {
        let is_named = run.levels.values().chain([&run.condition]).any(|level| has(&measure.only, level));
        !run.practice
            && (measure.blocks.is_empty() || has(&measure.blocks, &run.block))
            && (measure.only.is_empty() || is_named)
    };
    let runs = || study.runs.iter().filter(is_wanted);
    let spelled = |value: &Value| match value {
        Value::String(text) => text.clone(),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    };
    let questions = study.before.iter().chain(&study.after).chain(runs().flat_map(|run| &run.questionnaires));
    let questions = Vec::from_iter(questions.flat_map(|form| form.questions.iter().map(move |it| (&form.name, it))));
    let options = |name: &str| {
        let question = questions.iter().find(|(form, it)| format!("{form}/{}", it.name) == name)?.1;
        Some(match &question.kind {
            Kind::Scale(scale) => scale.points.iter().map(i32::to_string).collect(),
            _ => Vec::from_iter(question.options().iter().map(|option| option.name.clone())),
        })
    };
    let own = |run: &Run| {
        let levels = study.factors.iter().filter(|it| it.between).filter_map(|it| run.levels.get(&it.name));
        let rest = run.condition.get(levels.map(|level| level.len() + 1).sum()..).filter(|rest| !rest.is_empty());
        rest.unwrap_or(&run.condition).to_owned()
    };
    let levels = |name: &str| {
        let level = |run: &Run| match run.levels.get(name) {
            Some(level) => Some(level.clone()),
            None if name == "block" => Some(run.block.clone()),
            None if name == "condition" => Some(own(run)),
            None => run.settings.values.get(name).map(|value| spelled(value.get_ref())),
        };
        options(name).unwrap_or_else(|| runs().filter_map(level).collect())
    };
    let mut sets = Vec::from_iter(measure.by.iter().map(|name| levels(name.get_ref())));
    if sets.is_empty() {
        sets.extend(study.factors.iter().map(|factor| levels(&factor.name)));
        sets.extend([levels("condition"), runs().map(|run| run.condition.clone()).collect()]);
    }
    // A ranking's options are compared with each other, and so are answers before and after the study.
    let is_ranked = |it: &&Question| matches!(it.kind, Kind::Ranking(_) | Kind::Pairs(_) | Kind::MultipleChoice(_));
    let asked = questions.iter().filter(|(form, it)| format!("{form}/{}", it.name) == *measure.name.get_ref());
    sets.extend(asked.map(|(_, it)| *it).filter(is_ranked).take(1).filter_map(|_| options(measure.name.get_ref())));
    if study.before.iter().any(|form| study.after.iter().any(|it| it.name == form.name)) {
        sets.push(vec!["before".into(), "after".into()]);
    }
    sets
}
