//! Every [`Sound`], synthesised from noise and decaying tones, so that no sound file ships; and the codec of a voice.
//!
//! The same sound always gives the same samples.

mod opus;
mod recipes;
mod track;

pub use opus::{ENCODER_DELAY_US, PACKET_SAMPLES, VOICE_RATE_HZ, VoiceEncoder, decode_voice};
use sightline_tick::Sound;

/// Samples in a second.
pub const RATE_HZ: u32 = 44_100;

/// Every sound.
pub const ALL: [Sound; 10] = {
    use Sound::*;
    [Sizzle, Boil, Pour, Flame, Chop, Shake, Thud, Clink, Click, Chime]
};

/// Mono samples within -1 to 1. A looping sound's end runs on into its start.
#[warn(clippy::wildcard_enum_match_arm, reason = "a new kind must not pass unnoticed")]
pub fn synthesise(sound: Sound) -> Vec<f32> {
    match sound {
        Sound::Sizzle => recipes::sizzle(),
        Sound::Boil => recipes::boil(),
        Sound::Pour => recipes::pour(),
        Sound::Flame => recipes::flame(),
        Sound::Chop => recipes::chop(),
        Sound::Shake => recipes::shake(),
        Sound::Thud => recipes::thud(),
        Sound::Clink => recipes::clink(),
        Sound::Click => recipes::click(),
        Sound::Chime => recipes::chime(),
        _ => unreachable!("every kind is listed"),
    }
}
