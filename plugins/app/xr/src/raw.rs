//! The calls that the `openxr` crate has no safe form of.

#![expect(unsafe_code, reason = "OpenXR is a C interface")]

use std::{ffi::c_void, ptr};

use openxr::{Entry, ExtensionSet, Instance, Session, Space, SpaceLocationFlags, SystemId, Time, sys};

use crate::NoHeadset;

/// The loader, as `bevy_mod_openxr` will find it.
#[cfg(windows)]
#[expect(clippy::unnecessary_wraps, reason = "it can fail elsewhere")]
pub(crate) fn entry() -> Result<Entry, NoHeadset> {
    Ok(Entry::linked())
}

/// The loader, as `bevy_mod_openxr` will find it.
#[cfg(not(windows))]
pub(crate) fn entry() -> Result<Entry, NoHeadset> {
    // SAFETY: both names are the Khronos loader's, which conforms to the specification.
    unsafe {
        Entry::load().map_err(|_| match Entry::load_from("libopenxr_loader.so.1".as_ref()) {
            Ok(_) => NoHeadset::VersionedLoader,
            Err(_) => NoHeadset::Loader,
        })
    }
}

/// What a headset has, of what its runtime has extensions for.
pub(crate) struct Supports {
    pub eye_gaze: bool,
    pub each_eye: bool,
    pub presence: bool,
    pub passthrough: bool,
}

pub(crate) fn supports(instance: &Instance, system: SystemId, enabled: &ExtensionSet) -> Supports {
    /// The layout that all these extensions' properties share.
    #[repr(C)]
    struct Property {
        ty: sys::StructureType,
        next: *mut c_void,
        supported: sys::Bool32,
    }
    let ask = |ty| {
        let mut property = Property { ty, next: ptr::null_mut(), supported: sys::FALSE };
        let mut properties = sys::SystemProperties::out((&raw mut property).cast());
        // SAFETY: the handles are alive, and the chain has one link of an enabled extension, which outlives the call.
        let result =
            unsafe { (instance.fp().get_system_properties)(instance.as_raw(), system, properties.as_mut_ptr()) };
        result == sys::Result::SUCCESS && property.supported.into()
    };
    Supports {
        eye_gaze: enabled.ext_eye_gaze_interaction && ask(sys::SystemEyeGazeInteractionPropertiesEXT::TYPE),
        each_eye: enabled.fb_eye_tracking_social && ask(sys::SystemEyeTrackingPropertiesFB::TYPE),
        presence: enabled.ext_user_presence && ask(sys::SystemUserPresencePropertiesEXT::TYPE),
        passthrough: enabled.fb_passthrough && ask(sys::SystemPassthroughPropertiesFB::TYPE),
    }
}

/// Locates the gaze, with the time at which it was measured, or 0. The eye gaze extension must be enabled.
pub(crate) fn locate_gaze(
    instance: &Instance,
    gaze: &Space,
    base: &Space,
    at: Time,
) -> Option<(SpaceLocationFlags, openxr::Posef, Time)> {
    let mut measured = sys::EyeGazeSampleTimeEXT {
        ty: sys::EyeGazeSampleTimeEXT::TYPE,
        next: ptr::null_mut(),
        time: Time::from_nanos(0),
    };
    let mut location = sys::SpaceLocation {
        ty: sys::SpaceLocation::TYPE,
        next: (&raw mut measured).cast(),
        location_flags: SpaceLocationFlags::EMPTY,
        pose: openxr::Posef::IDENTITY,
    };
    // SAFETY: both spaces are of one session, and both structures are initialised and outlive the call.
    let result = unsafe { (instance.fp().locate_space)(gaze.as_raw(), base.as_raw(), at, &raw mut location) };
    (result == sys::Result::SUCCESS).then_some((location.location_flags, location.pose, measured.time))
}

/// The tracker of `XR_FB_eye_tracking_social`, which gives each eye's gaze. It ends with its session.
pub(crate) struct EachEye(sys::EyeTrackerFB);

impl EachEye {
    pub(crate) fn new<G>(session: &Session<G>) -> Option<Self> {
        let extension = session.instance().exts().fb_eye_tracking_social.as_ref()?;
        let info = sys::EyeTrackerCreateInfoFB { ty: sys::EyeTrackerCreateInfoFB::TYPE, next: ptr::null() };
        let mut tracker = sys::EyeTrackerFB::default();
        // SAFETY: the session is alive, and both arguments are initialised and outlive the call.
        let result = unsafe { (extension.create_eye_tracker)(session.as_raw(), &raw const info, &raw mut tracker) };
        (result == sys::Result::SUCCESS).then_some(Self(tracker))
    }

    /// The left and the right eye where they are valid, and the time at which they were measured. `base` must be of the
    /// tracker's session.
    pub(crate) fn locate(
        &self,
        instance: &Instance,
        base: &Space,
        at: Time,
    ) -> Option<([Option<openxr::Posef>; 2], Time)> {
        let extension = instance.exts().fb_eye_tracking_social.as_ref()?;
        let info = sys::EyeGazesInfoFB {
            ty: sys::EyeGazesInfoFB::TYPE,
            next: ptr::null(),
            base_space: base.as_raw(),
            time: at,
        };
        let shut = sys::EyeGazeFB { is_valid: sys::FALSE, gaze_pose: openxr::Posef::IDENTITY, gaze_confidence: 0.0 };
        let mut gazes = sys::EyeGazesFB {
            ty: sys::EyeGazesFB::TYPE,
            next: ptr::null_mut(),
            gaze: [shut; 2],
            time: Time::from_nanos(0),
        };
        // SAFETY: `base` keeps the session, and so the tracker, alive. Both structures are initialised and outlive the call.
        let result = unsafe { (extension.get_eye_gazes)(self.0, &raw const info, &raw mut gazes) };
        let eyes = gazes.gaze.map(|eye| bool::from(eye.is_valid).then_some(eye.gaze_pose));
        (result == sys::Result::SUCCESS).then_some((eyes, gazes.time))
    }
}
