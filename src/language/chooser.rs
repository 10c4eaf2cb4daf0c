//! Strings from numbers, such that smaller numbers give a smaller string. Property testers shrink that way.

use std::sync::Arc;

use super::Language;
use super::lengths::{Endings, Lengths};
use super::rank::ranges;
use crate::automaton::{Automaton, START, State, push_ordinal};
use crate::error::Result;
use crate::limits::{Budget, Limits};

/// It offers this many of the shortest lengths, and the greatest if there is one.
const MOST_LENGTHS: usize = 100;

/// Turns a length and some numbers into a string of a language.
///
/// ```
/// use limitgen::{Language, Limits};
///
/// let mut chooser = Language::new("[a-c]{2,3}")?.chooser(&Limits::default())?;
/// assert_eq!(chooser.lengths(), [2, 3]);
/// assert_eq!(chooser.string(2, &[0])?.unwrap(), "aa");
/// assert_eq!(chooser.string(3, &[1, 5])?.unwrap(), "bcb");
/// # Ok::<(), limitgen::Error>(())
/// ```
pub struct Chooser {
    dfa: Arc<Automaton>,
    lengths: Vec<usize>,
    endings: Endings<bool>,
    limits: Limits,
}

impl Language {
    /// Prepares to choose strings, from the minimal DFA.
    ///
    /// # Errors
    /// A limit.
    pub fn chooser(&self, limits: &Limits) -> Result<Chooser> {
        let budget = limits.budget();
        let dfa = self.dfa(&budget)?;
        let (mut all, mut lengths) = (Lengths::<bool>::new(dfa.clone()), Vec::new());
        while lengths.len() < MOST_LENGTHS
            && let Some((length, _)) = all.next(&budget)?
        {
            lengths.push(length);
        }
        let longest = dfa.reach(START).longest as usize;
        if dfa.is_finite() && lengths.last().is_some_and(|&last| last < longest) {
            lengths.push(longest);
        }
        Ok(Chooser { endings: Endings::new(dfa.clone()), dfa, lengths, limits: limits.clone() })
    }
}

impl Chooser {
    /// Lengths that the language has, ascending: its first hundred, and its greatest.
    pub fn lengths(&self) -> &[usize] {
        &self.lengths
    }

    /// A string of this length, if there is one. Each character is the one that the next number counts
    /// out among those that can stand there, so zeros give the least. The numbers repeat if they run out.
    ///
    /// # Errors
    /// A limit.
    pub fn string(&mut self, length: usize, numbers: &[u32]) -> Result<Option<String>> {
        let budget = self.limits.budget();
        budget.spend(length)?;
        let (mut string, mut state, mut numbers) = (String::new(), START, numbers.iter().cycle());
        for remaining in (0..u32::try_from(length).unwrap_or(u32::MAX)).rev() {
            let options = self.options(state, remaining, &budget)?;
            let count: u32 = options.iter().map(|(low, high, _)| high - low + 1).sum();
            let Some(mut number) = numbers.next().unwrap_or(&0).checked_rem(count) else { return Ok(None) };
            for (low, high, target) in options {
                if number <= high - low {
                    push_ordinal(&mut string, low + number);
                    state = target;
                    break;
                }
                number -= high - low + 1;
            }
        }
        Ok(self.dfa.accepts_at(state).then_some(string))
    }

    /// The ranges of characters after which a string can end in exactly `remaining` more.
    fn options(&mut self, state: State, remaining: u32, budget: &Budget) -> Result<Vec<(u32, u32, State)>> {
        let mut options = Vec::new();
        for (low, high, target) in ranges(&self.dfa, state) {
            budget.spend(4)?;
            if *self.endings.get(target, remaining, budget)? {
                options.push((low, high, target));
            }
        }
        Ok(options)
    }
}
