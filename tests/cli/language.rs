//! Language models from the command line and from Bevy, with no server or a failing one.

use std::{
    env::consts::EXE_SUFFIX,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use sightline::{
    jobs::{Answered, Ask, JobsPlugin, Settings},
    tick::{Fault, Message, Request, Role},
};

use crate::{Lab, columns};

const KEY: &str = "sk-test-4f9a1c77e2b05d38";

/// The address of a server that refuses every key, and repeats it.
fn refusing_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/v1", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut lines = BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
            let key = lines.find(|line| line.starts_with("authorization")).unwrap_or_default();
            let head = "HTTP/1.1 401 Unauthorized\r\nConnection: close\r\nContent-Length:";
            drop(write!(stream, "{head} {}\r\n\r\n{key}", key.len()));
            lines.for_each(drop);
        }
    });
    address
}

#[test]
fn a_pilot_goes_on_past_a_wrong_key_which_is_told_but_never_shown() {
    let program = Path::new(env!("CARGO_BIN_EXE_sightline")).with_file_name(format!("examples/assistant{EXE_SUFFIX}"));
    let (lab, study) = (Lab::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assistant"));
    let server = refusing_server();
    let settings = [("OPENAI_BASE_URL", server.as_str()), ("OPENAI_API_KEY", KEY), ("SIGHTLINE_CHAT_MODEL", "any")];
    let run = |arguments: &[&str]| {
        let output = Command::new(&program).args(arguments).envs(settings).current_dir(lab.path("")).output().unwrap();
        let told = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success() && !told.contains(KEY), "{told}");
        told
    };
    assert!(run(&["pilot", study, "--participants", "1"]).contains("Bearer [key]\n    Check OPENAI_API_KEY."));
    assert!(run(&["replay", "data/assistant/sim-001/001.mcap", "--verify"]).contains("is verified"));
    assert_eq!(columns(&lab.table("data/assistant/export/trials.csv"), "status first_sound_s"), ["completed "; 2]);
    let events = String::from_utf8(lab.read("data/assistant/export/events.csv")).unwrap();
    assert!(events.matches("model_failed").count() == 2 && !events.contains(KEY), "{events}");
}

#[test]
fn the_built_in_prompts_pass_the_check() {
    assert_eq!(Lab::new().run("check answer keywords", 0).0.matches("no problems in this prompt").count(), 2);
}

#[test]
fn an_entity_that_asks_is_answered_unless_it_stops_asking() {
    let mut app = App::new();
    app.add_plugins(JobsPlugin(Settings::default()));
    let ask = Ask(Request::new("test", vec![Message::new(Role::User, "Hello")]));
    let [despawned, withdrawn, patient] = [(); 3].map(|()| app.world_mut().spawn(ask.clone()).id());
    app.world_mut().despawn(despawned);
    app.world_mut().entity_mut(withdrawn).remove::<Ask>();
    let began = Instant::now();
    while app.world().get::<Answered>(patient).is_none() {
        assert!(began.elapsed() < Duration::from_secs(60));
        app.update();
    }
    let Answered(answer) = app.world().get::<Answered>(patient).unwrap();
    assert_eq!(answer.result.as_ref().unwrap_err().fault, Fault::Unconfigured);
    assert!(app.world().get::<Answered>(withdrawn).is_none());
    assert!(app.world_mut().entity_mut(patient).insert(ask).get::<Answered>().is_none());
}
