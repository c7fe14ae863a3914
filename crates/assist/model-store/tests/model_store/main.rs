//! Downloads against a faulty hub on loopback, and the real Whisper.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic too")]

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    path::Path,
    thread,
    time::Duration,
};

use sightline_model_store::{Error, ModelFile, PretrainedModel, Store, WHISPERS};
use sightline_settings::Settings;

const TINY: PretrainedModel = PretrainedModel {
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
fn the_folder_is_the_one_that_is_set_or_else_in_the_users_cache() {
    let folder = |models_dir| Store::of(&Settings { models_dir, ..Settings::default() }).unwrap().folder().to_owned();
    assert_eq!(folder(Some("m".into())), Path::new("m"));
    assert_eq!(folder(None), dirs::cache_dir().unwrap().join("sightline/models"));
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
