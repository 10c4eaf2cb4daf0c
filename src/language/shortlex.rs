//! Strings in shortlex order: an odometer over the accepting paths, written into one buffer.
//! It works on an NFA too, and determinises only the paths that it walks.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;
use num_bigint::BigUint;

use super::Language;
use super::lengths::{Endings, Lengths};
use crate::automaton::{Automaton, Operand, START, State, Subsets, character, ordinal, push_ordinal};
use crate::error::Result;
use crate::limits::{Budget, Limits, Weigh, allowance};

/// By length in characters, then by code point.
pub fn shortlex_order(a: &str, b: &str) -> Ordering {
    a.chars().count().cmp(&b.chars().count()).then_with(|| a.cmp(b))
}

/// The strings of a language in shortlex order. [`next_str`](Self::next_str) lends each from one
/// buffer; as an iterator it allocates them.
///
/// ```
/// use limitgen::{Language, Limits};
///
/// let mut strings = Language::new("x*y")?.strings(&Limits::default())?;
/// assert_eq!(strings.next_str()?, Some("y"));
/// assert_eq!(strings.take(2).collect::<Result<Vec<_>, _>>()?, ["xy", "xxy"]);
/// # Ok::<(), limitgen::Error>(())
/// ```
pub struct Strings {
    walk: Shortlex,
    /// The language, if the walk is over a wider one.
    tested: Option<Language>,
    budget: Budget,
}

impl Language {
    /// All its strings, least first. Each has a budget of its own, so any number may be taken.
    ///
    /// # Errors
    /// A limit.
    pub fn strings(&self, limits: &Limits) -> Result<Strings> {
        let budget = limits.budget();
        let (walk, wider) = self.exact_or_unchecked(&budget, |language| Shortlex::new(language, &budget))?;
        Ok(Strings { walk, tested: wider.map(|_| self.clone()), budget })
    }

    /// Its strings from the one of `rank` on, without a walk over those before.
    ///
    /// # Errors
    /// A limit.
    pub fn strings_from(&self, rank: &BigUint, limits: &Limits) -> Result<Strings> {
        if *rank == BigUint::ZERO {
            return self.strings(limits);
        }
        let budget = limits.budget();
        let Some(first) = self.unrank(rank, &budget)? else { return Self::any([]).strings(limits) };
        let mut walk = Shortlex::over(self.dfa(&budget)?);
        walk.resume_at(first);
        Ok(Strings { walk, tested: None, budget })
    }
}

impl Strings {
    /// The next string, or `None` after the last.
    ///
    /// # Errors
    /// A limit.
    #[inline]
    pub fn next_str(&mut self) -> Result<Option<&str>> {
        self.budget.next_question();
        match &self.tested {
            None => self.walk.next(&self.budget),
            Some(language) => self.walk.next_in(language, &self.budget),
        }
    }
}

impl Iterator for Strings {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_str().map(|string| string.map(str::to_owned)).transpose()
    }
}

/// A range of characters that can come next and still be completed to a string. It leads to a *place*:
/// a subset of states, with the number of characters that remain.
#[derive(Clone)]
struct Choice {
    low: u32,
    high: u32,
    subset: State,
    remaining: u32,
    /// Known once the choice has been taken.
    sequel: Option<Sequel>,
}

/// What follows a choice, as ranges in the [`Tables`]: the characters for which there is no
/// alternative, then the next choices, if any.
#[derive(Clone, Copy)]
struct Sequel {
    forced: (u32, u32),
    choices: (u32, u32),
}

/// One wheel of the odometer: a position of the string at which there are several characters to try.
struct Wheel {
    choice: u32,
    last_choice: u32,
    /// The ordinal that it shows, and the last one of its present choice.
    at: u32,
    high: u32,
    /// The length of the buffer before this wheel's character.
    prefix: usize,
    sequel: Sequel,
}

pub(crate) struct Shortlex {
    automaton: Arc<Automaton>,
    lengths: Lengths<bool>,
    tables: Tables,
    wheels: Vec<Wheel>,
    buffer: String,
    /// A string to give next, after setting the wheels to it.
    resume: Option<String>,
    /// Whether `resume` has been given already.
    resume_after: bool,
}

/// The choices at the places visited so far. They refer to each other, so when they outgrow their share
/// of the memory they are dropped together.
struct Tables {
    subsets: Subsets,
    endings: Endings<bool>,
    places: HashMap<(State, u32), (u32, u32)>,
    choices: Vec<Choice>,
    forced: String,
}

