//! Both conditions on a phone: by hand-made inputs, and through the server in Chromium.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use sightline_phone::Phone;

use super::*;

impl Bench {
    fn on_phone(&mut self, time_us: u64, act: PhoneAct) {
        self.tick(InputFrame { phone: vec![PhoneInput { time_us, act }], ..InputFrame::default() });
        self.wait(0.6);
    }

    /// Ticks by the clock while a browser at phone size carries out `commands`.
    fn browse(&mut self, commands: &[&str]) {
        let phone = Phone::serve(Some("127.0.0.1"), &commands.concat()).unwrap();
        let mut driver =
            Command::new(std::env::var_os("SIGHTLINE_PYTHON").expect("scripts/test sets SIGHTLINE_PYTHON"));
        driver.args([concat!(env!("CARGO_MANIFEST_DIR"), "/../../../crates/io/phone/tests/browser.py"), phone.url()]);
        let mut driver = driver.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut orders, mut answers) =
            (driver.stdin.take().unwrap(), BufReader::new(driver.stdout.take().unwrap()).lines());
        thread::scope(|scope| {
            let browser = scope.spawn(move || {
                assert_eq!(answers.next().unwrap().unwrap(), "ok");
                for command in commands {
                    // A new screen ignores taps for half a second.
                    thread::sleep(Duration::from_millis(if command.starts_with("tap") { 900 } else { 0 }));
                    writeln!(orders, "{}", command.replace("TMP", env!("CARGO_TARGET_TMPDIR"))).unwrap();
                    let answer = answers.next().unwrap().unwrap();
                    assert!(answer.starts_with("ok"), "{command}: {answer}");
                }
            });
            let began = Instant::now() - Duration::from_micros(self.time_us());
            while !browser.is_finished() {
                thread::sleep(Duration::from_micros(self.time_us()).saturating_sub(began.elapsed()));
                let mut frame = InputFrame::default();
                phone.add_to(&mut frame, self.time_us());
                self.tick(frame);
                phone.show(Some((1, 1)), self.panels().first());
            }
        });
        driver.wait().unwrap();
    }
}

#[test]
fn what_was_typed_in_time_counts_with_its_true_times_however_late_it_arrives() {
    let mut bench =
        Bench::new(json!({ "method": "typing", "time_limit_s": 10, "review_s": 1, "language_model": false }));
    bench.on_phone(bench.time_us(), PhoneAct::Tap(bench.button("Start").0));
    bench.wait(60.0);
    assert!(bench.says("The time is up") && !bench.trial.is_finished());
    bench.on_phone(3_000_000, PhoneAct::Typed("s".into()));
    bench.on_phone(5_000_000, PhoneAct::Typed("ships, harbour".into()));
    bench.on_phone(6_000_000, PhoneAct::Entered("ships, harbour".into()));
    bench.on_phone(6_500_000, PhoneAct::Entered(" ".into()));
    bench.on_phone(7_000_000, PhoneAct::Typed("w".into()));
    bench.on_phone(9_000_000, PhoneAct::Entered("why was it closed".into()));
    bench.on_phone(bench.time_us(), PhoneAct::Tap(bench.button("Go on").0));
    assert!(bench.trial.is_finished());
    assert_eq!(bench.noted(), ["keywords: ships, harbour", "sentence: why was it closed"]);
    let measures =
        ["note_time_s", "note_steps", "keywords_per_note", "quick_share", "display_s"].map(|it| bench.measure(it));
    assert_eq!(measures, [Some(2.5), Some(2.5), Some(2.0), None, None]);
}

#[test]
fn a_late_tap_selects_the_keyword_that_was_under_the_finger() {
    let mut bench = Bench::new(json!({ "method": "phone", "language_model": false }));
    bench.on_phone(bench.time_us(), PhoneAct::Tap(bench.button("Start").0));
    let (city, _) = bench.button("city");
    bench.hear("Four more words came.", "Four more words came");
    bench.on_phone(bench.time_us(), PhoneAct::Tap(city));
    bench.on_phone(bench.time_us(), PhoneAct::DoubleTap(bench.button("city").0));
    assert_eq!(bench.noted(), ["quick: city"]);
}

#[test]
fn a_sentence_that_is_tapped_on_a_screen_from_before_the_last_keyword_is_kept() {
    let mut bench = Bench::new(json!({ "method": "phone", "language_model": false }));
    for label in ["Start", "city"] {
        bench.on_phone(bench.time_us(), PhoneAct::Tap(bench.button(label).0));
    }
    let (words, sentence, _) =
        bench.buttons().into_iter().rfind(|it| it.0.starts_with('“') && it.0.contains("city")).unwrap();
    for id in [bench.button("ships").0, sentence, sentence] {
        bench.on_phone(bench.time_us(), PhoneAct::Tap(id));
    }
    assert_eq!(bench.noted(), [format!("sentence: {}", words.trim_matches(['“', '”']))]);
}

#[test]
fn chromium_takes_and_rates_notes_by_tapping() {
    let mut bench =
        Bench::new(json!({ "method": "phone", "language_model": false, "open_ended": true, "rate_notes": true }));
    bench.browse(&[
        "tap Start",
        "tap ships",
        "expect what",
        "double city",
        "expect “closure”",
        "screenshot TMP/notes-tapping.png",
        "resize 720 340",
        "eval new Promise(done => setTimeout(done, 500))",
        "screenshot TMP/notes-sideways.png",
        "eval for (const it of document.querySelectorAll('button')) if (parseFloat(it.style.fontSize) < 11) throw it.innerText",
        "resize 390 720",
        "offline",
        "tap “closure”",
        "online",
        "expect rallies against the closure (ships)”",
        "double closure",
        "expect Notes 1",
        "tap Notes 1",
        "tap ships, closure",
        "expect Said: The old harbour",
        "screenshot TMP/notes-review.png",
        "tap Back",
        "tap End talk",
        "tap Finish",
        "expect Note 1 of 1",
        "screenshot TMP/notes-rating.png",
    ]);
    assert_eq!(bench.noted(), ["keywords: ships, closure"]);
}

#[test]
fn chromium_types_through_a_dropped_connection_and_edits() {
    let mut bench = Bench::new(json!({ "method": "typing", "language_model": false }));
    bench.browse(&[
        "tap Start",
        "type <b>ships</b>",
        "offline",
        "enter",
        "type why was it shut",
        "online",
        "reload",
        "field why was it shut",
        "enter",
        "expect Notes 2",
        "screenshot TMP/notes-typing.png",
        "tap Notes 2",
        "tap <b>ships</b>",
        "tap Edit",
        "field <b>ships</b>",
        "type !",
        "enter",
        "expect !",
    ]);
    let noted = bench.noted();
    assert_eq!(noted[..2], ["keywords: <b>ships</b>", "sentence: why was it shut"]);
    assert!(noted.len() == 3 && noted[2].contains('!') && bench.measure("notes") == Some(2.0), "{noted:?}");
}
