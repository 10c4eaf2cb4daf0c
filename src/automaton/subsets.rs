//! The subset construction, one state at a time.

use std::ops::Range;

use super::{
    Automaton, CharSet, Draft, Edge, Labels, Lists, Operand, START, State, UNBOUNDED, split_regions,
};
use crate::error::Result;
use crate::limits::Budget;

const UNSEEN: u32 = u32::MAX;

/// The part of an automaton's DFA that has been asked for. Subset 0 is the start.
#[derive(Debug)]
pub struct Subsets {
    sets: Lists,
    splits: Splits,
    /// Whether the characters that no member can read get an edge, to the empty subset.
    complete: bool,
    /// Each subset's place in `edges`, once it has been expanded.
    expanded: Vec<Option<Range<u32>>>,
    edges: Vec<Edge>,
    /// Scratch for [`successors`](Self::successors): the distinct labels on the members' edges.
    present: Vec<u32>,
    /// Scratch: each label's position in `present`.
    place: Vec<u32>,
    /// Scratch: the members' edges, labelled by that position.
    moves: Vec<Edge>,
    /// Scratch: the states that each region leads to.
    targets: Vec<Vec<State>>,
}

/// Cuts overlapping labels into disjoint regions. Few combinations of labels occur, so each is
/// cut once.
#[derive(Debug, Default)]
struct Splits {
    combinations: Lists,
    cuts: Vec<Cut>,
    labels: Labels,
    /// The regions of every cut, as numbers in `labels`.
    regions: Vec<u32>,
    /// For each label of each combination, its range in `covers`.
    runs: Vec<Range<usize>>,
    /// The regions that a label covers, counted from the first region of its cut.
    covers: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Cut {
    regions: Range<usize>,
    first_run: usize,
}

impl Splits {
    fn cut(&mut self, present: &[u32], labels: &[CharSet], complete: bool, budget: &Budget) -> Result<Cut> {
        let number = self.combinations.number(present) as usize;
        if let Some(cut) = self.cuts.get(number) {
            return Ok(cut.clone());
        }
        let sets = || present.iter().map(|&label| &labels[label as usize]);
        let mut regions = Vec::with_capacity(8);
        let (mut covered, mut overlap, mut steps) = (CharSet::EMPTY, false, 10);
        for set in sets() {
            steps += 2 + covered.weight();
            if set.meets(&covered) {
                overlap = true;
                // Thousands of labels take millions of steps, so they are charged as they go.
                budget.spend(split_regions(&mut regions, set))?;
            }
            let uncovered = set.minus(&covered);
            if !uncovered.is_empty() {
                regions.push(uncovered);
            }
            covered = covered.or(set);
        }
        let first_run = self.runs.len();
        for (place, set) in (0..).zip(sets()) {
            let start = self.covers.len();
            if overlap {
                budget.spend(regions.len() * (1 + set.weight()))?;
                budget.check_memory(self.bytes())?;
                self.covers.extend((0..).zip(&regions).filter(|(_, r)| r.meets(set)).map(|(i, _)| i));
            } else {
                self.covers.push(place);
            }
            self.runs.push(start..self.covers.len());
        }
        if complete && covered != CharSet::ANY_OR_MARKER {
            regions.push(CharSet::ANY_OR_MARKER.minus(&covered));
        }
        let first_region = self.regions.len();
        self.regions.extend(regions.into_iter().map(|region| self.labels.number(region)));
        self.cuts.push(Cut { regions: first_region..self.regions.len(), first_run });
        budget.spend(steps)?;
        Ok(self.cuts[number].clone())
    }

    fn bytes(&self) -> usize {
        let lists = 4 * (self.regions.len() + self.covers.len()) + 16 * self.runs.len();
        lists + self.combinations.bytes() + self.labels.bytes()
    }
}

impl Subsets {
    pub fn new(complete: bool) -> Self {
        let mut sets = Lists::default();
        sets.number(&[START]);
        Self {
            sets,
            splits: Splits::default(),
            complete,
            expanded: Vec::new(),
            edges: Vec::new(),
            present: Vec::with_capacity(16),
            place: Vec::new(),
            moves: Vec::with_capacity(32),
            targets: Vec::new(),
        }
    }

    #[inline]
    pub fn members(&self, subset: State) -> &[State] {
        &self.sets[subset]
    }

    #[inline]
    pub(super) fn accepts_at(&self, operand: &Operand, subset: State) -> bool {
        self.members(subset).iter().any(|&state| operand.accepts_at(state))
    }

