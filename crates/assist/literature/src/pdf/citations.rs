//! Finds citations in running text, and the entries of the bibliography that they stand for.

use std::{collections::BTreeSet, ops::Range};

use unicode_normalization::UnicodeNormalization;

use super::fields::years;
use crate::{
    paper::{Paper, family_name},
    text::{folded, pattern, words},
};

/// The most references that a range such as `[3–9]` may span.
const WIDEST_RANGE: usize = 60;
/// The most words from a citation's first name to its year.
const LONGEST_NAMES: usize = 14;

/// The bytes of a citation, and the places of what it cites in the bibliography.
pub(crate) type Link = (Range<usize>, Vec<usize>);

/// The citations in the `body` parts of `text`, in order. A paper keeps to one style: that which reaches most entries.
pub(super) fn link(text: &str, body: &[Range<usize>], references: &[Paper], labels: &[Option<String>]) -> Vec<Link> {
    let authors = Vec::from_iter(references.iter().map(Authors::of));
    let labels = Vec::from_iter(labels.iter().map(|label| label.as_deref().map(folded)));
    let place = |label: &str| labels.iter().position(|own| own.as_deref() == Some(label));
    let styles: [&dyn Fn(&str) -> Vec<Link>; 5] = [
        &|part| by_number(part, Numbers::Brackets, &place),
        &|part| by_author(part, &authors),
        &|part| by_key(part, &place),
        &|part| by_number(part, Numbers::Raised, &place),
        &|part| by_number(part, Numbers::Parentheses, &place),
    ];
    let found = styles.map(|style| {
        let links = body.iter().flat_map(|part| {
            style(&text[part.clone()])
                .into_iter()
                .map(|(at, cites)| (part.start + at.start..part.start + at.end, cites))
        });
        Vec::from_iter(links)
    });
    // Footnotes and equations are numbered too, so the last two styles must win clearly.
    let reach = |(style, links): &(usize, Vec<Link>)| {
        BTreeSet::from_iter(links.iter().flat_map(|(_, cites)| cites)).len() * if *style < 3 { 2 } else { 1 }
    };
    found.into_iter().enumerate().rev().max_by_key(reach).map(|(_, links)| links).unwrap_or_default()
}

/// The citations in a sentence that comes without its bibliography, but is known to cite each of `cited`.
pub(crate) fn link_loosely(text: &str, cited: &[&Paper]) -> Vec<Link> {
    let shapes = pattern!(
        r"\[[0-9][0-9,; –-]*\]|\([0-9]{1,3}(?:[,;–-] ?[0-9]{1,3})*\)|[A-Z][^ ,;()\[\]]+(?: (?:and|&) [A-Z][^ ,;()]+| et\.? al\.?)?(?:,? ?\((?:19|20)[0-9]{2}[a-z]?\)|,? (?:19|20)[0-9]{2}[a-z]?)"
    );
    let mut links = Vec::from_iter(shapes.find_iter(text).map(|found| (found.range(), Vec::new())));
    for (at, paper) in cited.iter().enumerate() {
        let fits = |bytes: &Range<usize>| {
            let mark = folded(&text[bytes.clone()]);
            let has_author = paper.authors.first().is_none_or(|first| mark.contains(&folded(family_name(first))));
            has_author && paper.year.is_some_and(|year| mark.contains(&year.to_string()))
        };
        let is_only = links.len() == 1 && !text[links[0].0.clone()].contains(char::is_alphabetic);
        // Where two citations fit, neither is claimed.
        if let [(_, cites)] = &mut Vec::from_iter(links.iter_mut().filter(|(bytes, _)| is_only || fits(bytes)))[..] {
            cites.push(at);
        }
    }
    links
}

#[derive(Clone, Copy, PartialEq)]
enum Numbers {
    Brackets,
    Parentheses,
    Raised,
}

