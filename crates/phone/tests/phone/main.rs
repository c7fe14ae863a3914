//! The phone's server, over HTTP and in a browser.

mod browser;
mod http;

use bevy_math::{Rect, Vec2};
use sightline_phone::Phone;
use sightline_tick::{InputFrame, PHONE_PANEL, Panel, PhoneInput, Pose, Tone, Widget, WidgetKind};

const NOW_US: u64 = 1_000_000_000;

fn serve() -> Phone {
    Phone::serve(Some("127.0.0.1")).expect("loopback has a free port")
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
