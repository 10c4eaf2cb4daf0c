//! Runs the many searches of [`check`](super::check), and collects the limits that cut them short.

use std::sync::{Mutex, PoisonError};

use crate::error::{LimitReached, Result, merge_shortfalls};
use crate::limits::allowance::Allowance;
use crate::limits::{Account, Budget, fair_share};

pub(super) struct Checker<'a> {
    pub account: Account,
    pub shortfalls: &'a Mutex<Vec<LimitReached>>,
    pub progress: &'a (dyn Fn(&'static str) + Sync),
}

impl Checker<'_> {
    /// One search. `None` if it gave no answer within its allowance.
    pub fn ask<A>(&self, allowance: Allowance, ask: impl FnOnce(&Budget) -> Result<A>) -> Result<Option<A>> {
        let budget = self.account.budget();
        let answer = budget.within(allowance, || ask(&budget))?;
        self.record(budget.take_shortfalls());
        (self.progress)(allowance.purpose);
        Ok(answer)
    }

    /// A search for each question, on a fair share of the allowance.
    pub fn ask_each<Q: Sync, A: Send>(
        &self,
        questions: &[Q],
        allowance: Allowance,
        ask: impl Fn(&Q, &Budget) -> Result<A> + Sync,
    ) -> Result<Vec<Option<A>>> {
        let mut values = Vec::with_capacity(questions.len());
        let ask = |question: &Q, budget: &Budget| {
            let answer = ask(question, budget);
            (self.progress)(allowance.purpose);
            answer
        };
        for answer in fair_share(questions, &self.account, allowance, ask)? {
            self.record(answer.shortfalls);
            values.push(answer.value);
        }
        Ok(values)
    }

    fn record(&self, shortfalls: Vec<LimitReached>) {
        merge_shortfalls(&mut self.shortfalls.lock().unwrap_or_else(PoisonError::into_inner), shortfalls);
    }
}
