//! Factors, orders, repeats and trial lists, as participants meet them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use serde_json::json;
use sightline_design::{Study, fingerprints};
use sightline_files::{Problems, Source};

use crate::files::{HEAD, assert_problems, read, runs, study};

pub fn block(keys: &str) -> Study {
    study(&format!("[[blocks]]\nname = 'b'\n{keys}")).unwrap()
}

fn conditions(study: &Study, group: usize, seed: u64) -> Vec<String> {
    runs(study, group, seed).iter().map(|run| run.condition.clone()).collect()
}

pub fn counts<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<usize> {
    let mut counts = BTreeMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_values().collect()
}

fn with_list(csv: &str) -> Result<Study, Problems> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("list.csv"), csv).unwrap();
    read(&Source::in_folder("s.toml", &format!("{HEAD}[[blocks]]\nname = 'b'\ntrials = 'list.csv'"), folder.path()))
}

#[test]
fn five_conditions_give_ten_orders_with_even_positions_and_neighbours() {
    let study = block("within = { size = [1, 2, 3, 4, 5] }");
    let orders = Vec::from_iter((0..study.groups()).map(|group| conditions(&study, group, 0)));
    assert_eq!(counts(&orders), [1; 10]);
    assert_eq!(counts(orders.iter().flat_map(|order| order.iter().enumerate())), [2; 25]);
    assert_eq!(counts(orders.iter().flat_map(|order| order.windows(2))), [2; 20]);
}

#[test]
fn a_permutation_has_every_order_and_a_shuffle_follows_the_seed() {
    let all = block("within = { size = [1, 2, 3, 4] }\norder = 'permutation'");
    assert_eq!(counts((0..all.groups()).map(|group| conditions(&all, group, 0))), [1; 24]);
    let shuffled = block("within = { size = [1, 2, 3, 4] }\norder = 'shuffle'");
    assert_eq!((shuffled.groups(), counts((0..300).map(|seed| conditions(&shuffled, 0, seed))).len()), (1, 24));
    // A participant is continued by this, so it must hold in every later version.
    assert_eq!(conditions(&shuffled, 0, 7), ["4", "1", "2", "3"]);
}

#[test]
fn a_mixed_design_crosses_its_factors_and_alternates_those_between() {
    let study = study(
        "between = { voice = [{ name = 'calm', settings = { rate = 1 }, instructions = 'Listen.' }, { name = 'brisk' }] }\n\
         [[blocks]]\nname = 'base'\nsettings = { rate = 0 }\n\
         [[blocks]]\nname = 'main'\ninstructions = 'Go.'\nwithin = { size = [2, 1.5], aid = [true, false] }",
    )
    .unwrap();
    let factors = study.factors.iter().map(|it| (it.name.as_str(), it.between, it.levels.join(" ")));
    let expected = [("voice", true, "calm brisk"), ("size", false, "2 1.5"), ("aid", false, "true false")];
    assert_eq!(Vec::from_iter(factors), expected.map(|(name, between, levels)| (name, between, levels.into())));
    assert_eq!(counts(study.orders()), [1; 8]);
    for group in 0..8 {
        let runs = runs(&study, group, 0);
        assert!(runs.iter().all(|run| run.levels["voice"] == ["calm", "brisk"][group % 2]));
        assert_eq!(counts(runs[1..].iter().map(|run| (&run.levels["size"], &run.levels["aid"]))), [1; 4]);
    }
    let runs = runs(&study, 0, 0);
    let values = |at: usize| json!(runs[at].settings.values);
    assert_eq!((values(0), values(1)), (json!({ "rate": 0 }), json!({ "rate": 1, "size": 2, "aid": true })));
    assert_eq!((runs[1].condition.as_str(), &*runs[1].instructions), ("calm+2+true", "Go.\n\nListen."));
}

#[test]
fn a_later_block_is_balanced_as_early_as_the_first() {
    let study = block("within = { x = [1, 2, 3, 4] }\n[[blocks]]\nname = 'c'\nwithin = { y = [1, 2, 3, 4] }");
    assert_eq!(counts(study.orders()), [1; 16]);
    assert_eq!(counts((0..4).flat_map(|group| conditions(&study, group, 0).into_iter().enumerate())), [1; 32]);
}

#[test]
fn a_turn_has_practice_then_each_repeat_of_its_list_with_breaks() {
    let study = block(
        "within = { x = [1, 2] }\ntrials = [{ y = 1 }, { y = 2 }, { y = 3 }, { y = 4 }]\ntrial_order = 'shuffle'\n\
         repeats = 3\npractice_trials = 2\nbreak_s = 30\nbreak_every = 5",
    );
    let slots = study.schedule(0, 1);
    assert_eq!((slots.len(), study.trials(), &slots[14].turn), (28, 28, &(15..=28)));
    let mut passes = BTreeSet::new();
    for turn in slots.chunks(14) {
        assert_eq!(Vec::from_iter(turn.iter().map(|slot| slot.repeat)), [0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]);
        assert_eq!(Vec::from_iter((0..14).filter(|&at| turn[at].break_s == Some(30.0))), [6, 11, 13]);
        for pass in turn[2..].chunks(4) {
            let items = Vec::from_iter(pass.iter().map(|slot| study.runs[slot.run].item));
            assert_eq!(counts(&items), [1; 4]);
            passes.insert(items);
        }
    }
    assert!(passes.len() > 3 && slots != study.schedule(0, 2));
}

