//! The modalities that there are: those built in, those that plugins add, and a study's choice among them.

use bevy_app::App;
use serde_json::Value;
use sightline_files::{Problem, Problems, suggest};
use sightline_guidance::{Activity, Modalities};
use sightline_tick::{Settings, Trial};
use sightline_trial::world_of;

use crate::Switches;

/// The cue's sentence, on a heads-up display.
pub const HUD: &str = "hud";
/// Outlines round the step's things, and an arrow towards them.
pub const HIGHLIGHT: &str = "highlight";
/// The cue's sentence, spoken.
pub const SPEECH: &str = "speech";
/// A controller's pulses, which quicken as the hand nears where it should go.
pub const HAPTICS: &str = "haptics";
/// A see-through copy of what is to be moved, in its place.
pub const GHOST: &str = "ghost";

/// The modalities that every guided task has.
pub const BUILT_IN: [&str; 5] = [HUD, HIGHLIGHT, SPEECH, HAPTICS, GHOST];

/// Adds a modality to a guided task.
pub trait AddModality {
    /// Lets a study name it in `modalities`. Its switch on the wall has that label. Present the cue while
    /// [`Cues::is_on`](crate::Cues::is_on) says so.
    fn add_modality(&mut self, name: &str, label: &str) -> &mut Self;
}

impl AddModality for App {
    fn add_modality(&mut self, name: &str, label: &str) -> &mut Self {
        let world = self.world_mut();
        for mut switches in world.query::<&mut Switches>().iter_mut(world) {
            switches.add(name, label);
        }
        self
    }
}

/// The setting `modalities`.
#[derive(Debug, Default)]
pub struct ModalityChoice {
    /// Those that are not built in, each with what to say unless a plugin adds it.
    added: Vec<(String, Problem)>,
}

impl ModalityChoice {
    /// Its name.
    pub const SETTING: &str = "modalities";

    /// Gives an activity the modalities that the settings choose. If they choose none, it keeps its own.
    pub fn apply(settings: &Settings, activity: Option<&mut Activity>) -> Result<Self, Problem> {
        let Some(value) = settings.values.get(Self::SETTING).map(|value| value.get_ref()) else {
            return Ok(Self::default());
        };
        let problem = |message: String, remedy: String| settings.problem(Self::SETTING, message, remedy);
        let texts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(Value::as_str);
        let texts: Vec<&str> = texts.collect::<Option<_>>().ok_or_else(|| {
            problem(format!("`modalities` is {value}"), "Give a list of names, such as [\"hud\", \"ghost\"].".into())
        })?;
        // A list of trials in a spreadsheet gives one text.
        let names =
            texts.iter().flat_map(|text| text.split(|letter: char| letter.is_whitespace() || ",;+".contains(letter)));
        let mut names = Vec::from_iter(names.filter(|name| !name.is_empty()).map(str::to_lowercase));
        // The user model tells combinations apart by their names in order, so the order is not the study's.
        names.sort_by_key(|name| (BUILT_IN.iter().position(|it| it == name).unwrap_or(BUILT_IN.len()), name.clone()));
        names.dedup();
        let has_words = |name: &str| [HUD, SPEECH].contains(&name);
        let unknown = |name: &String| {
            let remedy = format!("{} Or run the program whose plugin adds it.", suggest(name, BUILT_IN));
            (name.clone(), problem(format!("unknown modality `{name}`"), remedy))
        };
        let added = Vec::from_iter(names.iter().filter(|name| !BUILT_IN.contains(&name.as_str())).map(unknown));
        if names.len() > Modalities::MAX {
            let message = format!("there are more than {} modalities", Modalities::MAX);
            return Err(problem(message, "Leave some out.".into()));
        } else if !names.iter().any(|name| has_words(name)) {
            let remedy = "Add `hud` or `speech`: some steps cannot be told without words.";
            return Err(problem("none of these modalities has words".into(), remedy.into()));
        }
        if let Some(activity) = activity {
            activity.choose_modalities(names.iter().map(|name| (name.as_str(), has_words(name))));
        }
        Ok(Self { added })
    }

    /// As [`Plan::check_plugins`](sightline_tick::Plan::check_plugins).
    pub fn check_plugins(&self, start: &dyn Fn() -> Option<Box<dyn Trial>>) -> Result<(), Problems> {
        let mut problems = Problems::default();
        let trial = if self.added.is_empty() { None } else { start() };
        if let Some(world) = trial.as_deref().and_then(world_of)
            && let Some(mut query) = world.try_query::<&Switches>()
            && let Ok(switches) = query.single(world)
        {
            let lacking = self.added.iter().filter(|(name, _)| switches.find(name).is_none());
            lacking.for_each(|(_, problem)| problems.push(problem.clone()));
        }
        problems.or(())
    }
}
