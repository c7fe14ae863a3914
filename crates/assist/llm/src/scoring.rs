//! Scores a model on a task's own prompts, for the rules that it keeps and for its delay.

use serde::Serialize;
use sightline_settings::Settings;
use sightline_tick::{Answer, Fault, Probe};

use crate::{Error, check::ask_patiently};

/// A model will do if it gives this share of what is wanted, and the first of it this soon.
const LEAST_SHARE: f64 = 2.0 / 3.0;
const LONGEST_WAIT_S: f64 = 3.0;

/// How a model did on the probes of one prompt.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Score {
    /// The prompt's name.
    pub prompt: String,
    /// As its server calls it.
    pub model: String,
    /// How many were made.
    pub requests: usize,
    /// How many answers the task wanted of them.
    pub wanted: usize,
    /// How many it got that keep its rules.
    pub kept: usize,
    /// The median wait for something to show: the first good line or sentence, or the end of an answer in JSON.
    pub wait_s: f64,
    /// The median time of a whole answer.
    pub whole_s: f64,
    /// Why it will not do. Empty if it will.
    pub faults: Vec<&'static str>,
}

/// Asks every probe, which must all be of one prompt. Blocks, and fails if the server does.
pub fn score(settings: &Settings, probes: &[Probe]) -> Result<Score, Error> {
    let (mut model, mut kept, mut waits_us, mut wholes_us) = (String::new(), 0, Vec::new(), Vec::new());
    for Probe { request, wanted, count } in probes {
        let Answer { result, cost } = ask_patiently(settings, request.clone())?;
        let text = match result {
            Ok(text) => text,
            Err(failure) if failure.fault == Fault::Cut => failure.text,
            Err(failure) if matches!(failure.fault, Fault::Malformed | Fault::Refused) => String::new(),
            Err(failure) => return Err(Error::Request(failure.message)),
        };
        kept += if text.is_empty() { 0 } else { count(&text).min(*wanted) };
        let first_us = cost.first_text_us.filter(|_| request.schema.is_none()).unwrap_or(cost.latency_us);
        let share = share_until_usable(&text, |start| count(start) > 0);
        waits_us.push(first_us + (share * cost.latency_us.saturating_sub(first_us) as f64) as u64);
        wholes_us.push(cost.latency_us);
        model = cost.model;
    }
    let [wait_s, whole_s] = [waits_us, wholes_us].map(median_s);
    let wanted = probes.iter().map(|probe| probe.wanted).sum();
    let faults = [
        (kept as f64 + 1e-9 < LEAST_SHARE * wanted as f64, "breaks too many rules"),
        (wait_s > LONGEST_WAIT_S, "is too slow"),
    ];
    let faults = faults.into_iter().filter_map(|(holds, fault)| holds.then_some(fault)).collect();
    let prompt = probes.first().map(|probe| probe.request.purpose.clone()).unwrap_or_default();
    Ok(Score { prompt, model, requests: probes.len(), wanted, kept, wait_s, whole_s, faults })
}

/// How much of an answer must have come before a line or a sentence of it can be used. Tokens come at an even pace.
fn share_until_usable(text: &str, is_usable: impl Fn(&str) -> bool) -> f64 {
    let end = text.match_indices(['\n', '.']).map(|(at, _)| at + 1).find(|&end| is_usable(&text[..end]));
    end.map_or(1.0, |end| end as f64 / text.len() as f64)
}

fn median_s(mut times_us: Vec<u64>) -> f64 {
    times_us.sort_unstable();
    let at = |place: usize| times_us.get(place).map_or(0.0, |time_us| *time_us as f64 / 1e6);
    (at(times_us.len().saturating_sub(1) / 2) + at(times_us.len() / 2)) / 2.0
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_wait_lasts_until_the_first_line_that_can_be_used_is_complete() {
        let share = |text| super::share_until_usable(text, |start| start.contains("oak"));
        assert_eq!([share("oak\nelm\nash\nfir\n"), share("elm\noak\nash\nfir\n"), share("elm\nash")], [0.25, 0.5, 1.0]);
    }
}
