//! One piece: the workbench, the assistant that guides at it, and what is measured.

use std::sync::Arc;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use sightline_guidance::Step;
use sightline_tick::{Measure, Outcome, seconds};
use sightline_trial::{Tick, TickSystems, TrialApp};
use sightline_trial_cues::{CueSystems, Cues, CuesPlugin};
use sightline_trial_grasp::{GraspPlugin, GraspSystems};
use sightline_trial_guidance::{
    ActivityClock, Assistance, Guidance, GuidancePlugin, MEASURES as GUIDED, Memory, Tally, Terms,
};

use crate::{
    bench::{Bench, BenchMut, Furnishing, furnish},
    chore,
    fitting::{self, Removed},
    layout::Layout,
    look, tools,
};

pub const MEASURES: [Measure; 7] = [
    Measure {
        name: "completion_time_s",
        unit: "s",
        meaning: "From the first cue to the end of the last step. Empty unless the piece was finished.",
    },
    Measure {
        name: "mistakes",
        unit: "",
        meaning: "Wrong parts, parts the wrong way round, and parts fitted with too little glue or before glue had set.",
    },
    Measure { name: "parts_removed", unit: "", meaning: "How often a fitted part or screw was taken out again." },
    GUIDED[0],
    GUIDED[1],
    GUIDED[2],
    GUIDED[3],
];

/// All that the desktop's hands and a simulated assembler read.
pub type Seen = (Bench<'static, 'static>, Guidance<'static, 'static>, Cues<'static, 'static>, Res<'static, Assistance>);

pub struct WorkshopPlugin {
    pub layout: Arc<Layout>,
    pub assistance: Assistance,
    pub memory: Memory,
    pub has_speech: bool,
    pub seed: u64,
}

impl Plugin for WorkshopPlugin {
    fn build(&self, app: &mut App) {
        let things = furnish(app.world_mut(), &self.layout, &self.assistance.activity);
        let terms = Terms { task: "piece", finished: "piece_finished", occupation };
        let guidance = GuidancePlugin {
            assistance: self.assistance.clone(),
            things,
            memory: self.memory.clone(),
            terms,
            seed: self.seed,
        };
        let cues =
            CuesPlugin { room: self.layout.room.clone(), switches: self.layout.switches, has_speech: self.has_speech };
        let working = (tools::use_tools, tools::set_glue, fitting::fall, fitting::count_removals);
        app.add_plugins((GraspPlugin::<BenchMut>::default(), guidance, cues))
            .insert_resource(Furnishing(self.layout.clone()))
            .init_resource::<Removed>()
            .add_systems(
                Tick,
                (
                    working.chain().after(GraspSystems::Release).in_set(TickSystems::Simulate),
                    chore::indicate.in_set(CueSystems::Indicate),
                    look::show.before(CueSystems::Show).in_set(TickSystems::Present),
                ),
            )
            .add_outcome(outcome)
            .set_situation(situation)
            .add_view::<Seen>();
    }
}

fn occupation(step: &Step) -> &'static str {
    match step.action.as_str() {
        _ if step.wait.is_some() => "waiting",
        "fit" => "fitting",
        "glue" => "gluing",
        "screw" => "screwing",
        "confirm" => "confirmed steps",
        _ => "taking apart",
    }
}

fn situation(guidance: Guidance) -> Option<String> {
    Some(format!("They are assembling furniture. The current step is: {}", guidance.cue()?.text))
}

/// The first tick gave the first cue.
fn outcome(InMut(outcome): InMut<Outcome>, guidance: Guidance, clock: ActivityClock, removed: Res<Removed>) {
    let time_s = guidance.tracker().is_finished().then(|| seconds(clock.ticks().saturating_sub(1)));
    Tally::fill(outcome, [("completion_time_s", time_s), ("parts_removed", Some(removed.0.into()))]);
}
