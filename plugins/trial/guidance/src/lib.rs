//! AMMA in a trial's world: it follows an activity, learns about the person, and decides what to cue.
//!
//! A task tells what it senses as [`Observed`] messages, before [`GuidanceSystems::Track`]. The state is one entity,
//! with [`Progress`], [`UserModel`], [`GuidancePolicy`] and [`Cueing`]. What the assistant notices and decides comes
//! out as [`Guided`] messages, which are recorded and counted in the [`Tally`]. Whatever shows the cue reads it
//! through [`Guidance`].
//!
//! ```
//! use bevy_app::App;
//! use bevy_ecs::prelude::*;
//! use sightline_trial::{Tick, TickSystems};
//! use sightline_trial_guidance::{Guidance, GuidancePolicy};
//!
//! /// Turns to quality as soon as something is about to spoil.
//! fn plugin(app: &mut App) {
//!     app.add_systems(Tick, is_urgent.pipe(take_care).in_set(TickSystems::Extend));
//! }
//!
//! fn is_urgent(guidance: Guidance) -> bool {
//!     guidance.cue().is_some_and(|cue| cue.urgent)
//! }
//!
//! fn take_care(In(is_urgent): In<bool>, mut policy: Single<&mut GuidancePolicy>) {
//!     if is_urgent {
//!         policy.quality_weight = 1.0;
//!     }
//! }
//! # assert!(sightline_trial::WorldTrial::new(plugin).is_ok());
//! ```

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod delegating;
mod memory;
mod settings;
mod tally;

use std::sync::Arc;

use bevy_app::{App, Plugin};
use bevy_derive::{Deref, DerefMut};
use bevy_ecs::{prelude::*, system::SystemParam};
pub use memory::Memory;
use serde_json::json;
pub use settings::{Assistance, rehearse_all};
use sightline_guidance::{
    Action, Change, Cue, Decision, Estimator, Event, Guide, Modalities, Policy, Step, Timer, Tracker, Value,
};
use sightline_tick::{Lane, Mark, PlanMark, PlannedStep, seconds};
use sightline_trial::{Clock, Finished, Tick, TickSystems, TrialApp};
pub use tally::{MEASURES, Tally, Terms};

/// Guides one person through one activity.
pub struct GuidancePlugin {
    /// What is to be done, and how to guide.
    pub assistance: Assistance,
    /// The id and kind of each thing that is there at the start.
    pub things: Vec<(u32, Arc<str>)>,
    /// What is known of the person at the start.
    pub memory: Memory,
    /// What the record calls things.
    pub terms: Terms,
    /// For a script that is the policy.
    pub seed: u64,
}

/// The parts of [`TickSystems::Assist`] in which the assistant works, in running order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum GuidanceSystems {
    /// [`Progress`] takes in what was [`Observed`].
    Track,
    /// The [`UserModel`] learns from a step that has ended.
    Learn,
    /// The rest is planned again if anything has changed. [`Guided`] is written here.
    Replan,
    /// That is recorded, and the trial ends with its last task or with its time.
    Record,
}

/// What is done and what is left, worked out from the state of things.
#[derive(Component, Deref, DerefMut)]
pub struct Progress(pub Tracker);

/// The person's speeds and preferences.
#[derive(Component, Deref, DerefMut)]
pub struct UserModel(pub Estimator);

/// How steps and modalities are chosen. A change counts from the next plan on.
#[derive(Component, Deref, DerefMut)]
pub struct GuidancePolicy(pub Policy);

/// The cue that is being given, and the plan behind it.
#[derive(Component, Deref, DerefMut)]
pub struct Cueing(pub Guide);

/// The ticks of waiting that the person has skipped. The activity's time is so far ahead of the [`Clock`].
#[derive(Resource, Debug, Default)]
pub struct Skipped(pub u64);

/// Something that the person did.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Observed {
    /// An action of the activity's vocabulary.
    Did {
        /// Such as `cut`.
        action: &'static str,
        /// The id of what it was done to.
        thing: u32,
        /// That thing's kind.
        kind: Arc<str>,
        /// The property that it changed, with the new value.
        sets: Option<(Arc<str>, Value)>,
    },
    /// The thing with that id is gone.
    Gone(u32),
    /// The thing with that id is about to be gone, and was not used or put back.
    Wasted(u32),
    /// They say that the step with that id, which nothing senses, is done.
    Confirmed(String),
    /// They switched the modality that has that place among the activity's.
    Switched(usize),
}

impl Observed {
    /// The data of the event `action`, if it is one.
    pub fn action(&self) -> Option<serde_json::Value> {
        let Self::Did { action, thing, kind, sets } = self else { return None };
        let (property, value) = sets.as_ref().map(|(property, value)| (&**property, *value)).unzip();
        let value = value.map(|value| match value {
            Value::Amount(amount) => json!(tally::rounded(amount.into())),
            Value::Thing(place) => json!({ "thing": place }),
        });
        Some(json!({ "action": action, "thing": thing, "item": &**kind, "property": property, "value": value }))
    }
}

/// The assistant noticed or decided something in this tick.
#[derive(Message, Debug, Clone, Deref)]
pub struct Guided(pub Event);

