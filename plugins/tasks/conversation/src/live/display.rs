//! What the wearer reads: the suggestion above the partner's face, and a bar with the buttons below it.

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::{Rect, Vec2, Vec3, ops};
use sightline_language::{Blank, Language};
use sightline_tick::{Align, Hint, Panel, Pose, Puppet, TICK_HZ, Tone, Widget, WidgetKind};
use sightline_trial::{Clock, Participant, Staged};
use sightline_trial_gaze::{GazeSelector, GazeTargets};

use super::{
    advice::ShownSuggestion,
    listening::{Ears, TalkButton},
    partner::{CROWN_M, Figure, Partner},
    task::Rules,
    transcript::Transcript,
    trial::Phase,
    voices::{Dialogue, RecordedTalk},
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
#[derive(Component, Debug, Default)]
pub(super) struct Anchor {
    /// At the eyes, facing the partner, and how high the suggestion's lower edge is.
    view: Option<(Pose, f32)>,
    away_ticks: u64,
}

/// What the bar tells of.
#[derive(SystemParam)]
pub(super) struct Bar<'w, 's> {
    pub clock: Res<'w, Clock>,
    pub rules: Res<'w, Rules>,
    pub conversation: Single<'w, 's, (&'static Phase, &'static Transcript)>,
    pub wearer: Single<'w, 's, (&'static TalkButton, &'static Ears)>,
    pub partner: Single<'w, 's, (&'static Partner, Option<&'static Dialogue>, Option<&'static RecordedTalk>)>,
    anchor: Single<'w, 's, &'static Anchor>,
    selector: Res<'w, GazeSelector>,
}

pub(super) fn follow_head(
    body: Res<Participant>,
    rules: Res<Rules>,
    figure: Option<Single<&Figure>>,
    mut anchor: Single<&mut Anchor>,
) {
    let Some(head) = body.head else { return };
    let level = Pose::upright(head.position, if figure.is_some() { rules.spot.yaw_rad() } else { head.yaw_rad() });
    let is_away = |(view, _): (Pose, f32)| {
        view.forward().dot(level.forward()) < AWAY.0 || view.position.distance(level.position) > AWAY.1
    };
    anchor.away_ticks = if anchor.view.is_some_and(is_away) { anchor.away_ticks + 1 } else { 0 };
    let view = anchor.view.filter(|_| anchor.away_ticks < TICK_HZ).map_or(level, |(view, _)| view);
    let above_rad = figure.map_or(CLEAR_DEG[0].to_radians(), |figure| {
        let crown = view.inverse().point(rules.spot.point(Vec3::new(0.0, CROWN_M, -figure.distance_m)));
        ops::atan2(crown.y, (-crown.z).max(0.3)) + CLEAR_DEG[1].to_radians()
    });
    anchor.view = Some((view, DISTANCE_M * ops::tan(above_rad)));
}

pub(super) fn offer_buttons(bar: Bar, mut targets: Single<&mut GazeTargets, With<Anchor>>) {
    targets.set_buttons(&bar.panel());
}

pub(super) fn draw_bar(bar: Bar, mut stage: ResMut<Staged>) {
    stage.panels.extend(bar.panel());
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

/// Words with whose they are.
fn attributed(party: Party, words: &str, language: &Language) -> String {
    format!("{}: {words}", language.words(if party == Party::Wearer { "You" } else { "They" }))
}

pub(super) fn draw_card(
    (clock, rules): (Res<Clock>, Res<Rules>),
    phase: Single<&Phase>,
    ears: Single<&Ears>,
    display: Single<(&Anchor, &ShownSuggestion)>,
    mut stage: ResMut<Staged>,
) {
    let (Anchor { view: Some((view, lower_m)), .. }, shown) = *display else { return };
    let language = &rules.language;
    let lines = match (*phase, ears.instruction(clock.now_us())) {
        (_, Some(instruction)) => vec![(Tone::Accent, language.words(instruction).to_owned())],
        (Phase::Learning(None), _) => vec![(Tone::Quiet, language.words("Remembering this conversation…").into())],
        (Phase::Learning(Some(facts)), _) => {
            let fact = |(party, text): &(Party, String)| (Tone::Normal, attributed(*party, text, language));
            let title = if facts.is_empty() {
                "Nothing new was learned."
            } else {
                "Remembered for next time. The command “sightline personas” lists and erases these."
            };
            [(Tone::Accent, language.words(title).into())]
                .into_iter()
                .chain(facts.iter().take(MOST_FACTS).map(fact))
                .collect()
        }
        _ => {
            let Some(suggestion) = &shown.0 else { return };
            let bullets = suggestion.bullets().iter().map(|bullet| (Tone::Normal, format!("• {bullet}")));
            bullets.chain([(Tone::Accent, format!("“{}”", suggestion.example()))]).collect()
        }
    };
    let (widgets, height) = paragraphs(lines, WIDTH_M);
    let top_m = if **phase == Phase::Talking { lower_m + height } else { FACTS_TOP_M.min(lower_m + height) };
    let pose = *view * Pose::upright(Vec3::new(0.0, top_m - height / 2.0, -DISTANCE_M), 0.0);
    let size = Vec2::new(WIDTH_M, height);
    stage.panels.push(Panel { id: "suggestion".into(), pose, size, overlay: true, widgets });
}

impl Bar<'_, '_> {
    pub fn may_end(&self) -> bool {
        self.clock.now_us() >= self.rules.least_us
    }

    pub fn panel(&self) -> Option<Panel> {
        let ((phase, transcript), (button, ears), (partner, dialogue, talk)) =
            (*self.conversation, *self.wearer, *self.partner);
        let (is_talking, is_simulated) = (*phase == Phase::Talking, dialogue.is_some());
        let awaits_answer = dialogue.is_some_and(Dialogue::awaits_answer);
        let state = match () {
            () if !is_talking => "The conversation is over.",
            () if awaits_answer => "Your turn: answer aloud.",
            () if is_simulated => "Listen to your simulated partner.",
            () if talk.is_some_and(|talk| talk.is_over(self.clock.now_us())) => "The recording is over.",
            () if ears.sensor != Sensor::Button => "Talk as you usually would.",
            () if button.is_held => "You are speaking.",
            () => "Hold the button while you speak.",
        };
        let (language, state) = (&self.rules.language, self.rules.language.words(state));
        let mut lines =
            vec![(if button.is_held || awaits_answer { Tone::Good } else { Tone::Normal }, state.to_owned())];
        if self.rules.show_cues {
            let heard = transcript.last.as_ref().map(|turn| {
                let end = tail(&turn.text, 42);
                let cut = end.split_once(' ').filter(|_| end.len() < turn.text.trim().len());
                let words = cut.map_or(end.clone(), |(_, whole_words)| format!("…{whole_words}"));
                attributed(turn.speaker, &words, language)
            });
            let name =
                |cue: &str| language.words(&cue.replace('_', " ").replace("proper", "proper distance")).to_owned();
            let names = Vec::from_iter(partner.cues.names().into_iter().map(name)).join(", ");
            let cues = Blank::Text(if names.is_empty() { language.words("unknown") } else { &names });
            lines.extend(
                [heard.unwrap_or_default(), language.fill("Cues: {cues}", &[("cues", cues)])]
                    .map(|line| (Tone::Quiet, line)),
            );
        }
        let text_m = if self.rules.show_cues { 0.84 } else { 0.56 };
        let (mut widgets, height) = paragraphs(lines, text_m);
        let size = Vec2::new(text_m + if is_simulated { 0.35 } else { 0.18 }, height.max(0.1));
        widgets.iter_mut().for_each(|widget| {
            widget.rect =
                Rect::from_center_size(widget.rect.center() + Vec2::Y * (size.y - height) / 2.0, widget.rect.size())
        });
        let buttons = [
            (END, if is_talking { "End" } else { "Done" }, self.may_end() || !is_talking),
            (GO_ON, "Go on", is_talking && awaits_answer),
        ];
        for (id, label, is_on) in buttons.into_iter().take(1 + usize::from(is_simulated)) {
            let rect = Rect::from_center_size(
                Vec2::new(size.x - 0.095 - 0.17 * id as f32, size.y / 2.0),
                Vec2::new(0.15, 0.07),
            );
            let kind = WidgetKind::Button {
                id,
                label: language.words(label).into(),
                em: EM_M,
                selected: false,
                hovered: is_on && self.selector.hovered() == Some(id),
            };
            widgets.push(Widget { rect, tone: if is_on { Tone::Normal } else { Tone::Quiet }, kind });
        }
        let pose = self.anchor.view?.0 * Pose::upright(Vec3::new(0.0, -BAR_BELOW_M, -DISTANCE_M), 0.0);
        Some(Panel { id: "bar".into(), pose, size, overlay: true, widgets })
    }
}

/// At a desk there are no hands, only keys to name.
pub(super) struct Legend;

impl Puppet for Legend {
    fn legend(&self) -> Vec<Hint> {
        vec![Hint { control: "Hold Space", effect: "I am speaking".into() }]
    }
}
