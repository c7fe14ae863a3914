//! A joint normal belief about effects that add up, which holds only those that some timing has involved.

/// The first effect, which every step has: the person's pace in this performance, with the part that lasts.
const PACE: usize = 0;
/// The places of [`PACE`], and of its lasting part, which no step has by itself.
const TODAY: usize = 0;
const LASTING: usize = 1;

#[derive(Debug, Clone)]
pub struct Effects {
    /// By effect: its variance until it is seen. Until then its mean is 0, and it varies with no other.
    priors: Vec<f32>,
    /// By effect: its place in `means` and `covariance`, once it is seen.
    places: Vec<Option<usize>>,
    means: Vec<f32>,
    covariance: Vec<Vec<f32>>,
}

impl Effects {
    /// From each effect's variance, and that of the lasting part of [`PACE`].
    pub fn new(priors: Vec<f32>, lasting: f32) -> Self {
        let mut places = vec![None; priors.len()];
        places[PACE] = Some(TODAY);
        let covariance = vec![vec![priors[PACE], lasting], vec![lasting; 2]];
        Self { priors, places, means: vec![0.0; 2], covariance }
    }

    /// The mean of their sum.
    pub fn mean(&self, effects: &[usize]) -> f32 {
        self.seen(effects).map(|place| self.means[place]).sum()
    }

    /// The variance of their sum.
    pub fn doubt(&self, effects: &[usize]) -> f32 {
        let unseen = effects.iter().filter(|&&effect| self.places[effect].is_none()).map(|&effect| self.priors[effect]);
        let seen = self.seen(effects).map(|a| self.seen(effects).map(|b| self.covariance[a][b]).sum::<f32>());
        seen.sum::<f32>().max(0.0) + unseen.sum::<f32>()
    }

    /// Takes in that their sum was seen to be `surprise` above its mean, where `variance` was expected of that.
    pub fn observe(&mut self, effects: &[usize], surprise: f32, variance: f32) {
        effects.iter().for_each(|&effect| self.admit(effect));
        let seen = Vec::from_iter(self.seen(effects));
        let along: Vec<f32> = self.covariance.iter().map(|row| seen.iter().map(|&place| row[place]).sum()).collect();
        for ((row, mean), gain) in self.covariance.iter_mut().zip(&mut self.means).zip(&along) {
            *mean += gain * surprise / variance;
            row.iter_mut().zip(&along).for_each(|(cell, other)| *cell -= gain / variance * other);
        }
    }

    /// Makes [`PACE`] its lasting part, plus an unknown part with that variance.
    pub fn redraw_today(&mut self, variance: f32) {
        self.redraw(TODAY, 1.0, variance);
    }

    /// Makes the lasting part a share of itself, plus an unknown part with that variance.
    pub fn fade_lasting(&mut self, share: f32, variance: f32) {
        self.redraw(LASTING, share, variance);
    }

    fn redraw(&mut self, place: usize, share: f32, variance: f32) {
        self.means[place] = share * self.means[LASTING];
        self.covariance[place] = self.covariance[LASTING].iter().map(|cell| share * cell).collect();
        self.covariance.iter_mut().for_each(|row| row[place] = share * row[LASTING]);
        self.covariance[place][place] += variance;
    }

    fn seen(&self, effects: &[usize]) -> impl Iterator<Item = usize> {
        effects.iter().filter_map(|&effect| self.places[effect])
    }

    /// An effect without a variance can never be other than 0, so it needs no place.
    fn admit(&mut self, effect: usize) {
        if self.places[effect].is_some() || self.priors[effect] == 0.0 {
            return;
        }
        let place = self.means.len();
        self.places[effect] = Some(place);
        self.means.push(0.0);
        self.covariance.iter_mut().for_each(|row| row.push(0.0));
        self.covariance.push(std::iter::repeat_n(0.0, place).chain([self.priors[effect]]).collect());
    }
}
