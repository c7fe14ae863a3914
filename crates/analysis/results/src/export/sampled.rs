//! The tables that need every sample. One thread reads the samples, one writes gaze and poses, and one finds looks.
//!
//! Each table has one writer, which gets the samples in order, so its bytes do not depend on how the threads run.

use std::{
    io, mem, panic,
    path::PathBuf,
    sync::{Arc, mpsc},
    thread,
};

use bevy_math::Vec3;
use sightline_tick::{Pose, Ray};

use super::{
    looks::Looks,
    rows,
    streams::StreamTables,
    table::{Cell, Table},
};
use crate::{
    AnalysisError, Remarks,
    folder::Recording,
    participant::Participant,
    samples::{Measured, each_sample},
};

const BATCH_SAMPLES: usize = 256;
/// About 20 MB. Looks are found a whole trial at a time, and meanwhile the other threads must be able to go on.
const MAX_WAITING_BATCHES: usize = 256;

type Done = Result<(), AnalysisError>;

pub(crate) struct Sampled {
    pub gaze: Table,
    pub poses: Table,
    pub looks: Looks,
    pub recorded: StreamTables,
}

/// Consecutive samples of one sitting. Only its last batch can be empty.
struct Batch {
    participant: Arc<Participant>,
    sitting: Recording,
    samples: Vec<Measured>,
    is_first: bool,
    is_last: bool,
}

impl Sampled {
    /// Writes the rows of each participant whom `read` gives to its argument. Answers with its own notes.
    pub fn fill(
        &mut self,
        read: impl FnOnce(&mut dyn FnMut(&Participant) -> Done) -> Done,
    ) -> Result<Vec<String>, AnalysisError> {
        let (Self { gaze, poses, looks, recorded }, mut remarks) = (self, Remarks::default());
        let mut write_rows =
            |batch: &Batch| batch.write(gaze, gaze_cells).and_then(|()| batch.write(poses, pose_cells));
        let mut write_looks = |batch: &Batch| batch.look(looks, &mut remarks);
        let writers: [&mut (dyn FnMut(&Batch) -> Done + Send); 2] = [&mut write_rows, &mut write_looks];
        thread::scope(|scope| {
            let (mut senders, mut threads) = (Vec::new(), Vec::new());
            for write in writers {
                let (sender, batches) = mpsc::sync_channel::<Arc<Batch>>(MAX_WAITING_BATCHES);
                senders.push(sender);
                threads.push(scope.spawn(move || batches.into_iter().try_for_each(|batch| write(&batch))));
            }
            let read = read(&mut |participant| {
                let shared = Arc::new(participant.clone());
                participant.recordings.sittings.iter().try_for_each(|sitting| {
                    recorded.add(participant, sitting)?;
                    each_batch(&shared, sitting, |batch| senders.iter().try_for_each(|to| to.send(batch.clone())))
                        .map_err(|_| AnalysisError::Write { path: PathBuf::new(), cause: io::ErrorKind::Other.into() })
                })
            });
            drop(senders);
            // Sending fails only after a writer has failed, and the writer's error is the one to tell.
            threads.into_iter().try_for_each(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it))).and(read)
        })?;
        Ok(remarks.notes)
    }
}

fn each_batch<E>(
    participant: &Arc<Participant>,
    sitting: &Recording,
    mut visit: impl FnMut(Arc<Batch>) -> Result<(), E>,
) -> Result<(), E> {
    let (mut waiting, mut is_first) = (Vec::with_capacity(BATCH_SAMPLES), true);
    let mut hand_on = |samples, is_last| {
        let (participant, sitting, is_first) = (participant.clone(), sitting.clone(), mem::take(&mut is_first));
        visit(Arc::new(Batch { participant, sitting, samples, is_first, is_last }))
    };
    each_sample(participant, sitting, 0, |moment| {
        waiting.push(moment.measured());
        match waiting.len() {
            BATCH_SAMPLES => hand_on(mem::replace(&mut waiting, Vec::with_capacity(BATCH_SAMPLES)), false),
            _ => Ok(()),
        }
    })?;
    hand_on(waiting, true)
}

impl Batch {
    /// A row for each sample, to which `add` adds the cells after the sitting's.
    fn write(&self, table: &mut Table, add: impl Fn(&Measured, &mut Vec<Cell>)) -> Done {
        for samples in self.samples.chunk_by(|a, b| a.attempt == b.attempt) {
            let mut cells = rows::key(&self.participant, samples[0].attempt.map(|at| &self.participant.attempts[at]));
            cells.push(Cell::whole(self.sitting.header.sitting));
            let shared = cells.len();
            for sample in samples {
                cells.truncate(shared);
                add(sample, &mut cells);
                table.row(&cells)?;
            }
        }
        Ok(())
    }

    fn look(&self, looks: &mut Looks, remarks: &mut Remarks) -> Done {
        if self.is_first {
            looks.begin_sitting(&self.sitting, remarks);
        }
        self.samples.iter().try_for_each(|sample| looks.add(&self.participant, sample))?;
        if self.is_last { looks.end_attempt(&self.participant) } else { Ok(()) }
    }
}

fn gaze_cells(sample: &Measured, cells: &mut Vec<Cell>) {
    cells.extend(times(sample, sample.time_us.saturating_sub(sample.gaze_age_us.into())));
    cells.push(sample.gaze.map_or(Cell::Empty, |gaze| Cell::text(gaze.source.name())));
    cells.extend(angles(sample.in_head_deg));
    cells.extend(ray(sample.gaze.map(|gaze| gaze.ray)));
}

fn pose_cells(sample: &Measured, cells: &mut Vec<Cell>) {
    cells.extend(times(sample, sample.time_us + i64::from(sample.lead_us)));
    add_pose(sample.head.as_ref(), cells);
    for hand in &sample.hands {
        add_pose(hand.as_ref().map(|hand| &hand.pose), cells);
        cells.push(hand.map_or(Cell::Empty, |hand| Cell::Flag(hand.grip)));
    }
    add_pose(sample.chest.as_ref(), cells);
}

fn times(sample: &Measured, time_us: i64) -> [Cell<'static>; 3] {
    let trial_time =
        sample.behind_us.map_or(Cell::Empty, |behind_us| Cell::Fixed(time_us.saturating_sub(behind_us), 6));
    [Cell::Fixed(time_us, 6), trial_time, Cell::Flag(sample.is_paused)]
}

pub(crate) fn angles(degrees: Option<[f64; 2]>) -> [Cell<'static>; 2] {
    degrees.map_or([const { Cell::Empty }; 2], |degrees| degrees.map(|angle| Cell::rounded(angle, 3)))
}

/// Lengths are recorded in tenths of a millimetre, and five decimals tell all recorded directions apart.
pub(crate) fn ray(ray: Option<Ray>) -> [Cell<'static>; 6] {
    let Some(ray) = ray else { return [const { Cell::Empty }; 6] };
    let (Vec3 { x, y, z }, Vec3 { x: i, y: j, z: k }) = (ray.origin, ray.direction);
    let (length, share) = (|it| Cell::rounded(it, 4), |it| Cell::rounded(it, 5));
    [length(x), length(y), length(z), share(i), share(j), share(k)]
}

fn add_pose(pose: Option<&Pose>, cells: &mut Vec<Cell>) {
    let Some(pose) = pose else { return cells.resize_with(cells.len() + 7, || Cell::Empty) };
    cells.extend(pose.position.to_array().iter().map(|&length| Cell::rounded(length, 4)));
    cells.extend(pose.rotation.to_array().iter().map(|&share| Cell::rounded(share, 5)));
}
