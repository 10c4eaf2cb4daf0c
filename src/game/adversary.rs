//! Who chooses the inputs: the trait, the simple adversaries, and noise.

use std::str::FromStr;

use rand::{RngExt, SeedableRng};

use super::Game;
use super::delay::Delay;
use super::diagonal::Diagonal;
use crate::error::{Error, LimitReached, Result, choose};
use crate::family::{Family, Member};
use crate::generator::{Manner, Move};
use crate::language::{Language, Random, Sampler, Shortlex, StringSet};
use crate::limits::Budget;

/// Noise comes from the languages up to this many past the target.
const NOISE_LOOKAHEAD: usize = 10;

/// Chooses the inputs of a game. To be fair it must show every string of the target in the end.
///
/// ```
/// use limitgen::Result;
/// use limitgen::game::{Adversary, View};
///
/// /// Shows the even numbers and the odd ones, the odd ones ten times as slowly.
/// struct Lopsided;
///
/// impl Adversary for Lopsided {
///     fn next_input(&mut self, view: &View) -> Result<Option<String>> {
///         let (round, odd) = (view.round, view.round / 10);
///         Ok(Some(if round % 10 == 0 { 2 * odd - 1 } else { 2 * (round - odd - 1) }.to_string()))
///     }
/// }
/// ```
pub trait Adversary {
    /// The next input, or `None` to end the game.
    ///
    /// # Errors
    /// A limit, or its own as [`Error::Caller`].
    fn next_input(&mut self, view: &View) -> Result<Option<String>>;

    /// What it has to say about the game so far.
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }

    /// The limits that kept it from playing its best.
    fn limits_reached(&self) -> &[LimitReached] {
        &[]
    }
}

/// What an adversary knows when it moves.
#[non_exhaustive]
pub struct View<'a> {
    /// The round about to be played, from 1.
    pub round: usize,
    /// The family played.
    pub family: &'a Family,
    /// The language to enumerate.
    pub target: &'a Member,
    /// The distinct inputs so far.
    pub shown: &'a StringSet,
    /// The move in the last round of the first player that is still in the game.
    pub last_move: Option<&'a Move>,
    /// What that move came to.
    pub last_output: Option<&'a str>,
    /// All such outputs so far.
    pub written: &'a StringSet,
    /// What kind of player that is.
    pub manner: Manner,
    /// The budget for this input.
    pub budget: &'a Budget,
}

/// Inputs that are fixed in advance.
pub struct Inputs<I>(pub I);

impl<I: Iterator<Item: Into<String>>> Adversary for Inputs<I> {
    fn next_input(&mut self, _: &View) -> Result<Option<String>> {
        Ok(self.0.next().map(Into::into))
    }
}

/// The built-in adversaries that play a given target. See also [`MembershipGame`](super::MembershipGame).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// The target's strings in order.
    #[default]
    Shortlex,
    /// Random strings, with repeats. Every fourth is the least not yet shown, so none is left out.
    Random,
    /// First the largest finite intersection of the target with earlier languages, which sets its bound.
    /// If there is none, two thirds of the game show only strings that refute few languages.
    Delay,
    /// Gold's: leads the first player to commit to one sub-language after another.
    Diagonal,
    /// The least string that neither it nor the first player has used. In rounds 1, 4, 9 and so on it is
    /// the least not yet shown, so none is left out.
    Race,
}

