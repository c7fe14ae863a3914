//! Follows one recording from start to end, and fills the tables.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Value, json};
use sightline_recording::{Header, Reader, Record, Responses, Status, TrialStart};

use crate::{
    ExportError,
    table::{Table, seconds},
    trials::{Origin, Row, Trials, key},
};

/// What all recordings of an export add to.
pub(crate) struct Tables {
    pub trials: Trials,
    pub responses: Table,
    pub events: Table,
    /// The meaning of each questionnaire's each question.
    pub questions: BTreeMap<(String, String), String>,
}

/// The trial in progress. Until its end is read, it is as a crash would leave it.
struct Open {
    start: TrialStart,
    began: u64,
    paused_ticks: u64,
    paused_since: Option<u64>,
}

impl Open {
    /// Unpaused and paused ticks up to `now`.
    fn clock(&self, now: u64) -> (u64, u64) {
        let paused = self.paused_ticks.saturating_add(self.paused_since.map_or(0, |since| now.saturating_sub(since)));
        (now.saturating_sub(self.began).saturating_sub(paused), paused)
    }

    fn into_row(self, header: &Arc<Header>, now: u64) -> Row {
        let (ticks, paused_ticks) = self.clock(now);
        Row {
            header: header.clone(),
            gaze_source: self.start.gaze_source.clone(),
            start: self.start,
            status: Status::Aborted,
            interrupted: true,
            ticks,
            paused_ticks,
            measures: BTreeMap::new(),
            scores: BTreeMap::new(),
        }
    }
}

impl Tables {
    /// Reads the rest of a recording. The rows of the same participant's earlier sittings start at `first_row`.
    pub fn add(&mut self, reader: &mut Reader, first_row: usize) -> Result<(), ExportError> {
        let header = Arc::new(reader.header().clone());
        for measure in &header.measures {
            self.trials.declare(Origin::Measure, &measure.name, &measure.unit, &measure.meaning);
        }
        let mut open: Option<Open> = None;
        for (tick, record) in reader.by_ref() {
            let (kind, data) = match record {
                Record::TrialStart(start) => {
                    for name in start.settings.keys() {
                        self.trials.declare(Origin::Setting, name, "", "A setting of the task, as the study gave it.");
                    }
                    let start = TrialStart { memory: Value::Null, ..start };
                    open = Some(Open { start, began: tick, paused_ticks: 0, paused_since: None });
                    ("trial_started".into(), json!({}))
                }
                Record::TrialEnd(end) => {
                    self.event(&header, open.as_ref(), tick, "trial_ended".into(), json!({ "status": end.status }))?;
                    self.trials.rows.extend(open.take().map(|open| Row {
                        status: end.status,
                        interrupted: end.interrupted,
                        ticks: end.ticks,
                        paused_ticks: end.paused_ticks,
                        gaze_source: end.gaze_source,
                        measures: end.measures,
                        ..open.into_row(&header, tick)
                    }));
                    continue;
                }
                Record::Pause(pause) => {
                    if let Some(open) = &mut open {
                        (open.paused_ticks, open.paused_since) =
                            (open.clock(tick).1, pause.reason.as_ref().map(|_| tick));
                    }
                    match pause.reason {
                        Some(reason) => ("paused".into(), json!({ "reason": reason })),
                        None => ("resumed".into(), json!({})),
                    }
                }
                Record::Responses(responses) => {
                    self.responses(&header, responses, first_row)?;
                    continue;
                }
                Record::Event(event) => (event.kind, event.data),
                Record::Said(said) if !said.lines.is_empty() => ("said".into(), json!({ "lines": said.lines })),
                _ => continue,
            };
            self.event(&header, open.as_ref(), tick, kind, data)?;
        }
        self.trials.rows.extend(open.map(|open| open.into_row(&header, reader.ticks())));
        Ok(())
    }

    fn event(
        &mut self,
        header: &Header,
        open: Option<&Open>,
        tick: u64,
        kind: String,
        data: Value,
    ) -> Result<(), ExportError> {
        let trial_time = open.map(|open| seconds(open.clock(tick).0));
        let own = [header.sitting.into(), seconds(tick), trial_time.into(), kind.into(), data];
        self.events.row(key(header, open.map(|open| &open.start)).into_iter().chain(own))
    }

    fn responses(&mut self, header: &Header, responses: Responses, first_row: usize) -> Result<(), ExportError> {
        let Responses { trial, questionnaire, credit, answers, scores, .. } = responses;
        for score in &scores {
            self.trials.declare(Origin::Score, &score.name, "", format!("{} {credit}", score.meaning).trim());
        }
        let is_same = |other: &Header| (&other.study, &other.participant) == (&header.study, &header.participant);
        let mut rows = self.trials.rows[first_row..].iter_mut().rev();
        let mut cells = key(header, None);
        // The trial may be in a recording that was not named; its number is still known.
        cells[4] = trial.into();
        if let Some(row) = rows.find(|row| row.start.trial == trial && !row.interrupted && is_same(&row.header)) {
            row.scores.extend(scores.into_iter().map(|score| (score.name, score.value)));
            cells = key(header, Some(&row.start));
        }
        for answer in answers {
            let own = [questionnaire.clone().into(), answer.question.clone().into(), answer.value];
            self.responses.row(cells.iter().cloned().chain(own))?;
            self.questions.entry((questionnaire.clone(), answer.question)).or_insert(answer.meaning);
        }
        Ok(())
    }
}
