//! A recording that has not begun. Nothing is written until the participant has agreed to take part.

use std::{
    io,
    path::Path,
    sync::{Mutex, PoisonError},
    time::SystemTime,
};

use sightline_recording::{Disk, Header, Recorder, SourceFile};

pub(crate) struct Opening {
    pub header: Header,
    sources: Vec<SourceFile>,
    /// In place of a file. The mutex only lets a session be shared between threads.
    disk: Mutex<Option<Box<dyn Disk>>>,
}

impl Opening {
    pub fn new(header: Header, sources: Vec<SourceFile>, disk: Option<Box<dyn Disk>>) -> Self {
        Self { header, sources, disk: Mutex::new(disk) }
    }

    /// Begins the recording.
    pub fn begin(self, path: &Path) -> io::Result<Recorder> {
        let started_unix_ms = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64);
        let header = Header { started_unix_ms, ..self.header };
        match self.disk.into_inner().unwrap_or_else(PoisonError::into_inner) {
            Some(disk) => Recorder::to(disk, header, self.sources),
            None => Recorder::create(path, header, self.sources),
        }
    }
}
