//! Pictures and 360° photos as models, cut into their areas of interest.

use std::{
    collections::BTreeMap,
    f32::consts::{PI, TAU},
    io::Cursor,
    path::Path,
    sync::Arc,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use bevy_math::{Vec2, Vec3, ops};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, codecs::jpeg::JpegEncoder, metadata::Orientation};
use serde::{Deserialize, Serialize};
use sightline_files::{Library, Problem, Source, Spanned};
use sightline_tick::Picture;

use crate::{
    Imported, Map, Material, Mesh, Stimulus, Vertex, Wrap,
    import::{Fault, IMPORTED, Import, Piece},
};

/// What the library calls one that a scene file names.
pub(crate) const KIND: &str = "image";
const MAX_BYTES: u64 = 64 << 20;
/// A larger picture is shrunk to this. No headset shows more.
const LONGEST_SIDE: u32 = 2048;
const WIDEST_PANORAMA: u32 = 8192;
/// So far that no step of the participant's changes the view.
const RADIUS_M: f32 = 100.0;
/// Round a panorama, and from its top to its bottom.
const FACETS: [u32; 2] = [96, 48];

/// Each with its left, top, right and bottom, in shares of the picture's width and height.
pub(crate) type Areas = Vec<(String, [f32; 4])>;

/// As a recording holds it.
#[derive(Default, Serialize, Deserialize)]
struct Packed {
    width: u32,
    height: u32,
    /// Base64 of a JPEG or PNG file that is the right way up.
    file: String,
}

pub(crate) fn follow(
    kind: &str,
    stimulus: Stimulus,
    name: &Spanned<String>,
    from: &Source,
    library: &Library,
) -> Result<Source, Problem> {
    let named = |(message, remedy)| (format!("{} {message}", name.get_ref()), remedy);
    library.embed(kind, name, from, |path| pack(path, stimulus).map_err(named))
}

fn pack(path: &Path, stimulus: Stimulus) -> Result<String, Fault> {
    fn unreadable(error: impl std::fmt::Display) -> Fault {
        (format!("cannot be read: {error}"), "Save it as a JPEG or PNG file.".into())
    }
    if path.metadata().map_err(unreadable)?.len() > MAX_BYTES {
        return Err((format!("is larger than {} MiB", MAX_BYTES >> 20), "Save it as a JPEG file.".into()));
    }
    let mut file = std::fs::read(path).map_err(unreadable)?;
    let reader = ImageReader::new(Cursor::new(&file)).with_guessed_format().map_err(unreadable)?;
    let is_png = reader.format() == Some(ImageFormat::Png);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    if decoder.total_bytes() > 1 << 30 {
        return Err(("has too many pixels".into(), "Scale it down to at most 16,384 across.".into()));
    }
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    let (width, height) = (picture.width(), picture.height());
    if stimulus == Stimulus::Panorama && width.abs_diff(2 * height) > width / 50 {
        let remedy = "Export it as an equirectangular photo, which is twice as wide as it is high.";
        return Err((format!("has {width} by {height} pixels, and so is no 360° photo"), remedy.into()));
    }
    let longest = if stimulus == Stimulus::Panorama { WIDEST_PANORAMA } else { LONGEST_SIDE };
    let is_large = width.max(height) > longest;
    if is_large || orientation != Orientation::NoTransforms {
        picture = if is_large { picture.thumbnail(longest, longest) } else { picture };
        file.clear();
        match is_png {
            true => picture.write_to(Cursor::new(&mut file), ImageFormat::Png),
            false => picture.to_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut file, 95)),
        }
        .map_err(unreadable)?;
    }
    let packed = Packed { width: picture.width(), height: picture.height(), file: STANDARD.encode(file) };
    serde_json::to_string(&packed).map_err(unreadable)
}

/// A file that has been opened, as a model. What is in none of its `areas` has no name of its own.
pub(crate) fn of(file: &Source, stimulus: Stimulus, areas: &Areas, library: &Library) -> Arc<Import> {
    library.once(&format!("{} {stimulus:?} {areas:?}", file.name()), || {
        let Packed { width, height, file: packed } = serde_json::from_str(file.text()).unwrap_or_default();
        let map = Map {
            file: Picture(STANDARD.decode(packed).unwrap_or_default().into()),
            has_second_coordinates: false,
            wrap: [if stimulus == Stimulus::Panorama { Wrap::Repeat } else { Wrap::Clamp }, Wrap::Clamp],
            is_pixelated: false,
        };
        let imported = Some(Arc::new(Imported { colour: Some(map), ..Imported::default() }));
        let look = Material { is_flat: true, shadows: false, imported, ..Material::plain(Vec3::ONE) };
        let material = [IMPORTED, file.name()].concat();
        let piece = |(name, mesh)| Arc::new(Piece { nodes: Vec::from_iter(name), material: material.clone(), mesh });
        Import {
            pieces: cut(stimulus, height as f32 / width.max(1) as f32, areas).into_iter().map(piece).collect(),
            materials: [(material, look)].into(),
            pixels: u64::from(width) * u64::from(height),
            ..Import::default()
        }
    })
}

/// Along every edge of every area, so that each facet is wholly in one. Where areas overlap, the smaller has it.
fn cut(stimulus: Stimulus, aspect: f32, areas: &Areas) -> BTreeMap<Option<String>, Mesh> {
    let is_round = stimulus == Stimulus::Panorama;
    let [across, down] = [0, 1].map(|axis| {
        let facets = if is_round { FACETS[axis] } else { 1 };
        let edges = areas.iter().flat_map(|(_, sides)| [sides[axis], sides[axis + 2]]);
        let mut lines = Vec::from_iter((0..=facets).map(|line| line as f32 / facets as f32).chain(edges));
        lines.sort_by(f32::total_cmp);
        lines.dedup();
        lines
    });
    let vertex = |uv: Vec2| {
        let ((side, ahead), (level, up)) = (ops::sin_cos((uv.x - 0.5) * TAU), ops::sin_cos(uv.y * PI));
        let on_sphere = Vec3::new(side * level, up, -ahead * level) * RADIUS_M;
        Vertex {
            uv,
            ..Vertex::at(if is_round { on_sphere } else { Vec3::new(uv.x - 0.5, (0.5 - uv.y) * aspect, 0.0) })
        }
    };
    // An area whose left is greater than its right goes round the seam of a panorama.
    let width = |[left, _, right, _]: [f32; 4]| right - left + f32::from(right < left);
    let mut meshes = BTreeMap::<_, Mesh>::new();
    for (x, y) in down.windows(2).flat_map(|y| across.windows(2).map(move |x| (x, y))) {
        let middle = Vec2::new(x[0].midpoint(x[1]), y[0].midpoint(y[1]));
        let has = |it: [f32; 4]| (middle.x - it[0]).rem_euclid(1.0) < width(it) && (it[1]..it[3]).contains(&middle.y);
        let size = |it: [f32; 4]| width(it) * (it[3] - it[1]);
        let area = areas.iter().filter(|area| has(area.1)).min_by(|a, b| size(a.1).total_cmp(&size(b.1)));
        let mesh = meshes.entry(area.map(|area| area.0.clone())).or_default();
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend([[x[0], y[0]], [x[0], y[1]], [x[1], y[1]], [x[1], y[0]]].map(|uv| vertex(uv.into())));
        mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)));
    }
    meshes
}
