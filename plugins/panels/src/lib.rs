//! Sightline: panels.
