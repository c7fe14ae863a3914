//! The sequence in which participants are given their groups, and blocks that share an order.

use std::{collections::BTreeSet, fs};

use sightline_design::{Entry, Ledger, Study};

use crate::{
    designs::{block, counts},
    files::{assert_problems, runs, study},
};

fn with_talks(n: usize, keys: &str) -> Study {
    let values = Vec::from_iter(0..n);
    block(&format!("within = {{ x = {values:?} }}\ncounterbalance = {{ talk = {values:?} }}\n{keys}"))
}

/// A setting's value in each trial, for each participant in turn.
fn met(study: &Study, key: &str) -> Vec<Vec<String>> {
    let own = |group| runs(study, group, 0).iter().map(|run| run.settings.values[key].get_ref().to_string()).collect();
    study.orders().sequence().map(own).collect()
}

fn pairings(a: &[Vec<String>], b: &[Vec<String>]) -> Vec<usize> {
    counts(a.iter().flatten().zip(b.iter().flatten()))
}

#[test]
fn each_round_of_a_latin_square_varies_the_talks_order_and_ties_no_talk_to_a_condition() {
    for n in 2..=9 {
        let study = with_talks(n, "");
        assert_eq!(counts(study.orders().sequence()), vec![1; study.groups()]);
        let (rows, conditions, talks) = (n * (1 + n % 2), met(&study, "x"), met(&study, "talk"));
        for (conditions, talks) in conditions.chunks(rows).zip(talks.chunks(rows)) {
            assert_eq!(counts(conditions), vec![1; rows]);
            assert_eq!(counts(talks).len(), if n % 2 == 1 { rows } else { rows - 1 }, "{n}");
            assert_eq!(pairings(conditions, talks), vec![rows / n; n * n], "{n}");
        }
    }
}

#[test]
fn other_orders_and_further_settings_vary_early_too() {
    let all = with_talks(4, "order = 'permutation'");
    let (conditions, talks) = (met(&all, "x"), met(&all, "talk"));
    assert!(conditions.chunks(4).zip(talks.chunks(4)).all(|(a, b)| pairings(a, b) == [1; 16]));
    assert_eq!(counts(&talks[..16]).len(), 3);
    assert_eq!(counts(&met(&with_talks(3, "order = 'permutation'"), "talk")[..6]), [1; 6]);

    for order in ["latin-square", "permutation", "shuffle", "fixed"] {
        let study = study(&format!(
            "between = {{ y = [1, 2] }}\n[[blocks]]\nname = 'b'\nwithin = {{ x = [1, 2, 3] }}\norder = '{order}'\n\
             counterbalance = {{ talk = [1, 2, 3], room = [1, 2, 3] }}"
        ))
        .unwrap();
        assert_eq!(counts(study.orders().sequence()), vec![1; study.groups()]);
        for key in ["talk", "room"] {
            assert_eq!(counts(met(&study, "y").iter().zip(&met(&study, key)).take(12)), [1; 12], "{order} {key}");
        }
    }
}

#[test]
fn groups_keep_their_numbers_and_people_their_orders() {
    let study = with_talks(3, "");
    let second = ["b/2/talk=0", "b/1/talk=1", "b/0/talk=2"];
    assert_eq!(study.orders()[1], second);
    let folder = tempfile::tempdir().unwrap();
    let entry = serde_json::json!({ "id": "P2", "simulated": false, "order": second });
    let ledger = serde_json::json!({ "format": "ledger/1", "participants": [entry] });
    fs::write(folder.path().join("ledger.json"), ledger.to_string()).unwrap();
    let mut ledger = Ledger::open(folder.path()).unwrap();
    let enrol = |_| {
        let group = ledger.next_group(&study.orders(), None, |_| true);
        ledger
            .edit(|entries| entries.push(Entry { order: study.orders()[group].clone(), ..Entry::default() }))
            .unwrap();
        group
    };
    let others = Vec::from_iter((0..35).map(enrol));
    assert!(others.iter().copied().eq(study.orders().sequence().filter(|group| *group != 1)));
    assert_eq!(BTreeSet::from_iter(others[..6].iter().map(|group| group / 6)).len(), 6);
}

#[test]
fn practice_can_have_the_order_of_a_later_block_at_no_cost_in_groups() {
    let text = "[[blocks]]\nname = 'try'\nsame_order_as = 'b'\nwithin = { x = [1, 2, 3] }\n\
        [[blocks]]\nname = 'b'\nwithin = { x = [1, 2, 3] }\ncounterbalance = { talk = [1, 2, 3] }";
    let shared = study(text).unwrap();
    assert_eq!(shared.groups(), 36);
    assert!(met(&shared, "x").iter().all(|own| own[..3] == own[3..]));
    assert_eq!(counts(met(&shared, "x")), [6; 6]);
    for (old, new, words) in [
        ("as = 'b'", "as = 'bb'", "no block `bb`"),
        ("as = 'b'", "as = 'try'", "no order of its own"),
        ("as = 'b'", "as = 'b'\norder = 'shuffle'", "an order of its own too"),
        ("[1, 2, 3]", "[1, 2]", "other conditions"),
    ] {
        assert_problems(&study(&text.replacen(old, new, 1)).unwrap_err(), &[(7, words)]);
    }
}
