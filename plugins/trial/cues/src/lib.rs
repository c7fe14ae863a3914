//! Presents the assistant's cues in any guided task: by a heads-up display, highlights, speech, haptics and a ghost.
//!
//! The [`CuesPlugin`] goes beside the guidance plugin. A task's only part is to say, in [`Indicated`], what in its world
//! the cue is about. The plugin also has the switches on the wall, and the button that ends a confirmed step.
//!
//! A plugin adds a modality by giving it a switch, and presenting the cue while that is on. A study that names it in
//! `modalities` then has it, and the user model learns about it as about any other.
//!
//! ```
//! use bevy_app::App;
//! use bevy_ecs::prelude::*;
//! use sightline_tick::{Signal, Sound};
//! use sightline_trial::{Clock, Signals, Tick, TickSystems};
//! use sightline_trial_cues::{AddModality, Cues, Indicated};
//!
//! /// Clinks once a second where the hand should go.
//! fn plugin(app: &mut App) {
//!     app.add_modality("beacon", "Beacon").add_systems(Tick, clink.in_set(TickSystems::Extend));
//! }
//!
//! fn clink(cues: Cues, indicated: Option<Res<Indicated>>, clock: Res<Clock>, mut signals: ResMut<Signals>) {
//!     if cues.is_on("beacon") && clock.ticks().is_multiple_of(90) {
//!         signals.extend(indicated.and_then(|it| it.next).map(|at| Signal::Play(Sound::Clink, at)));
//!     }
//! }
//! # assert!(sightline_trial::WorldTrial::new(plugin).is_ok());
//! ```

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod confirming;
mod device;
mod dodging;
mod following;
mod haptics;
mod heads_up;
mod marking;
mod modalities;
mod speech;
mod switches;
pub mod words;

use std::sync::Arc;

use bevy_app::{App, Plugin};
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
pub use confirming::{Confirming, DONE};
pub use device::Device;
pub use following::Walls;
pub use modalities::{AddModality, BUILT_IN, GHOST, HAPTICS, HIGHLIGHT, HUD, ModalityChoice, SPEECH};
use sightline_guidance::Mistake;
use sightline_language::Language;
use sightline_tick::{Pose, Room};
use sightline_trial::{Clock, Finished, Staged, Tick, TickSystems};
use sightline_trial_gaze::{GazePlugin, GazeSelector, GazeSystems, GazeTargets};
use sightline_trial_grasp::GraspSystems;
use sightline_trial_guidance::{Assistance, Guidance, GuidanceSystems};

use self::{dodging::Dodge, following::Follower, speech::Announced, switches::Switches};

/// Add it after the guidance plugin.
pub struct CuesPlugin {
    /// The display keeps in front of its walls and furniture.
    pub room: Room,
    /// Where the panel of switches hangs.
    pub switches: Pose,
    /// False if the operator chose to go on without speech.
    pub has_speech: bool,
}

/// The plugin's parts of a tick, in running order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum CueSystems {
    /// It begins [`TickSystems::Simulate`]: switches and the button are pressed.
    Press,
    /// In [`TickSystems::Assist`], after the guidance: cues and mistakes are spoken.
    Announce,
    /// The task brings [`Indicated`], [`Walls`] and [`Confirming::signs_left`] up to date.
    Indicate,
    /// The display follows the head, and the hands are buzzed.
    Follow,
    /// In [`TickSystems::Present`]. The task's things must be on the stage before it.
    Show,
}

/// What the cue is about, in a task's own world. It is the same whichever modalities are on.
#[derive(Resource, Debug, Clone, Default)]
#[non_exhaustive]
pub struct Indicated {
    /// The ids on the stage of the step's things, in the order in which they are wanted.
    pub things: Vec<u32>,
    /// Where a hand should go next.
    pub next: Option<Vec3>,
    /// The model of what is to be moved, and the pose that it should have.
    pub ghost: Option<(Arc<str>, Pose)>,
    /// A line to go under the cue's sentence.
    pub line: Option<String>,
    /// Where the thing of [the last mistake](Cues::mistake) is.
    pub mistaken: Option<Vec3>,
}

