//! The generated languages of a family. The kinds take turns, and each language is built on demand.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::kind::Kind;
use super::{Loading, Member};
use crate::error::{Error, Result};
use crate::limits::{Budget, StoredList, Weigh, allowance};

pub(super) struct Sequence {
    kinds: Vec<Box<dyn Kind>>,
    is_finite: bool,
    loading: Loading,
    order: Mutex<Order>,
    built: StoredList<Built>,
}

/// Which kind each position comes from, as far as that has been asked.
struct Order {
    /// For each position, the number of a kind and a rank in it.
    sources: Vec<(u32, u32)>,
    /// The same for the coming turn of each kind that has languages left.
    turns: VecDeque<(u32, u32)>,
    bytes: usize,
    /// One budget for the family's whole life. So a position is within reach or not, whatever was
    /// asked before.
    budget: Budget,
}

/// `None` for an invalid language that is skipped.
#[derive(Clone)]
struct Built(Option<Member>);

impl Weigh for Built {
    fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |member| member.name.len() + member.language.bytes())
    }
}

impl Sequence {
    pub fn new(kinds: Vec<Box<dyn Kind>>, loading: &Loading) -> Self {
        let turns = (0..kinds.len() as u32).map(|kind| (kind, 0)).collect();
        let order = Order { sources: Vec::new(), turns, bytes: 0, budget: loading.limits.budget() };
        Self {
            is_finite: kinds.iter().all(|kind| kind.is_finite()),
            kinds,
            loading: loading.clone(),
            order: Mutex::new(order),
            built: StoredList::default(),
        }
    }

    pub fn kinds(&self) -> &[Box<dyn Kind>] {
        &self.kinds
    }

    pub fn is_finite(&self) -> bool {
        self.is_finite
    }

    #[inline]
    pub fn count_up_to(&self, most: usize) -> Result<usize> {
        if self.kinds.is_empty() {
            Ok(0)
        } else if self.is_finite {
            Ok(self.order_up_to(most)?.sources.len().min(most))
        } else {
            Ok(most)
        }
    }

    pub fn source_of(&self, position: usize) -> Result<Option<(&dyn Kind, usize)>> {
        let source = self.order_up_to(position + 1)?.sources.get(position).copied();
        Ok(source.map(|(kind, rank)| (self.kinds[kind as usize].as_ref(), rank as usize)))
    }

    /// The language at a position, which is at `index` in the family. Without a budget to charge, it
    /// is built on one of its own.
    pub fn get(&self, position: usize, index: usize, budget: Option<&Budget>) -> Result<Option<Member>> {
        let build = |budget: &Budget| {
            // No lock is held while building, since a caller's function may take its time.
            let Some((kind, rank)) = self.source_of(position)? else { return Ok(Built(None)) };
            budget.spend(200)?;
            match kind.build(rank, index, budget) {
                Ok((name, language)) => Ok(Built(Some(Member { index, name: name.into(), language }))),
                Err(Error::Input(_)) if self.loading.skip_invalid => Ok(Built(None)),
                Err(error) => Err(error),
            }
        };
        let Built(member) = match (budget, self.built.look_up(position)) {
            (Some(budget), _) => self.built.get(position, budget, build)?,
            (None, Some(built)) => built,
            (None, None) => self.built.get(position, &self.loading.limits.budget(), build)?,
        };
        Ok(member)
    }

    /// Extends the order until it has `count` positions or the kinds run out.
    fn order_up_to(&self, count: usize) -> Result<MutexGuard<'_, Order>> {
        let mut order = self.order.lock().unwrap_or_else(PoisonError::into_inner);
        while order.sources.len() < count && !order.turns.is_empty() {
            let taken = order.take_turn(&self.kinds);
            taken.map_err(|error| {
                if error.is_limit() { error.about("listing the family's languages") } else { error }
            })?;
        }
        Ok(order)
    }
}

impl Order {
    fn take_turn(&mut self, kinds: &[Box<dyn Kind>]) -> Result<()> {
        let (kind, rank) = self.turns[0];
        self.budget.spend(30)?;
        self.budget.check_share(allowance::FAMILY_ORDER, self.bytes)?;
        let remembered = kinds[kind as usize].advance(&self.budget)?;
        self.turns.pop_front();
        if let Some(bytes) = remembered {
            self.bytes += bytes + size_of::<(u32, u32)>();
            self.sources.push((kind, rank));
            self.turns.push_back((kind, rank + 1));
        }
        Ok(())
    }
}
