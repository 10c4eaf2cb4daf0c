//! The options of a run.

use std::str::FromStr;

use super::Groups;
use crate::error::{Error, Result, choose};
use crate::language::Language;
use crate::limits::Limits;

/// How a generator is run.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How a string is chosen from the set that the generator allows. By default it is
    /// [`Pick::Similar`] in a session and [`Pick::Shortest`] in a game.
    pub pick: Option<Pick>,
    /// In round t the first `horizon + t` languages are in scope. By default it is
    /// [`Family::default_horizon`](crate::Family::default_horizon), but 0 for the published algorithms
    /// in a game.
    pub horizon: Option<usize>,
    /// A language fits if it misses at most this many distinct examples.
    pub noise: usize,
    /// The same seed gives the same strings.
    pub seed: u64,
    /// Write only strings that are proved to be in every language that fits.
    pub certain_only: bool,
    /// Write only strings of this language. It has no say in which languages fit.
    pub matching: Option<Language>,
    /// The groups of [`Algorithm::Representative`](super::Algorithm::Representative).
    pub groups: Option<Groups>,
    /// Each round is one question.
    pub limits: Limits,
}

/// How a string is chosen from a set. The choice never affects a guarantee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// The layout of an example with its variable parts drawn afresh, if that passes the membership tests.
    Similar,
    /// The least in shortlex order.
    Shortest,
    /// A length at random, and then a uniform string of that length.
    Random,
}

impl Pick {
    /// Every pick with its name.
    pub const ALL: [(&'static str, Self); 3] =
        [("similar", Self::Similar), ("shortest", Self::Shortest), ("random", Self::Random)];
}

impl FromStr for Pick {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("pick", name, &Self::ALL)
    }
}
