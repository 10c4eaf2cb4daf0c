//! Counting strings by length: from the start state onwards, and from acceptance backwards.

use std::ops::RangeInclusive;
use std::sync::Arc;

use hashbrown::HashMap;
use num_bigint::BigUint;
use num_traits::Zero;

use crate::automaton::{Automaton, CharSet, START, State, UNBOUNDED};
use crate::error::Result;
use crate::limits::Budget;

fn label_sizes(automaton: &Automaton) -> Vec<u32> {
    automaton.labels().iter().map(CharSet::len).collect()
}

/// What is counted: `BigUint` for how many strings there are, `bool` for whether there is one.
pub(super) trait Weight: Clone + Default {
    fn one() -> Self;
    fn is_none(&self) -> bool;
    /// Whether adding more cannot change it.
    fn is_saturated(&self) -> bool;
    fn add(&mut self, other: &Self, times: u32, scratch: &mut Self);
    fn bytes(&self) -> usize;

    /// The cost of one [`add`](Self::add).
    fn steps(&self) -> usize {
        3 + self.bytes() / 32
    }
}

impl Weight for bool {
    fn one() -> Self {
        true
    }

    fn is_none(&self) -> bool {
        !self
    }

    fn is_saturated(&self) -> bool {
        *self
    }

    fn add(&mut self, other: &Self, _: u32, _: &mut Self) {
        *self |= other;
    }

    fn bytes(&self) -> usize {
        0
    }
}

impl Weight for BigUint {
    fn one() -> Self {
        1u32.into()
    }

    fn is_none(&self) -> bool {
        self.is_zero()
    }

    fn is_saturated(&self) -> bool {
        false
    }

    #[inline]
    fn add(&mut self, other: &Self, times: u32, scratch: &mut Self) {
        if times == 1 {
            *self += other;
        } else {
            scratch.clone_from(other);
            *scratch *= times;
            *self += &*scratch;
        }
    }

    #[inline]
    fn bytes(&self) -> usize {
        8 * self.iter_u64_digits().len()
    }
}

/// The lengths that have strings, ascending, each with its weight. It holds one layer of states.
pub(super) struct Lengths<W> {
    automaton: Arc<Automaton>,
    sizes: Vec<u32>,
    /// The states that `depth` characters lead to, with the weight of the ways there.
    layer: Vec<(State, W)>,
    depth: usize,
    /// The least length not yet reported.
    next: usize,
    /// Layers leave out the states that cannot accept by this length. Otherwise those of `b*a{50000}`
    /// would take quadratic time. Past this length it is raised, and the walk starts over.
    horizon: usize,
    /// Scratch: each state's place in the layer being made.
    places: Vec<u32>,
}

impl<W: Weight> Lengths<W> {
    pub fn new(automaton: Arc<Automaton>) -> Self {
        let next = automaton.reach(START).shortest as usize;
        let (sizes, places) = (label_sizes(&automaton), vec![0; automaton.len()]);
        Self { automaton, sizes, layer: vec![(START, W::one())], depth: 0, next, horizon: next + 32, places }
    }

    /// Reports no length below `length`.
    pub fn skip_to(&mut self, length: usize) {
        self.next = self.next.max(length);
    }

    pub fn next(&mut self, budget: &Budget) -> Result<Option<(usize, W)>> {
        let reach = self.automaton.reach(START);
        while reach.longest == UNBOUNDED || self.next <= reach.longest as usize {
            if self.next > self.horizon {
                self.horizon = 2 * self.next - reach.shortest as usize;
                (self.layer, self.depth) = (vec![(START, W::one())], 0);
            }
            while self.depth < self.next {
                self.advance(budget)?;
            }
            self.next += 1;
            let (mut total, mut scratch) = (W::default(), W::default());
            let ends = self.layer.iter().filter(|(state, _)| self.automaton.accepts_at(*state));
            ends.for_each(|(_, ways)| total.add(ways, 1, &mut scratch));
            if !total.is_none() {
                return Ok(Some((self.depth, total)));
            }
        }
        Ok(None)
    }

