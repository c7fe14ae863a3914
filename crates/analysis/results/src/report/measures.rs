//! The results: for each measure of the plan, its plot, its table, its model and its classical tests.

use std::collections::{BTreeMap, BTreeSet};

use sightline_recording::Analysis;
use sightline_stats::{Estimate, FittedModel, Sample, Sentence, Summary, Tests, Untestable, digits_for, fixed};

use super::{
    Member, Part,
    cells::{self, Cells, Split},
    counted,
    data::{self, Dataset, Datum},
    distinct,
    fitted::{self, Fitted, plain},
    map,
    page::{Block, Entry, OverviewRow},
    plan::{self, Role},
    plot, published,
    warnings::some,
};
use crate::participant::Attempt;

/// More conditions than this have no room for their means in the table of all results.
const MOST_MEANS: usize = 6;

/// All that the report shows of one measure.
pub(super) struct Outcome {
    pub role: Role,
    pub entry: Entry,
    pub row: OverviewRow,
    /// What the first screen has of it, if it is the primary outcome.
    pub headline: Vec<Block>,
    /// The model in a few words, for the methods.
    pub description: String,
}

/// A sample with all that its presentation needs.
pub(super) struct Shown<'a> {
    pub title: &'a str,
    /// On the plot's axis, before the unit.
    pub label: &'a str,
    pub unit: &'a str,
    pub meaning: &'a str,
    pub analysis: &'a Analysis,
    pub sample: &'a Sample,
    /// None if nothing is to be tested.
    pub fitted: Option<Result<Fitted, Untestable>>,
    /// Which of the model's cells each of the sample's is.
    pub places: Vec<Option<usize>>,
    /// On what is left out.
    pub notes: Vec<String>,
}

pub(super) fn outcomes(part: &Part) -> Vec<Outcome> {
    if part.outcomes().next().is_none() {
        return Vec::new();
    }
    let mut all = Vec::from_iter(data::datasets(part).iter().map(|dataset| outcome(part, dataset)));
    let planned = all.iter().filter(|outcome| outcome.role < Role::Exploratory).count();
    all.splice(planned..planned, completion(part));
    all
}

impl Outcome {
    /// Of something that has no test.
    fn untested(title: &str, role: Role, blocks: Vec<Block>, n: usize, means: String, result: &str) -> Self {
        let row = OverviewRow { title: title.into(), n, means, result: result.into(), ..OverviewRow::default() };
        let headline = vec![Block::text(format!("{result}."))];
        Self { role, entry: Entry::new(title, blocks), row, headline, description: String::new() }
    }
}

fn outcome(part: &Part, dataset: &Dataset) -> Outcome {
    let Dataset { analysis, title, unit, meaning, data, .. } = dataset;
    let role = Role::of(analysis);
    let nothing =
        |text: &str| Outcome::untested(title, role, vec![Block::text(format!("{text}."))], 0, String::new(), text);
    if data.is_empty() {
        return nothing("No participant has a value of this measure");
    }
    if dataset.is_in_words() {
        let n = distinct(data.iter().filter(|it| it.value.is_string()).map(|it| it.member.id())).len();
        let (role, blocks) =
            (if role == Role::Primary { role } else { Role::Descriptive }, vec![Block::aside(meaning), tally(data)]);
        return Outcome::untested(title, role, blocks, n, String::new(), "Answers in words, which are counted");
    }
    let cells = match Cells::new(part, dataset) {
        Ok(cells) => cells,
        Err(error) => return nothing(&format!("This cannot be analysed: {error}")),
    };
    if cells.shown.people.is_empty() {
        return nothing("Nobody with a value gave the answer that it is split by");
    }
    let shown = Shown {
        title,
        label: plan::title(analysis),
        unit,
        meaning,
        analysis,
        sample: &cells.shown,
        fitted: (role != Role::Descriptive).then(|| Fitted::new(&cells, analysis, part.plan)),
        places: cells.places(),
        notes: notes(part, dataset, &cells),
    };
    let mut outcome = shown.outcome(part);
    if let [across, up] = &analysis.map[..] {
        outcome.entry.blocks.push(by_place(part, &shown, [across, up], data));
    }
    outcome
}

