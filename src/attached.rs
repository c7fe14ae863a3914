//! A command that a button of the window has started: it reports its progress, and stops when the window lets go of it.

use std::{
    env, io, panic, process,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    thread,
};

use sightline_operator::{ATTACHED, PROGRESS};

use crate::tell;

static IS_CANCELLED: AtomicBool = AtomicBool::new(false);
static MAY_STOP_ANYWHERE: AtomicBool = AtomicBool::new(false);

/// Begins to watch standard input, if the window started this process.
pub fn watch() {
    if env::var_os(ATTACHED).is_some() {
        thread::spawn(|| {
            drop(io::copy(&mut io::stdin(), &mut io::sink()));
            IS_CANCELLED.store(true, SeqCst);
            exit_if_it_may();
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

/// Says whether the work from here on leaves nothing half done, so that cancelling may end the process at once.
pub fn may_stop_anywhere(may: bool) {
    MAY_STOP_ANYWHERE.store(may, SeqCst);
    exit_if_it_may();
}

fn exit_if_it_may() {
    if IS_CANCELLED.load(SeqCst) && MAY_STOP_ANYWHERE.load(SeqCst) {
        process::exit(1);
    }
}

/// Only tells the window how far the work is.
pub fn report(doing: &str, done: u64, total: u64) {
    if env::var_os(ATTACHED).is_some() {
        tell(format_args!("{PROGRESS}{done} {total} {doing}"));
    }
}
