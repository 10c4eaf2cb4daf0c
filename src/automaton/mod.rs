//! Finite automata whose edges carry sets of characters. This layer knows no regex and no theory.

mod antichain;
mod charset;
mod conjunction;
mod cycle;
mod draft;
mod least;
mod long_run;
mod machine;
mod meets;
mod minimize;
mod operand;
mod prefilter;
mod product;
mod reach;
mod simulation;
mod subsets;
mod tables;
mod unfolding;
mod watcher;

use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, OnceLock};

pub use charset::{CharSet, character, ordinal, push_ordinal, split_regions};
pub use conjunction::{Conjunction, Question};
pub use cycle::{Extent, Finiteness, Pump};
pub use draft::Draft;
pub use long_run::LONG_STRING;
pub use machine::{Action, Assertion, Compiled, Counter, Machine};
pub use operand::{Operand, Run};
pub use prefilter::Prefilter;
pub use reach::{Reach, UNBOUNDED};
pub use subsets::Subsets;
pub use tables::{Labels, Lists};

use crate::error::Result;
use crate::limits::{Budget, Stored, Weigh};
use simulation::Simulation;

pub type State = u32;

pub const START: State = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub label: u32,
    pub target: State,
}

/// An ε-free automaton, deterministic or not, made by a [`Draft`].
///
/// Every state is reachable and can reach acceptance, except the lone state of the empty
/// language. A state has one edge for each successor, the nearest to acceptance first. Minimal
/// DFAs are numbered canonically, so two of them are `==` exactly if their languages are equal.
#[derive(Debug)]
pub struct Automaton {
    labels: Vec<CharSet>,
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
    reach: Vec<Reach>,
    deterministic: bool,
    bytes: usize,
    prefilter: OnceLock<Box<Prefilter>>,
    complement: OnceLock<Box<Automaton>>,
    simulation: Stored<Simulation>,
}

impl Automaton {
    /// All strings over `alphabet`.
    pub fn star(alphabet: CharSet) -> Self {
        let mut draft = Draft::default();
        draft.add_edge(alphabet, START);
        draft.end_state(true);
        draft.finish()
    }

