//! Short lists of the texts that a field may hold.

use crate::automaton::Automaton;
use crate::error::Result;
use crate::limits::Budget;

pub(super) const MOST_WORDS: usize = 4;
/// Two numbers may be codes, and say nothing of those between them.
pub(super) const MOST_NUMBERS: usize = 2;

/// At most `MOST` texts.
#[derive(Clone, Debug)]
pub(super) struct Choices<const MOST: usize>(Vec<Box<str>>);

impl<const MOST: usize> Choices<MOST> {
    pub fn of(text: &str) -> Self {
        Self(vec![text.into()])
    }

    #[inline]
    pub fn contains(&self, text: &str) -> bool {
        self.0.iter().any(|own| **own == *text)
    }

    /// Returns whether it has the text, or had room for it.
    pub fn add(&mut self, text: &str) -> bool {
        if !self.contains(text) && self.0.len() < MOST {
            self.0.push(text.into());
        }
        self.contains(text)
    }

    pub fn automaton(&self, budget: &Budget) -> Result<Automaton> {
        Automaton::of_strings(self.0.iter().map(|text| &**text), budget)
    }
}
