//! A command of this very program, run for a button. It is a process of its own, so that none can end the window.

use std::{
    env,
    ffi::OsString,
    io::{self, BufRead, BufReader},
    process::{ChildStdin, Command, Stdio},
    thread,
};

use crossbeam_channel::{Receiver, unbounded};

/// With this variable set, a command stops when its standard input is closed, and reports its progress in lines.
pub const ATTACHED: &str = "SIGHTLINE_ATTACHED";
/// Begins such a line on standard error. There follow what is done, what there is to do, and what it is doing.
pub const PROGRESS: &str = "progress: ";

/// Dropping it stops the command.
pub(super) struct Errand {
    leash: Option<ChildStdin>,
    news: Receiver<News>,
    /// What it is doing, and the share that is done.
    pub progress: (String, Option<f32>),
}

pub(super) struct Ended {
    pub has_succeeded: bool,
    /// Its standard output.
    pub printed: String,
    /// Its notes and errors.
    pub told: String,
}

enum News {
    Progress(String, f32),
    Ended(Ended),
}

impl Errand {
    pub fn start(doing: &str, arguments: Vec<OsString>) -> Self {
        let (send, news) = unbounded();
        let failed = |cause: io::Error| Ended {
            has_succeeded: false,
            printed: String::new(),
            told: format!("Sightline could not start this command: {cause}"),
        };
        let spawned = env::current_exe().and_then(|program| {
            let mut command = Command::new(program);
            command.args(arguments).env(ATTACHED, "1");
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
        });
        let mut leash = None;
        match spawned {
            Err(cause) => drop(send.send(News::Ended(failed(cause)))),
            Ok(mut child) => {
                leash = child.stdin.take();
                let (output, errors) = (child.stdout.take(), child.stderr.take());
                let printed = thread::spawn(|| output.and_then(|output| io::read_to_string(output).ok()));
                thread::spawn(move || {
                    let mut told = String::new();
                    for line in
                        errors.into_iter().flat_map(|errors| BufReader::new(errors).lines()).map_while(Result::ok)
                    {
                        match progress(&line) {
                            Some(progress) => drop(send.send(progress)),
                            None => told += &format!("{line}\n"),
                        }
                    }
                    let printed = printed.join().ok().flatten().unwrap_or_default();
                    let ended = child.wait().map(|status| Ended { has_succeeded: status.success(), printed, told });
                    drop(send.send(News::Ended(ended.unwrap_or_else(failed))));
                });
            }
        }
        Self { leash, news, progress: (doing.into(), None) }
    }

    /// It still ends, once it has cleared up.
    pub fn cancel(&mut self) {
        self.leash = None;
    }

    pub fn is_cancelled(&self) -> bool {
        self.leash.is_none()
    }

    /// Gives its end, once.
    pub fn follow(&mut self) -> Option<Ended> {
        loop {
            match self.news.try_recv().ok()? {
                News::Progress(doing, share) => self.progress = (doing, Some(share)),
                News::Ended(ended) => return Some(ended),
            }
        }
    }
}

fn progress(line: &str) -> Option<News> {
    let mut parts = line.strip_prefix(PROGRESS)?.splitn(3, ' ');
    let (done, total) = (parts.next()?.parse::<f32>().ok()?, parts.next()?.parse::<f32>().ok()?);
    Some(News::Progress(format!("{}: {done} of {total}", parts.next()?), done / total.max(1.0)))
}
