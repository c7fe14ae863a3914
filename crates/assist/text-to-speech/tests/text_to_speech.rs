//! The real voice, and its cache.

use std::{fs, path::Path, time::Duration};

use sightline_model_store::{Store, VOICE};
use sightline_text_to_speech::{Error, MAX_LINE_CHARS, Progress, speak};
use sightline_tick::Clip;

/// A store that can download nothing.
fn offline(folder: &Path) -> Store {
    Store::new(folder).with_hub("no address", Duration::from_secs(1))
}

#[test]
fn an_endless_line_is_refused_before_any_download() {
    let folder = tempfile::tempdir().unwrap();
    let error = speak(&offline(folder.path()), None, &["é".repeat(MAX_LINE_CHARS + 1)], drop).unwrap_err();
    assert!(matches!(error, Error::LineTooLong { .. }), "{error}");
}

/// The loudness of each 30 ms, as a fraction of full scale, quietest first.
fn levels(clip: &Clip) -> Vec<f32> {
    let power =
        |window: &[i16]| window.iter().map(|&sample| f32::from(sample).powi(2)).sum::<f32>() / window.len() as f32;
    let windows = clip.samples.chunks_exact(clip.rate_hz as usize * 3 / 100);
    let mut levels: Vec<f32> = windows.map(|window| power(window).sqrt() / 32768.0).collect();
    levels.sort_by(f32::total_cmp);
    levels
}

#[test]
fn the_real_voice_is_downloaded_speaks_and_is_cached() {
    let folder = tempfile::tempdir().unwrap();
    let real = Store::new(folder.path());
    let lines =
        ["Flip the fish.", "Fill the pot with water, then put it on the hob and turn the heat up."].map(String::from);
    let mut heard = Vec::new();
    let clips = speak(&real, None, &lines, |progress| heard.push(progress)).unwrap();
    assert!(heard.contains(&Progress::Download { done: VOICE.bytes(), total: VOICE.bytes() }));
    assert_eq!(heard.last(), Some(&Progress::Synthesis { done: 2, total: 2 }));

    for (line, seconds) in lines.iter().zip([0.6..2.0, 2.8..7.0]) {
        let clip = &clips[line];
        let length = clip.samples.len() as f32 / clip.rate_hz as f32;
        assert!(seconds.contains(&length), "{line} lasts {length} s");
        // Unlike a tone or noise, speech has loud syllables and near silences, and most of it lies low.
        let levels = levels(clip);
        let (quiet, loud) = (levels[levels.len() / 20], levels[levels.len() * 9 / 10]);
        assert!((0.05..0.5).contains(&loud) && quiet < loud / 5.0, "{line}: {quiet} to {loud}");
        let crossings = clip.samples.windows(2).filter(|pair| (pair[0] < 0) != (pair[1] < 0)).count() as f32;
        assert!((500.0..7000.0).contains(&(crossings / length)), "{line}: {crossings} crossings");
    }

    // A line cut short in the cache is made again.
    let cached = fs::read_dir(folder.path().join("speech-1")).unwrap().next().unwrap().unwrap().path();
    fs::write(&cached, &fs::read(&cached).unwrap()[..1000]).unwrap();
    heard.clear();
    let clips = speak(&real, None, &lines, |progress| heard.push(progress)).unwrap();
    assert_eq!(heard.last(), Some(&Progress::Synthesis { done: 1, total: 1 }));

    fs::remove_dir_all(folder.path().join(VOICE.name)).unwrap();
    assert_eq!(speak(&offline(folder.path()), None, &lines, drop).unwrap(), clips);
}
