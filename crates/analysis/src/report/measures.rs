//! The results: for each measure that the study names, its plot, its table and its tests.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use sightline_recording::{Analysis, When};
use sightline_stats::{Correction, DesignError, Factor, Observation, Sample, Tests, digits_for, fixed};

use super::{
    Member, Part, distinct, map,
    page::{Block, Entry},
    plot,
};
use crate::participant::{Attempt, Form};

const DURATION: &str = "duration_s";
const METHOD: &str = "Tests are two-sided, at α = .05, on each participant’s mean in each condition. Practice is left \
    out, and of several attempts at a trial the last completed one counts. No correction is made across measures.";

/// How a measure is presented.
pub(super) struct Shown<'a> {
    pub title: String,
    /// On the plot's axis, before the unit.
    pub label: String,
    pub unit: String,
    pub meaning: String,
    pub tests: Tests,
    /// If the study file names it.
    pub plan: Option<&'a Analysis>,
}

/// One value of a measure, or the lack of one.
#[derive(Clone)]
struct Datum<'a> {
    member: &'a Member<'a>,
    /// None for an answer about the whole study.
    attempt: Option<&'a Attempt>,
    when: When,
    /// Where a question has an answer for each option, as a ranking has.
    option: Option<&'a str>,
    value: Value,
}

pub(super) fn entries(part: &Part) -> Vec<Entry> {
    if part.outcomes().next().is_none() {
        return vec![Entry::new("", [Block::text("There are no trials outside practice, and so nothing to analyse.")])];
    }
    let mut method = vec![Block::aside(METHOD)];
    let mut analyses = part.plan.analyses.clone();
    if analyses.is_empty() {
        method.push(Block::aside("The study file names no measures under [analysis], so all of them are shown."));
        let scores = part.members.iter().flat_map(|it| &it.forms).flat_map(|form| &form.responses.scores);
        let names =
            part.header.measures.iter().map(|it| it.name.as_str()).chain([DURATION]).chain(scores.map(|it| &*it.name));
        analyses.extend(distinct(names).into_iter().map(|name| Analysis { name: name.into(), ..Analysis::default() }));
    }
    [Entry::new("", method)].into_iter().chain(analyses.iter().flat_map(|analysis| analyse(part, analysis))).collect()
}

fn analyse(part: &Part, analysis: &Analysis) -> Vec<Entry> {
    let (mut data, unit, meaning) = data(part, &analysis.name);
    let is_wanted = |Attempt { start, .. }: &Attempt| {
        start.levels.values().chain([&start.condition]).any(|level| analysis.only.contains(level))
    };
    data.retain(|datum| analysis.only.is_empty() || datum.attempt.is_some_and(is_wanted));
    let label = if analysis.title.is_empty() { &analysis.name } else { &analysis.title };
    let tests = match analysis.test.as_str() {
        "ranks" => Tests::Ranks,
        "both" => Tests::Both,
        "none" => Tests::None,
        _ => Tests::Parametric,
    };
    // No blocks stand for the questionnaires before and after the study.
    let mut scopes: Vec<Vec<&str>> = match &analysis.blocks[..] {
        [] if analysis.by.iter().any(|name| name == "block") => vec![part.blocks()],
        [] => part.blocks().into_iter().map(|block| vec![block]).chain([Vec::new()]).collect(),
        blocks => vec![blocks.iter().map(String::as_str).collect()],
    };
    let is_in =
        |scope: &[&str], datum: &Datum| datum.attempt.map_or(scope.is_empty(), |it| scope.contains(&&*it.start.block));
    scopes.retain(|scope| data.iter().any(|datum| is_in(scope, datum) && !datum.value.is_null()));
    if scopes.is_empty() {
        return vec![Entry::new(label, [Block::text("No participant has a value of this measure.")])];
    }
    let each = |scope: &Vec<&str>| {
        let title = match scope.is_empty() || part.blocks().len() == 1 {
            true => label.clone(),
            false => format!("{label}: {}", scope.join(" and ")),
        };
        let data = Vec::from_iter(data.iter().filter(|datum| is_in(scope, datum)));
        if data.iter().any(|datum| datum.value.is_string()) {
            return Entry::new(title, [Block::aside(&meaning), tally(&data)]);
        }
        let shown = Shown {
            title,
            label: label.clone(),
            unit: unit.clone(),
            meaning: meaning.clone(),
            tests,
            plan: Some(analysis),
        };
        let mut entry = entry(part, &shown, sample(part, &analysis.by, data.clone()));
        if let [across, up] = &analysis.map[..] {
            entry.blocks.push(by_place(part, &shown, [across, up], &data));
        }
        entry
    };
    scopes.iter().map(each).collect()
}

