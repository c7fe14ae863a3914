//! Finds the list of references, and parts it into entries.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::{
    lines::{Line, commonest, usual_size},
    prose::{Body, Vocabulary, is_caption},
};
use crate::text::{folded, pattern};

const HEADINGS: &str = "references reference referencescited citedreferences referencesandnotes notesandreferences \
    referencelist listofreferences bibliography literature literaturecited workscited literatur literaturverzeichnis \
    bibliographie referencias bibliografia referenties";
/// How many lines, such as those of a table, may stand between two numbered entries.
const LONGEST_GAP: usize = 200;
const LONGEST_ENTRY: usize = 30;
const MAX_STARTS: usize = 40;

#[derive(Default)]
pub(super) struct Bibliography {
    pub entries: Vec<Entry>,
    /// The places of its lines in the document.
    pub lines: HashSet<usize>,
}

pub(super) struct Entry {
    /// Such as `12` or `Abc09`, without brackets.
    pub label: Option<String>,
    /// Without the label.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Brackets,
    Parentheses,
    Point,
    Bare,
}

/// A contents page and a table may say "References" too, so each possible start is tried and the richest list kept.
pub(super) fn find(lines: &[Line], vocabulary: &Vocabulary) -> Bibliography {
    let (body, mut best) = (Body::of(lines), (0, Bibliography::default()));
    let headed = (1..lines.len()).filter(|at| is_title(&lines[at - 1])).map(|at| (at, true));
    let bare = (0..lines.len()).filter(|at| matches!(number(&lines[*at].text), Some((1, _, _)))).map(|at| (at, false));
    for (start, has_heading) in headed.rev().take(MAX_STARTS).chain(bare.rev().take(MAX_STARTS)) {
        let first = (start..lines.len()).take(4).find(|at| matches!(number(&lines[*at].text), Some((1, _, _))));
        let groups = match first {
            Some(first) => numbered(lines, first, &body, vocabulary),
            None => unnumbered(lines, start, &body),
        };
        let entry = |group: &Vec<usize>| {
            let text = vocabulary.joined(group.iter().map(|at| &lines[*at]));
            let labelled =
                if first.is_some() { number(&text).map(|(n, _, rest)| (n.to_string(), rest)) } else { key(&text) };
            match labelled {
                Some((label, rest)) => Entry { label: Some(label), text: rest.into() },
                None => Entry { label: None, text },
            }
        };
        let entries = Vec::from_iter(groups.iter().map(entry));
        let dated = entries.iter().filter(|entry| is_reference(&entry.text)).count();
        let is_credible = if has_heading { !entries.is_empty() } else { dated >= 3 && 10 * dated >= 7 * entries.len() };
        let score = if has_heading { 2 * dated + 1 } else { dated };
        if is_credible && score > best.0 {
            best = (score, Bibliography { entries, lines: groups.into_iter().flatten().collect() });
        }
    }
    best.1
}

fn is_title(line: &Line) -> bool {
    let name = folded(pattern!(r"^(?:[0-9]{1,2}|[IVX]+|[A-Z])\. ?|^[0-9]{1,2} ").replace(&line.text, "").as_ref());
    line.text.len() < 40 && line.text.contains(char::is_uppercase) && HEADINGS.split(' ').any(|it| it == name)
}

fn is_reference(text: &str) -> bool {
    pattern!(r"(?:^|[^0-9])(?:1[6-9]|20)[0-9]{2}(?:[^0-9]|$)|n\. ?d\.|[Ii]n press|[Ff]orthcoming|https?:|[Tt]o appear")
        .is_match(text)
}

/// The number that a text starts with, how it is written, and what follows.
fn number(text: &str) -> Option<(usize, Style, &str)> {
    let forms = pattern!(
        r"^(?:\[ ?([0-9]{1,4}) ?\]\.? ?|\(?([0-9]{1,4})\) ?|([0-9]{1,4}) ?\. ?|([0-9]{1,4} |[⁰¹²³⁴-⁹]{1,4} ?))"
    );
    if !text.starts_with(|it: char| it.is_numeric() || it == '[' || it == '(') {
        return None;
    }
    let found = forms.captures(text)?;
    let styles = [Style::Brackets, Style::Parentheses, Style::Point, Style::Bare].into_iter().zip(1..);
    let (style, digits) = styles.into_iter().find_map(|(style, group)| Some((style, found.get(group)?)))?;
    let rest = &text[found[0].len()..];
    let is_entry = style == Style::Brackets || !rest.starts_with(|it: char| it.is_ascii_digit());
    Some((String::from_iter(digits.as_str().trim().nfkc()).parse().ok()?, style, rest)).filter(|_| is_entry)
}

