//! The report's heat maps, read back from their pixels.

use base64::{Engine, engine::general_purpose::STANDARD};
use bevy_math::{Vec2, Vec3};
use image::RgbImage;
use sightline_files::{Library, Shelf, Spanned};
use sightline_results::ReportOptions;
use sightline_tick::{Gaze, GazeSource, Panel, Pose, Ray, Stage};

use super::*;

/// A black hob in the middle of a white table, under a white hood.
const SCENE: &str = r##"format = "scene/1"
room = { inside = { min = [-2, 0, -2], max = [2, 3, 2] }, start = { at = [0, 0, 1] } }
materials.white = { colour = "#ffffff" }
materials.black = { colour = "#000000" }
props.table = { material = "white", parts = [{ span = [[-2, 0, -1], [2, 0.9, 0.5]] }] }
props.hob = { material = "black", parts = [{ span = [[-0.2, 0.9, -0.2], [0.2, 0.92, 0.2]] }] }
props.hood = { material = "white", parts = [{ span = [[-0.4, 1.7, -0.4], [0.4, 1.9, 0.4]] }] }
"##;
const LEFT: f32 = -1.0;
const RIGHT: f32 = 1.0;

impl Recording {
    fn lay_table(&mut self) -> &mut Self {
        let library = Library::new([("assets/studies/study.toml", ""), ("scenes/room.toml", SCENE)]);
        let study = library.open(Shelf::Studies, "study").unwrap();
        library.follow(Shelf::Scenes, &Spanned::new(0..0, "room".into()), &study).unwrap();
        SourceFile::all(&study, &library).into_iter().fold(self, |it, file| it.record(Record::Source(file)))
    }

    /// For each: so many seconds of looking at the table at an `x`, and whether a heads-up display is in the way. The
    /// eyes are `walk` times as far to the side.
    fn watch(&mut self, start: TrialStart, walk: f32, looks: &[(u64, f32, bool)]) -> &mut Self {
        self.begin(start);
        for &(seconds, x, is_covered) in looks {
            let eyes = Vec3::new(walk * x, 1.5, 1.5);
            let (pose, size) = (Pose::upright(eyes - 0.3 * Vec3::Z, 0.0), Vec2::ONE);
            let display = Panel { id: "cue".into(), pose, size, overlay: true, widgets: Vec::new() };
            let panels = Vec::from_iter(is_covered.then_some(display));
            self.recorder.stage(self.tick, &Stage { panels, ..Stage::default() });
            let gaze = Some(Gaze { ray: Ray::through(eyes, Vec3::new(x, 0.9, 0.0)), source: GazeSource::Eye });
            self.stand(90 * seconds, Body { gaze, ..Body::default() });
        }
        self.end(Status::Completed, 90 * looks.iter().map(|look| look.0).sum::<u64>(), 1.0)
    }
}

/// In condition a, one person looks left for long and the other right for a moment. In b both mostly look left.
fn maps(walk: f32) -> (String, Vec<RgbImage>) {
    let lab = Lab::new();
    for (id, seconds, x) in [("P1", 6, LEFT), ("P2", 1, RIGHT)] {
        lab.sit(header(id, 1), |it| {
            it.lay_table().watch(TrialStart { practice: true, ..start(1, 1, "b") }, walk, &[(2, RIGHT, false)]);
            it.watch(start(2, 1, "a"), walk, &[(seconds, x, false)]);
            it.watch(start(3, 1, "b"), walk, &[(3, LEFT, false), (1, RIGHT, true)]).done();
        });
    }
    sightline_results::report(&lab.path("data"), &lab.path("r.html"), &ReportOptions::default(), &mut |_, _| {})
        .unwrap();
    let page = fs::read_to_string(lab.path("r.html")).unwrap();
    let stored = page.split("<image ").skip(1).filter_map(|rest| rest.split_once("base64,")?.1.split('\'').next());
    let picture = |stored| image::load_from_memory(&STANDARD.decode(stored).unwrap()).unwrap().to_rgb8();
    let pictures = stored.map(picture).collect();
    (page, pictures)
}

/// How far the colour is from grey at most, in the left half and in the right. It falls again at the scale's top.
fn tints(picture: &RgbImage) -> [u8; 2] {
    [false, true].map(|is_right| {
        let half = picture.enumerate_pixels().filter(|(x, ..)| (*x > picture.width() / 2) == is_right);
        half.map(|(.., pixel)| pixel[0].saturating_sub(pixel[1])).max().unwrap()
    })
}

/// The green of the hottest place in each half, which falls all the way up the scale.
fn greens(picture: &RgbImage) -> [u8; 2] {
    [false, true].map(|is_right| {
        let half = picture.enumerate_pixels().filter(|(x, ..)| (*x > picture.width() / 2) == is_right);
        let tinted = half.filter(|(.., pixel)| pixel[0].saturating_sub(pixel[1]) > 60);
        tinted.map(|(.., pixel)| pixel[1]).min().unwrap_or(u8::MAX)
    })
}

#[test]
fn a_plan_pools_people_equally_on_one_scale_and_shows_what_is_under_the_hood() {
    let (page, pictures) = maps(1.0);
    let [a, b] = &pictures[..] else { panic!("{} maps", pictures.len()) };
    assert!(page.contains("a (2 participants, 100% of their gaze)") && page.contains("b (2 participants, 75% of"));
    assert!(page.contains("seen from above") && page.contains(">75</text>"), "the scale ends at b's 75%");
    let ([a_left, a_right], [b_left, _]) = (greens(a), greens(b));
    assert!(a_left.abs_diff(a_right) < 8 && b_left + 20 < a_left, "{:?}", [a_left, a_right, b_left]);
    assert!(tints(b)[1] < 8, "neither practice nor the display is on the map");
    let lightness = |x| a.get_pixel(x, a.height() / 2)[1];
    assert!(lightness(a.width() / 2) < 155 && lightness(a.width() / 3) > 220, "the hob is black on white");
}

#[test]
fn people_who_stay_in_one_place_get_the_view_from_there() {
    let (page, pictures) = maps(0.0);
    assert!(page.contains("seen from where") && page.contains("a (2 participants, 100% of their gaze)"));
    assert!(tints(&pictures[0]).iter().all(|tint| *tint > 100) && tints(&pictures[1])[1] < 8);
}
