//! Selection in a headset. The left controller stands in for the eyes and for a tracker on the chest.

use bevy::math::{Quat, Vec3};
use sightline_tick::{Pose, Ray};

use super::{Monado, expect, from_world, spawn};
use crate::{
    Lab,
    recorded::Recorded,
    window::selection::{RUN, Seat, lab, take_part},
};

struct Headset<'a> {
    lab: &'a Lab,
    monado: Monado,
}

impl Seat for Headset<'_> {
    fn hover(&mut self, seen: &Recorded, at: Vec3) {
        let ray = Ray::through(Vec3::new(0.2, 1.3, -0.2), at);
        let aim = Pose::new(ray.origin, Quat::from_rotation_arc(Vec3::NEG_Z, ray.direction));
        // The other hand must not be the one on the panel.
        self.monado.hands[0].pose.rotation = Quat::from_rotation_x(-1.5);
        self.monado.hands[1].pose = from_world(&self.monado, seen, aim);
    }

    fn rest(&mut self, _: &Recorded) {
        let head = self.monado.head.position;
        self.monado.head.rotation = Quat::IDENTITY;
        self.monado.hands[0].pose = Pose::upright(head, 0.0);
        self.monado.hands[1].pose = Pose::upright(head + Vec3::new(0.2, -0.7, -0.2), 0.0);
    }

    fn point(&mut self, mode: &str, seen: &Recorded, at: Vec3) {
        if mode == "phone" {
            let (now, place) = (seen.pose_of("phone"), self.monado.head.position + Vec3::new(0.1, -0.05, -0.3));
            let wanted = Pose::new(place, Quat::from_rotation_arc(Vec3::NEG_Z, (at - place).normalize()));
            let hand = &mut self.monado.hands[1].pose;
            return *hand = wanted * now.inverse() * *hand;
        }
        let aim = seen.stage.aim.unwrap();
        let pose = if mode == "head" { &mut self.monado.head } else { &mut self.monado.hands[0].pose };
        pose.rotation = Quat::from_rotation_arc(aim.direction, (at - aim.origin).normalize()) * pose.rotation;
    }

    fn press(&mut self) {
        // The trigger must have been read at rest before it can be pulled.
        let samples = Recorded::read(self.lab).bodies.len();
        let before = self.expect("a few frames", &|seen| seen.bodies.len() > samples + 3);
        self.monado.hands[1].trigger = 1.0;
        self.expect("a press", &|seen| seen.presses > before.presses);
        self.monado.hands[1].trigger = 0.0;
        self.monado.send();
    }

    fn expect(&mut self, what: &str, done: &dyn Fn(&Recorded) -> bool) -> Recorded {
        expect(self.lab, &mut self.monado, what, done)
    }
}

#[test]
fn eyes_head_chest_and_phone_each_select_a_corner() {
    let lab = lab();
    let monado = Monado::start(&lab);
    let mut command = monado.sightline(&lab, &format!("{RUN} --xr --no-speech"));
    command.env("SIGHTLINE_GAZE_STAND_IN", "/user/hand/left/input/aim/pose");
    let _app = spawn(&lab, command.env("SIGHTLINE_CHEST_STAND_IN", "/user/hand/left/input/grip/pose"));
    take_part(&lab, &mut Headset { lab: &lab, monado }, "headset", 0.01);
}