#[test]
fn a_list_from_a_spreadsheet_is_the_same_as_one_inline() {
    let settings = |study: Study| Vec::from_iter(study.runs.iter().map(|run| json!(run.settings.values)));
    let inline = block("trials = [{ size_deg = 1.5, word = 'a, b', lit = true }, { size_deg = 2, lit = false }]");
    let inline = settings(inline);
    for csv in [
        "size_deg,word,lit\n1.5,\"a, b\",true\n2,,false\n",
        "\u{feff}Targets;;;\r\n\r\n;Size deg;Word;Lit\r\n0;1,5;a, b;TRUE\r\n;;;\r\n1;2,0;;FALSE\r\n",
    ] {
        assert_eq!(settings(with_list(csv).unwrap()), inline, "{csv}");
    }
    let mixed = json!([{ "delay": 100 }, { "delay": "none" }, { "delay": "007" }]);
    assert_eq!(json!(settings(with_list("delay\n100\nnone\n007").unwrap())), mixed);
    for (csv, trials) in [
        ("label,target\n007,01\n12,2", json!([{ "label": "007", "target": 1 }, { "label": "12", "target": 2 }])),
        ("word\ncat\nword", json!([{ "word": "cat" }, { "word": "word" }])),
        ("a,b,,#why\n1,2,,\n,,ask about this,\n,,,and this", json!([{ "a": 1, "b": 2 }])),
        (",a,b\n0,1,2\n1,,", json!([{ "a": 1, "b": 2 }, {}])),
    ] {
        assert_eq!(json!(settings(with_list(csv).unwrap())), trials, "{csv}");
    }
    assert_problems(&with_list("size,word\n1,a\n\"1,500\",b").unwrap_err(), &[(3, "decimals or thousands")]);
    assert_problems(&with_list("size,word\n").unwrap_err(), &[(7, "no trials")]);
}

#[test]
fn a_cell_may_hold_a_list_and_a_column_may_be_set_aside() {
    let study = with_list("waits_s,words,# Checked by\n\"[1, 2.5]\",['a'],Ana\n[3],[not a list,\n").unwrap();
    let expected = json!([{ "waits_s": [1, 2.5], "words": ["a"] }, { "waits_s": [3], "words": "[not a list" }]);
    assert_eq!(json!(Vec::from_iter(study.runs.iter().map(|run| &run.settings.values))), expected);
}

#[test]
fn an_unknown_column_is_one_fault_of_the_header_and_a_remark_is_none() {
    let study = with_list("size,Remarks,colour\n1,checked,red\n2,,blue\n").unwrap();
    let mut problems = Problems::default();
    for run in &study.runs {
        assert!(run.settings.only(&["size", "colour"]).is_ok());
        run.settings.only(&["size"]).unwrap_err().iter().for_each(|it| problems.push(run.locate(it.clone())));
    }
    assert_problems(&problems, &[(1, "unknown setting `colour`")]);
    assert!(problems.to_string().ends_with("start its name with #."));
    assert_eq!(study.runs[1].locate(study.runs[1].settings.number("size", 0.0..=1.0).unwrap_err()).line, Some(3));
}

#[test]
fn designs_that_would_mislead_or_never_end_are_refused() {
    let refused = [
        ("within = { x = [1, 2] }\ntrials = [{ x = 3 }]", 8, "`x` is varied here"),
        ("within = { x = [1] }", 7, "fewer than two levels"),
        ("within = { x = [1, 1] }", 7, "level `1` is here twice"),
        ("within = { x = [{ name = 'a', setings = {} }, 'b'] }", 7, "Did you mean `settings`?"),
        ("within = { x = [1, 2] }\nconditions = [{ name = 'a' }]", 8, "both"),
        ("within = { x = [1, 2, 3, 4, 5, 6, 7] }\norder = 'permutation'", 6, "1024 groups"),
        ("repeats = 4000000000", 6, "10000 trials"),
        ("repeats = 0", 7, "is 0"),
        ("trials = 20", 7, "use `repeats`"),
        ("trials = 'gone.csv'", 7, "no file `gone.csv`"),
        ("break_every = 3", 7, "needs a `break_s`"),
        ("break_s = nan", 7, "from 0 to 3600"),
    ];
    for (keys, line, words) in refused {
        assert_problems(&study(&format!("[[blocks]]\nname = 'b'\n{keys}")).unwrap_err(), &[(line, words)]);
    }
}

#[test]
fn only_what_participants_meet_counts_as_a_change() {
    let of = |name: &str, text: &str| fingerprints(&[Source::new(name, text)]);
    let plain = of("a/s.toml", "x = 1\ny = '''a\nb'''");
    assert_eq!(plain, of("s.toml", "\u{feff}# Why\r\ny = '''a\r\nb'''\r\nx=1\r\n[analysis]\r\nz = 2"));
    assert_ne!(plain, of("s.toml", "x = 2\ny = '''a\nb'''"));
    assert_eq!(of("l.csv", "a,b\nx,1\n"), of("l.csv", "A;B\r\nx;1\r\n\r\n"));
    assert_ne!(of("l.csv", "a,b\nx,1\n"), of("l.csv", "a,b\nx,2\n"));
}
