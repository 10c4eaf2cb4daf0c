//! Works out a session's [`Summary`]: what fits, and what keeps other languages from fitting.

use super::summary::MOST_NAMED;
use super::tightest::tightest;
use super::{Hint, Nearest, Session, Summary};
use crate::analysis::count_misses;
use crate::error::{Result, merge_shortfalls};
use crate::family::Member;
use crate::limits::Budget;
use crate::limits::allowance::{
    HINT, NEAREST, SHAPES, STRAY_EXAMPLE, STRAY_EXAMPLE_ONE_SIZE, STRAY_EXAMPLE_SIZES,
};
use crate::oracle::Closure;
use crate::shape::shapes_of;

/// With fewer examples than this, one of them cannot be called stray.
const FEWEST_FOR_STRAY: usize = 4;
/// A language is much tighter if it has this many times fewer strings of the examples' length.
const MUCH: u32 = 100;
/// That length is the median of this many examples.
const EXAMPLES_FOR_LENGTH: usize = 1001;

impl Hint {
    /// The example at `position` as it would be without the fault, or `None` if it would be gone.
    fn remove_from(self, position: usize, example: &str) -> Option<&str> {
        let trimmed = example.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        let unquoted = [('"', '"'), ('\'', '\''), ('“', '”')]
            .iter()
            .find_map(|&(open, close)| trimmed.strip_prefix(open)?.strip_suffix(close));
        match self {
            Self::OuterSpaces => Some(trimmed).filter(|rest| !rest.is_empty()),
            Self::Quotes => Some(unquoted.unwrap_or(trimmed)),
            Self::Header => (position > 0).then_some(example),
        }
    }
}

impl Session {
    /// Sums up the examples and the strings so far.
    ///
    /// # Errors
    /// A limit while finding the languages that fit, or the error of building one. Any other limit is
    /// listed in the summary.
    pub fn summary(&mut self) -> Result<Summary> {
        let budget = &self.account.budget();
        self.catch_up(budget)?;
        let any_fits = match self.closure(budget)? {
            Closure::Unknown => None,
            closure => Some(matches!(closure, Closure::Strings(_))),
        };
        merge_shortfalls(&mut self.record.limits_reached, budget.take_shortfalls());
        let fitting = self.scope.fitting.indices().iter().map(|&index| self.family.member(index));
        let tightest = tightest(fitting.collect::<Result<_>>()?, MOST_NAMED, budget)?;
        let mut summary = Summary {
            examples: self.seen.examples.len(),
            tried: self.scope.last(),
            goes_on: self.goes_on()?,
            any_fits,
            fitting: self.scope.fitting.indices().len(),
            tightest: tightest.iter().map(|member| member.name.clone()).collect(),
            written: self.record.written,
            certain: self.record.certain,
            passed_over: self.scope.passed_over(),
            abandoned: self.record.abandoned,
            provisional: self.record.provisional,
            limits_reached: self.record.limits_reached.clone(),
            ..Summary::default()
        };
        if !self.family.is_numbered() {
            let found = budget.within(SHAPES, || shapes_of(&self.seen.examples, MOST_NAMED, budget))?;
            (summary.shape_count, summary.shapes) = found.unwrap_or_default();
            merge_shortfalls(&mut summary.limits_reached, budget.take_shortfalls());
            return Ok(Summary { is_of_shapes: true, ..summary });
        }
        for member in &tightest {
            summary.rejected.extend(self.missed_by(member, self.options.noise)?);
        }
        summary.rejected.sort();
        summary.rejected.dedup();
        if summary.nothing_fits() {
            summary.points_to_shapes = self.family.is_formats();
            summary.nearest = budget.within(NEAREST, || self.nearest(budget))?.flatten();
        } else if summary.examples >= FEWEST_FOR_STRAY.saturating_add(self.options.noise) {
            summary.nearest =
                budget.within(STRAY_EXAMPLE, || self.tighter_but_for_one(&tightest, budget))?.flatten();
        }
        summary.hint = budget.within(HINT, || self.hint(summary.nothing_fits(), budget))?.flatten();
        merge_shortfalls(&mut summary.limits_reached, budget.take_shortfalls());
        Ok(summary)
    }

    /// The first few examples that a language rejects, with their lines.
    fn missed_by(&mut self, member: &Member, most: usize) -> Result<Vec<(usize, String)>> {
        let (mut missed, mut test) = (Vec::new(), self.account.budget());
        for (example, &line) in self.seen.examples.iter().zip(&self.lines) {
            if missed.len() == most {
                break;
            }
            test.next_question();
            if !self.oracle.contains(member.index, example, &test)? {
                missed.push((line, example.to_owned()));
            }
        }
        Ok(missed)
    }

