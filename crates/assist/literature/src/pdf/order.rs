//! Puts the pieces of lines in reading order, without running heads, page numbers and line numbers.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    glyphs::Sheet,
    lines::{Line, commonest, pieces, usual_size},
};

/// The share of a page's height, at its top and at its foot, where running heads stand.
const MARGIN: f32 = 0.14;
/// In ems. A narrower piece, such as a reference's number, makes no column.
const NARROWEST_COLUMN: f32 = 7.0;
const MAX_DEPTH: usize = 6;

pub(super) fn lines(sheets: &[Sheet]) -> Vec<Line> {
    let mut pages = Vec::from_iter(sheets.iter().zip(1..).map(|(sheet, page)| pieces(page, &sheet.glyphs)));
    drop_running_heads(&mut pages, sheets);
    let mut ordered = Vec::new();
    for mut page in pages {
        drop_line_numbers(&mut page);
        page.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        storeys(page).into_iter().for_each(|storey| arrange(storey, 0, &mut ordered));
    }
    ordered
}

fn is_number(line: &Line) -> bool {
    line.text.bytes().all(|it| it.is_ascii_digit())
}

fn drop_running_heads(pages: &mut [Vec<Line>], sheets: &[Sheet]) {
    let key = |line: &Line| {
        let height = sheets[line.page - 1].height;
        let letters = String::from_iter(line.text.chars().filter(|it| it.is_alphabetic()));
        let is_outside = !(MARGIN * height..(1.0 - MARGIN) * height).contains(&line.baseline);
        (is_outside && letters.len() >= 4).then(|| ((line.baseline / 3.0).round() as i32, letters))
    };
    let mut seen = BTreeMap::<_, BTreeSet<usize>>::new();
    for line in pages.iter().flatten() {
        if let Some(key) = key(line) {
            seen.entry(key).or_default().insert(line.page);
        }
    }
    let least = if pages.len() > 7 { 3 } else { 2 };
    for page in pages {
        let is_head = |line: &&Line| key(line).is_some_and(|key| seen[&key].len() >= least);
        let heads = Vec::from_iter(page.iter().filter(is_head).map(|line| line.baseline));
        page.retain(|line| heads.iter().all(|head| (line.baseline - head).abs() > 2.0));
        let text = || page.iter().filter(|line| !is_number(line)).map(|line| line.baseline);
        let (top, foot) = (text().fold(f32::MAX, f32::min), text().fold(0.0, f32::max));
        page.retain(|line| !is_number(line) || (top - line.size..foot + line.size).contains(&line.baseline));
    }
}

/// A manuscript's: a long count down the margin, by ones at every line or by fives.
fn drop_line_numbers(page: &mut Vec<Line>) {
    let mut numbers = Vec::from_iter(page.iter().filter_map(|line| Some((line.text.parse::<u32>().ok()?, line))));
    numbers.sort_by_key(|(number, _)| *number);
    let size = usual_size(page.iter());
    let counted = Vec::from_iter(numbers.windows(2).filter(|pair| {
        let [(first, above), (second, below)] = pair else { return false };
        // Numbered references have a number only on every second or third line.
        let lines = (below.baseline - above.baseline) / (1.2 * size);
        let is_even =
            second - first == 1 && (0.5..2.1).contains(&lines) || second - first == 5 && first % 5 == 0 && lines > 3.0;
        is_even && (below.right - above.right).abs() < size
    }));
    let lines = counted.iter().map(|pair| pair[1].0 - pair[0].0).sum::<u32>() as usize;
    let rows =
        BTreeSet::from_iter(page.iter().filter(|line| !is_number(line)).map(|line| (line.baseline / size) as i32));
    let steps = numbers.windows(2).filter(|pair| pair[1].0 - pair[0].0 == 1);
    let regularity =
        commonest(steps.map(|pair| (((pair[1].1.baseline - pair[0].1.baseline) / size * 2.0).round() as i32, 1)));
    if lines >= 15
        && 10 * lines > 6 * rows.len()
        && regularity.is_none_or(|(_, share)| share > 0.7 || counted.len() < lines)
    {
        let margins = BTreeSet::from_iter(counted.iter().map(|pair| pair[0].1.right as i32));
        page.retain(|line| !is_number(line) || margins.iter().all(|right| (line.right - *right as f32).abs() > size));
    }
}

