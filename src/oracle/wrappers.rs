//! Oracles around oracles: one remembers, one counts.

use super::{Closure, Inclusion, Intersection, Membership, Oracle, Order, Seen, Selection};
use crate::automaton::{Extent, Finiteness};
use crate::error::Result;
use crate::language::{Language, Size, StringSet};
use crate::limits::{Budget, Store, Weigh, allowance};

/// How many questions of each kind an oracle was asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Calls {
    /// Questions of [`Membership`].
    pub membership: u64,
    /// Questions of [`Inclusion`].
    pub inclusion: u64,
    /// Questions of [`Intersection`].
    pub intersection: u64,
    /// How many of them a [`Cached`] answered from memory.
    pub cache_hits: u64,
}

impl std::iter::Sum for Calls {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            membership: a.membership + b.membership,
            inclusion: a.inclusion + b.inclusion,
            intersection: a.intersection + b.intersection,
            cache_hits: a.cache_hits + b.cache_hits,
        })
    }
}

/// Counts the questions that pass through it. Around a [`Cached`] it sees what the algorithm
/// asked; inside one, what had to be computed.
pub struct Metered<O> {
    inner: O,
    calls: Calls,
}

impl<O> Metered<O> {
    /// Wraps an oracle.
    pub fn new(inner: O) -> Self {
        Self { inner, calls: Calls::default() }
    }
}

impl<O: Membership> Membership for Metered<O> {
    #[inline]
    fn contains(&mut self, index: usize, string: &str, budget: &Budget) -> Result<bool> {
        self.calls.membership += 1;
        self.inner.contains(index, string, budget)
    }
}

impl<O: Inclusion> Inclusion for Metered<O> {
    fn is_subset(&mut self, inner: usize, outer: usize, budget: &Budget) -> Result<bool> {
        self.calls.inclusion += 1;
        self.inner.is_subset(inner, outer, budget)
    }

    fn difference(&mut self, first: usize, second: usize, budget: &Budget) -> Result<Finiteness> {
        self.calls.inclusion += 1;
        self.inner.difference(first, second, budget)
    }

    fn separator(&mut self, first: usize, second: usize, budget: &Budget) -> Result<Option<String>> {
        self.calls.inclusion += 1;
        self.inner.separator(first, second, budget)
    }
}

impl<O: Intersection> Intersection for Metered<O> {
    fn extent(&mut self, indices: &[usize], budget: &Budget) -> Result<Extent> {
        self.calls.intersection += 1;
        self.inner.extent(indices, budget)
    }

    fn size(&mut self, indices: &[usize], budget: &Budget) -> Result<Size> {
        self.calls.intersection += 1;
        self.inner.size(indices, budget)
    }

    fn unused(&mut self, set: &Selection, seen: &Seen, budget: &Budget) -> Result<Option<String>> {
        self.calls.intersection += 1;
        self.inner.unused(set, seen, budget)
    }

    fn pick(
        &mut self,
        set: &Selection,
        order: Order,
        seen: &Seen,
        budget: &Budget,
    ) -> Result<Option<String>> {
        self.calls.intersection += 1;
        self.inner.pick(set, order, seen, budget)
    }

    fn closure(&mut self, examples: &StringSet, with_finite: bool, budget: &Budget) -> Result<Closure> {
        let closure = self.inner.closure(examples, with_finite, budget)?;
        self.calls.intersection += u64::from(!matches!(closure, Closure::Unknown));
        Ok(closure)
    }

    fn loosened_closures(&self) -> &[Language] {
        self.inner.loosened_closures()
    }
}

impl<O: Oracle> Oracle for Metered<O> {
    fn calls(&self) -> Calls {
        Calls { cache_hits: self.inner.calls().cache_hits, ..self.calls }
    }
}

