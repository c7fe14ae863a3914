//! Which device the sound goes to. Kira follows the system's default without a word, so that is watched.

use std::{
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::Duration,
};

use bevy::prelude::*;
use cpal::traits::{DeviceTrait, HostTrait};

const ASK_EVERY: Duration = Duration::from_millis(500);

/// The system's default sound device.
#[derive(Resource)]
pub struct SoundDevice(Arc<Mutex<Option<String>>>);

impl SoundDevice {
    /// Keeps asking on a thread, since the system may be slow to answer while a device comes or goes.
    pub fn watching(ask: impl Fn() -> Option<String> + Send + 'static) -> Self {
        let name = Arc::new(Mutex::new(ask()));
        let shared = Arc::downgrade(&name);
        thread::spawn(move || {
            loop {
                thread::sleep(ASK_EVERY);
                let (now, Some(name)) = (ask(), shared.upgrade()) else { break };
                *name.lock().unwrap_or_else(PoisonError::into_inner) = now;
            }
        });
        Self(name)
    }

    /// Its name, or `none`.
    pub fn name(&self) -> String {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or("none".into())
    }
}

impl Default for SoundDevice {
    fn default() -> Self {
        Self::watching(|| Some(cpal::default_host().default_output_device()?.description().ok()?.name().into()))
    }
}
