//! One sample as a row of whole numbers.

use sightline_tick::{Body, Gaze, GazeSource, Hand, Sample};

use crate::grid;

const SOURCES: [GazeSource; 4] = [GazeSource::Eye, GazeSource::Head, GazeSource::Mouse, GazeSource::Simulated];

// Where each part starts in a row. A part is its state and then its numbers.
const HEAD: usize = 2;
const GAZE: usize = 10;
const HANDS: [usize; 2] = [17, 25];
const GAZE_AGE: usize = 33;
const POINTER: usize = 34;
const FINGERS: [usize; 2] = [41, 117];
const CHEST: usize = 193;
/// The columns from here on are stored apart, so that a headset's rows need not be as wide as those with fingers.
pub(crate) const LEAD: usize = 201;
const HEAD_AT_GAZE: usize = 202;
pub(crate) const COLUMNS: usize = 210;
/// A message's rows stop at the first of these past which all are 0.
pub(crate) const WIDTHS: [usize; 4] = [GAZE_AGE, FINGERS[0], CHEST, LEAD];

pub(crate) type Row = [i64; COLUMNS];

pub(crate) fn row_of(tick: u64, Sample { time_us, body }: &Sample) -> Row {
    let mut row = [0; COLUMNS];
    (row[0], row[1]) = (tick as i64, *time_us as i64);
    let mut put = |at: usize, state: usize, numbers: &[i32]| {
        row[at] = state as i64;
        row[at + 1..].iter_mut().zip(numbers).for_each(|(column, &number)| *column = number.into());
    };
    for (at, pose) in [(HEAD, body.head), (CHEST, body.chest), (HEAD_AT_GAZE, body.head_at_gaze)] {
        if let Some(pose) = pose.as_ref().and_then(grid::pack_pose) {
            put(at, 1, &pose);
        }
    }
    if let Some(gaze) = body.gaze
        && let Some(ray) = grid::pack_ray(&gaze.ray)
        && let Some(source) = SOURCES.iter().position(|&known| known == gaze.source)
    {
        put(GAZE, source + 1, &ray);
    }
    if let Some(ray) = body.pointer.as_ref().and_then(grid::pack_ray) {
        put(POINTER, 1, &ray);
    }
    for (at, joints) in FINGERS.into_iter().zip(&body.fingers) {
        if let Some(joints) = joints {
            put(at, 1, joints.map(|joint| grid::pack_thousandths(joint.to_array())).as_flattened());
        }
    }
    for (at, hand) in HANDS.into_iter().zip(body.hands) {
        if let Some(hand) = hand
            && let Some(pose) = grid::pack_pose(&hand.pose)
        {
            put(at, 1 + usize::from(hand.grip), &pose);
        }
    }
    (row[GAZE_AGE], row[LEAD]) = (body.gaze_age_us.into(), body.lead_us.into());
    row
}

pub(crate) fn sample_of(row: &Row) -> Sample {
    fn numbers<const N: usize>(row: &Row, from: usize) -> [i32; N] {
        std::array::from_fn(|column| row[from + column] as i32)
    }
    let pose = |at: usize| (row[at] != 0).then(|| grid::unpack_pose(numbers(row, at + 1)));
    let ray = |at: usize| grid::unpack_ray(numbers(row, at + 1));
    let joints =
        |at: usize| std::array::from_fn(|joint| grid::unpack_thousandths::<3>(numbers(row, at + 1 + 3 * joint)).into());
    let body = Body {
        head: pose(HEAD),
        gaze: SOURCES.get((row[GAZE] as usize).wrapping_sub(1)).map(|&source| Gaze { ray: ray(GAZE), source }),
        hands: HANDS.map(|at| pose(at).map(|pose| Hand { pose, grip: row[at] == 2 })),
        gaze_age_us: row[GAZE_AGE] as i32,
        head_at_gaze: pose(HEAD_AT_GAZE),
        lead_us: row[LEAD] as i32,
        pointer: (row[POINTER] != 0).then(|| ray(POINTER)),
        fingers: [None, None],
        chest: pose(CHEST),
    };
    let mut sample = Sample { time_us: row[1] as u64, body };
    // They are most of a body's size, and seldom there.
    for (at, fingers) in FINGERS.into_iter().zip(&mut sample.body.fingers) {
        if row[at] != 0 {
            *fingers = Some(joints(at));
        }
    }
    sample
}
