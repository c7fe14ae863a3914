//! From paragraphs to sentences that each tell the cook to do something. Numbering is dropped, headings are set apart,
//! and remarks go with the sentence before them.

use std::ops::Range;

use sightline_text::{Splitter, is_stop};

use super::{
    keeping, lexicon, times,
    words::{Word, among, find, has, starts_with, words},
};
use crate::recipe::{Paragraph, Tag};

const RECIPES: Splitter = Splitter {
    abbreviations: "tsp tbsp tbs oz lb lbs approx appr ca pkg qt pt c t g e i eg ie in min mins hr hrs sec deg no f",
    exceptions: "fig",
};
const REMARK_STARTS: &str = "leftovers|will|keeps|lasts|this|that|these|it|it's|they|they're|the|there|you|\
    you'll|your|i|we|do not|don't|be|try|make sure|at this|no need|otherwise|makes|serves|yield|yields|can|if not|any";
/// A sentence with one of these before any command is a statement.
const STATES: &str = "is|are|will|can|may|might|should|does|do|keeps|stays|lasts|makes|tastes|freezes|goes|works";
/// What follows such a heading is no part of the method.
const AFTERWORDS: &str = "note|notes|tip|tips|variation|variations|storage|how to use|serving suggestions|nutrition";
const LONGEST_HEADING: usize = 7;

#[derive(Debug, Default)]
pub struct Sentence {
    pub text: String,
    /// By bytes of `text`.
    pub tags: Vec<(Range<usize>, Tag)>,
    /// Shown with it, and not acted on.
    pub remarks: String,
    /// The heading that it is the first under.
    pub heading: Option<String>,
    /// Whether its heading says that it is done meanwhile.
    pub is_meanwhile: bool,
}

pub fn sentences(paragraphs: &[Paragraph]) -> Vec<Sentence> {
    let (mut sentences, mut heading) = (Vec::<Sentence>::new(), None);
    let mut is_afterword = false;
    for paragraph in paragraphs {
        let title = words(paragraph.heading.as_ref().unwrap_or(&paragraph.text));
        is_afterword &= paragraph.heading.is_none();
        is_afterword |= !sentences.is_empty() && starts_with(&title, AFTERWORDS) && title.len() <= 3;
        if let Some(last) = sentences.last_mut().filter(|_| is_afterword) {
            last.remarks.extend([" ", &paragraph.text]);
            continue;
        }
        heading = paragraph.heading.clone().or(heading);
        for mut span in split(&paragraph.text) {
            span.start += numbering(&paragraph.text[span.clone()]);
            if let Some((title, rest)) = split_heading(&paragraph.text[span.clone()]) {
                heading = Some(title.to_owned());
                span.start = span.end - rest.len();
            }
            let text = paragraph.text[span.clone()].trim_end();
            let row = words(text);
            if !text.contains(char::is_alphabetic) || (heading.is_some() && row.iter().all(|word| word.in_brackets)) {
                continue;
            }
            let inside = paragraph.tags.iter().filter(|(tagged, _)| span.contains(&tagged.start));
            let tags: Vec<_> =
                inside.map(|(tagged, tag)| (tagged.start - span.start..tagged.end - span.start, tag.clone())).collect();
            let is_aside = |it: &&mut Sentence| starts_with(&words(&it.text), "meanwhile|while|in the meantime");
            let timed = sentences.iter_mut().rfind(|it| !is_aside(it));
            let is_during =
                |it: &&mut Sentence| times::stated(&it.text, true).is_some_and(|it| times::is_during(text, it.seconds));
            if let Some(timed) = timed.filter(is_during) {
                timed.remarks.extend([" ", text]);
                continue;
            }
            if let Some(last) = sentences.last_mut().filter(|_| keeping::is_advice(&row, times::duration_s(text))) {
                last.remarks.extend([" ", text]);
                continue;
            }
            match sentences.last_mut().filter(|_| heading.is_none()) {
                Some(last) if gives_time(&row, text) && times::stated(&last.text, true).is_none() => {
                    last.text.extend([" ", text]);
                }
                Some(last) if is_remark(&row, text) => last.remarks.extend([" ", text]),
                _ => sentences.push(Sentence {
                    is_meanwhile: heading
                        .as_deref()
                        .is_some_and(|title| has(&words(title), "meanwhile|meantime|while")),
                    text: text.into(),
                    tags,
                    remarks: String::new(),
                    heading: heading.take(),
                }),
            }
        }
    }
    sentences
}

