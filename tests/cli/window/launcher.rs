//! The launcher, driven by the mouse.

use std::{
    fs::{self, File, Permissions},
    io::{Read, Write},
    net::TcpStream,
    os::unix::fs::PermissionsExt,
    process::Command,
};

use super::{Process, display, until, xdotool};
use crate::Lab;

#[test]
fn it_hands_a_browser_the_address_of_the_paper_reader() {
    let (lab, (_server, display)) = (Lab::new(), display());
    fs::write(lab.path("xdg-open"), "#!/bin/sh\necho \"$1\" >address\n").unwrap();
    fs::set_permissions(lab.path("xdg-open"), Permissions::from_mode(0o755)).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sightline"));
    command.current_dir(lab.path("")).env("PATH", lab.path("")).stderr(File::create(lab.path("log")).unwrap());
    command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "0.5").env("XR_RUNTIME_JSON", "/dev/null");
    command.env("ALSA_CONFIG_PATH", "/dev/null").env("WGPU_FORCE_FALLBACK_ADAPTER", "1");
    let _window = Process(command.spawn().unwrap());

    // The tab, then its button.
    let click = || xdotool(&display, "mousemove 280 47 click 1 sleep 1 mousemove 60 190 click 1");
    let address = || fs::read_to_string(lab.path("address")).ok().filter(|line| line.ends_with("/\n"));
    until(&lab, "a browser start", click, || address().is_some());
    let address = address().unwrap();
    let host = address.strip_prefix("http://").unwrap().trim_end_matches("/\n");
    assert!(host.starts_with("127.0.0.1:"), "{host}");
    let (mut stream, mut page) = (TcpStream::connect(host).unwrap(), String::new());
    write!(stream, "GET / HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
    stream.read_to_string(&mut page).unwrap();
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("<title>"), "{page}");
    assert!(lab.path("data/literature/desk.sqlite").exists());
}
