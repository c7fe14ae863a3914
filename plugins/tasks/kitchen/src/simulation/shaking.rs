//! Counts the shakes of a shaker. One too many is a mistake on the participant's record, so bringing the shaker down
//! to the food, turning it over and walking with it must not count. A shake is a short thrust that either follows
//! a lift, or rebounds, or is a jerk.

use bevy_math::Vec3;
use sightline_tick::TICK_S;

use super::ticks;

/// How far up the cap points once the shaker is upturned, and once it no longer is: past 95 degrees, and short of 70.
const UPTURNED: f32 = -0.09;
const RIGHTED: f32 = 0.34;
/// Metres a second at which a move starts and ends, and which make a thrust a jerk.
const MOVING: f32 = 0.09;
const STOPPED: f32 = 0.05;
const JERK: f32 = 0.4;
/// The least that a thrust and a lift travel, and the most that either strays sideways.
const THRUST: f32 = 0.018;
const LIFT: f32 = 0.012;
const ASIDE: f32 = 0.1;
/// The longest thrust, the longest jerk, and the longest halt between two moves that belong together.
const BRISK: u64 = ticks(0.36);
const SUDDEN: u64 = ticks(0.27);
const HALT: u64 = ticks(0.15);

#[derive(Debug, Clone, Copy, Default)]
pub struct Shaking {
    upturned_ticks: u64,
    moving: Option<Move>,
    halted_ticks: u64,
    before: Before,
}

/// A move out of the cap or back, from one halt to the next.
#[derive(Debug, Clone, Copy)]
struct Move {
    /// 1 out, and -1 back.
    way: f32,
    ticks: u64,
    travel: f32,
    aside: Vec3,
    top_speed: f32,
    /// How far up the cap pointed at the start, if the shaker had been upturned before that.
    from_tilt: Option<f32>,
}

/// What the last move was.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Before {
    #[default]
    Nothing,
    Lift,
    /// A thrust that counts if it rebounds.
    Thrust,
    Shake,
}

impl Shaking {
    /// Goes on by a tick, given the way that the cap points and its velocity. Says whether that made a shake.
    pub fn follow(&mut self, cap: Vec3, velocity: Vec3) -> bool {
        let limit = if self.upturned_ticks > 0 { RIGHTED } else { UPTURNED };
        self.upturned_ticks = if cap.y < limit { self.upturned_ticks + 1 } else { 0 };
        // Some shake along the shaker, and some straight down.
        let out = (cap - Vec3::Y).normalize_or(Vec3::NEG_Y);
        let speed = velocity.dot(out);
        let ended = self.moving.take_if(|moving| speed * moving.way < STOPPED);
        let shook = ended.is_some_and(|ended| self.end(ended, cap.y));
        if self.moving.is_none() && speed.abs() > MOVING {
            let from_tilt = (self.upturned_ticks > HALT / 2).then_some(cap.y);
            let way = speed.signum();
            self.moving = Some(Move { way, ticks: 0, travel: 0.0, aside: Vec3::ZERO, top_speed: 0.0, from_tilt });
        }
        let Some(moving) = &mut self.moving else {
            self.halted_ticks += 1;
            if self.halted_ticks > HALT {
                self.before = Before::Nothing;
            }
            return shook;
        };
        self.halted_ticks = 0;
        moving.ticks += 1;
        moving.travel += speed.abs() * TICK_S;
        moving.aside += (velocity - out * speed) * TICK_S;
        moving.top_speed = moving.top_speed.max(speed.abs());
        let rebounds = self.before == Before::Thrust && moving.way < 0.0 && moving.is_upturned_over(LIFT, cap.y);
        if rebounds {
            self.before = Before::Shake;
        }
        shook || rebounds
    }

    fn end(&mut self, ended: Move, tilt: f32) -> bool {
        let is_thrust = ended.ticks <= BRISK && ended.is_upturned_over(THRUST, tilt);
        let before = self.before;
        self.before = match before {
            // A wobble between two moves does not part them.
            _ if ended.travel < LIFT => before,
            _ if ended.way < 0.0 && ended.is_upturned_over(LIFT, tilt) => Before::Lift,
            _ if ended.way < 0.0 || !is_thrust => Before::Nothing,
            Before::Lift | Before::Shake => Before::Shake,
            _ if ended.top_speed > JERK && ended.ticks <= SUDDEN => Before::Shake,
            _ => Before::Thrust,
        };
        self.before == Before::Shake && before != Before::Shake
    }
}

impl Move {
    /// Whether it has gone that far, fairly straight, with the shaker upturned from the start and not being righted.
    fn is_upturned_over(&self, travel: f32, tilt: f32) -> bool {
        let stayed_upturned = |from: f32| tilt < RIGHTED && (self.way < 0.0 || tilt < from + 0.3);
        self.travel >= travel && self.aside.length() < ASIDE && self.from_tilt.is_some_and(stayed_upturned)
    }
}
