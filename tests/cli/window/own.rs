//! A Python task and the preview in the real window.

use std::fs;

use super::{display, open, point_at, until, xdotool};
use crate::{
    own::{with_flat, write_study},
    recorded::Recorded,
};

#[test]
fn a_click_selects_an_object_of_a_room_from_blender_for_a_script() {
    let (lab, (_server, display)) = (with_flat(), display());
    let script = "from sightline import *\n@task(patience_s=60)\ndef run(trial):\n    trial.show('ball', size=0.1, colour='red')\n    \
                  trial.event('chosen', it=trial.wait_for(Select(['Painting', 'Seat'])).target)\n    trial.wait_for(Press('left'))";
    fs::write(lab.path("mine.py"), script).unwrap();
    write_study(&lab, "mine.py", "flat.glb", "settings.tests_gaze = false");
    let _window = open(&lab, &display, "run mine.toml --participant P01");
    let click_at = |place| {
        point_at(&display, Recorded::read(&lab).body.head.unwrap().inverse().point(place));
        xdotool(&display, "click 1");
    };
    let start = || Recorded::read(&lab).button(&|label| label == "Start").into_iter().for_each(click_at);
    until(&lab, "the ball", start, || !Recorded::read(&lab).events("stimulus_displayed").is_empty());
    let choose = || click_at(bevy::math::Vec3::new(-1.2, 1.7, -3.48));
    until(&lab, "the selection", choose, || !Recorded::read(&lab).events("task_chosen").is_empty());
    assert_eq!(Recorded::read(&lab).events("task_chosen")[0]["it"], "Painting");
    assert!(!String::from_utf8(lab.read("log")).unwrap().contains("ERROR"));
}

#[test]
fn a_preview_draws_a_room_and_keeps_a_picture_s_colours() {
    let (lab, (_server, display)) = (with_flat(), display());
    image::RgbImage::from_pixel(8, 8, [250, 20, 130].into()).save(lab.path("pink.png")).unwrap();
    fs::write(
        lab.path("room.toml"),
        "format = 'scene/1'\nroom.gltf = 'flat.glb'\nmodels.pink = { picture = 'pink.png', scale = 0.2 }",
    )
    .unwrap();
    let arguments = "preview room.toml --show pink --screenshot out.png".split(' ');
    assert!(super::in_window(&lab, &display).args(arguments).status().unwrap().success());
    let log = String::from_utf8(lab.read("log")).unwrap();
    assert!(!log.contains("ERROR"), "{log}");
    assert!(
        lab.run("preview room.toml --list", 0).0.contains("\nPlant: from [-2.25, 0.00, -2.25] to [-1.75, 1.40, -1.75]")
    );
    let picture = image::open(lab.path("out.png")).unwrap().into_rgb8();
    assert_eq!(picture[(640, 474)].0, [250, 20, 130]);
    let ([red, green, _], [.., blue]) = (picture[(284, 570)].0, picture[(880, 550)].0);
    assert!(green > 2 * red.min(127) && blue > 100, "the skinned plant and the sofa are drawn: {red} {green} {blue}");
}
