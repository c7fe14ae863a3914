//! Tells how a search is going, and lets the listener stop it.

use serde::Serialize;

use crate::error::{Error, Result};

/// What a search is doing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Progress {
    /// Such as `Fetching citations`.
    pub doing: &'static str,
    /// Steps of that which are done.
    pub done: usize,
    /// All its steps, or 0 if it has only one.
    pub total: usize,
}

/// Hears of progress, and answers whether to go on.
pub type Listener<'a> = &'a (dyn Fn(Progress) -> bool + Sync);

pub(crate) fn report(listener: Listener, doing: &'static str, done: usize, total: usize) -> Result<()> {
    listener(Progress { doing, done, total }).then_some(()).ok_or(Error::Stopped)
}