impl Plugin for CuesPlugin {
    fn build(&self, app: &mut App) {
        use CueSystems::*;
        let switches = Switches::new(&app.world().resource::<Assistance>().activity, self.switches, self.has_speech);
        let display = (Follower::default(), Dodge::default(), Announced::default(), Confirming::default());
        app.world_mut().spawn((switches, GazeTargets::default(), Device::default(), display));
        let following = (confirming::keep_stated_time, following::follow_head, haptics::buzz);
        app.add_plugins(GazePlugin)
            .insert_resource(Walls { room: self.room.clone(), doors: Vec::new() })
            .init_resource::<Indicated>()
            .configure_sets(Tick, GraspSystems::Follow.before(GazeSystems::Offer))
            .configure_sets(Tick, Press.before(GraspSystems::Release).in_set(TickSystems::Simulate))
            .configure_sets(
                Tick,
                (Announce, Indicate, Follow).chain().after(GuidanceSystems::Record).in_set(TickSystems::Assist),
            )
            .configure_sets(Tick, Show.in_set(TickSystems::Present))
            .add_systems(
                Tick,
                (
                    device::sense.in_set(TickSystems::Input),
                    switches::offer_buttons.in_set(GazeSystems::Offer),
                    switches::press_buttons.in_set(Press),
                    speech::announce.in_set(Announce),
                    following.chain().in_set(Follow),
                    (marking::mark, show_panels, dodging::dodge, confirming::remember_button)
                        .chain()
                        .run_if(is_guiding)
                        .in_set(Show),
                ),
            );
    }
}

/// Whether there are cues to show: the trial has begun, and is not over.
pub fn is_guiding(clock: Res<Clock>, finished: Res<Finished>) -> bool {
    clock.ticks() > 0 && !finished.0
}

fn show_panels(cues: Cues, indicated: Res<Indicated>, selector: Res<GazeSelector>, mut stage: ResMut<Staged>) {
    stage.panels.push(cues.switches().panel(cues.on(), selector.hovered()));
    let heads_up = cues.heads_up(&indicated);
    let button = cues.button_panel(heads_up.as_ref(), selector.hovered());
    stage.panels.extend(heads_up.into_iter().chain(button));
}

/// Reads how the cue is being presented.
#[derive(SystemParam)]
pub struct Cues<'w, 's> {
    guidance: Guidance<'w, 's>,
    assistance: Res<'w, Assistance>,
    display: Single<'w, 's, Display>,
}

#[derive(bevy_ecs::query::QueryData)]
struct Display {
    switches: &'static Switches,
    device: &'static Device,
    follower: &'static Follower,
    announced: &'static Announced,
    confirming: &'static Confirming,
}

impl Cues<'_, '_> {
    /// Whether the modality of that name is to present the cue now.
    pub fn is_on(&self, modality: &str) -> bool {
        self.switches().is_on(modality, &self.guidance)
    }

    /// The number of a modality's [switch](sightline_tick::Button::Switch), if the study has it and it can be had now.
    pub fn switch_of(&self, modality: &str) -> Option<u8> {
        self.switches().find(modality).filter(|switch| switch.is_available).map(|switch| switch.number)
    }

    /// Whether the cue's sentence is on the display, or has been said.
    pub fn has_words(&self) -> bool {
        self.is_on(HUD) || self.display.announced.was_said
    }

    /// The last mistake, for as long as it is told.
    pub fn mistake(&self) -> Option<&Mistake> {
        self.display.announced.notice.as_ref().map(|(mistake, _)| mistake)
    }

    /// The participant's.
    pub fn language(&self) -> &Language {
        self.assistance.activity.language()
    }

    /// What the participant works with.
    pub fn device(&self) -> Device {
        *self.display.device
    }

    /// Where their head was last seen.
    pub fn head(&self) -> Pose {
        self.display.follower.head
    }

    /// The middle of the button that ends or skips a confirmed step, while pressing it does something.
    pub fn button(&self) -> Option<Vec3> {
        self.offer().filter(|offer| *offer != confirming::Offer::NotYet)?;
        self.display.confirming.shown.as_ref().map(|panel| panel.pose.position)
    }

    /// The state of that button.
    pub fn confirming(&self) -> &Confirming {
        self.display.confirming
    }

    fn switches(&self) -> &Switches {
        self.display.switches
    }

    fn on(&self) -> sightline_guidance::Modalities {
        self.guidance.cued().map(|(_, modalities)| modalities).unwrap_or_default()
    }
}
