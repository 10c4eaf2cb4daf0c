//! Uniform paths of any automaton, of any length.
//!
//! A *row* holds, for one depth, how many paths lead from the start to each state. A path is drawn from its
//! end backwards, so one table serves all lengths. Only one *block* of rows is held at a time, and the
//! others are computed again from their first rows. That is why paths are drawn many to a sweep.
//! Where the rows of the reversed automaton are shorter, that one is swept.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Random;
use super::rough::{Rough, Sum};
use crate::automaton::{Automaton, CharSet, Edge, START, State, character};
use crate::error::Result;
use crate::language::alphabet::below;
use crate::limits::{Budget, Weigh};

const ENTRIES_IN_BLOCK: usize = 1 << 19;
/// A range of lengths ends early once its rows have taken this many steps, and it has this many lengths.
const MOST_STEPS: u64 = 12_000_000;
pub(super) const FEWEST_LENGTHS: usize = 17;
/// What one position of a path takes, with its share of the tables by length.
pub(super) const BYTES_PER_POSITION: usize = 48;
/// At any greater length an exponent could overflow.
const LONGEST: usize = 1 << 27;

type Entry = (State, Rough);

/// Each character of a string, with the state after it.
pub(super) type Path = Vec<(char, State)>;

pub(super) struct Sweep {
    automaton: Arc<Automaton>,
    is_reversed: bool,
    /// Whether a string may have several paths.
    pub is_ambiguous: bool,
    /// The lengths that have strings, ascending, each with its number of paths.
    pub lengths: Vec<(usize, Rough)>,
    /// The greatest length that it has counted.
    pub last: usize,
    sizes: Vec<u32>,
    /// For each state the edges into it, with their sources as targets.
    incoming: Vec<Vec<Edge>>,
    /// The depth and the first row of each block. That row is also the last of the block before.
    checkpoints: Vec<(usize, Vec<Entry>)>,
    /// The block at hand: its number, its entries, and where each row of them starts.
    block: usize,
    entries: Vec<Entry>,
    starts: Vec<usize>,
    /// Scratch, by state.
    sums: Vec<Sum>,
}

impl Sweep {
    pub fn new(automaton: Arc<Automaton>, window: RangeInclusive<usize>, budget: &Budget) -> Result<Self> {
        let last = *window.end();
        budget.check_memory(if last < LONGEST {
            last * BYTES_PER_POSITION + 64 * automaton.size()
        } else {
            usize::MAX
        })?;
        budget.spend(8 * automaton.size())?;
        let (is_ambiguous, reversed) = (!automaton.is_deterministic(), automaton.reversed(budget)?);
        let is_reversed = entries_backwards(&automaton, last) < entries_backwards(&reversed, last);
        let automaton = if is_reversed { Arc::new(reversed) } else { automaton };
        let mut incoming = vec![Vec::new(); automaton.len()];
        for source in automaton.states().rev() {
            for edge in automaton.edges(source) {
                incoming[edge.target as usize].push(Edge { target: source, ..*edge });
            }
        }
        let mut sweep = Self {
            is_reversed,
            is_ambiguous,
            lengths: Vec::new(),
            last,
            sizes: automaton.labels().iter().map(CharSet::len).collect(),
            incoming,
            checkpoints: vec![(0, vec![(START, Rough::ONE)])],
            block: 0,
            entries: Vec::new(),
            starts: Vec::new(),
            sums: vec![Sum::default(); automaton.len()],
            automaton,
        };
        let start = budget.steps();
        loop {
            let depths = sweep.load(sweep.checkpoints.len() - 1, budget)?;
            let is_new = |depth: &usize| *depth > *depths.start() || *depth == 0;
            for depth in depths.clone().filter(is_new).filter(|depth| window.contains(depth)) {
                let mut sum = Sum::default();
                sweep.ends(depth).for_each(|(paths, ..)| sum.add(paths, 1));
                sweep.lengths.extend((!sum.is_zero()).then(|| (depth, sum.total())));
            }
            let is_too_costly = budget.steps() - start > MOST_STEPS && sweep.lengths.len() >= FEWEST_LENGTHS;
            if *depths.end() == last || is_too_costly {
                sweep.last = *depths.end();
                return Ok(sweep);
            }
            sweep.checkpoints.push((*depths.end(), sweep.row(*depths.end()).to_vec()));
        }
    }

    /// Makes a block the one at hand, and returns its depths.
    fn load(&mut self, block: usize, budget: &Budget) -> Result<RangeInclusive<usize>> {
        let first = self.checkpoints[block].0;
        if block != self.block || self.starts.is_empty() {
            self.entries.clone_from(&self.checkpoints[block].1);
            (self.block, self.starts) = (block, vec![0, self.entries.len()]);
            for depth in first + 1..=self.last {
                budget.spend(self.add_row(depth))?;
                if self.entries.len() > ENTRIES_IN_BLOCK {
                    break;
                }
            }
            budget.check_memory(self.bytes())?;
        }
        Ok(first..=first + self.starts.len() - 2)
    }

    /// Returns the steps that it took.
    fn add_row(&mut self, depth: usize) -> usize {
        let Self { automaton, entries, starts, sums, sizes, .. } = self;
        let (before, left, mut edges) = (starts[starts.len() - 2]..entries.len(), self.last - depth, 0);
        for at in before.clone() {
            let (state, paths) = entries[at];
            for edge in automaton.edges(state) {
                // The edges are in order of distance, and the rest cannot accept in time.
                if automaton.reach(edge.target).shortest as usize > left {
                    break;
                }
                let sum = &mut sums[edge.target as usize];
                if sum.is_zero() {
                    entries.push((edge.target, Rough::default()));
                }
                sum.add(paths, sizes[edge.label as usize]);
                edges += 1;
            }
        }
        for (state, paths) in &mut entries[before.end..] {
            *paths = std::mem::take(&mut sums[*state as usize]).total();
        }
        starts.push(entries.len());
        2 + (edges + before.len()) / 2
    }

