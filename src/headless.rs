//! Plays a simulated participant with no window.

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use sightline_dispatch::Dispatcher;
use sightline_llm::Voicing;
use sightline_sensors::Sensors;
use sightline_session::{Driver, Equipment, PendingSession, Phase, Session};

use crate::{launch, print, tell};

/// Starts a sitting. A simulated participant hears the words that are said, and so needs no voice.
pub fn start(sitting: PendingSession, is_unattended: bool) -> Result<Session> {
    let needs = sitting.protocol().needs();
    let settings = sightline_dispatch::settings_for(sitting.protocol()).map_err(anyhow::Error::msg)?;
    let models = sightline_llm::models_for(&settings, needs);
    let (build, device) = (launch::BUILD.into(), "simulated".into());
    Ok(sitting.start(Equipment { build, device, models, is_unattended, speech: true, ..Equipment::default() })?)
}

/// Runs a session to its end, calling `after_tick` as it goes. Nobody is there to mend a failing disk, so that ends it.
/// Without `sensors`, the study's are simulated.
pub fn drive(session: &mut Session, sensors: Option<Sensors>, mut after_tick: impl FnMut(&Session)) -> Result<()> {
    let mut driver = Driver::default();
    let needs = session.protocol().needs();
    let settings = sightline_dispatch::settings_for(session.protocol()).map_err(anyhow::Error::msg)?;
    let settings = if needs.vision { sightline_llm::with_sight(settings)? } else { settings };
    let mut dispatcher = Dispatcher::new(settings, needs, Voicing::Silent).with_sensors(sensors);
    while !session.is_finished() {
        let frame = driver.frame(session);
        dispatcher.tick(session, frame);
        dispatcher.notices().iter().for_each(tell);
        dispatcher.keep_pace();
        after_tick(session);
        if let Some(reason) = session.progress().paused.map(str::to_owned) {
            dispatcher.finish(session)?;
            anyhow::bail!("{reason}\n    Run the same command again to continue.");
        }
    }
    Ok(session.finish()?)
}

/// Runs one sitting at `speed` times the pace of life, or as near to that as the machine can.
pub fn play(sitting: PendingSession, speed: f64) -> Result<()> {
    sitting.remarks().chain(&sitting.notices()).for_each(tell);
    if speed == 1.0 {
        tell("This runs in real time. Add --speed 100 to make it faster, or use `sightline pilot`.");
    }
    // The lab's instruments keep the pace of life.
    let mut sensors =
        (speed == 1.0).then(|| Sensors::connect(&sitting, None)).transpose().map_err(anyhow::Error::msg)?;
    sensors.iter().try_for_each(Sensors::wait).map_err(anyhow::Error::msg)?;
    let mut session = start(sitting, false)?;
    let (began, mut announced) = (Instant::now(), 0);
    sensors.iter_mut().for_each(|sensors| sensors.set_clock(began, 0));
    drive(&mut session, sensors, |session| {
        let now = session.progress();
        if now.phase == Phase::Trial && std::mem::replace(&mut announced, now.trial) != now.trial {
            tell(format!("Trial {} of {}: {} {}", now.trial, now.trials, now.block, now.condition).trim_end());
        }
        let ahead = Duration::from_micros(session.time_us()).div_f64(speed).saturating_sub(began.elapsed());
        if ahead > Duration::from_millis(2) {
            thread::sleep(ahead);
        }
    })?;
    let (id, recording) = (&session.participant().id, session.progress().recording.display());
    Ok(print(format_args!("The simulated participant {id} has finished. Recorded to {recording}"))?)
}
