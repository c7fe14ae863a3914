//! The list of marks: searching it, and adding to it.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Sense, Ui, vec2};
use sightline_replay::{AnnotationError, Annotations, Mark, MarkKind, Playhead, Replay, clock};
use sightline_theme::{ACCENT, ALERT, INK, WARNING};
use sightline_tick::seconds;

use crate::controls::line_in;

/// The ids of the two text fields.
pub(crate) const SEARCH: &str = "search";
pub(crate) const DRAFT: &str = "draft";
const ROW: f32 = 20.0;

#[derive(Resource)]
pub(crate) struct Marks {
    /// The recording's and the annotations, in order of time.
    all: Vec<Mark>,
    /// Those of the chosen kinds that the search finds, by their places in `all`.
    listed: Vec<usize>,
    pub kinds: BTreeSet<MarkKind>,
    query: String,
    annotations: Annotations,
    draft: String,
    error: Option<String>,
    /// How many listed marks the playhead had passed when the list last followed it.
    followed: Option<usize>,
}

pub(crate) fn colour(kind: MarkKind) -> Color32 {
    match kind {
        MarkKind::Trial => INK,
        MarkKind::Step => Color32::from_rgb(126, 217, 150),
        MarkKind::Cue => ACCENT,
        MarkKind::Mistake => ALERT,
        MarkKind::Note => WARNING,
        MarkKind::Annotation => Color32::from_rgb(214, 160, 255),
        MarkKind::Speech => Color32::from_rgb(240, 228, 130),
        _ => Color32::from_rgb(160, 170, 186),
    }
}

impl Marks {
    pub fn new(replay: &Replay) -> Self {
        let is_shown = |kind: &MarkKind| match kind {
            MarkKind::Speech | MarkKind::Stream => replay.story().marks().iter().any(|mark| mark.kind == *kind),
            kind => *kind != MarkKind::Event,
        };
        let mut marks = Self {
            all: replay.story().marks().to_vec(),
            listed: Vec::new(),
            kinds: MarkKind::ALL.into_iter().filter(is_shown).collect(),
            query: String::new(),
            annotations: Annotations::beside(replay.path()),
            draft: String::new(),
            error: None,
            followed: None,
        };
        marks.take_up(Ok(()));
        marks
    }

    pub fn listed(&self) -> impl DoubleEndedIterator<Item = &Mark> {
        self.listed.iter().map(|&place| &self.all[place])
    }

    pub fn go_to_neighbour(&self, now: &mut Playhead, next: bool) {
        // While playing, the mark just gone to is always a moment behind.
        let before = now.tick().saturating_sub(if now.is_playing() { sightline_tick::TICK_HZ / 2 } else { 0 });
        let mut ticks = self.listed().map(|mark| mark.tick);
        if let Some(tick) =
            if next { ticks.find(|&tick| tick > now.tick()) } else { ticks.rfind(|&tick| tick < before) }
        {
            now.seek(tick);
        }
    }

    /// Reads the annotations again, after an attempt to change them.
    fn take_up(&mut self, saved: Result<(), AnnotationError>) {
        match saved.and_then(|()| self.annotations.read()) {
            Ok(annotations) => {
                self.all.retain(|mark| mark.kind != MarkKind::Annotation);
                self.all.extend(annotations.into_iter().map(|annotation| Mark {
                    tick: Playhead::tick_at(annotation.time_s),
                    kind: MarkKind::Annotation,
                    text: annotation.text,
                }));
                self.all.sort_by_key(|mark| mark.tick);
                self.error = None;
            }
            Err(error) => self.error = Some(error.to_string()),
        }
        self.search();
    }

    fn search(&mut self) {
        let is_listed = |mark: &Mark| self.kinds.contains(&mark.kind) && mark.matches(&self.query);
        self.listed = (0..self.all.len()).filter(|&place| is_listed(&self.all[place])).collect();
        self.followed = None;
    }
}

