//! Starting an activity from the times of an earlier study.

use std::fs;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Normal};
use sightline_files::{Library, Problems, Shelf, Source, Spanned, Table};
use sightline_guidance::{Activity, Estimator, Modalities, StepTimes, UserModel};

use crate::world::library;

const HEAD: &str = "participant,step,duration_s";
const VERSION_1: &str = include_str!("fixtures/step-times-1.toml");

fn pool(text: &str) -> Result<StepTimes, Problems> {
    Ok(StepTimes::pool(&Table::read(&Source::new("steps.csv", text), &StepTimes::COLUMNS)?)?)
}

fn typed() -> Activity {
    let library = library();
    Activity::load(&[library.open(Shelf::Activities, "menu-fish").unwrap()], &library, None).unwrap()
}

fn started(text: &str) -> Result<Activity, Problems> {
    let mut activity = typed();
    activity.start_from(&pool(text)?).map(|()| activity)
}

fn seconds(activity: &Activity, id: &str) -> f32 {
    activity.steps().iter().find(|step| step.id == id).unwrap().seconds
}

/// The same rows for each of so many people.
fn rows(people: usize, rows: &[&str]) -> String {
    (0..people).flat_map(|person| rows.iter().map(move |row| format!("P{person},{row}\n"))).collect()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, share: f32) {
    assert!((found / expected - 1.0).abs() <= share, "{found} is not {expected}");
}

#[test]
fn steps_by_hand_get_what_many_people_took_and_waits_keep_their_times() {
    let text = format!("{HEAD}\n{}", rows(200, &["fish-fillet.salt,18", "fish-fillet.hob,3.5", "fish-fillet.fry,90"]));
    let activity = started(&text).unwrap();
    assert_near(seconds(&activity, "fish-fillet.salt"), 18.0, 0.01);
    assert_near(seconds(&activity, "fish-fillet.hob"), 3.5, 0.01);
    let waits = |it: &Activity| Vec::from_iter(it.steps().iter().filter(|it| it.wait.is_some()).map(|it| it.seconds));
    assert_eq!(waits(&activity), waits(&typed()));
}

#[test]
fn a_stated_time_stays_and_confirmed_steps_of_other_tasks_tell_nothing() {
    let load = || {
        let steps =
            "{ id = 'a', text = 'Knead.', seconds = 60, timer = 'Dough' }, { id = 'b', text = 'Shape.', seconds = 10 }";
        let text = format!(
            "format = 'activity/1'\ninclude = ['cooking-basics']\ntasks = [{{ name = 't', title = 'T', steps = [{steps}] }}]"
        );
        Activity::load(&[Source::new("bread.toml", &text)], &library(), None).unwrap()
    };
    let mut activity = load();
    activity.start_from(&pool(&format!("{HEAD}\n{}", rows(200, &["t.a,200", "t.b,20"]))).unwrap()).unwrap();
    assert_eq!(seconds(&activity, "t.a"), 60.0);
    assert_near(seconds(&activity, "t.b"), 20.0, 0.01);

    let others = format!("{HEAD},step_type\n{}", rows(9, &["u.b,300,confirmed"]));
    assert!(load().start_from(&pool(&others).unwrap()).is_err());
}

#[test]
fn a_step_that_nobody_did_follows_its_type_or_else_all_steps() {
    let like = ["fish-fillet.salt,27", "fish-fillet.pepper,27", "roast-aubergine.paprika,27"];
    let rest = ["fish-fillet.hob,10.5", "fish-fillet.fetch,18", "fish-fillet.flip,10.5", "fish-fillet.serve,12"];
    let activity = started(&format!("{HEAD}\n{}{}", rows(50, &like), rows(50, &rest))).unwrap();
    // Seasoning took three times what was typed, and all else one and a half times.
    let (herbs, drain) = (seconds(&activity, "boiled-potatoes.herbs"), seconds(&activity, "boiled-potatoes.drain"));
    assert!((2.5..3.0).contains(&(herbs / 9.0)) && (1.5..1.8).contains(&(drain / 10.0)), "{herbs} {drain}");
}

