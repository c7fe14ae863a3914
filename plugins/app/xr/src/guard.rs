//! `bevy_mod_openxr` panics when the runtime dies. This turns that into [`Headset::lost`], so that the run can
//! still close its recording.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{Mutex, PoisonError},
};

use bevy::{
    app::MainScheduleOrder,
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
    render::RenderApp,
};
use bevy_mod_openxr::resources::OxrSessionStarted;
use bevy_mod_xr::session::{XrFirst, XrState};

use crate::Headset;

/// The first failure. A panic hook has no other place to leave it.
static FAILURE: Mutex<Option<String>> = Mutex::new(None);

#[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
struct Guarded;

pub(crate) fn install(app: &mut App) {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let message = panic.payload_as_str().unwrap_or_default();
        // When a session cannot be made, it is the systems that need one that panic.
        if panic.location().is_some_and(|at| at.file().contains("bevy_mod_openxr")) || message.contains("Oxr") {
            let cause = message.rsplit("value: ").next().unwrap_or(message);
            FAILURE.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(cause.into());
        } else {
            usual(panic);
        }
    }));

    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.labels.iter_mut().filter(|label| **label == XrFirst.intern()).for_each(|label| *label = Guarded.intern());
    app.add_systems(Guarded, |world: &mut World| {
        if let Some(failure) = run(world, XrFirst.intern()) {
            world.resource_mut::<Headset>().lost.get_or_insert(format!("the runtime stopped answering: {failure}"));
            world.insert_resource(OxrSessionStarted(false));
            world.insert_resource(XrState::Unavailable);
        }
    });
    let renderer = app.sub_app_mut(RenderApp);
    if let Some(render) = renderer.update_schedule.replace(Guarded.intern()) {
        renderer.add_systems(Guarded, move |world: &mut World| _ = run(world, render));
    }
}

/// Runs a schedule unless the runtime has failed, and tells the failure.
fn run(world: &mut World, schedule: InternedScheduleLabel) -> Option<String> {
    let failure = || FAILURE.lock().unwrap_or_else(PoisonError::into_inner).clone();
    failure().or_else(|| {
        let panic = panic::catch_unwind(AssertUnwindSafe(|| world.run_schedule(schedule))).err()?;
        Some(failure().unwrap_or_else(|| panic::resume_unwind(panic)))
    })
}
