//! Reads head, eyes, controllers and hands for each picture, and sends haptics back.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_mod_openxr::{
    helper_traits::{ToQuat, ToVec3},
    init::should_run_frame_loop,
    resources::OxrFrameState,
    session::OxrSession,
};
use bevy_mod_xr::session::XrSessionCreated;
use openxr::{HandTracker, HapticVibration, Path, Posef, ReferenceSpaceType, Space, SpaceLocationFlags as Flags, Time};
use sightline_headset::{Controller, EyeSample, Joints};
use sightline_tick::Pose;

use crate::{
    Headset,
    bindings::{Actions, PROFILES},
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
    gaze: Space,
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

fn read(devices: If<Res<Devices>>, session: Res<OxrSession>, frame: Res<OxrFrameState>, mut headset: ResMut<Headset>) {
    let (at, has_eyes) = (frame.predicted_display_time, headset.about.eye_gaze);
    headset.lit = instant_of(session.instance(), at);
    let tracking = &mut headset.tracking;
    tracking.head = devices.locate(&devices.head, at);
    // On any failure all the rest stays lost.
    if session.sync_actions(&[(&devices.actions.set).into()]).is_ok() {
        tracking.eye = has_eyes.then(|| devices.eye(&session, at)).flatten();
        tracking.chest = devices.locate(&devices.chest, at);
        tracking.controllers = [0, 1].map(|side| devices.controller(&session, side, at).unwrap_or_default());
        tracking.joints = [0, 1].map(|side| devices.joints(side, at));
    }
}

/// A time of the runtime's that is yet to come, on the computer's clock.
fn instant_of(instance: &openxr::Instance, time: Time) -> Option<Instant> {
    let extensions = instance.exts();
    #[cfg(windows)]
    extensions.khr_win32_convert_performance_counter_time.as_ref()?;
    #[cfg(not(windows))]
    extensions.khr_convert_timespec_time.as_ref()?;
    let ahead_ns = time.as_nanos() - instance.now().ok()?.as_nanos();
    Some(Instant::now() + Duration::from_nanos(ahead_ns.try_into().ok()?))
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
        let actions = Actions::new(instance, headset.about.eye_gaze)?;
        session.attach_action_sets(&[&actions.set])?;
        let arm = |side: usize, hand| -> openxr::Result<Arm> {
            Ok(Arm {
                grip: actions.grip.create_space(session, actions.hands[side], Posef::IDENTITY)?,
                aim: actions.aim.create_space(session, actions.hands[side], Posef::IDENTITY)?,
                tracker: headset.about.hand_tracking.then(|| session.create_hand_tracker(hand).ok()).flatten(),
            })
        };
        Ok(Self {
            floor: session.create_reference_space(ReferenceSpaceType::STAGE, Posef::IDENTITY)?,
            head: session.create_reference_space(ReferenceSpaceType::VIEW, Posef::IDENTITY)?,
            gaze: actions.gaze.create_space(session, Path::NULL, Posef::IDENTITY)?,
            chest: actions.chest.create_space(session, Path::NULL, Posef::IDENTITY)?,
            arms: [arm(0, openxr::Hand::LEFT)?, arm(1, openxr::Hand::RIGHT)?],
            profiles: PROFILES.iter().map(|profile| instance.string_to_path(profile.path)).collect::<Result<_, _>>()?,
            actions,
        })
    }

    fn locate(&self, space: &Space, at: Time) -> Option<Pose> {
        let location = space.locate(&self.floor, at).ok()?;
        pose(location.location_flags, location.pose, Flags::POSITION_TRACKED)
    }

    fn eye(&self, session: &OxrSession, at: Time) -> Option<EyeSample> {
        self.actions.gaze.is_active(session, Path::NULL).ok().filter(|&active| active)?;
        let (flags, found, measured) = raw::locate_gaze(session.instance(), &self.gaze, &self.floor, at)?;
        let age_us =
            if measured.as_nanos() == 0 { 0 } else { at.as_nanos().saturating_sub(measured.as_nanos()) / 1000 };
        // The extension clears this bit for a gaze of less than nominal quality.
        Some(EyeSample { pose: pose(flags, found, Flags::ORIENTATION_TRACKED)?, age_us: age_us.try_into().ok()? })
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

/// A runtime goes on calling a pose valid while it only repeats the last one, so `tracked` is needed too.
fn pose(flags: Flags, pose: Posef, tracked: Flags) -> Option<Pose> {
    let is_known = flags.contains(Flags::POSITION_VALID | Flags::ORIENTATION_VALID | tracked);
    is_known.then(|| Pose::new(pose.position.to_vec3(), pose.orientation.to_quat()))
}
