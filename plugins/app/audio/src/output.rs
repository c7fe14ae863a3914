//! Whether a device really takes our sound. Kira carries on without one, so a silent loop plays, and is watched.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_kira_audio::{
    AudioSource,
    prelude::{Audio, AudioControl, AudioInstance},
};

/// How long the loop may stand still. Bluetooth headphones take a second or two to wake.
const PATIENCE: Duration = Duration::from_secs(4);

/// The state of the sound device.
#[derive(Resource, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Output {
    /// Not known yet.
    #[default]
    Starting,
    /// It is playing.
    Working,
    /// None could be opened at the start. That lasts until the program ends.
    Missing,
    /// It was opened but takes no sound, as when it is unplugged. If it was the only one, that lasts too.
    Stalled,
}

impl Output {
    /// Opens the device as a run would, and waits to see whether it plays.
    pub fn probe() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), bevy_kira_audio::AudioPlugin, plugin));
        while *app.world().resource::<Self>() == Self::Starting {
            app.update();
            std::thread::sleep(Duration::from_millis(20));
        }
        *app.world().resource::<Self>()
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Output>().init_resource::<crate::SoundDevice>().add_systems(PreUpdate, watch);
}

struct Pulse {
    instance: Handle<AudioInstance>,
    position_s: f64,
    moved: Instant,
}

fn watch(
    audio: Res<Audio>,
    instances: Res<Assets<AudioInstance>>,
    mut sources: ResMut<Assets<AudioSource>>,
    mut output: ResMut<Output>,
    mut pulse: Local<Option<Pulse>>,
) {
    let Some(pulse) = &mut *pulse else {
        let instance = audio.play(sources.add(crate::source(1000, [0.0; 9973]))).looped().handle();
        *pulse = Some(Pulse { instance, position_s: 0.0, moved: Instant::now() });
        return;
    };
    // With a device, Kira makes the instance in the frame that asks for it.
    let Some(instance) = instances.get(&pulse.instance) else {
        *output = Output::Missing;
        return;
    };
    let position_s = instance.state().position().unwrap_or(pulse.position_s);
    if position_s != pulse.position_s {
        (pulse.position_s, pulse.moved, *output) = (position_s, Instant::now(), Output::Working);
    } else if pulse.moved.elapsed() > PATIENCE {
        *output = Output::Stalled;
    }
}
