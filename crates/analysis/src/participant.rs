//! Follows one participant's recordings from start to end, and decides which attempts and answers count.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
};

use serde_json::{Value, json};
use sightline_recording::{Ending, Header, Reader, Record, Responses, Status, TO_SCORE, TrialStart, When};
use sightline_tick::seconds;

use crate::{Remarks, folder::Recordings, validations::Validation};

/// All of one participant's results.
#[derive(Debug)]
pub(crate) struct Participant {
    pub recordings: Recordings,
    /// In the order they were made.
    pub attempts: Vec<Attempt>,
    pub forms: Vec<Form>,
    pub events: Vec<Event>,
    pub validations: Vec<Validation>,
}

/// One attempt at one trial. Until its end is read, it is as a crash would leave it.
#[derive(Debug)]
pub(crate) struct Attempt {
    pub header: Arc<Header>,
    /// Without its memory, which is large and in no table.
    pub start: TrialStart,
    /// In ticks of its sitting.
    pub span: Range<u64>,
    pauses: Vec<Range<u64>>,
    pub status: Status,
    pub interrupted: bool,
    /// Whether it is the last completed attempt at a trial that is not practice.
    pub analysed: bool,
    pub ticks: u64,
    pub paused_ticks: u64,
    pub dropped_frames: Option<u64>,
    pub gaze_source: String,
    pub measures: BTreeMap<String, f64>,
    pub scores: BTreeMap<String, f64>,
}

/// One questionnaire, answered once.
#[derive(Debug)]
pub(crate) struct Form {
    pub header: Arc<Header>,
    pub responses: Responses,
    /// The attempt that it followed, unless it is about the whole study or that recording is not here.
    pub attempt: Option<usize>,
    /// Whether these are the last answers to it, and not about practice.
    pub analysed: bool,
}

#[derive(Debug)]
pub(crate) struct Event {
    pub sitting: u32,
    pub tick: u64,
    pub attempt: Option<usize>,
    pub kind: String,
    pub data: Value,
}

impl Attempt {
    fn new(header: &Arc<Header>, mut start: TrialStart, tick: u64) -> Self {
        // Conditions that a block lists one by one are the levels of a factor too.
        let within = header.design.factors.iter().any(|it| !it.between && start.levels.contains_key(&it.name));
        if let Some(own) = own_condition(header, &start).filter(|_| !within).map(str::to_owned) {
            start.levels.insert("condition".into(), own);
        }
        Self {
            header: header.clone(),
            gaze_source: start.gaze_source.clone(),
            start: TrialStart { memory: Value::Null, ..start },
            span: tick..tick,
            pauses: Vec::new(),
            status: Status::Aborted,
            interrupted: true,
            analysed: false,
            ticks: 0,
            paused_ticks: 0,
            dropped_frames: None,
            measures: BTreeMap::new(),
            scores: BTreeMap::new(),
        }
    }

    /// The ticks that it ran for before a tick of its sitting.
    pub fn clock(&self, now: u64) -> u64 {
        let paused = self.pauses.iter().map(|pause| pause.end.min(now).saturating_sub(pause.start));
        paused.fold(now.saturating_sub(self.span.start), u64::saturating_sub)
    }

    /// To the millisecond, as the tables have it, so that they give the report's figures.
    pub fn duration_s(&self) -> f64 {
        (seconds(self.ticks) * 1000.0).round() / 1000.0
    }

    /// Its condition without the levels between participants, if anything is left.
    pub fn own_condition(&self) -> Option<&str> {
        own_condition(&self.header, &self.start)
    }

    pub fn is_paused(&self, now: u64) -> bool {
        self.pauses.iter().any(|pause| pause.contains(&now))
    }

    /// `block/condition`, or the block's name if it has no conditions.
    pub fn place(&self) -> String {
        let TrialStart { block, condition, .. } = &self.start;
        if condition.is_empty() { block.clone() } else { format!("{block}/{condition}") }
    }

    fn cut_at(&mut self, now: u64) {
        (self.span.end, self.ticks) = (now, self.clock(now));
        self.paused_ticks = now.saturating_sub(self.span.start) - self.ticks;
    }
}

