//! Asks a script or the wizard what to cue, and carries out the answer when it comes.

use bevy_app::App;
use bevy_ecs::prelude::*;
use serde::Deserialize;
use serde_json::json;
use sightline_guidance::{Choice, Event};
use sightline_tick::{Script, seconds};
use sightline_trial::{Clock, Frame, Readings, Signals, Tick};

use crate::{ActivityClock, Cueing, GuidancePolicy, GuidanceSystems, Guided, Progress, UserModel};

/// Whom the assistant asks.
#[derive(Resource)]
struct Delegate {
    name: String,
    /// Until the first question has taken it.
    seed: Option<u64>,
    /// The tick of the oldest question since the last answer.
    asked: Option<u64>,
}

pub(crate) fn add(app: &mut App, name: &str, seed: u64) {
    let systems = (obey.before(crate::replan), ask.after(crate::replan));
    app.insert_resource(Delegate { name: name.into(), seed: Some(seed), asked: None })
        .add_systems(Tick, systems.in_set(GuidanceSystems::Replan));
}

fn obey(
    frame: Res<Frame>,
    clock: ActivityClock,
    assistant: Single<(&mut Progress, &mut Cueing, &UserModel, &GuidancePolicy)>,
    mut delegate: ResMut<Delegate>,
    mut signals: ResMut<Signals>,
) {
    let (mut progress, mut cueing, model, policy) = assistant.into_inner();
    let mut choices = Vec::new();
    for answer in Script::answers(&frame) {
        // The wizard answers whatever is on the console, and may do so unasked.
        if let Some(asked) = answer["tick"].as_u64().or(delegate.asked.take()) {
            signals.event("script_answered", json!({ "delay_s": seconds(clock.clock.ticks().saturating_sub(asked)) }));
        }
        choices.extend(Choice::deserialize(&answer["choice"]));
    }
    cueing.obey(seconds(clock.ticks()), &choices, &mut progress, model, policy);
}

fn ask(
    mut guided: MessageReader<Guided>,
    (clock, readings): (Res<Clock>, Res<Readings>),
    mut delegate: ResMut<Delegate>,
    mut signals: ResMut<Signals>,
) {
    for Guided(event) in guided.read() {
        let Event::Undecided(situation) = event else { continue };
        let mut order = json!({ "tick": clock.ticks(), "choose": situation });
        readings.add_to(&mut order);
        delegate.seed.take().inspect(|seed| order["start"] = json!({ "seed": seed }));
        delegate.asked.get_or_insert(clock.ticks());
        signals.push(Script::order(&delegate.name, order));
    }
}