/// At full stops and semicolons that are outside brackets and end no abbreviation.
fn split(text: &str) -> Vec<Range<usize>> {
    let row = words(text);
    let (mut spans, mut start) = (Vec::new(), 0);
    for (at, pair) in row.windows(2).enumerate() {
        let (gap, next) = (&text[pair[0].span.end..pair[1].span.start], &text[pair[1].span.clone()]);
        let is_inside = pair[0].in_brackets && !gap.contains(')');
        let is_capital = next.starts_with(char::is_uppercase);
        let is_verb = row[at + 1..]
            .iter()
            .find(|word| !lexicon::is_adverb(&word.text))
            .is_some_and(|word| lexicon::verb(&word.text).is_some());
        let ends = match () {
            () if gap.contains(';') => is_verb || starts_with(&row[at + 1..], "meanwhile|while"),
            () if !gap.contains(is_stop) || gap.contains(',') => false,
            () if is_run_on_number(text, &row, at + 1) => true,
            () if !gap.contains(' ') => is_capital && pair[1].text.len() > 1 && (is_verb || pair[0].text.len() > 1),
            () if RECIPES.is_abbreviation(&pair[0].text) => {
                is_capital
                    && (is_verb
                        || among(&pair[0].text, "min mins hr hrs f")
                        || among(&pair[1].text, "in meanwhile while once when"))
            }
            () => true,
        };
        if ends && !is_inside {
            let end = pair[0].span.end + gap.rfind(' ').unwrap_or(gap.len());
            spans.push(start..end);
            start = end;
        }
    }
    spans.push(start..text.len());
    spans
}

/// The `2` in `Chop the onion.2. Boil the rice`, but not in `1.2 kg`.
fn is_run_on_number(text: &str, row: &[Word], at: usize) -> bool {
    let (number, Some(next)) = (&row[at], row.get(at + 1)) else { return false };
    number.text.len() <= 2
        && number.text.chars().all(|letter| letter.is_ascii_digit())
        && text[number.span.end..].starts_with(['.', ')', ':'])
        && text[next.span.start..].starts_with(char::is_uppercase)
        && (!row[at - 1].text.ends_with(char::is_numeric) || row[at - 1].text.len() > 2)
}

/// The length of what goes before the words: spaces, a bullet, `2)` or `Step 2:`.
fn numbering(text: &str) -> usize {
    let rest = text.trim_start_matches([' ', '-', '–', '•', '*', '·', '.']);
    let step = rest.get(..4).filter(|word| word.eq_ignore_ascii_case("step")).map(|_| rest[4..].trim_start());
    let digits = step.unwrap_or(rest.strip_prefix('(').unwrap_or(rest));
    let after = digits.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_marked =
        after.starts_with([')', ':']) || (after.starts_with('.') && !after[1..].starts_with(char::is_numeric));
    let is_number = after.len() < digits.len() && (step.is_some() || is_marked);
    text.len() - if is_number { after.trim_start_matches([')', ':', '.', '-', '–', ' ']) } else { rest }.len()
}

/// `For the sauce: …`, `ICING` or `Meanwhile, make the dressing.`, and what follows it.
fn split_heading(text: &str) -> Option<(&str, &str)> {
    let (title, rest) = text.split_once(':').map_or((text, ""), |(title, rest)| (title, rest.trim_start()));
    let row = words(title);
    let own = &row[usize::from(starts_with(&row, "meanwhile|now|next|first"))..];
    let is_instruction = row.iter().any(|word| lexicon::verb(&word.text).is_some());
    let is_heading = match () {
        () if row.is_empty() || row.len() > LONGEST_HEADING || times::duration_s(title).is_some() => false,
        () if text.contains(':') && starts_with(own, "for|to|make|prepare") => true,
        () if text.contains(':') => !is_instruction && !starts_with(&row, "note|notes|tip|tips|nb|optional"),
        () if starts_with(own, "make the|for the|to make the") => {
            own.len() == 3 || (own.len() == 4 && !title.contains(','))
        }
        () => !is_instruction && row.len() <= 3 && title.contains(char::is_uppercase) && title == title.to_uppercase(),
    };
    is_heading.then_some((title, rest))
}

/// `This takes about 10 minutes.`
fn gives_time(row: &[Word], text: &str) -> bool {
    let is_about_the_last = starts_with(row, "about|approx|around|approximately|roughly")
        || row.iter().all(|word| word.in_brackets)
        || (starts_with(row, "this|that|it|they|should|takes") && has(row, "take|takes|need|needs"));
    is_about_the_last && times::stated(text, false).is_some()
}

fn is_remark(row: &[Word], text: &str) -> bool {
    let is_labelled = starts_with(row, "note|notes|tip|tips|nb") && row.get(1).is_some_and(|next| next.after_pause);
    let is_aside = row.iter().all(|word| word.in_brackets) || starts_with(row, "or|alternatively") || is_labelled;
    let is_optional = has(row, "can|could|may|might|will keep|will last|keeps|lasts|take|takes|leftovers");
    // `The next day, bake it` and `You then add the eggs` are instructions for all that.
    let is_command = |at: usize| {
        lexicon::verb(&row[at].text).is_some() && (row[at].after_pause || among(&row[at - 1].text, "then now"))
    };
    let is_wait = has(row, "need|needs|must|should|has to|have to") && times::stated(text, true).is_some();
    let is_statement = is_optional || (!is_wait && !(1..row.len()).any(is_command));
    let opening = &row[..(1..row.len()).find(|&at| row[at].after_pause).unwrap_or(row.len())];
    let is_led =
        |word: &Word| lexicon::verb(&word.text).is_some() || among(&word.text, "once when if after while as until");
    let has_subject = find(opening, STATES).is_some_and(|at| !opening[..at].iter().any(is_led));
    is_aside || ((starts_with(row, REMARK_STARTS) || has_subject) && is_statement)
}
