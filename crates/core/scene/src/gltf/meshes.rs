//! One primitive's triangles in the file's space, in the pose and shape that it was saved in.

use bevy_math::{Affine3A, Mat3, Mat4, Vec2, Vec3};
use gltf::{Node, Primitive, mesh::Mode};

use super::damaged;
use crate::{Mesh, Vertex, import::Fault};

/// `places` are those of all nodes. Loose points and edges give nothing, as they do in Blender's renders.
pub(super) fn read(
    node: &Node,
    primitive: &Primitive,
    places: &[Affine3A],
    buffers: &[Vec<u8>],
) -> Result<Option<Mesh>, Fault> {
    let data = |buffer: gltf::Buffer| buffers.get(buffer.index()).map(Vec::as_slice);
    let reader = primitive.reader(data);
    let positions = reader.read_positions().ok_or_else(|| damaged("a mesh has no positions"))?;
    let mut vertices = Vec::from_iter(positions.map(|position| Vertex::at(position.into())));
    let indices: Vec<u32> = match reader.read_indices() {
        Some(indices) => indices.into_u32().collect(),
        None if primitive.indices().is_some() => return Err(damaged("a mesh's faces are cut off")),
        None => (0..vertices.len() as u32).collect(),
    };
    if indices.iter().any(|&index| index as usize >= vertices.len()) {
        return Err(damaged("a face names a corner that is not there"));
    }
    let mut triangles: Vec<[u32; 3]> = match primitive.mode() {
        Mode::Triangles => indices.as_chunks().0.into(),
        Mode::TriangleStrip => {
            indices.windows(3).zip(0..).map(|(it, at)| [it[at % 2], it[1 - at % 2], it[2]]).collect()
        }
        Mode::TriangleFan => indices.windows(2).skip(1).map(|it| [indices[0], it[0], it[1]]).collect(),
        _ => return Ok(None),
    };

    let has_normals = fill(&mut vertices, reader.read_normals(), |vertex, normal| vertex.normal = normal.into());
    let coordinates = |set| reader.read_tex_coords(set).map(|read| read.into_f32().map(Vec2::from));
    fill(&mut vertices, coordinates(0), |vertex, uv| vertex.uv = uv);
    fill(&mut vertices, coordinates(1), |vertex, uv| vertex.anchor = uv.extend(0.0));
    fill(&mut vertices, reader.read_colors(0).map(|read| read.into_rgb_f32()), |it, rgb| it.tint = rgb.into());
    let weights = node.weights().or_else(|| node.mesh()?.weights()).unwrap_or_default();
    for ((positions, normals, _), &weight) in reader.read_morph_targets().zip(weights) {
        fill(&mut vertices, positions, |vertex, by| vertex.position += weight * Vec3::from(by));
        fill(&mut vertices, normals, |vertex, by| vertex.normal += weight * Vec3::from(by));
    }

    let place = places[node.index()];
    if let Some((skin, (joints, weights))) = node.skin().zip(reader.read_joints(0).zip(reader.read_weights(0))) {
        let mut binds = skin.reader(data).read_inverse_bind_matrices().into_iter().flatten();
        let mut bind = || binds.next().map_or(Mat4::IDENTITY, |matrix| Mat4::from_cols_array_2d(&matrix));
        let bones = Vec::from_iter(skin.joints().map(|joint| Mat4::from(places[joint.index()]) * bind()));
        fill(&mut vertices, Some(joints.into_u16().zip(weights.into_f32())), |vertex, (joints, weights)| {
            let pulls = joints.into_iter().zip(weights).filter_map(|(at, by)| Some(*bones.get(usize::from(at))? * by));
            let sum = pulls.fold(Mat4::ZERO, |sum, pull| sum + pull);
            let pose = if sum.w_axis.w > 0.0 { Affine3A::from_mat4(sum / sum.w_axis.w) } else { place };
            moved(vertex, pose, Mat3::from(pose.matrix3));
        });
    } else {
        let for_normals = Mat3::from(place.matrix3).inverse().transpose();
        vertices.iter_mut().for_each(|vertex| moved(vertex, place, for_normals));
        if place.matrix3.determinant() < 0.0 {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
    }
    if !vertices.iter().all(|vertex| vertex.position.abs().cmplt(Vec3::splat(1e6)).all()) {
        return Err(damaged("a corner has no position, or is a thousand kilometres away"));
    }
    let mesh = Mesh { vertices, triangles };
    Ok(Some(if has_normals { mesh } else { faceted(&mesh) }).filter(|mesh| !mesh.triangles.is_empty()))
}

/// Says whether there were any values.
fn fill<T>(vertices: &mut [Vertex], values: Option<impl Iterator<Item = T>>, set: impl Fn(&mut Vertex, T)) -> bool {
    values.map(|values| vertices.iter_mut().zip(values).for_each(|(vertex, value)| set(vertex, value))).is_some()
}

fn moved(vertex: &mut Vertex, place: Affine3A, for_normals: Mat3) {
    vertex.position = place.transform_point3(vertex.position);
    vertex.normal = (for_normals * vertex.normal).normalize_or(Vec3::Y);
}

/// With a flat normal for each triangle.
fn faceted(mesh: &Mesh) -> Mesh {
    let corners = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
        let normal = (b.position - a.position).cross(c.position - a.position).normalize_or(Vec3::Y);
        [a, b, c].map(|vertex| Vertex { normal, ..vertex })
    };
    let triangles = (0..mesh.triangles.len() as u32).map(|at| [0, 1, 2].map(|corner| 3 * at + corner)).collect();
    Mesh { vertices: mesh.triangles.iter().flat_map(corners).collect(), triangles }
}
