//! Where a recording's bytes go.

use std::{
    fs::File,
    io::{self, Write},
    sync::mpsc::{self, Receiver, SyncSender},
    thread,
};

/// A file, or in tests a disk that fails.
pub trait Disk: Write + Send {
    /// Makes what was written outlast a power cut.
    fn sync(&mut self) -> io::Result<()>;

    /// Starts doing so. It may return before that is done, and report a failure at a later call.
    fn sync_soon(&mut self) -> io::Result<()> {
        self.sync()
    }
}

/// A file that is synced on a thread of its own. A memory stick can take seconds over that, and what waits in our
/// memory meanwhile would be lost in a crash.
pub(crate) struct Drive {
    file: File,
    requests: SyncSender<()>,
    failures: Receiver<io::Error>,
}

impl Drive {
    pub fn new(file: File) -> io::Result<Self> {
        let ((requests, requested), (fail, failures)) = (mpsc::sync_channel(1), mpsc::channel());
        let same = file.try_clone()?;
        thread::Builder::new().name("recorder sync".into()).spawn(move || {
            requested.iter().filter_map(|()| same.sync_data().err()).try_for_each(|error| fail.send(error))
        })?;
        Ok(Self { file, requests, failures })
    }

    fn failed_meanwhile(&self) -> io::Result<()> {
        self.failures.try_iter().last().map_or(Ok(()), Err)
    }
}

impl Write for Drive {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Disk for Drive {
    fn sync(&mut self) -> io::Result<()> {
        self.file.sync_data().and(self.failed_meanwhile())
    }

    fn sync_soon(&mut self) -> io::Result<()> {
        // A request that is still waiting covers this one.
        let _ = self.requests.try_send(());
        self.failed_meanwhile()
    }
}
