//! Threads of the sample corpus, with the real embeddings.

use std::{collections::BTreeSet, fs};

use axum::response::IntoResponse;
use serde_json::{Value, json};
use sightline_literature::{Findings, Query, RELEVANT, Thread};
use sightline_settings::Settings;

use crate::{
    Lab, assert_says,
    mock::{Mock, reply},
    query,
    sample::CLIP,
};

const BROAD: &str =
    "Assistants in headsets and smart glasses use gaze selection for note taking and for guidance in cooking.";

fn all(threads: &[Thread]) -> Vec<&Thread> {
    threads.iter().flat_map(|thread| [thread].into_iter().chain(all(&thread.children))).collect()
}

fn depth(threads: &[Thread]) -> usize {
    threads.iter().map(|thread| 1 + depth(&thread.children)).max().unwrap_or(0)
}

fn broad(lab: &Lab, threads: Option<usize>) -> Findings {
    Query { threads, ..query(BROAD, &["p3", "p15", "p27"]) }.run(&lab.setup, &|_| true).unwrap()
}

#[test]
fn threads_quote_their_papers_and_keep_subjects_apart() {
    let lab = Lab::new();
    let found = broad(&lab, Some(3));
    assert!(found.papers.len() == 30 && found.papers.is_sorted_by(|a, b| a.score >= b.score) && !found.partial);
    assert!(found.papers.iter().all(|it| !["p3", "p15", "p27"].contains(&it.paper.id.as_str())));
    assert_says(
        found.papers.iter().find(|it| it.paper.id == "p4").unwrap().why.join("\n"),
        "Cites the seed “Gaze Typing on a Virtual Keyboard”",
    );
    assert!(found.threads.len() == 3 && (2..=3).contains(&depth(&found.threads)), "{found}");

    let corpus = ["papers.jsonl", "citations.jsonl"].map(|name| fs::read_to_string(lab.path(name)).unwrap()).concat();
    let rows = Vec::from_iter(corpus.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    for (colour, top) in found.threads.iter().enumerate() {
        for excerpt in top.all_excerpts() {
            let mut own = rows.iter().filter(|row| row["id"] == *excerpt.paper || row["citing"] == *excerpt.paper);
            assert!(
                own.any(|row| row.to_string().contains(&excerpt.text)) && excerpt.similarity >= RELEVANT,
                "{excerpt:?}"
            );
            assert!(!excerpt.text.starts_with("We thank"));
        }
        assert!(
            all(std::slice::from_ref(top)).iter().all(|thread| thread.colour == colour && thread.children.len() != 1)
        );
    }
    let [gaze, recipes] = ["gaze", "recipe"].map(|word| {
        let has = |top: &Thread| top.all_excerpts().iter().any(|it| it.text.contains(word));
        Vec::from_iter(found.threads.iter().filter(|top| has(top)).map(|top| top.colour))
    });
    assert!(gaze.len() == 1 && recipes.len() == 1 && gaze != recipes, "{found}");
    let labels = Vec::from_iter(all(&found.threads).into_iter().map(|thread| &thread.label));
    assert!(
        labels.iter().all(|label| (1..=6).contains(&label.split(' ').count()))
            && BTreeSet::from_iter(&labels).len() == labels.len()
    );
    assert_eq!((broad(&lab, Some(3)), broad(&lab, Some(7)).threads.len()), (found, 7));
}

#[test]
fn an_excerpt_names_its_closest_clip_and_its_fit_to_its_thread() {
    let lab = Lab::new();
    let clips = vec![CLIP.into(), "Cooks skip recipe steps in the kitchen".into()];
    let found = Query { clips, ..query(CLIP, &["p3", "p27"]) }.run(&lab.setup, &|_| true).unwrap();
    for thread in all(&found.threads) {
        let has_others = thread.all_excerpts().len() > 1;
        for excerpt in &thread.excerpts {
            assert_eq!(excerpt.fit.is_some_and(|fit| fit.abs() < 1.001), has_others, "{excerpt:?}");
            for (word, clip) in [("dwell", 0), ("recipe", 1)] {
                assert!(!excerpt.text.contains(word) || excerpt.clip == Some(clip), "{excerpt:?}");
            }
            assert!(excerpt.clip.is_some());
        }
    }
}

#[test]
fn a_note_with_no_seeds_finds_its_own_and_a_far_clip_is_flagged() {
    let lab = Lab::new();
    let found = query("Cooks skip recipe steps in the kitchen", &[]).run(&lab.setup, &|_| true).unwrap();
    assert!(found.seeds.len() == 5 && found.seeds.iter().all(|seed| seed.id[1..].parse::<u32>().unwrap() >= 24));
    assert_says(&found.notices[0], "match its words best are the seeds");
    let excerpts = Vec::from_iter(found.threads.iter().flat_map(Thread::all_excerpts));
    for seed in &found.seeds {
        assert!(found.papers.iter().any(|it| it.paper.id == seed.id), "{found}");
        assert!(excerpts.iter().any(|it| it.paper == seed.id), "{found}");
    }
    assert!(found.papers.len() <= found.candidates.min(30) && found.papers.is_sorted_by(|a, b| a.score >= b.score));
    lab.rewrite("citations.jsonl", |text| text + "{\"citing\": \"p1\", \"cited\": \"elsewhere\"}");
    let notices = query("Interest rates and bond yields", &["p0"]).run(&lab.setup, &|_| true).unwrap().notices.concat();
    assert_says(&notices, "Only 0 excerpts are close to the clip");
    assert_says(&notices, "1 lines name an unknown paper");
}

/// A model whose answer depends only on how many it has given.
fn model(lab: &mut Lab, answer: fn(usize) -> &'static str) -> Mock {
    let count = std::sync::atomic::AtomicUsize::new(0);
    let mock = Mock::start(move |_| {
        let content = answer(count.fetch_add(1, std::sync::atomic::Ordering::Relaxed));
        let chunk = json!({ "choices": [{ "index": 0, "delta": { "content": content }, "finish_reason": "stop" }] });
        ([("content-type", "text/event-stream")], format!("data: {chunk}\n\ndata: [DONE]\n\n")).into_response()
    });
    (lab.setup.settings.openai_base_url, lab.setup.settings.chat_model) =
        (Some(mock.address.clone()), Some("mock".into()));
    mock
}

#[test]
fn near_duplicate_labels_are_merged_and_a_models_references_are_refused() {
    let mut lab = Lab::new();
    let plain = broad(&lab, None);
    let mock = model(&mut lab, |count| ["Heading: \"Selection by gaze\"", "Gaze selection."][count % 2]);
    let merged = broad(&lab, None);
    assert!(plain.threads.len() > 1 && merged.threads.len() == 1 && merged.threads[0].by_model, "{merged}");
    assert!(["Selection by gaze", "Gaze selection"].contains(&merged.threads[0].label.as_str()));
    assert_eq!(
        merged.threads[0].all_excerpts().len(),
        plain.threads.iter().map(|it| it.all_excerpts().len()).sum::<usize>()
    );
    assert!(
        mock.asked()
            .iter()
            .any(|asked| asked.body.contains("- Selection by gaze\\n") || asked.body.contains("- Gaze selection\\n")),
        "a parent is told its children's labels"
    );
    assert_eq!((broad(&lab, None), mock.asked().len()), (merged, 0));

    let _mock = model(&mut lab, |count| {
        ["Gaze (Oak et al., 2020)", "See https://example.org", "One two three four five six seven", ""][count % 4]
    });
    assert_eq!(broad(&lab, None).threads, plain.threads);
    let down = Mock::start(|_| reply(401, "no"));
    lab.setup.settings.openai_base_url = Some(down.address.clone());
    let found = broad(&lab, None);
    assert_eq!((found.threads, down.asked().len()), (plain.threads, 1));
    assert_says(found.notices.concat(), "The language model failed, so labels are key phrases");
}

#[test]
#[ignore = "needs scripts/local-llm"]
fn the_real_model_labels_threads() {
    let mut lab = Lab::new();
    lab.setup.settings = Settings { literature_corpus: Some(lab.path("")), ..Settings::load().unwrap() };
    let found = Query { threads: Some(2), ..query(CLIP, &["p0"]) }.run(&lab.setup, &|_| true).unwrap();
    println!("{found}\n{:?}", Vec::from_iter(all(&found.threads).iter().map(|it| it.by_model)));
    let worded =
        Vec::from_iter(all(&found.threads).into_iter().filter(|it| it.by_model).map(|it| it.label.to_lowercase()));
    assert!(worded.iter().any(|label| label.contains("gaze") || label.contains("eye")), "{found}");
}