    pub(super) fn accepts_all(&self, operand: &mut Operand, subset: State, budget: &Budget) -> Result<bool> {
        for &state in self.members(subset) {
            if operand.accepts_all(state, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The distance to acceptance.
    #[inline]
    fn shortest(&self, operand: &Operand, subset: State) -> u32 {
        self.members(subset).iter().map(|&state| operand.reach(state).shortest).min().unwrap_or(UNBOUNDED)
    }

    #[inline]
    pub fn labels(&self) -> &[CharSet] {
        self.splits.labels.sets()
    }

    /// The edges of a subset that has been [`expand`](Self::expand)ed.
    #[inline]
    pub fn edges(&self, subset: State) -> &[Edge] {
        let run = self.expanded[subset as usize].clone().unwrap_or_default();
        &self.edges[run.start as usize..run.end as usize]
    }

    #[inline]
    pub(super) fn is_expanded(&self, subset: State) -> bool {
        self.expanded.get(subset as usize).is_some_and(Option::is_some)
    }

    pub fn bytes(&self) -> usize {
        self.sets.bytes() + self.splits.bytes() + 12 * self.expanded.len() + 8 * self.edges.len()
    }

    #[inline]
    pub fn expand(&mut self, operand: &mut Operand, subset: State, budget: &Budget) -> Result<()> {
        if self.is_expanded(subset) {
            return Ok(());
        }
        self.make_edges(operand, subset, budget)
    }

    fn make_edges(&mut self, operand: &mut Operand, subset: State, budget: &Budget) -> Result<()> {
        let mut edges = std::mem::take(&mut self.edges);
        let start = edges.len();
        let steps = self.successors(operand, subset, budget, |edge| edges.push(edge));
        // The search wants a string that this automaton rejects. So it tries the subsets furthest from
        // acceptance first, and small ones before their supersets, which the antichain can then drop.
        edges[start..].sort_by_key(|edge| {
            (std::cmp::Reverse(self.shortest(operand, edge.target)), self.members(edge.target).len())
        });
        self.edges = edges;
        let steps = steps?;
        self.expanded.resize(self.sets.len(), None);
        self.expanded[subset as usize] = Some(start as u32..self.edges.len() as u32);
        budget.explore(2 * steps, self.bytes())
    }

    /// Emits a subset's edges, and returns the steps that this took.
    #[inline]
    fn successors(
        &mut self,
        operand: &mut Operand,
        subset: State,
        budget: &Budget,
        mut emit: impl FnMut(Edge),
    ) -> Result<usize> {
        let Self { sets, splits, present, place, moves, targets, .. } = self;
        if let Operand::Unfolding(_) = operand {
            sets[subset].iter().try_for_each(|&state| operand.expand(state, budget))?;
        }
        place.resize(operand.labels().len(), UNSEEN);
        present.clear();
        moves.clear();
        for &state in &sets[subset] {
            for edge in operand.edges(state) {
                let place = &mut place[edge.label as usize];
                if *place == UNSEEN {
                    *place = present.len() as u32;
                    present.push(edge.label);
                }
                moves.push(Edge { label: *place, target: edge.target });
            }
        }
        present.iter().for_each(|&label| place[label as usize] = UNSEEN);
        let cut = splits.cut(present, operand.labels(), self.complete, budget)?;
        if targets.len() < cut.regions.len() {
            targets.resize_with(cut.regions.len(), || Vec::with_capacity(16));
        }
        let runs = &splits.runs[cut.first_run..];
        for alike in moves.chunk_by(|a, b| a.label == b.label) {
            for &region in &splits.covers[runs[alike[0].label as usize].clone()] {
                targets[region as usize].extend(alike.iter().map(|edge| edge.target));
            }
        }
        let mut steps = 4 + moves.len() / 2;
        for (&label, members) in splits.regions[cut.regions].iter().zip(targets) {
            let found = members.len();
            steps += 4 + found;
            if found > 1 {
                let (kept, compared) = operand.prune(members);
                members.truncate(kept);
                steps += compared;
            }
            emit(Edge { label, target: sets.number(members) });
            members.clear();
        }
        Ok(steps)
    }
}

impl Operand<'_> {
    /// Its DFA. `None` if that has more than `most` states.
    pub(super) fn all_subsets(mut self, most: usize, budget: &Budget) -> Result<Option<Draft>> {
        let (mut subsets, mut draft) = (Subsets::new(false), Draft::default());
        while draft.len() < subsets.sets.len() {
            if subsets.sets.len() > most {
                return Ok(None);
            }
            let subset = draft.len() as State;
            let steps = subsets.successors(&mut self, subset, budget, |edge| draft.add_numbered(edge))?;
            draft.end_state(subsets.accepts_at(&self, subset));
            budget.explore(steps, subsets.bytes() + draft.bytes() + self.bytes())?;
        }
        draft.labels = subsets.splits.labels;
        Ok(Some(draft))
    }
}

impl Automaton {
    /// The minimal DFA of the same language.
    pub fn determinize(&self, budget: &Budget) -> Result<Self> {
        self.deterministic_draft(budget)?.minimize(budget)
    }

    pub(super) fn deterministic_draft(&self, budget: &Budget) -> Result<Draft> {
        if self.deterministic {
            budget.spend(self.size())?;
            budget.check_memory(
                Draft::BYTES_PER_STATE * self.len() + Draft::BYTES_PER_EDGE * self.edges.len(),
            )?;
            return Ok(self.to_draft());
        }
        // Most automata hardly grow. The simulation is worth its cost only for those that do.
        let modest = 32 + 2 * self.len() + self.len() * self.len() / 64;
        if let Some(draft) = Operand::built(self).all_subsets(modest, budget)? {
            return Ok(draft);
        }
        let simulation = self.simulation(budget)?.filter(|found| found.is_useful());
        Operand::Built(self, simulation).all_subsets(usize::MAX, budget).map(Option::unwrap_or_default)
    }

    pub(super) fn to_draft(&self) -> Draft {
        let mut draft = Draft::default();
        self.labels.iter().for_each(|label| _ = draft.labels.number(label.clone()));
        for state in self.states() {
            self.edges(state).iter().for_each(|&edge| draft.add_numbered(edge));
            draft.end_state(self.accepts_at(state));
        }
        draft
    }
}
