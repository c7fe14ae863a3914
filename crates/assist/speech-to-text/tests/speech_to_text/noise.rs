//! What reaches the model, and where pauses end a sentence.

use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{RATE_HZ, assert_near, probe, silence, spoken};

/// Hiss through a low-pass filter that keeps `dull` of its last sample, with the blades' hum and a slow beat.
fn fan(seconds: usize, level: f32, dull: f32, hum: f32) -> Vec<f32> {
    let (mut random, mut hiss) = (ChaCha8Rng::seed_from_u64(8), 0.0);
    let sample = |index: usize| {
        let time_s = index as f32 / RATE_HZ as f32;
        hiss = dull * hiss + (3.0 * (1.0 - dull * dull)).sqrt() * random.random_range(-1.0..1.0);
        let blades: f32 = (1..8).map(|n| (TAU * 117.0 * n as f32 * time_s + (n * n) as f32).sin() / n as f32).sum();
        level * (hiss + hum * blades) / (1.0 + hum) * (1.0 + 0.15 * (TAU * 3.0 * time_s).sin())
    };
    (0..seconds * RATE_HZ).map(sample).collect()
}

#[test]
fn silence_and_fans_give_no_words_and_no_call() {
    let mut sounds = vec![Vec::new(), silence(5.0), vec![0.3; 5 * RATE_HZ], vec![f32::NAN; RATE_HZ]];
    for level in [0.002, 0.03, 0.2] {
        for (dull, hum) in [(0.0, 0.0), (0.9, 0.0), (0.995, 0.0), (0.8, 3.0)] {
            sounds.push(fan(8, level, dull, hum));
            sounds.push([silence(1.0), fan(8, level, dull, hum), silence(2.0)].concat());
        }
    }
    for (index, sound) in sounds.iter().enumerate() {
        let (told, calls) = probe(sound);
        assert!(calls.is_empty() && told.sentences.is_empty() && told.error.is_none(), "{index}: {calls:?} {told:?}");
    }
}

#[test]
fn a_pause_over_a_second_ends_a_sentence_in_quiet_and_over_a_fan() {
    let phrase = spoken("the lamb is in the oven");
    let length_s = phrase.len() as f64 / RATE_HZ as f64;
    let parts = [silence(4.0), phrase.clone(), silence(0.7), phrase.clone(), silence(1.3), phrase, silence(2.0)];
    let expected = [[4.0, 4.7 + 2.0 * length_s], [6.0 + 2.0 * length_s, 6.0 + 3.0 * length_s]];
    for (gain, noise) in [(1.0, 0.0), (0.02, 0.0), (1.0, 0.01)] {
        let mixed = parts.concat().into_iter().zip(fan(20, noise, 0.9, 0.5)).map(|(voice, fan)| gain * voice + fan);
        let (told, calls) = probe(&Vec::from_iter(mixed));
        assert_near(&told.spans_s(), &expected, 0.2);
        // The first call came at the short pause, and its words were shown before the sentence was over.
        assert!(calls.iter().any(|call_s| (length_s + 0.3..length_s + 0.65).contains(call_s)), "{calls:?}");
        assert_eq!(told.partials, ["something", "", "something", ""]);
    }
}

#[test]
fn endless_speech_never_makes_a_long_call() {
    let (told, calls) = probe(&spoken("and then we went on").repeat(40));
    assert!(calls.len() > 10 && calls.iter().all(|call_s| *call_s < 15.0), "{calls:?}");
    assert!(told.lost_s.is_empty() && !told.sentences.is_empty());
}
