//! The `models` command. The models crate tests the downloads themselves.

use crate::Lab;

#[test]
fn listing_models_downloads_nothing_and_obeys_the_settings_file() {
    let lab = Lab::new();
    std::fs::write(lab.path("sightline.toml"), "models_dir = 'voices'").unwrap();
    let output = lab.command("models --list --json").env_remove("SIGHTLINE_MODELS_DIR").output().unwrap();
    let listed: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&listed["folder"], &listed["models"][0]["present"]), (&"voices".into(), &false.into()));
    assert!(!lab.path("voices").exists());
}
