//! The side process that finds landmarks. Pictures reach it through a pipe, and are stored nowhere.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, Write},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
};

use bevy_math::Vec3;
use image::RgbImage;
use serde::Deserialize;
use sightline_model_store::{Mediapipe, Store};

use crate::Error;

/// What was found in one picture. Points are in pixels: to the right, down, and away from the camera.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Landmarks {
    /// The mesh of the largest face, or none.
    pub face: Vec<Vec3>,
    /// At most two.
    pub hands: Vec<[Vec3; 21]>,
    /// Of the picture.
    #[serde(default)]
    pub longer_side_px: u32,
}

/// A running side process. It ends when this is dropped.
pub struct Landmarker {
    process: Piped,
    input: ChildStdin,
}

impl Landmarker {
    /// Starts it, having set it up if `sightline models` has not. With `still`, pictures do not follow each other.
    pub fn start(store: &Store, still: bool) -> Result<Self, Error> {
        let mediapipe = Mediapipe::of(store);
        mediapipe.set_up()?;
        let mut process = Piped::start(mediapipe.command().args(still.then_some("still")).stdin(Stdio::piped()))
            .map_err(|error| stopped(error.to_string()))?;
        let input = process.child.stdin.take().ok_or_else(|| stopped("it has no input".into()))?;
        match process.line() {
            Ok(line) if line.trim() == "ready" => Ok(Self { process, input }),
            _ => Err(stopped(process.last_words())),
        }
    }

    /// Blocks until they are found.
    pub fn find(&mut self, picture: &RgbImage) -> Result<Landmarks, Error> {
        let (width, height) = picture.dimensions();
        let sent = self.input.write_all(format!("{width} {height}\n").as_bytes());
        let line = sent.and_then(|()| self.input.write_all(picture)).and_then(|()| self.process.line());
        let found = line.ok().and_then(|line| serde_json::from_str(&line).ok());
        let found: Landmarks = found.ok_or_else(|| stopped(self.process.last_words()))?;
        Ok(Landmarks { longer_side_px: width.max(height), ..found })
    }
}

fn stopped(cause: String) -> Error {
    let remedy = "Delete its folder among the models, and run `sightline models mediapipe`.";
    Error::of(Mediapipe::NAME, format!("the side process stopped: {cause}"), remedy)
}

/// A program whose output is read, and whose complaints are kept aside. It is ended when this is dropped.
pub(super) struct Piped {
    pub child: Child,
    pub output: BufReader<ChildStdout>,
    complaints: File,
}

impl Piped {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let complaints = tempfile::tempfile()?;
        let mut child = command.stdout(Stdio::piped()).stderr(complaints.try_clone()?).spawn()?;
        let output = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { child, output, complaints })
    }

    /// Empty at the end.
    pub fn line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        self.output.read_line(&mut line).map(|_| line)
    }

    /// The last line of its complaints.
    pub(crate) fn last_words(&mut self) -> String {
        let mut bytes = Vec::new();
        drop(self.complaints.rewind().and_then(|()| self.complaints.read_to_end(&mut bytes)));
        String::from_utf8_lossy(&bytes).lines().last().unwrap_or("it gave no reason").trim().into()
    }
}

impl Drop for Piped {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}
