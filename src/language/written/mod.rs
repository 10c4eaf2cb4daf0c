//! A language written as one plain regex.

mod eliminate;
mod simplify;
mod terms;

use super::Language;
use super::checked::has_checksum;
use crate::automaton::{Automaton, Conjunction};
use crate::error::Result;
use crate::limits::allowance::{FIRST_PATTERN, shorter_pattern};
use crate::limits::{Budget, Weigh};
use eliminate::{Reading, pattern_of};

impl Language {
    /// One regex for exactly its strings, without look-around or anchors. It means the same in Rust, in
    /// Python, and in JavaScript with the `u` flag. It is short, but need not be the shortest.
    ///
    /// ```
    /// use limitgen::{Budget, Language};
    ///
    /// let both = &Language::new("[a-m]+")? & &Language::new("[k-z]{2,8}")?;
    /// assert_eq!(both.to_pattern(&Budget::default())?, "[k-m]{2,8}");
    /// # Ok::<(), limitgen::Error>(())
    /// ```
    ///
    /// # Errors
    /// A limit. The regex is held to those on a pattern's length and nesting, so it can be read back.
    pub fn to_pattern(&self, budget: &Budget) -> Result<String> {
        // Each of the three can be exponentially shorter than the other two.
        let ways: [&dyn Fn() -> Result<String>; 3] = [
            &|| pattern_of(&*self.dfa(budget)?, Reading::Forwards, budget),
            &|| pattern_of(&self.product_as_written(budget)?, Reading::Forwards, budget),
            &|| {
                let reversed = self.automaton(budget)?.reversed(budget)?.determinize(budget)?;
                pattern_of(&reversed, Reading::Backwards, budget)
            },
        ];
        let (start, mut best) = (budget.steps(), None::<String>);
        let mut refusal = None;
        for way in ways {
            let steps = if best.is_some() { shorter_pattern(budget.steps() - start) } else { FIRST_PATTERN };
            match budget.child_scope(steps, way) {
                Ok(pattern) => best = best.into_iter().chain([pattern]).min_by_key(String::len),
                Err(limit) if limit.is_limit() => refusal = refusal.or(Some(limit)),
                Err(error) => return Err(error),
            }
        }
        best.ok_or_else(|| refusal.expect("a way gives a pattern or a refusal").about("the pattern to write"))
    }

    /// The product of its factors' own NFAs, which keep the shape of their patterns.
    fn product_as_written(&self, budget: &Budget) -> Result<Automaton> {
        let factors = self.factors(budget)?;
        if has_checksum(&factors) {
            return Ok(self.ask_product(budget, |all| all.product(budget))?.finish());
        }
        let (mut automata, mut alive) = (Vec::new(), budget.reservation());
        for factor in &factors {
            let own = factor.language;
            let automaton = if factor.negated { own.automaton(budget)? } else { own.nfa(budget)? };
            alive.add(automaton.bytes())?;
            automata.push(automaton);
        }
        let mut all = Conjunction::default();
        for (automaton, factor) in automata.iter().zip(&factors) {
            all.add(automaton, factor.negated);
        }
        Ok(all.product(budget)?.finish())
    }
}
