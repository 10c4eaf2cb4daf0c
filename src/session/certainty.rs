//! Which strings are proved to be in every language of the whole family that fits.

use super::Session;
use crate::error::Result;
use crate::generator::{Move, Output};
use crate::limits::{Budget, allowance};
use crate::oracle::Closure;

impl Session {
    /// Whether the family has languages past the scope.
    pub(super) fn goes_on(&self) -> Result<bool> {
        Ok(self.family.count_up_to(self.scope.last() + 1)? > self.scope.last())
    }

    /// The closure over the whole family, where the scope alone cannot prove anything.
    pub(super) fn closure(&mut self, budget: &Budget) -> Result<Closure> {
        if self.options.noise > 0 || !self.goes_on()? {
            return Ok(Closure::Unknown);
        }
        let closure = self.oracle.closure(&self.seen.examples, true, budget);
        Ok(budget.unless_limit(allowance::CLOSURE.purpose, closure)?.unwrap_or(Closure::Unknown))
    }

    pub(super) fn certainty(
        &mut self,
        string: &str,
        decision: &Move,
        budget: &Budget,
    ) -> Result<Option<bool>> {
        if let Closure::Strings(closure) = self.closure(budget)? {
            return closure.contains(string, budget).map(Some);
        }
        let fitting = self.scope.fitting.indices();
        let was_drawn_from_all = matches!(&decision.output, Output::Draw(set) if set.languages == fitting);
        if !was_drawn_from_all {
            for &index in fitting {
                if !self.oracle.contains(index, string, budget)? {
                    return Ok(Some(false));
                }
            }
        }
        let is_proved = !fitting.is_empty() && !self.goes_on()?;
        Ok(is_proved.then_some(true))
    }

    /// A generator may prefer an uncertain string while its set still has certain ones.
    pub(super) fn narrow_to_certain(&mut self, decision: &mut Move, budget: &Budget) -> Result<()> {
        let Output::Draw(set) = &mut decision.output else { return Ok(()) };
        match self.closure(budget)? {
            Closure::Strings(closure) => set.within = set.within.take().or(Some(closure)),
            _ if self.goes_on()? || !decision.abandoned.is_empty() => {}
            _ => {
                set.languages.extend(self.scope.fitting.indices());
                set.languages.sort_unstable();
                set.languages.dedup();
            }
        }
        Ok(())
    }
}
