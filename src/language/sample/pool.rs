//! Choosing the automaton, the lengths and the method with which one language is drawn.

use std::borrow::Cow;
use std::sync::Arc;

use super::Random;
use super::sweep::BYTES_PER_POSITION;
use super::swept_pool::SweptPool;
use super::tabled_pool::TabledPool;
use crate::automaton::{Automaton, CharSet, Reach, START, UNBOUNDED};
use crate::error::Result;
use crate::expr::{Ends, Expr};
use crate::language::lengths::first_length;
use crate::language::{Language, StringSet};
use crate::limits::{Budget, Weigh, allowance};

/// A language is sampled up to this far past its shortest string, while those last.
const WINDOW_IF_INFINITE: usize = 16;
const WINDOW_IF_FINITE: usize = 65_535;
/// A bound on the length that is greater than this is kept out of the automaton.
const GREATEST_BOUND_IN_AUTOMATON: u32 = 200;
/// Tables are made for strings up to this length, and for this many pairs of a state and a length.
const LONGEST_TABLED: usize = 2048;
const MOST_PLACES_TABLED: usize = 100_000;
/// A DFA is swept instead of its NFA if that takes this many entries, or is not much larger.
const CHEAP_SWEEP: usize = 20_000_000;

/// Draws without replacement.
pub(super) enum Pool {
    Tabled(Box<TabledPool>),
    Swept(Box<SweptPool>),
}

impl Pool {
    /// `None` if there is no string.
    pub fn new(language: &Language, budget: &Budget) -> Result<Option<Self>> {
        let (language, lengths) = without_long_bounds(language, budget)?;
        let nfa = || language.nfa(budget).map(Cow::into_owned);
        let Some(dfa) = budget.try_within(allowance::DFA_TO_SAMPLE, || language.dfa(budget))? else {
            return Self::over(nfa()?, lengths, budget);
        };
        let span = dfa.reach(START).and(lengths);
        if dfa.len().saturating_mul(window(span)) > CHEAP_SWEEP {
            let nfa = nfa()?;
            if 2 * nfa.size() < dfa.size() {
                return Self::over(nfa, lengths, budget);
            }
        }
        Self::over(dfa, lengths, budget)
    }

    /// The automaton's strings of these lengths.
    pub fn over(automaton: Arc<Automaton>, lengths: Reach, budget: &Budget) -> Result<Option<Self>> {
        let span = automaton.reach(START).and(lengths);
        if span.is_empty() {
            return Ok(None);
        }
        let longest = if span.longest == UNBOUNDED { usize::MAX } else { span.longest as usize };
        // A length that no sweep could hold is refused before it is walked to.
        budget.check_memory((span.shortest as usize).saturating_mul(BYTES_PER_POSITION))?;
        let Some(first) = first_length(&automaton, span.shortest as usize..=longest, budget)? else {
            return Ok(None);
        };
        let last = longest.min(first + window(span));
        let fits_tables =
            last <= LONGEST_TABLED && (last - first + 1) * automaton.len() <= MOST_PLACES_TABLED;
        Ok(Some(if automaton.is_deterministic() && fits_tables {
            Self::Tabled(Box::new(TabledPool::new(automaton, first..=last, longest, budget)?))
        } else {
            Self::Swept(Box::new(SweptPool::new(automaton, first..=last, longest, budget)?))
        }))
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
        match self {
            Self::Tabled(pool) => pool.take(uniform, drawn, random, budget),
            Self::Swept(pool) => pool.take(uniform, drawn, random, budget),
        }
    }
}

impl Weigh for Pool {
    fn bytes(&self) -> usize {
        match self {
            Self::Tabled(pool) => pool.bytes(),
            Self::Swept(pool) => pool.bytes(),
        }
    }
}

fn window(span: Reach) -> usize {
    if span.longest == UNBOUNDED { WINDOW_IF_INFINITE } else { WINDOW_IF_FINITE.min(span.longest as usize) }
}

/// Splits each factor such as `.{0,65535}` into its characters, which stay in the language, and its
/// lengths. In the automaton they would multiply its states.
fn without_long_bounds(language: &Language, budget: &Budget) -> Result<(Language, Reach)> {
    let (mut parts, mut lengths) = (Vec::new(), Reach::ALL);
    for factor in language.factors(budget)? {
        if let (Expr::Regex(regex), false) = (factor.language.expr(), factor.negated)
            && let reach = regex.prefilter.reach
            // The greatest count of all would read as no bound.
            && let bound = regex.prefilter.is_finite().then(|| reach.longest.min(UNBOUNDED - 1))
            && bound.unwrap_or(reach.shortest) >= GREATEST_BOUND_IN_AUTOMATON
            && let Some(class) = repeated_class(&regex.expr)
        {
            parts.push(Language::star(class));
            lengths = lengths.and(Reach { longest: bound.unwrap_or(UNBOUNDED), ..reach });
        } else {
            parts.push(factor.as_language());
        }
    }
    Ok((if lengths == Reach::ALL { language.clone() } else { Language::all(parts) }, lengths))
}

fn repeated_class(expr: &Expr) -> Option<CharSet> {
    match expr {
        Expr::Repeat { body, .. } => body.as_class(),
        Expr::Concat(parts) => {
            let ends_at = Ends::BOTH.of_parts(parts);
            let mut reading = parts.iter().enumerate().filter(|&(at, part)| !part.holds_at(ends_at(at)));
            reading.next().filter(|_| reading.next().is_none()).and_then(|(_, only)| repeated_class(only))
        }
        _ => None,
    }
}
