//! Named formats that a stretch of a string may have: a date, a number with check digits, a format
//! from a family, or one of a few phrases.

use std::ops::Range;

use super::calendar::{Calendar, calendars_of};
use super::choices::{Choices, MOST_WORDS};
use super::reading::{Cut, Kind, has_digit, is_mark};
use crate::error::Result;
use crate::expr::{CHECKSUMS, Checksum, SEPARATORS};
use crate::language::Language;
use crate::limits::Budget;

/// A checksum that takes numbers of any length is looked for in those of these lengths.
const CHECKED_LENGTHS: std::ops::RangeInclusive<usize> = 7..=40;
/// A format inside a longer string has at most this many runs.
const MOST_INNER_RUNS: usize = 5;

#[derive(Debug)]
pub(crate) struct Format {
    pub language: Language,
    /// Whether it is looked for in every stretch of whole runs, and not only in the whole string.
    pub is_inner: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Rule {
    Calendar(Calendar),
    /// The pieces without their marks pass this.
    Checksum(Range<usize>, &'static Checksum),
    Format(Range<usize>, Language),
    /// Several runs without digits, and the marks between them, are one of these.
    Phrases(Range<usize>, Choices<MOST_WORDS>),
}

impl Rule {
    pub fn pieces(&self) -> Range<usize> {
        match self {
            Self::Calendar(calendar) => calendar.pieces(),
            Self::Checksum(pieces, _) | Self::Format(pieces, _) | Self::Phrases(pieces, _) => pieces.clone(),
        }
    }

    #[inline]
    pub fn holds(&self, cut: &Cut, budget: &Budget) -> Result<bool> {
        match self {
            Self::Calendar(calendar) => budget.spend(5).map(|()| calendar.holds(cut)),
            Self::Checksum(pieces, checksum) => {
                let number = || cut.span(pieces).chars().filter(|&c| !is_mark(c));
                budget.spend(cut.span(pieces).len())?;
                Ok(checksum.passes(number()) && lengths_of(checksum).contains(&number().count()))
            }
            Self::Format(pieces, language) => language.contains(cut.span(pieces), budget),
            Self::Phrases(pieces, phrases) => Ok(phrases.contains(cut.span(pieces))),
        }
    }

    /// Makes it hold one more string, and returns whether that can be done.
    pub fn widen(&mut self, cut: &Cut, budget: &Budget) -> Result<bool> {
        match self {
            Self::Phrases(pieces, phrases) => Ok(phrases.add(cut.span(pieces))),
            _ => self.holds(cut, budget),
        }
    }

    /// Whether it still means something once the run with these pieces can only be read whole.
    pub fn survives_joining(&self, run: &Range<usize>) -> bool {
        let own = self.pieces();
        let is_apart = own.end <= run.start || run.end <= own.start;
        let covers = own.start <= run.start && run.end <= own.end;
        is_apart || (covers && !matches!(self, Self::Calendar(_)))
    }
}

pub(super) fn lengths_of(checksum: &Checksum) -> std::ops::RangeInclusive<usize> {
    if *checksum.lengths.end() == usize::MAX { CHECKED_LENGTHS } else { checksum.lengths.clone() }
}

/// Every rule that a string follows. `cut` has all its pieces.
pub(super) fn rules_of(cut: &Cut, formats: &[Format], budget: &Budget) -> Result<Vec<Rule>> {
    budget.spend(400 * cut.len())?;
    let mut rules: Vec<Rule> = calendars_of(cut).into_iter().map(Rule::Calendar).collect();
    for checksum in CHECKSUMS {
        for start in (0..cut.len()).filter(|&piece| cut.kind(piece) != Kind::Mark) {
            add_checked_numbers(cut, start, checksum, &mut rules);
        }
    }
    let runs = runs(cut);
    rules.extend(
        phrases(cut, &runs)
            .into_iter()
            .map(|pieces| Rule::Phrases(pieces.clone(), Choices::of(cut.span(&pieces)))),
    );
    let (inner, whole) = (stretches_of(&runs), 0..cut.len());
    for format in formats {
        for pieces in if format.is_inner { &inner } else { std::slice::from_ref(&whole) } {
            if format.language.contains(cut.span(pieces), budget)? {
                rules.push(Rule::Format(pieces.clone(), format.language.pinned(budget)?));
            }
        }
    }
    Ok(rules)
}

fn add_checked_numbers(cut: &Cut, start: usize, checksum: &'static Checksum, rules: &mut Vec<Rule>) {
    let (lengths, mut progress, mut length) = (lengths_of(checksum), checksum.start(), 0);
    for piece in start..cut.len() {
        let text = cut.piece(piece);
        if cut.kind(piece) == Kind::Mark {
            if text.starts_with(|c| SEPARATORS.contains(c)) && cut.kind(piece - 1) != Kind::Mark {
                continue;
            }
            return;
        }
        length += text.len();
        match text.chars().try_fold(progress, |so_far, c| checksum.step(so_far, c)) {
            Some(next) if length <= *lengths.end() => progress = next,
            _ => return,
        }
        if lengths.contains(&length) && checksum.accepts(progress) {
            rules.push(Rule::Checksum(start..piece + 1, checksum));
        }
    }
}

/// The pieces of each run.
fn runs(cut: &Cut) -> Vec<Range<usize>> {
    let mut runs = Vec::<Range<usize>>::new();
    for piece in (0..cut.len()).filter(|&piece| cut.kind(piece) != Kind::Mark) {
        match runs.last_mut() {
            Some(run) if run.end == piece => run.end += 1,
            _ => runs.push(piece..piece + 1),
        }
    }
    runs
}

fn stretches_of(runs: &[Range<usize>]) -> Vec<Range<usize>> {
    let from = |first: usize| {
        runs[first..].iter().take(MOST_INNER_RUNS).map(|last| runs[first].start..last.end).collect::<Vec<_>>()
    };
    (0..runs.len()).flat_map(from).collect()
}

/// The longest stretches of two or more runs without a digit.
fn phrases(cut: &Cut, runs: &[Range<usize>]) -> Vec<Range<usize>> {
    let stretches = runs.split(|run| has_digit(cut.span(run))).filter(|stretch| stretch.len() > 1);
    stretches.map(|stretch| stretch[0].start..stretch[stretch.len() - 1].end).collect()
}
