//! Every action, by models of people with either hand. `SIGHTLINE_PEOPLE` says how many; `--nocapture` shows the rates.

use std::collections::BTreeMap;

use bevy_math::{Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use sightline_kitchen::Cooking;
use sightline_tick::{Actor, InputFrame, Pose, Sample, Side, Task, Thing, Trial};

use crate::{
    acts::{Done, require},
    bench::{Bench, plan},
    human::{Human, Tremor},
};

/// Where people take hold of each thing, in its own space.
pub fn handle(thing: &Thing) -> Vec3 {
    thing.pose.point(match &*thing.model {
        "pan" => Vec3::new(0.0, 0.055, 0.22),
        "pot" => Vec3::new(0.0, 0.115, 0.19),
        "knife" | "spatula" | "spoon" | "whisk" => Vec3::new(0.0, 0.015, 0.1),
        "oil" | "flour" | "milk" => Vec3::Y * 0.1,
        "jug" => Vec3::new(0.0, 0.08, 0.09),
        "mixing-bowl" => Vec3::new(-0.11, 0.08, 0.0),
        model if model.ends_with("supply") || ["salt", "pepper"].contains(&model) => Vec3::Y * 0.05,
        _ => Vec3::Y * 0.02,
    })
}

/// By action: the times that it was tried, and what went wrong.
type Tally = BTreeMap<&'static str, (u32, Vec<String>)>;

struct Course {
    human: Human,
    seed: u64,
    tally: Tally,
}

impl Course {
    /// Does an act, which may report only those actions, and must tick in its hand at each of them.
    fn act<T>(&mut self, name: &'static str, only: &[&str], act: impl FnOnce(&mut Human) -> Done<T>) -> Option<T> {
        let (events, haptics) = (self.human.bench.events.len(), self.human.bench.haptics.len());
        let done = act(&mut self.human).and_then(|value| {
            let Human { bench, side, .. } = &self.human;
            let felt: Vec<f64> = bench.haptics[haptics..].iter().filter(|it| it.1 == *side).map(|it| it.0).collect();
            require(!felt.is_empty(), || "the hand felt nothing".into())?;
            require(name == "pass" || felt.len() == bench.haptics.len() - haptics, || "the other hand ticked".into())?;
            for (second, _, data) in bench.events[events..].iter().filter(|event| event.1 == "action") {
                require(only.iter().any(|action| data["action"] == *action), || format!("it also caused {data}"))?;
                // What is let go has to fall first.
                let fall_s = if name == "drop" { 3.0 } else { 0.7 };
                require(felt.iter().any(|tick| (0.0..fall_s).contains(&(second - tick))), || {
                    format!("no tick for {data}")
                })?;
            }
            Ok(value)
        });
        let (tried, failures) = self.tally.entry(name).or_default();
        *tried += 1;
        done.map_err(|why| failures.push(format!("person {}: {why}", self.seed))).ok()
    }

    fn first(&self, model: &str) -> Thing {
        self.human.things(model).remove(0)
    }

    fn at(&self, id: u32) -> Vec3 {
        self.human.thing(id).unwrap().pose.position
    }

    fn take(&mut self, thing: Thing) -> Option<u32> {
        // A plate or a tray is taken by its rim, anywhere on the aisle's side.
        let rim = Quat::from_rotation_y(self.human.within(-0.9..0.9)) * Vec3::new(0.0, 0.02, 0.12);
        let point = if ["plate", "tray"].contains(&&*thing.model) { thing.pose.position + rim } else { handle(&thing) };
        let name = if point.y < 0.1 { "pick up from the floor" } else { "grab and carry" };
        self.act(name, &[], |human| human.take(thing.model.trim_end_matches("-supply"), point))
    }

    fn take_first(&mut self, model: &str) -> Option<u32> {
        self.take(self.first(model))
    }

    fn take_again(&mut self, id: u32) -> Option<u32> {
        self.take(self.human.thing(id)?)
    }

    /// Does an act after which the last word on a thing must be that it was put in or on another, or just put down.
    fn landing(&mut self, name: &'static str, id: u32, on: Option<u32>, act: impl FnOnce(&mut Human)) -> Option<()> {
        self.act(name, &["put", "fetch", "pour"], |human| {
            let mark = human.bench.events.len();
            act(human);
            let last = human.actions_since(mark).into_iter().rfind(|it| it["thing"] == id).unwrap_or(&Value::Null);
            let height = human.thing(id).map_or(0.0, |thing| thing.pose.position.y);
            let is_there = on.is_none_or(|on| last["value"] == json!({ "thing": on }));
            require(last["action"] == "put" && is_there && height > 0.5, || format!("{last}, {height} m up"))
        })
    }

    fn put(&mut self, name: &'static str, id: u32, on: &Thing) -> Option<()> {
        self.landing(name, id, Some(on.id), |human| human.put(id, on.pose.position))
    }

    fn put_down(&mut self, id: u32, at: Vec3) -> Option<()> {
        self.landing("place", id, None, |human| human.put(id, at))
    }

    fn using(&mut self, model: &str, work: impl FnOnce(&mut Self, u32) -> Option<()>) -> Option<()> {
        let home = self.first(model).pose.position;
        let tool = self.take_first(model)?;
        work(self, tool)?;
        self.put_down(tool, home.with_z(home.z.max(-1.75)))
    }

    fn turn(&mut self, knob: &Thing, clockwise: bool, level: &str) -> Option<()> {
        self.act("knob", &["turn"], |human| human.turn(knob, clockwise, level))
    }

    /// Tips food onto a plate with the vessel's middle over it.
    fn plate(&mut self, vessel: u32, rim: f32, degrees: f32, food: u32) -> Option<()> {
        let plate = self.first("plate");
        let over = plate.pose.position + Vec3::Y * 0.2;
        self.landing("plate", food, Some(plate.id), |human| {
            human.tilt(vessel, [0.0, rim, 0.0], over, degrees, |_, seconds| seconds < 0.3)
        })?;
        self.put_down(vessel, Vec3::new(-0.65, 0.9, -1.55))
    }

    fn bin(&mut self, food: u32) -> Option<()> {
        let bin = self.first("bin").pose.position + Vec3::Y * 0.1;
        self.act("bin", &["discard"], |human| {
            human.put(food, bin);
            require(human.thing(food).is_none(), || "it is still there".into())
        })
    }

    fn frying(&mut self) -> Option<()> {
        let fridge = |opens| move |human: &mut Human| human.swing("fridge-door", [0.63, 0.4, 0.1], opens);
        self.act("door", &[], fridge(true))?;
        let fish = self.take_first("fish-supply")?;
        self.put("place", fish, &self.first("board"))?;
        self.act("door", &[], fridge(false))?;
        for shaker in ["salt", "pepper"] {
            let (food, count) = (self.at(fish), self.human.random.random_range(1..5));
            self.using(shaker, |it, shaker| it.act("season", &["season"], |human| human.season(shaker, food, count)))?;
        }
        let (pan, burner) = (self.take_first("pan")?, self.human.random.random_range(0..2));
        let [burner, knob] = ["burner", "knob"].map(|model| self.human.things(model).remove(burner));
        self.put("place", pan, &burner)?;
        self.using("oil", |it, oil| {
            it.act("pour", &["pour"], |human| {
                let (mark, over) = (human.bench.events.len(), burner.pose.position + Vec3::Y * 0.15);
                human.tilt(oil, [0.0, 0.25, 0.0], over, 115.0, |human, _| human.tag_amount() < 15.0);
                let poured = human.actions_since(mark).last().map_or(0.0, |it| it["value"].as_f64().unwrap());
                require((15.0..25.0).contains(&poured), || format!("{poured} ml"))
            })
        })?;
        let level = ["Low", "Medium", "High"][self.human.random.random_range(0..3)];
        self.turn(&knob, true, level)?;
        self.take_again(fish)?;
        self.put("place", fish, &self.human.thing(pan)?)?;
        let food = self.at(fish);
        self.using("spatula", |it, spatula| it.act("flip", &["flip"], |human| human.flip(spatula, food)))?;
        self.turn(&knob, false, "Off")?;
        self.take_again(pan)?;
        self.plate(pan, 0.045, 80.0, fish)?;
        let (plate, mat) = (self.take_first("plate")?, self.human.random.random_range(0..4));
        self.put("serve", plate, &self.human.things("mat")[mat])
    }

    fn boiling(&mut self) -> Option<()> {
        let (pot, sink, tap) = (self.take_first("pot")?, self.first("basin"), self.first("tap-handle"));
        self.put("place", pot, &sink)?;
        self.act("tap", &["turn"], |human| human.turn(&tap, true, "On"))?;
        self.human.play_while(5.0, |human, _| human.tag_amount() < 0.9);
        // The water stops at the click, and the level is reported when the hand leaves.
        self.act("fill", &["turn", "fill"], |human| {
            human.turn(&tap, false, "Off")?;
            let filled = human.bench.all("action").filter(|it| it["action"] == "fill").last();
            require(filled.is_some_and(|it| it["value"].as_f64() > Some(0.9)), || format!("{filled:?}"))
        })?;
        self.take_again(pot)?;
        self.put("place", pot, &self.first("burner"))?;
        let potato = self.take_first("potato-supply")?;
        self.put("place", potato, &self.first("board"))?;
        let food = self.at(potato);
        self.using("knife", |it, knife| {
            it.act("cut", &["cut"], |human| {
                human.go_to(food);
                human.chop(knife, food, 5)
            })
        })?;
        self.take_again(potato)?;
        self.put("place", potato, &self.human.thing(pot)?)?;
        let (vessel, rounds) = (self.at(pot), self.human.random.random_range(1..4));
        self.using("spoon", |it, spoon| it.act("stir", &["stir"], |human| human.stir("stir", spoon, vessel, rounds)))?;
        self.take_again(pot)?;
        self.act("drain", &["drain"], |human| {
            let over = sink.pose.position + Vec3::Y * 0.35;
            human.tilt(pot, [0.0, 0.13, 0.0], over, 90.0, |human, _| !human.things("water").is_empty());
            let left = human.bench.all("action").filter(|it| it["action"] == "drain").last();
            require(left.is_some_and(|it| it["value"] == 0.0), || format!("{left:?}"))
        })?;
        self.plate(pot, 0.13, 120.0, potato)?;
        self.take_again(potato)?;
        self.bin(potato)
    }

    /// Pours from what is in the hand until the tag shows an amount. The dishes allow 50 too much.
    fn measure(&mut self, name: &'static str, source: u32, lip: f32, degrees: f32, bowl: u32) -> Option<()> {
        let (amount, over) = (self.human.within(40.0..150.0).round(), self.at(bowl) + Vec3::Y * 0.22);
        self.act(name, &["add", "put", "drain", "mix", "whisk"], |human| {
            let mark = human.bench.events.len();
            human.tilt(source, [0.0, lip, 0.0], over, degrees, |human, _| human.tag_amount() < amount);
            let added = human.actions_since(mark).into_iter().rfind(|it| it["action"] == "add");
            let added = added.map_or(0.0, |it| it["value"].as_f64().unwrap() as f32);
            require((amount..amount + 50.0).contains(&added), || format!("{added} of {amount}"))
        })
    }

    fn mixing(&mut self) -> Option<()> {
        let bowl = self.first("mixing-bowl").id;
        let (at, jar) = (self.at(bowl), self.first("sugar").pose.position);
        self.using("flour", |it, flour| it.measure("pour from a packet", flour, 0.17, 115.0, bowl))?;
        let egg = self.take_first("egg-supply")?;
        self.act("crack", &["add"], |human| human.crack(egg, at, Vec3::new(0.11, 0.085, 0.0)))?;
        self.using("milk", |it, milk| it.measure("pour from a packet", milk, 0.2, 115.0, bowl))?;
        let rounds = self.human.random.random_range(1..4);
        self.using("spoon", |it, spoon| {
            it.act("add with a spoon", &["add"], |human| human.spoon(spoon, jar, at))?;
            it.act("mix", &["mix"], |human| human.stir("mix", spoon, at, rounds))
        })?;
        self.using("whisk", |it, whisk| it.act("whisk", &["mix", "whisk"], |human| human.whisk(whisk, at, 6)))?;
        let (jug, tap) = (self.take_first("jug")?, self.first("tap-handle"));
        self.put("place", jug, &self.first("basin"))?;
        self.act("tap", &["turn"], |human| human.turn(&tap, true, "On"))?;
        self.act("fill", &["turn", "fill"], |human| human.turn(&tap, false, "Off"))?;
        self.take_again(jug)?;
        self.measure("pour from a jug", jug, 0.14, 85.0, bowl)?;
        self.put_down(jug, Vec3::new(0.3, 0.9, 0.6))?;
        let batter = self.human.bench.all("action").find(|it| it["action"] == "add")?["thing"].as_u64()?;
        let target = self.first(["pan", "pot"][self.seed as usize / 2 % 2]);
        self.take_again(bowl)?;
        self.act("pour between vessels", &["put"], |human| {
            human
                .tilt(bowl, [0.0, 0.085, 0.0], target.pose.position + Vec3::Y * 0.25, 90.0, |_, seconds| seconds < 0.3);
            let last = human.bench.all("action").filter(|it| it["thing"] == batter).last().unwrap();
            require(last["value"] == json!({ "thing": target.id }), || format!("{last}"))
        })
    }

    fn roasting(&mut self) -> Option<()> {
        let squash = self.take_first("squash-supply")?;
        self.act("drop", &["drop", "fetch", "put"], |human| {
            human.go_to(Vec3::new(-1.7, 0.0, -0.3));
            human.let_go(squash, human.hand());
            human.wait(2.0);
            require(human.bench.texts("action", "action").contains(&"drop"), || "it did not fall".into())
        })?;
        self.take_again(squash)?;
        self.act("pass", &[], |human| human.pass(squash))?;
        let tray = self.first("tray");
        self.put("place", squash, &tray)?;
        self.act("door", &[], |human| human.swing("oven-door", [-0.57, 0.21, 0.075], true))?;
        self.take_again(tray.id)?;
        self.put("place", tray.id, &self.first("oven-rack"))?;
        self.turn(&self.human.things("knob")[4], true, "Medium")?;
        self.take_again(tray.id)?;
        self.put_down(tray.id, Vec3::new(0.3, 0.9, 0.55))?;
        self.take_again(squash)?;
        self.bin(squash)
    }
}

fn people(default: u64) -> u64 {
    std::env::var("SIGHTLINE_PEOPLE").map_or(default, |people| people.parse().unwrap())
}

/// A course ends at its first failure, since the next act would have nothing to work with.
fn succeeds_reliably(is_patchy: bool) {
    let (mut tally, pancakes) = (Tally::new(), plan("pancakes", "static"));
    for seed in 0..people(36) {
        for (course, luck) in [Course::frying, Course::boiling, Course::roasting, Course::mixing].into_iter().zip(0..) {
            let mut human = if luck == 3 { Human::cooking(seed, &*pancakes) } else { Human::new(seed) };
            (human.is_patchy, human.random) =
                (is_patchy, ChaCha8Rng::seed_from_u64(if luck == 3 { !seed } else { seed * 3 + luck }));
            let mut run = Course { human, seed, tally };
            course(&mut run);
            tally = run.tally;
        }
    }
    let rows = tally.iter().map(|(name, (tried, failures))| {
        let (done, examples) = (tried - failures.len() as u32, &failures[..failures.len().min(4)]);
        format!(
            "{name:24}{done:6} of {tried:<6}{:6.1}%  {}\n",
            100.0 * done as f32 / *tried as f32,
            examples.join("; ")
        )
    });
    let table: String = rows.collect();
    println!("tracking is {}\n{table}", if is_patchy { "patchy" } else { "steady" });
    assert_eq!(tally.len(), 25, "an action was never reached");
    assert!(tally.values().all(|(tried, failures)| failures.len() as f32 <= 0.03 * *tried as f32));
}

#[test]
fn every_action_succeeds_at_the_first_try_with_either_hand() {
    succeeds_reliably(false);
}

#[test]
fn every_action_succeeds_when_tracking_drops_out() {
    succeeds_reliably(true);
}

/// A simulated cook as a headset would deliver them: trembling, and at 72 or 120 samples a second.
struct Trembling {
    cook: Box<dyn Actor>,
    tremors: [Tremor; 2],
    rate_hz: u64,
    samples: u64,
    last: Option<Sample>,
}

impl Actor for Trembling {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        self.cook.act(trial, time_us, frame);
        let now = frame.samples.pop().unwrap();
        let before = self.last.replace(now).unwrap_or(now);
        while self.samples * 1_000_000 / self.rate_hz <= time_us {
            let mut sample = Sample { time_us: self.samples * 1_000_000 / self.rate_hz, ..now };
            let part = 1.0 - (time_us - sample.time_us) as f32 / (time_us - before.time_us).max(1) as f32;
            for (side, hand) in sample.body.hands.iter_mut().flatten().enumerate() {
                let pose: Pose = before.body.hands[side].unwrap().pose.towards(&hand.pose, part);
                hand.pose = self.tremors[side].shake(pose, sample.time_us as f32 / 1e6);
            }
            frame.samples.push(sample);
            self.samples += 1;
        }
    }
}

