//! The grid, the quiz and the stimuli.

use std::{collections::BTreeSet, fs};

use bevy_math::{Rect, Vec2};
use image::{Rgb, RgbImage};
use sightline_camera::crops_of_panel;
use sightline_selection::{Identification, Stimuli};

use super::*;

const COLOURS: [(&str, [u8; 3]); 3] = [("Blue", [0, 0, 255]), ("green", [0, 200, 0]), ("Røde ting", [200, 0, 200])];

/// Three plain pictures, wider than high.
fn folder(labels: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (at, (_, colour)) in COLOURS.iter().enumerate() {
        RgbImage::from_pixel(60, 40, Rgb(*colour)).save(folder.path().join(format!("{at}.png"))).unwrap();
    }
    fs::write(folder.path().join("labels.csv"), labels).unwrap();
    folder
}

const LABELS: &str = "file,label\n0.png,Blue\n1.png,green\n2.png,Røde ting\n";

fn open(folder: &Path) -> Result<Arc<Stimuli>, String> {
    let from = Source::in_folder("study.toml", "", folder);
    Stimuli::open(&Spanned::new(0..0, ".".into()), &from, &library()).map_err(|problem| problem.to_string())
}

fn pixels(still: &Still) -> RgbImage {
    image::load_from_memory(&still.picture().0).unwrap().into_rgb8()
}

fn is_near(Rgb(pixel): Rgb<u8>, colour: [u8; 3]) -> bool {
    pixel.iter().zip(colour).all(|(part, wanted)| part.abs_diff(wanted) < 40)
}

fn setup(seed: u64, memory: Value) -> Setup {
    Setup { seed: seed << 32, memory, speech: false }
}

/// A trial with its grid on show.
fn shown(mut settings: Value, folder: &Path, setup: &Setup) -> Bench {
    let own = json!({ "waits_s": 0, "spacing_deg": 8, "mode": "gaze", "row": 1, "column": 5, "target": 1 });
    for (key, value) in own.as_object().unwrap() {
        settings.as_object_mut().unwrap().entry(key).or_insert(value.clone());
    }
    let bench = Bench::of(&*plan(&Identification, &settings, folder).unwrap(), setup);
    assert!(bench.tiles().is_empty());
    bench.reach_target()
}

impl Bench {
    fn of(plan: &dyn Plan, setup: &Setup) -> Self {
        let body = Body { head: Some(Pose::upright(EYE, 0.0)), ..Body::default() };
        let mut bench = Self { trial: plan.start(setup).unwrap(), body, ticks: 0, signals: Vec::new() };
        bench.look_at(EYE + Vec3::NEG_Z);
        bench
    }

    fn look_at(&mut self, place: Vec3) {
        self.body.gaze = Some(Gaze { ray: Ray::through(EYE, place), source: GazeSource::Mouse });
        self.wait(27);
    }

    fn click(&mut self, wanted: &str) {
        let panel = self.stage().panels.remove(0);
        let is_it = |widget: &&Widget| matches!(&widget.kind, WidgetKind::Button { label, .. } if label == wanted);
        self.look_at(panel.point(panel.widgets.iter().find(is_it).unwrap().rect.center()));
        self.press();
    }

    /// The data of the last tick's event of that name.
    fn to_score(&self) -> &Value {
        let mut data = self.signals.iter().filter_map(|signal| match signal {
            Signal::Event { kind: "to_score", data } => Some(data),
            _ => None,
        });
        data.next().unwrap()
    }

    fn tiles(&self) -> Vec<(Rect, Tone, u64)> {
        let tile = |widget: Widget| match widget.kind {
            WidgetKind::Picture { still, .. } if !widget.rect.is_empty() => {
                Some((widget.rect, widget.tone, still.id()))
            }
            _ => None,
        };
        self.stage().panels.into_iter().flat_map(|panel| panel.widgets).filter_map(tile).collect()
    }

    /// Presses this far to the right of the marked picture's middle.
    fn select(&mut self, aside_m: f32) {
        let marked = self.tiles().into_iter().find(|tile| tile.1 == Tone::Alert).unwrap().0;
        self.look_at(self.stage().panels[0].point(marked.center() + Vec2::X * aside_m));
        self.press();
    }
}

#[test]
fn the_grid_has_the_papers_angles_and_runs_off_the_screen() {
    let bench = shown(json!({}), "".as_ref(), &setup(1, Value::Null));
    let (tiles, panel) = (bench.tiles(), &bench.stage().panels[0]);
    let [(target, ..)] = Vec::from_iter(tiles.iter().filter(|tile| tile.1 == Tone::Alert))[..] else { panic!() };
    let way = panel.point(target.center()) - EYE;
    assert!([way.x, way.y].iter().all(|aside| ((aside / -way.z).atan().to_degrees() - 16.0).abs() < 0.01));
    assert!(((target.width() / 2.0).atan().to_degrees() - 4.0).abs() < 0.01);
    let below = tiles.iter().filter(|tile| tile.0.min.y > target.max.y).map(|tile| tile.0.min.y).fold(9.0, f32::min);
    assert!((((below - target.max.y) / 2.0).atan().to_degrees() - 1.0).abs() < 0.01);
    // Nine columns, of which the last is cut, in the target's row, one above it and four below.
    assert_eq!((tiles.len(), BTreeSet::from_iter(tiles.iter().map(|tile| tile.2)).len()), (54, 54));
    assert!(tiles.iter().all(|tile| tile.0.min.min_element() >= 0.0 && tile.0.max.cmple(panel.size).all()));
    assert_eq!(bench.stage().things.len(), 1, "no cross gives the target away");
}

