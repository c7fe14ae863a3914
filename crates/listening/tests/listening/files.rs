//! Audio files of every kind, whole and damaged.

use std::fs;

use sightline_listening::Input;

use crate::{assert_near, ffmpeg, probe_file, silence, spoken, write};

fn two_phrases() -> Vec<f32> {
    [silence(1.0), spoken("bring me the blue bowl"), silence(6.0), spoken("now the long spoon")].concat()
}

#[test]
fn any_format_rate_and_channel_count_gives_the_same_times() {
    let folder = tempfile::tempdir().unwrap();
    let plain = folder.path().join("plain.wav");
    write(&folder.path().join("float.wav"), &two_phrases());
    ffmpeg(&folder.path().join("float.wav"), "-af channelmap=0:mono", &plain);
    let expected = probe_file(&plain).0.spans_s();
    assert_eq!(expected.len(), 2);
    for (name, options) in [
        ("phone.wav", "-ar 8000 -c:a pcm_mulaw"),
        ("odd.wav", "-ar 44101 -c:a pcm_s24le"),
        ("surround.flac", "-ar 96000 -ac 6"),
        ("right.flac", "-ar 22050 -af pan=stereo|c1=c0"),
        ("Tagged ä.MP3", "-ar 44100 -ac 2 -metadata title=Interview"),
        ("vorbis.ogg", "-ar 48000 -ac 2 -c:a libvorbis"),
        ("misnamed.wav", "-f flac"),
    ] {
        let path = folder.path().join(name);
        ffmpeg(&plain, options, &path);
        let (told, _) = probe_file(&path);
        assert!(told.error.is_none() && told.lost_s.is_empty() && told.warnings.is_empty(), "{name}: {told:?}");
        assert_near(&told.spans_s(), &expected, 0.12);
    }
}

#[test]
fn damage_and_an_early_end_are_announced() {
    let folder = tempfile::tempdir().unwrap();
    let [wav, flac] = ["plain.wav", "plain.flac"].map(|name| folder.path().join(name));
    write(&wav, &two_phrases());
    ffmpeg(&wav, "-sample_fmt s16", &flac);
    let expected = probe_file(&flac).0.spans_s();

    let mut bytes = fs::read(&flac).unwrap();
    let third = bytes.len() / 3;
    bytes[third..third + 500].fill(0x55);
    fs::write(&flac, bytes).unwrap();
    let (told, _) = probe_file(&flac);
    let [[start_s, end_s]] = told.lost_s[..] else { panic!("{told:?}") };
    assert!(expected[0][0] - 0.3 < start_s && start_s < end_s && end_s < expected[0][1] + 0.6, "{told:?}");
    assert_near(&told.spans_s()[told.sentences.len() - 1..], &expected[1..], 0.05);

    let bytes = fs::read(&wav).unwrap();
    fs::write(&wav, &bytes[..bytes.len() / 2]).unwrap();
    let (told, _) = probe_file(&wav);
    assert_near(&told.spans_s(), &expected[..1], 0.05);
    assert!(told.warnings[0].contains("cut short"), "{told:?}");
}

#[test]
fn what_is_not_audio_is_named_with_a_remedy() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    write(&path("plain.wav"), &silence(1.0));
    ffmpeg(&path("plain.wav"), "-ac 2 -c:a libopus", &path("opus.ogg"));
    fs::write(path("empty.wav"), "").unwrap();
    fs::write(path("text.mp3"), "Not sound at all.\n".repeat(500)).unwrap();
    let faults =
        [("opus.ogg", "ffmpeg"), ("empty.wav", "WAV"), ("text.mp3", "WAV"), ("absent", "read"), ("", "folder")];
    for (name, expected) in faults {
        let message = probe_file(&path(name)).0.error.unwrap();
        assert!(message.contains(name) && message.contains(expected), "{message}");
        assert_eq!(Input::File(path(name)).check().unwrap_err().to_string(), message);
    }
}
