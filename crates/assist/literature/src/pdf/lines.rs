//! From glyphs to words and lines.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::glyphs::Glyph;
use crate::text::SUPERSCRIPTS;

/// Gaps, in ems, that part words, and that may part columns.
const WORD_GAP: f32 = 0.13;
const COLUMN_GAP: f32 = 1.1;

/// Accents that TeX draws as glyphs of their own, each with its combining form.
const ACCENTS: [(&str, char); 11] = [
    ("`", '\u{300}'),
    ("´", '\u{301}'),
    ("ˆ", '\u{302}'),
    ("˜", '\u{303}'),
    ("¯", '\u{304}'),
    ("˘", '\u{306}'),
    ("¨", '\u{308}'),
    ("˚", '\u{30a}'),
    ("˝", '\u{30b}'),
    ("ˇ", '\u{30c}'),
    ("¸", '\u{327}'),
];

#[derive(Debug, Clone)]
pub(super) struct Word {
    pub text: String,
    pub left: f32,
    pub right: f32,
}

/// Words on one baseline of one column. Raised digits are written as superscripts.
#[derive(Debug, Clone)]
pub(super) struct Line {
    /// From 1.
    pub page: usize,
    /// Its place in the page's order of drawing.
    pub drawn: usize,
    pub words: Vec<Word>,
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// That of most of its letters.
    pub font: u128,
    /// Whether other fonts have a fair share of it.
    pub is_mixed: bool,
}

impl Line {
    /// Adds a piece that stands to its right.
    pub fn extend(&mut self, piece: Self) {
        if piece.text == self.text && piece.left < self.left + self.size {
            return; // Drawn twice, to look bold.
        }
        self.is_mixed |= piece.is_mixed || piece.font != self.font && piece.text.len().min(self.text.len()) > 6;
        if piece.text.len() > self.text.len() {
            (self.size, self.font, self.baseline) = (piece.size, piece.font, piece.baseline);
        }
        self.text = format!("{} {}", self.text, piece.text);
        self.right = self.right.max(piece.right);
        self.words.extend(piece.words);
    }

    pub fn has_size(&self, size: f32) -> bool {
        (self.size - size).abs() < 0.06 * size
    }

    /// How far below the line `before` it stands, in ems. `None` at the top of another column or page.
    pub fn drop_from(&self, before: &Self) -> Option<f32> {
        let is_below = self.page == before.page && self.baseline > before.baseline;
        is_below.then(|| (self.baseline - before.baseline) / self.size)
    }
}

/// The value with the greatest sum of weights, and its share of all.
pub(super) fn commonest<T: Ord>(weighted: impl IntoIterator<Item = (T, usize)>) -> Option<(T, f32)> {
    let mut sums = BTreeMap::new();
    weighted.into_iter().for_each(|(value, weight)| *sums.entry(value).or_insert(0) += weight);
    let total = sums.values().sum::<usize>().max(1);
    sums.into_iter().max_by_key(|(_, sum)| *sum).map(|(value, sum)| (value, sum as f32 / total as f32))
}

/// The size of most of the letters.
pub(super) fn usual_size<'a>(lines: impl IntoIterator<Item = &'a Line>) -> f32 {
    let sizes = lines.into_iter().map(|line| ((line.size * 10.0).round() as u32, line.text.len()));
    commonest(sizes).map_or(10.0, |(tenths, _)| tenths as f32 / 10.0)
}

