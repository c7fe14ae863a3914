//! A picture in memory, and its crops.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

use bevy_math::{Rect, UVec2, Vec2, ops};
use fast_image_resize::{
    FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer,
    images::{CroppedImageMut, Image, ImageRef},
};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgba, RgbaImage};
use sightline_tick::Still;

use super::SIDE;

const MAX_PIXELS: u64 = 110_000_000;
const JPEG_QUALITY: u8 = 88;
/// What a crop shows beyond the picture's edge.
const BEYOND: Rgba<u8> = Rgba([0, 0, 0, 255]);
pub(crate) const WHITE: Rgba<u8> = Rgba([255; 4]);

/// Upright and opaque.
#[derive(Debug, Clone)]
pub struct Photo(pub(crate) RgbaImage);

/// Why a picture cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PhotoError {
    /// Of that file.
    #[error("{path} cannot be read as a picture: {1}\n    {remedy}", path = .0.display(), remedy = remedy(.1))]
    Open(PathBuf, ImageError),
    /// Of the [`Still`] with that id.
    #[error("picture {0} cannot be read: {1}")]
    Decode(u64, ImageError),
    /// As JPEG.
    #[error("a picture cannot be encoded: {0}")]
    Encode(jpeg_encoder::EncodingError),
    /// Of that file.
    #[error("{path} cannot be written: {1}", path = .0.display())]
    Save(PathBuf, ImageError),
}

/// A [`Sight`](sightline_tick::Sight) tells of a failure in words.
impl From<PhotoError> for String {
    fn from(error: PhotoError) -> Self {
        error.to_string()
    }
}

fn remedy(error: &ImageError) -> String {
    match error {
        ImageError::IoError(error) if error.kind() == std::io::ErrorKind::NotFound => "Check its path.".into(),
        ImageError::Limits(_) => format!("Shrink it to at most {} megapixels.", MAX_PIXELS / 1_000_000),
        _ => "Save it as JPEG or PNG.".into(),
    }
}

impl Photo {
    /// Reads a JPEG or PNG file, and turns it as its EXIF says.
    pub fn open(path: &Path) -> Result<Self, PhotoError> {
        let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
        reader.map_err(ImageError::IoError).and_then(Self::decode).map_err(|error| PhotoError::Open(path.into(), error))
    }

    pub(crate) fn of(still: &Still) -> Result<Self, PhotoError> {
        let reader = ImageReader::new(Cursor::new(&still.picture().0)).with_guessed_format();
        let decoded = reader.map_err(ImageError::IoError).and_then(Self::decode);
        decoded.map_err(|error| PhotoError::Decode(still.id(), error))
    }

    /// From four bytes a pixel, row by row, if there are that many.
    pub fn from_rgba(size: UVec2, bytes: Vec<u8>) -> Option<Self> {
        RgbaImage::from_raw(size.x, size.y, bytes).filter(|_| size.min_element() > 0).map(Self)
    }

    fn decode(reader: ImageReader<impl std::io::BufRead + std::io::Seek>) -> Result<Self, ImageError> {
        let mut decoder = reader.into_decoder()?;
        let (width, height) = decoder.dimensions();
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(ImageError::Limits(image::error::LimitError::from_kind(
                image::error::LimitErrorKind::DimensionError,
            )));
        }
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        let mut image = image.into_rgba8();
        for pixel in image.pixels_mut().filter(|pixel| pixel[3] < u8::MAX) {
            let mut ground = WHITE;
            image::Pixel::blend(&mut ground, pixel);
            *pixel = Rgba([ground[0], ground[1], ground[2], u8::MAX]);
        }
        Ok(Self(image))
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        self.0.dimensions().into()
    }

    /// A crop for each field of view, centred on `at`, in pixels from the top left corner. They stay centred there at
    /// the edge too, and are black beyond it. `camera_deg` is the angle across the diagonal.
    pub fn crops(&self, at: Vec2, camera_deg: f32, fields_deg: &[f32]) -> Vec<Self> {
        let half = |deg: f32| ops::tan(deg.to_radians() / 2.0);
        let across = |deg: f32| self.size().as_vec2().length() * half(deg) / half(camera_deg);
        let crop =
            |&deg: &f32| self.window(Rect::from_center_size(at, Vec2::splat(across(deg))), [SIDE; 2].into(), BEYOND);
        fields_deg.iter().map(crop).collect()
    }

    /// All of it in the middle of a white square.
    pub fn squared(&self, side: u32) -> Self {
        let size = self.size().as_vec2();
        self.window(Rect::from_center_size(size / 2.0, Vec2::splat(size.max_element())), UVec2::splat(side), WHITE)
    }

    /// With no side longer than that.
    pub(crate) fn shrunk(&self, longest: u32) -> Self {
        let size = self.size().as_vec2();
        let smaller = (size * (longest as f32 / size.max_element()).min(1.0)).round().max(Vec2::ONE);
        self.window(Rect::from_corners(Vec2::ZERO, size), smaller.as_uvec2(), BEYOND)
    }

    fn window(&self, window: Rect, size: UVec2, beyond: Rgba<u8>) -> Self {
        let (whole, scale) = (self.size().as_vec2(), size.as_vec2() / window.size());
        // The picture's edges fall on whole pixels of the result, so that the rest is neither shifted nor stretched.
        let place = |corner: Vec2| ((corner - window.min) * scale).round().clamp(Vec2::ZERO, size.as_vec2());
        let (to, to_end) = (place(Vec2::ZERO), place(whole));
        let [from, from_end] = [to, to_end].map(|at| (window.min + at / scale).clamp(Vec2::ZERO, whole).as_dvec2());
        let (to, extent) = (to.as_uvec2(), (to_end - to).as_uvec2());
        let mut result = RgbaImage::from_pixel(size.x, size.y, beyond);
        let filter = if scale.x > 1.0 { FilterType::CatmullRom } else { FilterType::Bilinear };
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
        let options = options.crop(from.x, from.y, from_end.x - from.x, from_end.y - from.y);
        let mut resize = || {
            let source = ImageRef::new(self.0.width(), self.0.height(), &self.0, PixelType::U8x4).ok()?;
            let mut target = Image::from_slice_u8(size.x, size.y, &mut result, PixelType::U8x4).ok()?;
            let mut part = CroppedImageMut::new(&mut target, to.x, to.y, extent.x, extent.y).ok()?;
            Resizer::new().resize(&source, &mut part, &options).ok()
        };
        // It fails only where less than a pixel of the picture is in the window.
        resize();
        Self(result)
    }

    /// As a JPEG file.
    pub fn still(&self) -> Result<Still, PhotoError> {
        let mut file = Vec::new();
        let [width, height] = self.size().to_array().map(|side| u16::try_from(side).unwrap_or(u16::MAX));
        let encoded = jpeg_encoder::Encoder::new(&mut file, JPEG_QUALITY).encode(
            &self.0,
            width,
            height,
            jpeg_encoder::ColorType::Rgba,
        );
        encoded.map(|()| Still::new(file)).map_err(PhotoError::Encode)
    }

    /// Writes a PNG file.
    pub fn save(&self, path: &Path) -> Result<(), PhotoError> {
        let saved = DynamicImage::from(self.0.clone()).into_rgb8().save_with_format(path, ImageFormat::Png);
        saved.map_err(|error| PhotoError::Save(path.into(), error))
    }
}