/// Remembers the answers that depend on languages alone. Membership passes through, since a test
/// costs no more than looking it up would.
pub struct Cached<O> {
    inner: O,
    answers: Store<Question, Remembered>,
    hits: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Question {
    Subset(usize, usize),
    Difference(usize, usize),
    Separator(usize, usize),
    Extent(Vec<usize>),
    Size(Vec<usize>),
}

impl Weigh for Question {
    fn bytes(&self) -> usize {
        match self {
            Self::Extent(indices) | Self::Size(indices) => size_of_val(indices.as_slice()),
            _ => 0,
        }
    }
}

struct Remembered {
    answer: Box<dyn std::any::Any + Send>,
    bytes: usize,
}

impl Weigh for Remembered {
    fn bytes(&self) -> usize {
        self.bytes
    }
}

impl<O> Cached<O> {
    /// Wraps an oracle.
    pub fn new(inner: O) -> Self {
        Self { inner, answers: Store::new(allowance::OTHER_STORE), hits: 0 }
    }

    /// `weigh` gives the bytes that an answer holds on the heap.
    fn recall<T: Clone + Send + 'static>(
        &mut self,
        question: Question,
        budget: &Budget,
        ask: impl FnOnce(&mut O) -> Result<T>,
        weigh: impl FnOnce(&T) -> usize,
    ) -> Result<T> {
        budget.spend(4)?;
        if let Some(answer) = self.answers.get(&question).and_then(|known| known.answer.downcast_ref::<T>()) {
            self.hits += 1;
            return Ok(answer.clone());
        }
        let answer = ask(&mut self.inner)?;
        self.answers.insert(
            question,
            Remembered { bytes: weigh(&answer), answer: Box::new(answer.clone()) },
            budget,
        );
        Ok(answer)
    }
}

impl<O: Membership> Membership for Cached<O> {
    #[inline]
    fn contains(&mut self, index: usize, string: &str, budget: &Budget) -> Result<bool> {
        self.inner.contains(index, string, budget)
    }
}

impl<O: Inclusion> Inclusion for Cached<O> {
    fn is_subset(&mut self, inner: usize, outer: usize, budget: &Budget) -> Result<bool> {
        self.recall(
            Question::Subset(inner, outer),
            budget,
            |oracle| oracle.is_subset(inner, outer, budget),
            |_| 0,
        )
    }

    fn difference(&mut self, first: usize, second: usize, budget: &Budget) -> Result<Finiteness> {
        self.recall(
            Question::Difference(first, second),
            budget,
            |oracle| oracle.difference(first, second, budget),
            |_| 0,
        )
    }

    fn separator(&mut self, first: usize, second: usize, budget: &Budget) -> Result<Option<String>> {
        let weigh = |string: &Option<String>| string.as_ref().map_or(0, String::len);
        self.recall(
            Question::Separator(first, second),
            budget,
            |oracle| oracle.separator(first, second, budget),
            weigh,
        )
    }
}

impl<O: Intersection> Intersection for Cached<O> {
    fn extent(&mut self, indices: &[usize], budget: &Budget) -> Result<Extent> {
        let weigh = |extent: &Extent| match extent {
            Extent::Empty => 0,
            Extent::Finite(string) => string.len(),
            Extent::Infinite(pump) => pump.u.len() + pump.v.len() + pump.w.len(),
        };
        budget.spend(indices.len() / 8)?;
        self.recall(
            Question::Extent(indices.to_vec()),
            budget,
            |oracle| oracle.extent(indices, budget),
            weigh,
        )
    }

    fn size(&mut self, indices: &[usize], budget: &Budget) -> Result<Size> {
        let weigh = |size: &Size| size.finite().map_or(0, |size| size.bits() as usize / 8);
        self.recall(Question::Size(indices.to_vec()), budget, |oracle| oracle.size(indices, budget), weigh)
    }

    fn unused(&mut self, set: &Selection, seen: &Seen, budget: &Budget) -> Result<Option<String>> {
        self.inner.unused(set, seen, budget)
    }

    fn pick(
        &mut self,
        set: &Selection,
        order: Order,
        seen: &Seen,
        budget: &Budget,
    ) -> Result<Option<String>> {
        self.inner.pick(set, order, seen, budget)
    }

    fn closure(&mut self, examples: &StringSet, with_finite: bool, budget: &Budget) -> Result<Closure> {
        self.inner.closure(examples, with_finite, budget)
    }

    fn loosened_closures(&self) -> &[Language] {
        self.inner.loosened_closures()
    }
}

impl<O: Oracle> Oracle for Cached<O> {
    fn calls(&self) -> Calls {
        let inner = self.inner.calls();
        Calls { cache_hits: self.hits + inner.cache_hits, ..inner }
    }
}
