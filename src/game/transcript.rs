//! What the referee writes down.

use num_bigint::BigUint;

use crate::error::LimitReached;
use crate::generator::Fraction;
use crate::language::Size;
use crate::oracle::Calls;

/// One player's round. A verdict is `None` if the move names no set for it to be about, or if
/// deciding it passes the limits.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Turn {
    /// From 1.
    pub round: usize,
    /// The player's place among those that joined, from 0.
    pub player: usize,
    /// Its name.
    pub algorithm: String,
    /// What the adversary showed.
    pub input: String,
    /// How many distinct strings it has shown.
    pub distinct: usize,
    /// What the player wrote. An identifier without a guess writes nothing.
    pub output: Option<String>,
    /// Whether the output is in the target and has not been shown. For an identifier, whether its
    /// guess is the target.
    pub correct: bool,
    /// If not, what is wrong with it.
    pub mistake: Option<Mistake>,
    /// Whether the player is an identifier, and so judged by its guess.
    pub identifier: bool,
    /// Whether every string that it might have written is in the target.
    pub safe: Option<bool>,
    /// How many strings outside the target it would go on to write if the input stopped.
    pub wrong_ahead: Option<Size>,
    /// Whether those it would go on to write, with all shown and written, cover the target.
    pub covered: Option<bool>,
    /// If not, the least string left out.
    pub missed: Option<String>,
    /// Of the target's first 1,000 strings that have not been shown, the share that it has written or could
    /// still write. `None` once all have been shown.
    pub breadth: Option<f64>,
    /// See [`GameResult::density`].
    pub density: f64,
    /// It saw the languages up to this index.
    pub scope: usize,
    /// The languages that it drew from.
    pub kept: Vec<usize>,
    /// The other languages that fit.
    pub skipped: Vec<usize>,
    /// The languages that stopped fitting in this round, or did not fit as they came into scope.
    pub refuted: Vec<usize>,
    /// Whether it drew from the closure over the whole family.
    pub closure: bool,
    /// Whether it had no answer from the family's languages.
    pub fallback: bool,
    /// The language that it takes for the target.
    pub guess: Option<usize>,
    /// The string that it asked about.
    pub query: Option<String>,
    /// Whether that is in the target.
    pub answer: Option<bool>,
    /// If it gave a distribution: the strings with their chances.
    pub distribution: Vec<(String, Fraction)>,
    /// If the rules have groups: whether the output gives each its share, within the tolerance.
    pub representative: Option<bool>,
}

/// How an output is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mistake {
    /// It is not in the target.
    Invalid,
    /// It has been shown, or written where the player may not repeat itself.
    Copy,
    /// There is none.
    Pass,
    /// An identifier did not guess the target.
    Guess,
}

/// One player's game.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct GameResult {
    /// The player.
    pub algorithm: String,
    /// The number of rounds that it played.
    pub rounds: usize,
    /// The number of distinct inputs.
    pub distinct: usize,
    /// The rounds that were wrong.
    pub mistakes: Vec<usize>,
    /// The number of distinct inputs from which on it is proved to be right, if one is known.
    #[serde(serialize_with = "as_digits")]
    pub bound: Option<BigUint>,
    /// The most mistakes that it is proved to make in rounds with a new input, if that is known.
    pub mistake_bound: Option<usize>,
    /// How many of its mistakes are [`Mistake::Invalid`].
    pub invalid: usize,
    /// How many are [`Mistake::Copy`].
    pub copies: usize,
    /// After n rounds, the share of the target's first n strings that it wrote before they were shown.
    pub density: f64,
    /// For an exhaustive generator, the rounds in which it would not have gone on to cover the target.
    pub uncovered: Option<Vec<usize>>,
    /// How many languages it sees in round t, such as `t`, `t + 1000`, `all` or `none`.
    pub scope: String,
    /// Whether a limit took it out of the game.
    pub stopped: bool,
    /// What it asked its oracle.
    pub calls: Calls,
    /// Anything that qualifies the result.
    pub notes: Vec<String>,
    /// The limits that left a verdict or the bound unknown, or made the player skip languages or stop.
    pub limits_reached: Vec<LimitReached>,
}

fn as_digits<S: serde::Serializer>(number: &Option<BigUint>, serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&number.as_ref().map(BigUint::to_string), serializer)
}
