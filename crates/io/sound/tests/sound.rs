//! Levels, seams and character of the synthesised sounds.

use sightline_sound::{ALL, RATE_HZ, synthesise};
use sightline_tick::Sound;

const LOOPS: [Sound; 4] = [Sound::Sizzle, Sound::Boil, Sound::Pour, Sound::Flame];

fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |most, sample| sample.abs().max(most))
}

fn steps(samples: &[f32]) -> Vec<f32> {
    samples.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[test]
fn every_sound_is_audible_leaves_headroom_and_repeats_exactly() {
    for sound in ALL {
        let samples = synthesise(sound);
        assert!((0.05..=0.5).contains(&peak(&samples)), "{sound:?} peaks at {}", peak(&samples));
        assert!((0.01..0.08).contains(&rms(&samples)), "{sound:?} has a level of {}", rms(&samples));
        assert!(samples == synthesise(sound), "{sound:?}");
    }
}

#[test]
fn loops_have_neither_a_click_nor_a_gap_at_the_seam() {
    for sound in LOOPS {
        let samples = synthesise(sound);
        let near = RATE_HZ as usize / 50;
        let seam = [&samples[samples.len() - near..], &samples[..near]].concat();
        let steps = steps(&seam);
        assert!(steps[near - 1].abs() < 3.0 * rms(&steps), "{sound:?} clicks");
        assert!(rms(&seam) > 0.4 * rms(&samples), "{sound:?} dips");
    }
}

#[test]
fn single_sounds_start_and_end_in_silence() {
    for sound in ALL.into_iter().filter(|sound| !LOOPS.contains(sound)) {
        let samples = synthesise(sound);
        assert!(samples[0].abs() < 0.002 && peak(&samples[samples.len() - 100..]) < 0.002, "{sound:?}");
    }
}

#[test]
fn what_hisses_is_brighter_than_what_rumbles() {
    let brightness = |sound| {
        let samples = synthesise(sound);
        rms(&steps(&samples)) / rms(&samples)
    };
    assert!([Sound::Boil, Sound::Pour, Sound::Sizzle].map(brightness).is_sorted());
    assert!([Sound::Thud, Sound::Clink, Sound::Shake].map(brightness).is_sorted());
}
