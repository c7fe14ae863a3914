//! Cooking with a mouse and keys. The right hand carries and works; the left turns knobs and swings doors.

use std::collections::VecDeque;

use bevy_math::{Vec3, Vec3Swizzles};
use sightline_tick::{Body, Controls, Hand, Hint, Pose, Puppet, Ray, Side, TICK_S, Trial};
use sightline_trial::read;
use sightline_trial_grasp::{Arm, Surfaces};

use crate::{
    layout::FixtureKind,
    motion::{Gesture, Motions, Rhythm},
    simulation::{Aim, Kitchen, Part},
    trial::Meal,
};

/// Metres across the floor.
const REACH: f32 = 1.6;
/// Presses that wait for the hands. More would be carried out long after they were meant.
const MAX_WAITING: usize = 8;
/// How long a tool stays over its work for another stroke.
const TOOL_LINGERS_S: f32 = 0.5;
/// How long the hand stays on a knob for another notch, while the pointer does.
const KNOB_LINGERS_S: f32 = 1.2;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Press {
    Click,
    Use,
    Drop,
    Wheel(i32),
}

/// What a press would do.
enum Intent {
    Take(Part),
    Put(Vec3),
    Work(Part, Gesture),
    Turn(usize),
    Swing(usize, bool),
    Drop,
}

struct Work {
    target: Part,
    gesture: Gesture,
    beats_due: u32,
    idle_s: f32,
}

struct Turn {
    fixture: usize,
    /// Where the head was when the hand took hold, which fixes the hand's angle.
    head: Vec3,
    from_level: i32,
    level: i32,
    idle_s: f32,
}

pub struct DesktopHands {
    left: Arm,
    right: Arm,
    /// Each with what the pointer was on.
    waiting: VecDeque<(Press, Aim)>,
    work: Option<Work>,
    turn: Option<Turn>,
}

impl Default for DesktopHands {
    fn default() -> Self {
        Self {
            left: Arm::new(Side::Left),
            right: Arm::new(Side::Right),
            waiting: VecDeque::new(),
            work: None,
            turn: None,
        }
    }
}

impl Puppet for DesktopHands {
    fn hands(&mut self, trial: &dyn Trial, body: &Body, controls: Controls) -> [Option<Hand>; 2] {
        body.head
            .and_then(|head| read::<Meal, _>(trial, |meal| self.step(&meal, head, body, controls)))
            .unwrap_or_default()
    }

    fn hints(&self, trial: &dyn Trial, body: &Body) -> Vec<Hint> {
        let (Some(head), Some(gaze)) = (body.head, body.gaze) else { return Vec::new() };
        read::<Meal, _>(trial, |meal| hints(&meal, head, &gaze.ray)).unwrap_or_default()
    }

    fn legend(&self) -> Vec<Hint> {
        let legend = [
            ("Click", "take, put down, open, shut"),
            ("F", "use what you hold"),
            ("Wheel", "turn a knob"),
            ("G", "let go"),
            ("1 2 3", "display, highlights, speech"),
        ];
        legend.map(|(control, effect)| Hint { control, effect: effect.into() }).into()
    }
}

impl DesktopHands {
    fn step(&mut self, meal: &Meal, head: Pose, body: &Body, controls: Controls) -> [Option<Hand>; 2] {
        let motions = Motions { kitchen: &meal.kitchen, head: head.position, side: Side::Right };
        let aim = body.gaze.map_or(Aim { part: None, point: head.position }, |gaze| meal.kitchen.aim(&gaze.ray));
        let presses = [
            (controls.click, Press::Click),
            (controls.use_pressed, Press::Use),
            (controls.drop, Press::Drop),
            (controls.wheel != 0, Press::Wheel(controls.wheel)),
        ];
        self.waiting.extend(presses.into_iter().filter(|(pressed, _)| *pressed).map(|(_, press)| (press, aim)));
        self.waiting.truncate(MAX_WAITING);
        if self.left.is_idle() && self.right.is_idle() {
            self.next(motions, aim, controls.use_held);
        }
        [Some(self.left.step(&head, 1.0)), Some(self.right.step(&head, 1.0))]
    }

