//! Cuts, damage, newer versions and a disk that fills.

use std::{
    fs, io,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use sightline_recording::{Disk, Ending, Event, Header, ReadError, Reader, Record, Recorder};

use crate::{VERSION_1, header, read};

#[test]
fn a_cut_anywhere_gives_what_came_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes, (whole, _)) = (folder.path().join("cut.mcap"), fs::read(VERSION_1).unwrap(), read(VERSION_1));
    let mut counts = Vec::new();
    for length in (0..bytes.len()).step_by(29).chain(bytes.len() - 40..bytes.len()) {
        fs::write(&path, &bytes[..length]).unwrap();
        match Reader::open(&path) {
            Err(ReadError::Empty) => assert!(counts.is_empty(), "{length}"),
            _ => {
                let (records, ending) = read(&path);
                assert!(ending == Ending::Cut && whole.starts_with(&records), "{length}: {ending:?}");
                counts.push(records.len());
            }
        }
    }
    counts.dedup();
    assert!(counts.is_sorted() && counts.len() >= 3 && counts.last() == Some(&whole.len()), "{counts:?}");
}

#[test]
fn a_changed_byte_is_damage_and_never_a_wrong_record() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes, (whole, _)) = (folder.path().join("bad.mcap"), fs::read(VERSION_1).unwrap(), read(VERSION_1));
    // The last bytes hold the magic that marks a file as closed.
    for at in (0..bytes.len() - 8).step_by(31) {
        let mut changed = bytes.clone();
        changed[at] ^= 0x24;
        fs::write(&path, changed).unwrap();
        if !matches!(Reader::open(&path), Err(ReadError::Foreign(_))) {
            let (records, ending) = read(&path);
            assert!(matches!(ending, Ending::Damaged(_)) && whole.starts_with(&records), "{at}: {ending:?}");
        }
    }
}

#[test]
fn zeros_that_a_power_cut_leaves_at_the_end_are_a_cut() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes, (whole, _)) = (folder.path().join("cut.mcap"), fs::read(VERSION_1).unwrap(), read(VERSION_1));
    for length in (0..bytes.len() - 8).step_by(173) {
        fs::write(&path, [&bytes[..length], &[0; 4096]].concat()).unwrap();
        if !matches!(Reader::open(&path), Err(ReadError::Empty)) {
            let (records, ending) = read(&path);
            assert!(ending == Ending::Cut && whole.starts_with(&records), "{length}: {ending:?}");
        }
    }
}

#[test]
fn a_newer_version_is_refused_by_name_and_no_file_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new.mcap");
    Recorder::create(&path, Header { format_version: 7, ..header() }, Vec::new()).unwrap().finish().unwrap();
    let again = Recorder::create(&path, header(), Vec::new());
    assert_eq!(again.err().unwrap().kind(), io::ErrorKind::AlreadyExists);
    assert!(Reader::open(&path).err().unwrap().to_string().contains("format version 7"));
}

/// The bytes taken, and how many there is room for.
#[derive(Clone)]
struct Small(Arc<Mutex<(Vec<u8>, usize)>>);

impl io::Write for Small {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (taken, room) = &mut *self.0.lock().unwrap();
        match bytes.len().min(*room - taken.len()) {
            0 => Err(io::ErrorKind::StorageFull.into()),
            fits => taken.write(&bytes[..fits]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Disk for Small {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_full_disk_is_reported_and_loses_nothing_once_there_is_room() {
    let folder = tempfile::tempdir().unwrap();
    let (path, disk) = (folder.path().join("a.mcap"), Small(Arc::new(Mutex::new((Vec::new(), usize::MAX)))));
    let recorder = Recorder::to(Box::new(disk.clone()), header(), Vec::new()).unwrap();
    let written = || disk.0.lock().unwrap().0.clone();
    let wait_for = |failing: bool| {
        let mut polls = (0..6000).inspect(|_| thread::sleep(Duration::from_millis(10)));
        assert!(polls.any(|_| recorder.failure().is_some() == failing));
    };
    let room = written().len() + 20;
    disk.0.lock().unwrap().1 = room;
    let event = Record::Event(Event { kind: "burnt".into(), data: 1.into() });
    recorder.record(4, event.clone());
    wait_for(true);
    fs::write(&path, written()).unwrap();
    assert_eq!(read(&path), (vec![], Ending::Cut));

    disk.0.lock().unwrap().1 = usize::MAX;
    wait_for(false);
    fs::write(&path, written()).unwrap();
    assert_eq!(read(&path), (vec![(4, event)], Ending::Cut));

    let room = written().len();
    disk.0.lock().unwrap().1 = room;
    assert_eq!(recorder.finish().unwrap_err().kind(), io::ErrorKind::StorageFull);
}
