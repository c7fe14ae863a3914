//! Times in prose: `for 1 to 2 minutes`, `an hour and a half`, `8 minutes on each side`.

use std::{ops::Range, sync::LazyLock};

use regex::{Captures, Regex};

use super::{
    keeping, lexicon,
    words::{Word, among, has, starts_with, words},
};

const NUMBER_WORDS: [(&str, f64); 28] = [
    ("a couple of", 2.0),
    ("a couple", 2.0),
    ("a few", 3.0),
    ("several", 5.0),
    ("half an", 0.5),
    ("half a", 0.5),
    ("a half", 0.5),
    ("a quarter of an", 0.25),
    ("forty five", 45.0),
    ("twenty five", 25.0),
    ("fifteen", 15.0),
    ("twenty", 20.0),
    ("thirty", 30.0),
    ("forty", 40.0),
    ("fifty", 50.0),
    ("sixty", 60.0),
    ("ninety", 90.0),
    ("twelve", 12.0),
    ("ten", 10.0),
    ("nine", 9.0),
    ("eight", 8.0),
    ("seven", 7.0),
    ("six", 6.0),
    ("five", 5.0),
    ("four", 4.0),
    ("three", 3.0),
    ("two", 2.0),
    ("one", 1.0),
];
const FRACTIONS: [(char, f64); 5] = [('½', 0.5), ('¼', 0.25), ('¾', 0.75), ('⅓', 1.0 / 3.0), ('⅔', 2.0 / 3.0)];
const OVERNIGHT_S: f64 = 8.0 * 3600.0;

/// Units are also known in the commonest other languages, whose recipes then keep their times.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let spelled = NUMBER_WORDS.map(|(word, _)| word.replace(' ', "[ -]")).join("|");
    let fraction = "(?:[0-9]+[ -])?[0-9]+[/⁄][0-9]+|(?:[0-9]+ ?)?[½¼¾⅓⅔]";
    let number =
        format!(r"(?:[0-9]+(?::[0-5][0-9]){{1,2}}|{fraction}|[0-9]*[.,]?[0-9]+|(?-u:\b)(?:{spelled}|another|an|a) ?)");
    let range_end = format!("(?: ?(?:-|–|—|to|or|and|bis|à) ?(?<high>{number}))");
    let (filler, night) = ("(?:(?:more|further|additional|extra|full|good) )", "(?<night>overnight)");
    let units = "seconds?|secs?|se[ckg][ou]nd[a-z]+|s|minut[a-z]*|mins?|m|hours?|hrs?|h|heures?|horas?|stunden?|std|\
        ore|days?|weeks?";
    let rest = r"(?:(?<minutes>[0-9][0-9])(?:min|m)?)?(?-u:\b)(?<and_half> and a half)?";
    let pattern =
        format!(r"(?i)(?<low>{number}){range_end}??(?<half> ?and a half)?[ -]?{filler}?(?<unit>{units}){rest}|{night}");
    Regex::new(&pattern).expect("the pattern is fixed")
});

/// A time in a text.
#[derive(Debug, Clone)]
struct Found {
    span: Range<usize>,
    seconds: f64,
    /// What had to be assumed.
    doubt: Option<&'static str>,
}

/// How long a text says that its step takes.
#[derive(Debug, Clone)]
pub struct Stated {
    pub seconds: f64,
    pub doubt: Option<&'static str>,
    /// Where it starts to say so.
    pub at: usize,
}

/// The first time in a text, whatever it is the time of.
pub fn duration_s(text: &str) -> Option<f64> {
    all(text).first().map(|found| found.seconds)
}

/// The time in `After 10 minutes, turn it` or `Turn it after 10 minutes`.
pub fn delay_s(text: &str) -> Option<f64> {
    let found = all(text).into_iter().next()?;
    let before = words(&text[..found.span.start]);
    let near = &before[before.len().saturating_sub(3)..];
    (has(near, "after") && !has(near, "for")).then_some(found.seconds)
}

