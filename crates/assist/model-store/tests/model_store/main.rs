//! Downloads against a faulty hub on loopback, and the real voice and Whisper.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic too")]

mod settings;

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    path::Path,
    thread,
    time::Duration,
};

use sightline_model_store::{Clip, Error, MAX_LINE_CHARS, Model, ModelFile, Progress, Store, VOICE, WHISPERS, speak};

const TINY: Model = Model {
    name: "tiny",
    purpose: "tests",
    repository: "owner/tiny",
    files: &[ModelFile {
        path: "folder/abc.bin",
        bytes: 3,
        sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    }],
};

const GOOD: &str = "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nabc";
const PART: &str = "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nab";

/// A store whose hub gives each reply to one request, then hangs up or, with `stall`, goes silent.
fn store(folder: &Path, replies: &'static [&'static str], stall: bool) -> Store {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://user:secret@{}/", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (index, mut stream) in listener.incoming().map(Result::unwrap).enumerate() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let known =
                head[0].starts_with("GET /owner/tiny/resolve/main/folder/abc.bin ") || head[0].contains("/moved");
            let reply = replies.get(index).filter(|_| known).unwrap_or(&"HTTP/1.1 404 No\r\nContent-Length: 0\r\n\r\n");
            stream.write_all(reply.as_bytes()).unwrap();
            if stall {
                let _ = stream.read(&mut [0]);
            }
        }
    });
    Store::new(folder).with_hub(&endpoint, Duration::from_millis(if stall { 300 } else { 60_000 }))
}

#[test]
fn a_download_follows_a_redirect_and_happens_once() {
    let folder = tempfile::tempdir().unwrap();
    let moved = &["HTTP/1.1 302 Found\r\nLocation: /moved\r\nConnection: close\r\nContent-Length: 0\r\n\r\n", GOOD];
    let store = store(folder.path(), moved, false);
    assert!(!store.has(&TINY));
    let mut heard = Vec::new();
    store.fetch(&TINY, |done| heard.push(done)).unwrap();
    assert_eq!(heard, [0, 3]);
    assert_eq!(fs::read(folder.path().join("tiny/abc.bin")).unwrap(), b"abc");
    store.fetch(&TINY, |_| panic!("downloaded again")).unwrap();
}

#[test]
fn a_damaged_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let store = store(folder.path(), &[GOOD, GOOD], false);
    store.fetch(&TINY, drop).unwrap();
    fs::write(store.path(&TINY, &TINY.files[0]), "abd").unwrap();
    assert!(!store.has(&TINY));
    store.fetch(&TINY, drop).unwrap();
    assert!(store.has(&TINY));
}

#[test]
fn a_faulty_hub_is_named_and_leaves_nothing() {
    let faults: [(&[&str], bool, &str); 7] = [
        (&[], false, "404"),
        (&[""], false, "Check the network"),
        (&[PART], false, "Check the network"),
        (&[""], true, "timeout"),
        (&[PART], true, "timeout"),
        (&["HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nabd"], false, "checksum"),
        (&["HTTP/1.1 200 OK\r\nContent-Length: 20\r\n\r\n<html>Sign in</html>"], false, "checksum"),
    ];
    for (replies, stall, expected) in faults {
        let folder = tempfile::tempdir().unwrap();
        let message = store(folder.path(), replies, stall).fetch(&TINY, drop).unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains("abc.bin") && !message.contains("secret"), "{message}");
        assert_eq!(fs::read_dir(folder.path().join("tiny")).unwrap().count(), 0);
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = store(file.path(), &[GOOD], false).fetch(&TINY, drop).unwrap_err();
    assert!(matches!(&error, Error::Disk { path, .. } if path.starts_with(file.path())), "{error}");
}

#[test]
fn an_endless_line_is_refused_before_any_download() {
    let folder = tempfile::tempdir().unwrap();
    let error = speak(&store(folder.path(), &[], false), &["é".repeat(MAX_LINE_CHARS + 1)], drop).unwrap_err();
    assert!(matches!(error, Error::LineTooLong { .. }), "{error}");
}

#[test]
fn whisper_is_downloaded_and_converted_once_and_a_broken_download_leaves_no_model() {
    let (folder, tiny) = (tempfile::tempdir().unwrap(), WHISPERS[0]);
    let (real, offline) = (Store::new(folder.path()), store(folder.path(), &[], false));
    let kept =
        || Vec::from_iter(fs::read_dir(folder.path().join("whisper-tiny")).unwrap().map(|file| file.unwrap().path()));
    assert!(matches!(tiny.fetch(&offline, drop), Err(Error::Network { .. })) && kept().is_empty());

    let mut heard = Vec::new();
    tiny.fetch(&real, |done| {
        // So it does not matter when the process is killed.
        assert!(kept().is_empty());
        heard.push(done);
    })
    .unwrap();
    assert!(heard.is_sorted() && heard.last() == Some(&tiny.published.bytes()));
    assert!(tiny.is_in(&real) && kept() == [tiny.path(&real)]);
    tiny.fetch(&offline, |_| panic!("downloaded again")).unwrap();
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
    let clips = speak(&real, &lines, |progress| heard.push(progress)).unwrap();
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
    let clips = speak(&real, &lines, |progress| heard.push(progress)).unwrap();
    assert_eq!(heard.last(), Some(&Progress::Synthesis { done: 1, total: 1 }));

    fs::remove_dir_all(folder.path().join(VOICE.name)).unwrap();
    assert_eq!(speak(&store(folder.path(), &[], false), &lines, drop).unwrap(), clips);
}
