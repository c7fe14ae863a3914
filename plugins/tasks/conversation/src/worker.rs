//! An adviser on a thread of its own, so that no frame waits.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
};

use crossbeam_channel::{Receiver, Sender, unbounded};

use crate::{Advice, Adviser, Error, Learned, Meeting, Query, Turn};

/// What a [`Worker`] has to tell.
#[derive(Debug)]
pub enum News {
    /// The adviser is made. Queries from before this waited for it.
    Ready,
    /// For [`Pacer::receive`](crate::Pacer::receive).
    Advice(Advice),
    /// What [`Worker::learn`] stored.
    Learned(Vec<Learned>),
    /// Something failed: the query of this number, or else making the adviser or learning.
    Failed(Option<u64>, Error),
}

enum Order {
    /// With its place among all queries, whichever conversation they are of.
    Ask(u64, Meeting, Box<Query>),
    Learn(Meeting, Vec<Turn>),
    Forget(String),
}

/// Of the queries that wait, only the newest is answered. One that is being answered is given up for a finished
/// utterance or a new turn, but not for more unfinished speech or other cues: a slow model would then never answer.
pub struct Worker {
    orders: Option<Sender<Order>>,
    news: Receiver<News>,
    thread: Option<JoinHandle<()>>,
    asked: u64,
    turn: u64,
    /// The last query's words, if they were finished.
    finished: Option<String>,
    /// Queries before this place are no longer wanted.
    wanted_from: Arc<AtomicU64>,
}

impl Worker {
    /// Calls `make` on the new thread.
    pub fn start(make: impl FnOnce() -> Result<Adviser, Error> + Send + 'static) -> Self {
        let ((orders, taken), (tell, news), wanted_from) = (unbounded(), unbounded(), Arc::new(AtomicU64::new(0)));
        let wanted = Arc::clone(&wanted_from);
        let thread = thread::spawn(move || match make() {
            Ok(adviser) => serve(adviser, &taken, &tell, &wanted),
            Err(error) => drop(tell.send(News::Failed(None, error))),
        });
        Self { orders: Some(orders), news, thread: Some(thread), asked: 0, turn: 0, finished: None, wanted_from }
    }

    /// Returns at once.
    pub fn ask(&mut self, meeting: &Meeting, query: Query) {
        self.asked += 1;
        let finished = (!query.is_partial).then(|| query.utterance.clone());
        if self.turn != query.turn || finished.is_some() && finished != self.finished {
            self.wanted_from.store(self.asked, Relaxed);
        }
        (self.turn, self.finished) = (query.turn, finished);
        self.send(Order::Ask(self.asked, meeting.clone(), Box::new(query)));
    }

    /// Ends a conversation: gives up its queries, and has the personas learned. Returns at once.
    pub fn learn(&mut self, meeting: &Meeting, transcript: &[Turn]) {
        self.wanted_from.store(self.asked + 1, Relaxed);
        self.send(Order::Learn(meeting.clone(), transcript.to_vec()));
    }

    /// Has a person erased, if they are known. Returns at once.
    pub fn forget(&mut self, name: &str) {
        self.send(Order::Forget(name.into()));
    }

    /// The next news, if any has come.
    pub fn poll(&self) -> Option<News> {
        self.news.try_recv().ok()
    }

    /// Waits for the next news. `None` if the adviser could not be made.
    pub fn wait(&self) -> Option<News> {
        self.news.recv().ok()
    }

    fn send(&self, order: Order) {
        if let Some(orders) = &self.orders {
            // A thread that is gone has said why.
            drop(orders.send(order));
        }
    }
}

impl Drop for Worker {
    /// Gives up all queries, but waits until what is to be learned is stored.
    fn drop(&mut self) {
        self.wanted_from.store(u64::MAX, Relaxed);
        self.orders = None;
        drop(self.thread.take().map(JoinHandle::join));
    }
}

fn serve(mut adviser: Adviser, orders: &Receiver<Order>, tell: &Sender<News>, wanted_from: &AtomicU64) {
    drop(tell.send(News::Ready));
    let mut waiting = VecDeque::new();
    while let Some(order) = waiting.pop_front().or_else(|| orders.recv().ok()) {
        waiting.extend(orders.try_iter());
        let news = match order {
            Order::Ask(place, ..) if !waiting.is_empty() || place < wanted_from.load(Relaxed) => continue,
            Order::Ask(place, meeting, query) => {
                match adviser.advise(&meeting, &query, &|| place >= wanted_from.load(Relaxed)) {
                    Ok(advice) => News::Advice(advice),
                    Err(Error::GivenUp) => continue,
                    Err(error) => News::Failed(Some(query.number), error),
                }
            }
            Order::Forget(name) => match adviser.memory.forget(&name) {
                Ok(()) => continue,
                Err(error) => News::Failed(None, error),
            },
            Order::Learn(meeting, transcript) => {
                adviser.learn(&meeting, &transcript).map_or_else(|error| News::Failed(None, error), News::Learned)
            }
        };
        drop(tell.send(news));
    }
}
