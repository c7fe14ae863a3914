//! One meal: the kitchen, the assistant that guides in it, and what is measured.

mod adopting;
mod announcing;
mod confirming;
mod display;
mod dodging;
mod following;
mod highlights;
mod measures;
mod signs;
mod switches;
mod timeline;

use std::sync::Arc;

use bevy_app::{App, Plugin};
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
pub use measures::{MEASURES, Memory};
use sightline_guidance::{Activity, Change, Event, Policy, Step, Targets};
use sightline_trial::{Clock, Finished, Tick, TickSystems, TrialApp};
use sightline_trial_gaze::{GazePlugin, GazeSelector, GazeSystems, GazeTargets};
use sightline_trial_guidance::{Guidance, GuidancePlugin, GuidanceSystems, Guided};

use self::{
    announcing::Announced, confirming::Confirming, dodging::Dodge, following::Follower, signs::Watching,
    switches::Switches,
};
use crate::{
    chore::Chore,
    signs::Signs,
    simulation::{Identity, Kitchen, KitchenPlugin, KitchenSystems, Part, Served},
};

/// The places of the modalities in [`MODALITIES`](crate::abilities::MODALITIES).
pub const HUD: usize = 0;
pub const HIGHLIGHT: usize = 1;
pub const SPEECH: usize = 2;

/// What is to be cooked, and for how long at most.
#[derive(Resource, Clone)]
pub struct Menu {
    pub activity: Arc<Activity>,
    pub signs: Arc<Signs>,
    pub limit_ticks: u64,
    /// A confirmed wait with more than this left may be skipped.
    pub skips_over_s: f64,
}

/// Joins the kitchen to an assistant, shows its guidance, and measures.
pub struct MealPlugin {
    pub menu: Menu,
    pub kitchen: KitchenPlugin,
    pub policy: Policy,
    pub memory: Memory,
    pub has_speech: bool,
}

impl Plugin for MealPlugin {
    fn build(&self, app: &mut App) {
        let (activity, mut policy) = (self.menu.activity.clone(), self.policy);
        let switches = Switches::new(&activity, &self.kitchen.layout, self.has_speech, &mut policy);
        let tally = measures::Tally::new(&activity, self.memory.clone(), &policy);
        let guidance =
            GuidancePlugin { activity, things: self.kitchen.things(), model: self.memory.model.clone(), policy };
        app.world_mut().spawn((switches, GazeTargets::default()));
        app.world_mut().spawn((
            Follower::default(),
            Dodge::default(),
            Announced::default(),
            Confirming::default(),
            Watching::default(),
        ));
        let after_planning = (
            measures::record_guidance,
            announcing::announce,
            confirming::keep_stated_time,
            following::follow_head,
            end_dishes,
            signs::give_back.run_if(signs::has_signs),
            adopting::adopt.run_if(adopting::is_needed),
        );
        app.add_plugins((GazePlugin, self.kitchen.clone(), guidance))
            .insert_resource(self.menu.clone())
            .insert_resource(tally)
            .add_systems(
                Tick,
                (
                    switches::offer_buttons.in_set(GazeSystems::Offer),
                    switches::press_buttons.before(KitchenSystems::Move).in_set(TickSystems::Simulate),
                    (signs::watch.run_if(signs::has_signs), measures::record_actions)
                        .chain()
                        .before(GuidanceSystems::Track)
                        .in_set(TickSystems::Assist),
                    after_planning.chain().after(GuidanceSystems::Replan).in_set(TickSystems::Assist),
                    (display::show_guidance, dodging::dodge)
                        .chain()
                        .after(KitchenSystems::Show)
                        .in_set(TickSystems::Present),
                ),
            )
            .add_outcome(measures::outcome)
            .set_situation(situation)
            .add_view::<Meal>();
    }
}

/// Leaves the things of a finished dish alone, and ends the trial with the last dish or with its time.
fn end_dishes(
    mut guided: MessageReader<Guided>,
    guidance: Guidance,
    items: Query<(Entity, &Identity)>,
    menu: Res<Menu>,
    clock: Res<Clock>,
    mut finished: ResMut<Finished>,
    mut commands: Commands,
) {
    if guided.read().filter(|event| matches!(event.0, Event::Changed(Change::TaskDone { .. }))).count() > 0 {
        for (item, _) in items.iter().filter(|(_, item)| guidance.tracker().is_retired(item.id)) {
            commands.entity(item).insert(Served);
        }
    }
    finished.0 |= guidance.tracker().is_finished() || clock.ticks() + 1 >= menu.limit_ticks;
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
    selector: Res<'w, GazeSelector>,
    switches: Single<'w, 's, &'static Switches>,
    follower: Single<'w, 's, &'static Follower>,
    announced: Single<'w, 's, &'static Announced>,
    confirming: Single<'w, 's, &'static Confirming>,
    watching: Single<'w, 's, &'static Watching>,
    dodge: Single<'w, 's, &'static Dodge>,
}

/// All that the guidance conveys at one moment.
pub struct Shown<'a> {
    /// Changes with each new cue.
    pub number: usize,
    /// What the sentence means, if it is on the display or was said.
    pub words: Option<(&'a Step, Targets)>,
    /// What the line under the sentence, or the highlights, say is next in a confirmed step.
    pub errand: Option<Chore>,
    pub highlighted: Vec<Part>,
    /// In the order of the switches.
    pub on: [bool; 3],
    pub available: [bool; 3],
}

impl Meal<'_, '_> {
    /// The simulated cook learns of the guidance through this alone.
    pub fn shown(&self) -> Shown<'_> {
        let on = self.on();
        let cue = self.guidance.cue().filter(|_| on[HUD] || self.announced.was_said);
        Shown {
            number: self.guidance.cues_given(),
            words: cue.map(|cue| (cue.step, cue.targets)),
            errand: self.errand().map(|(chore, ..)| chore),
            highlighted: self.highlighted(),
            on,
            available: self.switches.modalities.map(|modality| modality.is_some()),
        }
    }

    /// The middle of the button that ends or skips a confirmed step, while pressing it does something.
    pub fn button(&self) -> Option<Vec3> {
        self.offer().filter(|offer| *offer != confirming::Offer::NotYet)?;
        self.dodged_button().map(|panel| panel.pose.position)
    }

    /// What the guidance calls a part.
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

    /// Whether the cued step is one of a lesson, which the kitchen can see done.
    fn is_teaching(&self) -> bool {
        let cued = self.guidance.cued().filter(|(step, _)| self.menu.signs.contains_key(&step.id));
        cued.is_some_and(|(step, _)| step.confirmed.as_ref().is_some_and(|it| it.teaches))
    }

    fn on(&self) -> [bool; 3] {
        self.switches.on(&self.guidance)
    }

    fn offer(&self) -> Option<confirming::Offer> {
        self.confirming.offer(&self.guidance, &self.menu)
    }
}
