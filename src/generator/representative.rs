//! Peale, Raman and Reingold 2025: the non-uniform generator, with "can keep the groups' shares" in
//! place of "is infinite".
//!
//! A group is *dead* in a set that has no unused string of it. The set is *feasible* if each dead
//! group's share is within the tolerance, and so is what each live one gets of their total.

use hashbrown::HashSet;
use num_bigint::BigUint;
use num_rational::Ratio;

use super::greedy::{Decision, Greedy, Passes};
use super::{Algorithm, Fraction, Generator, Groups, Move, Output, Round, Stakes};
use crate::analysis::members_for_bounds;
use crate::error::{Error, Result, Setting};
use crate::family::Family;
use crate::language::{Language, Size};
use crate::limits::{Budget, Weigh};
use crate::oracle::{Intersection, Oracle, Selection};

pub(super) struct Representative {
    groups: Groups,
    /// Each group, cut to the family's characters.
    within: Vec<Language>,
    /// The number of examples in each group.
    counts: Vec<u64>,
}

impl Representative {
    pub fn new(family: &Family, groups: Option<&Groups>, budget: &Budget) -> Result<Self> {
        let Some(groups) = groups.cloned() else {
            return Err(Error::input("`representative` needs at least one group")
                .advise(Setting::Groups, "gives one"));
        };
        let all = Language::star(family.characters(budget)?);
        Ok(Self {
            within: groups.languages.iter().map(|group| group & &all).collect(),
            groups,
            counts: Vec::new(),
        })
    }

    /// The chance of each live group of an intersection, if that is feasible.
    fn shares(
        &self,
        languages: &[usize],
        round: &Round,
        oracle: &mut dyn Intersection,
    ) -> Result<Option<Vec<(Selection, Fraction)>>> {
        let (examples, tolerance) = (round.seen.examples.len().max(1) as u64, self.groups.tolerance.0);
        let (mut live, mut dead) = (Vec::new(), 0);
        let groups = if languages.is_empty() { &self.within } else { &self.groups.languages };
        for (group, &count) in groups.iter().zip(&self.counts) {
            let set = Selection { languages: languages.to_vec(), within: Some(group.clone()) };
            if oracle.unused(&set, round.seen, round.budget)?.is_some() {
                live.push((set, count));
            } else if Ratio::new(count, examples) > tolerance {
                return Ok(None);
            } else {
                dead += count;
            }
        }
        let whole = examples * live.len() as u64;
        if live.is_empty() || Ratio::new(dead, whole) > tolerance {
            return Ok(None);
        }
        // The live groups divide the dead ones' share equally. Before the first example, that is all there is.
        let to_divide = if round.seen.examples.is_empty() { 1 } else { dead };
        let groups = live.len() as u64;
        let shares =
            live.into_iter().map(|(set, count)| (set, Fraction::new(count * groups + to_divide, whole)));
        Ok(Some(shares.filter(|&(_, share)| share != Fraction::default()).collect()))
    }
}

impl Generator for Representative {
    fn name(&self) -> &str {
        Algorithm::Representative.name()
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        self.groups.count(&round.seen.examples, &mut self.counts, round.budget)?;
        // The shares change with every example, so no decision carries over from the last round.
        let mut shares = None;
        Greedy::default().next_round(round.fitting, Passes::Expire, |languages| {
            let Some(narrower) = self.shares(languages, round, oracle)? else { return Ok(Decision::Dropped) };
            shares = Some(narrower);
            Ok(Decision::Kept)
        })?;
        if shares.is_none() {
            shares = self.shares(&[], round, oracle)?;
        }
        Ok(shares.map_or(Output::Examples, Output::Mixture).into())
    }

    /// Dead groups hold at most F examples, where F is the most strings that the finite groups of
    /// any core of the target have together. So every such core is feasible past F / tolerance.
    fn bound(&self, stakes: &Stakes, budget: &Budget) -> Result<Option<BigUint>> {
        if stakes.noise > 0 {
            return Ok(None);
        }
        let mut most = BigUint::ZERO;
        for core in cores_of_target(stakes, budget)? {
            let sizes = self.groups.languages.iter().map(|group| (&core & group).size(budget));
            most = most.max(sizes.collect::<Result<Vec<_>>>()?.iter().filter_map(Size::finite).sum());
        }
        let (numerator, denominator) = self.groups.tolerance.parts();
        Ok(Some(stakes.beyond(most * denominator / numerator)))
    }
}

/// Every distinct intersection of the target with some of the languages before it.
fn cores_of_target(stakes: &Stakes, budget: &Budget) -> Result<Vec<Language>> {
    let mut cores = vec![stakes.family.language(stakes.target)?.minimal(budget)?];
    let mut known = HashSet::<_>::from([cores[0].nfa(budget)?.into_owned()]);
    let mut alive = budget.reservation();
    for earlier in members_for_bounds(stakes.family, stakes.target - 1, false, budget)? {
        for position in 0..cores.len() {
            let narrower = (&cores[position] & &earlier.language).minimal(budget)?;
            if known.insert(narrower.nfa(budget)?.into_owned()) {
                alive.add(narrower.bytes())?;
                cores.push(narrower);
            }
        }
    }
    Ok(cores)
}