/// Whether a text puts what it says inside a span of so many seconds, as `halfway through` does.
pub fn is_during(text: &str, seconds: f64) -> bool {
    let row = words(text);
    let is_cooking = |at: usize| {
        let leads = at == 0 || row[at].after_pause || among(&row[at - 1].text, "and then");
        leads && lexicon::verb(&row[at].text).is_some_and(|verb| verb.class.heats())
    };
    let is_inside = match delay_s(text) {
        Some(delay_s) => delay_s < seconds,
        None if has(&row, "before the end|before it is done|minutes into") => return true,
        None if has(&row, "the last|the final|last few|every") => duration_s(text).is_some_and(|it| it < seconds),
        None => has(&row, DURING) && !has(&row, "fill|full|up"),
    };
    is_inside && stated(text, true).is_none() && !(0..row.len()).any(is_cooking)
}

const DURING: &str = "halfway|half way|midway|partway|occasionally|from time to time|now and then|during cooking|\
    during baking|during the cooking|during the baking|while cooking|while baking";

/// A whole number in figures or in a word.
pub fn count(word: &str) -> Option<usize> {
    word.parse().ok().or_else(|| NUMBER_WORDS.iter().find(|it| it.0 == word).map(|it| it.1 as usize))
}

/// Times that are intervals, limits, alternatives or shelf lives do not count. Those that follow each other add up.
/// `overnight` counts only if the step `lasts` anyway, and so does a time that comes `before` something.
pub fn stated(text: &str, lasts: bool) -> Option<Stated> {
    let (mut total, mut end) = (None::<Stated>, 0);
    for found in all(text) {
        let (between, after) = (words(&text[end..found.span.start]), words(&text[found.span.end..]));
        let just_before = &between[between.len().saturating_sub(3)..];
        let is_other = has(just_before, "every|within|last|final|after|first")
            && just_before.last().is_none_or(|it| it.text != "for")
            || starts_with(&after, "ahead|in advance|earlier|intervals|increments|bursts|at a time|old|into")
            || (!lasts && !has(just_before, "for") && (starts_with(&after, "before") || found.doubt == Some(NIGHT)))
            || (has(just_before, "up to") && (total.is_some() || found.seconds > 4.0 * 3600.0));
        let is_own = |word: &&Word| !word.after_pause && !among(&word.text, "and or then");
        let around: Vec<Word> = between.iter().chain(after.iter().take_while(is_own)).cloned().collect();
        let is_other = is_other || keeping::is_shelf_life(&around, found.seconds);
        let restates = || {
            let adds = has(&between, "and|then|plus|another|further") && !has(&between, "or|if|about|around");
            !adds || text[end..found.span.start].contains('(') || has(&after[..after.len().min(3)], "total|all")
        };
        let is_restated = total.is_some() && restates();
        if !is_other && !is_restated {
            let both_sides = has(&after[..after.len().min(4)], "each side|per side|a side|either side")
                || (total.is_none() && has(&between, "each side"));
            let seconds = found.seconds * if both_sides { 2.0 } else { 1.0 };
            let doubt = both_sides.then_some("the stated time, for each of two sides").or(found.doubt);
            total = Some(match total {
                Some(total) => {
                    Stated { seconds: total.seconds + seconds, doubt: Some("the stated times, added"), ..total }
                }
                None => Stated { seconds, doubt, at: found.span.start },
            });
        }
        end = found.span.end;
    }
    total.filter(|total| total.seconds > 0.0)
}

const NIGHT: &str = "overnight is taken as 8 hours";

