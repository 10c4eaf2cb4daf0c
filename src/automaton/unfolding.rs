//! The states of a [`Machine`], made on demand. Each is a place in the machine, with the counts of the
//! repeats around it and the runs of its assertions.
//!
//! Every assertion's DFA runs along with the machine. Where the machine passes the assertion, a copy of
//! that run reads the marker and becomes an *obligation*, which must accept at the end of the string.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::machine::{Action, Counter, Machine};
use super::watcher::{FAILED, MET, Watcher};
use super::{CharSet, Draft, Edge, Labels, Reach, START, State};
use crate::error::Result;
use crate::limits::Budget;

/// A counted repeat that is under way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frame {
    counter: u32,
    /// The rounds begun. Without an upper bound, it stops at the lower one.
    rounds: u32,
    /// Where the machine goes on afterwards.
    exit: State,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Configuration {
    state: State,
    /// The innermost comes last.
    frames: SmallVec<Frame, 2>,
    /// Pairs of an assertion's number and a state of its DFA. First comes one for each assertion: its
    /// run on the string so far, without a marker. The obligations follow, sorted.
    runs: SmallVec<(u32, State), 4>,
}

type Configurations = SmallVec<Configuration, 4>;

pub struct Unfolding<'a> {
    machine: &'a Machine,
    watchers: Vec<Watcher<'a>>,
    /// The machine's own, and the parts that assertions cut them into.
    labels: Cow<'a, Labels>,
    states: IndexSet<Configuration, hashbrown::DefaultHashBuilder>,
    /// By state. The shortest length is 0 exactly if the state accepts.
    reach: Vec<Reach>,
    /// Each state's place in `edges`, once it has been expanded.
    expanded: Vec<Option<Range<u32>>>,
    edges: Vec<Edge>,
    state_bytes: usize,
}

impl<'a> Unfolding<'a> {
    pub(super) fn new(machine: &'a Machine, budget: &Budget) -> Result<Self> {
        const ROOM: usize = 28;
        let mut unfolding = Self {
            machine,
            watchers: machine
                .assertions
                .iter()
                .map(|assertion| Watcher::new(assertion, budget))
                .collect::<Result<_>>()?,
            labels: Cow::Borrowed(&machine.draft.labels),
            states: IndexSet::with_capacity_and_hasher(ROOM, Default::default()),
            reach: Vec::with_capacity(ROOM),
            expanded: Vec::with_capacity(ROOM),
            edges: Vec::with_capacity(2 * ROOM),
            state_bytes: 0,
        };
        let runs = (0..machine.assertions.len() as u32).map(|number| (number, START)).collect();
        budget.spend(30)?;
        unfolding.number(Configuration { state: START, frames: SmallVec::new(), runs }, budget)?;
        Ok(unfolding)
    }

    #[inline]
    pub(super) fn edges(&self, state: State) -> &[Edge] {
        let run = self.expanded[state as usize].clone().unwrap_or_default();
        &self.edges[run.start as usize..run.end as usize]
    }

    #[inline]
    pub(super) fn labels(&self) -> &[CharSet] {
        self.labels.sets()
    }

    #[inline]
    pub(super) fn reach(&self, state: State) -> Reach {
        self.reach[state as usize]
    }

    pub(super) fn bytes(&self) -> usize {
        let watchers: usize = self.watchers.iter().map(Watcher::bytes).sum();
        self.state_bytes + 16 * self.edges.len() + self.labels.bytes() + watchers
    }

    pub(super) fn may_cover(&self) -> bool {
        self.machine.counters.iter().any(|counter| counter.max != Some(counter.min))
    }

    pub(super) fn covers(&self, wide: State, narrow: State) -> bool {
        self.has_more_room(&self.states[wide as usize], &self.states[narrow as usize])
    }

    /// Whether the two differ only in counts that leave the first one every choice of the second.
    #[inline]
    fn has_more_room(&self, wide: &Configuration, narrow: &Configuration) -> bool {
        let covers = |(wide, narrow): (&Frame, &Frame)| {
            let Counter { min, max, .. } = self.machine.counters[wide.counter as usize];
            let has_room = match max {
                None => wide.rounds > narrow.rounds,
                Some(_) => (min..narrow.rounds).contains(&wide.rounds),
            };
            wide == narrow || (has_room && (wide.counter, wide.exit) == (narrow.counter, narrow.exit))
        };
        (wide.state, wide.frames.len()) == (narrow.state, narrow.frames.len())
            && wide.frames.iter().zip(&narrow.frames).all(covers)
            && wide.runs == narrow.runs
    }

