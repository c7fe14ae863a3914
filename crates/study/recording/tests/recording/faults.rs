//! Cuts, damage, newer versions and a disk that fills.

use std::{
    fs, io,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use sightline_recording::{Disk, Ending, Event, Header, ReadError, Reader, Record, Recorder};

use crate::{VERSION_1, VERSION_2, header, read};

/// Where each chunk of a whole file ends, and how many messages there are up to there. It shares no code with ours.
fn chunk_ends(bytes: &[u8]) -> Vec<(usize, usize)> {
    let summary = mcap::Summary::read(bytes).unwrap().unwrap();
    let ends = summary.chunk_indexes.iter().scan(0, |messages, chunk| {
        *messages += summary.stream_chunk(bytes, chunk).unwrap().count();
        Some(((chunk.chunk_start_offset + chunk.chunk_length) as usize, *messages))
    });
    ends.collect()
}

#[test]
fn a_cut_at_any_byte_gives_every_whole_chunk_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes, (whole, _)) = (folder.path().join("cut.mcap"), fs::read(VERSION_1).unwrap(), read(VERSION_1));
    fs::write(&path, &bytes).unwrap();
    let (file, ends) = (fs::File::options().write(true).open(&path).unwrap(), chunk_ends(&bytes));
    assert!(ends.len() >= 3 && ends.last().unwrap().1 == whole.len() + 1);
    // The summary after the last chunk is most of a short file, and is all of one kind.
    let (last, _) = *ends.last().unwrap();
    let is_wanted = |length: &usize| *length < last + 400 || length.is_multiple_of(37) || *length > bytes.len() - 80;
    for length in (0..bytes.len()).rev().filter(is_wanted) {
        file.set_len(length as u64).unwrap();
        let Some((_, messages)) = ends.iter().rfind(|(end, _)| *end <= length) else {
            assert!(matches!(Reader::open(&path), Err(ReadError::Empty)), "{length}");
            continue;
        };
        let (records, ending) = read(&path);
        assert!(ending == Ending::Cut && records == whole[..messages - 1], "{length}: {ending:?}, {}", records.len());
    }
}

#[test]
fn a_changed_length_in_a_file_that_was_cut_does_not_pass_for_the_cut() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes) = (folder.path().join("bad.mcap"), fs::read(VERSION_1).unwrap());
    let chunks = mcap::Summary::read(&bytes).unwrap().unwrap().chunk_indexes;
    let cut = chunk_ends(&bytes).last().unwrap().0;
    for record in chunks[1].message_index_offsets.values().chain([&chunks[1].chunk_start_offset]) {
        let mut changed = bytes[..cut].to_vec();
        changed[*record as usize + 3] ^= 0x10;
        fs::write(&path, changed).unwrap();
        assert!(matches!(read(&path).1, Ending::Damaged(_)), "{record}");
    }
}

/// The records of a file with one byte changed, without those that tell of the loss. `None` if it cannot be opened.
fn read_changed(path: &std::path::Path, bytes: &[u8], at: usize) -> Option<Vec<(u64, Record)>> {
    let mut changed = bytes.to_vec();
    changed[at] ^= 0x24;
    fs::write(path, changed).unwrap();
    Reader::open(path).ok()?;
    let (mut records, ending) = read(path);
    assert!(matches!(ending, Ending::Damaged(_)), "{at}: {ending:?}");
    records.retain(|(_, record)| !matches!(record, Record::Lost(_)));
    Some(records)
}

#[test]
fn a_changed_byte_is_damage_and_costs_at_most_its_own_chunk() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes, (whole, _)) = (folder.path().join("bad.mcap"), fs::read(VERSION_1).unwrap(), read(VERSION_1));
    let ends = chunk_ends(&bytes);
    // The last bytes hold the magic that marks a file as closed.
    for at in (0..bytes.len() - 8).step_by(31) {
        let Some(records) = read_changed(&path, &bytes, at) else {
            assert!(at < ends[0].0, "{at}: only the first chunk has the header");
            continue;
        };
        let own = ends.iter().position(|(end, _)| at < *end).filter(|&own| own > 0);
        let without = own.map(|own| [&whole[..ends[own - 1].1 - 1], &whole[ends[own].1 - 1..]].concat());
        assert!(records == whole || Some(&records) == without.as_ref(), "{at}: {} of {}", records.len(), whole.len());
    }
}

#[test]
fn no_changed_byte_costs_the_header_a_source_or_a_result() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes, (whole, _)) = (folder.path().join("bad.mcap"), fs::read(VERSION_2).unwrap(), read(VERSION_2));
    let results = |mut records: Vec<(u64, Record)>| {
        use Record::{End, Pause, Responses, Source, TrialEnd, TrialStart};
        records
            .retain(|(_, it)| matches!(it, Source(_) | TrialStart(_) | TrialEnd(_) | Responses(_) | Pause(_) | End(_)));
        records
    };
    let (header, expected) = (Reader::open(VERSION_2.as_ref()).unwrap().header().clone(), results(whole.clone()));
    assert!(header.format_version == 2 && header.begins_at_consent && expected.len() > 10);
    let mut costly = 0;
    for at in (0..bytes.len() - 8).step_by(bytes.len() / 300) {
        let records = read_changed(&path, &bytes, at).unwrap();
        costly += usize::from(records.len() < whole.len());
        assert!(*Reader::open(&path).unwrap().header() == header && results(records) == expected, "{at}");
    }
    assert!(costly > 30, "{costly}");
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
