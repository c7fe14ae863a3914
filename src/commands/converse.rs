//! `sightline social` with no script: a live conversation, outside any study.

use std::{ops::RangeInclusive, path::Path};

use anyhow::Result;
use sightline_conversation::{Factors, Options, cues::Frames, free_play};
use sightline_session::{Need, PendingSession};

use super::texts;
use crate::launch;

/// Whom the wearer talks with, and how that is sensed.
#[derive(clap::Args)]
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
    /// That camera's field of view along the picture's longer side, used to estimate distance [default: 65]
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
        let mut settings = texts([
            ("simulated_partner", self.practice.or(is_practice.then(|| free_play::DEFAULT_PARTNER.into()))),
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
        ]);
        settings.extend(self.view.map(|degrees| ("view_deg".into(), degrees.into())));
        let stretches = self
            .calibration
            .into_iter()
            .flat_map(|(speaking, silent)| [("imu_speaking_s", speaking), ("imu_silent_s", silent)]);
        settings.extend(stretches.map(|(key, range)| (key.into(), vec![*range.start(), *range.end()].into())));
        let study = free_play::study(settings, !self.no_microphone, self.passthrough, data);
        launch::free_play(free_play::FOLDER, &study.to_string(), data, simulated, seed)
    }
}
