//! Streams a sitting's samples, each with the attempt that it belongs to.

use sightline_recording::{Reader, Record};
use sightline_tick::{Body, Gaze, Hand, Pose, Sample, TICK_HZ};

use crate::{
    folder::Recording,
    participant::{Attempt, Participant},
};

/// One sample in its place.
pub(crate) struct Moment<'a> {
    pub sample: &'a Sample,
    pub tick: u64,
    /// With its index among the participant's.
    pub attempt: Option<(usize, &'a Attempt)>,
}

/// What the tables need of a [`Moment`]. It is a third of the size, and borrows nothing.
pub(crate) struct Measured {
    pub tick: u64,
    /// Its index among the participant's.
    pub attempt: Option<usize>,
    pub is_paused: bool,
    /// From the sitting's clock to the trial's; `None` outside a trial and in a pause.
    pub behind_us: Option<i64>,
    pub time_us: i64,
    pub gaze_age_us: i32,
    pub lead_us: i32,
    pub gaze: Option<Gaze>,
    pub in_head_deg: Option<[f64; 2]>,
    pub head: Option<Pose>,
    pub hands: [Option<Hand>; 2],
    pub chest: Option<Pose>,
}

impl Moment<'_> {
    pub fn measured(&self) -> Measured {
        let (body, is_paused) = (&self.sample.body, self.is_paused());
        let running = self.attempt.filter(|_| !is_paused);
        Measured {
            tick: self.tick,
            attempt: self.attempt.map(|(at, _)| at),
            is_paused,
            behind_us: running.map(|(_, attempt)| micros(self.tick - attempt.clock(self.tick))),
            time_us: self.sample.time_us as i64,
            gaze_age_us: body.gaze_age_us,
            lead_us: body.lead_us,
            gaze: body.gaze,
            in_head_deg: gaze_in_head_deg(body),
            head: body.head,
            hands: body.hands,
            chest: body.chest,
        }
    }

    pub fn is_paused(&self) -> bool {
        self.attempt.is_some_and(|(_, attempt)| attempt.is_paused(self.tick))
    }

    /// When the gaze was measured, in microseconds since the recording began.
    pub fn gaze_time_us(&self) -> i64 {
        (self.sample.time_us as i64).saturating_sub(self.sample.body.gaze_age_us.into())
    }
}

pub(crate) fn micros(ticks: u64) -> i64 {
    (u128::from(ticks) * 1_000_000 / u128::from(TICK_HZ)) as i64
}

/// Degrees to the right of the head's forward direction, and above it.
pub(crate) fn gaze_in_head_deg(body: &Body) -> Option<[f64; 2]> {
    let [x, y, z] = body.gaze_in_head()?.to_array().map(f64::from);
    Some([libm::atan2(x, -z), libm::atan2(y, libm::hypot(x, z))].map(f64::to_degrees))
}

/// Visits the samples from about the tick `from` on. A recording that cannot be read has been named as such already.
pub(crate) fn each_sample<E>(
    participant: &Participant,
    sitting: &Recording,
    from: u64,
    mut visit: impl FnMut(Moment) -> Result<(), E>,
) -> Result<(), E> {
    let Ok(reader) = Reader::open(&sitting.path) else { return Ok(()) };
    let own = participant.attempts.iter().enumerate().filter(|(_, it)| it.header.sitting == sitting.header.sitting);
    let mut attempts = own.peekable();
    for (_, record) in reader.inputs_from(from) {
        let Record::Inputs(inputs) = record else { continue };
        inputs.each_sample(|tick, sample| {
            if tick < sitting.consent_tick {
                return Ok(());
            }
            while attempts.next_if(|(_, attempt)| attempt.span.end <= tick).is_some() {}
            let attempt = attempts.peek().copied().filter(|(_, attempt)| attempt.span.contains(&tick));
            visit(Moment { sample, tick, attempt })
        })?;
    }
    Ok(())
}
