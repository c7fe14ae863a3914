//! One conversation as a world: its entities, the order of its systems, and how it ends.

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use sightline_tick::{Heard, Plan, Signal};
use sightline_trial::{Clock, Finished, Frame, Signals, Tick, TickSystems, TrialApp};
use sightline_trial_gaze::{GazePlugin, GazeSystems, GazeTargets, Selections};

use super::{
    advice::{self, Pacing, Queries, ShownSuggestion},
    display::{self, Anchor, END, GO_ON},
    listening::{self, Ears, TalkButton},
    measures::{self, Troubles},
    news,
    partner::{self, Figure, Partner},
    simulated,
    task::{Rules, Voices},
    transcript::{self, Transcript},
    voices::{self, Dialogue, RecordedTalk},
    wire::{Beginning, Order},
};
use crate::Party;

const SETTLE_US: u64 = 8_000_000;

/// The wearer, the partner, the assistant and its display.
pub(super) struct ConversationPlugin(pub Rules);

/// The systems that run while the two talk, once any calibration is over. Bevy asks that once a tick, so all of them
/// still run in the tick in which a simulated partner runs out of lines.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct AnsweringSystems;

#[derive(Component, Debug, Clone, PartialEq)]
pub(super) enum Phase {
    Talking,
    /// The facts, once they are stored.
    Learning(Option<Vec<(Party, String)>>),
    Over,
}

/// A step that waits for the wearer's last words to be transcribed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wish {
    /// They seem to have answered the simulated partner, unless more words come.
    Quiet,
    GoOn,
    End,
}

#[derive(Component, Debug, Default)]
pub(super) struct Wishes {
    /// By a button of the bar, in this tick.
    chosen: Option<Wish>,
    /// With its time, which is the number of its settling.
    pub waiting: Option<(Wish, u64)>,
    /// In this tick.
    pub granted: Option<Wish>,
}

impl Plugin for ConversationPlugin {
    fn build(&self, app: &mut App) {
        let rules = &self.0;
        let is_scripted = matches!(rules.voices, Voices::Simulated(_));
        let (meeting, sensors, stores) = (rules.meeting.clone(), rules.sensors.clone(), rules.home.stores.clone());
        let world = app.world_mut();
        // It leaves with the first tick's signals.
        Order::Begin(Box::new(Beginning { meeting, sensors, is_scripted, stores })).send(&mut world.resource_mut());
        world.insert_resource(rules.clone());
        world.spawn((Phase::Talking, Transcript::default()));
        world.spawn((Ears::new(&rules.sensors.floor), TalkButton::default(), Wishes::default()));
        world.spawn((Pacing::default(), Queries::default(), Troubles::default()));
        world.spawn((Anchor::default(), ShownSuggestion::default(), GazeTargets::default()));
        match rules.voices.clone() {
            Voices::Microphone => _ = world.spawn(Partner::default()),
            Voices::Recorded { sentences, length_us, line, .. } => {
                world.spawn((Partner::default(), RecordedTalk::new(sentences, length_us, line)));
                app.add_systems(Tick, voices::play_recording.in_set(AnsweringSystems).in_set(TickSystems::Simulate));
            }
            Voices::Simulated(script) => {
                world.spawn((Partner::default(), Dialogue::new(script), Figure::default()));
                app.add_systems(
                    Tick,
                    (
                        partner::walk.before(display::follow_head).in_set(TickSystems::Input),
                        voices::say_lines.in_set(AnsweringSystems).in_set(TickSystems::Simulate),
                        partner::draw_figure.before(display::draw_bar).in_set(TickSystems::Present),
                    ),
                );
            }
        }

        let sense = (listening::hold_button, listening::follow_floor).chain().run_if(is_talking);
        let hear = (partner::show_due_cues, transcript::hear, grant_wish).chain().run_if(is_under_way);
        let listen = (press_buttons, sense, hear).chain().before(AnsweringSystems);
        app.add_plugins(GazePlugin)
            .configure_sets(Tick, AnsweringSystems.run_if(is_under_way))
            .add_systems(
                Tick,
                (
                    (display::follow_head, news::take_news).chain().in_set(TickSystems::Input),
                    display::offer_buttons.in_set(GazeSystems::Offer),
                    listen.in_set(TickSystems::Simulate),
                    (advice::pace.in_set(AnsweringSystems), finish).chain().in_set(TickSystems::Assist),
                    (display::draw_bar, display::draw_card).chain().in_set(TickSystems::Present),
                ),
            )
            .add_outcome(measures::outcome)
            .add_view::<simulated::Seen>();
    }
}

impl Phase {
    /// Ends the talking.
    pub fn end(&mut self, rules: &Rules, signals: &mut Signals) {
        Order::End.send(signals);
        signals.push(Signal::Say(Vec::new()));
        *self = if rules.show_learned && rules.meeting.is_some() { Self::Learning(None) } else { Self::Over };
    }
}

fn is_talking(phase: Single<&Phase>) -> bool {
    **phase == Phase::Talking
}

fn is_under_way(phase: Single<&Phase>, ears: Single<&Ears>) -> bool {
    **phase == Phase::Talking && !ears.is_calibrating()
}

/// Runs in every tick, so that a choice made during a calibration is not kept for later.
fn press_buttons(mut selected: Selections<Anchor>, mut phase: Single<&mut Phase>, mut wishes: Single<&mut Wishes>) {
    wishes.chosen = match selected.read().map(|choice| choice.id) {
        Some(END) => Some(Wish::End),
        Some(GO_ON) => Some(Wish::GoOn),
        _ => None,
    };
    if wishes.chosen.is_some() && **phase != Phase::Talking {
        **phase = Phase::Over;
    }
}

/// Takes a new wish, and grants the waiting one once all that was said before it has been heard.
fn grant_wish(
    frame: Res<Frame>,
    clock: Res<Clock>,
    rules: Res<Rules>,
    dialogue: Option<Single<&Dialogue>>,
    wearer: Single<(&mut Wishes, &TalkButton)>,
    mut phase: Single<&mut Phase>,
    mut signals: ResMut<Signals>,
) {
    let ((mut wishes, button), now_us, listens) = (wearer.into_inner(), clock.now_us(), rules.needs().listening);
    let is_quiet = dialogue.is_some_and(|dialogue| dialogue.has_waited(now_us)) && !button.is_held;
    let new = if now_us >= rules.time_limit_us { Some(Wish::End) } else { wishes.chosen };
    let new = new.or(is_quiet.then_some(Wish::Quiet));
    if let Some(new) = new.filter(|new| wishes.waiting.is_none_or(|(old, _)| old < *new)) {
        wishes.waiting = Some((new, now_us));
        signals.extend(listens.then_some(Signal::Settle(now_us)));
    }
    let is_settled =
        |since_us: u64| !listens || frame.heard.contains(&Heard::Settled(since_us)) || now_us >= since_us + SETTLE_US;
    wishes.granted = wishes.waiting.take_if(|(_, since_us)| is_settled(*since_us)).map(|(wish, _)| wish);
    if wishes.granted == Some(Wish::End) {
        phase.end(&rules, &mut signals);
    }
}

fn finish(phase: Single<&Phase>, mut finished: ResMut<Finished>) {
    finished.0 = **phase == Phase::Over;
}
