//! The movements of a simulated participant. What they are to do comes with each wait, from the script's process.

use bevy_math::{Quat, Vec3, Vec3Swizzles, ops};
use rand::{RngExt, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sightline_gaze::{SimulatedEyes, angle_deg};
use sightline_scene::{Naming, Object};
use sightline_tick::{Actor, Body, Button, InputFrame, Pose, Ray, Sample, TICK_S, Trial};
use sightline_trial::read;
use sightline_trial_gaze::widgets::place_of;
use sightline_trial_grasp::{Arm, SIDES};

use crate::{
    cards::Card,
    commands::{Act, Condition, Pointer, Target},
    handling::{putting, taking},
    things::{Item, Met, Things},
    trial::Seen,
};

/// From a new wait to the first movement, times the person's pace.
const REACTION_S: [f32; 2] = [0.22, 0.36];
/// From the eyes' landing to the press.
const CONFIRM_S: [f32; 2] = [0.25, 0.4];
/// Fitts's law for a hand or the head: seconds, and seconds for each bit.
const FITTS_S: [f32; 2] = [0.15, 0.16];
/// The scatter of where they aim, as a share of the target's width.
const SCATTER: [f32; 2] = [0.1, 0.19];
/// If a try has not ended the wait after this long, they try again.
const RETRY_S: f32 = 0.7;
const LOOK_S: [f32; 2] = [0.3, 0.8];
const WALK_M_S: f32 = 1.1;
const ARM_M: f32 = 0.6;

pub struct SimulatedParticipant {
    random: ChaCha8Rng,
    pace: f32,
    eyes: SimulatedEyes,
    arms: [Arm; 2],
    feet: Option<Pose>,
    /// The number of the wait that they are at, with what they do in it.
    doing: Option<(u64, Option<(Condition, Act)>)>,
    /// Seconds until their next try.
    idle_s: f32,
    attempt: Option<Attempt>,
    looks_at: Option<Vec3>,
    /// Where the hand's ray ends.
    aims_at: Option<Vec3>,
}

/// One movement towards a target, and the press at its end.
struct Attempt {
    /// From the target's point, which may move.
    error: Vec3,
    from: Vec3,
    length_s: f32,
    elapsed_s: f32,
}

/// What they can see.
struct View<'a> {
    things: &'a Things,
    /// Of the button that they are to click.
    button: Option<Vec3>,
    held: Option<(usize, u32, Pose)>,
}

impl SimulatedParticipant {
    pub fn new(seed: u64, trial_seed: u64) -> Self {
        Self {
            random: ChaCha8Rng::seed_from_u64(trial_seed),
            pace: ChaCha8Rng::seed_from_u64(seed ^ 1).random_range(0.8..1.25),
            eyes: SimulatedEyes::new(seed, trial_seed),
            arms: SIDES.map(Arm::new),
            feet: None,
            doing: None,
            idle_s: 0.0,
            attempt: None,
            looks_at: None,
            aims_at: None,
        }
    }

    fn seconds(&mut self, [least, most]: [f32; 2]) -> f32 {
        self.pace * self.random.random_range(least..most)
    }

    fn eyes(&self) -> Vec3 {
        self.eyes.position(self.feet.unwrap_or_default())
    }

    /// With nothing to do, they look from one thing on show to another.
    fn look_about(&mut self, things: &Things) {
        let shown = things
            .items
            .values()
            .filter(|item| item.is_shown && !things.scene.surrounds(Naming::of(&item.thing).model));
        self.looks_at = shown.choose(&mut self.random).map(Item::middle).or(self.looks_at);
        self.idle_s = self.seconds(LOOK_S);
    }

    /// Takes a step towards a point, and says whether it is within reach.
    fn approach(&mut self, point: Vec3) -> bool {
        let feet = self.feet.get_or_insert_default();
        let way = (point - feet.position).xz();
        let step = way.clamp_length_max(WALK_M_S * TICK_S) * f32::from(way.length() > ARM_M);
        feet.position += Vec3::new(step.x, 0.0, step.y);
        way.length() <= ARM_M
    }

