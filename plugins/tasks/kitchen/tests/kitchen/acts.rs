//! What the model of a person does in a kitchen. Each act says what went wrong, if anything did: that it was not
//! sensed, that something else was, or that the hand felt no tick.

use std::f32::consts::TAU;

use bevy_math::{Quat, Vec3, ops};
use rand::RngExt;
use serde_json::Value;
use sightline_tick::{Pose, Side, Thing, WidgetKind};

use crate::human::Human;

pub type Done<T = ()> = Result<T, String>;

pub fn require(holds: bool, what: impl FnOnce() -> String) -> Done {
    if holds { Ok(()) } else { Err(what()) }
}

/// The time from seeing something to acting on it.
const REACTION_S: f32 = 0.18;

impl Human {
    /// With steady tracking everything must work at the first try.
    fn tries(&self) -> usize {
        if self.is_patchy { 3 } else { 1 }
    }

    pub fn actions_since(&self, mark: usize) -> Vec<&Value> {
        self.bench.events[mark..].iter().filter(|event| event.1 == "action").map(|event| &event.2).collect()
    }

    fn count_since(&self, mark: usize, action: &str) -> usize {
        // A stir that turns the pieces over is reported for that too.
        let is_counted = |it: &&&Value| it["action"] == action && (action != "stir" || it["property"] == "stirs");
        self.actions_since(mark).iter().filter(is_counted).count()
    }

    /// What the tag beside the work says.
    pub fn tag(&self) -> String {
        let tag = self.bench.stage().panels.into_iter().find(|panel| panel.id.starts_with("tag"));
        match tag.map(|mut panel| panel.widgets.remove(0).kind) {
            Some(WidgetKind::Text { text, .. }) => text,
            _ => String::new(),
        }
    }

    pub fn tag_amount(&self) -> f32 {
        self.tag().split(' ').next().and_then(|number| number.parse().ok()).unwrap_or(0.0)
    }

    fn shift(&mut self, by: Vec3) {
        self.reach(Pose { position: self.hand().position + by, ..self.hand() });
    }

    fn open(&mut self) {
        self.grip_after(0.0, false);
        self.wait(0.25);
    }

    /// Comes at a point from any side, in any natural wrist, closes a little early or late, and moves on by `then`.
    fn grasp(&mut self, point: Vec3, then: Vec3) {
        let (lowered, roll, aside) = (self.within(0.0..45.0), self.within(-20.0..110.0), self.within(-0.7..0.7));
        let wrist = Quat::from_rotation_y(aside) * self.wrist(lowered, roll.clamp(0.0, 90.0));
        let on = Pose::new(point + self.miss(), wrist);
        self.reach(Pose::new(on.position - on.forward() * 0.18 + Vec3::Y * 0.05, wrist));
        let (seconds, late_s) = (self.taking(0.55), self.within(-0.15..0.25));
        self.grip_after(seconds + late_s, true);
        self.reach_in(seconds, on);
        self.wait(if then == Vec3::ZERO { 0.35 } else { 0.15 });
        self.shift(then);
    }

    /// Takes a thing of that model by a point, and gives its id.
    pub fn take(&mut self, model: &str, point: Vec3) -> Done<u32> {
        self.go_to(point);
        for _ in 0..self.tries() {
            self.grasp(point, Vec3::Y * 0.12);
            let ids: Vec<u32> = self.things(model).iter().map(|thing| thing.id).collect();
            let near = self.trunk.point(Vec3::new(0.18 * self.mirror(), 0.0, -0.35)).with_y(point.y.max(1.05) + 0.15);
            // Clear of the furniture, which holds a thing up.
            self.reach(Pose { position: near + Vec3::Y * 0.05, ..self.hand() });
            let before: Vec<_> = ids.iter().map(|&id| self.in_hand(id)).collect();
            self.reach(Pose { position: near, ..self.hand() });
            let mut came_along = |(id, before): &(u32, Option<Pose>)| {
                before.zip(self.in_hand(*id)).is_some_and(|(before, now)| before.position.distance(now.position) < 0.01)
            };
            if let Some((id, _)) = ids.into_iter().zip(before).find(&mut came_along) {
                let wrist = self.slant() * self.levelled(id);
                self.reach(Pose::new(near, wrist));
                return Ok(id);
            }
            self.open();
        }
        Err(format!("the {model} stayed where it was"))
    }

