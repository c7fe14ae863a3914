//! The caller's end of the queue of requests.

use std::{collections::BTreeMap, io::Cursor, time::Instant};

use crossbeam_channel::{Receiver, TryRecvError, unbounded};
use image::{ImageFormat, RgbImage};
use sightline_settings::Settings;
use sightline_tick::{Fault, Message, Picture, Reply, Request, Role};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::{
    Error,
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

/// Asks the chat model, or else the `vision` model, for a word, which also makes a local server load it.
/// Blocks. Tells how it went.
pub fn check_model(settings: &Settings, vision: bool) -> Result<String, Error> {
    let mut png = Cursor::new(Vec::new());
    RgbImage::new(64, 64).write_to(&mut png, ImageFormat::Png).map_err(|error| Error::Request(error.to_string()))?;
    let picture = vision.then(|| Picture(png.into_inner().into()));
    let message = Message { pictures: Vec::from_iter(picture), ..Message::new(Role::User, "Say one word.") };
    let (mut jobs, mut request) = (Jobs::new(settings), Request::new("check", vec![message]));
    (request.max_tokens, request.deadline) = (16, 2 * request.deadline);
    jobs.ask(0, request);
    let Some(Reply::Done(_, answer)) = std::iter::from_fn(|| jobs.wait()).last() else {
        return Err(Error::Request("no answer".into()));
    };
    match answer.result {
        // A model that has more to say works too.
        Err(failure) if failure.fault != Fault::Cut || answer.cost.reply_tokens.is_none() => {
            Err(Error::Request(failure.message))
        }
        _ => Ok(format!("{} answered in {:.1} s", answer.cost.model, answer.cost.latency_us as f64 / 1e6)),
    }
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
