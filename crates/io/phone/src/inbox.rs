//! Inputs on their way from the page to the tick: each once, in order, and dated to when it was done.

use std::collections::{HashMap, VecDeque};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use sightline_tick::{PhoneAct, PhoneInput, Report};

/// The most characters in a field, as in `web/field.js`.
const MAX_CHARS: usize = 2000;
/// The most inputs that wait for the tick. The page keeps any more.
const MAX_WAITING: usize = 10_000;
/// Twice the longest that a poll is held.
const SILENCE_US: i64 = 4_000_000;
/// How many of a page's latest requests tell the offset of its clock: few enough that drift does not count.
const OFFSETS: usize = 16;
/// The page gives up on a request well before this, so a longer delay is its clock being set.
const MAX_DELAY_US: i64 = 10_000_000;

/// Which attempt at which trial a screen is of. The page puts it on all that is done on that screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    /// Stands for the participant.
    pub(crate) owner: u32,
    /// Differs between their sittings.
    pub(crate) sitting: u32,
    pub(crate) trial: u32,
    pub(crate) attempt: u32,
}

/// An input as the page posts it.
#[derive(Deserialize)]
pub(crate) struct Posted {
    /// The load of the page in which it was done; a later one may post it.
    client: u64,
    /// Rises from 1 within a client, perhaps with gaps.
    seq: u64,
    /// How long before the request was sent.
    age_ms: u64,
    stamp: Stamp,
    act: Act,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Act {
    Tap(u32),
    DoubleTap(u32),
    Typed(Draft),
    Entered(Draft),
}

/// The text in the field of an id.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Draft {
    field: u32,
    text: String,
}

/// Why none of a request's inputs were taken.
pub(crate) enum Refusal {
    TooLong,
    Full,
}

/// Its times are microseconds since `began`.
pub(crate) struct Inbox {
    began: Instant,
    heard_us: Option<i64>,
    /// By client, how far our clock on a request's arrival was ahead of the page's on sending it.
    offsets_us: HashMap<u64, VecDeque<i64>>,
    /// By client, the number and time of its last input.
    last: HashMap<u64, (u64, i64)>,
    waiting: Vec<(i64, Stamp, Act)>,
}

impl Inbox {
    pub(crate) fn new() -> Self {
        let began = Instant::now();
        Self { began, heard_us: None, offsets_us: HashMap::new(), last: HashMap::new(), waiting: Vec::new() }
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.heard_us.is_some_and(|heard_us| self.now_us() - heard_us < SILENCE_US)
    }

    /// Notes a request that `client` sent at `clock_ms` by its own clock, and says when that was by ours.
    ///
    /// Weak Wi-Fi can hold a request for seconds, which shows against the quickest of those before it.
    pub(crate) fn hear(&mut self, client: u64, clock_ms: i64) -> i64 {
        let now_us = self.now_us();
        self.heard_us = Some(now_us);
        let offset_us = now_us.saturating_sub(clock_ms.saturating_mul(1000));
        let offsets_us = self.offsets_us.entry(client).or_default();
        let delays_us = offsets_us.iter().map(|earlier_us| offset_us.saturating_sub(*earlier_us));
        let delay_us = delays_us.filter(|delay_us| (0..MAX_DELAY_US).contains(delay_us)).max().unwrap_or(0);
        offsets_us.push_front(offset_us);
        offsets_us.truncate(OFFSETS);
        now_us - delay_us
    }

    /// Takes all of `inputs` that are new, or none.
    pub(crate) fn accept(&mut self, inputs: Vec<Posted>, sent_us: i64) -> Result<(), Refusal> {
        let too_long = |input: &Posted| match &input.act {
            Act::Typed(draft) | Act::Entered(draft) => draft.text.chars().count() > MAX_CHARS,
            Act::Tap(_) | Act::DoubleTap(_) => false,
        };
        if inputs.iter().any(too_long) {
            return Err(Refusal::TooLong);
        }
        if self.waiting.len() + inputs.len() > MAX_WAITING {
            return Err(Refusal::Full);
        }
        for input in inputs {
            let (seq, done_us) = self.last.entry(input.client).or_insert((0, i64::MIN));
            if input.seq > *seq {
                *seq = input.seq;
                // The network's jitter must not put an input before the one that it followed.
                *done_us = (*done_us).max(sent_us - i64::from(u32::try_from(input.age_ms).unwrap_or(u32::MAX)) * 1000);
                self.waiting.push((*done_us, input.stamp, input.act));
            }
        }
        Ok(())
    }

    /// What the field holds, if the tick has yet to learn it. A page that loads during a pause goes on from this.
    pub(crate) fn draft(&self, current: Option<Stamp>) -> Option<Draft> {
        self.waiting.iter().rev().filter(|(_, stamp, _)| Some(*stamp) == current).find_map(|(.., act)| match act {
            Act::Typed(draft) => Some(draft.clone()),
            Act::Entered(draft) => Some(Draft { field: draft.field, text: String::new() }),
            Act::Tap(_) | Act::DoubleTap(_) => None,
        })
    }

    /// Hands over what waits for the `current` attempt, on a clock that now reads `clock_us`.
    pub(crate) fn take(&mut self, current: Option<Stamp>, clock_us: u64) -> impl Iterator<Item = PhoneInput> {
        let now_us = self.now_us();
        self.waiting.extract_if(.., move |(_, stamp, _)| Some(*stamp) == current).map(move |(done_us, _, act)| {
            PhoneInput {
                time_us: clock_us.saturating_sub(now_us.abs_diff(done_us)),
                act: match act {
                    Act::Tap(id) => PhoneAct::Tap(id),
                    Act::DoubleTap(id) => PhoneAct::DoubleTap(id),
                    Act::Typed(draft) => PhoneAct::Typed(draft.text),
                    Act::Entered(draft) => PhoneAct::Entered(draft.text),
                },
            }
        })
    }

    /// Hands over what was done in any other attempt. Of a run of keystrokes, only the last text is worth keeping.
    pub(crate) fn take_late(&mut self, current: Option<Stamp>) -> Vec<Report> {
        let mut late = self.waiting.extract_if(.., |(_, stamp, _)| Some(*stamp) != current).peekable();
        let mut reports = Vec::new();
        while let Some((_, stamp, act)) = late.next() {
            let goes_on =
                |(_, next, act): &(_, Stamp, Act)| *next == stamp && matches!(act, Act::Typed(_) | Act::Entered(_));
            let (text, entered) = match act {
                Act::Typed(_) if late.peek().is_some_and(goes_on) => continue,
                Act::Typed(draft) => (Some(draft.text), false),
                Act::Entered(draft) => (Some(draft.text), true),
                Act::Tap(_) | Act::DoubleTap(_) => (None, false),
            };
            reports.push(Report::LateFromPhone { trial: stamp.trial, attempt: stamp.attempt, text, entered });
        }
        reports
    }

    fn now_us(&self) -> i64 {
        self.began.elapsed().as_micros() as i64
    }
}
