//! A regex as a language. Many questions are settled by its tree, so it is compiled only for the first
//! one that is not.

use std::sync::OnceLock;

use super::survey::Survey;
use super::{Case, Count, Ends, Expr};
use crate::automaton::{Compiled, Finiteness, LONG_STRING, Prefilter};
use crate::error::Result;
use crate::limits::{Budget, Limits, Weigh};

/// A regex with more positions is compiled at once, since that could fail.
const MOST_DEFERRED: usize = 100_000;
/// The most bytes of a string that is spelled from the tree.
const LONGEST_SPELLED: usize = 1024;

#[derive(Debug)]
pub(crate) struct Regex {
    pub expr: Expr,
    pub prefilter: Prefilter,
    /// See [`Survey::is_plain`].
    pub is_plain: bool,
    compiled: OnceLock<Compiled>,
    needed_texts: OnceLock<Option<Vec<String>>>,
    bytes: usize,
}

impl Regex {
    /// Pays for compiling now, so that no later question's cost depends on whether that has happened.
    pub fn new(expr: Expr, budget: &Budget) -> Result<Self> {
        let Survey { prefilter, is_plain, positions, edges, .. } = Survey::of(&expr, Ends::BOTH);
        let mut bytes = size_of::<Self>() + expr.bytes();
        let compiled = OnceLock::new();
        // The bound on edges is often far too high. Compiling finds the true cost.
        if is_plain && positions <= MOST_DEFERRED && edges <= positions.saturating_mul(4).saturating_add(1000)
        {
            bytes += 900 + 64 * positions + 12 * edges;
            budget.check_memory(bytes + 160 * positions)?;
            budget.spend(100 + 40 * positions + 4 * edges)?;
        } else {
            let built = expr.compile_compactly(&[], budget)?;
            bytes += built.bytes();
            _ = compiled.set(built);
        }
        Ok(Self { expr, prefilter, is_plain, compiled, needed_texts: OnceLock::new(), bytes })
    }

    #[inline]
    pub fn compiled(&self) -> &Compiled {
        self.compiled.get_or_init(|| {
            let paid_for = Limits { steps: u64::MAX, memory: u64::MAX, ..Limits::default() }.budget();
            self.expr.compile_compactly(&[], &paid_for).expect("a plain regex of a known size compiles")
        })
    }

    #[inline]
    pub fn contains(&self, string: &str, budget: &Budget) -> Result<bool> {
        budget.spend(1)?;
        if !self.prefilter.may_hold(string) {
            return Ok(false);
        }
        // On a long string, searching for a text is quicker than collecting the characters.
        if string.len() >= LONG_STRING && self.lacks_needed_text(string, budget)? {
            return Ok(false);
        }
        budget.spend(string.len() / 12)?;
        Ok(self.prefilter.may_hold_characters(string)
            && (string.len() >= LONG_STRING || !self.lacks_needed_text(string, budget)?)
            && self.compiled().accepts(string, budget)?)
    }

    #[inline]
    fn lacks_needed_text(&self, string: &str, budget: &Budget) -> Result<bool> {
        let Some(texts) = self.needed_texts.get_or_init(|| self.expr.needed_texts(Case::Exact, 0)) else {
            return Ok(false);
        };
        budget.spend(texts.len() * (1 + string.len() / 128))?;
        Ok(texts.iter().all(|text| memchr::memmem::find(string.as_bytes(), text.as_bytes()).is_none()))
    }

    /// `None` if the tree does not tell.
    pub fn finiteness(&self) -> Option<Finiteness> {
        self.is_plain.then(|| Finiteness::of(self.prefilter.is_empty(), self.prefilter.is_finite()))
    }

    /// Its string with the first options and the fewest rounds, if it is plain and that is short.
    pub fn first_string(&self) -> Option<String> {
        let mut string = String::with_capacity(64);
        (self.is_plain && spell(&self.expr, &mut string)).then_some(string)
    }
}

impl Weigh for Regex {
    fn bytes(&self) -> usize {
        self.bytes
    }
}

/// Appends a string of a plain regex. If that fails, some of it may have been appended.
fn spell(expr: &Expr, string: &mut String) -> bool {
    let start = string.len();
    match expr {
        Expr::Chars(set) => {
            string.push(set.representative());
            !set.is_empty() && start < LONGEST_SPELLED
        }
        // It can only be an option beside an anchor that holds.
        Expr::Around { .. } => false,
        Expr::Either(options) => options.iter().any(|option| {
            string.truncate(start);
            spell(option, string)
        }),
        Expr::Repeat { min: Count::Fixed(0), .. } => true,
        &Expr::Repeat { ref body, min: Count::Fixed(min), .. } => {
            if !spell(body, string) || (string.len() - start).saturating_mul(min as usize) > LONGEST_SPELLED {
                return false;
            }
            let round = start..string.len();
            (1..min).take_while(|_| !round.is_empty()).for_each(|_| string.extend_from_within(round.clone()));
            true
        }
        _ => expr.parts().iter().all(|part| spell(part, string)),
    }
}
