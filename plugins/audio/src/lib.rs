//! Sightline: audio.
