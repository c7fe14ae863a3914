//! What a listener hears, as the inputs of a session's ticks.

use sightline_tick::{InputFrame, Report};

use crate::{Event, Listener, Status};

/// A live [`Listener`] in a session.
pub struct Feed {
    listener: Listener,
    was_behind: bool,
    failure: Option<String>,
}

impl Feed {
    /// What the listener has heard so far is still to come, with its true times.
    pub fn new(listener: Listener) -> Self {
        Self { listener, was_behind: false, failure: None }
    }

    /// For its status, and to choose another microphone.
    pub fn listener(&self) -> &Listener {
        &self.listener
    }

    /// Adds what has been heard to `frame`, and reports each change in the microphone and the transcription. It never
    /// waits. `now_us` is the present on the recording's clock.
    pub fn add_to(&mut self, frame: &mut InputFrame, now_us: u64) {
        let mut report = |what: &str, value: &str| {
            let value = value.lines().next().unwrap_or_default().into();
            frame.reports.push(Report::Device { what: what.into(), value });
        };
        while let Some(event) = self.listener.poll() {
            match event {
                Event::Heard(mut heard) => {
                    // Counted back from the latest sound, so that a sound card's clock cannot drift from ours.
                    let (length, came) = self.listener.status().captured.unzip();
                    let heard_us = (length.unwrap_or_default() + came.map_or_else(Default::default, |at| at.elapsed()))
                        .as_micros() as u64;
                    for time_us in heard.times_us().into_iter().flatten() {
                        *time_us = now_us.saturating_sub(heard_us.saturating_sub(*time_us));
                    }
                    frame.heard.push(heard);
                }
                Event::Microphone(Ok(microphone)) => report("microphone", &microphone.name),
                Event::Microphone(Err(fault)) => report("microphone", &fault),
                Event::Warning(warning) => report("transcription", &warning),
                Event::Ended(Ok(())) => report("transcription", "the sound is over"),
                Event::Ended(Err(error)) => report("transcription", self.failure.insert(error.to_string())),
            }
        }
        let is_behind = self.listener.status().is_behind();
        if std::mem::replace(&mut self.was_behind, is_behind) != is_behind {
            report("transcription", if is_behind { "behind" } else { "caught up" });
        }
    }

    /// Why nothing can be heard, as of the last [`Feed::add_to`]: the cause, then the remedy on a line of its own.
    pub fn fault(&self) -> Option<String> {
        let Status { microphone, .. } = self.listener.status();
        self.failure.clone().or(microphone.and_then(Result::err))
    }
}