    /// The wrist in which a held thing would be level. A knife is simply held thumb up.
    pub fn levelled(&mut self, id: u32) -> Quat {
        if &*self.thing(id).unwrap().model == "knife" {
            return self.wrist(5.0, 90.0);
        }
        let (in_hand, wrist) = (self.in_hand(id).unwrap(), self.hand().rotation);
        Quat::from_rotation_arc(wrist * in_hand.rotation * Vec3::Y, Vec3::Y) * wrist
    }

    /// The hand with that wrist which brings a point of a held thing to a point of the room.
    pub fn bringing(&mut self, id: u32, local: [f32; 3], wrist: Quat, to: Vec3) -> Pose {
        Pose::new(to - wrist * self.in_hand(id).unwrap().point(local.into()), wrist)
    }

    /// Sets a thing down at a point: one time in four, up to 12 cm too low, since nothing stops the hand.
    pub fn put(&mut self, id: u32, at: Vec3) {
        self.go_to(at);
        let height = if self.random.random_bool(0.25) { self.within(-0.08..0.0) } else { self.within(0.0..0.08) };
        let (wrist, at) = (self.slant() * self.levelled(id), at + Vec3::Y * height + self.miss());
        let down = self.bringing(id, [0.0; 3], wrist, at);
        self.reach(Pose { position: down.position + Vec3::Y * 0.15, ..down });
        self.let_go(id, down);
    }

    pub fn let_go(&mut self, id: u32, at: Pose) {
        let mark = self.bench.events.len();
        for _ in 0..self.tries() {
            let (seconds, late_s) = (self.taking(0.45), self.within(-0.1..0.2));
            self.hands[self.side as usize].grip = true;
            self.grip_after(seconds + late_s, false);
            self.reach_in(seconds, at);
            self.wait(0.15);
            self.shift(Vec3::Y * 0.15);
            self.wait(0.4 + self.lost_for_s.max(0.0));
            if self.actions_since(mark).iter().any(|it| it["thing"] == id) {
                return;
            }
        }
    }

    /// Hands a thing to the other hand, which closes a little before or after the first opens.
    pub fn pass(&mut self, id: u32) -> Done {
        let (giver, is_patchy) = (self.side as usize, std::mem::take(&mut self.is_patchy));
        self.wait(self.lost_for_s.max(0.0) + 0.1);
        self.side = [Side::Right, Side::Left][giver];
        let at = Pose::new(self.thing(id).unwrap().pose.position + self.miss(), self.wrist(0.0, 90.0));
        self.reach(at);
        let late_s = self.within(-0.4..0.1);
        self.grip_after(0.4 + late_s, true);
        self.wait(0.4);
        self.hands[giver].grip = false;
        self.wait(0.4);
        self.is_patchy = is_patchy;
        let off = self.in_hand(id).unwrap().position.length();
        require(off < 0.1, || format!("it is {off} m from the hand"))
    }

    /// Pulls or pushes a door straight, for a third of a metre, and lets go.
    pub fn swing(&mut self, model: &str, handle: [f32; 3], opens: bool) -> Done {
        let door = |human: &Self| human.things(model)[0].pose;
        self.go_to(door(self).point(handle.into()));
        for _ in 0..self.tries() {
            let way = door(self).rotation * self.slant() * if opens { Vec3::Z } else { Vec3::NEG_Z };
            let way = way * self.within(0.25..0.4);
            self.grasp(door(self).point(handle.into()), way);
            self.open();
            self.reach(Pose { position: self.trunk.point(Vec3::new(0.0, -0.4, -0.1)), ..self.hand() });
            self.wait(0.5 + self.lost_for_s.max(0.0));
            if (door(self).yaw_rad().to_degrees().abs() - if opens { 88.0 } else { 0.0 }).abs() < 3.0 {
                return Ok(());
            }
        }
        Err(format!("the door is at {} degrees", door(self).yaw_rad().to_degrees()))
    }

