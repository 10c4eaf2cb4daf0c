//! Automata with counters and assertions. They stay about as small as their patterns, and a search
//! unfolds only the states that it visits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::unfolding::Unfolding;
use super::{Automaton, Draft, Edge, Operand, Reach, START, State, UNBOUNDED};
use crate::error::Result;
use crate::limits::{Budget, Weigh};

/// What an edge of a [`Machine`] does. It is packed into the edge's label, where a plain number reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Reads a character of this label.
    Read(u32),
    /// Passes if this assertion holds.
    Assert(u32),
    /// Goes round the body of this counter, and then on to the edge's target.
    Count(u32),
    /// Is never taken. It leads from the start state to the body of this counter.
    Body(u32),
    /// Reads a string of this automaton. Such edges are replaced before a machine is made.
    Splice(u32),
}

impl Action {
    const NUMBER_BITS: u32 = 29;

    pub fn label(self) -> u32 {
        let (kind, number) = self.kind_and_number();
        kind << Self::NUMBER_BITS | number
    }

    pub fn kind_and_number(self) -> (u32, u32) {
        match self {
            Self::Read(number) => (0, number),
            Self::Assert(number) => (1, number),
            Self::Count(number) => (2, number),
            Self::Body(number) => (3, number),
            Self::Splice(number) => (4, number),
        }
    }

    #[inline]
    pub fn of_kind(kind: u32, number: u32) -> Self {
        match kind {
            0 => Self::Read(number),
            1 => Self::Assert(number),
            2 => Self::Count(number),
            3 => Self::Body(number),
            _ => Self::Splice(number),
        }
    }

    #[inline]
    pub fn of(edge: &Edge) -> Self {
        Self::of_kind(edge.label >> Self::NUMBER_BITS, edge.label & ((1 << Self::NUMBER_BITS) - 1))
    }
}

/// A counted repeat. A round of it ends at any accepting state.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    pub min: u32,
    pub max: Option<u32>,
    /// The lengths of one round.
    pub round: Reach,
}

/// An automaton over strings with one marker. It accepts `u#v` if the assertion holds between `u` and `v`.
#[derive(Clone, Debug)]
pub enum Assertion {
    Dfa(Arc<Automaton>),
    /// One whose DFA is too large, and is made only as far as it is needed.
    OnDemand {
        marked: Arc<Compiled>,
        negated: bool,
    },
}

#[derive(Debug)]
pub struct Machine {
    pub(super) draft: Draft,
    pub(super) counters: Vec<Counter>,
    /// Where each counter's body starts.
    pub(super) bodies: Vec<State>,
    pub(super) assertions: Vec<Assertion>,
    /// Bounds on the lengths from each state to the end of its round, or of the string.
    pub(super) reach: Vec<Reach>,
    /// About how many states it has with its counters written out.
    written_out: usize,
}

impl Machine {
    pub fn new(draft: Draft, counters: Vec<Counter>, assertions: Vec<Assertion>, written_out: usize) -> Self {
        let mut bodies = vec![START; counters.len()];
        for edge in draft.edges(START) {
            if let Action::Body(number) = Action::of(edge) {
                bodies[number as usize] = edge.target;
            }
        }
        let reach = reaches(&draft, &counters);
        Self { draft, counters, bodies, assertions, reach, written_out }
    }

    /// Whether it may be far smaller than its automaton.
    pub fn is_compact(&self) -> bool {
        !self.counters.is_empty() || self.assertions.iter().any(|one| !matches!(one, Assertion::Dfa(_)))
    }

    /// A machine for a superset of its strings, whose counters stop at 1.
    pub fn loosened(&self) -> Self {
        let loosen = |counter: &Counter| Counter { min: counter.min.min(1), max: None, ..*counter };
        Self::new(
            self.draft.clone(),
            self.counters.iter().map(loosen).collect(),
            self.assertions.clone(),
            self.draft.len(),
        )
    }

    /// The automaton with the same language.
    pub fn unfold(&self, budget: &Budget) -> Result<Automaton> {
        // A huge repeat is refused at once.
        const BYTES_PER_STATE: usize = 160;
        budget.check_memory(self.written_out.saturating_mul(BYTES_PER_STATE))?;
        budget.spend(self.written_out.saturating_mul(4))?;
        Ok(Unfolding::new(self, budget)?.into_draft(budget)?.finish())
    }

