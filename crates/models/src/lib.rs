//! Sightline: models.
