//! Where gaze lands, and the heat that it leaves.

use bevy_math::{UVec3, Vec2, Vec3};
use sightline_replay::Heat;
use sightline_scene::Object;
use sightline_tick::{Body, Gaze, GazeSource, Panel, Pose, Ray, Stage, Thing};

use crate::{Tape, end, frame, pause, start};

const EYE: Vec3 = Vec3::new(0.0, 1.5, 0.0);

fn panel(at: Vec3, overlay: bool) -> Panel {
    Panel { id: "hud".into(), pose: Pose::upright(at, 0.0), size: Vec2::splat(0.2), overlay, widgets: Vec::new() }
}

#[test]
fn a_ray_stops_at_the_wall_a_scaled_thing_or_the_panel_that_was_seen() {
    let surfaces = Tape::new(|_| {}).open().scene().unwrap().surfaces().clone();
    let cast = |stage: &Stage| {
        let (point, object) = surfaces.meet(stage, &Ray { origin: EYE, direction: Vec3::NEG_Z }).unwrap();
        ((point.z * 1000.0).round(), matches!(object, Object::Panel(_)))
    };
    let mut stage = Stage::default();
    assert_eq!(surfaces.meet(&stage, &Ray { origin: EYE, direction: Vec3::Z }), None);
    assert_eq!(cast(&stage), (-2000.0, false));
    let turned = Pose::upright(EYE - Vec3::Z, std::f32::consts::FRAC_PI_2);
    stage.things.push(Thing { scale: Vec3::new(3.0, 1.0, 1.0), ..Thing::new(1, "cube".into(), turned) });
    stage.panels.push(panel(EYE - 1.5 * Vec3::Z, false));
    assert_eq!(cast(&stage), (-700.0, false));
    stage.panels[0].overlay = true;
    assert_eq!(cast(&stage), (-1500.0, true));
}

#[test]
fn heat_is_the_trial_s_dwell_time_without_pauses_and_panels_however_it_is_reached() {
    let [left, right, behind_panel, idle] = [-1.025, 1.025, 0.025, 1.525].map(|x| Vec3::new(x, 1.525, -2.0));
    let seconds = [(idle, 1), (left, 4), (idle, 5), (right, 1), (behind_panel, 6), (idle, 2), (right, 2)];
    let tape = Tape::new(|recorder| {
        recorder.stage(0, &Stage { panels: vec![panel(EYE - Vec3::Z, true)], ..Stage::default() });
        for (tick, target) in (0..).zip(seconds.iter().flat_map(|&(target, long)| vec![target; long * 90])) {
            let gaze = Some(Gaze { ray: Ray::through(EYE, target), source: GazeSource::Eye });
            recorder.input(tick, frame([Body { gaze, ..Body::default() }]));
        }
        for (second, record) in [(1, start(1)), (5, pause(true)), (10, pause(false)), (17, end(1)), (19, start(2))] {
            recorder.record(second * 90, record);
        }
    });
    let mut replay = tape.open();
    let scene = replay.scene().unwrap();
    let (surfaces, mut heat) = (scene.surfaces(), Heat::new(&scene.room().inside));
    let (bounds, counts) = (heat.bounds(), heat.counts());
    let mut at = |heat: &mut Heat, tick: u64| {
        while !heat.follow(&mut replay, surfaces, tick, 50).unwrap() {}
        heat.cells()
    };
    let share = |cells: &[u8], point: Vec3| {
        let UVec3 { x, y, z } = ((point - bounds.min) / (bounds.max - bounds.min) * counts.as_vec3()).as_uvec3();
        (f32::from(cells[((z * counts.y + y) * counts.x + x) as usize]) / 255.0).powi(2)
    };

    let (peak_s, cells) = at(&mut heat, 18 * 90);
    // The wall lies between two layers of cells, so neither gets quite all.
    assert!((3.6..=4.0).contains(&peak_s), "{peak_s}");
    let shares = [left, right, behind_panel, idle].map(|point| (share(&cells, point) * 20.0).round() / 20.0);
    assert_eq!(shares, [1.0, 0.25, 0.0, 0.0]);
    for tick in [200, 0, 1000, 21 * 90 - 1, 300, 299] {
        assert!(at(&mut heat, tick) == at(&mut Heat::new(&scene.room().inside), tick), "{tick}");
    }
    let (_, second_trial) = at(&mut heat, 20 * 90);
    assert_eq!([left, right].map(|point| share(&second_trial, point).round()), [0.0, 1.0]);
}
