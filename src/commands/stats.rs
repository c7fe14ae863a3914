//! `sightline stats`: the report's statistics, on any long table.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use sightline_results::{Columns, read_long};
use sightline_stats::{
    Bounds, Correction, FittedModel, Planned, PlannedTest, Results, Sample, Sentence, Tests, Variances, digits_for,
    fixed,
};

use crate::print;

#[derive(clap::Args)]
pub struct Args {
    /// A table with a row for each trial, or for each participant and condition
    table: PathBuf,
    #[command(flatten)]
    layout: Layout,
    /// A planned contrast, such as gaze=1,head=-0.5,body=-0.5; repeat it for further ones
    #[arg(long, value_name = "LEVEL=WEIGHT,...", value_parser = weights)]
    contrast: Vec<Planned>,
    /// Test whether each planned contrast, or else each pair, lies within a margin or between LOW,HIGH; leave one of
    /// those out for a one-sided test
    #[arg(long, value_name = "MARGIN", value_parser = bounds, allow_hyphen_values = true)]
    equivalence: Option<Bounds>,
    /// What the model assumes of the conditions' variances; by default it checks them
    #[arg(long, value_enum)]
    variances: Option<Assumed>,
    /// In the sentences, give Bonferroni's correction in place of Holm's
    #[arg(long)]
    bonferroni: bool,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
}

/// Which columns of a long table mean what.
#[derive(clap::Args)]
pub struct Layout {
    /// The column of the measure [default: value]
    #[arg(long, value_name = "COLUMN")]
    pub value: Option<String>,
    /// The column that tells participants apart
    #[arg(long, value_name = "COLUMN", default_value = "participant")]
    participant: String,
    /// The columns of up to three factors. A factor is taken to be between participants if nobody has two of its
    /// levels [default: condition]
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    pub by: Vec<String>,
    /// Factors that vary between participants, even where their groups use the same ids
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    between: Vec<String>,
    /// Factors that vary within participants, if the table does not make that clear
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    within: Vec<String>,
    /// A column that numbers each participant's trials, to allow for practice and fatigue
    #[arg(long, value_name = "COLUMN")]
    order: Option<String>,
    /// Counterbalanced material to allow for, such as the dish, or `none`
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    adjust: Vec<String>,
    /// Numbers to allow for, such as age
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    covariate: Vec<String>,
    /// The codes for a missing value, such as -999, or `none`
    #[arg(long, value_name = "CODE,...", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Vec<String>,
    /// Use only the rows with this value in this column. Repeat it for further values or columns
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = equation)]
    only: Vec<(String, String)>,
    /// Analyse desktop and headset trials together
    #[arg(long)]
    pool_devices: bool,
}

impl Layout {
    pub fn columns(self) -> Columns {
        let unless_none = |given: Vec<String>| {
            (!given.is_empty()).then(|| given.into_iter().filter(|it| !it.eq_ignore_ascii_case("none")).collect())
        };
        let mut columns = Columns::default();
        columns.value = self.value.unwrap_or(columns.value);
        columns.by = if self.by.is_empty() { columns.by } else { self.by };
        (columns.participant, columns.between, columns.within) = (self.participant, self.between, self.within);
        (columns.order, columns.only, columns.pool_devices) = (self.order, self.only, self.pool_devices);
        (columns.adjust, columns.missing) = (unless_none(self.adjust), unless_none(self.missing));
        columns.covariates = self.covariate;
        columns
    }
}

pub fn read(table: &Path, columns: &Columns) -> Result<(Sample, Vec<String>)> {
    Ok(read_long(table, columns).map_err(sightline_files::Problems::from)?)
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Assumed {
    Equal,
    Unequal,
}

#[derive(Serialize)]
struct Document<'a> {
    model: Option<Fitted<'a>>,
    no_model_because: Option<String>,
    #[serde(flatten)]
    results: Results<'a>,
    notes: Vec<String>,
    sentences: Vec<String>,
}

