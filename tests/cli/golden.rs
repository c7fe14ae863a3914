//! Behaviour of the tasks that only this crate composes. The others' golden recordings are in their own folders.

use crate::Lab;

#[test]
fn asking_in_the_kitchen_runs_as_it_did() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/golden/cooking-and-asking.mcap");
    let lab = Lab::new();
    std::fs::copy(path, lab.path("golden.mcap")).unwrap();
    let (told, _) = lab.run("replay golden.mcap --verify", 0);
    assert!(told.contains("is verified: all 6722 ticks"), "{told}");
}
