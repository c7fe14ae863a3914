//! The phone's server, over HTTP and in a browser.

mod browser;
mod http;

use bevy_math::{Rect, Vec2};
use sightline_phone::Phone;
use sightline_tick::{InputFrame, PHONE_PANEL, Panel, PhoneInput, Pose, Report, Tone, Widget, WidgetKind};

const NOW_US: u64 = 1_000_000_000;

/// A trial and an attempt at it.
const FIRST: Option<(u32, u32)> = Some((1, 1));

/// Each test has its own, and so a port of its own.
fn somebody() -> String {
    getrandom::u32().expect("there is randomness").to_string()
}

fn serve_to(participant: &str) -> Phone {
    let phone = Phone::serve(Some("127.0.0.1"), participant).expect("loopback has a free port");
    phone.show(FIRST, None);
    phone
}

fn serve() -> Phone {
    serve_to(&somebody())
}

fn take_late(phone: &Phone) -> Vec<Report> {
    let mut frame = InputFrame::default();
    phone.add_late_to(&mut frame);
    frame.reports
}

fn late(trial: u32, attempt: u32, text: Option<&str>, entered: bool) -> Report {
    Report::LateFromPhone { trial, attempt, text: text.map(String::from), entered }
}

fn take(phone: &Phone, now_us: u64) -> Vec<PhoneInput> {
    let mut frame = InputFrame::default();
    phone.add_to(&mut frame, now_us);
    frame.phone
}

/// Its left, top, width and height are millimetres.
fn widget([x, y, width, height]: [f32; 4], tone: Tone, kind: WidgetKind) -> Widget {
    Widget { rect: Rect::new(x / 1e3, y / 1e3, (x + width) / 1e3, (y + height) / 1e3), tone, kind }
}

fn panel(widgets: Vec<Widget>) -> Panel {
    Panel { id: PHONE_PANEL.into(), pose: Pose::default(), size: Vec2::new(0.070, 0.125), overlay: false, widgets }
}
