//! Plays the stage's hums and sounds where they are, and speaks the lines whose sound it is given.
//!
//! Fill [`Shown`] and [`AudioQueue`] before [`AudioSystems`]. [`Output`] tells whether any of it can be heard.

mod device;
mod output;
mod spatial;

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use bevy_kira_audio::{
    AudioSource,
    prelude::{AudioApp, AudioChannel, AudioControl, AudioInstance, AudioTween, Frame, StaticSoundData},
};
use sightline_render::Shown;
use sightline_tick::{Clip, Pose, Signal, Sound};

use crate::spatial::Heard;
pub use crate::{device::SoundDevice, output::Output};

/// Short enough to follow a turning head, long enough not to click.
const FADE: AudioTween = AudioTween::linear(Duration::from_millis(60));

/// Plays [`Shown`]'s hums and [`AudioQueue`]'s signals, with the listener at the head.
pub struct AudioPlugin;

/// The systems in `Update` that read [`Shown`] and [`AudioQueue`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct AudioSystems;

/// What there is to play, besides the stage's hums.
#[derive(Resource, Default)]
pub struct AudioQueue {
    /// The sound of each line that may be said.
    pub speech: BTreeMap<String, Clip>,
    /// The sound of the latest sentence that was not known beforehand.
    pub sentence: BTreeMap<String, Clip>,
    /// Those of this frame's ticks, oldest first. Emptied as they are played.
    pub signals: Vec<Signal>,
    /// In a replay: the participant's voice from now on, or silence, in place of what is playing. Taken as it is played.
    pub participant: Option<Option<Clip>>,
    /// Silences the hums, and holds speech where it is.
    pub paused: bool,
}

#[derive(Resource)]
struct Effects;

#[derive(Resource)]
struct Voice;

#[derive(Resource)]
struct Participant;

#[derive(Resource)]
struct Sounds(BTreeMap<Sound, Handle<AudioSource>>);

/// The head as it was last tracked.
#[derive(Resource, Default)]
struct Listener(Pose);

impl Plugin for AudioPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((bevy_kira_audio::AudioPlugin, output::plugin));
        let mut sources = app.world_mut().resource_mut::<Assets<AudioSource>>();
        let mut add = |sound| sources.add(source(sightline_sound::RATE_HZ, sightline_sound::synthesise(sound)));
        let sounds = Sounds(sightline_sound::ALL.map(|sound| (sound, add(sound))).into());
        // Without a device, Kira would queue commands for ever.
        let play = (follow_head, play_hums, play_sounds, speak, play_participant)
            .chain()
            .run_if(resource_equals(Output::Working));
        app.insert_resource(sounds)
            .init_resource::<AudioQueue>()
            .init_resource::<Listener>()
            .add_audio_channel::<Effects>()
            .add_audio_channel::<Voice>()
            .add_audio_channel::<Participant>()
            .add_systems(Update, (play, forget_signals).chain().in_set(AudioSystems));
    }
}

fn source(rate_hz: u32, samples: impl IntoIterator<Item = f32>) -> AudioSource {
    let frames = samples.into_iter().map(Frame::from_mono).collect();
    AudioSource { sound: StaticSoundData { sample_rate: rate_hz, frames, settings: default(), slice: None } }
}

fn follow_head(shown: Res<Shown>, mut listener: ResMut<Listener>) {
    listener.0 = shown.body.head.unwrap_or(listener.0);
}

fn play_hums(
    shown: Res<Shown>,
    playback: Res<AudioQueue>,
    listener: Res<Listener>,
    sounds: Res<Sounds>,
    channel: Res<AudioChannel<Effects>>,
    mut instances: ResMut<Assets<AudioInstance>>,
    mut playing: Local<BTreeMap<(u32, Sound), Handle<AudioInstance>>>,
) {
    let mut ended = std::mem::take(&mut *playing);
    for hum in shown.stage.hums.iter().filter(|_| !playback.paused) {
        let heard = Heard::at(&listener.0, hum.position, hum.gain);
        let handle = playing.entry((hum.id, hum.sound)).or_insert_with_key(|key| {
            ended.remove(key).unwrap_or_else(|| {
                // Two pans must not play the same loop in step.
                let rate = 0.96 + f64::from(hum.id % 9) * 0.01;
                let mut play = channel.play(sounds.0[&hum.sound].clone());
                play.looped().with_playback_rate(rate).fade_in(FADE);
                play.with_volume(heard.decibels).with_panning(heard.panning).handle()
            })
        });
        if let Some(mut instance) = instances.get_mut(&*handle) {
            instance.set_decibels(heard.decibels, FADE);
            instance.set_panning(heard.panning, FADE);
        }
    }
    for handle in ended.values() {
        if let Some(mut instance) = instances.get_mut(handle) {
            instance.stop(FADE);
        }
    }
}

