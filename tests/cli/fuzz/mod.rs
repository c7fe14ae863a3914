//! Our readers on spoilt files: each may refuse one, and none may panic.
//!
//! Every reader gets a few seeded cases. With `SIGHTLINE_FUZZ_S` set it gets new ones for that many seconds, and
//! `--nocapture` shows how many it took and its slowest.

mod mutation;

use std::{
    env, fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use sightline_files::{Library, Problems, Shelf, Source, Table};
use sightline_guidance::{History, Log, Plan};
use sightline_tick::Task;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const CASES: usize = 25;

/// A file's name and its bytes.
type Seed = (String, Vec<u8>);

/// The files with these endings in folders of the checkout.
fn files(folders: &[impl AsRef<Path>], endings: &[&str]) -> Vec<Seed> {
    let entries = folders.iter().flat_map(|folder| fs::read_dir(Path::new(ROOT).join(folder)).unwrap());
    let named = entries.flatten().map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let wanted = named.filter(|(name, _)| endings.iter().any(|ending| name.ends_with(ending)));
    let mut seeds = Vec::from_iter(wanted.map(|(name, path)| (name, fs::read(path).unwrap())));
    seeds.sort();
    seeds
}

fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> Vec<Seed> {
    let text = format!("{header}\n{}", String::from_iter((0..rows).map(|at| row(at) + "\n")));
    let european = text.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
    vec![("plain.csv".into(), text.into()), ("european.csv".into(), european.into())]
}

/// `read` says whether it took the file. It must take some seed, or the cases would stop at its door.
fn fuzz(name: &str, seeds: Vec<Seed>, read: impl Fn(&Path) -> Option<()>) {
    // Each in a folder of its own, or a spoilt file would stand in for the built-in one that another includes.
    let take = |file: &str, bytes: &[u8]| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(file), bytes).unwrap();
        let result = catch_unwind(AssertUnwindSafe(|| read(&folder.path().join(file))));
        result.unwrap_or_else(|_| panic!("{name} panicked on {}", folder.keep().join(file).display())).is_some()
    };
    assert!(seeds.iter().any(|(file, bytes)| take(file, bytes)), "{name}: no seed is taken");
    let span = env::var("SIGHTLINE_FUZZ_S").ok().map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let seed = span.map_or(0, |_| std::time::UNIX_EPOCH.elapsed().unwrap().as_secs());
    let (mut luck, began) = (ChaCha8Rng::seed_from_u64(seed), Instant::now());
    let (mut cases, mut taken, mut slowest) = (0, 0, Duration::ZERO);
    while span.map_or(cases < CASES, |span| began.elapsed() < span) {
        let (file, mut bytes) = seeds.choose(&mut luck).unwrap().clone();
        mutation::mutate(&mut bytes, &seeds.choose(&mut luck).unwrap().1, &mut luck);
        let started = Instant::now();
        taken += usize::from(take(&file, &bytes));
        (cases, slowest) = (cases + 1, slowest.max(started.elapsed()));
    }
    println!("{name}: {cases} cases, {taken} taken, slowest {slowest:.0?}");
}

fn fuzz_text<T, E>(name: &str, seeds: Vec<Seed>, read: impl Fn(&Source) -> Result<T, E>) {
    fuzz(name, seeds, |path| read(&Source::open(path).ok()?).ok().map(drop));
}

fn library() -> Library {
    Library::from_checkout(ROOT).unwrap()
}

fn assets(shelf: &str) -> Vec<Seed> {
    files(&[&format!("assets/{shelf}")], &[".toml"])
}

