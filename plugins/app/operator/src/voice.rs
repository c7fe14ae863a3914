//! Gets a study's lines spoken, on a thread of its own.

use std::{collections::BTreeMap, sync::Arc, thread};

use crossbeam_channel::{Receiver, TryRecvError, unbounded};
use sightline_model_store::Store;
use sightline_session::Protocol;
use sightline_settings::Settings;
use sightline_text_to_speech::{Progress, speak};
use sightline_theme::progress_bar;
use sightline_tick::Clip;

pub(crate) type Speech = BTreeMap<String, Clip>;

pub(crate) struct Job {
    /// The latest that it has told.
    pub(crate) progress: Option<Progress>,
    updates: Receiver<Progress>,
    result: Receiver<Result<Speech, String>>,
}

impl Job {
    /// With `free`, it also tries the voice that those settings name for text that is not known beforehand.
    pub(crate) fn start(protocol: Arc<Protocol>, free: Option<Settings>) -> Self {
        let ((update, updates), (finish, result)) = (unbounded(), unbounded());
        thread::spawn(move || {
            let (mut download, mut synthesis) = (None, None);
            let mut tell = |progress| {
                match progress {
                    Progress::Download { done, total } => {
                        download
                            .get_or_insert_with(|| progress_bar("Downloading the voice", total, true))
                            .set_position(done);
                    }
                    Progress::Synthesis { done, total } => {
                        download = None;
                        synthesis
                            .get_or_insert_with(|| progress_bar("Synthesising speech", total, false))
                            .set_position(done);
                    }
                }
                // If the operator has gone back, the work still fills the cache.
                let _ = update.send(progress);
            };
            let speech = protocol.clips().and_then(|mut clips| {
                let lines = Vec::from_iter(protocol.lines().into_iter().filter(|line| !clips.contains_key(line)));
                let spoken = Store::locate(None)
                    .map_err(Into::into)
                    .and_then(|store| speak(&store, protocol.study().voice.as_deref(), &lines, &mut tell));
                clips.extend(spoken.map_err(|error| error.to_string())?);
                Ok(clips)
            });
            let tried = || {
                free.map_or(Ok(()), |settings| {
                    sightline_llm::check_voice(&settings, tell).map_err(|error| error.to_string())
                })
            };
            let _ = finish.send(speech.and_then(|speech| tried().map(|()| speech)));
        });
        Self { progress: None, updates, result }
    }

    /// The result, once.
    pub(crate) fn poll(&mut self) -> Option<Result<Speech, String>> {
        self.progress = self.updates.try_iter().last().or(self.progress);
        match self.result.try_recv() {
            Err(TryRecvError::Empty) => None,
            received => {
                Some(received.unwrap_or_else(|_| Err("The voice crashed.\nThe terminal has the details.".into())))
            }
        }
    }
}
