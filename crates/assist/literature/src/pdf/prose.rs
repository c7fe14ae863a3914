//! From lines to running text: headings, paragraphs that go on past a figure or a column's end, and whole words.

use std::{collections::HashSet, ops::Range};

use super::{
    asides,
    lines::{Line, commonest, usual_size},
};
use crate::text::pattern;

/// How many blocks, such as the rows of a table, may interrupt a sentence.
const LONGEST_INTERRUPTION: usize = 60;

/// A word of the running text, where it stands on its page.
#[derive(Debug, Clone)]
pub(crate) struct Placed {
    pub bytes: Range<usize>,
    pub page: usize,
    /// Left, top, width and height in points.
    pub rect: [f32; 4],
    /// Its place in the order of the pages, in which a footnote may stand in the middle of a sentence.
    pub turn: usize,
    /// The number of the footnote, table or figure that it is in, or 0 in the running text.
    pub aside: usize,
}

pub(super) struct Paragraph {
    pub bytes: Range<usize>,
    pub section: String,
    /// Neither a heading nor the bibliography.
    pub is_body: bool,
}

#[derive(Default)]
pub(super) struct Prose {
    pub text: String,
    pub words: Vec<Placed>,
    pub paragraphs: Vec<Paragraph>,
}

/// The document's words, by which a hyphen at a line's end is judged.
pub(super) struct Vocabulary(HashSet<String>);

impl Vocabulary {
    pub fn of(lines: &[Line]) -> Self {
        let mut words = HashSet::new();
        for (at, line) in lines.iter().enumerate() {
            let is_rest = at > 0 && lines[at - 1].text.ends_with('-');
            let whole = line.words.iter().skip(is_rest.into()).filter(|word| !word.text.ends_with('-'));
            words.extend(whole.map(|word| bare(&word.text)));
        }
        Self(words)
    }

    /// Makes `text` ready for a line that starts with the word `next`.
    fn join(&self, text: &mut String, next: &str) {
        let last = text.rsplit([' ', '\n']).next().unwrap_or_default();
        let is_address = last.contains("://") || pattern!(r"10\.[0-9]{4,9}/|^(doi:)?10\.$").is_match(last);
        if is_address || last.ends_with("http:") || last.ends_with("https:") {
            let goes_on = last.ends_with(['/', '-', '_', ':'])
                || !next.starts_with(['(', '[']) && !next.starts_with(char::is_uppercase);
            return text.extend((!goes_on).then_some(' '));
        }
        match last.strip_suffix('-').filter(|stem| stem.ends_with(char::is_alphabetic)) {
            Some(stem) => {
                let is_lower_case = next.starts_with(char::is_lowercase);
                let (stem, next) = (bare(stem), bare(next));
                let has = |word: &str| self.0.contains(word);
                let is_compound =
                    has(&format!("{stem}-{next}")) || stem.len() > 3 && next.len() > 3 && has(&stem) && has(&next);
                if has(&format!("{stem}{next}")) || is_lower_case && !is_compound {
                    text.pop();
                }
            }
            None if last.is_empty() || last.chars().count() > 1 && last.ends_with(['-', '–', '—']) => {}
            None => text.push(' '),
        }
    }

    /// As one text.
    pub fn joined<'a>(&self, lines: impl IntoIterator<Item = &'a Line>) -> String {
        lines.into_iter().fold(String::new(), |mut text, line| {
            self.join(&mut text, &line.words[0].text);
            text + &line.text
        })
    }
}

fn bare(word: &str) -> String {
    word.trim_matches(|it: char| !it.is_alphanumeric()).to_lowercase()
}

/// How the document's running text is set.
pub(super) struct Body {
    pub size: f32,
    font: u128,
    /// From baseline to baseline, in ems.
    pitch: f32,
}

