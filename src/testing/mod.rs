//! Code that only the tests and the fuzzers use. None of it is in the binary.

pub mod invariants;
#[cfg(test)]
mod layers;
#[cfg(test)]
mod reference;
