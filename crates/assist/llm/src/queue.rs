//! Decides which requests are at the server: priorities, deadlines, retries and the queue's bound.

use std::{
    cmp::Reverse,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use crossbeam_channel::Sender;
use serde_json::Value;
use sightline_settings::Settings;
use sightline_tick::{Answer, Cost, Failure, Fault, Priority, Reply, Request};
use tokio::{
    sync::mpsc::UnboundedReceiver,
    task::{AbortHandle, Id, JoinError, JoinSet},
};

use crate::{
    attempt_error::AttemptError,
    chat::{self, Draft, lock},
    dialect::Dialect,
    service::Service,
};

/// How many requests may be unanswered at once.
pub const MAX_REQUESTS: usize = 32;

const LONGEST_DEADLINE: Duration = Duration::from_secs(3600);

pub(crate) enum Order {
    Ask(u64, Request, Instant),
    Cancel(u64),
}

struct Job {
    number: u64,
    request: Request,
    body: Value,
    /// Of its last attempt, or of its next if `is_adapted`.
    dialect: Dialect,
    is_adapted: bool,
    model: String,
    asked: Instant,
    deadline: Instant,
    /// Later than now while it waits to be retried.
    due: Instant,
    attempts: u32,
    retries: u32,
    draft: Arc<Mutex<Draft>>,
    attempt: Option<AbortHandle>,
}

struct Queue {
    settings: Settings,
    service: Arc<Service>,
    /// Oldest first.
    jobs: Vec<Job>,
    attempts: JoinSet<Result<(), AttemptError>>,
    replies: Sender<Reply>,
}

/// Serves orders until their sender is dropped, which also hangs up on the server.
pub(crate) async fn serve(settings: Settings, mut orders: UnboundedReceiver<Order>, replies: Sender<Reply>) {
    let service = match chat::service(&settings) {
        Ok(service) => Arc::new(service),
        Err(error) => {
            while let Some(order) = orders.recv().await {
                if let Order::Ask(number, ..) = order {
                    drop(replies.send(unsent(number, Fault::Unconfigured, error.to_string())));
                }
            }
            return;
        }
    };
    // So that the first request does not wait for it.
    drop(service.client());
    let mut queue = Queue { settings, service, jobs: Vec::new(), attempts: JoinSet::new(), replies };
    loop {
        let wake = queue.advance(Instant::now());
        tokio::select! {
            biased;
            order = orders.recv() => {
                let Some(order) = order else { return };
                // Those of one tick are weighed together.
                for order in std::iter::once(order).chain(std::iter::from_fn(|| orders.try_recv().ok())) {
                    queue.obey(order);
                }
            }
            Some(ended) = queue.attempts.join_next_with_id() => queue.conclude(ended),
            () = tokio::time::sleep_until(wake.into()) => {}
        }
    }
}

/// The end of a request that never reached a server.
pub(crate) fn unsent(number: u64, fault: Fault, message: String) -> Reply {
    Reply::Done(number, Answer { result: Err(Failure { fault, message, text: String::new() }), cost: Cost::default() })
}

impl Queue {
    fn obey(&mut self, order: Order) {
        match order {
            Order::Cancel(number) => self.jobs.retain(|job| job.number != number),
            Order::Ask(number, Request { max_tokens: 0, .. }, _) if !self.service.is_local() || self.places() > 1 => {
                drop(
                    self.replies.send(Reply::Done(number, Answer { result: Ok(String::new()), cost: Cost::default() })),
                );
            }
            Order::Ask(number, request, asked) => match self.job(number, request, asked) {
                Ok(job) => self.admit(job),
                Err((fault, message)) => drop(self.replies.send(unsent(number, fault, message))),
            },
        }
    }

    fn job(&self, number: u64, request: Request, asked: Instant) -> Result<Job, (Fault, String)> {
        let vision = chat::has_pictures(&request);
        let model = chat::model(&self.settings, vision).map_err(|error| (Fault::Unconfigured, error.to_string()))?;
        // Some servers drop a picture that their model cannot take, and answer all the same.
        if vision && self.settings.vision_model.is_none() && !Dialect::of(&self.service, model).sees {
            return Err((Fault::Unconfigured, crate::Error::NoModel("vision", "SIGHTLINE_VISION_MODEL").to_string()));
        }
        let rejected = |cause| (Fault::Rejected, format!("the request {cause}\n    Correct its prompt or its task."));
        Ok(Job {
            number,
            body: chat::body(model, &request).map_err(rejected)?,
            dialect: Dialect::default(),
            is_adapted: false,
            model: model.into(),
            asked,
            deadline: asked + request.deadline.min(LONGEST_DEADLINE),
            due: asked,
            request,
            attempts: 0,
            retries: 0,
            draft: Arc::default(),
            attempt: None,
        })
    }

    /// When the queue is full, the newest of the waiting requests that matter least goes.
    fn admit(&mut self, job: Job) {
        self.jobs.push(job);
        let waiting = self.jobs.iter().enumerate().filter(|(_, job)| job.attempt.is_none());
        let least = waiting.min_by_key(|(at, job)| (job.request.priority, Reverse(*at))).map(|(at, _)| at);
        if let Some(at) = least.filter(|_| self.jobs.len() > MAX_REQUESTS) {
            self.end(at, Err(AttemptError::lasting(Fault::Crowded, format!("is {MAX_REQUESTS} requests behind"))));
        }
    }

    /// Ends what is overdue and sends what is next. Gives the time at which there is more to do.
    fn advance(&mut self, now: Instant) -> Instant {
        while let Some(at) = self.jobs.iter().position(|job| job.deadline <= now) {
            let cause = format!("did not answer within {:?}", self.jobs[at].deadline - self.jobs[at].asked);
            self.end(at, Err(AttemptError::lasting(Fault::Deadline, cause)));
        }
        while let Some((next, priority)) = self.next(now) {
            if self.jobs.iter().filter(|job| job.attempt.is_some()).count() >= self.places() {
                let gives_way = |job: &&mut Job| job.attempt.is_some() && job.request.priority == Priority::Background;
                match self.jobs.iter_mut().rev().find(gives_way) {
                    Some(job) if priority > Priority::Background => job.stop(),
                    _ => break,
                }
            }
            self.send(next);
        }
        let times = self.jobs.iter().map(|job| if job.due > now { job.due } else { job.deadline });
        times.min().unwrap_or(now + LONGEST_DEADLINE)
    }

    /// A server on this machine works on one request at a time, in the order of arrival whatever their priority.
    fn places(&self) -> usize {
        self.settings.parallel_requests.map_or(if self.service.is_local() { 1 } else { 4 }, usize::from)
    }

    fn next(&self, now: Instant) -> Option<(usize, Priority)> {
        let ready = self.jobs.iter().enumerate().filter(|(_, job)| job.attempt.is_none() && job.due <= now);
        ready.map(|(at, job)| (at, job.request.priority)).max_by_key(|&(at, priority)| (priority, Reverse(at)))
    }

    fn send(&mut self, at: usize) {
        let job = &mut self.jobs[at];
        let (number, replies) = (job.number, self.replies.clone());
        let streams = job.request.schema.is_none() && job.request.priority != Priority::Background;
        let tell = streams.then_some(move |piece| drop(replies.send(Reply::Text(number, piece))));
        if !job.is_adapted {
            job.dialect = Dialect::of(&self.service, &job.model);
        }
        (job.draft, job.attempts) = (Arc::new(Draft::new(job.dialect).into()), job.attempts + 1);
        let attempt =
            chat::attempt(self.service.clone(), job.dialect.body(&job.body, &job.request), job.draft.clone(), tell);
        job.attempt = Some(self.attempts.spawn(attempt));
    }

    fn conclude(&mut self, ended: Result<(Id, Result<(), AttemptError>), JoinError>) {
        let crashed = || Err(AttemptError::lasting(Fault::Server, "sent a reply that could not be read"));
        let (id, result) = ended.unwrap_or_else(|error| (error.id(), crashed()));
        // An attempt that was stopped belongs to no job.
        let Some(at) = self.jobs.iter().position(|job| job.attempt.as_ref().is_some_and(|it| it.id() == id)) else {
            return;
        };
        let job = &mut self.jobs[at];
        job.stop();
        if job.request.max_tokens == 0 {
            let is_read = |error: &AttemptError| error.fault == Fault::Cut && !error.passing;
            return self
                .end(at, result.or_else(|it| if is_read(&it) { Ok(()) } else { Err(it) }).map(|()| String::new()));
        }
        let draft = lock(&job.draft);
        let result = result.and_then(|()| chat::was_read_whole(&job.request, draft.prompt_tokens));
        let result = result.and_then(|()| chat::checked(&draft.text, job.request.schema.as_ref()));
        let (thinking, is_untold) = (draft.thinking(), draft.told == 0);
        drop(draft);
        // Text that has been shown or spoken cannot be taken back.
        let attempt_error = result.as_ref().err().filter(|_| is_untold);
        if let Some(next) = attempt_error.and_then(|failure| job.dialect.after(failure, &job.request, thinking)) {
            return (job.dialect, job.is_adapted) = (next, true);
        }
        // Only what the server took is kept, so that no stray refusal changes the requests that follow.
        let was_taken =
            result.as_ref().err().is_none_or(|it| !it.passing && matches!(it.fault, Fault::Cut | Fault::Malformed));
        let learned = job.dialect.seeing(thinking);
        if was_taken && (job.is_adapted || learned != job.dialect) {
            learned.remember(&self.service, &job.model);
        }
        let due = attempt_error
            .and_then(|attempt_error| attempt_error.patience(job.retries))
            .map(|wait| Instant::now() + wait);
        match due.filter(|due| *due < job.deadline) {
            Some(due) => (job.due, job.retries) = (due, job.retries + 1),
            None => self.end(at, result),
        }
    }

    fn end(&mut self, at: usize, result: Result<String, AttemptError>) {
        let job = self.jobs.remove(at);
        let draft = lock(&job.draft);
        let result = result.map_err(|attempt_error| {
            let text = self.service.trimmed(&draft.text).into();
            Failure { fault: attempt_error.fault, message: self.service.explain(&attempt_error), text }
        });
        let since_asked = |time: Instant| (time - job.asked).as_micros() as u64;
        let cost = Cost {
            model: draft.model.clone().unwrap_or_else(|| job.model.clone()),
            attempts: job.attempts,
            first_text_us: draft.first_text.map(since_asked),
            latency_us: since_asked(Instant::now()),
            prompt_tokens: draft.prompt_tokens,
            reply_tokens: draft.reply_tokens,
        };
        drop(self.replies.send(Reply::Done(job.number, Answer { result, cost })));
    }
}

impl Job {
    /// Hangs up, which makes a server stop working on it.
    fn stop(&mut self) {
        self.attempt.take().inspect(|attempt| attempt.abort());
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
    }
}