    /// Both hands are still: goes on with what they are at, or starts on the next press.
    fn next(&mut self, motions: Motions, aim: Aim, use_held: bool) {
        if self.work.is_some() {
            return self.go_on_working(motions.kitchen, use_held);
        }
        if self.turn.is_some() {
            return self.go_on_turning(motions.kitchen, aim);
        }
        let Some((press, aim)) = self.waiting.pop_front() else { return };
        let head = Pose::upright(motions.head, 0.0);
        match intent(motions, press, aim).filter(|_| press == Press::Drop || in_reach(&head, aim)) {
            Some(Intent::Take(part)) => self.right.play(motions.take(part)),
            Some(Intent::Put(point)) => self.right.play(motions.put(point)),
            Some(Intent::Drop) => self.right.open(),
            Some(Intent::Swing(door, open)) => self.left.play(motions.swing(door, open)),
            Some(Intent::Work(target, gesture)) => {
                self.right.play(gesture.enter.iter().copied());
                self.work = Some(Work { target, gesture, beats_due: 1, idle_s: 0.0 });
            }
            Some(Intent::Turn(fixture)) => {
                self.left.play(motions.take_knob(fixture));
                let level = motions.kitchen.level(fixture) as i32;
                self.turn = Some(Turn { fixture, head: motions.head, from_level: level, level, idle_s: 0.0 });
                self.waiting.push_front((press, aim));
            }
            None => {}
        }
    }

    fn go_on_working(&mut self, kitchen: &Kitchen, use_held: bool) {
        let Some(work) = &mut self.work else { return };
        let rhythm = work.gesture.rhythm;
        // Food changes shape under the knife, so a further F also counts when the pointer is left on the board.
        let is_more = |(press, aim): &mut (Press, Aim)| {
            *press == Press::Use && aim.part.is_none_or(|part| part == work.target || matches!(part, Part::Fixture(_)))
        };
        if rhythm != Rhythm::Once && self.waiting.pop_front_if(is_more).is_some() {
            work.beats_due += 1;
        }
        let goes_on = match rhythm {
            Rhythm::Once => false,
            Rhythm::Strokes | Rhythm::Stream => use_held,
            Rhythm::UntilDry => kitchen.held(Side::Right).is_some_and(|(pot, _)| pot.water_litres() > 0.0),
        };
        if work.beats_due > 0 || goes_on {
            (work.beats_due, work.idle_s) = (work.beats_due.saturating_sub(1), 0.0);
            self.right.play(work.gesture.beat.iter().copied());
        } else if rhythm == Rhythm::Strokes && work.idle_s < TOOL_LINGERS_S && self.waiting.is_empty() {
            work.idle_s += TICK_S;
            self.right.stay();
        } else {
            self.right.play(work.gesture.leave.iter().copied());
            self.work = None;
        }
    }

    fn go_on_turning(&mut self, kitchen: &Kitchen, aim: Aim) {
        let Some(turn) = &mut self.turn else { return };
        let (knob, levels) =
            (Some(Part::Knob(turn.fixture)), kitchen.layout.fixtures[turn.fixture].kind.levels().len() as i32);
        if let Some((press, _)) = self.waiting.pop_front_if(|(press, aim)| aim.part == knob && *press != Press::Drop) {
            turn.level = match press {
                Press::Wheel(notches) => turn.level.saturating_add(notches).clamp(0, levels - 1),
                _ => (turn.level + 1) % levels,
            };
            turn.idle_s = 0.0;
            self.left.play(Motions { kitchen, head: turn.head, side: Side::Right }.on_knob(
                turn.fixture,
                turn.level - turn.from_level,
                true,
                0.14,
            ));
        } else if turn.idle_s < KNOB_LINGERS_S && aim.part == knob && self.waiting.is_empty() {
            turn.idle_s += TICK_S;
            self.left.stay();
        } else {
            self.left.open();
            self.turn = None;
        }
    }
}

