//! What a reader must know before trusting a number.

use std::collections::{BTreeMap, BTreeSet};

use super::{Member, Part, counted, listed, plan};
use crate::participant::Attempt;

/// So many participants are named in a warning. The sections below it name all.
const NAMED: usize = 8;

/// That a pilot ran without a model that its study needs.
pub(super) fn alert(part: &Part) -> Option<String> {
    let roles = Vec::from_iter(BTreeSet::from_iter(part.headers().flat_map(|header| header.lacks.iter().cloned())));
    let without = part.members.iter().filter(|member| member.headers.iter().any(|header| !header.lacks.is_empty()));
    let who = match Vec::from_iter(without.map(Member::id)) {
        ids if ids.is_empty() => return None,
        ids if ids.len() == part.members.len() => "This pilot".into(),
        ids => some(ids),
    };
    Some(format!(
        "{who} ran without the {} model that the study needs. The conditions that depend on it were not delivered as \
         planned, so their results say nothing about them.",
        listed(&roles)
    ))
}

pub(super) fn all(part: &Part) -> Vec<String> {
    let mut warnings = Vec::from_iter(never_counted(part));
    warnings.extend(plan::warning(part));
    for member in &part.members {
        warnings.extend(member.participant.gaps.iter().map(|gap| format!("{}: {gap}", member.id())));
    }
    let mut differ = |what: &str, of: &dyn Fn(&Attempt) -> String| {
        let mut kinds = BTreeMap::<String, BTreeSet<&str>>::new();
        for member in &part.members {
            member.analysed().for_each(|attempt| kinds.entry(of(attempt)).or_default().extend([member.id()]));
        }
        kinds.remove("");
        if kinds.len() > 1 {
            let each = kinds.into_iter().map(|(kind, ids)| format!("{kind} ({})", some(ids)));
            warnings.push(format!("{what}, and all are analysed together: {}.", Vec::from_iter(each).join("; ")));
        }
    };
    for role in BTreeSet::from_iter(part.headers().flat_map(|header| header.models.keys())) {
        let name = |it: &Attempt| it.header.models.get(role).map_or("none recorded".into(), String::clone);
        differ(&format!("The {role} model was not the same throughout"), &name);
    }
    differ("The study was changed between sittings", &|it| format!("revision {}", it.header.design.digest));
    differ("Trials are from different devices", &|it| it.header.device.clone());
    differ("The scene was drawn at different qualities", &|it| it.header.quality().unwrap_or_default().into());
    differ("Different things stood for the eyes", &|it| it.gaze_source.clone());
    differ("Not all trials had speech", &|it| if it.start.speech { "with" } else { "without" }.into());

    let mut tell = |what: &str, is_meant: &dyn Fn(&Member, &Attempt) -> bool| {
        let own = |member: &Member| member.analysed().filter(|attempt| is_meant(member, attempt)).count();
        let counts = part.members.iter().map(|member| (member.id(), own(member))).filter(|&(_, count)| count > 0);
        let who = Vec::from_iter(counts.map(|(id, count)| format!("{id} ({})", counted(count, "trial"))));
        warnings.extend((!who.is_empty()).then(|| format!("{what}: {}.", some(who))));
    };
    tell("The operator overrode the check of the gaze, and these trials are analysed", &|member, attempt| {
        member.participant.validation_of(attempt).is_some_and(|it| it.reason.is_some())
    });
    tell("The check of the gaze after these trials did not pass, and they are analysed", &|member, attempt| {
        member.participant.validation_after(attempt).is_some_and(|it| it.result() != "passed")
    });
    tell("Some analysed trials were repeated, and so were not new to the participant", &|_, it| it.repeated);
    warnings.extend(time_outs(part));
    warnings
}

/// The conditions of which no trial counts, with the most common reason.
fn never_counted(part: &Part) -> impl Iterator<Item = String> {
    let mut places = BTreeMap::<String, Vec<&Attempt>>::new();
    part.outcomes().for_each(|attempt| places.entry(attempt.place()).or_default().push(attempt));
    places.into_iter().filter(|(_, own)| own.iter().all(|it| !it.analysed)).map(|(place, own)| {
        let mut reasons = BTreeMap::<&str, usize>::new();
        own.iter().filter_map(|it| it.excluded_because.as_deref()).for_each(|it| *reasons.entry(it).or_default() += 1);
        let usual = reasons.into_iter().max_by_key(|&(_, count)| count).map(|(reason, _)| reason.trim_end_matches('.'));
        let example = usual.map(|reason| format!(" For example: {reason}.")).unwrap_or_default();
        format!("Every trial of {place} is excluded, so no result below says anything about it.{example}")
    })
}

fn time_outs(part: &Part) -> Option<String> {
    let analysed = || part.members.iter().flat_map(Member::analysed);
    let count = analysed().filter(|attempt| attempt.timed_out()).count();
    (count > 0).then(|| {
        format!(
            "{count} of {} ran out of time. They count in every measure that they have. A measure that needs a \
             finished trial leaves out the slowest, so read it together with the completion rate.",
            counted(analysed().count(), "analysed trial")
        )
    })
}

/// The first few, and how many more there are.
pub(super) fn some<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let all = Vec::from_iter(names);
    let first = Vec::from_iter(all.iter().take(NAMED).map(AsRef::as_ref)).join(", ");
    if all.len() > NAMED { format!("{first} and {} more", all.len() - NAMED) } else { first }
}