fn all(text: &str) -> Vec<Found> {
    let mut times: Vec<Found> = Vec::new();
    let mut last_unit_s = 0.0;
    for (found, unit_s) in TIME.captures_iter(text).filter_map(|captures| read(&captures)) {
        let between = times.last().map(|last| text[last.span.end..found.span.start].trim_matches([' ', ',', '.']));
        match (times.last_mut(), between) {
            // `1 hour and 30 minutes`
            (Some(last), Some("" | "and")) if unit_s < last_unit_s => {
                (last.span.end, last.seconds) = (found.span.end, last.seconds + found.seconds);
            }
            // `45 minutes to 1 hour`, but not `1 hour to overnight`
            (Some(last), Some("to" | "-" | "–")) if found.doubt != Some(NIGHT) => {
                *last = Found { span: last.span.start..found.span.end, doubt: Some(RANGE), ..found };
            }
            _ => times.push(found),
        }
        last_unit_s = unit_s;
    }
    times
}

const RANGE: &str = "the longer end of the stated range";

/// With the seconds in its unit.
fn read(captures: &Captures) -> Option<(Found, f64)> {
    let span = captures.get(0)?.range();
    if captures.name("night").is_some() {
        return Some((Found { span, seconds: OVERNIGHT_S, doubt: Some(NIGHT) }, OVERNIGHT_S));
    }
    let part = |name: &str| captures.name(name).map(|part| part.as_str().trim().to_lowercase());
    let (low, unit) = (part("low")?, part("unit")?);
    let is_spelled = low.starts_with(|letter: char| letter.is_ascii_alphabetic());
    // Neither `a second bowl` nor `as` is a time.
    if is_spelled && (unit.len() < 3 || unit == "second" || unit == "ore") {
        return None;
    }
    let unit_s = match unit.chars().next()? {
        'w' => 7.0 * 86_400.0,
        'd' => 86_400.0,
        'h' | 'o' => 3600.0,
        's' if unit.starts_with("st") => 3600.0,
        'm' => 60.0,
        _ => 1.0,
    };
    let (low_count, high_count) = (number(&low)?, part("high").and_then(|high| number(&high)));
    let half = if part("half").or_else(|| part("and_half")).is_some() { 0.5 } else { 0.0 };
    let minutes = part("minutes").and_then(|minutes| number(&minutes)).unwrap_or(0.0);
    // A high end that is under 1 is a fraction more: `1 and 1/2 hours`.
    let (count, doubt) = match high_count {
        Some(high) if high < 1.0 && high < low_count => (low_count + high, None),
        // A lower second number is not the end of a range: `at 350 and 20 minutes later`.
        Some(high) => (high, (high > low_count).then_some(RANGE)),
        None => (low_count, ["a few", "several"].contains(&low.as_str()).then_some("the stated time is vague")),
    };
    Some((Found { span, seconds: ((count + half) * unit_s + minutes * 60.0).round(), doubt }, unit_s))
}

fn number(text: &str) -> Option<f64> {
    if text.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        let spelled = text.replace('-', " ");
        return Some(NUMBER_WORDS.iter().find(|(word, _)| *word == spelled).map_or(1.0, |(_, value)| *value));
    }
    // As on a clock: `1:30 hours`.
    if let Some((whole, sixtieths)) = text.split_once(':') {
        return Some(number(whole)? + number(sixtieths)? / 60.0);
    }
    let part = |part: &str| -> Option<f64> {
        if let Some((whole, fraction)) =
            FRACTIONS.iter().find_map(|&(sign, value)| Some((part.strip_suffix(sign)?, value)))
        {
            return Some(whole.parse().unwrap_or(0.0) + fraction);
        }
        match part.split_once(['/', '⁄']) {
            // `10/15 minutes` is a range.
            Some((above, below)) => match (above.parse::<f64>().ok()?, below.parse::<f64>().ok()?) {
                (above, below) if above >= 4.0 && below > above => Some(below),
                (above, below) => Some(above / below),
            },
            None => part.strip_prefix(',').unwrap_or(part).replace(',', ".").parse().ok(),
        }
    };
    text.split([' ', '-']).map(part).sum::<Option<f64>>().filter(|number| number.is_finite())
}