#[test]
fn another_dish_tells_of_the_type_by_the_time_of_its_namesake() {
    // Of this type, the aubergine has `tray` at 6 s and `in` at 12 s.
    let same = started(&format!("{HEAD},step_type\n{}", rows(50, &["roast-squash.tray,6,put_in"]))).unwrap();
    assert_near(seconds(&same, "roast-aubergine.in"), 12.0, 0.001);
    let slow = started(&format!("{HEAD},step_type\n{}", rows(50, &["roast-squash.tray,12,put_in"]))).unwrap();
    let [like, unlike] =
        [("roast-aubergine.in", 12.0), ("fish-fillet.salt", 9.0)].map(|(id, it)| seconds(&slow, id) / it);
    assert!(2.0 > like && like > unlike + 0.2 && unlike > 1.2, "{like} {unlike}");
}

#[test]
fn without_types_another_dish_is_matched_by_names_that_leave_no_doubt() {
    let [named, typed] = [HEAD.to_owned(), format!("{HEAD},step_type")].map(|head| {
        let row = if head == HEAD { "steak.salt,18" } else { "steak.salt,18,season" };
        seconds(&started(&format!("{head}\n{}", rows(50, &[row]))).unwrap(), "boiled-potatoes.herbs")
    });
    assert!(named == typed && named > 14.0, "{named} {typed}");
    // This menu's steps called `fetch` are of two types.
    assert!(started(&format!("{HEAD}\n{}", rows(50, &["steak.fetch,18"]))).is_err());
}

#[test]
fn thin_evidence_goes_part_of_the_way_and_one_daydream_nowhere() {
    let salt = |text: String| seconds(&started(&format!("{HEAD}\n{text}")).unwrap(), "fish-fillet.salt");
    let [two, five, many] = [2, 5, 200].map(|people| salt(rows(people, &["fish-fillet.salt,27"])));
    assert!(12.0 < two && two < 21.0 && two < five && five < many && many < 27.0, "{two} {five} {many}");
    let usual = rows(12, &["fish-fillet.salt,9", "fish-fillet.hob,7", "fish-fillet.oil,9"]);
    assert_near(salt(usual + "P0,fish-fillet.salt,900\n"), 9.0, 0.03);
}

#[test]
fn a_time_with_a_modality_off_is_taken_back_to_all_on() {
    let salt = |modalities: &str| {
        let text = format!("{HEAD},modalities\n{}", rows(400, &[&format!("fish-fillet.salt,11.5,{modalities}")]));
        seconds(&started(&text).unwrap(), "fish-fillet.salt")
    };
    assert_near(salt("hud+highlight+speech"), 11.5, 0.005);
    assert_near(salt("HUD + speech"), 11.5 / 1.2, 0.005);
    assert_near(salt("speech"), 11.5 / 1.2 / 1.02, 0.005);
    assert_near(salt("arrow"), 11.5, 0.005);
}

#[test]
fn only_timed_rows_that_count_are_used_however_the_table_was_saved() {
    let plain = pool(&format!("{HEAD}\n{}", rows(3, &["fish-fillet.salt,4.5"]))).unwrap().to_string();
    let mixed =
        ["Fish-Fillet.Salt,4.5,TRUE,True", "fish-fillet.salt,50,FALSE,true", "fish-fillet.oil,50,1,0", "a.b,,1,1"];
    let text = format!("Participant,Step,Duration s,Timed,Analysed\n{}", rows(3, &mixed));
    let saved = format!("\u{feff}Steps\r\n\r\n{}", text.replace(',', ";").replace("4.5", "4,5").replace('\n', "\r\n"));
    assert_eq!([text, saved].map(|text| pool(&text).unwrap().to_string()), [&*plain; 2]);
}