    /// Moves on by a tick, and gives the button that they press in it.
    fn go_on(&mut self, condition: &Condition, act: &Act, view: &View) -> Option<Button> {
        let aim = match condition {
            Condition::Click { .. } => view.button.map(|place| (place, 0.03)),
            _ => act.target.as_ref().and_then(|target| find(target, view, self.eyes())),
        };
        self.looks_at = aim.map(|(point, _)| point).or(self.looks_at);
        match condition {
            Condition::Press { .. } => {
                self.idle_s = RETRY_S;
                Some(Button::Ask)
            }
            Condition::Grab { .. } | Condition::Release => {
                self.handle(*condition == Condition::Release, act, aim.map(|(point, _)| point), view);
                None
            }
            Condition::Select { by, .. } => self.point(aim?, *by, 0.0).then_some(Button::Ask),
            Condition::Click { .. } => self.point(aim?, Pointer::Gaze, 0.2).then_some(Button::Select),
            Condition::Dwell { by, seconds, .. } => {
                self.point(aim?, *by, *seconds as f32);
                None
            }
            Condition::Spoken | Condition::Answer => None,
        }
    }

    /// Says whether the movement has just ended, and has been held for so long.
    fn point(&mut self, (point, width): (Vec3, f32), by: Pointer, hold_s: f32) -> bool {
        let eyes = self.eyes();
        if self.attempt.is_none() {
            let from = self.aims_at.unwrap_or(eyes + self.feet.unwrap_or_default().forward());
            let distance = angle_deg(from - eyes, point - eyes).to_radians() * point.distance(eyes);
            let fitts_s = self.pace * (FITTS_S[0] + FITTS_S[1] * ops::log2(distance / width + 1.0));
            let length_s = if by == Pointer::Gaze {
                self.seconds(CONFIRM_S)
            } else {
                fitts_s * self.random.random_range(0.9..1.1)
            };
            let (across, up) = (point - eyes).normalize_or(Vec3::NEG_Z).any_orthonormal_pair();
            let [a, b]: [f32; 2] = [(); 2].map(|()| self.random.sample(StandardNormal));
            let error = (across * a + up * b) * width * SCATTER[usize::from(by != Pointer::Gaze)];
            self.attempt = Some(Attempt { error, from, length_s, elapsed_s: 0.0 });
        }
        let Some(attempt) = &mut self.attempt else { return false };
        attempt.elapsed_s += TICK_S;
        let done = (attempt.elapsed_s / (0.85 * attempt.length_s)).min(1.0);
        self.aims_at = Some(attempt.from.lerp(point + attempt.error, done * done * (3.0 - 2.0 * done)));
        self.looks_at = if by == Pointer::Head {
            self.aims_at
        } else {
            Some(point + attempt.error * f32::from(by == Pointer::Gaze))
        };
        // The head trails what it is asked for.
        let end_s = attempt.length_s + hold_s + if by == Pointer::Head { 0.5 } else { 0.0 };
        self.attempt.take_if(|attempt| attempt.elapsed_s >= end_s).inspect(|_| self.idle_s = 0.25).is_some()
    }

    /// Takes a thing, after putting down any other; or puts down what is held, after taking something.
    fn handle(&mut self, is_to_release: bool, act: &Act, place: Option<Vec3>, view: &View) {
        if !self.arms.iter().all(Arm::is_idle) {
            return;
        }
        let head = Pose::new(self.eyes(), self.feet.unwrap_or_default().rotation);
        if let Some((side, item, seat)) =
            view.held.and_then(|(side, id, seat)| Some((side, view.things.items.get(&id)?, seat)))
        {
            let here = item.thing.pose.position - Vec3::Y * item.height();
            let over_m = if matches!(act.target, Some(Target::Point(_))) { 0.1 } else { 0.5 };
            let on = place.filter(|_| is_to_release).map_or(here, |place| top_of(place, over_m, view));
            if self.approach(on) {
                self.arms[side].play(putting(item, seat, on));
            }
            return;
        }
        let wanted = |item: &&Item| is_to_release || act.target.as_ref().is_none_or(|it| item.is(it));
        let Some(at) = view.things.graspable().find(wanted).map(|item| item.middle()) else { return };
        self.looks_at = Some(at);
        if self.approach(at) {
            self.arms[act.hand as usize].play(taking(at, &head));
        }
    }

