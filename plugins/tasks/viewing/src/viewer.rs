//! A simulated participant who stands at the start, and looks at each area that can be seen from there in turn.

use bevy_math::Vec3;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use sightline_gaze::SimulatedEyes;
use sightline_tick::{Actor, InputFrame, Ray, Sample, Thing, Trial};
use sightline_trial::read;

use crate::trial::{Seen, Showing};

/// Until the first saccade.
const REACTION_US: u64 = 250_000;
/// A look lasts between these, times the person's pace. Where there is much to see in little time, it is shorter.
const LOOK_S: [f32; 2] = [0.35, 0.9];
const SHORTEST_LOOK_S: f32 = 0.25;
/// A spot is preferred if its area also lies this far to every side of it, which a tracker's error needs.
const MARGIN_RAD: f32 = 0.02;

pub struct SimulatedViewer {
    random: ChaCha8Rng,
    pace: f32,
    eyes: SimulatedEyes,
    /// One on each area, and those that are left of this round.
    spots: Option<Vec<Vec3>>,
    left: Vec<Vec3>,
    /// What is looked at, and until when.
    look: (Option<Vec3>, u64),
}

impl SimulatedViewer {
    pub fn new(seed: u64, trial_seed: u64) -> Self {
        let (pace, eyes) =
            (ChaCha8Rng::seed_from_u64(seed).random_range(0.8..1.2), SimulatedEyes::new(seed, trial_seed));
        let (random, look) = (ChaCha8Rng::seed_from_u64(trial_seed), (None, REACTION_US));
        Self { random, pace, eyes, spots: None, left: Vec::new(), look }
    }

    fn look_on(&mut self, showing: &Showing, things: &[Thing], time_us: u64) {
        let eyes = self.eyes.position(showing.scene.room().start);
        let spots = self.spots.get_or_insert_with(|| visible(showing, things, eyes));
        if self.left.is_empty() {
            self.left.clone_from(spots);
            self.left.shuffle(&mut self.random);
        }
        let share_s = sightline_tick::seconds(showing.ticks) as f32 * 0.8 / spots.len() as f32;
        let look_s = (self.pace * self.random.random_range(LOOK_S[0]..LOOK_S[1])).min(share_s).max(SHORTEST_LOOK_S);
        self.look = (self.left.pop(), time_us + (look_s * 1e6) as u64);
    }
}

fn visible(showing: &Showing, things: &[Thing], eyes: Vec3) -> Vec<Vec3> {
    let surfaces = showing.scene.surfaces();
    let areas = surfaces.objects(things).filter(|(object, _)| object.name() != Thing::BLANK);
    let spot = |(object, spots): (sightline_scene::Object, Vec<Vec3>)| {
        let meets = |direction: Vec3| {
            let met = surfaces.meet_among(things, &[], &Ray::through(eyes, eyes + direction));
            met.is_some_and(|(_, it)| it.name() == object.name())
        };
        let room_around = |spot: &Vec3| {
            let direction = (*spot - eyes).normalize_or(Vec3::NEG_Z);
            let (a, b) = direction.any_orthonormal_pair();
            [a, -a, b, -b].into_iter().filter(|aside| meets(direction + *aside * MARGIN_RAD)).count()
        };
        spots.into_iter().filter(|spot| meets(*spot - eyes)).rev().max_by_key(room_around)
    };
    areas.filter_map(spot).collect()
}

impl Actor for SimulatedViewer {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        let start = read::<Seen, _>(trial, |(showing, on_view)| {
            if time_us >= self.look.1 {
                self.look_on(&showing, &on_view.0, time_us);
            }
            showing.scene.room().start
        });
        frame.samples.push(Sample { time_us, body: self.eyes.step(start.unwrap_or_default(), self.look.0, time_us) });
    }
}
