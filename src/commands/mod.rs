//! A file for each subcommand, and the options that several share.

pub mod ask;
pub mod check;
pub mod converse;
pub mod cook;
pub mod cues;
pub mod doctor;
pub mod export;
pub mod gaze;
pub mod import;
pub mod inspect;
pub mod keywords;
pub mod model_scores;
pub mod models;
pub mod new;
pub mod notes;
pub mod participants;
pub mod personas;
pub mod pilot;
pub mod plan;
pub mod power;
pub mod predict;
pub mod preview;
pub mod references;
pub mod replay;
pub mod report;
pub mod run;
pub mod score;
pub mod serve;
pub mod social;
pub mod stats;
pub mod streams;
pub mod think_aloud;
pub mod threads;
pub mod track;
pub mod transcribe;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use sightline_gaze::Flaws;
use sightline_headset::Fit;
use sightline_recording::Census;
use sightline_results::Trace;
use sightline_session::{Need, PendingSession};
use sightline_xr::About;

use crate::{headless, tell, window};

/// Where recordings go, and what they start from.
#[derive(clap::Args)]
pub struct Store {
    /// The folder of recordings
    #[arg(long, value_name = "DIR", default_value_os_t = sightline_settings::data_folder())]
    pub data: PathBuf,
    /// The random seed. The same seed and participant id give the same random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

/// How one sitting is played.
#[derive(clap::Args)]
pub struct Play {
    /// Use a headset, and stop with an error if none is found
    #[arg(long, conflicts_with_all = ["desktop", "headless"])]
    xr: bool,
    /// Use a window, mouse and keys, even if there is a headset
    #[arg(long)]
    desktop: bool,
    /// In a headset: the left hand points, and the buttons swap sides
    #[arg(long, conflicts_with_all = ["desktop", "headless"])]
    left_handed: bool,
    /// In a headset: raise a seated participant's eyes to a standing height
    #[arg(long, conflicts_with_all = ["desktop", "headless"])]
    seated: bool,
    /// In a headset: operate panels by gaze instead of a hand's ray
    #[arg(long, conflicts_with_all = ["desktop", "headless"])]
    point_by_gaze: bool,
    /// In a headset: use tracked hands even while the runtime reports controllers
    #[arg(long, conflicts_with_all = ["desktop", "headless"])]
    tracked_hands: bool,
    /// On the desktop: add an eye tracker's errors to the mouse. Give `typical`, or any of
    /// offset_deg=1,jitter_deg=0.15,delay_ms=50,dropouts_percent=3
    #[arg(long, value_name = "FLAWS", conflicts_with_all = ["xr", "simulate"])]
    mouse_tracker: Option<Flaws>,
    /// Let a simulated participant play
    #[arg(long)]
    pub simulate: bool,
    /// Open no window
    #[arg(long, requires = "simulate")]
    pub headless: bool,
    /// Do not speak aloud or prepare the voice. The recording notes that speech was off
    #[arg(long, conflicts_with = "headless")]
    no_speech: bool,
    /// How many times faster than life the simulated participant goes
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = speed)]
    speed: f64,
}

impl Play {
    /// Finds the headset to use, if any, and refuses what cannot be done before anyone is enrolled.
    pub fn check(&self, requires: &[Need]) -> Result<Option<About>> {
        if self.speed != 1.0 && !self.simulate {
            let message = "--speed paces a simulated participant, so it needs --simulate\n";
            clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, message).exit();
        }
        // A simulated participant needs no equipment. A headset only watches them.
        let requires = if self.simulate { &[] } else { requires };
        let headset = match () {
            () if self.xr => Some(sightline_xr::probe().context("--xr needs a headset")?),
            () if self.desktop || self.simulate || self.mouse_tracker.is_some() => None,
            () if !requires.is_empty() => Some(sightline_xr::probe().context("the study requires a headset")?),
            () => window::find_headset().ok(),
        };
        sightline_operator::unmet(requires, headset.as_ref()).map_or(Ok(headset), |why| Err(anyhow!(why)))
    }

    /// Plays a sitting until it is over or stopped, with the headset that [`Play::check`] found.
    pub fn play(&self, headset: Option<About>, sitting: PendingSession) -> Result<()> {
        if self.headless {
            return headless::play(sitting, self.speed);
        }
        let Self { left_handed, seated, point_by_gaze: point_with_gaze, tracked_hands, speed, mouse_tracker, .. } =
            *self;
        let fit = Fit { left_handed, seated, point_with_gaze, tracked_hands, ..Fit::default() };
        window::run(sitting, window::Options { headset, fit, mouse_tracker, speed, speech: !self.no_speech })
    }
}

/// Notes files that were made of a recording, so that erasing its participant deletes them.
fn note_made_of(recording: &Path, files: &[PathBuf]) {
    let census = Census::take([recording.to_owned()], |_| true);
    census
        .people
        .iter()
        .flat_map(|person| Trace::of(person).note(files))
        .for_each(|note| tell(format_args!("note: {note}")));
}

fn speed(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|speed| *speed >= 0.01).ok_or("give a number from 0.01 up, such as 0.5 or 20".into())
}

/// A task's settings, from those of some options that were given.
fn texts(options: impl IntoIterator<Item = (&'static str, Option<String>)>) -> toml::Table {
    options.into_iter().filter_map(|(key, text)| Some((key.into(), text?.into()))).collect()
}
