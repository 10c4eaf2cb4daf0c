//! Distinct random strings: a length first, then a uniform string of that length.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::{BigRng010 as _, BigUint};
use num_traits::ToPrimitive;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::lengths::{Lengths, Weight};
use super::{Language, Paths, Random, Shortlex, StringSet};
use crate::automaton::{Automaton, CharSet, START};
use crate::error::Result;
use crate::limits::{Budget, Limits, Weigh};

/// An infinite language is sampled up to this far past its shortest string, while those last.
const WINDOW: usize = 16;
/// Until this many strings of a length are taken, drawing again is cheaper than listing the rest.
const WORTH_LISTING: usize = 64;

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
    sampler: Sampler,
    random: Random,
    budget: Budget,
}

impl Language {
    /// Distinct random strings. They come from the minimal DFA, which the first one builds.
    pub fn samples(&self, sampling: Sampling, limits: &Limits) -> Samples {
        let readable = (!sampling.any_characters).then_some(CharSet::EMPTY);
        let sampler = Sampler::new(self, readable, sampling.uniform);
        Samples { sampler, random: Random::seed_from_u64(sampling.seed), budget: limits.budget() }
    }

    /// Printable ASCII, and the characters that its patterns name outright.
    pub(crate) fn readable(&self) -> CharSet {
        CharSet::PRINTABLE.or(self.named())
    }
}

impl Samples {
    /// The next string, lent from a buffer.
    ///
    /// # Errors
    /// A limit.
    pub fn next_str(&mut self) -> Result<Option<&str>> {
        self.budget.next_question();
        self.sampler.next(&mut self.random, &self.budget)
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

    pub fn next(&mut self, random: &mut Random, budget: &Budget) -> Result<Option<&str>> {
        loop {
            if let Some(tested) = &mut self.tested
                && let Some(position) = tested.draw(&mut self.drawn, random, budget)?
            {
                return Ok(Some(&self.drawn[position]));
            }
            if let Some(pool) = &mut self.current
                && let Some(bucket) = pool.choose(self.uniform, random, budget)?
            {
                let position = pool.take(bucket, self.uniform, &mut self.drawn, random, budget)?;
                return Ok(Some(&self.drawn[position]));
            }
            let Some(part) = self.parts.last() else { return Ok(None) };
            (self.current, self.tested) = match part.exact_or_unchecked(budget, |part| part.dfa(budget))? {
                (dfa, None) => (Some(Pool::new(&dfa, budget)?), None),
                (dfa, Some(wider)) => {
                    (None, Some(Box::new(Tested::new(part, wider.held_as(dfa), self.uniform))))
                }
            };
            self.parts.pop();
        }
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
        self.drawn.bytes() + self.current.as_ref().map_or(0, |pool| pool.dfa.bytes() + pool.paths.bytes())
    }
}

/// The lengths that are being drawn from, each with a bucket.
struct Pool {
    dfa: Arc<Automaton>,
    paths: Paths,
    lengths: Lengths<BigUint>,
    buckets: Vec<LengthBucket>,
    /// The strings left in all buckets. Updated only for uniform draws.
    total: BigUint,
}

struct LengthBucket {
    length: usize,
    /// The strings left. Updated only for uniform draws, to spare the others big integers.
    left: BigUint,
    /// How many strings it began with, up to `usize::MAX`.
    size: usize,
    taken: usize,
    /// The positions, among the strings drawn, of those that it gives out next.
    ready: Range<usize>,
}

impl Pool {
    fn new(dfa: &Arc<Automaton>, budget: &Budget) -> Result<Self> {
        let mut pool = Self {
            dfa: dfa.clone(),
            paths: Paths::new(dfa.clone()),
            lengths: Lengths::new(dfa.clone()),
            buckets: Vec::new(),
            total: BigUint::ZERO,
        };
        let last = if dfa.is_finite() { usize::MAX } else { dfa.reach(START).shortest as usize + WINDOW };
        let mut held = 0;
        while let Some((length, left)) = pool.lengths.next(budget)? {
            if length > last {
                pool.lengths = Lengths::new(dfa.clone());
                pool.lengths.skip_to(length);
                break;
            }
            held += size_of::<LengthBucket>() + left.bytes();
            budget.check_memory(held)?;
            pool.add_bucket(length, left);
        }
        Ok(pool)
    }

    fn add_bucket(&mut self, length: usize, left: BigUint) {
        self.total += &left;
        let size = left.to_usize().unwrap_or(usize::MAX);
        self.buckets.push(LengthBucket { length, left, size, taken: 0, ready: 0..0 });
    }

    fn choose(&mut self, uniform: bool, random: &mut Random, budget: &Budget) -> Result<Option<usize>> {
        if self.buckets.is_empty() {
            let Some((length, left)) = self.lengths.next(budget)? else { return Ok(None) };
            self.add_bucket(length, left);
        }
        if !uniform {
            return Ok(Some(random.random_range(0..self.buckets.len() as u32) as usize));
        }
        let mut rank = random.random_biguint_below(&self.total);
        for (number, bucket) in self.buckets.iter().enumerate().rev() {
            if rank < bucket.left {
                return Ok(Some(number));
            }
            rank -= &bucket.left;
        }
        Ok(None)
    }

    /// The position in `drawn` of the bucket's next string.
    fn take(
        &mut self,
        number: usize,
        uniform: bool,
        drawn: &mut StringSet,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<usize> {
        let position = loop {
            match self.buckets[number].ready.next() {
                Some(position) => break position,
                None => self.refill(number, drawn, random, budget)?,
            }
        };
        let bucket = &mut self.buckets[number];
        if uniform {
            self.total -= 1u32;
            bucket.left -= 1u32;
        }
        bucket.taken += 1;
        if bucket.taken == bucket.size {
            self.buckets.remove(number);
        }
        Ok(position)
    }

    /// Draws more for a bucket, and keeps those that are new. Batches grow with the demand.
    #[inline(never)]
    fn refill(
        &mut self,
        number: usize,
        drawn: &mut StringSet,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<()> {
        let (LengthBucket { length, size, taken, ready, .. }, first) =
            (&mut self.buckets[number], drawn.len());
        // From halfway on most draws would be repeats, so the rest are listed and shuffled instead.
        if *taken >= WORTH_LISTING.max(*size / 2) {
            let (mut walk, mut rest) = (Shortlex::from_length(self.dfa.clone(), *length), Vec::new());
            for _ in 0..*size {
                if let Some(string) = walk.next(budget)?.filter(|string| !drawn.contains(string)) {
                    rest.push(string.to_owned());
                }
            }
            rest.shuffle(random);
            rest.iter().for_each(|string| _ = drawn.insert(string));
        } else {
            self.paths.draw(*length, *taken, random, budget, |string| _ = drawn.insert(string))?;
        }
        *ready = first..drawn.len();
        Ok(())
    }
}
