//! The layout of the session's own panel: instructions, questions and notices.
//!
//! At 0.9 m the panel spans 67 by 44 degrees, and its smallest type is 1.4 degrees.

use bevy_math::{Rect, Vec2};
use sightline_study::Question;
use sightline_tick::{Align, Panel, Pose, Tone, Widget, WidgetKind};

pub(crate) const PANEL_ID: &str = "session";
/// The points of a scale are the buttons below these, from 0.
pub(crate) const NEXT: u32 = 1000;
pub(crate) const BACK: u32 = 1001;

const SIZE: Vec2 = Vec2::new(1.2, 0.72);
const LEFT: f32 = 0.06;
const RIGHT: f32 = SIZE.x - LEFT;
const SMALL_EM: f32 = 0.022;
const BODY_EM: f32 = 0.027;
/// What surely fits the body at [`BODY_EM`], in letters of average width.
const COLUMNS: usize = 74;
const LINES: usize = 11;

/// Splits instructions into pages, between paragraphs where it can. There is at least one.
pub(crate) fn paginate(text: &str) -> Vec<String> {
    let mut pages = vec![String::new()];
    let mut add = |piece: &str| match pages.last_mut() {
        Some(page) if lines_needed(format!("{page}{piece}").trim()) <= LINES => page.push_str(piece),
        _ => pages.push(piece.into()),
    };
    for paragraph in text.split_inclusive("\n\n") {
        if lines_needed(paragraph.trim()) <= LINES {
            add(paragraph);
            continue;
        }
        for word in paragraph.split_inclusive(char::is_whitespace) {
            // Some scripts have no spaces.
            word.chars().collect::<Vec<_>>().chunks(COLUMNS / 2).for_each(|part| add(&String::from_iter(part)));
        }
    }
    pages.iter().map(|page| page.trim().into()).collect()
}

/// Logic has no font, so this estimates, on the safe side.
fn lines_needed(text: &str) -> usize {
    let letter_width = |letter: char| match letter {
        '\u{2e80}'.. => 2.0,
        'm' | 'w' => 1.5,
        _ if letter.is_uppercase() => 1.3,
        _ if letter.is_ascii() => 1.0,
        _ => 1.15,
    };
    let mut lines = 0;
    for line in text.lines() {
        let mut used = 0.0;
        lines += 1;
        for width in line.split_inclusive(' ').map(|word| word.chars().map(letter_width).sum::<f32>()) {
            if used > 0.0 && used + width > COLUMNS as f32 {
                (lines, used) = (lines + 1, 0.0);
            }
            used += width;
            while used > COLUMNS as f32 {
                (lines, used) = (lines + 1, used - COLUMNS as f32);
            }
        }
    }
    lines
}

/// One page of instructions. `part` counts trials from 1.
pub(crate) fn instructions(title: &str, (part, parts): (u32, u32), pages: &[String], page: usize) -> Vec<Widget> {
    let mut place = if parts > 1 { vec![format!("Part {part} of {parts}")] } else { Vec::new() };
    if pages.len() > 1 {
        place.push(format!("Page {} of {}", page + 1, pages.len()));
    }
    let mut widgets = vec![
        text(Rect::new(LEFT, 0.035, RIGHT, 0.115), title, 0.04, Align::Left, Tone::Accent, true),
        text(Rect::new(LEFT, 0.125, RIGHT, 0.585), &pages[page], BODY_EM, Align::Left, Tone::Normal, false),
    ];
    let next = if page + 1 == pages.len() { "Start" } else { "Next" };
    widgets.extend(footer(&place.join("  ·  "), page > 0, next, true));
    widgets
}