/// Who and what is not in a measure's numbers.
fn notes(part: &Part, dataset: &Dataset, cells: &Cells) -> Vec<String> {
    let mut notes = Vec::new();
    let mut note = |opening: &str, names: Vec<String>| {
        notes.extend((!names.is_empty()).then(|| format!("{opening}: {}.", some(names))));
    };
    let dropped = |counts: bool| cells.dropped.iter().filter(move |it| it.1 == counts).map(|it| it.0.clone()).collect();
    note("Left out, since no trial of theirs has this measure", dropped(true));
    note("Left out, since all of their trials are excluded", dropped(false));
    note(
        "Left out, for lack of an answer",
        cells.unanswered.iter().map(|(id, name)| format!("{id} ({name})")).collect(),
    );
    let valued = cells.shown.people.iter().filter(|person| person.values.iter().any(Option::is_some));
    let mut known = BTreeSet::from_iter(valued.map(|person| person.id.as_str()));
    known.extend(cells.unanswered.iter().map(|&(id, _)| id));
    let absent = part.members.iter().map(Member::id).filter(|id| !known.contains(id));
    note("Left out, with no value at all", absent.map(Into::into).collect());
    let wanted = || dataset.data.iter().filter(|it| it.is_wanted).filter_map(|it| it.attempt);
    let counted = BTreeSet::from_iter(wanted().filter(|it| it.analysed).map(Attempt::place));
    let lost = distinct(wanted().map(Attempt::place).filter(|place| !counted.contains(place)));
    note("Missing from the comparison, since every trial is excluded", lost);
    let whose = |is_meant: &dyn Fn(&Datum, &Attempt) -> bool| {
        let own = dataset.data.iter().filter(|it| it.is_wanted).filter_map(|it| Some((it, it.attempt?)));
        let own = own.filter(|(datum, attempt)| attempt.analysed && is_meant(datum, attempt));
        distinct(own.map(|(datum, attempt)| format!("{} ({})", datum.member.id(), attempt.place())))
    };
    note(
        "These ran out of time and have no value here, so the slowest are missing",
        whose(&|datum, it| dataset.is_of_trials && it.timed_out() && datum.value.is_null()),
    );
    note(
        "These ran out of time, and count with what they had reached",
        whose(&|datum, it| dataset.is_of_trials && it.timed_out() && !datum.value.is_null()),
    );
    note("These values include a repeated trial", whose(&|datum, it| it.repeated && !datum.value.is_null()));
    notes
}

/// How many trials of each condition were completed, if any ran out of time.
fn completion(part: &Part) -> Option<Outcome> {
    let mut places = BTreeMap::<String, [usize; 2]>::new();
    for attempt in part.members.iter().flat_map(Member::analysed) {
        places.entry(attempt.place()).or_default()[usize::from(attempt.timed_out())] += 1;
    }
    places.values().find(|[_, late]| *late > 0)?;
    let rate = |[done, late]: [usize; 2]| format!("{}%", fixed(100.0 * done as f64 / (done + late) as f64, 1));
    let rows = places.iter().map(|(place, &[done, late])| {
        vec![place.clone(), (done + late).to_string(), done.to_string(), late.to_string(), rate([done, late])]
    });
    let blocks = vec![
        Block::aside("The share of analysed trials that were completed before their time ran out."),
        Block::table(["Condition", "Trials", "Completed", "Ran out of time", "Completion rate"], rows.collect(), 1),
    ];
    let means = Vec::from_iter(places.iter().map(|(place, &counts)| format!("{place} {}", rate(counts)))).join(", ");
    let n = part.members.iter().filter(|member| member.analysed().next().is_some()).count();
    Some(Outcome::untested("Completion rate", Role::Descriptive, blocks, n, means, "Not tested"))
}

fn with_unit(label: &str, unit: &str) -> String {
    if unit.is_empty() { label.into() } else { format!("{label} ({unit})") }
}

