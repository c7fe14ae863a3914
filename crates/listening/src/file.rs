//! An audio file, decoded a packet at a time.

use std::{
    fs::File,
    io::ErrorKind,
    path::{Path, PathBuf},
    time::Duration,
};

use symphonia::core::{
    codecs::audio::AudioDecoder,
    errors::Error as Fault,
    formats::{FormatReader, TrackType, probe::Hint},
    io::MediaSourceStream,
};

use crate::{
    Error,
    frames::{Frame, Framer},
};

const CONVERT: &str = "Give WAV, FLAC, MP3 or Ogg Vorbis. `ffmpeg -i FILE speech.flac` converts most others.";

/// The next part of a file.
pub(crate) enum Part {
    Sound(Vec<Frame>),
    /// So much cannot be decoded.
    Damage(Duration),
}

pub(crate) struct AudioFile {
    path: PathBuf,
    reader: Box<dyn FormatReader>,
    track: Track,
    framer: Option<Framer>,
    /// The last packet's, with their channels.
    samples: Vec<f32>,
    channels: usize,
    /// Of all that was given, damage included.
    position: Duration,
}

struct Track {
    id: u32,
    decoder: Box<dyn AudioDecoder>,
    /// As the header has it.
    length: Option<Duration>,
    /// Where the next packet should start, in samples.
    next: Option<i64>,
}

impl AudioFile {
    /// Goes by the file's content, whatever its name.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let unreadable = |cause| Error::of(path.display(), format!("cannot be read: {cause}"), "Name an audio file.");
        let file = File::open(path).map_err(|error| unreadable(error.to_string()))?;
        if path.is_dir() {
            return Err(unreadable("it is a folder".into()));
        }
        let stream = MediaSourceStream::new(Box::new(file), Default::default());
        let probed =
            symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default());
        let reader = probed.map_err(|fault| unknown(path, fault))?;
        let track = Track::of(&*reader).map_err(|fault| unknown(path, fault))?;
        Ok(Self {
            path: path.into(),
            reader,
            track,
            framer: None,
            samples: Vec::new(),
            channels: 1,
            position: Duration::ZERO,
        })
    }

    /// The length that its header promises.
    pub(crate) fn length(&self) -> Option<Duration> {
        self.track.length
    }

    /// At its end: a warning, if that came early.
    pub(crate) fn shortfall(&self) -> Option<String> {
        let length = self.track.length.filter(|length| *length > self.position + Duration::from_secs(1))?;
        let (name, found_s, due_s) = (self.path.display(), self.position.as_secs_f64(), length.as_secs_f64());
        Some(format!("{name} ends at {found_s:.1} s, though its header says {due_s:.1} s: it may have been cut short"))
    }

    /// Nothing at the file's end.
    pub(crate) fn read(&mut self) -> Result<Vec<Part>, Error> {
        loop {
            let packet = match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track.id => packet,
                Ok(Some(_)) => continue,
                // Ogg streams may be chained.
                Err(Fault::ResetRequired) => {
                    self.track = Track::of(&*self.reader).map_err(|fault| unknown(&self.path, fault))?;
                    continue;
                }
                Ok(None) => return Ok(self.finish()),
                Err(Fault::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(self.finish()),
                Err(fault) => return Err(self.damaged(fault)),
            };
            let sound = match self.track.decoder.decode(&packet) {
                Ok(sound) => sound,
                // The next packet's time shows what is missing.
                Err(Fault::DecodeError(_) | Fault::IoError(_)) => continue,
                Err(fault) => return Err(self.damaged(fault)),
            };
            let (rate_hz, channels) = (sound.spec().rate(), sound.spec().channels().count().max(1));
            sound.copy_to_vec_interleaved(&mut self.samples);
            self.channels = channels;
            let mut parts = Vec::new();
            let mut framer = match self.framer.take() {
                Some(framer) if framer.rate_hz == rate_hz => framer,
                other => {
                    parts.extend(other.map(|framer| Part::Sound(framer.finish())));
                    Framer::new(rate_hz).map_err(|cause| Error::of(self.path.display(), cause, CONVERT))?
                }
            };
            let seconds = |samples: u64| Duration::from_secs_f64(samples.min(1 << 40) as f64 / f64::from(rate_hz));
            let end = packet.pts.saturating_add(packet.block_dur()).get();
            let missing = packet.pts.get().saturating_sub(self.track.next.replace(end).unwrap_or(i64::MAX));
            if missing > i64::from(rate_hz / 50) {
                parts.push(Part::Damage(seconds(missing as u64)));
                self.position += seconds(missing as u64);
            }
            self.position += seconds((self.samples.len() / channels) as u64);
            parts.push(Part::Sound(framer.push(&self.samples, channels)));
            self.framer = Some(framer);
            return Ok(parts);
        }
    }

    /// What was read last as it was, interleaved, with its channels and its rate.
    pub(crate) fn unmixed(&self) -> Option<(&[f32], usize, u32)> {
        Some((&self.samples, self.channels, self.framer.as_ref()?.rate_hz))
    }

    fn finish(&mut self) -> Vec<Part> {
        Vec::from_iter(self.framer.take().map(|framer| Part::Sound(framer.finish())))
    }

    fn damaged(&self, fault: Fault) -> Error {
        let message = format!("cannot be read past {:.1} s: {fault}", self.position.as_secs_f64());
        Error::of(self.path.display(), message, "Copy it again, or mend it with `ffmpeg -i FILE speech.flac`.")
    }
}

impl Track {
    fn of(reader: &dyn FormatReader) -> Result<Self, Fault> {
        let track = reader.default_track(TrackType::Audio).ok_or(Fault::Unsupported("it has no sound"))?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio());
        let codec = codec.ok_or(Fault::Unsupported("its codec is unknown"))?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?;
        let seconds = track.num_frames.zip(codec.sample_rate).map(|(samples, rate)| samples as f64 / f64::from(rate));
        let length = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        Ok(Self { id: track.id, decoder, length, next: None })
    }
}

fn unknown(path: &Path, fault: Fault) -> Error {
    Error::of(path.display(), format!("is not audio that Sightline reads ({fault})"), CONVERT)
}
