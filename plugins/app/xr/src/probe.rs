//! Finds the headset, or says exactly why there is none.

use std::mem::ManuallyDrop;

use openxr::{Entry, EnvironmentBlendMode, ExtensionSet, FormFactor, ViewConfigurationType, sys};
use serde::{Deserialize, Serialize};

use crate::{bindings, raw};

/// A headset and what it offers.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct About {
    /// The runtime's name and version.
    pub runtime: String,
    /// The headset's name.
    pub name: String,
    /// The runtime has an extension for the gaze. Only samples prove that a tracker works.
    pub eye_gaze: bool,
    /// It also says that this headset has a tracker.
    pub eye_tracker: bool,
    /// That tracker is read through `XR_FB_eye_tracking_social`, which is all that Meta Horizon Link offers.
    pub each_eye: bool,
    /// The pose that is read in place of the eyes', to try the gaze action without a tracker.
    pub gaze_stand_in: Option<String>,
    /// Cameras can track bare hands.
    pub hand_tracking: bool,
    /// It can show the real room.
    pub passthrough: bool,
    /// The runtime tells when the headset is taken off. Without that, only its loss of focus does.
    pub presence: bool,
}

/// Each message names the cause and, on a second line, the remedy.
#[derive(Debug, Clone, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum NoHeadset {
    /// No loader library at all.
    #[error(
        "the OpenXR loader, libopenxr_loader.so, is not installed\n    Install libopenxr-dev on Debian and Ubuntu, or your system's OpenXR development package."
    )]
    Loader,
    /// The loader is there under its versioned name only.
    #[error(
        "only the versioned OpenXR loader, libopenxr_loader.so.1, is installed, and Sightline opens libopenxr_loader.so\n    Install libopenxr-dev, or link the one to the other: ln -s libopenxr_loader.so.1 libopenxr_loader.so in its folder."
    )]
    VersionedLoader,
    /// The loader knows of no runtime.
    #[error(
        "no OpenXR runtime is active ({0})\n    Install SteamVR, Meta Horizon Link or Monado and make it the active runtime, or name its manifest in XR_RUNTIME_JSON."
    )]
    Runtime(String),
    /// The runtime does not answer.
    #[error(
        "the OpenXR runtime is installed but does not answer ({0})\n    Start it (SteamVR, Meta Horizon Link or monado-service) and connect the headset."
    )]
    Stopped(String),
    /// The runtime cannot take Vulkan's pictures.
    #[error(
        "the OpenXR runtime lacks XR_KHR_vulkan_enable2\n    Make SteamVR, Meta Horizon Link or Monado the active runtime."
    )]
    Vulkan,
    /// The runtime has no headset.
    #[error(
        "the OpenXR runtime {0} finds no headset\n    Connect it, switch it on, and wait until the runtime shows it as ready."
    )]
    Disconnected(String),
}

/// The extensions that are used where there are any.
pub(crate) fn wanted() -> ExtensionSet {
    let mut wanted = ExtensionSet::default();
    wanted.ext_eye_gaze_interaction = true;
    wanted.ext_hand_tracking = true;
    wanted.ext_user_presence = true;
    wanted.fb_eye_tracking_social = true;
    wanted.fb_passthrough = true;
    wanted.htcx_vive_tracker_interaction = true;
    wanted.khr_convert_timespec_time = cfg!(not(windows));
    #[cfg(windows)]
    {
        wanted.khr_win32_convert_performance_counter_time = true;
    }
    wanted
}

/// For a process that ends straight after: its instance is never destroyed, since that hangs in SteamVR on Linux.
pub(crate) fn ask_runtime() -> Result<About, NoHeadset> {
    let entry = raw::entry()?;
    let offered = entry.enumerate_extensions().map_err(|error| NoHeadset::Runtime(error.to_string()))?;
    if !offered.khr_vulkan_enable2 {
        return Err(NoHeadset::Vulkan);
    }
    ask(&entry, &wanted().intersection(&offered))
}

fn ask(entry: &Entry, extensions: &ExtensionSet) -> Result<About, NoHeadset> {
    let stopped = |error: sys::Result| NoHeadset::Stopped(error.to_string());
    let application = openxr::ApplicationInfo {
        application_name: "Sightline",
        api_version: openxr::Version::new(1, 0, 34),
        ..Default::default()
    };
    let instance = ManuallyDrop::new(entry.create_instance(&application, extensions, &[]).map_err(stopped)?);
    let runtime = instance.properties().map_err(stopped)?;
    let runtime = format!("{} {}", runtime.runtime_name, runtime.runtime_version);
    let system =
        instance.system(FormFactor::HEAD_MOUNTED_DISPLAY).map_err(|_| NoHeadset::Disconnected(runtime.clone()))?;
    let blends = instance.enumerate_environment_blend_modes(system, ViewConfigurationType::PRIMARY_STEREO);
    let (supports, gaze_stand_in) = (raw::supports(&instance, system, extensions), bindings::gaze_stand_in());
    Ok(About {
        runtime,
        name: instance.system_properties(system).map_err(stopped)?.system_name,
        eye_gaze: extensions.ext_eye_gaze_interaction || supports.each_eye,
        each_eye: supports.each_eye && !supports.eye_gaze && gaze_stand_in.is_none(),
        eye_tracker: supports.eye_gaze || supports.each_eye || gaze_stand_in.is_some(),
        gaze_stand_in,
        hand_tracking: extensions.ext_hand_tracking && instance.supports_hand_tracking(system).unwrap_or(false),
        passthrough: supports.passthrough
            || blends.map_err(stopped)?.iter().any(|&mode| mode != EnvironmentBlendMode::OPAQUE),
        presence: supports.presence,
    })
}
