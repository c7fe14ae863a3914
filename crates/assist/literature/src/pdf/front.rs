//! What a paper's first page says of the paper: its title, authors and year.

use super::{
    glyphs::Sheet,
    lines::{Line, pieces, usual_size},
    prose::Vocabulary,
};
use crate::{
    paper::Paper,
    text::{folded, pattern, tidied},
};

/// A first page with fewer words may be a repository's cover sheet.
const MOST_WORDS_OF_COVER: usize = 300;
/// How many lines under the title may hold authors.
const MOST_LINES_OF_AUTHORS: usize = 40;

pub(super) struct Front {
    /// Whatever is set like a title, on the first page or behind a cover sheet.
    pub titles: Vec<String>,
    pub authors: Vec<String>,
    pub year: Option<i32>,
}

impl Front {
    pub fn of(lines: &[Line], sheet: &Sheet, title: &str, vocabulary: &Vocabulary) -> Self {
        let (size, first) = (usual_size(lines), first_page(lines));
        let is_cover = first.iter().map(|line| line.words.len()).sum::<usize>() < MOST_WORDS_OF_COVER;
        let opening = &lines[..lines.partition_point(|line| line.page <= 1 + usize::from(is_cover))];
        let large = groups(opening, vocabulary).into_iter().filter(|(own, _)| *own > 1.25 * size);
        // These still have the running head, and the wide gaps between names.
        let pieces = pieces(1, &sheet.glyphs);
        Self {
            titles: large.map(|(_, text)| text).collect(),
            authors: authors(&pieces, title),
            year: year(&pieces, size),
        }
    }
}

fn first_page(lines: &[Line]) -> &[Line] {
    &lines[..lines.partition_point(|line| line.page == lines[0].page)]
}

/// The size and text of each few lines that are set alike.
fn groups(lines: &[Line], vocabulary: &Vocabulary) -> Vec<(f32, String)> {
    let is_one =
        |a: &Line, b: &Line| b.has_size(a.size) && a.font == b.font && b.drop_from(a).is_some_and(|drop| drop < 2.1);
    let groups =
        lines.chunk_by(is_one).filter(|group| group.len() <= 5).map(|group| (group[0].size, vocabulary.joined(group)));
    groups.filter(|(_, text)| text.chars().filter(|it| it.is_alphabetic()).count() >= 4).collect()
}

/// Whether a title as it is printed is that of `paper`. Either may lack the subtitle.
pub(super) fn is_title_of(printed: &str, paper: &Paper) -> bool {
    let forms = |title: &str| {
        let plain = pattern!(r"^RETRACTED: |</?[a-z:]+>|[⁰¹²³⁴-⁹]+$").replace_all(title, "");
        let main = pattern!(r"[:?] | [-–—] ").split(&plain).next().map(folded).unwrap_or_default();
        (folded(&plain), main)
    };
    let ((own, own_main), (other, other_main)) = (forms(printed), forms(&paper.title));
    // A long title may be spelt differently in one place, but its end may be the number of a part.
    let start = own.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let end = own.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
    let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit));
    let is_respelt =
        own.len() >= 30 && end >= 3 && start + end + 2 >= own.len().max(other.len()) && digits(&own) == digits(&other);
    !own.is_empty() && (own == other || own == other_main || own_main == other || is_respelt)
        || paper.printed.is_some() && paper.names(&Paper { title: printed.into(), ..Paper::default() })
}

/// The names under the title, in the type of the first of them.
fn authors(pieces: &[Line], title: &str) -> Vec<String> {
    let title = folded(title);
    let is_title = |line: &&Line| Some(folded(&line.text)).is_some_and(|text| text.len() >= 4 && title.contains(&text));
    let size = pieces.iter().filter(is_title).map(|line| line.size).fold(0.0, f32::max);
    let Some(foot) =
        pieces.iter().filter(is_title).filter(|it| it.has_size(size)).map(|it| it.baseline).reduce(f32::max)
    else {
        return Vec::new();
    };
    let mut below = Vec::from_iter(pieces.iter().filter(|line| line.baseline > foot + 1.0));
    below.sort_by(|a, b| a.baseline.round().total_cmp(&b.baseline.round()).then(a.left.total_cmp(&b.left)));
    let is_text = pattern!(r"(?i)^(?:abstract|summary|keywords|(?:[1I]\.? )?introduction)(?-u:\b)");
    below.truncate(below.iter().take(MOST_LINES_OF_AUTHORS).take_while(|line| !is_text.is_match(&line.text)).count());
    let Some(at) = below.iter().take(4).position(|line| !names(&line.text).is_empty()) else { return Vec::new() };
    let first = below[at];
    let alike = below[at..].iter().filter(|line| line.font == first.font && line.has_size(first.size));
    // A name may be broken at the end of a line of several.
    let mut lists = Vec::<(&Line, String)>::new();
    for line in alike {
        let goes_on = |(before, text): &&mut (&Line, String)| {
            let is_next = line.drop_from(before).is_some_and(|drop| drop < 1.6);
            let is_cut = text.rsplit_once(',').is_some_and(|(_, last)| names(last).is_empty());
            is_next && is_cut && names(&format!("{text} {}", line.text)).len() > names(text).len()
        };
        match lists.last_mut().filter(goes_on) {
            Some((before, text)) => (*before, *text) = (line, format!("{text} {}", line.text)),
            None => lists.push((line, line.text.clone())),
        }
    }
    lists.iter().flat_map(|(_, text)| names(text)).collect()
}

