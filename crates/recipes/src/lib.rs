//! Turns recipes as people write them into activity files.