pub(crate) fn draw(ui: &mut Ui, marks: &mut Marks, now: &mut Playhead) {
    let (search, entered) = field(ui, &mut marks.query, SEARCH, "Search the marks (F)");
    let mut changed = search.changed();
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) = (vec2(3.0, 3.0), vec2(5.0, 1.0));
        ui.spacing_mut().interact_size.y = 19.0;
        for kind in MarkKind::ALL {
            let on = marks.kinds.contains(&kind);
            let name = egui::RichText::new(format!("{}s", kind.name())).size(12.0);
            let chip = egui::Button::new(name.color(colour(kind).gamma_multiply(if on { 1.0 } else { 0.6 })));
            if ui.add(chip.frame_when_inactive(on)).clicked() {
                changed = marks.kinds.insert(kind) || marks.kinds.remove(&kind);
            }
        }
    });
    if changed {
        marks.search();
    }
    if entered {
        let before = now.jumps();
        marks.go_to_neighbour(now, true);
        marks.listed().next().filter(|_| now.jumps() == before).into_iter().for_each(|first| now.seek(first.tick));
    }
    let margin = egui::Margin { top: 6, ..default() };
    let frame = egui::Frame::new().inner_margin(margin);
    egui::Panel::bottom("annotate").frame(frame).show(ui, |ui| annotate(ui, marks, now));
    list(ui, marks, now);
}

/// A line to type in, and whether Enter ended that.
fn field(ui: &mut Ui, text: &mut String, id: &'static str, hint: &str) -> (egui::Response, bool) {
    let edit = egui::TextEdit::singleline(text).id(id.into()).hint_text(hint).margin(vec2(6.0, 4.0));
    let response = ui.add(edit.desired_width(f32::INFINITY));
    let entered = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    (response, entered)
}

fn annotate(ui: &mut Ui, marks: &mut Marks, now: &mut Playhead) {
    if let Some(error) = &marks.error {
        ui.colored_label(ALERT, error.replace("\n    ", "\n"));
    }
    let (draft, entered) = field(ui, &mut marks.draft, DRAFT, "Annotate this moment (A), then Enter");
    // The words are about the moment at which the typing began.
    if draft.has_focus() && now.is_playing() {
        now.set_playing(false);
    }
    if entered && !marks.draft.trim().is_empty() {
        let saved = marks.annotations.add(seconds(now.tick()), marks.draft.trim());
        if saved.is_ok() {
            marks.draft.clear();
        }
        marks.take_up(saved);
    }
}

fn list(ui: &mut Ui, marks: &mut Marks, now: &mut Playhead) {
    if marks.listed.is_empty() {
        ui.weak(if marks.query.trim().is_empty() {
            "There is no mark of these kinds."
        } else {
            "No mark has these words."
        });
    }
    let passed = marks.listed.partition_point(|&place| marks.all[place].tick <= now.tick());
    let mut area = egui::ScrollArea::vertical().auto_shrink(false);
    // It must not move from under the pointer.
    if !ui.rect_contains_pointer(ui.available_rect_before_wrap()) && marks.followed != Some(passed) {
        area = area.vertical_scroll_offset((passed as f32 * ROW - ui.available_height() / 2.0).max(0.0));
    }
    marks.followed = Some(passed);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut unwanted = None;
    area.show_rows(ui, ROW, marks.listed.len(), |ui, rows| {
        for row in rows {
            let mark = &marks.all[marks.listed[row]];
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
            if row + 1 == passed || response.hovered() {
                ui.painter().rect_filled(rect, 3.0, Color32::from_rgb(48, 57, 72));
            }
            let (time, rest) = rect.shrink2(vec2(4.0, 0.0)).split_left_right_at_x(rect.left() + 52.0);
            line_in(ui.painter(), time, &clock(mark.tick, 0), 12.0, ui.visuals().weak_text_color());
            line_in(ui.painter(), rest, &mark.text, 12.5, colour(mark.kind));
            let hint = if mark.kind == MarkKind::Annotation { "\nRight-click to delete." } else { "" };
            let response = response.on_hover_text(format!("{}{hint}", mark.text));
            if response.clicked() {
                now.seek(mark.tick);
            }
            if mark.kind == MarkKind::Annotation {
                response.context_menu(|ui| {
                    if ui.button("Delete this annotation").clicked() {
                        unwanted = Some(mark.clone());
                    }
                });
            }
        }
    });
    if let Some(Mark { tick, text, .. }) = unwanted {
        marks.take_up(marks.annotations.remove(&text, |time_s| Playhead::tick_at(time_s) == tick));
    }
}