/// The people that a line lists, or none if it holds anything else.
fn names(line: &str) -> Vec<String> {
    let parts = pattern!(r"[,;&·•]|(?:^| )(?:and|AND)(?: |$)|[0-9⁰¹²³⁴-⁹*∗†‡§¶⋆]+").split(line).map(tidied);
    let parts = Vec::from_iter(parts.filter(|part| part.chars().filter(|it| it.is_alphabetic()).count() > 1));
    let is_place = pattern!(concat!(
        r"(?i)universi|institut|department|school|college|laborator|research|academy|hospital|science",
        r"|(?-u:\b)(?:center|centre|inc|labs?|usa|united)(?-u:\b)"
    ));
    let name = pattern!(
        r"^\p{Lu}[\p{L}.'’-]*(?: (?:\p{Lu}[\p{L}.'’-]*|van|von|de[lnr]?|d[aiu]|dos|l[ae]|te[nr])){0,3} \p{Lu}[\p{L}.'’-]*$"
    );
    let is_name = |part: &String| name.is_match(part) && !is_place.is_match(part);
    // In ACM's journals an affiliation follows a name in capitals.
    let is_capitals = |part: &&String| is_name(part) && !part.contains(char::is_lowercase);
    match parts.first() {
        Some(first) if is_capitals(&first) => parts.iter().take_while(is_capitals).map(|it| capitalised(it)).collect(),
        _ if parts.iter().rev().skip(1).all(is_name) && !is_place.is_match(line) => {
            parts.into_iter().filter(is_name).collect()
        }
        _ => Vec::new(),
    }
}

fn capitalised(name: &str) -> String {
    let lowered = |word: &regex::Captures| format!("{}{}", &word[1], word[2].to_lowercase());
    pattern!(r"(\p{Lu})(\p{Lu}+)").replace_all(name, lowered).into()
}

/// From a line that says when or where it was published. The years in the text are those of other papers.
fn year(pieces: &[Line], size: f32) -> Option<i32> {
    let signs = [
        pattern!(concat!(
            r"(?:Proceedings|Conference|Symposium|Journal|Volume|Vol\.|Publication date|arXiv:).*?",
            r"(?-u:\b)((?:19|20)[0-9]{2})(?:[ ,.;)]|$)"
        )),
        pattern!(concat!(
            r"(?:©|c ?[⃝○]|Copyright|Published|\(c\))[^0-9]{0,40}(?:[0-9]{1,2},? [^0-9]{0,12})?",
            r"((?:19|20)[0-9]{2})(?-u:\b)"
        )),
    ];
    let [top, foot] = [f32::min, f32::max].map(|pick| pieces.iter().map(|it| it.baseline).reduce(pick).unwrap_or(0.0));
    let is_imprint =
        |line: &&Line| line.size < 0.97 * size || line.baseline < top + 2.0 * size || line.baseline > foot - 2.0 * size;
    signs
        .iter()
        .find_map(|sign| pieces.iter().filter(is_imprint).find_map(|line| sign.captures(&line.text)?[1].parse().ok()))
}

/// The title that the file claims if the first page bears it out, and else that page's largest lines.
pub(super) fn title(lines: &[Line], claimed: &str, vocabulary: &Vocabulary) -> String {
    let (first, size) = (first_page(lines), usual_size(lines));
    let groups = groups(first, vocabulary);
    let claimed = tidied(claimed);
    if claimed.split(' ').count() >= 3 && folded(&vocabulary.joined(first)).contains(&folded(&claimed)) {
        let is_longer =
            |text: &&String| folded(text).starts_with(&folded(&claimed)) && folded(text) != folded(&claimed);
        let large = groups.iter().filter(|(own, _)| *own > 1.1 * size).map(|(_, text)| text);
        if large.clone().any(|text| folded(&claimed).contains(&folded(text))) {
            return claimed;
        } else if let Some(longer) = large.into_iter().find(is_longer) {
            return longer.clone();
        }
    }
    // A journal's name may be larger than the title, but is shorter.
    let weight = |(place, (own, text)): &(usize, &(f32, String))| {
        let length = [0.0, 0.55, 0.65, 0.85, 0.92, 0.96, 1.0][text.split(' ').count().min(6)];
        (own - 0.8 * size) * length * 0.97_f32.powi(*place as i32)
    };
    let best = groups.iter().enumerate().max_by(|a, b| weight(a).total_cmp(&weight(b)));
    best.map(|(_, (_, text))| text.trim_end_matches(['*', '∗', '†', '⋆', '☆', ' ']).into()).unwrap_or_default()
}
