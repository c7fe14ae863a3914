//! What was left out, and how good the rest is.

use std::collections::BTreeSet;

use sightline_stats::fixed;
use sightline_tick::seconds;

use super::{
    Member, Part, counted, distinct,
    gather::Tracking,
    page::{Block, Entry},
};
use crate::{participant::Attempt, validations::Validation};

pub(super) fn exclusions(part: &Part) -> Vec<Entry> {
    let mut rows = Vec::from_iter(
        part.withdrawn.iter().map(|&id| vec![id.to_owned(), "Withdrawn: nothing of theirs is used.".into()]),
    );
    let mut practice = 0;
    for member in &part.members {
        let own = |attempt: &&Attempt| member.headers.iter().any(|header| header.sitting == attempt.header.sitting);
        let attempts = Vec::from_iter(member.participant.attempts.iter().filter(own));
        practice += attempts.iter().filter(|attempt| attempt.start.practice).count();
        let left_out = attempts.into_iter().filter(|attempt| !attempt.analysed && !attempt.start.practice);
        let mut lines = member.participant.gaps.clone();
        lines.extend(why(left_out.collect()));
        let skipped = member.participant.forms.iter().map(|it| &it.responses).filter(|it| it.answers.is_empty());
        lines.extend(skipped.map(|it| format!("The questionnaire {} was skipped.", it.questionnaire)));
        if let elsewhere @ 1.. = member.participant.outcomes().len() - member.outcomes.len() {
            lines.push(format!("{} on another device, and reported apart.", counted(elsewhere, "trial")));
        }
        if let left @ 1.. = member.participant.trials_left() {
            lines.push(format!(
                "Unfinished: {left} of {} not done.",
                counted(member.participant.header().order.len(), "trial")
            ));
        }
        if !lines.is_empty() {
            rows.push(vec![member.id().into(), lines.join("\n")]);
        }
    }
    let practice = match practice {
        0 => "There are no practice trials.".into(),
        1 => "One practice trial is left out.".into(),
        _ => format!("{practice} practice trials are left out."),
    };
    let blocks = match rows.is_empty() {
        true => vec![Block::text(format!("{practice} No participant and no other trial is excluded."))],
        false => vec![
            Block::text(format!(
                "{practice} All that follows is left out. Whoever then lacks a condition is named under each measure."
            )),
            Block::table(["Participant", "Left out"], rows, 2),
        ],
    };
    [Entry::new("", blocks)].into_iter().chain(repeated(part)).collect()
}

/// A line for each reason, with the attempts that it holds for.
fn why(attempts: Vec<&Attempt>) -> Vec<String> {
    let reasons = distinct(attempts.iter().map(|attempt| attempt.excluded_because.as_deref().unwrap_or_default()));
    let line = |reason: &str| {
        let own = attempts.iter().filter(|attempt| attempt.excluded_because.as_deref().unwrap_or_default() == reason);
        let which = match &Vec::from_iter(own)[..] {
            [it] => format!("Trial {} ({}), attempt {}", it.start.trial, it.place(), it.start.attempt),
            all => {
                let trials = distinct(all.iter().map(|it| it.start.trial.to_string()));
                let noun = if trials.len() > 1 { "Trials" } else { "Trial" };
                format!("{noun} {} ({})", trials.join(", "), distinct(all.iter().map(|it| it.place())).join(", "))
            }
        };
        format!("{which}: {}.", reason.trim_end_matches('.'))
    };
    reasons.into_iter().map(line).collect()
}

fn repeated(part: &Part) -> Option<Entry> {
    let rows = Vec::from_iter(part.members.iter().flat_map(|member| {
        let own = member.analysed().filter(|attempt| attempt.repeated);
        own.map(|it| vec![member.id().into(), it.place(), it.start.trial.to_string(), it.start.attempt.to_string()])
    }));
    let opening = Block::text("These count, but the participant had met the trial before, which may have helped them.");
    let head = ["Participant", "Condition", "Trial", "Attempt"];
    (!rows.is_empty()).then(|| Entry::new("Repeated trials", [opening, Block::table(head, rows, 2)]))
}

