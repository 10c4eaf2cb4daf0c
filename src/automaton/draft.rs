//! An automaton under construction, and the trimming that finishes it.

use std::hash::Hash;

use indexmap::IndexSet;

use super::{Automaton, CharSet, Edge, Labels, Reach, START, State, UNBOUNDED};
use crate::error::Result;
use crate::limits::Budget;

/// States are written in order, from the start state: a state's edges, then
/// [`end_state`](Self::end_state). Dead and unreachable states are allowed.
#[derive(Clone, Debug)]
pub struct Draft {
    pub labels: Labels,
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
    accepting: Vec<bool>,
}

impl Default for Draft {
    fn default() -> Self {
        let mut first_edge = Vec::with_capacity(32);
        first_edge.push(0);
        let (edges, accepting) = (Vec::with_capacity(64), Vec::with_capacity(32));
        Self { labels: Labels::default(), first_edge, edges, accepting }
    }
}

/// A draft's edges reversed, with each state's distance to acceptance.
pub(super) struct Backward {
    first_edge: Vec<u32>,
    /// Here an edge's `target` is its source in the draft.
    edges: Vec<Edge>,
    pub distance: Vec<u32>,
    /// The states that can reach acceptance, nearest first.
    pub live: Vec<State>,
}

impl Backward {
    #[inline]
    pub fn edges(&self, state: State) -> &[Edge] {
        let state = state as usize;
        &self.edges[self.first_edge[state] as usize..self.first_edge[state + 1] as usize]
    }
}

impl Draft {
    /// These count the tables that finishing or minimising will need as well.
    pub const BYTES_PER_STATE: usize = 56;
    pub const BYTES_PER_EDGE: usize = 28;

    /// The automaton whose states are the values reachable from `start`. `expand` lists a value's
    /// edges and says whether it accepts.
    pub fn unfold<K: Hash + Eq>(
        start: K,
        budget: &Budget,
        mut expand: impl FnMut(&K, &mut Vec<(CharSet, K)>) -> Result<bool>,
    ) -> Result<Self> {
        let mut states = IndexSet::<K, hashbrown::DefaultHashBuilder>::from_iter([start]);
        let (mut draft, mut edges) = (Self::default(), Vec::new());
        while let Some(state) = states.get_index(draft.len()) {
            let accepting = expand(state, &mut edges)?;
            let bytes = draft.bytes() + (size_of::<K>() + 64) * states.len();
            budget.explore(12 + 12 * edges.len(), bytes)?;
            for (label, target) in edges.drain(..).filter(|(label, _)| !label.is_empty()) {
                draft.add_edge(label, states.insert_full(target).0 as State);
            }
            draft.end_state(accepting);
        }
        Ok(draft)
    }

    #[inline]
    pub fn add_edge(&mut self, label: CharSet, target: State) {
        if !label.is_empty() {
            let label = self.labels.number(label);
            self.edges.push(Edge { label, target });
        }
    }

    /// Adds the edges of a state of `source`, whose states stand at `offset` in this draft.
    pub fn copy_edges(&mut self, source: &Automaton, state: State, offset: State) {
        for (label, target) in source.transitions(state) {
            self.add_edge(label.clone(), target + offset);
        }
    }

    /// Adds an edge whose label is already in `labels`.
    #[inline]
    pub fn add_numbered(&mut self, edge: Edge) {
        self.edges.push(edge);
    }

    #[inline]
    pub fn end_state(&mut self, accepting: bool) {
        self.first_edge.push(self.edges.len() as u32);
        self.accepting.push(accepting);
    }

    /// The number of ended states.
    #[inline]
    pub fn len(&self) -> usize {
        self.accepting.len()
    }

    pub fn size(&self) -> usize {
        self.len() + self.edges.len()
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        Self::BYTES_PER_STATE * self.len() + Self::BYTES_PER_EDGE * self.edges.len() + self.labels.bytes()
    }

    pub fn accepts_at(&self, state: State) -> bool {
        self.accepting[state as usize]
    }

    #[inline]
    pub fn edges(&self, state: State) -> &[Edge] {
        let state = state as usize;
        &self.edges[self.first_edge[state] as usize..self.first_edge[state + 1] as usize]
    }

    pub(super) fn backward(&self) -> Backward {
        // A counting sort of the edges by their targets.
        let mut first_edge = vec![0; self.len() + 2];
        for edge in &self.edges {
            first_edge[edge.target as usize + 2] += 1;
        }
        for state in 2..first_edge.len() {
            first_edge[state] += first_edge[state - 1];
        }
        let mut edges = vec![Edge { label: 0, target: 0 }; self.edges.len()];
        for source in 0..self.len() as State {
            for edge in self.edges(source) {
                let slot = &mut first_edge[edge.target as usize + 1];
                edges[*slot as usize] = Edge { label: edge.label, target: source };
                *slot += 1;
            }
        }
        let mut backward = Backward { first_edge, edges, distance: Vec::new(), live: Vec::new() };
        // A breadth-first search backwards from the accepting states.
        let mut distance: Vec<u32> =
            self.accepting.iter().map(|&accepts| if accepts { 0 } else { UNBOUNDED }).collect();
        let mut live = Vec::with_capacity(self.len());
        live.extend((0..self.len() as State).filter(|&state| self.accepting[state as usize]));
        let mut done = 0;
        while let Some(&state) = live.get(done) {
            done += 1;
            for edge in backward.edges(state) {
                if distance[edge.target as usize] == UNBOUNDED {
                    distance[edge.target as usize] = distance[state as usize] + 1;
                    live.push(edge.target);
                }
            }
        }
        (backward.distance, backward.live) = (distance, live);
        backward
    }

