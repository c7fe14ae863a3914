//! What every built-in study owes its participants and its conditions.

use std::collections::BTreeSet;

use sightline_design::{Need, Study};
use sightline_files::Shelf;

use crate::{
    designs::counts,
    files::{library, read, runs, setting},
};

fn built_in(name: &str) -> Study {
    read(&library().open(Shelf::Studies, name).unwrap()).unwrap()
}

#[test]
fn each_asks_for_consent_and_demographics_and_leaves_no_order_of_conditions_to_chance() {
    let library = library();
    assert!(library.names(Shelf::Studies).count() >= 8);
    for study in library.names(Shelf::Studies).map(built_in) {
        let says = |words: &str| study.consent.contains(words);
        assert!(says("recorded") && says("sent") && says("stop at any time"), "{}", study.name);
        assert_eq!(study.before[0].name, "demographics", "{}", study.name);
        let conditions = |seed| Vec::from_iter(runs(&study, 0, seed).iter().map(|run| run.condition.clone()));
        assert_eq!(counts((0..8).map(conditions)), [8], "{}", study.name);
    }
}

#[test]
fn the_cooking_studies_say_that_adaptive_against_static_is_not_adaptation() {
    for name in ["cooking", "cooking-ablation"] {
        let primary = built_in(name).analysis.measures.into_iter().find(|measure| measure.primary).unwrap();
        assert!(primary.note.unwrap().contains("not the effect of adaptation"), "{name}");
    }
}

#[test]
fn the_methods_of_taking_notes_differ_in_nothing_else() {
    for study in ["notes-talk", "notes-walk"].map(built_in) {
        for run in &study.runs {
            assert_eq!(["head_start", "speaker"].map(|key| run.settings.values[key].get_ref()), [false; 2]);
        }
        let walking = study.runs.iter().filter(|run| run.block != "automatic");
        assert!(walking.into_iter().all(|run| run.instructions.contains("walk") == (study.name == "notes-walk")));
        assert_eq!(study.requires.contains(&Need::Passthrough), study.name == "notes-walk");

        let first_six = Vec::from_iter(study.orders().sequence().take(6).map(|group| runs(&study, group, 0)));
        let talks = first_six.iter().map(|own| Vec::from_iter(own[3..6].iter().map(|run| setting(run, "talk"))));
        assert_eq!(BTreeSet::from_iter(talks).len(), 6);
        let pairs = first_six.iter().flat_map(|own| &own[3..6]).map(|run| (&run.condition, setting(run, "talk")));
        assert_eq!(counts(pairs), [2; 9]);
        assert!(first_six.iter().all(|own| (0..3).all(|at| own[at].condition == own[at + 3].condition)));
    }
}
