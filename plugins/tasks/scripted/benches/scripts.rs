//! How many ticks pass from a response to the script's next commands, with a session that does not wait for them.

use std::{
    error::Error,
    fs,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use sightline_bench::{Target::*, figure, quantile};
use sightline_dispatch::Dispatcher;
use sightline_files::{Library, Source};
use sightline_llm::{Settings, Voicing};
use sightline_scripted::Scripted;
use sightline_session::{Driver, Equipment, Participant, PendingSession, Protocol};
use sightline_tick::{Button, Signal, TICK_HZ};

const SCRIPT: &str = "
from sightline import Press, task
@task()
def run(trial):
    ring = [trial.show('disc', trial.ahead(2, n), size_deg=1) for n in range(-15, 15)]
    for n in range(1000):
        ring[n % 30].paint('yellow')
        trial.event('pressed', rt=trial.wait_for(Press()).rt)
        ring[n % 30].paint('grey')
";
const STUDY: &str =
    "format = 'study/1'\ntitle = 'Delay'\ntask = 'mine.py'\nscene = 'empty-room'\nblocks = [{ name = 'a' }]";

fn main() -> Result<(), Box<dyn Error>> {
    // A desktop's 60 frames a second run two ticks at once in every other frame.
    for frames_hz in [90_u64, 60] {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("mine.py"), SCRIPT)?;
        let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.."))?;
        let study = Source::in_folder("delay.toml", STUDY, folder.path());
        let protocol = Arc::new(Protocol::load(&study, library, &[Arc::new(Scripted)])?);
        let person = Participant { id: "P".parse()?, simulated: false, seed: 0 };
        let mut session = PendingSession::open(protocol, folder.path(), person)?.start(Equipment::default())?;
        let mut dispatcher = Dispatcher::new(Settings::default(), session.protocol().needs(), Voicing::Silent);
        let (mut driver, mut delays, mut costs_us, began) = (Driver::default(), Vec::new(), Vec::new(), Instant::now());
        for tick in 0_u64.. {
            let due = Duration::from_secs_f64((tick * frames_hz).div_ceil(TICK_HZ) as f64 / frames_hz as f64);
            thread::sleep(due.saturating_sub(began.elapsed()));
            let mut frame = driver.frame(&session);
            if session.trial().is_some() && tick % 5 == 0 {
                frame.click(session.time_us(), Button::Ask);
            }
            let start = Instant::now();
            dispatcher.tick(&mut session, frame);
            costs_us.push(start.elapsed().as_secs_f64() * 1e6);
            delays.extend(session.signals().iter().filter_map(|signal| match signal {
                Signal::Event { kind: "script_answered", data } => {
                    Some((data["delay_s"].as_f64()? * TICK_HZ as f64).round())
                }
                _ => None,
            }));
            if session.is_finished() || session.progress().paused.is_some() {
                break;
            }
        }
        let work = format!("From a press to the script's commands at {frames_hz} frames a second, of {}", delays.len());
        figure(&format!("{work}: 99th percentile"), quantile(delays.clone(), 0.99), "ticks", Under(2.01));
        figure("The slowest", quantile(delays, 1.0), "ticks", Untargeted);
        figure("A tick's time, 99th percentile", quantile(costs_us, 0.99), "µs", Untargeted);
    }
    Ok(())
}
