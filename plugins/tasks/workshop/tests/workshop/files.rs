//! A piece of one's own, and what is said of one that cannot be built.

use std::fs;

use sightline_files::{Shelf, Source};
use sightline_workshop::{check_activity_in, check_scene};

use crate::sitting::library;

/// What `check` says of a built-in file after an edit.
fn checked(shelf: Shelf, from: &str, to: &str) -> String {
    let library = library();
    let [activity, scene] = [(Shelf::Activities, "stool"), (Shelf::Scenes, "workshop")].map(|(own, name)| {
        let text = library.open(own, name).unwrap().text().to_owned();
        assert!(own != shelf || text.contains(from), "{from}");
        Source::new("mine.toml", &if own == shelf { text.replacen(from, to, 1) } else { text })
    });
    let result = check_scene(&scene, &library).and_then(|()| check_activity_in(&activity, &scene, &library));
    result.err().map(|problems| problems.to_string()).unwrap_or_default()
}

#[test]
fn an_order_that_the_joints_do_not_allow_is_refused() {
    assert_eq!(checked(Shelf::Activities, "Stool", "Footstool"), "");
    for (from, to, said) in [
        (
            r#"after = ["set-left", "set-right"]"#,
            r#"after = ["set-left"]"#,
            "`rail` does not come after a step that fills `right-groove`",
        ),
        (
            r#"after = ["glue-right"]"#,
            r#"after = ["seat"], follows = ["glue-right"]"#,
            "a step that glues `right-groove`",
        ),
        (r#"after = ["rail-left"]"#, r#"after = ["rail"]"#, "a step that puts this screw in"),
        (r#"item = "long-rail""#, r#"item = "short-rail""#, "`takes` this part"),
        (r#"item = "leg#right", to = "right-groove""#, r#"item = "leg#right", to = "left-groove""#, "is filled twice"),
        (r#"type = "fit", item = "batten""#, r#"type = "take_off", item = "batten""#, "undoing is derived"),
    ] {
        let found = checked(Shelf::Activities, from, to);
        assert!(found.contains(said) && found.contains("mine.toml:"), "{said}: {found}");
    }
}

#[test]
fn a_scene_s_faults_are_named() {
    for (from, to, said) in [
        (r#"takes = "batten""#, r#"takes = "baten""#, "Did you mean `batten`"),
        (r#"on = ["arches"]"#, r#"on = ["arch"]"#, "unknown joint `arch`"),
        ("[0.22, 0.02, 0.045]", "[220, 20, 45]", "`size` is out of range"),
        ("at = [0, 0.924, -0.74]", "at = [0, nan, -0.74]", "is outside the room"),
        ("tip = [0, 0.085, 0], ", "", "no `tip`"),
        ("    { at = [-0.45, 0.92, -0.95], turn_deg = [0, 0, 90] },\n", "", "too few of `leg`"),
    ] {
        let found = checked(Shelf::Scenes, from, to);
        assert!(found.contains(said), "{said}: {found}");
    }
}

#[test]
fn the_manual_s_piece_is_sound() {
    let manual =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../docs/reference/workshop.md")).unwrap();
    let file = |format: &str| {
        let mut blocks = manual.split("```toml\n").filter_map(|block| block.split("```").next());
        Source::new(format, blocks.find(|block| block.contains(&format!("format = \"{format}"))).unwrap())
    };
    check_activity_in(&file("activity"), &file("scene"), &library()).unwrap_or_else(|problems| panic!("{problems}"));
}
