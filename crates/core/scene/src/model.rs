//! Turns a model's parts into one mesh for each material.

use std::{
    collections::{BTreeMap, HashMap},
    f32::consts::TAU,
};

use bevy_math::{Affine3A, EulerRot, IVec3, Mat3, Quat, Vec2, Vec3, Vec3Swizzles, ops};

use crate::{
    file::Scatter,
    import::{IMPORTED, Piece},
    noise,
    part::{Content, Design, Part},
    shapes::{self, Shape, Triangle},
};

/// Faces that meet more sharply than this cosine, about 62°, keep a hard edge.
const CREASE: f32 = 0.47;
const GOLDEN_ANGLE_RAD: f32 = 2.399_963;

/// A model, ready to draw, in its own space.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// By the name of their material.
    pub meshes: BTreeMap<String, Mesh>,
}

/// Triangles of one material.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// What `triangles` index.
    pub vertices: Vec<Vertex>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

/// A corner of some triangles.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// Metres.
    pub position: Vec3,
    /// A unit vector.
    pub normal: Vec3,
    /// Metres along and across the surface.
    pub uv: Vec2,
    /// Multiplies the material's colour.
    pub tint: Vec3,
    /// The origin of its part, about which effects move. In a glTF file's mesh, its second `uv`.
    pub anchor: Vec3,
}

impl Vertex {
    pub(crate) fn at(position: Vec3) -> Self {
        Self { position, normal: Vec3::Z, uv: Vec2::ZERO, tint: Vec3::ONE, anchor: Vec3::ZERO }
    }
}

impl Model {
    /// The lowest and highest corner of a box round the meshes; both zero if there are none.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let points =
            self.meshes.values().flat_map(|mesh| &mesh.vertices).map(|vertex| (vertex.position, vertex.position));
        points.reduce(|(low, high), (point, _)| (low.min(point), high.max(point))).unwrap_or_default()
    }

    /// How many triangles the meshes have.
    pub fn triangles(&self) -> usize {
        self.meshes.values().map(|mesh| mesh.triangles.len()).sum()
    }

    pub(crate) fn add_piece(&mut self, piece: &Piece, place: Affine3A) {
        self.meshes.entry(piece.material.clone()).or_default().append(&piece.mesh, place, Vec3::ONE, false);
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        for (material, mesh) in &mut self.meshes {
            let whole = std::mem::take(mesh);
            mesh.append(&whole, Affine3A::from_translation(by), Vec3::ONE, !is_imported(material));
        }
    }

    /// Adds a design whose names have been checked.
    pub(crate) fn add(&mut self, design: &Design, models: &BTreeMap<String, Design>) {
        let scale = Affine3A::from_scale(Vec3::splat(design.scale));
        design.pieces.iter().for_each(|piece| self.add_piece(piece, design.place * scale));
        for part in &design.parts {
            let material = part.material.as_ref().map(|name| name.get_ref());
            let places = placements(part).into_iter().map(|place| scale * place);
            match &part.content {
                Content::Shape(shape) => {
                    let mesh = shaped(shape, part);
                    let merged = self.meshes.entry(material.cloned().unwrap_or_default()).or_default();
                    places.for_each(|place| merged.append(&mesh.projected(place), Affine3A::IDENTITY, part.tint, true));
                }
                Content::Model(name) => {
                    let mut inner = Self::default();
                    inner.add(&models[name.get_ref()], models);
                    for place in places {
                        for (own, mesh) in &inner.meshes {
                            let material = material.filter(|_| !is_imported(own)).unwrap_or(own);
                            let merged = self.meshes.entry(material.clone()).or_default();
                            merged.append(mesh, place, part.tint, !is_imported(own));
                        }
                    }
                }
            }
        }
        self.meshes.retain(|_, mesh| !mesh.triangles.is_empty());
    }
}

fn is_imported(material: &str) -> bool {
    material.starts_with(IMPORTED)
}

impl Mesh {
    /// The positions of each triangle's corners.
    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize].position))
    }

    fn append(&mut self, other: &Self, place: Affine3A, tint: Vec3, has_anchors: bool) {
        let first = self.vertices.len() as u32;
        let for_normals = Mat3::from(place.matrix3).inverse().transpose();
        self.vertices.extend(other.vertices.iter().map(|vertex| Vertex {
            position: place.transform_point3(vertex.position),
            normal: (for_normals * vertex.normal).normalize_or(Vec3::Y),
            uv: vertex.uv,
            tint: vertex.tint * tint,
            anchor: if has_anchors { place.transform_point3(vertex.anchor) } else { vertex.anchor },
        }));
        let mirrored = place.matrix3.determinant() < 0.0;
        let wound = other.triangles.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
        self.triangles.extend(wound.map(|triangle| triangle.map(|index| first + index)));
    }

    /// Placed in its model, and textured along whichever of the model's axes each triangle faces most, so that a
    /// pattern runs on from one part to the next.
    fn projected(&self, place: Affine3A) -> Self {
        let (mut placed, mut mesh) = (Self::default(), Self::default());
        placed.append(self, place, Vec3::ONE, true);
        let mut twins = vec![[None; 3]; placed.vertices.len()];
        for triangle in &placed.triangles {
            let [a, b, c] = triangle.map(|index| placed.vertices[index as usize].position);
            let axis = (b - a).cross(c - a).abs().max_position();
            mesh.triangles.push(triangle.map(|index| {
                *twins[index as usize][axis].get_or_insert_with(|| {
                    let vertex = placed.vertices[index as usize];
                    let uv = [vertex.position.zy(), vertex.position.xz(), vertex.position.xy()][axis];
                    mesh.vertices.push(Vertex { uv, ..vertex });
                    mesh.vertices.len() as u32 - 1
                })
            }));
        }
        mesh
    }
}

