//! Fixations, saccades and dwell per object, from the samples of each trial.
//!
//! The gaze is classified in the world, so eyes that stay on a thing while the head turns are fixating.

use std::{collections::BTreeMap, ops::Range};

use bevy_math::{Vec2, Vec3};
use sightline_gaze::{Label, Point, angle_deg, classify, runs};
use sightline_replay::STAGE_TICKS;
use sightline_tick::{Gaze, Pose, TICK_HZ};

use super::{
    objects::Objects,
    rows,
    table::{Cell, Table},
};
use crate::{AnalysisError, Remarks, folder::Recording, participant::Participant, samples::Measured};

/// The event with which a task names its areas of interest.
pub(crate) const AREAS_SHOWN: &str = "areas_shown";
/// Shorter rests count as dwell, but not as fixations.
const SHORTEST_FIXATION_US: i64 = 60_000;
/// A fixation goes on through a loss this short, if the gaze comes back this near.
const FLICKER_US: i64 = 75_000;
const FLICKER_DEG: f32 = 1.0;
/// A sample stands for the time until the next, up to this.
const LONGEST_SAMPLE_US: i64 = 250_000;
/// A head that goes further between two samples was teleported or snapped round, and took the gaze with it.
const LEAP_M: f32 = 0.25;
const LEAP_DEG: f32 = 20.0;

struct Look {
    /// When it was measured, on the sitting's clock.
    time_us: i64,
    /// The tick of the stage that was on show then.
    tick: u64,
    gaze: Option<Gaze>,
    in_head_deg: Option<Vec2>,
}

/// Samples of one attempt that follow each other with no pause and no leap.
struct Stretch {
    attempt: usize,
    /// From the sitting's clock to the trial's.
    behind_us: i64,
    /// The first tick at which the trial's own stage was recorded.
    first_tick: u64,
    head: Option<Pose>,
    /// The gaze's, as of the last sample that had one.
    age_us: i64,
    looks: Vec<Look>,
}

/// Samples of a slow gaze, with their time and their points on each object that they met.
struct Part {
    samples: Range<usize>,
    met: BTreeMap<usize, (i64, Vec<Vec3>)>,
}

impl Part {
    /// What it was on longest, with the mean point on that.
    fn object(&self) -> (usize, Option<Vec3>) {
        let Some((object, (_, points))) = self.met.iter().max_by_key(|(_, (time_us, _))| *time_us) else {
            return (0, None);
        };
        (*object, (!points.is_empty()).then(|| points.iter().sum::<Vec3>() / points.len() as f32))
    }
}

/// On one object in one attempt.
#[derive(Clone, Default)]
pub(crate) struct Dwell {
    pub dwell_us: i64,
    fixations: u32,
    fixation_us: i64,
    pub visits: u32,
    pub first_us: Option<i64>,
}

impl Dwell {
    /// Takes in that on another object of the same name.
    pub fn add(&mut self, other: &Self) {
        (self.dwell_us, self.visits) = (self.dwell_us + other.dwell_us, self.visits + other.visits);
        (self.fixations, self.fixation_us) = (self.fixations + other.fixations, self.fixation_us + other.fixation_us);
        self.first_us = self.first_us.into_iter().chain(other.first_us).min();
    }
}

/// Takes each sample of each sitting, and fills three tables.
#[derive(Default)]
pub(crate) struct Looks {
    /// Of fixations, saccades and dwell.
    tables: Option<[Table; 3]>,
    /// With no tables: each attempt's dwell, by the object's name.
    pub found: Vec<(usize, String, Dwell)>,
    objects: Objects,
    stretch: Option<Stretch>,
    /// Of the attempt so far, by object; and the object of its last fixation.
    dwells: BTreeMap<usize, Dwell>,
    last_object: Option<usize>,
}

impl Looks {
    pub(super) fn new(tables: [Table; 3]) -> Self {
        Self { tables: Some(tables), ..Self::default() }
    }

    pub(super) fn tables(self) -> impl Iterator<Item = Table> {
        self.tables.into_iter().flatten()
    }

    pub fn begin_sitting(&mut self, sitting: &Recording, remarks: &mut Remarks) {
        self.objects.open(sitting, remarks);
    }