fn by_number(text: &str, style: Numbers, place: &dyn Fn(&str) -> Option<usize>) -> Vec<Link> {
    let shape = match style {
        Numbers::Brackets => pattern!(
            r"\[(?:(?:e\.g\.|see|cf\.|see also),? )?( ?[0-9]+(?:(?: ?[,;–—−-]+ ?|\] ?[–—−-] ?\[|,? and )[0-9]+)*) ?(?:[,:] ?[A-Za-z§][^\[\]]{0,30})?\]"
        ),
        Numbers::Parentheses => pattern!(r"\(([0-9]+(?: ?[,;–—−-] ?[0-9]+)*)\)"),
        Numbers::Raised => pattern!(r"([⁰¹²³⁴-⁹]+(?:[,–—−-] ?[⁰¹²³⁴-⁹]+)*)"),
    };
    let link = |found: regex::Captures| {
        let whole = found.get(0)?;
        let before = &text[..whole.start()];
        // Powers, and the numbers of equations.
        let is_other = match style {
            Numbers::Brackets => false,
            Numbers::Parentheses => pattern!(r"(?:[Ee]q(?:uation|n)?s?\.? |[A-Za-z0-9])$").is_match(before),
            Numbers::Raised => {
                before.is_empty() || pattern!(r"(?:[0-9−]|(?:^|[ (/])(?:[A-Za-zχη]|[cmkµ]m))$").is_match(before)
            }
        };
        let mut cites = Vec::new();
        for item in String::from_iter(found[1].nfkc()).replace("and", ",").split([',', ';']) {
            let ends = Vec::from_iter(words(item).filter_map(|digits| digits.parse::<usize>().ok()));
            let (&first, &last) =
                ends.first().zip(ends.last()).filter(|(first, last)| first <= last && *last - *first < WIDEST_RANGE)?;
            // An interval such as [0, 1] has a number that no reference has.
            place(&first.to_string()).and(place(&last.to_string()))?;
            cites.extend((first..=last).filter_map(|number| place(&number.to_string())));
        }
        (!is_other).then(|| (whole.range(), cites))
    };
    shape.captures_iter(text).filter_map(link).collect()
}

fn by_key(text: &str, place: &dyn Fn(&str) -> Option<usize>) -> Vec<Link> {
    let link = |found: regex::Match| {
        let keys = found.as_str().split([',', ';']).map(folded).filter(|key| key.contains(char::is_alphabetic));
        let cites = place(&folded(found.as_str()))
            .map_or_else(|| Vec::from_iter(keys.filter_map(|key| place(&key))), |one| vec![one]);
        (!cites.is_empty() && found.as_str().contains(char::is_alphabetic)).then(|| (found.range(), cites))
    };
    pattern!(r"\[[^\[\]]{2,200}\]").find_iter(text).filter_map(link).collect()
}

/// What an author-year citation may say of an entry.
struct Authors {
    /// The folded words of each name. Those of the first are what a citation starts with.
    names: Vec<Vec<String>>,
    family: String,
    years: Vec<(i32, Option<char>)>,
}

impl Authors {
    fn of(paper: &Paper) -> Self {
        let parts = |name: &str| Vec::from_iter(name.split([' ', ',']).map(folded).filter(|word| word.len() > 1));
        let mut years = Vec::from_iter(years(paper.printed.as_deref().unwrap_or_default()));
        if let Some(year) = paper.year.filter(|year| years.iter().all(|(own, _)| own != year)) {
            years.insert(0, (year, None));
        }
        let family = paper.authors.first().and_then(|name| parts(family_name(name)).pop()).unwrap_or_default();
        Self { names: paper.authors.iter().map(|name| parts(name)).collect(), family, years }
    }