    /// Twists a knob, about its axis or the forearm's, until its tag shows a level. A wrist gives 70 degrees at a go.
    pub fn turn(&mut self, knob: &Thing, clockwise: bool, level: &str) -> Done {
        let (axis, mark) = (knob.pose.rotation * Vec3::Y, self.bench.events.len());
        self.go_to(knob.pose.position);
        for _ in 0..2 + self.tries() {
            self.grasp(knob.pose.position + axis * 0.02, Vec3::ZERO);
            let (from, speed_deg) = (self.hand(), self.within(50.0..140.0));
            let about = self.slant() * if self.random.random() { axis } else { -from.forward() };
            let mut stops_at = f32::INFINITY;
            self.play_while(70.0 / speed_deg, |human, part| {
                let turn = Quat::from_axis_angle(about, (if clockwise { -70.0 } else { 70.0 } * part).to_radians());
                human.set_hand(Pose { rotation: turn * from.rotation, ..from });
                if human.tag() == level {
                    stops_at = stops_at.min(part + REACTION_S * speed_deg / 70.0);
                }
                part < stops_at
            });
            self.wait(0.1 + self.lost_for_s.max(0.0));
            let shown = self.tag();
            self.open();
            self.shift(axis * 0.15);
            if shown == level {
                return require(self.count_since(mark, "turn") > 0, || "the level was not reported".into());
            }
        }
        Err(format!("the knob never rested at {level}"))
    }

    /// Makes so many strokes, and with patchy tracking makes up for those that were not seen.
    fn strokes(&mut self, action: &str, count: usize, mut make: impl FnMut(&mut Self, usize)) -> Done {
        let mark = self.bench.events.len();
        for _ in 0..self.tries() {
            let lacking = count.saturating_sub(self.count_since(mark, action));
            if lacking > 0 {
                make(self, lacking);
                self.wait(0.5 + self.lost_for_s.max(0.0));
            }
        }
        let sensed = self.count_since(mark, action);
        require(sensed == count, || format!("{sensed} of {count} were sensed"))
    }

    /// A wrist that has rolled a held thing over by an angle, inwards or outwards.
    pub fn rolled(&mut self, level: Quat, degrees: f32) -> Quat {
        let inwards = if (level * Vec3::Y).y > 0.7 { -1.0 } else { 1.0 } * self.mirror();
        Quat::from_axis_angle(-self.trunk.forward(), inwards * degrees.to_radians()) * level
    }

    /// Turns a shaker over, lowers it, and shakes it down or along itself, starting with a thrust or with a lift.
    pub fn season(&mut self, shaker: u32, food: Vec3, count: usize) -> Done {
        self.go_to(food);
        let (level, mark) = (self.levelled(shaker), self.bench.events.len());
        let (wrist, over) = (self.slant() * self.rolled(level, 145.0), food + Vec3::Y * 0.17 + self.miss());
        let low = self.bringing(shaker, [0.0, 0.1, 0.0], wrist, over);
        let high = low.position + Vec3::Y * self.within(0.05..0.15);
        self.reach(Pose::new(high, level));
        self.reach(Pose::new(high, wrist));
        self.reach(low);
        let pause_s = self.within(0.2..0.6);
        self.wait(pause_s);
        let cap = wrist * self.in_hand(shaker).unwrap().rotation * Vec3::Y;
        let way = if self.random.random() { cap } else { Vec3::NEG_Y } * if self.random.random() { 1.0 } else { -1.0 };
        let (way, hz) = (way * self.within(0.035..0.08), self.within(2.0..4.5));
        self.strokes("season", count, |human, count| {
            human.play(count as f32 / hz, |human, part| {
                let out = 0.5 - 0.5 * ops::cos(TAU * count as f32 * part);
                human.set_hand(Pose::new(low.position + way * out, wrist));
            });
        })?;
        self.reach(Pose::new(high, level));
        require(self.count_since(mark, "season") == count, || "turning the shaker seasoned the food".into())
    }

