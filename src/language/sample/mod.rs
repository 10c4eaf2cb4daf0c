//! Distinct random strings: a length first, then a uniform string of that length.

mod alias;
mod cover;
mod near_misses;
mod paths;
mod pool;
mod rough;
mod sweep;
mod swept_pool;
mod tabled_pool;

use rand::SeedableRng;

pub(crate) use paths::Paths;
pub use paths::Random;

use super::{Language, StringSet};
use crate::automaton::{CharSet, Reach};
use crate::error::Result;
use crate::limits::{Budget, Limits, Weigh};
use cover::Cover;
use near_misses::NearMisses;
use pool::Pool;

/// A sampler remembers what it has drawn. One whose strings are mostly rejected starts over after this many.
const MOST_REJECTED_KEPT: usize = 100_000;

/// How [`Language::samples`] draws.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampling {
    /// The same seed gives the same strings.
    pub seed: u64,
    /// Makes all strings equally likely, which favours the longest. By default all lengths are.
    pub uniform: bool,
    /// By default strings of readable characters come first: printable ASCII, and those that a
    /// pattern names outright. This treats all characters alike.
    pub any_characters: bool,
}

/// Distinct random strings of a language, until they run out.
///
/// ```
/// use limitgen::{Language, Limits, Sampling};
///
/// let samples = Language::new("[ab]{3}")?.samples(Sampling::default(), &Limits::default());
/// assert_eq!(samples.count(), 8);
/// # Ok::<(), limitgen::Error>(())
/// ```
pub struct Samples {
    language: Language,
    sampling: Sampling,
    stream: Stream,
    random: Random,
    budget: Budget,
}

enum Stream {
    Plain(Box<Sampler>),
    Covering(Box<Cover>),
    Outside(Box<NearMisses>),
}

impl Stream {
    #[inline]
    fn next(&mut self, random: &mut Random, budget: &Budget) -> Result<Option<&str>> {
        match self {
            Self::Plain(sampler) => sampler.next(random, budget),
            Self::Covering(cover) => cover.next(random, budget),
            Self::Outside(near_misses) => near_misses.next(random, budget),
        }
    }
}

impl Language {
    /// Distinct random strings. Only a complement needs a DFA for that.
    pub fn samples(&self, sampling: Sampling, limits: &Limits) -> Samples {
        let (stream, random) =
            (Stream::Plain(Box::new(Sampler::of(self, sampling))), Random::seed_from_u64(sampling.seed));
        Samples { language: self.clone(), sampling, stream, random, budget: limits.budget() }
    }

    /// Printable ASCII, and the characters that its patterns name outright.
    pub(crate) fn readable(&self) -> CharSet {
        CharSet::PRINTABLE.or(self.named())
    }
}

impl Samples {
    /// Starts over, and takes the patterns' alternatives and optional parts in turn.
    ///
    /// ```
    /// use limitgen::{Language, Limits, Sampling};
    ///
    /// let samples = Language::new("[a-z]{3}|none")?.samples(Sampling::default(), &Limits::default());
    /// assert_eq!(samples.covering().nth(1).transpose()?.unwrap(), "none");
    /// # Ok::<(), limitgen::Error>(())
    /// ```
    #[must_use]
    pub fn covering(self) -> Self {
        Self { stream: Stream::Covering(Box::new(Cover::new(&self.language, self.sampling))), ..self }
    }

    /// Edits its strings by one character, into ones that are not in the language. It goes after
    /// [`covering`](Self::covering).
    #[must_use]
    pub fn outside(self) -> Self {
        let near_misses = NearMisses::new(&self.language, self.sampling, self.stream);
        Self { stream: Stream::Outside(Box::new(near_misses)), ..self }
    }

    /// The next string, lent from a buffer.
    ///
    /// # Errors
    /// A limit.
    pub fn next_str(&mut self) -> Result<Option<&str>> {
        self.budget.next_question();
        self.stream.next(&mut self.random, &self.budget)
    }
}

impl Iterator for Samples {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_str().map(|string| string.map(str::to_owned)).transpose()
    }
}

