//! What the wearer reads: the suggestion above the partner's face, and a bar with the buttons below it.

use bevy_math::{Rect, Vec2, Vec3, ops};
use sightline_tick::{Align, Hint, Panel, Pose, Puppet, TICK_HZ, Tone, Widget, WidgetKind};

use super::{
    partner::CROWN_M,
    task::Voices,
    trial::{Phase, Talking},
};
use crate::{Party, speaker::Sensor, words::tail};

pub(super) const END: u32 = 0;
pub(super) const GO_ON: u32 = 1;
const DISTANCE_M: f32 = 1.2;
/// 1.3 degrees.
const EM_M: f32 = 0.0275;
const WIDTH_M: f32 = 1.2;
const MARGIN_M: f32 = 0.022;
const LINE_LETTERS: usize = 76;
/// Above the eyes' level, where a real partner's face is taken to be; or above a simulated partner's crown.
const CLEAR_DEG: [f32; 2] = [12.0, 3.0];
/// The most that a list of facts reaches above the eyes' level, so that its title stays in view.
const FACTS_TOP_M: f32 = 0.64;
const BAR_BELOW_M: f32 = 0.46;
/// The cards come after a wearer who has turned or walked this far away for a second.
const AWAY: (f32, f32) = (0.8, 0.5);
const MOST_FACTS: usize = 8;

/// Where the cards stand: still while they are read.
#[derive(Default)]
pub(super) struct Anchor {
    /// At the eyes, facing the partner, and how high the suggestion's lower edge is.
    view: Option<(Pose, f32)>,
    away_ticks: u64,
}

impl Anchor {
    /// `partner` is the wearer's spot and the distance from it, if the partner is simulated.
    pub fn follow(&mut self, head: Option<Pose>, partner: Option<(Pose, f32)>) {
        let Some(head) = head else { return };
        let level = Pose::upright(head.position, partner.map_or(head.yaw_rad(), |(spot, _)| spot.yaw_rad()));
        let is_away = |(view, _): (Pose, f32)| {
            view.forward().dot(level.forward()) < AWAY.0 || view.position.distance(level.position) > AWAY.1
        };
        self.away_ticks = if self.view.is_some_and(is_away) { self.away_ticks + 1 } else { 0 };
        let view = self.view.filter(|_| self.away_ticks < TICK_HZ).map_or(level, |(view, _)| view);
        let above_rad = partner.map_or(CLEAR_DEG[0].to_radians(), |(spot, distance_m)| {
            let crown = view.inverse().point(spot.point(Vec3::new(0.0, CROWN_M, -distance_m)));
            ops::atan2(crown.y, (-crown.z).max(0.3)) + CLEAR_DEG[1].to_radians()
        });
        self.view = Some((view, DISTANCE_M * ops::tan(above_rad)));
    }
}

/// Paragraphs one under another, and how far down they reach.
fn paragraphs(all: impl IntoIterator<Item = (Tone, String)>, width_m: f32) -> (Vec<Widget>, f32) {
    let (mut top, letters) = (MARGIN_M * 0.6, (LINE_LETTERS as f32 * width_m / WIDTH_M) as usize);
    let widget = |(tone, text): (Tone, String)| {
        let height = (text.chars().count().div_ceil(letters).max(1) as f32 * 1.3 + 0.2) * EM_M;
        top += height;
        let kind = WidgetKind::Text { text, em: EM_M, align: Align::Left, bold: false };
        Widget { rect: Rect::new(MARGIN_M, top - height, width_m - MARGIN_M, top), tone, kind }
    };
    (all.into_iter().map(widget).collect(), top + MARGIN_M * 0.6)
}

