//! A simulated wearer, who reads out the suggestion if one comes in time. Its numbers are made up.

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use sightline_tick::{
    Actor, Body, Button, Edge, Gaze, GazeSource, Heard, InputFrame, Pose, Ray, Sample, Sentence, Trial, WidgetKind,
};
use sightline_trial::read;

use super::{
    advice::ShownSuggestion,
    display::{Bar, END},
    task::Voices,
    trial::{Phase, Wishes},
};

const REPLIES: [&str; 4] = [
    "I see what you mean.",
    "Tell me more about that.",
    "That sounds right to me.",
    "I had not thought of it that way.",
];
/// No microphone is opened for a simulated participant, so they bring the partner's words too.
const OVERHEARD: [&str; 3] =
    ["Hello, how has your week been?", "I started learning the cello in the spring.", "What do you do at weekends?"];
const SPEAK_US: u64 = 2_000_000;

/// What they go by.
#[derive(SystemParam)]
pub(super) struct Seen<'w, 's> {
    bar: Bar<'w, 's>,
    suggestion: Single<'w, 's, &'static ShownSuggestion>,
    wishes: Single<'w, 's, &'static Wishes>,
}

pub(super) struct SimulatedWearer {
    luck: ChaCha8Rng,
    eye_m: f32,
    /// When they are next heard to the end of a sentence.
    due_us: Option<u64>,
    /// Sentences from the microphone so far.
    heard: usize,
    looking_us: Option<u64>,
}

impl SimulatedWearer {
    pub fn new(seed: u64, trial_seed: u64) -> Self {
        let eye_m = ChaCha8Rng::seed_from_u64(seed).random_range(1.45..1.8);
        Self { luck: ChaCha8Rng::seed_from_u64(trial_seed), eye_m, due_us: None, heard: 0, looking_us: None }
    }

    fn speak(&mut self, Seen { bar, suggestion, .. }: &Seen, time_us: u64, frame: &mut InputFrame) {
        let due_us =
            *self.due_us.get_or_insert_with(|| time_us + SPEAK_US + self.luck.random_range(2_000_000..7_000_000));
        let is_live = matches!(bar.rules.voices, Voices::Microphone);
        let is_own = !is_live || self.heard % 2 == 1;
        let pressed = is_live && is_own && (due_us - SPEAK_US..due_us).contains(&time_us);
        let (button, _) = *bar.wearer;
        frame.edges.extend((pressed != button.is_held).then_some(Edge { time_us, button: Button::Ask, pressed }));
        if self.due_us.take_if(|due_us| time_us >= *due_us).is_some() {
            let reply = REPLIES.choose(&mut self.luck).copied().unwrap_or_default();
            let text = if is_own {
                suggestion.0.as_ref().map_or(reply, |it| it.example())
            } else {
                OVERHEARD[self.heard / 2 % OVERHEARD.len()]
            };
            frame.heard.push(Heard::Sentence(Sentence {
                text: text.into(),
                start_us: time_us - SPEAK_US,
                end_us: time_us,
                keywords: Vec::new(),
            }));
            self.heard += 1;
        }
    }

    fn take_part(&mut self, seen: &Seen, time_us: u64, frame: &mut InputFrame) {
        let bar = &seen.bar;
        let ((phase, _), (_, dialogue, talk)) = (*bar.conversation, *bar.partner);
        let is_live = matches!(bar.rules.voices, Voices::Microphone);
        let is_done = match phase {
            Phase::Talking => {
                let is_played = talk.is_some_and(|talk| talk.is_over(bar.clock.now_us()));
                bar.may_end() && (is_played || is_live && self.heard >= 2 * OVERHEARD.len())
            }
            phase => *phase != Phase::Learning(None),
        };
        let owes_answer = dialogue.is_some_and(|it| it.awaits_answer() && it.answered_us.is_none());
        if !is_done && *phase == Phase::Talking && (is_live || owes_answer) {
            self.speak(seen, time_us, frame);
        }
        frame.heard.extend(seen.wishes.waiting.map(|(_, number)| Heard::Settled(number)));
        let head = bar.rules.spot * Pose::upright(Vec3::Y * self.eye_m, 0.0);
        let button = is_done.then(|| bar.panel()).flatten().and_then(|bar| {
            let end = bar.widgets.iter().find(|widget| matches!(widget.kind, WidgetKind::Button { id: END, .. }))?;
            Some(bar.point(end.rect.center()))
        });
        let ray = Ray::through(head.position, button.unwrap_or(head.point(Vec3::NEG_Z)));
        frame.samples.push(Sample {
            time_us,
            body: Body { head: Some(head), gaze: Some(Gaze { ray, source: GazeSource::Simulated }), ..Body::default() },
        });
        self.looking_us = button.and(self.looking_us.or(Some(time_us)));
        if self.looking_us.take_if(|since_us| time_us >= *since_us + 3_000_000).is_some() {
            frame.click(time_us, Button::Select);
        }
    }
}

impl Actor for SimulatedWearer {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        read::<Seen, _>(trial, |seen| self.take_part(&seen, time_us, frame));
    }
}
