//! A few pieces of work at a time, each on a thread of its own.

use std::{
    collections::VecDeque,
    panic,
    thread::{self, JoinHandle},
};

/// Dropping it waits for all, so that no file is written after an export has failed.
pub(crate) struct Crew<T> {
    running: VecDeque<JoinHandle<T>>,
}

impl<T: Send + 'static> Crew<T> {
    pub fn new() -> Self {
        Self { running: VecDeque::new() }
    }

    /// If all threads are taken, it waits for the oldest piece, and gives its result.
    pub fn start(&mut self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let oldest = if self.running.len() < crate::threads() { None } else { self.oldest() };
        self.running.push_back(thread::spawn(work));
        oldest
    }

    /// Waits for the oldest piece that is left.
    pub fn oldest(&mut self) -> Option<T> {
        Some(self.running.pop_front()?.join().unwrap_or_else(|it| panic::resume_unwind(it)))
    }
}

impl<T> Drop for Crew<T> {
    fn drop(&mut self) {
        self.running.drain(..).for_each(|thread| drop(thread.join()));
    }
}
