//! The settings that say how the assistant guides, in any task.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde_json::Value;
use sightline_files::{Library, Problem, Problems, Shelf, Source, Spanned, suggest};
use sightline_guidance::{Activity, Policy, Presentation, Sequence, StepTimes};
use sightline_python::{Described, Kind, is_script};
use sightline_tick::{Needs, Script, Settings, TICK_HZ, WIZARD};

/// Each with its order of steps, its modalities, and whether it plans with the person's own times.
const KINDS: [(&str, Sequence, Presentation, bool); 4] = [
    ("adaptive", Sequence::Planned, Presentation::Learned, true),
    ("overlapping", Sequence::Planned, Presentation::Manual, false),
    ("static", Sequence::Written, Presentation::Manual, true),
    ("rotating", Sequence::Written, Presentation::Rotating, true),
];

/// The default time limit is this, and so many times the seconds of any confirmed steps.
const DEFAULT_LIMIT_S: f64 = 3600.0;
const LIMIT_FACTOR: f64 = 3.0;
const DEFAULT_SKIP_S: f64 = 3600.0;

/// What is to be done, how it is guided, and for how long at most.
#[derive(Resource, Clone)]
pub struct Assistance {
    /// The tasks and their steps.
    pub activity: Arc<Activity>,
    /// At the start.
    pub policy: Policy,
    /// The trial ends unfinished after so many.
    pub limit_ticks: u64,
    /// A confirmed wait with more than this left may be skipped.
    pub skips_over_s: f64,
    /// As [`Plan::objection_to_people`](sightline_tick::Plan::objection_to_people).
    pub objection_to_people: Option<Problem>,
    /// Chooses in the assistant's place.
    pub script: Option<Arc<Script>>,
    has_wizard: bool,
}

impl Assistance {
    /// Those that [`Assistance::read`] reads.
    pub const SETTINGS: [&str; 8] = [
        "guidance",
        "adapt_progress",
        "adapt_preference",
        "adapt_capability",
        "quality_weight",
        "time_limit_s",
        "skip_waits_over_s",
        "starting_times",
    ];

    /// The activity files that the setting `key` names. Those that cannot be opened go to `problems`.
    pub fn sources(
        settings: &Settings,
        (key, example): (&str, &str),
        library: &Library,
        problems: &mut Problems,
    ) -> Vec<Source> {
        let Some(value) = problems.take(required(settings, key, example)) else { return Vec::new() };
        let names = value.get_ref().as_array().map_or(std::slice::from_ref(value.get_ref()), Vec::as_slice);
        let open = |name: &Value| {
            let wrong =
                || settings.problem(key, format!("`{key}` takes names"), "Name an activity, or give a list of them.");
            let name = Spanned::new(value.span(), name.as_str().ok_or_else(wrong)?.to_owned());
            library.follow(Shelf::Activities, &name, &settings.source)
        };
        names.iter().filter_map(|name| problems.take(open(name))).collect()
    }

    /// With no `activity`, it still adds the settings' own faults to `problems`.
    pub fn read(
        settings: &Settings,
        activity: Option<Activity>,
        library: &Library,
        problems: &mut Problems,
    ) -> Option<Self> {
        let policy = problems.take(policy(settings));
        let name = settings.text("guidance", "").unwrap_or_else(|_| Spanned::new(0..0, String::new()));
        let script =
            is_script(name.get_ref()).then(|| Described::follow(Kind::Policy, &name, &settings.source, library));
        let script = problems.take(script.transpose());
        let quality_weight = problems.take(settings.number("quality_weight", 0.0..=1.0));
        let limit_s = problems.take(settings.number("time_limit_s", 1.0..=86_400.0));
        let skips_over_s = problems.take(settings.number("skip_waits_over_s", 0.0..=1e9));
        let earlier = problems.take(starting_times(settings, library));
        let (mut policy, mut activity, earlier) = (policy?, activity?, earlier?);
        problems.take(earlier.iter().try_for_each(|times| activity.start_from(times)))?;
        let objection_to_people = earlier.filter(StepTimes::is_simulated).map(|_| {
            let remedy = "Give the steps.csv of a study with people, or remove `starting_times`.";
            settings.problem("starting_times", "these times are those of simulated participants", remedy)
        });
        policy.quality_weight = quality_weight?.map_or(policy.quality_weight, |weight| weight as f32);
        let confirmed = activity.steps().iter().filter(|step| step.confirmed.is_some());
        let default_s = DEFAULT_LIMIT_S + LIMIT_FACTOR * confirmed.map(|step| f64::from(step.seconds)).sum::<f64>();
        Some(Self {
            activity: Arc::new(activity),
            policy,
            objection_to_people,
            script: script?.map(|described| described.script),
            has_wizard: name.get_ref() == WIZARD,
            limit_ticks: (limit_s?.unwrap_or(default_s) * TICK_HZ as f64) as u64,
            skips_over_s: skips_over_s?.unwrap_or(DEFAULT_SKIP_S),
        })
    }