/// The map of a measure over two others.
fn by_place(part: &Part, shown: &Shown, axes: [&String; 2], data: &[Datum]) -> Block {
    let data = Vec::from_iter(data.iter().filter(|datum| !datum.value.is_null()));
    let split = Split::Named(if let [only] = &part.design.factors[..] { &only.name } else { "condition" });
    let (factor, levels) = cells::factor(part, split, &data).unwrap_or_else(|| cells::everyone(data.len()));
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
    let ([across, up], label) = (axes.map(|axis| with_unit(axis, unit(axis))), with_unit(shown.label, shown.unit));
    match map::draw(&points, &factor.levels, [&label, &across, &up], part.header.simulated) {
        Ok(svg) => {
            let caption = "At each place, the mean of all participants who have a value there. Darker is more.";
            Block::figure(svg, &file_name(part, &format!("{} map", shown.title)), caption)
        }
        Err(cause) => Block::text(format!("There is no map: {cause}.")),
    }
}

/// Of a figure.
pub(super) fn file_name(part: &Part, title: &str) -> String {
    format!("{} {title} {}", part.header.study, if part.header.simulated { "simulated" } else { "" })
}

impl Shown<'_> {
    pub fn outcome(&self, part: &Part) -> Outcome {
        let (Self { title, unit, meaning, analysis, sample, .. }, role) = (self, Role::of(self.analysis));
        let own = |cell: usize| Vec::from_iter(sample.people.iter().filter_map(|person| person.values[cell]));
        let summaries = Vec::from_iter((0..sample.cells().len()).map(|cell| Summary::of(&own(cell))));
        let digits = digits_for(summaries.iter().flatten().map(|it| it.sd.unwrap_or(it.mean)));
        let valued = Vec::from_iter(sample.people.iter().filter(|it| it.values.iter().any(Option::is_some)));
        let hollow = match valued.iter().any(|person| !person.missing.is_empty()) {
            true => " Hollow dots lack a condition.",
            false => "",
        };
        let svg = plot::draw(sample, &summaries, &with_unit(self.label, unit), part.header.simulated);
        let caption = format!("Dots are participants, and diamonds the mean with its 95% CI.{hollow}");
        let obstacle =
            published::obstacle(part).filter(|_| !analysis.published.is_empty() && !analysis.published_anyway);
        let table = self.table(&summaries, digits, obstacle.is_none());

        let mut blocks = Vec::from_iter((!meaning.trim().is_empty()).then(|| Block::aside(*meaning)));
        blocks.push(Block::Beside { blocks: vec![Block::figure(svg, &file_name(part, title), caption), table] });
        blocks.extend(self.notes.iter().map(Block::text));
        blocks.extend(obstacle.map(|why| Block::aside(format!("The published figures are not shown, since {why}."))));
        let (mut findings, mut about, mut description) = (Vec::new(), Vec::new(), String::new());
        let result = match &self.fitted {
            None => "Not tested".into(),
            Some(Err(cause)) => {
                findings.push(cause.instead_of_model());
                format!("No test: {cause}")
            }
            Some(Ok(fitted)) => {
                (findings, about) =
                    ([fitted.findings(unit), fitted.model.cautions()].concat(), fitted.model.description());
                description = Vec::from_iter(about.iter().map(ToString::to_string)).join(" ");
                fitted.in_brief(digits)
            }
        };
        let means =
            sample.cell_names().into_iter().zip(&summaries).enumerate().filter_map(|(cell, (name, summary))| {
                let mean = self.adjusted(cell).map_or(summary.as_ref()?.mean, |adjusted| adjusted.estimate);
                Some(format!("{name} {}", fixed(mean, digits)))
            });
        let means = Vec::from_iter(means);
        let means = if means.len() > MOST_MEANS { counted(means.len(), "condition") } else { means.join(", ") };
        let people = counted(valued.len(), "participant");
        let mut opening = format!("The primary outcome is “{}”, measured in {people}.", self.label);
        // Sentences on planned contrasts give only differences.
        if matches!(&self.fitted, Some(Ok(fitted)) if fitted.has_unplanned_pairs()) && summaries.len() <= MOST_MEANS {
            opening += &format!(" {}: {means}.", with_unit("Adjusted means", unit));
        }
        let mut headline = vec![Block::Sentences { sentences: [&[plain(opening)], &findings[..]].concat() }];
        let note = || (!analysis.note.is_empty()).then(|| Block::text(&analysis.note));
        headline.extend(note());
        let small_print = about.iter().map(ToString::to_string).chain(self.notes.iter().cloned());
        headline.push(Block::aside(Vec::from_iter(small_print).join(" ")));
        blocks.push(Block::Sentences { sentences: findings });
        blocks.extend(note());
        blocks.extend(self.further_tests(part, role, about));

        let row =
            OverviewRow { title: with_unit(title, unit), n: valued.len(), means, result, ..OverviewRow::default() };
        Outcome { role, entry: Entry::new(*title, blocks), row, headline, description }
    }

    fn model(&self) -> Option<&FittedModel> {
        Some(&self.fitted.as_ref()?.as_ref().ok()?.model)
    }

    /// The model's mean of one of the sample's cells.
    fn adjusted(&self, cell: usize) -> Option<Estimate> {
        self.model()?.means[self.places[cell]?].ok()
    }

    /// The rest of the model, and then the classical tests.
    fn further_tests(&self, part: &Part, role: Role, mut about: Vec<Sentence>) -> Vec<Block> {
        let Some(fitted) = &self.fitted else { return Vec::new() };
        let mut blocks = Vec::new();
        if let Ok(fitted) = fitted {
            about.extend(fitted.on_other_terms());
            if fitted.has_unplanned_pairs() {
                about.push(plain("Beyond the planned contrasts, the comparisons that follow are exploratory.".into()));
                about.extend(fitted.on_conditions(self.unit));
            }
            let formula = Block::aside(fitted.model.formula(&self.analysis.name));
            let inner = vec![formula, Block::Sentences { sentences: about }];
            blocks.push(Block::Folded { title: "The model in full", is_open: role < Role::Exploratory, blocks: inner });
        }
        if self.places.len() < 2 {
            return blocks;
        }
        let tests = match self.analysis.test.as_str() {
            "ranks" => Tests::Ranks,
            "both" => Tests::Both,
            _ => Tests::Parametric,
        };
        let mut results = self.sample.analyse();
        if part.plan.always_correct_sphericity {
            results.always_correct_sphericity();
        }
        blocks.push(Block::Folded {
            title: "Classical tests",
            is_open: role < Role::Exploratory || tests != Tests::Parametric || fitted.is_err(),
            blocks: vec![Block::Sentences {
                sentences: results.sentences(self.unit, tests, fitted::correction(part.plan)),
            }],
        });
        blocks
    }

    fn table(&self, summaries: &[Option<Summary>], digits: usize, may_compare: bool) -> Block {
        let plan = Some(self.analysis).filter(|plan| may_compare && !plan.published.is_empty());
        let model = self.model();
        let number = |value: Option<f64>| value.map_or("–".into(), |value| fixed(value, digits));
        let interval = |[low, high]: [f64; 2]| format!("[{}, {}]", fixed(low, digits), fixed(high, digits));
        let cells = self.sample.cell_names().into_iter().zip(summaries).enumerate();
        let rows = cells.filter_map(|(cell, (name, summary))| {
            let Summary { n, mean, sd, ci, median, .. } = (*summary)?;
            let adjusted = model.map(|_| match self.adjusted(cell) {
                Some(Estimate { estimate, ci, .. }) => format!("{}\n{}", fixed(estimate, digits), interval(ci)),
                _ => "–".into(),
            });
            let published = plan.map(|plan| plan.published.get(&name).map_or("–", String::as_str).to_owned());
            let own = [
                name,
                n.to_string(),
                number(Some(mean)),
                number(sd),
                ci.map_or("–".into(), interval),
                number(Some(median)),
            ];
            Some(own.into_iter().chain(adjusted).chain(published).collect())
        });
        let factors = Vec::from_iter(self.sample.factors.iter().map(|factor| factor.name.as_str())).join(" / ");
        let source = plan.map(|plan| if plan.published_in.is_empty() { "Published" } else { &plan.published_in });
        let head = [factors.as_str(), "n", "Mean", "SD", "95% CI", "Median"].into_iter();
        Block::table(head.chain(model.map(|_| "Adjusted mean [95% CI]")).chain(source), rows.collect(), 1)
    }
}

/// How often each answer in words was given, in each condition.
fn tally(data: &[Datum]) -> Block {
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
