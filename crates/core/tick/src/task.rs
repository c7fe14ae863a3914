//! How a task plugs in. The runner knows these traits, and never a kitchen.

use std::{any::Any, collections::BTreeMap, ops::RangeInclusive, path::Path, sync::Arc};

use serde_json::Value;
use sightline_files::{Library, Problem, Problems, Source, Spanned, suggest};

use crate::{Body, Clip, FreePlay, InputFrame, Needs, Puppet, Room, Script, Signal, Stage, Thing};

/// A kind of thing that participants do.
pub trait Task: Send + Sync {
    /// What a study file calls it.
    fn name(&self) -> &'static str;

    /// Its columns of `trials.csv`, in order.
    fn measures(&self) -> Vec<Measure>;

    /// Checks one trial's settings and loads all that they name. `scene` is the study's scene file.
    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems>;

    /// A simulated participant. `seed` decides who they are, and so is the same in all of their trials;
    /// `trial_seed` decides their luck in this one.
    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor>;

    /// Its desktop controls, for one trial. A task that is all gaze and panels needs none.
    fn puppet(&self) -> Box<dyn Puppet> {
        Box::new(crate::desktop::NoHands)
    }

    /// Whether participants stay on the spot with a clicker: in a trial, every click, trigger or pinch is then
    /// [`crate::Button::Select`], wherever it points.
    fn uses_clicker(&self) -> bool {
        false
    }

    /// Whether participants have a ring: in a trial the gaze points, every click, trigger or pinch is
    /// [`crate::Button::Select`], and [`crate::Button::Touch`] follows the thumb.
    fn uses_ring(&self) -> bool {
        false
    }

    /// What participants hold in a trial for [`crate::Button::Ask`], if they can ask at all.
    fn ask_button(&self) -> Option<AskButton> {
        None
    }

    /// Its tab in the launcher, if it can be tried outside a study. `library` has the built-in files.
    fn free_play(&self, _library: &Library) -> Option<FreePlay> {
        None
    }

    /// All that stands in the room during instructions, gaps and pauses, if that is not to be the trial's own things.
    #[doc(hidden)]
    fn things_off_the_clock(&self) -> Option<Vec<Thing>> {
        None
    }

    /// What is wrong with a study in which no block is remembered, if anything is.
    #[doc(hidden)]
    fn objection_to_forgetting(&self) -> Option<Problem> {
        None
    }

    /// The settings of a task that is written outside Sightline, by which a trial list is read.
    #[doc(hidden)]
    fn declared(&self) -> Vec<Declared> {
        Vec::new()
    }

    /// The task in a file that a study names, if this one reads such files.
    #[doc(hidden)]
    fn in_file(
        &self,
        _name: &Spanned<String>,
        _study: &Source,
        _library: &Library,
    ) -> Option<Result<Arc<dyn Task>, Problems>> {
        None
    }
}

/// A setting as its task names it.
#[doc(hidden)]
#[derive(Debug, Clone)]
pub struct Declared {
    pub name: String,
    /// `None` if it may be of any type.
    pub is_text: Option<bool>,
}

/// Something that a program adds to every trial of a task.
pub trait TrialPlugin: Send + Sync {
    /// What recordings call it.
    fn name(&self) -> &str;

    /// The task's name.
    fn task(&self) -> &str;

    /// Adds it to a trial that has not begun. Also gives the measures that it adds.
    fn extend(&self, trial: Box<dyn Trial>) -> Result<(Box<dyn Trial>, Vec<Measure>), String>;
}

/// How [`crate::Button::Ask`] is held. At a desk the space bar always is one way, and Enter is a [key](crate::Button::Key).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum AskButton {
    /// Any click, trigger or pinch that is not on a panel's button.
    Main,
    /// For a task that needs its hands: a trigger or a pinch close to the face.
    AtFace,
    /// As [`AskButton::Main`], but the hand closes too, and so can take hold of things.
    WithGrip,
}

