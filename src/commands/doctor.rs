//! `sightline doctor`: what works on this machine, and how to mend the rest.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result};
use serde::Serialize;
use sightline_audio::Output;
use sightline_model_store::{MODELS, Store};
use sightline_settings::Settings;
use sightline_speech_to_text::{Microphone, SpeechModel};
use sightline_xr::{About, NoHeadset};

use crate::{print, window};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that recordings will go to
    #[arg(long, value_name = "DIR", default_value_os_t = sightline_settings::data_folder())]
    data: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Instead, lead the wearer of a headset through a two-minute check of its controls, sound, gaze and frames
    #[arg(long, conflicts_with = "json")]
    headset: bool,
    /// Instead, test how fast the language model answers and how well it follows a study's prompts, or Sightline's own
    #[arg(long, value_name = "STUDY", conflicts_with = "headset")]
    model: Option<Option<String>>,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    ok: bool,
    found: String,
    remedy: Option<String>,
}

/// What was found, or else the cause and, on further lines, the remedy.
type Finding = Result<String, String>;

pub fn run(Args { data, json, headset: is_worn, model }: Args) -> Result<()> {
    if let Some(study) = model {
        return super::model_scores::run(study.as_deref(), json);
    }
    let headset = sightline_xr::probe();
    if is_worn {
        return window::check_headset(headset.context("--headset needs a headset")?, &data);
    }
    let findings = [("gpu", gpu())].into_iter().chain(openxr(&headset)).chain([
        ("sound", sound()),
        ("microphone", microphone()),
        ("models", models()),
        ("whisper", whisper()),
        (
            "espeak-ng",
            sightline_text_to_speech::check_espeak().map(|()| "runs".into()).map_err(|error| error.to_string()),
        ),
        ("ffmpeg", ffmpeg()),
        ("disk", disk(&data)),
        ("chat model", language_model(false)),
        ("vision model", language_model(true)),
    ]);
    let check = |(name, finding): (_, Finding)| {
        let ok = finding.is_ok();
        let told = finding.unwrap_or_else(|failure| failure);
        let (found, remedy) = told.split_once('\n').map_or((&*told, None), |(found, remedy)| (found, Some(remedy)));
        Check { name, ok, found: found.into(), remedy: remedy.map(|remedy| remedy.trim().into()) }
    };
    let checks: Vec<Check> = findings.map(check).collect();
    if json {
        return Ok(print(serde_json::json!({ "checks": checks }))?);
    }
    for Check { name, ok, found, remedy } in checks {
        print(format_args!("{:<4}{name:<15}{found}", if ok { "ok" } else { "NO" }))?;
        remedy.map(|remedy| print(format_args!("{:19}{remedy}", ""))).transpose()?;
    }
    Ok(())
}

fn language_model(vision: bool) -> Finding {
    let settings = sightline_llm::Settings::load().map_err(|problem| problem.to_string())?;
    sightline_llm::check_model(&settings, vision).map_err(|error| error.to_string())
}

fn gpu() -> Finding {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapters = bevy::tasks::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    let rank = |adapter: &wgpu::AdapterInfo| {
        (adapter.device_type != wgpu::DeviceType::Cpu, adapter.device_type == wgpu::DeviceType::DiscreteGpu)
    };
    let remedy = "Install the graphics card's Vulkan driver (libvulkan1 and mesa-vulkan-drivers on Debian and Ubuntu).";
    match adapters.iter().map(wgpu::Adapter::get_info).max_by_key(rank) {
        Some(best) if rank(&best).0 => Ok(format!("{}, through {:?}", best.name, best.backend)),
        Some(best) => Err(format!("only software rendering, too slow for a participant: {}\n{remedy}", best.name)),
        None => Err(format!("no graphics adapter\n{remedy}")),
    }
}

