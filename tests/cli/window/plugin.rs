//! A program that adds a plugin to the window.

use std::process::Command;

use super::{Process, display, program_in_window, until};
use crate::{Lab, plugins::example_program};

#[test]
fn a_plugin_of_the_window_reads_the_clock_of_the_running_trial() {
    let (lab, (_server, display)) = (Lab::new(), display());
    let mut command = program_in_window(&example_program("window_plugin"), &lab, &display);
    let _window = Process(command.args(["cook", "--simulate", "--desktop", "--no-speech"]).spawn().unwrap());
    let is_titled = || {
        let mut search = Command::new("xdotool");
        search.args(["search", "--name", "^Sightline, [1-9][0-9]* s$"]).env("DISPLAY", &display);
        search.output().unwrap().status.success()
    };
    until(&lab, "the trial's time in the title", || {}, is_titled);
}