fn hints(meal: &Meal, head: Pose, gaze: &Ray) -> Vec<Hint> {
    let aim = meal.kitchen.aim(gaze);
    let hint = |control, text, part| Hint { control, effect: meal.phrase(text, &[part]) };
    if !in_reach(&head, aim) {
        return aim.part.map(|part| hint("W A S D", "walk to the {item}", part)).into_iter().collect();
    }
    let motions = Motions { kitchen: &meal.kitchen, head: head.position, side: Side::Right };
    let held = meal.kitchen.held(Side::Right).map(|(item, _)| Part::Item(item.id));
    let holds_tool =
        meal.kitchen.held(Side::Right).is_some_and(|(item, _)| item.utensil().is_some() && !item.is_vessel());
    let describe = |press| {
        Some(match (intent(motions, press, aim)?, press) {
            (Intent::Take(part), _) => hint("Click", "take the {item}", part),
            (Intent::Put(_), _) if holds_tool => hint("Click", "put the {item} down", held?),
            (Intent::Put(_), _) => hint("Click", "put the {item} here", held?),
            (Intent::Turn(fixture), Press::Click) => hint("Click or wheel", "turn the {item}", Part::Knob(fixture)),
            (Intent::Swing(door, true), _) => hint("Click", "open the {item}", Part::Door(door)),
            (Intent::Swing(door, false), _) => hint("Click", "shut the {item}", Part::Door(door)),
            (Intent::Work(part, gesture), Press::Use) => {
                let control = match gesture.rhythm {
                    Rhythm::Stream => "Hold F",
                    Rhythm::Strokes => "Tap or hold F",
                    Rhythm::Once | Rhythm::UntilDry => "F",
                };
                hint(control, gesture.hint, part)
            }
            _ => return None,
        })
    };
    [Press::Click, Press::Use].into_iter().filter_map(describe).collect()
}

fn in_reach(head: &Pose, aim: Aim) -> bool {
    head.position.xz().distance(aim.point.xz()) <= REACH
}

fn intent(motions: Motions, press: Press, aim: Aim) -> Option<Intent> {
    let kitchen = motions.kitchen;
    let held = kitchen.held(Side::Right).map(|(item, _)| item);
    let work = || aim.part.and_then(|part| Some(Intent::Work(part, motions.gesture(part)?)));
    let fixture_kind = |index: usize| kitchen.layout.fixtures[index].kind;
    match (press, aim.part, held) {
        (Press::Drop, _, held) => held.map(|_| Intent::Drop),
        (Press::Click | Press::Wheel(_), Some(Part::Knob(fixture)), _) => Some(Intent::Turn(fixture)),
        (Press::Wheel(_), ..) => None,
        (Press::Use, ..) => work(),
        (Press::Click, Some(Part::Door(door)), _) => Some(Intent::Swing(door, kitchen.door(door) < 0.4)),
        (Press::Click, Some(Part::Item(id)), None) => {
            kitchen.item(id).filter(|item| !item.locked).map(|_| Intent::Take(Part::Item(id)))
        }
        (Press::Click, Some(part @ Part::Supply(_)), None) => Some(Intent::Take(part)),
        (Press::Click, _, None) => None,
        (Press::Click, Some(part @ Part::Fixture(index)), Some(item)) => match fixture_kind(index) {
            FixtureKind::Bin if item.utensil().is_some() => work(),
            FixtureKind::Board => Some(Intent::Put(aim.point.lerp(motions.landing(part)?, 0.5))),
            _ => motions.landing(part).map(Intent::Put),
        },
        (Press::Click, Some(part @ Part::Supply(_)), Some(_)) => motions.landing(part).map(Intent::Put),
        // A click may tip a vessel out, but never uses a tool: who clicks on the fish wants the fish, not more pepper.
        (Press::Click, Some(Part::Item(id)), Some(item)) => {
            work().filter(|_| kitchen.contents(item.id).next().is_some()).or_else(|| {
                let there = kitchen.item(id)?;
                let there = there.vessel().and_then(|vessel| kitchen.item(vessel)).unwrap_or(there);
                let goes_in = item.food().is_some() && there.is_vessel() && !there.locked;
                Some(Intent::Put(if goes_in {
                    motions.landing(Part::Item(there.id))?
                } else {
                    kitchen.free_spot(there.pose.position, &item)
                }))
            })
        }
        // A click on a cupboard's front or on the floor is a miss, and must not drop the food.
        (Press::Click, None, Some(_)) => {
            let surface = kitchen.surface_below(aim.point - Vec3::Y * 0.06);
            (surface > 0.0 && (aim.point.y - surface).abs() < 0.005).then_some(Intent::Put(aim.point))
        }
    }
}