    fn body(&mut self, by: Option<Pointer>, time_us: u64) -> Body {
        self.eyes.points_with_head = by == Some(Pointer::Head);
        let feet = self.feet.unwrap_or_default();
        let mut body = self.eyes.step(feet, self.looks_at, time_us);
        let level = Pose::new(self.eyes(), Quat::from_rotation_y(body.head.unwrap_or(feet).yaw_rad()));
        body.hands = self.arms.each_mut().map(|arm| Some(arm.step(&level, self.pace)));
        let hand = body.hands[1].map(|hand| hand.pose.position).filter(|_| by == Some(Pointer::Hand));
        body.pointer = hand.map(|hand| Ray::through(hand, self.aims_at.unwrap_or(hand + feet.forward())));
        body
    }
}

/// A point of a target that can be seen from the eyes, if any can, and the target's width there.
fn find(target: &Target, view: &View, eyes: Vec3) -> Option<(Vec3, f32)> {
    let hidden = view.things.items.values().find(|item| item.is(target)).filter(|item| !item.is_shown);
    let hidden = hidden.filter(|_| matches!(target, Target::Id(_))).map(|item| item.middle());
    if let Some(point) = if let Target::Point(point) = target { Some(*point) } else { hidden } {
        return Some((point, 1e-3));
    }
    let things = view.things.staged(view.held.map(|held| held.1));
    let ids = |object| match object {
        Object::Thing(thing, _) => Some((thing.id, Naming::of(thing).name.to_owned())),
        _ => view.things.graspable().find(|it| it.name() == object.name()).map(|it| (it.thing.id, it.name().into())),
    };
    let mut all = view.things.scene.surfaces().objects(&things);
    let (_, spots) =
        all.find(|(it, _)| Met { point: Vec3::ZERO, name: it.name().into(), thing: ids(*it) }.is(target))?;
    let is_seen = |spot: &&Vec3| {
        view.things.meet(&Ray::through(eyes, **spot), view.held.map(|it| it.1)).is_some_and(|it| it.is(target))
    };
    let point = *spots.iter().find(is_seen).or(spots.first())?;
    let radius = spots.iter().map(|spot| spot.distance(spots[0])).fold(1e-3, f32::max);
    Some((point, (2.0 * radius).min(0.2 * point.distance(eyes))))
}

/// Of whatever is at a point, or at most so far over it.
fn top_of(point: Vec3, over_m: f32, view: &View) -> Vec3 {
    let down = Ray { origin: point + Vec3::Y * over_m, direction: Vec3::NEG_Y };
    view.things.meet(&down, view.held.map(|held| held.1)).map_or(point, |met| met.point)
}

impl Actor for SimulatedParticipant {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        let found = read::<Seen, _>(trial, |(things, waiting, cards, hands)| {
            self.feet.get_or_insert(things.scene.room().start);
            if self.doing.as_ref().is_none_or(|(number, _)| *number != waiting.number) {
                let act = waiting
                    .wait
                    .as_ref()
                    .and_then(|it| Some((it.conditions.get(it.act.as_ref()?.condition)?.clone(), it.act.clone()?)));
                let usual_s = self.seconds(REACTION_S);
                self.idle_s = act.as_ref().and_then(|(_, act)| act.after_s).unwrap_or(usual_s);
                (self.doing, self.attempt) = (Some((waiting.number, act)), None);
            }
            self.idle_s -= TICK_S;
            if self.idle_s <= 0.0 && matches!(self.doing, Some((_, None))) {
                self.look_about(&things);
            }
            let doing =
                self.doing.clone().and_then(|(_, doing)| doing).filter(|_| self.idle_s <= 0.0 && !waiting.is_over());
            let pressed = doing.and_then(|(condition, act)| {
                let button = match (&condition, &act.target) {
                    (&Condition::Click { panel }, &Some(Target::Id(place))) => {
                        cards.iter().find_map(|card| place_of(&card.panel, Card::button(panel, place)))
                    }
                    _ => None,
                };
                let held = hands
                    .iter()
                    .filter_map(|it| it.item().map(|(id, seat)| (it.side() as usize, id, seat)))
                    .min_by_key(|it| it.0);
                Some((self.go_on(&condition, &act, &View { things: &things, button, held })?, act.hand))
            });
            let is_clicking = matches!(&self.doing, Some((_, Some((Condition::Click { .. }, _)))));
            (pressed, waiting.pointer().filter(|_| !is_clicking))
        });
        let (pressed, by) = found.unwrap_or_default();
        let mut body = self.body(by, time_us);
        if let Some((button, hand)) = pressed {
            body.hands[hand as usize].iter_mut().for_each(|hand| hand.grip = true);
            frame.click(time_us, button);
        }
        frame.samples.push(Sample { time_us, body });
    }
}
