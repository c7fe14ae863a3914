//! What recording costs in time, bytes and memory, and how quickly a long recording opens and seeks.
//!
//! A simulated participant does the cooking study with a headset's noise added. For the long recordings that sitting
//! is written again and again, in the half-second chunks of a live run.

use std::{
    fs,
    path::Path,
    process::{self, Command},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use bevy::math::{Quat, Vec3, ops};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_bench::{Target::*, figure, memory_mb, peak_memory_mb, quantile};
use sightline_files::{Library, Problems, Shelf};
use sightline_kitchen::Cooking;
use sightline_recording::{Reader, Record, Recorder, quantise};
use sightline_replay::{Heat, Replay};
use sightline_session::{Driver, Equipment, Participant, PendingSession, Protocol, Session};
use sightline_tick::{InputFrame, Ray, Stage, TICK_HZ, seconds};

const HOUR_TICKS: u64 = 3600 * TICK_HZ;
const RUNS: usize = 3;

fn main() -> Result<()> {
    if let [flag, path, name] = &Vec::from_iter(std::env::args().skip(1))[..]
        && flag == "--open"
    {
        return open_and_seek(path.as_ref(), name);
    }
    let folder = tempfile::tempdir()?;
    for (name, fingers, hours, most_mb) in
        [("controllers", false, &[1][..], 1.0), ("tracked hands", true, &[1, 10], 3.0)]
    {
        let data = folder.path().join(name);
        let frames = cook(&data, fingers)?;
        println!("with {name}, {:.1} minutes of the cooking study", seconds(frames.len() as u64) / 60.0);
        figure(&format!("Recording a tick, {name}"), frame_cost_us(&data, &frames)?, "µs", Under(50.0));
        for &hours in hours {
            let long = data.join(format!("{hours}.mcap"));
            let grown_mb = write_long(&data.join("0/cooking/P1/001.mcap"), &frames, hours, &long)?;
            let (name, minute_mb) =
                (format!("{hours} h, {name}"), fs::metadata(&long)?.len() as f64 / 6e7 / hours as f64);
            figure(&format!("A minute on disk, {name}"), minute_mb, "MB", Under(most_mb));
            figure(&format!("The writer's growth after ten minutes, {name}"), grown_mb, "MB", Untargeted);
            // In a process of its own, whose memory holds nothing else.
            ensure!(Command::new(std::env::current_exe()?).arg("--open").arg(&long).arg(name).status()?.success());
            fs::remove_file(long)?;
        }
    }
    Ok(())
}

fn start(data: &Path) -> Result<Session> {
    let library = Library::from_checkout(env!("CARGO_MANIFEST_DIR"))?;
    let study = library.open(Shelf::Studies, "cooking").map_err(Problems::from)?;
    let protocol = Arc::new(Protocol::load(&study, library, &[Arc::new(Cooking)])?);
    let participant = Participant { id: "P1".parse().map_err(anyhow::Error::msg)?, simulated: true, seed: 1 };
    Ok(PendingSession::open(protocol, data, participant)?.start(Equipment { speech: true, ..Equipment::default() })?)
}

/// Records one sitting, and gives its frames. Every number of every sample trembles, as a tracker's do: positions
/// by up to 0.5 mm, angles by 0.1°, gaze by 0.5°, and finger joints by 1 mm on top of opening and closing.
fn cook(data: &Path, fingers: bool) -> Result<Vec<InputFrame>> {
    let (mut session, mut driver, mut frames) = (start(&data.join("0"))?, Driver::default(), Vec::new());
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut noise = |reach: f32| Vec3::from_array([(); 3].map(|()| rng.random_range(-reach..reach)));
    while !session.is_finished() {
        let mut frame = driver.frame(&session);
        for sample in &mut frame.samples {
            let (body, time_s) = (&mut sample.body, sample.time_us as f32 / 1e6);
            for pose in body.head.iter_mut().chain(body.hands.iter_mut().flatten().map(|hand| &mut hand.pose)) {
                pose.position += noise(0.0005);
                pose.rotation *= Quat::from_scaled_axis(noise(0.1_f32.to_radians()));
            }
            let mut shake = |ray: Ray, degrees: f32| Ray {
                origin: ray.origin + noise(0.0005),
                direction: (ray.direction + noise(degrees.to_radians())).normalize(),
            };
            body.pointer = body.gaze.map(|gaze| shake(gaze.ray, 0.1));
            body.gaze.iter_mut().for_each(|gaze| gaze.ray = shake(gaze.ray, 0.5));
            body.gaze_age_us = 8000 + noise(3000.0).x as i32;
            sample.time_us += noise(300.0).x.abs() as u64;
            let mut joint = |index: usize| {
                let (finger, along) = ((index / 5) as f32, (index % 5) as f32 * 0.025);
                let curl = 0.7 + 0.7 * ops::sin(2.0 * time_s + finger);
                Vec3::new(0.02 * finger, -along * ops::sin(curl), -along * ops::cos(curl)) + noise(0.001)
            };
            body.fingers = [(); 2].map(|()| fingers.then(|| std::array::from_fn(&mut joint)));
        }
        quantise(&mut frame);
        frames.push(frame.clone());
        session.tick(frame);
    }
    session.finish()?;
    Ok(frames)
}

/// Two sessions take the same frames tick by tick, one of them recording. Each tick's time is its median over the
/// runs, which leaves out what other programs took.
fn frame_cost_us(data: &Path, frames: &[InputFrame]) -> Result<f64> {
    let mut times = vec![[[Duration::ZERO; RUNS]; 3]; frames.len()];
    for run in 0..RUNS {
        let mut sessions = [start(&data.join(format!("on {run}")))?, start(&data.join(format!("off {run}")))?];
        sessions[1].stop_recording();
        for (tick, (frame, times)) in frames.iter().zip(&mut times).enumerate() {
            for which in [tick % 2, 1 - tick % 2] {
                let (frame, began) = (frame.clone(), Instant::now());
                sessions[which].tick(frame);
                times[which][run] = began.elapsed();
            }
            // Both round their frames, which is done only for the recording's sake.
            let (mut frame, began) = (frame.clone(), Instant::now());
            quantise(std::hint::black_box(&mut frame));
            times[2][run] = began.elapsed();
        }
    }
    let median_us = |mut runs: [Duration; RUNS]| runs.select_nth_unstable(RUNS / 2).1.as_secs_f64() * 1e6;
    let costs = times.into_iter().map(|tick| tick.map(median_us)).map(|[on, off, rounding]| on - off + rounding);
    Ok(costs.sum::<f64>() / frames.len() as f64)
}

/// Gives the MB by which memory grew after the first ten minutes.
fn write_long(source: &Path, frames: &[InputFrame], hours: u64, path: &Path) -> Result<f64> {
    let mut reader = Reader::open(source)?;
    let (mut sources, mut by_tick) = (Vec::new(), vec![Vec::new(); frames.len()]);
    for (tick, record) in reader.by_ref() {
        match record {
            Record::Source(file) => sources.push(file),
            Record::Inputs(_) | Record::End(_) => {}
            other => by_tick[(tick as usize).min(frames.len() - 1)].push(other),
        }
    }
    let (recorder, mut stage) = (Recorder::create(path, reader.header().clone(), sources)?, Stage::default());
    let mut settled_mb = 0.0;
    for (tick, (frame, records)) in (0..hours * HOUR_TICKS).zip(frames.iter().zip(&by_tick).cycle()) {
        let mut frame = frame.clone();
        let later_us = (tick - tick % frames.len() as u64) * 1_000_000 / TICK_HZ;
        frame.samples.iter_mut().for_each(|sample| sample.time_us += later_us);
        recorder.input(tick, frame);
        for record in records {
            match record {
                Record::Stage(change) => change.apply(&mut stage),
                other => recorder.record(tick, other.clone()),
            }
        }
        if tick % 3 == 0 {
            recorder.stage(tick, &stage);
        }
        if tick % (TICK_HZ / 2) == 0 {
            recorder.flush();
        }
        if tick == HOUR_TICKS / 6 {
            settled_mb = own_mb(memory_mb);
        }
    }
    let grown_mb = own_mb(memory_mb) - settled_mb;
    recorder.finish()?;
    Ok(grown_mb)
}

fn open_and_seek(path: &Path, name: &str) -> Result<()> {
    let (before_mb, began) = (own_mb(memory_mb), Instant::now());
    let mut replay = Replay::open(path)?;
    let scene = replay.scene()?;
    replay.moment(0)?;
    let is_hour = replay.ticks() < 2 * HOUR_TICKS;
    let for_an_hour = |target| if is_hour { target } else { Untargeted };
    figure(&format!("Opening {name}"), began.elapsed().as_secs_f64(), "s", for_an_hour(Under(1.0)));

    let (mut rng, mut times_ms) = (ChaCha8Rng::seed_from_u64(2), Vec::new());
    for _ in 0..300 {
        let (tick, began) = (rng.random_range(0..replay.ticks()), Instant::now());
        // All that a frame of the viewer reads: the moment, and four seconds of trails.
        replay.moment(tick)?;
        (tick.saturating_sub(4 * TICK_HZ)..tick).rev().step_by(3).try_for_each(|tick| replay.body(tick).map(drop))?;
        times_ms.push(began.elapsed().as_secs_f64() * 1000.0);
    }
    figure(&format!("Slowest of 300 seeks, {name}"), quantile(times_ms, 1.0), "ms", for_an_hour(Under(50.0)));

    let trials = replay.story().trials().iter().map(|trial| trial.ticks.clone());
    let longest = trials.max_by_key(|ticks| ticks.end - ticks.start).context("there is no trial")?;
    let (surfaces, mut heat, began) = (scene.surfaces(), Heat::new(&scene.room().inside), Instant::now());
    heat.follow(&mut replay, surfaces, longest.end - 1, usize::MAX)?;
    let minutes = seconds(longest.end - longest.start) / 60.0;
    println!("heat map: {:.2} s for a trial of {minutes:.1} minutes", began.elapsed().as_secs_f64());
    figure(&format!("The viewer's data, {name}"), own_mb(peak_memory_mb) - before_mb, "MB", Under(500.0));
    Ok(())
}

fn own_mb(read: fn(u32) -> Option<f64>) -> f64 {
    read(process::id()).unwrap_or(f64::NAN)
}
