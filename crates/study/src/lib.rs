//! Sightline: study.
