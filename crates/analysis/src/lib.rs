//! Sightline: analysis.
