//! The simulated participant. It sees the kitchen and what the guidance shows and says, never the tracker, the plan
//! or the user model, and it acts only through the input frame.

mod body;
mod chore;
mod legs;
mod person;

use bevy_math::Vec3;
use body::{Act, Limbs, Until};
use chore::Chore;
use person::{Person, USUAL_SLOWNESS, around, normal};
use rand::{RngExt, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use sightline_tick::{Actor, Button, InputFrame, Ray, Sample, Side, Trial};
use sightline_trial::read;

use crate::{
    layout::Use,
    simulation::{Kitchen, Part, Place},
    trial::{HUD, Meal, SPEECH, Shown},
};

/// How far a hand wanders from where it is meant to be, in metres, and how much of that is left after a tick.
const TREMOR: f32 = 0.002;
const TREMOR_MEMORY: f32 = 0.98;
/// How long a cook waits before thinking again about a cue that has not moved on.
const SECOND_LOOK_S: f32 = 1.5;
/// How often a cook who acts out a step looks at its button.
const GLANCE_S: f32 = 0.7;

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
            done_at_us: None,
        }
    }

    fn cook(&mut self, meal: &Meal, time_us: u64, frame: &mut InputFrame) {
        let (kitchen, shown) = (&meal.kitchen, meal.shown());
        let mut limbs = self.limbs.take().unwrap_or_else(|| Limbs::new(kitchen.layout.room.start, &self.person));
        if shown.number != self.cue && limbs.can_stop() {
            limbs.stop();
            (self.cue, self.attempts, self.mind, self.done_at_us) = (shown.number, 0, Mind::Noticing, None);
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
        let chore = match &shown.words {
            Some((step, targets)) => Chore::told(kitchen, step, targets),
            // A guess that did not work is not tried again.
            None => Chore::guessed(kitchen, &shown.highlighted).filter(|_| self.attempts == 0),
        };
        match (self.mind, chore) {
            (Mind::Noticing, _) => {
                let (words, things) = shown.words.as_ref().map_or((0, 0), |(step, _)| {
                    (step.text.split_whitespace().count(), 1 + usize::from(step.to.is_some() || step.with.is_some()))
                });
                let uptake_s =
                    around(&mut self.random, self.person.uptake_s(shown.on, words, things), self.person.unevenness);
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

    /// The acts that make up a chore, or a slip's version of it.
    fn acts(&mut self, kitchen: &Kitchen, chore: Chore, side: Side) -> Vec<Act> {
        let slips = self.happens(self.person.slips);
        let held = kitchen.held(side).map(|(item, _)| Part::Item(item.id));
        let take = |part: Part| {
            if held == Some(part) {
                vec![]
            } else {
                held.map(|_| Act::Put(None)).into_iter().chain([Act::Take(part)]).collect()
            }
        };
        let (first, then): (Vec<Act>, Vec<Act>) = match chore {
            Chore::Move { what: Part::Supply(food), to } if slips && self.happens(0.5) => {
                let foods = &kitchen.layout.foods;
                let beside =
                    (0..foods.len()).filter(|&other| other != food && foods[other].at.distance(foods[food].at) < 0.5);
                (take(Part::Supply(beside.choose(&mut self.random).unwrap_or(food))), vec![Act::Put(to)])
            }
            Chore::Move { what, to } => {
                let item = if let Part::Item(id) = what { kitchen.item(id) } else { None };
                let goes_on_plate = matches!(to, Some(Part::Item(id)) if kitchen.item(id).and_then(|item| item.usage()) == Some(Use::Plate));
                let vessel = item.and_then(|item| item.vessel()).and_then(|id| kitchen.item(id));
                let tipped = vessel.filter(|vessel| {
                    goes_on_plate && vessel.water_litres() == 0.0 && kitchen.contents(vessel.id).count() == 1
                });
                match (tipped, to) {
                    (Some(vessel), Some(plate)) => {
                        (take(Part::Item(vessel.id)), vec![Act::Work(plate, Until::Beats(1))])
                    }
                    (None, Some(to)) if slips && item.is_none_or(|item| item.food().is_some()) => {
                        (take(what), vec![Act::Fumble(to)])
                    }
                    (_, Some(place)) => (make_room(kitchen, place, what, &take), vec![Act::Put(to)]),
                    _ => (take(what), vec![Act::Put(to)]),
                }
            }
            Chore::Work { tool, on, amount } => {
                let (tool, until) = self.work(kitchen, tool, on, amount, slips);
                (take(Part::Item(tool)), vec![Act::Work(Part::Item(on), until)])
            }
            Chore::Turn { fixture, level } => {
                let level = if slips && level > 0 { level % 3 + 1 } else { level };
                (vec![], vec![Act::Turn { fixture, level }])
            }
            Chore::Fill { pot, sink, litres } => {
                let is_there = kitchen.item(pot).is_some_and(|pot| pot.place == Place::Resting(Some(sink)));
                let bring = [
                    make_room(kitchen, Part::Fixture(sink), Part::Item(pot), &take),
                    vec![Act::Put(Some(Part::Fixture(sink)))],
                ]
                .concat();
                (
                    if is_there { vec![] } else { bring },
                    vec![Act::Turn { fixture: sink, level: 1 }, Act::Watch { pot, sink, litres }],
                )
            }
            Chore::Drain { pot, sink } => {
                // A tap that was left running would fill the pot again.
                let tap_off = (kitchen.level(sink) > 0).then_some(Act::Turn { fixture: sink, level: 0 });
                let first = tap_off.into_iter().chain(take(Part::Item(pot))).collect();
                (first, vec![Act::Work(Part::Fixture(sink), Until::Dry)])
            }
            Chore::Confirm { .. } | Chore::Wait => (vec![], vec![]),
        };
        [first, then].concat()
    }

    /// The tool that is really taken, and how long it is used.
    fn work(&mut self, kitchen: &Kitchen, tool: u32, on: u32, amount: Option<f32>, slips: bool) -> (u32, Until) {
        let (Some(utensil), Some(food)) = (kitchen.item(tool), kitchen.item(on)) else {
            return (tool, Until::Beats(0));
        };
        let lacking = |so_far: u32| (amount.unwrap_or(1.0) as u32).saturating_sub(so_far).max(1);
        match (utensil.usage(), amount) {
            (Some(Use::Shake), _) if slips && self.happens(0.5) => {
                let others = kitchen.items().filter(|other| other.usage() == Some(Use::Shake) && other.id != tool);
                (others.choose(&mut self.random).map_or(tool, |other| other.id), Until::Beats(lacking(0)))
            }
            (Some(Use::Shake), _) => {
                let so_far = food.food().and_then(|food| food.seasonings.get(utensil.kind)).copied().unwrap_or(0);
                (tool, Until::Beats(lacking(so_far) + u32::from(slips)))
            }
            (Some(Use::Pour), Some(millilitres)) => (tool, Until::Oil(on, millilitres * if slips { 2.5 } else { 1.0 })),
            (Some(Use::Flip), _) => (tool, Until::Beats(1)),
            (_, Some(_)) => (tool, Until::Beats(lacking(food.food().map_or(0, |food| food.stirs)))),
            (_, None) => (tool, Until::CueEnds(self.cue)),
        }
    }
}

/// Takes up the first container that is highlighted and puts it back, with empty hands for the button.
fn acting_out(kitchen: &Kitchen, highlighted: &[Part], side: Side) -> Vec<Act> {
    let is_container = |part: &&Part| matches!(part, Part::Item(id) if kitchen.item(*id).and_then(|item| item.usage()) == Some(Use::Container));
    let handling =
        highlighted.iter().find(is_container).map(|&part| [Act::Take(part), Act::Pause(2.0), Act::Put(None)]);
    kitchen.held(side).map(|_| Act::Put(None)).into_iter().chain(handling.into_iter().flatten()).collect()
}

/// Takes something, after moving a vessel out of the place where it is to go.
fn make_room(kitchen: &Kitchen, to: Part, what: Part, take: &dyn Fn(Part) -> Vec<Act>) -> Vec<Act> {
    let occupant = if let Part::Fixture(index) = to { kitchen.occupant(index) } else { None };
    let in_the_way = occupant.or_else(|| kitchen.vessel_below(kitchen.position(to)? + Vec3::Y * 0.02, 0.04));
    match in_the_way.filter(|other| !other.locked).map(|other| Part::Item(other.id)) {
        Some(other) if other != what && other != to => [take(other), vec![Act::Put(None), Act::Take(what)]].concat(),
        _ => take(what),
    }
}

impl Actor for SimulatedCook {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        read::<Meal, _>(trial, |meal| self.cook(&meal, time_us, frame));
    }
}