    pub fn universal() -> &'static Self {
        static UNIVERSAL: LazyLock<Automaton> = LazyLock::new(|| Automaton::star(CharSet::ANY));
        &UNIVERSAL
    }

    /// Exactly these strings, as a trie.
    pub fn of_strings<'a>(strings: impl IntoIterator<Item = &'a str>, budget: &Budget) -> Result<Self> {
        let mut strings: Vec<&str> = strings.into_iter().collect();
        strings.sort_unstable();
        // Each node of the trie is a run of the sorted strings, with the length of their common prefix.
        let mut nodes = std::collections::VecDeque::from([(strings.as_slice(), 0)]);
        let mut draft = Draft::default();
        while let Some((run, shared)) = nodes.pop_front() {
            budget.explore(10 + run.len(), draft.bytes() + 24 * nodes.len())?;
            let next = |string: &str| string[shared..].chars().next();
            for branch in run.chunk_by(|a, b| next(a) == next(b)) {
                let Some(c) = next(branch[0]) else { continue };
                nodes.push_back((branch, shared + c.len_utf8()));
                draft.add_edge(CharSet::single(c), (draft.len() + nodes.len()) as State);
            }
            draft.end_state(run.first().is_some_and(|string| string.len() == shared));
        }
        Ok(draft.finish())
    }

    /// A new start state has the edges of every part's start.
    pub fn union(parts: &[&Self], budget: &Budget) -> Result<Self> {
        let mut draft = Draft::default();
        let mut offset = 1;
        for part in parts {
            draft.copy_edges(part, START, offset);
            offset += part.len() as State;
        }
        draft.end_state(parts.iter().any(|part| part.accepts_at(START)));
        for part in parts {
            budget.spend(6 * part.size())?;
            budget.check_memory(draft.bytes() + part.bytes())?;
            let offset = draft.len() as State;
            for state in part.states() {
                draft.copy_edges(part, state, offset);
                draft.end_state(part.accepts_at(state));
            }
        }
        Ok(draft.finish())
    }

    /// The strings that contain one of its strings.
    pub fn containing(&self, budget: &Budget) -> Result<Self> {
        let draft = Draft::unfold((START, true), budget, |&(state, before_match), edges| {
            if self.accepts_at(state) {
                edges.push((CharSet::ANY, (state, false)));
                return Ok(true);
            }
            if before_match {
                edges.push((CharSet::ANY, (START, true)));
            }
            edges.extend(self.transitions(state).map(|(label, target)| (label.clone(), (target, false))));
            Ok(false)
        })?;
        Ok(draft.finish())
    }

    /// The strings that inserting, replacing or deleting at most one character makes of its strings.
    pub fn within_one_edit(&self, budget: &Budget) -> Result<Self> {
        let draft = Draft::unfold((START, false), budget, |&(state, is_edited), edges| {
            let mut accepting = self.accepts_at(state);
            edges.extend(self.transitions(state).map(|(label, target)| (label.clone(), (target, is_edited))));
            if !is_edited {
                edges.push((CharSet::ANY, (state, true)));
                for (_, next) in self.transitions(state) {
                    edges.push((CharSet::ANY, (next, true)));
                    edges.extend(
                        self.transitions(next).map(|(label, target)| (label.clone(), (target, true))),
                    );
                    accepting |= self.accepts_at(next);
                    budget.check_memory(64 * edges.len())?;
                }
            }
            Ok(accepting)
        })?;
        Ok(draft.finish())
    }

    /// Its strings, read backwards.
    pub fn reversed(&self, budget: &Budget) -> Result<Self> {
        budget.spend(12 * self.size())?;
        budget.check_memory(3 * Draft::BYTES_PER_STATE * self.size())?;
        let (backward, mut draft) = (self.to_draft().backward(), Draft::default());
        let mut add_state = |sources: &mut dyn Iterator<Item = State>, accepting| {
            for edge in sources.flat_map(|state| backward.edges(state)) {
                draft.add_edge(self.labels[edge.label as usize].clone(), edge.target + 1);
            }
            draft.end_state(accepting);
        };
        // A new start state stands for all the accepting ones.
        add_state(&mut self.states().filter(|&state| self.accepts_at(state)), self.accepts_at(START));
        self.states().for_each(|state| add_state(&mut std::iter::once(state), state == START));
        Ok(draft.finish())
    }

    /// The complement, if this is a DFA. It costs no more than the DFA did, so it is not charged for,
    /// and the DFA's weight includes it.
    pub fn complement(&self) -> Option<&Self> {
        if !self.deterministic {
            return None;
        }
        Some(self.complement.get_or_init(|| {
            let mut draft = Draft::default();
            let sink = self.len() as State;
            for state in self.states() {
                draft.copy_edges(self, state, 0);
                let readable = CharSet::union(self.transitions(state).map(|(label, _)| label));
                draft.add_edge(readable.complement(), sink);
                draft.end_state(!self.accepts_at(state));
            }
            draft.add_edge(CharSet::ANY, sink);
            draft.end_state(true);
            Box::new(draft.finish())
        }))
    }

    /// The number of states.
    #[inline]
    pub fn len(&self) -> usize {
        self.reach.len()
    }

    /// The number of states, which for the empty language is 0.
    pub fn useful_states(&self) -> usize {
        if self.is_empty() { 0 } else { self.len() }
    }

    /// The number of states and edges.
    pub fn size(&self) -> usize {
        self.len() + self.edges.len()
    }

    pub fn states(&self) -> std::ops::Range<State> {
        0..self.len() as State
    }

    #[inline]
    pub fn labels(&self) -> &[CharSet] {
        &self.labels
    }

    /// The numbers of a state's edges, among all of the automaton's.
    #[inline]
    pub fn edge_numbers(&self, state: State) -> std::ops::Range<usize> {
        self.first_edge[state as usize] as usize..self.first_edge[state as usize + 1] as usize
    }

    #[inline]
    pub fn edges(&self, state: State) -> &[Edge] {
        &self.edges[self.edge_numbers(state)]
    }

    #[inline]
    pub fn transitions(&self, state: State) -> impl Iterator<Item = (&CharSet, State)> + Clone {
        self.edges(state).iter().map(|edge| (&self.labels[edge.label as usize], edge.target))
    }

    #[inline]
    pub fn reach(&self, state: State) -> Reach {
        self.reach[state as usize]
    }

    #[inline]
    pub fn accepts_at(&self, state: State) -> bool {
        self.reach(state).shortest == 0
    }

    pub fn is_empty(&self) -> bool {
        self.reach(START).shortest == UNBOUNDED
    }

    pub fn is_finite(&self) -> bool {
        self.reach(START).longest != UNBOUNDED
    }

    pub fn finiteness(&self) -> Finiteness {
        Finiteness::of(self.is_empty(), self.is_finite())
    }

    pub fn is_deterministic(&self) -> bool {
        self.deterministic
    }

    /// The characters that occur in its strings.
    pub fn alphabet(&self) -> CharSet {
        CharSet::union(&self.labels)
    }

    /// Where a DFA goes on `c`.
    #[inline]
    pub fn step(&self, state: State, c: char) -> Option<State> {
        self.transitions(state).find(|(label, _)| label.contains(c)).map(|(_, target)| target)
    }

    /// Where a DFA ends on `string`.
    #[inline]
    pub fn walk(&self, string: &str) -> Option<State> {
        string.chars().try_fold(START, |state, c| self.step(state, c))
    }

    pub fn accepts(&self, string: &str, budget: &Budget) -> Result<bool> {
        if string.len() < self.reach(START).shortest as usize {
            budget.spend(1)?;
            return Ok(false);
        }
        if !self.deterministic {
            return Operand::built(self).accepts(string, budget);
        }
        budget.spend(1 + string.len() / 2)?;
        Ok(self.walk(string).is_some_and(|state| self.accepts_at(state)))
    }

    fn shape(&self) -> impl Eq + Hash {
        (&self.edges, &self.first_edge, &self.reach, &self.labels)
    }
}

impl Weigh for Automaton {
    #[inline]
    fn bytes(&self) -> usize {
        self.bytes
    }
}

impl PartialEq for Automaton {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape()
    }
}

impl Eq for Automaton {}

impl Hash for Automaton {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.shape().hash(hasher);
    }
}
