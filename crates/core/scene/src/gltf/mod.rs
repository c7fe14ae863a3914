//! A researcher's glTF files, read into the same meshes and materials as the rest of a scene. So what is drawn and what
//! the gaze meets are the same triangles.

mod materials;
mod meshes;
mod packing;

use std::{panic, path::Path, sync::Arc};

use bevy_math::{Affine3A, Mat4, Vec3};
use gltf::{Document, Node, khr_lights_punctual::Kind};
use serde_json::Value;
use sightline_files::{Library, Problem, Source, Spanned};
use sightline_tick::Pose;

use crate::{
    Beam, Light,
    import::{Fault, IMPORTED, Import, Piece},
    load::MAX_TRIANGLES,
};

/// Blender's view shows a white surface as white under this many of the lux that it exports, and ours under 1000.
const WHITE_LUX: f32 = 683.0 * std::f32::consts::PI;
/// A lamp with no range of its own is cut off where it gives less than this.
const FAINTEST_LUX: f32 = 5.0;

/// Extensions without which nothing, or too little, would be drawn, each with how to export without it.
const REFUSED: [(&str, &str); 7] = [
    ("KHR_draco_mesh_compression", "In Blender's glTF export, untick Data > Compression."),
    ("KHR_mesh_quantization", "Export it without quantisation: with gltfpack, pass -noq; in Blender, untick gltfpack."),
    ("EXT_meshopt_compression", "Export it without compression: with gltfpack, leave out -c and pass -noq."),
    ("EXT_texture_webp", "In Blender's glTF export, set Data > Material > Images to Automatic."),
    ("KHR_texture_basisu", "Export its textures as PNG or JPEG."),
    ("EXT_mesh_gpu_instancing", "In Blender's glTF export, untick Data > Scene Graph > GPU Instances."),
    (
        "KHR_materials_pbrSpecularGlossiness",
        "Import it into Blender and export it again, which converts its materials.",
    ),
];

/// Opens the file that `from` names as a `kind` of file. One that cannot be drawn is refused. Within a recording it is
/// empty instead, as it was for the participant.
pub(crate) fn follow(
    kind: &str,
    name: &Spanned<String>,
    from: &Source,
    library: &Library,
) -> Result<Arc<Import>, Problem> {
    let checked = |path: &Path| {
        let text = packing::self_contained(path)?;
        let named = |(message, remedy)| (format!("{} {message}", name.get_ref()), remedy);
        let import = read(&path.to_string_lossy(), &text).and_then(Import::with_sound_pictures).map_err(named)?;
        library.once(&path.to_string_lossy(), || import);
        Ok(text)
    };
    Ok(of(&library.embed(kind, name, from, checked)?, library))
}

/// What is in a file that has been opened.
pub(crate) fn of(file: &Source, library: &Library) -> Arc<Import> {
    library.once(file.name(), || read(file.name(), file.text()).unwrap_or_default())
}

/// A fault's message follows the file's name.
fn read(key: &str, text: &str) -> Result<Import, Fault> {
    let mut json: Value = serde_json::from_str(text).map_err(damaged)?;
    let listed = |list: &str| Vec::from_iter(json[list].as_array().into_iter().flatten().filter_map(Value::as_str));
    let (required, used) = (listed("extensionsRequired"), listed("extensionsUsed"));
    // Without this one a single copy of each instanced mesh would be drawn.
    let is_needed = |name: &str| required.contains(&name) || used.contains(&name) && name.ends_with("instancing");
    if let Some((name, remedy)) = REFUSED.iter().find(|(name, _)| is_needed(name)) {
        return Err((format!("needs the extension {name}, which Sightline does not draw"), (*remedy).into()));
    }
    let is_drawn =
        |name: &str| name.starts_with("KHR_materials_") || gltf::json::extensions::SUPPORTED_EXTENSIONS.contains(&name);
    if let Some(name) = required.iter().find(|name| !is_drawn(name)) {
        let remedy = "Import it into Blender, and export it as glTF with the default settings.";
        return Err((format!("needs the extension {name}, which Sightline does not draw"), remedy.into()));
    }
    // The crate is strict about both, and neither is used.
    json.as_object_mut()
        .into_iter()
        .for_each(|keys| drop(["extensionsRequired", "animations"].map(|it| keys.remove(it))));
    let [buffers, images] = ["buffers", "images"].map(|list| packing::take_data(&mut json, list));
    // It trusts some numbers in a file, and panics if they are wrong.
    let walk = panic::AssertUnwindSafe(|| {
        let document = Document::from_json(serde_json::from_value(json).map_err(damaged)?).map_err(damaged)?;
        contents(key, &document, &buffers, &images)
    });
    panic::catch_unwind(walk).unwrap_or_else(|_| Err(damaged("its parts do not fit together")))
}

