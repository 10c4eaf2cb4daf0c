//! Distinct strings of an NFA, or of a wide range of lengths.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use hashbrown::HashMap;

use super::Random;
use super::rough::{Rough, Sum};
use super::sweep::{FEWEST_LENGTHS, Sweep};
use crate::automaton::{Automaton, CharSet, Conjunction};
use crate::error::Result;
use crate::expr::Expr;
use crate::language::alphabet::below;
use crate::language::lengths::first_length;
use crate::language::{Shortlex, StringSet};
use crate::limits::{Budget, Weigh, allowance};

/// The strings of one batch, and the most characters that one sweep draws for them.
const BATCH: usize = 24;
const MOST_CHARACTERS: usize = 1 << 22;
/// After this many sweeps or steps for one batch, an NFA is too ambiguous, and is determinised.
const MOST_SWEEPS: u32 = 7;
const MOST_STEPS: u64 = 30_000_000;

pub(super) struct SweptPool {
    automaton: Arc<Automaton>,
    sweep: Sweep,
    /// The least length of the present window.
    first: usize,
    /// The greatest length of any later window.
    longest: usize,
    /// How many strings of each length have been drawn.
    taken: HashMap<usize, usize>,
    /// The positions, among the strings drawn, of those that it gives out next.
    ready: Range<usize>,
}

/// A string of the batch, with its length and the number of paths of that length.
struct Slot {
    length: (usize, Rough),
    string: Option<String>,
    has_met_duplicate: bool,
}

impl SweptPool {
    pub fn new(
        automaton: Arc<Automaton>,
        window: RangeInclusive<usize>,
        longest: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let sweep = Sweep::new(automaton.clone(), window.clone(), budget)?;
        Ok(Self { automaton, sweep, first: *window.start(), longest, taken: HashMap::new(), ready: 0..0 })
    }

    /// The position in `drawn` of its next string.
    pub fn take(
        &mut self,
        uniform: bool,
        drawn: &mut StringSet,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        loop {
            if let Some(position) = self.ready.next() {
                return Ok(Some(position));
            }
            if self.sweep.lengths.is_empty() && !self.move_to_next_length(budget)? {
                return Ok(None);
            }
            let first = drawn.len();
            for string in self.batch(uniform, drawn, random, budget)? {
                if drawn.insert(&string) {
                    *self.taken.entry(string.chars().count()).or_default() += 1;
                }
            }
            self.ready = first..drawn.len();
        }
    }

    fn move_to_next_length(&mut self, budget: &Budget) -> Result<bool> {
        let Some(length) = first_length(&self.automaton, self.sweep.last + 1..=self.longest, budget)? else {
            return Ok(false);
        };
        // `taken` stays: a window that was shortened may have given strings of this length.
        (self.first, self.sweep) = (length, Sweep::new(self.automaton.clone(), length..=length, budget)?);
        Ok(true)
    }

