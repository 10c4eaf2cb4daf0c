//! Which of the languages that fit contain no other.

use std::cell::Cell;

use crate::error::Result;
use crate::family::Member;
use crate::limits::Budget;
use crate::limits::allowance::{TIGHTEST, WIDER_THAN_TIGHTEST};

struct Candidate {
    member: Member,
    /// It may contain one that was found. That costly question is put off until it would be named.
    may_be_wider: Cell<bool>,
}

/// Up to `most` of them. If finding the next one passes the limits there are fewer, and a shortfall.
pub(super) fn tightest(fitting: Vec<Member>, most: usize, budget: &Budget) -> Result<Vec<Member>> {
    let candidates: Vec<Candidate> =
        fitting.into_iter().map(|member| Candidate { member, may_be_wider: Cell::new(false) }).collect();
    let mut found = Vec::new();
    budget.within(TIGHTEST, || {
        let mut left: Vec<&Candidate> = candidates.iter().collect();
        while let Some(least) = a_minimal_one(&left, budget)? {
            left.retain(|other| other.member.index != least.member.index);
            if least.may_be_wider.get() && least.contains_any(&found, budget)? {
                continue;
            }
            found.push(least);
            if found.len() == most {
                break;
            }
            left = without_supersets_of(least, left, budget)?;
        }
        Ok(())
    })?;
    Ok(found.into_iter().map(|candidate| candidate.member.clone()).collect())
}

/// One pass ends on a minimal language, since a tighter one would have replaced it.
fn a_minimal_one<'c>(candidates: &[&'c Candidate], budget: &Budget) -> Result<Option<&'c Candidate>> {
    let Some((&(mut least), others)) = candidates.split_first() else { return Ok(None) };
    for &other in others {
        if other.is_inside(least, budget)? && !least.is_inside(other, budget)? {
            least = other;
        }
    }
    Ok(Some(least))
}

fn without_supersets_of<'c>(
    least: &Candidate,
    candidates: Vec<&'c Candidate>,
    budget: &Budget,
) -> Result<Vec<&'c Candidate>> {
    let mut left = Vec::new();
    for other in candidates {
        if !other.may_be_wider.get() {
            match budget.try_within(WIDER_THAN_TIGHTEST, || least.is_inside(other, budget))? {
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

impl Candidate {
    fn contains_any(&self, found: &[&Self], budget: &Budget) -> Result<bool> {
        for inner in found {
            if inner.is_inside(self, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_inside(&self, outer: &Self, budget: &Budget) -> Result<bool> {
        self.member.language.is_subset(&outer.member.language, budget)
    }
}
