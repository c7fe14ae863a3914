//! Fixations, saccades, dwell and validations.

use bevy_math::{Quat, Rect, Vec2, Vec3};
use sightline_files::{Library, Shelf, Spanned};
use sightline_tick::{Gaze, GazeSource, Panel, Pose, Ray, Stage, Thing, Tone, Widget, WidgetKind};

use super::*;

const SCENE: &str = r##"format = "scene/1"
room = { inside = { min = [-3, 0, -3], max = [3, 3, 3] }, start = { at = [0, 0, 0] } }
materials.paint = { colour = "#808080" }
models.cube = { material = "paint", parts = [{ span = [[-0.1, -0.1, -0.1], [0.1, 0.1, 0.1]] }] }
props.wall = { material = "paint", parts = [{ span = [[-3, 0, -2.1], [3, 3, -2]] }] }
"##;

const EYES: Vec3 = Vec3::new(0.0, 1.5, 0.0);
const WALL: Vec3 = Vec3::new(0.0, 1.5, -2.0);
const CUBE: Vec3 = Vec3::new(0.4, 1.5, -1.0);
const BUTTON: Vec3 = Vec3::new(-0.5, 1.5, -1.0);

fn stage(cube: Vec3) -> Stage {
    let kind = WidgetKind::Button { id: 2, label: "Speech\non".into(), em: 0.03, selected: true, hovered: false };
    let widgets = vec![Widget { rect: Rect::new(0.1, 0.1, 0.2, 0.2), tone: Tone::Normal, kind }];
    let panel = Panel {
        id: "switches".into(),
        pose: Pose::upright(BUTTON, 0.0),
        size: Vec2::splat(0.3),
        overlay: false,
        widgets,
    };
    Stage {
        things: vec![Thing::new(7, "cube".into(), Pose::upright(cube, 0.0))],
        panels: vec![panel],
        ..Stage::default()
    }
}

impl Recording {
    /// Records the scene above, as the study's.
    fn furnish(&mut self) -> &mut Self {
        let library = Library::new([("assets/studies/study.toml", ""), ("scenes/room.toml", SCENE)]);
        let study = library.open(Shelf::Studies, "study").unwrap();
        library.follow(Shelf::Scenes, &Spanned::new(0..0, "room".into()), &study).unwrap();
        SourceFile::all(&study, &library).into_iter().fold(self, |it, file| it.record(Record::Source(file)))
    }

    /// Looks at a place, or is lost, while the head sways. The tracker is three ticks late.
    fn look(&mut self, ticks: u64, at: impl Into<Option<Vec3>>, stage: &Stage) -> &mut Self {
        let gaze = at.into().map(|at| Gaze { ray: Ray::through(EYES, at), source: GazeSource::Eye });
        for _ in 0..ticks {
            let head = Some(Pose::new(EYES, Quat::from_rotation_y((self.tick % 20).abs_diff(10) as f32 * 0.02)));
            if self.tick.is_multiple_of(3) {
                self.recorder.stage(self.tick, stage);
            }
            self.stand(1, Body { head, gaze, gaze_age_us: gaze.map_or(0, |_| 33_333), ..Body::default() });
        }
        self
    }

    /// Goes there in three steps, and stays.
    fn jump(&mut self, [from, to]: [Vec3; 2], ticks: u64, stage: &Stage) -> &mut Self {
        self.look(1, from.lerp(to, 0.3), stage).look(1, from.lerp(to, 0.7), stage).look(ticks, to, stage)
    }
}