    pub fn add(&mut self, participant: &Participant, sample: &Measured) -> Result<(), AnalysisError> {
        if self.stretch.as_ref().is_some_and(|stretch| Some(stretch.attempt) != sample.attempt) {
            self.end_attempt(participant)?;
        }
        let (Some(attempt), Some(behind_us)) = (sample.attempt, sample.behind_us) else { return Ok(()) };
        let has_leapt = |stretch: &Stretch| {
            let is_far = |(a, b): (Pose, Pose)| {
                a.position.distance(b.position) > LEAP_M || angle_deg(a.forward(), b.forward()) > LEAP_DEG
            };
            stretch.behind_us != behind_us || stretch.head.zip(sample.head).is_some_and(is_far)
        };
        if self.stretch.as_ref().is_some_and(has_leapt) {
            self.end_stretch(participant)?;
        }
        let first_tick = sample.tick.next_multiple_of(STAGE_TICKS);
        let new = || Stretch { attempt, behind_us, first_tick, head: None, age_us: 0, looks: Vec::new() };
        let stretch = self.stretch.get_or_insert_with(new);
        stretch.head = sample.head.or(stretch.head);
        stretch.age_us = sample.gaze.map_or(stretch.age_us, |_| sample.gaze_age_us.into());
        let time_us = sample.time_us.saturating_sub(stretch.age_us);
        let last = stretch.looks.last();
        // A tracker that is slower than the display gives the same measurement twice.
        if last.is_none_or(|last| time_us > last.time_us) {
            let tick = sample.tick.saturating_sub(1 + stretch.age_us.max(0) as u64 * TICK_HZ / 1_000_000);
            let tick = tick.max(last.map_or(stretch.first_tick, |last| last.tick));
            let in_head_deg = sample.in_head_deg.map(|angles| angles.map(|angle| angle as f32).into());
            stretch.looks.push(Look { time_us, tick, gaze: sample.gaze, in_head_deg });
        }
        Ok(())
    }

    /// Writes what is left of the attempt in progress, if there is one.
    pub fn end_attempt(&mut self, participant: &Participant) -> Result<(), AnalysisError> {
        let Some(at) = self.stretch.as_ref().map(|it| it.attempt) else { return Ok(()) };
        let attempt = &participant.attempts[at];
        self.end_stretch(participant)?;
        // An area of interest that was not looked at has a row too, or a mean over the rows would be too high.
        for shown in participant.events.iter().filter(|it| it.attempt == Some(at) && it.kind == AREAS_SHOWN) {
            let names =
                Vec::from_iter(shown.data["areas"].as_array().into_iter().flatten().filter_map(|it| it.as_str()));
            let on_show = self.objects.on_show(shown.tick + STAGE_TICKS, &names);
            on_show.into_iter().for_each(|object| _ = self.dwells.entry(object).or_default());
        }
        let mut dwells = Vec::from_iter(std::mem::take(&mut self.dwells));
        dwells.sort_by_key(|(object, _)| self.objects.get(*object));
        for (object, it) in dwells {
            let Some([.., dwell]) = &mut self.tables else {
                self.found.push((at, self.objects.get(object).name.clone(), it));
                continue;
            };
            let mut cells = rows::key(participant, Some(attempt));
            cells.extend([Cell::whole(attempt.header.sitting), Cell::Flag(attempt.analysed)]);
            cells.extend(self.objects.get(object).cells());
            cells.extend([seconds(it.dwell_us), Cell::whole(it.fixations), seconds(it.fixation_us)]);
            cells.extend([Cell::whole(it.visits), it.first_us.map_or(Cell::Empty, seconds)]);
            dwell.row(&cells)?;
        }
        self.objects.forget();
        self.last_object = None;
        Ok(())
    }

    fn end_stretch(&mut self, participant: &Participant) -> Result<(), AnalysisError> {
        let Some(stretch) = self.stretch.take() else { return Ok(()) };
        let (looks, attempt) = (&stretch.looks, &participant.attempts[stretch.attempt]);
        for (label, run) in runs(&stretch.labels()) {
            let Some(first) = looks[run.start].gaze.filter(|_| label != Label::Blink) else { continue };
            let trial_time_us = |run: &Range<usize>| (looks[run.start].time_us - stretch.behind_us).max(0);
            let opening = |run: &Range<usize>| {
                let mut cells = rows::key(participant, Some(attempt));
                cells.extend([Cell::whole(attempt.header.sitting), Cell::Flag(attempt.analysed)]);
                cells.extend([looks[run.start].time_us, trial_time_us(run), stretch.total_us(run)].map(seconds));
                cells.push(Cell::text(first.source.name()));
                cells
            };
            if label == Label::Saccade {
                let mut cells = opening(&run);
                cells.extend(saccade(&looks[run.start.saturating_sub(1)..looks.len().min(run.end + 1)]));
                self.tables.iter_mut().try_for_each(|[_, saccades, _]| saccades.row(&cells))?;
                continue;
            }
            for part in self.dwell_on(&stretch, run) {
                let ((object, point), length_us) = (part.object(), stretch.total_us(&part.samples));
                if label == Label::Oscillation || length_us < SHORTEST_FIXATION_US {
                    continue;
                }
                let dwell = self.dwells.entry(object).or_default();
                (dwell.fixations, dwell.fixation_us) = (dwell.fixations + 1, dwell.fixation_us + length_us);
                dwell.visits += u32::from(self.last_object.replace(object) != Some(object));
                dwell.first_us.get_or_insert(trial_time_us(&part.samples));
                let mut cells = opening(&part.samples);
                cells.push(Cell::text(label.name()));
                cells.extend(self.objects.get(object).cells());
                cells.extend(
                    point.map_or([const { Cell::Empty }; 3], |at| at.to_array().map(|it| Cell::rounded(it, 3))),
                );
                cells.extend(fixation(&looks[part.samples]));
                self.tables.iter_mut().try_for_each(|[fixations, ..]| fixations.row(&cells))?;
            }
        }
        Ok(())
    }

