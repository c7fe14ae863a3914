//! Whether other people's figures may stand beside ours.

use super::{Member, Part};

/// Why these data cannot be set beside a paper's figures, if they cannot.
pub(super) fn obstacle(part: &Part) -> Option<&'static str> {
    let analysed = || part.members.iter().flat_map(Member::analysed);
    let is_checked = part.members.iter().any(|member| !member.participant.validations.is_empty());
    let has_gaze = part.outcomes().any(|it| it.start.settings.values().any(|value| value == "gaze"));
    // Shapes are what the identification task shows unless it is given pictures.
    let shows_shapes = part.header.task == "identification"
        && analysed().any(|it| it.start.settings.get("stimuli").is_none_or(|stimuli| stimuli == "shapes"));
    let saw_eyes = part.devices.iter().all(|device| *device == "headset")
        && analysed().all(|it| it.gaze_source.split('+').all(|source| ["eye", ""].contains(&source)));
    if (is_checked || has_gaze) && !saw_eyes {
        return Some(if part.header.simulated {
            "these eyes were simulated"
        } else {
            "no eye tracker gave the gaze here"
        });
    }
    shows_shapes.then_some("the pictures here were Sightline’s own shapes")
}