/// Runs of a page's glyphs that were drawn side by side. A wide gap ends one, so a line may be in several pieces.
pub(super) fn pieces(page: usize, glyphs: &[Glyph]) -> Vec<Line> {
    let (mut lines, mut start, mut edge) = (Vec::new(), 0, None::<&Glyph>);
    for (at, glyph) in glyphs.iter().enumerate().filter(|(_, glyph)| !is_blank(glyph)) {
        let follows = edge.is_none_or(|before| {
            let (size, gap) = (before.size.max(glyph.size), glyph.left - before.right);
            // A manuscript's line numbers are small, and stand close to the text.
            let is_numbered = before.size < 0.8 * glyph.size && gap > 0.6 * size;
            !is_numbered
                && (glyph.baseline - before.baseline).abs() < 0.65 * size
                && (-1.5 * size..COLUMN_GAP * size).contains(&gap)
        });
        if !follows {
            lines.extend(line(page, lines.len(), &glyphs[start..at]));
            start = at;
        }
        edge = Some(glyph);
    }
    lines.extend(line(page, lines.len(), &glyphs[start..]));
    lines
}

fn is_blank(glyph: &Glyph) -> bool {
    glyph.text.trim().is_empty()
}

fn line(page: usize, drawn: usize, glyphs: &[Glyph]) -> Option<Line> {
    let inked = || glyphs.iter().filter(|glyph| !is_blank(glyph));
    // Small capitals outnumber the letters of full size, so the largest size with a fair share counts.
    let mut sizes = Vec::from_iter(inked().map(|glyph| glyph.size));
    sizes.sort_by(|a, b| b.total_cmp(a));
    let size = (sizes.get(sizes.len() / 6)? * 10.0).round().max(1.0) / 10.0;
    let (font, share) = commonest(inked().map(|glyph| (glyph.font, 1)))?;
    let baseline = commonest(inked().map(|glyph| (glyph.baseline.round() as i32, 1)))?.0;
    let baseline = inked().map(|glyph| glyph.baseline).find(|it| it.round() as i32 == baseline)?;

    let (mut words, mut is_spaced, mut accent) = (Vec::<Word>::new(), false, None);
    for (at, glyph) in glyphs.iter().enumerate() {
        if is_blank(glyph) {
            is_spaced = true;
            continue;
        }
        let covers = |other: &Glyph| (other.left..other.right).contains(&glyph.left.midpoint(glyph.right));
        if let Some((_, mark)) = ACCENTS.iter().find(|(alone, _)| *alone == glyph.text) {
            if glyphs.get(at + 1).is_some_and(covers) {
                accent = Some(*mark);
                continue;
            } else if let Some(word) = words.last_mut().filter(|_| covers(&glyphs[at - 1])) {
                word.text.push(*mark);
                continue;
            }
        }
        let mut text = letters(glyph, glyph.size < 0.88 * size && baseline - glyph.baseline > 0.2 * size);
        if let Some(mark) = accent.take() {
            text = format!("{}{mark}", text.replace('ı', "i"));
        }
        // A space that the next letter is drawn over parts nothing.
        let widest = if std::mem::take(&mut is_spaced) { 0.02 } else { WORD_GAP } * glyph.size.max(size);
        match words.last_mut().filter(|word| glyph.left - word.right < widest) {
            Some(word) => {
                word.text += &text;
                word.right = word.right.max(glyph.right);
            }
            None => words.push(Word { text, left: glyph.left, right: glyph.right }),
        }
    }
    words.iter_mut().filter(|word| !word.text.is_ascii()).for_each(|word| word.text = word.text.nfc().collect());
    let (left, right) = (words.first()?.left, words.last()?.right);
    let text = Vec::from_iter(words.iter().map(|word| word.text.as_str())).join(" ");
    Some(Line { page, drawn, words, text, left, right, baseline, size, font, is_mixed: share < 0.8 })
}

fn letters(glyph: &Glyph, is_raised: bool) -> String {
    let mut text = String::new();
    for letter in glyph.text.chars().filter(|it| !it.is_whitespace()) {
        match (letter, letter.to_digit(10)) {
            (_, Some(digit)) if is_raised => text.push(SUPERSCRIPTS[digit as usize]),
            ('\u{fb00}'..='\u{fb06}', _) => text.extend(letter.nfkc()),
            ('\u{ad}' | '\u{2010}' | '\u{2011}', _) => text.push('-'),
            _ => text.push(letter),
        }
    }
    text
}
