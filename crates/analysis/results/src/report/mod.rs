//! The report: one page that needs no network and no script, with a part for each set of data that may be pooled.

mod areas;
mod axis;
mod cells;
mod data;
mod design;
mod figures;
mod fitted;
mod gather;
mod heat;
mod landing;
mod map;
mod measures;
mod methods;
mod page;
mod part;
mod plan;
mod plot;
mod predictions;
mod published;
mod quality;
mod reliability;
mod timeline;
mod warnings;

use std::{collections::BTreeSet, fs, path::Path};

use sightline_recording::Design;

pub(crate) use self::{
    cells::{Cells, Split},
    data::{Dataset, datasets},
    fitted::Fitted,
    part::{Member, Part, plain_parts},
    plan::Role,
};
use self::{
    measures::Outcome,
    page::{Block, Chapter, Entry, Section},
};
use crate::{
    AnalysisError, Progress, Remarks,
    folder::{self, Found},
};

const OVERVIEW_NOTE: &str = "Where there is a test, the means and the result are those of the design’s model: a \
    difference with its 95% CI, or the test of all conditions. Only primary and secondary outcomes test a planned \
    hypothesis, and no correction is made across measures.";
const CAUTION: &str = " † marks a model that had to leave something out, which is told under the measure.";
const METHOD: &str = "Tests are two-sided, at α = .05, on each participant’s mean in each condition over the trials \
    that count. Means, plots and the model keep whoever lacks a condition; the classical tests leave them out. No \
    interval is corrected for multiple comparisons. A folded part is printed only if you open it first.";

/// How the report is made.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ReportOptions {
    /// Takes desktop and headset trials together. People and simulated participants never are.
    pub pool_devices: bool,
    /// A study's name and its design as its file has it now. Only that study is reported, with that plan of analysis
    /// in place of the one in its first recording.
    pub study: Option<(String, Design)>,
    /// Further folders to read, such as those of other computers.
    pub more_data: Vec<std::path::PathBuf>,
}

/// Writes the page to `out`, from one recording or all those under a folder. Those who withdrew are left out.
pub fn report(data: &Path, out: &Path, options: &ReportOptions, progress: Progress) -> Result<Remarks, AnalysisError> {
    let study = options.study.as_ref().map(|(name, _)| name);
    let found = folder::find(data, &options.more_data, |header| study.is_none_or(|name| *name == header.study));
    let Found { participants, withdrawn, mut remarks } = found.map_err(|error| match (error, study) {
        (AnalysisError::Nothing { path, cause }, Some(name)) => {
            AnalysisError::Nothing { path, cause: format!("for the study `{name}`, {cause}") }
        }
        (error, _) => error,
    })?;
    let gathered = gather::all(&participants, &mut remarks, progress);
    let parts = part::parts(gathered.iter().map(|it| (&it.participant, &it.tracking[..])), &withdrawn, options);
    let chapters = Vec::from_iter(parts.iter().map(chapter));
    let html = page::render(&chapters, &remarks).map_err(std::io::Error::other);
    let write = |html: String| {
        out.parent().map_or(Ok(()), fs::create_dir_all)?;
        sightline_files::write_whole(out, html.as_bytes())
    };
    html.and_then(write).map_err(AnalysisError::write(out))?;
    let named = participants.iter().map(|it| &it.trace).chain(withdrawn.iter().map(|it| &it.trace));
    crate::outputs::note(&[(vec![out.into()], named.collect())], &mut remarks);
    if parts.len() > 1 {
        let names = Vec::from_iter(parts.iter().map(|part| format!("{} ({})", part.header.study, part.kind())));
        remarks.notes.push(format!("these are reported apart, and not pooled: {}", names.join("; ")));
    }
    Ok(remarks)
}

/// In the order met.
fn distinct<T: Ord + Clone>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

/// Such as `1 trial` or `2 trials`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as `a, b and c`.
fn listed<T: AsRef<str>>(names: &[T]) -> String {
    match &Vec::from_iter(names.iter().map(AsRef::as_ref))[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        few => few.concat(),
    }
}

fn chapter(part: &Part) -> Chapter {
    let complete = part.members.iter().filter(|member| member.is_complete()).count();
    let analysed = part.outcomes().filter(|attempt| attempt.analysed).count();
    let mut outcomes = measures::outcomes(part);
    let methods = methods::entries(part, &outcomes);
    let of_measures = outcomes.len();
    outcomes.extend(predictions::outcomes(part));
    let (mut primary, mut overview, mut results) = (Vec::new(), Vec::new(), Vec::new());
    for (at, Outcome { role, mut entry, mut row, headline, .. }) in outcomes.into_iter().enumerate() {
        (entry.anchor, entry.role) = (format!("result-{}", at + 1), role.name());
        (row.anchor, row.role) = (entry.anchor.clone(), entry.role);
        primary
            .extend((role == Role::Primary).then(|| Entry::new(format!("Primary result: {}", entry.title), headline)));
        overview.push(row);
        results.push(entry);
    }
    let of_task = results.split_off(of_measures).into_iter().chain(figures::entries(part)).collect();
    if of_measures == 0 {
        primary.push(Entry::new("", [Block::text("There are no trials outside practice, and so nothing to analyse.")]));
    } else {
        results.insert(0, Entry::new("", [Block::aside(METHOD)]));
        results.extend(reliability::entry(part));
    }
    if primary.is_empty() {
        let how = match part.plan.analyses.is_empty() {
            true => "It names no measures under [analysis] either, so all of them are shown.",
            false => "A study names one before its first participant, with primary = true under [analysis].",
        };
        primary.push(Entry::new("", [Block::text("The plan names no primary outcome."), Block::aside(how)]));
    }
    let has_caution = overview.iter().any(|row| row.result.ends_with('†'));
    let sections = [
        ("Results", results),
        ("Draft of the methods", methods),
        ("Plan of analysis", plan::entries(part)),
        ("Design and balance", design::entries(part)),
        ("Exclusions", quality::exclusions(part)),
        ("Data quality", quality::entries(part)),
        ("Figures of the task", of_task),
        ("Areas of interest", areas::entries(part)),
        ("Gaze", heat::entries(part)),
    ];
    let sections = sections.into_iter().filter(|(_, entries)| !entries.is_empty());
    Chapter {
        title: part.header.title.clone(),
        study: part.header.study.clone(),
        kind: part.kind(),
        simulated: part.header.simulated,
        facts: vec![
            (part.members.len(), if part.members.len() == 1 { "participant" } else { "participants" }),
            (complete, "complete"),
            (part.withdrawn.len(), "withdrawn"),
            (analysed, if analysed == 1 { "trial analysed" } else { "trials analysed" }),
        ],
        alert: warnings::alert(part),
        primary,
        warnings: warnings::all(part),
        overview_note: OVERVIEW_NOTE.to_owned() + if has_caution { CAUTION } else { "" },
        overview,
        sections: sections.map(|(title, entries)| Section { title, entries }).collect(),
    }
}
