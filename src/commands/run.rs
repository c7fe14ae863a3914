//! `sightline run`: one participant through one study.

use std::{num::NonZeroUsize, sync::Arc};

use anyhow::{Result, bail};
use sightline_selection::Identification;
use sightline_session::{Participant, ParticipantId, PendingSession, SessionError};
use sightline_tick::Task;

use super::{Play, Store};
use crate::{launch, print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// A study file, or a built-in name such as `cooking`
    study: String,
    /// The participant's id, such as P01
    #[arg(long, value_name = "ID")]
    participant: ParticipantId,
    /// Put a new participant in this counterbalancing group, counted from 1. If you list several, Sightline picks
    /// the one that is needed next
    #[arg(long, value_name = "N[,N]", value_delimiter = ',')]
    group: Vec<NonZeroUsize>,
    /// If several computers run the study: which one this is, such as 2/3 for the second of three
    /// [default: the setting `station`]
    #[arg(long, value_name = "N/OF", value_parser = sightline_settings::station)]
    station: Option<(usize, usize)>,
    #[command(flatten)]
    store: Store,
    #[command(flatten)]
    play: Play,
}

pub fn run(Args { study, participant: id, group, station, store, play }: Args) -> Result<()> {
    let mut protocol = launch::study_at_station(&study, &store.data, Some(id.as_str()))?;
    let groups = protocol.study().groups();
    if let Some(unknown) = group.iter().find(|group| group.get() > groups) {
        bail!("this study has no group {unknown}\n    Give a number from 1 to {groups}.");
    }
    protocol.share.groups = group.iter().map(|group| group.get() - 1).collect();
    protocol.share.station = station.or(protocol.share.station);
    if !play.simulate {
        launch::check_for_person(&protocol).map_err(anyhow::Error::msg)?;
    }
    let headset = play.check(&protocol.study().requires)?;
    let participant = Participant { id: id.clone(), simulated: play.simulate, seed: store.seed };
    let sitting = match PendingSession::open(Arc::new(protocol), &store.data, participant) {
        Err(error @ SessionError::Finished(_)) => return Ok(print(error)?),
        opened => opened?,
    };
    if let Some(trial) = sitting.resumes_at() {
        tell(format_args!("Continuing {id} at trial {trial}, with seed {} as before.", sitting.participant().seed));
    }
    let (protocol, folder) = (sitting.protocol().clone(), sitting.folder().to_owned());
    let is_scored = protocol.task().name() == Identification.name() && !play.headless;
    // With a headset the program ends with its window.
    if is_scored && headset.is_some() {
        tell(format_args!("Afterwards, `sightline score {}` has the model name the pictures.", folder.display()));
    }
    play.play(headset, sitting)?;
    if is_scored {
        super::score::after_run(&folder, protocol.folder());
    }
    Ok(())
}
