//! The layout as the participant has it: whether it is on show, where it is anchored, and its panels.

use std::iter;

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2, Vec3};
use serde_json::json;
use sightline_tick::{Button, Command, PHONE_PANEL, Panel, Pose, Widget, WidgetKind};
use sightline_trial::{Clock, Frame, Participant, Signals};
use sightline_trial_gaze::{GazeSelector, GazeTargets};

use super::{
    Cells, Phase,
    offers::{Reviewed, close},
    presses::PressFilter,
};
use crate::{
    candidates::Candidates,
    layout::{Layout, Surface},
    ring::Ring,
    task::{Method, Rules},
    transcript::Transcript,
};

/// The context keywords stay as they are for this long after the gaze has left them, which outlasts a blink.
const HOLD_US: u64 = 400_000;
/// Where a replay draws the phone, from the head: beside the middle of the view, and near enough to read.
const PHONE_M: Vec3 = Vec3::new(0.09, 0.0, -0.16);

#[derive(Component, Default)]
pub(crate) struct Notepad {
    pub screen: Screen,
    is_phone: bool,
    is_touched: bool,
    /// The notes were opened with no touch to hold them.
    pub stays_open: bool,
    /// Rises with each selection and each new field, so that a late tap cannot reach their successors.
    pub serial: u32,
    /// Since the last note was kept.
    pub earlier: Vec<super::composing::EarlierOffers>,
    /// When the last note was kept.
    pub kept_us: Option<u64>,
}

/// What is shown during the talk and the review.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Screen {
    #[default]
    Composing,
    /// This page of the notes.
    List(usize),
    /// One note, with the [`Reviewed`] candidates unless it was typed.
    Note(usize),
    /// The next click pins this note.
    Pinning(usize),
}

#[derive(Component)]
pub(super) struct WorldAnchor {
    /// The layout's plane lies ahead of this.
    pose: Pose,
    /// As it was last tracked, without its roll.
    pub head: Pose,
}

/// As the participant sees them.
#[derive(Component, Default)]
pub(crate) struct Panels(pub Vec<Panel>);

pub(super) fn bundle(rules: &Rules) -> impl Bundle {
    let head = rules.room.start * Pose::upright(Vec3::Y * 1.6, 0.0);
    let notepad = Notepad { is_phone: rules.layout.is_phone(), ..Notepad::default() };
    (notepad, WorldAnchor { pose: head, head }, Panels::default())
}

impl Notepad {
    /// Whether the layout or a page is on show, and not just the Notes button.
    pub(super) fn is_showing(&self, phase: Phase) -> bool {
        self.is_touched || self.stays_open || self.is_phone || !phase.takes_notes()
    }

    pub(super) fn is_page(&self, phase: Phase) -> bool {
        !phase.takes_notes() || matches!(self.screen, Screen::List(_) | Screen::Note(_))
    }

    pub(super) fn shows_page(&self, phase: Phase) -> bool {
        self.is_page(phase) && self.is_showing(phase)
    }
}

impl WorldAnchor {
    /// A part of the layout's plane.
    fn panel(&self, layout: &Layout, place: Rect, cells: impl Iterator<Item = Widget>) -> Panel {
        let distance_m = if let Surface::World(distance_m) = layout.surface { distance_m } else { 0.0 };
        let (middle, corner) = (place.center(), (place.min * 1000.0).as_ivec2());
        let moved = |cell: Widget| Widget {
            rect: Rect { min: cell.rect.min - place.min, max: cell.rect.max - place.min },
            ..cell
        };
        Panel {
            id: format!("notes {} {}", corner.x, corner.y),
            pose: self.pose * Pose::upright(Vec3::new(middle.x, -middle.y, -distance_m), 0.0),
            size: place.size(),
            overlay: true,
            widgets: cells.map(moved).collect(),
        }
    }
}