/// One trial's settings, as a study file gives them.
#[derive(Debug, Clone)]
pub struct Settings {
    /// The file they are in, for messages and for the files beside it.
    pub source: Source,
    /// Where in it the block starts, for a message about a missing setting.
    pub span: std::ops::Range<usize>,
    /// The values, each with its place in that file.
    pub values: BTreeMap<String, Spanned<Value>>,
}

impl Settings {
    /// Reports each setting that is not one of `known`. A remark, under a name such as `comment`, is let through.
    pub fn only(&self, known: &[&str]) -> Result<(), Problems> {
        let mut problems = Problems::default();
        for key in self.values.keys().filter(|key| !known.contains(&key.as_str()) && !Self::is_remark(key)) {
            let problem = self.problem(key, format!("unknown setting `{key}`"), suggest(key, known.to_vec()));
            problems.push(Problem { is_of_name: true, ..problem });
        }
        problems.or(())
    }

    /// Whether a setting of this name may be the researcher's own remark.
    #[doc(hidden)]
    pub fn is_remark(key: &str) -> bool {
        ["comment", "description", "label", "memo", "note", "remark"].contains(&key.strip_suffix('s').unwrap_or(key))
    }

    /// A fault of a setting: at its line if it is given, and otherwise at its block.
    pub fn problem(&self, key: &str, message: impl Into<String>, remedy: impl Into<String>) -> Problem {
        self.source.problem(self.values.get(key).map_or(self.span.clone(), Spanned::span), message, remedy)
    }

    /// A setting that, if it is given, must be true or false.
    pub fn switch(&self, key: &str) -> Result<Option<bool>, Problem> {
        let Some(value) = self.values.get(key).map(Spanned::get_ref) else { return Ok(None) };
        let wrong = || self.problem(key, format!("`{key}` is {value}"), "Write true or false.");
        let typed = || sightline_files::flag(&value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        value.as_bool().or_else(typed).map(Some).ok_or_else(wrong)
    }

    /// A setting that must be text, trimmed, or else `default`.
    pub fn text(&self, key: &str, default: &str) -> Result<Spanned<String>, Problem> {
        let Some(value) = self.values.get(key) else { return Ok(Spanned::new(self.span.clone(), default.into())) };
        let wrong = || self.problem(key, format!("`{key}` is {}", value.get_ref()), "Give a name in quotes.");
        value.get_ref().as_str().map(|text| Spanned::new(value.span(), text.trim().into())).ok_or_else(wrong)
    }

    /// A setting that must be one of some names, in any letter case. The first is the default.
    pub fn choice<T: Copy>(&self, key: &str, known: &[(&str, T)]) -> Result<T, Problem> {
        let name = self.text(key, known.first().map_or("", |first| first.0))?.into_inner().to_lowercase();
        let unknown =
            || self.problem(key, format!("unknown {key} `{name}`"), suggest(&name, known.iter().map(|it| it.0)));
        known.iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(unknown)
    }

    /// A setting that, if it is given, must be a number in `range`.
    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>, Problem> {
        let Some(value) = self.values.get(key) else { return Ok(None) };
        let wrong = || {
            let remedy = format!("Give a number from {} to {}.", range.start(), range.end());
            self.source.problem(value.span(), format!("`{key}` is {}", value.get_ref()), remedy)
        };
        value.get_ref().as_f64().filter(|number| range.contains(number)).map(Some).ok_or_else(wrong)
    }
}

/// A number that a task reports for each trial.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Measure {
    /// The column's name.
    pub name: &'static str,
    /// Such as `s`; empty for a count or a ratio.
    pub unit: &'static str,
    /// One sentence, for the codebook.
    pub meaning: &'static str,
}

/// A trial that is checked and ready to start any number of times.
pub trait Plan: Send + Sync {
    /// Every sentence that it may say, so that they can be synthesised beforehand.
    fn lines(&self) -> Vec<String> {
        Vec::new()
    }

    /// Those of its lines that have a sound of their own, such as a recorded talk. Asked for only where they are played
    /// aloud, and off the frame thread. Fails with the cause and the remedy.
    fn clips(&self) -> Result<Vec<(String, Clip)>, String> {
        Ok(Vec::new())
    }