#[test]
fn the_crops_show_what_was_pointed_at_and_no_mark() {
    let folder = folder(LABELS);
    for (aside_m, is_on_target) in [(0.0, true), (0.14, false)] {
        let mut bench = shown(json!({ "stimuli": "labels.csv" }), folder.path(), &setup(3, Value::Null));
        let marked = bench.tiles().into_iter().find(|tile| tile.1 == Tone::Alert).unwrap().2;
        assert_eq!(bench.tiles().iter().filter(|tile| tile.2 == marked).count(), 1, "only distractors repeat");
        bench.select(aside_m);
        assert!(bench.tiles().iter().all(|tile| tile.1 == Tone::Normal));
        let Some(Signal::Capture(_, shot)) = bench.signals.last().cloned() else { panic!() };
        let Shot { subject: Subject::Pictures(camera, panel), fields_deg } = *shot else { panic!() };
        let crop = pixels(&crops_of_panel(camera, &panel, &fields_deg).unwrap()[0].still().unwrap());
        let colour = COLOURS.iter().find(|it| bench.to_score()["label"] == it.0).unwrap().1;
        assert_eq!([is_near(crop[(256, 256)], colour), bench.measure("on_target") == Some(1.0)], [is_on_target; 2]);
        assert!(!crop.pixels().any(|pixel| is_near(*pixel, [235, 0, 20])));
        bench.wait(108);
        assert!(bench.trial.is_finished() && !bench.trial.outcome().measures.contains_key("correct"));
    }
}

#[test]
fn each_mode_has_every_target_once_and_the_quiz_has_the_same() {
    let (mut memory, mut orders) = (Value::Null, Vec::new());
    for (mode, seed) in [("gaze", 100), ("head", 200)] {
        let label = |target: u64| {
            let mut bench =
                shown(json!({ "mode": mode, "target": target }), "".as_ref(), &setup(seed + target, memory.clone()));
            bench.select(0.0);
            memory = bench.trial.outcome().memory;
            bench.to_score()["label"].as_str().unwrap().to_owned()
        };
        orders.push(Vec::from_iter((1..=25).map(label)));
    }
    let stimuli = Stimuli::open(&Spanned::new(0..0, "shapes".into()), &Source::new("", ""), &library()).unwrap();
    let tested = BTreeSet::from_iter(stimuli.targets(25).unwrap().into_iter().map(|at| &stimuli.pictures[at].0));
    assert!(tested.len() == 25 && stimuli.labels().len() == 81 && orders[0] != orders[1]);
    assert!(orders.iter().all(|order| BTreeSet::from_iter(order) == tested));
}

#[test]
fn the_quiz_takes_the_last_choice_and_only_once_it_is_confirmed() {
    let folder = folder("file,label,test\n0.png,Blue,no\n1.png,green,yes\n2.png,Røde ting,\n");
    let plan =
        plan(&Identification, &json!({ "stimuli": ".", "mode": "unaided", "target": 2 }), folder.path()).unwrap();
    for (choices, correct) in [(["Blue", "green"], 1.0), (["green", "Røde ting"], 0.0)] {
        let mut bench = Bench::of(&*plan, &setup(1, Value::Null));
        ["Confirm"].iter().chain(&choices).for_each(|label| bench.click(label));
        assert!(!bench.trial.is_finished() && bench.trial.outcome().measures.is_empty());
        bench.click("Confirm");
        assert!(bench.trial.is_finished() && bench.measure("correct") == Some(correct));
    }
}

#[test]
fn a_labels_file_as_a_spreadsheet_saves_it_gives_the_same_stimuli() {
    let saved = "\u{feff}Our pictures;\r\nLabel;FILE\r\n Røde  ting ;2.png\r\n;\r\ngreen;.\\1.png\r\nBlue;0.png\r\n";
    let [clean, saved] = [LABELS, saved].map(|labels| open(folder(labels).path()).unwrap());
    assert_eq!((&clean.pictures, clean.targets(25)), (&saved.pictures, saved.targets(25)));
    let square = pixels(&clean.pictures[0].1);
    assert!(is_near(square[(256, 256)], COLOURS[0].1) && is_near(square[(256, 20)], [255; 3]));
    assert_eq!(open(folder("file,label\n0.png,Pug\n1.png,pug\n2.png,Cat").path()).unwrap().labels(), ["Cat", "Pug"]);
}

#[test]
fn every_fault_of_a_labels_file_is_named_with_its_line() {
    let told = open(folder("file,label,test\n0.png,,y\nabsent.jpg,cat,y\n2.png,dog,perhaps\n").path()).unwrap_err();
    assert!(
        ["labels.csv:2", "labels.csv:3", "absent.jpg", "labels.csv:4", "`perhaps`"].iter().all(|it| told.contains(it)),
        "{told}"
    );
    assert!(open(folder("file,label\n0.png,cat\n1.png,Cat\n").path()).unwrap_err().contains("fewer than two labels"));
    assert_eq!(open(folder("file,label,test\n0.png,a,y\n1.png,b,y\n").path()).unwrap().targets(1), Err(2));
    let many = format!("file,label\n{}", "absent.jpg,cat\n".repeat(5000));
    assert!(open(folder(&many).path()).unwrap_err().contains("at most 216"));
}