#[test]
fn studies() {
    let tasks: [Arc<dyn Task>; _] = [
        Arc::new(sightline_kitchen::Cooking),
        Arc::new(sightline_selection::Selection),
        Arc::new(sightline_notes::Notes),
        Arc::new(sightline_asking::Asking),
        Arc::new(sightline_selection::Identification),
        Arc::new(sightline_conversation::Conversation),
        Arc::new(sightline_workshop::Assembly),
        Arc::new(sightline_viewing::Viewing),
    ];
    let load = |source: &Source| sightline_session::Protocol::load(source, library(), &tasks);
    fuzz_text("studies", assets("studies"), load);
    let study = |head: &str, block: &str| {
        format!(
            "format = 'study/1'\ntitle = 'T'\ntask = 'cooking'\nscene = 'kitchen'\n{head}\n[[blocks]]\nname = 'a'\n{block}"
        )
    };
    let beside = |path: &Path, text: String| load(&Source::in_folder("a.toml", &text, path.parent()?)).ok().map(drop);
    let lists =
        table("menu,guidance,time_limit_s", 6, |at| format!("fish-fillet,{},60{at}.5", ["static", "adaptive"][at % 2]));
    fuzz("lists of trials", lists, |path| beside(path, study("", &format!("trials = {:?}", path.file_name()?))));
    fuzz("languages", files(&["assets/languages"], &["de.ftl", "es.ftl"]), |path| {
        sightline_language::Language::check_file(&Source::open(path).ok()?).ok()?;
        beside(
            path,
            study(
                &format!("language = {:?}", path.file_stem()?),
                "settings = { menu = 'fish-fillet', guidance = 'static' }",
            ),
        )
    });
}

#[test]
fn questionnaires_prompts_layouts_talks_and_partners() {
    fuzz_text("questionnaires", assets("questionnaires"), sightline_design::Questionnaire::read);
    fuzz_text("prompts", assets("prompts"), sightline_llm::Prompt::read);
    fuzz_text("layouts", assets("layouts"), sightline_notes::Layout::read);
    fuzz_text("talks", assets("talks"), sightline_notes::Script::read);
    fuzz_text("partners", assets("partners"), sightline_conversation::PartnerScript::read);
}

#[test]
fn settings_and_scripts() {
    let settings = files(&["crates/assist/settings/tests/settings/fixtures"], &[".toml"]);
    fuzz_text("settings", settings, |source| sightline_settings::Settings::read(Some(source), |_| None));
    let scripts = files(&["plugins/tasks/conversation/tests/conversation/fixtures"], &[".jsonl"]);
    fuzz("scripts", scripts, |path| sightline_conversation::Script::open(path).ok().map(drop));
}

#[test]
fn scenes() {
    fuzz_text("scenes", files(&["scenes"], &[".toml"]), |source| sightline_kitchen::check_scene(source, &library()));
}

#[test]
fn workshops() {
    let scene = library().open(Shelf::Scenes, "workshop").unwrap();
    let pieces = files(&["assets/activities"], &["stool.toml"]);
    fuzz_text("pieces", pieces, |source| sightline_workshop::check_activity_in(source, &scene, &library()));
    let scenes = files(&["scenes"], &["workshop.toml"]);
    fuzz_text("workshops", scenes, |source| sightline_workshop::check_scene(source, &library()));
}