/// Parts a page where a blank runs across it and all above was drawn before all below, as when two columns of
/// references stand under two of text.
fn storeys(mut page: Vec<Line>) -> Vec<Vec<Line>> {
    let mut drawn = Vec::from_iter(&page);
    drawn.sort_by_key(|line| line.drawn);
    let is_wide = |line: &&Line| line.right - line.left > NARROWEST_COLUMN * line.size;
    drawn.retain(is_wide);
    let crossings = drawn.windows(2).filter(|pair| pair[1].left > pair[0].right).count();
    if 4 * crossings > drawn.len() {
        // The columns were drawn line by line, so the order of drawing tells nothing.
        return vec![page];
    }
    // A head or a foot may be drawn at any time.
    let (top, foot) = page.first().zip(page.last()).map_or((0.0, 0.0), |(top, foot)| (top.baseline, foot.baseline));
    let turn = |line: &Line| (is_wide(&line) && (top + 2.0..foot - 2.0).contains(&line.baseline)).then_some(line.drawn);
    let last_above = Vec::from_iter(page.iter().scan(None, |last, line| {
        *last = turn(line).max(*last);
        Some(*last)
    }));
    let (mut storeys, mut first_below, mut below) = (Vec::new(), None, None);
    for at in (0..page.len()).rev() {
        let is_apart = below.is_some_and(|below: f32| below - page[at].baseline > 1.4 * page[at].size);
        if is_apart && last_above[at].zip(first_below).is_some_and(|(above, below)| above < below) {
            storeys.push(page.split_off(at + 1));
        }
        (first_below, below) = (first_below.into_iter().chain(turn(&page[at])).min(), Some(page[at].baseline));
    }
    storeys.push(page);
    storeys.reverse();
    storeys
}

/// Column by column between the pieces that span the columns. `region` is sorted from the top.
fn arrange(region: Vec<Line>, depth: usize, ordered: &mut Vec<Line>) {
    let Some(gutter) = gutter(&region).filter(|_| depth < MAX_DEPTH) else { return rows(region, ordered) };
    let spans = Vec::from_iter(region.iter().filter(|line| crosses(line, gutter)).map(|line| line.baseline));
    let [mut left, mut right, mut spanning] = [const { Vec::new() }; 3];
    for line in region {
        if spans.iter().any(|span| (span - line.baseline).abs() < 0.4 * line.size) {
            [&mut left, &mut right].into_iter().for_each(|side| arrange(std::mem::take(side), depth + 1, ordered));
            spanning.push(line);
        } else {
            arrange(std::mem::take(&mut spanning), depth + 1, ordered);
            if line.left < gutter { &mut left } else { &mut right }.push(line);
        }
    }
    [spanning, left, right].into_iter().for_each(|part| arrange(part, depth + 1, ordered));
}

fn crosses(line: &Line, x: f32) -> bool {
    line.left < x && x < line.right
}

/// The place with the longest columns on both sides, and the fewest pieces across it.
fn gutter(region: &[Line]) -> Option<f32> {
    let wide = Vec::from_iter(region.iter().filter(|line| line.right - line.left > NARROWEST_COLUMN * line.size));
    let places = BTreeSet::from_iter(wide.iter().map(|line| line.right as u32 + 1)).into_iter().map(|x| x as f32);
    let merit = |x: f32| {
        let left = wide.iter().filter(|line| line.right <= x).count();
        let right = Vec::from_iter(wide.iter().filter(|line| line.left >= x).map(|line| (line.left.round() as i32, 1)));
        let across = region.iter().filter(|line| crosses(line, x)).count();
        // The gaps in loosely set lines have no common edge.
        let aligned = commonest(right.iter().copied())?.1 * right.len() as f32;
        (left >= 2 && (aligned > 2.5 || 2 * across <= left))
            .then_some((left.min(right.len()) as isize - across as isize, x))
    };
    places.rev().filter_map(merit).max_by_key(|(merit, _)| *merit).map(|(_, x)| x)
}

fn rows(region: Vec<Line>, ordered: &mut Vec<Line>) {
    let mut region = region.into_iter().peekable();
    while let Some(first) = region.next() {
        let (baseline, size) = (first.baseline, first.size);
        let mut row = vec![first];
        row.extend(std::iter::from_fn(|| region.next_if(|it| it.baseline - baseline < 0.5 * it.size.max(size))));
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        ordered.extend(row.into_iter().reduce(|mut line, piece| {
            line.extend(piece);
            line
        }));
    }
}
