//! The local voice for real, and the faults of the others.

use serde_json::json;
use sightline_dispatch::Dispatcher;
use sightline_llm::{Settings, Speaker, Voicing, check_voice};
use sightline_recording::Record;
use sightline_settings::{Secret, VoiceService};
use sightline_tick::{Command, InputFrame, Needs, Signal, Speak, Spoken, TICK_HZ};

use crate::{
    lab::{Lab, events, has_finished_speaking, said},
    server::{Act, KEY, Server, error, status},
};

fn text(tick: u64, text: &str) -> (u64, Signal) {
    (tick, Signal::Speak(Speak::Text(text.into())))
}

fn end(tick: u64) -> (u64, Signal) {
    (tick, Signal::Speak(Speak::End))
}

fn dispatcher(settings: Settings, voicing: Voicing) -> Dispatcher {
    Dispatcher::new(settings, Needs { voice: true, ..Needs::default() }, voicing)
}

fn openai(server: &Server) -> Settings {
    Settings { voice: VoiceService::OpenAi, ..server.settings() }
}

fn elevenlabs(server: &Server) -> Settings {
    Settings {
        voice: VoiceService::ElevenLabs,
        voice_base_url: server.settings().openai_base_url,
        voice_name: Some("abc123".into()),
        elevenlabs_api_key: Some(Secret::new(KEY)),
        ..Settings::default()
    }
}

#[test]
fn the_real_voice_begins_before_the_text_ends_and_its_sound_is_recorded() {
    check_voice(&Settings::default(), drop).unwrap();
    let mut lab = Lab::new([text(0, "That is a pa"), text(1, "n. It is"), text(6000, " hot."), end(6000)]);
    let sounds = lab.run(&mut dispatcher(Settings::default(), Voicing::Aloud), has_finished_speaking);
    let records = lab.close();
    let said = said(&records);
    assert_eq!(Vec::from_iter(said.iter().map(|(_, line)| line.as_str())), ["That is a pan.", "It is hot.", ""]);
    assert!(said[0].0 < 6000);
    let stored = records.iter().filter_map(|(_, it)| if let Record::Voice(voice) = it { Some(voice) } else { None });
    assert_eq!(Vec::from_iter(stored.map(|voice| (voice.line.clone(), voice.clip().unwrap()))), sounds);
    let (_, clip) = &sounds[1];
    let length_s = clip.samples.len() as f64 / f64::from(clip.rate_hz);
    assert!((0.4..2.5).contains(&length_s) && clip.samples.iter().any(|sample| *sample > 10_000), "{length_s}");
    // The trial was ended as soon as it had heard that all was said.
    assert!((0.1..0.2).contains(&((said[2].0 - said[1].0) as f64 / TICK_HZ as f64 - length_s)));
}

#[test]
fn sentences_take_turns_stand_still_in_a_pause_and_are_interrupted() {
    let stop = (100, Signal::Speak(Speak::Stop));
    let mut lab = Lab::new([text(0, "One. Two three. Never. Nor th"), stop, text(100, "Anew"), end(100)]);
    let mut dispatcher = dispatcher(Settings::default(), Voicing::Silent);
    lab.run(&mut dispatcher, |script| script.ticks == 10);
    lab.command(Command::Pause("A knock".into()));
    (0..500).for_each(|_| drop(dispatcher.tick(&mut lab.session, InputFrame::default())));
    lab.command(Command::Resume);
    lab.run(&mut dispatcher, has_finished_speaking);
    let said = said(&lab.close());
    let since_first = Vec::from_iter(said.iter().take(4).map(|(tick, line)| (tick - said[0].0, line.as_str())));
    assert_eq!(since_first, [(0, "One."), (552, "Two three."), (600, ""), (601, "Anew")]);
}

