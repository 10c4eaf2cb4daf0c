//! State elimination: each state in turn is replaced by regexes on the edges that pass it.

use std::collections::{BTreeMap, BTreeSet};

use super::terms::{EMPTY_STRING, Term, Terms};
use crate::automaton::{Automaton, CharSet, START};
use crate::error::Result;
use crate::expr::portable;
use crate::limits::Budget;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Forwards,
    /// The automaton is that of the reversed strings.
    Backwards,
}

pub(super) fn pattern_of(automaton: &Automaton, reading: Reading, budget: &Budget) -> Result<String> {
    if automaton.is_empty() {
        return Ok(portable::class(&CharSet::EMPTY));
    }
    let mut alive = budget.reservation();
    alive.add(BYTES_PER_STATE * automaton.len())?;
    let (entry, exit) = (automaton.len(), automaton.len() + 1);
    let mut graph = Graph { states: vec![Node::default(); exit + 1], terms: Terms::new(budget), edges: 0 };
    let in_order = |from, to| if reading == Reading::Forwards { (from, to) } else { (to, from) };
    graph.add(in_order(entry, START as usize), EMPTY_STRING)?;
    let classes = automaton.labels().iter().map(|label| graph.terms.class(label.clone()));
    let classes = classes.collect::<Result<Vec<_>>>()?;
    for state in automaton.states() {
        for edge in automaton.edges(state) {
            graph.add(in_order(state as usize, edge.target as usize), classes[edge.label as usize])?;
        }
        if automaton.accepts_at(state) {
            graph.add(in_order(state as usize, exit), EMPTY_STRING)?;
        }
    }
    graph.eliminate_all(automaton.len())?;
    let (first, last) = in_order(entry, exit);
    graph.terms.spell(graph.states[first].leaving[&last])
}

const BYTES_PER_STATE: usize = 500;
const BYTES_PER_EDGE: usize = 48;

#[derive(Clone, Default)]
struct Node {
    leaving: BTreeMap<usize, Term>,
    entering: BTreeSet<usize>,
    own_loop: Option<Term>,
    /// The total lengths of the terms on those edges.
    leaving_length: usize,
    entering_length: usize,
}

struct Graph<'b> {
    states: Vec<Node>,
    terms: Terms<'b>,
    edges: usize,
}

impl Graph<'_> {
    /// Eliminates the first `count` states, always the one that adds the least text (Delgado and Morais 2004).
    fn eliminate_all(&mut self, count: usize) -> Result<()> {
        let mut costs: Vec<_> = (0..count).map(|state| self.cost(state)).collect();
        let mut queue: BTreeSet<_> = costs.iter().copied().zip(0..).collect();
        while let Some((_, state)) = queue.pop_first() {
            for neighbour in self.eliminate(state)?.into_iter().filter(|&neighbour| neighbour < count) {
                queue.remove(&(costs[neighbour], neighbour));
                costs[neighbour] = self.cost(neighbour);
                queue.insert((costs[neighbour], neighbour));
            }
        }
        Ok(())
    }

    /// The text that its elimination adds. Then the text on its edges, so that a long chain is joined
    /// pairwise and not copied at every link.
    fn cost(&self, state: usize) -> (usize, usize) {
        let Node { leaving, entering, own_loop, leaving_length, entering_length } = &self.states[state];
        let copies = [
            (*entering_length, leaving.len()),
            (*leaving_length, entering.len()),
            (own_loop.map_or(0, |term| self.terms.length(term)), leaving.len() * entering.len()),
        ];
        let added = copies.iter().map(|&(length, copies)| length.saturating_mul(copies.saturating_sub(1)));
        (added.fold(0, usize::saturating_add), entering_length + leaving_length)
    }

    /// Returns its neighbours.
    fn eliminate(&mut self, state: usize) -> Result<Vec<usize>> {
        let Node { leaving, entering, own_loop, .. } = self.states[state].clone();
        let rounds = self.terms.repeat(own_loop.unwrap_or(EMPTY_STRING), 0, None)?;
        for &to in leaving.keys() {
            self.remove((state, to));
        }
        for &from in &entering {
            let Some(before) = self.remove((from, state)) else { continue };
            let lead = self.terms.sequence(&[before, rounds])?;
            for (&to, &after) in &leaving {
                let path = self.terms.sequence(&[lead, after])?;
                self.add((from, to), path)?;
            }
        }
        Ok(entering.into_iter().chain(leaving.into_keys()).collect())
    }

    fn add(&mut self, (from, to): (usize, usize), term: Term) -> Result<()> {
        let before = if from == to { self.states[from].own_loop } else { self.remove((from, to)) };
        let term = before.map_or(Ok(term), |before| self.terms.either(before, term))?;
        if from == to {
            self.states[from].own_loop = Some(term);
            return Ok(());
        }
        self.states[from].leaving.insert(to, term);
        self.states[from].leaving_length += self.terms.length(term);
        self.states[to].entering.insert(from);
        self.states[to].entering_length += self.terms.length(term);
        self.edges += 1;
        self.terms.budget.explore(30, BYTES_PER_EDGE * self.edges + self.terms.bytes)
    }

    fn remove(&mut self, (from, to): (usize, usize)) -> Option<Term> {
        let term = self.states[from].leaving.remove(&to)?;
        self.states[from].leaving_length -= self.terms.length(term);
        self.states[to].entering.remove(&from);
        self.states[to].entering_length -= self.terms.length(term);
        self.edges -= 1;
        Some(term)
    }
}
