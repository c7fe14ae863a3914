//! Follows the OpenXR session: whether the headset is worn, and how evenly its pictures come.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_mod_openxr::{
    poll_events::{OxrEventHandlerExt, OxrEventIn},
    resources::{OxrFrameState, OxrSessionStarted},
};
use openxr::{Event, SessionState};
use sightline_headset::Tracking;

use crate::Headset;

/// While the runtime takes no pictures nothing else paces the frames.
const IDLE_FRAME: Duration = Duration::from_millis(15);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Watch>().add_oxr_event_handler(hear).add_systems(PreUpdate, begin_reading);
}

#[derive(Resource, Default)]
pub(crate) struct Watch {
    focused: bool,
    taken_off: bool,
    recentred: bool,
    last_frame: Option<Instant>,
    pacing: Pacing,
}

#[derive(Default)]
struct Pacing {
    last_display_ns: Option<i64>,
    /// The shortest period seen: a runtime that halves a slow app's rate doubles the period that it tells.
    refresh_ns: Option<i64>,
}

impl Pacing {
    /// The refreshes between the last picture and this one.
    fn dropped(&mut self, display_ns: i64, period_ns: i64) -> u32 {
        if period_ns > 0 {
            self.refresh_ns = Some(self.refresh_ns.map_or(period_ns, |shortest| shortest.min(period_ns)));
        }
        let Some((before, refresh)) = self.last_display_ns.replace(display_ns).zip(self.refresh_ns) else { return 0 };
        ((display_ns - before + refresh / 2) / refresh - 1).try_into().unwrap_or(0)
    }
}

fn hear(event: OxrEventIn, mut watch: ResMut<Watch>, mut headset: ResMut<Headset>) {
    match *event {
        Event::SessionStateChanged(changed) => {
            let state = changed.state();
            (watch.focused, headset.state) = (state == SessionState::FOCUSED, format!("{state:?}"));
            if state == SessionState::EXITING {
                headset.lost = Some("Sightline was closed from the runtime's menu".into());
            } else if state == SessionState::LOSS_PENDING {
                headset.lost = Some("the runtime has lost the headset".into());
            }
        }
        Event::InstanceLossPending(_) => headset.lost = Some("the runtime is shutting down".into()),
        Event::UserPresenceChangedEXT(changed) => watch.taken_off = !changed.is_user_present(),
        Event::ReferenceSpaceChangePending(_) => watch.recentred = true,
        _ => {}
    }
}

/// Starts this frame's tracking with everything lost.
pub(crate) fn begin_reading(
    started: Res<OxrSessionStarted>,
    frame: Option<Res<OxrFrameState>>,
    mut watch: ResMut<Watch>,
    mut headset: ResMut<Headset>,
) {
    let frame = frame.filter(|frame| started.0 && frame.is_changed());
    if frame.is_none() {
        watch.pacing.last_display_ns = None;
        std::thread::sleep(IDLE_FRAME);
    }
    let now = Instant::now();
    headset.tracking = Tracking {
        passed_s: watch.last_frame.replace(now).map_or(0.0, |before| (now - before).as_secs_f32()),
        dropped_frames: frame.as_ref().map_or(0, |frame| {
            watch.pacing.dropped(frame.predicted_display_time.as_nanos(), frame.predicted_display_period.as_nanos())
        }),
        worn: watch.focused && !watch.taken_off && frame.is_some(),
        recentred: std::mem::take(&mut watch.recentred),
        ..default()
    };
    headset.refresh_hz = watch.pacing.refresh_ns.map_or(0.0, |ns| 1e9 / ns as f32);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_refresh_without_a_picture_counts_even_at_a_halved_rate() {
        let mut pacing = Pacing::default();
        let frames = [(1000, 100), (1103, 100), (1198, 100), (1500, 100), (1700, 200), (1900, 200), (1900, 100)];
        assert_eq!(frames.map(|(display, period)| pacing.dropped(display, period)), [0, 0, 0, 2, 1, 1, 0]);
    }
}