    /// Where all lengths are to be equally likely, a draw that fails is made again at the same length.
    fn batch(
        &mut self,
        uniform: bool,
        drawn: &StringSet,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Vec<String>> {
        let most_paths = (MOST_CHARACTERS / (self.sweep.last + 1)).max(1);
        let mut slots = Vec::new();
        for _ in 0..BATCH.min(most_paths) {
            let length = self.choose_length(uniform, random, budget)?;
            slots.push(Slot { length, string: None, has_met_duplicate: false });
        }
        let start = budget.steps();
        for sweeps in 0.. {
            let open: Vec<usize> = (0..slots.len())
                .filter(|&slot| slots[slot].string.is_none() && self.is_open(slots[slot].length.0))
                .collect();
            if open.is_empty() {
                break;
            }
            let is_stuck = sweeps >= MOST_SWEEPS || budget.steps() - start > MOST_STEPS;
            if is_stuck && self.sweep.is_ambiguous && open.iter().any(|&slot| !slots[slot].has_met_duplicate)
            {
                // The strings so far would favour the lengths that are quickest to draw.
                self.determinize(budget)?;
                return Ok(Vec::new());
            }
            // A sweep can cost far more than its paths, so each slot gets more and more of them.
            let tries = (1 << sweeps.min(MOST_SWEEPS)).min(most_paths / open.len()).max(1);
            let owners: Vec<usize> = open.iter().flat_map(|&slot| std::iter::repeat_n(slot, tries)).collect();
            let mut wanted = Vec::with_capacity(owners.len());
            for &slot in &owners {
                wanted.push(if uniform && sweeps > 0 {
                    self.choose_length(true, random, budget)?
                } else {
                    slots[slot].length
                });
            }
            for ((&slot, length), path) in
                owners.iter().zip(&wanted).zip(self.sweep.draw(&wanted, random, budget)?)
            {
                let slot = &mut slots[slot];
                let Some(path) = path.filter(|_| slot.string.is_none()) else { continue };
                if let Some(string) = self.sweep.string_of(&path, budget)? {
                    (slot.length, slot.has_met_duplicate) = (*length, drawn.contains(&string));
                    slot.string = (!slot.has_met_duplicate).then_some(string);
                }
            }
            for slot in slots.iter().filter(|slot| slot.has_met_duplicate) {
                self.close_if_used_up(slot.length, sweeps, budget)?;
            }
        }
        Ok(slots.into_iter().filter_map(|slot| slot.string).collect())
    }

    fn choose_length(&self, uniform: bool, random: &mut Random, budget: &Budget) -> Result<(usize, Rough)> {
        let lengths = &self.sweep.lengths;
        if !uniform {
            return Ok(lengths[below(lengths.len(), random)]);
        }
        budget.spend(lengths.len())?;
        let mut sum = Sum::default();
        lengths.iter().for_each(|&(_, paths)| sum.add(paths, 1));
        loop {
            if let Some(length) =
                sum.total().choose(lengths.iter().rev().map(|&length| (length.1, 1, length)), random)
            {
                return Ok(length);
            }
        }
    }

    fn place_of(&self, length: usize) -> Option<usize> {
        self.sweep.lengths.binary_search_by_key(&length, |&(length, _)| length).ok()
    }

    fn is_open(&self, length: usize) -> bool {
        self.place_of(length).is_some()
    }

    /// Stops drawing a length whose strings have all been drawn.
    fn close_if_used_up(
        &mut self,
        (length, paths): (usize, Rough),
        sweeps: u32,
        budget: &Budget,
    ) -> Result<()> {
        let (Some(place), taken) = (self.place_of(length), self.taken.get(&length).copied().unwrap_or(0))
        else {
            return Ok(());
        };
        let is_used_up = if paths.exact() == Some(taken) || !self.sweep.is_ambiguous {
            paths.exact() == Some(taken)
        } else {
            // An NFA has more paths than strings, so only a walk can tell. It waits for a run of duplicates.
            sweeps >= 3 && !self.has_more_than(taken, length, budget)?
        };
        if is_used_up {
            self.sweep.lengths.remove(place);
        }
        Ok(())
    }

    fn has_more_than(&self, count: usize, length: usize, budget: &Budget) -> Result<bool> {
        let mut walk = Shortlex::from_length(self.automaton.clone(), length);
        for _ in 0..=count {
            budget.spend(4 + length / 8)?;
            if walk.next(budget)?.is_none_or(|string| string.chars().count() > length) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes only the subsets that a string of the window leads to, and shortens the window until those are few.
    #[cold]
    fn determinize(&mut self, budget: &Budget) -> Result<()> {
        let up_to = |last: usize| {
            let short = Expr::Chars(CharSet::ANY).repeated(0, Some(last as u32)).compile(&[], budget)?;
            let dfa = Conjunction::new(&[&self.automaton, &short], &[]).minimal(budget)?;
            Sweep::new(Arc::new(dfa), self.first..=last, budget)
        };
        let mut width = self.sweep.last - self.first;
        while width > FEWEST_LENGTHS {
            if let Some(sweep) = budget.try_within(allowance::DFA_TO_SAMPLE, || up_to(self.first + width))? {
                self.sweep = sweep;
                return Ok(());
            }
            width = (width / 8).max(FEWEST_LENGTHS);
        }
        self.sweep = up_to(self.first + width)?;
        Ok(())
    }
}

impl Weigh for SweptPool {
    fn bytes(&self) -> usize {
        self.automaton.bytes() + self.sweep.bytes() + 32 * self.taken.len()
    }
}
