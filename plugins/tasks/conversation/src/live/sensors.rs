//! The webcam or a video, the accelerometer and the two channels, each read on a thread of its own.

use std::{fs::File, io::BufReader, path::Path, thread};

use crossbeam_channel::Sender;
use sightline_model_store::{Mediapipe, Store};
use sightline_settings::Settings;
use sightline_speech_to_text::{Input, watch_channels};

use super::wire::{FloorSensor, News, Sensors};
use crate::{
    Cues, Party,
    cues::{Frames, USUAL_VIEW_DEG, Watcher},
    speaker::{Vibration, louder, read_stream, spans_of_file},
};

/// Takes news, and answers whether more is wanted.
type Tell<'a> = &'a mut dyn FnMut(News) -> bool;

/// Blocks until each has given a first reading. Fails with the cause and the remedy.
pub(super) fn check(sensors: &Sensors, folder: &Path) -> Result<(), String> {
    watch_cues(sensors, folder, &mut |_| false)?;
    match &sensors.floor {
        // Opening a pipe waits for its other end.
        FloorSensor::ImuStream(name) => match folder.join(name).metadata() {
            Ok(found) if found.is_file() => Err(format!(
                "{name} is a file, and not a stream\n    Say when the wearer speaks in it, with --speaking and --silent."
            )),
            found => found.map(drop).map_err(|error| unreadable(name, &error)),
        },
        _ => watch_floor(sensors, folder, &mut |_| false),
    }
}

/// Gives how many have begun. Each sends `None` as it ends, which it does once nobody takes its news.
pub(super) fn start(sensors: &Sensors, folder: &Path, news: &Sender<Option<News>>) -> usize {
    let watches = [watch_cues, watch_floor];
    for watch in watches {
        let (sensors, folder, news) = (sensors.clone(), folder.to_owned(), news.clone());
        thread::spawn(move || {
            let watched = watch(&sensors, &folder, &mut |told| news.send(Some(told)).is_ok());
            watched.err().map(News::Trouble).map(Some).into_iter().chain([None]).for_each(|last| drop(news.send(last)));
        });
    }
    watches.len()
}

fn unreadable(name: &str, error: &std::io::Error) -> String {
    format!("{name} cannot be read: {error}\n    Name a pipe or a serial port that gives lines of t_s,ax,ay,az.")
}

fn watch_cues(Sensors { video, webcam, view_deg, .. }: &Sensors, folder: &Path, tell: Tell) -> Result<(), String> {
    let frames = match (video, webcam) {
        (Some(video), _) => Frames::open(&folder.join(video)),
        (_, Some(webcam)) => Frames::camera(webcam),
        _ => return Ok(()),
    };
    let store = Store::locate(None).map_err(|error| error.to_string())?;
    if !Mediapipe::of(&store).is_ready() {
        return Err("cues need mediapipe, which is not set up\n    Run `sightline models mediapipe`.".into());
    }
    let (mut last, mut told_s, view_deg) = (None, 0.0, view_deg.unwrap_or(USUAL_VIEW_DEG));
    for moment in frames.and_then(|frames| Watcher::new(frames, &store, view_deg)).map_err(|it| it.to_string())? {
        let moment = moment.map_err(|error| error.to_string())?;
        // The same again now and then, so that the webcam is let go soon after the conversation.
        if last.replace(moment.cues.clone()).as_ref() != Some(&moment.cues) || moment.t_s >= told_s + 1.0 {
            told_s = moment.t_s;
            if !tell(News::Cues(video.as_ref().map(|_| (moment.t_s * 1e6) as u64), moment.cues)) {
                return Ok(());
            }
        }
    }
    // A picture's cues stand, and a video's end with it.
    if told_s > 0.0 {
        tell(News::Cues(video.as_ref().map(|_| (told_s * 1e6) as u64 + 1_000_000), Cues::default()));
    }
    Ok(())
}

fn watch_floor(sensors: &Sensors, folder: &Path, tell: Tell) -> Result<(), String> {
    match &sensors.floor {
        FloorSensor::Button => Ok(()),
        FloorSensor::Channels(audio) => {
            let microphone = Settings::load().map_err(|problem| problem.to_string())?.microphone;
            let input = audio.as_ref().map_or(Input::Microphone(microphone), |audio| Input::File(folder.join(audio)));
            let mut until_us = 0;
            watch_channels(&input, |length_us, levels| {
                until_us += length_us;
                // Silence belongs to nobody, which no time at all for anyone says.
                let (party, length_us) = louder(levels).map_or((Party::Partner, 0), |party| (party, length_us));
                tell(News::Floor { until_us: audio.as_ref().map(|_| until_us), length_us, party })
            })
            .map_err(|error| error.to_string())
        }
        FloorSensor::ImuFile(name, [speaking, silent]) => {
            let spans = spans_of_file(&folder.join(name), speaking[0]..=speaking[1], silent[0]..=silent[1]);
            let (_, spans) = spans.map_err(|problem| problem.to_string())?;
            let news = spans.into_iter().map(|span| {
                let [from_us, until_us] = [span.start_s, span.end_s].map(|time_s| (time_s * 1e6) as u64);
                News::Floor { until_us: Some(until_us), length_us: until_us - from_us, party: span.speaker }
            });
            news.map(tell).take_while(|is_wanted| *is_wanted).for_each(drop);
            Ok(())
        }
        FloorSensor::ImuStream(name) => {
            let (stream, mut vibration) =
                (File::open(folder.join(name)).map_err(|it| unreadable(name, &it))?, Vibration::default());
            // A line that is garbled on the wire is a lost sample.
            for energy in read_stream(name, BufReader::new(stream)).filter_map(|sample| vibration.feel(sample.ok()?)) {
                if !tell(News::Vibration { length_us: energy.end_us - energy.start_us, energy: energy.value }) {
                    return Ok(());
                }
            }
            Err(format!("{name} has stopped giving samples\n    Connect the sensor, and do the trial again."))
        }
    }
}