pub(super) fn card(trial: &Talking) -> Option<Panel> {
    let lines = match (&trial.phase, trial.ears.instruction(trial.now_us())) {
        (_, Some(instruction)) => vec![(Tone::Accent, instruction.to_owned())],
        (Phase::Learning(None), _) => vec![(Tone::Quiet, "Remembering this conversation…".into())],
        (Phase::Learning(Some(facts)), _) => {
            let fact = |(party, text): &(Party, String)| {
                (Tone::Normal, format!("{}: {text}", if *party == Party::Wearer { "You" } else { "They" }))
            };
            let title = if facts.is_empty() {
                "Nothing new was learned."
            } else {
                "Remembered for next time. The command “sightline personas” lists and erases these."
            };
            [(Tone::Accent, title.into())].into_iter().chain(facts.iter().take(MOST_FACTS).map(fact)).collect()
        }
        _ => {
            let suggestion = trial.pacer.shown()?;
            let bullets = suggestion.bullets().iter().map(|bullet| (Tone::Normal, format!("• {bullet}")));
            bullets.chain([(Tone::Accent, format!("“{}”", suggestion.example()))]).collect()
        }
    };
    let ((view, lower_m), (widgets, height)) = (trial.anchor.view?, paragraphs(lines, WIDTH_M));
    let top_m = if trial.phase == Phase::Talking { lower_m + height } else { FACTS_TOP_M.min(lower_m + height) };
    let pose = view * Pose::upright(Vec3::new(0.0, top_m - height / 2.0, -DISTANCE_M), 0.0);
    Some(Panel { id: "suggestion".into(), pose, size: Vec2::new(WIDTH_M, height), overlay: true, widgets })
}

pub(super) fn bar(trial: &Talking) -> Option<Panel> {
    let is_simulated = matches!(trial.rules.voices, Voices::Simulated(_));
    let state = match () {
        () if trial.phase != Phase::Talking => "The conversation is over.",
        () if trial.awaits_answer() => "Your turn: answer aloud.",
        () if is_simulated => "Listen to your simulated partner.",
        () if trial.is_recording_over() => "The recording is over.",
        () if trial.ears.sensor != Sensor::Button => "Talk as you usually would.",
        () if trial.is_held => "You are speaking.",
        () => "Hold the button while you speak.",
    };
    let mut lines =
        vec![(if trial.is_held || trial.awaits_answer() { Tone::Good } else { Tone::Normal }, state.to_owned())];
    if trial.rules.show_cues {
        let heard = trial.last.as_ref().map(|turn| {
            let end = tail(&turn.text, 42);
            let cut = end.split_once(' ').filter(|_| end.len() < turn.text.trim().len());
            let words = cut.map_or(end.clone(), |(_, whole_words)| format!("…{whole_words}"));
            format!("{}: {words}", if turn.speaker == Party::Wearer { "You" } else { "They" })
        });
        let names = trial.cues.names().join(", ").replace('_', " ").replace("proper", "proper distance");
        let cues = Some(names).filter(|names| !names.is_empty());
        lines.extend(
            [heard.unwrap_or_default(), format!("Cues: {}", cues.as_deref().unwrap_or("unknown"))]
                .map(|line| (Tone::Quiet, line)),
        );
    }
    let text_m = if trial.rules.show_cues { 0.84 } else { 0.56 };
    let (mut widgets, height) = paragraphs(lines, text_m);
    let size = Vec2::new(text_m + if is_simulated { 0.35 } else { 0.18 }, height.max(0.1));
    widgets.iter_mut().for_each(|widget| {
        widget.rect =
            Rect::from_center_size(widget.rect.center() + Vec2::Y * (size.y - height) / 2.0, widget.rect.size())
    });
    let is_talking = trial.phase == Phase::Talking;
    let buttons = [
        (END, if is_talking { "End" } else { "Done" }, trial.may_end() || !is_talking),
        (GO_ON, "Go on", is_talking && trial.awaits_answer()),
    ];
    for (id, label, is_on) in buttons.into_iter().take(1 + usize::from(is_simulated)) {
        let rect =
            Rect::from_center_size(Vec2::new(size.x - 0.095 - 0.17 * id as f32, size.y / 2.0), Vec2::new(0.15, 0.07));
        let kind = WidgetKind::Button {
            id,
            label: label.into(),
            em: EM_M,
            selected: false,
            hovered: is_on && trial.selector.hovered() == Some(id),
        };
        widgets.push(Widget { rect, tone: if is_on { Tone::Normal } else { Tone::Quiet }, kind });
    }
    let pose = trial.anchor.view?.0 * Pose::upright(Vec3::new(0.0, -BAR_BELOW_M, -DISTANCE_M), 0.0);
    Some(Panel { id: "bar".into(), pose, size, overlay: true, widgets })
}

/// At a desk there are no hands, only keys to name.
pub(super) struct Legend;

impl Puppet for Legend {
    fn legend(&self) -> Vec<Hint> {
        vec![Hint { control: "Hold Space", effect: "I am speaking".into() }]
    }
}
