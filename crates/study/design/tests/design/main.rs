//! Study files, questionnaires and the ledger, through the public interface.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod built_in;
mod designs;
mod files;
mod ledger;
mod scores;
mod sequence;
