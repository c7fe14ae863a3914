//! For a study that listens: the model's download, the sound check before the run, and the console's account of it.

use std::thread;

use bevy_egui::egui::{self, Color32, RichText};
use crossbeam_channel::{Receiver, TryRecvError, unbounded};
use sightline_settings::Settings;
use sightline_speech_to_text::{Feed, Input, Listener, SpeechModel, Status};
use sightline_tick::{Heard, InputFrame, Report, Signal};

use crate::{
    microphones::{self, Microphones},
    tell,
    theme::{self, ALERT, GOOD, INK, WARNING, fact},
};

pub(crate) struct Hearing {
    /// The operator has seen it work, and lets the run start.
    pub(crate) is_checked: bool,
    settings: Settings,
    /// The smaller model, until fetching has shown which one this machine keeps up with.
    model: SpeechModel,
    state: State,
    microphones: Microphones,
    /// The last sentence, and the words since.
    words: [String; 2],
    lost_us: u64,
}

enum State {
    /// With the bytes so far and in all.
    Fetching(Receiver<Fetch>, Option<(u64, u64)>),
    Listening(Feed),
    Failed(String),
}

enum Fetch {
    Progress(u64, u64),
    Over(Result<SpeechModel, String>),
}

impl Hearing {
    /// Fails if the settings name no usable model or language.
    pub(crate) fn start(settings: &Settings) -> Result<Self, String> {
        let model = SpeechModel::choose(settings).map_err(|error| error.to_string())?;
        Ok(Self {
            is_checked: false,
            state: State::fetch(settings.clone()),
            settings: settings.clone(),
            model,
            microphones: Microphones::wanting(settings.microphone.clone()),
            words: Default::default(),
            lost_us: 0,
        })
    }

    /// For the recording's header.
    pub(crate) fn devices(&self) -> impl Iterator<Item = (String, String)> {
        let microphone = self.status().and_then(|status| status.microphone?.ok());
        let microphone = microphone.map(|microphone| ("microphone".into(), microphone.name));
        microphone.into_iter().chain([("transcription".into(), self.model.to_string())])
    }

    /// Adds what has been heard to a tick's frame. `now_us` is the present on the recording's clock.
    pub(crate) fn add_to(&mut self, frame: &mut InputFrame, now_us: u64) {
        self.state.advance(&mut self.model, &mut self.settings, &self.microphones.wanted);
        let State::Listening(feed) = &mut self.state else { return };
        let reported = frame.reports.len();
        feed.add_to(frame, now_us);
        for report in &frame.reports[reported..] {
            if let Report::Device { what, value } = report {
                tell(&format!("{what}: {value}"));
            }
        }
        for heard in &frame.heard {
            match heard {
                Heard::Partial(words) => self.words[1].clone_from(words),
                Heard::Sentence(sentence) => self.words = [sentence.text.clone(), String::new()],
                Heard::Lost { start_us, end_us } if self.is_checked => {
                    self.lost_us += end_us - start_us;
                    tell(&format!("{:.1} s of sound were not transcribed", (end_us - start_us) as f64 / 1e6));
                }
                _ => {}
            }
        }
    }

    /// Carries out a signal if it is for the microphone.
    pub(crate) fn obey(&self, signal: &Signal) {
        if let (Signal::Settle(number), State::Listening(feed)) = (signal, &self.state) {
            feed.listener().settle(*number);
        }
    }

    /// Why nothing can be heard: the cause, then the remedy.
    pub(crate) fn fault(&self) -> Option<String> {
        match &self.state {
            State::Fetching(..) => None,
            State::Listening(feed) => feed.fault(),
            State::Failed(cause) => Some(cause.clone()),
        }
    }

    pub(crate) fn works(&self) -> bool {
        self.fault().is_none() && self.status().is_some_and(|status| status.is_ready && status.microphone.is_some())
    }

    /// For the banner, which shows while the console is shut too.
    pub(crate) fn warning(&self) -> Option<String> {
        let behind = |status: Status| format!("Transcription is {} s behind", status.backlog.as_secs());
        self.fault().map(|_| "Nothing can be heard".into()).or(self.status().filter(Status::is_behind).map(behind))
    }

    fn status(&self) -> Option<Status> {
        if let State::Listening(feed) = &self.state { Some(feed.listener().status()) } else { None }
    }