impl Body {
    pub fn of(lines: &[Line]) -> Self {
        let size = usual_size(lines);
        let font = commonest(lines.iter().map(|line| (line.font, line.text.len()))).map_or(0, |(font, _)| font);
        let drops =
            lines.windows(2).filter(|pair| pair[1].has_size(size)).filter_map(|pair| pair[1].drop_from(&pair[0]));
        let pitch = commonest(drops.map(|drop| ((drop * 10.0).round() as u32, 1))).map_or(12, |(tenths, _)| tenths);
        Self { size, font, pitch: pitch as f32 / 10.0 }
    }

    pub fn is_heading(&self, lines: &[Line], at: usize) -> bool {
        let line = &lines[at];
        let is_capitals = !line.text.contains(char::is_lowercase);
        let stands_out = line.size > 1.08 * self.size || line.font != self.font && !line.is_mixed || is_capitals;
        let is_short = line.words.len() <= 14 && line.text.chars().filter(|it| it.is_alphabetic()).count() >= 4;
        let drop = at.checked_sub(1).and_then(|before| line.drop_from(&lines[before]));
        let is_spread = line.words.windows(2).skip(1).any(|pair| pair[1].left - pair[0].right > 1.5 * line.size);
        if !stands_out || !is_short || is_spread || line.size < 0.78 * self.size || is_caption(line) {
            return false;
        }
        let is_prose = |line: &Line| line.size > 0.78 * self.size && line.words.len() >= 6;
        let is_apart = drop.is_none_or(|drop| drop * line.size > 1.12 * self.pitch * self.size);
        let is_named =
            pattern!(r"^(?:[0-9]{1,2}(?:\.[0-9]{1,2})*\.?|[IVX]+\.|[A-Z](?:\.[0-9]*)*) [A-Z]").is_match(&line.text);
        let is_plain = line.text.starts_with(char::is_uppercase) && (line.size > 0.97 * self.size || is_capitals);
        is_apart
            && (is_named || is_plain)
            && !line.text.ends_with(['.', ',', ';'])
            && lines[at + 1..].iter().take(4).any(is_prose)
    }
}

pub(super) fn is_caption(line: &Line) -> bool {
    pattern!(r"^(?:Fig\.?|FIG\.?|Figure|FIGURE|Table|TABLE) ?[A-Z]?[0-9IVX]+(?:[.:|]|$| [A-Z|])").is_match(&line.text)
}

/// Lines that stand together.
pub(super) struct Block<'a> {
    pub lines: Vec<&'a Line>,
    pub is_heading: bool,
    pub is_bibliography: bool,
    /// The place of its first line.
    pub start: usize,
}

impl Block<'_> {
    pub fn last(&self) -> &Line {
        self.lines[self.lines.len() - 1]
    }
}

impl Prose {
    /// `bibliography` holds the places of the lines that belong to it.
    pub fn of(lines: &[Line], bibliography: &HashSet<usize>, vocabulary: &Vocabulary) -> Self {
        let (mut prose, mut section) = (Self::default(), String::new());
        let body = Body::of(lines);
        let blocks = blocks(lines, bibliography, &body);
        let asides = asides::numbers(lines, &blocks, &body);
        let turns =
            Vec::from_iter(lines.iter().scan(0, |turn, line| Some(std::mem::replace(turn, *turn + line.words.len()))));
        for paragraph in rejoined(blocks) {
            let (start, block) = (prose.text.len(), &paragraph[0]);
            for (place, line) in paragraph.iter().flat_map(|block| (block.start..).zip(&block.lines)) {
                vocabulary.join(&mut prose.text, &line.words[0].text);
                if let Some(last) = prose.words.last_mut() {
                    // Its hyphen may be gone.
                    last.bytes.end = last.bytes.end.min(prose.text.len());
                }
                let mut at = prose.text.len();
                for (word, turn) in line.words.iter().zip(turns[place]..) {
                    let rect = [word.left, line.baseline - 0.85 * line.size, word.right - word.left, 1.12 * line.size];
                    let bytes = at..at + word.text.len();
                    prose.words.push(Placed { bytes, page: line.page, rect, turn, aside: asides[place] });
                    at += word.text.len() + 1;
                }
                prose.text += &line.text;
            }
            if block.is_heading {
                section = prose.text[start..].into();
            }
            let is_body = !block.is_heading && !block.is_bibliography;
            prose.paragraphs.push(Paragraph { bytes: start..prose.text.len(), section: section.clone(), is_body });
            prose.text.push('\n');
        }
        prose
    }

