//! Which of the languages that fit contain no other.

use std::cell::{Cell, OnceCell};

use crate::error::Result;
use crate::family::Member;
use crate::language::Language;
use crate::limits::allowance::{KEPT_RESULTS, TIGHTEST, WIDER_THAN_TIGHTEST};
use crate::limits::{Budget, Weigh};

struct Candidate {
    member: Member,
    /// With its long repeats written out, so that only one comparison is charged for that.
    pinned: OnceCell<Language>,
    /// It may contain one that was found. That costly question is put off until it would be named.
    may_be_wider: Cell<bool>,
}

struct Comparer<'b> {
    budget: &'b Budget,
    pinned_bytes: usize,
}

/// Up to `most` of them. If finding the next one passes the limits there are fewer, and a shortfall.
pub(super) fn tightest(fitting: Vec<Member>, most: usize, budget: &Budget) -> Result<Vec<Member>> {
    let candidates: Vec<Candidate> = fitting
        .into_iter()
        .map(|member| Candidate { member, pinned: OnceCell::new(), may_be_wider: Cell::new(false) })
        .collect();
    let (mut comparer, mut found) = (Comparer { budget, pinned_bytes: 0 }, Vec::new());
    budget.within(TIGHTEST, || {
        let mut left: Vec<&Candidate> = candidates.iter().collect();
        while let Some(least) = comparer.a_minimal_one(&left)? {
            left.retain(|other| other.member.index != least.member.index);
            if least.may_be_wider.get() && comparer.contains_any(least, &found)? {
                continue;
            }
            found.push(least);
            if found.len() == most {
                break;
            }
            left = comparer.without_supersets_of(least, left)?;
        }
        Ok(())
    })?;
    Ok(found.into_iter().map(|candidate| candidate.member.clone()).collect())
}

impl Comparer<'_> {
    /// One pass ends on a minimal language, since a tighter one would have replaced it.
    fn a_minimal_one<'c>(&mut self, candidates: &[&'c Candidate]) -> Result<Option<&'c Candidate>> {
        let Some((&(mut least), others)) = candidates.split_first() else { return Ok(None) };
        for &other in others {
            if self.is_inside(other, least)? && !self.is_inside(least, other)? {
                least = other;
            }
        }
        Ok(Some(least))
    }

    fn without_supersets_of<'c>(
        &mut self,
        least: &Candidate,
        candidates: Vec<&'c Candidate>,
    ) -> Result<Vec<&'c Candidate>> {
        let (budget, mut left) = (self.budget, Vec::new());
        for other in candidates {
            if !other.may_be_wider.get() {
                match budget.try_within(WIDER_THAN_TIGHTEST, || self.is_inside(least, other))? {
                    Some(true) => continue,
                    Some(false) => {}
                    None => other.may_be_wider.set(true),
                }
            }
            left.push(other);
        }
        left.sort_by_key(|other| other.may_be_wider.get());
        Ok(left)
    }

    fn contains_any(&mut self, outer: &Candidate, found: &[&Candidate]) -> Result<bool> {
        for inner in found {
            if self.is_inside(inner, outer)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_inside(&mut self, inner: &Candidate, outer: &Candidate) -> Result<bool> {
        if inner.member.language.has_short_string_outside(&outer.member.language, self.budget)? {
            return Ok(false);
        }
        self.pinned(inner)?.is_subset(self.pinned(outer)?, self.budget)
    }

    fn pinned<'c>(&mut self, candidate: &'c Candidate) -> Result<&'c Language> {
        let language = &candidate.member.language;
        if let Some(known) = candidate.pinned.get() {
            return Ok(known);
        }
        let pinned = language.with_repeats_written_out(self.budget)?;
        self.pinned_bytes += pinned.bytes().saturating_sub(language.bytes());
        self.budget.check_share(KEPT_RESULTS, self.pinned_bytes)?;
        Ok(candidate.pinned.get_or_init(|| pinned))
    }
}
