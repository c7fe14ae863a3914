//! Sightline: scene.
