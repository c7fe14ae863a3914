//! Tells how long a dish keeps from how long it takes.

use super::{
    lexicon::{self, Class},
    times,
    words::{Word, has, starts_with},
};

const DAY_S: f64 = 86_400.0;
const KEEPS: &str = "leftover|leftovers|keeps|kept|stored|stores|lasts|stays|stay fresh|freezes|frozen for|good for|\
    fresh for|will|can|could|may|shelf life|ahead|in advance";
const PUTS_AWAY: &str = "store|keep|freeze|refrigerate|chill|fridge|refrigerator|freezer|airtight";
/// These make a dish, however long they take.
const MATURES: &str = "at least|before|marinate|ferment|soak|steep|infuse|rise|prove|proof|thaw|defrost|cure|brine|\
    mature|pickle|dry|leave|let|allow";

/// Whether the time that some words state is how long the dish may be kept.
pub fn is_shelf_life(row: &[Word], seconds: f64) -> bool {
    let is_cooking = row.iter().any(|word| lexicon::verb(&word.text).is_some_and(|verb| verb.class.heats()));
    let is_limit = has(row, "up to|at most|no more than|no longer than") && !has(row, "at least|or up to|and up to");
    match () {
        () if seconds > DAY_S => has(row, KEEPS) || has(row, "store|keep") || is_limit || !has(row, MATURES),
        () if is_cooking || has(row, "at least|take|takes|need|needs") => false,
        () if seconds == DAY_S && has(row, "store|keep") => true,
        () => has(row, PUTS_AWAY) && is_limit || has(row, KEEPS) && (seconds >= 3600.0 || has(row, PUTS_AWAY)),
    }
}

/// Whether a sentence only says how to keep the dish: `Refrigerate leftovers within 2 hours.`
pub fn is_advice(row: &[Word], text: &str) -> bool {
    let is_work = |word: &Word| {
        let verb = lexicon::verb(&word.text);
        verb.is_some_and(|verb| verb.class.heats() || matches!(verb.class, Class::Mix | Class::Serve))
    };
    let is_for_later = has(row, "leftover|leftovers|within|months|month")
        || times::duration_s(text).is_some_and(|seconds| is_shelf_life(row, seconds));
    starts_with(row, "store|keep|freeze|refrigerate|use|eat|consume|best")
        && is_for_later
        && !row[1..].iter().any(is_work)
}
