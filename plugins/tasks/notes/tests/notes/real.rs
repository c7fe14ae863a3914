//! The real voice, Whisper, and the local language model.

use sightline_llm::Jobs;
use sightline_model_store::Store;
use sightline_text_to_speech::speak;

use super::*;

/// The start of each line that a trial says, in seconds.
fn cues(bench: &mut Bench) -> Vec<(f32, String)> {
    let mut cues = Vec::new();
    while bench.events("talk_ended").is_empty() {
        let first = bench.signals.len();
        bench.tick(InputFrame::default());
        let said = bench.signals[first..]
            .iter()
            .filter_map(|it| if let Signal::Say(lines) = it { Some(lines.join("")) } else { None });
        cues.extend(said.map(|line| (bench.ticks as f32 / 90.0, line)));
    }
    cues
}

#[test]
fn the_voice_ends_each_sentence_in_its_time_and_its_recording_gives_keywords() {
    let cues = cues(&mut Bench::with(json!({ "talk": "bees" }), Value::Null));
    let lines = Vec::from_iter(cues.iter().take(3).map(|(_, line)| line.clone()));
    let clips = speak(&Store::locate(None).unwrap(), None, &lines, |_| {}).unwrap();
    for pair in cues.windows(2).take(3) {
        let clip = &clips[&pair[0].1];
        assert!((clip.samples.len() as f32 / clip.rate_hz as f32) < pair[1].0 - pair[0].0, "{pair:?}");
    }

    let (folder, clip) = (tempfile::tempdir().unwrap(), &clips[&lines[1]]);
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: clip.rate_hz,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let path = folder.path().join("a talk.wav");
    let mut wav = hound::WavWriter::create(&path, spec).unwrap();
    clip.samples.iter().for_each(|sample| wav.write_sample(*sample).unwrap());
    wav.finalize().unwrap();
    let settings = json!({ "talk": path, "language_model": false });
    let mut bench = Bench::with(settings.clone(), Value::Null);
    let (said, sounds) = (self::cues(&mut bench), plan(&settings, "".as_ref()).unwrap().clips().unwrap());
    let length_s = |clip: &Clip| clip.samples.len() as f32 / clip.rate_hz as f32;
    assert!(said[0].1 == sounds[0].0 && (length_s(&sounds[0].1) - length_s(clip)).abs() < 0.1);
    assert!(bench.events("heard")[0]["keywords"].as_array().unwrap().contains(&"workers".into()));
}

#[test]
#[ignore = "needs scripts/local-llm"]
fn the_local_model_gives_words_and_a_sentence_that_pass_the_rules() {
    let (mut bench, mut jobs) = (Bench::new(json!({})), Jobs::new(&sightline_llm::Settings::load().unwrap()));
    bench.click("ships");
    bench.double("city");
    for (id, mut request) in std::mem::take(&mut bench.open) {
        (request.deadline, request.temperature) = (20 * request.deadline, Some(0.0));
        jobs.ask(id, request);
    }
    bench.tick(InputFrame { replies: std::iter::from_fn(|| jobs.wait()).collect(), ..InputFrame::default() });
    let offered = bench.events("offered");
    let by_model = |event: &Value| event["offers"].as_array().unwrap().iter().any(|offer| offer["author"] == "model");
    assert!(offered.len() == 2 && offered.iter().all(by_model), "{offered:?}");
}
