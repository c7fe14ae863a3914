//! Has a server on this machine read the talk as it is heard, so that a click waits only for the writing.

use bevy_ecs::prelude::*;
use sightline_tick::Priority;
use sightline_trial_models::{Answered, Ask};

use crate::{
    asking::{ModelStatus, Purpose, request},
    candidates::question,
    derivation::Derivation,
    task::Rules,
    transcript::Transcript,
};

/// The entity that asks, and what its answers have shown of the model's server.
#[derive(Component, Default)]
pub(super) struct Server {
    /// Whether it works on several requests at once. Unknown until the first sentence has been heard.
    pub has_room: Option<bool>,
    /// How many sentences had been heard when it was last asked to read.
    read: usize,
}

pub(super) fn read_ahead(
    server: Single<(Entity, &mut Server, Has<Ask>, Option<&Answered>)>,
    (rules, model, transcript): (Res<Rules>, Res<ModelStatus>, Single<&Transcript>),
    circles: Query<(), With<Derivation>>,
    mut commands: Commands,
) {
    let (entity, mut server, has_asked, answered) = server.into_inner();
    if let Some(Answered(answer)) = answered.filter(|answered| answered.0.result.is_ok()) {
        server.has_room = Some(answer.cost.attempts == 0);
    }
    // Words that are derived without the talk make the server forget it, and would have to wait for any reading.
    if !circles.is_empty() {
        server.read = 0;
    }
    let is_busy = has_asked && answered.is_none() || !circles.is_empty();
    if is_busy || model.is_down || server.has_room == Some(true) || server.read == transcript.sentences.len() {
        return;
    }
    server.read = transcript.sentences.len();
    if let Some(mut request) = request(&rules, Purpose::Sentences, &question(&[], &transcript.context(&[]), &[])) {
        (request.purpose, request.priority) = ("notes-read-ahead".into(), Priority::Background);
        (request.max_tokens, request.schema) = (0, None);
        commands.entity(entity).insert(Ask(request));
    }
}