/// Draws without replacement, from one part of a language after another.
pub(crate) struct Sampler {
    /// The parts not yet begun, last first.
    parts: Vec<Language>,
    current: Option<Pool>,
    /// The current part instead, if its DFA is too costly.
    tested: Option<Box<Tested>>,
    uniform: bool,
    /// The strings given out, and those drawn ahead.
    drawn: StringSet,
}

impl Sampler {
    /// With `readable`, the strings over it and the language's own readable characters come first.
    pub fn new(language: &Language, readable: Option<CharSet>, uniform: bool) -> Self {
        let parts = match readable.map(|more| Language::star(language.readable().or(&more))) {
            Some(readable) => vec![language - &readable, language & &readable],
            None => vec![language.clone()],
        };
        Self { parts, current: None, tested: None, uniform, drawn: StringSet::default() }
    }

    fn of(language: &Language, sampling: Sampling) -> Self {
        Self::new(language, (!sampling.any_characters).then_some(CharSet::EMPTY), sampling.uniform)
    }

    /// Adds its next string that `others` lacks to those, and returns its position there.
    fn next_new(
        &mut self,
        others: &mut StringSet,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        while let Some(string) = self.next(random, budget)? {
            budget.spend(4 + string.len() / 8)?;
            if others.insert(string) {
                return Ok(Some(others.len() - 1));
            }
        }
        Ok(None)
    }

    /// Beside the strings that it has drawn.
    fn working_bytes(&self) -> usize {
        self.current.as_ref().map_or(0, Weigh::bytes)
    }

    #[inline]
    pub fn next(&mut self, random: &mut Random, budget: &Budget) -> Result<Option<&str>> {
        loop {
            if let Some(tested) = &mut self.tested
                && let Some(position) = tested.draw(&mut self.drawn, random, budget)?
            {
                return Ok(Some(&self.drawn[position]));
            }
            if let Some(pool) = &mut self.current
                && let Some(position) = pool.take(self.uniform, &mut self.drawn, random, budget)?
            {
                return Ok(Some(&self.drawn[position]));
            }
            if !self.begin_next_part(budget)? {
                return Ok(None);
            }
        }
    }

    #[cold]
    fn begin_next_part(&mut self, budget: &Budget) -> Result<bool> {
        (self.current, self.tested) = (None, None);
        let Some(part) = self.parts.last() else { return Ok(false) };
        if part.has_checksum(budget)? {
            match part.exact_or_unchecked(budget, |part| part.dfa(budget))? {
                (dfa, None) => self.current = Pool::over(dfa, Reach::ALL, budget)?,
                (dfa, Some(wider)) => {
                    self.tested = Some(Box::new(Tested::new(part, wider.held_as(dfa), self.uniform)))
                }
            }
        } else {
            self.current = Pool::new(part, budget)?;
        }
        self.parts.pop();
        Ok(true)
    }
}

/// Draws from a wider language, and keeps the strings whose check digits are right.
struct Tested {
    language: Language,
    wider: Language,
    candidates: Sampler,
}

impl Tested {
    fn new(language: &Language, wider: Language, uniform: bool) -> Self {
        Self { language: language.clone(), candidates: Sampler::new(&wider, None, uniform), wider }
    }

    /// Adds a new string to `drawn`, and returns its position there.
    fn draw(&mut self, drawn: &mut StringSet, random: &mut Random, budget: &Budget) -> Result<Option<usize>> {
        if self.candidates.drawn.len() > MOST_REJECTED_KEPT {
            self.candidates = Sampler::new(&self.wider, None, self.candidates.uniform);
        }
        while let Some(string) = self.candidates.next(random, budget)? {
            if self.language.contains(string, budget)? && drawn.insert(string) {
                return Ok(Some(drawn.len() - 1));
            }
            budget.check_memory(self.candidates.bytes())?;
        }
        Ok(None)
    }
}

impl Weigh for Sampler {
    fn bytes(&self) -> usize {
        self.drawn.bytes() + self.working_bytes()
    }
}
