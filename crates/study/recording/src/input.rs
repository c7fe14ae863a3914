//! Input frames on disk: rows of small whole numbers, a second of them to a message.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sightline_tick::{Button, Command, Edge, InputFrame, Report, Sample, TICK_HZ};

use crate::{
    arrival::Arrival,
    row::{COLUMNS, LEAD, Row, WIDTHS, row_of, sample_of},
};

/// The input frames of consecutive ticks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Inputs {
    /// The first tick.
    tick: u64,
    /// How many ticks, at most 90.
    ticks: u8,
    /// A row of 33, 41, 193 or 201 numbers for each sample, as differences from the row before; the first row is whole.
    /// Summed, they are: tick, time in microseconds, head (0 lost, 1 tracked; x y z; quaternion x y z w), gaze (0 lost, 1 eye,
    /// 2 head, 3 mouse, 4 simulated; origin; direction), left and right hand (0 lost, 1 open, 2 closed; as the
    /// head). Longer rows add the gaze's age in microseconds and the pointer (0 none, 1 tracked; origin; direction),
    /// and then the left and right fingers (0 none, 1 tracked; x y z of 25 joints in the hand's space, in 1 mm),
    /// and then the chest (as the head). Other lengths are in 0.1 mm, directions and quaternions in 1/32768.
    samples: Vec<Vec<i64>>,
    /// From a headset, a row for each sample: the lead of its picture, and the head when its gaze was measured.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    timing: Vec<Vec<i64>>,
    /// Buttons that went down or up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edges: Vec<StoredEdge>,
    /// What the operator did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    commands: Vec<StoredCommand>,
    /// What the equipment told.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reports: Vec<StoredReport>,
    /// When an onset reached the display: the tick that was told, and the time in microseconds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    displayed: Vec<[u64; 2]>,
    /// What came from the microphone, a language model, the voice, a phone or the camera.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    arrivals: Vec<Arrival>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
