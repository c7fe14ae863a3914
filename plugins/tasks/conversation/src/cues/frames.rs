//! Pictures from a file or a webcam, through ffmpeg.

use std::{
    ffi::{OsStr, OsString},
    io::Read,
    path::Path,
    process::{Command, Stdio},
};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, RgbImage};

use super::landmarker::Piped;
use crate::Error;

/// How often a video or a webcam is looked at.
pub const FRAMES_PER_S: u32 = 10;
/// A larger picture is shrunk to this.
const LONGER_SIDE_PX: u32 = 1280;

/// The frames of a video or a webcam, [`FRAMES_PER_S`] apart, or the one of a picture. Reading them blocks.
pub struct Frames {
    name: String,
    picture: Option<RgbImage>,
    ffmpeg: Option<Piped>,
    count: u64,
}

impl Frames {
    /// A JPEG or PNG picture, which needs no ffmpeg, or any file that ffmpeg reads.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let unreadable =
            |cause: String| Error::of(&name, format!("cannot be read: {cause}"), "Name a picture or a video.");
        let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
        let reader = reader.map_err(|error| unreadable(error.to_string()))?;
        if matches!(reader.format(), Some(ImageFormat::Jpeg | ImageFormat::Png)) {
            let picture = reader.into_decoder().and_then(upright).map_err(|error| unreadable(error.to_string()))?;
            return Ok(Self { name, picture: Some(picture), ffmpeg: None, count: 0 });
        }
        // Whatever the file is called or names within it, ffmpeg reads files only.
        let mut input = OsString::from("file:");
        input.push(path);
        Self::start(name, ["-protocol_whitelist", "file"], &input)
    }

    /// A webcam as ffmpeg names it: `/dev/video0` on Linux, its name on Windows, or its number on macOS. No name
    /// stands for the usual one.
    pub fn camera(device: &str) -> Result<Self, Error> {
        let (driver, input) = sightline_files::webcam(device);
        Self::start(format!("the webcam {input}"), ["-f", driver], input.as_ref())
    }

    fn start(name: String, options: [&str; 2], input: &OsStr) -> Result<Self, Error> {
        let side = |own| format!("'min({own},{LONGER_SIDE_PX})'");
        let fit = format!("scale={}:{}:force_original_aspect_ratio=decrease", side("iw"), side("ih"));
        let mut command = Command::new("ffmpeg");
        command.args(["-nostdin", "-loglevel", "error"]).args(options).arg("-i").arg(input).stdin(Stdio::null());
        command.args(["-vf", &format!("fps={FRAMES_PER_S}:eof_action=pass,{fit}"), "-pix_fmt", "rgb24"]);
        let ffmpeg = Piped::start(command.args(["-f", "image2pipe", "-c:v", "ppm", "-"])).map_err(|error| {
            let remedy = "Put it on the PATH: `sudo apt install ffmpeg` on Debian and Ubuntu, or \
                `winget install ffmpeg` on Windows.";
            Error::of(&name, format!("needs ffmpeg, which does not run: {error}"), remedy)
        })?;
        Ok(Self { name, picture: None, ffmpeg: Some(ffmpeg), count: 0 })
    }

    /// The first frame of a file.
    pub fn first_of(path: &Path) -> Result<RgbImage, Error> {
        let none = || Err(Error::of(path.display(), "holds no picture", "Name a picture or a video."));
        Self::open(path)?.next().unwrap_or_else(none)
    }
}

impl Iterator for Frames {
    type Item = Result<RgbImage, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(ffmpeg) = &mut self.ffmpeg else { return self.picture.take().map(Ok) };
        if let Some(frame) = read_ppm(ffmpeg) {
            self.count += 1;
            return Some(Ok(frame));
        }
        let mut ffmpeg = self.ffmpeg.take()?;
        let has_failed = !ffmpeg.child.wait().is_ok_and(|status| status.success()) || self.count == 0;
        let message = format!("ffmpeg cannot read it: {}", ffmpeg.last_words());
        has_failed.then(|| Err(Error::of(&self.name, message, "Name a whole picture or video, or a free webcam.")))
    }
}

/// Three lines, of which the second is the size, and then the pixels.
fn read_ppm(ffmpeg: &mut Piped) -> Option<RgbImage> {
    let [_, size, _] = [ffmpeg.line().ok()?, ffmpeg.line().ok()?, ffmpeg.line().ok()?];
    let (width, height) = size.trim().split_once(' ')?;
    let mut frame = RgbImage::new(width.parse().ok()?, height.parse().ok()?);
    ffmpeg.output.read_exact(&mut frame).ok().map(|()| frame)
}

/// A phone stores a portrait on its side, with a note of which way is up.
fn upright(mut decoder: impl ImageDecoder) -> ImageResult<RgbImage> {
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    if picture.width().max(picture.height()) > LONGER_SIDE_PX {
        picture = picture.thumbnail(LONGER_SIDE_PX, LONGER_SIDE_PX);
    }
    picture.apply_orientation(orientation);
    Ok(picture.into_rgb8())
}
