//! `sightline cook`: free play in the kitchen.

use anyhow::Result;

use super::{Play, Store};
use crate::launch::{self, Questions};

#[derive(clap::Args)]
pub struct Args {
    /// Activity files, recipes (.cook, .json, .html), task graphs or built-in names, cooked together as one meal
    #[arg(value_name = "ACTIVITY", default_value = launch::DEFAULT_ACTIVITY)]
    activities: Vec<String>,
    /// `adaptive`, `overlapping`, `static` or `rotating`
    #[arg(long, value_name = "KIND", default_value = launch::DEFAULT_GUIDANCE)]
    guidance: String,
    /// Also answer questions about what is looked at, with a vision model
    #[arg(long)]
    ask: bool,
    /// Type every question, and do not listen
    #[arg(long, requires = "ask")]
    no_microphone: bool,
    #[command(flatten)]
    store: Store,
    #[command(flatten)]
    play: Play,
}

pub fn run(Args { activities, guidance, ask, no_microphone, store, play }: Args) -> Result<()> {
    let headset = play.check(&[])?;
    let questions = ask.then_some(if no_microphone { Questions::Typed } else { Questions::Spoken });
    play.play(headset, launch::free_play(&activities, &guidance, questions, &store.data, play.simulate, store.seed)?)
}
