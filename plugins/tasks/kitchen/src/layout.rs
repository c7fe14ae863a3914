//! The `[task]` table of a scene: what in the room can be used, and where it is. docs/kitchen.md explains each key.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use bevy_math::{Quat, Vec3, Vec3Swizzles};
use serde::Deserialize;
use sightline_files::{Library, Problems, Source, Spanned, suggest};
use sightline_scene::Scene;
use sightline_tick::{Pose, Room, Solid};

/// Of utensils, foods, fixtures and doors each. Their ids on the stage are spaced by this.
pub const MAX_EACH: usize = 100;

/// The models that show heat and liquids.
const EFFECTS: [&str; 9] =
    ["flame", "oven-glow", "water", "oil-film", "bubbles", "steam", "smoke", "water-stream", "oil-stream"];

#[derive(Deserialize)]
struct File {
    task: Option<Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    switches: Stand,
    utensils: BTreeMap<String, Spanned<Utensil>>,
    places: BTreeMap<String, Spanned<Vec<Stand>>>,
    foods: BTreeMap<String, Spanned<Food>>,
    fixtures: Vec<Spanned<Fixture>>,
    #[serde(default)]
    doors: Vec<Spanned<Door>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stand {
    at: Vec3,
    #[serde(default)]
    yaw_deg: f32,
}

impl Stand {
    fn pose(self) -> Pose {
        Pose::upright(self.at, self.yaw_deg.to_radians())
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Utensil {
    /// Its kind, and its model.
    #[serde(skip)]
    pub name: Arc<str>,
    #[serde(skip)]
    pub home: Pose,
    /// What is in a container.
    #[serde(skip)]
    pub label: Option<Arc<str>>,
    #[serde(rename = "use")]
    pub usage: Use,
    pub radius: f32,
    pub height: f32,
    #[serde(default)]
    pub floor: f32,
    pub grip: Vec3,
    #[serde(default)]
    pub tip: Vec3,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Use {
    Pan,
    Pot,
    Tray,
    Plate,
    Cut,
    Flip,
    Stir,
    Shake,
    Pour,
    /// Stands for an ingredient that has no model, and is put out only for one.
    Container,
}

impl Use {
    pub fn is_vessel(self) -> bool {
        matches!(self, Self::Pan | Self::Pot | Self::Tray | Self::Plate)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Food {
    /// Its kind, and its model when whole.
    #[serde(skip)]
    pub name: Arc<str>,
    pub at: Vec3,
    #[serde(default)]
    pub facing_deg: f32,
    pub supply: Arc<str>,
    pub cut: Option<Arc<str>>,
    pub radius: f32,
    pub height: f32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fixture {
    pub kind: FixtureKind,
    pub model: Arc<str>,
    pub at: Vec3,
    pub radius: f32,
    #[serde(default)]
    pub rest_deg: f32,
    pub spout: Option<Vec3>,
    pub knob: Option<Knob>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FixtureKind {
    Burner,
    Oven,
    Sink,
    Board,
    Bin,
    Mat,
}

impl FixtureKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Burner => "burner",
            Self::Oven => "oven",
            Self::Sink => "sink",
            Self::Board => "board",
            Self::Bin => "bin",
            Self::Mat => "mat",
        }
    }

    /// What its knob's levels are called.
    pub fn levels(self) -> &'static [&'static str] {
        match self {
            Self::Burner | Self::Oven => &["off", "low", "medium", "high"],
            Self::Sink => &["off", "on"],
            Self::Board | Self::Bin | Self::Mat => &[],
        }
    }

    /// Whether a utensil settles in its middle, and then counts as being there.
    pub fn takes(self, usage: Use) -> bool {
        match self {
            Self::Burner => matches!(usage, Use::Pan | Use::Pot),
            Self::Oven | Self::Sink => usage.is_vessel(),
            Self::Mat => usage == Use::Plate,
            Self::Board | Self::Bin => false,
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Knob {
    pub model: Arc<str>,
    pub at: Vec3,
    #[serde(default = "up")]
    pub axis: Vec3,
}

fn up() -> Vec3 {
    Vec3::Y
}

impl Knob {
    /// Turned clockwise by an angle.
    pub fn pose(&self, angle_rad: f32) -> Pose {
        Pose::new(self.at, Quat::from_rotation_arc(Vec3::Y, self.axis) * Quat::from_rotation_y(-angle_rad))
    }

    pub fn grip(&self) -> Vec3 {
        self.at + self.axis * 0.025
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Door {
    pub name: String,
    pub model: Arc<str>,
    pub hinge: Vec3,
    pub handle: Vec3,
    pub open_deg: f32,
    pub closes: Solid,
}

impl Door {
    /// `open` runs from 0 to 1.
    pub fn pose(&self, open: f32) -> Pose {
        Pose::upright(self.hinge, open * self.open_deg.to_radians())
    }
}

/// A kitchen before anyone has touched it.
#[derive(Debug, Clone)]
pub struct Layout {
    pub room: Room,
    pub switches: Pose,
    /// One for each that stands in the room.
    pub utensils: Vec<Utensil>,
    pub foods: Vec<Food>,
    pub fixtures: Vec<Fixture>,
    pub doors: Vec<Door>,
}

impl Layout {
    pub fn load(source: &Source, library: &Library) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let scene = problems.take(Scene::load(source, library));
        let Some(file) = problems.take(source.parse::<File>("scene", 1)) else { return Err(problems) };
        let Some(table) = file.task else {
            problems.push(source.problem(
                0..0,
                "there is no `[task]` table",
                "Copy the built-in kitchen's, and edit it.",
            ));
            return Err(problems);
        };
        let mut check = Check { source, scene: scene.as_ref(), problems };
        check.table(&table);
        let problems = check.problems;
        let Some(scene) = scene.filter(|_| problems.is_empty()) else { return Err(problems) };
        let table = table.into_inner();
        let utensils = table.places.iter().flat_map(|(name, places)| {
            let utensil = table.utensils[name].get_ref();
            places.get_ref().iter().map(|place| Utensil {
                name: name.as_str().into(),
                home: place.pose(),
                ..utensil.clone()
            })
        });
        Ok(Self {
            room: scene.room().clone(),
            switches: table.switches.pose(),
            utensils: utensils.collect(),
            foods: table
                .foods
                .into_iter()
                .map(|(name, food)| Food { name: name.into(), ..food.into_inner() })
                .collect(),
            fixtures: table.fixtures.into_iter().map(Spanned::into_inner).collect(),
            doors: table.doors.into_iter().map(Spanned::into_inner).collect(),
        })
    }

    /// Whether a scene file has a `[task]` table at all.
    pub fn is_in(source: &Source) -> bool {
        source.parse::<File>("scene", 1).map_or(true, |file| file.task.is_some())
    }

    /// The first fixture of a kind.
    pub fn fixture(&self, kind: FixtureKind) -> Option<usize> {
        self.fixtures.iter().position(|fixture| fixture.kind == kind)
    }

    pub fn food(&self, name: &str) -> Option<usize> {
        self.foods.iter().position(|food| &*food.name == name)
    }
}

struct Check<'a> {
    source: &'a Source,
    scene: Option<&'a Scene>,
    problems: Problems,
}

impl Check<'_> {
    fn table(&mut self, spanned: &Spanned<Table>) {
        let table = spanned.get_ref();
        let placed = table.places.values().map(|places| places.get_ref().len()).sum();
        let most = [placed, table.foods.len(), table.fixtures.len(), table.doors.len()].into_iter().max();
        let message = format!("there are more than {MAX_EACH} utensils, foods, fixtures or doors");
        self.require(most <= Some(MAX_EACH), spanned.span(), message, "Remove some.");
        let has_bin = table.fixtures.iter().any(|fixture| fixture.get_ref().kind == FixtureKind::Bin);
        self.require(has_bin, spanned.span(), "there is no bin for spoiled food", "Add a fixture of kind \"bin\".");
        EFFECTS.iter().for_each(|model| self.model(model, spanned.span()));
        for (name, utensil) in &table.utensils {
            let (span, utensil) = (utensil.span(), utensil.get_ref());
            self.model(name, span.clone());
            if utensil.usage == Use::Shake {
                self.model(&format!("sprinkle-{name}"), span.clone());
            }
            self.sizes(
                &[utensil.radius, utensil.height, utensil.floor + 0.001, utensil.grip.length() + utensil.tip.length()],
                span,
            );
        }
        for (name, places) in &table.places {
            let remedy = suggest(name, table.utensils.keys().map(String::as_str));
            self.require(table.utensils.contains_key(name), places.span(), format!("unknown utensil `{name}`"), remedy);
            places.get_ref().iter().for_each(|place| self.place(place.at, place.yaw_deg, places.span()));
        }
        for (name, food) in &table.foods {
            let (span, food) = (food.span(), food.get_ref());
            let models = [name.as_str(), &food.supply].into_iter().chain(food.cut.as_deref());
            models.for_each(|model| self.model(model, span.clone()));
            self.place(food.at, food.facing_deg, span.clone());
            self.sizes(&[food.radius, food.height], span);
        }
        table.fixtures.iter().for_each(|fixture| self.fixture(fixture.get_ref(), fixture.span()));
        for door in &table.doors {
            let (span, door) = (door.span(), door.get_ref());
            self.model(&door.model, span.clone());
            self.place(door.hinge, door.open_deg, span.clone());
            self.sizes(&[door.handle.length()], span.clone());
            let opens = (30.0..=170.0).contains(&door.open_deg.abs());
            self.require(opens, span, "this door cannot open", "Give an `open_deg` of 30 to 170, either way.");
        }
    }

    fn fixture(&mut self, fixture: &Fixture, span: Range<usize>) {
        let name = fixture.kind.name();
        self.model(&fixture.model, span.clone());
        self.place(fixture.at, fixture.rest_deg, span.clone());
        self.sizes(&[fixture.radius], span.clone());
        let wants_knob = !fixture.kind.levels().is_empty();
        let (needs, remedy) = if wants_knob { ("needs a", "Add one.") } else { ("takes no", "Remove it.") };
        self.require(wants_knob == fixture.knob.is_some(), span.clone(), format!("the {name} {needs} `knob`"), remedy);
        let has_spout = fixture.kind != FixtureKind::Sink || fixture.spout.is_some_and(|spout| spout.y > fixture.at.y);
        self.require(
            has_spout,
            span.clone(),
            "the sink needs a `spout` above it",
            "Give the point where water comes out.",
        );
        if let Some(knob) = &fixture.knob {
            self.model(&knob.model, span.clone());
            self.place(knob.at, 0.0, span.clone());
            self.require(knob.axis.is_normalized(), span, "the knob's `axis` is not 1 long", "Use one like [0, 0, 1].");
        }
    }

    fn model(&mut self, name: &str, span: Range<usize>) {
        if let Some(scene) = self.scene.filter(|scene| !scene.model_names().any(|known| known == name)) {
            self.require(false, span, format!("the scene has no model `{name}`"), suggest(name, scene.model_names()));
        }
    }

    fn place(&mut self, at: Vec3, angle_deg: f32, span: Range<usize>) {
        let inside = self.scene.is_none_or(|scene| scene.room().inside.contains(at));
        self.require(inside, span.clone(), format!("{at} is outside the room"), "Give metres within `room.inside`.");
        let around = |step: i32| at.xz() + bevy_math::Vec2::from_angle(step as f32 * 0.2) * 0.3 * (1 + step % 3) as f32;
        let reachable = self.scene.is_none_or(|scene| (0..96).any(|step| scene.room().is_free(around(step))));
        self.require(reachable || !inside, span.clone(), format!("nobody can stand within reach of {at}"), "Move it.");
        self.require(angle_deg.is_finite(), span, "an angle is not a number", "Give degrees.");
    }

    fn sizes(&mut self, sizes: &[f32], span: Range<usize>) {
        let sane = sizes.iter().all(|size| (0.001..=2.0).contains(size));
        self.require(sane, span, "a size here is out of range", "Give metres, from 0.001 to 2.");
    }

    fn require(&mut self, holds: bool, span: Range<usize>, message: impl Into<String>, remedy: impl Into<String>) {
        if !holds {
            self.problems.push(self.source.problem(span, message, remedy));
        }
    }
}
