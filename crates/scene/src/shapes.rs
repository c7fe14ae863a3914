use bevy_math::{Vec2, Vec3};
#[derive(Debug, Clone)]
pub(crate) enum Shape {
    Box { centre: Vec3, size: Vec3, round: f32 },
    Ball { radii: Vec3, sides: usize },
    Lathe { profile: Vec<Vec2>, smooth: usize, sides: usize },
    Slab { outline: Vec<Vec2>, smooth: usize, height: f32, round: f32 },
    Tube { path: Vec<Vec3>, radii: Vec<f32>, smooth: usize, sides: usize },
    Text { text: String, height: f32 },
}
impl Shape { pub fn most_triangles(&self) -> u64 { 1 } }
pub(crate) fn cylinder_profile(_: f32, _: f32, _: f32) -> Vec<Vec2> { vec![] }
