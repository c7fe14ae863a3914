//! What only Windows needs: the window's icon, and care of the console that a double click opens beside it.

use std::{env, io, thread};

use bevy::{ecs::system::NonSendMarker, prelude::*, window::WindowCreated, winit::WINIT_WINDOWS};
use winapi_util::console;
use winit::{platform::windows::IconExtWindows, window::Icon};

use crate::tell;

/// The bits of a console's mode that let a click start selecting text, and that let the first be changed.
const QUICK_EDIT: u32 = 0x40;
const EXTENDED_FLAGS: u32 = 0x80;

/// As `build.rs` embeds it.
const ICON: u16 = 1;

pub fn plugin(app: &mut App) {
    // While text is selected, whoever prints must wait. A stray click in the console would so freeze a trial.
    let (input, mode) = (io::stdin(), console::mode(io::stdin()));
    drop(mode.and_then(|mode| console::set_mode(input, mode & !QUICK_EDIT | EXTENDED_FLAGS)));
    app.add_systems(Update, set_icon.run_if(on_message::<WindowCreated>));
}

fn set_icon(_on_main_thread: NonSendMarker) {
    WINIT_WINDOWS.with_borrow(|all| {
        all.windows.values().for_each(|window| window.set_window_icon(Icon::from_resource(ICON, None).ok()));
    });
}

/// After a double click the console closes with the program, before its last words can be read.
pub fn wait_for_reader() {
    if env::args_os().len() == 1 && console::mode(io::stdin()).is_ok() {
        tell("Press Enter to close.");
        drop(io::stdin().read_line(&mut String::new()));
    }
}

/// Does that after a panic too.
pub struct PanicReader;

impl Drop for PanicReader {
    fn drop(&mut self) {
        if thread::panicking() {
            wait_for_reader();
        }
    }
}
