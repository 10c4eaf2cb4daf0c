//! The simulation preorder. Where `q` simulates `p`, `q` accepts every string that `p` does, so a
//! subset that holds both can drop `p`. That keeps wide gaps such as `.{0,200}` from exploding.

use std::sync::Arc;

use bit_set::BitSet;

use super::{Automaton, CharSet, State};
use crate::error::Result;
use crate::limits::{Budget, Weigh};

/// The relation takes the square of this many bits, and about as many steps.
const MOST_STATES: usize = 6000;

#[derive(Debug)]
pub struct Simulation {
    states: usize,
    /// Holds `p * states + q` if `q` simulates `p`.
    pairs: BitSet<u64>,
}

impl Automaton {
    /// `None` for a DFA, where it cannot help, and for a very large NFA.
    pub(super) fn simulation(&self, budget: &Budget) -> Result<Option<Arc<Simulation>>> {
        if self.deterministic || self.len() > MOST_STATES {
            return Ok(None);
        }
        self.simulation.get(budget, || Simulation::new(self, budget)).map(Some)
    }
}

impl Weigh for Simulation {
    fn bytes(&self) -> usize {
        self.states * self.states / 8
    }
}

impl Simulation {
    fn new(automaton: &Automaton, budget: &Budget) -> Result<Self> {
        let states = automaton.len();
        budget.spend(states * states / 4)?;
        budget.check_memory(states * states / 8)?;
        // Start from all pairs whose ranges of lengths allow it, and drop pairs until none fails.
        let mut this = Self { states, pairs: BitSet::with_capacity_general(states * states) };
        let mut predecessors = vec![Vec::new(); states];
        for p in automaton.states() {
            automaton.edges(p).iter().for_each(|edge| predecessors[edge.target as usize].push(p));
            let low = automaton.reach(p);
            for q in automaton.states() {
                let high = automaton.reach(q);
                if high.shortest <= low.shortest && high.longest >= low.longest {
                    this.pairs.insert(this.pair(p, q));
                }
            }
        }
        // Refuting pairs from acceptance backwards settles a chain in one pass.
        let mut order: Vec<State> = automaton.states().collect();
        order.sort_by_key(|&p| (automaton.reach(p).shortest, automaton.reach(p).longest, !p));
        let mut stale = vec![true; states];
        while stale.contains(&true) {
            for &p in &order {
                if std::mem::take(&mut stale[p as usize]) && this.refute(automaton, p, budget)? {
                    predecessors[p as usize].iter().for_each(|&before| stale[before as usize] = true);
                }
            }
        }
        Ok(this)
    }

    /// Drops each pair (`p`, `q`) where `q` cannot match every move of `p`. Says whether any went.
    fn refute(&mut self, automaton: &Automaton, p: State, budget: &Budget) -> Result<bool> {
        let (mut changed, mut steps) = (false, self.states / 8);
        for q in automaton.states() {
            if p == q || !self.holds(p, q) {
                continue;
            }
            let answers = automaton.transitions(p).all(|(label, after_p)| {
                steps += 1 + automaton.edges(q).len() / 2 + label.weight();
                let moves = automaton.transitions(q).filter(|&(_, after_q)| self.holds(after_p, after_q));
                label.is_subset(&CharSet::union(moves.map(|(answer, _)| answer)))
            });
            if !answers {
                self.pairs.remove(self.pair(p, q));
                changed = true;
            }
        }
        budget.spend(steps)?;
        Ok(changed)
    }

    #[inline]
    fn pair(&self, p: State, q: State) -> usize {
        p as usize * self.states + q as usize
    }

    /// Whether `q` simulates `p`.
    #[inline]
    pub fn holds(&self, p: State, q: State) -> bool {
        self.pairs.contains(self.pair(p, q))
    }

    /// Whether some state simulates another, so that pruning can do anything.
    pub fn is_useful(&self) -> bool {
        self.pairs.count() > self.states
    }
}