    /// The minimal DFA. Of states that differ only in their counts, a subset keeps those with the most room.
    pub fn determinize(&self, budget: &Budget) -> Result<Automaton> {
        Operand::unfolding(self, budget)?
            .all_subsets(usize::MAX, budget)?
            .unwrap_or_default()
            .minimize(budget)
    }
}

impl Weigh for Machine {
    fn bytes(&self) -> usize {
        let of_assertion = |assertion: &Assertion| match assertion {
            Assertion::Dfa(dfa) => dfa.bytes(),
            Assertion::OnDemand { marked, .. } => marked.bytes(),
        };
        self.draft.bytes() + self.assertions.iter().map(of_assertion).sum::<usize>()
    }
}

/// What a regex compiles to.
#[derive(Debug)]
pub enum Compiled {
    Automaton(Arc<Automaton>),
    Machine(Box<Machine>),
}

impl Compiled {
    pub(super) fn operand(&self, budget: &Budget) -> Result<Operand<'_>> {
        match self {
            Self::Automaton(automaton) => Ok(Operand::built(automaton)),
            Self::Machine(machine) => Operand::unfolding(machine, budget),
        }
    }

    #[inline]
    pub fn accepts(&self, string: &str, budget: &Budget) -> Result<bool> {
        match self {
            Self::Automaton(automaton) => automaton.accepts(string, budget),
            Self::Machine(_) => self.operand(budget)?.accepts(string, budget),
        }
    }

    pub fn into_automaton(self, budget: &Budget) -> Result<Arc<Automaton>> {
        match self {
            Self::Automaton(automaton) => Ok(automaton),
            Self::Machine(machine) => machine.unfold(budget).map(Arc::new),
        }
    }
}

impl Weigh for Compiled {
    fn bytes(&self) -> usize {
        match self {
            Self::Automaton(automaton) => automaton.bytes(),
            Self::Machine(machine) => machine.bytes(),
        }
    }
}

/// Each state's range of lengths, as if every assertion held.
fn reaches(draft: &Draft, counters: &[Counter]) -> Vec<Reach> {
    let backward = draft.backward();
    let before = |state: State| {
        backward.edges(state).iter().filter_map(|edge| {
            let lengths = match Action::of(edge) {
                Action::Read(_) => Reach::exactly(1),
                Action::Count(number) => {
                    let Counter { min, max, round } = counters[number as usize];
                    round.repeated(min, max)
                }
                Action::Assert(_) => Reach::exactly(0),
                Action::Body(_) | Action::Splice(_) => return None,
            };
            Some((edge.target as usize, lengths))
        })
    };
    // The shortest lengths, by Dijkstra's algorithm.
    let (mut reach, mut waiting) = (vec![Reach::NONE; draft.len()], vec![0u32; draft.len()]);
    let accepting = (0..draft.len()).filter(|&state| draft.accepts_at(state as State));
    let mut nearest: BinaryHeap<_> = accepting.map(|state| Reverse((0, state))).collect();
    while let Some(Reverse((shortest, state))) = nearest.pop() {
        if reach[state].shortest == UNBOUNDED {
            reach[state].shortest = shortest;
            for (source, lengths) in before(state as State) {
                waiting[source] += 1;
                nearest.push(Reverse((lengths.then(Reach::exactly(shortest)).shortest, source)));
            }
        }
    }
    // The longest. A state is settled after all its successors, so one that reaches a cycle never is.
    let is_live = |state: &usize| reach[*state].shortest != UNBOUNDED;
    let mut ready: Vec<usize> =
        (0..draft.len()).filter(is_live).filter(|&state| waiting[state] == 0).collect();
    while let Some(state) = ready.pop() {
        for (source, lengths) in before(state as State) {
            reach[source].longest =
                reach[source].longest.max(lengths.longest.saturating_add(reach[state].longest));
            waiting[source] -= 1;
            if waiting[source] == 0 {
                ready.push(source);
            }
        }
    }
    for (reach, _) in reach.iter_mut().zip(waiting).filter(|&(_, waiting)| waiting > 0) {
        reach.longest = UNBOUNDED;
    }
    reach
}