#[derive(Serialize)]
struct Fitted<'a> {
    formula: String,
    #[serde(flatten)]
    model: &'a FittedModel,
    means: Vec<AdjustedMean>,
    planned: Vec<PlannedTest>,
    sentences: Vec<String>,
}

#[derive(Serialize)]
struct AdjustedMean {
    condition: String,
    estimate: Option<f64>,
    se: Option<f64>,
    df: Option<f64>,
    ci: Option<[f64; 2]>,
}

pub fn run(Args { table, layout, contrast, equivalence, variances, bonferroni, json }: Args) -> Result<()> {
    let columns = layout.columns();
    let (sample, notes) = read(&table, &columns)?;
    let correction = if bonferroni { Correction::Bonferroni } else { Correction::Holm };
    let model = match variances {
        Some(Assumed::Equal) => sample.model_with(Some(Variances::Equal)),
        Some(Assumed::Unequal) => sample.model_with(Some(Variances::Unequal)),
        None if contrast.is_empty() => sample.model(),
        None => sample.model_for_contrasts(),
    };
    let (planned, findings) = match &model {
        Ok(model) => findings(model, contrast, equivalence, correction)?,
        Err(cause) => (Vec::new(), vec![cause.instead_of_model()]),
    };
    let results = sample.analyse();
    let classical = results.sentences("", Tests::Both, correction);
    if json {
        let plain = |sentences: &[Sentence]| sentences.iter().map(Sentence::to_string).collect();
        let no_model_because = model.as_ref().err().map(ToString::to_string);
        let model = model.as_ref().ok().map(|model| {
            let (formula, means) = (model.formula(&columns.value), adjusted_means(&sample, model));
            Fitted { formula, model, means, planned, sentences: plain(&findings) }
        });
        let document = Document { model, no_model_because, results, notes, sentences: plain(&classical) };
        return Ok(print(serde_json::to_string_pretty(&document)?)?);
    }
    let mut parts = Vec::from_iter((!notes.is_empty()).then(|| notes.join("\n")));
    if let Ok(model) = &model {
        let rows = adjusted_means(&sample, model).into_iter();
        let rows = rows.map(|it| vec![it.estimate, it.se, it.ci.map(|ci| ci[0]), it.ci.map(|ci| ci[1])]);
        let table = by_condition(&sample, &["adj. mean", "SE", "95% from", "95% to"], None, rows);
        parts.extend([format!("THE DESIGN'S MODEL: {}", model.formula(&columns.value)), table]);
    }
    let heading = "CLASSICAL TESTS, on those who have every condition, without allowing for order or material".into();
    parts.extend([paragraphs(&findings), heading, summaries(&sample), paragraphs(&classical)]);
    Ok(print(parts.join("\n\n"))?)
}

/// The planned contrasts and tests of equivalence, and all of the model in words.
fn findings(
    model: &FittedModel,
    mut plans: Vec<Planned>,
    bounds: Option<Bounds>,
    correction: Correction,
) -> Result<(Vec<PlannedTest>, Vec<Sentence>)> {
    let mut sentences = model.sentences("", correction);
    if let Some(bounds) = bounds.filter(|_| plans.is_empty()) {
        let tests = model.equivalences(bounds);
        sentences.extend(tests.iter().filter_map(|test| model.equivalence_sentence(test, "")));
        return Ok((tests, sentences));
    }
    plans.iter_mut().for_each(|plan| plan.bounds = bounds);
    let tests = model.planned(&plans).context("--contrast cannot be tested")?;
    sentences.extend(model.planned_sentences(&tests, "", correction));
    Ok((tests, sentences))
}

fn adjusted_means(sample: &Sample, model: &FittedModel) -> Vec<AdjustedMean> {
    let means = sample.cell_names().into_iter().zip(model.means.iter().map(|mean| mean.ok()));
    Vec::from_iter(means.map(|(condition, mean)| AdjustedMean {
        condition,
        estimate: mean.map(|it| it.estimate),
        se: mean.map(|it| it.se),
        df: mean.map(|it| it.df),
        ci: mean.map(|it| it.ci),
    }))
}

