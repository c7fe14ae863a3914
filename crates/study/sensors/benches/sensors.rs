//! A session at the pace of life that records 64 channels at 1 kHz and publishes all it can. Run it through `scripts/bench`,
//! which keeps it off the network.

use std::{
    collections::VecDeque,
    error::Error,
    process,
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use labstream::{Format, Inlet, Outlet, Query};
use sightline_bench::{Target::*, figure, memory_mb, quantile};
use sightline_files::{Library, Source};
use sightline_recording::Reader;
use sightline_sensors::Sensors;
use sightline_session::{Driver, Equipment, Participant, PendingSession, Protocol};
use sightline_tick::{Command, TICK_HZ};

const STUDY: &str = "format = 'study/1'\ntitle = 'Sensors'\ntask = 'viewing'\nscene = 'empty-room'\n\
    blocks = [{ name = 'a', settings = { duration_s = 600 } }]\n\
    lsl = { publish = ['markers'], streams = { eeg = { type = 'EEG' }, fast = { type = 'Fast' } } }";
const SECONDS: u64 = 120;
/// The second sender's timestamps run this much ahead of its computer's clock. `tests/drift.rs` simulates an hour of that.
const FAST: f64 = 100e-6;

/// Each sample's first value is the true time of its measurement, in seconds from `origin_s`.
fn send(kind: &str, channels: usize, rate_hz: f64, origin_s: f64, fast: f64) -> Result<(), labstream::Error> {
    let info = labstream::StreamInfo::builder(kind, kind, Format::Float32).rate(rate_hz).channel_count(channels);
    let outlet = Outlet::new(info.build()?)?;
    thread::spawn(move || {
        let mut values = vec![0_f32; channels];
        for sample in 0_u32.. {
            let time_s = f64::from(sample) / rate_hz;
            while labstream::clock() < origin_s + time_s {
                thread::sleep(Duration::from_millis(2));
            }
            values
                .iter_mut()
                .zip(sample..)
                .for_each(|(value, at)| *value = at.wrapping_mul(2_654_435_761) as f32 / 1e7);
            values[0] = time_s as f32;
            drop(outlet.push_at(&values, origin_s + time_s * (1.0 + fast)));
        }
    });
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    std::env::var_os("LSLAPICFG").ok_or("run `scripts/bench sensors`")?;
    let (folder, origin_s) = (tempfile::tempdir()?, labstream::clock());
    send("EEG", 64, 1000.0, origin_s, 0.0)?;
    send("Fast", 1, 100.0, origin_s, FAST)?;
    let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.."))?;
    let protocol =
        Protocol::load(&Source::new("sensors.toml", STUDY), library, &[Arc::new(sightline_viewing::Viewing)])?;
    let participant = Participant { id: "P".parse()?, simulated: true, seed: 0 };
    let sitting = PendingSession::open(Arc::new(protocol), folder.path(), participant)?;
    let mut sensors = Sensors::connect(&sitting, None)?;
    sensors.wait()?;
    let found =
        labstream::resolve_first(&Query::name("Sightline markers"), Duration::from_secs(5))?.ok_or("no markers")?;
    let (mut inlet, (heard, markers)) =
        (Inlet::builder(&found).recover(false).open(Duration::from_secs(5))?, mpsc::channel());
    thread::spawn(move || {
        while let Ok(marker) = inlet.pull_text(Duration::from_secs(1)) {
            marker.into_iter().for_each(|(stamp, _)| _ = heard.send((stamp, labstream::clock())));
        }
    });

    let (mut session, mut driver) = (sitting.start(Equipment::default())?, Driver::default());
    let (began, began_s) = (Instant::now(), labstream::clock());
    sensors.set_clock(began, 0);
    let (mut costs_us, mut memory, mut stated) = (Vec::new(), Vec::new(), VecDeque::new());
    for tick in 0..SECONDS * TICK_HZ {
        thread::sleep(Duration::from_micros(session.time_us()).saturating_sub(began.elapsed()));
        let mut frame = driver.frame(&session);
        frame.commands.extend(tick.is_multiple_of(9).then(|| Command::Note("a marker".into())));
        let start = Instant::now();
        sensors.add_to(&mut frame, &session);
        let before = start.elapsed();
        session.tick(frame);
        let (start, sent_s) = (Instant::now(), labstream::clock());
        sensors.follow(&session);
        // Publishing a marker is no part of recording a stream.
        costs_us.push(
            (before + if session.markers().is_empty() { start.elapsed() } else { Duration::ZERO }).as_secs_f64() * 1e6,
        );
        stated.extend(session.markers().iter().map(|(time_us, _)| (began_s + *time_us as f64 / 1e6, sent_s)));
        memory.extend(memory_mb(process::id()).filter(|_| tick.is_multiple_of(TICK_HZ)));
    }
    sensors.finish(&session);
    let path = session.progress().recording.to_owned();
    session.finish()?;

    let pairs = Vec::from_iter(markers.try_iter().zip(&stated));
    let errors_ms = pairs.iter().map(|((stamp, _), (stated, _))| (stamp - stated).abs() * 1e3);
    figure(
        &format!("A marker's timestamp against its time in the recording, the worst of {}", pairs.len()),
        quantile(errors_ms, 1.0),
        "ms",
        Under(1.0),
    );
    let delays_ms = pairs.iter().map(|((_, arrived), (_, sent))| (arrived - sent) * 1e3);
    figure("From its tick to its arrival on loopback, 99th percentile", quantile(delays_ms, 0.99), "ms", Untargeted);
    let (mut worst_s, mut counts) = ([0_f64; 2], [0; 2]);
    for (info, samples) in Reader::open(&path)?.samples() {
        let which = usize::from(info.stream == "fast");
        for (time_us, true_s) in samples.times_us.iter().zip(samples.numbers.iter().step_by(info.channels.len())) {
            worst_s[which] = worst_s[which].max((began_s + *time_us as f64 / 1e6 - origin_s - true_s).abs());
            counts[which] += 1;
        }
    }
    figure(
        &format!("The worst time among {} samples of 64 channels at 1 kHz", counts[0]),
        worst_s[0] * 1e3,
        "ms",
        Under(1.0),
    );
    figure(
        "The worst time of a device that is 100 ppm fast, and so gains 12 ms here",
        worst_s[1] * 1e3,
        "ms",
        Under(11.1),
    );
    figure(
        "The tick's cost of both streams, mean",
        costs_us.iter().sum::<f64>() / costs_us.len() as f64,
        "µs",
        Under(50.0),
    );
    figure("The same, 99th percentile", quantile(costs_us, 0.99), "µs", Under(50.0));
    figure("Growth of memory from 20 s to 120 s", memory[memory.len() - 1] - memory[20], "MB", Under(2.0));
    Ok(())
}
