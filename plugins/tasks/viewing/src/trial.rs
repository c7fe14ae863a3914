//! One look at one stimulus.

use std::{collections::BTreeSet, sync::Arc};

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use bevy_math::{Vec3, ops};
use serde_json::json;
use sightline_scene::{Scene, Stimulus};
use sightline_tick::{Measure, Outcome, Pose, Signal, Thing, seconds};
use sightline_trial::{Clock, Finished, Participant, Signals, Staged, Tick, TickSystems, TrialApp};

pub const MEASURES: [Measure; 3] = [
    Measure { name: "areas_seen", unit: "", meaning: "How many areas the gaze stayed on for 0.1 s or more at a time." },
    Measure { name: "gaze_tracked", unit: "", meaning: "The share of the trial in which there was a gaze." },
    Measure { name: "viewing_time_s", unit: "s", meaning: "How long the stimulus was shown." },
];

/// A gaze that only passes over an area is on it for fewer.
const SEEN_TICKS: u64 = 9;
const EYES_M: f32 = 1.62;

/// What a trial shows, and for how long.
#[derive(Resource, Clone)]
pub struct Showing {
    pub scene: Arc<Scene>,
    /// One of the scene's models. With none, the scene itself is viewed.
    pub stimulus: Option<Arc<str>>,
    pub ticks: u64,
    /// Of a picture: its longer side, and how far ahead it hangs.
    pub size_deg: f32,
    pub distance_m: f32,
}

/// The things on the stage.
#[derive(Resource)]
pub struct OnView(pub Vec<Thing>);

#[derive(Resource, Default)]
struct Looking {
    /// The area that the gaze is on, and for how many ticks it has been.
    at: Option<(String, u64)>,
    seen: BTreeSet<String>,
    tracked_ticks: u64,
}

/// What a simulated participant reads.
pub type Seen = (Res<'static, Showing>, Res<'static, OnView>);

impl Showing {
    /// A picture is at the height of the eyes, once that is known.
    fn things(&self, eyes_m: Option<f32>) -> Vec<Thing> {
        let Some(model) = &self.stimulus else { return Vec::new() };
        let thing = Thing::new(1, model.clone(), Pose::default());
        if self.scene.stimulus(model) != Some(Stimulus::Picture) {
            return vec![thing];
        }
        let (low, high) = self.scene.surfaces().bounds(model).unwrap_or_default();
        let side = 2.0 * self.distance_m * ops::tan(self.size_deg.to_radians() / 2.0);
        let pose =
            self.scene.room().start * Pose::upright(Vec3::new(0.0, eyes_m.unwrap_or(EYES_M), -self.distance_m), 0.0);
        let picture = Thing { pose, scale: Vec3::splat(side / (high - low).max_element().max(1e-3)), ..thing };
        let blank = Thing::new(0, Thing::BLANK.into(), Pose::default());
        [blank].into_iter().chain(eyes_m.map(|_| picture)).collect()
    }
}

impl Plugin for Showing {
    fn build(&self, app: &mut App) {
        let is_first = |clock: Res<Clock>| clock.ticks() == 0;
        app.insert_resource(self.clone())
            .insert_resource(OnView(vec![Thing::new(0, Thing::BLANK.into(), Pose::default())]))
            .init_resource::<Looking>()
            .add_systems(Tick, (look, show.run_if(is_first), finish).chain().in_set(TickSystems::Simulate))
            .add_systems(Tick, present.in_set(TickSystems::Present))
            .add_outcome(outcome)
            .add_view::<Seen>();
    }
}

/// The report lists the areas of this event, so that one at which nobody looked has its row too.
fn show(
    showing: Res<Showing>,
    participant: Res<Participant>,
    mut on_view: ResMut<OnView>,
    mut signals: ResMut<Signals>,
) {
    on_view.0 = showing.things(Some(participant.head.map_or(EYES_M, |head| head.position.y)));
    let areas = showing.scene.surfaces().objects(&on_view.0).map(|(object, _)| object.name());
    let areas = BTreeSet::from_iter(areas.filter(|area| *area != Thing::BLANK));
    signals.event("areas_shown", json!({ "stimulus": showing.stimulus, "areas": areas }));
    signals.push(Signal::Onset);
}

fn look(showing: Res<Showing>, on_view: Res<OnView>, participant: Res<Participant>, mut looking: ResMut<Looking>) {
    let Some(gaze) = participant.gaze else { return };
    let met = showing.scene.surfaces().meet_among(&on_view.0, &[], &gaze.ray).map(|(_, object)| object.name());
    let Looking { at, seen, tracked_ticks } = &mut *looking;
    *tracked_ticks += 1;
    at.take_if(|(area, _)| Some(area.as_str()) != met);
    if let Some(area) = met.filter(|area| *area != Thing::BLANK) {
        let (area, ticks) = at.get_or_insert_with(|| (area.into(), 0));
        *ticks += 1;
        seen.extend((*ticks == SEEN_TICKS).then(|| area.clone()));
    }
}

/// The stimulus is on the stage from the first tick to the one before the last.
fn finish(showing: Res<Showing>, clock: Res<Clock>, mut finished: ResMut<Finished>) {
    finished.0 = clock.ticks() >= showing.ticks;
}

fn present(on_view: Res<OnView>, mut staged: ResMut<Staged>) {
    staged.things.extend_from_slice(&on_view.0);
}

fn outcome(InMut(outcome): InMut<Outcome>, looking: Res<Looking>, clock: Res<Clock>, finished: Res<Finished>) {
    let tracked = looking.tracked_ticks as f64 / clock.ticks() as f64;
    let values = [looking.seen.len() as f64, tracked, seconds(clock.ticks().saturating_sub(1))];
    outcome
        .measures
        .extend(MEASURES.iter().map(|it| it.name.into()).zip(values.map(|it| (it * 1000.0).round() / 1000.0)));
    outcome.completed = finished.0;
}
