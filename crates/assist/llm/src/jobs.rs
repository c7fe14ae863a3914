//! The caller's end of the queue of requests.

use std::{collections::BTreeMap, time::Instant};

use crossbeam_channel::{Receiver, TryRecvError, unbounded};
use sightline_settings::Settings;
use sightline_tick::{Fault, Reply, Request};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::{
    queue::{self, Order},
    service,
};

/// Takes requests to the model server on a thread of its own. Each that is not cancelled ends in exactly one
/// [`Reply::Done`], by its deadline. Only [`Jobs::wait`] blocks, and dropping cancels all.
pub struct Jobs {
    orders: UnboundedSender<Order>,
    replies: Receiver<Reply>,
    /// The caller's number of each unanswered request, by the queue's, which is never used twice.
    open: BTreeMap<u64, u64>,
    asked: u64,
}

impl Jobs {
    /// If the settings name no server, every request fails with [`Fault::Unconfigured`].
    pub fn new(settings: &Settings) -> Self {
        let ((orders, taken), (reply, replies), settings) = (unbounded_channel(), unbounded(), settings.clone());
        service::spawn("models", move || queue::serve(settings, taken, reply));
        Self { orders, replies, open: BTreeMap::new(), asked: 0 }
    }

    /// Queues a request, in place of any unanswered one of that number.
    pub fn ask(&mut self, id: u64, request: Request) {
        self.cancel(id);
        self.asked += 1;
        self.open.insert(self.asked, id);
        // A thread that is gone shows in the replies.
        drop(self.orders.send(Order::Ask(self.asked, request, Instant::now())));
    }

    /// Gives a request up. No more is heard of it.
    pub fn cancel(&mut self, id: u64) {
        for (number, _) in self.open.extract_if(.., |_, own| *own == id) {
            drop(self.orders.send(Order::Cancel(number)));
        }
    }

    /// How many requests are unanswered.
    pub fn pending(&self) -> usize {
        self.open.len()
    }

    /// The next reply, if one has come.
    pub fn poll(&mut self) -> Option<Reply> {
        self.next(Receiver::try_recv)
    }

    /// Waits for the next reply. `None` once every request is answered.
    pub fn wait(&mut self) -> Option<Reply> {
        self.next(|replies| replies.recv().map_err(|_| TryRecvError::Disconnected))
    }

    fn next(&mut self, receive: impl Fn(&Receiver<Reply>) -> Result<Reply, TryRecvError>) -> Option<Reply> {
        loop {
            let (&oldest, _) = self.open.first_key_value()?;
            let reply = match receive(&self.replies) {
                Ok(reply) => reply,
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => {
                    let message = "the thread that asks models has stopped\n    Start Sightline again.";
                    queue::unsent(oldest, Fault::Server, message.into())
                }
            };
            let own = match reply {
                Reply::Text(number, text) => self.open.get(&number).map(|&id| Reply::Text(id, text)),
                Reply::Done(number, answer) => self.open.remove(&number).map(|id| Reply::Done(id, answer)),
                _ => None,
            };
            if own.is_some() {
                return own;
            }
        }
    }
}
