//! How a conversation plugs into a study: its settings, checked.

use std::{
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
};

use bevy_ecs::resource::Resource;
use sightline_files::{Library, Problem, Problems, Shelf, Source};
use sightline_language::Language;
use sightline_llm::Embedder;
use sightline_model_store::Store;
use sightline_scene::Scene;
use sightline_speech_to_text::Transcript;
use sightline_tick::{
    Actor, Aide, AskButton, Clip, FreePlay, Measure, Needs, Plan, Pose, Puppet, Sentence, Settings, Setup, Task, Trial,
};
use sightline_trial::WorldTrial;

use super::{
    PartnerScript,
    aide::Attendant,
    display::Legend,
    measures::MEASURES,
    partner::BODY,
    sensors,
    simulated::SimulatedWearer,
    trial::ConversationPlugin,
    wire::{FloorSensor, Sensors},
};
use crate::{Factors, Meeting, Prompts};

const KEYS: [&str; 25] = [
    "suggestions",
    "simulated_partner",
    "audio",
    "microphone",
    "video",
    "webcam",
    "view_deg",
    "speaker",
    "imu",
    "imu_speaking_s",
    "imu_silent_s",
    "wearer",
    "partner",
    "description",
    "norm",
    "relation",
    "formality",
    "location",
    "cache",
    "memory",
    "learn",
    "show_cues",
    "show_learned",
    "least_s",
    "time_limit_s",
];

/// Talking with someone, with suggestions or without: the task `conversation`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Conversation;

/// Where the partner's words come from.
#[derive(Debug, Clone)]
pub(super) enum Voices {
    Microphone,
    /// Both parties, in a file: its sentences, its length, the line that plays it, and its path.
    Recorded {
        sentences: Arc<[Sentence]>,
        length_us: u64,
        line: String,
        path: PathBuf,
    },
    Simulated(Arc<PartnerScript>),
}

/// One trial's settings.
#[derive(Resource, Debug, Clone)]
pub(super) struct Rules {
    /// With suggestions.
    pub meeting: Option<Meeting>,
    pub voices: Voices,
    pub sensors: Sensors,
    /// Whether the wearer is heard beside a simulated partner.
    pub microphone: bool,
    pub learn: bool,
    pub show_cues: bool,
    pub language: Language,
    pub show_learned: bool,
    pub least_us: u64,
    pub time_limit_us: u64,
    pub spot: Pose,
    pub home: Arc<Home>,
}

/// What a study's aide is made from.
#[derive(Debug)]
pub(super) struct Home {
    pub prompts: Prompts,
    /// The study's folder.
    pub folder: PathBuf,
    /// The folders of a warmed cache to start from, and of a memory to use in place of the participant's own.
    pub stores: [Option<String>; 2],
}

impl Task for Conversation {
    fn name(&self) -> &'static str {
        "conversation"
    }

    fn measures(&self) -> Vec<Measure> {
        MEASURES.map(|(name, unit, meaning)| Measure { name, unit, meaning }).into()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let mut problems = Problems::default();
        problems.take(settings.only(&KEYS));
        let [suggestions, learn, microphone, show_cues, show_learned] = [
            ("suggestions", true),
            ("learn", true),
            ("microphone", true),
            ("show_cues", false),
            ("show_learned", false),
        ]
        .map(|(key, default)| problems.take(settings.switch(key)).flatten().unwrap_or(default));
        let [least_us, time_limit_us] = [("least_s", 0.0), ("time_limit_s", 1800.0)].map(|(key, default)| {
            (problems.take(settings.number(key, 0.0..=14400.0)).flatten().unwrap_or(default) * 1e6) as u64
        });
        let voices = problems.take(voices(settings, library));
        let meeting = problems.take(meeting(settings, voices.as_ref()));
        let (sensors, home) = (problems.take(sensors(settings)), problems.take(home(settings, library)));
        let room = problems.take(Scene::load(scene, library));
        let (Some(voices), Some(sensors), Some(home), Some(room)) = (voices, sensors, home, room) else {
            return Err(problems);
        };
        if matches!(voices, Voices::Simulated(_)) && room.model_names().all(|name| name != BODY) {
            let remedy = "Use the scene `practice-room`, or add `include = [\"partner\"]` to yours.";
            problems.push(scene.problem(0..0, "a simulated partner needs its models", remedy));
        }
        let (meeting, spot, home) = (meeting.filter(|_| suggestions), room.room().start, Arc::new(home));
        problems.or(Arc::new(Rules {
            language: Language::for_parts(library, &["conversation"]),
            meeting,
            voices,
            sensors,
            microphone,
            learn,
            show_cues,
            show_learned,
            least_us,
            time_limit_us,
            spot,
            home,
        }))
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(SimulatedWearer::new(seed, trial_seed))
    }

    fn puppet(&self) -> Box<dyn Puppet> {
        Box::new(Legend)
    }

    fn ask_button(&self) -> Option<AskButton> {
        Some(AskButton::Main)
    }

    fn free_play(&self, _: &Library) -> Option<FreePlay> {
        Some(crate::free_play::tab())
    }
}

