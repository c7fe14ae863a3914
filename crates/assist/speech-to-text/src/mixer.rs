//! Several channels as one.

/// How long the channels' likeness is remembered.
const MEMORY_S: f32 = 1.0;
/// A channel is turned over once its correlation with those before it is below the first, and back above the second.
const OPPOSED: f32 = -0.5;
const UNOPPOSED: f32 = -0.1;

/// Averages the channels. One that is wired in opposite phase would cancel the others, so it is turned over.
#[derive(Default)]
pub(crate) struct Mixer {
    channels: Vec<Likeness>,
}

/// Of one channel to the sum of those before it.
#[derive(Clone, Default)]
struct Likeness {
    /// The fading sums of their products, of its squares, and of the squares of that sum.
    sums: [f32; 3],
    is_opposed: bool,
}

impl Mixer {
    /// Takes interleaved samples.
    pub(crate) fn mix(&mut self, samples: &[f32], channels: usize, rate_hz: u32) -> Vec<f32> {
        let channels = channels.max(1);
        let channel = |at: usize| Vec::from_iter(samples.chunks_exact(channels).map(|moment| bounded(moment[at])));
        let mut mixed = channel(0);
        let kept = (-(mixed.len() as f32) / rate_hz as f32 / MEMORY_S).exp();
        self.channels.resize(channels - 1, Likeness::default());
        for (likeness, own) in self.channels.iter_mut().zip((1..channels).map(channel)) {
            likeness.update(&own, &mixed, kept);
            let sign = if likeness.is_opposed { -1.0 } else { 1.0 };
            mixed.iter_mut().zip(own).for_each(|(sum, sample)| *sum += sign * sample);
        }
        mixed.iter_mut().for_each(|sum| *sum /= channels as f32);
        mixed
    }
}

impl Likeness {
    fn update(&mut self, own: &[f32], before: &[f32], kept: f32) {
        // A constant offset is not sound.
        let [own_mean, mean_before] = [own, before].map(|all| all.iter().sum::<f32>() / all.len() as f32);
        let [mut products, mut squares, mut squares_before] = self.sums.map(|sum| sum * kept);
        for (a, b) in own.iter().zip(before).map(|(a, b)| (a - own_mean, b - mean_before)) {
            (products, squares, squares_before) = (products + a * b, squares + a * a, squares_before + b * b);
        }
        self.sums = [products, squares, squares_before];
        let limit = if self.is_opposed { UNOPPOSED } else { OPPOSED };
        self.is_opposed = products < limit * squares.sqrt() * squares_before.sqrt();
    }
}

/// From -1 to 1, whatever a file holds.
pub(crate) fn bounded(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }
}
