//! A checked study, unfolded into the order of trials that each group goes through.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use sightline_source::{Library, Problem, Problems, Shelf, Source, Spanned, suggest};
use sightline_tick::Settings;

use crate::{
    Analysis, Need, Questionnaire,
    file::{self, Block, StudyFile},
    keys::{self, check_length, check_names, tidy},
    order::latin_square,
};

const MAX_BLOCKS: usize = 100;
const MAX_CONDITIONS: usize = 16;
const MAX_GROUPS: usize = 1024;
const ORDERS: [&str; 2] = ["latin-square", "fixed"];

/// A study.
#[derive(Debug, Clone)]
pub struct Study {
    /// The file's name without its ending. It names the study's folder of data.
    pub name: String,
    /// For the operator and the record.
    pub title: String,
    /// The task's name, and where the file gives it.
    pub task: Spanned<String>,
    /// The scene file.
    pub scene: Source,
    /// The equipment that a person cannot take part without.
    pub requires: Vec<Need>,
    /// What the last panel says.
    pub thanks: String,
    /// Every different trial that some group does.
    pub runs: Vec<Run>,
    /// For each group, its trials in order, as indices into `runs`. There is at least one group.
    pub groups: Vec<Vec<usize>>,
    /// What the report plots and tests.
    pub analysis: Analysis,
}

/// One trial as planned: a block under one condition, with its counterbalanced settings.
#[derive(Debug, Clone)]
pub struct Run {
    /// Tells it from the study's other runs, such as `meal/adaptive/menu=menu-fish`.
    pub label: String,
    /// The block's name.
    pub block: String,
    /// The condition's name; empty in a block without conditions.
    pub condition: String,
    /// The heading that the participant sees.
    pub title: String,
    /// What the participant reads first.
    pub instructions: String,
    /// Whether analyses leave it out.
    pub practice: bool,
    /// Whether later trials start from what the task learned in this one.
    pub remember: bool,
    /// For the task.
    pub settings: Settings,
    /// Answered after it.
    pub questionnaires: Vec<Arc<Questionnaire>>,
}

impl Study {
    /// Reads a study and adds all that is wrong with it to `problems`. A study is returned whenever there is enough
    /// of it for the task to check its settings too; it may be run only if no problem was added.
    pub fn read(source: &Source, library: &Library, problems: &mut Problems) -> Option<Self> {
        let file: StudyFile = keys::parse(source, "study", file::KEYS, problems)?;
        let name = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if name.trim_matches(['.', ' ']).is_empty() {
            problems.push(Problem::of_file(source.name(), "this name cannot name a folder", "Rename the file."));
        }
        let scene = problems.take(library.follow(Shelf::Scenes, &file.scene, source));
        if let Some(thanks) = &file.thanks {
            check_length(source, thanks, 400, problems);
        }
        if !(1..=MAX_BLOCKS).contains(&file.blocks.len()) {
            let message = format!("this study has {} blocks", file.blocks.len());
            problems.push(source.problem(0..0, message, format!("Give it from 1 to {MAX_BLOCKS} `[[blocks]]`.")));
            return None;
        }
        check_names(source, "block", file.blocks.iter().map(|block| &block.name), problems);

        let (mut runs, mut groups) = (Vec::new(), vec![Vec::new()]);
        for block in &file.blocks {
            let template = template(source, &file, block, library, problems);
            let Some(orders) = unfold(source, block, &template, MAX_GROUPS / groups.len(), &mut runs, problems) else {
                continue;
            };
            let joined = orders.iter().flat_map(|order| groups.iter().map(move |group| [&group[..], order].concat()));
            groups = joined.collect();
        }
        let thanks = file.thanks.as_ref().map_or("That was the last part. Thank you for taking part.".into(), tidy);
        let requires = file.requires.iter().filter_map(|name| Need::read(source, name, problems)).collect();
        let analysis = file.analysis.checked(source, problems);
        Some(Self {
            name,
            analysis,
            requires,
            title: tidy(&file.title),
            task: file.task,
            scene: scene?,
            thanks,
            runs,
            groups,
        })
    }

    /// For each group, the labels of its trials in order.
    pub fn orders(&self) -> Vec<Vec<String>> {
        self.groups.iter().map(|group| group.iter().map(|&run| self.runs[run].label.clone()).collect()).collect()
    }
}

