//! Sightline: sound.
