//! Sightline: runner.