fn own_condition<'a>(header: &Header, start: &'a TrialStart) -> Option<&'a str> {
    let between = header.design.factors.iter().filter(|it| it.between).filter_map(|it| start.levels.get(&it.name));
    start.condition.get(between.map(|level| level.len() + 1).sum()..).filter(|own| !own.is_empty())
}

impl Participant {
    pub fn read(recordings: Recordings, remarks: &mut Remarks) -> Self {
        let sittings = recordings.sittings.clone();
        let mut own = Self { recordings, attempts: vec![], forms: vec![], events: vec![], validations: vec![] };
        for sitting in sittings {
            let name = sitting.path.display();
            let mut reader = match Reader::open(&sitting.path) {
                Ok(reader) => reader.results_only(),
                Err(error) => {
                    remarks.faults.push(format!("{name}: {error}"));
                    continue;
                }
            };
            own.follow(&sitting.header, &mut reader);
            let (ending, read_s) = (reader.ending(), seconds(reader.ticks()));
            match ending {
                Ending::Complete => {}
                Ending::Cut => remarks.notes.push(format!("{name}: was not closed; all of its {read_s:.1} s are used")),
                Ending::Damaged(cause) => {
                    remarks.faults.push(format!("{name}: is damaged after {read_s:.1} s ({cause})"))
                }
            }
        }
        own.validations = Validation::all(&own.events);
        own.decide();
        own.add_scores(remarks);
        own
    }

    /// Gives each attempt that awaits a model's verdict its measures, and its event the verdict.
    fn add_scores(&mut self, remarks: &mut Remarks) {
        let mut missing = 0;
        for event in self.events.iter_mut().filter(|event| event.kind == TO_SCORE) {
            let sitting = self.recordings.sittings.iter().find(|sitting| sitting.header.sitting == event.sitting);
            let (Some(sitting), Some(attempt)) = (sitting, event.attempt.map(|at| &mut self.attempts[at])) else {
                continue;
            };
            let verdict = sitting.scores.verdict(attempt.start.trial, attempt.start.attempt);
            missing += usize::from(attempt.analysed && verdict.is_none_or(|verdict| verdict.measures.is_empty()));
            if let Some((verdict, data)) = verdict.zip(event.data.as_object_mut()) {
                attempt.measures.extend(verdict.measures.clone());
                data.extend([
                    ("scorer".into(), json!(sitting.scores.scorer())),
                    ("answer".into(), json!(verdict.answer)),
                ]);
            }
        }
        if missing > 0 {
            let who = format!("{}/{}", self.header().study, self.id());
            remarks
                .notes
                .push(format!("{who}: {missing} trials lack a model's score; `sightline score` asks for them"));
        }
    }

    pub fn id(&self) -> &str {
        &self.recordings.id
    }

    /// Of the latest sitting.
    pub fn header(&self) -> &Header {
        self.recordings.header()
    }

    /// The trials of their order that were never brought to an end.
    pub fn trials_left(&self) -> usize {
        let over = BTreeSet::from_iter(self.attempts.iter().filter(|it| !it.interrupted).map(|it| it.start.trial));
        self.header().order.len().saturating_sub(over.len())
    }

    /// For each trial outside practice, the attempt that counts or else the last one.
    pub fn outcomes(&self) -> Vec<(usize, &Attempt)> {
        let mut trials = BTreeMap::<u32, (usize, &Attempt)>::new();
        for (at, attempt) in self.attempts.iter().enumerate().filter(|(_, attempt)| !attempt.start.practice) {
            if !trials.get(&attempt.start.trial).is_some_and(|(_, earlier)| earlier.analysed) {
                trials.insert(attempt.start.trial, (at, attempt));
            }
        }
        trials.into_values().collect()
    }

    /// Whether they reached the end, and completed every trial outside practice.
    pub fn is_complete(&self) -> bool {
        self.trials_left() == 0 && self.outcomes().iter().all(|(_, attempt)| attempt.analysed)
    }

    /// The validation under which an attempt went ahead, if its turn had one.
    pub fn validation_of(&self, attempt: &Attempt) -> Option<&Validation> {
        let is_before = |it: &&Validation| it.sitting == attempt.header.sitting && it.tick <= attempt.span.start;
        self.validations.iter().rfind(is_before).filter(|it| it.trials().contains(&attempt.start.trial))
    }

