//! Reads head, eyes, controllers and hands for each picture, and sends haptics back.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_mod_openxr::{
    helper_traits::{ToQuat, ToVec3},
    init::should_run_frame_loop,
    resources::OxrFrameState,
    session::OxrSession,
};
use bevy_mod_xr::session::XrSessionCreated;
use openxr::{HandTracker, HapticVibration, Path, Posef, ReferenceSpaceType, Space, SpaceLocationFlags as Flags, Time};
use sightline_headset::{Controller, EyeTracker, Joints};
use sightline_tick::Pose;

use crate::{
    Headset,
    bindings::{Actions, PROFILES},
    eyes::{self, Eyes, Source},
    raw, session,
};

const TICK_NS: i64 = 25_000_000;
const TICK_AMPLITUDE: f32 = 0.5;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(XrSessionCreated, connect)
        .add_systems(PreUpdate, read.after(session::begin_reading).run_if(should_run_frame_loop))
        .add_systems(PostUpdate, buzz);
}

#[derive(Resource)]
struct Devices {
    actions: Actions,
    floor: Space,
    head: Space,
    /// If the runtime has an extension for them.
    eyes: Option<(Arc<Eyes>, EyeTracker)>,
    chest: Space,
    arms: [Arm; 2],
    /// In the order of [`PROFILES`].
    profiles: Vec<Path>,
}

struct Arm {
    grip: Space,
    aim: Space,
    tracker: Option<HandTracker>,
}

fn connect(session: If<Res<OxrSession>>, mut headset: ResMut<Headset>, mut commands: Commands) {
    match Devices::new(&session, &headset) {
        Ok(devices) => commands.insert_resource(devices),
        Err(error) => headset.lost = Some(format!("the runtime refused the play area or the controls: {error}")),
    }
}

fn read(
    mut devices: If<ResMut<Devices>>,
    session: Res<OxrSession>,
    frame: Res<OxrFrameState>,
    mut headset: ResMut<Headset>,
) {
    let (at, now, read) = (frame.predicted_display_time, eyes::now(session.instance()), Instant::now());
    let ahead_ns = now.map(|now| (at.as_nanos() - now.as_nanos()).max(0) as u64);
    (headset.read, headset.lit) = (Some(read), ahead_ns.map(|ns| read + Duration::from_nanos(ns)));
    let tracking = &mut headset.tracking;
    (tracking.read_ns, tracking.display_ns) = (now.unwrap_or(at).as_nanos(), at.as_nanos());
    tracking.head = devices.locate(&devices.head, at);
    // On any failure all the rest stays lost.
    if session.sync_actions(&[(&devices.actions.set).into()]).is_ok() {
        let is_active = devices.actions.gaze.is_active(&session, Path::NULL).unwrap_or(false);
        if let Some((eyes, tracker)) = &mut devices.eyes {
            eyes.is_active.store(is_active, Relaxed);
            eyes.display_ns.store(at.as_nanos(), Relaxed);
            tracking.eye = tracker.read();
        }
        tracking.chest = devices.locate(&devices.chest, at);
        tracking.controllers = [0, 1].map(|side| devices.controller(&session, side, at).unwrap_or_default());
        tracking.joints = [0, 1].map(|side| devices.joints(side, at));
    }
}

fn buzz(devices: Option<Res<Devices>>, session: Option<Res<OxrSession>>, mut headset: ResMut<Headset>) {
    let tick = HapticVibration::new().amplitude(TICK_AMPLITUDE).duration(openxr::Duration::from_nanos(TICK_NS));
    for side in headset.buzzes.drain(..) {
        if let (Some(devices), Some(session)) = (&devices, &session)
            && let Err(error) =
                devices.actions.haptic.apply_feedback(session, devices.actions.hands[side as usize], &tick)
        {
            warn_once!("the runtime refused a haptic tick: {error}");
        }
    }
}

