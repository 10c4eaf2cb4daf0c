//! Tests from outside, as one program so that they link once.

mod analysis;
mod audit;
mod automatic;
mod automatic_families;
mod checksums;
mod dialects;
mod families;
mod games;
mod generators;
mod grammars;
mod languages;
mod lazy;
mod lines;
mod patterns;
mod reference;
mod sampling;
mod score;
mod shapes;
mod support;
mod written;

#[cfg(feature = "cli")]
mod cli;
