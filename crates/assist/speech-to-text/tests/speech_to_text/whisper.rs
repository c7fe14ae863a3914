//! The real model, and the choice of one.

use std::fs;

use sightline_model_store::Store;
use sightline_settings::Settings;
use sightline_speech_to_text::{Input, Listener, SpeechModel};

use crate::{TINY, Told, assert_near, ffmpeg, tiny_settings};

fn tiny_file() -> std::path::PathBuf {
    TINY.catalogued().unwrap().path(&Store::of(&tiny_settings()).unwrap())
}

fn choose(model: &str, language: &str) -> Result<SpeechModel, String> {
    let settings = Settings { whisper_model: Some(model.into()), language: Some(language.into()), ..tiny_settings() };
    SpeechModel::choose(&settings).map_err(|error| error.to_string())
}

#[sightline_public_data::test]
fn a_users_own_file_transcribes_a_fluent_speaker_and_ends_sentences_at_their_punctuation() {
    let talk = sightline_public_data::path!("speech/talk_ljspeech_printing.flac");
    let folder = tempfile::tempdir().unwrap();
    let excerpt = folder.path().join("excerpt.mp3");
    // No pause in it is half a second long, and the second sentence is too long for one call.
    ffmpeg(&talk, "-ss 48.54 -to 57.85 -ar 44100", &excerpt);
    let model = choose(tiny_file().to_str().unwrap(), "English").unwrap();
    let told = Told::until_end(&Listener::start(Input::File(excerpt), model));
    assert_near(&told.spans_s(), &[[0.0, 1.7], [1.8, 9.2]], 0.25);
    let text = told.sentences[1].text.replace(',', "");
    assert!(text.starts_with("Printing then for our purpose"), "{text}");
    assert!(text.ends_with("considered as the art of making books by means of movable types."), "{text}");
    assert!(told.sentences[1].keywords.contains(&"Printing".into()), "{told:?}");
    assert!(told.partials.iter().any(|words| words.contains("purpose") && !words.contains("types")), "{told:?}");
}

#[test]
fn a_wrong_model_or_language_is_named_before_anything_is_loaded() {
    assert!(choose("Whisper-Small", "de-AT").unwrap().to_string().starts_with("whisper-small, language de,"));
    assert!(choose("base", "Germn").unwrap_err().contains("`german`"));
    assert!(choose("large", "en").unwrap_err().contains("whisper-small"));

    let (whole, file) = (fs::read(tiny_file()).unwrap(), tempfile::NamedTempFile::new().unwrap());
    let english_only = [&whole[..4], &51_864_u32.to_le_bytes(), &whole[8..]].concat();
    let faults = [
        (&b"GGUF and more"[..], "ggml format"),
        (&whole[..30], "cut short"),
        (&whole[..whole.len() - 1], "cut short"),
        (&english_only, "only English"),
    ];
    for (bytes, expected) in faults {
        fs::write(file.path(), bytes).unwrap();
        let message = choose(file.path().to_str().unwrap(), "fr").unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_downloaded_model_that_was_changed_is_not_used() {
    let (folder, mut bytes) = (tempfile::tempdir().unwrap(), fs::read(tiny_file()).unwrap());
    bytes[40_000_000] ^= 1;
    fs::create_dir(folder.path().join("whisper-tiny")).unwrap();
    fs::write(folder.path().join("whisper-tiny/ggml.bin"), bytes).unwrap();
    let model = SpeechModel::choose(&Settings { models_dir: Some(folder.path().into()), ..tiny_settings() }).unwrap();
    assert!(model.load().err().unwrap().to_string().contains("sightline models whisper-tiny"));
}
