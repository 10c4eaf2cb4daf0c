//! From a string to its place in shortlex order, and back.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::Language;
use super::lengths::{Endings, Lengths};
use crate::automaton::{Automaton, START, State, character, ordinal};
use crate::error::Result;
use crate::limits::Budget;

impl Language {
    /// How many of its strings come before `string` in shortlex order, if that is one of them.
    ///
    /// # Errors
    /// A limit.
    pub fn rank(&self, string: &str, budget: &Budget) -> Result<Option<BigUint>> {
        if !self.contains(string, budget)? {
            return Ok(None);
        }
        let dfa = self.dfa(budget)?;
        let length = string.chars().count();
        let (mut lengths, mut rank) = (Lengths::<BigUint>::new(dfa.clone()), BigUint::ZERO);
        while let Some((_, strings)) = lengths.next(budget)?.filter(|&(shorter, _)| shorter < length) {
            rank += strings;
        }
        let (mut endings, mut state) = (Endings::<BigUint>::new(dfa.clone()), START);
        for (c, remaining) in string.chars().map(ordinal).zip((0..length as u32).rev()) {
            for (low, high, target) in ranges(&dfa, state).into_iter().take_while(|&(low, ..)| low <= c) {
                rank += endings.get(target, remaining, budget)? * (c.min(high + 1) - low);
                state = target;
            }
        }
        Ok(Some(rank))
    }

    /// The string that has `rank` strings before it, if there are that many.
    ///
    /// ```
    /// use limitgen::{BigUint, Budget, Language};
    ///
    /// let (codes, budget) = (Language::new("[0-9]{30}")?, Budget::default());
    /// let rank = BigUint::from(10u32).pow(24);
    /// let code = codes.unrank(&rank, &budget)?.unwrap();
    /// assert_eq!(code, "000001000000000000000000000000");
    /// assert_eq!(codes.rank(&code, &budget)?, Some(rank));
    /// # Ok::<(), limitgen::Error>(())
    /// ```
    ///
    /// # Errors
    /// A limit.
    pub fn unrank(&self, rank: &BigUint, budget: &Budget) -> Result<Option<String>> {
        let dfa = self.dfa(budget)?;
        let (mut lengths, mut rank) = (Lengths::<BigUint>::new(dfa.clone()), rank.clone());
        let length = loop {
            match lengths.next(budget)? {
                None => return Ok(None),
                Some((length, strings)) if rank < strings => break length,
                Some((_, strings)) => rank -= strings,
            }
        };
        let (mut endings, mut state) = (Endings::<BigUint>::new(dfa.clone()), START);
        let mut string = String::new();
        for remaining in (0..length as u32).rev() {
            for (low, high, target) in ranges(&dfa, state) {
                let each = endings.get(target, remaining, budget)?;
                let all = each * (high - low + 1);
                if rank < all {
                    let (offset, rest) = rank.div_rem(each);
                    string.push(character(low + offset.to_u32().unwrap_or(0)));
                    (rank, state) = (rest, target);
                    break;
                }
                rank -= all;
            }
        }
        Ok(Some(string))
    }
}

/// A DFA state's edges as ranges of ordinals with their targets, ascending.
pub(super) fn ranges(dfa: &Automaton, state: State) -> Vec<(u32, u32, State)> {
    let edges = dfa.transitions(state);
    let mut ranges: Vec<_> = edges
        .flat_map(|(label, target)| label.ranges().map(move |(low, high)| (low, high, target)))
        .collect();
    ranges.sort_unstable();
    ranges
}
