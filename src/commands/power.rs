//! `sightline power`: how many participants a study needs.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use sightline_design::{Run, Study};
use sightline_recording::Analysis;
use sightline_results::{Columns, ExportOptions};
use sightline_stats::{PlannedT, fixed};

use super::stats::{self, Layout};
use crate::{launch, print, tell};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("size").required(true).args(["effect", "from"]))]
pub struct Args {
    /// A study file, or the name of a built-in study
    study: String,
    /// The effect to find: Cohen's dz within participants, or d between groups
    #[arg(long, value_name = "DZ", value_parser = size, allow_negative_numbers = true)]
    effect: Option<f64>,
    /// Take the effect from people's earlier data: a folder of recordings, or a table as `stats` reads it
    #[arg(long, value_name = "DATA")]
    from: Option<PathBuf>,
    /// With --from: the smallest difference that matters, in the measure's unit, in place of the one that was found
    #[arg(long, value_name = "X", value_parser = size, requires = "from", allow_negative_numbers = true)]
    difference: Option<f64>,
    /// The chance of finding the effect
    #[arg(long, value_name = "P", default_value_t = 0.8, value_parser = chance)]
    power: f64,
    /// The level of significance, two-sided
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = chance)]
    alpha: f64,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Reading earlier data, as for `stats`")]
    layout: Layout,
}

#[derive(Serialize)]
struct Document<'a> {
    needed: usize,
    balanced: usize,
    groups: usize,
    effect: f64,
    power: f64,
    alpha: f64,
    #[serde(flatten)]
    comparison: &'a Comparison,
    notes: Vec<String>,
}

/// The first two conditions that the study compares.
#[derive(Serialize)]
struct Comparison {
    factor: String,
    a: String,
    b: String,
    between: bool,
    /// How many conditions the factor has in the comparison, and in all.
    #[serde(skip)]
    counts: [usize; 2],
    spent_df: usize,
}

pub fn run(Args { study, effect, from, difference, power, alpha, json, layout }: Args) -> Result<()> {
    ensure!(power > alpha, "--power must be above --alpha");
    let protocol = launch::study(&study)?;
    let (study, analyses) = (protocol.study(), protocol.design().analyses);
    let measure = analyses.iter().find(|it| it.primary).or(analyses.iter().find(|it| it.test != "none"));
    let measure = measure.cloned().unwrap_or_default();
    let comparison = comparison(study, &measure, layout.by.first())?;
    let (effect, mut notes) = match from {
        Some(data) => earlier(&data, layout, &measure, &comparison, difference)?,
        None => (effect.context("give --effect or --from")?, Vec::new()),
    };
    let Comparison { factor, a, b, between, counts: [compared, all], spent_df } = &comparison;
    let test = PlannedT { effect, between: *between, alpha, spent_df: *spent_df };
    let each = test.needed(power).context("an effect this small takes over a million participants")?;
    let (shares, groups) = (if *between { *all } else { 1 }, study.groups());
    let pairs = if measure.contrasts.is_empty() { compared * (compared - 1) / 2 } else { measure.contrasts.len() };
    let needed = each * shares;
    let balanced = needed.next_multiple_of(groups);
    if pairs > 1 && alpha == 0.05 {
        let strict = fixed(alpha / pairs as f64, 4);
        notes.push(format!("This is for one comparison. To correct for all {pairs}, add --alpha {strict}."));
    }
    if json {
        let document = Document { needed, balanced, groups, effect, power, alpha, comparison: &comparison, notes };
        return Ok(print(serde_json::to_string_pretty(&document)?)?);
    }
    let (kind, symbol) = if *between { ("between groups", "d") } else { ("within participants", "dz") };
    let percent = |chance: f64| fixed((chance * 100.0).min(99.9), 1).replace(".0", "");
    let split = if *between { format!(", {each} in each of the {all} conditions") } else { String::new() };
    let mut lines = vec![
        format!("The first comparison of {} is {a} against {b} ({factor}, {kind}).", study.name),
        format!(
            "To find {symbol} = {} with {}% power in a two-sided t test at α = {alpha}, it needs {needed} \
             participants{split}.",
            fixed(effect, 2),
            percent(power)
        ),
    ];
    lines.extend((groups > 1).then(|| {
        let reached = percent(test.power(balanced / shares));
        format!("To fill its {groups} counterbalancing groups evenly, run {balanced}, which gives {reached}% power.")
    }));
    lines.extend((*spent_df > 0).then(|| {
        format!("This allows for the degrees of freedom ({spent_df}) that the report's model spends on the design.")
    }));
    lines.push("Recruit more if you expect dropouts or exclusions.".into());
    Ok(print([lines, notes].concat().join("\n"))?)
}

