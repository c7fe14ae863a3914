//! Keeps one entity for each thing, hand and arrow that is shown.

use bevy::{light::NotShadowCaster, mesh::MeshTag, platform::collections::HashMap, prelude::*};
use sightline_scene::{Naming, at_home};
use sightline_tick::{Pose, Thing};

use crate::{
    AIDS, Scenery, Shown,
    catalogue::{Catalogue, Kit, Surround},
    guide,
    limbs::{self, Limb},
    materials::{Animated, Halo, Surface, surface_tag},
};

/// By side, then open and closed.
const HANDS: [[&str; 2]; 2] = [["left-hand-open", "left-hand-closed"], ["right-hand-open", "right-hand-closed"]];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Thing(u32),
    Hand(usize),
    /// By side, and then in turn.
    Finger(usize, usize),
    Pointer(usize),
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

    fn limb((model, (pose, scale)): Limb) -> Self {
        let plain = Self::plain(model, pose);
        Self { transform: plain.transform.with_scale(scale.max(Vec3::splat(1e-4))), ..plain }
    }

    fn marking(&self, kit: &Kit) -> Marking {
        let (low, high) = kit.bounds;
        let corner = |index: u8| Vec3::select(BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0), high, low);
        let underside = || (0..8).map(|index| (self.transform * corner(index)).y).fold(f32::MAX, f32::min);
        Marking { surface: surface_tag(self.shade, low.y.midpoint(high.y)), halo: self.highlighted.then(underside) }
    }
}

fn wanted<'a>(Shown { stage, body }: &'a Shown, graspable: &'a [Thing]) -> HashMap<Role, Wanted<'a>> {
    let things = stage
        .things
        .iter()
        .chain(at_home(graspable, &stage.things))
        .map(|thing| (Role::Thing(thing.id), Wanted::thing(thing)));
    let mut wanted: HashMap<_, _> = things.collect();
    for (side, hand) in body.hands.iter().enumerate().filter_map(|(side, hand)| Some((side, (*hand)?))) {
        if let Some(fingers) = &body.fingers[side] {
            let limbs = limbs::hand(hand.pose, fingers).enumerate();
            wanted.extend(limbs.map(|(index, limb)| (Role::Finger(side, index), Wanted::limb(limb))));
        } else {
            wanted.insert(Role::Hand(side), Wanted::plain(HANDS[side][usize::from(hand.grip)], hand.pose));
        }
    }
    let pointer = body.pointer.into_iter().flat_map(|ray| limbs::pointer(ray, &stage.panels)).enumerate();
    wanted.extend(pointer.map(|(index, limb)| (Role::Pointer(index), Wanted::limb(limb))));
    let arrow = body.head.zip(stage.beacon).and_then(|(head, beacon)| guide::arrow(head, beacon));
    wanted.extend(arrow.map(|pose| (Role::Arrow, Wanted::plain("arrow", pose))));
    wanted
}