impl Shortlex {
    pub fn new(language: &Language, budget: &Budget) -> Result<Self> {
        Ok(Self::over(language.automaton(budget)?.into_owned()))
    }

    fn over(automaton: Arc<Automaton>) -> Self {
        let (lengths, tables) = (Lengths::new(automaton.clone()), Tables::new(&automaton));
        Self {
            automaton,
            lengths,
            tables,
            wheels: Vec::new(),
            buffer: String::new(),
            resume: None,
            resume_after: false,
        }
    }

    /// Leaves out the strings that are shorter than `length`.
    pub(super) fn from_length(automaton: Arc<Automaton>, length: usize) -> Self {
        let mut walk = Self::over(automaton);
        walk.lengths.skip_to(length);
        walk
    }

    /// Goes on from `string`, which must be in the language, itself included.
    fn resume_at(&mut self, string: String) {
        self.lengths.skip_to(string.chars().count() + 1);
        self.wheels.clear();
        (self.resume, self.resume_after) = (Some(string), false);
    }

    /// After an error the walk must be dropped, since a string may have been lost.
    #[inline]
    pub fn next(&mut self, budget: &Budget) -> Result<Option<&str>> {
        if let Some(wheel) = self.wheels.last_mut()
            && wheel.at < wheel.high
        {
            wheel.at += 1;
            self.buffer.truncate(wheel.prefix);
            push_ordinal(&mut self.buffer, wheel.at);
            self.tables.write_forced(wheel.sequel, &mut self.buffer);
            return Ok(Some(&self.buffer));
        }
        Ok(self.carry(budget)?.then_some(&self.buffer))
    }

    /// Skips strings until one is `wanted`.
    pub fn next_wanted(&mut self, wanted: impl Fn(&str) -> bool, budget: &Budget) -> Result<Option<String>> {
        while let Some(string) = self.next(budget)? {
            budget.spend(4 + string.len() / 8)?;
            if wanted(string) {
                return Ok(Some(string.to_owned()));
            }
        }
        Ok(None)
    }

    /// The next string that `language` holds.
    pub(super) fn next_in(&mut self, language: &Language, budget: &Budget) -> Result<Option<&str>> {
        while let Some(string) = self.next(budget)? {
            if language.contains(string, budget)? {
                return Ok(Some(&self.buffer));
            }
        }
        Ok(None)
    }

    /// Turns the deepest wheel that can turn, or moves on to the next length.
    fn carry(&mut self, budget: &Budget) -> Result<bool> {
        if self.resume.is_some() {
            self.restore(budget)?;
            if !self.resume_after {
                return Ok(true);
            }
        }
        while let Some(wheel) = self.wheels.last() {
            let (choices, from) = if wheel.at < wheel.high {
                (wheel.choice..wheel.last_choice + 1, wheel.at + 1)
            } else {
                (wheel.choice + 1..wheel.last_choice + 1, 0)
            };
            let prefix = wheel.prefix;
            self.wheels.pop();
            if !choices.is_empty() {
                self.buffer.truncate(prefix);
                return self.descend(choices, from, budget).map(|()| true);
            }
        }
        let Some((length, _)) = self.lengths.next(budget)? else { return Ok(false) };
        self.buffer.clear();
        let (first, end) = self.tables.choices_at(&self.automaton, START, length as u32, budget)?;
        self.descend(first..end, 0, budget).map(|()| true)
    }

    /// Completes the buffer in the least way, whose first character is at least `from`.
    #[inline]
    fn descend(&mut self, mut choices: Range<u32>, mut from: u32, budget: &Budget) -> Result<()> {
        let known = self.tables.choices.len();
        while !choices.is_empty() {
            choices = self.take(choices, from, budget)?;
            from = 0;
        }
        // Dropping tables that the one present string needs would only have them built again.
        let room = || budget.bytes_for(allowance::LOOKUP_TABLES).max(512 * self.buffer.len());
        if self.tables.choices.len() > known && self.tables.bytes() > room() {
            self.tables = Tables::new(&self.automaton);
            self.resume_at(self.buffer.clone());
            self.resume_after = true;
        }
        Ok(())
    }