fn play_sounds(
    playback: Res<AudioQueue>,
    listener: Res<Listener>,
    sounds: Res<Sounds>,
    channel: Res<AudioChannel<Effects>>,
) {
    // Each sound once a frame: after a slow frame, copies starting together would add up to a bang.
    let places = playback.signals.iter().filter_map(|signal| match signal {
        Signal::Play(sound, position) => Some((sound, *position)),
        _ => None,
    });
    for (sound, position) in places.collect::<BTreeMap<_, _>>() {
        let heard = Heard::at(&listener.0, position, 1.0);
        channel.play(sounds.0[sound].clone()).with_volume(heard.decibels).with_panning(heard.panning);
    }
}

fn speak(
    playback: Res<AudioQueue>,
    channel: Res<AudioChannel<Voice>>,
    mut sources: ResMut<Assets<AudioSource>>,
    mut paused: Local<bool>,
) {
    match (std::mem::replace(&mut *paused, playback.paused), playback.paused) {
        (false, true) => drop(channel.pause()),
        (true, false) => drop(channel.resume()),
        _ => {}
    }
    let latest = playback.signals.iter().rev().find_map(|signal| match signal {
        Signal::Say(lines) => Some(lines),
        _ => None,
    });
    let Some(lines) = latest else { return };
    channel.stop().fade_out(FADE);
    let is_fresh = lines.iter().all(|line| playback.sentence.contains_key(line));
    if let Some(joined) = join(lines, if is_fresh { &playback.sentence } else { &playback.speech }) {
        channel.play(sources.add(joined));
    }
}

fn play_participant(
    mut playback: ResMut<AudioQueue>,
    channel: Res<AudioChannel<Participant>>,
    mut sources: ResMut<Assets<AudioSource>>,
) {
    let Some(next) = playback.participant.take() else { return };
    channel.stop().fade_out(FADE);
    if let Some(Clip { rate_hz, samples }) = next {
        channel.play(sources.add(source(rate_hz, samples.into_iter().map(|it| f32::from(it) / 32768.0)))).fade_in(FADE);
    }
}

/// The lines as one sound, so that the gaps between them do not depend on the frame rate.
fn join(lines: &[String], speech: &BTreeMap<String, Clip>) -> Option<AudioSource> {
    let find = |line: &String| {
        let clip = speech.get(line);
        if clip.is_none() && !speech.is_empty() {
            error!("\"{line}\" cannot be spoken: the task did not list it beforehand");
        }
        clip
    };
    let clips: Vec<&Clip> = lines.iter().filter_map(find).collect();
    let rate_hz = clips.first()?.rate_hz;
    let breath = std::iter::repeat_n(&0, rate_hz as usize / 8);
    let samples = clips.iter().flat_map(|clip| clip.samples.iter().chain(breath.clone()));
    Some(source(rate_hz, samples.map(|&sample| f32::from(sample) / 32768.0)))
}

fn forget_signals(mut playback: ResMut<AudioQueue>) {
    playback.signals.clear();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_joined_in_turn_with_a_breath_after_each() {
        let clip = |sample| Clip { rate_hz: 8, samples: vec![sample] };
        let speech = BTreeMap::from([("a".to_owned(), clip(8192)), ("b".to_owned(), clip(16384))]);
        let joined = join(&["b".into(), "a".into()], &speech).unwrap();
        assert_eq!(joined.sound.frames.iter().map(|frame| frame.left).collect::<Vec<_>>(), [0.5, 0.0, 0.25, 0.0]);
        assert!(join(&[], &speech).is_none());
    }
}