/// All values of a measure, with its unit and meaning.
fn data<'a>(part: &'a Part<'a>, name: &str) -> (Vec<Datum<'a>>, String, String) {
    let headers = part.members.iter().flat_map(|member| &member.headers);
    let known = [&part.header].into_iter().chain(headers).flat_map(|it| &it.measures).find(|it| it.name == name);
    let (mut data, mut meaning) = (Vec::new(), String::new());
    for member in &part.members {
        // Every trial is here with or without a value, so that a condition in which it is missing is known.
        data.extend(member.outcomes.iter().map(|&(_, attempt)| {
            let value = attempt.measures.get(name).copied().or((name == DURATION).then(|| attempt.duration_s()));
            let value = value.filter(|_| attempt.analysed).into();
            Datum { member, attempt: Some(attempt), when: When::Condition, option: None, value }
        }));
        for form in member.forms.iter().filter(|_| known.is_none() && name != DURATION) {
            let (attempt, when) = (form.attempt.map(|at| &member.participant.attempts[at]), form.responses.when);
            for (option, value, words) in answers(form, name).filter(|_| attempt.is_some() || when != When::Condition) {
                data.push(Datum { member, attempt, when, option, value });
                if option.is_none() {
                    meaning = format!("{words} {}", form.responses.credit);
                }
            }
        }
    }
    match known {
        Some(measure) => (data, measure.unit.clone(), measure.meaning.clone()),
        None if name == DURATION => (data, "s".into(), "The trial’s length, without pauses.".into()),
        None => (data, String::new(), meaning),
    }
}

/// The option, value and meaning of each score or answer that a name stands for.
fn answers<'a>(form: &'a Form, name: &str) -> impl Iterator<Item = (Option<&'a str>, Value, &'a str)> {
    let question = name.strip_prefix(&form.responses.questionnaire).and_then(|rest| rest.strip_prefix('/'));
    let scores = form.responses.scores.iter().filter(move |score| score.name == name);
    let answers = form.responses.answers.iter().filter_map(move |answer| {
        let rest = answer.question.strip_prefix(question?)?;
        let option = if rest.is_empty() { None } else { Some(rest.strip_prefix('.')?) };
        Some((option, answer.value.clone(), answer.meaning.as_str()))
    });
    scores.map(|score| (None, score.value.into(), score.meaning.as_str())).chain(answers)
}

/// What the values are split by.
#[derive(Clone, Copy)]
enum Split<'a> {
    Named(&'a str),
    Option,
    When,
}

impl Datum<'_> {
    fn level(&self, split: Split) -> Option<String> {
        let name = match split {
            Split::Option => return self.option.map(Into::into),
            Split::When => return Some(if self.when == When::Before { "before" } else { "after" }.into()),
            Split::Named(name) => name,
        };
        let Some(attempt @ Attempt { start, .. }) = self.attempt else {
            return self.member.participant.level(name).cloned();
        };
        let setting =
            || start.settings.get(name).map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into));
        start.levels.get(name).cloned().or_else(|| match name {
            "block" => Some(start.block.clone()),
            "condition" => {
                Some(attempt.own_condition().unwrap_or(&start.condition).to_owned()).filter(|it| !it.is_empty())
            }
            _ => setting(),
        })
    }
}

fn sample(part: &Part, by: &[String], mut data: Vec<&Datum>) -> Result<Sample, DesignError> {
    let (is_once, has_options) =
        (data.iter().all(|it| it.attempt.is_none()), data.iter().any(|it| it.option.is_some()));
    data.retain(|datum| datum.option.is_some() == has_options);
    let varies = |split: &Split| BTreeSet::from_iter(data.iter().filter_map(|it| it.level(*split))).len() > 1;
    let named = |between: bool| {
        part.design.factors.iter().filter(move |it| it.between == between).map(|it| Split::Named(&it.name))
    };
    let mut splits = Vec::from_iter(by.iter().map(|name| Split::Named(name)));
    if splits.is_empty() {
        let is_listed = data.iter().filter_map(|it| it.attempt).any(|it| it.start.levels.contains_key("condition"));
        splits.extend(named(true).chain(named(false).filter(|_| !is_once)).filter(varies));
        if is_listed || splits.len() > 3 - usize::from(has_options) || splits.is_empty() && !is_once {
            splits = named(true).filter(varies).chain([Split::Named("condition")]).collect();
        }
    }
    splits.extend([Split::When].into_iter().filter(|_| is_once).chain([Split::Option]).filter(varies));

    let mut factors = Vec::from_iter(splits.into_iter().filter_map(|split| factor(part, split, &data)));
    // A factor of one level is named only if there is no other.
    if factors.iter().any(|(factor, _)| factor.levels.len() > 1) {
        factors.retain(|(factor, _)| factor.levels.len() > 1);
    }
    if factors.is_empty() {
        factors.push(everyone(data.len()));
    }
    factors.sort_by_key(|(factor, _)| !factor.between);
    let observations = data.iter().enumerate().map(|(at, datum)| Observation {
        participant: datum.member.id().into(),
        levels: factors.iter().map(|(_, own)| own[at]).collect(),
        value: datum.value.as_f64(),
        order: datum.attempt.filter(|_| !has_options).map(|attempt| attempt.start.trial.into()),
    });
    Sample::new(factors.iter().map(|(factor, _)| factor.clone()).collect(), observations)
}

