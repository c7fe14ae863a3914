//! The labels of a BIDS dataset's participants. A label that has been given out stays with its owner for good.

use std::{collections::BTreeMap, path::Path};

use super::bids::{label, unused};
use crate::{
    Remarks,
    folder::Recordings,
    outputs::{self, Trace},
};

/// `sub-` and a label for each of `members`. They keep those that the study's folder or the dataset at `root` has for
/// them, and the others get new ones in the order in which they took part.
pub(super) fn subjects(members: &[Recordings], root: &Path, remarks: &mut Remarks) -> Vec<String> {
    let (outputs, listed) = (Trace::outputs(members.iter().map(|it| &it.trace)), listed(root));
    let kept = |own: &Recordings| {
        let noted =
            outputs.iter().find_map(|it| own.trace.identities.iter().find_map(|identity| it.labels.get(identity)));
        noted.or(listed.get(&own.id).filter(|label| !outputs.iter().any(|it| it.is_taken(label))))
    };
    let (mut subjects, mut given) = (vec![String::new(); members.len()], Vec::<String>::new());
    let mut order = Vec::from_iter(0..members.len());
    order.sort_by_key(|&at| (kept(&members[at]).is_none(), members[at].sittings[0].header.started_unix_ms));
    for at in order {
        // Two computers may each have given out the same label.
        let is_given = |label: &str| given.iter().any(|other| other.eq_ignore_ascii_case(label));
        let is_taken = |label: &str| {
            is_given(label)
                || outputs.iter().any(|it| it.is_taken(label))
                || listed.values().any(|it| it.eq_ignore_ascii_case(label))
        };
        let new = || unused(&format!("sub-{}", label(&members[at].id, "p")), is_taken);
        subjects[at] = kept(&members[at]).filter(|label| !is_given(label)).cloned().unwrap_or_else(new);
        given.push(subjects[at].clone());
    }
    outputs::keep_labels(&Vec::from_iter(members.iter().map(|it| &it.trace).zip(&subjects)), remarks);
    subjects
}

/// The label of each id in an earlier export's `participants.tsv`.
fn listed(root: &Path) -> BTreeMap<String, String> {
    let table = csv::ReaderBuilder::new().delimiter(b'\t').from_path(root.join("participants.tsv"));
    let rows = table.into_iter().flat_map(csv::Reader::into_deserialize::<BTreeMap<String, String>>).flatten();
    let pairs = rows.filter_map(|mut row| row.remove("participant").zip(row.remove("participant_id")));
    pairs.filter(|(_, subject)| subject.strip_prefix("sub-").is_some_and(|own| label(own, "") == own)).collect()
}