    fn advance(&mut self, budget: &Budget) -> Result<()> {
        let (mut layer, mut scratch, mut held) = (Vec::<(State, W)>::new(), W::default(), 0);
        budget.spend(5)?;
        for (state, ways) in &self.layer {
            let edges = self.automaton.edges(*state);
            held += ways.bytes();
            budget.spend(edges.len() * ways.steps())?;
            budget.check_memory(3 * held + 64 * self.layer.len())?;
            for edge in edges {
                if self.depth + 1 + self.automaton.reach(edge.target).shortest as usize > self.horizon {
                    break;
                }
                let place = &mut self.places[edge.target as usize];
                if layer.get(*place as usize).is_none_or(|(known, _)| *known != edge.target) {
                    *place = layer.len() as u32;
                    layer.push((edge.target, W::default()));
                }
                layer[*place as usize].1.add(ways, self.sizes[edge.label as usize], &mut scratch);
            }
        }
        (self.layer, self.depth) = (layer, self.depth + 1);
        Ok(())
    }
}

/// The least of some lengths that has a string.
pub(super) fn first_length(
    automaton: &Arc<Automaton>,
    among: RangeInclusive<usize>,
    budget: &Budget,
) -> Result<Option<usize>> {
    if among.is_empty() {
        return Ok(None);
    }
    let mut lengths = Lengths::<bool>::new(automaton.clone());
    lengths.skip_to(*among.start());
    Ok(lengths.next(budget)?.map(|(length, _)| length).filter(|length| among.contains(length)))
}

/// For a state and a length, the weight of the strings that it accepts. Filled in on demand.
pub(super) struct Endings<W> {
    automaton: Arc<Automaton>,
    sizes: Vec<u32>,
    known: HashMap<(State, u32), W>,
    nothing: W,
    one: W,
    bytes: usize,
}

impl<W: Weight> Endings<W> {
    pub fn new(automaton: Arc<Automaton>) -> Self {
        let sizes = label_sizes(&automaton);
        Self { automaton, sizes, known: HashMap::new(), nothing: W::default(), one: W::one(), bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn get(&mut self, state: State, length: u32, budget: &Budget) -> Result<&W> {
        if self.peek(state, length).is_none() {
            self.fill(state, length, budget)?;
        }
        Ok(self.peek(state, length).unwrap_or(&self.nothing))
    }

    fn peek(&self, state: State, length: u32) -> Option<&W> {
        let reach = self.automaton.reach(state);
        if !reach.spans(length) {
            Some(&self.nothing)
        } else if length == 0 || (length == reach.shortest && self.one.is_saturated()) {
            Some(&self.one)
        } else {
            self.known.get(&(state, length))
        }
    }

    fn fill(&mut self, state: State, length: u32, budget: &Budget) -> Result<()> {
        let mut scratch = W::default();
        // Each entry is a state, its length, how many of its edges are summed, and their sum.
        let mut stack = vec![(state, length, 0, W::default())];
        while let Some((state, length, done, sum)) = stack.last_mut() {
            let Some(edge) = self.automaton.edges(*state).get(*done).filter(|_| !sum.is_saturated()) else {
                self.bytes += 2 * (8 + size_of::<W>()) + sum.bytes();
                self.known.insert((*state, *length), std::mem::take(sum));
                stack.pop();
                budget.check_memory(self.bytes + 48 * stack.len())?;
                budget.spend(12)?;
                continue;
            };
            let shorter = *length - 1;
            if let Some(endings) = self.peek(edge.target, shorter) {
                budget.spend(2 + endings.steps())?;
                sum.add(endings, self.sizes[edge.label as usize], &mut scratch);
                *done += 1;
            } else {
                stack.push((edge.target, shorter, 0, W::default()));
            }
        }
        Ok(())
    }
}