struct StoredEdge {
    tick: u64,
    time_us: u64,
    button: StoredButton,
    pressed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum StoredButton {
    Select,
    Switch(u8),
    Key(char),
    Touch,
    Ask,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
struct StoredCommand {
    tick: u64,
    command: Operation,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Pause(String),
    Resume,
    Abort,
    Skip,
    Redo,
    Note(String),
    Validate,
    Override(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
struct StoredReport {
    tick: u64,
    report: Fact,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Fact {
    DroppedFrames(u32),
    Device { what: String, value: String },
    LateFromPhone { trial: u32, attempt: u32, text: Option<String>, entered: bool },
}

/// Makes a frame exactly what its recording will give back. A pose that is not a number becomes lost tracking.
pub fn quantise(frame: &mut InputFrame) {
    for sample in &mut frame.samples {
        *sample = sample_of(&row_of(0, sample));
    }
    frame.edges.retain(|edge| stored_button(edge.button).is_some());
    frame.commands.retain(|command| operation(command).is_some());
    frame.reports.retain(|report| fact(report).is_some());
}

/// Reads rows of whole numbers as they are written, from after `[[` to after `]]`. Gives them with what follows.
fn read_rows(mut json: &[u8]) -> Option<(Vec<Vec<i64>>, &[u8])> {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    loop {
        let (sign, digits) = if let [b'-', digits @ ..] = json { (-1, digits) } else { (1, json) };
        let (mut number, mut rest) = (0_i64, digits);
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            (number, rest) = (number.checked_mul(10)?.checked_add((digit - b'0').into())?, after);
        }
        // JSON has no zeros in front, and serde takes `-0` for a float.
        let length = digits.len() - rest.len();
        if length == 0 || digits[0] == b'0' && (length > 1 || sign < 0) {
            return None;
        }
        row.push(sign * number);
        json = match rest {
            [b',', after @ ..] => after,
            [b']', b',', b'[', after @ ..] => {
                let next = Vec::with_capacity(row.len());
                rows.push(std::mem::replace(&mut row, next));
                after
            }
            [b']', b']', after @ ..] => {
                rows.push(row);
                return Some((rows, after));
            }
            _ => return None,
        };
    }
}

impl Inputs {
    /// Several times as quick as serde, since the samples are nearly all of a recording. `None` leaves the message to
    /// serde: it has no samples, is not laid out as Sightline writes it, or is faulty.
    pub(crate) fn read_quickly(json: &[u8]) -> Option<Self> {
        const START: &[u8] = br#","samples":[["#;
        let at = json.windows(START.len()).take(64).position(|bytes| bytes == START)?;
        let (samples, after) = read_rows(&json[at + START.len()..])?;
        let others: Self = serde_json::from_slice(&[&json[..at], br#","samples":[]"#, after].concat()).ok()?;
        others.samples.is_empty().then_some(Self { samples, ..others })
    }

    /// Visits the samples of [`Inputs::frames`] alone, each with its tick, until that fails. They were stored oldest first.
    pub fn each_sample<E>(&self, mut visit: impl FnMut(u64, &Sample) -> Result<(), E>) -> Result<(), E> {
        let mut row = [0_i64; COLUMNS];
        for (at, changes) in self.samples.iter().enumerate() {
            let (own, timing) = row.split_at_mut(LEAD);
            for (values, changes) in [(own, &changes[..]), (timing, self.timing.get(at).map_or(&[], Vec::as_slice))] {
                values.iter_mut().zip(changes).for_each(|(value, change)| *value = value.wrapping_add(*change));
            }
            let tick = row[0] as u64;
            if tick.wrapping_sub(self.tick) < self.ticks.into() {
                visit(tick, &sample_of(&row))?;
            }
        }
        Ok(())
    }

    /// Each tick's frame, with its tick.
    pub fn frames(&self) -> Vec<(u64, InputFrame)> {
        let mut frames = vec![InputFrame::default(); self.ticks.into()];
        let place = |tick: u64| usize::try_from(tick.wrapping_sub(self.tick)).unwrap_or(usize::MAX);
        let Ok(()) = self.each_sample(|tick, sample| {
            frames[place(tick)].samples.push(*sample);
            Ok::<_, std::convert::Infallible>(())
        });
        for edge in &self.edges {
            let button = match edge.button {
                StoredButton::Select => Button::Select,
                StoredButton::Switch(number) => Button::Switch(number),
                StoredButton::Key(key) => Button::Key(key),
                StoredButton::Touch => Button::Touch,
                StoredButton::Ask => Button::Ask,
            };
            if let Some(frame) = frames.get_mut(place(edge.tick)) {
                frame.edges.push(Edge { time_us: edge.time_us, button, pressed: edge.pressed });
            }
        }
        for stored in &self.commands {
            if let Some(frame) = frames.get_mut(place(stored.tick)) {
                frame.commands.push(match &stored.command {
                    Operation::Pause(reason) => Command::Pause(reason.clone()),
                    Operation::Resume => Command::Resume,
                    Operation::Abort => Command::Abort,
                    Operation::Skip => Command::Skip,
                    Operation::Redo => Command::Redo,
                    Operation::Note(words) => Command::Note(words.clone()),
                    Operation::Validate => Command::Validate,
                    Operation::Override(reason) => Command::Override(reason.clone()),
                });
            }
        }
        for stored in &self.reports {
            if let Some(frame) = frames.get_mut(place(stored.tick)) {
                frame.reports.push(match stored.report.clone() {
                    Fact::DroppedFrames(count) => Report::DroppedFrames(count),
                    Fact::Device { what, value } => Report::Device { what, value },
                    Fact::LateFromPhone { trial, attempt, text, entered } => {
                        Report::LateFromPhone { trial, attempt, text, entered }
                    }
                });
            }
        }
        for &[tick, time_us] in &self.displayed {
            if let Some(frame) = frames.get_mut(place(tick)) {
                frame.displayed_us = Some(time_us);
            }
        }
        for arrival in &self.arrivals {
            frames.get_mut(place(arrival.tick)).into_iter().for_each(|frame| arrival.add_to(frame));
        }
        (0..).map(|offset| self.tick.wrapping_add(offset)).zip(frames).collect()
    }

    /// The ticks it covers.
    pub(crate) fn span(&self) -> std::ops::Range<u64> {
        self.tick..self.tick + u64::from(self.ticks)
    }
}

/// Gathers frames into [`Inputs`].
#[derive(Default)]
pub(crate) struct Batcher {
    batch: Inputs,
    last: Option<Row>,
}

impl Batcher {
    /// Adds a tick's frame, and hands over the batch before it if that was full.
    pub fn push(&mut self, tick: u64, frame: &InputFrame) -> Option<Inputs> {
        let closed = u64::from(self.batch.ticks) == TICK_HZ || self.batch.span().end != tick;
        let full = if closed { self.take() } else { None };
        if self.batch.ticks == 0 {
            self.batch.tick = tick;
        }
        self.batch.ticks += 1;
        for sample in &frame.samples {
            let row = row_of(tick, sample);
            let last = self.last.replace(row).unwrap_or([0; COLUMNS]);
            self.batch.samples.push(row.iter().zip(last).map(|(value, last)| value.wrapping_sub(last)).collect());
        }
        self.batch.edges.extend(frame.edges.iter().filter_map(|&Edge { time_us, button, pressed }| {
            Some(StoredEdge { tick, time_us, button: stored_button(button)?, pressed })
        }));
        let commands = frame.commands.iter().filter_map(operation);
        self.batch.commands.extend(commands.map(|command| StoredCommand { tick, command }));
        self.batch.reports.extend(frame.reports.iter().filter_map(fact).map(|report| StoredReport { tick, report }));
        self.batch.displayed.extend(frame.displayed_us.map(|time_us| [tick, time_us]));
        self.batch.arrivals.extend(Arrival::all(tick, frame));
        full
    }

    /// Hands over what has been gathered, if anything has.
    pub fn take(&mut self) -> Option<Inputs> {
        let mut batch = std::mem::take(self).batch;
        if batch.samples.iter().any(|row| row[LEAD..].iter().any(|&value| value != 0)) {
            batch.timing = batch.samples.iter_mut().map(|row| row.split_off(LEAD)).collect();
        }
        let suffices = |&width: &usize| batch.samples.iter().all(|row| row[width..].iter().all(|&value| value == 0));
        let width = WIDTHS.into_iter().find(suffices).unwrap_or(LEAD);
        batch.samples.iter_mut().for_each(|row| row.truncate(width));
        Some(batch).filter(|batch| batch.ticks > 0)
    }
}

fn stored_button(button: Button) -> Option<StoredButton> {
    match button {
        Button::Select => Some(StoredButton::Select),
        Button::Switch(number) => Some(StoredButton::Switch(number)),
        Button::Key(key) => Some(StoredButton::Key(key)),
        Button::Touch => Some(StoredButton::Touch),
        Button::Ask => Some(StoredButton::Ask),
        _ => None,
    }
}

fn operation(command: &Command) -> Option<Operation> {
    match command {
        Command::Pause(reason) => Some(Operation::Pause(reason.clone())),
        Command::Resume => Some(Operation::Resume),
        Command::Abort => Some(Operation::Abort),
        Command::Skip => Some(Operation::Skip),
        Command::Redo => Some(Operation::Redo),
        Command::Note(words) => Some(Operation::Note(words.clone())),
        Command::Validate => Some(Operation::Validate),
        Command::Override(reason) => Some(Operation::Override(reason.clone())),
        _ => None,
    }
}

fn fact(report: &Report) -> Option<Fact> {
    match report {
        Report::DroppedFrames(count) => Some(Fact::DroppedFrames(*count)),
        Report::Device { what, value } => Some(Fact::Device { what: what.clone(), value: value.clone() }),
        &Report::LateFromPhone { trial, attempt, ref text, entered } => {
            Some(Fact::LateFromPhone { trial, attempt, text: text.clone(), entered })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_reading_gives_what_serde_does_or_nothing() {
        let samples = vec![vec![7, -1, 0, i64::MAX, -i64::MAX], vec![120], vec![-35, 9]];
        let inputs = Inputs { tick: u64::MAX, ticks: 90, samples, timing: vec![vec![3, 4]], ..Inputs::default() };
        let json = serde_json::to_vec(&inputs).unwrap();
        assert_eq!(Inputs::read_quickly(&json), Some(inputs));
        for at in 0..json.len() {
            assert_eq!(Inputs::read_quickly(&json[..at]), None);
            for byte in [&b""[..], b" ", b",", b"-", b".", b"e", b"[", b"]", b"0", b"9", b"\""] {
                let changed = [&json[..at], byte, &json[at + 1..]].concat();
                let quick = Inputs::read_quickly(&changed);
                assert!(
                    quick.is_none() || quick == serde_json::from_slice(&changed).ok(),
                    "{}",
                    changed.escape_ascii()
                );
            }
        }
    }
}
