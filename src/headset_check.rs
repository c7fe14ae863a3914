//! The room in which a headset is checked: the kitchen, in the middle of a meal.

use std::path::Path;

use sightline_files::Source;
use sightline_kitchen::free_play;
use sightline_operator::CheckRequest;
use sightline_scene::Scene;
use sightline_session::Protocol;
use sightline_tick::{Body, InputFrame, Setup, Stage, TICK_HZ, Thing};

use crate::launch;

/// By then the simulated cook has burners lit, and food out.
const COOKING_S: u64 = 150;

/// Its report goes into the folder `data`.
pub fn request(data: &Path) -> Result<CheckRequest, String> {
    let protocol = meal()?;
    let scene = Scene::load(protocol.scene(), protocol.library()).map_err(|problems| problems.to_string())?;
    CheckRequest::new(scene, things(&protocol)?, data)
}

fn meal() -> Result<Protocol, String> {
    let study = free_play::study(&[free_play::DEFAULT_ACTIVITY.into()], free_play::DEFAULT_GUIDANCE, true);
    launch::protocol(&Source::new("check", &study.to_string()), launch::library()).map_err(|it| it.to_string())
}

fn things(protocol: &Protocol) -> Result<Vec<Thing>, String> {
    let plan = protocol.plans().first().ok_or("the meal has no trial")?;
    let (mut trial, mut cook) = (plan.start(&Setup::default())?, protocol.task().actor(1, 1));
    let (mut body, mut stage) = (Body::default(), Stage::default());
    for tick in 0..2 * COOKING_S * TICK_HZ {
        // What the cook holds would hang in the air.
        if tick >= COOKING_S * TICK_HZ && body.hands.iter().flatten().all(|hand| !hand.grip) {
            break;
        }
        let mut frame = InputFrame::default();
        cook.act(&*trial, tick * 1_000_000 / TICK_HZ, &mut frame);
        body = frame.samples.last().map_or(body, |sample| sample.body);
        trial.tick(&frame, &body, &mut Vec::new());
    }
    trial.stage(&mut stage);
    Ok(stage.things.into_iter().map(|thing| Thing { highlighted: false, ..thing }).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kitchen_is_in_use_so_that_its_frames_cost_what_a_studys_do() {
        let things = things(&meal().unwrap()).unwrap();
        let models = Vec::from_iter(things.iter().map(|thing| &*thing.model));
        assert!(models.len() > 30 && models.iter().any(|model| model.contains("flame")), "{models:?}");
    }
}
