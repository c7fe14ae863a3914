//! Follows one participant's recordings from start to end.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
};

use serde_json::{Value, json};
use sightline_recording::{
    Delivery, Ending, Exclusion, Header, Reader, Record, Responses, Status, TO_SCORE, TrialEnd, TrialStart, When,
};
use sightline_tick::seconds;

use crate::{
    Remarks, counting,
    folder::{Recording, Recordings},
    validations::Validation,
};

/// All of one participant's results.
#[derive(Debug, Clone)]
pub(crate) struct Participant {
    pub recordings: Recordings,
    /// In the order they were made.
    pub attempts: Vec<Attempt>,
    pub forms: Vec<Form>,
    pub events: Vec<Event>,
    pub validations: Vec<Validation>,
    /// What is known to be missing, each as a sentence that names no path.
    pub gaps: Vec<String>,
    /// The trials that they did, and of which no recording here holds the result.
    pub lost: BTreeSet<u32>,
}

/// One attempt at one trial. Until its end is read, it is as a crash would leave it.
#[derive(Debug, Clone)]
pub(crate) struct Attempt {
    pub header: Arc<Header>,
    /// Without its memory, which is large and in no table.
    pub start: TrialStart,
    /// In ticks of its sitting.
    pub span: Range<u64>,
    pauses: Vec<Range<u64>>,
    pub status: Status,
    pub interrupted: bool,
    pub is_end_lost: bool,
    /// Whether it counts, and if not, why not. Only [`counting`] sets these.
    pub analysed: bool,
    pub excluded_because: Option<String>,
    /// Its place in the order in which the trials really happened, from 1.
    pub position: u32,
    /// Whether the participant had begun this trial before.
    pub repeated: bool,
    /// How many were made of a model, and how many of them went unanswered.
    pub requests: (u32, u32),
    pub gaze_lost_ticks: Option<u64>,
    pub ticks: u64,
    pub paused_ticks: u64,
    pub dropped_frames: Option<u64>,
    pub gaze_source: String,
    pub measures: BTreeMap<String, f64>,
    pub scores: BTreeMap<String, f64>,
}

/// One questionnaire, answered once.
#[derive(Debug, Clone)]
pub(crate) struct Form {
    pub header: Arc<Header>,
    pub responses: Responses,
    /// The attempt that it followed, unless it is about the whole study or that recording is not here.
    pub attempt: Option<usize>,
    /// Whether these are the last answers to it, and about trials that count.
    pub analysed: bool,
}

#[derive(Debug, Clone)]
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
            is_end_lost: false,
            analysed: false,
            excluded_because: None,
            position: 0,
            repeated: false,
            requests: (0, 0),
            gaze_lost_ticks: None,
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

    /// Whether it came to the end of its time before the participant had completed it.
    pub fn timed_out(&self) -> bool {
        self.status == Status::Aborted && !self.interrupted
    }

    /// A measure of the task, `duration_s`, or `completed` as 1 or 0.
    pub fn value(&self, name: &str) -> Option<f64> {
        self.measures.get(name).copied().or(match name {
            "duration_s" => Some(self.duration_s()),
            "completed" => Some(f64::from(self.status == Status::Completed)),
            _ => None,
        })
    }

    pub fn is_meant_by(&self, Exclusion { trial, condition, .. }: &Exclusion) -> bool {
        let mut names = self.start.levels.values().chain([&self.start.condition]);
        trial.is_none_or(|trial| trial == self.start.trial)
            && condition.as_ref().is_none_or(|wanted| names.any(|name| name.eq_ignore_ascii_case(wanted)))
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

    /// Whether an end that follows damage is this attempt's, and not that of a later one whose start was lost.
    fn ends_with(&self, tick: u64, end: &TrialEnd) -> bool {
        end.trial == self.start.trial && tick.checked_sub(self.span.start) == end.ticks.checked_add(end.paused_ticks)
    }

    fn end(&mut self, tick: u64, end: TrialEnd, delivery: &Delivery) {
        (self.span.end, self.status, self.interrupted) = (tick, end.status, end.interrupted);
        (self.ticks, self.paused_ticks, self.dropped_frames) = (end.ticks, end.paused_ticks, end.dropped_frames);
        (self.gaze_source, self.measures, self.gaze_lost_ticks) = (end.gaze_source, end.measures, end.gaze_lost_ticks);
        self.requests = delivery.count(self.ticks);
    }

    /// Ends it where nothing more is known of it: where damage begins, or else `now`.
    fn cut(&mut self, lost_at: Option<u64>, now: u64, delivery: &Delivery) {
        let now = lost_at.unwrap_or(now).max(self.span.start);
        (self.span.end, self.ticks, self.is_end_lost) = (now, self.clock(now), lost_at.is_some());
        self.paused_ticks = now - self.span.start - self.ticks;
        self.requests = delivery.count(self.ticks);
    }
}

