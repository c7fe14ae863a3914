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

/// Casts ray after ray at a stage that changes little. It finds what [`Surfaces::meet`] does, but remembers each
/// thing's model, and passes over the things that a ray is nowhere near.
#[derive(Debug, Clone)]
pub struct Caster {
    surfaces: Surfaces,
    /// For each place among the stage's things.
    known: Vec<Known>,
}

#[derive(Debug, Clone)]
struct Known {
    model: Arc<str>,
    /// With how far it reaches from its origin.
    tree: Option<(Arc<Tree>, f32)>,
    surrounds: bool,
}

impl Caster {
    /// What it casts at.
    pub fn surfaces(&self) -> &Surfaces {
        &self.surfaces
    }

    /// At these surfaces.
    pub fn new(surfaces: Surfaces) -> Self {
        Self { surfaces, known: Vec::new() }
    }

    /// As [`Surfaces::meet`].
    pub fn meet<'a>(&'a mut self, stage: &'a Stage, ray: &Ray) -> Option<(Vec3, Object<'a>)> {
        self.learn(&stage.things);
        let ahead = ray.direction.normalize();
        let near = stage.things.iter().zip(&self.known).filter_map(|(thing, known)| {
            let (tree, reach) = known.tree.as_ref()?;
            // The margins are far above any error of rounding.
            let reach = reach * thing.scale.max_element().max(1e-4) * 1.01 + 0.01;
            let offset = thing.pose.position - ray.origin;
            let is_far = (offset - ahead * offset.dot(ahead).max(0.0)).length_squared() > reach * reach;
            (!is_far).then_some((&**tree, thing))
        });
        let shows_props = !self.known.iter().any(|known| known.surrounds);
        self.surfaces.first_met(self.surfaces.with_props(near, &stage.things, shows_props), &stage.panels, ray)
    }

    fn learn(&mut self, things: &[Thing]) {
        for (at, thing) in things.iter().enumerate() {
            if self.known.get(at).is_some_and(|known| Arc::ptr_eq(&known.model, &thing.model)) {
                continue;
            }
            let found = self.surfaces.model(thing);
            let tree = found.map(|(tree, _)| (tree.clone(), tree.bounds.0.abs().max(tree.bounds.1.abs()).length()));
            let known = Known { model: thing.model.clone(), tree, surrounds: found.is_some_and(|(_, it)| *it) };
            self.known.splice(at..self.known.len().min(at + 1), [known]);
        }
        self.known.truncate(things.len());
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
        self.first_met(self.in_view(things), panels, ray)
    }

    fn first_met<'a>(
        &'a self,
        in_view: impl Iterator<Item = (&'a Tree, Option<&'a Thing>)>,
        panels: &'a [Panel],
        ray: &Ray,
    ) -> Option<(Vec3, Object<'a>)> {
        let mut nearest = (f32::INFINITY, None);
        for (tree, thing) in in_view {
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

    fn in_view<'a>(&'a self, things: &'a [Thing]) -> impl Iterator<Item = (&'a Tree, Option<&'a Thing>)> {
        let shows_props = !things.iter().any(|thing| self.model(thing).is_some_and(|(_, surrounds)| *surrounds));
        self.with_props(things.iter().filter_map(|thing| Some((&*self.model(thing)?.0, thing))), things, shows_props)
    }

    /// The props unless something hides them, some of the things, and what is graspable and not among all things.
    fn with_props<'a>(
        &'a self,
        some: impl Iterator<Item = (&'a Tree, &'a Thing)>,
        all: &'a [Thing],
        shows_props: bool,
    ) -> impl Iterator<Item = (&'a Tree, Option<&'a Thing>)> {
        let at_home = crate::at_home(&self.graspable, all).filter(move |_| shows_props);
        let things = some
            .filter(|(_, thing)| thing.scale != Vec3::ZERO)
            .chain(at_home.filter_map(|thing| Some((&*self.model(thing)?.0, thing))));
        shows_props.then_some((&*self.props, None)).into_iter().chain(things.map(|(tree, thing)| (tree, Some(thing))))
    }

    fn model(&self, thing: &Thing) -> Option<&(Arc<Tree>, bool)> {
        self.models.get(Naming::of(thing).model)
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
