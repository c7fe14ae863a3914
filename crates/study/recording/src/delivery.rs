//! Whether a trial's assistant answered, told from its events. A live run and the tables count in the same way.

use std::collections::BTreeMap;

use serde_json::Value;
use sightline_tick::TICK_HZ;

/// The share of a trial's requests, or of its time with the gaze, that may fail unless the study says otherwise.
pub const USUAL_MAX_UNDELIVERED: f64 = 0.2;

/// A request that is given up sooner was not wanted any more, and one that is given up later was waited for in vain.
const PATIENCE_TICKS: u64 = 5 * TICK_HZ;
/// The assistant is gone when so many requests in a row have failed, or when nothing has come for so long.
const GONE_AFTER_FAILURES: u32 = 3;
const GONE_AFTER_TICKS: u64 = 30 * TICK_HZ;
/// No second try mends these.
const LASTING: [&str; 4] = ["unconfigured", "unreachable", "key", "quota"];

/// Why a trial did not get its treatment, if it did not. It takes how many requests there were and how many went
/// unanswered, the ticks without gaze and in all, and the share of either that may fail.
pub fn undelivered((requests, unanswered): (u32, u32), (lost, ticks): (u64, u64), limit: f64) -> Option<String> {
    let lost_share = lost as f64 / ticks.max(1) as f64;
    match f64::from(unanswered) / f64::from(requests.max(1)) > limit {
        true => Some(format!("the model left {unanswered} of {requests} requests unanswered")),
        false => (lost_share > limit)
            .then(|| format!("the eye tracker was silent or frozen for {:.0}% of it", 100.0 * lost_share)),
    }
}

/// The requests of one attempt at a trial. Times are ticks of the trial's own clock.
#[derive(Debug, Clone, Default)]
pub struct Delivery {
    /// When each open request to a model was made, and whether anybody waits for it.
    open: BTreeMap<u64, (u64, bool)>,
    /// Answered, and unanswered.
    closed: [u32; 2],
    /// A conversation asks again as a sentence grows, so each turn is one request: when it was first made, and whether
    /// any suggestion came of it.
    turns: BTreeMap<u64, (u64, bool)>,
    turn_of_query: BTreeMap<u64, u64>,
    failures_in_a_row: u32,
    /// When something was first waited for that no answer of any kind has followed.
    silent_since: Option<u64>,
    last_failure: String,
}

impl Delivery {
    /// Takes in an event of the trial.
    pub fn add(&mut self, now: u64, kind: &str, data: &Value) {
        let number = |name: &str| data[name].as_u64().unwrap_or_default();
        match kind {
            // Reading ahead says nothing of whether the participant is answered.
            "model_asked" if data["max_tokens"] == 0 => {}
            "model_asked" => {
                let is_awaited = data["priority"] != "background";
                self.open.insert(number("request"), (now, is_awaited));
                self.silent_since = self.silent_since.or(is_awaited.then_some(now));
            }
            "model_answered" | "model_failed" | "model_interrupted" => {
                let Some((_, is_awaited)) = self.open.remove(&number("request")) else { return };
                let fault = data["fault"].as_str().unwrap_or_default();
                // An answer that ran to its limit was given all the same.
                if fault.is_empty() || fault == "cut" && data["text"] != "" {
                    self.closed[0] += 1;
                    self.recover();
                } else if is_awaited || !["deadline", "crowded"].contains(&fault) {
                    self.closed[1] += 1;
                    self.fail(data, LASTING.contains(&fault));
                }
            }
            "model_cancelled" => {
                let asked = self.open.remove(&number("request"));
                let was_in_vain = asked.is_some_and(|(then, is_awaited)| is_awaited && now >= then + PATIENCE_TICKS);
                self.closed[1] += u32::from(was_in_vain);
                self.failures_in_a_row += u32::from(was_in_vain);
                self.silent_since.take_if(|_| !self.open.values().any(|(_, is_awaited)| *is_awaited));
            }
            "query" if data["turn"].is_u64() => {
                self.turns.entry(number("turn")).or_insert((now, false));
                self.turn_of_query.insert(number("number"), number("turn"));
                self.silent_since.get_or_insert(now);
            }
            "suggestion" | "suggestion_kept" | "suggestion_dropped" => {
                let turn = self.turn_of_query.get(&number("number")).and_then(|turn| self.turns.get_mut(turn));
                turn.into_iter().for_each(|(_, is_answered)| *is_answered |= kind != "suggestion_dropped");
                self.recover();
            }
            "suggestion_failed" => self.fail(data, false),
            _ => {}
        }
    }

    /// How many requests there were by the time `now`, and how many of them went unanswered.
    pub fn count(&self, now: u64) -> (u32, u32) {
        let is_overdue = |then: u64| now >= then + PATIENCE_TICKS;
        let waiting = self.open.values().filter(|&&(then, is_awaited)| is_awaited && is_overdue(then)).count() as u32;
        let turns = || self.turns.values().filter(|&&(then, is_answered)| is_answered || is_overdue(then));
        let unanswered = self.closed[1] + waiting + turns().filter(|(_, is_answered)| !is_answered).count() as u32;
        (self.closed[0] + self.closed[1] + waiting + turns().count() as u32, unanswered)
    }

    /// Why the assistant must be taken to be gone, if it must. Telling it starts the count afresh.
    pub fn take_outage(&mut self, now: u64) -> Option<String> {
        let is_silent = self.silent_since.is_some_and(|since| now >= since + GONE_AFTER_TICKS);
        if self.failures_in_a_row < GONE_AFTER_FAILURES && !is_silent {
            return None;
        }
        let cause = std::mem::take(&mut self.last_failure);
        self.recover();
        Some(if cause.is_empty() { "its server does not answer in time".into() } else { cause })
    }

    fn fail(&mut self, data: &Value, is_lasting: bool) {
        self.failures_in_a_row += if is_lasting { GONE_AFTER_FAILURES } else { 1 };
        self.last_failure = data["message"].as_str().unwrap_or_default().into();
        self.silent_since = None;
    }

    fn recover(&mut self) {
        (self.failures_in_a_row, self.silent_since) = (0, None);
        self.last_failure.clear();
    }
}