    /// How well the entry fits the names before a year, and at which of them the citation starts.
    fn fit(&self, said: &[(usize, String)], year: i32, letter: Option<char>) -> Option<(i32, usize)> {
        let rank = self.years.iter().position(|(own, _)| *own == year)?;
        let own_letter = self.years[rank].1;
        if letter.is_some() && own_letter.is_some() && letter != own_letter {
            return None;
        }
        let is_own = |word: &String| self.names.iter().flatten().any(|own| own == word);
        let is_filler = |word: &String| ["and", "et", "al", "etal", "colleagues", ""].contains(&word.as_str());
        // An entry may have no authors, and a symbol folds to no letters.
        let family = (0..said.len())
            .filter(|_| !self.family.is_empty())
            .find(|at| said[*at].1 == self.family && said[*at..].iter().all(|(_, it)| is_own(it) || is_filler(it)))?;
        // The second author of another paper.
        if family > 1
            && ["and", ""].contains(&said[family - 1].1.as_str())
            && !said[family - 2].1.is_empty()
            && said.len() == family + 1
            && self.names.len() > 1
        {
            return None;
        }
        let first = family - said[..family].iter().rev().take_while(|(_, word)| self.names[0].contains(word)).count();
        let named = 1 + self
            .names
            .iter()
            .skip(1)
            .filter(|name| said[family + 1..].iter().any(|(_, word)| name.contains(word)))
            .count();
        let has_more = said[family..].iter().any(|(_, word)| ["al", "etal", "colleagues"].contains(&word.as_str()));
        let is_count_right = if has_more { self.names.len() > named + 1 } else { self.names.len() == named };
        let score = 8 * (said.len() - family) as i32
            + 4 * i32::from(rank == 0)
            + 2 * i32::from(is_count_right)
            + i32::from(letter == own_letter);
        Some((score, said[first].0))
    }
}

fn by_author(text: &str, entries: &[Authors]) -> Vec<Link> {
    let mut links = Vec::<Link>::new();
    for found in pattern!(r"(?-u:\b)((?:1[6-9]|20)[0-9]{2})([a-z](?:, ?[a-z])*)?(?-u:\b)").captures_iter(text) {
        let (Some(whole), Ok(year)) = (found.get(0), found[1].parse()) else { continue };
        let said = names_before(text, whole.start());
        let letters = found
            .get(2)
            .map_or(vec![None], |it| it.as_str().chars().filter(char::is_ascii_lowercase).map(Some).collect());
        // Entries that differ by a letter which they do not print are in the order of their letters.
        let best = |letter: Option<char>| {
            let fits = Vec::from_iter(
                entries.iter().enumerate().filter_map(|(at, it)| Some((it.fit(&said, year, letter)?, at))),
            );
            let top = fits.iter().map(|((score, _), _)| *score).max()?;
            let tied = Vec::from_iter(fits.into_iter().filter(|((score, _), _)| *score == top));
            let nth = letter.map_or(0, |letter| letter as usize - 'a' as usize);
            tied.get(nth).or(tied.first()).map(|((_, start), at)| (*start, *at))
        };
        let (starts, cites): (Vec<usize>, Vec<usize>) = letters.into_iter().filter_map(best).unzip();
        let Some(&start) = starts.first() else { continue };
        // A later year of the same authors stands by itself.
        let start = if links.last().is_some_and(|(before, _)| before.end > start) { whole.start() } else { start };
        let closes = text[start..whole.start()].contains(['(', '[']) && text[whole.end()..].starts_with([')', ']']);
        links.push((start..whole.end() + usize::from(closes), cites));
    }
    links
}

/// The folded words that may be names before the year at byte `end`, each with its place. `&` folds to nothing.
fn names_before(text: &str, end: usize) -> Vec<(usize, String)> {
    let from = text.floor_char_boundary(end.saturating_sub(200));
    let before = &text[from..end];
    let lead = pattern!(r"(?:['’]s?)?[ ,]*[(\[]? ?(?:[0-9]{4}[a-z]?(?:, ?[a-z])*[,;] ?)*$")
        .find(before)
        .map_or(before.len(), |it| it.start());
    let mut said = Vec::new();
    for word in Vec::from_iter(pattern!(r"[^ ,(\[]+").find_iter(&before[..lead])).into_iter().rev().take(LONGEST_NAMES)
    {
        let name = word.as_str();
        let is_name =
            name.contains(char::is_uppercase) || name.chars().count() <= 3 || name == "colleagues" || name == "etal.";
        if !is_name || name.contains(|it: char| it.is_ascii_digit() || ";)]".contains(it)) {
            break;
        }
        said.insert(0, (from + word.start(), folded(name)));
    }
    said
}
