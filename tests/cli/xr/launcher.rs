//! The launcher, opened before the runtime is there.

use std::fs;

use super::{log, monado::Monado, spawn};
use crate::{Lab, window::until};

#[test]
fn it_looks_again_and_takes_up_a_headset_that_came_later() {
    let lab = Lab::new();
    let monado = Monado::start(&lab);
    monado.shrink();
    let (socket, hidden) = (lab.path("monado_comp_ipc"), lab.path("hidden"));
    fs::rename(&socket, &hidden).unwrap();
    let _app = spawn(&lab, monado.sightline(&lab, "").env("WINIT_X11_SCALE_FACTOR", "0.5"));
    until(&lab, "no headset", || {}, || log(&lab).contains("No headset, so this runs on the desktop"));

    fs::rename(&hidden, &socket).unwrap();
    let look_again = || {
        monado.shrink();
        monado.shell("xdotool mousemove 230 228 mousemove 232 229 click 1");
    };
    until(&lab, "the headset", look_again, || log(&lab).contains("Using the headset Monado"));
}
