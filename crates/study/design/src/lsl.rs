//! What a study file says about the Lab Streaming Layer: what it publishes, and which streams it records.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sightline_files::{Problems, Source, Spanned};

use crate::{
    gaze::number,
    keys::{one_of, tidy},
};

const PUBLISHED: [&str; 3] = ["markers", "gaze", "poses"];
const MAX_STREAMS: usize = 16;
/// A stream with more is refused.
pub const MAX_CHANNELS: usize = 1024;
const MAX_NAME_CHARS: usize = 40;

/// A study's use of the Lab Streaming Layer. The default is none, and then no port is opened.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Lsl {
    /// Whether it publishes trials, cues, onsets and events.
    pub publishes_markers: bool,
    /// Whether it publishes the gaze.
    pub publishes_gaze: bool,
    /// Whether it publishes the head and the hands.
    pub publishes_poses: bool,
    /// Those that it records, by name.
    pub streams: Vec<WantedStream>,
}

/// A stream that a study records.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WantedStream {
    /// The study's own name for it, which names its table.
    pub name: String,
    /// The properties that find it: any of `name`, `type`, `source_id` and `hostname`.
    pub properties: Vec<(&'static str, String)>,
    /// Whether nobody starts without it, and its silence pauses a trial.
    pub is_required: bool,
    /// How long it may send nothing, if the study says.
    pub silent_s: Option<f64>,
    /// The labels of all its channels, in place of its own; or none.
    pub channels: Vec<String>,
    /// The channels whose mean in each trial is a measure.
    pub measures: Vec<String>,
    /// Whether its samples reach the task.
    pub is_read: bool,
    /// How it stands for the gaze, if it does, with the channels for that.
    pub gaze: Option<(GazeForm, Vec<String>)>,
    /// What a pilot has in its place.
    pub simulation: Simulation,
}

/// How a stream tells the gaze.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GazeForm {
    /// Degrees to the right of the head's forward direction, and above it.
    Angles,
    /// A vector in the head: right, up, and forwards or backwards.
    Direction,
    /// Shares of the screen's width and height, from its top left corner.
    Screen,
}

/// The signal of a simulated stream.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Simulation {
    /// Samples in a second.
    pub rate_hz: f64,
    /// Of its values.
    pub mean: f64,
    /// Their standard deviation.
    pub sd: f64,
}

/// The Lab Streaming Layer. Without this table, Sightline opens no port for it.
#[derive(Default, Deserialize, JsonSchema)]
pub(crate) struct LslFile {
    /// What other computers on the network can receive: any of `markers`, `gaze` and `poses`.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    publish: Vec<Spanned<String>>,
    /// The streams to record, each under a name of your choosing.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, StreamFile>")]
    streams: BTreeMap<Spanned<String>, StreamFile>,
}

/// One stream. It is found by those of `name`, `type`, `source_id` and `hostname` that are given.
#[derive(Deserialize, JsonSchema)]
struct StreamFile {
    /// The name that its sender gives it.
    name: Option<String>,
    /// Such as `EEG`.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// What tells one device from another of its make.
    source_id: Option<String>,
    /// The computer that sends it.
    hostname: Option<String>,
    /// `false` lets the study start and go on without it.
    required: Option<bool>,
    /// It has fallen silent after this many seconds without a sample. By default 2, or five samples' time if that is longer.
    #[schemars(with = "Option<f64>", range(min = 0.1))]
    silent_s: Option<Spanned<f64>>,
    /// Labels for all of its channels, in place of its own.
    #[serde(default)]
    channels: Vec<String>,
    /// The channels whose mean in each trial becomes a measure, called STREAM_CHANNEL.
    #[serde(default)]
    measures: Vec<String>,
    /// Whether a task or a policy can read its latest sample.
    #[serde(default)]
    read: bool,
    /// Makes it the gaze.
    gaze: Option<GazeFile>,
    /// What a pilot records in its place.
    #[serde(default)]
    simulate: SimulationFile,
}

/// The channels that hold the gaze. Give one of the three.
#[derive(Deserialize, JsonSchema)]
struct GazeFile {
    /// Degrees to the right of the head's forward direction, and above it.
    angles_deg: Option<[String; 2]>,
    /// A vector in the head: right, up, and forwards or backwards.
    direction: Option<[String; 3]>,
    /// From 0 to 1 across the screen, and from 0 to 1 down it.
    screen: Option<[String; 2]>,
}

/// A signal that wanders, and has nothing to do with any condition.
#[derive(Default, Deserialize, JsonSchema)]
struct SimulationFile {
    /// By default 10.
    #[schemars(with = "Option<f64>")]
    rate_hz: Option<Spanned<f64>>,
    /// By default 0.
    #[schemars(with = "Option<f64>")]
    mean: Option<Spanned<f64>>,
    /// By default 1.
    #[schemars(with = "Option<f64>")]
    sd: Option<Spanned<f64>>,
}

impl Lsl {
    /// Whether anything leaves this computer.
    pub fn publishes(&self) -> bool {
        self.publishes_markers || self.publishes_gaze || self.publishes_poses
    }

