//! A photo, or the frames of a video or a webcam through ffmpeg, read on a thread of their own.

use std::{
    io::{BufRead, BufReader, Seek},
    path::Path,
    process::{Child, Command, Stdio},
    sync::Arc,
    thread,
};

use bevy_math::UVec2;
use crossbeam_channel::{Receiver, Sender, bounded};
use sightline_tick::{Footage, Still};

use super::Photo;

/// Frames of at most 8 MP, as fast as the paper's camera gave them, with square pixels and a header each.
const OUTPUT: [&str; 11] = [
    "-an",
    "-vf",
    "fps=15,scale='iw*sar':ih,scale='min(iw,3264)':'min(ih,3264)':force_original_aspect_ratio=decrease",
    "-pix_fmt",
    "rgba",
    "-c:v",
    "pam",
    "-f",
    "image2pipe",
    "-nostdin",
    "-",
];
/// The longer side of what the participant is shown, and the recording keeps.
const PHOTO_PIXELS: u32 = 1600;
const VIDEO_PIXELS: u32 = 960;

pub(super) struct Frame {
    pub whole: Arc<Photo>,
    pub shown: Still,
}

/// Dropping it stops ffmpeg.
pub(super) struct Player {
    /// The last may be why there are no more.
    pub frames: Receiver<Result<Frame, String>>,
    ffmpeg: Option<Child>,
}

/// Blocks until the footage has given a picture. Fails with the cause and the remedy.
pub fn check_footage(footage: &Footage, folder: &Path) -> Result<(), String> {
    Player::start(footage, folder).frames.recv().map_err(|error| error.to_string())?.map(drop)
}

impl Player {
    pub fn start(footage: &Footage, folder: &Path) -> Self {
        let (send, frames) = bounded(2);
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error"]);
        let name = match footage {
            Footage::Video(name) => {
                // So that no name is taken for an option or an address.
                let mut file = std::ffi::OsString::from("file:");
                file.push(folder.join(name));
                command.args(["-re", "-stream_loop", "-1", "-protocol_whitelist", "file", "-i"]).arg(file);
                name.clone()
            }
            Footage::Webcam(name) => {
                let (driver, device) = sightline_files::webcam(name);
                command.args(["-f", driver, "-i", &device]);
                format!("the webcam {device}")
            }
            Footage::Photo(name) => {
                let path = folder.join(name);
                thread::spawn(move || {
                    send.send(Photo::open(&path).and_then(|photo| Frame::new(photo, PHOTO_PIXELS))).ok()
                });
                return Self { frames, ffmpeg: None };
            }
            _ => return Self { frames, ffmpeg: None },
        };
        let ffmpeg = play(command, name, send.clone()).map_err(|error| {
            let remedy = "Install it with `sudo apt install ffmpeg`, or `winget install ffmpeg` on Windows.";
            send.send(Err(format!("a video or a webcam needs ffmpeg, which cannot be run: {error}\n    {remedy}"))).ok()
        });
        Self { frames, ffmpeg: ffmpeg.ok() }
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        if let Some(mut ffmpeg) = self.ffmpeg.take() {
            thread::spawn(move || ffmpeg.kill().and_then(|()| ffmpeg.wait()));
        }
    }
}

impl Frame {
    fn new(whole: Photo, longest: u32) -> Result<Self, String> {
        Ok(Self { shown: whole.shrunk(longest).still()?, whole: Arc::new(whole) })
    }
}

fn play(mut command: Command, name: String, frames: Sender<Result<Frame, String>>) -> std::io::Result<Child> {
    let mut log = tempfile::tempfile()?;
    let mut ffmpeg =
        command.args(OUTPUT).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log.try_clone()?).spawn()?;
    let mut output = ffmpeg.stdout.take().map(BufReader::new);
    thread::spawn(move || {
        while let Some(photo) = output.as_mut().and_then(next_picture) {
            frames.send(Frame::new(photo, VIDEO_PIXELS)).ok()?;
        }
        let said = log.rewind().and_then(|()| std::io::read_to_string(log)).unwrap_or_default();
        let remedy = "Check that `ffplay` shows it, and that no other program has the camera.";
        frames
            .send(Err(format!("{name} gives no picture: {}\n    {remedy}", said.lines().last().unwrap_or("it ended"))))
            .ok()
    });
    Ok(ffmpeg)
}

fn next_picture(stream: &mut impl BufRead) -> Option<Photo> {
    let header = Vec::from_iter(stream.lines().map_while(Result::ok).take_while(|line| line != "ENDHDR"));
    let number = |key: &str| header.iter().find_map(|line| line.strip_prefix(key)?.trim().parse().ok());
    let size = UVec2::new(number("WIDTH")?, number("HEIGHT")?);
    let mut bytes = vec![0; size.element_product() as usize * 4];
    stream.read_exact(&mut bytes).ok()?;
    Photo::from_rgba(size, bytes)
}