fn damaged(cause: impl std::fmt::Display) -> Fault {
    (format!("is damaged: {cause:.200}", cause = cause.to_string()), "Export it again as glTF 2.".into())
}

fn contents(key: &str, document: &Document, buffers: &[Vec<u8>], images: &[Vec<u8>]) -> Result<Import, Fault> {
    let too_large = || {
        (format!("has more than {MAX_TRIANGLES} triangles"), "Lower them with Blender's Decimate modifier.".to_owned())
    };
    if document.accessors().any(|accessor| accessor.count() as u64 > 3 * MAX_TRIANGLES) {
        return Err(too_large());
    }
    let nodes = placed(document)?;
    let mut places = vec![Affine3A::IDENTITY; document.nodes().len()];
    nodes.iter().for_each(|(node, place, _)| places[node.index()] = *place);
    let (mut import, mut triangles) = (Import::default(), 0);
    let mut pictures = materials::Pictures::new(buffers, images);
    for (node, place, names) in nodes {
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let Some(mesh) = meshes::read(&node, &primitive, &places, buffers)? else { continue };
            triangles += mesh.triangles.len() as u64;
            if triangles > MAX_TRIANGLES {
                return Err(too_large());
            }
            let material = format!("{IMPORTED}{key}#{}", primitive.material().index().map_or(0, |index| index + 1));
            if !import.materials.contains_key(&material) {
                import.materials.insert(material.clone(), materials::read(&primitive.material(), &mut pictures));
            }
            import.pieces.push(Piece { nodes: names.clone(), material, mesh }.into());
        }
        import.lights.extend(node.light().map(|light| lamp(&light, place)));
        if node.mesh().is_none() && node.name().is_some_and(|name| name.trim().eq_ignore_ascii_case("start")) {
            let facing = Pose::facing(place.translation.into(), place.transform_vector3(Vec3::NEG_Z));
            import.start = Some(Pose::upright(facing.position, facing.yaw_rad()));
        }
    }
    match import.pieces.is_empty() {
        true => Err((
            "has no faces to draw".into(),
            "In Blender's glTF export, see that Include does not limit it to objects that are not selected.".into(),
        )),
        false => Ok(import),
    }
}

/// Each node of the file's scene, with its place, and with its name followed by those of its ancestors.
fn placed(document: &Document) -> Result<Vec<(Node<'_>, Affine3A, Vec<String>)>, Fault> {
    const DEEPEST: usize = 256;
    let mut is_seen = vec![false; document.nodes().len()];
    let roots = match document.default_scene().or_else(|| document.scenes().next()) {
        Some(scene) => Vec::from_iter(scene.nodes()),
        None => {
            document.nodes().flat_map(|node| node.children()).for_each(|child| is_seen[child.index()] = true);
            let roots = document.nodes().filter(|node| !is_seen[node.index()]).collect();
            is_seen.fill(false);
            roots
        }
    };
    let mut left = Vec::from_iter(roots.into_iter().rev().map(|node| (node, Affine3A::IDENTITY, Vec::new())));
    let mut nodes = Vec::new();
    while let Some((node, parent, mut names)) = left.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) || names.len() > DEEPEST {
            return Err(damaged(format_args!("a node has two parents, or more than {DEEPEST} ancestors")));
        }
        let place = parent * Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()));
        let own = node.name().or(node.mesh().and_then(|mesh| mesh.name()).filter(|_| names.is_empty()));
        names.splice(..0, own.map(str::trim).filter(|name| !name.is_empty()).map(String::from));
        left.extend(node.children().map(|child| (child, place, names.clone())));
        nodes.push((node, place, names));
    }
    Ok(nodes)
}

/// As bright as it looks in Blender.
fn lamp(light: &gltf::khr_lights_punctual::Light, place: Affine3A) -> Light {
    let (at, direction) = (place.translation.into(), place.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y));
    let lux = (light.intensity() * 1000.0 / WHITE_LUX).clamp(0.0, 1e6);
    let range = light.range().unwrap_or((lux / FAINTEST_LUX).sqrt()).clamp(0.1, 100.0);
    let beam = match light.kind() {
        Kind::Directional => Beam::Sun { direction },
        Kind::Point => Beam::Point { at, range },
        Kind::Spot { outer_cone_angle, .. } => {
            Beam::Spot { at, direction, range, cone_rad: (2.0 * outer_cone_angle).clamp(0.02, 2.96) }
        }
    };
    Light { beam, colour: light.color().into(), lux, shadows: matches!(beam, Beam::Sun { .. }) }
}
