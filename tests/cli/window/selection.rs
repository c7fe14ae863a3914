//! One trial of selection in each mode, by a participant who is played from outside: here with the mouse.

use std::fs;

use bevy::math::Vec3;
use sightline_recording::Record;
use sightline_tick::{Ray, WidgetKind};

use super::{display, open, point_at, until, xdotool};
use crate::{Lab, columns, recorded::Recorded};

pub const RUN: &str = "run corner.toml --participant P1";
const MODES: [&str; 4] = ["gaze", "head", "body", "phone"];
const STUDY: &str = "format = 'study/1'
    title = 'A corner'
    task = 'selection'
    scene = 'tv-room'
    settings = { column = 5, row = 1, waits_s = 1, time_limit_s = 900 }
    [[blocks]]
    name = 'corner'
    order = 'fixed'
    within = { mode = ['gaze', 'head', 'body', 'phone'] }";

/// What a participant can do with their equipment.
pub trait Seat {
    /// Points at a panel's button.
    fn hover(&mut self, seen: &Recorded, at: Vec3);
    /// Faces the middle of the TV, with the phone lowered.
    fn rest(&mut self, seen: &Recorded);
    fn point(&mut self, mode: &str, seen: &Recorded, at: Vec3);
    fn press(&mut self);
    fn expect(&mut self, what: &str, done: &dyn Fn(&Recorded) -> bool) -> Recorded;
}

pub fn lab() -> Lab {
    let lab = Lab::new();
    fs::write(lab.path("corner.toml"), STUDY).unwrap();
    lab
}

/// Goes through the study, and checks the table against what the recording shows that the participant did.
pub fn take_part(lab: &Lab, seat: &mut dyn Seat, device: &str, within_m: f32) {
    let shows = |seen: &Recorded, id: &str| seen.stage.panels.iter().any(|panel| panel.id == id);
    let lands = |ray: Ray| ray.at((-1.0 - ray.origin.z) / ray.direction.z);
    let mut errors_deg = Vec::new();
    for (done, mode) in MODES.into_iter().enumerate() {
        let seen = seat.expect("the instructions", &|seen| shows(seen, "session"));
        let panel = &seen.stage.panels[0];
        let start = panel.widgets.iter().rfind(|widget| matches!(widget.kind, WidgetKind::Button { .. })).unwrap();
        seat.hover(&seen, panel.point(start.rect.center()));
        seat.expect("Start pointed at", &Recorded::hovered);
        seat.press();

        let seen = seat.expect("the prompt", &|seen| shows(seen, "prompt"));
        seat.rest(&seen);
        seat.expect("the participant return", &|seen| {
            let rays = [seen.body.gaze.map(|it| it.ray.direction), seen.body.head.map(|it| it.forward())];
            rays.iter().all(|ray| ray.is_some_and(|ray| ray.distance(Vec3::NEG_Z) < 0.01))
        });
        seat.press();

        let seen = seat.expect("the target", &|seen| seen.stage.things.iter().any(|thing| &*thing.model == "markers"));
        let target = seen.place_of("cross");
        let chosen = target + Vec3::new(-0.08, -0.06, 0.0);
        seat.point(mode, &seen, chosen);
        seat.expect("the ray beside the target", &|seen| lands(seen.stage.aim.unwrap()).distance(chosen) < within_m);
        let still = Recorded::read(lab).bodies.len() + 3;
        let seen = seat.expect("the ray settle", &|seen| seen.bodies.len() > still);
        let (eye, selected) = (seen.body.head.unwrap().position, lands(seen.stage.aim.unwrap()));
        errors_deg.push(f64::from((target - eye).angle_between(selected - eye).to_degrees()));
        seat.press();
        seat.expect("the trial end", &|seen| {
            seen.records.iter().filter(|record| matches!(record, Record::TrialEnd(_))).count() > done
        });
    }
    seat.expect("the recording close", &|seen| matches!(seen.records.last(), Some(Record::End(_))));

    lab.run("replay data/corner/P1/001.mcap --verify", 0);
    lab.run("export data --out tables", 0);
    let trials = lab.table("tables/trials.csv");
    let wanted = MODES.map(|mode| format!("{mode} completed {device} 0 {}", if mode == "body" { "1" } else { "" }));
    assert_eq!(columns(&trials, "condition status device early_presses chest_tracked"), wanted);
    for (trial, wanted_deg) in trials.iter().zip(errors_deg) {
        let [error_deg, time_s, duration_s] =
            ["error_deg", "selection_time_s", "duration_s"].map(|name| trial[name].parse::<f64>().unwrap());
        assert!((error_deg - wanted_deg).abs() < 0.2 && error_deg > 1.0, "{trial:?} {wanted_deg}");
        assert!(time_s > 0.2 && time_s < duration_s - 2.0, "{trial:?}");
    }
}

struct Desk<'a> {
    lab: &'a Lab,
    display: &'a str,
}

impl Seat for Desk<'_> {
    fn hover(&mut self, _: &Recorded, at: Vec3) {
        point_at(self.display, at - Vec3::Y * 1.62);
    }

    fn rest(&mut self, seen: &Recorded) {
        self.hover(seen, seen.place_of("tv"));
    }

    fn point(&mut self, _: &str, seen: &Recorded, at: Vec3) {
        self.hover(seen, at);
    }

    fn press(&mut self) {
        xdotool(self.display, "click 1");
    }

    fn expect(&mut self, what: &str, done: &dyn Fn(&Recorded) -> bool) -> Recorded {
        until(self.lab, what, || {}, || done(&Recorded::read(self.lab)));
        Recorded::read(self.lab)
    }
}

#[test]
fn the_mouse_selects_a_corner_in_every_mode() {
    let (lab, (_server, display)) = (lab(), display());
    let _window = open(&lab, &display, RUN);
    take_part(&lab, &mut Desk { lab: &lab, display: &display }, "desktop", 0.004);
}
