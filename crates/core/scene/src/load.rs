//! Reads a scene and what it includes, then checks the names that tie them together.

use std::collections::BTreeMap;

use sightline_files::{Library, Problems, Shelf, Source, Spanned, suggest};
use sightline_tick::Room;

use crate::{
    Light, Material, Scene,
    areas::{Groups, Pattern},
    check::Checker,
    file::{Area, File},
    part::{Content, Design},
};

const VERSION: u32 = 1;
const MAX_INCLUDE_DEPTH: usize = 8;
const MAX_FILES: usize = 64;
const MAX_NAMES: usize = 2000;
pub(crate) const MAX_LIGHTS: usize = 32;
const MAX_MODEL_DEPTH: usize = 8;
pub(crate) const MAX_TRIANGLES: u64 = 4_000_000;

#[derive(Default)]
struct Loader {
    room: Option<(Room, Option<Design>)>,
    groups: Groups,
    graspable: Vec<Pattern>,
    materials: BTreeMap<String, Material>,
    models: BTreeMap<String, Design>,
    props: BTreeMap<String, Design>,
    lights: BTreeMap<String, Light>,
    problems: Problems,
    /// The files being read, outermost first.
    open: Vec<Source>,
    /// The files read to their end.
    read: Vec<Source>,
    /// Those of them that have a `[task]` table.
    task_files: Vec<Source>,
    /// A file could not be read, so the names it declares are missing through no fault of those who use them.
    incomplete: bool,
}

pub(crate) fn load(source: &Source, library: &Library) -> Result<Scene, Problems> {
    let mut loader = Loader::default();
    loader.read(&Source::new("built-in hands and arrow", include_str!("base.toml")), library);
    loader.read(source, library);
    let Loader { room, groups, graspable, materials, models, props, lights, task_files, mut problems, .. } = loader;
    if loader.incomplete {
        return Err(problems);
    }
    let mut links = Links { materials: &materials, models: &models, problems: &mut problems, costs: BTreeMap::new() };
    links.check(&props);
    let Some((room, file)) = room else {
        let remedy = "Add `[room]` with `inside` and `start` or with `gltf`, or include a scene that has one.";
        problems.push(source.problem(0..0, "this scene has no `[room]`", remedy));
        return Err(problems);
    };
    let (lights, trees) =
        (lights.into_values().collect(), library.once(&format!("trees of {}", source.name()), Default::default));
    let (loose, loosened, at_home, surfaces) = Default::default();
    let mut scene = Scene {
        room,
        materials,
        models,
        props,
        lights,
        task_files,
        groups,
        loose,
        loosened,
        graspable: at_home,
        trees,
        surfaces,
    };
    file.iter().for_each(|file| scene.add_room(file));
    scene.add_stimuli(library, &mut problems);
    scene.add_materials(source, &mut problems);
    // A group may be of a room that a later trial names, so only a whole study can tell that it matches nothing.
    scene.check_graspable(&graspable, &mut problems);
    if problems.is_empty() {
        scene.loosen(&graspable);
    }
    problems.or(scene)
}

/// The same file may be reached by differently spelled paths.
fn same(a: &Source, b: &Source) -> bool {
    let place = |source: &Source| source.path().and_then(|path| path.canonicalize().ok());
    a.text() == b.text() && place(a) == place(b)
}

impl Loader {
    fn read(&mut self, source: &Source, library: &Library) {
        let Some(file) = self.problems.take(source.parse::<File>("scene", VERSION)) else {
            self.incomplete = true;
            return;
        };
        self.open.push(source.clone());
        for name in &file.include {
            if self.open.len() > MAX_INCLUDE_DEPTH || self.open.len() + self.read.len() > MAX_FILES {
                let message = format!("a scene has at most {MAX_FILES} files, included {MAX_INCLUDE_DEPTH} deep");
                self.problems.push(source.problem(name.span(), message, "Join some of the files."));
                self.incomplete = true;
                break;
            }
            match self.problems.take(library.follow(Shelf::Scenes, name, source)) {
                None => self.incomplete = true,
                Some(next) if self.open.iter().any(|open| same(open, &next)) => {
                    let message = format!("`{}` includes this file in turn", name.get_ref());
                    self.problems.push(source.problem(name.span(), message, "Remove one of the two includes."));
                }
                // Reading it again would undo what has overridden it since.
                Some(next) if self.read.iter().any(|read| same(read, &next)) => {}
                Some(next) => self.read(&next, library),
            }
        }
        self.read.extend(self.open.pop());
        self.task_files.extend(file.task.is_some().then(|| source.clone()));
        self.declare(source, &file, library);
    }

