//! Attends a sitting's conversations from outside the tick, with the adviser and the sensors.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crossbeam_channel::{Receiver, Sender, unbounded};
use serde::Deserialize;
use serde_json::{Value, json};
use sightline_llm::{Embedder, Settings};
use sightline_model_store::Store;
use sightline_tick::Aide;

use super::{
    sensors,
    task::Home,
    wire::{Beginning, News, Order},
};
use crate::{Adviser, Briefing, Error, Meeting, Memory, Outlets, Server, Turn, Worker, worker};

pub(super) struct Attendant {
    home: Arc<Home>,
    /// Of the personas and the cache.
    folder: PathBuf,
    /// Once a conversation has wanted suggestions; or why there can be none.
    worker: Option<Result<Worker, String>>,
    is_ready: bool,
    /// The present one, with what has been said.
    meeting: Option<(Meeting, Vec<Turn>)>,
    /// The number of the newest query, until it is answered.
    awaited: Option<u64>,
    is_learning: bool,
    /// Anew for each conversation. A sensor sends nothing when it ends.
    news: (Sender<Option<News>>, Receiver<Option<News>>),
    /// How many sensors still read a file.
    reading: usize,
    notices: Vec<String>,
}

impl Attendant {
    pub fn new(home: Arc<Home>, participant: &Path, simulated: bool) -> Self {
        let shared = home.stores[1].as_ref().filter(|_| !simulated).map(|memory| home.folder.join(memory));
        let folder = shared.unwrap_or(participant.into());
        let (worker, is_ready, meeting, awaited, is_learning, reading, notices) = Default::default();
        Self { home, folder, worker, is_ready, meeting, awaited, is_learning, news: unbounded(), reading, notices }
    }

    fn hire(&self) -> Worker {
        let (home, folder, news) = (self.home.clone(), self.folder.clone(), self.news.0.clone());
        Worker::start(move || {
            let (settings, memory) = (Settings::load()?, Memory::open(&folder)?);
            if let Some(cache) = &home.stores[0] {
                memory.copy_warmed(&Memory::open(&home.folder.join(cache))?)?;
            }
            let embedder = Embedder::open(&Store::of(&settings)?, drop)?;
            let mut adviser = Adviser::new(memory, embedder, Box::new(Server::new(&settings)), home.prompts.clone())?;
            let (briefing, notices) = Briefing::fetch(&Outlets::of(&settings));
            notices.into_iter().for_each(|notice| drop(news.send(Some(News::Trouble(notice)))));
            adviser.briefing = briefing;
            Ok::<_, Error>(adviser)
        })
    }

    fn begin(&mut self, Beginning { meeting, sensors, is_scripted, stores }: Beginning) {
        self.rest();
        self.reading = sensors::start(&sensors, &self.home.folder, &self.news.0);
        if stores != self.home.stores {
            let cause = "`cache` and `memory` differ between trials, and only the first trial's are used";
            self.tell(News::Trouble(format!("{cause}\n    Set them once, for the whole study.")));
        }
        if meeting.is_some() && self.worker.is_none() {
            self.worker = Some(Ok(self.hire()));
        }
        // In a study, a trial that is done again must not find its script in the cache and the personas.
        let partner = meeting.as_ref().and_then(|meeting| meeting.partner.as_ref());
        if let (Some(partner), Some(Ok(worker)), true) = (partner, &mut self.worker, is_scripted && stores[1].is_none())
        {
            worker.forget(partner);
        }
        self.meeting = meeting.map(|meeting| (meeting, Vec::new()));
    }

    fn learn(&mut self) {
        let meeting = self.meeting.take();
        self.awaited = None;
        match (meeting, &mut self.worker) {
            (Some((meeting, transcript)), Some(Ok(worker))) => {
                worker.learn(&meeting, &transcript);
                self.is_learning = true;
            }
            (Some(_), _) => self.tell(News::Learned(Vec::new())),
            _ => {}
        }
    }

    fn tell(&self, news: News) {
        drop(self.news.0.send(Some(news)));
    }

    fn take(&mut self, news: worker::News) {
        match news {
            worker::News::Ready => self.is_ready = true,
            worker::News::Advice(advice) => {
                self.awaited.take_if(|awaited| *awaited <= advice.number);
                self.tell(News::Advice(advice));
            }
            worker::News::Learned(learned) => {
                self.is_learning = false;
                self.tell(News::Learned(learned.into_iter().map(|fact| (fact.party, fact.text)).collect()));
            }
            worker::News::Failed(Some(number), error) => {
                self.awaited.take_if(|awaited| *awaited <= number);
                self.tell(News::Unanswered(error.to_string()));
            }
            worker::News::Failed(None, error) => {
                if !self.is_ready {
                    (self.worker, self.awaited) = (Some(Err(error.to_string())), None);
                }
                self.tell(News::Trouble(error.to_string()));
                if std::mem::take(&mut self.is_learning) {
                    self.tell(News::Learned(Vec::new()));
                }
            }
        }
    }
}

impl Aide for Attendant {
    fn obey(&mut self, order: &Value) {
        match (Order::deserialize(order), &mut self.meeting, &mut self.worker) {
            (Ok(Order::Begin(beginning)), ..) => self.begin(*beginning),
            (Ok(Order::Ask(query)), Some((meeting, _)), Some(Ok(worker))) => {
                self.awaited = Some(query.number);
                worker.ask(meeting, *query);
            }
            (Ok(Order::Ask(_)), _, Some(Err(why))) => {
                let unanswered = News::Unanswered(why.clone());
                self.tell(unanswered);
            }
            (Ok(Order::Said(turn)), Some((_, transcript)), _) => transcript.push(turn),
            (Ok(Order::End), ..) => self.learn(),
            _ => {}
        }
    }

    fn poll(&mut self) -> Vec<Value> {
        while let Some(news) = self.worker.as_ref().and_then(|worker| worker.as_ref().ok()?.poll()) {
            self.take(news);
        }
        let news = Vec::from_iter(self.news.1.try_iter());
        self.reading = self.reading.saturating_sub(news.iter().filter(|news| news.is_none()).count());
        self.notices.extend(news.iter().flatten().filter_map(|news| match news {
            News::Unanswered(why) => Some(format!("A suggestion failed: {why}")),
            News::Trouble(why) => Some(why.clone()),
            _ => None,
        }));
        news.iter().flatten().map(|news| json!(news)).collect()
    }

    fn notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    fn is_waiting(&self) -> bool {
        self.awaited.is_some() || self.is_learning || self.reading > 0
    }

    fn rest(&mut self) {
        self.learn();
        (self.news, self.reading) = (unbounded(), 0);
    }
}

/// The worker then waits until the last conversation is learned from.
impl Drop for Attendant {
    fn drop(&mut self) {
        self.learn();
    }
}
