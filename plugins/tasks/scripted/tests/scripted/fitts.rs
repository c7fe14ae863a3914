//! The built-in pointing task against numbers that are worked out here.

use bevy_math::Quat;
use sightline_tick::Button;

use crate::{Bench, EYES, folder};

#[test]
fn throughput_is_that_of_the_endpoints_and_times_that_were_made() {
    const OVERSHOOTS_DEG: [f32; 8] = [0.0, 0.5, -1.0, 1.5, 0.0, -0.5, 2.6, -1.2];
    let block = "settings = { technique = 'pinch', amplitude_deg = 20, width_deg = 4, targets = 7 }";
    let mut bench = Bench::of(folder(include_str!("../../../../../assets/scripts/fitts.py"), block));
    let ring = Vec::from_iter((0..7).map(|at| bench.place_of(&format!("target-{at}")).unwrap()));
    assert!(((ring[0] - EYES).angle_between(ring[1] - EYES).to_degrees() - 20.0).abs() < 0.05);
    let (mut last, mut distances) = (ring[0], Vec::new());
    for (at, overshoot_deg) in OVERSHOOTS_DEG.into_iter().enumerate() {
        let [from, to] = [at + 6, at].map(|at| ring[at % 7] - EYES);
        let end = EYES + Quat::from_axis_angle(from.cross(to).normalize(), overshoot_deg.to_radians()) * to;
        distances.extend((at > 0).then(|| (end - EYES).angle_between(last - EYES).to_degrees()));
        last = end;
        bench.look(end);
        bench.ticks(53);
        bench.press(Button::Ask);
    }
    let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
    let ends = &OVERSHOOTS_DEG[1..];
    let deviation = (ends.iter().map(|it| (it - mean(ends)).powi(2)).sum::<f32>() / 6.0).sqrt();
    let bits = bevy_math::ops::log2(mean(&distances) / (4.133 * deviation) + 1.0);
    let measures = bench.measures();
    let expected = [
        ("movement_time_s", 0.6),
        ("error_rate", 1.0 / 7.0),
        ("effective_id_bits", bits),
        ("throughput_bps", bits / 0.6),
    ];
    for (name, value) in expected {
        assert!((measures[name] as f32 / value - 1.0).abs() < 0.002, "{name}: {} against {value}", measures[name]);
    }
}