fn openxr(headset: &Result<About, NoHeadset>) -> Vec<(&'static str, Finding)> {
    let loader = ("openxr-loader", Ok("found".into()));
    let about = match headset {
        Ok(about) => about,
        Err(error) => {
            let unchecked = |name, first| (name, Err(format!("not checked\nFix the {first} first.")));
            let last = unchecked("extensions", "runtime");
            return match error {
                NoHeadset::Loader | NoHeadset::VersionedLoader => {
                    vec![(loader.0, Err(error.to_string())), unchecked("openxr-runtime", "loader"), last]
                }
                _ => vec![loader, ("openxr-runtime", Err(error.to_string())), last],
            };
        }
    };
    let offer = |name, offered: bool, lack: &str| (name, if offered { Ok("offered".into()) } else { Err(lack.into()) });
    let no_eyes = format!(
        "{}, so head direction is used as the gaze\nSwitch eye tracking on in the headset and its runtime, if it \
         has any.",
        if about.eye_gaze { "the extension is there but the tracker is not" } else { "no XR_EXT_eye_gaze_interaction" }
    );
    vec![
        loader,
        ("openxr-runtime", Ok(format!("{}, with {}", about.runtime, about.name))),
        ("extensions", Ok("XR_KHR_vulkan_enable2, the only one that is required".into())),
        offer("eye-gaze", about.eye_gaze && about.eye_tracker, &no_eyes),
        offer(
            "hand-tracking",
            about.hand_tracking,
            "no XR_EXT_hand_tracking\nUse controllers, or switch it on in the runtime.",
        ),
        offer("passthrough", about.passthrough, "not offered\nOnly AR studies need it. Allow it in the runtime."),
        offer(
            "presence",
            about.presence,
            "no XR_EXT_user_presence\nTaking the headset off may not pause a trial. Try it before a study.",
        ),
    ]
}

fn sound() -> Finding {
    let remedy = "Connect headphones or speakers, and make them the system's default.";
    match Output::probe() {
        Output::Working => Ok("the default device plays".into()),
        Output::Stalled => Err(format!("the default device takes no sound\n{remedy}")),
        _ => Err(format!("no device could be opened\n{remedy}")),
    }
}

fn microphone() -> Finding {
    let settings = Settings::load().map_err(|problem| problem.to_string())?;
    let all =
        sightline_speech_to_text::microphones().into_iter().map(|Microphone { id, name }| format!("{name} [{id}]"));
    let all = Some(Vec::from_iter(all).join(", ")).filter(|all| !all.is_empty()).unwrap_or("none".into());
    match sightline_speech_to_text::try_microphone(settings.microphone.as_deref()) {
        Ok((Microphone { name, .. }, level_db)) => Ok(format!("{name}, at {level_db:.0} dB\nTo choose from: {all}")),
        Err(fault) => Err(format!("{fault} Only tasks that listen need one. To choose from: {all}")),
    }
}

fn whisper() -> Finding {
    let settings = Settings::load().map_err(|problem| problem.to_string())?;
    let model = SpeechModel::choose(&settings).map_err(|error| error.to_string())?;
    model.load().map_err(|error| error.to_string())?;
    Ok(model.to_string())
}

fn models() -> Finding {
    let store = Store::locate(None).map_err(|error| error.to_string())?;
    let missing: Vec<_> = MODELS.iter().filter(|model| !store.has(model)).map(|model| model.name).collect();
    let folder = store.folder().display();
    if missing.is_empty() {
        return Ok(format!("all are in {folder}"));
    }
    Err(format!("{folder} lacks {}\nRun `sightline models`.", missing.join(", ")))
}

fn ffmpeg() -> Finding {
    match Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => Ok("runs".into()),
        _ => Err("it does not run, and only videos and webcams need it\n\
            Put it on the PATH: `sudo apt install ffmpeg` on Debian and Ubuntu, or `winget install ffmpeg` on Windows."
            .into()),
    }
}

fn disk(data: &Path) -> Finding {
    let unusable = |error| format!("{} cannot be written: {error}\nName another folder with --data.", data.display());
    let folder = std::path::absolute(data).map_err(unusable)?;
    tempfile::tempfile_in(folder.ancestors().find(|folder| folder.exists()).unwrap_or(&folder)).map_err(unusable)?;
    let free = sightline_recording::free_bytes(&folder).map_err(unusable)?;
    let enough = || Ok(format!("{:.1} GB are free for {}", free as f64 / 1e9, folder.display()));
    sightline_recording::low_space(&folder).map_or_else(enough, Err)
}
