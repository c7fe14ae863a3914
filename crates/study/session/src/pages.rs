//! The layout of the session's own panel: instructions, consent, breaks and notices.
//!
//! At 0.9 m the panel spans 67 by 44 degrees, and its smallest type is 1.2 degrees even in a corner.

use sightline_language::{Blank, Language};
use std::fmt::Display;

use bevy_math::{Rect, Vec2};
use sightline_tick::{Align, Panel, Pose, Tone, Widget, WidgetKind};

pub(crate) const PANEL_ID: &str = "session";
/// Points and options are the buttons below these, from 0.
pub(crate) const NEXT: u32 = 1000;
pub(crate) const BACK: u32 = 1001;
pub(crate) const AGREE: u32 = 1002;
pub(crate) const DECLINE: u32 = 1003;

pub(crate) const SIZE: Vec2 = Vec2::new(1.2, 0.72);
pub(crate) const LEFT: f32 = 0.06;
pub(crate) const RIGHT: f32 = SIZE.x - LEFT;
pub(crate) const SMALL_EM: f32 = 0.025;
pub(crate) const BODY_EM: f32 = 0.027;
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

pub(crate) fn lines_needed(text: &str) -> usize {
    sightline_text::lines_needed(text, COLUMNS)
}

/// Page `page` of `pages`, from 0. `place` says where in the study it is, and may be empty.
/// `next` is one of our own words.
pub(crate) fn reading(
    language: &Language,
    title: &str,
    body: &str,
    place: &str,
    (page, pages): (usize, usize),
    next: &str,
) -> Vec<Widget> {
    let counted = if pages > 1 { counted(language, "Page {page} of {pages}", page + 1, pages) } else { String::new() };
    let place = Vec::from_iter([place, &counted].into_iter().filter(|part| !part.is_empty()));
    let mut widgets = vec![
        text(Rect::new(LEFT, 0.035, RIGHT, 0.115), title, 0.04, Align::Left, Tone::Accent, true),
        text(Rect::new(LEFT, 0.125, RIGHT, 0.585), body, BODY_EM, Align::Left, Tone::Normal, false),
    ];
    widgets.extend(footer(language, &place.join("  ·  "), page > 0, next, true));
    widgets
}

/// The pages of a consent form, then the question, then a check that a refusal is meant. The answers are away from
/// Next, so that paging through cannot give one.
pub(crate) fn consent(language: &Language, pages: &[String], page: usize, records_voice: bool) -> Vec<Widget> {
    if let Some(body) = pages.get(page) {
        return reading(language, language.words("Before you begin"), body, "", (page, pages.len()), "Next");
    }
    let answer = |left: f32, id, label| {
        button(Rect::new(left, 0.44, left + 0.36, 0.55), id, language.words(label), 0.031, Tone::Normal, false)
    };
    let (title, body, answers) = if page == pages.len() {
        let body = match records_voice {
            true => {
                "Do you agree to take part, and to your voice being recorded, on the terms that you have just read?"
            }
            false => "Do you agree to take part, on the terms that you have just read?",
        };
        ("Your consent", body, vec![answer(0.2, AGREE, "I agree"), answer(0.64, DECLINE, "I do not agree")])
    } else {
        (
            "Not taking part",
            "This ends the session, and its recording is deleted.",
            vec![answer(0.42, DECLINE, "End the session")],
        )
    };
    [heading(language.words(title), language.words(body)), answers, vec![back(language)]].concat()
}

/// A break, with `left_s` of `length_s` to go.
pub(crate) fn rest(language: &Language, left_s: u64, length_s: u64) -> Vec<Widget> {
    let body = if left_s == 0 { "Choose Continue when you are ready." } else { "You can go on in {time}." };
    let body = language.fill(body, &[("time", Blank::Text(&format!("{}:{:02}", left_s / 60, left_s % 60)))]);
    let kind = WidgetKind::Bar { fraction: 1.0 - left_s as f32 / length_s.max(1) as f32 };
    let bar = Widget { rect: Rect::new(0.3, 0.45, SIZE.x - 0.3, 0.47), tone: Tone::Accent, kind };
    [heading(language.words("Take a break"), &body), vec![bar], footer(language, "", false, "Continue", left_s == 0)]
        .concat()
}

/// One of our texts with its two blanks filled in their order, as in `Page {page} of {pages}`.
pub(crate) fn counted(language: &Language, text: &str, first: impl Display, second: impl Display) -> String {
    let names = text.split(['{', '}']).skip(1).step_by(2);
    language.fill(text, &Vec::from_iter(names.zip([Blank::number(first), Blank::number(second)])))
}

fn heading(title: &str, body: &str) -> Vec<Widget> {
    let mut widgets = notice(title, body);
    widgets[1].rect.max.y = 0.42;
    widgets
}

/// A heading and a few lines, with nothing to choose.
pub(crate) fn notice(title: &str, body: &str) -> Vec<Widget> {
    vec![
        text(Rect::new(LEFT, 0.16, RIGHT, 0.28), title, 0.055, Align::Center, Tone::Accent, true),
        text(Rect::new(LEFT, 0.28, RIGHT, 0.56), body, 0.03, Align::Center, Tone::Normal, false),
    ]
}

/// An upright card of 1.2 by 0.72 m.
pub fn panel(pose: Pose, widgets: Vec<Widget>) -> Panel {
    Panel { id: PANEL_ID.into(), pose, size: SIZE, overlay: true, widgets }
}

/// `next` is one of our own words.
pub(crate) fn footer(language: &Language, place: &str, can_go_back: bool, next: &str, ready: bool) -> Vec<Widget> {
    let mut widgets = vec![text(footer_row(0.3, SIZE.x - 0.3), place, SMALL_EM, Align::Center, Tone::Quiet, false)];
    widgets.extend(can_go_back.then(|| back(language)));
    let tone = if ready { Tone::Accent } else { Tone::Quiet };
    widgets.push(button(footer_row(RIGHT - 0.22, RIGHT), NEXT, language.words(next), 0.03, tone, false));
    widgets
}

/// Words within a rectangle.
pub fn text(rect: Rect, text: &str, em: f32, align: Align, tone: Tone, bold: bool) -> Widget {
    Widget { rect, tone, kind: WidgetKind::Text { text: text.into(), em, align, bold } }
}

fn back(language: &Language) -> Widget {
    button(footer_row(LEFT, LEFT + 0.22), BACK, language.words("Back"), 0.03, Tone::Normal, false)
}

fn footer_row(left: f32, right: f32) -> Rect {
    Rect::new(left, 0.612, right, 0.692)
}

/// A button that is not pointed at.
pub fn button(rect: Rect, id: u32, label: &str, em: f32, tone: Tone, selected: bool) -> Widget {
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
