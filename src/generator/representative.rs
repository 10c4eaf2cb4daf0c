//! After Peale, Raman and Reingold 2025: the non-uniform generator, with "can keep the groups' shares" in
//! place of "is infinite".
//!
//! A group is *dead* in a set that has no unused string of it. The set is *feasible* if each dead
//! group's share is within the tolerance, and so is what each live one gets of their total.

use std::rc::Rc;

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
use crate::oracle::{Oracle, Selection};

/// For each group, an unused string of a set. It is `None` if the group is dead there.
type Witnesses = Vec<Option<Rc<str>>>;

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

    fn part(&self, group: usize, languages: &[usize]) -> Selection {
        let groups = if languages.is_empty() { &self.within } else { &self.groups.languages };
        Selection { languages: languages.to_vec(), within: Some(groups[group].clone()) }
    }

    /// The witnesses of the intersection of `languages`, if that is feasible. Those of all but the last
    /// language are `known`, and usually hold for it too.
    fn witnesses(
        &self,
        languages: &[usize],
        known: Option<&Witnesses>,
        round: &Round,
        oracle: &mut dyn Oracle,
    ) -> Result<Option<Witnesses>> {
        let mut witnesses = Witnesses::new();
        for (group, &count) in self.counts.iter().enumerate() {
            let witness = match known.map(|known| &known[group]) {
                Some(None) => None,
                Some(Some(string))
                    if oracle.contains(languages[languages.len() - 1], string, round.budget)? =>
                {
                    Some(string.clone())
                }
                _ => oracle.unused(&self.part(group, languages), round.seen, round.budget)?.map(Rc::from),
            };
            if witness.is_none() && self.is_past_tolerance(count, 1) {
                return Ok(None);
            }
            witnesses.push(witness);
        }
        let (live, dead) = self.live_groups_and_dead_examples(&witnesses);
        Ok((live > 0 && !self.is_past_tolerance(dead, live)).then_some(witnesses))
    }

    fn examples(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// Whether the share of `count` examples, divided among some groups, is more than the tolerance.
    fn is_past_tolerance(&self, count: u64, groups: u64) -> bool {
        count > 0 && Ratio::new(count, self.examples() * groups) > self.groups.tolerance.0
    }

    fn live_groups_and_dead_examples(&self, witnesses: &Witnesses) -> (u64, u64) {
        let dead = self.counts.iter().zip(witnesses).filter(|(_, witness)| witness.is_none());
        (witnesses.iter().flatten().count() as u64, dead.map(|(count, _)| count).sum())
    }

    /// Each live group gets its own share, and an equal part of the dead ones'.
    fn mixture(&self, languages: &[usize], witnesses: &Witnesses) -> Output {
        let (live, dead) = self.live_groups_and_dead_examples(witnesses);
        let mut parts = Vec::new();
        for (group, &count) in self.counts.iter().enumerate().filter(|&(group, _)| witnesses[group].is_some())
        {
            let chance = match self.examples() {
                0 => Fraction::new(1, live),
                examples => Fraction::new(count * live + dead, examples * live),
            };
            if chance != Fraction::default() {
                parts.push((self.part(group, languages), chance));
            }
        }
        Output::Mixture(parts)
    }
}

impl Generator for Representative {
    fn name(&self) -> &str {
        Algorithm::Representative.name()
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        self.groups.count(&round.seen.examples, &mut self.counts, round.budget)?;
        // The shares change with every example, so no decision carries over from the last round.
        let (mut greedy, mut witnesses) = (Greedy::default(), None);
        greedy.decide(round.fitting, Passes::Expire, |languages| {
            let Some(narrower) = self.witnesses(languages, witnesses.as_ref(), round, oracle)? else {
                return Ok(Decision::Dropped);
            };
            witnesses = Some(narrower);
            Ok(Decision::Kept)
        })?;
        if witnesses.is_none() {
            witnesses = self.witnesses(&[], None, round, oracle)?;
        }
        Ok(witnesses.map_or(Output::Examples, |witnesses| self.mixture(greedy.kept(), &witnesses)).into())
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
