//! Reads every participant, on all cores, and keeps what the report shows.

use std::{
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

use super::{
    areas::Viewed,
    figures,
    landing::{Landed, Rays, Scenes},
    predictions,
};
use crate::{
    AnalysisError, Progress, Remarks, export::Looks, folder::Recordings, participant::Participant, samples::each_sample,
};

pub(super) struct Gathered {
    pub participant: Participant,
    /// For each attempt; counted only in those that are analysed.
    pub tracking: Vec<Tracking>,
}

/// Samples outside pauses.
#[derive(Clone, Default)]
pub(super) struct Tracking {
    pub samples: u64,
    pub with_gaze: u64,
    pub with_head: u64,
    pub landed: Option<Landed>,
    pub viewed: Option<Viewed>,
}

pub(super) fn all(participants: &[Recordings], remarks: &mut Remarks, progress: Progress) -> Vec<Gathered> {
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    let (mut results, scenes) = (Vec::new(), Scenes::default());
    progress(0, participants.len());
    thread::scope(|scope| {
        for sender in vec![sender; crate::threads()] {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mut own = places.map_while(|at| Some((at, one(participants.get(at)?, &scenes))));
            scope.spawn(move || own.try_for_each(|result| sender.send(result).ok()));
        }
        for result in receiver {
            results.push(result);
            progress(results.len(), participants.len());
        }
    });
    results.sort_by_key(|(at, _)| *at);
    let keep = |(_, (gathered, own)): (usize, (Gathered, Remarks))| {
        remarks.faults.extend(own.faults);
        remarks.notes.extend(own.notes);
        gathered
    };
    results.into_iter().map(keep).collect()
}

fn one(recordings: &Recordings, scenes: &Scenes) -> (Gathered, Remarks) {
    let mut remarks = Remarks::default();
    let mut participant = Participant::read(recordings.clone(), &mut remarks);
    let mut tracking = vec![Tracking::default(); participant.attempts.len()];
    for event in participant.events.iter().filter(|event| event.kind == crate::export::AREAS_SHOWN) {
        event.attempt.into_iter().for_each(|at| tracking[at].viewed = Some(Viewed::new(&event.data)));
    }
    // Finding fixations takes as long as all the rest.
    let mut looks = tracking.iter().any(|it| it.viewed.is_some()).then(Looks::default);
    let shown = [&["note"][..], &figures::KINDS, &predictions::KINDS].concat();
    participant.events.retain(|event| shown.contains(&event.kind.as_str()));
    participant.events.shrink_to_fit();
    for sitting in &recordings.sittings {
        let mut own = participant.attempts.iter().filter(|it| it.header.sitting == sitting.header.sitting);
        let Some(first) = own.find(|attempt| attempt.analysed) else { continue };
        let mut rays = Rays::new(&participant);
        looks.iter_mut().for_each(|looks| looks.begin_sitting(sitting, &mut remarks));
        let read = each_sample::<AnalysisError>(&participant, sitting, first.span.start, |moment| {
            if let Some((at, _)) = moment.attempt.filter(|(_, attempt)| attempt.analysed && !moment.is_paused()) {
                rays.add(at, &moment);
                tracking[at].samples += 1;
                tracking[at].with_gaze += u64::from(moment.sample.body.gaze.is_some());
                tracking[at].with_head += u64::from(moment.sample.body.head.is_some());
            }
            looks.iter_mut().try_for_each(|looks| looks.add(&participant, &moment.measured()))
        });
        read.and_then(|()| looks.iter_mut().try_for_each(|it| it.end_attempt(&participant)))
            .expect("no table is written");
        rays.land(sitting, scenes, &mut remarks).into_iter().for_each(|(at, it)| tracking[at].landed = Some(it));
    }
    for (at, area, dwell) in looks.into_iter().flat_map(|looks| looks.found) {
        tracking[at].viewed.iter_mut().for_each(|viewed| viewed.add(&area, &dwell));
    }
    (Gathered { participant, tracking }, remarks)
}
