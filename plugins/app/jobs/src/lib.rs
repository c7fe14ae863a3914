//! Lets a Bevy system ask a language model: insert [`Ask`] on an entity, and [`Answered`] appears on it frames later.
//!
//! This is for tools and views, and none of it is recorded. In a trial the same components work through its own
//! `ModelsPlugin`, which records them.

use bevy::prelude::*;
use sightline_llm::Jobs;
pub use sightline_llm::{Prompt, Settings};
use sightline_tick::Reply;
pub use sightline_trial_models::{Answered, Ask, Draft};

/// Answers every [`Ask`] from the server that the settings name. Replies arrive in `PreUpdate`.
pub struct JobsPlugin(pub Settings);

#[derive(Resource)]
struct Queue(Jobs);

impl Plugin for JobsPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Queue(Jobs::new(&self.0)))
            .add_observer(ask)
            .add_observer(cancel)
            .add_systems(PreUpdate, deliver);
    }
}

fn ask(inserted: On<Insert, Ask>, asks: Query<&Ask>, mut queue: ResMut<Queue>, mut commands: Commands) {
    let Ok(Ask(request)) = asks.get(inserted.entity) else { return };
    queue.0.ask(inserted.entity.to_bits(), request.clone());
    commands.entity(inserted.entity).try_remove::<Answered>().try_insert(Draft::default());
}

fn cancel(removed: On<Remove, Ask>, mut queue: ResMut<Queue>) {
    queue.0.cancel(removed.entity.to_bits());
}

fn deliver(mut queue: ResMut<Queue>, mut drafts: Query<&mut Draft>, mut commands: Commands) {
    while let Some(reply) = queue.0.poll() {
        let entity = Entity::from_bits(reply.id());
        match reply {
            Reply::Text(_, piece) => drafts.get_mut(entity).into_iter().for_each(|mut draft| draft.0.push_str(&piece)),
            Reply::Done(_, answer) => _ = commands.entity(entity).try_insert(Answered(answer)),
            _ => {}
        }
    }
}
