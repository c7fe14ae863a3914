//! The simulated participant. It sees the kitchen and what the guidance shows and says, never the tracker, the plan
//! or the user model, and it acts only through the input frame.

mod acting;
mod body;
mod person;
mod understanding;
mod worktop;

use acting::acting_out;
use bevy_math::Vec3;
use body::{Act, Limbs};
use person::{Person, USUAL_SLOWNESS, around, normal};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_guidance::Step;
use sightline_tick::{Actor, Button, InputFrame, Ray, Sample, Trial};
use sightline_trial::read;
use sightline_trial_cues::Indicated;

use crate::{
    chore::Chore,
    simulation::{Kitchen, Part},
    trial::{HUD, Meal, SPEECH, Seen, Shown},
};

/// How far a hand wanders from where it is meant to be, in metres, and how much of that is left after a tick.
const TREMOR: f32 = 0.002;
const TREMOR_MEMORY: f32 = 0.98;
/// How long a cook waits before thinking again about a cue that has not moved on.
const SECOND_LOOK_S: f32 = 1.5;
/// How often a cook who acts out a step looks at its button.
const GLANCE_S: f32 = 0.7;
/// A cook whose work on a confirmed step goes unnoticed this often presses Done.
const PATIENCE: u32 = 3;

pub struct SimulatedCook {
    person: Person,
    random: ChaCha8Rng,
    limbs: Option<Limbs>,
    tremor: Vec3,
    mind: Mind,
    /// The number of the cue in mind.
    cue: usize,
    /// How often that cue has been acted on.
    attempts: u32,
    /// The parts of the last errand in a confirmed step, and how often in a row it was run.
    errand: (Vec<Part>, u32),
    /// When the cook will have done a step that is confirmed, and so look for the button.
    done_at_us: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mind {
    /// A cue has come, and the cook is still finishing something or not looking.
    Noticing,
    TakingIn,
    Doing,
}

impl SimulatedCook {
    pub fn new(seed: u64, trial_seed: u64) -> Self {
        let random = ChaCha8Rng::seed_from_u64(trial_seed);
        Self {
            person: Person::draw(seed),
            random,
            limbs: None,
            tremor: Vec3::ZERO,
            mind: Mind::Doing,
            cue: 0,
            attempts: 0,
            errand: Default::default(),
            done_at_us: None,
        }
    }

    fn cook(&mut self, meal: &Meal, indicated: &Indicated, time_us: u64, frame: &mut InputFrame) {
        let (kitchen, shown) = (&meal.kitchen, meal.shown(indicated));
        let mut limbs = self.limbs.take().unwrap_or_else(|| Limbs::new(kitchen.layout.room.start, &self.person));
        if shown.number != self.cue && limbs.can_stop() {
            limbs.stop();
            (self.cue, self.attempts, self.mind, self.done_at_us) = (shown.number, 0, Mind::Noticing, None);
            self.errand = Default::default();
        }
        let is_free = self.cue > 0 && limbs.can_stop() && limbs.acts.is_empty();
        let button = self.done_at_us.filter(|&done_at_us| is_free && time_us >= done_at_us).and_then(|_| meal.button());
        if is_free && let Some(switch) = self.think(kitchen, &shown, &mut limbs, time_us) {
            frame.click(time_us, Button::Switch(switch as u8));
        }
        let mut body = limbs.step(kitchen, shown.number);
        if let (Some(button), Some(head), Some(gaze)) = (button, body.head, &mut body.gaze) {
            gaze.ray = Ray::through(head.position, button);
            frame.click(time_us, Button::Select);
        }
        let nudge = Vec3::new(normal(&mut self.random), normal(&mut self.random), normal(&mut self.random));
        self.tremor = self.tremor * TREMOR_MEMORY + nudge * TREMOR * (1.0 - TREMOR_MEMORY * TREMOR_MEMORY).sqrt();
        body.hands.iter_mut().flatten().for_each(|hand| hand.pose.position += self.tremor);
        frame.samples.push(Sample { time_us, body });
        self.limbs = Some(limbs);
    }

