//! Videos, through ffmpeg. Picture and sound are both made from the recording's time, and never from a clock.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    ops::Range,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, anyhow, ensure};
use sightline_replay::{Mixer, Playhead, Replay, Soundtrack};
use sightline_theme::progress_bar;
use sightline_tick::TICK_HZ;

use crate::Studio;

/// Colours are converted and labelled as players expect, and the index comes first so that a browser can start.
const ENCODING: &str = "-vf scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709 -color_trc bt709 \
    -pix_fmt yuv420p -crf 18 -movflags +faststart -f mp4";

/// What a video shows.
#[derive(Debug, Clone, PartialEq)]
pub struct Video {
    /// Of the recording.
    pub times_s: Range<f64>,
    /// How many times faster than life. Outside [`Soundtrack::SPEEDS`] the video has no sound.
    pub speed: f64,
    /// Pictures in a second.
    pub rate_hz: u32,
}

/// Fails with how to get it, if ffmpeg cannot be run.
pub fn find_ffmpeg() -> Result<()> {
    Command::new("ffmpeg").arg("-version").output().map(drop).map_err(|error| {
        anyhow!(
            "--video needs ffmpeg, which cannot be run: {error}\n    Install it with `sudo apt install ffmpeg` on Debian \
             and Ubuntu, or `winget install ffmpeg` on Windows."
        )
    })
}

impl Studio {
    /// Writes an MP4 file. One that is there already is replaced only by a whole video.
    pub fn video(&mut self, video: &Video, path: &Path) -> Result<()> {
        let Video { times_s, speed, rate_hz } = video;
        let frames = ((times_s.end - times_s.start) / speed * f64::from(*rate_hz)).round().max(1.0) as u64;
        let beside = std::path::absolute(path)?.with_file_name("");
        let scratch = tempfile::tempdir_in(beside).with_context(|| format!("{} cannot be written", path.display()))?;
        let [sound, log, draft] = ["sound", "log", "draft"].map(|name| scratch.path().join(name));

        let mut ffmpeg = Command::new("ffmpeg");
        let pictures = format!("-f rawvideo -pix_fmt rgba -s {}x{} -r {rate_hz} -i -", self.0.size.x, self.0.size.y);
        ffmpeg.args(["-v", "error"]).args(pictures.split(' '));
        if Soundtrack::SPEEDS.contains(speed) {
            self.write_sound(video, frames * u64::from(Mixer::RATE_HZ) / u64::from(*rate_hz), &sound)?;
            ffmpeg.args(format!("-f f32le -ar {} -ac 1 -i", Mixer::RATE_HZ).split(' ')).arg(&sound);
        }
        ffmpeg.args(ENCODING.split(' ')).arg(&draft).stdin(Stdio::piped()).stderr(File::create(&log)?);
        let mut ffmpeg = ffmpeg.spawn().context("ffmpeg cannot be run")?;
        let mut pipe = ffmpeg.stdin.take().context("ffmpeg takes no input")?;

        let progress = progress_bar(&format!("Drawing {frames} frames"), frames, false);
        let tick = |frame: u64| Playhead::tick_at(times_s.start + speed * frame as f64 / f64::from(*rate_hz));
        let filmed = self.film((0..frames).map(tick), |picture| {
            progress.inc(1);
            Ok(pipe.write_all(&picture.data.context("the renderer gave an empty picture")?)?)
        });
        drop(pipe);
        // If ffmpeg gave up, its own words tell more than our broken pipe does.
        let (status, told) = (ffmpeg.wait()?, fs::read_to_string(log).unwrap_or_default());
        ensure!(status.success() || filmed.is_err() && told.is_empty(), "ffmpeg failed ({status}): {}", told.trim());
        filmed?;
        fs::rename(draft, path).with_context(|| format!("{} cannot be written", path.display()))
    }

    fn write_sound(&mut self, video: &Video, samples: u64, path: &Path) -> Result<()> {
        let (mixer, mut file) = (Mixer::default(), BufWriter::new(File::create(path)?));
        let mut replay = self.0.app.world_mut().non_send_mut::<Replay>();
        let step = u64::from(Mixer::RATE_HZ) / TICK_HZ;
        for first in (0..samples).step_by(step as usize) {
            let block = mixer.mix(&mut replay, (video.times_s.start, video.speed), first..samples.min(first + step))?;
            block.iter().try_for_each(|sample| file.write_all(&sample.to_le_bytes()))?;
        }
        Ok(file.flush()?)
    }
}
