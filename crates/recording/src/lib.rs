//! Sightline: recording.