    /// Each live state's longest accepted length. States are settled after all their live
    /// successors, so those left unsettled are the ones that can reach a cycle.
    fn longest(&self, backward: &Backward) -> Vec<u32> {
        let mut waiting = vec![0u32; self.len()];
        for &state in &backward.live {
            backward.edges(state).iter().for_each(|edge| waiting[edge.target as usize] += 1);
        }
        let mut longest = vec![UNBOUNDED; self.len()];
        let mut ready = Vec::with_capacity(self.len());
        ready.extend(backward.live.iter().filter(|&&s| waiting[s as usize] == 0).map(|&s| (s, 0)));
        // In breadth-first order, the successor that is settled last is the deepest.
        let mut done = 0;
        while let Some(&(state, length)) = ready.get(done) {
            done += 1;
            longest[state as usize] = length;
            for edge in backward.edges(state) {
                waiting[edge.target as usize] -= 1;
                if waiting[edge.target as usize] == 0 {
                    ready.push((edge.target, length + 1));
                }
            }
        }
        longest
    }

    /// The lengths that each state accepts, whether it is reachable or not.
    pub fn reaches(&self) -> Vec<Option<Reach>> {
        let backward = self.backward();
        let lengths = backward.distance.iter().zip(self.longest(&backward));
        lengths
            .map(|(&shortest, longest)| (shortest != UNBOUNDED).then_some(Reach { shortest, longest }))
            .collect()
    }

    /// Drops useless states, merges parallel edges and numbers the rest breadth-first.
    pub fn finish(self) -> Automaton {
        let backward = self.backward();
        self.quotient(&backward, |state| state, None)
    }

    /// Merges each state into its `representative`, and finishes the result. A caller who knows whether
    /// that is `deterministic` saves the test.
    pub(super) fn quotient(
        mut self,
        backward: &Backward,
        representative: impl Fn(State) -> State,
        deterministic: Option<bool>,
    ) -> Automaton {
        const UNSEEN: u32 = u32::MAX;
        let distance = &backward.distance;
        let longest = self.longest(backward);
        let mut order = Vec::with_capacity(backward.live.len());
        order.push(representative(START));
        let mut state_number = vec![UNSEEN; self.len()];
        state_number[order[0] as usize] = START;
        let mut label_number = Vec::new();
        let mut result = Automaton {
            labels: Vec::with_capacity(self.labels.sets().len()),
            first_edge: Vec::with_capacity(backward.live.len() + 1),
            edges: Vec::with_capacity(self.edges.len()),
            reach: Vec::with_capacity(backward.live.len()),
            deterministic: deterministic.unwrap_or(true),
            bytes: 0,
            prefilter: Default::default(),
            complement: Default::default(),
            simulation: Default::default(),
        };
        result.first_edge.push(0);
        let mut edges = Vec::with_capacity(16);
        while let Some(&state) = order.get(result.len()) {
            edges.clear();
            let live = self.edges(state).iter().filter(|e| distance[e.target as usize] != UNBOUNDED);
            edges.extend(live.map(|e| Edge { label: e.label, target: representative(e.target) }));
            if edges.len() > 1 {
                merge_parallel(&mut edges, &mut self.labels);
                let labels = &self.labels;
                edges.sort_by_key(|e| (distance[e.target as usize], labels[e.label].least()));
                if deterministic.is_none() && result.deterministic {
                    result.deterministic = disjoint(edges.iter().map(|edge| &labels[edge.label]));
                }
            }
            label_number.resize(self.labels.sets().len(), UNSEEN);
            for edge in &edges {
                let target = &mut state_number[edge.target as usize];
                if *target == UNSEEN {
                    *target = order.len() as State;
                    order.push(edge.target);
                }
                let label = &mut label_number[edge.label as usize];
                if *label == UNSEEN {
                    *label = result.labels.len() as u32;
                    result.labels.push(self.labels[edge.label].clone());
                }
                result.edges.push(Edge { label: *label, target: *target });
            }
            result.first_edge.push(result.edges.len() as u32);
            let shortest = distance[state as usize];
            let longest = if shortest == UNBOUNDED { 0 } else { longest[state as usize] };
            result.reach.push(Reach { shortest, longest });
        }
        if 2 * result.edges.len() < result.edges.capacity() {
            result.edges.shrink_to_fit();
            result.first_edge.shrink_to_fit();
            result.reach.shrink_to_fit();
        }
        result.bytes = weigh(&result);
        result
    }
}

/// The bytes of a finished automaton. A DFA may come to hold its complement, which is as large.
fn weigh(automaton: &Automaton) -> usize {
    const FIXED_PARTS: usize = 400;
    let labels: usize = automaton.labels.iter().map(CharSet::bytes).sum();
    let own = FIXED_PARTS + 12 * automaton.len() + 8 * automaton.edges.len() + labels;
    if automaton.deterministic { 2 * own } else { own }
}

fn merge_parallel(edges: &mut Vec<Edge>, labels: &mut Labels) {
    edges.sort_unstable_by_key(|edge| edge.target);
    let mut merged = false;
    for run in edges.chunk_by_mut(|a, b| a.target == b.target).filter(|run| run.len() > 1) {
        run[0].label = labels.number(CharSet::union(run.iter().map(|edge| &labels[edge.label])));
        merged = true;
    }
    if merged {
        edges.dedup_by_key(|edge| edge.target);
    }
}

fn disjoint<'a>(sets: impl Iterator<Item = &'a CharSet> + Clone) -> bool {
    let symbols = |set: &CharSet| u64::from(set.len()) + u64::from(set.has_marker());
    sets.clone().map(symbols).sum::<u64>() == symbols(&CharSet::union(sets))
}
