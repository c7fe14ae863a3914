//! Tells how long a dish keeps from how long it takes.

use super::{
    lexicon::{self, Class},
    words::{Word, has, starts_with},
};

const DAY_S: f64 = 86_400.0;
const KEEPS: &str = "leftover|leftovers|keeps|kept|stored|stores|lasts|stays|stay fresh|freezes|good for|fresh for|\
    will keep|will last|will stay|can be|may be|you can|you may|shelf life";
const PUTS_AWAY: &str = "store|keep|freeze|refrigerate|chill|fridge|refrigerator|freezer|airtight";
/// These make a dish, however long they take.
const MATURES: &str = "at least|before|until|marinate|ferment|soak|steep|infuse|rise|prove|proof|thaw|defrost|cure|\
    brine|mature|pickle|dry|leave|let|allow";

/// Whether a time, with the words around it, is how long the dish may be kept. One of over a day is, unless the
/// words show that it makes the dish.
pub fn is_shelf_life(row: &[Word], seconds: f64) -> bool {
    let is_cooking = row.iter().any(|word| lexicon::verb(&word.text).is_some_and(|verb| verb.class.heats()));
    let is_limit = has(row, "up to|at most|no more than|no longer than");
    match () {
        () if seconds > DAY_S => has(row, KEEPS) || has(row, "store|keep") || is_limit || !has(row, MATURES),
        () if is_cooking || has(row, "at least|until|take|takes|need|needs") => false,
        () if seconds == DAY_S && has(row, "store|keep") => true,
        () => has(row, KEEPS) || (has(row, PUTS_AWAY) && is_limit),
    }
}

/// Whether a sentence only says how to keep the dish: `Refrigerate leftovers within 2 hours.` `seconds` is the first
/// time in it.
pub fn is_advice(row: &[Word], seconds: Option<f64>) -> bool {
    let mut verbs = row.iter().filter_map(|word| lexicon::verb(&word.text));
    let is_only_keeping = verbs.clone().next().is_none() || starts_with(row, "store|keep|freeze|refrigerate|use|best");
    let is_for_later =
        has(row, "leftover|leftovers|within|months|month") || seconds.is_some_and(|it| is_shelf_life(row, it));
    is_only_keeping && is_for_later && !verbs.any(|verb| verb.class.heats() || verb.class == Class::Mix)
}
