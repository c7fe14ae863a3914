//! `sightline replay`: watch a recording, make a picture or a video of it, or verify it.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use bevy::math::UVec2;
use clap::{ArgGroup, ValueEnum};
use sightline_recording::{Ending, Reader};
use sightline_replay::{Playhead, Replay};
use sightline_session::{Verification, VerifyError};
use sightline_tick::seconds;
use sightline_viewer::{CameraMode, Orbit, Studio, Video, View};

use crate::{builder::program, launch, print, tell, window};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("figure").args(["screenshot", "video"]).multiple(true))]
pub struct Args {
    /// A recording (.mcap)
    file: PathBuf,
    /// Run the recorded inputs again with no window, and check that they give the recorded results
    #[arg(long, conflicts_with_all = ["figure", "at", "camera", "orbit", "show", "speed"])]
    verify: bool,
    /// Where to start, in seconds or as minutes:seconds
    #[arg(long, value_name = "SECONDS", value_parser = time)]
    at: Option<f64>,
    /// Save the picture at that time, as .png or .jpg, and open no window
    #[arg(long, value_name = "PNG", value_parser = |text: &str| ending_in(text, &["png", "jpg", "jpeg"]))]
    screenshot: Option<PathBuf>,
    /// Save a video with sound, through ffmpeg, and open no window
    #[arg(long, value_name = "MP4", value_parser = |text: &str| ending_in(text, &["mp4"]))]
    video: Option<PathBuf>,
    /// Where the video ends [default: the recording's end]
    #[arg(long, value_name = "SECONDS", value_parser = time, requires = "video")]
    until: Option<f64>,
    /// The video's frames per second
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=90), requires = "video")]
    fps: u32,
    /// How many times faster than life, from 0.1 to 16
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = speed)]
    speed: f64,
    /// The size of the picture or video, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size, requires = "figure")]
    size: UVec2,
    /// From where to look [default: first-person, or orbit with --orbit]
    #[arg(long)]
    camera: Option<Camera>,
    /// The orbit camera's angles in degrees and distance in metres, as the viewer shows them
    #[arg(long, value_name = "YAW,PITCH,DISTANCE", value_parser = orbit, allow_hyphen_values = true)]
    orbit: Option<Orbit>,
    /// What to draw besides the scene [default: gaze and captions, and in a window the interface]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    show: Option<Vec<Layer>>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Camera {
    FirstPerson,
    Orbit,
    TopDown,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Layer {
    Gaze,
    Trails,
    Heat,
    Captions,
    Interface,
    Nothing,
}

pub fn run(args: Args) -> Result<()> {
    let file = args.file.display();
    if args.verify {
        return verify(&args.file);
    }
    let replay = Replay::open(&args.file).map_err(|error| anyhow!("{file}: {error}"))?;
    let (from_s, length_s) = (args.at.unwrap_or(0.0), seconds(replay.ticks()));
    match replay.ending() {
        Ending::Complete => {}
        Ending::Cut => tell(format_args!("{file} is incomplete: it breaks off after {length_s:.1} s.")),
        Ending::Damaged(cause) => tell(format_args!("{file} is damaged ({cause}). Every sound part of it plays.")),
    }
    // `inspect` rounds the length, which must still be a time that can be asked for.
    ensure!(from_s <= length_s + 0.001, "{file} lasts {length_s:.3} s, so it has nothing at {from_s} s");
    let until_s = args.until.unwrap_or(length_s).min(length_s);
    if args.video.is_some() {
        ensure!(from_s < until_s, "the video would end at {until_s:.3} s, which is not after its start at {from_s} s");
        sightline_viewer::find_ffmpeg()?;
    }

    let (tick, is_figure) = (Playhead::tick_at(from_s), args.screenshot.is_some() || args.video.is_some());
    let view = args.view(is_figure);
    if !is_figure {
        let mut playhead = Playhead::new(replay.ticks());
        playhead.set_playing(args.at.is_none());
        playhead.seek(tick);
        playhead.set_speed(args.speed);
        return sightline_viewer::watch(window::engine()?, replay, view, playhead);
    }
    let mut studio = Studio::new(window::offscreen()?, replay, view, args.size)?;
    if let Some(path) = &args.screenshot {
        studio.screenshot(tick, path)?;
        print(format_args!("Saved {}", path.display()))?;
    }
    if let Some(path) = &args.video {
        studio.video(&Video { times_s: from_s..until_s, speed: args.speed, rate_hz: args.fps }, path)?;
        print(format_args!("Saved {}", path.display()))?;
    }
    super::note_made_of(&args.file, &Vec::from_iter(args.screenshot.iter().chain(&args.video).cloned()));
    Ok(())
}

