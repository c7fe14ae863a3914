//! Sightline: session.