/// Question `at` of `count`, from 0, with the point that is chosen.
pub(crate) fn question(asked: &Question, (at, count): (usize, usize), chosen: Option<usize>) -> Vec<Widget> {
    let points = asked.points.len();
    let width = (RIGHT - LEFT).min(points as f32 * 0.16);
    let (left, step) = ((SIZE.x - width) / 2.0, width / points as f32);
    let (reach, middle) = (width.max(0.8) / 2.0, SIZE.x / 2.0);
    let end = |from: f32, to: f32, words: &str, align| {
        text(Rect::new(middle + from, 0.46, middle + to, 0.55), words, BODY_EM, align, Tone::Normal, true)
    };
    let mut widgets = vec![
        text(Rect::new(LEFT, 0.035, RIGHT, 0.115), &asked.title, 0.04, Align::Center, Tone::Accent, true),
        text(Rect::new(LEFT, 0.12, RIGHT, 0.335), &asked.text, 0.031, Align::Center, Tone::Normal, false),
        end(-reach, -0.02, &asked.low, Align::Left),
        end(0.02, reach, &asked.high, Align::Right),
    ];
    for (index, value) in asked.points.iter().enumerate() {
        // A scale without numbers has a taller mark in the middle, as on paper.
        let top = if !asked.numbered && 2 * index + 1 == points { 0.345 } else { 0.37 };
        let x = left + step * index as f32;
        let label = if asked.numbered { value.to_string() } else { String::new() };
        let em = if points > 11 { SMALL_EM } else { BODY_EM };
        let rect = Rect::new(x + 0.003, top, x + step - 0.003, 0.46);
        widgets.push(button(rect, index as u32, &label, em, Tone::Normal, chosen == Some(index)));
    }
    let next = if at + 1 == count { "Done" } else { "Next" };
    widgets.extend(footer(&format!("Question {} of {count}", at + 1), at > 0, next, chosen.is_some()));
    widgets
}

/// A heading and a few lines, with nothing to choose.
pub(crate) fn notice(title: &str, body: &str) -> Vec<Widget> {
    vec![
        text(Rect::new(LEFT, 0.16, RIGHT, 0.28), title, 0.055, Align::Center, Tone::Accent, true),
        text(Rect::new(LEFT, 0.28, RIGHT, 0.56), body, 0.03, Align::Center, Tone::Normal, false),
    ]
}

pub(crate) fn panel(pose: Pose, widgets: Vec<Widget>) -> Panel {
    Panel { id: PANEL_ID.into(), pose, size: SIZE, overlay: true, widgets }
}

fn footer(place: &str, back: bool, next: &str, ready: bool) -> Vec<Widget> {
    let row = |left: f32, right: f32| Rect::new(left, 0.6, right, 0.68);
    let mut widgets = vec![text(row(0.3, SIZE.x - 0.3), place, SMALL_EM, Align::Center, Tone::Quiet, false)];
    widgets.extend(back.then(|| button(row(LEFT, LEFT + 0.22), BACK, "Back", 0.03, Tone::Normal, false)));
    let tone = if ready { Tone::Accent } else { Tone::Quiet };
    widgets.push(button(row(RIGHT - 0.22, RIGHT), NEXT, next, 0.03, tone, false));
    widgets
}

fn text(rect: Rect, text: &str, em: f32, align: Align, tone: Tone, bold: bool) -> Widget {
    Widget { rect, tone, kind: WidgetKind::Text { text: text.into(), em, align, bold } }
}

fn button(rect: Rect, id: u32, label: &str, em: f32, tone: Tone, selected: bool) -> Widget {
    Widget { rect, tone, kind: WidgetKind::Button { id, label: label.into(), em, selected, hovered: false } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_instructions_become_pages_that_fit_and_lose_nothing() {
        for text in ["Many words here. ".repeat(200), "A paragraph.\n\n".repeat(30), "語".repeat(2000)] {
            let pages = paginate(&text);
            assert!(pages.len() > 2 && pages.iter().all(|page| (1..=LINES).contains(&lines_needed(page))));
            assert_eq!(pages.concat().replace(char::is_whitespace, ""), text.replace(char::is_whitespace, ""));
        }
        assert_eq!(paginate("Short.\n\nText."), ["Short.\n\nText."]);
    }
}