fn own_condition<'a>(header: &Header, start: &'a TrialStart) -> Option<&'a str> {
    let between = header.design.factors.iter().filter(|it| it.between).filter_map(|it| start.levels.get(&it.name));
    start.condition.get(between.map(|level| level.len() + 1).sum()..).filter(|own| !own.is_empty())
}

impl Participant {
    pub fn read(recordings: Recordings, remarks: &mut Remarks) -> Self {
        let sittings = recordings.sittings.clone();
        let (attempts, forms, events, validations, gaps, lost) = Default::default();
        let mut own = Self { recordings, attempts, forms, events, validations, gaps, lost };
        for sitting in sittings {
            let name = sitting.path.display();
            let mut reader = match Reader::open(&sitting.path) {
                Ok(reader) => reader.results_only(),
                Err(error) => {
                    remarks.faults.push(format!("{name}: {error}"));
                    continue;
                }
            };
            own.follow(&sitting, &mut reader);
            crate::sensors::measure(&mut own.attempts, &sitting);
            if crate::sensors::add_transcript(&mut own, &sitting, remarks) {
                let note = "some voices have no transcript yet; `sightline transcribe` of this folder makes them";
                remarks.notes.extend((!remarks.notes.iter().any(|told| told == note)).then(|| note.into()));
            }
            let (ending, read_s) = (reader.ending(), seconds(reader.ticks()));
            match ending {
                Ending::Complete => {}
                Ending::Cut => remarks.notes.push(format!("{name}: was not closed; all of its {read_s:.1} s are used")),
                Ending::Damaged(cause) => remarks.faults.push(format!(
                    "{name}: is damaged ({cause}). Every sound part of it is used; restore it from a copy if there is one"
                )),
            }
        }
        crate::models::fill_in(&mut own);
        own.validations = Validation::all(&own.events);
        let unscored = own.add_scores();
        own.number_attempts();
        own.find_gaps();
        counting::decide(&mut own);
        let who = format!("{}/{}", own.header().study, own.id());
        remarks.notes.extend(own.gaps.iter().map(|gap| format!("{who}: {gap}")));
        let counted = |it: &&Attempt| it.analysed && !it.timed_out();
        if let missing @ 1.. = unscored.iter().map(|&at| &own.attempts[at]).filter(counted).count() {
            remarks
                .notes
                .push(format!("{who}: {missing} trials lack a model's score; `sightline score` asks for them"));
        }
        own
    }

    /// Two recordings that were each made without the other both call their attempt the first.
    fn number_attempts(&mut self) {
        let mut made = BTreeMap::<u32, u32>::new();
        for TrialStart { trial, attempt, .. } in self.attempts.iter_mut().map(|it| &mut it.start) {
            let last = made.entry(*trial).or_default();
            *last = last.saturating_add(1).max(*attempt);
            *attempt = *last;
        }
    }

    fn find_gaps(&mut self) {
        let headers = self.recordings.sittings.iter().map(|sitting| &sitting.header);
        self.lost.extend(headers.flat_map(|header| &header.done.over));
        let furthest = self.attempts.iter().map(|it| it.start.trial).max().unwrap_or(0);
        self.lost.extend(1..furthest.min(self.header().order.len() as u32));
        for attempt in self.attempts.iter().filter(|attempt| !attempt.interrupted) {
            self.lost.remove(&attempt.start.trial);
        }
        self.gaps.extend(self.recordings.missing.iter().map(|number| format!("Recording {number} is missing.")));
        if !self.lost.is_empty() {
            let (noun, verb) =
                if self.lost.len() == 1 { ("result of trial", "is") } else { ("results of trials", "are") };
            self.gaps.push(format!("The {noun} {} {verb} missing.", spans(&self.lost)));
        }
    }

