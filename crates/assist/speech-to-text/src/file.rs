//! An audio file, decoded a packet at a time.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::LazyLock,
    time::Duration,
};

use symphonia::core::{
    codecs::{
        audio::{AudioDecoder, well_known::CODEC_ID_MP3},
        registry::CodecRegistry,
    },
    errors::Error as Fault,
    formats::{
        FormatReader, TrackType,
        probe::{Hint, Probe},
        well_known::FORMAT_ID_ADTS,
    },
    io::MediaSourceStream,
    packet::Packet,
};

use crate::{
    Error,
    frames::{Frame, Framer},
    joined,
};

const CONVERT: &str = "Give WAV, FLAC, MP3, M4A, Ogg, Opus or WebM. `ffmpeg -i FILE speech.flac` converts most others.";
/// A shorter gap between two packets is only the rounding of their times.
const SHORTEST_GAP_S: f64 = 0.02;
/// A file's last packet is often incomplete, which is no damage.
const SHORTEST_LOST_END_S: f64 = 0.5;

static FORMATS: LazyLock<Probe> = LazyLock::new(|| {
    let mut formats = Probe::default();
    symphonia::default::register_enabled_formats(&mut formats);
    formats.register_format::<symphonia_codec_aac::AdtsReader>();
    formats.register_format::<symphonia_format_isomp4::IsoMp4Reader>();
    formats.register_format::<symphonia_format_mkv::MkvReader>();
    formats
});

static CODECS: LazyLock<CodecRegistry> = LazyLock::new(|| {
    let mut codecs = CodecRegistry::new();
    symphonia::default::register_enabled_codecs(&mut codecs);
    codecs.register_audio_decoder::<symphonia_adapter_libopus::OpusDecoder>();
    codecs.register_audio_decoder::<symphonia_codec_aac::AacDecoder>();
    codecs.register_audio_decoder::<symphonia_codec_alac::AlacDecoder>();
    codecs
});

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
    /// The byte at which a further part starts.
    next_part: Option<u64>,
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
    /// The unit of the packets' times.
    unit_s: f64,
    /// The time at which an MP3's header says that its sound and its padding are over.
    stated_end: Option<i64>,
    /// Where the last packet that was decoded ends, and where the last that was read does.
    decoded_s: Option<f64>,
    read_s: f64,
}