#[test]
fn rooms_in_gltf() {
    let mut rooms = files(&["crates/core/scene/tests/scene/blender"], &[".glb"]);
    // As text too, since most changes to the binary file only spoil its lengths.
    let (json, rest) = rooms[0].1[20..].split_at(u32::from_le_bytes(rooms[0].1[12..16].try_into().unwrap()) as usize);
    let mut text: serde_json::Value = serde_json::from_slice(json).unwrap();
    text["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&rest[8..])).into();
    rooms.push(("flat.gltf".into(), format!("{text:#}").into()));
    fuzz_text("rooms", rooms, |source| {
        sightline_scene::Scene::load(source, &library()).map(|scene| (scene.props(), scene.check_areas()))
    });
}

#[test]
fn workbooks_and_what_lies_beside_recordings() {
    fuzz("workbooks", files(&["crates/core/files/tests/fixtures"], &[".xlsx"]), |path| {
        Table::open(path, &["name"]).ok().map(drop)
    });
    let seed = |name: &str, text: &str| vec![(name.to_owned(), text.as_bytes().to_vec())];
    let transcript = sightline_recording::Transcript::new("m".into(), vec![]);
    let said = r#"[{"start_s": 0.5, "end_s": 2.25, "text": "Where is the pan?"}]"#;
    let transcript = serde_json::to_string(&transcript).unwrap().replace("[]", said);
    fuzz("transcripts", seed("001.transcript.json", &transcript), |path| {
        sightline_recording::Transcript::of(&path.with_file_name("001.mcap")).ok()?.map(drop)
    });
    fuzz("ledgers", files(&["tests/cli/fixtures/version-1"], &["ledger.json"]), |path| {
        sightline_design::Ledger::read(path.parent()?).ok().map(drop)
    });
}

fn plan(source: &Source) -> Result<f64, Problems> {
    let activity = sightline_recipes::load(std::slice::from_ref(source), &library(), None);
    activity.map(|activity| Plan::new(&Arc::new(activity), |_| None).makespan_s)
}

#[sightline_public_data::test]
fn public_recipes_and_task_graphs() {
    let folders =
        ["recipes/cooklang", "recipes/jsonld", "captaincook/graphs"].map(|set| sightline_public_data::path!(set));
    fuzz_text("public recipes and task graphs", files(&folders, &[".cook", ".json"]), plan);
}

#[test]
fn activities_and_recipes() {
    fuzz_text("activities", assets("activities"), |source| sightline_kitchen::check_activity(source, &library()));
    let folders = ["crates/assist/recipes/tests/recipes/samples"];
    let mut recipes = files(&folders, &[".cook", ".json"]);
    let json = String::from_utf8(files(&folders, &["chili.json"]).remove(0).1).unwrap();
    recipes.push(("page.html".into(), format!("<html><script type='application/ld+json'>{json}</script>").into()));
    fuzz_text("recipes", recipes, plan);
}

#[test]
fn tables() {
    let long = table("participant,condition,value", 18, |at| format!("P{},c{},{}.5", at / 3, at % 3, at * at % 7));
    fuzz("long tables", long, |path| {
        let (sample, _) = sightline_results::read_long(path, &Default::default()).ok()?;
        drop(sample.model().map(|model| model.sentences("", sightline_stats::Correction::Holm)));
        sample.analyse().sentences("", sightline_stats::Tests::Both, sightline_stats::Correction::Holm);
        Some(())
    });
    let gaze = table("t_s,x_deg,y_deg", 60, |at| format!("0.{at:02},{}.5,0.25", at / 20 * 5));
    fuzz("gaze", gaze, |path| sightline_gaze::GazeFile::open(path).ok()?.write_labels(std::io::sink()).ok());
    let imu = table("t_s,ax,ay,az", 400, |at| {
        format!("{:.2},0.1,{:.1},9.8", at as f32 / 50.0, (at % 10 * (at / 200)) as f32)
    });
    fuzz("vibration", imu, |path| {
        sightline_conversation::speaker::spans_of_file(path, 4.5..=7.5, 0.0..=3.5).ok().map(drop)
    });
    let history =
        table("person,recipe,step_id,start_s,end_s", 12, |at| format!("p{},r,{},0.5,{}.5", at / 4, at % 4, 9 + at));
    fuzz("histories", history, |path| {
        let table = Table::open(path, &History::COLUMNS).ok()?;
        History::fit(&table).ok()?.forecast(&table).ok().map(drop)
    });
    let shelf = library().open(Shelf::Activities, &format!("{ROOT}/examples/shelf/shelf.toml")).unwrap();
    let shelf = Arc::new(sightline_recipes::load(&[shelf], &library(), None).unwrap());
    fuzz("logs", files(&["examples/shelf"], &[".csv"]), |path| {
        Log::read(shelf.clone(), &Table::open(path, &Log::COLUMNS).ok()?).ok().map(|log| drop(log.lapses()))
    });
}

#[test]
fn recordings_and_notes() {
    let folders = [
        "crates/study/recording/tests/fixtures",
        "plugins/tasks/notes/tests/fixtures",
        "plugins/tasks/selection/tests/fixtures",
    ];
    fuzz("recordings", files(&folders, &[".mcap"]), |path| {
        sightline_recording::Reader::open(path).ok()?.for_each(drop);
        let mut replay = sightline_replay::Replay::open(path).ok()?;
        replay.moment(replay.ticks() / 2).ok().map(drop)
    });
    fuzz("notes", files(&folders, &[".json"]), |path| sightline_literature::read_notes(path, &[]).ok().map(drop));
}

#[sightline_public_data::test]
fn papers() {
    let papers = files(&[sightline_public_data::path!("papers")], &[".pdf"]);
    fuzz("papers", papers, |path| sightline_literature::Document::open(path, &Default::default()).ok().map(drop));
}