    fn row(&self, depth: usize) -> &[Entry] {
        let place = depth - self.checkpoints[self.block].0;
        &self.entries[self.starts[place]..self.starts[place + 1]]
    }

    /// The accepting states at a depth of the block at hand, as terms.
    fn ends(&self, depth: usize) -> impl Iterator<Item = (Rough, u32, Entry)> {
        let accepting = self.row(depth).iter().filter(|(state, _)| self.automaton.accepts_at(*state));
        accepting.map(|&entry| (entry.1, 1, entry))
    }

    /// An independent path for each of some items of [`lengths`](Self::lengths), unless its draw is void.
    pub fn draw(
        &mut self,
        wanted: &[(usize, Rough)],
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Vec<Option<Path>>> {
        let positions: usize = wanted.iter().map(|&(length, _)| length + 1).sum();
        budget.check_memory(self.bytes() + size_of::<(char, State)>() * positions)?;
        budget.spend(3 * positions)?;
        let mut paths: Vec<Path> = wanted.iter().map(|&(length, _)| vec![('\0', START); length]).collect();
        // Where each path stands. It has no place before it has begun, or once it is void.
        let mut places: Vec<Option<Entry>> = vec![None; wanted.len()];
        let longest = wanted.iter().map(|&(length, _)| length).max().unwrap_or(0);
        let mut before = vec![Rough::default(); self.automaton.len()];
        for block in (0..self.checkpoints.partition_point(|&(first, _)| first < longest)).rev() {
            let depths = self.load(block, budget)?;
            for depth in (depths.start() + 1..=longest.min(*depths.end())).rev() {
                self.row(depth - 1).iter().for_each(|&(state, paths)| before[state as usize] = paths);
                for ((place, path), &(length, total)) in places.iter_mut().zip(&mut paths).zip(wanted) {
                    if length == depth {
                        *place = total.choose(self.ends(depth), random);
                    }
                    if let Some((state, paths)) = *place {
                        let edge = self.edge_into(state, paths, &before, random);
                        *place = edge.map(|edge| (edge.target, before[edge.target as usize]));
                        path[depth - 1] = (edge.map_or('\0', |edge| self.character_of(edge, random)), state);
                    }
                }
                self.row(depth - 1).iter().for_each(|&(state, _)| before[state as usize] = Rough::default());
                budget.spend(1 + (wanted.len() + self.row(depth - 1).len()) / 8)?;
            }
        }
        Ok(paths
            .into_iter()
            .zip(places)
            .map(|(path, place)| (place.is_some() || path.is_empty()).then_some(path))
            .collect())
    }

    #[inline]
    fn edge_into(&self, state: State, paths: Rough, before: &[Rough], random: &mut Random) -> Option<Edge> {
        let term = |&edge: &Edge| (before[edge.target as usize], self.sizes[edge.label as usize], edge);
        paths.choose(self.incoming[state as usize].iter().map(term), random)
    }

    #[inline]
    fn character_of(&self, edge: Edge, random: &mut Random) -> char {
        let rank = below(self.sizes[edge.label as usize] as usize, random);
        character(self.automaton.labels()[edge.label as usize].nth(rank as u32))
    }

    /// The string of a path that has been drawn, unless another path stands for it.
    pub fn string_of(&self, path: &Path, budget: &Budget) -> Result<Option<String>> {
        if self.is_ambiguous && !self.is_first_of_its_string(path, budget)? {
            return Ok(None);
        }
        let chars = path.iter().map(|&(c, _)| c);
        Ok(Some(if self.is_reversed { chars.rev().collect() } else { chars.collect() }))
    }

    /// Whether no accepting path for the same string takes an earlier edge first. Each string has exactly
    /// one such path, so keeping only those makes the strings of an NFA uniform.
    fn is_first_of_its_string(&self, path: &Path, budget: &Budget) -> Result<bool> {
        let (mut rivals, mut next, mut here) = (Vec::<State>::new(), Vec::new(), START);
        for (left, &(c, there)) in (0..path.len() as u32).rev().zip(path) {
            let earlier = self.automaton.transitions(here).take_while(|&(_, target)| target != there);
            let moves = earlier.chain(rivals.iter().flat_map(|&rival| self.automaton.transitions(rival)));
            let is_open = |&(label, target): &(&CharSet, State)| {
                label.contains(c) && self.automaton.reach(target).spans(left)
            };
            next.extend(moves.filter(is_open).map(|(_, target)| target));
            budget.spend(2 + 2 * rivals.len())?;
            next.sort_unstable();
            next.dedup();
            if next.contains(&there) {
                return Ok(false);
            }
            rivals.clear();
            std::mem::swap(&mut rivals, &mut next);
            here = there;
        }
        Ok(rivals.is_empty())
    }
}

/// About how many entries the rows of its reverse would have.
fn entries_backwards(automaton: &Automaton, last: usize) -> usize {
    let lengths = |state| automaton.reach(state);
    automaton
        .states()
        .map(lengths)
        .map(|reach| (last.min(reach.longest as usize) + 1).saturating_sub(reach.shortest as usize))
        .sum()
}

impl Weigh for Sweep {
    fn bytes(&self) -> usize {
        let entries =
            self.entries.capacity() + self.checkpoints.iter().map(|(_, row)| row.len()).sum::<usize>();
        size_of::<Entry>() * entries
            + 8 * self.starts.len()
            + 16 * self.lengths.len()
            + 64 * self.automaton.size()
    }
}
