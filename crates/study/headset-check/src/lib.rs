//! The two-minute check of a headset: leads its wearer through each control, and judges what it finds. See
//! `docs/reference/headset-check.md`.
//!
//! Feed a [`HeadsetCheck`] one [`Reading`] a picture, show its [stage](HeadsetCheck::stage), and read its
//! [report](HeadsetCheck::report) at any time.

mod check;
mod frames;
mod gaze;
mod hands;
mod hearing;
mod page;
mod report;

pub use check::{Answer, HeadsetCheck, Reading, Start};
pub use report::{Finding, Report, State, Subject};
