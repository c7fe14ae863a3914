//! The statistics against other programs' figures, in simulations, and on data that has no answer.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod classical;
mod model;
mod simulation;

use sightline_stats::Factor;

fn factor(name: &str, between: bool, levels: usize) -> Factor {
    Factor { name: name.into(), between, levels: (0..levels).map(|level| format!("L{level}")).collect() }
}
