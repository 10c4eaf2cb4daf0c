//! Distinct short strings of a DFA, from tables that make each character a look-up.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use num_bigint::{BigRng010 as _, BigUint};
use num_traits::ToPrimitive;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Paths, Random};
use crate::automaton::Automaton;
use crate::error::Result;
use crate::language::lengths::Lengths;
use crate::language::{Shortlex, StringSet};
use crate::limits::{Budget, Weigh};

/// Until this many strings of a length are taken, drawing again is cheaper than listing the rest.
const WORTH_LISTING: usize = 64;

/// The lengths that are being drawn from, each with a bucket.
pub(super) struct TabledPool {
    dfa: Arc<Automaton>,
    paths: Paths,
    lengths: Lengths<BigUint>,
    /// No longer string is drawn.
    longest: usize,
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

impl TabledPool {
    pub fn new(
        dfa: Arc<Automaton>,
        window: RangeInclusive<usize>,
        longest: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let (paths, mut lengths) = (Paths::new(dfa.clone()), Lengths::new(dfa.clone()));
        lengths.skip_to(*window.start());
        let mut pool = Self {
            lengths: Lengths::new(dfa.clone()),
            dfa,
            paths,
            longest,
            buckets: Vec::new(),
            total: BigUint::ZERO,
        };
        pool.lengths.skip_to(window.end() + 1);
        while let Some((length, left)) = lengths.next(budget)?.filter(|(length, _)| window.contains(length)) {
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
            let Some((length, left)) =
                self.lengths.next(budget)?.filter(|&(length, _)| length <= self.longest)
            else {
                return Ok(None);
            };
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

    /// The position in `drawn` of its next string.
    #[inline]
    pub fn take(
        &mut self,
        uniform: bool,
        drawn: &mut StringSet,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        let Some(number) = self.choose(uniform, random, budget)? else { return Ok(None) };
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
        Ok(Some(position))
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

impl Weigh for TabledPool {
    fn bytes(&self) -> usize {
        self.dfa.bytes() + self.paths.bytes()
    }
}
