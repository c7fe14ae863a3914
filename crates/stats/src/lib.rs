//! Sightline's stats.
