//! The adapter for cpal: the microphones that there are, and the sound of one.

use std::time::{Duration, Instant};

use cpal::{
    BufferSize, Data, Device, ErrorKind, Sample, SampleFormat, SizedSample, Stream, SupportedBufferSize,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use crossbeam_channel::{Receiver, unbounded};

use crate::{
    Error,
    frames::{Frame, Framer, decibels, frames, power},
};

/// A device that gives nothing for this long has failed. Bluetooth headsets take a second or two to wake.
const PATIENCE: Duration = Duration::from_secs(4);

/// The device hands its sound over this often. The usual few milliseconds are missed when the cores are busy.
const BUFFERS_PER_S: u32 = 16;

/// A device that sound can be recorded from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Microphone {
    /// Tells it from all others, and can be the `microphone` setting.
    pub id: String,
    /// For people.
    pub name: String,
}

/// The system's microphones. It may block, so call it off the frame thread.
pub fn microphones() -> Vec<Microphone> {
    devices().into_iter().map(|(microphone, _)| microphone).collect()
}

/// Records for half a second from the microphone that `wanted` names, as in [`crate::Input::Microphone`]. Gives its
/// highest level in dB of full scale.
pub fn try_microphone(wanted: Option<&str>) -> Result<(Microphone, f32), Error> {
    let (mut recording, mut heard) = (Recording::start(wanted)?, Vec::new());
    let began = Instant::now();
    while (heard.len() as u64) < frames(500) && began.elapsed() < PATIENCE {
        heard.extend(recording.read()?.unwrap_or_default());
    }
    match heard.iter().map(power).fold(0.0, f32::max) {
        0.0 => Err(Error::Silence(recording.microphone.name)),
        loudest => Ok((recording.microphone, decibels(loudest))),
    }
}

/// Records on a thread, until the receiver is dropped or the microphone fails. Sends the microphone and its level in dB of
/// full scale, for each tenth of a second.
pub fn watch_levels(wanted: Option<String>) -> Receiver<Result<(Microphone, f32), Error>> {
    let (sender, levels) = unbounded();
    let faults = sender.clone();
    let watch = move || {
        let (mut recording, mut powers) = (Recording::start(wanted.as_deref())?, Vec::new());
        loop {
            for frame in recording.read()?.unwrap_or_default() {
                powers.push(power(&frame));
                if powers.len() as u64 >= frames(100) {
                    let level_db = decibels(powers.drain(..).sum::<f32>() / frames(100) as f32);
                    if sender.send(Ok((recording.microphone.clone(), level_db))).is_err() {
                        return Ok(());
                    }
                }
            }
        }
    };
    std::thread::spawn(move || watch().map_err(|error| drop(faults.send(Err(error)))));
    levels
}

fn devices() -> Vec<(Microphone, Device)> {
    let all = cpal::default_host().input_devices().into_iter().flatten();
    // ALSA's `null` is an endless silence that comes as fast as it is read.
    all.map(|device| (describe(&device), device)).filter(|(microphone, _)| microphone.id != "null").collect()
}

fn describe(device: &Device) -> Microphone {
    let id = device.id().map(|id| id.id().to_owned()).unwrap_or_default();
    Microphone { name: device.description().map_or_else(|_| id.clone(), |about| about.name().into()), id }
}

/// The system's default, or else the microphone with that id, or that name, or that part of a name.
fn find(wanted: Option<&str>) -> Result<Device, Error> {
    let Some(wanted) = wanted.filter(|wanted| !wanted.eq_ignore_ascii_case("default")) else {
        return cpal::default_host().default_input_device().ok_or(Error::NoMicrophone);
    };
    let (all, lower) = (devices(), wanted.to_lowercase());
    let likeness = |Microphone { id, name }: &Microphone| {
        [id == wanted, name.to_lowercase() == lower, name.to_lowercase().contains(&lower)]
    };
    let best = all.iter().map(|(microphone, _)| likeness(microphone)).max().filter(|best| best.contains(&true));
    let found = Vec::from_iter(all.iter().filter(|(microphone, _)| Some(likeness(microphone)) == best));
    match found[..] {
        [] => Err(Error::UnknownMicrophone(wanted.into())),
        // ALSA offers one card in several ways, under one name.
        [(first, device), ..] if found.iter().all(|(other, _)| other.name == first.name) => Ok(device.clone()),
        _ => {
            let ids = Vec::from_iter(found.iter().map(|(Microphone { id, name }, _)| format!("{id} ({name})")));
            Err(Error::AmbiguousMicrophone(wanted.into(), ids.join(", ")))
        }
    }
}