/// With each datum's level. `None` if none has one.
fn factor(part: &Part, split: Split, data: &[&Datum]) -> Option<(Factor, Vec<usize>)> {
    let own = Vec::from_iter(data.iter().map(|datum| datum.level(split)));
    own.iter().flatten().next()?;
    let own = Vec::from_iter(own.into_iter().map(|level| level.unwrap_or_else(|| "(none)".into())));
    let mut levels = distinct(own.iter().cloned());
    let name = match split {
        Split::Named(name) => name,
        Split::Option => "option",
        Split::When => "time",
    };
    let declared = part.design.factors.iter().find(|it| matches!(split, Split::Named(name) if it.name == name));
    match (declared, split) {
        (Some(it), _) => {
            levels.sort_by_key(|level| it.levels.iter().position(|known| known == level).unwrap_or(usize::MAX))
        }
        (_, Split::When) => levels.sort_by_key(|level| level != "before"),
        (_, Split::Option | Split::Named("block")) => {}
        _ => {
            let number = |level: &String| level.parse().unwrap_or(f64::INFINITY);
            levels.sort_by(|a, b| number(a).total_cmp(&number(b)).then(a.cmp(b)));
        }
    }
    let ids = || data.iter().map(|datum| datum.member.id());
    let is_nested = match split {
        Split::Named("condition") => data.iter().filter_map(|it| it.attempt).all(|it| it.own_condition().is_none()),
        Split::Named("block") | Split::Option | Split::When => false,
        // A setting is between participants if nobody met two of its values.
        Split::Named(_) => BTreeSet::from_iter(ids().zip(&own)).len() == BTreeSet::from_iter(ids()).len(),
    };
    let places = BTreeMap::from_iter(levels.iter().zip(0..));
    let own = own.iter().map(|level| places[level]).collect();
    Some((Factor { name: name.into(), between: declared.map_or(is_nested, |it| it.between), levels }, own))
}

fn with_unit(label: &str, unit: &str) -> String {
    if unit.is_empty() { label.into() } else { format!("{label} ({unit})") }
}

/// The map of a measure over two others.
fn by_place(part: &Part, shown: &Shown, axes: [&String; 2], data: &[&Datum]) -> Block {
    let split = Split::Named(if let [only] = &part.design.factors[..] { &only.name } else { "condition" });
    let (factor, levels) = factor(part, split, data).unwrap_or_else(|| everyone(data.len()));
    let points = Vec::from_iter(data.iter().zip(levels).filter_map(|(datum, condition)| {
        let [across, up] = axes.map(|axis| datum.attempt?.measures.get(axis).copied());
        Some(map::Point {
            condition,
            participant: datum.member.id(),
            place: [across?, up?],
            value: datum.value.as_f64()?,
        })
    }));
    let unit = |name: &str| part.header.measures.iter().find(|it| it.name == name).map_or("", |it| &it.unit);
    let ([across, up], label) = (axes.map(|axis| with_unit(axis, unit(axis))), with_unit(&shown.label, &shown.unit));
    match map::draw(&points, &factor.levels, [&label, &across, &up], part.header.simulated) {
        Ok(svg) => {
            let caption = "At each place, the mean of all participants who have a value there. Darker is more.";
            Block::figure(svg, &file_name(part, &format!("{} map", shown.title)), caption)
        }
        Err(cause) => Block::text(format!("There is no map: {cause}.")),
    }
}