/// Takes the ring's touches, and keeps the layout where it belongs.
pub(super) fn follow_ring(
    (rules, phase, clock, frame, body): (Res<Rules>, Res<Phase>, Res<Clock>, Res<Frame>, Res<Participant>),
    notepad: Single<(&mut Notepad, &mut WorldAnchor)>,
    mut transcript: Single<&mut Transcript>,
    mut signals: ResMut<Signals>,
) {
    let (mut notepad, mut anchor) = notepad.into_inner();
    anchor.head = body.head.map_or(anchor.head, |head| Pose::facing(head.position, head.forward()));
    let (is_free, is_page) = (!notepad.is_showing(*phase) || clock.ticks() == 0, notepad.is_page(*phase));
    notepad.is_touched &= !frame.commands.contains(&Command::Resume);
    let mut is_new = false;
    for edge in frame.edges.iter().filter(|edge| edge.button == Button::Touch && rules.method == Method::Gaze) {
        (notepad.is_touched, is_new) = (edge.pressed, is_new || edge.pressed);
        signals.event("ring_touch", json!({ "touched": edge.pressed }));
    }
    if is_new && is_free {
        transcript.follow();
    }
    // A page that needs no touch stays put for one, or a click would move it away from the gaze.
    let WorldAnchor { pose, head } = *anchor;
    let is_lost = head.forward().dot(pose.forward()) < 0.5 || head.position.distance(pose.position) > 1.0;
    if is_free || is_new && !is_page || is_lost && is_page && !notepad.is_touched {
        anchor.pose = head;
    }
}

pub(super) fn offer_buttons(notepad: Single<(&Panels, &mut GazeTargets)>) {
    let (panels, mut targets) = notepad.into_inner();
    targets.set_buttons(&panels.0);
}

/// Keeps the context keywords still under the gaze, and between two clicks.
pub(super) fn hold_row(
    (rules, phase, clock, body): (Res<Rules>, Res<Phase>, Res<Clock>, Res<Participant>),
    notepad: Single<(&Notepad, &WorldAnchor)>,
    ring: Single<&Ring>,
    mut transcript: Single<&mut Transcript>,
) {
    let ((notepad, anchor), layout) = (*notepad, &rules.layout);
    let is_near = body.gaze.filter(|_| notepad.is_showing(*phase)).is_some_and(|gaze| {
        let row = layout.context.iter().chain(&layout.context_arrows).fold(Rect::EMPTY, |row, place| row.union(*place));
        anchor.panel(layout, row.inflate(layout.em), iter::empty()).hit(&gaze.ray).is_some()
    });
    if is_near || ring.waiting.is_some() {
        transcript.held_until_us = clock.now_us() + HOLD_US;
    }
}

/// Moves this tick's cells onto panels, in the world or on the phone.
pub(super) fn lay_out(
    (rules, phase, selector): (Res<Rules>, Res<Phase>, Option<Res<GazeSelector>>),
    notepad: Single<(&Notepad, &WorldAnchor, &mut Cells, &mut Panels)>,
    ring: Single<&Ring>,
) {
    let ((notepad, anchor, mut cells, mut panels), layout) = (notepad.into_inner(), &rules.layout);
    for cell in &mut cells.widgets {
        if let WidgetKind::Button { id, hovered, selected, .. } = &mut cell.kind {
            *hovered = selector.as_ref().is_some_and(|selector| selector.hovered() == Some(*id));
            *selected |= ring.waiting.is_some_and(|press| press.id == *id);
        }
    }
    let mut cells = cells.widgets.drain(..).peekable();
    panels.0.clear();
    if let Surface::Phone(size) = layout.surface {
        let screen = anchor.panel(layout, Rect::from_center_size(Vec2::ZERO, size), cells);
        panels.0.push(Panel { id: PHONE_PANEL.into(), pose: anchor.head * Pose::upright(PHONE_M, 0.0), ..screen });
    } else if notepad.shows_page(*phase) {
        panels.0.push(anchor.panel(layout, layout.page, cells));
    } else {
        // Each has a card of its own, so that the world shows between them. An underline goes with its word.
        while let Some(cell) = cells.next() {
            let underline = cells.next_if(|next| matches!(next.kind, WidgetKind::Bar { .. }));
            panels.0.push(anchor.panel(layout, cell.rect.inflate(layout.em * 0.12), iter::once(cell).chain(underline)));
        }
    }
}

pub(super) fn turn_screen(
    In((screen, time_us)): In<(Screen, u64)>,
    mut notepad: Single<&mut Notepad>,
    mut filter: Single<&mut PressFilter>,
    mut commands: Commands,
) {
    commands.run_system_cached(close::<Candidates, Reviewed>);
    notepad.screen = screen;
    notepad.stays_open = screen != Screen::Composing && (notepad.stays_open || !notepad.is_touched);
    filter.deafen(time_us);
}
