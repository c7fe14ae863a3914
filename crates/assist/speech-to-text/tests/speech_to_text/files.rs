//! Audio files of every kind, whole and damaged.

use std::fs;

use sightline_speech_to_text::Input;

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
        ("large.wav", "-rf64 always"),
        ("memo.m4a", "-ar 44100 -c:a aac"),
        ("lossless.m4a", "-c:a alac"),
        ("bare.aac", "-ar 48000 -ac 2"),
        ("note.opus", "-c:a libopus"),
        ("browser.webm", "-ac 2 -c:a libopus"),
        ("opposite.flac", "-af pan=stereo|c0=c0|c1=-1*c0"),
        ("opposite.mp3", "-ar 44100 -af pan=stereo|c0=-0.9*c0|c1=c0"),
    ] {
        let path = folder.path().join(name);
        ffmpeg(&plain, options, &path);
        let (told, _) = probe_file(&path);
        assert!(told.error.is_none() && told.lost_s.is_empty() && told.warnings.is_empty(), "{name}: {told:?}");
        assert_near(&told.spans_s(), &expected, 0.12);
    }
}

#[test]
fn sound_beyond_the_length_in_the_header_is_heard() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    write(&path("float.wav"), &two_phrases());
    let saved = |name: &str, options: &str| {
        ffmpeg(&path("float.wav"), &format!("-af channelmap=0:mono {options}"), &path(name));
        fs::read(path(name)).unwrap()
    };
    let whole = saved("whole.wav", "");
    let expected = probe_file(&path("whole.wav")).0.spans_s();
    let size_at = whole.windows(4).position(|name| name == b"data").unwrap() + 4;
    let sized = |riff: u32, data: u32| {
        [&whole[..4], &riff.to_le_bytes(), &whole[8..size_at], &data.to_le_bytes(), &whole[size_at + 4..]].concat()
    };
    let joined = |ending: &str, second: &str| {
        [saved(&format!("a.{ending}"), "-t 5"), saved(&format!("b.{ending}"), &format!("-ss 5 {second}"))].concat()
    };
    let (riff, data) = (whole.len() as u32 - 8, (whole.len() - size_at) as u32 - 4);
    for (name, bytes) in [
        ("never closed", sized(0, 0)),
        ("last updated after 2 s", sized(64_070, 64_000)),
        ("miscounted", sized(riff - 8, data)),
        ("piped", sized(0x7fff_f024, 0x7fff_f000)),
        ("tagged at its end", [&whole[..], b"LIST", &40_000_u32.to_le_bytes(), &whole[40_000..80_000]].concat()),
        ("joined WAV", joined("wav", "-ar 22050")),
        ("joined MP3", joined("mp3", "")),
        ("joined unlike MP3", joined("MP3", "-ar 44100 -ac 2")),
        ("joined Opus", joined("opus", "")),
        ("joined FLAC", joined("flac", "")),
        ("joined M4A", joined("m4a", "")),
    ] {
        fs::write(path(name), bytes).unwrap();
        let (told, _) = probe_file(&path(name));
        assert!(told.error.is_none() && told.lost_s.is_empty() && told.warnings.is_empty(), "{name}: {told:?}");
        assert_near(&told.spans_s(), &expected, 0.3);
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
    ffmpeg(&path("plain.wav"), "-ac 2 -c:a wmav2", &path("old.wma"));
    fs::write(path("empty.wav"), "").unwrap();
    fs::write(path("text.mp3"), "Not sound at all.\n".repeat(500)).unwrap();
    let faults = [("old.wma", "ffmpeg"), ("empty.wav", "WAV"), ("text.mp3", "WAV"), ("absent", "read"), ("", "folder")];
    for (name, expected) in faults {
        let message = probe_file(&path(name)).0.error.unwrap();
        assert!(message.contains(name) && message.contains(expected), "{message}");
        assert_eq!(Input::File(path(name)).check().unwrap_err().to_string(), message);
    }
}
