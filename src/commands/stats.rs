//! `sightline stats`: the report's statistics, on any long table.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use sightline_analysis::{Columns, read_long};
use sightline_stats::{Correction, Results, Sample, Sentence, Tests, digits_for, fixed};

use crate::print;

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file with a row for each trial, or for each participant and condition
    table: PathBuf,
    /// The column of the measure
    #[arg(long, value_name = "COLUMN", default_value = "value")]
    value: String,
    /// The column that tells participants apart
    #[arg(long, value_name = "COLUMN", default_value = "participant")]
    participant: String,
    /// Up to three factors; one is between participants if nobody has two of its levels
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',', default_value = "condition")]
    by: Vec<String>,
    /// Factors whose levels are different people even where ids repeat
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    between: Vec<String>,
    /// A column that numbers each participant's trials, to check for order effects
    #[arg(long, value_name = "COLUMN")]
    order: Option<String>,
    /// Use only such rows; repeat it for further values or columns
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = equation)]
    only: Vec<(String, String)>,
    /// Analyse desktop and headset trials together
    #[arg(long)]
    pool_devices: bool,
    /// Word Bonferroni's correction in place of Holm's
    #[arg(long)]
    bonferroni: bool,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    results: Results<'a>,
    notes: Vec<String>,
    sentences: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let mut columns = Columns::default();
    (columns.participant, columns.value, columns.by) = (args.participant, args.value, args.by);
    (columns.between, columns.order, columns.only) = (args.between, args.order, args.only);
    columns.pool_devices = args.pool_devices;
    let (sample, notes) = read_long(&args.table, &columns).map_err(sightline_source::Problems::from)?;
    let (results, correction) =
        (sample.analyse(), if args.bonferroni { Correction::Bonferroni } else { Correction::Holm });
    let sentences = results.sentences("", Tests::Both, correction);
    if args.json {
        let sentences = sentences.iter().map(Sentence::to_string).collect();
        return Ok(print(serde_json::to_string_pretty(&Document { results, notes, sentences })?)?);
    }
    let mut text = String::from_iter(notes.iter().map(|note| format!("{note}\n")));
    text += &format!("{}{}", if notes.is_empty() { "" } else { "\n" }, summaries(&sample));
    text.extend(sentences.iter().map(|it| format!("\n{}{it}", if it.is_item { "  - " } else { "\n" })));
    Ok(print(text)?)
}

fn summaries(sample: &Sample) -> String {
    let (summaries, names) = (sample.summaries(), sample.cell_names());
    let digits = digits_for(summaries.iter().flatten().map(|it| it.sd.unwrap_or(it.mean)));
    let kind = |between| if between { "between" } else { "within" };
    let factors =
        Vec::from_iter(sample.factors.iter().map(|it| format!("{} ({})", it.name, kind(it.between)))).join(" / ");
    let width = names.iter().chain([&factors]).map(|name| name.chars().count()).max().unwrap_or(0);
    let line =
        |name: &str, cells: [String; 6]| format!("{name:width$}{}", cells.map(|cell| format!(" {cell:>10}")).concat());
    let head = line(&factors, ["n", "mean", "SD", "95% from", "95% to", "median"].map(Into::into));
    let rows = names.iter().zip(summaries).map(|(name, it)| {
        let ends = it.and_then(|it| it.ci).map_or([None; 2], |ends| ends.map(Some));
        let numbers = [it.map(|it| it.mean), it.and_then(|it| it.sd), ends[0], ends[1], it.map(|it| it.median)];
        let [mean, sd, low, high, median] =
            numbers.map(|number| number.map_or("-".into(), |number| fixed(number, digits)));
        line(name, [it.map_or(0, |it| it.n).to_string(), mean, sd, low, high, median])
    });
    Vec::from_iter([head].into_iter().chain(rows)).join("\n")
}

fn equation(text: &str) -> Result<(String, String), &'static str> {
    let (column, value) = text.split_once('=').ok_or("give a column and a value, such as block=meal")?;
    Ok((column.trim().into(), value.trim().into()))
}
