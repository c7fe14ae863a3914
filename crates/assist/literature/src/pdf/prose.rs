//! From lines to running text: headings, paragraphs that go on past a figure or a column's end, and whole words.

use std::{collections::HashSet, ops::Range};

use super::lines::{Line, commonest, usual_size};
use crate::text::{folded, pattern};

/// How many blocks, such as the rows of a table, may interrupt a sentence.
const LONGEST_INTERRUPTION: usize = 60;

/// A word of the running text, where it stands on its page.
#[derive(Debug, Clone)]
pub(crate) struct Placed {
    pub bytes: Range<usize>,
    pub page: usize,
    /// Left, top, width and height in points.
    pub rect: [f32; 4],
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
    size: f32,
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

struct Block<'a> {
    lines: Vec<&'a Line>,
    is_heading: bool,
    is_bibliography: bool,
}

impl Prose {
    /// `bibliography` holds the places of the lines that belong to it.
    pub fn of(lines: &[Line], bibliography: &HashSet<usize>, vocabulary: &Vocabulary) -> Self {
        let (mut prose, mut section) = (Self::default(), String::new());
        for block in rejoined(blocks(lines, bibliography)) {
            let start = prose.text.len();
            for line in block.lines {
                vocabulary.join(&mut prose.text, &line.words[0].text);
                if let Some(last) = prose.words.last_mut() {
                    // Its hyphen may be gone.
                    last.bytes.end = last.bytes.end.min(prose.text.len());
                }
                let mut at = prose.text.len();
                for word in &line.words {
                    let rect = [word.left, line.baseline - 0.85 * line.size, word.right - word.left, 1.12 * line.size];
                    prose.words.push(Placed { bytes: at..at + word.text.len(), page: line.page, rect });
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

fn ends_sentence(line: &Line) -> bool {
    pattern!(r#"[.?!:]["”’)]*(?:[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,–]*)?$"#).is_match(&line.text) && !line.text.ends_with(" al.")
}

fn blocks<'a>(lines: &'a [Line], bibliography: &HashSet<usize>) -> Vec<Block<'a>> {
    let (body, mut blocks) = (Body::of(lines), Vec::<Block>::new());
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
            None => blocks.push(Block { lines: vec![line], is_heading, is_bibliography }),
        }
    }
    blocks
}

/// Brings the rest of each broken sentence forward, ahead of the footnotes and figures that interrupt it.
fn rejoined(blocks: Vec<Block>) -> Vec<Block> {
    let mut blocks = std::collections::VecDeque::from(blocks);
    let mut joined = Vec::new();
    while let Some(mut block) = blocks.pop_front() {
        let is_prose = !block.is_heading && !block.is_bibliography && !is_caption(block.lines[0]);
        while let Some(&last) =
            block.lines.last().filter(|last| is_prose && !ends_sentence(last) && last.words.len() > 3)
        {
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
                let is_full_line =
                    block.lines.len() > 1 && last.right > block.lines[block.lines.len() - 2].right - last.size;
                pattern!(r"^(?:\p{Ll}|[0-9]{4}[a-z]?[);,\]]|\[[0-9]+[\],])").is_match(&first.text)
                    && (*at == 0 || block.lines.len() > 1 || is_new_column)
                    || is_new_column && is_full_line
            });
            let Some(rest) = rest.map(|(at, _)| at).and_then(|at| blocks.remove(at)) else { break };
            block.lines.extend(rest.lines);
        }
        joined.push(block);
    }
    joined
}

/// The title that the file claims if the first page bears it out, and else that page's largest lines.
pub(super) fn title(lines: &[Line], claimed: &str, vocabulary: &Vocabulary) -> String {
    let first = &lines[..lines.partition_point(|line| line.page == lines[0].page)];
    let size = usual_size(lines);
    let is_one =
        |a: &Line, b: &Line| b.has_size(a.size) && a.font == b.font && b.drop_from(a).is_some_and(|drop| drop < 2.1);
    let groups =
        first.chunk_by(is_one).filter(|group| group.len() <= 5).map(|group| (group[0].size, vocabulary.joined(group)));
    let groups = Vec::from_iter(groups.filter(|(_, text)| text.chars().filter(|it| it.is_alphabetic()).count() >= 4));
    let claimed = crate::text::tidied(claimed);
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