    /// Adds a wheel, set to the first of `choices`, and returns the choices after it.
    #[inline]
    fn take(&mut self, choices: Range<u32>, from: u32, budget: &Budget) -> Result<Range<u32>> {
        let Choice { low, high, sequel, .. } = self.tables.choices[choices.start as usize];
        let sequel = match sequel {
            Some(sequel) => sequel,
            None => self.tables.find_sequel(&self.automaton, choices.start, budget)?,
        };
        let (at, prefix) = (low.max(from), self.buffer.len());
        self.wheels.push(Wheel {
            choice: choices.start,
            last_choice: choices.end - 1,
            at,
            high,
            prefix,
            sequel,
        });
        push_ordinal(&mut self.buffer, at);
        self.tables.write_forced(sequel, &mut self.buffer);
        Ok(sequel.choices.0..sequel.choices.1)
    }

    /// Sets the wheels to the string to resume at.
    #[cold]
    fn restore(&mut self, budget: &Budget) -> Result<()> {
        let string = self.resume.take().unwrap_or_default();
        self.buffer.clear();
        let (first, end) =
            self.tables.choices_at(&self.automaton, START, string.chars().count() as u32, budget)?;
        let mut choices = first..end;
        while let Some(c) = string[self.buffer.len()..].chars().next().map(ordinal) {
            let passed = self.tables.choices[choices.start as usize..choices.end as usize]
                .partition_point(|choice| choice.high < c);
            choices = self.take(choices.start + passed as u32..choices.end, c, budget)?;
        }
        Ok(())
    }
}

impl Weigh for Shortlex {
    fn bytes(&self) -> usize {
        2 * self.automaton.bytes()
            + self.tables.bytes()
            + size_of::<Wheel>() * self.wheels.len()
            + self.buffer.len()
    }
}

impl Tables {
    fn new(automaton: &Arc<Automaton>) -> Self {
        let (subsets, endings) = (Subsets::new(false), Endings::new(automaton.clone()));
        Self { subsets, endings, places: HashMap::new(), choices: Vec::new(), forced: String::new() }
    }

    fn bytes(&self) -> usize {
        let own = 32 * self.places.len() + size_of::<Choice>() * self.choices.len() + self.forced.len();
        own + self.subsets.bytes() + self.endings.bytes()
    }

    #[inline]
    fn write_forced(&self, sequel: Sequel, buffer: &mut String) {
        if sequel.forced.0 < sequel.forced.1 {
            buffer.push_str(&self.forced[sequel.forced.0 as usize..sequel.forced.1 as usize]);
        }
    }

    fn choices_at(
        &mut self,
        automaton: &Automaton,
        subset: State,
        length: u32,
        budget: &Budget,
    ) -> Result<(u32, u32)> {
        let Some(remaining) = length.checked_sub(1) else { return Ok((0, 0)) };
        if let Some(&known) = self.places.get(&(subset, length)) {
            return Ok(known);
        }
        self.subsets.expand(&mut Operand::built(automaton), subset, budget)?;
        let first = self.choices.len();
        for edge in self.subsets.edges(subset) {
            let mut live = false;
            for &state in self.subsets.members(edge.target) {
                live = live || *self.endings.get(state, remaining, budget)?;
            }
            let ranges = self.subsets.labels()[edge.label as usize].ranges().filter(|_| live);
            self.choices.extend(ranges.map(|(low, high)| Choice {
                low,
                high,
                subset: edge.target,
                remaining,
                sequel: None,
            }));
        }
        self.choices[first..].sort_unstable_by_key(|choice| choice.low);
        let found = (first as u32, self.choices.len() as u32);
        self.places.insert((subset, length), found);
        budget.spend(20 + 4 * (self.choices.len() - first))?;
        budget.check_memory(self.bytes())?;
        Ok(found)
    }

    /// Characters without an alternative need no wheels. Taking only a few at a time keeps the tables linear.
    #[cold]
    fn find_sequel(&mut self, automaton: &Automaton, choice: u32, budget: &Budget) -> Result<Sequel> {
        const MOST_FORCED: usize = 32;
        let start = self.forced.len();
        let mut from = self.choices[choice as usize].clone();
        loop {
            let choices = self.choices_at(automaton, from.subset, from.remaining, budget)?;
            match &self.choices[choices.0 as usize..choices.1 as usize] {
                [only] if only.low == only.high && self.forced.len() - start < MOST_FORCED => {
                    self.forced.push(character(only.low));
                    from = only.clone();
                }
                _ => {
                    let sequel = Sequel { forced: (start as u32, self.forced.len() as u32), choices };
                    self.choices[choice as usize].sequel = Some(sequel);
                    return Ok(sequel);
                }
            }
        }
    }
}
