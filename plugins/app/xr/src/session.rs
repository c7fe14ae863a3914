//! Follows the OpenXR session: whether the headset is worn, and how evenly its pictures come.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_mod_openxr::{
    poll_events::{OxrEventHandlerExt, OxrEventIn},
    resources::{OxrCurrentSessionConfig, OxrFrameState, OxrSessionStarted},
};
use openxr::{Event, ReferenceSpaceType, SessionState};
use sightline_headset::{Pacing, SpaceChange, Tracking};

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
    space_changes: Vec<SpaceChange>,
    last_frame: Option<Instant>,
    pacing: Pacing,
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
        Event::ReferenceSpaceChangePending(change) => watch.space_changes.push(SpaceChange {
            from_ns: change.change_time().as_nanos(),
            is_floor: change.reference_space_type() == ReferenceSpaceType::STAGE,
            in_previous: change.pose_valid().then(|| crate::input::pose_of(change.pose_in_previous_space())),
        }),
        _ => {}
    }
}

/// Starts this frame's tracking with everything lost.
pub(crate) fn begin_reading(
    started: Res<OxrSessionStarted>,
    frame: Option<Res<OxrFrameState>>,
    config: Option<Res<OxrCurrentSessionConfig>>,
    mut watch: ResMut<Watch>,
    mut headset: ResMut<Headset>,
) {
    let frame = frame.filter(|frame| started.0 && frame.is_changed());
    if frame.is_none() {
        watch.pacing.pause();
        std::thread::sleep(IDLE_FRAME);
    }
    let now = Instant::now();
    headset.tracking = Tracking {
        passed_s: watch.last_frame.replace(now).map_or(0.0, |before| (now - before).as_secs_f32()),
        dropped_frames: frame.as_ref().map_or(0, |frame| {
            watch.pacing.dropped(frame.predicted_display_time.as_nanos(), frame.predicted_display_period.as_nanos())
        }),
        worn: watch.focused && !watch.taken_off && frame.is_some(),
        refresh_hz: watch.pacing.refresh_hz(),
        space_changes: std::mem::take(&mut watch.space_changes),
        ..default()
    };
    headset.eye_pixels = config.map_or(headset.eye_pixels, |config| config.resolution);
    (headset.read, headset.lit) = (Some(now), None);
}
