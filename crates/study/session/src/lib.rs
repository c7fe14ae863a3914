//! Takes one participant through a study: instructions, trials and questionnaires, recorded from their consent on.
//!
//! A [`Protocol`] is a study with every trial checked and planned. [`PendingSession::open`] finds where a participant stands
//! in it, and [`PendingSession::start`] begins a recording and gives the [`Session`], which is then fed one
//! [`InputFrame`](sightline_tick::InputFrame) a tick, from a person or from a [`Driver`]. A session knows
//! [`Task`](sightline_tick::Task)s, and never a kitchen.

mod alerts;
mod course;
mod design;
mod digest;
mod driver;
mod enrolling;
mod error;
mod exchange;
mod flow;
mod form;
mod form_pages;
mod frozen;
mod language;
mod leaving;
mod opening;
mod operator;
pub mod pages;
mod pending;
mod placement;
mod pointing;
mod progress;
mod protocol;
mod roster;
mod sensors;
mod session;
mod think_aloud;
mod trial;
mod validation;
mod verify;
mod watch;

pub use driver::Driver;
pub use error::SessionError;
pub use frozen::{Frozen, frozen};
pub use leaving::Erasure;
pub use pending::{Equipment, Participant, PendingSession};
pub use placement::{DISTANCE_M, Placement};
pub use pointing::Pointing;
pub use progress::{Phase, Progress};
pub use protocol::Protocol;
pub use roster::{Member, Roster, Standing, State};
pub use session::Session;
pub use sightline_design::{Need, ParticipantId, Share};
pub use validation::validation_dot;
pub use verify::{Verification, VerifyError, verify, verify_into, verify_with_plugins};
