//! One meal: the kitchen, the assistant that guides in it, and what is measured.

mod adopting;
mod indicating;
mod labels;
mod measures;
mod signs;

use std::sync::Arc;

use bevy_app::{App, Plugin};
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
pub use measures::MEASURES;
use sightline_guidance::{Activity, Change, Event, Step, Targets};
use sightline_language::Blank;
use sightline_trial::{Tick, TickSystems, TrialApp};
use sightline_trial_cues::{self as cues, CueSystems, Cues, CuesPlugin, Indicated};
use sightline_trial_guidance::{Assistance, Guidance, GuidancePlugin, GuidanceSystems, Guided, Memory};

use self::signs::Watching;
use crate::{
    chore::Chore,
    signs::Signs,
    simulation::{Identity, Kitchen, KitchenPlugin, KitchenSystems, Part, Served},
};

/// The modalities that a simulated cook makes use of, and the place of each among them.
const NOTICED: [&str; 3] = [cues::HUD, cues::HIGHLIGHT, cues::SPEECH];
pub const HUD: usize = 0;
pub const HIGHLIGHT: usize = 1;
pub const SPEECH: usize = 2;

/// What is to be cooked.
#[derive(Resource, Clone)]
pub struct Menu {
    pub activity: Arc<Activity>,
    pub signs: Arc<Signs>,
}

/// Joins the kitchen to an assistant, shows its guidance, and measures.
pub struct MealPlugin {
    pub assistance: Assistance,
    pub signs: Arc<Signs>,
    pub kitchen: KitchenPlugin,
    pub memory: Memory,
    pub has_speech: bool,
    pub seed: u64,
}

impl Plugin for MealPlugin {
    fn build(&self, app: &mut App) {
        let (assistance, layout) = (self.assistance.clone(), &self.kitchen.layout);
        let menu = Menu { activity: assistance.activity.clone(), signs: self.signs.clone() };
        let (things, memory, terms) = (self.kitchen.things(), self.memory.clone(), measures::TERMS);
        let cues = CuesPlugin { room: layout.room.clone(), switches: layout.switches, has_speech: self.has_speech };
        app.world_mut().spawn(Watching::default());
        let after_planning = (
            indicating::count_signs.run_if(signs::has_signs),
            end_dishes,
            signs::give_back.run_if(signs::has_signs),
            adopting::adopt.run_if(adopting::is_needed),
            indicating::shut_doors,
            indicating::indicate,
        );
        app.add_plugins((
            self.kitchen.clone(),
            GuidancePlugin { assistance, things, memory, terms, seed: self.seed },
            cues,
        ))
        .insert_resource(menu)
        .init_resource::<measures::Touched>()
        .configure_sets(Tick, CueSystems::Press.before(KitchenSystems::Move))
        .add_systems(
            Tick,
            (
                (signs::watch.run_if(signs::has_signs), measures::record_actions)
                    .chain()
                    .before(GuidanceSystems::Track)
                    .in_set(TickSystems::Assist),
                after_planning.chain().in_set(CueSystems::Indicate),
                labels::show_labels.after(KitchenSystems::Show).before(CueSystems::Show).in_set(TickSystems::Present),
            ),
        )
        .add_outcome(measures::outcome)
        .set_situation(situation)
        .add_view::<Meal>()
        .add_view::<Seen>();
    }
}

/// Leaves the things of a finished dish alone.
fn end_dishes(
    mut guided: MessageReader<Guided>,
    guidance: Guidance,
    items: Query<(Entity, &Identity)>,
    mut commands: Commands,
) {
    if guided.read().filter(|event| matches!(event.0, Event::Changed(Change::TaskDone { .. }))).count() > 0 {
        for (item, _) in items.iter().filter(|(_, item)| guidance.tracker().is_retired(item.id)) {
            commands.entity(item).insert(Served);
        }
    }
}

fn situation(guidance: Guidance) -> Option<String> {
    let cue = guidance.cue()?;
    let dish = cue.task.map(|dish| format!(" {dish}")).unwrap_or_default();
    Some(format!("They are cooking{dish}. The current step is: {}", cue.text))
}

/// Reads all that the cook can see and hear.
#[derive(SystemParam)]
pub struct Meal<'w, 's> {
    pub kitchen: Kitchen<'w, 's>,
    guidance: Guidance<'w, 's>,
    menu: Res<'w, Menu>,
    cues: Cues<'w, 's>,
    watching: Single<'w, 's, &'static Watching>,
}

/// That, with what the cue is about.
pub type Seen = (Meal<'static, 'static>, Res<'static, Indicated>);

/// All that the guidance conveys at one moment.
pub struct Shown<'a> {
    /// Changes with each new cue.
    pub number: usize,
    /// What the sentence means, if it is on the display or was said.
    pub words: Option<(&'a Step, Targets)>,
    /// What the line under the sentence, or the highlights, say is next in a confirmed step.
    pub errand: Option<Chore>,
    pub highlighted: Vec<Part>,
    /// In the order of [`NOTICED`], which is that of their switches.
    pub on: [bool; 3],
    pub available: [bool; 3],
}

impl Meal<'_, '_> {
    /// The simulated cook learns of the guidance through this alone.
    pub fn shown(&self, indicated: &Indicated) -> Shown<'_> {
        let on = NOTICED.map(|modality| self.cues.is_on(modality));
        let cue = self.guidance.cue().filter(|_| self.cues.has_words());
        Shown {
            number: self.guidance.cues_given(),
            words: cue.map(|cue| (cue.step, cue.targets)),
            errand: self.errand().map(|(chore, ..)| chore),
            highlighted: indicated.things.iter().filter(|_| on[HIGHLIGHT]).map(|id| Part::of(*id)).collect(),
            on,
            available: NOTICED.map(|modality| self.cues.switch_of(modality).is_some()),
        }
    }

    /// As [`Cues::button`].
    pub fn button(&self) -> Option<Vec3> {
        self.cues.button()
    }

    /// One of our texts in the participant's language, with parts for its `{item}`, and its `{to}` or `{with}`.
    pub fn phrase(&self, text: &str, parts: &[Part]) -> String {
        let names = Vec::from_iter(parts.iter().map(|part| self.name_of(*part)));
        let blanks = [("item", 0), ("to", 1), ("with", 1)].into_iter();
        let blanks = blanks.filter_map(|(blank, at)| Some((blank, Blank::Name(names.get(at)?))));
        self.cues.language().fill(text, &Vec::from_iter(blanks))
    }

    /// What the guidance calls a part, before any translation.
    pub fn name_of(&self, part: Part) -> String {
        let layout = &self.kitchen.layout;
        let kind = match self.kitchen.holder(part) {
            Part::Item(id) => self
                .kitchen
                .item(id)
                .map_or("", |item| item.utensil().and_then(|utensil| utensil.spec.label.as_ref()).unwrap_or(item.kind)),
            Part::Supply(index) => &layout.foods[index].name,
            Part::Fixture(index) => layout.fixtures[index].kind.name(),
            Part::Knob(index) if layout.fixtures[index].spout.is_some() => "tap",
            Part::Knob(index) => return format!("{}'s knob", layout.fixtures[index].kind.name()),
            Part::Door(index) => &layout.doors[index].name,
        };
        self.menu.activity.name_of(kind).unwrap_or(kind).to_owned()
    }
}
