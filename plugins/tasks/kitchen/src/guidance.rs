//! The settings that say how the assistant guides.

use sightline_files::{Problem, suggest};
use sightline_guidance::{Policy, Presentation, Sequence};
use sightline_tick::Settings;

use crate::task::required;

/// Each with its order of steps, its modalities, and whether it plans with the person's own times.
const KINDS: [(&str, Sequence, Presentation, bool); 4] = [
    ("adaptive", Sequence::Planned, Presentation::Learned, true),
    ("overlapping", Sequence::Planned, Presentation::Manual, false),
    ("static", Sequence::Written, Presentation::Manual, true),
    ("rotating", Sequence::Written, Presentation::Rotating, true),
];

/// Every kind of guidance, with its name.
pub fn all() -> impl Iterator<Item = (&'static str, Policy)> {
    KINDS.into_iter().map(|(name, sequence, presentation, personal_times)| {
        let mut policy = Policy::new(sequence, presentation);
        policy.personal_times = personal_times;
        (name, policy)
    })
}

/// The kind of `guidance`, with each kind of adaptation as its own switch has it.
pub fn policy(settings: &Settings) -> Result<Policy, Problem> {
    let value = required(settings, "guidance", "adaptive")?;
    let name = value.get_ref().as_str().map_or_else(|| value.get_ref().to_string(), str::to_owned);
    let Some(&(_, sequence, presentation, personal_times)) = KINDS.iter().find(|(known, ..)| *known == name) else {
        let remedy = suggest(&name, KINDS.map(|known| known.0));
        return Err(settings.source.problem(value.span(), format!("unknown guidance `{name}`"), remedy));
    };
    let switch = |key: &str| {
        let Some(value) = settings.values.get(key) else { return Ok(None) };
        let problem = |message: String, remedy: &str| Err(settings.source.problem(value.span(), message, remedy));
        // A list of trials in a spreadsheet gives text.
        let typed = || value.get_ref().as_str()?.to_lowercase().parse().ok();
        match value.get_ref().as_bool().or_else(typed) {
            None => problem(format!("`{key}` is {}", value.get_ref()), "Write `true` or `false`."),
            Some(true) if sequence == Sequence::Written => problem(
                format!("`{key}` is on, but `{name}` guidance does not adapt"),
                "Set `guidance = \"adaptive\"`, and switch off the adaptation that you do not want.",
            ),
            Some(on) => Ok((sequence != Sequence::Written).then_some(on)),
        }
    };
    let sequence = if switch("adapt_progress")? == Some(false) { Sequence::Fixed } else { sequence };
    let chosen = |on| if on { Presentation::Learned } else { Presentation::Manual };
    let mut policy = Policy::new(sequence, switch("adapt_preference")?.map_or(presentation, chosen));
    policy.personal_times = switch("adapt_capability")?.unwrap_or(personal_times);
    Ok(policy)
}
