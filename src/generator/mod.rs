//! The algorithms, each in a file of its own. A [`Session`](crate::Session) runs one on examples.

mod algorithm;
mod cautious;
mod closure_first;
mod critical;
mod critical_membership;
mod exhaustive;
mod feedback;
mod first_consistent;
mod greedy;
mod groups;
mod identify;
mod identify_feedback;
mod majority;
mod noisy;
mod non_uniform;
mod options;
mod pareto;
mod patient;
mod representative;
mod uniform;
mod vote;

use num_bigint::BigUint;

pub use algorithm::Algorithm;
pub use groups::{Fraction, Groups};
pub use options::{Options, Pick};

use crate::analysis::complexity;
use crate::error::Result;
use crate::family::Family;
use crate::limits::Budget;
use crate::oracle::{Calls, Membership, Oracle, Seen, Selection};

/// An algorithm for generation in the limit. Implement it to run your own in a [`Session`](crate::Session), or
/// against the adversaries of [`game`](crate::game).
///
/// ```
/// use limitgen::generator::{Move, Round};
/// use limitgen::oracle::{Oracle, Selection};
/// use limitgen::{Generator, Result};
///
/// /// Trusts the last language that fits.
/// struct Latest;
///
/// impl Generator for Latest {
///     fn name(&self) -> &str {
///         "latest"
///     }
///
///     fn play(&mut self, round: &Round, _: &mut dyn Oracle) -> Result<Move> {
///         Ok(round.fitting.last().map_or_else(Move::nothing, |&last| Move::draw(Selection::of([last]))))
///     }
/// }
/// ```
pub trait Generator {
    /// What transcripts call it.
    fn name(&self) -> &str;

    /// How it wants to be run.
    fn manner(&self) -> Manner {
        Manner::default()
    }

    /// In a game it may ask the referee about one string in each round. The answer narrows
    /// [`Round::fitting`] before [`play`](Self::play).
    ///
    /// # Errors
    /// Those of the oracle, or its own as [`Error::Caller`](crate::Error::Caller).
    fn query(&mut self, _round: &Round, _oracle: &mut dyn Oracle) -> Result<Option<String>> {
        Ok(None)
    }

    /// Its move. Outside a game it is called once for each string, with or without new examples.
    ///
    /// # Errors
    /// Those of the oracle, or its own as [`Error::Caller`](crate::Error::Caller).
    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move>;

    /// The number of distinct inputs from which on it is proved to be right, if there is one.
    ///
    /// # Errors
    /// A limit. The game's result then has no bound, and lists the limit.
    fn bound(&self, _stakes: &Stakes, _budget: &Budget) -> Result<Option<BigUint>> {
        Ok(None)
    }

    /// The most mistakes that it is proved to make in rounds with a new input, if that is known.
    fn mistake_bound(&self, _stakes: &Stakes) -> Option<usize> {
        None
    }

    /// The questions that it has asked an oracle of its own. They count with those to the session's.
    fn own_calls(&self) -> Calls {
        Calls::default()
    }
}

/// A generator that asks about membership and nothing else. Each one is a [`Generator`] too, and only
/// these can play a [`MembershipGame`](crate::game::MembershipGame).
pub trait MembershipGenerator {
    /// What transcripts call it.
    fn name(&self) -> &str;

    /// Its move.
    ///
    /// # Errors
    /// Those of the oracle, or its own as [`Error::Caller`](crate::Error::Caller).
    fn play(&mut self, round: &Round, oracle: &mut dyn Membership) -> Result<Move>;
}

impl<G: MembershipGenerator> Generator for G {
    fn name(&self) -> &str {
        MembershipGenerator::name(self)
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        MembershipGenerator::play(self, round, oracle)
    }
}

/// What a generator asks of the session that runs it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Manner {
    /// Finite languages count too. The papers on generation assume that there are none.
    pub with_finite: bool,
    /// All of a finite list is in scope from the first round.
    pub whole_list: bool,
    /// It sees this many languages past the usual scope.
    pub lookahead: usize,
    /// Its scope doubles each round, up to 1,024 languages past the horizon.
    pub doubles_scope: bool,
    /// It looks only at the inputs, so no language is brought into scope.
    pub ignores_family: bool,
    /// It writes in shortlex order and never repeats itself, so as to leave nothing out.
    pub in_order: bool,
    /// It writes in order too, and is judged by whether it would cover the target.
    pub exhaustive: bool,
    /// It is judged by its guess, not by its output.
    pub identifies: bool,
}

impl Manner {
    pub(crate) const WIDEST_DOUBLED: usize = 1024;

