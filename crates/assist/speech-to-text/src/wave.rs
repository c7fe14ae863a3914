//! WAV files whose headers misstate their length.
//!
//! A recorder writes the sizes last, so after a crash they are 0 or out of date. Some programs miscount them.

use std::{
    fs::File,
    io::{self, Cursor, Read, Seek, SeekFrom},
};

/// The sound is looked for within this many bytes of the start.
const LONGEST_HEADER: u64 = 16 << 20;
/// The reader takes this size to mean "up to the end".
const UNKNOWN: u32 = u32::MAX;
/// A program that writes to a pipe puts at least this in place of the size.
const PLACEHOLDER: u64 = 0x7fff_0000;

/// One WAV within a file.
pub(crate) struct Wave {
    /// Up to the first sample, with true sizes.
    header: Vec<u8>,
    /// Where another starts, if several were joined end to end.
    pub(crate) next: Option<u64>,
}

impl Wave {
    /// The one that starts at the byte `start`, if one does. It leaves the file at the first sample.
    pub(crate) fn at(file: &mut File, start: u64) -> io::Result<Option<Self>> {
        let length = file.metadata()?.len();
        let opening = read_at(file, start, 12)?;
        if !matches!(
            opening.as_chunks().0,
            [[b'R', b'I', b'F', b'F'] | [b'R', b'F', b'6', b'4'], _, [b'W', b'A', b'V', b'E']]
        ) {
            return Ok(None);
        }
        let mut at = start + 12;
        let stated = loop {
            match chunk_at(file, at)?.filter(|_| at - start < LONGEST_HEADER) {
                Some((name, size)) if &name == b"data" => break size,
                Some((_, size)) => at += 8 + size.next_multiple_of(2),
                None => return Ok(None),
            }
        };
        let (first, mut next) = (at + 8, None);
        let is_followed = match after(file, first + stated, length)? {
            After::Sound => after(file, first + stated.next_multiple_of(2), length)?,
            other => other,
        };
        let size = match is_followed {
            After::Sound => length - first,
            After::Nothing if stated >= PLACEHOLDER => length - first,
            // A size beyond the end stays, and so gives the warning that the file was cut short.
            After::Nothing => stated,
            After::Wave(at) => {
                next = Some(at);
                stated
            }
        };
        let mut header = read_at(file, start, first - start)?;
        header.splice(..8, [*b"RIFF", UNKNOWN.to_le_bytes()].concat());
        header.splice(header.len() - 4.., u32::try_from(size).unwrap_or(UNKNOWN).to_le_bytes());
        Ok(Some(Self { header, next }))
    }

    /// Its bytes as they should have been written. `file` is as [`Self::at`] left it.
    pub(crate) fn mended(self, file: File) -> impl Read {
        Cursor::new(self.header).chain(file)
    }
}

/// What follows the place where the header says that the sound ends.
enum After {
    /// The end of the file, or only tags.
    Nothing,
    Wave(u64),
    Sound,
}

fn after(file: &mut File, end: u64, length: u64) -> io::Result<After> {
    let mut at = end;
    while let Some((name, size)) = chunk_at(file, at)? {
        if &name == b"RIFF" {
            return Ok(After::Wave(at));
        }
        if !name.iter().all(|letter| (b' '..=b'~').contains(letter)) || at + 8 + size > length {
            let is_tag = name.starts_with(b"ID3") || name.starts_with(b"TAG");
            return Ok(if at > end || is_tag { After::Nothing } else { After::Sound });
        }
        at += 8 + size.next_multiple_of(2);
    }
    Ok(After::Nothing)
}

/// A chunk's name and size.
fn chunk_at(file: &mut File, at: u64) -> io::Result<Option<([u8; 4], u64)>> {
    let bytes = read_at(file, at, 8)?;
    let &[name, size] = bytes.as_chunks().0 else { return Ok(None) };
    Ok(Some((name, u32::from_le_bytes(size).into())))
}

/// So many bytes from a place, or fewer at the end of the file.
pub(crate) fn read_at(file: &mut File, at: u64, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(at))?;
    file.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}
