//! A checked study, and the trials that each participant goes through.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use sightline_files::{Library, Problem, Problems, Shelf, Source, Spanned, suggest};
use sightline_gaze::Limits;
use sightline_language::Language;
use sightline_tick::Declared;

use crate::{
    Analysis, Factor, Kind, Lsl, Need, Orders, Questionnaire, Run, Slot,
    block::{Block, Reading},
    factor::{self, Cell},
    file::StudyFile,
    gaze,
    keys::{self, check_names, tidy, words},
    order, questionnaire,
};

const MAX_BLOCKS: usize = 100;
pub(crate) const MAX_GROUPS: usize = 1024;
pub(crate) const MAX_TRIALS: usize = 10_000;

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
    /// The participant's.
    pub language: Language,
    /// Whether the file names that, which then holds over this machine's language for listening.
    pub names_language: bool,
    /// The Piper voice, by its name or its whole path, unless the language has none.
    pub voice: Option<String>,
    /// Whether the participant's voice is recorded in the trials.
    pub think_aloud: bool,
    /// What it publishes and records on the Lab Streaming Layer.
    pub lsl: Lsl,
    /// The equipment that a person cannot take part without.
    pub requires: Vec<Need>,
    /// What a participant must agree to first; empty if the study does not ask.
    pub consent: String,
    /// Read once, before the first trial's own; may be empty.
    pub instructions: String,
    /// Answered before the first trial.
    pub before: Vec<Arc<Questionnaire>>,
    /// One of those and a question of it, if orders are balanced among those who answer it alike.
    pub balance_by: Option<(String, String)>,
    /// Answered after the last.
    pub after: Vec<Arc<Questionnaire>>,
    /// What the last panel says.
    pub thanks: String,
    /// Those between participants, then those within, in the order written.
    pub factors: Vec<Factor>,
    /// Every different trial that someone may do.
    pub runs: Vec<Run>,
    /// How the eye tracker is checked, before the runs that ask for it and whenever the operator does.
    pub validation: Limits,
    /// The dwell that chooses a button of a page, if one does.
    pub panel_dwell_s: Option<f64>,
    /// The share of a trial's requests, or of its time with the gaze, that may fail, if the study sets one.
    pub max_undelivered: Option<f64>,
    /// What the report plots and tests.
    pub analysis: Analysis,
    between: Vec<Cell>,
    blocks: Vec<Block>,
    groups: usize,
    trials: usize,
}

impl Study {
    /// Reads a study and adds all that is wrong with it to `problems`. A study is returned whenever there is enough
    /// of it for the task to check its settings too; it may be run only if no problem was added.
    /// `declared` gives the settings of the task that it names, and is asked only where there is a trial list.
    pub fn read(
        source: &Source,
        library: &Library,
        declared: &dyn Fn(&Spanned<String>) -> Vec<Declared>,
        problems: &mut Problems,
    ) -> Option<Self> {
        let mut file: StudyFile = keys::parse(source, "study", problems)?;
        problems.take(Language::of_study(source, library))?;
        let language = Language::for_parts(library, &["language", "session", "desk"]);
        file.translate(&language, source);
        let voice = match &file.voice {
            Some(name) => problems.take(crate::voice::read(name, source, library, &language)),
            None => {
                language.setting("language-voice").filter(|name| !name.eq_ignore_ascii_case("none")).and_then(|name| {
                    problems.take(crate::voice::read(&Spanned::new(0..0, name.into()), source, library, &language))
                })
            }
        };
        let name = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if name.trim_matches(['.', ' ']).is_empty() {
            problems.push(Problem::of_file(source.name(), "this name cannot name a folder", "Rename the file."));
        }
        let scene = problems.take(library.follow(Shelf::Scenes, &file.scene, source));
        let [consent, instructions] =
            [&file.consent, &file.instructions].map(|text| words(source, text, 20_000, problems));
        crate::consent::check(&file, &consent, &language, source, problems);
        let thanks = words(source, &file.thanks, 400, problems);
        let [before, after] =
            [&file.before, &file.after].map(|names| questionnaire::follow(source, names, library, problems));
        let requires = file.requires.iter().filter_map(|name| Need::read(source, name, problems)).collect();
        if !(1..=MAX_BLOCKS).contains(&file.blocks.len()) {
            let message = format!("this study has {} blocks", file.blocks.len());
            problems.push(source.problem(0..0, message, format!("Give it from 1 to {MAX_BLOCKS} `[[blocks]]`.")));
            return None;
        }
        check_names(source, "block", file.blocks.iter().map(|block| &block.name), problems);

        let mut factors = Vec::new();
        let between = factor::cross(source, &file.between, true, &mut factors, problems)?;
        let (groups, runs) = (between.len(), Vec::new());
        let mut reading = Reading {
            source,
            library,
            declared,
            file: &file,
            between: &between,
            groups,
            trials: 0,
            factors,
            runs,
            problems,
        };
        let blocks: Vec<Block> = file.blocks.iter().filter_map(|block| reading.block(block)).collect();
        let Reading { groups, trials, factors, runs, .. } = reading;
        blocks.iter().for_each(|block| block.check_leader(&blocks, source, problems));
        if let Some(span) = file.validation.span().filter(|_| file.blocks.iter().all(|it| it.validate_gaze.is_none())) {
            let remedy = "Add `validate_gaze = true` to a block, or `false` if only the operator is to ask for one.";
            problems.push(source.problem(span, "the validation is set up, but no block uses it", remedy));
        }
        Some(Self {
            name,
            title: tidy(&file.title),
            analysis: file.analysis.checked(source, problems),
            validation: file.validation.limits(source, problems),
            panel_dwell_s: gaze::number(source, "panel_dwell_s", &file.panel_dwell_s, gaze::DWELL_S, problems),
            max_undelivered: gaze::number(source, "max_undelivered", &file.max_undelivered, 0.0..=1.0, problems),
            balance_by: file.balance_by.as_ref().and_then(|name| problems.take(balancing(source, name, &before))),
            names_language: file.language.is_some(),
            voice,
            think_aloud: file.think_aloud.as_ref().is_some_and(|it| *it.get_ref()),
            lsl: file.lsl.read(source, problems),
            task: file.task,
            scene: scene?,
            requires,
            consent,
            instructions,
            before,
            after,
            thanks: if thanks.is_empty() {
                language.words("That was the last part. Thank you for taking part.").into()
            } else {
                thanks
            },
            language,
            factors,
            runs,
            between,
            blocks,
            groups,
            trials,
        })
    }

