//! How note-taking plugs into a study: its settings, checked.

use std::sync::Arc;

use bevy_ecs::prelude::Resource;
use serde_json::Value;
use sightline_files::{Library, Problem, Problems, Shelf, Source, Spanned};
use sightline_language::Language;
use sightline_scene::Scene;
use sightline_tick::{Actor, Clip, FreePlay, Measure, Needs, Plan, Puppet, Room, Settings, Setup, Task, Trial};
use sightline_trial::WorldTrial;

use crate::{
    asking::{Prompts, Purpose},
    desktop::Legend,
    layout::Layout,
    measures::MEASURES,
    phrases::MAX_SELECTED_WORDS,
    simulated::Listener,
    talk::Talk,
    trial::{NotesPlugin, SPEAKER},
    words,
};

const METHODS: [(&str, Method); 4] =
    [("gaze", Method::Gaze), ("phone", Method::Phone), ("typing", Method::Typing), ("automatic", Method::Automatic)];
/// Each with its default.
const SWITCHES: [(&str, bool); 10] = [
    ("language_model", true),
    ("model_keywords", false),
    // Only one method can have it, which would bias a comparison.
    ("head_start", false),
    ("rate_notes", false),
    ("pins", true),
    ("summary", true),
    ("speaker", true),
    ("walking", false),
    ("open_ended", false),
    ("may_end_talk", false),
];
const OTHERS: [&str; 7] = ["method", "talk", "layout", "phone_layout", "own_keywords", "review_s", "time_limit_s"];
const OWN_KEYWORDS: [&str; 4] = ["what", "why", "how", "?"];
const MAX_OWN_CHARS: usize = 24;

/// Taking notes on a talk: the task `notes`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Notes;

/// The paper's G, S, T and A.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    Gaze,
    Phone,
    Typing,
    Automatic,
}

/// One trial's settings.
#[derive(Resource, Debug, Clone)]
pub(crate) struct Rules {
    pub method: Method,
    /// Automatic notes have none of their own.
    pub talk: Option<Talk>,
    pub layout: Layout,
    pub prompts: Prompts,
    pub own_keywords: Vec<String>,
    pub head_start: bool,
    pub rate_notes: bool,
    pub pins: bool,
    pub summary: bool,
    pub walking: bool,
    /// The participant says when the talk and the review are over.
    pub open_ended: bool,
    /// The same of the talk alone.
    pub may_end_talk: bool,
    pub review_us: u64,
    /// Of listening to the microphone.
    pub time_limit_us: u64,
    pub room: Room,
    pub has_speaker: bool,
    pub language: Language,
}

impl Task for Notes {
    fn name(&self) -> &'static str {
        "notes"
    }

    fn measures(&self) -> Vec<Measure> {
        MEASURES.map(|(name, unit, meaning)| Measure { name, unit, meaning }).into()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let mut problems = Problems::default();
        problems.take(settings.only(&Vec::from_iter(SWITCHES.iter().map(|it| it.0).chain(OTHERS))));
        let switches = SWITCHES.map(|(key, default)| problems.take(settings.switch(key)).flatten().unwrap_or(default));
        let [
            has_model,
            model_keywords,
            head_start,
            rate_notes,
            pins,
            summary,
            speaker,
            walking,
            open_ended,
            may_end_talk,
        ] = switches;
        let mut time_us = |key, range, default_s: f64| {
            (problems.take(settings.number(key, range)).flatten().unwrap_or(default_s) * 1e6) as u64
        };
        let (review_us, time_limit_us) =
            (time_us("review_s", 0.0..=3600.0, 30.0), time_us("time_limit_s", 1.0..=14400.0, 600.0));
        let method = problems.take(settings.choice("method", &METHODS)).unwrap_or(Method::Gaze);
        let is_phone = matches!(method, Method::Phone | Method::Typing);
        let layout = problems.take(layout(settings, is_phone, library));
        let own_keywords = layout.as_ref().and_then(|layout| problems.take(own_keywords(settings, layout.own.len())));
        let talk = problems.take(settings.text("talk", "bees")).filter(|_| method != Method::Automatic);
        let talk = talk.and_then(|name| problems.take(Talk::open(&name, &settings.source, library)));

        let selects = matches!(method, Method::Gaze | Method::Phone);
        let purposes = [
            (Purpose::Keywords, selects && model_keywords),
            (Purpose::Derivation, selects),
            (Purpose::Sentences, selects),
            (Purpose::Automatic, summary || method == Method::Automatic),
        ];
        let prompt =
            |(purpose, _): (Purpose, _)| Some((purpose, problems.take(purpose.prompt(&settings.source, library))?));
        let prompts = purposes.into_iter().filter(|(_, is_used)| has_model && *is_used).filter_map(prompt).collect();
        let scene = problems.take(Scene::load(scene, library));
        let (Some(layout), Some(own_keywords), Some(scene)) = (layout, own_keywords, scene) else {
            return Err(problems);
        };
        let has_speaker = speaker && scene.model_names().any(|name| name == SPEAKER);
        problems.or(Arc::new(Rules {
            pins: pins && !layout.is_phone(),
            room: scene.room().clone(),
            method,
            talk,
            layout,
            prompts,
            own_keywords,
            head_start,
            rate_notes,
            summary,
            walking,
            open_ended,
            may_end_talk,
            review_us,
            time_limit_us,
            has_speaker,
            language: Language::for_parts(library, if is_phone { &["notes", "phone"] } else { &["notes"] }),
        }))
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(Listener::new(seed, trial_seed))
    }

    fn puppet(&self) -> Box<dyn Puppet> {
        Box::new(Legend)
    }

    fn uses_ring(&self) -> bool {
        true
    }

    fn free_play(&self, _: &Library) -> Option<FreePlay> {
        Some(crate::free_play::tab())
    }
}

