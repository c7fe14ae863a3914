//! Sightline: stage.
