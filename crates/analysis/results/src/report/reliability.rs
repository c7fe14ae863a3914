//! Cronbach's alpha of the scores that are no established instrument's.

use std::collections::BTreeMap;

use sightline_recording::When;
use sightline_stats::{Reliability, fixed};

use super::{
    Part,
    page::{Block, Entry},
};

const ABOUT: &str = "Cronbach’s α says how well the items of a scale agree. It is given for each scale that has no \
    published validation, and for each time that it was asked, so that a participant counts once.";

pub(super) fn entry(part: &Part) -> Option<Entry> {
    let mut scales = BTreeMap::<(&str, String), BTreeMap<&str, &BTreeMap<String, f64>>>::new();
    for member in &part.members {
        for form in &member.forms {
            let time = match (form.responses.when, form.attempt) {
                (When::Condition, Some(at)) => member.participant.attempts[at].place(),
                (When::Condition, None) => continue,
                (When::Before, _) => "before the study".into(),
                (When::After, _) => "after the study".into(),
            };
            for score in form.responses.scores.iter().filter(|score| !score.published && score.items.len() > 1) {
                scales.entry((&score.name, time.clone())).or_default().insert(member.id(), &score.items);
            }
        }
    }
    let row = |((name, time), people): ((&str, String), BTreeMap<&str, &BTreeMap<String, f64>>)| {
        // If the scale was changed during the study, only those who had all of its items are used.
        let items = super::distinct(people.values().flat_map(|own| own.keys()));
        let answers = |own: &&BTreeMap<String, f64>| items.iter().map(|&item| own.get(item).copied()).collect();
        let rows: Vec<Vec<f64>> = people.values().filter_map(answers).collect();
        let [alpha, interval] = match Reliability::of(&rows) {
            Ok(Reliability { alpha, ci, .. }) => {
                [fixed(alpha, 2), format!("[{}, {}]", fixed(ci[0], 2), fixed(ci[1], 2))]
            }
            Err(_) if rows.len() < 3 => ["too few".into(), "–".into()],
            Err(_) => ["no variance".into(), "–".into()],
        };
        vec![name.into(), time, items.len().to_string(), rows.len().to_string(), alpha, interval]
    };
    let rows = Vec::from_iter(scales.into_iter().map(row));
    let head = ["Score", "Asked", "Items", "n", "Cronbach’s α", "95% CI"];
    (!rows.is_empty()).then(|| Entry::new("Reliability of scales", [Block::aside(ABOUT), Block::table(head, rows, 2)]))
}
