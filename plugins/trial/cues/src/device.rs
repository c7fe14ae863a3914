//! What the participant works with, and so which modalities can be had.

use bevy_ecs::prelude::*;
use sightline_tick::GazeSource;
use sightline_trial::Participant;
use sightline_trial_guidance::GuidancePolicy;

use crate::Switches;

/// What the participant works with, by the last sign of it.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq)]
pub enum Device {
    /// A mouse and keys. A simulated participant counts as this too.
    #[default]
    Desktop,
    /// A headset and its controllers.
    Controllers,
    /// A headset whose cameras follow the hands.
    TrackedHands,
}

impl Device {
    /// How many there are.
    pub const COUNT: usize = 3;

    /// Whether the participant wears a headset.
    pub fn is_headset(self) -> bool {
        self != Self::Desktop
    }
}

pub fn sense(
    body: Res<Participant>,
    display: Single<(&mut Device, &mut Switches)>,
    mut policy: Single<&mut GuidancePolicy>,
) {
    let ((mut device, mut switches), source) = (display.into_inner(), body.gaze.map(|gaze| gaze.source));
    let in_headset = match source {
        Some(source) => matches!(source, GazeSource::Eye | GazeSource::Head),
        None => device.is_headset() || body.pointer.is_some(),
    };
    *device = match (in_headset, *device) {
        (false, _) => Device::Desktop,
        _ if body.fingers.iter().any(Option::is_some) => Device::TrackedHands,
        (_, Device::TrackedHands) if body.hands.iter().all(Option::is_none) => Device::TrackedHands,
        _ => Device::Controllers,
    };
    // Pulses that nobody feels would teach the user model that they do not help.
    let feels = *device == Device::Controllers || source == Some(GazeSource::Simulated);
    switches.make_available(feels, &mut policy);
}
