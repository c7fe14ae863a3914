//! Keeps sound with the picture: each line starts from where the playhead is in it, and again after every jump.

use bevy::prelude::*;
use sightline_audio::{AudioQueue, Output};
use sightline_replay::{Replay, Soundtrack, ThinkAloud};
use sightline_tick::{Clip, Signal};

use crate::Now;

/// As of the last frame.
#[derive(Default)]
pub(crate) struct Heard {
    /// The playhead's jumps, while there is sound.
    run: Option<u64>,
    utterance: usize,
    next_tick: u64,
    /// Where the playhead was when the stretch of the participant's voice began.
    aloud_s: f64,
}

pub(crate) fn play(
    replay: NonSend<Replay>,
    now: Res<Now>,
    output: Res<Output>,
    mut playback: ResMut<AudioQueue>,
    mut heard: Local<Heard>,
) {
    let (track, tick) = (replay.soundtrack(), now.tick());
    let audible = now.is_playing() && Soundtrack::SPEEDS.contains(&now.speed()) && *output == Output::Working;
    let run = audible.then(|| now.jumps());
    let next = Heard { run, utterance: track.utterance(tick), next_tick: tick + 1, aloud_s: heard.aloud_s };
    let before = std::mem::replace(&mut *heard, next);
    let at_speed = |clip: Clip| Clip { rate_hz: (f64::from(clip.rate_hz) * now.speed()).round() as u32, ..clip };
    if before.run != run || audible && now.time_s() >= heard.aloud_s + ThinkAloud::STRETCH_S {
        heard.aloud_s = now.time_s();
        playback.participant =
            Some(audible.then(|| replay.think_aloud().stretch(now.time_s())).flatten().map(at_speed));
    }
    playback.paused = !audible;
    if before.run != run || audible && before.utterance != heard.utterance {
        let rest = audible.then(|| track.speech_from(now.time_s())).flatten().map(at_speed);
        playback.speech = rest.into_iter().map(|clip| ("the rest".into(), clip)).collect();
        let lines = playback.speech.keys().cloned().collect();
        playback.signals.push(Signal::Say(lines));
    }
    if audible && before.run == run {
        playback.signals.extend(track.sounds(before.next_tick..tick + 1));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use sightline_recording::{Header, Record, Recorder};
    use sightline_replay::Playhead;
    use sightline_tick::Sound;

    use super::*;

    #[test]
    fn speech_starts_where_the_playhead_is_after_a_slow_frame_a_jump_and_a_change_of_speed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.mcap");
        let recorder = Recorder::create(&path, Header::default(), Vec::new()).unwrap();
        // Each sample tells its own time in milliseconds.
        recorder.voice(90, "Stir.".into(), Clip { rate_hz: 1000, samples: (0..5000).collect() });
        recorder.record(90, Record::of(&Signal::Say(vec!["Stir.".into()])).unwrap());
        recorder.record(100, Record::of(&Signal::Play(Sound::Chop, Vec3::ZERO)).unwrap());
        recorder.finish().unwrap();
        let mut app = App::new();
        app.insert_non_send(Replay::open(&path).unwrap()).insert_resource(Now(Playhead::new(900)));
        app.insert_resource(Output::Working).init_resource::<AudioQueue>().add_systems(Update, play);
        // The first sample and the rate of speech that starts in this frame, and how many other sounds do.
        let mut frame = |act: &dyn Fn(&mut Playhead)| {
            act(&mut app.world_mut().resource_mut::<Now>());
            app.update();
            let mut playback = app.world_mut().resource_mut::<AudioQueue>();
            let (said, played): (Vec<_>, _) = playback.signals.drain(..).partition(|it| matches!(it, Signal::Say(_)));
            let start = playback.speech.values().next().map(|clip| (clip.samples[0], clip.rate_hz));
            (said.first().map(|_| start), played.len())
        };
        let wait = |ms| move |now: &mut Playhead| now.advance(Duration::from_millis(ms));
        assert_eq!(frame(&|now| now.set_playing(true)), (Some(None), 0));
        assert_eq!(frame(&wait(1300)), (Some(Some((300, 1000))), 1));
        assert_eq!(frame(&wait(200)), (None, 0));
        assert_eq!(frame(&|now| now.seek(270)), (Some(Some((2000, 1000))), 0));
        assert_eq!(frame(&|now| now.set_speed(2.0)), (Some(Some((2000, 2000))), 0));
        assert_eq!(frame(&|now| now.set_speed(4.0)), (Some(None), 0));
    }
}
