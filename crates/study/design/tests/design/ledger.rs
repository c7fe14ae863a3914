//! Enrolling participants.

use std::{fs, path::Path, thread};

use sightline_design::{Entry, Ledger, LedgerError, Orders, ParticipantId};

fn orders() -> Orders {
    Vec::from(["a", "b", "c", "d"].map(|label| vec![label.to_owned()])).into()
}

/// Adds someone to the next group, and gives that.
fn enrol(folder: &Path, id: &str) -> Result<usize, LedgerError> {
    let mut ledger = Ledger::open(folder)?;
    let group = ledger.next_group(&orders(), None, |_| true);
    ledger.edit(|entries| entries.push(Entry { id: id.into(), order: orders()[group].clone(), ..Entry::default() }))?;
    Ok(group)
}

#[test]
fn enrolling_at_once_loses_nobody() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let mut groups: Vec<usize> = thread::scope(|scope| {
        let all: Vec<_> = (0..16).map(|n| scope.spawn(move || enrol(path, &format!("P{n}")).unwrap())).collect();
        all.into_iter().map(|one| one.join().unwrap()).collect()
    });
    groups.sort_unstable();
    assert_eq!(groups, Vec::from_iter((0..16).map(|n| n / 4)));
}

#[test]
fn version_1_is_read_and_a_newer_or_damaged_ledger_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ledger.json");
    let first = r#"{"format": "ledger/1", "participants": [{"id": "P1", "simulated": false, "order": ["d"]}]}"#;
    fs::write(&path, first).unwrap();
    assert_eq!(
        Ledger::read(folder.path()).unwrap(),
        [Entry { id: "P1".into(), order: vec!["d".into()], ..Entry::default() }]
    );
    for (text, words) in [(r#"{"format": "ledger/2"}"#, "ledger/2"), (&first[..40], "damaged")] {
        fs::write(&path, text).unwrap();
        assert!(enrol(folder.path(), "P2").unwrap_err().to_string().contains(words));
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn ids_are_safe_folder_names() {
    for id in ["P01", " 7 ", "Zoë_2", "被験者1", "console", "com10"] {
        assert_eq!(id.parse::<ParticipantId>().unwrap().as_str(), id.trim());
    }
    for id in ["", "..", "a/b", "a\\b", "a:b", "P 1", "P1.", "-1", "NUL", "com1", "LPT²", "Export", &"x".repeat(49)] {
        assert!(id.parse::<ParticipantId>().is_err(), "{id}");
    }
}
