//! What a study asks of whom: study files, questionnaires, counterbalanced orders and the participant ledger.
//!
//! A [`Study`] is read from its file and unfolds into groups, each a different order of [`Run`]s. The [`Ledger`]
//! gives each participant the order that has been used least. Nothing here knows what a task does.

mod analysis;
mod file;
mod keys;
mod ledger;
mod need;
mod order;
mod participant;
mod questionnaire;
mod study;

pub use analysis::{AnalysedMeasure, Analysis};
pub use ledger::{Ledger, LedgerError};
pub use need::Need;
pub use participant::ParticipantId;
pub use questionnaire::{Question, Questionnaire, Score};
pub use study::{Run, Study};