    /// Whether it listens, asks a model or speaks freely.
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// Whether the gaze is what is being tested in it. A tracker that falls silent or freezes then pauses it.
    fn tests_gaze(&self) -> bool {
        false
    }

    /// Tries the equipment that it alone knows of, before a participant starts and off the frame thread. Fails with
    /// the cause and the remedy.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// Requests like those that it makes. The first of each purpose is tried before a participant starts, and
    /// `doctor --model` scores them all.
    fn probes(&self) -> Vec<crate::Probe> {
        Vec::new()
    }

    /// Finds what its settings ask of added plugins, and those do not give. `start` starts it with them.
    #[doc(hidden)]
    fn check_plugins(&self, _start: &dyn Fn() -> Option<Box<dyn Trial>>) -> Result<(), Problems> {
        Ok(())
    }

    /// Why only simulated participants may do it, if that is so.
    #[doc(hidden)]
    fn objection_to_people(&self) -> Option<Problem> {
        None
    }

    /// The script that it consults. Its process is started with the sitting.
    #[doc(hidden)]
    fn script(&self) -> Option<Arc<Script>> {
        None
    }

    /// Where one can walk in it, if that is not the scene's room. The start must be the scene's.
    #[doc(hidden)]
    fn room(&self) -> Option<Room> {
        None
    }

    /// An aide for a whole sitting, whose participant has that folder. The first plan that has one gives it.
    fn aide(&self, _folder: &Path, _simulated: bool) -> Option<Box<dyn Aide>> {
        None
    }

    /// Starts it. Fails only if [`Setup::memory`] cannot be read.
    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String>;
}

/// Does for a task what a tick may not, such as reading a sensor or a database. None of its calls may block. Its news
/// is recorded as input, so a recording is run again without it.
pub trait Aide: Send + Sync {
    /// Takes a [`Signal::Tell`].
    fn obey(&mut self, order: &Value);

    /// What has come since the last call, for [`InputFrame::news`].
    fn poll(&mut self) -> Vec<Value>;

    /// What the operator should be told since the last call, each with its remedy on a second line.
    fn notices(&mut self) -> Vec<String>;

    /// Whether it is at something that takes real time, which a simulation must not outrun.
    fn is_waiting(&self) -> bool;

    /// The trial is over, however it ended.
    fn rest(&mut self);
}

/// What a trial starts from.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Setup {
    /// For whatever the trial draws at random.
    pub seed: u64,
    /// What the task remembers of this participant: the last [`Outcome::memory`] that the study kept, or null.
    pub memory: Value,
    /// False when the operator chose to go on without speech.
    pub speech: bool,
}

/// A trial in progress.
pub trait Trial: Any + Send + Sync {
    /// Advances one tick. `body` is the latest sample, which may be from an earlier frame.
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>);

    /// Adds what there is to see and hear now to an empty stage. May be called before the first tick.
    fn stage(&self, stage: &mut Stage);

    /// Whether a keyboard's keys are to give their letters now, and nothing else.
    fn takes_keys(&self) -> bool {
        false
    }

    /// What the participant is to do now, in words for a language model.
    fn situation(&self) -> Option<String> {
        None
    }

    /// Whether it is over.
    fn is_finished(&self) -> bool;

    /// The results so far; final once it is over.
    fn outcome(&self) -> Outcome;
}

/// What a trial measured and learned.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Outcome {
    /// Whether the participant reached its end, as opposed to running out of time.
    pub completed: bool,
    /// By [`Measure::name`]. One that has no value is left out.
    pub measures: BTreeMap<String, f64>,
    /// For the participant's next [`Setup::memory`]. The task versions it.
    pub memory: Value,
}

/// A simulated participant within a trial. Like a [`Puppet`], it stands outside the tick.
pub trait Actor: Send + Sync {
    /// Adds one sample at `time_us`, and any button edges, to the next frame.
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame);
}