/// A label such as `[Abc09]`, and what follows.
fn key(text: &str) -> Option<(String, &str)> {
    let found = pattern!(r"^\[([^\]]{2,60})\] ?").captures(text)?;
    Some((found[1].into(), &text[found[0].len()..]))
}

fn is_next_section(line: &Line) -> bool {
    let names = pattern!(
        r"^(?:[A-Z0-9]\.? )?(?:Appendi|APPENDI|Acknowledg|ACKNOWLEDG|Supplement(?:ary|al) [A-Zm]|SUPPLEMENT|Affiliations?:?$|About the [Aa]uthor|Author [Bb]io|Biograph|BIOGRAPH|Received:? .*[0-9]{4}|Publisher.s [Nn]ote|Submit your)"
    );
    names.is_match(&line.text)
}

/// The lines of each entry, following the numbers from 1.
fn numbered(lines: &[Line], first: usize, body: &Body, vocabulary: &Vocabulary) -> Vec<Vec<usize>> {
    let style = number(&lines[first].text).map(|(_, style, _)| style);
    let (mut starts, mut last) = (vec![first], 1);
    loop {
        let from = starts[starts.len() - 1] + 1;
        let has = |at: usize, wanted: usize| {
            let is_wanted = number(&lines[at].text).is_some_and(|(n, own, _)| n == wanted && Some(own) == style);
            is_wanted && (lines[at].size - lines[first].size).abs() < 0.15 * lines[first].size
        };
        let find = |wanted: usize, within: usize| {
            (from..lines.len()).take(within).find(|at| has(*at, wanted)).map(|at| (wanted, at))
        };
        // One number may be illegible, and a long list may go on after a section of methods.
        let found = find(last + 1, LONGEST_GAP).or_else(|| find(last + 2, LONGEST_ENTRY));
        let Some((found, at)) = found.or_else(|| find(last + 1, usize::MAX).filter(|_| last >= 10)) else { break };
        let is_far = at - from >= LONGEST_ENTRY || lines[from..at].iter().any(is_next_section);
        if is_far && !is_reference(&vocabulary.joined(lines[at..].iter().take(5))) {
            break;
        }
        starts.push(at);
        last = found;
    }
    let size = usual_size(starts.iter().map(|at| &lines[*at]));
    let pitch = pitch(&lines[first..=starts[starts.len() - 1]]).unwrap_or(1.5);
    let ends = starts.iter().skip(1).map(|next| Some(*next)).chain([None]);
    let group = |(start, next): (&usize, Option<usize>)| {
        let mut group = vec![*start];
        let mut is_interrupted = false;
        for at in *start + 1..next.unwrap_or(lines.len()) {
            let (line, before) = (&lines[at], &lines[group[group.len() - 1]]);
            let is_close = line.drop_from(before).map(|drop| drop < 1.35 * pitch);
            let is_alike = (line.size - size).abs() < 0.12 * size && !is_caption(line) && !is_next_section(line);
            // What stands between the foot of one column and the next number belongs to the entry only if it leads
            // straight up to that number.
            let leads_on = || match next {
                Some(next) => {
                    (at..next).all(|it| lines[it + 1].drop_from(&lines[it]).is_some_and(|drop| drop < 2.2 * pitch))
                        && next - at < 8
                }
                None => !is_interrupted && !before.text.ends_with('.') && !body.is_heading(lines, at),
            };
            if is_alike
                && group.len() < LONGEST_ENTRY
                && (is_close == Some(true) && !is_interrupted || is_close.is_none() && leads_on())
            {
                group.push(at);
                is_interrupted = false;
            } else if next.is_none() {
                break;
            } else {
                is_interrupted = true;
            }
        }
        group
    };
    starts.iter().zip(ends).map(group).collect()
}

/// The distance between the lines within an entry, in ems: the least that is at all common.
fn pitch<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Option<f32> {
    let lines = Vec::from_iter(lines);
    let mut drops = Vec::from_iter(lines.windows(2).filter_map(|pair| pair[1].drop_from(pair[0])));
    drops.sort_by(f32::total_cmp);
    drops.get(drops.len() / 5).copied()
}

