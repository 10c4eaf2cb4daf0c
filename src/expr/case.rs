//! Ignoring case, in each engine's way.

use super::unicode::{fold_ascii_case, fold_case};
use crate::automaton::CharSet;
use crate::error::Result;
use crate::limits::Budget;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    Ascii,
    /// Unicode's simple folding.
    Simple,
    /// The same, and `i` and `I` also go with `İ` and `ı`.
    WithDottedI,
    /// The same for single characters. A range holds a character if it holds its capital, or that capital's
    /// small letter.
    ThroughUpperCase,
}

impl Folding {
    /// What the characters match.
    pub fn apply(self, set: &CharSet, budget: &Budget) -> Result<CharSet> {
        if self == Self::Ascii {
            return Ok(fold_ascii_case(set));
        }
        let folded = fold_case(set, budget)?;
        if self == Self::Simple {
            return Ok(folded);
        }
        let every_i: CharSet = "Iiİı".chars().collect();
        let folded = if folded.meets(&every_i) { folded.or(&every_i) } else { folded };
        if self == Self::WithDottedI || set.len() == 1 {
            return Ok(folded);
        }
        let reaches_set = |&c: &char| {
            let upper = only(c.to_uppercase()).unwrap_or(c);
            set.contains(upper) || upper.to_lowercase().next().is_some_and(|lower| set.contains(lower))
        };
        Ok(set.or(&folded.minus(set).chars().filter(reaches_set).collect()))
    }
}

fn only(mut chars: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if chars.len() == 1 { chars.next() } else { None }
}
