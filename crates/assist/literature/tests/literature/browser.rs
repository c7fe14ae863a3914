//! From a PDF to an exported outline, in Chromium. Pictures are left in Cargo's folder for tests, `tmp`.

use std::{fs, process::Command};

use sightline_literature::{Server, Setup};

use crate::{Lab, fixture, sample};

#[test]
fn a_pdf_becomes_a_clip_threads_and_an_outline_that_outlasts_a_reload() {
    let lab = Lab::new();
    fs::write(lab.path("paper.pdf"), sample::paper("Choosing with the Eyes in a Headset")).unwrap();
    fs::write(lab.path("cited.pdf"), sample::paper(sample::papers()[0][0])).unwrap();
    fs::write(lab.path("scan.pdf"), sample::scan()).unwrap();
    fs::copy(fixture("notes-1.json"), lab.path("notes.json")).unwrap();
    let server = Server::start(0, &lab.path("data"), "P01", lab.setup.clone()).unwrap();
    let setup = Setup { is_baseline: true, ..lab.setup.clone() };
    let baseline = Server::start(0, &lab.path("data"), "P01", setup).unwrap();
    let python = std::env::var_os("SIGHTLINE_PYTHON").expect("set SIGHTLINE_PYTHON to a Python with playwright");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser.py");
    let run = Command::new(python)
        .args([script, &server.url(), &baseline.url(), env!("CARGO_TARGET_TMPDIR")])
        .current_dir(lab.path(""))
        .output()
        .unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}