    pub(crate) fn writes_in_order(self) -> bool {
        self.in_order || self.exhaustive
    }

    /// How many languages past the horizon it sees in a round.
    pub(crate) fn scope_in(self, round: usize) -> usize {
        let doubled =
            if self.doubles_scope { 1 << round.min(Self::WIDEST_DOUBLED.ilog2() as usize) } else { 0 };
        round.max(doubled).saturating_add(self.lookahead)
    }
}

/// What a generator knows when it moves.
#[non_exhaustive]
pub struct Round<'a> {
    /// The number of inputs so far, repeats included.
    pub number: usize,
    /// The latest input, if there has been one.
    pub input: Option<&'a str>,
    /// The distinct inputs, and the outputs that it may not repeat.
    pub seen: &'a Seen,
    /// How far the scope runs ahead of the round, while the family lasts.
    pub horizon: usize,
    /// It sees the languages up to this index.
    pub scope: usize,
    /// The languages in scope that fit the inputs and the answers, ascending.
    pub fitting: &'a [usize],
    /// How many distinct inputs a language may miss and still fit.
    pub noise: usize,
    /// Its queries so far, with their answers.
    pub answers: &'a [(String, bool)],
    /// The budget of this round.
    pub budget: &'a Budget,
}

/// What a bound depends on.
#[non_exhaustive]
pub struct Stakes<'a> {
    /// The family played.
    pub family: &'a Family,
    /// The first index of the target, which is an infinite language.
    pub target: usize,
    /// In round t the first `horizon + t` languages are in scope.
    pub horizon: usize,
    /// How many distinct inputs may lie outside the target.
    pub noise: usize,
    /// Whether the generator may repeat its outputs. If not, they use up a finite set as inputs do.
    pub repeats: bool,
}

impl Stakes<'_> {
    /// The bound of a generator that is right once the target is in scope, and there are more distinct
    /// inputs than `size`.
    fn beyond(&self, size: BigUint) -> BigUint {
        (size + 1u32).max(self.target.saturating_sub(self.horizon).into())
    }

    /// The bound of the non-uniform generator, where that size is the target's m.
    fn beyond_complexity(&self, with_finite: bool, budget: &Budget) -> Result<Option<BigUint>> {
        if self.noise > 0 {
            return Ok(None);
        }
        let m = complexity(self.family, self.target, with_finite, budget)?.size;
        Ok(m.if_exact().map(|m| self.beyond(m)))
    }
}

/// A generator's decision in one round.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move {
    /// What it writes.
    pub output: Output,
    /// The language that it takes for the target.
    pub guess: Option<usize>,
    /// Languages that it left out only because they cost too much. That voids its bound.
    pub abandoned: Vec<usize>,
    /// It relied on a tell-tale that a language past the scope could defeat.
    pub provisional: bool,
    /// Its set is the closure over the whole family.
    pub(crate) is_closure: bool,
}

/// What a generator writes.
#[derive(Clone, Debug)]
pub enum Output {
    /// Any unused string of this set. The session's [`Pick`] chooses it.
    Draw(Selection),
    /// This string.
    String(String),
    /// An unused string from each set, with these chances, which add up to 1.
    Mixture(Vec<(Selection, Fraction)>),
    /// One of the examples, each with the same chance.
    Examples,
    /// It has no answer. A game then falls back on the least unseen string, as the papers do.
    NoAnswer,
    /// It chooses to write nothing, which in a game is a mistake.
    Pass,
    /// It wrote something that is not text, which is in no language. This is the nearest text.
    Invalid(String),
}

impl Move {
    /// Draws from a set.
    pub fn draw(set: Selection) -> Self {
        Output::Draw(set).into()
    }

    /// Writes one string.
    pub fn string(string: impl Into<String>) -> Self {
        Output::String(string.into()).into()
    }

    /// Has no answer.
    pub fn nothing() -> Self {
        Output::NoAnswer.into()
    }

    fn from_closure(closure: Selection) -> Self {
        Self { is_closure: true, ..Self::draw(closure) }
    }

    /// Draws from the intersection of some languages, if there are any.
    fn from_all(languages: impl Into<Vec<usize>>) -> Self {
        let set = Selection::of(languages);
        if set.languages.is_empty() { Self::nothing() } else { Self::draw(set) }
    }

    /// Takes one language for the target, if any, and draws from it.
    pub fn guessing(guess: Option<usize>) -> Self {
        Self { guess, ..Self::from_all(guess.as_slice()) }
    }
}

impl From<Output> for Move {
    fn from(output: Output) -> Self {
        Self { output, guess: None, abandoned: Vec::new(), provisional: false, is_closure: false }
    }
}
