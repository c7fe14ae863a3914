//! The page, in Chromium as a phone. Pictures of it are left in Cargo's folder for tests, `tmp`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use sightline_phone::Phone;
use sightline_tick::PhoneAct::{self, DoubleTap, Entered, Tap, Typed};
use sightline_tick::{Align, Panel, Report, TAKES_DOUBLE, Tone, WidgetKind};

use crate::{FIRST, late, panel, serve, serve_to, somebody, take, take_late, widget};

const HOSTILE: &str = "<img src=x onerror=alert(1)><b>&amp;</b>";
const KEYWORD: u32 = TAKES_DOUBLE | 1;

struct Participant {
    name: String,
    phone: Phone,
    attempt: Option<(u32, u32)>,
    began: Instant,
    driver: Child,
    answers: BufReader<ChildStdout>,
}

impl Participant {
    fn join() -> Self {
        let python = std::env::var_os("SIGHTLINE_PYTHON");
        let name = somebody();
        let phone = serve_to(&name);
        let mut driver = Command::new(python.expect("set SIGHTLINE_PYTHON to a Python with playwright"))
            .args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser.py"), phone.url()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("Python starts");
        let answers = BufReader::new(driver.stdout.take().expect("it is piped"));
        let mut participant = Self { name, phone, attempt: FIRST, began: Instant::now(), driver, answers };
        participant.answer("opening the page");
        participant
    }

    /// Gives the last command's value.
    fn does(&mut self, commands: &[&str]) -> String {
        commands.iter().fold(String::new(), |_, command| {
            writeln!(self.driver.stdin.as_ref().expect("it is piped"), "{command}").expect("the driver runs");
            self.answer(command)
        })
    }

    fn answer(&mut self, command: &str) -> String {
        let mut line = String::new();
        self.answers.read_line(&mut line).expect("the driver runs");
        line.strip_prefix("ok").unwrap_or_else(|| panic!("{command}: {line}")).trim().into()
    }

    fn sees(&mut self, title: &str, keyword: u32, field: (u32, &str)) {
        self.phone.show(self.attempt, Some(&notes(title, keyword, field)));
        self.does(&[&format!("expect {title}")]);
    }

    fn photograph(&mut self, name: &str) {
        self.does(&[&format!("screenshot {}/phone-{name}.png", env!("CARGO_TARGET_TMPDIR"))]);
    }

    fn now_us(&self) -> u64 {
        self.began.elapsed().as_micros() as u64
    }

