//! One readable pattern for some examples: identification, beside generation.
//!
//! No pattern can be proved right from examples alone. This one lists what repeats, and leaves room where
//! the examples keep showing something new.

mod run;
mod sequence;

use rand::SeedableRng;

use super::calendar::{Calendar, Role};
use super::columns::{LONGEST_EXAMPLE, group_by, sample, select};
use super::reading::{Cut, marks, skeleton};
use super::template::Tightest;
use crate::error::{Error, Result};
use crate::language::{Language, Random, StringSet};
use crate::limits::{Budget, Limits};
use crate::pattern::Syntax;

/// How deeply strings are divided, in turn, until the pattern is at most [`LONGEST_PATTERN`] bytes.
const DEPTHS: [usize; 4] = [12, 4, 2, 0];
const LONGEST_PATTERN: usize = 1000;

/// A pattern that holds some examples.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Inferred {
    /// It matches whole strings, and means the same in Rust, Python and JavaScript.
    pub pattern: String,
    /// What else the examples show, which a pattern cannot say briefly.
    pub notes: Vec<String>,
}

/// The examples that have the same marks.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Shape {
    /// How many there are.
    pub examples: usize,
    /// What [`infer`] makes of them.
    #[serde(flatten)]
    pub inferred: Inferred,
}

/// One pattern that holds every example, and is likely to hold more values like them.
///
/// ```
/// use limitgen::{Limits, infer};
///
/// let examples = ["LOT-10482", "LOT-22917", "LOT-07220"].into_iter().collect();
/// assert_eq!(infer(&examples, &Limits::default())?.pattern, "LOT-[0-9]{5}");
/// # Ok::<(), limitgen::Error>(())
/// ```
///
/// # Errors
/// Bad input if there are no examples, or a limit.
pub fn infer(examples: &StringSet, limits: &Limits) -> Result<Inferred> {
    if examples.is_empty() {
        return Err(Error::input("there are no examples"));
    }
    describe(&examples.iter().collect::<Vec<_>>(), &limits.budget())
}

/// How many shapes the examples have, and the `most` that the most examples have.
pub(crate) fn shapes_of(examples: &StringSet, most: usize, budget: &Budget) -> Result<(usize, Vec<Shape>)> {
    let examples: Vec<&str> = examples.iter().collect();
    let mut groups = group_by(examples.iter().map(|example| marks(example)));
    groups.sort_by_key(|alike| std::cmp::Reverse(alike.len()));
    let shape = |alike: &Vec<usize>| {
        Ok(Shape { examples: alike.len(), inferred: describe(&select(&examples, alike), budget)? })
    };
    Ok((groups.len(), groups.iter().take(most).map(shape).collect::<Result<_>>()?))
}

/// Writes the pattern for a sample, and adds to that the examples that it misses, until it misses none.
fn describe(examples: &[&str], budget: &Budget) -> Result<Inferred> {
    let mut shown = sample(examples.len(), |number| examples[number], &mut Random::seed_from_u64(0));
    let notes = notes(&shown, budget)?;
    if shown.is_empty() {
        shown.push(examples[0]);
    }
    loop {
        let pattern = readable_pattern(&shown, budget)?;
        let matcher = Language::parse(&pattern, Syntax::default(), budget)?.matcher(budget.limits())?;
        let missed = examples.iter().zip(matcher.matches_each(examples)?).filter(|(_, matches)| !matches);
        let before = shown.len();
        shown.extend(missed.map(|(example, _)| example).take(before));
        if shown.len() == before {
            return Ok(Inferred { pattern, notes });
        }
    }
}

fn readable_pattern(examples: &[&str], budget: &Budget) -> Result<String> {
    let bytes: usize = examples.iter().map(|example| 8 + example.len()).sum();
    if examples.iter().all(|example| example.len() <= LONGEST_EXAMPLE) {
        for depth in DEPTHS {
            budget.spend(60 * bytes)?;
            budget.check_memory(64 * bytes)?;
            let pattern = sequence::pattern_with_strays(examples, depth);
            if pattern.len() <= LONGEST_PATTERN {
                return Ok(pattern);
            }
        }
    }
    budget.spend(4 * bytes)?;
    Ok(sequence::one_class(examples))
}

/// What most of the examples keep to.
fn notes(examples: &[&str], budget: &Budget) -> Result<Vec<String>> {
    let mut found = indexmap::IndexMap::<String, usize, hashbrown::DefaultHashBuilder>::default();
    for alike in group_by(examples.iter().map(|example| skeleton(example))) {
        let alike = select(examples, &alike);
        let tightest = Tightest::of_all(&alike, budget)?;
        let cuts: Vec<Cut> = alike.iter().map(|example| tightest.cut(example)).collect();
        let checksum = tightest.convincing_checksum(&cuts).filter(|_| alike.len() > 1);
        let has_date = |with: fn(&Calendar) -> bool| {
            tightest.calendars().any(|calendar| with(calendar) && calendar.is_beyond_doubt(&cuts))
        };
        let mut own =
            Vec::from_iter(checksum.map(|(_, checksum)| format!("`{}` check digits", checksum.name)));
        if has_date(|calendar| calendar.is_full_date() && calendar.has(Role::Weekday)) {
            own.push("dates that exist, with their weekdays".into());
        } else if has_date(|calendar| calendar.is_full_date()) {
            own.push("dates that exist".into());
        }
        own.into_iter().for_each(|note| *found.entry(note).or_default() += alike.len());
    }
    Ok(found.into_iter().filter(|&(_, count)| 2 * count > examples.len()).map(|(note, _)| note).collect())
}
