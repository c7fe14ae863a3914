//! Text with italics, and numbers as APA style writes them.

use std::fmt;

use serde::Serialize;

/// How a piece of a sentence is set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Style {
    /// Upright.
    Plain,
    /// As a statistical symbol.
    Italic,
    /// Below the line.
    Subscript,
}

/// A sentence in pieces, which displays as plain text. A name from the data is always one plain piece.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sentence {
    /// In order.
    pub pieces: Vec<(Style, String)>,
    /// Whether it is one of a list that the sentence before it introduces.
    pub is_item: bool,
}

impl Sentence {
    /// Adds text as it is.
    pub(crate) fn name(mut self, text: impl Into<String>) -> Self {
        self.pieces.push((Style::Plain, text.into()));
        self
    }

    /// Adds our own words, in which `*` encloses italics and `~` a subscript.
    pub(crate) fn words(mut self, markup: impl AsRef<str>) -> Self {
        for (at, part) in markup.as_ref().split('*').enumerate() {
            let styles = [[Style::Plain, Style::Italic][at % 2], Style::Subscript].into_iter().cycle();
            let pieces = styles.zip(part.split('~')).filter(|(_, text)| !text.is_empty());
            self.pieces.extend(pieces.map(|(style, text)| (style, text.to_owned())));
        }
        self
    }

    pub(crate) fn then(mut self, mut rest: Self) -> Self {
        self.pieces.append(&mut rest.pieces);
        self
    }

    pub(crate) fn item(self) -> Self {
        Self { is_item: true, ..self }
    }
}

/// A sentence that starts with our own words.
pub(crate) fn words(markup: impl AsRef<str>) -> Sentence {
    Sentence::default().words(markup)
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.pieces.iter().try_for_each(|(_, text)| f.write_str(text))
    }
}

/// The decimals that show two figures of the largest of some spreads or values, and at least two.
pub fn digits_for(values: impl IntoIterator<Item = f64>) -> usize {
    let largest = values.into_iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    if largest > 0.0 { (1.0 - largest.log10().floor()).clamp(2.0, 12.0) as usize } else { 2 }
}

/// A number to so many decimals, with a true minus sign, and none before a zero.
pub fn fixed(value: f64, digits: usize) -> String {
    // Formatting would round a half to even, which readers of a paper do not expect.
    let value = value * (1.0 + f64::EPSILON);
    let size = if value.abs() < 1e12 { format!("{:.digits$}", value.abs()) } else { format!("{:.3e}", value.abs()) };
    if value < 0.0 && size.contains(|digit| ('1'..='9').contains(&digit)) { format!("−{size}") } else { size }
}

/// Of something that cannot exceed 1, and so has no zero before the point.
pub(crate) fn fraction(value: f64) -> String {
    let text = fixed(value, 2);
    if value.abs() < 1.0 { text.replacen("0.", ".", 1) } else { text }
}

/// Whole or half where it is, as rank sums and most degrees of freedom are.
pub(crate) fn short(value: f64) -> String {
    fixed(value, 2).trim_end_matches('0').trim_end_matches('.').into()
}

/// Such as `p = .031` or `p < .001`, as plain text.
pub fn p_value(value: f64) -> String {
    p(value).replace('*', "")
}

pub(crate) fn p(p: f64) -> String {
    match p {
        ..0.001 => "*p* < .001".into(),
        0.9995.. => "*p* > .999".into(),
        // Three decimals would show a significant p as .050.
        0.0495..0.05 => format!("*p* = {}", &format!("{:.4}", p.min(0.0499))[1..]),
        _ => format!("*p* = {}", &fixed(p, 3)[1..]),
    }
}