#[test]
fn simulated_participants_are_owned_up_to_and_never_mixed_with_people() {
    let people = format!("{HEAD},simulated\n{}", rows(3, &["fish-fillet.salt,5,false"]));
    let cooks = "a,fish-fillet.salt,50,true\nb,fish-fillet.salt,50,true\n";
    let (real, mixed) = (pool(&people).unwrap(), pool(&(people.clone() + cooks)).unwrap());
    assert!(!mixed.is_simulated() && mixed.people() == 3 && mixed.to_string() == real.to_string());
    assert!(pool(&format!("{HEAD},simulated\n{cooks}")).unwrap().is_simulated());
    let cut_down = |[a, b]: [&str; 2]| pool(&format!("{HEAD}\n{a},x.y,5\n{b},x.y,5")).unwrap().is_simulated();
    assert_eq!([["sim-001", "sim-002"], ["sim-one", "simon"]].map(cut_down), [true, false]);
}

/// Two trials of each person, whose paces, habits and attempts differ by 0.15, 0.12 and 0.1.
fn drawn(people: usize) -> String {
    let (activity, mut random) = (typed(), ChaCha8Rng::seed_from_u64(1));
    let mut draw = |spread: f32| Normal::new(0.0, spread).unwrap().sample(&mut random);
    let mut text = format!("{HEAD},trial,step_type\n");
    let steps = Vec::from_iter(activity.steps().iter().filter(|step| step.wait.is_none()).enumerate());
    for person in 0..people {
        let (pace, habits) = (draw(0.15), [(); 16].map(|()| draw(0.12)));
        for (trial, (at, step)) in [1, 2].into_iter().flat_map(|trial| steps.iter().map(move |it| (trial, it))) {
            let seconds = step.seconds * libm::expf(pace + habits[at % 16] + draw(0.1));
            text += &format!("P{person},{},{seconds},{trial},type{}\n", step.id, at % 16);
        }
    }
    text
}

#[test]
fn the_spreads_come_from_the_data_once_there_are_enough_people() {
    let spread = |activity: &Activity| {
        let all = (0..3).fold(Modalities::default(), |set, modality| set.with(modality, true));
        Estimator::new(activity, UserModel::default()).estimate(&activity.steps()[0], all).spread
    };
    assert_eq!(spread(&started(&drawn(5)).unwrap()), spread(&typed()));
    // The three spreads that were drawn, and the file's three interactions of 0.025, make 0.221.
    assert_near(spread(&started(&drawn(100)).unwrap()), 0.221, 0.12);
    assert!(spread(&typed()) > 0.4);
}

#[test]
fn a_table_of_no_use_is_refused_with_its_line_and_a_remedy() {
    let faults = [
        (format!("{HEAD}\n"), "steps.csv:1: no row can be used"),
        (format!("Title\n\n{HEAD},timed\nP1,fish-fillet.salt,4,false"), "steps.csv:3: no row can be used"),
        (format!("{HEAD}\n{}", rows(1, &["fish-fillet.salt,4"; 9])), "steps.csv:1: no step was done by 2"),
        (format!("{HEAD}\n{}", rows(3, &["door.paint,4"])), "steps.csv:1: no step here is a step of “Fish menu”"),
        (format!("{HEAD}\n{}", rows(3, &["fish-fillet.fry,4"])), "steps.csv:1: no step here"),
        (format!("{HEAD}\nP1,a.b,4\nP2,a.b,-4"), "steps.csv:3: `duration_s` is -4"),
        (format!("{HEAD}\nP1,a.b,4\nP2,a.b,soon"), "steps.csv:3: `duration_s` is `soon`"),
        (format!("{HEAD}\nP1,a.b,4\n,a.b,4"), "steps.csv:3: `participant` is empty"),
        (format!("{HEAD},timed\nP1,a.b,4,half"), "steps.csv:2: `timed` is `half`\n    Write `true` or `false`."),
        ("participant,step\nP1,a.b".into(), "steps.csv:1: there is no column `duration_s`"),
    ];
    for (text, expected) in faults {
        let told = started(&text).unwrap_err().to_string();
        assert!(told.starts_with(expected), "{told}");
    }
}

