//! TOML as it is really pasted and typed.

use sightline_files::Source;

#[derive(Debug, serde::Deserialize)]
struct Burner {
    radius: f32,
}

#[test]
fn a_fault_that_is_hard_to_see_is_named() {
    let read = |text: &str| Source::new("room.toml", text).parse::<Burner>("scene", 1).map(|burner| burner.radius);
    assert_eq!(read("format = 'scene/1'\r\nradius = 0.5 # metres\u{a0}\r\n"), Ok(0.5));
    let faulty = [
        ("```toml\nformat = 'scene/1'\nradius = 0.5\n```\n", 1, "Markdown"),
        ("format = 'scene/1'\nradius\u{a0}= 0.5\n", 2, "no-break space"),
        ("format = 'scene/1'\nradius = '0.5'\n", 2, "without quotes"),
        ("format = 'scene/1'\rradius = 0.5\r", 1, "line ends"),
    ];
    for (text, line, words) in faulty {
        let problem = read(text).unwrap_err();
        assert!(problem.line == Some(line) && problem.remedy.contains(words), "{problem}");
    }
}

#[test]
fn a_windows_path_in_double_quotes_is_told_to_take_single_ones() {
    for path in [r"rooms\lab.glb", r"C:\Users\lab.glb"] {
        let source = sightline_files::Source::new("s.toml", &format!("scene = \"{path}\""));
        let problem = source.deserialize::<toml::Table>("").unwrap_err();
        assert!(problem.remedy.contains("single quotes"), "{problem}");
    }
}