    /// The page of a byte.
    pub fn page_at(&self, byte: usize) -> usize {
        self.words.get(self.words.partition_point(|word| word.bytes.end <= byte)).map_or(1, |word| word.page)
    }
}

pub(super) fn ends_sentence(line: &Line) -> bool {
    pattern!(r#"[.?!:]["”’)]*(?:[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,–]*)?$"#).is_match(&line.text) && !line.text.ends_with(" al.")
}

fn blocks<'a>(lines: &'a [Line], bibliography: &HashSet<usize>, body: &Body) -> Vec<Block<'a>> {
    let mut blocks = Vec::<Block>::new();
    for (at, line) in lines.iter().enumerate() {
        let is_bibliography = bibliography.contains(&at);
        let is_heading = !is_bibliography && body.is_heading(lines, at);
        let goes_on = |block: &&mut Block| {
            let before = &lines[at - 1];
            let is_close = line.drop_from(before).is_some_and(|drop| drop < 1.3 * body.pitch);
            let is_indented = line.left > before.left + 0.6 * line.size && ends_sentence(before);
            let is_rest_of_heading = line.font == before.font && !line.is_mixed && line.font != body.font;
            (is_close && line.has_size(before.size) && !is_heading && !is_indented)
                && block.is_bibliography == is_bibliography
                && (!block.is_heading || is_rest_of_heading && block.lines.len() < 3)
        };
        match blocks.last_mut().filter(goes_on) {
            Some(block) => block.lines.push(line),
            None => blocks.push(Block { lines: vec![line], is_heading, is_bibliography, start: at }),
        }
    }
    blocks
}

/// The blocks of each paragraph. The rest of a broken sentence is brought forward, ahead of the footnotes and figures
/// that interrupt it. Stored clips count words in this order, so it must not change.
fn rejoined(blocks: Vec<Block>) -> Vec<Vec<Block>> {
    let mut blocks = std::collections::VecDeque::from(blocks);
    let mut joined = Vec::new();
    while let Some(block) = blocks.pop_front() {
        let is_prose = !block.is_heading && !block.is_bibliography && !is_caption(block.lines[0]);
        let (mut lines, mut paragraph) = (block.lines.clone(), vec![block]);
        while let Some(&last) = lines.last().filter(|last| is_prose && !ends_sentence(last) && last.words.len() > 3) {
            let is_alike = |next: &Block| {
                let first = next.lines[0];
                let is_full = first.words.len() > 3 && next.lines.len() > 1 || ends_sentence(first);
                first.has_size(last.size)
                    && (first.font == last.font || first.is_mixed || last.is_mixed)
                    && is_full
                    && !is_caption(first)
            };
            let ahead = blocks.iter().take(LONGEST_INTERRUPTION).take_while(|it| !it.is_heading && !it.is_bibliography);
            let rest = ahead.enumerate().find(|(_, next)| is_alike(next)).filter(|(at, next)| {
                let first = next.lines[0];
                let is_new_column = first.drop_from(last).is_none() && first.page <= last.page + 2;
                let is_full_line = lines.len() > 1 && last.right > lines[lines.len() - 2].right - last.size;
                pattern!(r"^(?:\p{Ll}|[0-9]{4}[a-z]?[);,\]]|\[[0-9]+[\],])").is_match(&first.text)
                    && (*at == 0 || lines.len() > 1 || is_new_column)
                    || is_new_column && is_full_line
            });
            let Some(rest) = rest.map(|(at, _)| at).and_then(|at| blocks.remove(at)) else { break };
            lines.extend(&rest.lines);
            paragraph.push(rest);
        }
        joined.push(paragraph);
    }
    joined
}
