//! The heaviest set of languages that share an unused string.
//!
//! Usually all do, or all but a few. So the search finds a small set that shares none, and branches on
//! which of its members to leave out.

use super::Round;
use crate::error::Result;
use crate::limits::allowance::{CAUTIOUS_ALL_AT_ONCE, VOTE};
use crate::oracle::{Oracle, Selection};

#[derive(Clone, Copy)]
pub(super) struct Voter {
    pub language: usize,
    pub weight: u128,
}

/// The sets that have all of `kept`, and any of `open`.
struct Branch {
    kept: Vec<Voter>,
    open: Vec<Voter>,
}

fn languages<'a>(voters: impl IntoIterator<Item = &'a Voter>) -> Vec<usize> {
    let mut languages: Vec<usize> = voters.into_iter().map(|voter| voter.language).collect();
    languages.sort_unstable();
    languages
}

/// The languages, ascending, and whether they are proved to be the heaviest. `voters` has the heaviest first.
pub(super) fn majority(
    voters: &[Voter],
    round: &Round,
    oracle: &mut dyn Oracle,
) -> Result<(Vec<usize>, bool)> {
    let mut search = Search { round, oracle, best: Vec::new(), best_weight: 0 };
    if round.budget.within(VOTE, || search.run(voters))?.is_some() {
        return Ok((search.best, true));
    }
    // If the search found no set at all, the heaviest language with an unused string has to do.
    let mut untried = voters.iter();
    while search.best.is_empty()
        && let Some(voter) = untried.next()
    {
        if search.shared_string([voter])?.is_some() {
            search.best.push(voter.language);
        }
    }
    Ok((search.best, false))
}

struct Search<'a> {
    round: &'a Round<'a>,
    oracle: &'a mut dyn Oracle,
    best: Vec<usize>,
    best_weight: u128,
}

impl Search<'_> {
    fn run(&mut self, voters: &[Voter]) -> Result<()> {
        let budget = self.round.budget;
        if voters.is_empty() {
            return Ok(());
        }
        if budget.try_within(CAUTIOUS_ALL_AT_ONCE, || self.shared_string(voters))?.flatten().is_some() {
            self.best = languages(voters);
            return Ok(());
        }
        let mut branches = vec![Branch { kept: Vec::new(), open: voters.to_vec() }];
        while let Some(Branch { mut kept, mut open }) = branches.pop() {
            budget.explore(10 + voters.len(), branches.len() * size_of_val(voters))?;
            let weight: u128 = kept.iter().chain(&open).map(|voter| voter.weight).sum();
            if weight <= self.best_weight {
                continue;
            }
            let Some(conflict) = self.conflict(&kept, &open)? else {
                (self.best, self.best_weight) = (languages(kept.iter().chain(&open)), weight);
                continue;
            };
            // The branch that leaves out the lightest is pushed last, and so is tried first.
            for voter in conflict.into_iter().rev() {
                open.retain(|other| other.language != voter.language);
                branches.push(Branch { kept: kept.clone(), open: open.clone() });
                kept.push(voter);
            }
        }
        Ok(())
    }

    fn shared_string<'v>(&mut self, voters: impl IntoIterator<Item = &'v Voter>) -> Result<Option<String>> {
        self.oracle.unused(&Selection::of(languages(voters)), self.round.seen, self.round.budget)
    }

    /// A minimal part of `open` that shares no unused string with `kept`, the lightest first.
    fn conflict(&mut self, kept: &[Voter], mut open: &[Voter]) -> Result<Option<Vec<Voter>>> {
        let mut needed = kept.to_vec();
        loop {
            let witness = if needed.is_empty() { None } else { self.shared_string(&needed)? };
            if witness.is_none() && !needed.is_empty() {
                return Ok(Some(needed.split_off(kept.len())));
            }
            let Some(breaking) = self.first_that_breaks(&needed, witness, open)? else { return Ok(None) };
            needed.push(open[breaking]);
            open = &open[..breaking];
        }
    }

    /// Adds the candidates to `base` in order, until no unused string is shared. `witness` is one of `base`.
    fn first_that_breaks(
        &mut self,
        base: &[Voter],
        mut witness: Option<String>,
        candidates: &[Voter],
    ) -> Result<Option<usize>> {
        for (place, candidate) in candidates.iter().enumerate() {
            if let Some(string) = &witness
                && self.oracle.contains(candidate.language, string, self.round.budget)?
            {
                continue;
            }
            witness = self.shared_string(base.iter().chain(&candidates[..=place]))?;
            if witness.is_none() {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}
