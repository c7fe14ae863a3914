//! The parts of a file that was made by joining several end to end, for the formats whose readers stop after one.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use symphonia::core::io::{MediaSource, ReadOnlySource};

use crate::wave::{Wave, read_at};

/// How a FLAC stream starts: its mark, and the head of its first block.
const FLAC: &[u8] = b"fLaC\0\0\0\x22";
const SEARCHED_AT_ONCE: u64 = 1 << 20;

/// The bytes of the part that starts at the byte `start`, and where the next part starts.
pub(crate) fn part(path: &Path, start: u64) -> io::Result<(Box<dyn MediaSource>, Option<u64>)> {
    let mut file = File::open(path)?;
    // A pipe cannot be looked ahead in.
    if !file.is_seekable() {
        return Ok((Box::new(file), None));
    }
    if let Some(wave @ Wave { next, .. }) = Wave::at(&mut file, start)? {
        return Ok((Box::new(ReadOnlySource::new(wave.mended(file))), next));
    }
    let next = match read_at(&mut file, start, 8)? {
        opening if opening == FLAC => next_flac(&mut file, start)?,
        opening if opening.ends_with(b"ftyp") => next_mp4(&mut file, start)?,
        _ => None,
    };
    let length = next.unwrap_or(file.metadata()?.len()).saturating_sub(start);
    file.seek(SeekFrom::Start(start))?;
    Ok((Box::new(Slice(file.take(length), length)), next))
}

fn next_flac(file: &mut File, start: u64) -> io::Result<Option<u64>> {
    for from in (start + 1..file.metadata()?.len()).step_by(SEARCHED_AT_ONCE as usize) {
        let bytes = read_at(file, from, SEARCHED_AT_ONCE + FLAC.len() as u64)?;
        if let Some(at) = memchr::memmem::find(&bytes, FLAC) {
            return Ok(Some(from + at as u64));
        }
    }
    Ok(None)
}

/// An MP4 is a row of boxes, each with its size and its name. The first is called `ftyp`.
fn next_mp4(file: &mut File, start: u64) -> io::Result<Option<u64>> {
    let mut at = start;
    while let &[size, name] = read_at(file, at, 8)?.as_chunks().0 {
        let size = u32::from_be_bytes(size);
        if at > start && &name == b"ftyp" {
            return Ok(Some(at));
        } else if size < 8 {
            break;
        }
        at += u64::from(size);
    }
    Ok(None)
}

/// A stretch of a file, with its length.
struct Slice(io::Take<File>, u64);

impl Read for Slice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Slice {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        // The index of a file that was cut short points past its end.
        self.0.seek(if let SeekFrom::Start(at) = to { SeekFrom::Start(at.min(self.1)) } else { to })
    }
}

impl MediaSource for Slice {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.1)
    }
}