    /// With nothing left to do, goes on to the next stage of dealing with the cue. Gives the switch to press, if any.
    fn think(&mut self, kitchen: &Kitchen, shown: &Shown, limbs: &mut Limbs, time_us: u64) -> Option<usize> {
        let errand = shown.errand.filter(|errand| self.errand.0 != errand.parts() || self.errand.1 < PATIENCE);
        let chore = match &shown.words {
            Some(_) if errand.is_some() => errand,
            Some((step, targets)) => Chore::told(kitchen, step, targets),
            // A guess that did not work is not tried again.
            None => Chore::guessed(kitchen, &shown.highlighted).filter(|_| self.attempts == 0),
        };
        match (self.mind, chore) {
            (Mind::Noticing, _) => {
                let usual_s = self.person.uptake_s(shown.on, shown.words.as_ref().map(|(step, _)| *step));
                let uptake_s = around(&mut self.random, usual_s, self.person.unevenness);
                limbs.acts.push_back(Act::Pause(uptake_s));
                self.mind = Mind::TakingIn;
                chore.and_then(|chore| self.indulge(chore.skill(kitchen), shown))
            }
            (_, Some(Chore::Confirm { seconds })) => {
                if self.done_at_us.is_none() {
                    let slowness = self.person.slowness[Chore::Confirm { seconds }.skill(kitchen)];
                    let own_s = around(&mut self.random, seconds * slowness / USUAL_SLOWNESS, self.person.unevenness);
                    (limbs.slowness, self.done_at_us) = (slowness, Some(time_us + (f64::from(own_s) * 1e6) as u64));
                    limbs.acts.extend(acting_out(kitchen, &shown.highlighted, limbs.side));
                }
                limbs.acts.push_back(Act::Pause(GLANCE_S));
                None
            }
            (_, Some(Chore::Wait)) => {
                self.done_at_us = Some(time_us);
                let holds = kitchen.held(limbs.side).map(|_| Act::Put(None));
                limbs.acts.extend(holds.into_iter().chain([Act::Pause(SECOND_LOOK_S)]));
                None
            }
            (_, Some(chore)) => {
                limbs.slowness =
                    around(&mut self.random, self.person.slowness[chore.skill(kitchen)], self.person.unevenness);
                if self.happens(self.person.daydreams) {
                    limbs.acts.push_back(Act::Pause(around(&mut self.random, 15.0, 0.5)));
                }
                let again = if self.errand.0 == chore.parts() { self.errand.1 } else { 0 };
                (self.errand, self.done_at_us) = ((chore.parts(), again + 1), None);
                let acts = self.acts(kitchen, chore, limbs.side);
                limbs.acts.extend(acts.into_iter().chain([Act::Pause(SECOND_LOOK_S)]));
                (self.mind, self.attempts) = (Mind::Doing, self.attempts + 1);
                None
            }
            (_, None) => {
                // At a loss, the cook asks for words.
                self.mind = Mind::Noticing;
                limbs.acts.push_back(Act::Pause(SECOND_LOOK_S));
                let tastes = self.person.tastes[0];
                let ways = [HUD, SPEECH].into_iter().filter(|&way| shown.words.is_none() && shown.available[way]);
                ways.max_by(|&a, &b| tastes[a].total_cmp(&tastes[b]))
            }
        }
    }

    fn happens(&mut self, chance: f32) -> bool {
        self.random.random::<f32>() < chance
    }

    /// A modality that the cook feels strongly enough about to switch. Nobody turns off their last source of words.
    fn indulge(&mut self, skill: usize, shown: &Shown) -> Option<usize> {
        let tastes = self.person.tastes[skill];
        let is_last_words = |modality: usize| [HUD, SPEECH].contains(&modality) && !(shown.on[HUD] && shown.on[SPEECH]);
        let bothers = |&modality: &usize| match shown.on[modality] {
            true => tastes[modality] < -1.0 && !is_last_words(modality) && shown.words.is_some(),
            false => tastes[modality] > 1.0 && shown.available[modality],
        };
        (0..tastes.len()).find(bothers).filter(|_| self.happens(self.person.fussiness))
    }
}

/// The seconds that the cook of a seed takes to grasp a step's cue with those modalities on. It is for the oracle of a
/// benchmark, and no assistant may know it.
pub fn hidden_uptake_s(seed: u64, step: &Step, on: [bool; 3]) -> f32 {
    Person::draw(seed).uptake_s(on, Some(step).filter(|_| on[HUD] || on[SPEECH]))
}

impl Actor for SimulatedCook {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        read::<Seen, _>(trial, |(meal, indicated)| self.cook(&meal, &indicated, time_us, frame));
    }
}