/// A part's shape in its own space, bent and roughened.
fn shaped(shape: &Shape, part: &Part) -> Mesh {
    let mut triangles = shape.triangles();
    if let Some(radius) = part.wrap {
        triangles = shapes::moved(triangles, |point| {
            let (sin, cos) = ops::sin_cos(point.x / radius);
            Vec3::new((radius + point.z) * sin, point.y, (radius + point.z) * cos)
        });
    }
    if let Some(Vec2 { x: depth, y: width }) = part.lumps {
        let push = |point: Vec3| Vec3::from([0.3, 17.6, 41.1].map(|offset| noise::solid(point / width + offset)));
        triangles = shapes::moved(triangles, |point| point + depth * push(point));
    }
    smoothed(&triangles)
}

/// Welds equal corners and gives them normals. Large faces weigh most, which keeps them flat beside a bevel.
fn smoothed(triangles: &[Triangle]) -> Mesh {
    // Adding zero turns -0 into 0.
    let key = |point: Vec3| (point + 0.0).to_array().map(f32::to_bits);
    let with_area = triangles.iter().map(|&[a, b, c]| ([a, b, c], (b - a).cross(c - a)));
    let faces: Vec<_> = with_area.filter(|(_, area)| area.length_squared() > 1e-22).collect();
    let mut meeting: HashMap<[u32; 3], Vec<(Vec3, f32)>> = HashMap::new();
    for (corners, area) in &faces {
        for (at, &corner) in corners.iter().enumerate() {
            let angle = (corners[(at + 1) % 3] - corner).angle_between(corners[(at + 2) % 3] - corner);
            meeting.entry(key(corner)).or_default().push((area.normalize(), angle * area.length()));
        }
    }
    let (mut mesh, mut known) = (Mesh::default(), HashMap::new());
    for (corners, area) in &faces {
        let own = area.normalize();
        mesh.triangles.push(corners.map(|position| {
            let gentle = meeting[&key(position)].iter().filter(|(normal, _)| normal.dot(own) > CREASE);
            let normal = gentle.map(|(normal, weight)| *normal * *weight).sum::<Vec3>().normalize_or(own);
            *known.entry((key(position), key(normal))).or_insert_with(|| {
                mesh.vertices.push(Vertex { normal, ..Vertex::at(position) });
                mesh.vertices.len() as u32 - 1
            })
        }));
    }
    mesh
}

/// Where each copy of a part goes in its model: scattered first, and the whole scatter then repeated.
fn placements(part: &Part) -> Vec<Affine3A> {
    let scattered = match part.scatter {
        None => vec![part.model_from_part],
        Some(scatter) => (0..scatter.count as i32).map(|index| strewn(&scatter, index, part.model_from_part)).collect(),
    };
    let Some(repeat) = part.repeat else { return scattered };
    let shift = |index: f32| {
        let turn = Quat::from_rotation_y(repeat.turn_deg.to_radians() * index);
        Affine3A::from_rotation_translation(turn, repeat.step * index)
    };
    (0..repeat.count).flat_map(|index| scattered.iter().map(move |place| shift(index as f32) * *place)).collect()
}

/// Like the seeds of a sunflower, loosely: random places would clump and leave gaps.
fn strewn(scatter: &Scatter, index: i32, own: Affine3A) -> Affine3A {
    let random = |draw: i32| 2.0 * noise::hash(IVec3::new(index, draw, scatter.seed.cast_signed())) - 1.0;
    let out = ((index as f32 + 0.5 + 0.4 * random(0)) / scatter.count as f32).sqrt();
    let angle = index as f32 * GOLDEN_ANGLE_RAD + (scatter.seed % 360) as f32 + 0.2 * random(1);
    let offset = (Vec2::from_angle(angle) * out * scatter.radius).extend(scatter.dome * (1.0 - out * out)).xzy();
    let tilt = scatter.tilt_deg.to_radians();
    let turn = Quat::from_euler(EulerRot::YXZ, TAU * random(2), tilt * random(3), tilt * random(4));
    Affine3A {
        matrix3: bevy_math::Mat3A::from_quat(turn) * (1.0 + scatter.vary * random(5)) * own.matrix3,
        translation: own.translation + offset.to_vec3a(),
    }
}
