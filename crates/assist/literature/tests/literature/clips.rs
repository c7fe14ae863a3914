//! What a drag over a PDF clips.

use serde_json::{Value, json};

use crate::{
    Lab,
    sample::{self, column, pdf},
    tab::Tab,
};

fn dragged(tab: &Tab, document: &(Value, Vec<Value>), from: &str, to: &str) -> String {
    let id = tab.drag(document, from, to)["clip"].take();
    let state = tab.state();
    let clip = state["clips"].as_array().unwrap().iter().find(|it| it[0] == id).unwrap();
    clip[1]["excerpt"]["text"].as_str().unwrap().into()
}

#[test]
fn a_drag_leaves_out_the_footnotes_tables_and_captions_that_it_passes() {
    let first = "!On the Growth of Trees\n\nTrees of this kind grow tall and very old in the north,\n\
        where the summers are short and the winters long and\n\n\n~A footnote on the first page.";
    let second = "dark, so that each ring is narrow and the wood is hard.\n\
        Nobody has counted all of the rings so far.\n\n\
        ~Oak 12 30\n~Elm 14 28\n\nTable 1: The rings of two of the trees that fell.\n\n\
        Foresters were asked why, and one of them said to us:\n\n~We have better things to do all day.\n\n\
        That seemed fair enough to all of us at the time.\nWe did not ask any of the others about it.\n\n\n\
        ~A footnote on the second page.";
    let third =
        "Later we went back to the forest with a saw and a lens.\nIt was raining there for the whole of that week.\n";
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let paper = tab.read(&pdf(&[first, second, &third.repeat(6)].map(|page| column(72.0, 150.0, page)), ""));
    let drags = [
        ("so far.", "Foresters", "so far. Foresters"),
        ("Foresters", "far.", "far. Foresters"),
        ("long and", "dark,", "long and dark,"),
        ("about it.", "Later we", "about it. Later we"),
        ("to us:", "That seemed", "to us: We have better things to do all day. That seemed"),
        ("Table 1:", "The rings", "Table 1: The rings"),
        ("footnote on the first", "the first page.", "footnote on the first page."),
        ("long and", "A footnote", "long and A footnote"),
    ];
    for (from, to, text) in drags {
        assert_eq!(dragged(&tab, &paper, from, to), text);
    }
}

#[test]
fn a_citing_sentence_leaves_out_a_table_that_stands_close_to_it() {
    let text = "Trees of this kind grow tall and very old in the north.\n".repeat(6);
    let table = [column(72.0, 234.0, "oak\nelm"), column(200.0, 234.0, "12\n14")].concat();
    let rest = "Table 1: The rings of two trees.\n\nslowly in the dark, as is well known to all of those who\n\
        have seen them.\n\n#References\n\n[1] A. Oak. 2001. Trees. Journal of Trees 1.\n\
        [2] B. Elm. 2002. More trees. Journal of Trees 2.\n[3] C. Fir. 2003. Most trees. Journal of Trees 3.";
    let above = column(72.0, 150.0, &format!("{text}They have long been said [1] to put on their rings"));
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let (document, _) = tab.read(&pdf(&[[above, table, column(72.0, 266.0, rest)].concat()], ""));
    tab.post("clips", json!({ "document": document, "sentence": 0 }));
    let text = tab.state()["clips"][0][1]["excerpt"]["text"].to_string();
    assert!(text.contains("[1] to put on their rings") && !text.contains("elm 14"), "{text}");
}

#[test]
fn a_clip_is_kept_once_and_each_discarded_one_can_be_brought_back() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let paper = tab.read(&sample::paper("Choosing with the Eyes"));
    for _ in 0..2 {
        tab.post("clips", json!({ "document": paper.0, "sentence": 0 }));
        tab.drag(&paper, "Selecting", "3].");
        tab.post("clips", json!({ "text": "A note" }));
    }
    let counts = || ["clips", "discarded"].map(|list| tab.state()[list].as_array().unwrap().len());
    assert_eq!(counts(), [2, 0]);
    [1, 1, 2].into_iter().for_each(|id| _ = tab.post(&format!("clips/{id}/hidden"), json!(true)));
    assert_eq!((counts(), tab.get("export/actions.csv").matches(",discard,").count()), ([0, 2], 2));
    tab.post("clips/1/hidden", json!(false));
    assert_eq!(counts(), [1, 1]);
}

#[sightline_public_data::test]
fn drags_over_published_papers_clip_only_their_running_text() {
    let [ammar, specter, jner] = [
        "papers/ammar2018_authoryear_2col.pdf",
        "service-samples/grobid/acl-2020-specter.pdf",
        "service-samples/grobid/jner-2016-fes.pdf",
    ];
    // Each drag passes a place where a footer, a footnote, a caption or a table stands, or used to be put.
    let drags = [
        (ammar, "2016), and assume", "quality of the literature graph.", "Proceedings"),
        (ammar, "as CoNLL-2003", "2016), and assume", "84"),
        (ammar, "academic search (e.g.,", "We describe methods", "Figure"),
        (ammar, "use three instances", "Two instances", "Description"),
        (ammar, "numerical features", "two scores based", "Baseline"),
        (specter, "or sentences, extensions", "associated code base.", "Equal contribution"),
        (specter, "analyze several design", "with paper topics).", "Table 2:"),
        (jner, "extensively studied for", "Due to its simplicity,", "Correspondence"),
        (jner, "FES was provided", "A/D converter.", "Fig. 1 Multi"),
    ];
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    for (name, from, to, aside) in drags {
        let paper = tab.read(&std::fs::read(sightline_public_data::path!(name)).unwrap());
        let text = dragged(&tab, &paper, from, to);
        assert!(text.starts_with(from) && text.ends_with(to) && !text.contains(aside), "{text}");
    }
}
