//! Tells the running text from what stands beside it: footnotes, footers, captions, tables and the words in figures.

use super::{
    lines::Line,
    prose::{Block, Body, ends_sentence, is_caption},
};
use crate::text::pattern;

/// For each line the number of its aside, from 1, or 0 in the running text. Asides that stand together share a number.
pub(super) fn numbers(lines: &[Line], blocks: &[Block], body: &Body) -> Vec<usize> {
    let is_running = Vec::from_iter(blocks.iter().map(|block| is_running(block, body)));
    let starts_column = |at: usize| {
        let pair = at.checked_sub(1).and_then(|before| blocks[before].lines.last()).zip(blocks.get(at));
        pair.is_none_or(|(before, block)| block.lines[0].drop_from(before).is_none())
    };
    let (places, mut asides) = (Vec::from_iter(0..blocks.len()), Vec::new());
    let page = |at: &usize| blocks[*at].lines[0].page;
    for run in places.chunk_by(|a, b| is_running[*a] == is_running[*b] && page(a) == page(b)) {
        let (first, last) = (run[0], run[run.len() - 1]);
        if is_running[first] {
            continue;
        }
        if run.iter().any(|at| is_caption(blocks[*at].lines[0])) {
            asides.push((first, last, true));
        } else if (first..=last + 1).any(starts_column) {
            // A formula, a list or a quotation that is set off belongs to the text, even at a column's end.
            let is_announced = !starts_column(first) && blocks[first - 1].last().text.ends_with(':');
            let is_note = |at: &usize| {
                let line = blocks[*at].lines[0];
                let is_quoted = line.text.starts_with(['“', '"', '‘', '•']);
                let is_short = line.words.len() < 3 && blocks[*at].lines.len() == 1;
                line.size < 0.94 * body.size && !is_quoted && !(is_announced && *at == first && !is_short)
            };
            asides.extend(run.iter().copied().find(is_note).map(|note| (note, last, false)));
        }
    }
    let mut numbers = vec![0; lines.len()];
    for ((first, last, has_caption), number) in asides.into_iter().zip(1..) {
        // A page's number or a table's rows may stand so close to a paragraph that they are in its block.
        let belongs = |line: &&Line| {
            let is_number = line.text.bytes().all(|it| it.is_ascii_digit());
            line.page == page(&first) && (is_number || has_caption && is_row(line))
        };
        let (start, end) = (blocks[first].start, blocks[last].start + blocks[last].lines.len());
        let (before, after) =
            (lines[..start].iter().rev().take_while(belongs), lines[end..].iter().take_while(belongs));
        numbers[start - before.count()..end + after.count()].fill(number);
    }
    numbers
}

/// The cells of a table stand further apart than its words. In a loose line of text all the gaps are wide.
fn is_row(line: &Line) -> bool {
    // The number of a heading or of an item stands apart too.
    let is_numbered = pattern!(r"^(?:[0-9]{1,2}(?:\.[0-9]*)*|[•–]) \p{L}").is_match(&line.text);
    let gaps = Vec::from_iter(
        line.words.windows(2).skip(is_numbered.into()).map(|pair| (pair[1].left - pair[0].right) / line.size),
    );
    let [least, most] = [f32::min, f32::max].map(|pick| gaps.iter().copied().reduce(pick).unwrap_or(0.0));
    let is_sentence = line.words.len() > 4 && !line.text.ends_with(|it: char| it.is_ascii_digit() || it == '%');
    most > 1.5 || most > 0.9 && most > 3.0 * least && !is_sentence
}

fn is_running(block: &Block, body: &Body) -> bool {
    let first = block.lines[0];
    let is_table = 2 * block.lines.iter().filter(|line| is_row(line)).count() >= block.lines.len();
    let is_wordy = block.lines.iter().any(|line| line.words.len() >= 5) || ends_sentence(block.last());
    block.is_heading
        || block.is_bibliography
        || first.has_size(body.size) && is_wordy && !is_table && !is_caption(first)
}
