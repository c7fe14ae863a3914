//! The settings file and the environment.

use sightline_files::{Problem, Source};
use sightline_settings::{Secret, Settings, VoiceService};

const VERSION_1: &str = include_str!("fixtures/settings-1.toml");

fn read(file: &str, variables: &[(&str, &str)]) -> Result<Settings, Problem> {
    let variable = |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string());
    Settings::read(Some(&Source::new("sightline.toml", file)), variable)
}

#[test]
fn version_1_is_read_and_its_keys_are_never_printed() {
    let text = |value: &str| Some(value.to_owned());
    let expected = Settings {
        models_dir: Some("models".into()),
        openai_base_url: text("http://localhost:11434/v1"),
        openai_api_key: Some(Secret::new("first-key")),
        chat_model: text("chat"),
        vision_model: text("vision"),
        parallel_requests: Some(2),
        voice: VoiceService::ElevenLabs,
        voice_name: text("narrator"),
        voice_model: text("flash"),
        voice_base_url: text("http://localhost:8880"),
        elevenlabs_api_key: Some(Secret::new("second-key")),
        whisper_model: text("whisper-small"),
        whisper_threads: Some(3),
        language: text("de"),
        microphone: text("Headset"),
        ..Settings::default()
    };
    assert_eq!(read(VERSION_1, &[]).unwrap(), expected);
    assert!(!format!("{expected:?}").contains("-key"));
}

#[test]
fn the_environment_beats_the_file_unless_it_is_empty() {
    let settings = read(VERSION_1, &[("SIGHTLINE_CHAT_MODEL", " other\n"), ("SIGHTLINE_LANGUAGE", "")]).unwrap();
    assert_eq!((settings.chat_model.unwrap(), settings.language.unwrap()), ("other".into(), "de".into()));
}

#[test]
fn a_file_is_read_as_people_save_it() {
    let settings = read("\u{feff}Models_Dir = '~/m'\r\n\r\nOPENAI_BASE_URL = 'url'\r\nvoice = 'OpenAI'", &[]).unwrap();
    assert_eq!(settings.models_dir, dirs::home_dir().map(|home| home.join("m")));
    assert_eq!((settings.openai_base_url.as_deref(), settings.voice), (Some("url"), VoiceService::OpenAi));
}

#[test]
fn a_fault_has_its_line_and_remedy() {
    for (line, remedy) in [
        (r#"models_dir = "D:\models""#, "single quotes"),
        (r#"models_dir = "D:\tools""#, "single quotes"),
        ("openai_api_key = unquoted-key", "key = 'value'"),
        ("openai_api_key = ['listed-key']", "key = 'value'"),
        ("langauge = 'de'", "`language`"),
        ("voice = 'alloy'", "voice_name"),
        ("whisper_threads = 0", "1 to 64"),
        ("format = 'settings/2'", "newer"),
    ] {
        let problem = read(&format!("\n{line}"), &[]).unwrap_err();
        assert_eq!(problem.line, Some(2), "{problem}");
        assert!(problem.remedy.contains(remedy) && !problem.to_string().contains("-key"), "{problem}");
    }
    assert_eq!(read("", &[("SIGHTLINE_VOICE", "alloy")]).unwrap_err().file, "SIGHTLINE_VOICE");
}
