//! `sightline social` with no script: a live conversation, outside any study.

use std::{ops::RangeInclusive, path::Path};

use anyhow::Result;
use sightline_conversation::{Factors, Options, cues::Frames};
use sightline_session::{Need, PendingSession};

use crate::launch;

const WITH_SIMULATED: &str = "A simulated partner talks with you. Answer aloud, and they go on; or choose Go on.\n\n\
    Suggestions appear above their head.";
const UNHEARD: &str = "A simulated partner talks with you. No microphone is listening, so choose Go on when you have \
    answered.\n\nSuggestions appear above their head.";
const WITH_PERSON: &str = "Suggestions appear above your partner's face. Unless a sensor tells who is speaking, hold a \
    trigger, a pinch or the space bar while you speak.\n\n\
    What both of you say is recorded and remembered, so ask your partner first.";

/// Whom the wearer talks with, and how that is sensed.
#[derive(clap::Args, Default)]
pub struct Live {
    /// Practise with a partner file or a built-in partner [default: colleague]
    #[arg(long, value_name = "PARTNER", conflicts_with_all = ["audio", "microphone", "passthrough", "video", "webcam", "view", "imu", "channels"])]
    pub practice: Option<String>,
    /// Follow the conversation in an audio file: WAV, FLAC, MP3, M4A, Ogg, Opus or WebM
    #[arg(long, value_name = "FILE", conflicts_with = "microphone")]
    pub audio: Option<String>,
    /// Follow a conversation through the microphone
    #[arg(long)]
    pub microphone: bool,
    /// Show the real room in the headset
    #[arg(long)]
    pub passthrough: bool,
    /// Read the partner's cues from a video or a picture
    #[arg(long, value_name = "FILE", conflicts_with = "webcam")]
    pub video: Option<String>,
    /// Read them from a webcam
    #[arg(long, value_name = "DEVICE", num_args = 0..=1, default_missing_value = "")]
    pub webcam: Option<String>,
    /// What that camera sees across the longer side of its picture, which the distance rests on [default: 65]
    #[arg(long, value_name = "DEGREES")]
    pub view: Option<f64>,
    /// Tell who speaks by a stream of t_s,ax,ay,az, or by such a file with --speaking and --silent
    #[arg(long, value_name = "PATH", conflicts_with = "channels")]
    pub imu: Option<String>,
    /// Tell who speaks by two channels, of which the first is the wearer's
    #[arg(long)]
    pub channels: bool,
    /// With a simulated partner: do not listen
    #[arg(long, conflicts_with_all = ["audio", "microphone"])]
    pub no_microphone: bool,
    /// The seconds of --imu in which the wearer speaks, and is silent.
    #[arg(skip)]
    pub calibration: Option<(RangeInclusive<f64>, RangeInclusive<f64>)>,
}

impl Live {
    pub fn requires(&self) -> &'static [Need] {
        if self.passthrough { &[Need::Passthrough] } else { &[] }
    }

    /// Of the video or the webcam, if there is one.
    pub fn frames(&self) -> Result<Option<Frames>> {
        let video = self.video.as_deref().map(|video| Frames::open(Path::new(video)));
        Ok(video.or_else(|| self.webcam.as_deref().map(Frames::camera)).transpose()?)
    }

    /// Under a new id in `data/social`. The personas and the cache are those of `data`, unless the wearer is simulated.
    pub fn open(self, options: Options, data: &Path, simulated: bool, seed: u64) -> Result<PendingSession> {
        let has_sensor = self.video.is_some() || self.webcam.is_some() || self.imu.is_some() || self.channels;
        let is_practice = !(self.audio.is_some() || self.microphone || self.passthrough || has_sensor);
        let Factors { norm, relation, formality, location } = options.factors;
        let texts = [
            ("simulated_partner", self.practice.or(is_practice.then(|| "colleague".into()))),
            ("audio", self.audio),
            ("video", self.video),
            ("webcam", self.webcam),
            ("imu", self.imu),
            ("speaker", self.channels.then(|| "channels".into())),
            ("wearer", options.wearer),
            ("partner", options.partner),
            ("description", options.description),
            ("norm", norm.map(|it| it.to_string())),
            ("relation", relation.map(|it| it.to_string())),
            ("formality", formality.map(|it| it.to_string())),
            ("location", location.map(|it| it.to_string())),
            ("memory", Some(data.display().to_string())),
        ];
        let microphone = !self.no_microphone;
        let mut settings = toml::toml! {
            microphone = microphone
            show_cues = true
            show_learned = true
            time_limit_s = 14400
        };
        settings.extend(texts.into_iter().filter_map(|(key, text)| Some((key.into(), text?.into()))));
        settings.extend(self.view.map(|degrees| ("view_deg".into(), degrees.into())));
        let stretches = self
            .calibration
            .into_iter()
            .flat_map(|(speaking, silent)| [("imu_speaking_s", speaking), ("imu_silent_s", silent)]);
        settings.extend(stretches.map(|(key, range)| (key.into(), vec![*range.start(), *range.end()].into())));
        let requires = Vec::from_iter(self.passthrough.then_some("passthrough"));
        let instructions = match (is_practice, microphone) {
            (true, true) => WITH_SIMULATED,
            (true, false) => UNHEARD,
            (false, _) => WITH_PERSON,
        };
        let file = toml::toml! {
            format = "study/1"
            title = "A conversation"
            task = "conversation"
            scene = "practice-room"
            requires = requires
            settings = settings
            thanks = "The conversation is recorded."

            [[blocks]]
            name = "social"
            title = "A conversation"
            practice = true
            instructions = instructions
        };
        launch::free_sitting("social", &file, data, simulated, seed)
    }
}
