//! Looks for the headset in a process of its own, since a runtime can hang or crash whoever asks.

use std::{
    env,
    io::{self, BufRead, BufReader},
    process::{Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use crate::{About, NoHeadset, probe::ask_runtime};

/// The program must call [`answer_probe`] when this is its argument.
pub const PROBE_COMMAND: &str = "probe-headset";

/// Asking can start SteamVR, which takes a while.
const PATIENCE: Duration = Duration::from_secs(60);

/// Sets the answer apart from whatever the runtime prints.
const ANSWER: &str = "sightline-headset: ";

/// Asks the active runtime for its headset.
pub fn probe() -> Result<About, NoHeadset> {
    let program = env::current_exe().map_err(|error| NoHeadset::Stopped(error.to_string()))?;
    answer_of(Command::new(program).arg(PROBE_COMMAND), PATIENCE)
}

/// Prints what [`probe`] waits for.
pub fn answer_probe() -> io::Result<()> {
    println!("{ANSWER}{}", serde_json::to_string(&ask_runtime())?);
    Ok(())
}

fn answer_of(command: &mut Command, patience: Duration) -> Result<About, NoHeadset> {
    if env::var_os("XR_LOADER_DEBUG").is_none() {
        // The loader would print each cause again.
        command.env("XR_LOADER_DEBUG", "none");
    }
    let started = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
    let mut child = started.map_err(|error| NoHeadset::Stopped(error.to_string()))?;
    let (output, (sender, answer)) = (child.stdout.take().expect("it is piped"), mpsc::channel());
    thread::spawn(move || {
        let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
        let read = |line: Vec<u8>| serde_json::from_str(String::from_utf8_lossy(&line).split_once(ANSWER)?.1).ok();
        lines.find_map(read).map(|answer| sender.send(answer))
    });
    let answer = answer.recv_timeout(patience);
    // Having answered, it may still hang as it ends.
    drop(child.kill().and_then(|()| child.wait()));
    answer.unwrap_or_else(|silence| {
        Err(NoHeadset::Stopped(match silence {
            RecvTimeoutError::Timeout => format!("nothing came in {} s", patience.as_secs()),
            RecvTimeoutError::Disconnected => "it crashed when it was asked".into(),
        }))
    })
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn answer(script: &str, patience_s: u64) -> Result<String, String> {
        let found = serde_json::to_string(&Ok::<_, NoHeadset>(About { name: "Index".into(), ..About::default() }));
        let mut command = Command::new("sh");
        command.args(["-c", script]).env("FOUND", ANSWER.to_owned() + &found.unwrap());
        answer_of(&mut command, Duration::from_secs(patience_s)).map(|about| about.name).map_err(|why| why.to_string())
    }

    #[test]
    fn a_runtime_that_chatters_and_then_hangs_has_still_answered() {
        assert_eq!(answer(r#"printf 'caf\351\nstarting'; echo "$FOUND"; exec sleep 9000"#, 600).unwrap(), "Index");
    }

    #[test]
    fn a_runtime_that_hangs_or_crashes_before_it_answers_is_named() {
        assert!(answer("exec sleep 9000", 1).unwrap_err().contains("does not answer (nothing came in 1 s)"));
        assert!(answer("kill -KILL $$", 600).unwrap_err().contains("crashed"));
    }
}
