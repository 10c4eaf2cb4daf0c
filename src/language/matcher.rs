//! Membership for many strings, from a table where the DFA is affordable.

use std::cell::Cell;

use super::{ByteTable, Language};
use crate::error::Result;
use crate::limits::allowance::MEMBERSHIP_TABLE;
use crate::limits::{Account, Budget, Limits, Weigh};

/// How many strings are read side by side.
const LANES: usize = 6;
/// Strings of this many bytes or more are read alone.
const LONGEST_IN_LANES: usize = 256;

/// Tests many strings against one language, faster than [`Language::contains`].
///
/// ```
/// use limitgen::{Language, Limits};
///
/// let matcher = Language::new("[a-z]+")?.matcher(&Limits::default())?;
/// assert!(matcher.matches("abc")?);
/// assert_eq!(matcher.matches_each(&["x", "9", ""])?, [true, false, false]);
/// # Ok::<(), limitgen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matcher {
    language: Language,
    limits: Limits,
    table: Option<ByteTable>,
}

impl Language {
    /// Prepares for many membership tests. Where a DFA is too costly, they run on the NFA.
    ///
    /// # Errors
    /// Only [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn matcher(&self, limits: &Limits) -> Result<Matcher> {
        let table = self.byte_table(MEMBERSHIP_TABLE, &Account::new(limits))?;
        Ok(Matcher { language: self.clone(), limits: limits.clone(), table })
    }

    fn byte_table(&self, steps: u64, account: &Account) -> Result<Option<ByteTable>> {
        account.try_within(steps, |budget| ByteTable::new(self.dfa(budget)?, budget))
    }
}

impl Matcher {
    /// Whether the string is in the language.
    ///
    /// # Errors
    /// A limit. Each string has a budget of its own.
    #[inline]
    pub fn matches(&self, string: &str) -> Result<bool> {
        match &self.table {
            Some(table) => Ok(table.matches(string)),
            None => self.language.contains(string, &self.limits.budget()),
        }
    }

    /// The verdict on each string. This is faster than one call for each.
    ///
    /// # Errors
    /// A limit. Each string has a budget of its own.
    pub fn matches_each<S: AsRef<str>>(&self, strings: &[S]) -> Result<Vec<bool>> {
        let Some(table) = self.table.as_ref().filter(|_| strings.len() >= LANES) else {
            return strings.iter().map(|string| self.matches(string.as_ref())).collect();
        };
        let mut verdicts = vec![false; strings.len()];
        // For each length, the strings that wait until there are enough to fill the lanes.
        let mut waiting = [([0; LANES], 0); LONGEST_IN_LANES];
        for (number, string) in strings.iter().enumerate() {
            let length = string.as_ref().len();
            let Some((group, size)) = waiting.get_mut(length) else {
                verdicts[number] = table.matches(string.as_ref());
                continue;
            };
            group[*size] = number;
            *size += 1;
            if *size == LANES {
                *size = 0;
                let found = table.matches_together(group.map(|number| strings[number].as_ref()), length);
                for (&number, verdict) in group.iter().zip(found) {
                    verdicts[number] = verdict;
                }
            }
        }
        for &number in waiting.iter().flat_map(|(group, size)| &group[..*size]) {
            verdicts[number] = table.matches(strings[number].as_ref());
        }
        Ok(verdicts)
    }
}

/// Membership for a language that may be asked once or a million times. It gets a table once the
/// tests so far have cost about as much as that would, so no question is charged for the table.
pub(crate) struct Tester {
    language: Language,
    table: Option<ByteTable>,
    spent: Cell<u64>,
    next_try: u64,
}

impl Tester {
    pub fn new(language: Language) -> Self {
        Self { language, table: None, spent: Cell::new(0), next_try: 10_000 }
    }

    pub fn language(&self) -> &Language {
        &self.language
    }

    #[inline]
    pub fn contains(&self, string: &str, budget: &Budget) -> Result<bool> {
        if let Some(table) = &self.table {
            budget.spend(1 + string.len() / 4)?;
            return Ok(table.matches(string));
        }
        let before = budget.steps();
        let verdict = self.language.contains(string, budget)?;
        self.spent.set(self.spent.get() + budget.steps() - before);
        Ok(verdict)
    }

    #[inline]
    pub fn is_due_for_speed_up(&self) -> bool {
        self.spent.get() > self.next_try
    }

    /// Tries to make later tests cheaper with at most `room` more bytes, and returns how many it took.
    #[cold]
    pub fn speed_up(&mut self, room: usize, budget: &Budget) -> Result<usize> {
        let (account, before) = (budget.account(), self.bytes());
        self.table = self
            .language
            .byte_table((2 * self.spent.get()).min(MEMBERSHIP_TABLE), &account)?
            .filter(|table| table.bytes() <= room);
        if self.table.is_none() && self.language.machine().is_some() {
            // Otherwise every string would unfold the machine anew.
            let pinned = account.try_within(self.spent.get(), |budget| self.language.pinned(budget))?;
            if let Some(pinned) = pinned.filter(|pinned| pinned.bytes() <= room) {
                self.language = pinned;
            }
        }
        let tries_again = self.table.is_none() && 2 * self.spent.get() < MEMBERSHIP_TABLE;
        self.next_try = if tries_again { 4 * self.spent.get() } else { u64::MAX };
        Ok(self.bytes().saturating_sub(before))
    }
}

impl Weigh for Tester {
    fn bytes(&self) -> usize {
        self.language.bytes().saturating_add(self.table.as_ref().map_or(0, Weigh::bytes))
    }
}