#[test]
fn the_gaze_is_cut_into_fixations_on_what_was_there_at_the_time() {
    let (lab, here, gone) = (Lab::new(), stage(CUBE), stage(Vec3::ZERO));
    lab.sit(header("P1", 1), |it| {
        it.furnish().look(90, CUBE, &here).begin(start(1, 1, "a")).look(45, WALL, &here).jump([WALL, CUBE], 44, &here);
        it.look(2, None, &here).look(44, CUBE, &here).look(18, None, &here).look(45, CUBE, &here);
        it.jump([CUBE, BUTTON], 45, &here).pause(Some("tea")).look(91, WALL, &here).pause(None);
        it.look(90, CUBE, &gone).end(Status::Completed, 337, 0.0).look(90, BUTTON, &gone).done();
    });
    assert!(lab.export(Format::Csv).remarks.notes.is_empty());
    let rounded = |name, columns| {
        let cell =
            |cell: &str| cell.parse::<f64>().map_or(cell.into(), |it| format!("{}", (it * 10.0).round() / 10.0 + 0.0));
        Vec::from_iter(lab.table(name, columns).iter().map(|row| Vec::from_iter(row.split('|').map(cell)).join("|")))
    };
    assert_eq!(
        rounded("fixations.csv", "trial_time_s duration_s kind object_kind object object_id object_label point_z_m"),
        [
            "0|0.5|fixation|prop|wall|||-2",
            "0.5|1|fixation|thing|cube|7||-0.9",
            "1.7|0.5|fixation|thing|cube|7||-0.9",
            "2.2|0.5|fixation|button|switches|2|Speech|-1",
            "2.7|1|fixation|prop|wall|||-2",
        ]
    );
    // atan(0.4) and that plus atan(0.5).
    assert_eq!(rounded("saccades.csv", "time_s amplitude_deg gaze_source"), ["1.5|21.8|eye", "3.2|48.4|eye"]);
    assert_eq!(
        rounded("dwell.csv", "object dwell_s fixations fixation_s visits first_fixation_s analysed"),
        ["switches|0.5|1|0.5|1|2.2|true", "wall|1.5|2|1.5|2|0|true", "cube|1.5|2|1.5|1|0.5|true"]
    );
}

#[test]
fn a_teleport_is_no_saccade() {
    let lab = Lab::new();
    let facing = |yaw_rad| {
        let head = Pose::upright(EYES, yaw_rad);
        let gaze = Gaze { ray: Ray { origin: EYES, direction: head.forward() }, source: GazeSource::Head };
        Body { head: Some(head), gaze: Some(gaze), ..Body::default() }
    };
    lab.sit(header("P1", 1), |it| {
        _ = it.furnish().begin(start(1, 1, "a")).stand(90, facing(0.0)).stand(90, facing(3.0))
    });
    lab.export(Format::Csv);
    assert_eq!(lab.table("fixations.csv", "duration_s object_kind analysed"), ["1|prop|false", "1|none|false"]);
    assert!(lab.table("saccades.csv", "time_s").is_empty());
}

#[test]
fn each_trial_says_under_which_validation_it_ran() {
    let lab = Lab::new();
    let told: [Value; 3] = serde_json::from_str(include_str!("fixtures/validation-events-1.json")).unwrap();
    lab.sit(header("P1", 1), |it| {
        it.event("validation", told[0].clone()).wait(9).complete(start(1, 1, "a"), 1.0).complete(start(2, 1, "b"), 1.0);
        it.wait(9).event("validation", told[1].clone()).wait(9).event("validation_overridden", told[2].clone());
        it.wait(9).complete(start(3, 1, "c"), 1.0).done();
    });
    lab.export(Format::Csv);
    assert_eq!(lab.table("trials.csv", "validation validation_accuracy_deg"), ["passed|0.7", "|", "overridden|5.1"]);
    assert_eq!(
        lab.table("validations.csv", "trial result faults reason precision_deg data_loss_percent accuracy_limit_deg"),
        ["1|passed|||0.16|0|2", "3|overridden|accuracy+worst_point|'=a squint|0.2|2.5|2"]
    );
    assert_eq!(lab.table("validation_points.csv", "validation point target_x_deg offset_y_deg")[1], "2|1|-15|-3");

    let page = lab.path("report.html");
    sightline_results::report(&lab.path("data"), &page, &Default::default(), &mut |_, _| {}).unwrap();
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("these trials are analysed: P1 (1 trial)") && page.contains("overridden: =a squint"));
}
