//! A command that a button of the window has started: it reports its progress, and stops when the window lets go of it.

use std::{
    env, io, panic, process,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    thread,
};

use sightline_operator::{ATTACHED, PROGRESS};

use crate::tell;

static IS_CANCELLED: AtomicBool = AtomicBool::new(false);

/// Begins to watch standard input, if the window started this process.
pub fn watch() {
    if env::var_os(ATTACHED).is_some() {
        thread::spawn(|| {
            drop(io::copy(&mut io::stdin(), &mut io::sink()));
            IS_CANCELLED.store(true, SeqCst);
        });
    }
}

/// Tells the window how far the work is. If that is cancelled, this unwinds, which deletes what is half written.
pub fn step(doing: &str, done: u64, total: u64) {
    report(doing, done, total);
    if IS_CANCELLED.load(SeqCst) {
        panic::resume_unwind(Box::new(()));
    }
}

/// Ends the process if the work is cancelled: for work that the same command takes up again.
pub fn exit_if_cancelled() {
    if IS_CANCELLED.load(SeqCst) {
        process::exit(1);
    }
}

/// Only tells the window how far the work is.
pub fn report(doing: &str, done: u64, total: u64) {
    if env::var_os(ATTACHED).is_some() {
        tell(format_args!("{PROGRESS}{done} {total} {doing}"));
    }
}