impl Guided {
    /// What the replay is to show of it. Send them just after the event that records it.
    pub fn marks(&self) -> Vec<Mark> {
        let label = |lane, text| Mark::Label { lane, text };
        match &self.0 {
            Event::Decided(decision) => {
                let Decision { step, text, is_new, reason, modalities, modalities_reason, plan, .. } = decision.clone();
                let told = match is_new {
                    true => label(Lane::Cue, text.clone()),
                    false => label(Lane::Event, format!("planned again: {reason}")),
                };
                let plan =
                    plan.into_iter().map(|it| PlannedStep { step: it.step, start_s: it.start_s, end_s: it.end_s });
                let plan = PlanMark { step, text, reason, modalities, modalities_reason, plan: plan.collect() };
                vec![told, Mark::Plan(plan.into())]
            }
            Event::Changed(Change::StepDone { step }) => vec![label(Lane::Step, format!("Done: {step}"))],
            Event::Changed(Change::Mistake(mistake)) => {
                vec![label(Lane::Mistake, format!("{} ({})", mistake.text, mistake.kind.replace('_', " ")))]
            }
            _ => Vec::new(),
        }
    }
}

/// Reads the assistant.
#[derive(SystemParam)]
pub struct Guidance<'w, 's> {
    assistant: Single<'w, 's, (&'static Progress, &'static Cueing)>,
}

impl Guidance<'_, '_> {
    /// What the person is asked to do now.
    pub fn cue(&self) -> Option<Cue<'_>> {
        self.assistant.1.cue(self.tracker())
    }

    /// Only the cue's step and its modalities, which is quicker.
    pub fn cued(&self) -> Option<(&Step, Modalities)> {
        self.assistant.1.cued()
    }

    /// Rises by one with each new cue.
    pub fn cues_given(&self) -> usize {
        self.assistant.1.cues_given()
    }

    /// The waits that are going on or overdue.
    pub fn timers(&self) -> impl Iterator<Item = Timer<'_>> {
        self.assistant.1.timers(self.tracker())
    }

    /// The state of the activity.
    pub fn tracker(&self) -> &Tracker {
        self.assistant.0
    }
}

/// The activity's time.
#[derive(SystemParam)]
pub struct ActivityClock<'w> {
    clock: Res<'w, Clock>,
    skipped: Res<'w, Skipped>,
}

impl ActivityClock<'_> {
    /// Those of the trial, and those that were skipped.
    pub fn ticks(&self) -> u64 {
        self.clock.ticks() + self.skipped.0
    }
}

impl Plugin for GuidancePlugin {
    fn build(&self, app: &mut App) {
        use GuidanceSystems::*;
        let Assistance { activity, policy, .. } = &self.assistance;
        let tracker = Tracker::new(activity.clone(), self.things.iter().map(|(id, kind)| (*id, &**kind)));
        let (mut cueing, model) = (Guide::new(&tracker, policy), Estimator::new(activity, self.memory.model.clone()));
        if let Some(name) = self.assistance.delegate() {
            cueing.delegate();
            delegating::add(app, name, self.seed);
        }
        app.world_mut().spawn((Progress(tracker), UserModel(model), GuidancePolicy(*policy), Cueing(cueing)));
        app.init_resource::<Skipped>()
            .insert_resource(self.assistance.clone())
            .insert_resource(Tally::new(&self.assistance, self.memory.clone(), self.terms))
            .add_message::<Observed>()
            .add_message::<Guided>()
            .configure_sets(Tick, (Track, Learn, Replan, Record).chain().in_set(TickSystems::Assist))
            .add_systems(Tick, (track.in_set(Track), learn.in_set(Learn), replan.in_set(Replan)))
            .add_systems(Tick, (tally::record, finish).in_set(Record))
            .add_outcome(tally::outcome);
    }
}

fn track(
    mut observed: MessageReader<Observed>,
    clock: ActivityClock,
    assistant: Single<(&mut Progress, &mut Cueing, &mut UserModel, &GuidancePolicy)>,
) {
    let (mut progress, mut cueing, mut model, policy) = assistant.into_inner();
    for observed in observed.read() {
        match observed {
            Observed::Did { action, thing, kind, sets } => {
                let sets = sets.as_ref().map(|(property, value)| (&**property, *value));
                cueing.take(progress.observe(&Action { name: action, thing: *thing, kind, sets }));
            }
            Observed::Gone(thing) => cueing.take(progress.remove(*thing)),
            Observed::Wasted(thing) => progress.waste(*thing),
            Observed::Confirmed(step) => cueing.take(progress.confirm(step)),
            Observed::Switched(modality) => cueing.switch(*modality, &mut model, policy),
        }
    }
    cueing.take(progress.pass_time(seconds(clock.ticks())));
}

fn learn(clock: ActivityClock, assistant: Single<(&Progress, &mut Cueing, &mut UserModel)>) {
    let (progress, mut cueing, mut model) = assistant.into_inner();
    cueing.learn(seconds(clock.ticks()), progress, &mut model);
}

fn replan(
    clock: ActivityClock,
    assistant: Single<(&mut Progress, &mut Cueing, &UserModel, &GuidancePolicy)>,
    mut guided: MessageWriter<Guided>,
) {
    let (mut progress, mut cueing, model, policy) = assistant.into_inner();
    for event in cueing.replan(seconds(clock.ticks()), &mut progress, model, policy) {
        guided.write(Guided(event));
    }
}

fn finish(guidance: Guidance, assistance: Res<Assistance>, clock: Res<Clock>, mut finished: ResMut<Finished>) {
    finished.0 |= guidance.tracker().is_finished() || clock.ticks() + 1 >= assistance.limit_ticks;
}