    /// A policy from outside may use words of its own, which the voice has not prepared.
    pub fn needs(&self) -> Needs {
        Needs { voice: self.delegate().is_some(), ..Needs::default() }
    }

    /// The name of the script or the wizard that chooses, if one does.
    pub(crate) fn delegate(&self) -> Option<&str> {
        self.script.as_ref().map(|script| script.name.as_str()).or(self.has_wizard.then_some(WIZARD))
    }

    /// Finds an activity that goes round in circles under the guidance that the `settings` name. Trials that have the
    /// same `files` and differ only in their time limit are rehearsed once.
    pub fn rehearse<'a>(
        &self,
        settings: &Settings,
        (files, library): (impl Iterator<Item = &'a Source>, &Library),
        count: impl Fn(&str) -> Option<usize>,
    ) -> Result<(), Problem> {
        let name = settings.text("guidance", "")?;
        let others = settings.values.iter().filter(|(key, _)| *key != "time_limit_s");
        let what = format!("rehearsal with {:?}", Vec::from_iter(others.map(|(key, value)| (key, value.get_ref()))));
        library
            .copy_of(&what, files, || sightline_guidance::rehearse(&self.activity, count, self.policy, name.get_ref()))
    }
}

fn starting_times(settings: &Settings, library: &Library) -> Result<Option<StepTimes>, Problems> {
    let name = settings.text("starting_times", "")?;
    (!name.get_ref().is_empty()).then(|| StepTimes::follow(library, &name, &settings.source)).transpose()
}

fn required<'a>(settings: &'a Settings, key: &str, example: &str) -> Result<&'a Spanned<Value>, Problem> {
    let missing = || settings.problem(key, format!("`{key}` is not set"), format!("Add `{key} = \"{example}\"`."));
    settings.values.get(key).ok_or_else(missing)
}

/// Finds an activity that goes round in circles under any kind of guidance.
pub fn rehearse_all(activity: &Arc<Activity>, count: impl Fn(&str) -> Option<usize>) -> Result<(), Problem> {
    kinds_of_guidance().try_for_each(|(name, policy)| sightline_guidance::rehearse(activity, &count, policy, name))
}

/// Every kind of guidance, with its name.
fn kinds_of_guidance() -> impl Iterator<Item = (&'static str, Policy)> {
    KINDS.into_iter().map(|(name, sequence, presentation, personal_times)| {
        let mut policy = Policy::new(sequence, presentation);
        policy.personal_times = personal_times;
        (name, policy)
    })
}

/// The kind of `guidance`, with each kind of adaptation as its own switch has it.
fn policy(settings: &Settings) -> Result<Policy, Problem> {
    let value = required(settings, "guidance", "adaptive")?;
    let name = value.get_ref().as_str().map_or_else(|| value.get_ref().to_string(), str::to_owned);
    // Those two are told what adaptive guidance would do.
    let kind = if is_script(&name) || name.trim() == WIZARD { "adaptive" } else { &name };
    let Some((_, mut policy)) = kinds_of_guidance().find(|(known, _)| *known == kind) else {
        let remedy = suggest(&name, KINDS.map(|known| known.0).into_iter().chain([WIZARD]));
        return Err(settings.source.problem(value.span(), format!("unknown guidance `{name}`"), remedy));
    };
    let sequence = policy.sequence;
    let switch = |key: &str| {
        let Some(value) = settings.values.get(key) else { return Ok(None) };
        let problem = |message: String, remedy: &str| Err(settings.source.problem(value.span(), message, remedy));
        // A list of trials in a spreadsheet gives text.
        let typed = || value.get_ref().as_str()?.to_lowercase().parse().ok();
        match value.get_ref().as_bool().or_else(typed) {
            None => problem(format!("`{key}` is {}", value.get_ref()), "Write `true` or `false`."),
            Some(true) if sequence == Sequence::Written => problem(
                format!("`{key}` is on, but `{name}` guidance does not adapt"),
                "Set `guidance = \"adaptive\"`, and switch off the adaptation that you do not want.",
            ),
            Some(on) => Ok((sequence != Sequence::Written).then_some(on)),
        }
    };
    policy.sequence = if switch("adapt_progress")? == Some(false) { Sequence::Fixed } else { sequence };
    let chosen = |on| if on { Presentation::Learned } else { Presentation::Manual };
    policy.presentation = switch("adapt_preference")?.map_or(policy.presentation, chosen);
    policy.personal_times = switch("adapt_capability")?.unwrap_or(policy.personal_times);
    Ok(policy)
}