/// A trial's level of a factor, of a setting, of `block` or of `condition`.
fn level(run: &Run, factor: &str) -> Option<String> {
    run.levels.get(factor).cloned().or_else(|| match factor {
        "block" => Some(run.block.clone()),
        "condition" => Some(run.condition.clone()).filter(|it| !it.is_empty()),
        _ => run.settings.values.get(factor).map(|value| value.get_ref().to_string().trim_matches('"').into()),
    })
}

fn comparison(study: &Study, measure: &Analysis, wanted: Option<&String>) -> Result<Comparison> {
    let is_in_blocks = |run: &&Run| !run.practice && (measure.blocks.is_empty() || measure.blocks.contains(&run.block));
    let is_named = |run: &Run| run.levels.values().chain([&run.condition]).any(|level| measure.only.contains(level));
    let is_compared = |run: &&Run| is_in_blocks(run) && (measure.only.is_empty() || is_named(run));
    let own = study.factors.iter().map(|factor| factor.name.as_str()).chain(["condition"]);
    for factor in wanted.into_iter().chain(&measure.by).map(String::as_str).chain(own) {
        let mut levels = Vec::new();
        for level in study.runs.iter().filter(is_compared).filter_map(|run| level(run, factor)) {
            levels.extend(Some(level).filter(|level| !levels.contains(level)));
        }
        let (a, b) = match (measure.contrasts.first(), &levels[..]) {
            (Some([a, b]), _) if levels.contains(a) && levels.contains(b) => (a, b),
            (Some(_), _) if wanted.is_none() && factor != "condition" => continue,
            (_, [a, b, ..]) => (a, b),
            _ => continue,
        };
        let first = study.schedule(0, 0).into_iter().map(|slot| &study.runs[slot.run]);
        let between = BTreeSet::from_iter(first.filter(is_compared).filter_map(|run| level(run, factor))).len() < 2;
        let all = BTreeSet::from_iter(study.runs.iter().filter(is_in_blocks).filter_map(|run| level(run, factor)));
        let spent_df = if between { 0 } else { spent_df(study, factor, &is_compared) };
        let (factor, a, b) = (factor.into(), a.clone(), b.clone());
        return Ok(Comparison { factor, a, b, between, counts: [levels.len(), all.len()], spent_df });
    }
    bail!("{} has only one condition, and so nothing to compare; give a block `conditions`", study.name)
}

/// The degrees of freedom that the report's model takes from a comparison within participants: one for the period if
/// the order varies, one for each counterbalanced setting, and one for each further group between participants.
fn spent_df(study: &Study, factor: &str, is_compared: &dyn Fn(&&Run) -> bool) -> usize {
    let (mut orders, mut cells) = (BTreeSet::new(), BTreeSet::new());
    // Enough seeds for a shuffled order to vary.
    for person in 0..study.groups().max(16) {
        let slots = study.schedule(person % study.groups(), person as u64);
        let runs = Vec::from_iter(slots.iter().map(|slot| &study.runs[slot.run]).filter(is_compared));
        orders.insert(Vec::from_iter(runs.iter().map(|run| level(run, factor))));
        cells.insert(BTreeSet::from_iter(runs.iter().flat_map(|run| &run.levels)));
    }
    let material = study.runs.iter().filter(is_compared).flat_map(|run| {
        run.settings.values.keys().filter(move |name| *name != factor && run.label.contains(&format!("/{name}=")))
    });
    usize::from(orders.len() > 1) + BTreeSet::from_iter(material).len() + cells.len() - 1
}