    fn declare(&mut self, source: &Source, file: &File, library: &Library) {
        let mut check = Checker { source, library, problems: &mut self.problems };
        let names = self.materials.len() + self.models.len() + self.props.len();
        if names + file.materials.len() + file.models.len() + file.props.len() > MAX_NAMES {
            let message = format!("a scene has at most {MAX_NAMES} materials, models and props");
            check.fault(&(0..0), message, "Use `repeat`, `tint` and `scale` to make several from one.");
            self.incomplete = true;
            return;
        }
        if let Some(room) = &file.room {
            self.room = check.room(room);
            self.incomplete |= self.room.is_none();
        }
        let pattern = |name| Pattern::new(name, source);
        self.graspable.extend(file.graspable.iter().chain(file.room.iter().flat_map(|it| &it.graspable)).map(pattern));
        for (name, members) in &file.areas {
            self.groups.0.retain(|(known, _)| known != name.get_ref());
            self.groups.0.push((name.get_ref().clone(), members.iter().map(pattern).collect()));
        }
        for (name, area) in file.models.values().flat_map(|model| &model.areas) {
            let Area::Objects(members) = area else { continue };
            let members = members.iter().map(|member| Pattern::new(&Spanned::new(name.span(), member.clone()), source));
            self.groups.0.push((name.get_ref().clone(), members.collect()));
        }
        for (name, _) in file.props.iter().filter(|(_, prop)| prop.room.is_some() || prop.panorama.is_some()) {
            check.fault(&name.span(), "a prop cannot be a `room` or a `panorama`", "Declare it under `[models]`.");
        }
        for (name, material) in &file.materials {
            self.materials.insert(name.get_ref().clone(), check.material(material));
        }
        for (written, designs) in [(&file.models, &mut self.models), (&file.props, &mut self.props)] {
            for (name, model) in written {
                designs.insert(name.get_ref().clone(), check.design(name.span(), model));
            }
        }
        for (name, light) in &file.lights {
            self.lights.insert(name.get_ref().clone(), check.light(&name.span(), light));
            if self.lights.len() > MAX_LIGHTS {
                let remedy = "Remove some; a material's `glow` costs nothing.";
                check.fault(&name.span(), format!("a scene has at most {MAX_LIGHTS} lights"), remedy);
                break;
            }
        }
    }
}

/// Follows the names in models.
struct Links<'a> {
    materials: &'a BTreeMap<String, Material>,
    models: &'a BTreeMap<String, Design>,
    problems: &'a mut Problems,
    costs: BTreeMap<&'a str, Cost>,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    /// At most.
    triangles: u64,
    /// Of models within models.
    depth: usize,
}

impl<'a> Links<'a> {
    fn check(&mut self, props: &'a BTreeMap<String, Design>) {
        let models = self.models.iter().map(|(name, design)| (vec![name.as_str()], design));
        let all = models.chain(props.values().map(|design| (Vec::new(), design)));
        let costs: Vec<_> = all.map(|(mut path, design)| (self.cost(design, &mut path).triangles, design)).collect();
        // A file has a limit of its own, which counts here only where it is copied.
        let total = costs.iter().filter(|(_, design)| !design.parts.is_empty());
        let total = total.fold(0, |sum: u64, (triangles, _)| sum.saturating_add(*triangles));
        if let Some((_, largest)) = costs.iter().max_by_key(|cost| cost.0).filter(|_| total > MAX_TRIANGLES) {
            let message = format!("a scene has at most {MAX_TRIANGLES} triangles, and this model has the most");
            self.problems.push(largest.source.problem(largest.span.clone(), message, "Lower `count` or `sides`."));
        }
    }

    fn cost(&mut self, design: &'a Design, path: &mut Vec<&'a str>) -> Cost {
        let imported = design.pieces.iter().map(|piece| piece.mesh.triangles.len() as u64).sum::<u64>();
        // Even an empty model costs something, or copies of copies of it would be free and endless.
        let mut total = Cost { triangles: 1 + imported, depth: 0 };
        for part in &design.parts {
            if let Some(name) = part.material.as_ref().filter(|name| !self.materials.contains_key(name.get_ref())) {
                let remedy = suggest(name.get_ref(), self.materials.keys().map(String::as_str));
                let message = format!("there is no material `{}`", name.get_ref());
                self.problems.push(design.source.problem(name.span(), message, remedy));
            }
            let each = match &part.content {
                Content::Shape(shape) => Cost { triangles: shape.most_triangles(), depth: 0 },
                Content::Model(name) => self.nested(name.get_ref(), path).unwrap_or_else(|(message, remedy)| {
                    self.problems.push(design.source.problem(name.span(), message, remedy));
                    Cost::default()
                }),
            };
            total.triangles = total.triangles.saturating_add(each.triangles.saturating_mul(part.copies()));
            total.depth = total.depth.max(each.depth);
        }
        total
    }

    fn nested(&mut self, name: &'a str, path: &mut Vec<&'a str>) -> Result<Cost, (String, String)> {
        let Some(design) = self.models.get(name) else {
            return Err((format!("there is no model `{name}`"), suggest(name, self.models.keys().map(String::as_str))));
        };
        if path.contains(&name) {
            return Err((format!("`{name}` is a part of itself"), "Remove this part, or name another model.".into()));
        }
        let too_deep = || (format!("models nest at most {MAX_MODEL_DEPTH} deep"), "Join some of them.".into());
        if !self.costs.contains_key(name) {
            if path.len() > MAX_MODEL_DEPTH {
                return Err(too_deep());
            }
            path.push(name);
            let cost = self.cost(design, path);
            path.pop();
            self.costs.insert(name, cost);
        }
        let cost = self.costs[name];
        if cost.depth >= MAX_MODEL_DEPTH { Err(too_deep()) } else { Ok(Cost { depth: cost.depth + 1, ..cost }) }
    }
}
