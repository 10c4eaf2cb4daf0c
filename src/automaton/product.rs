//! The lazy product: tuples of states, one from each automaton, made only when a search gets there.

use smallvec::SmallVec;

use super::meets::Meets;
use super::{Automaton, CharSet, Draft, Edge, Lists, Operand, Reach, START, State, Subsets, UNBOUNDED};
use crate::error::Result;
use crate::limits::Budget;

/// Ambiguous automata can give one state exponentially many edges, so those are charged on the way.
const STEPS_BETWEEN_CHARGES: usize = 1 << 14;

/// An automaton that must reject, and so has to be determinised along the way.
pub(super) struct Excluded<'a> {
    pub operand: Operand<'a>,
    pub subsets: Subsets,
}

/// A tuple holds a state of each of `inside`, then a subset of each of `outside`.
pub(super) struct Product<'a> {
    pub inside: SmallVec<Operand<'a>, 4>,
    pub outside: Vec<Excluded<'a>>,
    pub tuples: Lists,
    /// Bytes that the search over this product holds, beyond its tuples.
    pub search_bytes: usize,
    budget: &'a Budget,
    tuple: Vec<State>,
    levels: Vec<Level>,
    meets: Meets,
}

/// A successor takes one edge from each automaton, chosen by backtracking with a level for each.
#[derive(Clone)]
struct Level {
    /// The characters that the edges chosen so far share.
    label: CharSet,
    /// The lengths that their targets can all still accept.
    reach: Reach,
    next_edge: usize,
}

impl<'a> Product<'a> {
    #[inline]
    pub fn new(
        inside: SmallVec<Operand<'a>, 4>,
        excluded: Vec<Operand<'a>>,
        budget: &'a Budget,
    ) -> Result<Self> {
        let outside: Vec<_> =
            excluded.into_iter().map(|operand| Excluded { operand, subsets: Subsets::new(true) }).collect();
        let tuple = vec![START; inside.len() + outside.len()];
        let sizes = inside.iter().map(|operand| match operand {
            Operand::Built(automaton, _) => automaton.len() as u32,
            Operand::Unfolding(_) => u32::MAX,
        });
        let mut tuples = if outside.is_empty() { Lists::of_tuples(sizes) } else { Lists::default() };
        tuples.number(&tuple);
        budget.begin_product(20 + 40 * outside.len())?;
        Ok(Self {
            inside,
            outside,
            tuples,
            search_bytes: 0,
            budget,
            tuple,
            levels: Vec::new(),
            meets: Meets::default(),
        })
    }

    pub fn is_plainly_finite(&self) -> bool {
        self.inside.iter().any(|operand| operand.reach(START).longest != UNBOUNDED)
    }

    /// How many states the subsets of a tuple hold.
    pub fn excluded_states(&self, state: State) -> usize {
        let subsets = &self.tuples[state][self.inside.len()..];
        self.outside.iter().zip(subsets).map(|(part, &subset)| part.subsets.members(subset).len()).sum()
    }

    #[inline(always)]
    pub fn accepts_at(&self, state: State) -> bool {
        let (states, subsets) = self.tuples[state].split_at(self.inside.len());
        self.inside.iter().zip(states).all(|(operand, &state)| operand.accepts_at(state))
            && self.outside.iter().zip(subsets).all(|(part, &s)| !part.subsets.accepts_at(&part.operand, s))
    }

