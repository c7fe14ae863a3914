//! Asking a language model from a trial's world: insert [`Ask`] on an entity, and [`Answered`] appears on it ticks
//! later.
//!
//! The request leaves as a signal and its replies enter as inputs. So both are recorded, and the recording replays and
//! verifies with no model.
//!
//! ```
//! use bevy_app::App;
//! use bevy_ecs::prelude::*;
//! use sightline_tick::{Answer, Body, Cost, InputFrame, Reply, Request, Signal, Trial};
//! use sightline_trial::{Finished, Tick, TickSystems, WorldTrial};
//! use sightline_trial_models::{Answered, Ask, ModelsPlugin};
//!
//! fn plugin(app: &mut App) {
//!     app.add_plugins(ModelsPlugin).add_systems(Tick, finish.in_set(TickSystems::Assist));
//!     app.world_mut().spawn(Ask(Request::new("greeting", Vec::new())));
//! }
//!
//! fn finish(answered: Single<&Answered>, mut finished: ResMut<Finished>) {
//!     finished.0 = answered.0.result.is_ok();
//! }
//!
//! let (mut trial, mut signals) = (WorldTrial::new(plugin)?, Vec::new());
//! trial.tick(&InputFrame::default(), &Body::default(), &mut signals);
//! let [Signal::Ask(number, _)] = signals[..] else { panic!("nothing was asked") };
//! let reply = Reply::Done(number, Answer { result: Ok("Hello".into()), cost: Cost::default() });
//! trial.tick(&InputFrame { replies: vec![reply], ..InputFrame::default() }, &Body::default(), &mut signals);
//! assert!(trial.is_finished());
//! # Ok::<(), sightline_trial::TrialError>(())
//! ```

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use sightline_tick::{Answer, Reply, Request, Signal};
use sightline_trial::{Frame, Signals, Tick, TickSystems};

/// Sends each [`Ask`] as soon as it is inserted, and fills in [`Draft`] and [`Answered`] in [`ModelSystems`]. Any
/// number of plugins may add it.
pub struct ModelsPlugin;

/// The part of [`TickSystems::Input`] in which replies arrive.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ModelSystems;

/// A question to a model. Inserting another replaces it; removing it, or its entity, cancels it.
#[derive(Component, Debug, Clone)]
#[component(immutable)]
#[require(Draft)]
pub struct Ask(pub Request);

/// The text that has streamed in for this entity's [`Ask`].
#[derive(Component, Debug, Clone, Default)]
pub struct Draft(pub String);

/// One piece of a [`Draft`] arrived in this tick, for a system that passes the text on as it comes.
#[derive(Message, Debug, Clone)]
pub struct Drafted {
    /// The one with the [`Ask`].
    pub entity: Entity,
    /// As the model sent it.
    pub piece: String,
}

/// How this entity's [`Ask`] ended.
#[derive(Component, Debug, Clone)]
pub struct Answered(pub Answer);

/// The requests that have no answer yet, each under its number. An `Entity` is never recorded.
#[derive(Resource, Default)]
struct Unanswered {
    asked: u64,
    requests: Vec<(u64, Entity)>,
}

impl Plugin for ModelsPlugin {
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<Unanswered>() {
            app.init_resource::<Unanswered>()
                .add_message::<Drafted>()
                .add_observer(send)
                .add_observer(cancel)
                .configure_sets(Tick, ModelSystems.in_set(TickSystems::Input))
                .add_systems(Tick, receive.in_set(ModelSystems));
        }
    }

    fn is_unique(&self) -> bool {
        false
    }
}

fn send(
    inserted: On<Insert, Ask>,
    asks: Query<&Ask>,
    mut unanswered: ResMut<Unanswered>,
    mut signals: ResMut<Signals>,
    mut commands: Commands,
) {
    let Ok(Ask(request)) = asks.get(inserted.entity) else { return };
    unanswered.asked += 1;
    let number = unanswered.asked;
    unanswered.requests.push((number, inserted.entity));
    signals.push(Signal::Ask(number, Box::new(request.clone())));
    commands.entity(inserted.entity).try_remove::<Answered>().try_insert(Draft::default());
}

fn cancel(discarded: On<Discard, Ask>, mut unanswered: ResMut<Unanswered>, mut signals: ResMut<Signals>) {
    let given_up = unanswered.requests.extract_if(.., |(_, entity)| *entity == discarded.entity);
    signals.extend(given_up.map(|(number, _)| Signal::Cancel(number)));
}

fn receive(
    frame: Res<Frame>,
    mut unanswered: ResMut<Unanswered>,
    mut drafts: Query<&mut Draft>,
    mut drafted: MessageWriter<Drafted>,
    mut commands: Commands,
) {
    for reply in &frame.replies {
        let Some(at) = unanswered.requests.iter().position(|(number, _)| *number == reply.id()) else { continue };
        match reply {
            Reply::Text(_, piece) => {
                let entity = unanswered.requests[at].1;
                drafts.get_mut(entity).into_iter().for_each(|mut draft| draft.0.push_str(piece));
                drafted.write(Drafted { entity, piece: piece.clone() });
            }
            Reply::Done(_, answer) => {
                commands.entity(unanswered.requests.remove(at).1).try_insert(Answered(answer.clone()));
            }
            _ => {}
        }
    }
}
