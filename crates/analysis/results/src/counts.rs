//! How much of each participant's data counts, for the list of participants.

use std::path::Path;

use crate::{AnalysisError, Remarks, folder, participant::Participant};

/// One participant, as tables and the report have them.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// Their id there.
    pub id: String,
    /// How many of their trials count.
    pub trials_analysed: usize,
    /// Whether they reached the end, and every trial outside practice counts.
    pub is_complete: bool,
    /// Whether they cannot become complete, since a trial is missing or has ended and does not count.
    pub has_lost_a_trial: bool,
    /// Each trial outside practice that came to an end and does not count, with the reason.
    pub excluded: Vec<(u32, String)>,
    /// What is missing from their recordings, each as a sentence.
    pub gaps: Vec<String>,
}

/// Everyone of a study who has recordings under `data` and has not withdrawn.
pub fn counts(data: &Path, study: &str, progress: crate::Progress) -> Result<Vec<Count>, AnalysisError> {
    let all = match folder::find(data, &[], |header| header.study == study) {
        Err(AnalysisError::Nothing { .. }) => Vec::new(),
        found => found?.participants,
    };
    let total = all.len();
    let count = |(recordings, done)| {
        let participant = Participant::read(recordings, &mut Remarks::default());
        progress(done, total);
        let ended = participant.outcomes().into_iter().map(|(_, it)| it).filter(|it| !it.interrupted);
        Count {
            id: participant.id().into(),
            trials_analysed: participant.attempts.iter().filter(|attempt| attempt.analysed).count(),
            is_complete: participant.is_complete(),
            has_lost_a_trial: participant.has_lost_a_trial(),
            excluded: ended.filter_map(|it| Some((it.start.trial, it.excluded_because.clone()?))).collect(),
            gaps: participant.gaps,
        }
    };
    Ok(all.into_iter().zip(1..).map(count).collect())
}
