//! Sightline: kitchen.
