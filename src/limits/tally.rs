//! Totals over many questions, for statistics.

use std::sync::{Mutex, PoisonError};

/// The cost of all the questions asked under some [`Limits`](super::Limits), on any thread.
#[derive(Debug, Default)]
pub struct Tally(Mutex<Spent>);

/// What a [`Tally`] has added up.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Spent {
    /// Steps of work.
    pub steps: u64,
    /// Products searched or built.
    pub products: u64,
    /// States of products and subset constructions explored.
    pub states: u64,
    /// Automata and answers that were reused.
    pub cache_hits: u64,
    /// The most bytes that one question held.
    pub peak_bytes: u64,
}

impl Tally {
    /// The totals so far. A question counts once its budget is dropped.
    pub fn spent(&self) -> Spent {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn add(&self, question: Spent) {
        let mut total = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        total.steps = total.steps.saturating_add(question.steps);
        total.products += question.products;
        total.states += question.states;
        total.cache_hits += question.cache_hits;
        total.peak_bytes = total.peak_bytes.max(question.peak_bytes);
    }
}
