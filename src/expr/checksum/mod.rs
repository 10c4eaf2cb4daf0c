//! Numbers with check digits, as machines that read one character at a time.
//!
//! Their automata are far larger than their arithmetic, so one is built only for the strings that the
//! rest of a question leaves.

mod iban;
mod scheme;
mod table;

use std::ops::{Range, RangeInclusive};

use num_bigint::BigUint;

pub(crate) use table::CHECKSUMS;

use super::Expr;
use crate::automaton::{Automaton, CharSet, Draft, START};
use crate::error::Result;
use crate::limits::Budget;
use scheme::{Scheme, Sums};

/// These may stand anywhere in a number, and count for nothing.
pub(crate) const SEPARATORS: CharSet = CharSet::ascii(&[(b' ', b' '), (b'-', b'/')]);
pub(crate) const COUNTED: CharSet = CharSet::ascii(&[(b'0', b'9'), (b'A', b'Z')]);

#[derive(Debug)]
pub(crate) struct Checksum {
    pub name: &'static str,
    /// Of the number without its separators.
    pub lengths: RangeInclusive<usize>,
    /// One or two, which must all hold.
    schemes: &'static [Scheme],
    check_places: CheckPlaces,
}

#[derive(Clone, Copy, Debug)]
enum CheckPlaces {
    /// This many at the end.
    Last(usize),
    /// From this position, this many.
    From(usize, usize),
}

/// What a checksum remembers of the characters so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Progress {
    /// Without a greatest length, this stops at the least.
    read: u32,
    sums: [Sums; 2],
}

impl Checksum {
    pub fn start(&self) -> Progress {
        let start = |number: usize| self.schemes.get(number).map_or((0, 0), Scheme::start);
        Progress { read: 0, sums: [start(0), start(1)] }
    }

    /// Reads a character that is not a separator. `None` if no valid number goes on like this.
    #[inline]
    pub fn step(&self, mut progress: Progress, c: char) -> Option<Progress> {
        let position = progress.read as usize;
        if position == *self.lengths.end() {
            return None;
        }
        for (scheme, sums) in self.schemes.iter().zip(&mut progress.sums) {
            *sums = scheme.step(*sums, c, position)?;
        }
        if *self.lengths.end() < usize::MAX || position < *self.lengths.start() {
            progress.read += 1;
        }
        Some(progress)
    }

    pub fn accepts(&self, progress: Progress) -> bool {
        let length = progress.read as usize;
        self.lengths.contains(&length)
            && self.schemes.iter().zip(progress.sums).all(|(scheme, sums)| scheme.accepts(sums, length))
    }

    /// Whether a number without its separators is valid.
    pub fn passes(&self, number: impl IntoIterator<Item = char>) -> bool {
        self.read(self.start(), number).is_some_and(|end| self.accepts(end))
    }

    fn read(&self, from: Progress, chars: impl IntoIterator<Item = char>) -> Option<Progress> {
        chars.into_iter().try_fold(from, |progress, c| self.step(progress, c))
    }

    /// Where the check characters stand in a number of this length.
    pub fn check_places(&self, length: usize) -> Range<usize> {
        match self.check_places {
            CheckPlaces::Last(count) => length.saturating_sub(count)..length,
            CheckPlaces::From(first, count) => first.min(length)..(first + count).min(length),
        }
    }

    /// Writes the check characters of a number without separators. Returns whether there are any that do.
    pub fn complete(&self, number: &mut [char]) -> bool {
        let places = self.check_places(number.len());
        let Some(before) = self.read(self.start(), number[..places.start].iter().copied()) else {
            return false;
        };
        let (radix, choices) = if places.len() == 1 { (36, 36) } else { (10, 100) };
        (0..choices).any(|choice| {
            for (c, value) in number[places.clone()].iter_mut().rev().zip([choice % radix, choice / radix]) {
                *c = char::from_digit(value, radix).unwrap_or_default().to_ascii_uppercase();
            }
            self.read(before, number[places.start..].iter().copied()).is_some_and(|end| self.accepts(end))
        })
    }
}

/// A checksum as a set of strings.
impl Checksum {
    fn is_iban(&self) -> bool {
        matches!(self.schemes, [Scheme::Iban])
    }

    /// An IBAN's layouts say what stands at each place, so it has no separators.
    fn separators(&self) -> CharSet {
        if self.is_iban() { CharSet::EMPTY } else { SEPARATORS }
    }

    pub fn contains(&self, string: &str, budget: &Budget) -> Result<bool> {
        budget.spend(4 + 2 * string.len())?;
        let separators = self.separators();
        Ok(self.passes(string.chars().filter(|&c| !separators.contains(c))))
    }

    /// Makes a small regex that holds all its strings, for a checksum that prescribes layouts.
    pub fn outline(&self) -> Option<fn() -> Expr> {
        self.is_iban().then_some(iban::layouts)
    }

    /// The number of its strings, where the automaton would be too large to count them on.
    pub fn known_size(&self) -> Option<BigUint> {
        self.is_iban().then(iban::count)
    }

    /// The automaton of those of its strings that `guide` accepts.
    pub fn automaton_within(&self, guide: &Automaton, budget: &Budget) -> Result<Automaton> {
        if self.is_iban() {
            // Nearly every state of the guide meets each pair of check digits with each remainder. All
            // countries together would take gigabytes, which is better said at once.
            let bytes_per_state = 97 * 97 * (Draft::BYTES_PER_STATE + 10 * Draft::BYTES_PER_EDGE);
            budget.check_memory(guide.len().saturating_mul(bytes_per_state))?;
        }
        let separators = self.separators();
        let draft = Draft::unfold((START, self.start()), budget, |&(state, progress), edges| {
            for (label, target) in guide.transitions(state) {
                edges.push((label.and(&separators), (target, progress)));
                for c in label.and(&COUNTED).chars() {
                    if let Some(next) = self.step(progress, c) {
                        edges.push((CharSet::single(c), (target, next)));
                    }
                }
            }
            Ok(guide.accepts_at(state) && self.accepts(progress))
        })?;
        Ok(draft.finish())
    }
}
