//! Finds a study's stream on the network, and learns its channels.

use std::{collections::BTreeSet, time::Duration};

use labstream::{Format, Query};
use sightline_design::{MAX_CHANNELS, WantedStream};
use sightline_recording::{Channel, StreamInfo};

/// Every sender on a lab's network answers within this.
const SEARCH: Duration = Duration::from_millis(1200);
pub(crate) const PATIENCE: Duration = Duration::from_secs(3);
/// Values in a second. 256 channels at 8 kHz are about this many.
const MAX_VALUES_PER_S: f64 = 2_100_000.0;
const MAX_LABEL_CHARS: usize = 100;

fn resolve() -> Result<Vec<labstream::StreamInfo>, String> {
    labstream::resolve_all(&Query::session(), SEARCH).map_err(|error| {
        format!(
            "The network cannot be searched for streams: {error}\n    Connect it, or allow Sightline in the firewall."
        )
    })
}

/// All that are offered now, by name.
pub fn on_the_network() -> Result<Vec<StreamInfo>, String> {
    let whole = |found: labstream::StreamInfo| describe(&found.fetch(PATIENCE).unwrap_or(found));
    let mut all = Vec::from_iter(resolve()?.into_iter().map(whole));
    all.sort_by_key(|info| (info.name.clone(), info.hostname.clone()));
    Ok(all)
}

/// The one stream that fits, or else the cause and the remedy.
pub(crate) fn find(wanted: &WantedStream) -> Result<(labstream::StreamInfo, StreamInfo), String> {
    let (name, all) = (&wanted.name, resolve()?);
    let fits = |found: &&labstream::StreamInfo| {
        wanted.properties.iter().all(|(key, value)| {
            let own = match *key {
                "name" => found.name(),
                "type" => found.stream_type(),
                "source_id" => found.source_id(),
                _ => found.hostname(),
            };
            own.trim().to_lowercase() == value.trim().to_lowercase()
        })
    };
    let listed = |some: &[&labstream::StreamInfo]| {
        let one = |it: &&labstream::StreamInfo| format!("“{}” ({}, on {})", it.name(), it.stream_type(), it.hostname());
        Vec::from_iter(BTreeSet::from_iter(some.iter().take(12).map(one))).join(", ")
    };
    let found = match &Vec::from_iter(all.iter().filter(fits))[..] {
        [found] => *found,
        [] => {
            let asked = Vec::from_iter(wanted.properties.iter().map(|(key, value)| format!("the {key} “{value}”")));
            let others = if all.is_empty() { "none".into() } else { listed(&Vec::from_iter(&all)) };
            return Err(format!(
                "The stream `{name}` is missing: none has {}.\n    Start its program, and allow both in the firewall. \
                 On the network now: {others}.",
                asked.join(" and ")
            ));
        }
        // The other may be on the participant in the next room.
        several => {
            return Err(format!(
                "{} streams could be `{name}`: {}.\n    Stop the others, or give its `source_id` or `hostname` in the study.",
                several.len(),
                listed(several)
            ));
        }
    };
    if found.channel_count() > MAX_CHANNELS || found.channel_count() as f64 * found.rate() > MAX_VALUES_PER_S {
        return Err(format!(
            "The stream `{name}` has over {MAX_CHANNELS} channels or {MAX_VALUES_PER_S} values a second.\n    Record it with another program."
        ));
    }
    let whole = found.fetch(PATIENCE).map_err(|error| unreachable(name, &error))?;
    let mut info = StreamInfo { stream: name.clone(), ..describe(&whole) };
    relabel(&mut info, wanted)?;
    Ok((found.clone(), info))
}

pub(crate) fn unreachable(name: &str, error: &labstream::Error) -> String {
    format!(
        "The stream `{name}` is offered, but cannot be read: {error}.\n    Allow its program in its computer's firewall."
    )
}

fn describe(found: &labstream::StreamInfo) -> StreamInfo {
    let own = found.channels();
    let channel = |at: usize| own.get(at).map(|it| Channel { label: it.label.clone(), unit: it.unit.clone() });
    let mut channels =
        Vec::from_iter((0..found.channel_count().min(MAX_CHANNELS)).map(|at| channel(at).unwrap_or_default()));
    make_unique(&mut channels);
    StreamInfo {
        name: found.name().into(),
        kind: found.stream_type().into(),
        source_id: found.source_id().into(),
        hostname: found.hostname().into(),
        rate_hz: Some(found.rate()).filter(|rate| rate.is_finite()).map_or(0.0, |rate| rate.max(0.0)),
        is_text: found.format() == Format::String,
        is_double: matches!(found.format(), Format::Double64 | Format::Int32 | Format::Int64),
        channels,
        ..StreamInfo::default()
    }
}

/// A channel with no label, or with an earlier one's, is named by its place.
pub(crate) fn make_unique(channels: &mut [Channel]) {
    let mut taken = BTreeSet::new();
    for (Channel { label, .. }, number) in channels.iter_mut().zip(1..) {
        *label = label.trim().chars().filter(|letter| !letter.is_control()).take(MAX_LABEL_CHARS).collect();
        if label.is_empty() {
            *label = format!("Ch{number}");
        }
        while !taken.insert(label.to_lowercase()) {
            *label += &format!("_{number}");
        }
    }
}

/// Gives the channels the study's labels, if it has any, and looks for those that it needs.
fn relabel(info: &mut StreamInfo, wanted: &WantedStream) -> Result<(), String> {
    let (name, count) = (&wanted.name, info.channels.len());
    if ![0, count].contains(&wanted.channels.len()) {
        let listed = wanted.channels.len();
        return Err(format!(
            "The stream `{name}` has {count} channels, and the study lists {listed}.\n    Give a label for each in `channels`."
        ));
    }
    info.channels.iter_mut().zip(&wanted.channels).for_each(|(channel, label)| channel.label.clone_from(label));
    make_unique(&mut info.channels);
    match wanted.needed_channels().find(|needed| info.is_text || info.channel(needed).is_none()) {
        Some(needed) if info.is_text => Err(format!(
            "The stream `{name}` holds text, so `{needed}` is no number.\n    Remove its `measures` and `gaze`."
        )),
        Some(needed) => {
            let labels = Vec::from_iter(info.channels.iter().take(70).map(|it| it.label.as_str())).join(", ");
            Err(format!(
                "The stream `{name}` has no channel `{needed}`.\n    Use one of these, or label them all in `channels`: {labels}."
            ))
        }
        None => Ok(()),
    }
}
