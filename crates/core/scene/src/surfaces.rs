//! Where a ray lands: on a panel, a thing or the room, by their own triangles.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use bevy_math::Vec3;
use sightline_tick::{Panel, Ray, Stage, Thing};

use crate::{Model, Naming, Scene, tree::Tree};

/// What a ray ends on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Object<'a> {
    /// An area of the scene: a prop, an object of its room, or a group of them.
    Prop(&'a str),
    /// On the stage. A room, a picture or a panorama also tells which of its areas, if any.
    Thing(&'a Thing, Option<&'a str>),
    /// On the stage.
    Panel(&'a Panel),
}

impl<'a> Object<'a> {
    /// What tables call it.
    pub fn name(self) -> &'a str {
        match self {
            Self::Prop(area) | Self::Thing(_, Some(area)) => area,
            Self::Thing(thing, None) => Naming::of(thing).name,
            Self::Panel(panel) => &panel.id,
        }
    }
}

/// The trees that scenes of one file have in common, by model. That of the props has no name.
#[derive(Debug, Default)]
pub(crate) struct Trees(Mutex<BTreeMap<Option<String>, Arc<Tree>>>);

/// A scene's opaque triangles, sorted for rays.
#[derive(Debug, Clone)]
pub struct Surfaces {
    props: Arc<Tree>,
    /// Each with whether it hides the props.
    models: BTreeMap<String, (Arc<Tree>, bool)>,
    graspable: Vec<Thing>,
}

/// Casts ray after ray at a stage that changes little. It finds what [`Surfaces::meet`] does, but passes over the
/// things that a ray is nowhere near without looking their models up.
#[derive(Debug, Clone)]
pub struct Caster {
    surfaces: Surfaces,
    /// For each place on the stage, the model that was last there and its [`Surfaces::reach`].
    reaches: Vec<(Arc<str>, f32)>,
    near: Vec<Thing>,
}

impl Caster {
    /// At these surfaces.
    pub fn new(surfaces: Surfaces) -> Self {
        Self { surfaces, reaches: Vec::new(), near: Vec::new() }
    }

    /// As [`Surfaces::meet`].
    pub fn meet<'a>(&'a mut self, stage: &'a Stage, ray: &Ray) -> Option<(Vec3, Object<'a>)> {
        self.near.clear();
        for (at, thing) in stage.things.iter().enumerate() {
            if !self.reaches.get(at).is_some_and(|(model, _)| Arc::ptr_eq(model, &thing.model)) {
                let known = (thing.model.clone(), self.surfaces.reach(Naming::of(thing).model));
                match self.reaches.get_mut(at) {
                    Some(old) => *old = known,
                    None => self.reaches.push(known),
                }
            }
            // The margins are far above any error of rounding.
            let reach = self.reaches[at].1 * thing.scale.max_element().max(1e-4) * 1.01 + 0.01;
            let aside = (thing.pose.position - ray.origin).cross(ray.direction);
            let is_far = aside.length_squared() > reach * reach * ray.direction.length_squared();
            if !is_far {
                self.near.push(thing.clone());
            }
        }
        self.surfaces.meet_among(&self.near, &stage.panels, ray)
    }
}

impl Surfaces {
    pub(crate) fn new(scene: &Scene) -> Self {
        let mut known = scene.trees.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut tree = |name: Option<&str>| {
            let areas = || -> Vec<(Option<String>, Model)> {
                name.map_or_else(|| scene.prop_areas().collect(), |name| scene.model_areas(name))
            };
            known.entry(name.map(String::from)).or_insert_with(|| Tree::new(&areas(), &scene.materials).into()).clone()
        };
        let models = scene.model_names().map(|name| (name.to_owned(), (tree(Some(name)), scene.surrounds(name))));
        Self { models: models.collect(), props: tree(None), graspable: scene.graspable().into() }
    }

