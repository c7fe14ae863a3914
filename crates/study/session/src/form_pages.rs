//! The layout of each kind of question. All of them can be answered by pointing alone.

use std::ops::RangeInclusive;

use bevy_math::Rect;
use sightline_design::{Kind, Scale};
use sightline_language::Language;
use sightline_tick::{Align, Tone, Widget, WidgetKind};

use crate::{
    form::{BACKSPACE, Form, SHIFT, key_button},
    pages::{BODY_EM, LEFT, RIGHT, SIZE, SMALL_EM, button, counted, footer, lines_needed, reading, text},
};

const MIDDLE: f32 = SIZE.x / 2.0;
/// Between neighbouring buttons.
const GAP: f32 = 0.006;
/// Options and keys stand in four rows between these heights.
const ROWS: (f32, f32) = (0.29, 0.59);
const ROW: f32 = (ROWS.1 - ROWS.0) / 4.0;
/// As the message `language-keyboard` has it. A key that is repeated is that many keys wide.
const KEYPAD: &str = "123 456 789 0⌫⌫";

/// The four rows of the keyboard. The space bar is in the middle of the last, so that missing it cannot press Next.
pub(crate) fn keyboard(language: &Language) -> &str {
    language.setting("language-keyboard").unwrap_or_default()
}

pub(crate) fn page(form: &Form, language: &Language) -> Vec<Widget> {
    if let Some(page) = form.reading {
        let pages = &form.instructions;
        return reading(
            language,
            language.words("About these questions"),
            &pages[page],
            "",
            (page, pages.len()),
            "Next",
        );
    }
    let asked = form.question();
    let (bottom, em) = if matches!(asked.kind, Kind::Scale(_)) { (0.335, 0.031) } else { (0.21, BODY_EM) };
    let mut widgets = vec![
        text(Rect::new(LEFT, 0.03, RIGHT, 0.1), &asked.title, 0.04, Align::Center, Tone::Accent, true),
        text(Rect::new(LEFT, 0.1, RIGHT, bottom), &asked.text, em, Align::Center, Tone::Normal, false),
    ];
    widgets.extend(match &asked.kind {
        Kind::Scale(scale) => points(scale, form.reply().picks.first().copied(), language),
        Kind::Choice(_) => options(form, language.words("Choose one.")),
        Kind::MultipleChoice(_) => options(form, language.words("Choose all that apply.")),
        Kind::Ranking(_) => options(
            form,
            language.words("Choose each in turn, starting with the first. Choose one again to take it back."),
        ),
        Kind::Pairs(_) => pair(form),
        Kind::Number(range) => number(form, range, language),
        Kind::Text => {
            [field(&form.reply().typed, LEFT, Align::Left), keys(keyboard(language), 0.09, form.shifted, language)]
                .concat()
        }
    });
    let mut place =
        counted(language, "Question {question} of {questions}", form.at + 1, form.questionnaire.questions.len());
    if !form.pairs.is_empty() {
        place += &format!("  ·  {}", counted(language, "Pair {pair} of {pairs}", form.pair + 1, form.pairs.len()));
    }
    let next = match (form.is_passed_over(), form.is_last_page()) {
        (true, _) => "Leave out",
        (false, true) => "Done",
        (false, false) => "Next",
    };
    let can_go_back = form.at + form.pair + form.instructions.len() > 0;
    widgets.extend(footer(language, &place, can_go_back, next, form.page_is_answered() || form.is_passed_over()));
    widgets
}

fn points(scale: &Scale, chosen: Option<usize>, language: &Language) -> Vec<Widget> {
    let count = scale.points.len();
    let width = (RIGHT - LEFT).min(count as f32 * if scale.labels.is_empty() { 0.16 } else { 0.22 });
    let (left, step, reach) = (MIDDLE - width / 2.0, width / count as f32, width.max(0.8) / 2.0);
    let mut widgets = Vec::new();
    if scale.labels.is_empty() {
        let ends = [(-reach, -0.02, &scale.low, Align::Left), (0.02, reach, &scale.high, Align::Right)];
        widgets.extend(ends.map(|(from, to, words, align)| {
            text(Rect::new(MIDDLE + from, 0.46, MIDDLE + to, 0.56), words, BODY_EM, align, Tone::Normal, true)
        }));
    }
    for (index, value) in scale.points.iter().enumerate() {
        // A scale without numbers has a taller mark in the middle, as on paper.
        let top = if !scale.numbered && scale.labels.is_empty() && 2 * index + 1 == count { 0.345 } else { 0.37 };
        let (from, to) = (left + step * index as f32 + GAP / 2.0, left + step * (index + 1) as f32 - GAP / 2.0);
        let label = if scale.numbered { value.to_string() } else { String::new() };
        let em = if count > 11 { SMALL_EM } else { BODY_EM };
        widgets.push(button(
            Rect::new(from, top, to, 0.46),
            index as u32,
            &label,
            em,
            Tone::Normal,
            chosen == Some(index),
        ));
        let under = |words: &String| {
            let words = language.hyphenated(words, ((to - from) / SMALL_EM / 0.53) as usize);
            text(Rect::new(from, 0.465, to, 0.57), &words, SMALL_EM, Align::Center, Tone::Normal, false)
        };
        widgets.extend(scale.labels.get(index).map(under));
    }
    widgets
}

