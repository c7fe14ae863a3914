//! The writing end: a queue that the frame thread fills, and a thread that takes it to the disk.

use std::{
    fs::{self, File},
    io,
    path::Path,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use sightline_tick::{Clip, InputFrame, Stage};

use crate::{
    Disk, Header, Record, Samples, SourceFile, StreamInfo,
    disk::Drive,
    encoder::{Encoder, Item},
};

/// With the time that the write itself takes, a crash loses less than a second.
const FLUSH_EVERY: Duration = Duration::from_millis(500);
/// Only a simulation that outruns the clock fills the queue this far between flushes.
const WAKE_AT_ITEMS: usize = 1024;
/// Over two minutes of a live run. Past it the caller waits, so that memory stays bounded.
const WAIT_AT_ITEMS: usize = 16 * WAKE_AT_ITEMS;

/// Writes one recording. When a write fails, it keeps the bytes and tries again until the disk takes them.
pub struct Recorder {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    queue: Vec<(u64, Item)>,
    /// The queue holds results, which are worth a write of their own.
    urgent: bool,
    closing: bool,
    /// The writer has stopped for good.
    stopped: bool,
    failure: Option<String>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Recorder {
    /// Makes a new file, never over an old one. The header and sources are on the disk when this returns.
    pub fn create(path: &Path, header: Header, sources: Vec<SourceFile>) -> io::Result<Self> {
        let (encoder, opening) = Self::opening(header, sources)?;
        let file = File::create_new(path)?;
        let spawned = Drive::new(file).and_then(|drive| Self::spawn(Box::new(drive), encoder, opening));
        spawned.inspect_err(|_| drop(fs::remove_file(path)))
    }

    /// As [`Recorder::create`], to any disk.
    pub fn to(disk: Box<dyn Disk>, header: Header, sources: Vec<SourceFile>) -> io::Result<Self> {
        let (encoder, opening) = Self::opening(header, sources)?;
        Self::spawn(disk, encoder, opening)
    }

    /// Records a tick's frame, which [`crate::quantise`] has been applied to.
    pub fn input(&self, tick: u64, frame: InputFrame) {
        self.push(tick, Item::Frame(frame), false);
    }

    /// Records what is different on the stage since the last call.
    pub fn stage(&self, tick: u64, stage: &Stage) {
        self.push(tick, Item::Stage(stage.clone()), false);
    }

    /// Records the sound of a line.
    pub fn voice(&self, tick: u64, line: String, clip: Clip) {
        self.push(tick, Item::Voice(line, clip), false);
    }

    /// Records some samples of a stream.
    pub fn samples(&self, tick: u64, info: Arc<StreamInfo>, samples: Samples) {
        self.push(tick, Item::Samples(info, samples), false);
    }

    /// Records anything else.
    pub fn record(&self, tick: u64, record: Record) {
        let urgent = matches!(record, Record::TrialEnd(_) | Record::Responses(_));
        self.push(tick, Item::Record(Box::new(record)), urgent);
    }

    /// Ends the chunk now instead of at the next half second.
    pub fn hurry(&self) {
        self.shared.lock().urgent = true;
        self.shared.changed.notify_all();
    }

    /// Hurries, and waits until the writer has taken the chunk.
    pub fn flush(&self) {
        self.hurry();
        drop(self.shared.changed.wait_while(self.shared.lock(), |state| state.urgent && !state.stopped));
    }

    /// Why the last write failed, for as long as writes go on failing.
    pub fn failure(&self) -> Option<String> {
        self.shared.lock().failure.clone()
    }

    /// Writes the rest and closes the file. Dropping does the same, but cannot report.
    pub fn finish(mut self) -> io::Result<()> {
        self.close()
    }

    fn opening(header: Header, sources: Vec<SourceFile>) -> io::Result<(Encoder, Vec<u8>)> {
        let mut encoder = Encoder::new().map_err(io::Error::other)?;
        let records = [Record::Header(Box::new(header))].into_iter().chain(sources.into_iter().map(Record::Source));
        let mut bytes = Vec::new();
        encode(&mut encoder, records.map(|record| (0, Item::Record(Box::new(record)))), false, &mut bytes)?;
        Ok((encoder, bytes))
    }

    fn spawn(mut disk: Box<dyn Disk>, encoder: Encoder, mut opening: Vec<u8>) -> io::Result<Self> {
        store(&mut *disk, &mut opening).and_then(|()| disk.sync())?;
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let thread = thread::Builder::new().name("recorder".into()).spawn(move || {
            let result = write_until_closed(&theirs, encoder, &mut *disk);
            let mut state = theirs.lock();
            (state.stopped, state.failure) = (true, result.as_ref().err().map(ToString::to_string));
            theirs.changed.notify_all();
            result
        })?;
        Ok(Self { shared, thread: Some(thread) })
    }

    fn push(&self, tick: u64, item: Item, urgent: bool) {
        let is_full = |state: &mut State| state.queue.len() >= WAIT_AT_ITEMS && !state.stopped;
        let waited = self.shared.changed.wait_while(self.shared.lock(), is_full);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        if state.stopped {
            return;
        }
        state.queue.push((tick, item));
        state.urgent |= urgent;
        if urgent || state.queue.len() == WAKE_AT_ITEMS {
            self.shared.changed.notify_all();
        }
    }

    fn close(&mut self) -> io::Result<()> {
        let Some(thread) = self.thread.take() else { return Ok(()) };
        self.shared.lock().closing = true;
        self.shared.changed.notify_all();
        thread.join().unwrap_or_else(|_| Err(io::Error::other("the writer stopped unexpectedly")))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        drop(self.close());
    }
}

fn write_until_closed(shared: &Shared, mut encoder: Encoder, disk: &mut dyn Disk) -> io::Result<()> {
    let mut unwritten = Vec::new();
    let mut synced_at = Instant::now();
    loop {
        let is_idle = |state: &mut State| !state.urgent && !state.closing && state.queue.len() < WAKE_AT_ITEMS;
        let patience = FLUSH_EVERY.saturating_sub(synced_at.elapsed());
        let waited = shared.changed.wait_timeout_while(shared.lock(), patience, is_idle);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let (items, urgent, last) =
            (std::mem::take(&mut state.queue), std::mem::take(&mut state.urgent), state.closing);
        let failing = state.failure.is_some();
        drop(state);
        shared.changed.notify_all();

        encode(&mut encoder, items, last, &mut unwritten)?;
        let sync = urgent || last || synced_at.elapsed() >= FLUSH_EVERY;
        if sync {
            synced_at = Instant::now();
        }
        let stored = store(disk, &mut unwritten);
        if last {
            return stored.and_then(|()| disk.sync());
        }
        let stored = stored.and_then(|()| match (sync, failing) {
            (false, _) => Ok(()),
            (true, false) => disk.sync_soon(),
            (true, true) => disk.sync(),
        });
        // A failure ends only when the disk has confirmed all of it.
        if sync || stored.is_err() {
            shared.lock().failure = stored.err().map(|error| error.to_string());
        }
    }
}

fn encode(
    encoder: &mut Encoder,
    items: impl IntoIterator<Item = (u64, Item)>,
    last: bool,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let added = items.into_iter().zip(1..).try_for_each(|((tick, item), count): (_, usize)| {
        encoder.add(tick, item)?;
        // A cut loses its whole chunk, so a writer that has fallen behind must not make one of all that waited.
        if count.is_multiple_of(WAKE_AT_ITEMS) { encoder.drain(false, out) } else { Ok(()) }
    });
    added.and_then(|()| encoder.drain(last, out)).map_err(io::Error::other)
}

/// Unlike `write_all`, this leaves in `bytes` exactly what the disk did not take.
fn store(disk: &mut dyn Disk, bytes: &mut Vec<u8>) -> io::Result<()> {
    while !bytes.is_empty() {
        match disk.write(bytes) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(taken) => drop(bytes.drain(..taken)),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