impl Devices {
    fn new(session: &OxrSession, headset: &Headset) -> openxr::Result<Self> {
        let (session, instance): (&openxr::Session<_>, _) = (session, session.instance());
        let actions = Actions::new(instance, instance.exts().ext_eye_gaze_interaction.is_some())?;
        session.attach_action_sets(&[&actions.set])?;
        let arm = |side: usize, hand| -> openxr::Result<Arm> {
            Ok(Arm {
                grip: actions.grip.create_space(session, actions.hands[side], Posef::IDENTITY)?,
                aim: actions.aim.create_space(session, actions.hands[side], Posef::IDENTITY)?,
                tracker: headset.about.hand_tracking.then(|| session.create_hand_tracker(hand).ok()).flatten(),
            })
        };
        let space = |kind| session.create_reference_space(kind, Posef::IDENTITY);
        // Meta's tracker is refused until the user has allowed it. There is then no gaze, which is caught and announced.
        let source = match headset.about.each_eye {
            true => raw::EachEye::new(session).map(Source::EachEye),
            false => Some(Source::Action(actions.gaze.create_space(session, Path::NULL, Posef::IDENTITY)?)),
        };
        let (floor, head) = (space(ReferenceSpaceType::STAGE)?, space(ReferenceSpaceType::VIEW)?);
        let eyes = source.filter(|_| headset.about.eye_gaze).map(|source| {
            Arc::new(Eyes {
                instance: instance.clone(),
                floor,
                head,
                source,
                is_active: default(),
                display_ns: default(),
            })
        });
        Ok(Self {
            floor: space(ReferenceSpaceType::STAGE)?,
            head: space(ReferenceSpaceType::VIEW)?,
            eyes: eyes.map(|eyes| (eyes.clone(), EyeTracker::new(eyes))),
            chest: actions.chest.create_space(session, Path::NULL, Posef::IDENTITY)?,
            arms: [arm(0, openxr::Hand::LEFT)?, arm(1, openxr::Hand::RIGHT)?],
            profiles: PROFILES.iter().map(|profile| instance.string_to_path(profile.path)).collect::<Result<_, _>>()?,
            actions,
        })
    }

    fn locate(&self, space: &Space, at: Time) -> Option<Pose> {
        locate(space, &self.floor, at)
    }

    fn controller(&self, session: &OxrSession, side: usize, at: Time) -> openxr::Result<Controller> {
        let (actions, hand, arm) = (&self.actions, self.actions.hands[side], &self.arms[side]);
        let current = session.current_interaction_profile(hand)?;
        let Some((profile, _)) = PROFILES.iter().zip(&self.profiles).find(|(_, path)| **path == current) else {
            return Ok(Controller::default());
        };
        let stick = actions.stick.state(session, hand)?.current_state;
        let pressed = profile.press.is_empty() || actions.press.state(session, hand)?.current_state;
        let stick = if profile.kind == Controller::SIMPLE { Vec2::Y } else { Vec2::new(stick.x, stick.y) };
        let down = |button: usize| actions.buttons[button].state(session, hand).map(|state| state.current_state);
        Ok(Controller {
            kind: profile.kind,
            grip: self.locate(&arm.grip, at),
            aim: self.locate(&arm.aim, at),
            trigger: actions.trigger.state(session, hand)?.current_state,
            squeeze: actions.squeeze.state(session, hand)?.current_state,
            stick: if pressed { stick } else { Vec2::ZERO },
            buttons: [down(0)?, down(1)?],
            touched: actions.touch.state(session, hand)?.current_state,
        })
    }

    fn joints(&self, side: usize, at: Time) -> Option<Joints> {
        let found = self.floor.locate_hand_joints(self.arms[side].tracker.as_ref()?, at).ok()??;
        let mut joints = [Pose::default(); 26];
        for (joint, found) in joints.iter_mut().zip(found) {
            // A finger behind the hand is inferred, not tracked.
            *joint = pose(found.location_flags, found.pose, Flags::EMPTY)?;
        }
        Some(joints)
    }
}

pub(crate) fn locate(space: &Space, floor: &Space, at: Time) -> Option<Pose> {
    let location = space.locate(floor, at).ok()?;
    pose(location.location_flags, location.pose, Flags::POSITION_TRACKED)
}

/// A runtime goes on calling a pose valid while it only repeats the last one, so `tracked` is needed too.
pub(crate) fn pose(flags: Flags, pose: Posef, tracked: Flags) -> Option<Pose> {
    let is_known = flags.contains(Flags::POSITION_VALID | Flags::ORIENTATION_VALID | tracked);
    is_known.then(|| pose_of(pose))
}

pub(crate) fn pose_of(pose: Posef) -> Pose {
    Pose::new(pose.position.to_vec3(), pose.orientation.to_quat())
}