pub(super) fn entries(part: &Part) -> Vec<Entry> {
    let mut entries = Vec::new();
    if part.outcomes().next().is_some() {
        let head = [
            "Participant",
            "Gaze from",
            "Sittings",
            "Trials",
            "Samples a second",
            "Gaze tracked",
            "Head tracked",
            "Dropped frames",
            "Paused (s)",
        ];
        let table = Block::table(head, part.members.iter().map(row).collect(), 2);
        entries.push(Entry::new("", [Block::aside("Over each participant’s analysed trials."), table]));
    }
    let checks = Vec::from_iter(part.members.iter().flat_map(check_rows));
    if !checks.is_empty() {
        let head =
            ["Participant", "When", "Result", "Accuracy (°)", "Worst point (°)", "Precision (°)", "Data loss (%)"];
        entries.push(Entry::new("Checks of the gaze", [Block::table(head, checks, 3)]));
    }
    let headers = || part.members.iter().flat_map(|member| member.headers.iter().map(move |&header| (member, header)));
    let builds = BTreeSet::from_iter(headers().map(|(_, header)| format!("Sightline {}", header.build)));
    let devices = BTreeSet::from_iter(headers().flat_map(|(_, header)| &header.devices));
    let equipment = builds.into_iter().chain(devices.into_iter().map(|(what, name)| format!("{name} ({what})")));
    let models = BTreeSet::from_iter(headers().flat_map(|(_, header)| &header.models));
    let equipment = equipment.chain(models.into_iter().map(|(role, name)| format!("{name} ({role} model)")));
    entries.push(Entry::new("", [Block::aside(format!("Recorded with {}.", Vec::from_iter(equipment).join("; ")))]));

    let changes =
        headers().flat_map(|(member, header)| header.changes.iter().map(|it| vec![member.id().into(), it.clone()]));
    let notes = part.members.iter().flat_map(|member| {
        let notes = member.participant.events.iter().filter(|event| event.kind == "note");
        notes.map(|note| {
            let trial = note.attempt.map(|at| format!(", trial {}", member.participant.attempts[at].start.trial));
            let when = format!("sitting {}, {:.0} s{}", note.sitting, seconds(note.tick), trial.unwrap_or_default());
            vec![member.id().into(), when, note.data["text"].as_str().unwrap_or_default().into()]
        })
    });
    let tables = [
        ("Changes to the study", &["Before", "Change"][..], Vec::from_iter(changes)),
        ("The operator’s notes", &["Participant", "When", "Note"], Vec::from_iter(notes)),
    ];
    let tables = tables.into_iter().filter(|(.., rows)| !rows.is_empty());
    entries.extend(tables.map(|(title, head, rows)| Entry::new(title, [Block::table(head.iter().copied(), rows, 3)])));
    entries
}

fn check_rows(member: &Member) -> impl Iterator<Item = Vec<String>> {
    let is_own = |it: &&Validation| member.headers.iter().any(|header| header.sitting == it.sitting);
    member.participant.validations.iter().filter(is_own).map(|it| {
        let reason = it.reason.iter().filter(|reason| !reason.is_empty()).map(|reason| format!(": {reason}"));
        let when = if it.closing {
            format!("after trial {}", it.trials().end())
        } else {
            format!("before trial {}", it.trial)
        };
        let words = [member.id().into(), when, it.result().to_owned() + &String::from_iter(reason)];
        let found = &it.found;
        let figures = [
            (found.accuracy_deg, 2),
            (found.worst_point_deg, 2),
            (found.precision_deg, 2),
            (found.data_loss_percent, 1),
        ];
        words
            .into_iter()
            .chain(figures.map(|(figure, digits)| figure.map_or("–".into(), |it| fixed(it, digits))))
            .collect()
    })
}

fn row(member: &Member) -> Vec<String> {
    let analysed = || member.outcomes.iter().filter(|(_, attempt)| attempt.analysed);
    let attempts = || analysed().map(|(_, attempt)| attempt);
    let total = |of: fn(&Tracking) -> u64| analysed().map(|&(at, _)| of(&member.tracking[at])).sum::<u64>();
    let (samples, length_s) = (total(|it| it.samples), seconds(attempts().map(|attempt| attempt.ticks).sum()));
    // Rounded down, so that only flawless tracking reads 100%.
    let share = |count: u64| (1000 * count).checked_div(samples).map(|it| format!("{}%", fixed(it as f64 / 10.0, 1)));
    let sources = distinct(attempts().flat_map(|attempt| attempt.gaze_source.split('+')).filter(|it| !it.is_empty()));
    let cells = [
        Some(member.id().into()),
        Some(sources.join(", ")).filter(|sources| !sources.is_empty()),
        Some(member.headers.len().to_string()),
        Some(format!("{} of {}", analysed().count(), member.outcomes.len())),
        (length_s > 0.0).then(|| fixed(samples as f64 / length_s, 1)),
        share(total(|it| it.with_gaze)),
        share(total(|it| it.with_head)),
        attempts().filter_map(|attempt| attempt.dropped_frames).reduce(u64::saturating_add).map(|it| it.to_string()),
        Some(fixed(seconds(attempts().map(|attempt| attempt.paused_ticks).sum()), 0)),
    ];
    cells.into_iter().map(|cell| cell.unwrap_or("–".into())).collect()
}