impl Rules {
    pub fn script(&self) -> Option<&crate::Script> {
        self.talk.as_ref().and_then(Talk::script)
    }
}

impl Plan for Rules {
    fn lines(&self) -> Vec<String> {
        self.script().into_iter().flat_map(|script| &script.cues).map(|(_, line)| line.clone()).collect()
    }

    fn clips(&self) -> Result<Vec<(String, Clip)>, String> {
        self.script().map_or(Ok(Vec::new()), crate::Script::clips)
    }

    fn tests_gaze(&self) -> bool {
        self.method == Method::Gaze
    }

    fn needs(&self) -> Needs {
        let listening = matches!(self.talk, Some(Talk::Microphone));
        Needs { listening, chat: !self.prompts.is_empty(), phone: self.layout.is_phone(), ..Needs::default() }
    }

    fn probes(&self) -> Vec<sightline_tick::Probe> {
        crate::probes::probes(self)
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(WorldTrial::new(NotesPlugin::new(self.clone(), setup)?)?))
    }
}

fn layout(settings: &Settings, is_phone: bool, library: &Library) -> Result<Layout, Problems> {
    let (key, default, needed) =
        if is_phone { ("phone_layout", "phone", "phone_mm") } else { ("layout", "headset", "distance_m") };
    let layout = Layout::read(&library.follow(Shelf::Layouts, &settings.text(key, default)?, &settings.source)?)?;
    if layout.is_phone() == is_phone {
        return Ok(layout);
    }
    Err(settings
        .problem(key, format!("`{key}` is made for another display"), format!("Name a layout with `{needed}`."))
        .into())
}

fn own_keywords(settings: &Settings, places: usize) -> Result<Vec<String>, Problem> {
    let default = Value::from(OWN_KEYWORDS);
    let value = settings.values.get("own_keywords").map_or(&default, Spanned::get_ref);
    let listed = value.as_array().and_then(|list| list.iter().map(Value::as_str).collect::<Option<Vec<_>>>());
    let given = listed.or_else(|| Some(value.as_str()?.split(',').collect()));
    let given = given
        .map(|given| Vec::from_iter(given.into_iter().map(str::trim).filter(|it| !it.is_empty()).map(String::from)));
    let fits = |word: &String| {
        word.chars().count() <= MAX_OWN_CHARS && (word == "?" || (1..MAX_SELECTED_WORDS).contains(&words::count(word)))
    };
    given.filter(|given| given.len() <= places && given.iter().all(fits)).ok_or_else(|| {
        let remedy =
            format!("Give a list of at most {places} words or \"?\", of up to {MAX_OWN_CHARS} characters each.");
        settings.problem("own_keywords", format!("`own_keywords` is {value}"), remedy)
    })
}
