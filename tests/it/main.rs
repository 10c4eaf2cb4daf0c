//! Tests from outside, as one program so that they link once.

mod analysis;
mod audit;
mod automatic_families;
mod checksums;
mod dialects;
mod fair_games;
mod families;
mod games;
mod generators;
mod grammars;
mod languages;
mod lazy;
mod lines;
mod mistakes_and_density;
mod patterns;
mod reference;
mod sampling;
mod score;
mod shapes;
mod support;
mod thin_families;
mod whole_families;
mod written;

#[cfg(feature = "cli")]
mod cli;
