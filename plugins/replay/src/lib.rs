//! Sightline's replay.