#[test]
fn a_sentence_that_cannot_be_spoken_is_told_recorded_and_passed_over() {
    let detail = |status: &str| json!({ "detail": { "status": status, "message": format!("No, {KEY}.") } });
    let cases: [(fn(&Server) -> Settings, _, _, _); 6] = [
        (openai, error(401, "invalid_api_key"), 1, "Check OPENAI_API_KEY"),
        (openai, error(500, ""), 3, "status 500"),
        (openai, status(200, "Content-Type: audio/mpeg\r\n", "noise"), 1, "no raw sound"),
        (elevenlabs, status(401, "", detail("quota_exceeded")), 1, "no credit"),
        (elevenlabs, status(400, "", detail("invalid_api_key")), 1, "Check ELEVENLABS_API_KEY"),
        (elevenlabs, status(429, "retry-after: 0\r\n", detail("system_busy")), 3, "limiting the rate"),
    ];
    for (settings, act, attempts, words) in cases {
        let (server, mut lab) = (Server::start(&[act]), Lab::new([text(0, "Hello."), end(0)]));
        let mut dispatcher = dispatcher(settings(&server), Voicing::Aloud);
        assert!(lab.run(&mut dispatcher, has_finished_speaking).is_empty());
        let (told, records) = (dispatcher.notices().concat(), lab.close());
        assert!(told.contains(words) && server.seen.len() == attempts, "{told}");
        assert_eq!(events(&records, "speech_failed")[0]["text"], "Hello.");
        assert!(said(&records).iter().all(|(_, line)| line.is_empty()) && !format!("{records:?} {told}").contains(KEY));
        assert!(check_voice(&settings(&server), drop).unwrap_err().to_string().contains(words));
    }
}

#[test]
fn sound_that_was_cut_is_fetched_again_in_each_service_s_own_way() {
    let sound = |bytes: &[u8]| {
        Act::Send([b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 4\r\n\r\n", bytes].concat())
    };
    let cases: [(fn(&Server) -> Settings, _, _, _); 2] = [
        (
            openai,
            "/v1/audio/speech ",
            "authorization: bearer",
            json!({ "model": "tts-1", "input": "Hello.", "voice": "alloy", "response_format": "pcm" }),
        ),
        (
            elevenlabs,
            "/v1/text-to-speech/abc123/stream?output_format=pcm_24000 ",
            "xi-api-key:",
            json!({ "text": "Hello.", "model_id": "eleven_flash_v2_5" }),
        ),
    ];
    for (settings, path, header, body) in cases {
        let server = Server::start(&[sound(&[1, 0, 0]), sound(&[1, 0, 0, 0xff])]);
        let mut lab = Lab::new([text(0, "Hello."), end(0)]);
        let sounds = lab.run(&mut dispatcher(settings(&server), Voicing::Aloud), has_finished_speaking);
        assert_eq!((sounds[0].1.rate_hz, sounds[0].1.samples.as_slice()), (24_000, [1, -256].as_slice()));
        let seen = server.next();
        assert!(seen.head.contains(path) && seen.head.contains(&format!("{header} {KEY}")), "{}", seen.head);
        assert_eq!(seen.body, body);
    }
}

#[test]
fn an_interruption_hangs_up_on_a_stalled_voice_and_the_queue_is_bounded() {
    let server = Server::start(&[Act::Stall(Vec::new())]);
    let mut speaker = Speaker::new(&openai(&server), Voicing::Aloud);
    speaker.obey(&Speak::Text("Again. ".repeat(67)));
    server.next();
    assert!(matches!(speaker.tick(), Some((Spoken::Failed { sentence, .. }, None)) if sentence == "Again. Again."));
    assert!(speaker.is_waiting() && speaker.tick().is_none());
    speaker.obey(&Speak::Stop);
    server.await_hang_up();
    assert!(!speaker.is_waiting() && speaker.tick().is_none());
}

#[test]
fn a_voice_that_is_not_set_up_or_was_declined_says_what_it_needs() {
    for (voice, words) in
        [(VoiceService::OpenAi, "SIGHTLINE_VOICE_BASE_URL"), (VoiceService::ElevenLabs, "ELEVENLABS_API_KEY")]
    {
        assert!(check_voice(&Settings { voice, ..Settings::default() }, drop).unwrap_err().to_string().contains(words));
    }
    let (mut lab, mut dispatcher) =
        (Lab::new([text(0, "One. Two."), end(0)]), dispatcher(Settings::default(), Voicing::Off));
    lab.run(&mut dispatcher, has_finished_speaking);
    assert_eq!((dispatcher.tally().unspoken, dispatcher.notices().len()), (2, 1));
}