    pub(crate) fn show(&mut self, ui: &mut egui::Ui) {
        let status = self.status();
        let in_use = status.as_ref().and_then(|status| status.microphone.clone());
        if let (Some(chosen), State::Listening(feed)) =
            (self.microphones.choose(ui, in_use.clone().and_then(Result::ok)), &self.state)
        {
            feed.listener().choose(chosen);
        }
        microphones::meter(ui, status.as_ref().map(|status| status.level_db));

        let fault = self.fault();
        let (doing, colour) = self.doing(status.as_ref(), fault.is_some());
        fact(ui, "Transcription", doing, colour);
        if self.lost_us > 0 {
            fact(ui, "Not transcribed", format!("{:.1} s in all", self.lost_us as f64 / 1e6), WARNING);
        }
        if let Some(words) = self.words.iter().rfind(|words| !words.is_empty()) {
            ui.add(egui::Label::new(RichText::new(words).weak()).truncate());
        }
        if let Some(fault) = fault {
            theme::error(ui, &fault);
            // A microphone is tried again by itself.
            if in_use != Some(Err(fault)) && ui.button("Try listening again").clicked() {
                self.state = State::fetch(self.settings.clone());
            }
        }
    }

    fn doing(&self, status: Option<&Status>, has_failed: bool) -> (String, Color32) {
        match (&self.state, status) {
            _ if has_failed => ("nothing can be heard".into(), ALERT),
            (State::Fetching(_, Some((done, total))), _) => {
                (format!("downloading Whisper, once only: {} of {} MB", done / 1_000_000, total / 1_000_000), INK)
            }
            (_, Some(status)) if status.is_ready && status.is_behind() => {
                (format!("{} s behind", status.backlog.as_secs()), ALERT)
            }
            (_, Some(status)) if status.is_ready => ("keeping up".into(), GOOD),
            _ => ("loading Whisper".into(), INK),
        }
    }
}

impl State {
    fn fetch(settings: Settings) -> Self {
        let (send, news) = unbounded();
        thread::spawn(move || {
            let fetched =
                SpeechModel::fetch_for_live(&settings, |done, total| drop(send.send(Fetch::Progress(done, total))));
            drop(send.send(Fetch::Over(fetched.map_err(|error| error.to_string()))));
        });
        Self::Fetching(news, None)
    }

    fn advance(&mut self, model: &mut SpeechModel, settings: &mut Settings, microphone: &Option<String>) {
        while let Self::Fetching(news, progress) = self {
            match news.try_recv() {
                Ok(Fetch::Progress(done, total)) => *progress = Some((done, total)),
                Ok(Fetch::Over(Ok(fetched))) => {
                    // Trying again must not bring another model.
                    settings.whisper_model.get_or_insert_with(|| fetched.name());
                    *model = fetched;
                    let listener = Listener::start(Input::Microphone(microphone.clone()), model.clone());
                    *self = Self::Listening(Feed::new(listener));
                }
                Ok(Fetch::Over(Err(cause))) => {
                    tell(&cause);
                    *self = Self::Failed(cause);
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    *self = Self::Failed("The download crashed.\nThe terminal has the details.".into());
                }
            }
        }
    }
}

/// Keeps all of a study's participants to the Whisper that the first had, unless that was a file of the user's. Gives
/// what to tell the operator, if the settings name another.
pub(crate) fn hold(machine: &mut Settings, held: Option<&str>) -> Option<String> {
    let held = held.filter(|held| sightline_model_store::WHISPERS.iter().any(|it| it.published.name == *held))?;
    let named = machine.whisper_model.replace(held.into())?;
    let remedy = format!("To start afresh with {named}, name another data folder.");
    (!held.ends_with(&named.to_lowercase()))
        .then(|| format!("Earlier participants were transcribed by {held}, so this study keeps it.\n    {remedy}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_study_under_way_keeps_its_whisper() {
        let held = |named: Option<&str>, held| {
            let mut machine = Settings { whisper_model: named.map(Into::into), ..Settings::default() };
            let is_told = hold(&mut machine, held).is_some();
            (machine.whisper_model.unwrap_or_default(), is_told)
        };
        assert_eq!(held(None, None), (String::new(), false));
        assert_eq!(held(None, Some("whisper-base")), ("whisper-base".into(), false));
        assert_eq!(held(Some("Base"), Some("whisper-base")), ("whisper-base".into(), false));
        assert_eq!(held(Some("small"), Some("whisper-base")), ("whisper-base".into(), true));
        assert_eq!(held(Some("C:/mine.bin"), Some("mine.bin")), ("C:/mine.bin".into(), false));
    }
}
