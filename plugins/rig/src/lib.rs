//! Sightline: rig.
