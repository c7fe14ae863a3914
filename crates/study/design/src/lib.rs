//! What a study asks of whom: study files, questionnaires, counterbalanced orders and the participant ledger.
//!
//! A [`Study`] is read from its file and unfolds into groups, each a different order of [`Run`]s. The [`Ledger`]
//! gives each participant the group that has been used least, and their seed does any shuffling. Nothing here knows
//! what a task does.

mod alert;
mod analysis;
mod block;
mod consent;
mod factor;
mod file;
mod fingerprint;
mod gaze;
mod keys;
mod ledger;
mod list;
mod lsl;
mod need;
mod order;
mod participant;
mod question;
mod questionnaire;
mod reply;
mod schema;
mod score;
mod share;
mod study;
mod voice;

pub use alert::Alert;
pub use analysis::{AnalysedMeasure, Analysis, ExclusionRule};
pub use block::{Run, Slot};
pub use factor::Factor;
pub use fingerprint::{fingerprint, fingerprints};
pub use ledger::{Entry, Ledger, LedgerError};
pub use lsl::{GazeForm, Lsl, MAX_CHANNELS, Simulation, WantedStream};
pub use need::Need;
pub use order::Orders;
pub use participant::{IdError, ParticipantId};
pub use question::{Choice, Kind, Question, Scale};
pub use questionnaire::Questionnaire;
pub use reply::Reply;
pub use schema::schemas;
pub use score::Score;
pub use share::Share;
pub use study::Study;
