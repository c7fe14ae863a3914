//! One selector for all that a trial offers to the gaze.

use bevy_app::{App, Plugin};
use bevy_derive::{Deref, DerefMut};
use bevy_ecs::{prelude::*, system::SystemParam};
use sightline_gaze::{Choice, Selector, Target};
use sightline_tick::Panel;
use sightline_trial::{Frame, Tick, TickSystems};

/// Casts the gaze, or a controller's ray, at all [`GazeTargets`]. Any number of plugins may add it.
pub struct GazePlugin;

/// The parts of [`TickSystems::Gaze`], in running order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum GazeSystems {
    /// Tasks bring their [`GazeTargets`] up to date.
    Offer,
    /// The [`GazeSelector`] follows the frame's samples and presses.
    Select,
}

/// What can be selected of an entity, such as a panel's buttons. Their ids must differ throughout the trial.
#[derive(Component, Debug, Clone, Default, PartialEq, Deref, DerefMut)]
pub struct GazeTargets(pub Vec<Target>);

impl GazeTargets {
    /// Makes them the available buttons of some panels.
    pub fn set_buttons<'a>(&mut self, panels: impl IntoIterator<Item = &'a Panel>) {
        self.clear();
        self.extend(panels.into_iter().flat_map(Target::buttons));
    }
}

/// The steadied ray, the target that it rests on, and how long it has. Replace it to select by dwelling too.
#[derive(Resource, Debug, Default, Deref, DerefMut)]
pub struct GazeSelector(pub Selector);

/// A target was chosen in this tick.
#[derive(Message, Debug, Clone, Copy, Deref)]
pub struct Selected {
    /// Which, when and how.
    #[deref]
    pub choice: Choice,
    /// Whose [`GazeTargets`] had it.
    pub entity: Entity,
}

/// Reads what is [`Selected`] of the entities with a component, and leaves other plugins' targets to them.
#[derive(SystemParam)]
pub struct Selections<'w, 's, Of: Component> {
    selected: MessageReader<'w, 's, Selected>,
    own: Query<'w, 's, (), With<Of>>,
}

impl<Of: Component> Selections<'_, '_, Of> {
    /// A tick has at most one.
    pub fn read(&mut self) -> Option<Choice> {
        self.selected.read().filter(|it| self.own.contains(it.entity)).last().map(|it| it.choice)
    }
}

impl Plugin for GazePlugin {
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<Messages<Selected>>() {
            app.add_message::<Selected>()
                .init_resource::<GazeSelector>()
                .configure_sets(Tick, (GazeSystems::Offer, GazeSystems::Select).chain().in_set(TickSystems::Gaze))
                .add_systems(Tick, select.in_set(GazeSystems::Select));
        }
    }

    fn is_unique(&self) -> bool {
        false
    }
}

fn select(
    frame: Res<Frame>,
    offered: Query<(Entity, &GazeTargets)>,
    mut selector: ResMut<GazeSelector>,
    mut selected: MessageWriter<Selected>,
    mut targets: Local<Vec<Target>>,
) {
    targets.clear();
    targets.extend(offered.iter().flat_map(|(_, targets)| &targets.0));
    targets.sort_by_key(Target::id);
    if let Some(choice) = selector.tick(&frame, &targets)
        && let Some((entity, _)) = offered.iter().find(|(_, own)| own.iter().any(|target| target.id() == choice.id))
    {
        selected.write(Selected { choice, entity });
    }
}