    /// Fails if a questionnaire is a scoring key whose wording has yet to be pasted in.
    pub fn check_wording(&self) -> Result<(), Problems> {
        let asked = self.runs.iter().flat_map(|run| &run.questionnaires).chain(&self.before).chain(&self.after);
        let mut problems = Problems::default();
        asked.filter_map(|it| it.missing_wording.clone()).for_each(|problem| problems.push(problem));
        problems.or(())
    }

    /// How many participants it takes to be fully balanced. They are in groups from 0, one in each.
    pub fn groups(&self) -> usize {
        self.groups
    }

    /// How many trials each participant does, practice included.
    pub fn trials(&self) -> usize {
        self.trials
    }

    /// For each group, what tells it from the others: its levels between participants, and the turns of the blocks
    /// that are counterbalanced. So a change to anything else leaves the ledger's counts as they are.
    pub fn orders(&self) -> Orders {
        let order = |group: usize| {
            let levels = self.between[group % self.between.len()].levels.iter();
            let turns = self.block_orders(group).filter(|(block, _)| block.orders() > 1);
            let levels = levels.map(|(factor, level)| format!("{factor}={level}"));
            levels.chain(turns.flat_map(|(block, order)| block.labels(order))).collect()
        };
        Orders { labels: (0..self.groups).map(order).collect(), sequence: self.sequence() }
    }

    /// The trials of a participant of a group, in order. `seed` is their own, and decides what is shuffled.
    pub fn schedule(&self, group: usize, seed: u64) -> Vec<Slot> {
        let mut slots = Vec::with_capacity(self.trials);
        let orders = Vec::from_iter(self.block_orders(group));
        for &(block, order) in &orders {
            let turns = match block.leader(&self.blocks).map(|at| orders[at]) {
                Some((leader, order)) => leader.turns(order, seed).map(|(condition, _)| (condition, 0)).collect(),
                None => block.turns(order, seed).collect(),
            };
            block.schedule(group % self.between.len(), turns, seed, &mut slots);
        }
        slots
    }

    /// The groups as they are given out: each block has its orders in the sequence of [`Block::order_at`].
    fn sequence(&self) -> Vec<usize> {
        let parts = |group: usize, pick: fn(&Block, usize) -> usize| {
            let orders = self.block_orders(group).map(|(block, order)| pick(block, order));
            (group % self.between.len(), Vec::from_iter(orders))
        };
        let groups = BTreeMap::from_iter((0..self.groups).map(|group| (parts(group, |_, order| order), group)));
        (0..self.groups).map(|place| groups[&parts(place, Block::order_at)]).collect()
    }

    /// The levels between participants change from each group to the next, so that their numbers stay level.
    fn block_orders(&self, group: usize) -> impl Iterator<Item = (&Block, usize)> {
        self.blocks.iter().scan(1, move |earlier, block| {
            let order = order::cross(group / self.between.len(), *earlier, block.orders());
            *earlier *= block.orders();
            Some((block, order))
        })
    }
}

/// The questionnaire and the question that `balance_by` names.
fn balancing(
    source: &Source,
    name: &Spanned<String>,
    before: &[Arc<Questionnaire>],
) -> Result<(String, String), Problem> {
    let all = before.iter().flat_map(|asked| asked.questions.iter().map(move |question| (&asked.name, question)));
    let choices = all.filter(|(_, question)| matches!(question.kind, Kind::Choice(_)));
    let known = BTreeMap::from_iter(
        choices.map(|(asked, it)| (format!("{asked}/{}", it.name), (asked.clone(), it.name.clone()))),
    );
    let found = known.iter().find(|(own, _)| own.eq_ignore_ascii_case(name.get_ref().trim()));
    found.map(|(_, both)| both.clone()).ok_or_else(|| {
        let remedy = match known.is_empty() {
            true => "Add a questionnaire with a question of the kind `choice` to `before`.".into(),
            false => suggest(name.get_ref(), known.keys().map(String::as_str)),
        };
        source.problem(
            name.span(),
            format!("`{name}` is not a `choice` question that is asked before the first trial"),
            remedy,
        )
    })
}
