//! `sightline cook`: free play in the kitchen.

use anyhow::Result;
use sightline_kitchen::free_play;

use super::{Play, Store};
use crate::{builder::COOKING_AND_ASKING, launch};

#[derive(clap::Args)]
pub struct Args {
    /// Activity files, recipes (.cook, .json, .html), task graphs or built-in names, cooked together as one meal
    #[arg(value_name = "ACTIVITY", default_value = free_play::DEFAULT_ACTIVITY)]
    activities: Vec<String>,
    /// `adaptive`, `overlapping`, `static` or `rotating`
    #[arg(long, value_name = "KIND", default_value = free_play::DEFAULT_GUIDANCE)]
    guidance: String,
    /// A kitchen of your own: a scene file or a built-in name
    #[arg(long, value_name = "FILE")]
    scene: Option<String>,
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

pub fn run(Args { activities, guidance, scene, ask, no_microphone, store, play }: Args) -> Result<()> {
    let headset = play.check(&[])?;
    let mut study = free_play::study(&activities, &guidance, play.simulate);
    study.extend(scene.map(|scene| ("scene".into(), scene.into())));
    if ask {
        sightline_asking::free_play::add_to(&mut study, COOKING_AND_ASKING, !no_microphone);
    }
    play.play(
        headset,
        launch::free_play(free_play::FOLDER, &study.to_string(), &store.data, play.simulate, store.seed)?,
    )
}
