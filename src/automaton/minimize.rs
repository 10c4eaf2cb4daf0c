//! Hopcroft's minimisation, for partial DFAs with sets on their edges: a block is split by the
//! *set* of characters that leads each of its states into the splitter (D'Antoni and Veanes 2014).

use super::draft::Backward;
use super::{Automaton, Draft, State, UNBOUNDED};
use crate::error::Result;
use crate::limits::Budget;

const NO_LABEL: u32 = u32::MAX;

/// A run of `Partition::members`, whose first `marked` states have an edge into the splitter.
#[derive(Clone, Copy)]
struct Block {
    start: u32,
    end: u32,
    marked: u32,
}

#[derive(Clone, Copy)]
struct Place {
    block: u32,
    position: u32,
    /// The label that leads into the splitter.
    label: u32,
}

struct Partition {
    members: Vec<State>,
    places: Vec<Place>,
    blocks: Vec<Block>,
}

impl Draft {
    /// The minimal DFA of a deterministic draft, in O(edges × log states).
    pub fn minimize(mut self, budget: &Budget) -> Result<Automaton> {
        budget.spend(5 * self.size())?;
        let backward = self.backward();
        let mut partition = Partition::by_distance(&backward);
        // Every block is a splitter once. When a block splits, its largest part keeps its number, and
        // with it any place in this list. Only the other parts are added.
        let mut splitters: Vec<u32> = (0..partition.blocks.len() as u32).rev().collect();
        let (mut incoming, mut touched) = (Vec::new(), Vec::new());
        while partition.blocks.len() < partition.members.len() {
            let Some(splitter) = splitters.pop() else { break };
            let Block { start, end, .. } = partition.blocks[splitter as usize];
            incoming.clear();
            for &state in &partition.members[start as usize..end as usize] {
                incoming.extend(backward.edges(state).iter().copied());
            }
            let mut steps = 1 + incoming.len() * if self.len() > 1 << 18 { 6 } else { 2 };
            for edge in &incoming {
                let known = partition.places[edge.target as usize].label;
                if known == NO_LABEL {
                    partition.mark(edge.target, edge.label, &mut touched);
                } else {
                    let both = self.labels[known].or(&self.labels[edge.label]);
                    steps += 2 + 16 * both.weight();
                    partition.places[edge.target as usize].label = self.labels.number(both);
                }
            }
            budget.spend(steps)?;
            let known_blocks = partition.blocks.len() as u32;
            touched.drain(..).for_each(|block| partition.split(block));
            splitters.extend(known_blocks..partition.blocks.len() as u32);
        }
        let representative = |state: State| match partition.places[state as usize].block {
            UNBOUNDED => state,
            block => partition.members[partition.blocks[block as usize].start as usize],
        };
        Ok(self.quotient(&backward, representative, Some(true)))
    }
}

impl Partition {
    /// Equivalent states are equally far from acceptance, so the first partition is by that distance.
    fn by_distance(backward: &Backward) -> Self {
        let distance = |state: &State| backward.distance[*state as usize];
        let dead = Place { block: UNBOUNDED, position: 0, label: NO_LABEL };
        let mut places = vec![dead; backward.distance.len()];
        let mut blocks = Vec::with_capacity(backward.live.len());
        let mut start = 0;
        for run in backward.live.chunk_by(|a, b| distance(a) == distance(b)) {
            for (position, &state) in (start..).zip(run) {
                places[state as usize] = Place { block: blocks.len() as u32, position, ..dead };
            }
            let end = start + run.len() as u32;
            blocks.push(Block { start, end, marked: 0 });
            start = end;
        }
        Self { members: backward.live.clone(), places, blocks }
    }

    #[inline]
    fn mark(&mut self, state: State, label: u32, touched: &mut Vec<u32>) {
        let place = self.places[state as usize];
        let block = &mut self.blocks[place.block as usize];
        if block.end - block.start == 1 {
            return;
        }
        if block.marked == 0 {
            touched.push(place.block);
        }
        let position = block.start + block.marked;
        block.marked += 1;
        self.places[self.members[position as usize] as usize].position = place.position;
        self.members.swap(position as usize, place.position as usize);
        self.places[state as usize] = Place { position, label, ..place };
    }

    /// Splits a block into its unmarked states and one part for each label among the marked ones.
    fn split(&mut self, number: u32) {
        let Self { members, places, blocks } = self;
        let Block { start, end, marked } = blocks[number as usize];
        let marked = &mut members[start as usize..(start + marked) as usize];
        marked.sort_unstable_by_key(|&state| places[state as usize].label);
        let first_new = blocks.len();
        let mut largest = Block { start: start + marked.len() as u32, end, marked: 0 };
        let mut next = start;
        for run in marked.chunk_by(|&a, &b| places[a as usize].label == places[b as usize].label) {
            let mut part = Block { start: next, end: next + run.len() as u32, marked: 0 };
            next = part.end;
            if part.end - part.start > largest.end - largest.start {
                std::mem::swap(&mut part, &mut largest);
            }
            if part.start < part.end {
                blocks.push(part);
            }
        }
        for (position, &state) in (start..).zip(&*marked) {
            places[state as usize] = Place { block: number, position, label: NO_LABEL };
        }
        blocks[number as usize] = largest;
        for (new, block) in blocks.iter().enumerate().skip(first_new) {
            for &state in &members[block.start as usize..block.end as usize] {
                places[state as usize].block = new as u32;
            }
        }
    }
}