impl AudioFile {
    /// Goes by the file's content, whatever its name.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        Self::open_at(path, 0)
    }

    fn open_at(path: &Path, start: u64) -> Result<Self, Error> {
        let unreadable = |cause| Error::of(path.display(), format!("cannot be read: {cause}"), "Name an audio file.");
        if path.is_dir() {
            return Err(unreadable("it is a folder".into()));
        }
        let (source, next_part) = joined::part(path, start).map_err(|error| unreadable(error.to_string()))?;
        let stream = MediaSourceStream::new(source, Default::default());
        let probed = FORMATS.probe(&Hint::new(), stream, Default::default(), Default::default());
        let reader = probed.map_err(|fault| unknown(path, fault))?;
        let track = Track::of(&*reader).map_err(|fault| unknown(path, fault))?;
        Ok(Self {
            path: path.into(),
            reader,
            track,
            next_part,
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
        while let Some(mut packet) = self.next_packet()? {
            let start_s = packet.pts.get() as f64 * self.track.unit_s;
            let decoded = self.track.decode(&mut packet, &mut self.samples);
            self.track.read_s = start_s + packet.block_dur().get() as f64 * self.track.unit_s;
            let (rate_hz, channels) = match decoded {
                Ok(form) => form,
                // The next packet's time shows what is missing.
                Err(Fault::DecodeError(_) | Fault::IoError(_)) => continue,
                Err(fault) => return Err(self.damaged(fault)),
            };
            self.channels = channels;
            let mut parts = Vec::new();
            let mut framer = match self.framer.take() {
                Some(framer) if framer.rate_hz == rate_hz => framer,
                other => {
                    parts.extend(other.map(|framer| Part::Sound(framer.finish())));
                    Framer::new(rate_hz).map_err(|cause| Error::of(self.path.display(), cause, CONVERT))?
                }
            };
            let length_s = (self.samples.len() / channels) as f64 / f64::from(rate_hz);
            // Some containers give no packet's length.
            if packet.block_dur().get() == 0 {
                self.track.read_s += length_s;
            }
            parts.extend(self.damage_up_to(start_s, SHORTEST_GAP_S));
            self.track.decoded_s = Some(self.track.read_s);
            self.position += Duration::from_secs_f64(length_s);
            parts.push(Part::Sound(framer.push(&self.samples, channels)));
            self.framer = Some(framer);
            return Ok(parts);
        }
        let rest = self.framer.take().map(|framer| Part::Sound(framer.finish()));
        Ok(rest.into_iter().chain(self.damage_up_to(self.track.read_s, SHORTEST_LOST_END_S)).collect())
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, Error> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track.id => return Ok(Some(packet)),
                Ok(Some(_)) => continue,
                // Ogg streams may be chained.
                Err(Fault::ResetRequired) => {
                    self.track = Track::of(&*self.reader).map_err(|fault| unknown(&self.path, fault))?;
                    continue;
                }
                Ok(None) => {}
                Err(Fault::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {}
                Err(fault) => return Err(self.damaged(fault)),
            }
            let Some(start) = self.next_part else { return Ok(None) };
            Self { reader: self.reader, track: self.track, next_part: self.next_part, .. } =
                Self::open_at(&self.path, start)?;
            self.track.length = self.track.length.map(|length| self.position + length);
        }
    }

    /// What lies between the last sound and a time of the track, if that is more than `least_s`.
    fn damage_up_to(&mut self, time_s: f64, least_s: f64) -> Option<Part> {
        let missing_s = time_s - self.track.decoded_s.replace(time_s)?;
        let missing = (missing_s > least_s).then(|| Duration::from_secs_f64(missing_s.min(1e9)))?;
        self.position += missing;
        Some(Part::Damage(missing))
    }

    /// What was read last as it was, interleaved, with its channels and its rate.
    pub(crate) fn unmixed(&self) -> Option<(&[f32], usize, u32)> {
        Some((&self.samples, self.channels, self.framer.as_ref()?.rate_hz))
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
        let decoder = CODECS.make_audio_decoder(codec, &Default::default())?;
        let sample_s = codec.sample_rate.filter(|rate| *rate > 0).map(|rate| 1.0 / f64::from(rate));
        let seconds = track.num_frames.zip(sample_s).map(|(samples, sample_s)| samples as f64 * sample_s);
        // Bare AAC has no header, and the reader's guess may be far too long.
        let seconds = seconds.filter(|_| reader.format_info().format != FORMAT_ID_ADTS);
        let length = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let unit_s = track.time_base.map(|unit| f64::from(unit.numer.get()) / f64::from(unit.denom.get()));
        let stated = track.num_frames.filter(|_| codec.codec == CODEC_ID_MP3);
        let stated_end = stated.map(|samples| samples.saturating_add(track.padding.unwrap_or(0).into()) as i64);
        let unit_s = unit_s.or(sample_s).unwrap_or(0.0);
        Ok(Self { id: track.id, decoder, length, unit_s, stated_end, decoded_s: None, read_s: 0.0 })
    }

    /// Fills `samples`, interleaved. Answers with their rate and their channels.
    fn decode(&mut self, packet: &mut Packet, samples: &mut Vec<f32>) -> Result<(u32, usize), Fault> {
        // MP3s can be joined end to end. The reader then takes all after the first for its padding.
        if self.stated_end.is_some_and(|end| packet.pts.get() >= end) {
            packet.trim_end = Default::default();
        }
        let mut decode = |decoder: &mut dyn AudioDecoder| {
            let sound = decoder.decode(packet)?;
            sound.copy_to_vec_interleaved(samples);
            Ok((sound.spec().rate(), sound.spec().channels().count().max(1)))
        };
        let decoded = decode(&mut *self.decoder);
        if decoded.is_ok() || self.decoder.codec_params().codec != CODEC_ID_MP3 {
            return decoded;
        }
        // They may differ in their rates and channels too, and a decoder keeps to those that it first met.
        let mut fresh = CODECS.make_audio_decoder(self.decoder.codec_params(), &Default::default())?;
        decode(&mut *fresh).inspect(|_| self.decoder = fresh)
    }
}

fn unknown(path: &Path, fault: Fault) -> Error {
    Error::of(path.display(), format!("is not audio that Sightline reads ({fault})"), CONVERT)
}