fn paragraphs(sentences: &[Sentence]) -> String {
    let text = sentences.iter().map(|it| format!("\n{}{it}", if it.is_item { "  - " } else { "\n" }));
    String::from_iter(text).trim_start().into()
}

fn summaries(sample: &Sample) -> String {
    let summaries = sample.summaries();
    let counts = Vec::from_iter(summaries.iter().map(|it| it.map_or(0, |it| it.n)));
    let rows = summaries.iter().map(|it| {
        let ends = it.and_then(|it| it.ci).map_or([None; 2], |ends| ends.map(Some));
        vec![it.map(|it| it.mean), it.and_then(|it| it.sd), ends[0], ends[1], it.map(|it| it.median)]
    });
    by_condition(sample, &["n", "mean", "SD", "95% from", "95% to", "median"], Some(&counts), rows)
}

/// A table with a row for each condition: its count, if there are counts, and its numbers.
fn by_condition(
    sample: &Sample,
    headings: &[&str],
    counts: Option<&[usize]>,
    rows: impl Iterator<Item = Vec<Option<f64>>>,
) -> String {
    let (rows, names) = (Vec::from_iter(rows), sample.cell_names());
    // The second number is the spread of the first.
    let digits = digits_for(rows.iter().filter_map(|row| row[1].or(row[0])));
    let kind = |between| if between { "between" } else { "within" };
    let factors =
        Vec::from_iter(sample.factors.iter().map(|it| format!("{} ({})", it.name, kind(it.between)))).join(" / ");
    let width = names.iter().chain([&factors]).map(|name| name.chars().count()).max().unwrap_or(0);
    let mut text = format!("{factors:width$}");
    text.extend(headings.iter().map(|heading| format!(" {heading:>10}")));
    for (at, (name, row)) in names.iter().zip(rows).enumerate() {
        let numbers = row.into_iter().map(|number| number.map_or("-".into(), |number| fixed(number, digits)));
        text += &format!("\n{name:width$}");
        text.extend(counts.map(|all| all[at].to_string()).into_iter().chain(numbers).map(|it| format!(" {it:>10}")));
    }
    text
}

fn equation(text: &str) -> Result<(String, String), &'static str> {
    let (column, value) = text.split_once('=').ok_or("give a column and a value, such as block=meal")?;
    Ok((column.trim().into(), value.trim().into()))
}

fn weights(text: &str) -> Result<Planned, &'static str> {
    let weight = |part: &str| {
        let (level, weight) = part.rsplit_once('=')?;
        let (above, below) = weight.split_once('/').unwrap_or((weight, "1"));
        Some((level.trim().to_owned(), above.trim().parse::<f64>().ok()? / below.trim().parse::<f64>().ok()?))
    };
    let weights: Option<Vec<_>> = text.split(',').map(weight).collect();
    let weights = weights.ok_or("give each level a weight, such as gaze=1,head=-0.5,body=-1/2")?;
    Ok(Planned { name: String::new(), weights, bounds: None })
}

fn bounds(text: &str) -> Result<Bounds, String> {
    let remedy = "give a margin such as 2.5, or bounds such as -5,3, with a point before any decimals";
    let number = |text: &str| Some(text.trim()).filter(|it| !it.is_empty()).map(str::parse).transpose().or(Err(remedy));
    match text.split_once(',') {
        // With a decimal comma, 0,5 and 2,5 would pass for bounds that do not hold zero.
        Some((low, _)) if number(low)?.is_some_and(|low: f64| low >= 0.0) => return Err(remedy.into()),
        Some((low, high)) => Bounds::new(number(low)?, number(high)?),
        None => Bounds::within(number(text)?.ok_or(remedy)?),
    }
    .map_err(|error| error.to_string())
}