impl Plan for Rules {
    fn lines(&self) -> Vec<String> {
        match &self.voices {
            Voices::Microphone => Vec::new(),
            Voices::Recorded { line, .. } => vec![line.clone()],
            Voices::Simulated(partner) => {
                partner.lines.get_ref().iter().map(|line| line.text.get_ref().clone()).collect()
            }
        }
    }

    fn clips(&self) -> Result<Vec<(String, Clip)>, String> {
        let Voices::Recorded { line, path, .. } = &self.voices else { return Ok(Vec::new()) };
        Ok(vec![(line.clone(), sightline_speech_to_text::clip(path).map_err(|error| error.to_string())?)])
    }

    fn needs(&self) -> Needs {
        let listening = match self.voices {
            Voices::Microphone => true,
            Voices::Recorded { .. } => false,
            Voices::Simulated(_) => self.microphone,
        };
        Needs { listening, chat: self.meeting.is_some(), ..Needs::default() }
    }

    fn probes(&self) -> Vec<sightline_tick::Probe> {
        self.meeting.iter().flat_map(|_| self.home.prompts.probes()).collect()
    }

    fn check(&self) -> Result<(), String> {
        let store = Store::locate(None).map_err(|error| error.to_string())?;
        if self.meeting.is_some() {
            Embedder::open(&store, drop).map_err(|error| error.to_string())?;
        }
        sensors::check(&self.sensors, &self.home.folder)
    }

    fn aide(&self, folder: &Path, simulated: bool) -> Option<Box<dyn Aide>> {
        Some(Box::new(Attendant::new(self.home.clone(), folder, simulated)))
    }

    fn start(&self, _: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(WorldTrial::new(ConversationPlugin(self.clone()))?))
    }
}

/// `None` if it is not set.
fn given(settings: &Settings, key: &str) -> Result<Option<String>, Problem> {
    settings.values.get(key).map(|_| Ok(settings.text(key, "")?.into_inner())).transpose()
}

fn at_most_one(settings: &Settings, [first, second]: [&str; 2]) -> Result<(), Problem> {
    let both = || settings.problem(second, format!("both `{first}` and `{second}` are set"), "Keep one of them.");
    if [first, second].iter().all(|key| settings.values.contains_key(*key)) { Err(both()) } else { Ok(()) }
}

fn voices(settings: &Settings, library: &Library) -> Result<Voices, Problem> {
    at_most_one(settings, ["simulated_partner", "audio"])?;
    if settings.values.contains_key("simulated_partner") {
        let source = library.follow(Shelf::Partners, &settings.text("simulated_partner", "")?, &settings.source)?;
        return Ok(Voices::Simulated(Arc::new(PartnerScript::read(&source)?)));
    }
    if !settings.values.contains_key("audio") {
        return Ok(Voices::Microphone);
    }
    let (transcript, path) = Transcript::embed(&settings.text("audio", "")?, &settings.source, library)?;
    let (sentences, line) = (transcript.sentences().into(), transcript.line(&path));
    Ok(Voices::Recorded { sentences, length_us: transcript.length_us, line, path: path.into() })
}