/// The lines of each entry, by labels, indents, spacing or else wording.
fn unnumbered(lines: &[Line], start: usize, body: &Body) -> Vec<Vec<usize>> {
    let size = usual_size(lines[start..].iter().take(6));
    let font = commonest(lines[start..].iter().take(12).map(|line| (line.font, line.text.len()))).map(|(font, _)| font);
    let is_end = |at: &usize| {
        let line = &lines[*at];
        let is_apart = line.drop_from(&lines[at - 1]).is_none_or(|drop| drop > 1.6);
        let stands_out = line.size > 1.06 * size
            || Some(line.font) != font && !line.is_mixed && line.drop_from(&lines[at - 1]).is_some();
        is_apart && (is_next_section(line) || stands_out && body.is_heading(lines, *at) && !is_title(line))
    };
    let end = (start + 1..lines.len()).find(is_end).unwrap_or(lines.len());
    let mut is_in_caption = false;
    let places = Vec::from_iter((start..end).filter(|at| {
        let line = &lines[*at];
        is_in_caption =
            is_caption(line) || is_in_caption && line.drop_from(&lines[at - 1]).is_some_and(|drop| drop < 1.5);
        (line.size - size).abs() < 0.11 * size && !is_in_caption && !is_title(line)
    }));
    let own = Vec::from_iter(places.iter().map(|at| &lines[*at]));
    if own.is_empty() {
        return Vec::new();
    }

    // Margins may differ between odd and even pages.
    let margins = HashSet::<(usize, i32)>::from_iter(own.iter().map(|line| (line.page, line.left.round() as i32)));
    let is_indented = |line: &Line| {
        let outer = (line.left - 5.0 * size).round() as i32..(line.left - 0.45 * size).round() as i32;
        let has = |page: usize| outer.clone().any(|x| margins.contains(&(page, x)));
        // The last page may hold nothing but the end of an entry.
        has(line.page) || own.iter().filter(|it| it.page == line.page).count() < 5 && has(line.page - 1)
    };
    let indented = Vec::from_iter(own.iter().map(|line| is_indented(line)));
    let pitch = pitch(own.iter().copied()).unwrap_or(1.2);
    let is_spaced = |at: usize| own[at].drop_from(own[at - 1]).map(|drop| drop > 1.18 * pitch);
    let reads_like_start = |at: usize| {
        let author = pattern!(r"^(?:[a-z]{2,3} )*[A-ZÀ-Þ][^ ,.]+(?: [A-Z][^ ,.]+)?(?:, [A-Z]| [A-Z]{1,3}[,. ])");
        author.is_match(&own[at].text)
            && !own[at - 1].text.ends_with([',', '&', '-'])
            && !own[at - 1].text.ends_with(" and")
    };
    let sample = own.len().min(60);
    let is_keyed = key(&own[0].text).is_some();
    let has_indents = 8 * indented[..sample].iter().filter(|it| **it).count() >= sample;
    let has_spaces = 8 * (1..sample).filter(|at| is_spaced(*at) == Some(true)).count() >= sample;
    let mut groups = vec![vec![places[0]]];
    for at in 1..own.len() {
        let so_far = || groups[groups.len() - 1].iter().any(|at| is_reference(&lines[*at].text));
        let is_start = match () {
            () if is_keyed => {
                key(&own[at].text).is_some() || own[at].drop_from(own[at - 1]).is_some_and(|drop| drop > 2.5)
            }
            () if has_indents => indented[at] == indented[0],
            () if has_spaces => {
                is_spaced(at).unwrap_or_else(|| so_far() && own[at - 1].text.ends_with('.') || reads_like_start(at))
            }
            () => so_far() && reads_like_start(at),
        };
        match groups.last_mut().filter(|_| !is_start) {
            Some(group) if own[at].drop_from(own[at - 1]).is_none_or(|drop| drop < 2.0 * pitch) => {
                group.push(places[at])
            }
            Some(_) => {}
            None => groups.push(vec![places[at]]),
        }
    }
    without_strays(groups, lines, is_keyed)
}

/// Drops what is no reference: the rows of a table among the entries, and whatever follows the last.
fn without_strays(groups: Vec<Vec<usize>>, lines: &[Line], is_keyed: bool) -> Vec<Vec<usize>> {
    let mut kept = Vec::<Vec<usize>>::new();
    let mut strays = 0;
    for group in groups {
        let text = Vec::from_iter(group.iter().map(|at| lines[*at].text.as_str())).join(" ");
        let opens = pattern!(r"^(?:[a-z]{1,3}[ '’])*[^a-z0-9(•]").is_match(&text);
        let is_entry = if is_keyed { key(&text).is_some() } else { is_reference(&text) && opens && text.len() > 25 };
        // After a run of other text, only a line that starts like a list of authors takes the list up again.
        let resumes = || pattern!(r"^[^ ]+(?: [^ ]+){0,3}(?:,| and) [A-Z]").is_match(&text) && group.len() > 1;
        if is_entry && group.len() <= LONGEST_ENTRY && (strays < 3 || resumes()) {
            kept.push(group);
            strays = 0;
        } else {
            strays += 1;
            if strays > 40 {
                break;
            }
        }
    }
    kept
}
