//! Semantic Scholar and OpenAlex on loopback: their recorded replies, and their faults.

use std::{
    collections::BTreeSet,
    fs,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use sightline_literature::{Error, Graph, Paper, Query};
use sightline_settings::Secret;

use crate::{
    Lab, assert_says,
    mock::{Asked, Mock, reply},
    query, restore,
    sample::CLIP,
};

fn lab(service: &str, mock: &Mock) -> Lab {
    let mut lab = Lab::new();
    let settings = &mut lab.setup.settings;
    (settings.literature_corpus, settings.literature_service) = (None, Some(service.into()));
    settings.literature_base_url = Some(mock.address.clone());
    lab
}

fn graph(lab: &Lab, seed: &str) -> Result<Graph, Error> {
    query(CLIP, &[seed]).neighbourhood(&lab.setup, &|_| true)
}

fn described(id: &str) -> Value {
    json!({ "paperId": id, "title": format!("Gaze selection {id}"), "abstract": "Dwell time selects targets by gaze." })
}

/// `seed` cites `a` and `b`, and `c0` to `c1199` cite it, the later the more cited. The references of `a` are withheld.
fn scholar(asked: &Asked) -> Response {
    let row = |end: &str, id: &str, count: usize| {
        let paper = json!({ "paperId": id, "title": id, "citationCount": count });
        json!({ end: paper, "contexts": ["Gaze selection by dwell time is fast (3)."] })
    };
    let page = match Vec::from_iter(asked.url.path().split('/').skip(2))[..] {
        ["batch"] => {
            let ids = serde_json::from_str::<Value>(&asked.body).unwrap()["ids"].take();
            let known = |id: &Value| Some(described(id.as_str()?)).filter(|_| id != "unknown");
            json!(Vec::from_iter(ids.as_array().unwrap().iter().map(known)))
        }
        ["seed", "references"] => {
            let unresolved = json!({ "citedPaper": { "paperId": null, "title": "Page 3" } });
            json!({ "data": [row("citedPaper", "a", 1), unresolved, row("citedPaper", "b", 2), unresolved] })
        }
        ["seed", "citations"] => {
            let [offset, limit] = ["offset", "limit"].map(|name| asked.value(name).parse::<usize>().unwrap());
            let rows = (offset..1200).take(limit).map(|at| row("citingPaper", &format!("c{at}"), at));
            json!({ "data": Vec::from_iter(rows), "next": Some(offset + limit).filter(|next| *next < 1200) })
        }
        ["a", "references"] => {
            json!({ "data": null, "citingPaperInfo": { "openAccessPdf": { "disclaimer": "elided by the publisher" } } })
        }
        ["c1199", "references"] => json!({ "data": [row("citedPaper", "d", 1)] }),
        _ => json!({ "data": [] }),
    };
    reply(200, page)
}

#[test]
fn semantic_scholar_is_paged_batched_and_asked_only_once() {
    let mock = Mock::start(scholar);
    let mut lab = lab("Semantic Scholar", &mock);
    lab.setup.settings.semantic_scholar_api_key = Some(Secret::new("a-long-secret-key"));
    let found = query(CLIP, &["seed"]).run(&lab.setup, &|_| true).unwrap();
    assert_eq!((found.candidates, found.partial), (2 + 50 + 1, true));
    assert_says(&found.notices[0], "withholds 1 of the lists");
    let quoted =
        Vec::from_iter(found.threads.iter().flat_map(|thread| thread.all_excerpts()).filter(|it| !it.cites.is_empty()));
    assert_eq!(
        Vec::from_iter(quoted.iter().map(|it| (&*it.paper, &*it.marks[0].cites))),
        [("c1199", &["d".to_owned()][..])]
    );

    let asked = mock.asked();
    assert!(
        asked.iter().all(|it| it.headers["x-api-key"] == "a-long-secret-key" && !it.url.as_str().contains("secret"))
    );
    assert_eq!(asked.iter().filter(|it| it.url.path() == "/paper/batch").count(), 2);
    let ids = BTreeSet::from_iter(graph(&lab, "seed").unwrap().papers.into_iter().map(|paper| paper.id));
    assert!(ids.contains("c1150") && !ids.contains("c1149"));
    assert_eq!(query(CLIP, &["seed"]).run(&lab.setup, &|_| true).unwrap(), found);
    assert_eq!(mock.asked().len(), 0);
    assert_says(graph(&lab, "unknown").unwrap_err(), "the seed `unknown` is not in Semantic Scholar");
}

#[test]
fn the_references_that_semantic_scholar_lists_stay_with_their_papers() {
    let mock = Mock::start(scholar);
    let papers = graph(&lab("semantic-scholar", &mock), "seed").unwrap().papers;
    let references = |id: &str| papers.iter().find(|it| it.id == id).unwrap().references.join(" ");
    assert_eq!(["seed", "c1199"].map(references), ["a b", "d"]);
}

#[test]
fn a_search_that_is_refused_or_stopped_is_partial_and_goes_on_later() {
    let (count, is_down) = (AtomicUsize::new(0), Arc::new(AtomicBool::new(true)));
    let down = is_down.clone();
    let mock = Mock::start(move |asked| match count.fetch_add(1, Relaxed) {
        1 => reply(429, json!({ "message": "Too Many Requests", "code": "429" })),
        2 => reply(200, "<html>Sign in to this network</html>"),
        20.. if down.load(Relaxed) => reply(504, json!({ "message": "Endpoint request timed out" })),
        _ => scholar(asked),
    });
    let lab = lab("semantic-scholar", &mock);
    let stopped = query(CLIP, &["seed"]).run(&lab.setup, &|progress| progress.done < 3);
    assert_eq!(stopped.unwrap_err(), Error::Stopped);
    let found = query(CLIP, &["seed"]).run(&lab.setup, &|_| true).unwrap();
    assert!(found.partial && found.papers.len() == 30);
    assert_says(&found.notices[0], "The graph is partial");
    assert_says(&found.notices[0], "status 504");
    let before = mock.asked();
    assert_eq!(before.len(), 20 + 2 * 6, "it gives up after six tries each of two requests in a row");

    is_down.store(false, Relaxed);
    assert_eq!(graph(&lab, "seed").unwrap().papers.len(), 54);
    assert!(mock.asked().iter().all(|asked| before[3..20].iter().all(|answered| answered.url != asked.url)));
}

#[test]
fn a_list_that_ends_early_makes_the_result_partial() {
    let page = |next: Value| json!({ "data": [{ "citedPaper": { "paperId": "a", "title": "Gaze" } }], "next": next });
    // The seed's count of references, the first two pages, and whether the list is whole.
    let cases = [
        (0, page(json!(1)), json!({ "data": [] }), false),
        (0, page(json!(1)), json!({ "offset": 1 }), false),
        (0, page(json!(1)), page(json!(1)), false),
        (2, page(Value::Null), Value::Null, false),
        (2, page(json!(1)), page(Value::Null), true),
    ];
    for (count, first, second, is_whole) in cases {
        let is_empty = second["data"][0].is_null() && count == 0;
        let mock = Mock::start(move |asked| match asked.url.path() {
            "/paper/batch" if asked.body.contains("seed") && asked.value("fields").contains("referenceCount") => {
                reply(200, json!([{ "paperId": "seed", "referenceCount": count }]))
            }
            "/paper/seed/references" => reply(200, if asked.value("offset") == "0" { &first } else { &second }),
            "/paper/batch" => scholar(asked),
            _ => reply(200, json!({ "data": [] })),
        });
        let lab = lab("semantic-scholar", &mock);
        let found = query(CLIP, &["seed"]).run(&lab.setup, &|_| true).unwrap();
        let is_told = found.notices.concat().contains("1 of the lists of references or citations ended early");
        assert_eq!([found.partial, is_told], [!is_whole; 2], "{:?}", found.notices);
        mock.asked();
        graph(&lab, "seed").unwrap();
        assert_eq!(mock.asked().len(), usize::from(is_empty), "an empty page is asked for again");
    }
    let mock = Mock::start(|asked| match asked.value("filter").as_str() {
        "" => reply(200, json!({ "id": asked.url.path(), "title": "Gaze" })),
        "cited_by:W1" => reply(200, json!({ "meta": { "count": 2 }, "results": [{ "id": "W2" }] })),
        _ => reply(200, json!({ "meta": { "count": 0 }, "results": [] })),
    });
    let found = query(CLIP, &["W1"]).run(&lab("openalex", &mock).setup, &|_| true).unwrap();
    assert!(found.partial && found.notices[0].contains("ended early"), "{:?}", found.notices);
}

#[test]
fn a_wrong_key_and_a_spent_budget_are_told_at_once() {
    let mock = Mock::start(|_| reply(403, "Forbidden"));
    assert_says(graph(&lab("semantic-scholar", &mock), "seed").unwrap_err(), "Check S2_API_KEY");
    assert_eq!(mock.asked().len(), 1);
    let mock = Mock::start(|_| {
        ([("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "9000")], reply(429, "")).into_response()
    });
    assert_says(graph(&lab("openalex", &mock), "W1").unwrap_err(), "today's budget is spent");
    assert_eq!(mock.asked().len(), 1);
}

#[test]
fn openalex_is_followed_to_a_merged_work_and_asked_for_the_most_cited() {
    let work = |number: u32, cites: &[u32]| {
        let address = |number: &u32| format!("https://openalex.org/W{number}");
        let index = json!({ "gaze": [1, 3], "By": [0], "or": [2] });
        json!({
            "id": address(&number), "title": "T", "referenced_works": Vec::from_iter(cites.iter().map(address)),
            "abstract_inverted_index": index, "is_retracted": number == 4,
        })
    };
    let was_refused = AtomicBool::new(false);
    let mock = Mock::start(move |asked| match (asked.url.path(), asked.value("filter").as_str()) {
        _ if !was_refused.swap(true, Relaxed) => reply(403, "too fast"),
        ("/works/W9", _) => ([("location", "/works/W1")], reply(301, "")).into_response(),
        ("/works/W1", _) => reply(200, work(1, &[2])),
        ("/works", "cited_by:W1") => reply(200, json!({ "results": [work(2, &[])] })),
        ("/works", "cites:W2") => reply(200, json!({ "results": [work(3, &[2, 4]), work(4, &[2])] })),
        ("/works", "openalex:W2|W3|W4") => {
            reply(200, json!({ "results": [work(4, &[2]), work(2, &[]), work(3, &[2, 4])] }))
        }
        ("/works", _) => reply(200, json!({ "results": [] })),
        _ => reply(404, "<html>Not found</html>"),
    });
    let lab = lab("OpenAlex", &mock);
    let found = graph(&lab, "https://openalex.org/W9").unwrap();
    assert_eq!(Vec::from_iter(found.citations.into_keys()), [(0, 1), (2, 1), (2, 3), (3, 1)]);
    assert_eq!((found.papers[2].summary.as_str(), found.papers[3].title.as_str()), ("By gaze or gaze", "RETRACTED: T"));
    let lists = Vec::from_iter(mock.asked().into_iter().filter(|it| it.value("filter").starts_with("cite")));
    assert!(
        lists.len() == 4
            && lists.iter().all(|it| it.value("sort") == "cited_by_count:desc" && it.value("per_page") == "50")
    );
    assert_says(graph(&lab, "10.1000/none").unwrap_err(), "is not in OpenAlex");
}

#[test]
fn a_cache_of_version_1_stands_in_for_a_service_that_is_down() {
    let mock = Mock::start(|_| reply(500, ""));
    let lab = lab("openalex", &mock);
    let cache = restore("cache-1.sql", &lab.path("cache/cache.sqlite"));
    cache.execute("UPDATE entries SET key = replace(key, 'https://api.openalex.org', ?1)", [&mock.address]).unwrap();
    let found = query(CLIP, &["W1"]).run(&lab.setup, &|_| true).unwrap();
    assert!(found.partial && found.papers[0].paper.title == "Gaze typing");
    assert_says(found.notices.concat(), "2 of its replies are over 30 days old");
}

#[test]
fn both_services_are_asked_for_volumes_and_pages() {
    let mock = Mock::start(|asked| match asked.url.path() {
        "/paper/batch" if asked.value("fields").contains("journal") => {
            let journal = json!({ "name": "Eyes", "volume": "7", "pages": "\n 12-19\n" });
            reply(200, json!([{ "paperId": "x", "journal": journal }]))
        }
        "/works/W1" if asked.value("select").contains("biblio") => {
            let biblio = json!({ "volume": "7", "issue": "2", "first_page": "12", "last_page": "19" });
            reply(200, json!({ "id": "W1", "biblio": biblio }))
        }
        _ => reply(200, json!({ "data": [], "results": [] })),
    });
    let seed = graph(&lab("semantic-scholar", &mock), "x").unwrap().papers.remove(0);
    assert_eq!([seed.venue, seed.volume, seed.pages], ["Eyes", "7", "12-19"]);
    let seed = graph(&lab("openalex", &mock), "W1").unwrap().papers.remove(0);
    assert_eq!([seed.volume, seed.issue, seed.pages], ["7", "2", "12-19"]);
}

fn recorded(name: &str) -> String {
    fs::read_to_string(sightline_public_data::path!(format!("service-samples/{name}.json"))).unwrap()
}

#[sightline_public_data::test]
fn the_recorded_replies_of_semantic_scholar_make_a_graph() {
    let names =
        ["references-contexts", "citations-contexts", "batch-with-null", "error-429", "search-empty", "search-match"];
    let [references, citations, batch, refusal, empty, matched] =
        names.map(|name| recorded(&format!("semantic-scholar/{name}")));
    let was_refused = AtomicBool::new(false);
    let mock = Mock::start(move |asked| match asked.url.path() {
        _ if !was_refused.swap(true, Relaxed) => reply(429, &refusal),
        "/paper/seed/references" => reply(200, &references),
        "/paper/seed/citations" if asked.value("offset") == "0" => reply(200, &citations),
        "/paper/batch" if asked.body.contains("unknown") => reply(200, &batch),
        "/paper/search" => reply(200, &empty),
        "/paper/search/match" => reply(200, &matched),
        _ => scholar(asked),
    });
    let lab = lab("semantic-scholar", &mock);
    let found = graph(&lab, "seed").unwrap();
    assert_eq!(found.citations.keys().filter(|(citing, _)| *citing == 0).count(), 50);
    assert!(found.citations.values().flatten().any(|context| context.ends_with("(50,51).")));
    assert!(mock.asked().iter().any(|asked| asked.value("offset") == "100"));

    let run = |query: Query| query.neighbourhood(&lab.setup, &|_| true);
    assert_says(run(query(CLIP, &["unknown", "x", "y", "z"])).unwrap_err(), "`unknown`");
    assert_eq!(graph(&lab, "x").unwrap().papers[0].doi.as_deref(), Some("10.2139/ssrn.288970"));
    let entry =
        |title: &str| Query { references: vec![Paper { title: title.into(), ..Paper::default() }], ..query(CLIP, &[]) };
    let found = run(entry("PaperQA: retrieval-augmented generative agent for scientific research")).unwrap();
    assert_eq!(found.papers[0].pdf_url.as_deref(), Some("https://arxiv.org/pdf/2312.07559"));
    assert_eq!(found.papers[0].volume, "");
    assert_says(run(entry("The nearest title is not this one")).unwrap_err(), "nothing in Semantic Scholar matches");
}

#[sightline_public_data::test]
fn the_recorded_work_of_openalex_is_read() {
    let work = recorded("openalex/work-by-doi");
    let mock = Mock::start(move |asked| {
        if asked.url.path() == "/works" { reply(200, json!({ "results": [] })) } else { reply(200, &work) }
    });
    let seed = graph(&lab("openalex", &mock), "https://doi.org/10.1073/PNAS.1414271111").unwrap().papers.remove(0);
    assert_eq!((&*seed.id, seed.year, seed.references.len(), seed.pdf_url), ("W2109415576", Some(2014), 73, None));
    assert!(seed.summary.starts_with("Significance The inadequate mechanical properties of"));
}