    /// Tilts a thing with a point of it over a place, for as long as `goes_on`, and rights it.
    pub fn tilt(&mut self, id: u32, local: [f32; 3], over: Vec3, degrees: f32, goes_on: impl Fn(&Self, f32) -> bool) {
        self.go_to(over);
        let (level, over, slant) = (self.levelled(id), over + self.miss(), self.slant());
        let poses = [0.0, 0.5, 1.0].map(|part| {
            let wrist = Quat::IDENTITY.slerp(slant, part) * self.rolled(level, degrees * part);
            self.bringing(id, local, wrist, over)
        });
        self.reach(poses[0]);
        let roll = |human: &mut Self, [from, middle, to]: [Pose; 3]| {
            let seconds = human.taking(0.6);
            human.play(seconds, |human, part| {
                let halves = 1.0 - ops::cos(part * TAU / 2.0);
                let (from, to) = if halves < 1.0 { (from, middle) } else { (middle, to) };
                human.set_hand(from.towards(&to, if halves < 1.0 { halves } else { halves - 1.0 }));
            });
        };
        roll(self, poses);
        self.play_while(6.0, |human, part| human.lost_for_s > -0.2 || goes_on(human, 6.0 * part));
        self.wait(REACTION_S);
        roll(self, [poses[2], poses[1], poses[0]]);
        self.wait(0.4);
    }

    /// Chops thumb up, each stroke with an error of its own.
    pub fn chop(&mut self, knife: u32, food: Vec3, count: usize) -> Done {
        let wrist = self.slant() * self.wrist(5.0, 90.0);
        // It aims to bring the middle of the edge to the board.
        let down = self.bringing(knife, [-0.025, 0.005, -0.06], wrist, food);
        let up = Pose::new(down.position + Vec3::Y * self.within(0.09..0.16), wrist);
        self.reach(up);
        let seconds = self.within(0.15..0.5);
        self.strokes("cut", count, |human, count| {
            for _ in 0..count {
                let miss = human.miss();
                human.reach_in(seconds, Pose::new(down.position + miss, wrist));
                human.reach_in(seconds, up);
            }
        })
    }

    pub fn flip(&mut self, spatula: u32, food: Vec3) -> Done {
        self.go_to(food);
        let level = self.levelled(spatula);
        self.strokes("flip", 1, |human, _| {
            let (wrist, at, blade) = (human.slant() * level, food + human.miss(), [0.0, 0.0, -0.11]);
            let under = human.bringing(spatula, blade, wrist, at);
            let before = Pose::new(under.position - human.trunk.forward() * 0.12 + Vec3::Y * 0.08, wrist);
            let (rolled, lift) = (human.slant() * human.rolled(level, 120.0), human.within(0.03..0.12));
            let over = human.bringing(spatula, blade, rolled, at + Vec3::Y * lift);
            [before, under, over, before].into_iter().for_each(|pose| human.reach(pose));
        })
    }

    /// Knocks an egg on a vessel's rim, or over its middle, until it is gone from the hand.
    pub fn crack(&mut self, egg: u32, vessel: Vec3, rim: Vec3) -> Done {
        self.go_to(vessel);
        let (wrist, mark) = (self.slant() * self.levelled(egg), self.bench.events.len());
        let at = vessel + Vec3::Y * (rim.y + 0.01) - self.trunk.forward() * rim.x * self.within(0.0..1.0);
        let down = self.bringing(egg, [0.0; 3], wrist, at);
        let up = Pose::new(down.position + Vec3::Y * self.within(0.07..0.14), wrist);
        self.reach(up);
        let seconds = self.within(0.12..0.35);
        self.strokes("add", 1, |human, _| {
            let miss = human.miss();
            human.reach_in(seconds, Pose::new(down.position + miss, wrist));
            human.reach_in(seconds, up);
        })?;
        self.open();
        require(self.thing(egg).is_none() && self.count_since(mark, "add") == 1, || "the egg is whole".into())
    }

