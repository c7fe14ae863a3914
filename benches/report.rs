//! The report benchmark.

fn main() {}