impl Args {
    fn view(&self, is_figure: bool) -> View {
        let shows = |layer| self.show.as_deref().unwrap_or(&[Layer::Gaze, Layer::Captions]).contains(&layer);
        View {
            camera: match self.camera.or(self.orbit.map(|_| Camera::Orbit)) {
                None | Some(Camera::FirstPerson) => CameraMode::FirstPerson,
                Some(Camera::Orbit) => CameraMode::Orbit,
                Some(Camera::TopDown) => CameraMode::TopDown,
            },
            orbit: self.orbit.unwrap_or_default(),
            gaze: shows(Layer::Gaze),
            trails: shows(Layer::Trails),
            heat: shows(Layer::Heat),
            captions: shows(Layer::Captions),
            interface: shows(Layer::Interface) || !is_figure,
        }
    }
}

fn verify(path: &Path) -> Result<()> {
    let file = path.display();
    let build = Reader::open(path).map_err(|error| anyhow!("{file}: {error}"))?.header().build.clone();
    let other_build = |outcome: String| {
        anyhow!(
            "{file} was recorded by another build, {build}, and this one, {}, cannot confirm it: {outcome}\n    \
             That is no sign of damage: builds may behave differently. Verify it with the build that recorded it. \
             It still plays and exports with this one.",
            launch::BUILD
        )
    };
    let Verification { ticks, ending, difference, .. } =
        match sightline_session::verify_with_plugins(path, &program().tasks, &program().trial_plugins) {
            Err(error @ VerifyError::Study(_)) if build != launch::BUILD => return Err(other_build(error.to_string())),
            verified => verified.map_err(|error| anyhow!("{file}: {error}"))?,
        };
    let length = format!("{ticks} ticks ({:.1} s)", seconds(ticks));
    if let Ending::Damaged(cause) = &ending {
        bail!("{file} is damaged after {length}: {cause}\n    Restore it from a copy.");
    }
    if let Some((tick, parts)) = difference {
        let place = format!("first differs at tick {tick} ({:.3} s), in {}", seconds(tick), parts.join(", "));
        if build != launch::BUILD {
            return Err(other_build(format!("it {place}")));
        }
        let doubt = match build.ends_with(".modified") || build.ends_with("unknown") {
            true => "\n    This Sightline was built from modified or unknown code, which may also have changed since.",
            false => "",
        };
        bail!(
            "{file} {place}\n    The recorded inputs now give other results: the file was edited, or the task is not \
             deterministic.{doubt}"
        );
    }
    print(format_args!("{file} is verified: all {length} came out as recorded."))?;
    if build != launch::BUILD {
        print(format_args!("It was recorded by another build, {build}; this is {}.", launch::BUILD))?;
    }
    if ending == Ending::Cut {
        print("It is incomplete: it breaks off there.")?;
    }
    Ok(())
}

fn time(text: &str) -> Result<f64, String> {
    let part = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
    let total = text.split(':').try_fold(0.0, |total, text| Some(total * 60.0 + part(text)?));
    total.ok_or("give seconds, such as 95.5, or minutes and seconds, such as 1:35.5".into())
}

fn speed(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|speed| Playhead::SPEEDS.contains(speed)).ok_or("give a number from 0.1 to 16".into())
}

fn size(text: &str) -> Result<UVec2, String> {
    // Video halves the resolution of colour.
    let side =
        |text: &str| text.trim().parse().ok().filter(|side: &u32| (64..=8192).contains(side) && side.is_multiple_of(2));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or("give two even numbers from 64 to 8192, such as 1920x1080".into())
}

fn orbit(text: &str) -> Result<Orbit, String> {
    let numbers = text.split(',').map(|text| text.trim().parse().ok().filter(|number: &f32| number.is_finite()));
    match numbers.collect::<Option<Vec<_>>>().as_deref() {
        Some(&[yaw_deg, pitch_deg @ 0.0..=89.0, distance_m @ 0.4..=20.0]) => {
            Ok(Orbit { yaw_deg, pitch_deg, distance_m })
        }
        _ => Err("give a yaw, a pitch from 0 to 89 and a distance from 0.4 to 20, such as 35,28,2".into()),
    }
}

/// This also keeps a slip from writing over a recording.
pub(super) fn ending_in(text: &str, endings: &[&str]) -> Result<PathBuf, String> {
    sightline_files::has_ending(text, endings)
        .then(|| text.into())
        .ok_or_else(|| format!("name a file that ends in .{}", endings.join(" or .")))
}
