//! Sightline: guidance.