    #[inline]
    pub(super) fn expand(&mut self, state: State, budget: &Budget) -> Result<()> {
        if self.expanded[state as usize].is_some() { Ok(()) } else { self.make_edges(state, budget) }
    }

    fn make_edges(&mut self, state: State, budget: &Budget) -> Result<()> {
        let (machine, first) = (self.machine, self.edges.len());
        for here in self.without_reading(self.states[state as usize].clone(), budget)? {
            for edge in machine.draft.edges(here.state) {
                if let Action::Read(label) = Action::of(edge) {
                    self.read(label, Configuration { state: edge.target, ..here.clone() }, budget)?;
                }
            }
        }
        self.edges[first..].sort_by_key(|edge| self.reach[edge.target as usize].shortest);
        self.expanded[state as usize] = Some(first as u32..self.edges.len() as u32);
        budget.explore(8 + self.watchers.len(), self.bytes())
    }

    /// Every state, as a draft.
    pub(super) fn into_draft(mut self, budget: &Budget) -> Result<Draft> {
        let mut draft = Draft::default();
        while draft.len() < self.states.len() {
            let state = draft.len() as State;
            self.make_edges(state, budget)?;
            self.edges.drain(..).for_each(|edge| draft.add_numbered(edge));
            draft.end_state(self.reach(state).shortest == 0);
            budget.check_memory(self.bytes() + draft.bytes())?;
        }
        draft.labels = self.labels.into_owned();
        budget.spend(4 * draft.size())?;
        Ok(draft)
    }

    /// The configurations that assertions and counters lead to, itself included. One that has less room
    /// than another is left out, which keeps a body that may be empty from going round for nothing.
    fn without_reading(&mut self, from: Configuration, budget: &Budget) -> Result<Configurations> {
        let machine = self.machine;
        let (mut reached, mut next, mut done) = (Configurations::from([from]), Configurations::new(), 0);
        while let Some(here) = reached.get(done) {
            done += 1;
            if machine.draft.accepts_at(here.state) {
                self.end_round(here, &mut next);
            }
            for edge in machine.draft.edges(here.state) {
                match Action::of(edge) {
                    Action::Assert(number) => next.extend(self.pass(number, edge.target, here, budget)?),
                    Action::Count(counter) => self.enter(counter, edge.target, here, &mut next),
                    _ => {}
                }
            }
            while let Some(there) = next.pop() {
                budget.spend(4 + reached.len() * (1 + there.runs.len() / 8))?;
                if !reached.iter().any(|known| self.has_more_room(known, &there)) {
                    reached.push(there);
                }
            }
        }
        Ok(reached)
    }

    fn enter(&self, counter: u32, exit: State, here: &Configuration, next: &mut Configurations) {
        if self.machine.counters[counter as usize].min == 0 {
            next.push(Configuration { state: exit, ..here.clone() });
        }
        let mut inside = Configuration { state: self.machine.bodies[counter as usize], ..here.clone() };
        inside.frames.push(Frame { counter, rounds: 1, exit });
        next.push(inside);
    }

    fn end_round(&self, here: &Configuration, next: &mut Configurations) {
        let Some(&Frame { counter, rounds, exit }) = here.frames.last() else { return };
        let Counter { min, max, .. } = self.machine.counters[counter as usize];
        let mut after = Configuration { state: exit, ..here.clone() };
        after.frames.pop();
        if max.is_none_or(|max| rounds < max) {
            let mut again = Configuration { state: self.machine.bodies[counter as usize], ..after.clone() };
            again.frames.push(Frame {
                counter,
                rounds: rounds.saturating_add(1).min(max.unwrap_or(min)),
                exit,
            });
            next.push(again);
        }
        if rounds >= min {
            next.push(after);
        }
    }