#[test]
fn a_recording_gets_the_pooled_times_with_nobody_in_them_and_needs_no_table() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("earlier-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    let rows = "Ann,fish-fillet.salt,17.25\nBob,fish-fillet.salt,21.75\nBob,steak.cut,33.5\nAnn,\"a.\"\"\\\",1\nBob,\"a.\"\"\\\",2";
    fs::write(folder.join("steps.csv"), format!("{HEAD}\n{rows}")).unwrap();
    fs::write(folder.join("bad.csv"), format!("{HEAD}\nAnn,a.b,-1")).unwrap();
    let (study, library) = (Source::in_folder("study.toml", "", &folder), Library::default());
    let follow = |library: &Library, name: &str| StepTimes::follow(library, &Spanned::new(0..0, name.into()), &study);
    let times = follow(&library, "steps.csv").unwrap();
    assert!(follow(&library, "bad.csv").unwrap_err().to_string().contains("bad.csv:2: `duration_s` is -1"));
    assert!(follow(&library, "gone.csv").unwrap_err().to_string().starts_with("study.toml:1: there is no"));
    fs::remove_dir_all(&folder).unwrap();

    let [kept] = &library.opened()[..] else { panic!("{:?}", library.opened()) };
    let text = kept.text().to_lowercase();
    assert!(["ann", "bob", "17.25", "21.75", "33.5", "steak"].iter().all(|it| !text.contains(it)), "{text}");
    let recorded = Library::recorded(library.links(kept).into_iter().map(|link| (link, kept.clone())));
    let [live, again] = [times, follow(&recorded, "steps.csv").unwrap()].map(|times| {
        let mut activity = typed();
        activity.start_from(&times).unwrap();
        seconds(&activity, "fish-fillet.salt")
    });
    assert!(live == again && live > 12.0, "{live} {again}");
}

#[test]
fn stored_times_of_version_1_open_whole_and_newer_ones_are_refused() {
    let times = StepTimes::read(&Source::new("steps.csv", VERSION_1)).unwrap();
    assert!(times.is_simulated() && times.to_string() == VERSION_1.replace("\r\n", "\n"));
    let mut activity = typed();
    activity.start_from(&times).unwrap();
    assert_near(seconds(&activity, "fish-fillet.salt"), 23.0 / 1.2, 0.005);
    let newer = StepTimes::read(&Source::new("steps.csv", &VERSION_1.replace("times/1", "times/2")));
    assert!(newer.unwrap_err().message.contains("step-times/2"));
}

#[test]
fn a_model_learned_without_starting_times_is_not_corrected_twice() {
    // Everyone takes twice the typed time, in the practice meal and in this one.
    let text = rows(12, &["steak.fetch,24", "fish-fillet.fetch,24"]);
    let activity = started(&format!("{HEAD}\n{text}")).unwrap();
    let timing = serde_json::json!({
        "step": "steak.fetch", "step_type": "fetch", "family": "fetch",
        "modalities": ["hud", "highlight", "speech"], "nominal_s": 12, "seconds": 24,
    });
    let model = serde_json::json!({ "format": "user-model/1", "timings": [timing], "switches": [] });
    let estimator = Estimator::new(&activity, serde_json::from_value(model).unwrap());
    let fetch = activity.steps().iter().find(|step| step.id == "fish-fillet.fetch").unwrap();
    let all = (0..3).fold(sightline_guidance::Modalities::default(), |set, modality| set.with(modality, true));
    assert_near(estimator.estimate(fetch, all).median_s, 24.0, 0.08);
}
