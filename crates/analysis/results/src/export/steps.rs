//! The table of guided steps, from the events that any guided task emits. See `docs/reference/tables.md`.

use serde_json::Value;

use super::{
    codebook::{self, SITTING, column},
    rows,
    table::{
        Cell, Column,
        Kind::{Flag, Real, Text, Whole},
    },
};
use crate::participant::{Attempt, Event, Participant};

const NOT_RECORDED: &str = "not recorded";

pub(crate) fn columns() -> Vec<Column> {
    codebook::keyed([
        SITTING,
        column("analysed", Flag, "", "Whether its attempt counts, as in the table of trials."),
        column("step", Text, "", "The step's id, as task.step. A step has a row for each time that it was cued."),
        column("cue", Whole, "", "Which time the step was cued in this attempt, from 1."),
        column("text", Text, "", "The sentence that cued it."),
        column("reason", Text, "", "Why the assistant chose this step now."),
        column("time_s", Real, "s", "When it was cued, since the recording began."),
        column("start_s", Real, "s", "When it was cued, since the trial began and without pauses."),
        column("end_s", Real, "s", "When it was done, another step was cued or the trial ended, on the same clock."),
        column("duration_s", Real, "s", "From start_s to end_s."),
        column("skipped_s", Real, "s", "How much of a wait the participant skipped. It is not part of duration_s."),
        column(
            "outcome",
            Text,
            "",
            "done, broken_off (for another step), unfinished, or unknown (the recording is damaged).",
        ),
        column(
            "timed",
            Flag,
            "",
            "Whether it was one whole step with no switch, so that the user model learned from it.",
        ),
        column("step_type", Text, "", "Of a timed step: its type in the activity file."),
        column("modalities", Text, "", "Those that were on when it was cued, joined by +."),
        column("switches", Whole, "", "How often the participant turned a modality on or off during it."),
        column("modalities_at_end", Text, "", "Those that were on when it ended, joined by +."),
        column("predicted_s", Real, "s", "How long the assistant's plan expected it to take, when it was cued."),
        column("predicted_before_s", Real, "s", "Of a timed step: the user model's prediction before personalisation."),
        column("predicted_after_s", Real, "s", "The same from the user model as it stood when the trial began."),
        column("mistakes", Whole, "", "How many mistakes were noticed during it, whichever step they were about."),
        column("mistake_kinds", Text, "", "Each one's kind, with what it was done to, joined by a semicolon."),
        column("reopened", Text, "", "Steps that had to be done again from then on, joined by a semicolon."),
        column("also_done", Text, "", "Steps that were finished meanwhile without being cued, such as waits."),
        column("quality_lost", Real, "", "How much it took from the quality of a finished task, which is at most 1."),
        column("quality_lost_because", Text, "", "The causes, joined by a semicolon, or: not recorded."),
    ])
}

/// A row for each cue of each attempt.
pub(crate) fn rows(participant: &Participant) -> impl Iterator<Item = Vec<Cell<'_>>> {
    participant.events.chunk_by(|a, b| a.attempt == b.attempt).flat_map(move |events| {
        let attempt = events[0].attempt.map(|at| &participant.attempts[at]);
        attempt.into_iter().flat_map(move |attempt| {
            cues(events)
                .into_iter()
                .map(move |cue| [rows::key(participant, Some(attempt)), cue.cells(attempt)].concat())
        })
    })
}

/// One step, from its cue to the next.
struct Cue<'a> {
    /// The decision that cued it, and all that followed before the next.
    events: &'a [Event],
    /// From 1 for each step.
    number: usize,
    /// The tick of the next cue.
    until: Option<u64>,
    /// Each with its cause.
    losses: Vec<(f64, String)>,
}

fn cues(events: &[Event]) -> Vec<Cue<'_>> {
    let is_cue = |event: &Event| event.kind == "decision" && event.data["is_new"] == true;
    let mut cues = Vec::<Cue>::new();
    for events in events.chunk_by(|_, next| !is_cue(next)).filter(|events| is_cue(&events[0])) {
        let number = 1 + cues.iter().filter(|cue| *cue.step() == events[0].data["step"]).count();
        cues.last_mut().into_iter().for_each(|last| last.until = Some(events[0].tick));
        cues.push(Cue { events, number, until: None, losses: Vec::new() });
        assign_losses(&mut cues);
    }
    cues
}