fn options(form: &Form, how: &str) -> Vec<Widget> {
    let (asked, picks) = (form.question(), &form.reply().picks);
    let columns = asked.options().len().div_ceil(4);
    let rows = asked.options().len().div_ceil(columns);
    let width = if columns == 1 { 0.8 } else { (RIGHT - LEFT) / columns as f32 };
    let mut widgets =
        vec![text(Rect::new(LEFT, 0.225, RIGHT, 0.275), how, SMALL_EM, Align::Center, Tone::Quiet, false)];
    for (place, index) in form.shown_options().into_iter().enumerate() {
        let option = &asked.options()[index];
        let left = MIDDLE + width * ((place / rows) as f32 - columns as f32 / 2.0);
        let rank = picks.iter().position(|&pick| pick == index);
        let label = match (rank, &asked.kind) {
            (Some(rank), Kind::Ranking(_)) => format!("{}.  {}", rank + 1, option.label),
            _ => option.label.clone(),
        };
        widgets.push(button(
            cell(left, width, place % rows),
            index as u32,
            &label,
            SMALL_EM,
            Tone::Normal,
            rank.is_some(),
        ));
    }
    widgets
}

fn pair(form: &Form) -> Vec<Widget> {
    let mut widgets = Vec::new();
    for (side, (&index, left)) in form.pairs[form.pair].iter().zip([LEFT, MIDDLE + 0.02]).enumerate() {
        let (option, right) = (&form.question().options()[index], left + MIDDLE - 0.02 - LEFT);
        let chosen = form.reply().picks.get(form.pair) == Some(&index);
        widgets.push(button(
            Rect::new(left, 0.25, right, 0.39),
            side as u32,
            &option.label,
            0.031,
            Tone::Normal,
            chosen,
        ));
        widgets.push(text(
            Rect::new(left, 0.39, right, 0.58),
            &option.detail,
            SMALL_EM,
            Align::Center,
            Tone::Quiet,
            false,
        ));
    }
    widgets
}

fn number(form: &Form, range: &RangeInclusive<u32>, language: &Language) -> Vec<Widget> {
    let mut widgets =
        [field(&form.reply().typed, MIDDLE - 0.18, Align::Center), keys(KEYPAD, 0.12, false, language)].concat();
    if !form.reply().typed.is_empty() && !form.page_is_answered() {
        let (rect, words) = (
            Rect::new(MIDDLE + 0.2, 0.21, RIGHT, 0.28),
            counted(language, "From {least} to {most}", range.start(), range.end()),
        );
        widgets.push(text(rect, &words, SMALL_EM, Align::Left, Tone::Quiet, false));
    }
    widgets
}

/// As much of the end of what is typed as fits two lines, on a rule.
fn field(typed: &str, left: f32, align: Align) -> Vec<Widget> {
    let mut starts = typed.char_indices().map(|(at, _)| at).skip(typed.chars().count().saturating_sub(140));
    let shown = match starts.find(|&at| lines_needed(&format!("…{}|", &typed[at..])) <= 2) {
        Some(at @ 1..) => format!("…{}|", &typed[at..]),
        _ => format!("{typed}|"),
    };
    let rule = Rect::new(left, 0.279, SIZE.x - left, 0.282);
    vec![
        text(Rect::new(left, 0.21, SIZE.x - left, 0.278), &shown, BODY_EM, align, Tone::Accent, false),
        Widget { rect: rule, tone: Tone::Quiet, kind: WidgetKind::Bar { fraction: 1.0 } },
    ]
}

fn keys(rows: &str, widest: f32, shifted: bool, language: &Language) -> Vec<Widget> {
    let (mut widgets, rows) =
        (Vec::new(), Vec::from_iter(rows.split_whitespace().map(|row| Vec::from_iter(row.chars()))));
    let most = rows.iter().map(Vec::len).max().unwrap_or(1);
    let width = if most > 12 { (RIGHT - LEFT) / most as f32 } else { widest };
    for (row, keys) in rows.iter().enumerate() {
        let mut left = MIDDLE - width * keys.len() as f32 / 2.0;
        for run in keys.chunk_by(char::eq) {
            // The capital of ß is two letters.
            let key = Some(run[0].to_uppercase()).filter(|it| shifted && it.len() == 1).and_then(|mut it| it.next());
            let (id, label) = match key.unwrap_or(run[0]) {
                '⇧' => (SHIFT, language.words("Shift").into()),
                '⌫' => (key_button(BACKSPACE), language.words("Delete").into()),
                '␣' => (key_button(' '), language.words("Space").into()),
                key => (key_button(key), key.to_string()),
            };
            let width = width * run.len() as f32;
            widgets.push(button(cell(left, width, row), id, &label, 0.031, Tone::Normal, shifted && id == SHIFT));
            left += width;
        }
    }
    widgets
}

fn cell(left: f32, width: f32, row: usize) -> Rect {
    let top = ROWS.0 + ROW * row as f32;
    Rect::new(left, top, left + width, top + ROW).inflate(-GAP / 2.0)
}
