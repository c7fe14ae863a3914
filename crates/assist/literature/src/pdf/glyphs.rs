//! The only use of hayro: where each letter of a PDF stands, and pictures of its pages.

use std::{sync::mpsc, thread, time::Duration};

use hayro::{
    PixmapSettings, RenderCache, RenderSettings,
    hayro_interpret::{
        BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
        InterpreterSettings, RenderContent, SoftMask, TransformExt,
        font::{self, GlyphRun},
        hayro_cmap::BfString,
        interpret_page,
    },
    hayro_syntax::{LoadPdfError, Pdf},
    kurbo::{BezPath, Rect},
    vello_cpu::color::palette::css::WHITE,
};

use crate::error::{Error, Result};

const MAX_PAGES: usize = 1000;
/// Ten times what a dense page holds.
const MAX_GLYPHS_A_PAGE: usize = 100_000;
const PATIENCE: Duration = Duration::from_secs(120);
const PICTURE_WIDTH_PX: f32 = 1600.0;
const UNITS_PER_EM: f64 = 1000.0;

/// In points from the page's top left.
#[derive(Debug, Clone)]
pub(super) struct Glyph {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub font: u128,
}

#[derive(Debug, Default)]
pub(super) struct Sheet {
    pub width: f32,
    pub height: f32,
    /// Those that stand upright, in the order of drawing.
    pub glyphs: Vec<Glyph>,
    /// Glyphs whose font does not say which letters they are.
    pub illegible: usize,
    pub has_picture: bool,
}

/// Gives `work` the title that the file claims, and its pages.
pub(super) fn read<T: Send + 'static>(bytes: &[u8], work: fn(&str, &[Sheet]) -> Result<T>) -> Result<T> {
    with_pdf(bytes, move |pdf| {
        let cache = InterpreterCache::new();
        let settings = InterpreterSettings { render_content: RenderContent::PAGE, ..InterpreterSettings::default() };
        let sheets = pdf.pages().iter().map(|page| {
            let (width, height) = page.render_dimensions();
            let (mut sheet, transform) = (Sheet { width, height, ..Sheet::default() }, page.initial_transform(true));
            let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
            let mut context = Context::new(transform.to_kurbo(), bounds, &cache, page.xref(), settings.clone());
            interpret_page(page, &mut context, &mut sheet);
            sheet
        });
        work(&decoded(pdf.metadata().title.as_deref().unwrap_or_default()), &Vec::from_iter(sheets))
    })
}

/// A PNG of a page, from 1.
pub(crate) fn picture(bytes: &[u8], number: usize) -> Result<Vec<u8>> {
    with_pdf(bytes, move |pdf| {
        let page = pdf.pages().get(number.wrapping_sub(1));
        let page = page.ok_or_else(|| Error::input(format_args!("there is no page {number}"), "Name another."))?;
        let (width, height) = page.render_dimensions();
        let scale = PICTURE_WIDTH_PX / width.max(height / 2.0);
        let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
        let drawn = hayro::render(
            page,
            &RenderCache::new(),
            &InterpreterSettings::default(),
            &RenderSettings::default(),
            &size,
        );
        drawn.into_png().map_err(|_| damaged())
    })
}

/// On a thread of its own, so that a file which breaks or stalls the parser costs only itself.
fn with_pdf<T: Send + 'static>(bytes: &[u8], work: impl FnOnce(&Pdf) -> Result<T> + Send + 'static) -> Result<T> {
    let (bytes, (done, result)) = (bytes.to_vec(), mpsc::channel());
    let opened = move || match Pdf::new(bytes) {
        Err(LoadPdfError::Decryption(_)) => {
            Err(Error::input("the PDF is encrypted", "Open it with its password, and save a copy that has none."))
        }
        Ok(pdf) if pdf.pages().len() > MAX_PAGES => {
            Err(Error::input(format_args!("the PDF has over {MAX_PAGES} pages"), "Save the part you need as a file."))
        }
        Ok(pdf) if !pdf.pages().is_empty() => work(&pdf),
        _ => Err(damaged()),
    };
    drop(thread::Builder::new().name("pdf".into()).stack_size(64 << 20).spawn(move || drop(done.send(opened()))));
    result.recv_timeout(PATIENCE).unwrap_or_else(|_| Err(damaged()))
}

fn damaged() -> Error {
    Error::input("the PDF is damaged, or too intricate to read", "Download it again, or print it to a new PDF.")
}

fn decoded(bytes: &[u8]) -> String {
    match bytes.strip_prefix(b"\xfe\xff") {
        Some(wide) => {
            String::from_utf16_lossy(&Vec::from_iter(wide.as_chunks().0.iter().map(|it| u16::from_be_bytes(*it))))
        }
        None => String::from_utf8_lossy(bytes).into(),
    }
}

impl<'a> Device<'a> for Sheet {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let first = self.glyphs.len();
        for glyph in run.glyphs().iter().take(MAX_GLYPHS_A_PAGE.saturating_sub(first)) {
            let [across, slope, _, upward, x, y] = (props.transform * glyph.transform()).as_coeffs();
            let is_on_page = (0.0..self.width).contains(&(x as f32)) && (0.0..self.height).contains(&(y as f32));
            if across <= 0.0 || slope.abs() > 0.1 * across || !is_on_page {
                continue;
            }
            let (advance, font, fallback) = match &**glyph {
                font::Glyph::Outline(it) => (it.advance_width(), it.identifier().font_key(), None),
                // Old TeX output has bitmap fonts with no names for their letters, which are in ASCII's order.
                font::Glyph::Type3(it) => (it.advance_width(), 0, tex_letter(it.char_code())),
            };
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => Some(letter.to_string()),
                Some(BfString::String(letters)) => Some(letters),
                None => None,
            };
            let Some(text) = text.filter(|it| it.chars().all(|it| !it.is_control() || it.is_whitespace())).or(fallback)
            else {
                self.illegible += 1;
                continue;
            };
            let right = (x + f64::from(advance.unwrap_or(500.0)) * across) as f32;
            let size = (upward.abs() * UNITS_PER_EM) as f32;
            if right.is_finite() && size.is_normal() {
                self.glyphs.push(Glyph { text, left: x as f32, right, baseline: y as f32, size, font });
            }
        }
        // A bitmap font's size may be in any unit. Letters are about half as wide as their size.
        let drawn = &mut self.glyphs[first..];
        let width = drawn.iter().map(|it| it.right - it.left).sum::<f32>() / drawn.len().max(1) as f32;
        let is_implausible = |it: &&mut Glyph| it.font == 0 && width > 0.0 && !(0.5..8.0).contains(&(it.size / width));
        drawn.iter_mut().filter(is_implausible).for_each(|it| it.size = 10.0);
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.has_picture = true;
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}

fn tex_letter(code: u32) -> Option<String> {
    match code {
        11..=15 => Some(["ff", "fi", "fl", "ffi", "ffl"][code as usize - 11].into()),
        27..=31 => Some(["ff", "fi", "fl", "ffi", "ffl"][code as usize - 27].into()),
        21 | 123 => Some("–".into()),
        32..=122 => char::from_u32(code).map(String::from),
        _ => None,
    }
}
