//! Monado on a display of its own, with a headset and two Index controllers that the test moves.

use std::{
    fs::File,
    io::Write,
    process::{Command, Stdio},
};

use bevy::math::{Vec2, Vec3};
use sightline_tick::Pose;

use crate::{
    Lab,
    window::{Process, display, until},
};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/monado");

pub struct Monado {
    pub service: Process,
    pub head: Pose,
    pub hands: [Controller; 2],
    display: (Process, String),
}

#[derive(Clone, Copy, Default)]
pub struct Controller {
    pub on: bool,
    pub pose: Pose,
    pub trigger: f32,
    pub squeeze: f32,
    pub stick: Vec2,
    /// Whether the lower button is pressed, and whether it is touched.
    pub thumb: [bool; 2],
    /// Whether the upper button is pressed.
    pub upper: bool,
    /// How far the fingers are curled, if cameras track them.
    pub curl: Option<f32>,
}

impl Monado {
    pub fn start(lab: &Lab) -> Self {
        let (display, log) = (display(), File::create(lab.path("log")).unwrap());
        let mut service = script(lab, &display.1, "service");
        service.env("XRT_COMPOSITOR_SCALE_PERCENTAGE", "25").stdin(Stdio::piped());
        let service = Process(service.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
        let hands = [-0.2, 0.2].map(|x| Controller {
            on: true,
            pose: Pose::upright(Vec3::new(x, 1.2, -0.3), 0.0),
            ..Controller::default()
        });
        let mut monado = Self { service, head: Pose::upright(Vec3::Y * 1.6, 0.0), hands, display };
        let is_up = || lab.path("monado_comp_ipc").exists() || monado.service.0.try_wait().unwrap().is_some();
        until(lab, "Monado start", || {}, is_up);
        assert!(lab.path("monado_comp_ipc").exists(), "{}", String::from_utf8(lab.read("log")).unwrap());
        monado.send();
        monado
    }

    /// The real binary, with this runtime, no sound card and a small window.
    pub fn sightline(&self, lab: &Lab, arguments: &str) -> Command {
        let mut command = script(lab, &self.display.1, "run");
        command.arg(env!("CARGO_BIN_EXE_sightline")).args(arguments.split_whitespace());
        command.env("ALSA_CONFIG_PATH", "/dev/null").env("WINIT_X11_SCALE_FACTOR", "0.25");
        command.env("XDG_CONFIG_HOME", lab.path("config")).env("SIGHTLINE_WHISPER_MODEL", "whisper-base");
        command
    }

    /// What the compositor shows, as 64 by 32 pixels of red, green and blue.
    pub fn capture(&self) -> Vec<u8> {
        let grab = "ffmpeg -v error -f x11grab -draw_mouse 0 -video_size 128x64 -i $DISPLAY+800,0 -frames:v 1";
        self.shell(&format!("{grab} -s 64x32 -pix_fmt rgb24 -f rawvideo -"))
    }

    /// The compositor draws all the time, and at its own size would leave the program no processor.
    pub fn shrink(&self) {
        self.shell("xdotool search --name ^Monado$ windowsize 128 64 windowmove 800 0");
    }

    pub fn shell(&self, line: &str) -> Vec<u8> {
        Command::new("sh").args(["-c", line]).env("DISPLAY", &self.display.1).output().unwrap().stdout
    }

    /// Sends the remote driver's packet, version 3.
    pub fn send(&mut self) {
        let floats = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()));
        let pose = |pose: Pose| [floats(&pose.rotation.to_array()), floats(&pose.position.to_array())].concat();
        let mut packet = [b"mndrmt3\0".to_vec(), vec![0; 96], pose(self.head), vec![0; 4]].concat();
        for hand in self.hands {
            packet.extend([pose(hand.pose), vec![0; 24], floats(&[hand.curl.unwrap_or(0.0); 5])].concat());
            // The fingers always touch the handle, as they do a real one's.
            packet.extend(floats(&[hand.trigger, 1.0, hand.squeeze, hand.stick.x, hand.stick.y, 0.0, 0.0, 0.0]));
            let flags = [hand.curl.is_some(), hand.on, false, false, hand.thumb[0], hand.thumb[1], hand.upper];
            packet.extend(flags.map(u8::from).into_iter().chain([0; 9]));
        }
        self.service.0.stdin.as_mut().unwrap().write_all(&packet).unwrap();
    }
}

fn script(lab: &Lab, display: &str, verb: &str) -> Command {
    let mut command = Command::new("bash");
    command.args([SCRIPT, verb]).current_dir(lab.path("")).env("XDG_RUNTIME_DIR", lab.path("")).env("DISPLAY", display);
    command
}
