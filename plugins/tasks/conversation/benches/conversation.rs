//! A cache hit at 10,000 entries, cues for a frame, and the hit rate against size and threshold.
//! It reads ../shared/data. See docs/evaluation/social.md.

use std::{collections::BTreeSet, error::Error, fs, path::Path, time::Instant};

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use sightline_bench::{Target::*, figure, quantile};
use sightline_conversation::{
    Adviser, Cues, Factors, Meeting, Memory, Origin, Query, Suggestion,
    cues::{Frames, Landmarker, Tracker, USUAL_VIEW_DEG},
};
use sightline_files::Library;
use sightline_llm::{Embedder, Settings};
use sightline_model_store::Store;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");
const ENTRIES: usize = 10_000;
const HITS: usize = 300;

fn main() -> Outcome {
    let data = Path::new(ROOT).join("../shared/data");
    if !data.exists() {
        println!("skipped: there is no ../shared/data");
        return Ok(());
    }
    let sets = ["dailydialog", "synthetic_persona_chat"];
    let talks: Vec<_> =
        sets.iter().map(|set| partners_turns(&data.join(format!("dialogue/{set}.jsonl")))).collect::<Outcome<_>>()?;
    cues(&data.join("faces"))?;
    sets.iter().zip(&talks).try_for_each(|(set, talks)| hit_rate(set, talks.clone()))?;
    hit_time(&talks.concat().concat())
}

/// By conversation.
fn partners_turns(path: &Path) -> Outcome<Vec<Vec<String>>> {
    let of_line = |line: &str| {
        let talk: Value = serde_json::from_str(line)?;
        let turns = talk["turns"].as_array().into_iter().flatten().filter(|turn| turn["speaker"] == "b");
        Ok(turns.filter_map(|turn| turn["text"].as_str().map(String::from)).collect())
    };
    fs::read_to_string(path)?.lines().map(of_line).collect()
}

/// With no language model, so a miss fails at once and adds nothing to the cache.
fn adviser(memory: Memory) -> Outcome<Adviser> {
    let settings =
        Settings { models_dir: Settings::load().map_err(|it| it.to_string())?.models_dir, ..Settings::default() };
    Ok(Adviser::open(memory, Path::new(ROOT), &settings, &Library::from_checkout(ROOT)?)?)
}

fn add(adviser: &mut Adviser, utterance: &str) -> Outcome {
    let suggestion = Suggestion::new(&["Agree", "Ask for more"], "That sounds right, tell me more.");
    Ok(adviser.preset(Factors::default(), &Cues::default(), utterance, &suggestion)?)
}

fn is_hit(adviser: &mut Adviser, utterance: &str) -> bool {
    let query = Query { utterance: utterance.into(), ..Query::default() };
    adviser.advise(&Meeting::default(), &query, &|| false).is_ok_and(|advice| advice.source == Origin::Cache)
}

fn report(work: &str, times_ms: Vec<f64>, most_ms: f64) {
    figure(&format!("{work}, median"), quantile(times_ms.clone(), 0.5), "ms", Under(most_ms));
    figure(&format!("{work}, 95th percentile"), quantile(times_ms, 0.95), "ms", Under(most_ms));
}

fn cues(folder: &Path) -> Outcome {
    let (store, mut wall_ms) = (Store::locate(None)?, Vec::new());
    for clip in ["mediapipe_02.mp4", "mediapipe_03.mp4", "intel_06.mp4"] {
        let frames: Vec<_> = Frames::open(&folder.join(clip))?.collect::<Result<_, _>>()?;
        let (mut landmarker, mut tracker) = (Landmarker::start(&store, false)?, Tracker::new(USUAL_VIEW_DEG));
        for (at, frame) in (0..).zip(&frames) {
            let began = Instant::now();
            let found = landmarker.find(frame)?;
            std::hint::black_box(tracker.see(at * 100_000, &found));
            wall_ms.push(began.elapsed().as_secs_f64() * 1e3);
        }
    }
    report("Cues of a frame", wall_ms, 70.0);
    Ok(())
}

/// A fifth of the conversations ask, and the others fill the cache.
fn hit_rate(set: &str, mut talks: Vec<Vec<String>>) -> Outcome {
    talks.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let (asking, filling) = talks.split_at(talks.len() / 5);
    let (asking, filling, mut adviser) = (asking.concat(), filling.concat(), adviser(Memory::transient()?)?);
    println!("{set}: hits among {} turns, at cosines of 0.80, 0.85, 0.90 and 0.95", asking.len());
    for (size, utterance) in (1..).zip(&filling) {
        add(&mut adviser, utterance)?;
        if [50, 100, 200, 400, 800, filling.len()].contains(&size) {
            let rates = [0.8, 0.85, 0.9, 0.95].map(|threshold| {
                adviser.threshold = threshold;
                100.0 * asking.iter().filter(|utterance| is_hit(&mut adviser, utterance)).count() as f64
                    / asking.len() as f64
            });
            println!("  {size:>4} entries: {rates:.1?} %");
        }
    }
    Ok(())
}

/// All entries are in one group, so every one is compared. No text is asked twice, so every one is embedded.
fn hit_time(utterances: &[String]) -> Outcome {
    let mut distinct = Vec::from_iter(BTreeSet::from_iter(utterances));
    distinct.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let folder = tempfile::tempdir()?;
    let (mut filler, memory) = (adviser(Memory::transient()?)?, Memory::open(folder.path())?);
    distinct.iter().cycle().take(ENTRIES).try_for_each(|utterance| add(&mut filler, utterance))?;
    memory.copy_warmed(filler.memory())?;
    let (mut adviser, mut wall_ms) = (adviser(memory)?, Vec::new());
    for utterance in distinct.iter().take(HITS) {
        let began = Instant::now();
        is_hit(&mut adviser, utterance).then_some(()).ok_or("a cached utterance missed")?;
        wall_ms.push(began.elapsed().as_secs_f64() * 1e3);
    }
    report(&format!("A cache hit among {} entries", adviser.memory().cache_size()?), wall_ms, 20.0);

    let (mut embedder, mut wall_ms) = (Embedder::open(&Store::locate(None)?, drop)?, Vec::new());
    for utterance in distinct.iter().take(HITS) {
        let began = Instant::now();
        embedder.embed(&[utterance], |_, _| {})?;
        wall_ms.push(began.elapsed().as_secs_f64() * 1e3);
    }
    figure("Its embedding alone, median", quantile(wall_ms, 0.5), "ms", Untargeted);
    Ok(())
}