    /// Their level of a factor that is between participants.
    pub fn level(&self, factor: &str) -> Option<&String> {
        self.attempts.iter().rev().find_map(|attempt| attempt.start.levels.get(factor))
    }

    fn follow(&mut self, header: &Arc<Header>, reader: &mut Reader) {
        let mut open: Option<usize> = None;
        for (tick, record) in reader.by_ref() {
            let mut attempt = open;
            let (kind, data) = match record {
                Record::TrialStart(start) => {
                    open.inspect(|&at| self.attempts[at].cut_at(tick));
                    (open, attempt) = (Some(self.attempts.len()), Some(self.attempts.len()));
                    self.attempts.push(Attempt::new(header, start, tick));
                    ("trial_started".into(), json!({}))
                }
                Record::TrialEnd(end) => {
                    if let Some(it) = open.take().map(|at| &mut self.attempts[at]) {
                        (it.span.end, it.status, it.interrupted) = (tick, end.status, end.interrupted);
                        (it.ticks, it.paused_ticks, it.dropped_frames) =
                            (end.ticks, end.paused_ticks, end.dropped_frames);
                        (it.gaze_source, it.measures) = (end.gaze_source, end.measures);
                    }
                    ("trial_ended".into(), json!({ "status": end.status }))
                }
                Record::Pause(pause) => {
                    if let Some(pauses) = open.map(|at| &mut self.attempts[at].pauses) {
                        pauses.last_mut().into_iter().for_each(|last| last.end = last.end.min(tick));
                        pauses.extend(pause.reason.as_ref().map(|_| tick..u64::MAX));
                    }
                    match pause.reason {
                        Some(reason) => ("paused".into(), json!({ "reason": reason })),
                        None => ("resumed".into(), json!({})),
                    }
                }
                Record::Responses(responses) => {
                    let is_about =
                        |it: &Attempt| responses.when == When::Condition && it.start.trial == responses.trial;
                    let attempt = self.attempts.iter().rposition(|it| is_about(it) && !it.interrupted);
                    self.forms.push(Form { header: header.clone(), responses, attempt, analysed: false });
                    continue;
                }
                Record::Event(event) => (event.kind, event.data),
                Record::Said(said) if !said.lines.is_empty() => ("said".into(), json!({ "lines": said.lines })),
                _ => continue,
            };
            self.events.push(Event { sitting: header.sitting, tick, attempt, kind, data });
        }
        open.inspect(|&at| self.attempts[at].cut_at(reader.ticks()));
    }

    fn decide(&mut self) {
        let mut counted = BTreeSet::new();
        for it in self.attempts.iter_mut().rev() {
            it.analysed = it.status == Status::Completed && !it.start.practice && counted.insert(it.start.trial);
        }
        let mut answered = BTreeSet::new();
        for form in self.forms.iter_mut().rev().filter(|form| !form.responses.answers.is_empty()) {
            let Responses { when, trial, questionnaire, .. } = &form.responses;
            let is_practice = form.attempt.is_some_and(|at| self.attempts[at].start.practice);
            form.analysed = !is_practice && answered.insert((*when, *trial, questionnaire.clone()));
        }
        // Scores are about all trials of the condition's turn. A later answer replaces an earlier one where it counts.
        for form in &self.forms {
            let Some(followed) = form.attempt else { continue };
            let (place, last) = (self.attempts[followed].place(), &self.attempts[followed].start);
            let (last, practice) = (last.trial, last.practice);
            let others = self.attempts.iter().filter(|it| it.place() != place || it.start.practice != practice);
            let earlier =
                self.forms.iter().map(|it| &it.responses).filter(|it| it.questionnaire == form.responses.questionnaire);
            let bounds = others.map(|it| it.start.trial).chain(earlier.map(|it| it.trial));
            let turn = bounds.filter(|&trial| trial < last).max().map_or(0, |trial| trial + 1)..=last;
            for (at, attempt) in self.attempts.iter_mut().enumerate() {
                if at == followed || attempt.analysed && turn.contains(&attempt.start.trial) {
                    attempt.scores.extend(form.responses.scores.iter().map(|score| (score.name.clone(), score.value)));
                }
            }
        }
    }
}
