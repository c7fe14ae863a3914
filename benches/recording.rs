//! The recording benchmark.

fn main() {}