    fn as_nearest(&mut self, member: &Member, misses: usize) -> Result<Option<Nearest>> {
        let first = self.missed_by(member, 1)?.pop();
        Ok(first.map(|(line, example)| Nearest { name: member.name.clone(), misses, line, example }))
    }

    /// The language that misses the fewest examples. Each pass tolerates twice as many misses as the
    /// last, so a near language is found quickly.
    fn nearest(&mut self, budget: &Budget) -> Result<Option<Nearest>> {
        // For each language, how many examples it has been tested on, and how many of those it missed.
        let mut tested = Vec::new();
        let mut tolerated = self.options.noise;
        while tolerated < self.seen.examples.len() {
            tolerated = 2 * tolerated + 1;
            let (mut best, mut most) = (None, tolerated);
            for (place, member) in self.family.build_each(self.scope.last(), budget).enumerate() {
                let member = member?;
                tested.resize(tested.len().max(place + 1), (0, 0));
                let (done, missed) = &mut tested[place];
                if let Some(spare) = most.checked_sub(*missed) {
                    let rest = self.seen.examples.since(*done).inspect(|_| *done += 1);
                    *missed += count_misses(member.index, rest, spare, self.oracle.as_mut(), budget)?;
                }
                if *missed <= most {
                    (best, most) = (Some((member, *missed)), missed.saturating_sub(1));
                }
            }
            if let Some((member, missed)) = best {
                return self.as_nearest(&member, missed);
            }
        }
        Ok(None)
    }

    /// A change to the examples after which all the languages that fit still would, and some more. A
    /// catch-all such as `.+` fits a messy file, and must not hide that a real format fits the clean one.
    fn hint(&mut self, nothing_fits: bool, budget: &Budget) -> Result<Option<Hint>> {
        let (examples, noise) = (&self.seen.examples, self.options.noise);
        let hints: &[Hint] = if nothing_fits {
            &[Hint::OuterSpaces, Hint::Quotes, Hint::Header]
        } else {
            &[Hint::OuterSpaces, Hint::Quotes]
        };
        for &hint in hints {
            let mended = || {
                examples
                    .iter()
                    .enumerate()
                    .filter_map(|(position, example)| hint.remove_from(position, example))
            };
            if mended().next().is_none() || mended().eq(examples.iter()) {
                continue;
            }
            let (mut some_gained, mut some_lost) = (false, false);
            for member in self.family.build_each(self.scope.last(), budget) {
                let index = member?.index;
                let fits_now = self.scope.fitting.indices().binary_search(&index).is_ok();
                let would_fit = count_misses(index, mended(), noise, self.oracle.as_mut(), budget)? <= noise;
                some_gained |= would_fit && !fits_now;
                some_lost |= fits_now && !would_fit;
            }
            if some_gained && !some_lost {
                return Ok(Some(hint));
            }
        }
        Ok(None)
    }

    /// The tightest language that misses one example too many, if it is much tighter than any that fits.
    fn tighter_but_for_one(&mut self, tightest: &[Member], budget: &Budget) -> Result<Option<Nearest>> {
        let (examples, one_too_many) = (&self.seen.examples, self.options.noise + 1);
        let mut lengths: Vec<usize> =
            examples.iter().take(EXAMPLES_FOR_LENGTH).map(|example| example.chars().count()).collect();
        lengths.sort_unstable();
        let mut near = Vec::new();
        for member in self.family.build_each(self.scope.last(), budget) {
            let index = member?.index;
            if self.scope.fitting.indices().binary_search(&index).is_err()
                && count_misses(index, examples.iter(), one_too_many, self.oracle.as_mut(), budget)?
                    == one_too_many
            {
                near.push(index);
            }
        }
        if near.is_empty() {
            return Ok(None);
        }
        let size = |member: &Member| {
            budget.within(STRAY_EXAMPLE_ONE_SIZE, || {
                member.language.size_at(lengths[lengths.len() / 2], budget)
            })
        };
        let best = budget.child_scope(STRAY_EXAMPLE_SIZES.steps, || {
            let sizes = tightest.iter().map(size).collect::<Result<Option<Vec<_>>>>()?;
            let Some(least) = sizes.into_iter().flatten().min() else { return Ok(None) };
            let (mut best, mut to_beat) = (None, least / MUCH);
            for index in near {
                let member = self.family.member(index)?;
                if let Some(size) = size(&member)?.filter(|size| *size < to_beat && size.bits() > 0) {
                    (best, to_beat) = (Some(member), size);
                }
            }
            Ok(best)
        })?;
        best.map_or(Ok(None), |member| self.as_nearest(&member, one_too_many))
    }
}
