//! One trial of a script: the order of its systems, its start, and its results.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use serde_json::{Value, json};
use sightline_scene::{Object, Stimulus};
use sightline_tick::{Outcome, Pose, Script, Setup, Thing, seconds};
use sightline_trial::{Clock, Finished, Frame, Signals, Tick, TickSystems, TrialApp};
use sightline_trial_gaze::{GazePlugin, GazeSystems};
use sightline_trial_grasp::{Grasp, GraspPlugin, GraspSystems};
use sightline_trial_models::ModelsPlugin;

use crate::{
    cards::{self, Card},
    handling::{self, Hands},
    obeying::{self, Inbox},
    pointing::{self, Pointing},
    sounds,
    task::{DELAY, ScriptPlan},
    things::{self, Things},
    waiting::{self, Waiting},
};

pub struct ScriptPlugin {
    pub plan: ScriptPlan,
    pub setup: Setup,
}

/// What the trial was started from.
#[derive(Resource)]
pub struct Planned {
    pub plan: ScriptPlan,
    seed: u64,
}

/// What the script has told so far.
#[derive(Resource, Default)]
pub struct Results {
    pub measures: BTreeMap<String, f64>,
    pub memory: Value,
    pub longest_delay_ticks: Option<u64>,
    pub is_complete: bool,
}

/// All that the desktop's hand and a simulated participant read.
pub type Seen = (
    Res<'static, Things>,
    Res<'static, Waiting>,
    Query<'static, 'static, &'static Card>,
    Query<'static, 'static, &'static Grasp>,
);

impl Plugin for ScriptPlugin {
    fn build(&self, app: &mut App) {
        let simulate = (waiting::follow, obeying::obey, waiting::wake, things::fall, start, end_in_time).chain();
        app.add_plugins((GazePlugin, ModelsPlugin, GraspPlugin::<Hands>::default()))
            .insert_resource(Planned { plan: self.plan.clone(), seed: self.setup.seed })
            .insert_resource(Things::new(self.plan.scene.clone(), self.plan.language.clone()))
            .insert_resource(Results { memory: self.setup.memory.clone(), ..Results::default() })
            .init_resource::<Pointing>()
            .init_resource::<Waiting>()
            .init_resource::<Inbox>()
            .init_resource::<handling::Released>()
            .configure_sets(Tick, GraspSystems::Follow.before(GazeSystems::Offer))
            .add_systems(Tick, simulate.after(GraspSystems::Release).in_set(TickSystems::Simulate))
            .add_systems(Tick, (things::show, cards::show, pointing::show_cursor).chain().in_set(TickSystems::Present))
            .add_outcome(outcome)
            .add_view::<Seen>();
    }
}

/// A headset's first reading in a trial may be from before the participant was put back at the start.
fn start(
    frame: Res<Frame>,
    clock: Res<Clock>,
    (planned, results, pointing): (Res<Planned>, Res<Results>, Res<Pointing>),
    mut signals: ResMut<Signals>,
    mut readings: Local<u8>,
) {
    if *readings == 2 || frame.samples.iter().all(|sample| sample.body.head.is_none()) {
        return;
    }
    *readings += 1;
    if *readings < 2 {
        return;
    }
    let ScriptPlan { script, scene, arguments, files, sounds, .. } = &planned.plan;
    let areas_of = |model: &str| {
        let things = [Thing::new(0, model.into(), Pose::default())];
        let own =
            |(object, _): (Object, _)| matches!(object, Object::Thing(_, Some(_))).then(|| object.name().to_owned());
        let has_areas = scene.stimulus(model).is_some_and(|it| it != Stimulus::Model);
        if has_areas { BTreeSet::from_iter(scene.surfaces().objects(&things).filter_map(own)) } else { BTreeSet::new() }
    };
    let prop =
        |it: &Thing| json!({ "id": it.id, "name": sightline_scene::Naming::of(it).name, "at": it.pose.position });
    let start = json!({
        "settings": arguments,
        "seed": planned.seed,
        "memory": results.memory,
        "files": files,
        "head": pointing.head.position,
        "facing": pointing.head.forward(),
        "forward": scene.room().start.forward(),
        "models": BTreeMap::from_iter(scene.model_names().map(|model| (model, areas_of(model)))),
        "areas": BTreeMap::from_iter(scene.surfaces().areas()),
        "props": Vec::from_iter(scene.graspable().iter().map(prop)),
        "sounds": Vec::from_iter(sounds::BUILT_IN.iter().map(|it| it.0).chain(sounds.keys().map(String::as_str))),
    });
    signals.push(Script::order(&script.name, json!({ "tick": clock.ticks(), "start": start })));
}

fn end_in_time(planned: Res<Planned>, clock: Res<Clock>, mut finished: ResMut<Finished>) {
    finished.0 |= clock.ticks() + 1 >= planned.plan.limit_ticks;
}

fn outcome(InMut(outcome): InMut<Outcome>, results: Res<Results>) {
    outcome.measures.clone_from(&results.measures);
    outcome.measures.extend(results.longest_delay_ticks.map(|ticks| (DELAY.name.into(), rounded(seconds(ticks)))));
    (outcome.completed, outcome.memory) = (results.is_complete, results.memory.clone());
}

/// To a tenth of a millisecond or a millimetre, which is finer than anything here is measured.
pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}
