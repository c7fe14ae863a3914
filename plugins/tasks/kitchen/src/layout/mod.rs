//! The `[task]` table of a scene: what in the room can be used, and where it is. docs/reference/kitchen.md explains
//! each key.

mod check;
mod table;

use std::sync::Arc;

use bevy_math::{Quat, Vec3};
use serde::Deserialize;
use sightline_files::{Library, Problems, Source};
use sightline_scene::Scene;
use sightline_tick::{Pose, Room, Solid};

use self::table::{Placed, Table};

/// Of utensils, foods, fixtures and doors each. Their ids on the stage are spaced by this.
pub const MAX_EACH: usize = 100;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Utensil {
    /// Its kind.
    #[serde(skip)]
    pub name: Arc<str>,
    #[serde(skip)]
    pub home: Pose,
    /// What is in a container.
    #[serde(skip)]
    pub label: Option<Arc<str>>,
    #[serde(rename = "use")]
    pub usage: Use,
    /// If that is not called as it is.
    pub model: Option<Arc<str>>,
    pub radius: f32,
    /// The radius of a vessel's floor, if its wall slopes.
    pub base: Option<f32>,
    pub height: f32,
    #[serde(default)]
    pub floor: f32,
    pub grip: Vec3,
    #[serde(default)]
    pub tip: Vec3,
    /// What comes out of it.
    pub loose: Option<Arc<Loose>>,
    /// Whether it is put out only for a menu that needs something extra.
    #[serde(default)]
    pub extra: bool,
}

impl Utensil {
    pub fn model(&self) -> &Arc<str> {
        self.model.as_ref().unwrap_or(&self.name)
    }

    /// The name of the ingredient that comes out of it.
    pub fn gives(&self) -> Arc<str> {
        if self.usage == Use::Jug { JUG_WATER.into() } else { self.label.as_ref().unwrap_or(&self.name).clone() }
    }
}

/// The ingredient that a jug gives. A vessel's own `water` is for boiling in.
pub const JUG_WATER: &str = "added_water";

/// An ingredient as it lies in a vessel.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loose {
    pub model: Arc<str>,
    pub form: Form,
    /// Its model in the air.
    pub stream: Option<Arc<str>>,
    /// The room that one gram, millilitre, spoonful or piece takes.
    #[serde(default = "one")]
    pub ml: f32,
    /// How many of those come out of a packet in a second.
    #[serde(default = "usual_rate")]
    pub rate: f32,
}

fn one() -> f32 {
    1.0
}

fn usual_rate() -> f32 {
    40.0
}

impl Loose {
    pub fn pieces(model: Arc<str>, ml: f32) -> Self {
        Self { model, form: Form::Pieces, stream: None, ml, rate: usual_rate() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Liquid,
    Powder,
    /// It keeps its shape until it is mixed in, as an egg does.
    Soft,
    Pieces,
}

/// How a mixture looks that has all of some ingredients.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blend {
    pub with: Vec<String>,
    pub raw: Arc<str>,
    pub fried: Option<Arc<str>>,
    pub stirred: Option<Arc<str>>,
}

/// The container for an ingredient that has no model, if one of `words` ends its name or there are none.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandIn {
    #[serde(default)]
    pub words: String,
    pub model: Arc<str>,
    pub loose: Arc<Loose>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Use {
    Pan,
    Pot,
    Tray,
    Plate,
    Bowl,
    Jug,
    /// A baking dish.
    Dish,
    Cut,
    Flip,
    Stir,
    Whisk,
    Shake,
    /// A bottle of oil.
    Pour,
    /// It pours its ingredient.
    Packet,
    /// Its ingredient is taken out with a spoon.
    Jar,
    /// Stands for an ingredient that has no model, and is put out only for one.
    Container,
}

impl Use {
    pub fn is_vessel(self) -> bool {
        matches!(self, Self::Pan | Self::Pot | Self::Tray | Self::Plate | Self::Bowl | Self::Jug | Self::Dish)
    }

    /// Whether it is long, and works with its tip.
    pub fn is_tool(self) -> bool {
        matches!(self, Self::Cut | Self::Flip | Self::Stir | Self::Whisk)
    }

    /// The water that it takes from the tap.
    pub fn litres(self) -> f32 {
        match self {
            Self::Pot => 2.0,
            Self::Jug => 1.0,
            _ => 0.0,
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Food {
    /// Its kind.
    #[serde(skip)]
    pub name: Arc<str>,
    /// Whether it stands for an ingredient that has no model, in a container's place and with its name on a label.
    #[serde(skip)]
    pub is_labelled: bool,
    /// When whole, if that is not called as it is.
    pub model: Option<Arc<str>>,
    #[serde(default = "nowhere")]
    pub at: Vec3,
    #[serde(default)]
    pub facing_deg: f32,
    pub supply: Option<Arc<str>>,
    pub cut: Option<Arc<str>>,
    pub radius: f32,
    pub height: f32,
    #[serde(default)]
    pub cracks: bool,
    #[serde(default)]
    pub melts: bool,
    /// Once it is cracked or melted.
    pub loose: Option<Arc<Loose>>,
    /// As [`Utensil::extra`].
    #[serde(default)]
    pub extra: bool,
}

fn nowhere() -> Vec3 {
    Vec3::NAN
}

impl Food {
    pub fn model(&self) -> &Arc<str> {
        self.model.as_ref().unwrap_or(&self.name)
    }

    /// From the middle of its supply to the side.
    pub fn supply_radius(&self) -> f32 {
        if self.is_labelled { 0.07 } else { 0.13 }
    }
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
    pub blends: Vec<Blend>,
    pub stand_ins: Vec<StandIn>,
    /// Stands for an ingredient that has no model and is to be cut.
    pub produce: Option<Food>,
}

impl Layout {
    pub fn load(source: &Source, library: &Library) -> Result<Self, Problems> {
        let remedy = "Include the built-in `kitchen`, and add what is different.";
        Self::of(&Scene::load(source, library)?)?
            .ok_or_else(|| source.problem(0..0, "there is no `[task]` table", remedy).into())
    }

    /// `None` for a scene that has no `[task]` table.
    pub fn of(scene: &Scene) -> Result<Option<Self>, Problems> {
        fn values<T>(entries: Vec<Placed<T>>) -> Vec<T> {
            entries.into_iter().map(|(value, _)| value).collect()
        }
        let table = Table::read(scene.task_files())?;
        let Some(origin) = &table.origin else { return Ok(None) };
        check::check(&table, origin, scene).or(())?;
        let utensils = table.places.iter().flat_map(|(name, (places, _))| {
            let utensil = &table.utensils[name].0;
            places.iter().map(|place| Utensil { name: name.as_str().into(), home: place.pose(), ..utensil.clone() })
        });
        let named = |name: &str, food: Food| Food { name: name.into(), ..food };
        Ok(Some(Self {
            room: scene.room().clone(),
            switches: table.switches.map(|stand| stand.pose()).unwrap_or_default(),
            utensils: utensils.collect(),
            foods: table.foods.into_iter().map(|(name, (food, _))| named(&name, food)).collect(),
            fixtures: values(table.fixtures),
            doors: values(table.doors),
            blends: values(table.blends),
            stand_ins: values(table.stand_ins),
            produce: table.produce.map(|(food, _)| named("produce", food)),
        }))
    }

    /// The first fixture of a kind.
    pub fn fixture(&self, kind: FixtureKind) -> Option<usize> {
        self.fixtures.iter().position(|fixture| fixture.kind == kind)
    }

    pub fn food(&self, name: &str) -> Option<usize> {
        self.foods.iter().position(|food| &*food.name == name)
    }
}
