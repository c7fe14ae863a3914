//! The launcher, driven by the mouse.

use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
};

use super::{Process, display, in_window, until, xdotool};
use crate::{Lab, literature::reply_of};

#[test]
fn it_hands_a_browser_the_address_of_the_paper_reader_which_ends_with_it() {
    let (lab, (_server, display)) = (Lab::new(), display());
    fs::write(lab.path("xdg-open"), "#!/bin/sh\necho \"$1\" >address\n").unwrap();
    fs::set_permissions(lab.path("xdg-open"), Permissions::from_mode(0o755)).unwrap();
    let window = Process(in_window(&lab, &display).env("PATH", lab.path("")).spawn().unwrap());

    // The tab, then its button.
    let click = || xdotool(&display, "mousemove 280 47 click 1 sleep 1 mousemove 60 190 click 1");
    let address = || fs::read_to_string(lab.path("address")).ok().filter(|line| line.ends_with("/\n"));
    until(&lab, "a browser start", click, || address().is_some());
    let address = address().unwrap();
    let page = reply_of(&address, "GET /", "").unwrap();
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("<title>"), "{page}");
    assert!(lab.path("data/literature/desk.sqlite").exists());

    drop(window);
    until(&lab, "the server end", || {}, || reply_of(&address, "GET /", "").is_err());
}