    /// Gives each attempt that awaits a model's verdict its measures, and its event the verdict. Answers those that have none.
    fn add_scores(&mut self) -> Vec<usize> {
        let mut missing = Vec::new();
        for event in self.events.iter_mut().filter(|event| event.kind == TO_SCORE) {
            let sitting = self.recordings.sittings.iter().find(|sitting| sitting.header.sitting == event.sitting);
            let (Some(sitting), Some(attempt)) = (sitting, event.attempt.map(|at| &mut self.attempts[at])) else {
                continue;
            };
            let verdict = sitting.scores.verdict(attempt.start.trial, attempt.start.attempt);
            missing.extend(event.attempt.filter(|_| verdict.is_none_or(|verdict| verdict.measures.is_empty())));
            if let Some((verdict, data)) = verdict.zip(event.data.as_object_mut()) {
                attempt.measures.extend(verdict.measures.clone());
                data.extend([
                    ("scorer".into(), json!(sitting.scores.scorer())),
                    ("answer".into(), json!(verdict.answer)),
                ]);
            }
        }
        missing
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
        self.header().order.len().saturating_sub(over.len() + self.lost.len())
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

    /// Whether they reached the end, and have lost no trial.
    pub fn is_complete(&self) -> bool {
        self.trials_left() == 0 && !self.has_lost_a_trial()
    }

    /// Whether a trial outside practice is missing, or is over and does not count. A rule of the plan may leave out
    /// some trials of a condition, but not all.
    pub fn has_lost_a_trial(&self) -> bool {
        let is_trimmed = |it: &Attempt| {
            crate::rules::left_out(it)
                && self.attempts.iter().any(|other| other.analysed && other.place() == it.place())
        };
        let is_over = |trial: u32| self.attempts.iter().any(|it| it.start.trial == trial && !it.interrupted);
        let is_lost = |it: &Attempt| !it.analysed && is_over(it.start.trial) && !is_trimmed(it);
        !self.lost.is_empty() || self.outcomes().iter().any(|(_, it)| is_lost(it))
    }

    /// The validation under which an attempt went ahead, if its turn had one.
    pub fn validation_of(&self, attempt: &Attempt) -> Option<&Validation> {
        let is_before =
            |it: &&Validation| !it.closing && it.sitting == attempt.header.sitting && it.tick <= attempt.span.start;
        self.validations.iter().rfind(is_before).filter(|it| it.trials().contains(&attempt.start.trial))
    }

    /// The validation at the end of an attempt's turn, if that came in the same sitting.
    pub fn validation_after(&self, attempt: &Attempt) -> Option<&Validation> {
        let is_after =
            |it: &&Validation| it.closing && it.sitting == attempt.header.sitting && it.tick >= attempt.span.end;
        self.validations.iter().find(is_after).filter(|it| it.trials().contains(&attempt.start.trial))
    }

    /// Their level of a factor that is between participants.
    pub fn level(&self, factor: &str) -> Option<&String> {
        self.attempts.iter().rev().find_map(|attempt| attempt.start.levels.get(factor))
    }

    fn follow(&mut self, Recording { header, consent_tick, .. }: &Recording, reader: &mut Reader) {
        let (mut open, mut delivery) = (None::<usize>, Delivery::default());
        // Where results may have been lost since the open attempt began.
        let mut lost_at = None;
        for (tick, record) in reader.by_ref().filter(|(tick, _)| tick >= consent_tick) {
            let mut attempt = open;
            let (kind, data) = match record {
                Record::TrialStart(start) => {
                    open.inspect(|&at| self.attempts[at].cut(lost_at, tick, &delivery));
                    (open, attempt) = (Some(self.attempts.len()), Some(self.attempts.len()));
                    (delivery, lost_at) = Default::default();
                    self.attempts.push(Attempt::new(header, start, tick));
                    ("trial_started".into(), json!({}))
                }
                Record::TrialEnd(end) => {
                    let (trial, status) = (end.trial, end.status);
                    match open.take().map(|at| &mut self.attempts[at]) {
                        Some(it) if lost_at.is_none() || it.ends_with(tick, &end) => it.end(tick, end, &delivery),
                        other => {
                            other.into_iter().for_each(|it| it.cut(lost_at, tick, &delivery));
                            self.lost.extend((!end.interrupted).then_some(trial));
                            attempt = None;
                        }
                    }
                    ("trial_ended".into(), json!({ "status": status }))
                }
                // The opening is all header and sources.
                Record::Lost(lost) if lost.results_restored && lost.until == 0 => continue,
                Record::Lost(lost) => {
                    lost_at = lost_at.or((!lost.results_restored).then_some(tick));
                    let (from_s, until_s) = (seconds(tick), seconds(lost.until));
                    let what =
                        if lost.results_restored { "samples and events, and no result" } else { "all that it held" };
                    let place = format!("Recording {} is damaged from {from_s:.1} to {until_s:.1} s", header.sitting);
                    self.gaps.push(format!("{place}, which costs {what}."));
                    ("data_lost".into(), json!({ "until_s": (until_s * 1000.0).round() / 1000.0 }))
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
                Record::Event(event) => {
                    open.inspect(|&at| delivery.add(self.attempts[at].clock(tick), &event.kind, &event.data));
                    (event.kind, event.data)
                }
                Record::Said(said) if !said.lines.is_empty() => ("said".into(), json!({ "lines": said.lines })),
                _ => continue,
            };
            self.events.push(Event { sitting: header.sitting, tick, attempt, kind, data });
        }
        open.inspect(|&at| self.attempts[at].cut(lost_at, reader.ticks(), &delivery));
    }
}

/// Such as `1 to 4, 7`.
fn spans(numbers: &BTreeSet<u32>) -> String {
    let numbers = Vec::from_iter(numbers);
    let each = numbers.chunk_by(|a, b| **a + 1 == **b).map(|run| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    });
    Vec::from_iter(each).join(", ")
}
