//! Pictures from a file or a webcam, through ffmpeg.

use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Rgb, RgbImage};
use sightline_camera::{FrameReader, Video};

use crate::Error;

/// How often a video or a webcam is looked at.
pub const FRAMES_PER_S: u32 = 10;
/// A larger picture is shrunk to this.
const LONGER_SIDE_PX: u32 = 1280;

/// The frames of a video or a webcam, [`FRAMES_PER_S`] apart, or the one of a picture. Reading them blocks.
pub struct Frames {
    name: String,
    picture: Option<RgbImage>,
    ffmpeg: Option<FrameReader<Rgb<u8>>>,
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
        Self::start(name, Video::File(path))
    }

    /// A webcam as ffmpeg names it: `/dev/video0` on Linux, its name on Windows, or its number on macOS. No name
    /// stands for the usual one.
    pub fn camera(device: &str) -> Result<Self, Error> {
        Self::start(format!("the webcam {}", sightline_files::webcam(device).1), Video::Webcam(device))
    }

    fn start(name: String, video: Video) -> Result<Self, Error> {
        let side = |own| format!("'min({own},{LONGER_SIDE_PX})'");
        let fit = format!("scale={}:{}:force_original_aspect_ratio=decrease", side("iw"), side("ih"));
        let ffmpeg =
            FrameReader::start(video, &format!("fps={FRAMES_PER_S}:eof_action=pass,{fit}")).map_err(|error| {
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
        if let Some(frame) = ffmpeg.next() {
            self.count += 1;
            return Some(Ok(frame));
        }
        let mut ffmpeg = self.ffmpeg.take()?;
        let has_failed = !ffmpeg.succeeded() || self.count == 0;
        let message =
            format!("ffmpeg cannot read it: {}", ffmpeg.last_complaint().unwrap_or("it gave no reason".into()));
        has_failed.then(|| Err(Error::of(&self.name, message, "Name a whole picture or video, or a free webcam.")))
    }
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
