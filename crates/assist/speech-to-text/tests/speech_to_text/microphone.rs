//! The microphone's path, through ALSA and two null sinks of a PulseAudio server of the test's own.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use sightline_speech_to_text::{Event, Input, Listener, microphones, try_microphone};
use sightline_tick::Heard;

use crate::{PATIENCE, TINY, ffmpeg};

const FOLDER: &str = "SIGHTLINE_TEST_SOUND_SERVER";

struct Server(Child);

impl Server {
    fn start(folder: &Path) -> Self {
        let socket = folder.join("socket");
        let _ = fs::remove_file(&socket);
        let mut command = Command::new("pulseaudio");
        command.args(["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=120", "--disable-shm"]);
        for sink in ["desk", "headset"] {
            command.arg(format!("--load=module-null-sink sink_name={sink} rate=48000 norewinds=1"));
        }
        command.arg(format!("--load=module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()));
        let (server, began) = (Self(command.stderr(Stdio::null()).spawn().unwrap()), Instant::now());
        while !socket.exists() {
            assert!(began.elapsed() < PATIENCE, "pulseaudio did not start");
            thread::sleep(Duration::from_millis(20));
        }
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// ALSA is configured through the environment, so this runs again in a process that knows only the virtual devices.
#[sightline_public_data::test]
fn a_chosen_microphone_is_heard_and_its_loss_and_return_are_announced() {
    let reading = sightline_public_data::path!("speech/read_librispeech_1688-142285.flac");
    if let Some(folder) = env::var_os(FOLDER) {
        return listen(&PathBuf::from(folder), &reading);
    }
    let temporary = tempfile::tempdir().unwrap();
    let (folder, config) = (temporary.path(), temporary.path().join("asound.conf"));
    let device =
        |sink| format!("pcm.{sink} {{ type pulse device {sink}.monitor hint.description \"Virtual {sink}\" }}\n");
    fs::write(&config, format!("defaults.namehint.showall off\n{}{}", device("desk"), device("headset"))).unwrap();
    let mut again = Command::new(env::current_exe().unwrap());
    again.args(["microphone::", "--nocapture"]).env(FOLDER, folder).env("ALSA_CONFIG_PATH", config);
    again.env("PULSE_SERVER", format!("unix:{}", folder.join("socket").display()));
    again.envs(["PULSE_RUNTIME_PATH", "PULSE_STATE_PATH", "XDG_CONFIG_HOME"].map(|name| (name, folder)));
    assert!(again.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").status().unwrap().success());
}

fn listen(folder: &Path, reading: &Path) {
    let (model, server) = (TINY.clone(), Server::start(folder));
    assert_eq!(Vec::from_iter(microphones().into_iter().map(|found| found.name)), ["Virtual desk", "Virtual headset"]);
    for (wanted, fault) in
        [("virtual", "desk (Virtual desk), headset"), ("lapel", "no microphone"), ("desk", "silence")]
    {
        let message = try_microphone(Some(wanted)).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }

    let listener = Listener::start(Input::Microphone(Some("desk".into())), model);
    let next = |wanted: &dyn Fn(&Event) -> bool| {
        std::iter::repeat_with(|| listener.wait(PATIENCE).unwrap()).find(wanted).unwrap()
    };
    let works = |id: &'static str| move |event: &Event| matches!(event, Event::Microphone(Ok(found)) if found.id == id);
    next(&works("desk"));
    listener.choose(Some("Virtual HEADSET".into()));
    next(&works("headset"));
    assert!(listener.status().level_db < -90.0);

    let excerpt = folder.join("excerpt.wav");
    ffmpeg(reading, "-ss 59.5 -to 63.6", &excerpt);
    let mut playing = Command::new("paplay").arg("--device=headset").arg(excerpt).spawn().unwrap();
    let mut loudest_db = f32::MIN;
    while playing.try_wait().unwrap().is_none() {
        loudest_db = loudest_db.max(listener.status().level_db);
        thread::sleep(Duration::from_millis(20));
    }
    assert!((-25.0..-5.0).contains(&loudest_db), "{loudest_db} dB");
    next(
        &|event| matches!(event, Event::Heard(Heard::Sentence(heard)) if heard.keywords.contains(&"miserable".into())),
    );

    drop(server);
    next(&|event| matches!(event, Event::Microphone(Err(fault)) if fault.contains("Virtual headset")));
    let _server = Server::start(folder);
    next(&works("headset"));
    next(&|event| matches!(event, Event::Heard(Heard::Lost { start_us, end_us }) if end_us - start_us > 500_000));
}
