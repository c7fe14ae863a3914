//! Sightline's playback.
