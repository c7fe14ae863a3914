//! The frame benchmark.

fn main() {}
