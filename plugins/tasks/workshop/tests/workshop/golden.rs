//! Behaviour, pinned by recordings.

use std::sync::Arc;

#[test]
fn the_golden_recordings_run_as_they_did() {
    sightline_golden::assert_unchanged(env!("CARGO_MANIFEST_DIR"), &[Arc::new(sightline_workshop::Assembly)]);
}
