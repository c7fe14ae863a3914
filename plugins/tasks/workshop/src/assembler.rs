//! The simulated participant. It sees the workbench and what the modalities present, never the tracker, the plan or the
//! user model, and it acts only through the input frame. Its traits are made up, and were fitted to nobody.

use std::collections::VecDeque;

use bevy_math::{Vec2, Vec3, Vec3Swizzles, ops};
use rand::{RngExt, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sightline_tick::{Actor, Body, Button, Gaze, GazeSource, InputFrame, Pose, Ray, Sample, Side, TICK_S, Trial};
use sightline_trial::read;
use sightline_trial_cues::{BUILT_IN, Cues, DONE, GHOST, HAPTICS, HIGHLIGHT, HUD, SPEECH};
use sightline_trial_grasp::{Arm, route};
use sightline_trial_guidance::Guidance;

use crate::{
    bench::{Bench, Support},
    chore::Chore,
    layout::Use,
    motion::SIDE,
    trial::Seen,
};

/// The voice's pace.
const SPOKEN_WORDS_A_SECOND: f32 = 2.7;
/// The time constant with which the head follows the eyes.
const HEAD_TURNS_S: f32 = 0.25;
/// How long they wait before thinking again about a cue that has not moved on.
const SECOND_LOOK_S: f32 = 1.0;
/// Work that has done nothing after this many strokes is given up, and the guidance read again.
const MAX_STROKES: u32 = 40;

struct Person {
    eye_height: f32,
    walking_speed: f32,
    /// How many times longer than the desktop's brisk hand theirs takes.
    slowness: f32,
    reading_words_a_second: f32,
    /// To find a part with no highlight, and to work out which way round it goes with no ghost.
    search_s: f32,
    puzzle_s: f32,
    /// What each modality beyond the first costs in divided attention.
    clutter_s: f32,
    /// The chance of taking a part that looks alike, and of fitting one the wrong way round.
    slips: f32,
    /// One that they turn off, now and then.
    dislikes: Option<&'static str>,
}

#[derive(Debug, Clone, Copy)]
enum Act {
    Pause(f32),
    Take(u32),
    /// Into a joint, after that one of the flips.
    Fit(u32, usize),
    PutBack,
    /// On a joint or a screw: whether that is driven in, and the strokes so far.
    Work(u32, bool, u32),
}

pub struct SimulatedAssembler {
    person: Person,
    random: ChaCha8Rng,
    head: Option<Pose>,
    looks_at: Vec3,
    arms: [Arm; 2],
    slowness: f32,
    /// The corners still to pass, the last first, and whether the walk for the first act has been made.
    route: Vec<Vec2>,
    has_walked: bool,
    acts: VecDeque<Act>,
    /// The number of the cue that has been taken in.
    cue: usize,
}

/// Log-normal about a median.
fn around(random: &mut ChaCha8Rng, median: f32, spread: f32) -> f32 {
    median * ops::exp(spread * random.sample::<f32, _>(StandardNormal).clamp(-3.0, 3.0))
}

impl SimulatedAssembler {
    pub fn new(seed: u64, trial_seed: u64) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let person = Person {
            eye_height: around(random, 1.6, 0.05),
            walking_speed: around(random, 0.75, 0.2),
            slowness: around(random, 2.2, 0.25),
            reading_words_a_second: around(random, 3.5, 0.35),
            search_s: around(random, 1.5, 0.5),
            puzzle_s: around(random, 2.0, 0.5),
            clutter_s: around(random, 0.2, 0.8),
            slips: around(random, 0.08, 0.6),
            dislikes: [Some(SPEECH), Some(HAPTICS), None].into_iter().choose(random).flatten(),
        };
        Self {
            person,
            random: ChaCha8Rng::seed_from_u64(trial_seed),
            head: None,
            looks_at: Vec3::ZERO,
            arms: [Side::Left, SIDE].map(Arm::new),
            slowness: 1.0,
            route: Vec::new(),
            has_walked: false,
            acts: VecDeque::new(),
            cue: 0,
        }
    }

    fn happens(&mut self, chance: f32) -> bool {
        self.random.random::<f32>() < chance
    }

    /// With nothing left to do, takes in a new cue or starts on the one in mind. Gives the button to press, if any.
    fn think(&mut self, bench: &Bench, guidance: &Guidance, cues: &Cues) -> Option<Button> {
        let (cue, person) = (guidance.cue()?, &self.person);
        let [hud, highlight, speech, _, ghost] = BUILT_IN.map(|modality| cues.is_on(modality));
        let switch = |modality| cues.switch_of(modality).map(Button::Switch);
        if std::mem::replace(&mut self.cue, guidance.cues_given()) != self.cue {
            let words = cue.text.split_whitespace().count() as f32;
            let paces = [hud.then_some(person.reading_words_a_second), speech.then_some(SPOKEN_WORDS_A_SECOND)];
            let understanding_s = paces.into_iter().flatten().reduce(f32::max).map_or(person.puzzle_s, |it| words / it);
            let search_s = person.search_s
                * if highlight {
                    0.0
                } else if cues.is_on(HAPTICS) {
                    0.6
                } else {
                    1.0
                };
            let puzzle_s = if ghost || cue.step.action != "fit" { 0.0 } else { person.puzzle_s };
            let others = BUILT_IN.into_iter().filter(|it| cues.is_on(it)).count().saturating_sub(1);
            let usual_s = 0.7 + understanding_s + search_s + puzzle_s + person.clutter_s * others as f32;
            let bothers = person.dislikes.filter(|it| cues.is_on(it) && hud);
            self.acts.push_back(Act::Pause(around(&mut self.random, usual_s, 0.2)));
            return bothers.filter(|_| self.happens(0.3)).and_then(switch);
        }
        // Without words, only building goes without saying.
        let chore = bench.chore(&cue);
        let is_plain =
            matches!(chore, Some(Chore::Fit { .. } | Chore::Glue { .. } | Chore::Drive { tightens: true, .. }));
        let is_shown = is_plain && (cues.is_on(HIGHLIGHT) || cues.is_on(GHOST));
        self.slowness = around(&mut self.random, self.person.slowness, 0.2);
        let acts = chore.filter(|_| cues.has_words() || is_shown).map(|it| self.acts_for(bench, it, highlight, ghost));
        self.acts.extend(acts.into_iter().flatten().chain([Act::Pause(SECOND_LOOK_S)]));
        if !cues.has_words() && !is_shown {
            return switch(HUD).or(switch(SPEECH));
        }
        cues.button().map(|_| Button::Switch(DONE))
    }

    /// The acts that make up a chore, or a slip's version of it.
    fn acts_for(&mut self, bench: &Bench, chore: Chore, highlight: bool, ghost: bool) -> Vec<Act> {
        let (taken, then) = match chore {
            Chore::Fit { part, joint } => {
                let usage = bench.item(part).map(|item| bench.kind(item).usage);
                let size = |id| bench.item(id).map_or(Vec3::ZERO, |item| bench.kind(item).size);
                let alike =
                    bench.items().filter(|it| it.support == Support::Lying && Some(bench.kind(it).usage) == usage);
                let alike =
                    alike.map(|it| it.id).filter(|id| size(*id).distance(size(part)) < 0.1).choose(&mut self.random);
                let mistakes = self.happens(self.person.slips * if highlight { 0.3 } else { 1.0 });
                let reverses =
                    usage == Some(Use::Board) && self.happens(self.person.slips * if ghost { 0.3 } else { 1.0 });
                (alike.filter(|_| mistakes).unwrap_or(part), Act::Fit(joint, usize::from(reverses)))
            }
            Chore::Glue { tool, joint } => (tool, Act::Work(joint, true, 0)),
            Chore::Drive { tool, screw, tightens } => (tool, Act::Work(screw, tightens, 0)),
            Chore::Remove(part) => (part, Act::PutBack),
        };
        match bench.held().map(|(item, _)| item.id) {
            Some(held) if held == taken => vec![then],
            held => held.map(|_| Act::PutBack).into_iter().chain([Act::Take(taken), then]).collect(),
        }
    }

    /// Walks to the next act, or begins it.
    fn begin(&mut self, bench: &Bench, head: &Pose) {
        let Some(act) = self.acts.pop_front() else { return };
        let held = bench.held().map(|(item, _)| item);
        let place = match act {
            Act::Pause(seconds) if seconds > TICK_S => return self.acts.push_front(Act::Pause(seconds - TICK_S)),
            Act::Pause(_) => None,
            Act::Take(id) | Act::Fit(id, _) | Act::Work(id, ..) => bench.position(id),
            Act::PutBack => held.map(|item| item.home.position),
        };
        let Some(place) = place else { return };
        self.looks_at = place;
        if !matches!(act, Act::Work(.., 1..)) && !std::mem::replace(&mut self.has_walked, true) {
            self.route = route(&bench.layout.room, head.position.xz(), place);
            return self.acts.push_front(act);
        }
        self.has_walked = false;
        let keys = match act {
            Act::Take(id) => bench.item(id).map(|item| bench.taking(item, head)),
            Act::Fit(id, flip) => held
                .zip(bench.joint(id))
                .map(|(part, joint)| bench.putting(bench.seated(bench.kind(part), joint, flip, 0.0))),
            Act::PutBack => held.map(|item| bench.putting(item.home)),
            Act::Work(id, tightens, strokes) if strokes > MAX_STROKES || bench.is_worked(id, tightens) => {
                Some(bench.hovering(id).into_iter().collect())
            }
            Act::Work(id, tightens, strokes) => {
                self.acts.push_front(Act::Work(id, tightens, strokes + 1));
                Some(
                    bench.hovering(id).filter(|_| strokes == 0).into_iter().chain(bench.stroke(id, tightens)).collect(),
                )
            }
            Act::Pause(_) => None,
        };
        self.arms[1].play(keys.into_iter().flatten());
    }

    fn step(&mut self, bench: &Bench, guidance: &Guidance, cues: &Cues) -> (Body, Option<Button>) {
        let mut head = self.head.unwrap_or_else(|| {
            let head = bench.layout.room.start * Pose::upright(Vec3::Y * self.person.eye_height, 0.0);
            self.looks_at = head.point(Vec3::new(0.0, -0.6, -1.0));
            head
        });
        let mut press = None;
        if let Some(&corner) = self.route.last() {
            let at = head.position.xz().move_towards(corner, self.person.walking_speed * TICK_S);
            head.position = Vec3::new(at.x, head.position.y, at.y);
            self.route.pop_if(|corner| *corner == at);
        } else if self.arms[1].is_idle() {
            if guidance.cues_given() != self.cue {
                (self.acts, self.has_walked) = Default::default();
            }
            press = self.acts.is_empty().then(|| self.think(bench, guidance, cues)).flatten();
            self.begin(bench, &head);
        }
        let ray = Ray::through(head.position, self.looks_at);
        // The eyes take some of a downward look, so the head tilts less than they do.
        let facing = Pose::facing(head.position, ray.direction * Vec3::new(1.0, 0.7, 1.0)).rotation;
        head.rotation = head.rotation.slerp(facing, TICK_S / HEAD_TURNS_S).normalize();
        self.head = Some(head);
        let hands = self.arms.each_mut().map(|arm| Some(arm.step(&head, self.slowness)));
        (
            Body {
                head: Some(head),
                gaze: Some(Gaze { ray, source: GazeSource::Simulated }),
                hands,
                ..Body::default()
            },
            press,
        )
    }
}

impl Actor for SimulatedAssembler {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        if let Some((body, press)) =
            read::<Seen, _>(trial, |(bench, guidance, cues, _)| self.step(&bench, &guidance, &cues))
        {
            frame.samples.push(Sample { time_us, body });
            press.into_iter().for_each(|button| frame.click(time_us, button));
        }
    }
}
