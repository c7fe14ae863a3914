//! Keeps one entity for each thing, hand and arrow that is shown.

use std::collections::HashMap;

use bevy::{light::NotShadowCaster, mesh::MeshTag, prelude::*};
use sightline_tick::{Pose, Thing};

use crate::{
    Shown,
    catalogue::{Catalogue, Kit},
    guide,
    materials::{Animated, Halo, Surface, surface_tag},
};

/// By side, then open and closed.
const HANDS: [[&str; 2]; 2] = [["left-hand-open", "left-hand-closed"], ["right-hand-open", "right-hand-closed"]];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Thing(u32),
    Hand(usize),
    Arrow,
}

/// The parent of a model's meshes.
#[derive(Component)]
pub(crate) struct Drawn {
    role: Role,
    model: String,
}

/// How its meshes are to be marked.
#[derive(Component, PartialEq)]
pub(crate) struct Marking {
    surface: MeshTag,
    /// While highlighted, the height of its underside in the world.
    halo: Option<f32>,
}

struct Wanted<'a> {
    model: &'a str,
    transform: Transform,
    shade: [f32; 2],
    highlighted: bool,
}

impl<'a> Wanted<'a> {
    fn plain(model: &'a str, pose: Pose) -> Self {
        let transform = Transform::from_translation(pose.position).with_rotation(pose.rotation);
        Self { model, transform, shade: [0.0; 2], highlighted: false }
    }

    fn thing(thing: &'a Thing) -> Self {
        let plain = Self::plain(&thing.model, thing.pose);
        // A scale of zero has no inverse, and would leave no normals.
        let transform = plain.transform.with_scale(thing.scale.max(Vec3::splat(1e-4)));
        Self { transform, shade: thing.shade, highlighted: thing.highlighted, ..plain }
    }

    fn marking(&self, kit: &Kit) -> Marking {
        let (low, high) = kit.bounds;
        let corner = |index: u8| Vec3::select(BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0), high, low);
        let underside = || (0..8).map(|index| (self.transform * corner(index)).y).fold(f32::MAX, f32::min);
        Marking {
            surface: surface_tag(self.shade, self.highlighted, low.y.midpoint(high.y)),
            halo: self.highlighted.then(underside),
        }
    }
}

fn wanted(Shown { stage, body }: &Shown) -> HashMap<Role, Wanted<'_>> {
    let things = stage.things.iter().map(|thing| (Role::Thing(thing.id), Wanted::thing(thing)));
    let hands = body.hands.iter().enumerate().filter_map(|(side, hand)| {
        hand.map(|hand| (Role::Hand(side), Wanted::plain(HANDS[side][usize::from(hand.grip)], hand.pose)))
    });
    let arrow = body.head.zip(stage.beacon).and_then(|(head, beacon)| guide::arrow(head, beacon));
    things.chain(hands).chain(arrow.map(|pose| (Role::Arrow, Wanted::plain("arrow", pose)))).collect()
}

pub(crate) fn place_things(
    shown: Res<Shown>,
    catalogue: Res<Catalogue>,
    mut drawn: Query<(Entity, &Drawn, &mut Transform, &mut Marking)>,
    mut commands: Commands,
) {
    let mut wanted = wanted(&shown);
    for (entity, Drawn { role, model }, mut transform, mut marking) in &mut drawn {
        match (wanted.get(role), catalogue.models.get(model)) {
            (Some(want), Some(kit)) if want.model == model && !catalogue.is_changed() => {
                transform.set_if_neq(want.transform);
                marking.set_if_neq(want.marking(kit));
                wanted.remove(role);
            }
            _ => commands.entity(entity).despawn(),
        }
    }
    for (role, want) in wanted {
        if let Some(kit) = catalogue.models.get(want.model) {
            let drawn = Drawn { role, model: want.model.to_owned() };
            let parent = commands.spawn((drawn, want.transform, want.marking(kit), Visibility::default())).id();
            kit.spawn(parent, &mut commands);
        } else if !catalogue.models.is_empty() {
            warn_once!("the scene has no model `{}`, so it is not drawn", want.model);
        }
    }
}

/// Passes shades on to the meshes, and keeps a halo round those of a highlighted thing.
pub(crate) fn mark_things(
    things: Query<(Entity, &Marking, &Children), Or<(Changed<Marking>, Changed<Children>)>>,
    pieces: Query<(&Mesh3d, &Transform), (Without<MeshMaterial3d<Halo>>, Without<MeshMaterial3d<Animated>>)>,
    mut surfaces: Query<&mut MeshTag, (With<MeshMaterial3d<Surface>>, Without<MeshMaterial3d<Halo>>)>,
    mut halos: Query<&mut MeshTag, With<MeshMaterial3d<Halo>>>,
    catalogue: Res<Catalogue>,
    mut commands: Commands,
) {
    for (thing, marking, children) in &things {
        let halo = marking.halo.map(|underside| MeshTag(underside.to_bits()));
        let mut has_halo = false;
        for child in children.iter() {
            if let Ok(mut tag) = surfaces.get_mut(child) {
                tag.set_if_neq(marking.surface.clone());
            } else if let Ok(mut tag) = halos.get_mut(child) {
                has_halo = true;
                match &halo {
                    Some(halo) => *tag = halo.clone(),
                    None => commands.entity(child).despawn(),
                }
            }
        }
        let Some(halo) = halo.filter(|_| !has_halo) else { continue };
        for (mesh, place) in pieces.iter_many(children) {
            for layer in &catalogue.halos {
                let copy = (mesh.clone(), *place, MeshMaterial3d(layer.clone()), halo.clone(), NotShadowCaster);
                commands.spawn((ChildOf(thing), copy));
            }
        }
    }
}
