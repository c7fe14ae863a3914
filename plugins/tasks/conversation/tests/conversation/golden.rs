//! Behaviour, pinned by recordings.

use std::sync::Arc;

#[test]
fn the_golden_recordings_run_as_they_did() {
    sightline_golden::assert_unchanged(env!("CARGO_MANIFEST_DIR"), &[Arc::new(sightline_conversation::Conversation)]);
}

#[test]
fn the_marks_are_those_of_recordings_that_have_none() {
    sightline_golden::assert_marks_as_migrated(
        env!("CARGO_MANIFEST_DIR"),
        &[Arc::new(sightline_conversation::Conversation)],
    );
}