pub(crate) fn place_things(
    shown: Res<Shown>,
    catalogue: Res<Catalogue>,
    (scenery, surround): (Option<Res<Scenery>>, Res<Surround>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut drawn: Query<(Entity, &Drawn, &mut Transform, &mut Marking)>,
    mut commands: Commands,
) {
    let graspable = scenery.as_ref().filter(|_| surround.0.is_none()).map_or(&[][..], |scenery| scenery.0.graspable());
    let mut wanted = wanted(&shown, graspable);
    for (entity, Drawn { role, model }, mut transform, mut marking) in &mut drawn {
        match (wanted.get(role), catalogue.models.get(Naming::read(model).model)) {
            (Some(want), Some(kit)) if want.model == model && !catalogue.is_changed() => {
                transform.set_if_neq(want.transform);
                marking.set_if_neq(want.marking(kit));
                wanted.remove(role);
            }
            _ => commands.entity(entity).despawn(),
        }
    }
    for (role, want) in wanted {
        let Naming { model, colour, .. } = Naming::read(want.model);
        if let Some(kit) = catalogue.models.get(model) {
            let tinted = colour.map(|colour| kit.tinted(colour, &mut meshes));
            let drawn = Drawn { role, model: want.model.to_owned() };
            let parent = commands.spawn((drawn, want.transform, want.marking(kit), Visibility::default())).id();
            tinted.as_ref().unwrap_or(kit).spawn(
                parent,
                &if matches!(role, Role::Pointer(_) | Role::Arrow) { AIDS } else { default() },
                &mut commands,
            );
        } else if !catalogue.models.is_empty() {
            warn_once!("the scene has no model `{}`, so it is not drawn", want.model);
        }
    }
}

/// Passes shades on to the meshes, and keeps a halo round those of a highlighted thing.
pub(crate) fn mark_things(
    things: Query<(Entity, &Marking, &Children), Or<(Changed<Marking>, Changed<Children>)>>,
    pieces: Query<
        (&Mesh3d, &Transform, Option<&MeshMaterial3d<Surface>>),
        (Without<MeshMaterial3d<Halo>>, Without<MeshMaterial3d<Animated>>),
    >,
    looks: Res<Assets<Surface>>,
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
        // An outline is the back of a copy, so through glass it would show whole and hide what is inside.
        let is_clear = |look: Option<&MeshMaterial3d<Surface>>| {
            look.and_then(|look| looks.get(look)).is_some_and(|look| look.alpha_mode() != AlphaMode::Opaque)
        };
        let all_clear = pieces.iter_many(children).all(|piece| is_clear(piece.2));
        for (mesh, place, _) in pieces.iter_many(children).filter(|piece| all_clear || !is_clear(piece.2)) {
            for layer in &catalogue.halos {
                let copy = (mesh.clone(), *place, MeshMaterial3d(layer.clone()), halo.clone(), NotShadowCaster, AIDS);
                commands.spawn((ChildOf(thing), copy));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use sightline_files::{Library, Source};
    use sightline_scene::Scene;
    use sightline_tick::Hand;

    use super::*;
    use crate::{Drawing, catalogue::replace_catalogue, imports::Flat};

    const SCENE: &str = "format = 'scene/1'
        room = { inside = { min = [-1, 0, -1], max = [1, 1, 1] }, start.at = [0, 0, 0] }
        models.whole.parts = [{ box = [1, 1, 1], material = 'glove' }]
        models.cut.parts = [{ ball = [1, 1, 1], material = 'glove' }]";

    /// After a frame: each model that is drawn and its height, the shades on them, and the number of halos.
    fn show(app: &mut App, things: &[Thing]) -> (Vec<(String, f32)>, Vec<u16>, usize) {
        app.world_mut().resource_mut::<Shown>().stage.things = things.to_vec();
        app.update();
        let world = app.world_mut();
        let (mut models, mut shades, mut halos) = (Vec::new(), Vec::new(), 0);
        for (drawn, place, children) in world.query::<(&Drawn, &Transform, &Children)>().iter(world) {
            models.push((drawn.model.clone(), place.translation.y));
            for child in children.iter().map(|child| world.entity(child)) {
                match child.contains::<MeshMaterial3d<Halo>>() {
                    true => halos += 1,
                    false => shades.push(child.get::<MeshTag>().unwrap().0 as u16),
                }
            }
        }
        (models, shades, halos)
    }

    #[test]
    fn entities_follow_the_stage_within_the_frame() {
        let scene = Scene::load(&Source::new("test", SCENE), &Library::default()).unwrap();
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default()));
        app.init_asset::<Mesh>().init_asset::<Image>().init_asset::<Surface>().init_asset::<Animated>();
        app.init_asset::<Flat>().init_asset::<StandardMaterial>().init_resource::<Surround>();
        app.init_asset::<Halo>().init_resource::<Shown>().init_resource::<Catalogue>();
        app.init_resource::<Drawing>().insert_resource(Scenery(Arc::new(scene)));
        app.add_systems(Startup, replace_catalogue).add_systems(Update, (place_things, mark_things).chain());
        let one = |model: &str, height, shade, halos| (vec![(model.to_owned(), height)], vec![shade], halos);

        let mut things = [Thing::new(7, "whole".into(), Pose::default())];
        assert_eq!(show(&mut app, &things), one("whole", 0.0, 0, 0));
        (things[0].pose.position.y, things[0].shade, things[0].highlighted) = (1.0, [2.0, 0.0], true);
        assert_eq!(show(&mut app, &things), one("whole", 1.0, 255, 2));
        assert_eq!(show(&mut app, &things), one("whole", 1.0, 255, 2), "halos do not pile up");
        things[0].model = "cut".into();
        assert_eq!(show(&mut app, &things), one("cut", 1.0, 255, 2));
        things[0].highlighted = false;
        assert_eq!(show(&mut app, &things), one("cut", 1.0, 255, 0));

        app.world_mut().resource_mut::<Shown>().body.hands[1] = Some(Hand { pose: Pose::default(), grip: true });
        assert_eq!(show(&mut app, &[]), one("right-hand-closed", 0.0, 0, 0));
    }
}
