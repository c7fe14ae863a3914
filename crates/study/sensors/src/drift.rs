//! Puts a sender's timestamps on this computer's clock, as the two drift apart.

use std::collections::VecDeque;

/// The line is fitted to this many measurements of the offset, which come every two seconds.
const OFFSETS_KEPT: usize = 30;
/// A correction changes by at most this share of the time that passes, so that samples keep their order and spacing.
const SLEW: f64 = 0.02;
/// A larger change is a clock that was set, and is followed at once.
const JUMP_S: f64 = 0.25;
/// Timestamps that are this far from their arrival are not on their sender's LSL clock.
const FOREIGN_S: f64 = 60.0;
/// No sample is measured after it has arrived, but the offset is known only this well.
const DOUBT_S: f64 = 0.002;
/// Of a stream that is timed by its arrival, no sample is taken to be older than this.
const OLDEST_S: f64 = 2.0;

/// The times of one connection to a stream. All are in seconds.
#[derive(Debug, Default)]
pub struct Drift {
    is_regular: bool,
    /// Each with our time.
    offsets: VecDeque<(f64, f64)>,
    /// Our time, the offset then, and its slope.
    line: Option<(f64, f64, f64)>,
    /// For each of the last seconds that had samples, the most by which one seemed to be ahead of its arrival.
    leads: VecDeque<(f64, f64)>,
    is_by_arrival: Option<bool>,
    /// The last timestamp, and what was added to it.
    last: Option<(f64, f64)>,
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

impl Drift {
    /// For a stream that has a fixed rate, or none.
    pub fn new(is_regular: bool) -> Self {
        Self { is_regular, ..Self::default() }
    }

    /// Takes LSL's latest measurement of our clock less the sender's. The line through them is Theil and Sen's, which
    /// a few slow round trips do not move.
    pub fn measure(&mut self, now: f64, offset: f64) {
        match self.offsets.back() {
            Some(last) if last.1 == offset => return,
            Some(last) if (last.1 - offset).abs() > JUMP_S => self.offsets.clear(),
            _ => {}
        }
        self.offsets.push_back((now, offset));
        self.offsets.drain(..self.offsets.len().saturating_sub(OFFSETS_KEPT));
        let all = &self.offsets;
        let pairs = all.iter().flat_map(|a| all.iter().filter(move |b| b.0 > a.0 + 5.0).map(move |b| (a, b)));
        let slope = median(pairs.map(|(a, b)| (b.1 - a.1) / (b.0 - a.0)).collect()).unwrap_or(0.0).clamp(-1e-3, 1e-3);
        self.line = median(all.iter().map(|it| it.1 + slope * (now - it.0)).collect()).map(|at| (now, at, slope));
    }

    /// Whether the timestamps proved to be on some other clock, so that only their spacing is used.
    pub fn is_timed_by_arrival(&self) -> bool {
        self.is_by_arrival == Some(true)
    }

    /// When a sample was measured, on our clock.
    pub fn time(&mut self, stamp: f64, arrival: f64) -> f64 {
        if !stamp.is_finite() {
            return arrival;
        }
        let offset = self.line.map(|(then, offset, slope)| offset + slope * (arrival - then));
        let is_foreign = || offset.is_none_or(|offset| (stamp + offset - arrival).abs() > FOREIGN_S);
        let is_by_arrival = *self.is_by_arrival.get_or_insert_with(is_foreign);
        let offset = offset.filter(|_| !is_by_arrival).unwrap_or(0.0);
        let lead = self.lead(stamp + offset - arrival, arrival);
        let wanted = match () {
            () if is_by_arrival => -lead,
            // A device that counts its own samples may run ahead of its computer's clock. A marker may name a time to come.
            () if self.is_regular && self.leads.len() > 2 => offset - (lead - DOUBT_S).max(0.0),
            () => offset,
        };
        let added = match self.last.filter(|(_, added)| (wanted - added).abs() < JUMP_S) {
            Some((before, added)) => {
                let step = SLEW * (stamp - before).max(0.0);
                added + (wanted - added).clamp(-step, step)
            }
            None => wanted,
        };
        self.last = Some((stamp, added));
        if is_by_arrival { (stamp + added).clamp(arrival - OLDEST_S, arrival) } else { stamp + added }
    }

    /// The lead of the quickest samples. The middle one of three seconds counts, so that no stray timestamp does.
    fn lead(&mut self, own: f64, arrival: f64) -> f64 {
        match self.leads.back_mut().filter(|(since, _)| arrival < since + 1.0) {
            Some((_, most)) => *most = most.max(own),
            None => self.leads.push_back((arrival, own)),
        }
        self.leads.drain(..self.leads.len().saturating_sub(3));
        let [a, b, c] = [0, 1, 2].map(|at| self.leads[at.min(self.leads.len() - 1)].1);
        a.min(b).max(a.max(b).min(c))
    }
}