/// The size of the effect in earlier data, and sentences on how it was found.
fn earlier(
    data: &Path,
    layout: Layout,
    measure: &Analysis,
    comparison: &Comparison,
    difference: Option<f64>,
) -> Result<(f64, Vec<String>)> {
    let (names_value, names_factors) = (layout.value.is_some(), !layout.by.is_empty());
    let (mut columns, folder) = (layout.columns(), tempfile::tempdir()?);
    columns.only_people = true;
    let table = if data.is_dir() { export(data, folder.path())? } else { data.to_owned() };
    // The study's own names are used where the table has them.
    let header =
        sightline_files::Table::open(&table, &[&columns.participant]).map_err(sightline_files::Problems::from)?;
    let has = |name: &str| header.column(name).is_some();
    if !names_value && !measure.name.is_empty() && has(&measure.name) {
        columns.value = measure.name.clone();
    }
    if !names_factors && has(&comparison.factor) {
        columns.by = vec![comparison.factor.clone()];
    }
    choose_rows(&mut columns, &header, measure);
    let (sample, mut notes) = stats::read(&table, &columns).map_err(|error| {
        anyhow::anyhow!("{}", error.to_string().replace(&table.display().to_string(), &data.display().to_string()))
    })?;
    let model = sample.model().with_context(|| format!("{} gives no effect size", data.display()))?;
    let Comparison { a, b, .. } = comparison;
    let is_same = |pair: &&sightline_stats::Contrast| BTreeSet::from([&pair.a, &pair.b]) == BTreeSet::from([a, b]);
    let pair = match &model.contrasts[..] {
        [only] => only,
        all => all.iter().find(is_same).with_context(|| {
            format!("{} has no conditions {a} and {b}; choose two of its own with --where", data.display())
        })?,
    };
    ensure!(
        model.is_between(pair) == comparison.between,
        "one comparison is within participants and the other between groups, so the earlier effect size does not \
         carry over; give one with --effect"
    );
    let ((found, [low, high]), estimate) = (model.effect_size(pair)?, pair.test?);
    notes.extend(model.cautions().iter().map(ToString::to_string));
    notes.push(format!(
        "Among the {} earlier participants, `{}` for {} minus {} was {}: an effect size of {}, 95% CI [{}, {}].",
        model.participants,
        columns.value,
        pair.a,
        pair.b,
        fixed(estimate.estimate, sightline_stats::digits_for([estimate.se])),
        fixed(found, 2),
        fixed(low, 2),
        fixed(high, 2),
    ));
    notes.push(match difference {
        Some(difference) => format!("The plan is for a difference of {difference}, with the spread of those data."),
        None => {
            "An effect from few people is uncertain, and often too large. To plan for the smallest difference that \
                 matters, add --difference."
                .into()
        }
    });
    Ok((difference.map_or(Ok(found.abs()), |difference| model.standardised(pair, difference))?, notes))
}

/// Keeps to the measure's blocks, and to people where there are simulated participants too, unless `--where` has
/// chosen.
fn choose_rows(columns: &mut Columns, table: &sightline_files::Table, measure: &Analysis) {
    let has = |name: &str, cell: &str| {
        table.column(name).is_some_and(|at| table.rows().iter().any(|row| row.cells[at].eq_ignore_ascii_case(cell)))
    };
    let wanted = measure.blocks.iter().map(|block| ("block", block.as_str())).chain([("simulated", "false")]);
    let open = wanted.filter(|(name, cell)| has(name, cell) && columns.only.iter().all(|(given, _)| given != name));
    columns.only.extend(Vec::from_iter(open.map(|(name, cell)| (name.to_owned(), cell.to_owned()))));
}

fn export(data: &Path, out: &Path) -> Result<PathBuf> {
    let mut options = ExportOptions::default();
    options.without_samples = true;
    let export = super::export::with_progress("Reading", |it| sightline_results::export(data, out, &options, it))??;
    export.remarks.notes.iter().chain(&export.remarks.faults).for_each(|note| tell(format_args!("note: {note}")));
    Ok(out.join("trials.csv"))
}

fn size(text: &str) -> Result<f64, &'static str> {
    let size = text.replace(',', ".").parse().ok().map(f64::abs);
    size.filter(|size| *size > 0.0 && size.is_finite()).ok_or("give a number other than 0, such as 0.5")
}

fn chance(text: &str) -> Result<f64, &'static str> {
    let chance = text.replace(',', ".").parse().ok();
    chance.filter(|chance| (1e-6..1.0).contains(chance)).ok_or("give a number between 0 and 1, such as 0.9 or 0.01")
}
