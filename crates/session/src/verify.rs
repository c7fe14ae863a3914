//! Runs a recording's inputs again.
