//! Someone at a desktop, who points at what they see on the stage.

use bevy_math::{Quat, Vec3};
use sightline_kitchen::Cooking;
use sightline_tick::{Body, Controls, Gaze, GazeSource, Pose, Puppet, Ray, TICK_HZ, Task, Thing, WidgetKind};

use crate::bench::Bench;

pub const CLICK: Controls = Controls { click: true, use_pressed: false, use_held: false, drop: false, wheel: 0 };
pub const USE: Controls = Controls { click: false, use_pressed: true, ..CLICK };
pub const DROP: Controls = Controls { click: false, drop: true, ..CLICK };

pub struct Mouse {
    pub bench: Bench,
    puppet: Box<dyn Puppet>,
    target: Vec3,
}

impl Mouse {
    pub fn new(bench: Bench) -> Self {
        let mut mouse = Self { bench, puppet: Cooking.puppet(), target: Vec3::new(0.0, 1.0, -1.6) };
        mouse.wait(0.1);
        mouse
    }

    /// Standing in the aisle, near what is pointed at and facing it.
    pub fn body(&self) -> Body {
        let position = match self.target.x > 2.3 && self.target.z > -0.65 {
            true => Vec3::new(1.85, 1.62, self.target.z),
            false => Vec3::new(self.target.x.clamp(-2.3, 2.5), 1.62, -0.7),
        };
        let ray = Ray::through(position, self.target);
        let head =
            Pose::new(position, Quat::from_rotation_y(bevy_math::ops::atan2(-ray.direction.x, -ray.direction.z)));
        Body { head: Some(head), gaze: Some(Gaze { ray, source: GazeSource::Mouse }), ..Body::default() }
    }

    fn tick(&mut self, controls: Controls) {
        let body = self.body();
        let hands = self.puppet.hands(&*self.bench.trial, &body, controls);
        self.bench.step_as(Body { hands, ..body });
    }

    pub fn hold(&mut self, controls: Controls, seconds: f32) -> &mut Self {
        (0..(seconds * TICK_HZ as f32) as u32).for_each(|_| self.tick(controls));
        self
    }

    pub fn wait(&mut self, seconds: f32) -> &mut Self {
        self.hold(Controls::default(), seconds)
    }

    /// Presses, and gives the hands time.
    pub fn press(&mut self, controls: Controls) -> &mut Self {
        self.tick(controls);
        self.wait(2.6)
    }

    /// Presses several times without waiting for the hands.
    pub fn tap(&mut self, controls: Controls, times: u32) -> &mut Self {
        (1..times).for_each(|_| self.tick(controls));
        self.press(controls).wait(0.4 * times as f32)
    }

    pub fn things(&self, model: &str) -> Vec<Thing> {
        self.bench.stage().things.into_iter().filter(|thing| &*thing.model == model).collect()
    }

    pub fn at(&mut self, point: Vec3) -> &mut Self {
        self.target = point;
        self.wait(0.4)
    }

    /// Points at a spot in the space of the highlighted thing with that model, or else the first.
    pub fn on(&mut self, model: &str, local: [f32; 3]) -> &mut Self {
        let things = self.things(model);
        let thing = things.iter().find(|thing| thing.highlighted).or(things.first());
        self.at(thing.unwrap_or_else(|| panic!("no {model}:\n{}", self.bench.story(20))).pose.point(local.into()))
    }

    pub fn to(&mut self, model: &str) -> &mut Self {
        self.on(model, [0.0, 0.015, 0.0])
    }

    pub fn carry(&mut self, model: &str, to: &str) -> &mut Self {
        self.to(model).press(CLICK).on(to, [0.0; 3]).press(CLICK)
    }

    /// Takes a tool, does something with it over a thing, and puts it back.
    pub fn using(&mut self, tool: &str, over: &str, work: impl Fn(&mut Self) -> &mut Self) -> &mut Self {
        let home = self.things(tool)[0].pose.position;
        work(self.to(tool).press(CLICK).to(over)).at(home).press(CLICK)
    }

    pub fn turn(&mut self, model: &str, notches: i32) -> &mut Self {
        self.to(model).press(Controls { wheel: notches, ..Controls::default() })
    }

    pub fn hints(&self) -> Vec<String> {
        self.puppet
            .hints(&*self.bench.trial, &self.body())
            .iter()
            .map(|hint| format!("{}: {}", hint.control, hint.effect))
            .collect()
    }

    /// All that a panel says; nothing if it is not there.
    pub fn read(&self, panel: &str) -> String {
        let widgets =
            self.bench.stage().panels.into_iter().filter(|it| it.id.starts_with(panel)).flat_map(|panel| panel.widgets);
        let texts = widgets.filter_map(|widget| match widget.kind {
            WidgetKind::Text { text, .. } | WidgetKind::Button { label: text, .. } => Some(text),
            _ => None,
        });
        texts.collect::<Vec<_>>().join(" | ")
    }

    #[track_caller]
    pub fn sees(&mut self, words: &str) -> &mut Self {
        assert!(
            self.read("heads-up").contains(words),
            "`{words}` is not in `{}`:\n{}",
            self.read("heads-up"),
            self.bench.story(12)
        );
        self
    }

    #[track_caller]
    pub fn waits_for(&mut self, words: &str) -> &mut Self {
        for _ in 0..1000 {
            if self.read("heads-up").contains(words) {
                break;
            }
            self.wait(0.1);
        }
        self.sees(words)
    }
}