/// What all runs of a block have in common.
fn template(source: &Source, file: &StudyFile, block: &Block, library: &Library, problems: &mut Problems) -> Run {
    for (text, most) in [(&block.title, 40), (&block.instructions, 20_000)] {
        text.iter().for_each(|text| check_length(source, text, most, problems));
    }
    check_names(source, "questionnaire", &block.questionnaires, problems);
    let mut questionnaires: Vec<Arc<Questionnaire>> = Vec::new();
    for name in &block.questionnaires {
        let Some(found) = problems.take(library.follow(Shelf::Questionnaires, name, source)) else { continue };
        let Some(read) = problems.take(Questionnaire::read(&found)) else { continue };
        let column = |questionnaire: &Questionnaire| questionnaire.score.as_ref().map(|score| score.name.clone());
        let mut others = questionnaires.iter().filter(|other| other.name != read.name);
        if let Some(shared) = column(&read).filter(|_| others.any(|other| column(other) == column(&read))) {
            let message = format!("two questionnaires of this block call their score `{shared}`");
            problems.push(source.problem(name.span(), message, "Rename one of the scores."));
        }
        questionnaires.push(Arc::new(read));
    }
    let values = file.settings.clone().into_iter().chain(block.settings.clone()).collect();
    Run {
        label: tidy(&block.name),
        block: tidy(&block.name),
        condition: String::new(),
        title: block.title.as_ref().map_or("Instructions".into(), tidy),
        instructions: block.instructions.as_ref().map_or("Choose Start when you are ready.".into(), tidy),
        practice: block.practice,
        remember: block.remember,
        settings: Settings { source: source.clone(), span: block.name.span(), values },
        questionnaires,
    }
}

/// The orders of one block, at most `room` of them, adding the runs that they need to `runs`.
///
/// The order of conditions changes from each order to the next, and counterbalanced settings more slowly. So a study
/// that stops early is still balanced in what matters most.
fn unfold(
    source: &Source,
    block: &Block,
    template: &Run,
    room: usize,
    runs: &mut Vec<Run>,
    problems: &mut Problems,
) -> Option<Vec<Vec<usize>>> {
    let count = block.conditions.len().max(1);
    if count > MAX_CONDITIONS {
        let remedy = format!("Use at most {MAX_CONDITIONS}.");
        problems.push(source.problem(block.name.span(), format!("this block has {count} conditions"), remedy));
        return None;
    }
    check_names(source, "condition", block.conditions.iter().map(|condition| &condition.name), problems);
    let square = latin_square(count);
    let mut condition_orders = square.clone();
    if let Some(order) = &block.order {
        match order.get_ref().trim().to_lowercase().as_str() {
            "latin-square" => {}
            "fixed" => condition_orders = vec![(0..count).collect()],
            other => {
                problems.push(source.problem(order.span(), format!("unknown order `{other}`"), suggest(other, ORDERS)))
            }
        }
    }

    let mut factors = Vec::new();
    for (name, values) in &block.counterbalance {
        let set_too = block.conditions.iter().map(|condition| &condition.settings).chain([&block.settings]);
        for value in set_too.filter_map(|settings| settings.get(name)) {
            let message = format!("`{name}` is set here, and counterbalanced too");
            problems.push(source.problem(value.span(), message, "Remove one of the two."));
        }
        let given = values.get_ref().len();
        if given != count || count < 2 {
            let message = format!("`{name}` has {given} values for {} conditions", block.conditions.len());
            let remedy = "Give the block two or more conditions, and this list one value for each.";
            problems.push(source.problem(values.span(), message, remedy));
        }
        if given > 0 {
            factors.push((name, values.get_ref()));
        }
    }
    let total = factors.iter().fold(condition_orders.len(), |total, _| total.saturating_mul(square.len()));
    if total > room {
        let message = format!("with this block the study needs more than {MAX_GROUPS} groups");
        problems.push(source.problem(block.name.span(), message, "Counterbalance less, or use `order = \"fixed\"`."));
        return None;
    }

    let mut known = BTreeMap::new();
    let mut run_at = |order: usize, place: usize| {
        let condition = condition_orders[order % condition_orders.len()][place];
        let mut rest = order / condition_orders.len();
        let mut choices = Vec::new();
        for (_, values) in &factors {
            choices.push(square[rest % square.len()][place] % values.len());
            rest /= square.len();
        }
        *known.entry((condition, choices)).or_insert_with_key(|(_, choices)| {
            let mut run = template.clone();
            if let Some(condition) = block.conditions.get(condition) {
                run.condition = tidy(&condition.name);
                run.label = format!("{}/{}", run.label, run.condition);
                run.settings.values.extend(condition.settings.clone());
            }
            for ((name, values), &choice) in factors.iter().zip(choices) {
                let value = values[choice].get_ref();
                run.label = format!("{}/{name}={}", run.label, value.as_str().map_or(value.to_string(), Into::into));
                run.settings.values.insert((*name).clone(), values[choice].clone());
            }
            runs.push(run);
            runs.len() - 1
        })
    };
    Some((0..total).map(|order| (0..count).map(|place| run_at(order, place)).collect()).collect())
}
