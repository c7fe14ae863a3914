//! Speaks text as it streams in: a sentence sounds while the next ones are synthesised.

use std::collections::VecDeque;

use crossbeam_channel::{Receiver, Sender, TryRecvError, bounded};
use sightline_settings::Settings;
use sightline_tick::{Clip, Speak, Spoken, TICK_HZ};
use tokio::sync::{
    mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    oneshot,
};

use crate::{sentences::Sentences, service, synthesis::Synthesiser};

/// How many sentences are synthesised ahead. More would be work and money lost at an interruption.
const AHEAD: usize = 2;
/// Minutes of speech.
const MAX_WAITING: usize = 64;
/// The silence after a sentence, as the audio plugin and the replay have it.
const BREATH_S: f64 = 0.125;
/// How long a word takes when no sound is made, as the replay has it.
const WORD_S: f64 = 0.42;

pub(crate) const STOPPED: &str = "the voice's thread has stopped\n    Start Sightline again.";
const DECLINED: &str = "this run goes without speech\n    Start it again with speech, if the study needs that.";
const BEHIND: &str = "the voice is 64 sentences behind\n    Ask the model for shorter answers.";

/// What becomes of text that is to be spoken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Voicing {
    /// The voice of the settings says it.
    Aloud,
    /// It takes as long as saying it would, with no sound: for a simulated participant, who hears the words.
    Silent,
    /// Every sentence fails.
    Off,
}

/// Takes orders, and tells at each tick which sentence is to sound. It never blocks, and plays nothing itself.
pub struct Speaker {
    voicing: Voicing,
    work: UnboundedSender<Work>,
    sentences: Sentences,
    queue: VecDeque<Item>,
    /// Sentences that did not fit into the queue, joined.
    overflow: Option<String>,
    /// How long the current sentence still lasts.
    sounding_ticks: u64,
}

enum Item {
    Sentence(String, Option<Pending>),
    End,
}

/// Dropping it calls the work off.
struct Pending {
    sound: Receiver<Result<Clip, String>>,
    _wanted: oneshot::Sender<()>,
}

struct Work {
    sentence: String,
    sound: Sender<Result<Clip, String>>,
    unwanted: oneshot::Receiver<()>,
}

impl Speaker {
    /// Begins to load the voice.
    pub fn new(settings: &Settings, voicing: Voicing) -> Self {
        let ((work, taken), settings) = (unbounded_channel(), settings.clone());
        if voicing == Voicing::Aloud {
            service::spawn("voice", move || synthesise(settings, taken));
        }
        let (sentences, queue) = Default::default();
        Self { voicing, work, sentences, queue, overflow: None, sounding_ticks: 0 }
    }

    /// After [`Speak::Stop`], it is for the caller to cut short the sound that it is playing.
    pub fn obey(&mut self, order: &Speak) {
        match order {
            Speak::Text(piece) => self.sentences.push(piece).into_iter().for_each(|sentence| self.add(sentence)),
            Speak::End => {
                self.sentences.finish().into_iter().for_each(|sentence| self.add(sentence));
                if !matches!(self.queue.back(), Some(Item::End)) {
                    self.queue.push_back(Item::End);
                }
            }
            Speak::Stop => (self.sentences, self.queue, self.overflow, self.sounding_ticks) = Default::default(),
            _ => {}
        }
        self.work_ahead();
    }

    /// Whether speech is held up by synthesis, which takes real time.
    pub fn is_waiting(&self) -> bool {
        matches!(self.queue.front(), Some(Item::Sentence(_, Some(pending))) if pending.sound.is_empty())
    }

    /// Call it at each tick in which sound goes on. A sentence that begins aloud comes with its sound.
    pub fn tick(&mut self) -> Option<(Spoken, Option<Clip>)> {
        self.sounding_ticks = self.sounding_ticks.saturating_sub(1);
        if let Some(sentence) = self.overflow.take() {
            return Some((Spoken::Failed { sentence, message: BEHIND.into() }, None));
        }
        let sound = match self.queue.front().filter(|_| self.sounding_ticks == 0)? {
            Item::Sentence(_, Some(pending)) => match pending.sound.try_recv() {
                Ok(sound) => sound.map(Some),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => Err(STOPPED.into()),
            },
            _ if self.voicing == Voicing::Off => Err(DECLINED.into()),
            _ => Ok(None),
        };
        let next = self.queue.pop_front()?;
        self.work_ahead();
        Some(match (next, sound) {
            (Item::End, _) => (Spoken::Finished, None),
            (Item::Sentence(sentence, _), Err(message)) => (Spoken::Failed { sentence, message }, None),
            (Item::Sentence(sentence, _), Ok(clip)) => {
                let length_s = clip.as_ref().map(|clip| clip.samples.len() as f64 / f64::from(clip.rate_hz));
                let length_s = length_s.unwrap_or(WORD_S * sentence.split_whitespace().count() as f64);
                self.sounding_ticks = ((length_s + BREATH_S) * TICK_HZ as f64).ceil() as u64;
                (Spoken::Began(sentence), clip)
            }
        })
    }

    fn add(&mut self, sentence: String) {
        if self.queue.len() < MAX_WAITING {
            self.queue.push_back(Item::Sentence(sentence, None));
        } else {
            self.overflow = Some(self.overflow.take().map_or(String::new(), |before| before + " ") + &sentence);
        }
    }

    fn work_ahead(&mut self) {
        for item in self.queue.iter_mut().take(AHEAD).filter(|_| self.voicing == Voicing::Aloud) {
            if let Item::Sentence(sentence, pending @ None) = item {
                let ((send, sound), (wanted, unwanted)) = (bounded(1), oneshot::channel());
                // Work that cannot be sent is dropped, and the sentence fails.
                drop(self.work.send(Work { sentence: sentence.clone(), sound: send, unwanted }));
                *pending = Some(Pending { sound, _wanted: wanted });
            }
        }
    }
}

async fn synthesise(settings: Settings, mut work: UnboundedReceiver<Work>) {
    let voice = Synthesiser::open(&settings, |_| {});
    while let Some(Work { sentence, sound, unwanted }) = work.recv().await {
        let said = async {
            voice.as_ref().map_err(ToString::to_string)?.say(&sentence).await.map_err(|error| error.to_string())
        };
        tokio::select! {
            biased;
            _ = unwanted => {}
            said = said => drop(sound.send(said)),
        }
    }
}