    /// Takes on the obligation that an assertion holds here, unless it cannot.
    fn pass(
        &mut self,
        number: u32,
        target: State,
        here: &Configuration,
        budget: &Budget,
    ) -> Result<Option<Configuration>> {
        let run = here.runs[number as usize].1;
        if run == FAILED {
            return Ok(None);
        }
        let marked = self.watchers[number as usize].moves(run, &CharSet::MARKER, budget)?.pop();
        Ok(marked.filter(|&(_, state)| state != FAILED).map(|(_, state)| {
            let mut there = Configuration { state: target, ..here.clone() };
            there.runs.push((number, state));
            self.tidy(&mut there);
            there
        }))
    }

    /// Adds the edges that read a label. It is split wherever a run has several edges for it.
    fn read(&mut self, label: u32, to: Configuration, budget: &Budget) -> Result<()> {
        let set = &self.machine.draft.labels[label];
        // A marker belongs to an enclosing look-around, so the assertions inside it skip it.
        if to.runs.is_empty() || set.has_marker() {
            return self.add_edge(label, to, budget);
        }
        let mut pending: SmallVec<_, 4> = SmallVec::from([(set.clone(), to, 0)]);
        while let Some((mut rest, mut to, run)) = pending.pop() {
            budget.spend(6 + to.runs.len() / 4 + 4 * rest.weight())?;
            let Some(&(number, state)) = to.runs.get(run) else {
                self.tidy(&mut to);
                let label = self.labels.to_mut().number(rest);
                self.add_edge(label, to, budget)?;
                budget.check_memory(self.state_bytes + 16 * self.edges.len())?;
                continue;
            };
            if state != FAILED {
                for (part, target) in self.watchers[number as usize].moves(state, &rest, budget)? {
                    if target != FAILED {
                        rest = rest.minus(&part);
                        to.runs[run].1 = target;
                        pending.push((part, to.clone(), run + 1));
                    }
                }
            }
            if run < self.watchers.len() && !rest.is_empty() {
                to.runs[run].1 = FAILED;
                pending.push((rest, to, run + 1));
            }
        }
        Ok(())
    }

    /// Drops duplicate obligations, and those that are met whatever follows.
    fn tidy(&self, configuration: &mut Configuration) {
        let obligations = configuration.runs.drain(self.watchers.len()..);
        let mut open: SmallVec<_, 6> = obligations.filter(|&(_, state)| state != MET).collect();
        open.sort_unstable();
        open.dedup();
        configuration.runs.extend(open);
    }

    #[inline]
    fn add_edge(&mut self, label: u32, to: Configuration, budget: &Budget) -> Result<()> {
        budget.spend(10 + to.runs.len())?;
        let target = self.number(to, budget)?;
        if !self.reach(target).is_empty() {
            self.edges.push(Edge { label, target });
        }
        Ok(())
    }

    fn number(&mut self, configuration: Configuration, budget: &Budget) -> Result<State> {
        let (state, is_new) = self.states.insert_full(configuration);
        if is_new {
            let Configuration { frames, runs, .. } = &self.states[state];
            self.state_bytes += 2 * size_of::<Configuration>() + 12 * frames.len() + 8 * runs.len();
            let mut reach = self.bounds(&self.states[state]);
            if reach.shortest == 0 && !self.watchers.is_empty() && !self.accepts(state, budget)? {
                reach.shortest = 1;
            }
            self.reach.push(reach);
            self.expanded.push(None);
        }
        Ok(state as State)
    }

    fn accepts(&mut self, state: usize, budget: &Budget) -> Result<bool> {
        let reached = self.without_reading(self.states[state].clone(), budget)?;
        let is_at_end =
            |here: &&Configuration| here.frames.is_empty() && self.machine.draft.accepts_at(here.state);
        Ok(reached.iter().filter(is_at_end).any(|here| self.bounds(here).shortest == 0))
    }

    /// Without assertions, these are the true lengths.
    fn bounds(&self, configuration: &Configuration) -> Reach {
        let mut reach = self.machine.reach[configuration.state as usize];
        for &Frame { counter, rounds, exit } in &configuration.frames {
            let Counter { min, max, round } = self.machine.counters[counter as usize];
            let rest = round.repeated(min.saturating_sub(rounds), max.map(|max| max - rounds));
            reach = reach.then(rest).then(self.machine.reach[exit as usize]);
        }
        for &(number, state) in &configuration.runs[self.watchers.len()..] {
            reach.shortest = reach.shortest.max(self.watchers[number as usize].shortest(state));
        }
        reach
    }
}
