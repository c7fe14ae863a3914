//! Sound that does not wait: a slow model, a failing one, and the recording's clock.

use std::{
    thread,
    time::{Duration, Instant},
};

use crossbeam_channel::{Receiver, bounded};
use sightline_speech_to_text::{Error, Event, Feed, Input, Listener, MAX_BACKLOG, Recogniser, Word};
use sightline_tick::{Heard, InputFrame, Report};
use tempfile::NamedTempFile;

use crate::{PATIENCE, Probe, RATE_HZ, Told, assert_near, seconds, silence, spoken, write};

/// Stands still until its gate is dropped.
struct Stuck(Receiver<()>, Probe);

impl Recogniser for Stuck {
    fn recognise(&mut self, sound: &[f32]) -> Result<Vec<Word>, Error> {
        let _ = self.0.recv_timeout(PATIENCE);
        self.1.recognise(sound)
    }
}

/// A phrase at the start of every third second, and the phrase's length.
fn phrases(count: usize) -> (NamedTempFile, f64) {
    let (file, mut sound) = (NamedTempFile::new().unwrap(), spoken("turn the heat down"));
    let length_s = sound.len() as f64 / RATE_HZ as f64;
    sound.resize(3 * RATE_HZ, 0.0);
    write(file.path(), &[sound.repeat(count), silence(0.1)].concat());
    (file, length_s)
}

fn wait_until(mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < PATIENCE);
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_backlog_is_reported_and_made_up_and_sentences_keep_their_true_times() {
    let ((file, length_s), (gate, shut)) = (phrases(3), bounded(0));
    let load = || Ok(Stuck(shut, Probe::default()));
    let (began, mut feed) = (Instant::now(), Feed::new(Listener::with(Input::Playing(file.path().into()), "en", load)));
    let mut frame = InputFrame::default();
    let mut until = |news: &str| {
        wait_until(|| {
            feed.add_to(&mut frame, 100_000_000 + began.elapsed().as_micros() as u64);
            frame.reports.contains(&Report::Device { what: "transcription".into(), value: news.into() })
        });
    };
    until("behind");
    drop(gate);
    until("caught up");
    until("the sound is over");
    let spans_s = frame.heard.iter_mut().filter_map(Heard::times_us).map(|times| times.map(|time| seconds(*time)));
    assert_near(&Vec::from_iter(spans_s), &[100.0, 103.0, 106.0].map(|start_s| [start_s, start_s + length_s]), 0.6);
    assert!(!frame.heard.iter().any(|heard| matches!(heard, Heard::Lost { .. })) && feed.fault().is_none());
}

#[test]
fn too_long_a_backlog_is_given_up_and_every_phrase_is_either_heard_or_announced_as_lost() {
    let ((file, length_s), (gate, shut)) = (phrases(13), bounded(0));
    let listener = Listener::with(Input::Playing(file.path().into()), "en", || Ok(Stuck(shut, Probe::default())));
    wait_until(|| listener.status().backlog > MAX_BACKLOG + Duration::from_secs(2));
    drop(gate);
    let told = Told::until_end(&listener);
    let ([lost], heard) = (&told.lost_s[..], told.spans_s()) else { panic!("{told:?}") };
    assert!(heard[0][0] < 0.2 && heard[heard.len() - 1][1] > 36.0, "{told:?}");
    for middle_s in (0..13).map(|index| f64::from(index) * 3.0 + length_s / 2.0) {
        let covering = heard.iter().chain([lost]).filter(|[start_s, end_s]| (start_s..end_s).contains(&&middle_s));
        assert_eq!(covering.count(), 1, "{middle_s} in {told:?}");
    }
}

#[test]
fn a_model_that_fails_is_a_fault_for_the_operator_and_the_record() {
    struct Failing;
    impl Recogniser for Failing {
        fn recognise(&mut self, _: &[f32]) -> Result<Vec<Word>, Error> {
            Err(Error::Transcription("out of memory".into()))
        }
    }
    let (file, _) = phrases(1);
    let mut feed = Feed::new(Listener::with(Input::Playing(file.path().into()), "en", || Ok(Failing)));
    let mut frame = InputFrame::default();
    wait_until(|| {
        feed.add_to(&mut frame, 0);
        feed.fault().is_some()
    });
    let value = "transcription failed: out of memory".into();
    assert_eq!(frame.reports, [Report::Device { what: "transcription".into(), value }]);
}

#[test]
fn settling_ends_a_sentence_that_has_no_pause_and_says_when_it_has() {
    let file = NamedTempFile::new().unwrap();
    write(file.path(), &spoken(&"turn the heat down and ".repeat(20)));
    let listener = Listener::with(Input::Playing(file.path().into()), "en", || Ok(Probe::default()));
    wait_until(|| listener.status().transcribed > Duration::from_secs(1));
    listener.settle(7);
    let heard = std::iter::from_fn(|| listener.wait(PATIENCE))
        .filter_map(|it| if let Event::Heard(it) = it { Some(it) } else { None });
    let before = Vec::from_iter(heard.take_while(|heard| *heard != Heard::Settled(7)));
    // Whether any words were shown ahead of the sentence depends on the machine's load. If so, they are taken back.
    let is_settled = match &before[..] {
        [.., Heard::Sentence(_), Heard::Partial(rest)] => rest.is_empty(),
        all => matches!(all, [Heard::Sentence(_)]),
    };
    assert!(is_settled, "{before:?}");
    assert!(listener.status().transcribed < Duration::from_secs(20));
}
