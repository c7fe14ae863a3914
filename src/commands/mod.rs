//! A file for each subcommand, and the options that several share.

pub mod check;
pub mod cook;
pub mod doctor;
pub mod export;
pub mod inspect;
pub mod models;
pub mod new;
pub mod participants;
pub mod pilot;
pub mod replay;
pub mod report;
pub mod run;
pub mod stats;

use std::path::PathBuf;

use anyhow::{Result, bail};
use sightline_session::Sitting;

use crate::{headless, window};

/// Where recordings go, and what they start from.
#[derive(clap::Args)]
pub struct Store {
    /// The folder of recordings
    #[arg(long, value_name = "DIR", default_value = "data")]
    pub data: PathBuf,
    /// With a participant's id, decides all that is drawn at random
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

/// How one sitting is played.
#[derive(clap::Args)]
pub struct Play {
    /// Use a headset, or fail
    #[arg(long, conflicts_with_all = ["desktop", "headless"])]
    xr: bool,
    /// Use a window, mouse and keys
    #[arg(long)]
    desktop: bool,
    /// Let a simulated participant play
    #[arg(long)]
    pub simulate: bool,
    /// Open no window
    #[arg(long, requires = "simulate")]
    headless: bool,
    /// Go without speech, and record that, instead of preparing the voice
    #[arg(long, conflicts_with = "headless")]
    no_speech: bool,
    /// How many times faster than life the simulated participant goes
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = speed)]
    speed: f64,
}

impl Play {
    /// Refuses what cannot be done, before anyone is enrolled.
    pub fn check(&self) -> Result<()> {
        if self.speed != 1.0 && !self.simulate {
            let message = "--speed paces a simulated participant, so it needs --simulate\n";
            clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, message).exit();
        }
        if self.xr {
            bail!("this build of Sightline has no headset support\n    Leave out --xr to run on the desktop.");
        }
        Ok(())
    }

    /// Plays a sitting until it is over or stopped.
    pub fn play(&self, sitting: Sitting) -> Result<()> {
        if self.headless {
            return headless::play(sitting, self.speed);
        }
        window::run(sitting, self.speed, !self.no_speech)
    }
}

fn speed(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|speed| *speed >= 0.01).ok_or("give a number from 0.01 up, such as 0.5 or 20".into())
}