/// A microphone that is recording.
pub(crate) struct Recording {
    pub(crate) microphone: Microphone,
    _stream: Stream,
    buffers: Receiver<Result<Vec<f32>, cpal::Error>>,
    pub(crate) framer: Framer,
    pub(crate) channels: usize,
}

impl Recording {
    pub(crate) fn start(wanted: Option<&str>) -> Result<Self, Error> {
        let device = find(wanted)?;
        let microphone = describe(&device);
        let failed = |cause: String| Error::MicrophoneUnopened(microphone.name.clone(), cause);
        let offered = device.default_input_config().map_err(|error| failed(error.to_string()))?;
        let mut config = offered.config();
        if let SupportedBufferSize::Range { min, max } = *offered.buffer_size() {
            let wanted = config.sample_rate / BUFFERS_PER_S;
            // Windows names its period of 10 ms as the whole range, and yet takes any larger buffer.
            let most = if cfg!(windows) && min == max { wanted } else { max / 2 };
            config.buffer_size = BufferSize::Fixed(wanted.min(most).max(min));
        }
        let (framer, channels) = (Framer::new(config.sample_rate).map_err(failed)?, config.channels.into());
        let floats = match offered.sample_format() {
            SampleFormat::F32 => floats::<f32>,
            SampleFormat::F64 => floats::<f64>,
            SampleFormat::I32 => floats::<i32>,
            SampleFormat::I24 => floats::<cpal::I24>,
            SampleFormat::I16 => floats::<i16>,
            SampleFormat::U16 => floats::<u16>,
            SampleFormat::U8 => floats::<u8>,
            other => return Err(failed(format!("its samples are of type {other}"))),
        };
        let (sound, buffers) = unbounded();
        let faults = sound.clone();
        let stream = device.build_input_stream_raw(
            config,
            offered.sample_format(),
            move |data, _| drop(sound.send(Ok(floats(data)))),
            move |error| drop(faults.send(Err(error))),
            Some(PATIENCE),
        );
        let stream = stream.and_then(|stream| stream.play().map(|()| stream));
        Ok(Self { _stream: stream.map_err(|error| failed(error.to_string()))?, microphone, buffers, framer, channels })
    }

    /// Waits for more sound. `None` says that the device has overrun, so that some is missing here.
    pub(crate) fn read(&mut self) -> Result<Option<Vec<Frame>>, Error> {
        Ok(self.next_buffer()?.map(|samples| self.framer.push(&samples, self.channels)))
    }

    /// Likewise, but interleaved as it comes.
    pub(crate) fn next_buffer(&mut self) -> Result<Option<Vec<f32>>, Error> {
        let cause = match self.buffers.recv_timeout(PATIENCE) {
            Ok(Ok(samples)) => return Ok(Some(samples)),
            Ok(Err(error)) => match error.kind() {
                ErrorKind::Xrun | ErrorKind::DeviceChanged => return Ok(None),
                ErrorKind::RealtimeDenied => return Ok(Some(Vec::new())),
                _ => error.to_string(),
            },
            Err(_) => "no sound comes from it".into(),
        };
        Err(Error::MicrophoneFailed(self.microphone.name.clone(), cause))
    }
}

fn floats<T: SizedSample>(data: &Data) -> Vec<f32>
where
    f32: cpal::FromSample<T>,
{
    data.as_slice::<T>().unwrap_or_default().iter().map(|sample| f32::from_sample(*sample)).collect()
}