    /// What arrives up to `last`, and the time of that.
    fn until(&self, last: &PhoneAct) -> (Vec<PhoneAct>, u64) {
        let (mut inputs, began) = (Vec::new(), Instant::now());
        loop {
            inputs.extend(take(&self.phone, self.now_us()));
            if let Some(time_us) = inputs.iter().find(|input| input.act == *last).map(|input| input.time_us) {
                return (inputs.into_iter().map(|input| input.act).collect(), time_us);
            }
            assert!(began.elapsed().as_secs() < 30, "{last:?} never came, only {inputs:?}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Checks that exactly `reports` arrive too late, and that the trial gets none of it.
    #[track_caller]
    fn sent_late(&mut self, reports: &[Report]) {
        while self.does(&["eval import('./outbox.js').then(outbox => outbox.unsent.length)"]) != "0" {}
        assert_eq!((take(&self.phone, 0), take_late(&self.phone)), (Vec::new(), reports.to_vec()));
    }

    fn scans(&mut self, title: &str) {
        self.does(&[&format!("open {}", self.phone.url())]);
        self.sees(title, KEYWORD, (2, ""));
    }

    /// Checks that exactly `acts` arrive, and gives the time of the last.
    #[track_caller]
    fn sent(&self, acts: &[PhoneAct]) -> u64 {
        let (arrived, time_us) = self.until(&acts[acts.len() - 1]);
        assert_eq!(arrived, acts);
        time_us
    }
}

impl Drop for Participant {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        _ = self.driver.wait();
    }
}

fn notes(title: &str, keyword: u32, (id, typed): (u32, &str)) -> Panel {
    let text = |text: &str| WidgetKind::Text { text: text.into(), em: 0.004, align: Align::Left, bold: true };
    let button =
        |id, label: &str, selected| WidgetKind::Button { id, label: label.into(), em: 0.004, selected, hovered: false };
    panel(vec![
        widget([3.0, 2.0, 64.0, 8.0], Tone::Normal, text(title)),
        widget([3.0, 12.0, 64.0, 22.0], Tone::Normal, WidgetKind::Field { id, text: typed.into(), em: 0.002 }),
        widget([3.0, 38.0, 31.0, 14.0], Tone::Normal, button(keyword, "city", false)),
        widget([8.0, 50.0, 21.0, 0.6], Tone::Accent, WidgetKind::Bar { fraction: 1.0 }),
        widget([36.0, 38.0, 31.0, 14.0], Tone::Normal, button(2, "rally", true)),
        widget([41.0, 50.0, 21.0, 0.6], Tone::Accent, WidgetKind::Bar { fraction: 1.0 }),
        widget([3.0, 54.0, 31.0, 14.0], Tone::Quiet, button(3, "off", false)),
        widget([36.0, 54.0, 31.0, 14.0], Tone::Good, button(4, "electroencephalography", false)),
        widget([3.0, 72.0, 64.0, 30.0], Tone::Quiet, text(&"A sentence that is far too long. ".repeat(12))),
        widget([3.0, 106.0, 64.0, 8.0], Tone::Alert, text(HOSTILE)),
        widget([3.0, 119.0, 64.0, 2.0], Tone::Normal, WidgetKind::Bar { fraction: 0.4 }),
    ])
}

fn typed(text: &str) -> PhoneAct {
    Typed(text.into())
}

fn entered(text: &str) -> PhoneAct {
    Entered(text.into())
}

/// One browser goes through it all, since starting one takes longer than any part.
#[test]
fn a_participant_takes_notes() {
    let mut participant = Participant::join();
    participant.does(&["expect Connected. Keep this page open."]);
    assert!(participant.phone.is_connected());
    for part in [
        reads,
        taps,
        types,
        loses_the_connection,
        reloads,
        is_skipped_while_offline,
        counts_down_offline,
        outlasts_the_session,
    ] {
        part(&mut participant);
    }
}

fn reads(it: &mut Participant) {
    it.sees("Notes", KEYWORD, (1, ""));
    it.photograph("panel");
    it.does(&[&format!("expect {HOSTILE}")]);
    assert_eq!(it.does(&["eval document.querySelectorAll('img, b').length"]), "0");
    let fits = "s => s.offsetHeight <= s.parentNode.clientHeight + 1 && s.scrollWidth <= s.clientWidth";
    assert_eq!(it.does(&[&format!("eval [...document.querySelectorAll('span')].every({fits})")]), "true");
    assert_eq!(it.does(&["eval field.style.fontSize"]), "\"16px\"");
}

fn taps(it: &mut Participant) {
    it.does(&["tap off", "tap rally", "tap city"]);
    let tapped_us = it.now_us();
    assert!(it.sent(&[Tap(2), Tap(KEYWORD)]) < tapped_us + 250_000, "a tap is not dated to the end of its wait");
    it.does(&["double city"]);
    it.sent(&[DoubleTap(KEYWORD)]);
    it.does(&["tap city", "tap rally"]);
    it.sent(&[Tap(KEYWORD), Tap(2)]);

    it.does(&["press city"]);
    it.phone.show(FIRST, Some(&notes("Moved", 9, (1, ""))));
    std::thread::sleep(Duration::from_millis(600));
    assert_eq!(it.does(&["eval document.body.innerText.includes('Moved')"]), "false");
    it.does(&["lift", "expect Moved"]);
    it.sent(&[Tap(KEYWORD)]);
}

fn types(it: &mut Participant) {
    it.does(&["type a", "compose b"]);
    it.sees("Redrawn", KEYWORD, (1, "behind"));
    it.does(&["compose bc", "commit bcd", "field abcd", "enter", "field"]);
    it.sent(&[typed("a"), typed("ab"), typed("abc"), typed("abcd"), entered("abcd")]);

    it.does(&["compose on", r"commit one\n", "field"]);
    let (acts, _) = it.until(&entered("one"));
    assert_eq!(acts.iter().filter(|act| matches!(act, Entered(_))).count(), 1, "{acts:?}");

    // The keyboard opens, in a browser that takes it out of the window.
    let height = it.does(&["eval panel.offsetHeight"]);
    it.does(&["resize 390 400"]);
    it.sees("Another field", KEYWORD, (2, "given"));
    assert_eq!(it.does(&["field given", "eval panel.offsetHeight"]), height);
    it.does(&["resize 390 720", &format!("commit {}", "x".repeat(2500)), "enter"]);
    it.until(&entered(&format!("given{}", "x".repeat(1995))));
    it.does(&[&format!("commit {HOSTILE}"), "enter"]);
    it.sent(&[typed(HOSTILE), entered(HOSTILE)]);

    // An input that the server refuses takes no other with it.
    it.does(&["eval import('./link.js').then(link => [5, 6, -1, 7].forEach(tap => link.send({tap}, Date.now())))"]);
    it.sent(&[Tap(5), Tap(6), Tap(7)]);
    it.does(&["expect could not be sent"]);
}

fn loses_the_connection(it: &mut Participant) {
    it.does(&["offline", "type hi", "expect Reconnecting…"]);
    it.photograph("offline");
    let before_us = it.now_us();
    it.does(&["enter"]);
    let after_us = it.now_us();
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(take(&it.phone, 0), []);
    it.does(&["online"]);
    let time_us = it.sent(&[typed("h"), typed("hi"), entered("hi")]);
    assert!((before_us - 50_000..after_us + 500_000).contains(&time_us), "{before_us} {time_us} {after_us}");
}

fn reloads(it: &mut Participant) {
    it.does(&["block inputs", "type a", "enter", "type b", "reload", "field b", "type c", "unblock"]);
    it.sent(&[typed("a"), entered("a"), typed("b"), typed("bc")]);

    // In a pause, the server has the keystroke and the panel does not.
    it.does(&["type d"]);
    while it.does(&["eval localStorage.length"]) != "0" {}
    it.does(&["reload", "field bcd"]);
    it.sent(&[typed("bcd")]);
    it.sees("Resumed", KEYWORD, (2, "the panel's"));
    it.does(&["reload", "field the panel's"]);
}

fn counts_down_offline(it: &mut Participant) {
    it.sees("Noch 26 s", 1, (90, ""));
    it.sees("Noch 25 s", 1, (90, ""));
    it.sees("Noch 24 s", 1, (90, ""));
    it.does(&["offline", "expect Reconnecting…", "expect Noch 20 s", "online"]);
    it.sees("Noch 19 s", 1, (90, ""));
}

fn is_skipped_while_offline(it: &mut Participant) {
    it.does(&["offline", "expect Reconnecting…"]);
    it.attempt = Some((2, 1));
    it.phone.show(it.attempt, Some(&notes("Next trial", KEYWORD, (2, ""))));
    // The phone still shows the trial before, whose field has the same id.
    it.does(&["commit  note", "enter", "commit half", "expect Not sent yet: the panel's note"]);
    assert_eq!(
        it.does(&["eval document.getElementById('unsent').getBoundingClientRect().bottom < innerHeight / 2"]),
        "true"
    );
    it.does(&["online", "expect Next trial", "field"]);
    it.sent_late(&[late(1, 1, Some("the panel's note"), true), late(1, 1, Some("half"), false)]);
    it.does(&["commit own", "enter"]);
    it.sent(&[typed("own"), entered("own")]);
}

fn outlasts_the_session(it: &mut Participant) {
    let address = |phone: &Phone| phone.url().split('/').nth(2).expect("a URL has a host").to_owned();
    let usual = address(&it.phone);
    it.phone = serve();
    it.does(&["expect Reconnecting…", "commit last words", "enter"]);
    it.phone = Phone::serve(Some(&usual), "somebody else").expect("the port is free again");
    it.does(&["expect This link is out of date", "expect last words"]);
    it.photograph("stale");
    it.scans("Another person");
    it.sent_late(&[]);

    // Their own next sitting has their port, and even the same numbers do not make its trial the earlier one.
    it.phone = serve();
    it.phone = serve_to(&it.name);
    assert_eq!(address(&it.phone), usual);
    it.scans("Continued");
    it.sent_late(&[late(2, 1, Some("last words"), true)]);

    // The program is killed in a pause, with a note that it has been sent and has not recorded.
    it.does(&["offline", "expect Reconnecting…", "commit in the pause", "enter"]);
    it.phone.set_paused(true);
    it.does(&["online", "expect Paused. Please wait."]);
    while it.does(&["eval import('./outbox.js').then(outbox => outbox.unsent.length)"]) != "0" {}
    it.phone = serve();
    it.phone = serve_to(&it.name);
    it.scans("Continued again");
    it.sent_late(&[late(2, 1, Some("in the pause"), true)]);

    it.phone.set_paused(true);
    it.does(&["expect Paused. Please wait."]);
    it.phone.end();
    it.does(&["expect The session is over"]);
    it.phone = serve();
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(it.does(&["eval document.body.innerText.trim()"]), "\"The session is over. You can close this page.\"");
}
