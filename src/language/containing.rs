//! The strings that contain a string of some language.

use std::sync::Arc;

use super::Language;
use crate::automaton::{Automaton, START, State};
use crate::error::Result;
use crate::expr::{Deferred, Expr};
use crate::limits::{Budget, Weigh};

impl Language {
    pub(crate) fn containing(&self, budget: &Budget) -> Result<Self> {
        let expr = match self.unchecked(budget)? {
            Some(wider) => {
                Expr::Deferred(Arc::new(Checked { inner: self.clone(), wider: wider.dfa(budget)? }))
            }
            None => Expr::Automaton(Arc::new(self.dfa(budget)?.containing(budget)?)),
        };
        Ok(Self::of_expr(expr, self.named().clone()))
    }

    /// A way to prove an inclusion between two searches without their automata. `false` proves nothing.
    #[inline]
    pub(super) fn searches_for_less_than(&self, other: &Self, budget: &Budget) -> Result<bool> {
        if let (Expr::Deferred(own), Expr::Deferred(other)) = (self.expr(), other.expr())
            && let (Some(own), Some(other)) = (own.searched_for(), other.searched_for())
        {
            return own.is_subset(other, budget);
        }
        Ok(false)
    }
}

/// For a language with check digits, whose automaton may be out of reach.
struct Checked {
    inner: Language,
    /// The DFA that leaves the check digits open. It finds the parts that are worth a test.
    wider: Arc<Automaton>,
}

impl Deferred for Checked {
    fn contains(&self, string: &str, budget: &Budget) -> Result<bool> {
        for (start, _) in string.char_indices() {
            let mut state: State = START;
            for (at, c) in string[start..].char_indices() {
                budget.spend(1)?;
                let Some(next) = self.wider.step(state, c) else { break };
                state = next;
                let part = &string[start..start + at + c.len_utf8()];
                if self.wider.accepts_at(state) && self.inner.contains(part, budget)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn automaton(&self, budget: &Budget) -> Result<Automaton> {
        self.inner.dfa(budget)?.containing(budget)
    }

    fn searched_for(&self) -> Option<&Language> {
        Some(&self.inner)
    }
}

impl Weigh for Checked {
    fn bytes(&self) -> usize {
        self.inner.bytes() + self.wider.bytes()
    }
}