/// A loss is known only once its task is finished, which is during the last of the `cues`. It goes to the cue during
/// which its step was last done.
fn assign_losses(cues: &mut [Cue]) {
    let Some(last) = cues.len().checked_sub(1) else { return };
    let losses = Vec::from_iter(cues[last].all("quality_lost"));
    for loss in &losses {
        let at = cues.iter().rposition(|cue| cue.all("step_done").any(|done| done["step"] == loss["step"]));
        let [item, cause, property] = ["item", "cause", "property"].map(|field| text(&loss[field]).replace('_', " "));
        let lost = loss["lost"].as_f64().unwrap_or(0.0);
        cues[at.unwrap_or(last)].losses.push((lost, format!("{item}: {cause} ({property})")));
    }
    // Older recordings have only the result.
    let unexplained = cues[last].all("dish_served").filter(|dish| losses.iter().all(|it| it["task"] != dish["dish"]));
    let short = unexplained.filter_map(|dish| dish["quality"].as_f64()).filter(|quality| *quality < 1.0);
    cues[last].losses.extend(short.map(|quality| (1.0 - quality, NOT_RECORDED.into())));
}

impl<'a> Cue<'a> {
    fn step(&self) -> &'a Value {
        &self.events[0].data["step"]
    }

    /// The data of its events of one kind.
    fn all(&self, kind: &'static str) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.events.iter().filter(move |event| event.kind == kind).map(|event| &event.data)
    }

    fn cells(&self, attempt: &Attempt) -> Vec<Cell<'a>> {
        let (Event { tick, data: decision, .. }, step) = (&self.events[0], self.step());
        let done = self.events.iter().find(|event| event.kind == "step_done" && event.data["step"] == *step);
        let damage = self.events.iter().find(|event| event.kind == "data_lost");
        let (outcome, end) = match (done, self.until) {
            _ if damage.is_some_and(|damage| done.is_none_or(|done| damage.tick <= done.tick)) => ("unknown", None),
            (Some(done), _) => ("done", Some(done.tick)),
            (None, Some(until)) => ("broken_off", Some(until)),
            (None, None) => ("unfinished", Some(attempt.span.end)),
        };
        let (start, end) = (attempt.clock(*tick), end.map(|end| attempt.clock(end)));
        let timed = self.all("step_timed").find(|timed| timed["step"] == *step);
        let slot = list(&decision["plan"]).find(|slot| slot["step"] == *step);
        let planned_s = slot.and_then(|slot| Some(slot["end_s"].as_f64()? - slot["start_s"].as_f64()?));
        // Each switch is followed by a decision.
        let latest = self.all("decision").last().unwrap_or(decision);
        let [at_start, at_end] = [decision, latest].map(|it| joined(list(&it["modalities"]).map(text), "+"));
        let mistake = |it: &Value| match text(&it["item"]) {
            "" => text(&it["kind"]).to_owned(),
            item => format!("{} ({item})", text(&it["kind"])),
        };
        let others = self.all("step_done").map(|done| &done["step"]).filter(|other| *other != step);

        let mut cells = vec![Cell::whole(attempt.header.sitting), Cell::Flag(attempt.analysed)];
        cells.extend([Cell::text(text(step)), Cell::whole(self.number)]);
        cells.extend(["text", "reason"].map(|field| Cell::text(text(&decision[field]))));
        let times = [Some(*tick), Some(start), end, end.map(|end| end.saturating_sub(start))];
        cells.extend(times.map(|ticks| ticks.map_or(Cell::Empty, Cell::seconds)));
        cells.push(Cell::rounded(self.all("time_skipped").filter_map(|it| it["skipped_s"].as_f64()).sum::<f64>(), 3));
        cells.extend([Cell::text(outcome), Cell::Flag(timed.is_some())]);
        cells.push(timed.map_or(Cell::Empty, |timed| Cell::text(text(&timed["step_type"]))));
        cells.extend([at_start, Cell::whole(self.all("switch").count()), at_end]);
        cells.push(planned_s.map_or(Cell::Empty, |planned_s| Cell::rounded(planned_s, 1)));
        cells.extend(
            ["predicted_before_s", "predicted_after_s"].map(|it| Cell::real(timed.and_then(|t| t[it].as_f64()))),
        );
        cells.extend([Cell::whole(self.all("mistake").count()), joined(self.all("mistake").map(mistake), "; ")]);
        cells.push(joined(self.all("steps_reopened").flat_map(|it| list(&it["steps"])).map(text), "; "));
        cells.push(joined(others.map(text), "; "));
        cells.push(Cell::rounded(self.losses.iter().map(|(lost, _)| lost).sum::<f64>(), 3));
        cells.push(joined(self.losses.iter().map(|(_, cause)| cause), "; "));
        cells
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn joined(parts: impl Iterator<Item = impl Into<String>>, separator: &str) -> Cell<'static> {
    Cell::text(Vec::from_iter(parts.map(Into::into)).join(separator))
}
