//! The exact size of a language. Numbers are only right on a DFA, where paths are strings.

use std::fmt;

use num_bigint::BigUint;

use super::Language;
use super::lengths::{Endings, Weight};
use crate::automaton::{CharSet, Draft, Finiteness, START, State, UNBOUNDED};
use crate::error::Result;
use crate::expr::Expr;
use crate::limits::Budget;

/// An exact number of strings. It displays, and serialises, as its digits or as `infinite`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Size {
    /// This many.
    Finite(BigUint),
    /// Infinitely many.
    Infinite,
}

impl Size {
    /// The number, unless it is infinite.
    pub fn finite(&self) -> Option<&BigUint> {
        if let Self::Finite(number) = self { Some(number) } else { None }
    }
}

impl From<usize> for Size {
    fn from(number: usize) -> Self {
        Self::Finite(number.into())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(number) => number.fmt(f),
            Self::Infinite => f.pad("infinite"),
        }
    }
}

impl serde::Serialize for Size {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Language {
    /// How many strings it has. Only a finite language that is not empty needs a DFA for this.
    ///
    /// # Errors
    /// A limit.
    pub fn size(&self, budget: &Budget) -> Result<Size> {
        Ok(match self.finiteness(budget)? {
            Finiteness::Empty => Size::from(0),
            Finiteness::Infinite => Size::Infinite,
            Finiteness::Finite => self.finite_size(budget)?,
        })
    }

    /// The size by way of a DFA, for a caller who knows that the language is finite and not empty.
    pub(crate) fn finite_size(&self, budget: &Budget) -> Result<Size> {
        let size = self.cache().size.get(budget, || {
            if let Expr::Checksum(checksum) = self.expr()
                && let Some(size) = checksum.known_size()
            {
                return Ok(Some(size));
            }
            count(&self.deterministic_draft(budget)?, budget)
        })?;
        Ok(size.clone().map_or(Size::Infinite, Size::Finite))
    }

    /// How many of its strings have this many characters.
    pub(crate) fn size_at(&self, length: usize, budget: &Budget) -> Result<BigUint> {
        Endings::new(self.dfa(budget)?).get(START, length as u32, budget).cloned()
    }
}

/// The number of accepting paths, or `None` if there is a cycle. In topological order, each state passes
/// its count on to its successors and forgets it, so few big numbers are held at once.
fn count(dfa: &Draft, budget: &Budget) -> Result<Option<BigUint>> {
    let reaches = dfa.reaches();
    if reaches[START as usize].is_some_and(|reach| reach.longest == UNBOUNDED) {
        return Ok(None);
    }
    let mut order: Vec<(u32, State)> =
        (0..).zip(&reaches).filter_map(|(state, reach)| Some((reach.as_ref()?.longest, state))).collect();
    order.sort_by_key(|&(longest, _)| std::cmp::Reverse(longest));
    let sizes: Vec<u32> = dfa.labels.sets().iter().map(CharSet::len).collect();
    let mut ways = vec![BigUint::ZERO; dfa.len()];
    ways[START as usize] = BigUint::one();
    let (mut total, mut scratch, mut held) = (BigUint::ZERO, BigUint::ZERO, 0);
    for (_, state) in order {
        let here = std::mem::take(&mut ways[state as usize]);
        held -= here.bytes().min(held);
        for edge in dfa.edges(state).iter().filter(|edge| reaches[edge.target as usize].is_some()) {
            let there = &mut ways[edge.target as usize];
            held -= there.bytes().min(held);
            there.add(&here, sizes[edge.label as usize], &mut scratch);
            held += there.bytes();
        }
        budget.spend((1 + dfa.edges(state).len()) * here.steps())?;
        budget.check_memory(dfa.bytes() + held)?;
        if dfa.accepts_at(state) {
            total += here;
        }
    }
    Ok(Some(total))
}