impl Strategy {
    /// Every strategy with its name.
    pub const ALL: [(&'static str, Self); 5] = [
        ("shortlex", Self::Shortlex),
        ("random", Self::Random),
        ("delay", Self::Delay),
        ("diagonal", Self::Diagonal),
        ("race", Self::Race),
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    /// An adversary for a game of about `rounds` rounds. It mixes in the noise that the rules allow.
    ///
    /// # Errors
    /// A limit, or the error of building a language.
    pub fn build(self, game: &Game, rounds: usize) -> Result<Box<dyn Adversary>> {
        let (options, target) = (&game.rules.options, &game.target.language);
        let budget = game.account.budget();
        let mut random = Random::seed_from_u64(options.seed);
        let in_order = InOrder::new(target, &budget)?;
        let honest: Box<dyn Adversary> = match self {
            Self::Shortlex => Box::new(in_order),
            Self::Random => Box::new(AtRandom {
                in_order,
                sampler: Sampler::new(target, Some(Default::default()), false),
                random: random.fork(),
            }),
            Self::Delay => Box::new(Delay::new(&game.family, &game.target, rounds, &budget)?),
            Self::Diagonal => Box::new(Diagonal::new(in_order)),
            Self::Race => Box::new(Race { ahead: Shortlex::new(target, &budget)?, behind: in_order }),
        };
        if options.noise == 0 {
            return Ok(honest);
        }
        // Strings of the other languages mislead the most. Any others will do once those run out.
        let (nearby, _) =
            game.family.hold(game.target.index.saturating_add(NOISE_LOOKAHEAD), &options.limits)?;
        let others = Language::any(nearby.into_iter().map(|member| member.language));
        let all = Language::star(game.family.characters(&budget)?.or(&target.readable()));
        let strays =
            vec![InOrder::new(&(&others - target), &budget)?, InOrder::new(&(&all - target), &budget)?];
        Ok(Box::new(Noisy {
            honest,
            strays,
            left: options.noise,
            within: options.noise.saturating_mul(4).min(rounds),
            random,
        }))
    }
}

impl FromStr for Strategy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("adversary", name, &Self::ALL)
    }
}

/// A language's strings in shortlex order, without those already shown.
pub(super) struct InOrder(Shortlex);

impl InOrder {
    pub fn new(language: &Language, budget: &Budget) -> Result<Self> {
        Shortlex::new(language, budget).map(Self)
    }

    pub fn unshown(&mut self, view: &View) -> Result<Option<String>> {
        self.0.next_wanted(|string| !view.shown.contains(string), view.budget)
    }
}

/// A finite target is shown again and again once it is all out.
impl Adversary for InOrder {
    fn next_input(&mut self, view: &View) -> Result<Option<String>> {
        match self.unshown(view)? {
            None if !view.shown.is_empty() => {
                Ok(Some(view.shown[(view.round - 1) % view.shown.len()].to_owned()))
            }
            unshown => Ok(unshown),
        }
    }
}

struct AtRandom {
    in_order: InOrder,
    sampler: Sampler,
    random: Random,
}

impl Adversary for AtRandom {
    fn next_input(&mut self, view: &View) -> Result<Option<String>> {
        if view.round.is_multiple_of(4) {
            return self.in_order.next_input(view);
        }
        if !view.shown.is_empty() && self.random.random_ratio(1, 5) {
            return Ok(Some(
                view.shown[self.random.random_range(0..view.shown.len() as u64) as usize].to_owned(),
            ));
        }
        match self.sampler.next(&mut self.random, view.budget)? {
            Some(string) => Ok(Some(string.to_owned())),
            None => self.in_order.next_input(view),
        }
    }
}

struct Race {
    ahead: Shortlex,
    behind: InOrder,
}

impl Adversary for Race {
    fn next_input(&mut self, view: &View) -> Result<Option<String>> {
        let is_unused = |string: &str| !view.shown.contains(string) && !view.written.contains(string);
        if view.round.isqrt().pow(2) != view.round
            && let Some(string) = self.ahead.next_wanted(is_unused, view.budget)?
        {
            return Ok(Some(string));
        }
        self.behind.next_input(view)
    }
}

/// Shows `left` strings from outside the target, in random rounds among the first `within`.
struct Noisy {
    honest: Box<dyn Adversary>,
    strays: Vec<InOrder>,
    left: usize,
    within: usize,
    random: Random,
}

impl Adversary for Noisy {
    fn next_input(&mut self, view: &View) -> Result<Option<String>> {
        let rounds_left = self.within.saturating_sub(view.round) + 1;
        if self.random.random_range(0..rounds_left as u64) < self.left as u64 {
            self.left -= 1;
            for strays in &mut self.strays {
                if let Some(stray) = strays.unshown(view)? {
                    return Ok(Some(stray));
                }
            }
        }
        self.honest.next_input(view)
    }

    fn remarks(&self) -> Vec<String> {
        self.honest.remarks()
    }

    fn limits_reached(&self) -> &[LimitReached] {
        self.honest.limits_reached()
    }
}
