//! What a study publishes: markers, gaze and poses.

use labstream::{Channel, Format, Outlet};
use sightline_design::Lsl;
use sightline_recording::{StreamInfo, gaze_values, pose_values, published_streams};
use sightline_session::Session;
use sightline_tick::Sample;

use crate::clock::Clock;

#[derive(Default)]
pub(crate) struct Outlets {
    markers: Option<Outlet>,
    gaze: Option<Outlet>,
    poses: Option<Outlet>,
    /// Those of the tick that is running.
    samples: Vec<Sample>,
    /// Of the last gaze that was published.
    gaze_us: Option<i64>,
    /// The session's time when its last tick was.
    published_us: u64,
}

fn open(info: StreamInfo, identity: &str) -> Result<Outlet, labstream::Error> {
    let format = if info.is_text { Format::String } else { Format::Float32 };
    let channels = info.channels.iter().map(|channel| Channel::new(&channel.label).unit(&channel.unit));
    // By this a recorder takes up a participant's next sitting, and never another participant.
    let source_id = format!("sightline-{identity}-{}", info.stream);
    let described = labstream::StreamInfo::builder(&info.name, &info.kind, format).irregular().source_id(&source_id);
    Outlet::new(described.channels(channels).build()?)
}

impl Outlets {
    pub fn open(lsl: &Lsl, identity: &str) -> Result<Self, String> {
        let mut wanted = [lsl.publishes_markers, lsl.publishes_gaze, lsl.publishes_poses].into_iter();
        let fault =
            |error| format!("The study's streams cannot be published: {error}\n    Allow Sightline in the firewall.");
        let [markers, gaze, poses] = published_streams()
            .map(|info| (wanted.next() == Some(true)).then(|| open(info, identity)).transpose().map_err(fault));
        Ok(Self { markers: markers?, gaze: gaze?, poses: poses?, ..Self::default() })
    }

    /// Whether a program is receiving any of them.
    pub fn is_heard(&self) -> bool {
        [&self.markers, &self.gaze, &self.poses].into_iter().flatten().any(Outlet::has_consumers)
    }

    /// Notes the samples that the next tick gets.
    pub fn expect(&mut self, samples: &[Sample]) {
        self.samples.extend(samples.iter().filter(|_| self.gaze.is_some() || self.poses.is_some()));
    }

    /// Each with the time that the recording has for it. Pushing fails only for a wrong number of channels.
    pub fn publish(&mut self, clock: &Clock, session: &Session) {
        if std::mem::replace(&mut self.published_us, session.time_us()) == session.time_us() {
            return;
        }
        for ((time_us, marker), outlet) in session.markers().iter().zip(self.markers.iter().cycle()) {
            drop(outlet.push_text_at(marker, clock.lsl_s(*time_us as i64)));
        }
        // Nothing of a person leaves this computer before they have agreed to take part.
        for Sample { time_us, body } in self.samples.drain(..).filter(|_| session.progress().is_recorded) {
            let gaze_us = time_us as i64 - i64::from(body.gaze_age_us);
            if let Some(outlet) = self.gaze.as_ref().filter(|_| Some(gaze_us) > self.gaze_us) {
                self.gaze_us = Some(gaze_us);
                drop(outlet.push_at(&gaze_values(&body), clock.lsl_s(gaze_us)));
            }
            if let Some(outlet) = &self.poses {
                drop(outlet.push_at(&pose_values(&body), clock.lsl_s(time_us as i64 + i64::from(body.lead_us))));
            }
        }
    }
}
