//! Says whose eye-tracker times are not those at which the tracker measured.

use std::collections::{BTreeMap, BTreeSet};

use sightline_recording::{GAZE_TIMES, GazeTimes, Header};

use crate::folder::{Recordings, Remarks};

pub(crate) fn tell(participants: &[Recordings], remarks: &mut Remarks) {
    let mut doubts = BTreeMap::<_, BTreeSet<_>>::new();
    for participant in participants {
        for doubt in participant.sittings.iter().filter_map(|sitting| doubt(&sitting.header)) {
            doubts.entry(doubt).or_default().insert(format!("{}/{}", participant.header().study, participant.id));
        }
    }
    remarks.notes.extend(doubts.into_iter().map(|(doubt, who)| format!("{}: {doubt}", Vec::from_iter(who).join(", "))));
}

fn doubt(header: &Header) -> Option<&'static str> {
    let is = |times: GazeTimes| header.devices.get(GAZE_TIMES).is_some_and(|name| name == times.name());
    match () {
        () if header.device != "headset" || is(GazeTimes::Tracker) || is(GazeTimes::Head) => None,
        () if is(GazeTimes::Arrival) => Some(
            "the headset's runtime gave no times for the eye tracker's samples. Each has the time at which it arrived, \
             so gaze times are late by the tracker's delay",
        ),
        () => Some(
            "any eye-tracker times were taken against the display's time, and may be early by its lead, often 20 to 60 \
             ms. Repeated samples may have been kept, which flatters the precision. This cannot be corrected afterwards",
        ),
    }
}
