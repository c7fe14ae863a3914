//! The Lab Streaming Layer against liblsl, in a network that has only loopback. The cases are in `peer.py`.

use std::process::Command;

use crate::Lab;

fn with_liblsl(case: &str) {
    let (lab, root) = (Lab::new(), env!("CARGO_MANIFEST_DIR"));
    let python = std::env::var_os("SIGHTLINE_PYTHON").expect("set SIGHTLINE_PYTHON, as scripts/test does");
    let mut command = Command::new("timeout");
    command
        .args(["600", "bash"])
        .arg(format!("{root}/scripts/isolated"))
        .arg(python)
        .args(["-B", &format!("{root}/tests/cli/lsl/peer.py")]);
    let output = command.args([env!("CARGO_BIN_EXE_sightline"), case]).current_dir(lab.path("")).output().unwrap();
    let (out, err) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && out.ends_with("passed\n"), "{out}\n{err}");
}

#[test]
fn streams_go_both_ways_on_one_clock_and_into_every_export() {
    with_liblsl("both_ways");
}

#[test]
fn a_stream_that_is_missing_doubled_or_lacks_a_channel_stops_the_start() {
    with_liblsl("refusals");
}

#[test]
fn a_required_stream_that_falls_silent_pauses_and_another_does_not() {
    with_liblsl("silence");
}

#[test]
fn a_marker_after_a_long_silence_a_restarted_sender_and_a_foreign_clock_are_recorded() {
    with_liblsl("awkward_senders");
}

#[test]
fn no_port_is_opened_unless_the_study_asks_and_a_kill_keeps_the_samples() {
    with_liblsl("ports_and_kill");
}