    /// The first thing that a ray meets, as the participant saw it: a heads-up display hides even what is nearer.
    pub fn meet<'a>(&'a self, stage: &'a Stage, ray: &Ray) -> Option<(Vec3, Object<'a>)> {
        self.meet_among(&stage.things, &stage.panels, ray)
    }

    /// The same, for the parts of a stage.
    pub fn meet_among<'a>(&'a self, things: &'a [Thing], panels: &'a [Panel], ray: &Ray) -> Option<(Vec3, Object<'a>)> {
        let mut nearest = (f32::INFINITY, None);
        for (tree, thing) in self.in_view(things) {
            let own = thing.map_or(*ray, |thing| {
                // The direction is scaled with the rest, so distances along it stay those of the world.
                let (local, scale) = (thing.pose.inverse(), thing.scale.max(Vec3::splat(1e-4)));
                Ray { origin: local.point(ray.origin) / scale, direction: local.rotation * ray.direction / scale }
            });
            if let Some((distance, area)) = tree.cast(&own, nearest.0) {
                nearest = (distance, Some(self.object(thing, area)));
            }
        }
        let panels = panels.iter().filter_map(|panel| Some((panel.hit(ray)?.1, panel)));
        let panel = panels.filter(|&(at, panel)| panel.overlay || at <= nearest.0).min_by(|a, b| a.0.total_cmp(&b.0));
        let (distance, object) = panel.map_or(nearest, |(distance, panel)| (distance, Some(Object::Panel(panel))));
        Some((ray.at(distance), object?))
    }

    /// All that could be looked at, each with points of the world that are spread over it, from its middle outwards.
    pub fn objects<'a>(&'a self, things: &'a [Thing]) -> impl Iterator<Item = (Object<'a>, Vec<Vec3>)> {
        self.in_view(things).flat_map(move |(tree, thing)| {
            let placed = move |at: &Vec3| thing.map_or(*at, |thing| thing.pose.point(at * thing.scale));
            tree.areas()
                .map(move |area| (self.object(thing, area.name.as_deref()), area.spots.iter().map(placed).collect()))
        })
    }

    /// Each area of the scene that the gaze can meet and that stands still, with its lowest and its highest corner.
    pub fn areas(&self) -> impl Iterator<Item = (&str, (Vec3, Vec3))> {
        self.props.areas().map(|area| (area.name.as_deref().unwrap_or_default(), area.bounds))
    }

    /// The lowest and the highest corner of a model, in its own space.
    pub fn bounds(&self, model: &str) -> Option<(Vec3, Vec3)> {
        self.models.get(model).map(|(tree, _)| tree.bounds)
    }

    /// How far from its origin a model can matter to a ray. One that hides props matters wherever it is.
    fn reach(&self, model: &str) -> f32 {
        match self.models.get(model) {
            _ if self.graspable.iter().any(|prop| *prop.model == *model) => f32::INFINITY,
            Some((_, true)) => f32::INFINITY,
            Some((tree, false)) => tree.bounds.0.abs().max(tree.bounds.1.abs()).length(),
            None => 0.0,
        }
    }

    /// The props unless something hides them, the things, and what is graspable and not among those.
    fn in_view<'a>(&'a self, things: &'a [Thing]) -> impl Iterator<Item = (&'a Tree, Option<&'a Thing>)> {
        let model = |thing: &Thing| self.models.get(Naming::of(thing).model);
        let shows_props = !things.iter().filter_map(model).any(|(_, surrounds)| *surrounds);
        let at_home = crate::at_home(&self.graspable, things).filter(move |_| shows_props);
        let things = things
            .iter()
            .filter(|thing| thing.scale != Vec3::ZERO)
            .chain(at_home)
            .filter_map(move |thing| Some((&*model(thing)?.0, Some(thing))));
        shows_props.then_some((&*self.props, None)).into_iter().chain(things)
    }

    /// A graspable prop is a prop, wherever it is.
    fn object<'a>(&self, thing: Option<&'a Thing>, area: Option<&'a str>) -> Object<'a> {
        match thing {
            Some(thing) if thing.model.starts_with(crate::naming::GRASPABLE) => Object::Prop(Naming::of(thing).name),
            Some(thing) => Object::Thing(thing, area),
            None => Object::Prop(area.unwrap_or_default()),
        }
    }
}