    /// Whether it uses the network at all.
    pub fn is_used(&self) -> bool {
        self.publishes() || !self.streams.is_empty()
    }
}

impl WantedStream {
    /// What the measure of one of its channels is called.
    pub fn measure(&self, channel: &str) -> String {
        let words = channel.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        format!("{}_{}", self.name, Vec::from_iter(words).join("_").to_lowercase())
    }

    /// The channels that the study cannot do without.
    pub fn needed_channels(&self) -> impl Iterator<Item = &String> {
        self.measures.iter().chain(self.gaze.iter().flat_map(|(_, channels)| channels))
    }
}

impl LslFile {
    /// Where it first asks for something to be published.
    pub fn publishing(&self) -> Option<&Spanned<String>> {
        self.publish.first()
    }

    pub fn read(&self, source: &Source, problems: &mut Problems) -> Lsl {
        let published =
            Vec::from_iter(self.publish.iter().filter_map(|it| one_of(source, "stream", it, &PUBLISHED, problems)));
        let [publishes_markers, publishes_gaze, publishes_poses] = PUBLISHED.map(|name| published.contains(&name));
        let mut streams = Vec::<WantedStream>::new();
        for (name, file) in &self.streams {
            let stream = file.read(name, source, problems);
            let mut fault = |message: String, remedy| problems.push(source.problem(name.span(), message, remedy));
            if streams.len() == MAX_STREAMS {
                fault(format!("there are more than {MAX_STREAMS} streams"), "Record the others with another program.");
            }
            if streams.iter().any(|other| other.name == stream.name) {
                fault(format!("the stream `{name}` is here twice"), "Rename or remove one of them.");
            }
            if stream.gaze.is_some() && streams.iter().any(|other| other.gaze.is_some()) {
                fault("two streams both have `gaze`".into(), "Remove `gaze` from one of them.");
            }
            streams.push(stream);
        }
        Lsl { publishes_markers, publishes_gaze, publishes_poses, streams }
    }
}

impl StreamFile {
    fn read(&self, key: &Spanned<String>, source: &Source, problems: &mut Problems) -> WantedStream {
        let given =
            [("name", &self.name), ("type", &self.kind), ("source_id", &self.source_id), ("hostname", &self.hostname)];
        let forms = self.gaze.iter().flat_map(|GazeFile { angles_deg, direction, screen }| {
            let [angles, screen] = [angles_deg, screen].map(|both| both.clone().map(Vec::from));
            [
                (GazeForm::Angles, angles),
                (GazeForm::Direction, direction.clone().map(Vec::from)),
                (GazeForm::Screen, screen),
            ]
        });
        let forms = Vec::from_iter(forms.filter_map(|(form, channels)| Some((form, channels?))));
        let SimulationFile { rate_hz, mean, sd } = &self.simulate;
        let stream = WantedStream {
            name: tidy(key).to_lowercase(),
            properties: given.into_iter().filter_map(|(key, value)| Some((key, value.clone()?))).collect(),
            is_required: self.required.unwrap_or(true),
            silent_s: number(source, "silent_s", &self.silent_s, 0.1..=86_400.0, problems),
            channels: self.channels.clone(),
            measures: self.measures.clone(),
            is_read: self.read,
            gaze: forms.first().cloned(),
            simulation: Simulation {
                rate_hz: number(source, "rate_hz", rate_hz, 0.01..=5000.0, problems).unwrap_or(10.0),
                mean: number(source, "mean", mean, -1e12..=1e12, problems).unwrap_or(0.0),
                sd: number(source, "sd", sd, 0.0..=1e12, problems).unwrap_or(1.0),
            },
        };

        let mut fault = |message: String, remedy: &str| problems.push(source.problem(key.span(), message, remedy));
        let is_plain = stream.name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !is_plain || !stream.name.starts_with(char::is_alphabetic) || stream.name.len() > MAX_NAME_CHARS {
            let remedy = format!(
                "Use up to {MAX_NAME_CHARS} of a to z, digits and `_`, and put the stream's name on the network \
                 in `name`."
            );
            fault(format!("`{key}` cannot name a stream's table"), &remedy);
        }
        if stream.properties.is_empty() {
            let remedy = "Give its `name` or `type`. `sightline streams` lists those on the network.";
            fault(format!("nothing says how to find the stream `{key}`"), remedy);
        }
        if self.gaze.is_some() && forms.len() != 1 {
            fault(
                format!("the gaze of `{key}` has {} forms", forms.len()),
                "Give one of `angles_deg`, `direction` and `screen`.",
            );
        }
        if stream.channels.len() > MAX_CHANNELS {
            fault(format!("`{key}` has more than {MAX_CHANNELS} channels"), "Record it with another program.");
        }
        let is_labelled = |needed: &&String| stream.channels.iter().any(|own| own.eq_ignore_ascii_case(needed));
        for needed in stream.needed_channels().filter(|needed| !stream.channels.is_empty() && !is_labelled(needed)) {
            let remedy = sightline_files::suggest(needed, stream.channels.iter().map(String::as_str));
            fault(format!("`{needed}` is not among the `channels` of `{key}`"), &remedy);
        }
        stream
    }
}
