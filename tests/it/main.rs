//! Tests from outside, as one program so that they link once.

mod analysis;
mod audit;
mod automatic;
mod automatic_families;
mod checksums;
mod families;
mod games;
mod generators;
mod languages;
mod patterns;
mod reference;
mod score;
mod shapes;
mod support;

#[cfg(feature = "cli")]
mod cli;