    /// Adds some samples to the dwell of what they met, and gives their parts. A new one begins where something takes
    /// another's place under the gaze, as a picture does a cross's, if both parts are then long enough to be fixations.
    fn dwell_on(&mut self, stretch: &Stretch, run: Range<usize>) -> Vec<Part> {
        let (mut parts, mut part) = (Vec::new(), Part { samples: run.clone(), met: BTreeMap::new() });
        let mut last: Option<(u64, (usize, Option<Vec3>))> = None;
        for (at, look) in run.clone().zip(&stretch.looks[run.clone()]) {
            let Some(gaze) = look.gaze else { continue };
            // The gaze is slow here, so one ray serves for as long as one recorded stage does.
            let before = last.take_if(|(tick, _)| *tick / STAGE_TICKS != look.tick / STAGE_TICKS);
            let (_, (object, point)) =
                *last.get_or_insert_with(|| (look.tick, self.objects.cast(look.tick, &gaze.ray)));
            let is_replaced = before.is_some_and(|(_, (it, _))| it != object && self.objects.was_replaced(it, object));
            let sides = [part.samples.start..at, at..run.end];
            if is_replaced && sides.iter().all(|side| stretch.total_us(side) >= SHORTEST_FIXATION_US) {
                part.samples.end = at;
                parts.push(std::mem::replace(&mut part, Part { samples: at..run.end, met: BTreeMap::new() }));
            }
            let (time_us, points) = part.met.entry(object).or_default();
            *time_us += stretch.length_us(at);
            points.extend(point);
            self.dwells.entry(object).or_default().dwell_us += stretch.length_us(at);
        }
        parts.push(part);
        parts
    }
}

impl Stretch {
    fn labels(&self) -> Vec<Label> {
        let direction = |at: usize| self.looks[at].gaze.map(|gaze| gaze.ray.direction);
        let point = |at: usize| Point { time_s: self.looks[at].time_us as f64 / 1e6, direction: direction(at) };
        let mut labels = classify(&Vec::from_iter((0..self.looks.len()).map(point)));
        for around in Vec::from_iter(runs(&labels)).windows(3) {
            let [(before, _), (Label::Lost, lost), (after, _)] = around else { continue };
            let is_short = self.looks[lost.end].time_us - self.looks[lost.start].time_us <= FLICKER_US;
            let is_back =
                direction(lost.start - 1).zip(direction(lost.end)).is_some_and(|(a, b)| angle_deg(a, b) < FLICKER_DEG);
            if before == after && is_short && (is_back || *before != Label::Fixation) {
                labels[lost.clone()].fill(*before);
            }
        }
        labels
    }

    fn total_us(&self, samples: &Range<usize>) -> i64 {
        samples.clone().map(|at| self.length_us(at)).sum()
    }

    /// The time that a sample stands for. The last stands for as long as the one before.
    fn length_us(&self, at: usize) -> i64 {
        let next = (at + 1).min(self.looks.len() - 1);
        (self.looks[next].time_us - self.looks[next.saturating_sub(1)].time_us).min(LONGEST_SAMPLE_US)
    }
}

fn seconds(time_us: i64) -> Cell<'static> {
    Cell::rounded(time_us as f64 / 1e6, 4)
}

fn angles(angles: Option<Vec2>) -> [Cell<'static>; 2] {
    super::sampled::angles(angles.map(|angles| angles.to_array().map(f64::from)))
}

/// The mean angles in the head, the mean direction in the world, and the scatter about that.
fn fixation(looks: &[Look]) -> Vec<Cell<'static>> {
    let in_head = Vec::from_iter(looks.iter().filter_map(|look| look.in_head_deg));
    let in_head = (!in_head.is_empty()).then(|| in_head.iter().sum::<Vec2>() / in_head.len() as f32);
    let directions = Vec::from_iter(looks.iter().filter_map(|look| Some(look.gaze?.ray.direction)));
    let mean = directions.iter().sum::<Vec3>().normalize_or_zero();
    let squares: f32 = directions.iter().map(|&direction| angle_deg(direction, mean)).map(|angle| angle * angle).sum();
    let scatter = Cell::rounded((squares / directions.len() as f32).sqrt(), 3);
    angles(in_head).into_iter().chain(mean.to_array().map(|share| Cell::rounded(share, 5))).chain([scatter]).collect()
}

/// Its amplitude, peak speed and ends, from its samples and one more on each side.
fn saccade(looks: &[Look]) -> Vec<Cell<'static>> {
    let seen = Vec::from_iter(looks.iter().filter_map(|look| Some((look, look.gaze?.ray.direction))));
    let speed =
        |pair: &[(&Look, Vec3)]| angle_deg(pair[0].1, pair[1].1) * 1e6 / (pair[1].0.time_us - pair[0].0.time_us) as f32;
    let peak = seen.windows(2).map(speed).fold(0.0, f32::max);
    let [(first, from), (last, to)] = [seen[0], seen[seen.len() - 1]];
    [
        [Cell::rounded(angle_deg(from, to), 3), Cell::rounded(peak, 1)],
        angles(first.in_head_deg),
        angles(last.in_head_deg),
    ]
    .concat()
}