    /// Dips a spoon into a jar, carries it level, and rolls it over above a vessel.
    pub fn spoon(&mut self, spoon: u32, jar: Vec3, vessel: Vec3) -> Done {
        self.strokes("add", 1, |human, _| {
            human.go_to(jar);
            let lowered = Quat::from_axis_angle(human.trunk.rotation * Vec3::X, -0.6) * human.levelled(spoon);
            let (wrist, at) = (human.slant() * lowered, jar + Vec3::Y * 0.07 + human.miss());
            let dipped = human.bringing(spoon, [0.0, 0.0, -0.12], wrist, at);
            let above = Pose::new(dipped.position + Vec3::Y * 0.2, wrist);
            [above, dipped, above].into_iter().for_each(|pose| human.reach(pose));
            human.tilt(spoon, [0.0, 0.0, -0.12], vessel + Vec3::Y * 0.17, 110.0, |_, seconds| seconds < 0.2);
        })
    }

    /// Whisks in small, quick circles until so many rounds have been felt, which must take at most half as many again.
    pub fn whisk(&mut self, whisk: u32, vessel: Vec3, rounds: usize) -> Done {
        self.go_to(vessel);
        let lowered = Quat::from_axis_angle(self.trunk.rotation * Vec3::X, -0.9) * self.levelled(whisk);
        let (wrist, at) = (self.slant() * lowered, vessel + Vec3::Y * 0.04 + self.miss());
        let (middle, mark) = (self.bringing(whisk, [0.0, 0.028, -0.12], wrist, at).position, self.bench.events.len());
        let (radii, hz) = ([self.within(0.02..0.045), self.mirror() * self.within(0.02..0.045)], self.within(2.0..4.5));
        let round = |turns: f32| {
            let (sin, cos) = ops::sin_cos(TAU * turns);
            Pose::new(middle + Vec3::new(radii[0] * cos, 0.0, radii[1] * sin), wrist)
        };
        let above = Pose::new(middle + Vec3::Y * 0.2, wrist);
        [above, round(0.0)].into_iter().for_each(|pose| self.reach(pose));
        let made = 1.5 * (rounds * self.tries()) as f32;
        self.play_while(made / hz, |human, part| {
            human.set_hand(round(made * part));
            human.count_since(mark, "whisk") < rounds
        });
        self.reach(above);
        require(self.count_since(mark, "whisk") >= rounds, || {
            format!("{} rounds of {made}", self.count_since(mark, "whisk"))
        })
    }

    /// Stirs in ovals that need not be about the middle, either way round.
    pub fn stir(&mut self, action: &str, spoon: u32, vessel: Vec3, rounds: usize) -> Done {
        self.go_to(vessel);
        let lowered = Quat::from_axis_angle(self.trunk.rotation * Vec3::X, -0.8) * self.levelled(spoon);
        let (wrist, at) = (self.slant() * lowered, vessel + Vec3::Y * 0.03 + self.miss());
        let middle = self.bringing(spoon, [0.0, 0.0, -0.12], wrist, at).position;
        let way = if self.random.random() { 1.0 } else { -1.0 };
        let (radii, hz) = ([self.within(0.03..0.06), way * self.within(0.03..0.06)], self.within(0.7..2.0));
        let round = |turns: f32| {
            let (sin, cos) = ops::sin_cos(TAU * turns);
            Pose::new(middle + Vec3::new(radii[0] * cos, 0.0, radii[1] * sin), wrist)
        };
        let above = Pose::new(round(0.0).position + Vec3::Y * 0.22, wrist);
        self.reach(above);
        self.reach(round(0.0));
        let done = self.strokes(action, rounds, |human, rounds| {
            human.play(rounds as f32 / hz, |human, part| human.set_hand(round(rounds as f32 * part)));
        });
        self.reach(above);
        done
    }
}
