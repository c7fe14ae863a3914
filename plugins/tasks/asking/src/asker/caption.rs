//! The card with the question and its answer, which stands beside what was asked about.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2, Vec3, ops};
use sightline_language::Language;
use sightline_tick::{Align, Panel, Pose, Ray, Still, Tone};
use sightline_trial::Staged;
use sightline_trial_gaze::{
    Mode,
    widgets::{picture, sized, text},
};

use super::{
    Aim,
    turn::{Crops, Phase, Question, Response, Turn},
};
use crate::rules::Rules;

const DISTANCE_M: f32 = 0.85;
const WIDTH_M: f32 = 0.46;
const MARGIN_M: f32 = 0.018;
/// About 1.4 degrees.
const EM_M: f32 = 0.021;
const LINE_LETTERS: usize = 37;
/// Of the question and of the answer. Past them, the earlier words give way.
const MOST_LETTERS: [usize; 2] = [110, 300];
/// Its middle is this far aside from what is pointed at, and no further than that from where the head faces.
const ASIDE_DEG: f32 = 25.0;

/// Where a turn's card stands.
#[derive(Component)]
pub(super) struct Caption(Pose);

impl Caption {
    pub fn beside(head: Pose, aim: Option<Ray>) -> Self {
        let level = Pose::facing(head.position, head.forward());
        let aim = level.rotation.inverse() * aim.map_or(head.forward(), |ray| ray.direction);
        let right_deg = ops::atan2(aim.x, -aim.z).to_degrees();
        let right_deg = (right_deg + if right_deg > 0.5 { -ASIDE_DEG } else { ASIDE_DEG }).clamp(-ASIDE_DEG, ASIDE_DEG);
        let direction = level.rotation * Quat::from_rotation_y(-right_deg.to_radians()) * Vec3::NEG_Z;
        // Square to the face, since on a flat screen a card that is turned looks crooked.
        Self(Pose::new(head.position + direction * DISTANCE_M, level.rotation))
    }
}

pub(super) fn draw_caption(
    turns: Query<(&Caption, &Turn, &Question, &Crops, &Response)>,
    aim: Single<&Aim>,
    rules: Res<Rules>,
    mut stage: ResMut<Staged>,
) {
    if let Ok((caption, turn, question, crops, response)) = turns.single() {
        let crops = crops.taken().filter(|_| rules.show_crops);
        stage.panels.push(panel(caption.0, turn, question, crops, response, &rules.language));
    }
    stage.aim = aim.ray(None).filter(|_| aim.mode != Mode::Gaze);
}

fn panel(
    pose: Pose,
    turn: &Turn,
    question: &Question,
    crops: Option<&[Still]>,
    response: &Response,
    language: &Language,
) -> Panel {
    let (inner, mut widgets, mut top) = (WIDTH_M - 2.0 * MARGIN_M, Vec::new(), MARGIN_M);
    if let Some(crops) = crops {
        let pitch = (inner + MARGIN_M / 2.0) / crops.len().max(3) as f32;
        let side = pitch - MARGIN_M / 2.0;
        widgets.extend(
            (0..).zip(crops).map(|(at, crop)| picture(sized(MARGIN_M + pitch * at as f32, top, side, side), crop)),
        );
        top += pitch;
    }
    let cursor = if turn.phase == Phase::Typing { "|" } else { "" };
    let question = if turn.phase == Phase::Typing { question.text.clone() } else { question.words() };
    let status = match (turn.miss, turn.phase) {
        (Some(miss), _) => (Tone::Alert, miss.1),
        (_, Phase::Held) => (Tone::Good, "Listening. Let go when you have asked."),
        (_, Phase::Typing) => (Tone::Quiet, "Type your question, and press Enter."),
        _ if response.text.trim().is_empty() => (Tone::Quiet, "One moment…"),
        _ => (Tone::Quiet, ""),
    };
    let lines = [
        (Tone::Accent, ending(&question) + cursor),
        (Tone::Normal, answer(turn, response)),
        (status.0, language.words(status.1).into()),
    ];
    for (tone, words) in lines.into_iter().filter(|(_, words)| !words.is_empty()) {
        let height = (words.chars().count().div_ceil(LINE_LETTERS) as f32 * 1.3 + 0.3) * EM_M;
        widgets.push(text(sized(MARGIN_M, top, inner, height), tone, words, EM_M, Align::Left));
        top += height;
    }
    Panel { id: "answer".into(), pose, size: Vec2::new(WIDTH_M, top + MARGIN_M), overlay: true, widgets }
}

fn ending(words: &str) -> String {
    match words.chars().count().saturating_sub(MOST_LETTERS[0]) {
        0 => words.into(),
        over => ['…'].into_iter().chain(words.chars().skip(over)).collect(),
    }
}

/// From its start while the voice is early in it, and then from the sentence that is being said.
fn answer(turn: &Turn, response: &Response) -> String {
    let is_early = response.text.chars().count() <= MOST_LETTERS[1] || response.saying < MOST_LETTERS[1] / 2;
    let words =
        Vec::from_iter(response.text[if is_early { 0 } else { response.saying }..].split_whitespace()).join(" ");
    // What is never spoken must all be there to read.
    let most =
        if turn.times.first_sound_us.is_none() && turn.is_over() { 3 * MOST_LETTERS[1] } else { MOST_LETTERS[1] };
    let cut = (words.chars().count() > most).then_some('…');
    (!is_early).then_some('…').into_iter().chain(words.chars().take(most)).chain(cut).collect()
}
