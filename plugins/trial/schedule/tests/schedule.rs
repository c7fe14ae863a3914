//! The order of a tick, and what is refused.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use serde_json::json;
use sightline_tick::{Body, InputFrame, Measure, Signal, Stage, Trial};
use sightline_trial::{Clock, Signals, Staged, Tick, TickSystems, TrialApp, WorldTrial, for_task, read};

fn tick(trial: &mut dyn Trial) -> Vec<String> {
    let mut signals = Vec::new();
    trial.tick(&InputFrame::default(), &Body::default(), &mut signals);
    let name = |signal| if let Signal::Event { kind, data } = signal { format!("{kind} {data}") } else { panic!() };
    signals.into_iter().map(name).collect()
}

fn telling(kind: &'static str) -> impl Fn(Res<Clock>, ResMut<Signals>) {
    move |clock, mut signals| signals.event(kind, json!(clock.ticks()))
}

#[test]
fn sets_run_in_order_however_they_were_added_and_only_drawing_runs_before_the_first_tick() {
    let mut trial = WorldTrial::new(|app: &mut App| {
        let draw = |clock: Res<Clock>, mut stage: ResMut<Staged>| stage.beacon = Some([clock.ticks() as f32; 3].into());
        app.add_systems(Tick, draw.in_set(TickSystems::Present))
            .add_systems(Tick, telling("extend").in_set(TickSystems::Extend))
            .add_systems(Tick, telling("input").in_set(TickSystems::Input))
            .add_systems(Tick, telling("assist").in_set(TickSystems::Assist));
    })
    .unwrap();
    let drawn = |trial: &WorldTrial| {
        let mut stage = Stage::default();
        trial.stage(&mut stage);
        stage.beacon.unwrap().x
    };
    assert_eq!(drawn(&trial), 0.0);
    assert_eq!(tick(&mut trial), ["input 0", "assist 0", "extend 0"]);
    assert_eq!(drawn(&trial), 1.0);
}

#[test]
fn systems_with_no_order_or_in_a_schedule_that_never_runs_are_refused_with_the_remedy() {
    let refusal = |plugin: fn(&mut App)| WorldTrial::new(plugin).err().unwrap().to_string();
    let unordered = refusal(|app| _ = app.add_systems(Tick, (telling("a"), telling("b")).in_set(TickSystems::Extend)));
    assert!(unordered.contains("no single order") && unordered.contains("`chain`"), "{unordered}");
    let idle = refusal(|app| _ = app.add_systems(Update, telling("a")));
    assert!(idle.contains("never runs the schedule `Update`"), "{idle}");
}

#[test]
fn an_added_plugin_runs_in_the_tasks_world_and_adds_its_measure() {
    const TICKS: Measure = Measure { name: "ticks", unit: "", meaning: "" };
    let task = WorldTrial::new(|app: &mut App| {
        app.add_systems(Tick, telling("task").in_set(TickSystems::Simulate)).add_view::<Res<Clock>>();
    });
    let added = for_task("any", |app: &mut App| {
        app.add_systems(Tick, telling("added").in_set(TickSystems::Extend))
            .add_measure(TICKS, |clock: Res<Clock>| Some(clock.ticks() as f64));
    });
    let (mut trial, measures) = added.extend(Box::new(task.unwrap())).unwrap();
    assert_eq!(measures, [TICKS]);
    assert_eq!(tick(&mut *trial), ["task 0", "added 0"]);
    assert_eq!(trial.outcome().measures["ticks"], 1.0);
    assert_eq!(read::<Res<Clock>, _>(&*trial, |clock| clock.ticks()), Some(1));
}