/// For data that nothing splits.
fn everyone(count: usize) -> (Factor, Vec<usize>) {
    (Factor { name: "participants".into(), between: true, levels: vec!["all".into()] }, vec![0; count])
}

/// Of a figure.
pub(super) fn file_name(part: &Part, title: &str) -> String {
    format!("{} {title} {}", part.header.study, if part.header.simulated { "simulated" } else { "" })
}

pub(super) fn entry(part: &Part, shown: &Shown, sample: Result<Sample, DesignError>) -> Entry {
    let Shown { title, label, unit, meaning, tests, plan } = shown;
    let sample = match sample {
        Ok(sample) => sample,
        Err(error) => return Entry::new(title, [Block::text(format!("This cannot be analysed: {error}."))]),
    };
    let label = with_unit(label, unit);
    let hollow = match sample.people.iter().any(|it| !it.missing.is_empty() && it.values.iter().any(Option::is_some)) {
        true => " Hollow dots are incomplete participants, who are in no mean or test.",
        false => "",
    };
    let caption = format!(
        "Each dot is a participant’s mean. Diamonds are the mean of all, with its 95% confidence interval.{hollow}"
    );
    let figure = Block::figure(plot::draw(&sample, &label, part.header.simulated), &file_name(part, title), caption);
    let correction = if part.plan.correction == "bonferroni" { Correction::Bonferroni } else { Correction::Holm };
    let mut results = sample.analyse();
    if part.plan.always_correct_sphericity {
        results.always_correct_sphericity();
    }
    let sentences = results.sentences(unit, *tests, correction);
    let present = BTreeSet::from_iter(sample.people.iter().map(|person| person.id.as_str()));
    let absent = Vec::from_iter(part.members.iter().map(Member::id).filter(|id| !present.contains(id))).join(", ");
    let absent = (!absent.is_empty()).then(|| Block::text(format!("Left out, with no value at all: {absent}.")));
    let meaning = (!meaning.is_empty()).then(|| Block::aside(meaning));
    Entry::new(
        title,
        meaning
            .into_iter()
            .chain([figure, summaries(&sample, *plan)])
            .chain(absent)
            .chain([Block::Sentences { sentences }]),
    )
}

fn summaries(sample: &Sample, plan: Option<&Analysis>) -> Block {
    let plan = plan.filter(|plan| !plan.published.is_empty());
    let summaries = sample.summaries();
    let digits = digits_for(summaries.iter().flatten().map(|it| it.sd.unwrap_or(it.mean)));
    let number = |value: Option<f64>| value.map_or("–".into(), |value| fixed(value, digits));
    let rows = sample.cell_names().into_iter().zip(summaries).map(|(name, it)| {
        let interval =
            it.and_then(|it| it.ci).map(|[low, high]| format!("[{}, {}]", fixed(low, digits), fixed(high, digits)));
        let (mean, sd, median) =
            (number(it.map(|it| it.mean)), number(it.and_then(|it| it.sd)), number(it.map(|it| it.median)));
        let published = plan.map(|plan| plan.published.get(&name).map_or("–", String::as_str).to_owned());
        let own = [name, it.map_or(0, |it| it.n).to_string(), mean, sd, interval.unwrap_or("–".into()), median];
        own.into_iter().chain(published).collect()
    });
    let factors = Vec::from_iter(sample.factors.iter().map(|factor| factor.name.as_str())).join(" / ");
    let source = plan.map(|plan| if plan.published_in.is_empty() { "Published" } else { &plan.published_in });
    Block::table([factors.as_str(), "n", "Mean", "SD", "95% CI", "Median"].into_iter().chain(source), rows.collect(), 1)
}

/// How often each answer in words was given, in each condition.
fn tally(data: &[&Datum]) -> Block {
    let place = |datum: &Datum| datum.attempt.map_or("Participants".into(), Attempt::place);
    let (mut counts, mut places) = (BTreeMap::<&str, BTreeMap<String, usize>>::new(), BTreeSet::new());
    for (datum, answer) in data.iter().filter_map(|datum| Some((datum, datum.value.as_str()?))) {
        *counts.entry(answer).or_default().entry(place(datum)).or_default() += 1;
        places.insert(place(datum));
    }
    let row = |(answer, own): (&str, BTreeMap<String, usize>)| {
        [answer.to_owned()]
            .into_iter()
            .chain(places.iter().map(|place| own.get(place).unwrap_or(&0).to_string()))
            .collect()
    };
    Block::table(
        ["Answer"].into_iter().chain(places.iter().map(String::as_str)),
        counts.into_iter().map(row).collect(),
        1,
    )
}
