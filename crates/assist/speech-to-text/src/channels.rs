//! How loud each of two channels is, which tells whose microphone a voice is nearer to.

use crate::{Error, Input, file::AudioFile, microphone::Recording};

const BLOCKS_PER_S: u32 = 20;

/// Gives the length of each block in microseconds, and the root mean square of its first two channels, for as long as
/// `tell` answers true. Blocks.
pub fn watch_channels(input: &Input, mut tell: impl FnMut(u64, [f32; 2]) -> bool) -> Result<(), Error> {
    let (mut squares, mut count) = ([0.0_f32; 2], 0);
    let mut take = |samples: &[f32], channels: usize, rate_hz: u32| {
        if channels < 2 {
            return Err(Error::OneChannel);
        }
        Ok(samples.chunks_exact(channels).all(|moment| {
            (squares, count) = ([0, 1].map(|side| squares[side] + moment[side] * moment[side]), count + 1);
            count < rate_hz / BLOCKS_PER_S || {
                let (sums, length) = (std::mem::take(&mut squares), std::mem::take(&mut count));
                tell(u64::from(length) * 1_000_000 / u64::from(rate_hz), sums.map(|sum| (sum / length as f32).sqrt()))
            }
        }))
    };
    match input {
        Input::Microphone(wanted) => {
            let mut recording = Recording::start(wanted.as_deref())?;
            while take(&recording.next_buffer()?.unwrap_or_default(), recording.channels, recording.framer.rate_hz)? {}
        }
        Input::File(path) | Input::Playing(path) => {
            let mut file = AudioFile::open(path)?;
            while !file.read()?.is_empty() {
                let Some((samples, channels, rate_hz)) = file.unmixed() else { break };
                if !take(samples, channels, rate_hz)? {
                    break;
                }
            }
        }
    }
    Ok(())
}
