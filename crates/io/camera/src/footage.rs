//! A photo, or the frames of a video or a webcam through ffmpeg, read on a thread of their own.

use std::{io, path::Path, sync::Arc, thread};

use crossbeam_channel::{Receiver, Sender, bounded};
use sightline_tick::{Footage, Still};

use crate::{FrameReader, Photo, PhotoError, Video, ffmpeg::Process};

/// Frames of at most 8 MP, as fast as the paper's camera gave them, with square pixels.
const FILTERS: &str =
    "fps=15,scale='iw*sar':ih,scale='min(iw,3264)':'min(ih,3264)':force_original_aspect_ratio=decrease";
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
    ffmpeg: Option<Process>,
}

/// Blocks until the footage has given a picture. Fails with the cause and the remedy.
pub fn check_footage(footage: &Footage, folder: &Path) -> Result<(), String> {
    Player::start(footage, folder).frames.recv().map_err(|error| error.to_string())?.map(drop)
}

impl Player {
    pub fn start(footage: &Footage, folder: &Path) -> Self {
        let (send, frames) = bounded(2);
        let ffmpeg = match footage {
            Footage::Video(name) => play(Video::Looped(&folder.join(name)), name.clone(), send.clone()),
            Footage::Webcam(name) => {
                play(Video::Webcam(name), format!("the webcam {}", sightline_files::webcam(name).1), send.clone())
            }
            Footage::Photo(name) => {
                let path = folder.join(name);
                let open = move || Ok(Frame::new(Photo::open(&path)?, PHOTO_PIXELS)?);
                thread::spawn(move || send.send(open()).ok());
                return Self { frames, ffmpeg: None };
            }
            _ => return Self { frames, ffmpeg: None },
        };
        let ffmpeg = ffmpeg.map_err(|error| {
            let remedy = "Install it with `sudo apt install ffmpeg`, or `winget install ffmpeg` on Windows.";
            send.send(Err(format!("a video or a webcam needs ffmpeg, which cannot be run: {error}\n    {remedy}"))).ok()
        });
        Self { frames, ffmpeg: ffmpeg.ok() }
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        if let Some(ffmpeg) = self.ffmpeg.take() {
            thread::spawn(move || ffmpeg.stop());
        }
    }
}

impl Frame {
    fn new(whole: Photo, longest: u32) -> Result<Self, PhotoError> {
        Ok(Self { shown: whole.shrunk(longest).still()?, whole: Arc::new(whole) })
    }
}

fn play(video: Video, name: String, frames: Sender<Result<Frame, String>>) -> io::Result<Process> {
    let mut reader = FrameReader::start(video, FILTERS)?;
    let process = reader.process();
    thread::spawn(move || {
        for picture in &mut reader {
            frames.send(Frame::new(Photo(picture), VIDEO_PIXELS).map_err(String::from)).ok()?;
        }
        let cause = reader.last_complaint().unwrap_or("it ended".into());
        let remedy = "Check that `ffplay` shows it, and that no other program has the camera.";
        frames.send(Err(format!("{name} gives no picture: {cause}\n    {remedy}"))).ok()
    });
    Ok(process)
}
