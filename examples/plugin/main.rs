//! Adds a behaviour and a measure to the stock kitchen: when the gaze has searched for five seconds without finding the
//! thing that the cue is about, that thing clinks and lights up. See `docs/guides/plugin.md`.

use sightline::{kitchen::*, prelude::*, tick::Sound};

const PATIENCE_TICKS: u64 = 5 * TICK_HZ;
const HINTS: Measure = Measure { name: "hints", unit: "", meaning: "How often a hint was given after a long search." };

#[derive(Resource, Default)]
struct Search {
    /// The number of the cue, and the thing that it is about until the gaze has found that.
    cue: usize,
    wanted: Option<Part>,
    ticks: u64,
    hints: u32,
}

fn main() -> std::process::ExitCode {
    Sightline::default().add_trial_plugin("cooking", search_hint).run()
}

fn search_hint(app: &mut App) {
    app.init_resource::<Search>()
        .add_systems(Tick, (follow_search.in_set(TickSystems::Extend), light_up.in_set(TickSystems::Overlay)))
        .add_measure(HINTS, |search: Res<Search>| Some(search.hints.into()));
}

fn follow_search(
    guidance: Guidance,
    kitchen: Kitchen,
    participant: Res<Participant>,
    mut search: ResMut<Search>,
    mut signals: ResMut<Signals>,
) {
    if search.cue != guidance.cues_given() {
        let item = guidance.cue().filter(|cue| cue.step.wait.is_none()).and_then(|cue| cue.targets.item);
        let wanted = item.and_then(|item| kitchen.part_for(&item));
        *search = Search { cue: guidance.cues_given(), wanted, ticks: 0, hints: search.hints };
    }
    let Some(thing) = search.wanted else { return };
    let seen = participant.gaze.and_then(|gaze| kitchen.aim(&gaze.ray).part);
    search.ticks += 1;
    if seen == Some(thing) {
        search.wanted = None;
    } else if search.ticks == PATIENCE_TICKS {
        search.hints += 1;
        signals.event("hint", json!({ "thing": thing.id() }));
        signals.extend(kitchen.position(thing).map(|at| Signal::Play(Sound::Clink, at)));
    }
}

fn light_up(search: Res<Search>, mut stage: ResMut<Staged>) {
    for thing in &mut stage.things {
        thing.highlighted |= search.ticks >= PATIENCE_TICKS && search.wanted.is_some_and(|it| it.id() == thing.id);
    }
}