fn meeting(settings: &Settings, voices: Option<&Voices>) -> Result<Meeting, Problem> {
    fn factor<T: FromStr<Err = String>>(settings: &Settings, key: &str) -> Result<Option<T>, Problem> {
        let parse = |word: String| {
            word.parse().map_err(|message: String| settings.problem(key, message, "Choose one of them."))
        };
        given(settings, key)?.map(parse).transpose()
    }
    let factors = Factors {
        norm: factor(settings, "norm")?,
        relation: factor(settings, "relation")?,
        formality: factor(settings, "formality")?,
        location: factor(settings, "location")?,
    };
    // So that what a script says is never taken for a person's.
    let simulated = if let Some(Voices::Simulated(partner)) = voices {
        Some(format!("{} (simulated)", partner.name))
    } else {
        None
    };
    let usual = Meeting::default();
    Ok(Meeting {
        wearer: given(settings, "wearer")?.unwrap_or(usual.wearer),
        partner: simulated.or(given(settings, "partner")?),
        factors,
        goal: given(settings, "description")?.unwrap_or_default(),
        ..usual
    })
}

fn sensors(settings: &Settings) -> Result<Sensors, Problem> {
    at_most_one(settings, ["video", "webcam"])?;
    for key in ["video", "webcam", "view_deg", "imu", "speaker"] {
        at_most_one(settings, ["simulated_partner", key])?;
    }
    at_most_one(settings, ["imu", "speaker"])?;
    let stretch = |key: &str| {
        let wrong = || {
            settings.problem(
                key,
                format!("`{key}` is not a time range within the file"),
                "Give its first and last second, such as [0, 6].",
            )
        };
        let read =
            |value| serde_json::from_value::<[f64; 2]>(value).ok().filter(|[from, to]| from < to).ok_or_else(wrong);
        read(settings.values.get(key).map(|value| value.get_ref().clone()).unwrap_or_default())
    };
    let is_calibrated = ["imu_speaking_s", "imu_silent_s"].iter().any(|key| settings.values.contains_key(*key));
    let floor = match given(settings, "imu")? {
        Some(file) if is_calibrated => {
            FloorSensor::ImuFile(file, [stretch("imu_speaking_s")?, stretch("imu_silent_s")?])
        }
        Some(_) if settings.values.contains_key("audio") => {
            let remedy = "Give `imu_speaking_s` and `imu_silent_s`, as a recording needs a file of samples.";
            return Err(settings.problem("imu", "a live accelerometer cannot tell who speaks in `audio`", remedy));
        }
        Some(stream) => FloorSensor::ImuStream(stream),
        None if settings.choice("speaker", &[("button", false), ("channels", true)])? => {
            FloorSensor::Channels(given(settings, "audio")?)
        }
        None => FloorSensor::Button,
    };
    let view_deg = settings.number("view_deg", 1.0..=170.0)?.map(|degrees| degrees as f32);
    Ok(Sensors { video: given(settings, "video")?, webcam: given(settings, "webcam")?, view_deg, floor })
}

fn home(settings: &Settings, library: &Library) -> Result<Home, Problems> {
    let folder = settings.source.path().and_then(Path::parent);
    let stores = [given(settings, "cache")?, given(settings, "memory")?];
    // A study that comes out of a recording has no folder.
    if folder
        .zip(stores[0].as_ref())
        .is_some_and(|(folder, cache)| !folder.join(cache).join(crate::memory::FILE).is_file())
    {
        let remedy = "Make one with `sightline social --warm 20 --data FOLDER`, and name that folder.";
        return Err(settings.problem("cache", "that folder holds no cache", remedy).into());
    }
    Ok(Home {
        prompts: Prompts::read(&settings.source, library)?,
        folder: folder.unwrap_or(Path::new("")).into(),
        stores,
    })
}
