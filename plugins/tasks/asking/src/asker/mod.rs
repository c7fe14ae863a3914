//! From a press to a spoken answer, a turn at a time, in any trial's world.

mod aim;
mod answering;
mod caption;
mod ending;
mod questioning;
mod turn;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use sightline_tick::Setup;
use sightline_trial::{Tick, TickSystems, TrialApp};
use sightline_trial_gaze::Mode;
use sightline_trial_models::{ModelSystems, ModelsPlugin};

pub(crate) use self::{
    aim::Aim,
    ending::{MEASURES, Tally},
    turn::{Phase, Question, Turn},
};
use crate::rules::Rules;

pub(crate) struct AskerPlugin(Rules, Asker);

/// The asker's systems in [`TickSystems::Input`], and those in [`TickSystems::FollowUp`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum AskerSystems {
    Ask,
    Close,
}

#[derive(Component, Clone, Copy)]
#[require(Tally, ending::History)]
struct Asker {
    /// Of the next [`Turn`].
    next_number: u64,
    has_voice: bool,
}

impl AskerPlugin {
    pub fn new(rules: &Rules, setup: &Setup) -> Self {
        Self(rules.clone(), Asker { next_number: setup.seed >> 32, has_voice: setup.speech })
    }
}

impl Plugin for AskerPlugin {
    fn build(&self, app: &mut App) {
        let Self(rules, asker) = self;
        app.world_mut().spawn((*asker, Aim::new(rules.mode.unwrap_or(Mode::Gaze))));
        let ask = (
            questioning::start_afresh,
            questioning::receive_crops,
            questioning::hear_question,
            answering::take_answer,
            answering::follow_voice,
            questioning::point_and_press,
            answering::advance,
        );
        let close = (ending::close_with_trial, questioning::take_keys);
        app.add_plugins(ModelsPlugin)
            .insert_resource(rules.clone())
            .configure_sets(Tick, AskerSystems::Ask.after(ModelSystems).in_set(TickSystems::Input))
            .configure_sets(Tick, AskerSystems::Close.in_set(TickSystems::FollowUp))
            .add_systems(Tick, (ask.chain().in_set(AskerSystems::Ask), close.chain().in_set(AskerSystems::Close)))
            .add_systems(Tick, caption::draw_caption.after(TickSystems::Present).before(TickSystems::Overlay))
            .add_observer(questioning::obey)
            .add_observer(questioning::begin_turn)
            .add_observer(questioning::take_question)
            .add_observer(ending::drop_turn)
            .add_observer(ending::end_turn)
            .add_observer(ending::remember_turn)
            .add_observer(ending::record_turn)
            .add_outcome(ending::outcome);
    }
}