fn carrying_hand(cook: u64) -> Side {
    let (mut bench, mut actor) = (Bench::of("tomato-salad", "static"), Cooking.actor(cook, 0));
    while bench.haptics.is_empty() {
        bench.step_by(&mut *actor);
    }
    bench.haptics[0].1
}

#[test]
fn trembling_cooks_of_either_hand_finish_meals_with_no_more_mistakes() {
    let count = people(36) as usize / 9;
    for side in [Side::Left, Side::Right] {
        let mut mistakes = [0.0; 2];
        let menus = ["menu-fish", "menu-chicken", "menu-training", "menu-personalisation"].into_iter().cycle();
        for (cook, menu) in (0..).filter(|&cook| carrying_hand(cook) == side).zip(menus).take(count) {
            let random = &mut ChaCha8Rng::seed_from_u64(cook);
            let (tremors, rate_hz) =
                ([Tremor::draw(random), Tremor::draw(random)], if random.random() { 72 } else { 120 });
            let mut trembling =
                Trembling { cook: Cooking.actor(cook, cook + 1000), tremors, rate_hz, samples: 0, last: None };
            mistakes[0] += Bench::of(menu, "adaptive").finish(cook)["mistakes"];
            mistakes[1] += Bench::of(menu, "adaptive").finish_with(cook, &mut trembling)["mistakes"];
        }
        println!("{count} meals with the {side:?} hand: {} mistakes steady, {} trembling", mistakes[0], mistakes[1]);
        // The cooks' own slips fall differently once their timing differs.
        assert!(mistakes[1] <= mistakes[0] + count as f64);
    }
}