    /// Emits the edges of `state`. Those that bring the first automata nearest to acceptance
    /// come first. Tuples whose members can agree on no length are left out.
    #[inline]
    pub fn successors(&mut self, state: State, mut emit: impl FnMut(CharSet, State)) -> Result<()> {
        if let (&[Operand::Built(first, _), Operand::Built(second, _)], true) =
            (&self.inside[..], self.outside.is_empty())
        {
            return self.successors_of_pair([first, second], state, emit);
        }
        let Self { inside, outside, tuples, tuple, levels, budget, meets, .. } = self;
        let from = &tuples[state];
        let mut bytes = self.search_bytes + tuples.bytes() + meets.bytes();
        for (part, &subset) in outside.iter_mut().zip(&from[inside.len()..]) {
            if part.subsets.accepts_all(&mut part.operand, subset, budget)? {
                return budget.spend(4 + from.len());
            }
            part.subsets.expand(&mut part.operand, subset, budget)?;
            bytes += part.subsets.bytes() + part.operand.bytes();
        }
        for (operand, &state) in inside.iter_mut().zip(from) {
            operand.expand(state, budget)?;
            bytes += operand.bytes();
        }
        let mut choices = SmallVec::<(&[Edge], &[CharSet]), 8>::new();
        for (operand, &state) in inside.iter().zip(from) {
            choices.push((operand.edges(state), operand.labels()));
        }
        for (part, &subset) in outside.iter().zip(&from[inside.len()..]) {
            choices.push((part.subsets.edges(subset), part.subsets.labels()));
        }
        let choices = choices.as_slice();
        let (mut depth, mut steps) = (0, 8);
        levels
            .resize(choices.len(), Level { label: CharSet::ANY_OR_MARKER, reach: Reach::ALL, next_edge: 0 });
        levels[0].next_edge = 0;
        loop {
            let (level, (edges, labels)) = (&mut levels[depth], choices[depth]);
            // Most edges share no character with the label, so a tight loop skips them.
            let rest = &edges[level.next_edge..];
            let found = rest.iter().position(|edge| level.label.may_meet(&labels[edge.label as usize]));
            steps += found.unwrap_or(rest.len());
            let Some(passed) = found else {
                let Some(shallower) = depth.checked_sub(1) else { break };
                depth = shallower;
                continue;
            };
            level.next_edge += passed + 1;
            let (edge, label) = (rest[passed], &labels[rest[passed].label as usize]);
            steps += 1;
            if steps > STEPS_BETWEEN_CHARGES {
                budget.spend(std::mem::take(&mut steps))?;
                budget.check_memory(self.search_bytes + 3 * tuples.bytes())?;
            }
            let label = meets.of(label, &level.label, &mut steps);
            if label.is_empty() {
                continue;
            }
            let mut reach = level.reach;
            if let Some(operand) = inside.get(depth) {
                reach = reach.and(operand.reach(edge.target));
                if reach.is_empty() {
                    continue;
                }
            }
            tuple[depth] = edge.target;
            if depth + 1 < choices.len() {
                depth += 1;
                levels[depth] = Level { label, reach, next_edge: 0 };
            } else {
                steps += 6 + choices.len() / 2;
                emit(label, tuples.number(tuple));
            }
        }
        budget.explore(steps / 2 + choices.len(), bytes)
    }

    /// Most products have two automata, for which two plain loops need no backtracking.
    #[inline(always)]
    fn successors_of_pair(
        &mut self,
        [first, second]: [&Automaton; 2],
        state: State,
        mut emit: impl FnMut(CharSet, State),
    ) -> Result<()> {
        let from = &self.tuples[state];
        let (outer, inner) = (first.transitions(from[0]), second.transitions(from[1]));
        let (choices, mut steps) = (second.edges(from[1]).len(), 8);
        for (label, target) in outer {
            steps += 1 + choices;
            for (other_label, other_target) in inner.clone() {
                if !label.may_meet(other_label) {
                    continue;
                }
                steps += 8;
                let shared = self.meets.of(label, other_label, &mut steps);
                if !shared.is_empty() && !first.reach(target).and(second.reach(other_target)).is_empty() {
                    emit(shared, self.tuples.number(&[target, other_target]));
                }
            }
            if steps > STEPS_BETWEEN_CHARGES {
                self.budget.spend(std::mem::take(&mut steps))?;
                self.budget.check_memory(self.search_bytes + 3 * self.tuples.bytes())?;
            }
        }
        self.budget.explore(steps / 2 + 2, self.search_bytes + self.tuples.bytes() + self.meets.bytes())
    }

    /// Every reachable tuple.
    pub fn explore_all(mut self) -> Result<Draft> {
        let mut draft = Draft::default();
        while draft.len() < self.tuples.len() {
            let state = draft.len() as State;
            self.successors(state, |label, target| draft.add_edge(label, target))?;
            draft.end_state(self.accepts_at(state));
            self.search_bytes = draft.bytes();
        }
        self.budget.spend(4 * draft.size())?;
        Ok(draft)
    }
}
