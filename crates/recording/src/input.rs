//! Input frames on disk: rows of small whole numbers, a second of them to a message.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sightline_tick::{Body, Button, Command, Edge, Gaze, GazeSource, Hand, InputFrame, Ray, Sample, TICK_HZ};

use crate::grid;

const SOURCES: [GazeSource; 4] = [GazeSource::Eye, GazeSource::Head, GazeSource::Mouse, GazeSource::Simulated];

// Where each part starts in a row. A part is its state and then its numbers.
const HEAD: usize = 2;
const GAZE: usize = 10;
const HANDS: [usize; 2] = [17, 25];
const COLUMNS: usize = 33;

type Row = [i64; COLUMNS];

/// The input frames of consecutive ticks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Inputs {
    /// The first tick.
    tick: u64,
    /// How many ticks, at most 90.
    ticks: u8,
    /// A row of 33 numbers for each sample, as differences from the row before; the first row is whole. Summed, they
    /// are: tick, time in microseconds, head (0 lost, 1 tracked; x y z; quaternion x y z w), gaze (0 lost, 1 eye,
    /// 2 head, 3 mouse, 4 simulated; origin; direction), left and right hand (0 lost, 1 open, 2 closed; as the
    /// head). Lengths are in 0.1 mm, directions and quaternions in 1/32768.
    samples: Vec<Vec<i64>>,
    /// Buttons that went down or up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edges: Vec<StoredEdge>,
    /// What the operator did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    commands: Vec<StoredCommand>,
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
}

/// Makes a frame exactly what its recording will give back. A pose that is not a number becomes lost tracking.
pub fn quantise(frame: &mut InputFrame) {
    for sample in &mut frame.samples {
        *sample = sample_of(&row_of(0, sample));
    }
    frame.edges.retain(|edge| stored_button(edge.button).is_some());
    frame.commands.retain(|command| operation(command).is_some());
}

impl Inputs {
    /// Each tick's frame, with its tick.
    pub fn frames(&self) -> Vec<(u64, InputFrame)> {
        let mut frames = vec![InputFrame::default(); self.ticks.into()];
        let place = |tick: u64| usize::try_from(tick.wrapping_sub(self.tick)).unwrap_or(usize::MAX);
        let mut row = [0_i64; COLUMNS];
        for changes in &self.samples {
            row.iter_mut().zip(changes).for_each(|(value, change)| *value = value.wrapping_add(*change));
            if let Some(frame) = frames.get_mut(place(row[0] as u64)) {
                frame.samples.push(sample_of(&row));
            }
        }
        for edge in &self.edges {
            let button = match edge.button {
                StoredButton::Select => Button::Select,
                StoredButton::Switch(number) => Button::Switch(number),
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
                });
            }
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
        full
    }

    /// Hands over what has been gathered, if anything has.
    pub fn take(&mut self) -> Option<Inputs> {
        Some(std::mem::take(self).batch).filter(|batch| batch.ticks > 0)
    }
}

fn stored_button(button: Button) -> Option<StoredButton> {
    match button {
        Button::Select => Some(StoredButton::Select),
        Button::Switch(number) => Some(StoredButton::Switch(number)),
        _ => None,
    }
}

fn operation(command: &Command) -> Option<Operation> {
    match command {
        Command::Pause(reason) => Some(Operation::Pause(reason.clone())),
        Command::Resume => Some(Operation::Resume),
        Command::Abort => Some(Operation::Abort),
        _ => None,
    }
}

fn row_of(tick: u64, Sample { time_us, body }: &Sample) -> Row {
    let mut row = [0; COLUMNS];
    (row[0], row[1]) = (tick as i64, *time_us as i64);
    let mut put = |at: usize, state: usize, numbers: &[i32]| {
        row[at] = state as i64;
        row[at + 1..].iter_mut().zip(numbers).for_each(|(column, &number)| *column = number.into());
    };
    if let Some(head) = body.head.as_ref().and_then(grid::pack_pose) {
        put(HEAD, 1, &head);
    }
    if let Some(Gaze { ray, source }) = body.gaze.filter(|gaze| gaze.ray.origin.is_finite())
        && let Some([i, j, k]) = grid::pack_direction(ray.direction)
        && let Some(source) = SOURCES.iter().position(|&known| known == source)
    {
        let [x, y, z] = grid::pack_lengths(ray.origin.to_array());
        put(GAZE, source + 1, &[x, y, z, i, j, k]);
    }
    for (at, hand) in HANDS.into_iter().zip(body.hands) {
        if let Some(hand) = hand
            && let Some(pose) = grid::pack_pose(&hand.pose)
        {
            put(at, 1 + usize::from(hand.grip), &pose);
        }
    }
    row
}

fn sample_of(row: &Row) -> Sample {
    fn numbers<const N: usize>(row: &Row, from: usize) -> [i32; N] {
        std::array::from_fn(|column| row[from + column] as i32)
    }
    let pose = |at: usize| (row[at] != 0).then(|| grid::unpack_pose(numbers(row, at + 1)));
    let gaze = SOURCES.get((row[GAZE] as usize).wrapping_sub(1)).map(|&source| {
        let origin = grid::unpack_lengths(numbers::<3>(row, GAZE + 1)).into();
        Gaze { ray: Ray { origin, direction: grid::unpack_direction(numbers(row, GAZE + 4)) }, source }
    });
    let hands = HANDS.map(|at| pose(at).map(|pose| Hand { pose, grip: row[at] == 2 }));
    Sample { time_us: row[1] as u64, body: Body { head: pose(HEAD), gaze, hands } }
}
